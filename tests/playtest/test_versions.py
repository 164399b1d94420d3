"""A cluster whose machines differ."""

import subprocess
import sys

import pytest
from support.playtest import COMMAND, DIE, write

# A worker of another Dask announces its version, and dies at its first task.
OTHER_WORKER = """
import os, sys, distributed.cli.dask_worker as worker, rulewright.playtest.run.cluster as cluster
sys.modules["distributed"].__version__ = "2023.1.0"
cluster._play = lambda *arguments: os._exit(1)
worker.main()
"""


@pytest.mark.slow
def test_a_worker_of_another_version_is_named_as_the_cause(tmp_path):
    distributed = pytest.importorskip("distributed")
    (record := tmp_path / "distributed-2023.1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: distributed\nVersion: 2023.1.0\n")
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address=None
    ) as scheduler:
        address = scheduler.scheduler_address
        flags = ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard"]
        flags += ["--dashboard-address", "127.0.0.1:0", "--local-directory", tmp_path]
        command = [sys.executable, "-c", OTHER_WORKER, address, *flags]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as worker:
            try:  # the worker joins late, as it does when the user is told to start one
                words = ["playtest", write(tmp_path, DIE), "--bots", "random", "--cluster", address]
                done = subprocess.run(COMMAND + words, capture_output=True, text=True, timeout=60)
            finally:
                worker.kill()
    cause = f"has Dask 2023.1.0, but this computer has {distributed.__version__}."
    assert done.returncode == 1 and cause in done.stderr.splitlines()[-1]

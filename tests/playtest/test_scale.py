"""Jobs, a real cluster on loopback, Ctrl-C, and totals that do not grow."""

import json
import os
import pickle
import random
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing

import pytest
from rulewright.loading.bundle import load_bundle
from rulewright.playtest.run import runner
from rulewright.playtest.run.batches import Batch, Totals, play_batch
from rulewright.playtest.run.experiment import Series, Version
from rulewright.playtest.run.workers import Processes, ThisProcess
from rulewright.playtest.stats.comparison import comparison_report
from rulewright.playtest.stats.report import playtest_report
from support.playtest import BUSY, COMMAND, DIE, run, write

PATIENCE = 120  # seconds, on a busy machine


def series_of(path, games, players=3, copies=1):
    version = Version.of(load_bundle(path), players, {}, path)
    return Series((version,) * copies, ("random",) * players, games, 1, 1_000)


def wait_until(test):
    deadline = time.monotonic() + PATIENCE
    while not test():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_batches_may_be_any_size_and_arrive_in_any_order(tmp_path):
    series = series_of(write(tmp_path, BUSY, 3), 120, copies=2)
    parts = [play_batch(Batch(series, range(n, min(n + 7, 120)), False)) for n in range(0, 120, 7)]
    random.Random(1).shuffle(parts)
    merged = Totals.empty(series)
    for part in parts:
        merged.merge(part)
    whole = play_batch(Batch(series, range(120), False))
    assert whole.tallies[0].faults
    for build in (playtest_report, comparison_report):
        one, other = (json.dumps(build(runner.Run([series], [t]))) for t in (whole, merged))
        assert one == other


def test_jobs_and_back_ends_give_the_same_report_and_rows(tmp_path):
    text = "---\nlanguage: 1\ntitle: T\nplayers: 3\noptions: {bad: 99}\n---"
    game = write(tmp_path, text + BUSY.replace("== 7", "== bad"))
    outputs = []
    for jobs, settings in ((1, {"CC": "no-such-compiler"}), (2, {})):
        rows = tmp_path / f"{jobs}.csv"
        words = f"--games 40 --bots search:12,random --set bad=6 --jobs {jobs} --json".split()
        environment = {**os.environ, **settings, "PYTHONHASHSEED": str(jobs)}
        command = [*COMMAND, "playtest", game, *words, "--csv", rows]
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
        assert done.stderr.count("No C compiler") <= 1
        outputs.append((done.stdout, rows.read_text()))
    assert outputs[0] == outputs[1] and 0 < json.loads(outputs[0][0])["errors"] < 40


def test_totals_do_not_grow_with_the_games(tmp_path):
    body = "n: Number\nplay: n = 1_000_000 + roll(300) * roll(300)\nscore p: n"
    sizes = [
        len(
            pickle.dumps(runner.run([series_of(write(tmp_path, body), n, 2)], ThisProcess()).totals)
        )
        for n in (300, 3_000)
    ]
    assert sizes[1] < 1.3 * sizes[0]


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_reports_the_games_so_far(tmp_path, jobs):
    rows = tmp_path / "rows.csv"
    words = f"--games 100000000 --bots random --jobs {jobs} --json --csv".split()
    with subprocess.Popen(
        [*COMMAND, "playtest", write(tmp_path, DIE), *words, rows],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            wait_until(lambda: rows.exists() and rows.read_bytes().count(b"\n") > 1)
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does: to the workers too
            out, err = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    found = json.loads(out)
    assert (process.returncode, found["complete"], err) == (130, False, f"Wrote {rows}.\n")
    assert 0 < found["games"] == len(rows.read_text().splitlines()) - 1


def test_workers_can_be_let_go_halfway_through_sending_their_totals(tmp_path):
    batch = Batch(series_of(write(tmp_path, DIE), 3_000, 2), range(3_000), True, is_native=True)
    workers = Processes(2)
    pending = [workers.submit(batch) for _ in range(16)]
    pending[1].result()
    sum(range(20_000_000))  # holds the interpreter's lock, so that the workers' pipe fills up
    closing = threading.Thread(target=workers.close, daemon=True)
    closing.start()
    closing.join(PATIENCE)
    assert not closing.is_alive() and all(future.done() for future in pending)


def test_a_cluster_that_loses_a_worker_gives_the_same_report(tmp_path):
    distributed = pytest.importorskip("distributed")
    from rulewright.playtest.run.cluster import Cluster

    game = write(tmp_path, BUSY, 3)
    series = series_of(game, 640)
    words = ("playtest", game, "--games", 40, "--bots", "random", "--json")
    with ExitStack() as stack:
        scheduler = stack.enter_context(
            distributed.LocalCluster(
                n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address=None
            )
        )
        address, workers = scheduler.scheduler_address, []
        for threads in ("1", "2"):
            flags = ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--nthreads", threads]
            flags += ["--dashboard-address", "127.0.0.1:0", "--local-directory", tmp_path]
            command = [sys.executable, "-m", "dask", "worker", address, *flags]
            workers.append(
                stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            )
            stack.callback(workers[-1].kill)
        wait_until(lambda: len(scheduler.scheduler.workers) == 2)
        assert run(*words, "--cluster", address) == run(*words, "--jobs", 1)

        os.remove(game)  # the rulebook travels with the work
        played = []

        def kill_one(games):
            played.append(games)
            if len(played) == 5:
                workers[0].kill()

        with closing(Cluster(address)) as cluster:
            found = runner.run([series], cluster, kill_one)
        assert workers[0].poll() is not None and len(played) > 40
    assert playtest_report(found) == playtest_report(runner.run([series], ThisProcess()))
    assert found.is_complete


def test_an_address_with_no_scheduler_is_explained(tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("rulewright.playtest.run.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        status, _, err = run("playtest", write(tmp_path, DIE), "--cluster", address)
    assert status == 1 and f"No Dask scheduler answers at {address}" in err


def test_without_dask_the_cure_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = run("playtest", write(tmp_path, DIE), "--cluster", "tcp://127.0.0.1:1")
    assert status == 1 and "-m pip install 'dask[distributed]'" in err

import gc
import os
import signal
from pathlib import Path

import pytest

# The tests keep many games in memory, and each full collection walks through them all.
gc.set_threshold(50_000, 20, 100)
# A run in the background ignores Ctrl-C, and so would the programs that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keeps caches and saved games out of the user's home. Workers of one run share a cache."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        cache = os.environ.get("RULEWRIGHT_TEST_CACHE") or shared / "cache"
        patch.setenv("XDG_CACHE_HOME", str(Path(cache)))
        patch.setenv("XDG_DATA_HOME", str(base / "data"))
        yield

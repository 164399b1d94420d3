"""Time and memory from starting `rulewright play` to its first question, in a pseudo-terminal.

The opening page is skipped.
The first run, which fills the caches, is shown apart. The exit status is 1 if the median of the
others is over one second or 100 MB. It reads /proc, so it needs Linux.

    python benchmarks/first_prompt.py [GAME]
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pexpect

RUNS, SECONDS, MEGABYTES = 5, 1.0, 100
TABLES = {"full screen": ([], "Your move"), "plain": (["--plain"], "> ")}


def first_prompt(game, flags, prompt, folder):
    """Seconds on the wall, seconds of processor time, and peak megabytes."""
    settings = {"RULEWRIGHT_SAVES": folder, "XDG_CACHE_HOME": folder, "TERM": "xterm-256color"}
    settings["PYTHONDONTWRITEBYTECODE"] = ""  # an installed package has its bytecode
    started = time.perf_counter()
    child = pexpect.spawn(
        sys.executable,
        ["-m", "rulewright", "play", game, "--seed", "1", "--speed", "instant", *flags],
        dimensions=(24, 80),
        env={**os.environ, **settings},
    )
    try:
        child.expect_exact(prompt, timeout=60)
        wall, process = time.perf_counter() - started, Path("/proc", str(child.pid))
        ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
        peak = (process / "status").read_text().split("VmHWM:")[1].split()[0]
    finally:
        child.close(force=True)
    return wall, sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(peak) / 1024


def main():
    game, too_slow = sys.argv[1] if sys.argv[1:] else "island-influence", False
    for table, (flags, prompt) in TABLES.items():
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            cold, *warm = (first_prompt(game, flags, prompt, folder) for _ in range(RUNS + 1))
        usual = tuple(map(statistics.median, zip(*warm, strict=True)))
        for label, (wall, processor, peak) in (("first run", cold), ("median", usual)):
            print(
                f"{table:12} {label:10} {wall:.2f} s   processor {processor:.2f} s   {peak:.0f} MB"
            )
        too_slow |= usual[0] > SECONDS or usual[2] > MEGABYTES
    return int(too_slow)


if __name__ == "__main__":
    sys.exit(main())

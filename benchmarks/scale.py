"""How playtest scales: two jobs against one, and peak memory at 10,000 and 1,000,000 games.

python benchmarks/scale.py [speed] [memory]

The speed-up is in wall time, so it needs two idle cores. Linux and macOS only.
"""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

SPEED = ("island-influence", 400_000)
ROUNDS = 3
MEMORY = ("kuhn-poker", (10_000, 1_000_000))


def playtest(game, games, jobs, *more):
    """The report, wall seconds, CPU seconds, and the peak megabytes of the largest process."""
    words = [
        "playtest",
        game,
        "--bots",
        "random",
        "--games",
        games,
        "--jobs",
        jobs,
        "--json",
        *more,
    ]
    with tempfile.TemporaryFile() as report:
        started = time.monotonic()
        process = subprocess.Popen(
            [sys.executable, "-m", "rulewright", *map(str, words)], stdout=report
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.monotonic() - started, os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"playtest ended with status {process.returncode}.")
        report.seek(0)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return report.read(), wall, usage.ru_utime + usage.ru_stime, megabytes


def speed_up():
    game, games = SPEED
    runs = [playtest(game, games, jobs) for jobs in (1, 2)]
    for jobs, (_, wall, cpu, _) in enumerate(runs, 1):
        print(f"{game}, {games:,} games, --jobs {jobs}: {wall:.1f} s, {cpu:.1f} s of CPU")
    if runs[0][2] < 0.9 * runs[0][1]:
        print("One job did not have a core to itself, so this round means nothing.")
    if runs[0][0] != runs[1][0]:
        sys.exit("The two reports differ.")
    return runs[0][1] / runs[1][1]


def speed():
    ratios = [speed_up() for _ in range(ROUNDS)]
    print(f"Speed-up: median {median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}")


def memory():
    game, samples = MEMORY
    with tempfile.TemporaryDirectory() as folder:
        for games in samples:
            peak = playtest(game, games, 2, "--csv", os.path.join(folder, "games.csv"))[3]
            print(f"{game}, {games:,} games, --jobs 2 --csv: {peak:.1f} MB at the peak")


if __name__ == "__main__":
    parts = {"speed": speed, "memory": memory}
    if set(sys.argv[1:]) - set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()

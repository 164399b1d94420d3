"""Time from a key press to its result on the full screen, in Rubber Duck Invasion.

The command runs in a real pseudo-terminal against search bots, saving as it goes. A press is
timed until the last byte of the first screen update that follows it.
The processor time of the screen's thread, which a busy machine disturbs less, is read from /proc.
The exit status is 1 if a 95th percentile is over 100 ms.

    python benchmarks/keypress.py [PRESSES]
"""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pexpect
import pyte
import rulewright

GAME, MOST_SECONDS = "rubber-duck-invasion", 0.1
_PAUSE = 0.012  # seconds of silence that end an update


def midgame_save(path):
    """Half-way through a game, when the board is full and the log is long."""
    state, rng, states = rulewright.load(GAME, 4).start(seed=1), random.Random(1), []
    while not state.over:
        states.append(state.copy())
        seat = state.waiting[0]
        state.apply(seat, state.decision(seat).sample(rng))
    path.write_text(states[len(states) // 2].save(), encoding="utf-8")


def read_update(child, stream, patience):
    """When the update ended, or None if there was none."""
    chunks, ended = [], None
    try:
        while True:
            chunks.append(child.read_nonblocking(65536, _PAUSE if chunks else patience))
            ended = time.perf_counter()
    except pexpect.TIMEOUT:
        stream.feed(b"".join(chunks))
    return ended


def screen_seconds(child):
    clock = Path(f"/proc/{child.pid}/task/{child.pid}/schedstat")
    return int(clock.read_text().split()[0]) / 1e9 if clock.exists() else 0.0


def measure(save, presses):
    screen, keys = pyte.Screen(80, 24), random.Random(1)
    stream = pyte.ByteStream(screen)
    times = {"arrow": [], "Enter": [], "reading on": [], "bots thinking": []}
    child = pexpect.spawn(
        sys.executable,
        ["-m", "rulewright", "resume", str(save)],
        dimensions=(24, 80),
        env={**os.environ, "TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8"},
    )
    child.delaybeforesend, scrolled = None, False
    try:
        while sum(map(len, times.values())) < presses:
            while read_update(child, stream, 0.05):
                pass
            shown = "\n".join(screen.display)
            if "Game over" in shown:
                break
            if "Your move" in shown:
                sort, key = keys.choice([("arrow", "\x1b[B"), ("arrow", "\x1b[C"), ("Enter", "\r")])
            elif "Read on" in shown or "Meanwhile" in shown:
                sort, key = "reading on", " "
            elif "Waiting" in shown:
                sort, key, scrolled = (
                    "bots thinking",
                    "\x1b[6~" if scrolled else "\x1b[5~",
                    not scrolled,
                )
            else:
                continue
            if sort == "Enter":  # any sooner, it would be refused as meant for the last question
                while read_update(child, stream, 0.3):
                    pass
            used, pressed = screen_seconds(child), time.perf_counter()
            child.send(key)
            if ended := read_update(child, stream, 0.3 if sort == "arrow" else 2):
                times[sort].append((ended - pressed, screen_seconds(child) - used))
    finally:
        child.close(force=True)
    return times


def main():
    with tempfile.TemporaryDirectory() as folder:
        save = Path(folder, "save.json")
        midgame_save(save)
        times = measure(save, int(sys.argv[1]) if sys.argv[1:] else 200)
    slowest = 0.0
    for sort, pairs in times.items():
        for clock, taken in zip(("wall", "processor"), zip(*pairs, strict=True), strict=False):
            median, late = statistics.median(taken), sorted(taken)[len(taken) * 95 // 100]
            slowest = max(slowest, late)
            print(
                f"{sort:14} {len(taken):4} presses   {clock:10} median {median * 1e3:4.0f} ms"
                f"   95th percentile {late * 1e3:4.0f} ms"
            )
    return int(slowest > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())

"""Times `rulewright print` on a game of 500 different cards, each with its own text.

python benchmarks/printing.py
"""

from __future__ import annotations

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

CARDS, BUDGET = 500, 20  # seconds
RULES = """---
language: 1
title: Five Hundred
players: 2-4
---
kind Card(cost: Number) from "cards.csv"
deck stock of Card, hidden: each
each player has:
    pile hand of Card
play:
    for p in players:
        draw 5 from stock to p.hand
score p: sum(card.cost for card in p.hand)
"""
WORDS = ["draw", "discard", "gain", "one", "coins", "card", "each", "rival", "may", "turn"]


def write_game(folder: Path, with_pictures: bool) -> None:
    chance = random.Random(1)
    (folder / "game.rules").write_text(RULES, encoding="utf-8")
    with (folder / "cards.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["name", "cost", "text", "picture"])
        for number in range(CARDS):
            text = " ".join(chance.choices(WORDS, k=chance.randint(5, 70)))
            picture = f"{number}.jpg" * with_pictures
            table.writerow([f"Card {number}", number % 9, text, picture])
            if picture:
                specks = Image.frombytes("RGB", (40, 30), chance.randbytes(3600))
                specks.resize((800, 600)).save(folder / picture)


def timed(folder: Path, *flags: str) -> tuple[float, float]:
    """Seconds of processor time, and by the clock."""
    command = [sys.executable, str(Path(__file__).parents[1] / "cli.py"), "print", "game.rules"]
    before, start = os.times(), time.perf_counter()
    subprocess.run([*command, *flags], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), time.perf_counter() - start


def main() -> int:
    slowest = 0.0
    for with_pictures in (False, True):
        with tempfile.TemporaryDirectory() as name:
            write_game(folder := Path(name), with_pictures)
            for flags in (["--backs"], ["--tts", "tts"]):
                used, elapsed = timed(folder, *flags)
                slowest = max(slowest, used)
                what = f"{flags[0]}, {'with' if with_pictures else 'no'} pictures"
                print(f"{what:24} {used:5.1f} s of processor time, {elapsed:5.1f} s by the clock")
    return slowest > BUDGET


if __name__ == "__main__":
    sys.exit(main())

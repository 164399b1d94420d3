"""Renews the pictures in docs/images, from the command as it runs in a pseudo-terminal.

It needs the `test` extra, Pillow, and the fonts DejaVu Sans and DejaVu Sans Mono.

    python docs/pictures.py                 the pictures that the docs show
    python docs/pictures.py FOLDER GAME...  those games in mid-play, at 120x40 and at 80x24
"""

import os
import random
import sys
import tempfile
from pathlib import Path

import pexpect
import pyte
import rulewright
from PIL import Image, ImageDraw, ImageFont

# Each game, and how far it has got.
PICTURES = {"island-influence": 0.7, "kingmaker": 0, "rubber-duck-invasion": 0.5}
WIDE, TALL, SIZE = 9, 18, 15  # of a cell and of its letters, in pixels
GROUND, INK = "#14181f", "#dde2ea"
MONO, BOLD, ITALIC, SIGNS = (
    ImageFont.truetype(f"DejaVuSans{style}.ttf", SIZE)
    for style in ("Mono", "Mono-Bold", "Mono-Oblique", "")
)


def mid_game(name, share):
    """A game of random moves, stopped about so far through where the first seat has a choice."""
    game, rng, states = rulewright.load(name), random.Random(1), []
    state = game.start(seed=1)
    while not state.over:
        seat = state.waiting[0]
        decision = state.decision(seat)
        if seat == 0 and len({str(decision.sample(rng)) for _ in range(8)}) > 1:
            states.append(state.copy())
        state.apply(seat, decision.sample(rng))
    return states[int(len(states) * share)]


def screen_of(state, size):
    """The screen on which a player would take up that game."""
    screen = pyte.Screen(*size)
    stream = pyte.ByteStream(screen)
    settings = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "PYTHONIOENCODING": "utf-8"}
    seats = ["human", *["random"] * (state.game.description["players"] - 1)]  # none has to learn
    with tempfile.TemporaryDirectory() as folder:
        save = Path(folder, "save.json")
        save.write_text(state.save(), encoding="utf-8")
        words = ["-m", "rulewright", "resume", str(save), "--seats", ",".join(seats)]
        child = pexpect.spawn(
            sys.executable, words, dimensions=size[::-1], env={**os.environ, **settings}
        )
        try:
            stream.feed(child.read_nonblocking(65536, 60))
            for _ in range(100):
                while child.expect([pexpect.TIMEOUT, "(?s).+"], timeout=2):
                    stream.feed(child.after)
                shown = "".join(screen.display)
                if any(words in shown for words in ("How to win", "Read on", "Meanwhile")):
                    child.send(" ")
                elif "Your move" in shown:
                    return screen
            raise TimeoutError("\n".join(screen.display))
        finally:
            child.close(force=True)


def _colour(name, default):
    is_code = len(name) == 6 and set(name) <= set("0123456789abcdef")
    return f"#{name}" if is_code else default


def picture(screen):
    """A terminal's screen as an image."""
    image = Image.new("RGB", (screen.columns * WIDE, screen.lines * TALL), GROUND)
    pen = ImageDraw.Draw(image)
    cells = [(x, y) for y in range(screen.lines) for x in range(screen.columns)]
    for x, y in cells:
        cell, left, top = screen.buffer[y][x], x * WIDE, y * TALL
        ink, ground = _colour(cell.fg, INK), _colour(cell.bg, GROUND)
        ink, ground = (ground, ink) if cell.reverse else (ink, ground)
        pen.rectangle((left, top, left + WIDE - 1, top + TALL - 1), ground)
        font = BOLD if cell.bold else ITALIC if cell.italics else MONO
        font = SIGNS if "\u2800" <= cell.data <= "\u28ff" else font  # the mono font has no braille
        pen.text((left + WIDE / 2, top + SIZE - 1), cell.data, ink, font, anchor="ms")
        if cell.underscore:
            pen.line((left, top + TALL - 2, left + WIDE - 1, top + TALL - 2), ink)
    return image


def main():
    if len(sys.argv) > 2:
        folder, sizes = Path(sys.argv[1]), [(120, 40), (80, 24)]
        wanted = [(game, size, f"{game}-{size[0]}") for game in sys.argv[2:] for size in sizes]
    else:
        folder = Path(__file__).parent / "images"
        wanted = [(game, (120, 40), game) for game in PICTURES]
    folder.mkdir(parents=True, exist_ok=True)
    for game, size, name in wanted:
        state = mid_game(game, PICTURES.get(game, 0.5))
        picture(screen_of(state, size)).save(folder / f"{Path(name).name}.png", optimize=True)


if __name__ == "__main__":
    main()

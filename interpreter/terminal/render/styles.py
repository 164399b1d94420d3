"""From phrases to rich's Text, and the styles that only a terminal has."""

from __future__ import annotations

from collections.abc import Iterable

from rich.color import Color, ColorParseError
from rich.text import Text

from ...present.phrase import Phrase, Run

LINE, LIT, CURSOR = "#566073", "bold underline on #243524", "bold reverse"
CHANGED = "on #54451c"  # the ground of a place that has changed since the viewer's last move


def text_of(*parts: str | Run | Phrase, style: str = "") -> Text:
    """The parts in a row, with `style` under their own."""
    return Text.assemble(*Phrase(*parts).runs, style=style)


def spaced(texts: Iterable[Text], between: str) -> Text:
    """The texts in a row."""
    return Text(between).join(texts)


def terminal_colour(word: str) -> str:
    """The style for a colour such as "#80ff00" or "dark orange", or "" if it is none."""
    try:
        return Color.parse(word.replace(" ", "_")).name
    except ColorParseError:
        return ""

"""Numbers and lists, as a report says them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
BY_DESIGN = 0.98  # a pile that runs out in this share of games is meant to, and is no news
CAVEAT = (
    "These are games between bots, not people. Bots are weak evidence about bargaining, "
    "bluffing and trust, and none about fun."
)


def percent(rate: float) -> str:
    """A rate as a percentage, which never rounds something to 0%, or nearly all to 100%."""
    if 0 < rate < 0.0005 or 0.9995 <= rate < 1:
        return "<0.1%" if rate < 0.5 else ">99.9%"
    return f"{rate:.1%}" if 0 < rate < 0.01 or 0.99 < rate < 1 else f"{rate:.0%}"


def fine_percent(rate: float) -> str:
    """A percentage with one decimal."""
    return f"{rate:.1%}"


def telling_apart(*rates: float) -> list[str]:
    """Percentages, with a decimal if they would look the same without."""
    plain = [percent(rate) for rate in rates]
    return plain if len(set(plain)) == len(plain) else [fine_percent(rate) for rate in rates]


def number(value: float, sign: str = "") -> str:
    """About three significant digits. A `sign` of + marks positive numbers too."""
    digits = 0 if abs(value) >= 100 or value == int(value) else 1 if abs(value) >= 10 else 2
    return f"{value:{sign},.{digits}f}" if value else "0"


def table_size(players: int) -> str:
    """Such as `four-player`."""
    return f"{_NUMBERS[players - 1] if players <= len(_NUMBERS) else players}-player"


def listing(names: Sequence[str], most: int = 4) -> str:
    """Such as `a, b and c`, or `a, b and 5 more` if there are well over `most`."""
    shown = list(names) if len(names) <= most + 1 else [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def lineup(bots: Sequence[str]) -> str:
    """The bots at a table, in words."""
    counts = Counter(bots)
    if len(bots) == 1:
        return f"a {bots[0]} bot"
    if len(counts) == 1:
        return f"{bots[0]} bots"
    return f"{listing([f'{n} {bot}' for bot, n in counts.items()], 20)} bots, with seats rotated"

"""The findings of a comparison: the clearest change of each sort, and no more."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...base.text import capitalised, counted
from .findings import finding
from .schema import CardChange, ChangeRow, Finding, VersionChanges
from .wording import number, percent, telling_apart

WINS = ("team", "seat", "role")
# The sorts of figure, in the order in which they are told. Those up to the cards are warnings.
_SORTS = (
    ("errors",), ("unfinished",), WINS, ("bot",), ("takers", "card"), ("length",),
    ("loss", "ending"), ("winning_score",), ("measure",), ("outcome",), ("comeback",),
    ("margin",), ("action",), ("ran_out",), ("lead_changes",),
)  # fmt: skip
_WARNINGS = 5
_MOST, _MOST_NOTES = 5, 2
_MUCH, _MUCH_OF_A_CARD = 0.05, 0.15  # changes that are less than this are left to the tables
_Figure = list[tuple[VersionChanges, ChangeRow]]  # one figure, in each version


def size(row: ChangeRow) -> float:
    """How large a change is: a rate's as it stands, and a mean's as a part of that mean."""
    return abs(row["change"]) / max(1, abs(row["base"]), abs(row["variant"]))


def is_edited(card: CardChange, sweep: str | None) -> bool:
    """Whether the versions differ in this very card, as far as is known."""
    return card["base_cost"] != card["cost"] or card["name"] in (sweep or "").split(".")[:-1]


def _size(figure: _Figure) -> float:
    return max((size(row) for _, row in figure if row["flagged"]), default=0)


def _cards(entries: Sequence[VersionChanges], sweep: str | None) -> Iterator[_Figure]:
    """The edited cards that moved, or the one that moved most, and the next."""
    found: list[tuple[bool, _Figure]] = []
    for cards in zip(*(entry["cards"] for entry in entries), strict=True):
        takers = [(entry, card["takers"]) for entry, card in zip(entries, cards, strict=True)]
        taken = [(entry, card["taken"]) for entry, card in zip(entries, cards, strict=True)]
        figure = takers if _size(takers) >= _MUCH_OF_A_CARD else taken
        edited = any(is_edited(card, sweep) for card in cards)
        if _size(figure) >= (_MUCH if edited else _MUCH_OF_A_CARD):
            found.append((edited, figure))
    found.sort(key=lambda each: (not each[0], -_size(each[1])))
    return (figure for _, figure in found[:2])


def _clearest(entries: Sequence[VersionChanges], sort: tuple[str, ...]) -> Iterator[_Figure]:
    figures: dict[str, _Figure] = {}
    for entry in entries:
        for row in entry["changes"]:
            if row["measure"] in sort:
                figures.setdefault(row["name"], []).append((entry, row))
    best = max(figures.values(), key=_size, default=[])
    if _size(best) > (0 if sort in _SORTS[:_WARNINGS] else _MUCH):
        yield best


def _change(row: ChangeRow) -> str:
    ends = (row["base"], row["variant"])
    base, after = telling_apart(*ends) if row["is_rate"] else map(number, ends)
    sign = 1 if row["change"] > 0 else -1
    sizes = sorted(max(sign * (end or 0), 0) for end in (row["low"], row["high"]))
    told = [f"{100 * each:.1f}" if row["is_rate"] else number(each) for each in sizes]
    by = " to ".join(dict.fromkeys(told)) + " percentage points" * row["is_rate"]
    return f"{row['subject']} {'rises' if sign > 0 else 'falls'} from {base} to {after} (by {by})."


def _range(figure: _Figure) -> str:
    """The least and the most that a figure comes to in a sweep."""
    ranked, first = sorted(figure, key=lambda each: each[1]["variant"]), figure[0][1]
    written = percent if first["is_rate"] else number
    ends = [each for each in figure if each is ranked[0] or each is ranked[-1]]
    told = (f"{written(row['variant'])} with {entry['version']}" for entry, row in ends)
    return f"{first['subject']} is {' and '.join(told)}, against {written(first['base'])} now."


def findings(entries: Sequence[VersionChanges], sweep: str | None, where: str) -> Iterator[Finding]:
    """Of the versions at one player count, which `where` names if there are several."""
    told = [
        (sort, figure)
        for sort in _SORTS
        for figure in (_cards(entries, sweep) if "card" in sort else _clearest(entries, sort))
    ]
    most = min(sum(sort in _SORTS[:_WARNINGS] for sort, _ in told) + _MOST_NOTES, _MOST)
    for sort, figure in told[: most - bool(where)]:
        text = _range(figure) if sweep else _change(figure[0][1])
        yield finding(
            "warning" if sort in _SORTS[:_WARNINGS] else "note", capitalised(where + text)
        )
    pairs, text = min(entry["pairs"] for entry in entries), ""
    if all(entry["identical"] for entry in entries):
        text = "every figure is the same, game for game."
    elif not told:
        rows = [row for entry in entries for row in rows_of(entry)]
        text = f"no change is clear in {counted(pairs, 'pair')} of games."
        text = "only small changes are clear." if any(row["flagged"] for row in rows) else text
    elif all(sort != WINS for sort, _ in told) and not where:
        has_wins = any(row["measure"] in WINS for entry in entries for row in entry["changes"])
        text = "no change in who wins is clear in this sample." * has_wins
    if text:
        yield finding("note", capitalised(where + text))


def rows_of(entry: VersionChanges) -> list[ChangeRow]:
    """Every figure, those of the cards included."""
    return entry["changes"] + [row for c in entry["cards"] for row in (c["takers"], c["taken"])]

"""Lays out how often each card is taken in each version."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..stats.differences import is_edited, size
from ..stats.schema import CardChange, VersionChanges
from ..stats.wording import number, percent, table_size
from .outline import Plot, ReportLine, ReportTable

_BRIEF, _MOST_COLUMNS = 12, 7
_NOTE = "Takers: the players who take it at least once. Taken: times a game, by all players."


def _is_flagged(cards: Sequence[CardChange]) -> bool:
    return any(card["takers"]["flagged"] or card["taken"]["flagged"] for card in cards)


def _ranked(entries: Sequence[VersionChanges], sweep: str | None) -> list[Sequence[CardChange]]:
    """Each card in every version: the edited cards first, and then those that moved most."""

    def rank(cards: Sequence[CardChange]) -> tuple[bool, bool, float]:
        moved = max(size(card["takers"]) + size(card["taken"]) for card in cards)
        return not any(is_edited(card, sweep) for card in cards), not _is_flagged(cards), -moved

    return sorted(zip(*(entry["cards"] for entry in entries), strict=True), key=rank)


def _cost(card: CardChange) -> str:
    costs = dict.fromkeys((card["base_cost"], card["cost"]))
    return " → ".join("–" if cost is None else number(cost) for cost in costs)


def cards_table(entry: VersionChanges) -> ReportTable:
    """A row for each card, in the base and in the variant."""
    has_cost = any(c["cost"] is not None or c["base_cost"] is not None for c in entry["cards"])
    lines = []
    for (card,) in _ranked([entry], None):
        takers, taken = card["takers"], card["taken"]
        cells = (
            card["title"],
            *[_cost(card)] * has_cost,
            f"{percent(takers['base'])} → {percent(takers['variant']):>4}",
            f"{number(taken['base'])} → {number(taken['variant']):>4}",
        )
        plot = Plot(takers["variant"], rival=takers["base"])
        lines.append(ReportLine(cells, plot, _is_flagged([card])))
    title = f"Cards, {table_size(entry['players'])} games"
    columns = ("Card", *["Cost"] * has_cost, "Takers", "Taken")
    note = f"{_NOTE} The plots show takers (○ base, ● variant)."
    return ReportTable(title, columns, lines, note, 1, _BRIEF, ("0%", "100%"))


def sweep_tables(option: str, entries: Sequence[VersionChanges]) -> Iterator[ReportTable]:
    """The swept card with a row for each value, and then a row for each card."""
    entries = [entry for entry in entries if entry["cards"]]
    if not (ranked := _ranked(entries, option)):
        return
    games = f"{table_size(entries[0]['players'])} games"
    if any(is_edited(card, option) for card in ranked[0]):
        first = ranked[0][0]
        rows = [("(base)", first["takers"]["base"], first["taken"]["base"], False)] + [
            (str(entry["value"]), c["takers"]["variant"], c["taken"]["variant"], _is_flagged([c]))
            for entry, c in zip(entries, ranked[0], strict=True)
        ]
        lines = [
            ReportLine((value, percent(takers), number(taken)), Plot(takers), is_flagged)
            for value, takers, taken, is_flagged in rows
        ]
        title, columns = f"{first['title']}, {games}", (option, "Takers", "Taken")
        yield ReportTable(title, columns, lines, _NOTE, scale=("0%", "100%"))
    for start in range(0, len(entries), _MOST_COLUMNS):
        some = slice(start, start + _MOST_COLUMNS)
        lines = [
            ReportLine(
                (
                    cards[0]["title"],
                    number(cards[0]["taken"]["base"]),
                    *(number(card["taken"]["variant"]) for card in cards[some]),
                ),
                flagged=_is_flagged(cards[some]),
            )
            for cards in ranked
        ]
        values = ("Card", "Base", *(str(entry["value"]) for entry in entries[some]))
        title = f"Times a game that each card is taken, by {option}, {games}"
        yield ReportTable(title, values, lines, brief=_BRIEF)

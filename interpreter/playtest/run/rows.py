"""The CSV report: a row for each game."""

from __future__ import annotations

from collections.abc import Sequence

from ...base.names import distinct_names
from ...machine.internal import engine_of
from .experiment import Series, Version
from .measures import WIN, Measure, Measures
from .observer import Record
from .roles import role_name

Row = list[object]
_NUMBERS: tuple[Measure, ...] = ("margin", "spread", "lead changes")
_EACH_SEAT = ("bot", "score", "win", "roles")


def measure_labels(every: Sequence[Series]) -> tuple[str, ...]:
    """The designer's measures in any of the versions. Each has a column for each seat."""
    books = (engine_of(v.game).rules.playbook for series in every for v in series.versions)
    return tuple(dict.fromkeys(label for book in books for label in book.measures))


def heading(players: int, labels: Sequence[str] = ()) -> Row:
    """The names of the columns."""
    each_seat = [*_EACH_SEAT, *(f"measure_{name}" for name in distinct_names(list(labels)))]
    first = ["game", "version", "players", "seed", "status", "ending", "decisions"]
    numbers = [name.replace(" ", "_") for name in _NUMBERS]
    seats = [f"{column}_{seat + 1}" for seat in range(players) for column in each_seat]
    return [*first, *numbers, "replay", *seats]


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip()[:1] in ("=", "+", "-", "@")
    return f"'{cell}" if is_formula else cell


def row(
    version: Version,
    number: int,
    record: Record,
    measures: Measures | None,
    labels: Sequence[str] = (),
) -> Row:
    """One game's cells, in the order of `heading`."""
    cells: Row = [number + 1, version.label, version.players, record.seed]
    if fault := record.fault:
        status = "unfinished" if fault.endless else "error"
        cells += [status, f"{fault.file}:{fault.line}: {fault.message}"]
    elif record.result:
        cells += ["finished", record.result.ending]
    cells += [record.decisions, *(measures.values[name,] if measures else "" for name in _NUMBERS)]
    cells.append(version.replay(record.seats, record.seed))
    for seat, bot in enumerate(record.seats):
        cells.append(bot)
        if record.result and measures:
            cells += [record.result.scores[seat], f"{measures.shares[seat] / WIN:.6g}"]
        else:
            cells += ["", ""]
        cells.append("; ".join(role_name(role) for holder, role in record.roles if holder == seat))
        cells += [record.measured[x][seat] if x in record.measured else "" for x in labels]
    return [_as_text(cell) for cell in cells]

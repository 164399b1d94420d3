"""Reads the rows that tally.c adds up into a Tally."""

from __future__ import annotations

from ctypes import Array, c_int64
from typing import get_args

from ....machine.engine import Engine
from .. import gauges
from ..experiment import Series
from ..measures import Key
from ..tally import DISTRIBUTED, Tally
from .declarations import Declarations

_GAMES, _VALUE, _SEEN, _HOLDER, _SEATED, _USE, _DREW, _DREW_CARD, _GAUGE = range(9)
_WIDTH = 11  # a row's sort, two numbers that say whose it is, and its columns
_OUTCOMES = ("nobody", "sole", "everybody", "shared", "team")
_GROUPS: tuple[gauges.Group, ...] = (("all",), ("winners",), ("others",))


def _value_key(of: int, whose: int, declared: Declarations, engine: Engine) -> Key:
    match of - len(DISTRIBUTED):
        case 0:
            return "ending", engine.checker.text.members[whose].title
        case 1:
            return "outcome", _OUTCOMES[whose]
        case 2:
            return "score", whose
        case 3:
            return "ran out", declared.supplies[whose]
        case 4:
            return "action", declared.uses[whose][0]
        case 5:
            return "measure", list(engine.playbook.program.measures)[whose]
        case 6:
            return "loss", engine.checker.text.members[whose].title
    return (DISTRIBUTED[of],)


def _holder_key(of: int, whose: int, declared: Declarations, series: Series, engine: Engine) -> Key:
    match of:
        case 0:
            return "seat", whose
        case 1:
            return "bot", series.names[whose]
        case 2:
            return "role", *declared.roles[whose]
        case 3:
            return "team", list(engine.program.teams)[whose]
    return ("comeback",) if of == 4 else ("last at halfway",)


def _add_use(tally: Tally, use: tuple[str, str], columns: list[int]) -> None:
    offered, offerees, offerees_won, taken, takers, takers_won, at_stake, by_winner = columns
    if offered:
        tally.offered[use] += offered
        tally.held["offer", *use] += offerees
        tally.won["offer", *use] += offerees_won
    if taken:
        tally.taken[use] += taken
        tally.taken_by_winner[use] += by_winner
        tally.held["use", *use] += takers
        tally.won["use", *use] += takers_won
        tally.at_stake["use", *use] += at_stake


def add_rows(
    tally: Tally, sums: Array[c_int64], declared: Declarations, series: Series, engine: Engine
) -> None:
    """`sums` is a C `Sums`: how many rows there are, and then the rows."""
    cells: list[int] = sums[1 : 1 + _WIDTH * sums[0]]
    labels = [gauges.SCORE, *engine.playbook.program.measures]
    for start in range(0, len(cells), _WIDTH):
        sort, a, b, *columns = cells[start : start + _WIDTH]
        if sort == _GAMES:
            tally.games += columns[0]
            tally.cooperative += columns[1]
            tally.draws += columns[2]
        elif sort == _VALUE:
            tally.sums[key := _value_key(a, b, declared, engine)] += columns[0]
            tally.squares[key] += columns[1]
        elif sort == _SEEN:
            tally.see(DISTRIBUTED[a], b, columns[0])
        elif sort == _HOLDER:
            key = _holder_key(a, b, declared, series, engine)
            counters = (tally.held, tally.won, tally.at_stake, tally.among_winners)
            for counter, more in zip(counters, columns, strict=False):
                counter[key] += more
        elif sort == _SEATED:
            tally.seated[declared.roles[a], b] += columns[0]
        elif sort == _USE:
            _add_use(tally, declared.uses[a], columns)
        elif sort == _DREW:
            tally.drew[a] += columns[0]
            tally.drew_and_won[a] += columns[1]
        elif sort == _DREW_CARD:
            tally.drew_card[declared.uses[a][1], b] += columns[0]
        else:
            group = _GROUPS[b] if b < len(_GROUPS) else ("bot", series.names[b - len(_GROUPS)])
            for moment, more in zip(get_args(gauges.Moment), columns, strict=False):
                tally.gauges[labels[a], group, moment] += more

"""What can be promised about a game before it is played: its length, its scores, its secrets."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import product

from ...base import limits
from ...base.stack import deep_stack
from ...check.secrecy.sight import written_out
from ...compile import ir
from ...compile.python.code import Halted
from ...machine.engine import Engine
from ...model.expr import (
    EMPTY,
    Call,
    Cond,
    Const,
    Expr,
    Get,
    Local,
    Op,
    Store,
    children,
    descend,
    op,
)
from ...model.types import NUMBER, Datum
from .numbering import LONGEST_SPELLING, Numbering
from .ranges import Range, Ranges

_MOST_ENDINGS = 5_000  # ways to fill in what the score reads
_LONGEST_GAME = 10**9  # OpenSpiel adds two such lengths in 32 bits


def all_score_alike(engine: Engine) -> bool:
    """Whether a game with a team is sure to give all its players the same score."""
    rules = engine.rules
    if not rules.teams or rules.players == 1:
        return False

    def is_all_or_none(seats: Expr) -> bool:
        if isinstance(seats, Cond):
            return is_all_or_none(seats.then) and is_all_or_none(seats.otherwise)
        return seats in (op("make"), EMPTY, Const(rules.checker.player.values))

    def is_alike(score: Expr) -> bool:
        if isinstance(score, Op) and score.name == "has" and score.args[1] is seat:
            return is_all_or_none(score.args[0])
        return score is not seat and all(map(is_alike, children(score)))

    score = rules.routines["score"]
    seat = Local("seat", score.parameters[0].type)
    return is_alike(written_out(Call(score, (seat,), score.span)))


def has_secrets(engine: Engine) -> bool:
    """Whether anything can be hidden from a seat."""
    return bool(engine.veiled) or any(isinstance(site, ir.Fork) for site in engine.sites)


@deep_stack()
def longest_game(engine: Engine, ranges: Ranges, numbering: Numbering) -> int:
    """A bound on a game's length in picks, from the limit on steps: a decision is a step."""

    def most_ids(pick: ir.Pick) -> int:
        count = 1 if pick.written.form == "one" else ranges.length(pick.local) + 1
        return count * (LONGEST_SPELLING if pick in numbering.in_digits else 1)

    actions = (a for site in engine.sites if isinstance(site, ir.Question) for a in site.actions)
    series = (bool(a.written.name) + sum(map(most_ids, a.picks)) for a in actions)
    # Seats that act at once each count their own steps.
    at_once = any(isinstance(site, ir.Fork) for site in engine.sites)
    decisions = limits.STEPS * (engine.rules.players if at_once else 1)
    return min(decisions * max(series, default=1), _LONGEST_GAME)


@deep_stack()
def score_facts(engine: Engine, ranges: Ranges) -> tuple[Range, int | None]:
    """Bounds on a score, and what the scores add up to if that is provably always the same."""
    endings = _every_score(engine)
    totals = {sum(scores) for scores in endings}
    if declared := engine.rules.bundle.header.score_bounds:
        low, high = declared
    elif endings:
        low, high = min(map(min, endings)), max(map(max, endings))
    else:
        low, high = ranges.of_holder(engine.program.named["score"])
    return Range(low, high), totals.pop() if len(totals) == 1 else None


def _every_score(engine: Engine) -> set[tuple[int, ...]]:
    """The scores for all contents of the stores that they read; none if those are too many."""
    score, count = engine.program.named["score"], 1
    cells: dict[int, Sequence[Datum]] = {}
    for store in _stores_read(score):
        contents = _contents(engine, store)
        count *= len(contents) ** min(store.cells, _MOST_ENDINGS)
        if not 0 < count <= _MOST_ENDINGS:
            return set()
        cells |= {engine.program.base[store] + cell: contents for cell in range(store.cells)}
    found, slots, seats = set(), engine.fresh_slots(), range(engine.rules.players)
    for filling in product(*cells.values()):
        for at, held in zip(cells, filling, strict=True):
            slots[at] = held
        try:
            found.add(tuple(int(engine.call(score, slots, seat)) for seat in seats))
        except Halted:
            continue  # a game that ended like this would have a fault, and no scores
    return found


def _stores_read(function: ir.Function) -> list[Store]:
    functions, stores = [function], dict[Store, None]()
    for current in functions:
        steps = ir.instructions_in(current.code)
        for part in (p for step in steps for e in ir.expressions_of(step) for p in descend(e)):
            if isinstance(part, Get):
                stores[part.store] = None
            elif isinstance(part, Call) and part.routine not in functions:
                assert isinstance(part.routine, ir.Function)
                functions.append(part.routine)
    return [store for store in stores if not (store.internal and store.name == "work")]


def _contents(engine: Engine, store: Store) -> Sequence[Datum]:
    """All that one cell might hold. Empty if that is too much to list."""
    kind, nothing = store.type.kind, [None] if store.type.optional else []
    if store.shape == "slot":
        return [(), *((value,) for value in kind.pieces)]
    if store.shape == "pile":
        stock = sorted((engine.stock[kind] or Counter()).items())
        if not stock or math.prod(copies + 1 for _, copies in stock) > _MOST_ENDINGS:
            return []
        each = ([(piece,) * n for n in range(copies + 1)] for piece, copies in stock)
        return [sum(parts, ()) for parts in product(*each)]
    if store.type.many:
        return []
    if kind is not NUMBER.kind:
        return [*nothing, *range(len(kind.members))]
    if store.bounds and store.bounds[1] - store.bounds[0] < _MOST_ENDINGS:
        return [*nothing, *range(store.bounds[0], store.bounds[1] + 1)]
    return []

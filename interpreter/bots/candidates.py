"""The answers that a bot weighs: all of them if they are few, and otherwise a sample."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ..base import rng
from ..compile import ir
from ..machine.decisions.answers import Answer
from ..machine.decisions.decision import Decision
from ..machine.internal import question_of, solver_of

FEW = 16  # up to this many answers, each gets a playout if the budget allows
_PATIENCE = 12  # sampling stops after this many repeats in a row, plus one per answer found


def candidates(decision: Decision, most: int, key: int, deadline: float | None) -> list[Answer]:
    """At most `most` answers, in random order, so that the first few are a fair sample too."""
    bits, solver = rng.source(key), solver_of(decision)
    listable = [action for action in solver.legal if _is_listable(decision, action, most)]
    listed = list(islice(_answers(decision, listable), most + 1))
    listed = [listed[at] for at in rng.pick_some(tuple(range(len(listed))), len(listed), bits)]
    is_whole = len(listable) == len(solver.legal) and len(listed) <= most
    if is_whole and len(listed) <= FEW:
        return listed
    found: dict[Answer, None] = {}
    misses = 0
    # Sampling is even among a menu's actions, so one with many answers does not crowd out the rest.
    while len(found) < most and misses < (3 if is_whole else _PATIENCE + len(found)):
        answer = solver.sample(bits)
        misses = misses + 1 if answer in found else 0
        found[answer] = None
        if deadline is not None and time.monotonic() > deadline:
            break
    return list(dict.fromkeys([*found, *listed]))[:most]


def every_answer(decision: Decision, most: int) -> list[Answer] | None:
    """All the legal answers, or None if there may be more than `most`."""
    if not all(_is_listable(decision, action, most) for action in solver_of(decision).legal):
        return None
    listed = list(islice(_answers(decision, solver_of(decision).legal), most + 1))
    return listed if len(listed) <= most else None


def _is_listable(decision: Decision, action: ir.Action, most: int) -> bool:
    """Whether listing is quick. Among many selections, even one legal one may be slow to find."""
    if all(pick.written.form == "one" for pick in action.picks):
        return True
    if len(action.picks) > 1:
        return False
    pick = action.picks[0]
    ask = solver_of(decision).ask
    copies, size = Counter(ask(pick.options)), max(ask(pick.high), 0)
    if pick.written.form == "order":
        return math.factorial(min(size, most)) <= most
    if pick.written.form == "several" and math.prod(n + 1 for n in copies.values()) <= most:
        return True
    return math.comb(len(copies) + size, size) <= most


def _answers(decision: Decision, actions: list[ir.Action]) -> Iterator[Answer]:
    if decision.may_pass:
        yield None, ()
    for action in actions:
        place = question_of(decision).actions.index(action)
        for chosen in solver_of(decision).completions(action.picks):
            yield place, chosen

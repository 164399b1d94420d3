"""Time limits on decisions: counting down, and answering for a player who is late."""

from __future__ import annotations

from ...compile import ir
from ...compile.python.code import EVENTS, Halted, Slots
from ...model.expr import Fault
from ..data import Item
from ..engine import Engine
from ..errors import IllegalMove
from ..position import RawEvent
from .answers import Answer, encode_pick
from .decision import Decision


def seconds_left(engine: Engine, site: ir.Site, slots: Slots) -> int | None:
    """None unless the real clock limits a decision here."""
    if isinstance(site, ir.Question) and site.timer and slots[engine.real_clock]:
        return max(int(slots[engine.program.slots[site.timer.left]]), 0)
    return None


def count_down(engine: Engine, site: ir.Question, slots: Slots, seconds: int) -> bool:
    """Whether this tick uses up the decision's time."""
    left = seconds_left(engine, site, slots)
    if left is None or site.timer is None or not seconds:
        return False
    slots[engine.program.slots[site.timer.left]] = max(left - seconds, 0)
    return left <= seconds


def time_out(engine: Engine, site: ir.Question, slots: Slots) -> tuple[int, list[RawEvent]]:
    """Puts the default in the slots. Gives the label where play goes on, and the events."""
    assert site.timer
    answer = _default(engine, site, site.timer, slots)
    slots[EVENTS] = news = list[RawEvent]()
    engine.call(site.timer.announce, slots)
    return engine.asker(site).fill(slots, answer), news


def _default(engine: Engine, site: ir.Question, timer: ir.Timer, slots: Slots) -> Answer:
    decision = Decision(engine, site, slots)
    if timer.default and not decision.may_pass:
        written = encode_pick(site.actions[0].picks[0].written, engine.call(timer.default, slots))
        try:
            return decision._solver.read(written)
        except IllegalMove as error:
            message = f"Time ran out, and the `default` is not a legal answer. {error}"
            raise Halted(Fault(message, site.span)) from None
    if site.otherwise is not None:
        return None, ()
    prefix: list[Item] = []
    while picks := decision.picks(prefix):
        prefix.append(None if None in picks else picks[0])  # None ends a selection
    return decision._solver.read(decision.assemble(prefix))

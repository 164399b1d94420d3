"""Writes the code that answers a decision at random, so that every back end samples alike.

It is uniform among the legal actions, then for each parameter in turn; for a selection, its size
is uniform and then its pieces. Conditions on a selection are met by trying again, then by
shrinking it, and at last by searching in order.
"""

from __future__ import annotations

from collections.abc import Callable

from ...base import limits
from ...model.expr import (
    EMPTY,
    NO,
    ONE,
    YES,
    ZERO,
    Call,
    Cond,
    Const,
    Expr,
    Fail,
    Fault,
    Local,
    Op,
    all_of,
    is_empty,
    op,
)
from ...model.operations.selections import ORDER, SEVERAL, SPLIT
from ...model.tree import Pick
from ...model.types import NUMBER
from .. import ir
from .flow import FlowLowering

FORMS = {"several": SEVERAL, "order": ORDER, "split": SPLIT}
_PLAIN_TRIES, _SHRINKING_TRIES = 12, 12


def called(function: ir.Function) -> Expr:
    """A call of the function, or its result if it only returns a constant, local or call."""
    match function.code[0]:
        case ir.Return(value=Const() | Local() | Call(args=()) as value):
            return value
    return Call(function, (), function.span)


def when(test: Expr, *code: ir.Instruction) -> ir.If:
    return ir.If([(test, list(code))])


def variable(name: str, many: bool = False) -> Local:
    return Local(name, NUMBER.listed if many else NUMBER, reassigned=True)


def one_of(
    options: Expr, into: Local, accept: Expr, success: Expr, failure: Expr, *judge: ir.Instruction
) -> ir.Code:
    """Tries the options in random order until one is accepted. `judge` runs before each test."""
    left, place = variable("left", many=True), variable("place")
    attempt: ir.Code = [
        when(is_empty(left), ir.Return(failure)),
        ir.Assign(place, op("add", op("random_below", op("length", left)), ONE)),
        ir.Assign(into, op("at", left, place)),
        *judge,
    ]
    if accept == YES:
        return [ir.Assign(left, options), *attempt, ir.Return(success)]
    retry: ir.Code = [when(accept, ir.Return(success)), ir.Assign(left, op("drop", left, place))]
    return [ir.Assign(left, options), ir.Forever([*attempt, *retry])]


def sizes(pick: Pick, options: Expr, low: FlowLowering) -> tuple[Expr, Expr]:
    """The smallest and largest selection. Nothing is legal if the first is above the second."""
    there = low.simple("length", options)
    if pick.form == "order":
        return there, there
    if pick.form == "split":
        there = Cond(low.simple("equal", there, ZERO), ZERO, Const(limits.LIST_LENGTH))
    most = low.simple("least", low.pure(pick.high), there) if pick.high else there
    fewest = low.simple("greatest", low.pure(pick.low), ZERO)
    if pick.clamps:
        most = low.simple("greatest", most, ZERO)
        fewest = ZERO if fewest == ZERO else low.simple("least", fewest, most)
    return fewest, most


def selection(
    pick: Pick, chosen: Local, listed: Expr, accept: Expr, viable: Expr, low: FlowLowering
) -> None:
    """Emits code that sets `chosen` to a random legal selection, and says if it found one."""
    options = low.hold(listed, "options")
    fewest, most = (low.keep(size) for size in sizes(pick, options, low))
    low.emit(when(op("less", most, fewest), ir.Return(NO)))
    spread = op("add", op("subtract", most, fewest), ONE)
    size = op("add", fewest, op("random_below", spread))
    drawn = op("pick_repeats" if pick.form == "split" else "pick_some", options, size)

    def offer(pieces: Expr) -> ir.Code:
        tidy = pieces if pick.form == "order" else op("sort", pieces)
        return [ir.Assign(chosen, tidy), when(accept, ir.Return(YES))]

    if accept == YES:
        low.emit(offer(drawn)[0], ir.Return(YES))
        return
    trial, tries = variable("trial", many=True), variable("tries")
    shrink: ir.Code = [
        *offer(trial),
        when(op("equal", op("length", trial), fewest), ir.Break()),
        ir.Assign(trial, op("drop", trial, op("length", trial))),
    ]
    low.emit(
        ir.For(tries, Const(tuple(range(_PLAIN_TRIES))), offer(drawn)),
        ir.For(
            tries,
            Const(tuple(range(_SHRINKING_TRIES))),
            [ir.Assign(trial, drawn), ir.Forever(shrink)],
        ),
    )
    _search(pick, chosen, options, (fewest, most), accept, viable, low)


def search_fault(pick: Pick) -> Fault:
    """The fault for a search that gives up."""
    message = f"No legal choice was found among {limits.SELECTIONS:,} selections."
    return Fault(f"{message} Narrow the list of choices, or split this decision.", pick.span)


def _search(
    pick: Pick,
    chosen: Local,
    options: Expr,
    ends: tuple[Expr, Expr],
    accept: Expr,
    viable: Expr,
    low: FlowLowering,
) -> None:
    tried, size = variable("tried"), op("length", chosen)
    longer = all_of([op("less", size, ends[1]), viable])
    following = Op("next_selection", (options, chosen, Const(FORMS[pick.form]), longer))
    step: ir.Code = [
        when(all_of([op("not", op("less", size, ends[0])), accept]), ir.Return(YES)),
        ir.Assign(chosen, following),
        when(is_empty(chosen), ir.Return(NO)),
        ir.Assign(tried, op("add", tried, ONE)),
        when(op("less", Const(limits.SELECTIONS), tried), ir.Do(Fail(search_fault(pick)))),
    ]
    low.emit(ir.Assign(chosen, EMPTY), ir.Assign(tried, ZERO), ir.Forever(step))


def among_options(actions: list[tuple[Local, Expr, Expr]], low: FlowLowering) -> None:
    """Emits a `sample` in which a pass is as likely as each legal option of each action.

    Each action is its first parameter, the options for that, and the test of one. It draws among
    them all until it meets a legal one, which the pass always is.
    """
    place = variable("place")
    total: Expr = ZERO
    arms: list[tuple[Expr, ir.Code]] = []
    for number, (into, listed, accept) in enumerate(actions):
        options = low.hold(listed, "options")
        drawn = ir.Assign(into, op("at", options, low.simple("subtract", place, total)))
        total = low.hold(low.simple("add", total, op("length", options)), "total")
        trial: ir.Code = [drawn, when(accept, ir.Return(Const(number)))]
        arms.append((op("not", op("less", total, place)), trial))
    draw = ir.Assign(place, op("add", op("random_below", op("add", total, ONE)), ONE))
    low.emit(ir.Forever([draw, ir.If(arms, [ir.Return(Const(len(actions)))])]))


def among_actions(actions: list[ir.Action], may_pass: bool) -> Callable[[ir.Function], None]:
    """What writes a question's `sample`, given the empty function."""

    def fill(made: ir.Function) -> None:
        no_action = Const(len(actions))
        if len(actions) == 1 and not may_pass:
            made.code.append(ir.Return(Cond(called(actions[0].attempt), ZERO, no_action)))
            return
        which, legal = variable("action"), variable("legal")
        arms: list[tuple[Expr, ir.Code]] = [
            (op("equal", which, Const(place)), [ir.Assign(legal, called(action.attempt))])
            for place, action in enumerate(actions)
        ]
        options = Const(tuple(range(len(actions) + may_pass)))
        judge = ir.If(arms, [ir.Assign(legal, YES)])  # the last option, a pass, is always legal
        made.code += one_of(options, which, legal, which, no_action, judge)

    return fill

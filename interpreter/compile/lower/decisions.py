"""Lowers decisions, secret blocks and races."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import takewhile

from ...base.source import Span
from ...check.analysis.effects import calls_in
from ...model import tree
from ...model.expr import (
    EMPTY,
    NO,
    NOTHING,
    ONE,
    YES,
    ZERO,
    Call,
    Cond,
    Const,
    Expr,
    Fail,
    Fault,
    Get,
    Local,
    Loop,
    Op,
    Store,
    all_of,
    conjuncts,
    free_locals,
    is_empty,
    is_filter,
    op,
)
from ...model.types import NUMBER, Type
from .. import ir
from ..optimise.monotonicity import only_gets_harder
from . import sampling, zones
from .flow import FlowLowering

_COVER_PROMPT = "You have nothing to decide. The others cannot tell, so take your time."
_COVER_SECONDS = 30  # stands for a time limit that is only known inside the block


def checkpoint(low: FlowLowering) -> None:
    """Tests the invariants and the endings, as before every decision in the open."""
    named = low.program.named
    if "invariants" in named:
        low.emit(ir.Traced([ir.Do(Call(named["invariants"], (), named["invariants"].span))]))
    if "ended" in named:
        ended = Call(named["ended"], (), named["ended"].span)
        low.emit(ir.If([(ended, [ir.Goto(low.program.finale)])]))


def _giving(expr: Expr, span: Span, low: FlowLowering) -> ir.Function:
    return low.giving(span, lambda: low.pure(expr))


def _unfiltered(options: Expr, local: Local, low: FlowLowering) -> tuple[Expr, list[Expr]]:
    """A list without its filters, and those filters as tests of `local`.

    Testing the one option that comes up is much cheaper than filtering them all.
    """
    filters: list[Expr] = []
    while is_filter(options):
        low.names[options.item] = local
        filters.insert(0, low.pure(options.test))
        options = options.source
    return options, filters


def _pick(
    written: tree.Pick, local: Local, stage: list[tuple[Span, Expr]], rest: Expr, low: FlowLowering
) -> ir.Pick:
    span, test, is_one = written.span, all_of([test for _, test in stage]), written.form == "one"
    shown = op("distinct", written.options) if written.form in ("one", "split") else written.options
    listed = shown if is_one else op("sort", shown)
    parts = [] if is_one else conjuncts(test)
    viable = _giving(
        all_of([p for p in parts if only_gets_harder(p, written.local, low.bounds)]), span, low
    )
    options = _giving(listed, span, low)

    def attempt(made: ir.Function) -> None:
        source, filters = _unfiltered(written.options, local, low) if is_one else (listed, [])
        accept = low.simple("and", *filters, low.pure(test), rest)
        if is_one:
            low.emit(*sampling.one_of(low.pure(op("distinct", source)), local, accept, YES, NO))
        else:
            pruning = sampling.called(viable)
            sampling.selection(written, local, low.pure(source), accept, pruning, low)

    def size(end: int) -> ir.Function:
        return low.giving(span, lambda: sampling.sizes(written, sampling.called(options), low)[end])

    judge = _giving(test, span, low)
    return ir.Pick(
        written,
        local,
        options,
        low=size(0),
        high=size(1),
        test=judge,
        viable=viable,
        written_order=options if is_one else _giving(shown, span, low),
        attempt=low.new_function("attempt", span, attempt),
        label=[_giving(value, span, low) for value in written.label.values],
        conditions=[(at, _giving(part, at, low) if stage[1:] else judge) for at, part in stage],
    )


def _is_offered(pick: ir.Pick, low: FlowLowering) -> Expr:
    local, called = pick.local, sampling.called
    if pick.written.is_typed:
        return YES
    if pick.written.form == "one":
        source, filters = _unfiltered(pick.written.options, local, low)
        return low.simple("and", low.simple("has", low.pure(source), local), *filters)
    pieces, size = (
        op("distinct", local) if pick.written.form == "split" else local,
        op("length", local),
    )
    extra = op("length", op("without", pieces, called(pick.options)))
    misfit = op("or", op("less", size, called(pick.low)), op("less", called(pick.high), size))
    return op("and", op("not", misfit), op("equal", extra, ZERO))


def _stages(action: tree.Action) -> list[list[tuple[Span, Expr]]]:
    """The conditions that need no parameter, then those that each parameter makes ready."""
    stages: list[list[tuple[Span, Expr]]] = [[] for _ in range(len(action.picks) + 1)]
    ready = 0  # a condition on a parameter may rely on those before it
    for span, test in action.conditions:
        used = free_locals(test)
        needs = max(
            (at for at, pick in enumerate(action.picks, 1) if pick.local in used), default=0
        )
        ready = max(ready, needs)
        stages[ready if needs else 0].append((span, test))
    return stages


def _action(written: tree.Action, low: FlowLowering) -> ir.Action:
    label = [_giving(value, written.span, low) for value in written.label.values]
    lowered, stages = [low.fresh(pick.local) for pick in written.picks], _stages(written)
    picks: list[ir.Pick] = []
    rest: Expr = YES
    for place in reversed(range(len(lowered))):
        picks.insert(0, _pick(written.picks[place], lowered[place], stages[place + 1], rest, low))
        rest = sampling.called(picks[0].attempt)
    conditions = [(span, _giving(test, span, low)) for span, test in stages[0]]
    opening = all_of([test for _, test in stages[0]])
    attempt = low.giving(written.span, lambda: low.simple("and", low.pure(opening), rest))

    def legal() -> Expr:
        each = (
            test for pick in picks for test in (_is_offered(pick, low), sampling.called(pick.test))
        )
        return low.simple("and", low.pure(opening), *each)

    judge = low.giving(written.span, legal)
    return ir.Action(written, low.label(), picks, label, conditions, judge, attempt)


def _sample_evenly(actions: list[ir.Action], low: FlowLowering, _: ir.Function) -> None:
    called, choices = sampling.called, list[tuple[Local, Expr, Expr]]()
    for action in actions:
        if not action.picks or action.picks[0].written.form != "one":
            whole = Local("action", NUMBER, reassigned=True)  # it counts as a single option
            choices.append((whole, Const((0,)), called(action.attempt)))
            continue
        first, *later = action.picks
        source, filters = _unfiltered(first.written.options, first.local, low)
        rest = [called(pick.attempt) for pick in later[:1]]
        accept = low.simple("and", *filters, called(first.test), *rest)
        options = low.pure(op("distinct", source))
        if opening := [called(test) for _, test in action.conditions]:
            options = Cond(all_of(opening), options, EMPTY)
        choices.append((first.local, options, accept))
    sampling.among_options(choices, low)


def _is_possible(action: tree.Action) -> Expr:
    opening, *stages = _stages(action)
    rest: Expr = YES
    for pick, stage in zip(action.picks[::-1], stages[::-1], strict=True):
        tests = all_of([*(test for _, test in stage), rest])
        rest = Loop("any", pick.local, pick.options, tests, YES, pick.span)
    return all_of([*(test for _, test in opening), rest])


def _timer(deadline: tree.Deadline, who: Local, span: Span, low: FlowLowering) -> ir.Timer:
    left = Local("seconds", NUMBER, reassigned=True)
    low.emit(ir.Assign(left, low.pure(deadline.seconds)))
    late = tree.Sentence((Type(low.program.rules.checker.player), " ran out of time."))
    news = ir.Traced([ir.Emit(ir.Notice("say", span, sentence=late), (who,))])
    announce = low.new_function("late", span, lambda made: low.emit(news, ir.Return(ZERO)))
    default = _giving(deadline.default, span, low) if deadline.default else None
    return ir.Timer(left, announce, default)


def _ask(
    step: tree.Decide, seat: Expr, may_pass: bool, otherwise: ir.Label | None, low: FlowLowering
) -> list[ir.Action]:
    low.count_step(step.span)
    return _question(step, seat, may_pass, otherwise, low).actions


def _question(
    step: tree.Decide, seat: Expr, may_pass: bool, otherwise: ir.Label | None, low: FlowLowering
) -> ir.Question:
    who = low.hold(seat, "seat")
    who.secret = False
    timer = _timer(step.deadline, who, step.span, low) if step.deadline else None
    low.emit(ir.Assign(Get(low.program.work), ZERO))
    prompt = [_giving(value, step.span, low) for value in step.prompt.values]
    actions = [_action(action, low) for action in step.actions]
    fill = sampling.among_actions(actions, may_pass)
    if may_pass and low.program.rules.bundle.header.passing == "rare":
        fill = partial(_sample_evenly, actions, low)
    sample = low.new_function("sample", step.span, fill)
    stuck = "The player has no legal choice here. Add an `else:`, or use `may`."
    if any(pick.is_typed for action in step.actions for pick in action.picks):
        stuck = "Bots have no word left that they may write here. List more after `such as`."
    fault = Fault(stuck, step.span)
    site = ir.Question(
        step.span, step, who, prompt, actions, may_pass, otherwise, fault, sample, low.sealed
    )
    if not may_pass and all(pick.form == "one" for each in step.actions for pick in each.picks):
        with low.scoped(names=dict(low.names)):
            site.answerable = _giving(
                Op("or", tuple(map(_is_possible, step.actions))), step.span, low
            )
    site.timer, site.names = timer, dict(low.names) if low.program.rules.playbook.strategies else {}
    return low.halt(site)


def _announce(
    step: tree.Decide, action: ir.Action | None, seat: Expr, low: FlowLowering, quiet: bool = False
) -> None:
    values = (seat, *(pick.local for pick in action.picks)) if action else (seat,)
    about = step.actions[0].label if len(step.actions) == 1 else step.prompt
    about = action.written.label if action else about if about.pieces else step.prompt
    if about.values and step.reads_secret:
        about = tree.Sentence()  # its words may be the player's secret
    notice = ir.Notice("choice", step.span, sentence=about, action=action, quiet=quiet)
    logged = [pick for pick in action.written.picks if pick.logs_label] if action else []
    words = (*about.values, *(value for pick in logged for value in pick.label.values))
    is_aside = len(step.actions) == 1 and not step.actions[0].picks
    notice.ends = ("aside",) * is_aside + ("tie",) * bool(action and _leaders(action))
    fixed = "".join(map(str, takewhile(lambda piece: isinstance(piece, str), step.prompt.pieces)))
    notice.question = "".join(fixed.rpartition("? ")[:2]).strip() if step.prompt.values else fixed
    low.emit(ir.Traced([ir.Emit(notice, (*values, *map(low.pure, words)))]))


def _leaders(action: ir.Action) -> Loop | None:
    """The options, if this is a choice among those with the most or the least of something."""
    pick = action.written.picks[0] if action.written.name is None else None
    listed = pick.options if pick and pick.form == "one" and not pick.secret else None
    return listed if isinstance(listed, Loop) and listed.mode in ("most", "least") else None


def _announce_unless_forced(
    step: tree.Decide, action: ir.Action, seat: Expr, low: FlowLowering
) -> None:
    """A choice among the leaders is left out of the log when there is only one leader."""
    loud, quiet = (
        low.nested(partial(_announce, step, action, seat, low, q)) for q in (False, True)
    )
    if listed := _leaders(action):
        alone = low.simple("equal", low.simple("length", low.pure(listed)), ONE)
        loud = loud if alone == NO else [ir.Traced([ir.If([(alone, quiet)], loud)])]
    low.emit(*loud)


def decide(step: tree.Decide, low: FlowLowering) -> None:
    """Lowers a decision, and the code for each answer."""
    if not low.sealed:
        checkpoint(low)
    for test, fault in step.sight_tests.items():
        low.emit(ir.If([(low.simple("not", low.pure(test)), [ir.Do(Fail(fault))])]))
    if step.race:
        _race(step, step.race, low)
        return
    seat = low.keep(low.value(step.seat), "seat")
    otherwise = low.label() if step.may_pass or step.otherwise is not None else None
    after = low.label()
    for action in _ask(step, seat, step.may_pass, otherwise, low):
        low.begin(action.target)
        _announce_unless_forced(step, action, seat, low)
        low.block(action.written.body, answers=True)
        low.emit(ir.Goto(after))
    if otherwise is not None:
        low.begin(otherwise)
        _announce(step, None, seat, low)
        low.block(step.otherwise or [], answers=True)
    low.begin(after)


def _fork(
    span: Span, seat: Local, seats: Expr, branch: Callable[[], object], low: FlowLowering
) -> ir.Fork:
    pending = Local("pending", seat.type.listed, reassigned=True)
    head, after = low.label(), low.label()
    low.emit(ir.Assign(pending, seats))
    fork = low.halt(ir.Fork(span, pending, head, [], seat))
    low.begin(head)
    low.emit(ir.If([(is_empty(pending), [ir.Goto(after)])]))
    low.emit(ir.Assign(seat, op("at", pending, ONE)), ir.Assign(pending, op("drop", pending, ONE)))
    with low.scoped(sealed=True):
        branch()
    low.halt(ir.Join(span, head))
    low.begin(after)
    return fork


def sealed(step: tree.Sealed, low: FlowLowering) -> None:
    """Lowers `together` or `secretly`."""
    if low.sealed:
        low.block(step.body)
        return
    checkpoint(low)
    seats, seat = low.value(step.seats), low.fresh(step.seat)
    touched = [
        (store, tuple(_giving(part, step.span, low) if part else None for part in index))
        for store, index in low.program.rules.effects.of_block(step.body).writes
        if store.is_veiled
    ]
    fork = _fork(step.span, seat, seats, lambda: low.block(step.body), low)
    fork.touched = touched
    if step.needs_cover and not low.program.rules.examples:
        _cover(step, fork, low)


def _cover(step: tree.Sealed, fork: ir.Fork, low: FlowLowering) -> None:
    """The question for a seat that the block asks nothing, so that being asked tells nothing."""
    fork.cover, fork.covered = low.label(), Local("covered", step.seat.type)
    action = tree.Action(step.span, "carry_on", tree.Sentence(), [], [], [])
    asked = tree.Decide(step.span, step.seat, tree.Sentence((_COVER_PROMPT,)), [action])
    asked.deadline = _longest_deadline(step.body)
    with low.scoped(out=[], sealed=True):
        low.begin(fork.cover)
        site = _question(asked, fork.covered, False, None, low)
        site.is_cover = True
        low.begin(site.actions[0].target)
        low.halt(ir.Join(step.span, fork.head))


def _longest_deadline(body: list[tree.Statement]) -> tree.Deadline | None:
    bodies, reached, limits = [body], set(), list[Expr]()
    for block in bodies:
        for step in tree.statements_in(block):
            if isinstance(step, tree.Decide) and step.deadline:
                seconds = step.deadline.seconds
                limits.append(Const(_COVER_SECONDS) if free_locals(seconds) else seconds)
        for call in calls_in(block):
            if call.routine not in reached:
                reached.add(call.routine)
                bodies.append(call.routine.body)
    return tree.Deadline(op("highest", Op("make", tuple(limits)))) if limits else None


def _race(step: tree.Decide, race: tree.Race, low: FlowLowering) -> None:
    """Everyone answers or passes unseen, and chance picks among those who answered."""
    player, span = race.seat.type.kind, step.span

    def kept(holds: Type) -> Store:
        store = Store(
            "answer", "variable", holds, None, (player,), visibility="hidden", internal=True
        )
        store.initial = () if holds.many else None
        low.program.stores.append(store)
        return store

    seats = low.keep(low.value(race.seats), "seats")
    within = low.hold(low.value(race.within), "seconds") if race.within else None
    answered, asked = kept(NUMBER.or_none), low.fresh(race.seat)
    answers = [[kept(pick.local.type) for pick in action.picks] for action in step.actions]
    actions: list[ir.Action] = []

    def branch() -> None:
        passed, done = low.label(), low.label()
        actions.extend(_ask(step, asked, step.may_pass, passed, low))
        for place, (action, stores) in enumerate(zip(actions, answers, strict=True)):
            low.begin(action.target)
            _announce(step, action, asked, low, quiet=True)
            low.emit(ir.Assign(Get(answered, (asked,)), Const(place)))
            low.emit(
                *(
                    ir.Assign(Get(s, (asked,)), p.local)
                    for s, p in zip(stores, action.picks, strict=True)
                )
            )
            low.emit(ir.Goto(done))
        low.begin(passed)
        _announce(step, None, asked, low, quiet=True)
        low.begin(done)

    fork = _fork(span, asked, seats, branch, low)
    fork.answered, fork.within = answered, within
    seat, winner = Local("seat", race.seat.type), low.fresh(race.seat)
    has_answer = op("not", op("equal", Get(answered, (seat,)), NOTHING))
    willing = low.hold(Loop("list", seat, seats, has_answer, seat, span), "willing")
    nobody, picked, after = low.label(), low.label(), low.label()
    alone: ir.Code = [ir.Assign(winner, op("at", willing, ONE)), ir.Goto(picked)]
    size = op("length", willing)
    low.emit(ir.If([(op("equal", size, ZERO), [ir.Goto(nobody)]), (op("equal", size, ONE), alone)]))
    zones.roll(willing, winner, "race", span, low)
    low.begin(picked)
    every = [answered, *(store for stores in answers for store in stores)]
    forget = ir.For(
        seat, seats, [ir.Assign(Get(store, (seat,)), Const(store.initial)) for store in every]
    )

    def run(action: ir.Action, stores: list[Store]) -> None:
        picks = [replace(pick, local=low.fresh(pick.written.local)) for pick in action.picks]
        low.emit(
            *(ir.Assign(p.local, Get(s, (winner,))) for s, p in zip(stores, picks, strict=True))
        )
        low.emit(forget)
        _announce(step, replace(action, picks=picks), winner, low)
        low.block(action.written.body, answers=True)

    arms: list[tuple[Expr, ir.Code]] = [
        (
            op("equal", Get(answered, (winner,)), Const(place)),
            low.nested(partial(run, action, stores), after),
        )
        for place, (action, stores) in enumerate(zip(actions, answers, strict=True))
    ]
    low.emit(ir.If(arms, [ir.Goto(after)]))
    low.begin(nobody)
    if step.otherwise is None and step.actions[0].name is None:
        low.emit(ir.Do(Fail(Fault("Nobody answered this race. Add an `else:`.", span))))
    low.block(step.otherwise or [])
    low.begin(after)

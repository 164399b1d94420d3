"""Lowers control flow. Code that never halts stays structured; the rest is cut into regions."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from ...base import limits
from ...base.source import Span
from ...model import tree
from ...model.expr import (
    NO,
    ONE,
    YES,
    ZERO,
    Call,
    Cond,
    Const,
    Effect,
    Expr,
    Fault,
    Get,
    Let,
    Local,
    Loop,
    Op,
    Store,
    acts,
    children,
    is_list,
    op,
    with_children,
)
from ...model.tree import Routine, Statement
from ...model.types import NUMBER
from .. import ir
from .cues import Cues, goes_round, pause, turn
from .expressions import CHEAP, ValueLowering, charge, temporary
from .nesting import Depths

SiteType = TypeVar("SiteType", bound=ir.Site)
_DEEPEST_INLINED_PHASE = 6


@dataclass
class _Shared:
    """A phase that halts, and that several places call."""

    entry: ir.Label
    parameters: list[Local]
    back: Local
    result: Local | None


def _logs(step: ir.Instruction) -> bool:
    inside = ir.instructions_in(step.body) if isinstance(step, ir.Traced) else ()
    return any(isinstance(part, ir.Emit) for part in inside)


class FlowLowering(ValueLowering):
    """The part of lowering that emits instructions, at the end of `out`."""

    def __init__(self, program: ir.Program, optimise: bool) -> None:
        super().__init__(program, optimise)
        self.out: ir.Code = []
        self.on_return: Callable[[Expr | None], None] = lambda value: None
        self.on_stop: ir.Break | ir.Goto = ir.Break()
        self.phases: tuple[Routine, ...] = ()
        self.sealed = False
        self.supposed = False  # what is being lowered will be undone, so it logs nothing
        self.cues = Cues()
        self._labels = 0
        self._functions: dict[object, ir.Function] = {}
        self._shared: dict[object, _Shared] = {}
        self._callers = Counter(c.routine for calls in program.rules.graph.values() for c in calls)
        self._interrupts: dict[Statement, bool] = {}

    @abstractmethod
    def statement(self, statement: Statement) -> None:
        """Lowers one statement."""

    def emit(self, *instructions: ir.Instruction) -> None:
        """Adds instructions, unless nothing can reach them."""
        if not ir.leaves(self.out):
            self.out += (step for step in instructions if not (self.supposed and _logs(step)))

    def label(self) -> ir.Label:
        """A new label."""
        self._labels += 1
        return self._labels

    def begin(self, label: ir.Label) -> None:
        """Starts a region. Whatever came before runs on into it."""
        self.emit(ir.Goto(label))
        self.out = self.program.regions[label] = []
        if self.phases:
            self.program.phase_of[label] = self.phases[-1]

    def halt(self, site: SiteType) -> SiteType:
        """Numbers a site, and ends the region there."""
        site.phases, site.number = self.phases, len(self.program.sites)
        self.program.sites.append(site)
        self.emit(ir.Halt(site))
        return site

    @contextmanager
    def scoped(self, **changes: object) -> Iterator[None]:
        """Sets some of this object's attributes for the length of a `with` block."""
        before = {name: getattr(self, name) for name in changes}
        vars(self).update(changes)
        yield
        vars(self).update(before)

    def nested(self, lower: Callable[[], object], then: ir.Label | None = None) -> ir.Code:
        """The code that `lower` emits, followed by a jump to `then`."""
        code: ir.Code = []
        with self.scoped(out=code):
            lower()
            if then is not None:
                self.emit(ir.Goto(then))
        return code

    def block(self, body: list[Statement], answers: bool = False) -> None:
        """Lowers statements, and marks them for the record of which blocks ran.

        `answers` says that the block is the outcome of the choice just logged.
        """
        implied = body and isinstance(body[0], tree.Stop) and body[0].span.text != "stop"
        if body and not implied:
            blocks = self.program.blocks
            self.emit(ir.Traced([ir.Visit(blocks.setdefault(body[0].span, len(blocks)))]))
        last = self.cues.open(body, answers, self.emit)
        for statement in body:
            self.grow(statement.span)
            if seat := self.cues.turns.get(statement):
                self.emit(turn(statement, self.value(seat)))
            is_round = goes_round(statement) and self.interrupts(statement)
            if is_round and not self.sealed:
                self.cues.note_turns(statement)
            self.statement(statement)
            if is_round:
                self.emit(pause(statement))
            if statement is last:
                self.cues.close(body, self.emit)

    def interrupts(self, statement: Statement) -> bool:
        """Whether it halts, or calls a phase that does."""
        if statement not in self._interrupts:
            self._interrupts[statement] = self.program.rules.effects.interrupts([statement])
        return self._interrupts[statement]

    def keep(self, value: Expr, name: str = "value") -> Expr:
        """The value as it is here: copied into a local, unless it can never change."""
        if isinstance(value, Const) or (isinstance(value, Local) and not value.reassigned):
            return value
        return self.hold(value, name)

    def hold(self, value: Expr, name: str = "value") -> Local:
        """Works out a value here, into a new local."""
        local = temporary(value, name)
        self.bounds.note(local, value)
        self.emit(ir.Assign(local, value))
        return local

    def bind(self, local: Local, value: Expr) -> None:
        """Gives one of the rulebook's locals its first value."""
        if not local.reassigned and isinstance(value, Const | Local):
            self.names[local] = self.keep(value)
            return
        made = self.fresh(local)
        self.bounds.note(made, value)
        self.emit(ir.Assign(made, value))

    def count_step(self, span: Span) -> None:
        """Counts towards the limit on a game's length."""
        steps = Get(self.program.steps)
        message = f"The game has not ended after {limits.STEPS:,} steps, so this may go on forever."
        counted = op(
            "within",
            op("add", steps, ONE),
            ZERO,
            Const(limits.STEPS),
            fault=Fault(message, span, True),
        )
        self.emit(ir.Assign(steps, counted))

    # Expressions with side effects

    def values(self, parts: tuple[Expr, ...]) -> list[Expr]:
        """Lowers expressions in order, keeping each value safe from the effects of later ones."""
        last = max((place for place, part in enumerate(parts) if acts(part)), default=-1)
        return [
            self.keep(self.value(p)) if place < last else self.value(p)
            for place, p in enumerate(parts)
        ]

    def value(self, expr: Expr) -> Expr:
        """Lowers any expression. What it does is emitted, and what it gives is returned."""
        if not acts(expr):
            return self.pure(expr)
        match expr:
            case Effect():
                self.block(list(expr.statements))
                return self.value(expr.value)
            case Let():
                self.bind(expr.local, self.value(expr.value))
                return self.value(expr.body)
            case Op(name="and"):
                return self.value(Cond(expr.args[0], expr.args[1], NO))
            case Op(name="or"):
                return self.value(Cond(expr.args[0], YES, expr.args[1]))
            case Cond():
                result = Local(
                    "value", NUMBER.listed if is_list(expr) else NUMBER.or_none, True, True
                )
                self.names[result], span = result, self.phases[-1].span
                then, otherwise = (
                    tree.Assign(span, result, way) for way in (expr.then, expr.otherwise)
                )
                self.lower_if(tree.If(span, [tree.Arm(span, expr.test, [then])], [otherwise]))
                return result
            case Call() if not expr.routine.is_rule:
                return self._call_phase(expr)
        # The parts that act run first, and locals stand in for them.
        parts = children(expr)[:1] if isinstance(expr, Loop) else children(expr)
        stand_ins: list[Expr] = []
        for value in self.values(parts):
            stand_ins.append(local := temporary(value))
            self.names[local] = value
        if isinstance(expr, Loop):
            return self.pure(replace(expr, source=stand_ins[0]))
        supply = iter(stand_ins)
        return self.pure(with_children(expr, lambda _: next(supply)))

    # Calls

    def new_function(
        self, name: str, span: Span, lower: Callable[[ir.Function], object]
    ) -> ir.Function:
        """A function whose code is what `lower` emits."""
        made = ir.Function(name, span, is_rule=True, result=NUMBER.or_none)
        made.number = len(self.program.functions)
        self.program.functions.append(made)

        def leave(value: Expr | None) -> None:
            self.emit(ir.Return(value))

        with self.scoped(out=made.code, on_return=leave, loop_depth=0, inline_depth=0):
            lower(made)
        steps = ir.instructions_in(made.code)
        if not any(self.bounds.can_fail(e) for step in steps for e in ir.expressions_of(step)):
            self.bounds.infallible.add(made)
        made.cost = self.bounds.code_cost(made.code)
        if made.cost > CHEAP:
            made.code.insert(0, ir.Do(charge(ONE, made.cost, span)))
            made.cost = 1
        return made

    def giving(self, span: Span, lower: Callable[[], Expr]) -> ir.Function:
        """A function of one expression, over the locals now in scope."""

        def fill(made: ir.Function) -> None:
            value = lower()
            made.result = temporary(value).type
            self.emit(ir.Return(value))

        return self.new_function("value", span, fill)

    def function(self, routine: Routine, depths: Depths = ()) -> ir.Function:
        """The lowered routine, made once for each depth of nesting."""

        def fill(made: ir.Function) -> None:
            made.is_rule, made.result = routine.is_rule, routine.result
            made.parameters = [self.fresh(parameter) for parameter in routine.parameters]
            if routine.supposes:
                made.undoes = self._changed_by(routine.body)
                for statement in routine.body:  # no block of the rulebook's, so no Visit
                    self.statement(statement)
            else:
                self.block(routine.body)

        supposed = routine.supposes or (self.supposed and not routine.is_rule)
        if (key := (routine, depths, supposed)) not in self._functions:
            with self.scoped(names={}, depths=depths, phases=(routine,), supposed=supposed):
                self._functions[key] = self.new_function(routine.name, routine.span, fill)
        return self._functions[key]

    def _changed_by(self, body: list[Statement]) -> tuple[Store, ...]:
        """The stores, as they are laid out, that code without a halt may change."""
        program = self.program
        changed = {program.steps}
        for store in program.rules.effects.of_block(body).written:
            deck = program.decks.get(store)
            changed.update((deck.top, deck.pool, deck.bottom) if deck else (store,))
            changed.update([store.arrivals] if store.arrivals else [])
        return tuple(store for store in program.stores if store in changed and store.cells)

    def _call_phase(self, call: Call) -> Expr:
        routine, args = call.routine, self.values(call.args)
        depths = self.nesting.enter(call, self.depths)
        if depths is None or not self.program.rules.effects.of_routine(routine).interrupts:
            made = self.call(call, args)
            if routine.result:
                return self.hold(made)
            self.emit(ir.Do(made))
            return ZERO
        result = (
            Local("result", routine.result, reassigned=True, secret=True)
            if routine.result
            else None
        )
        back = self.label()
        is_inlined = self.inlines and self._callers[routine] < 2 and not depths
        if is_inlined and len(self.phases) < _DEEPEST_INLINED_PHASE:
            with self.scoped(names={}):
                for parameter, arg in zip(routine.parameters, args, strict=True):
                    self.bind(parameter, arg)
                self._phase_body(routine, depths, self.phases, result, ir.Goto(back))
            self.begin(back)
            return result or ZERO
        shared = self._shared_phase(routine, depths)
        self.emit(*map(ir.Assign, shared.parameters, args))
        self.emit(ir.Assign(shared.back, Const(back)), ir.Goto(shared.entry, back, shared.result))
        self.program.callers[back] = ir.Site(call.span, phases=self.phases)
        self.begin(back)
        return self.hold(shared.result) if shared.result else ZERO

    def _phase_body(
        self,
        routine: Routine,
        depths: Depths,
        outer: tuple[Routine, ...],
        result: Local | None,
        leave: ir.Instruction,
    ) -> None:
        def on_return(value: Expr | None) -> None:
            self.emit(*([ir.Assign(result, value)] if result and value else []), leave)

        with self.scoped(on_return=on_return, depths=depths, phases=(*outer, routine)):
            self.block(routine.body)
            on_return(Const(() if result.type.many else 0) if result else None)

    def _shared_phase(self, routine: Routine, depths: Depths) -> _Shared:
        key = (routine, depths, self.sealed)
        if key not in self._shared:
            with self.scoped(names={}, out=[], loop_depth=0):
                parameters = [self.fresh(parameter) for parameter in routine.parameters]
                result = Local("result", routine.result, True, True) if routine.result else None
                shared = self._shared[key] = _Shared(
                    self.label(), parameters, Local("back", NUMBER), result
                )
                self.program.returns.add(shared.back)
                self.begin(shared.entry)
                self.program.phase_of[shared.entry] = routine
                self._phase_body(routine, depths, (), result, ir.Resume(shared.back))
        return self._shared[key]

    # Branches and loops

    def lower_if(self, step: tree.If) -> None:
        """Lowers an `if`. Arms that may halt meet again at a label."""
        join = self.label() if self.interrupts(step) else None
        self._arms(step.arms, step.otherwise, join)
        if join is not None:
            self.begin(join)

    def _arms(
        self, arms: list[tree.Arm], otherwise: list[Statement], join: ir.Label | None
    ) -> None:
        lowered: list[tuple[Expr, ir.Code]] = []
        for place, arm in enumerate(arms):
            if lowered and acts(arm.test):
                rest = self.nested(partial(self._arms, arms[place:], otherwise, join), join)
                self.emit(ir.If(lowered, rest))
                return
            test = self.value(arm.test)
            if not (self.optimise and isinstance(test, Const)):
                lowered.append((test, self._nested_block(arm.body, join)))
            elif test.value:
                otherwise = arm.body
                break
        if lowered:
            self.emit(ir.If(lowered, self._nested_block(otherwise, join)))
        else:
            self.block(otherwise)

    def _nested_block(self, body: list[Statement], then: ir.Label | None) -> ir.Code:
        return self.nested(lambda: self.block(body), then)

    def lower_for(self, step: tree.For) -> None:
        """Lowers a `for`, or a `repeat N times`."""
        source = self.value(step.source)
        if isinstance(step, tree.Rounds) and isinstance(source, Op) and source.name == "span":
            rounds = source.args[1]
            if not self.optimise or self.bounds.of(rounds).high > limits.LIST_LENGTH:
                self._count_down(rounds, step)
                return
        item = self.fresh(step.item)
        self.bounds.note(item, source)
        if self.program.rules.effects.interrupts(step.body):
            self.each(item, source, step.span, lambda: self.block(step.body))
            return
        with self.scoped(on_stop=ir.Break(), loop_depth=self.loop_depth + 1):
            body = self._nested_block(step.body, None)
        cost = 1 + self.bounds.code_cost(body)
        if self.bounds.length(source) * cost > CHEAP:
            source = self.keep(source)
            self.emit(ir.Do(charge(op("length", source), cost, step.span)))
        self.emit(ir.For(item, source, body))

    def _count_down(self, rounds: Expr, step: tree.Rounds) -> None:
        """Repeats without making a list, and pays for each round as it comes."""
        left = Local("rounds", NUMBER, reassigned=True)
        self.emit(ir.Assign(left, rounds))

        def body() -> None:
            self.emit(ir.If([(op("less", left, ONE), [self.on_stop])]))
            self.emit(ir.Assign(left, op("subtract", left, ONE)))
            self.block(step.body)

        if self.program.rules.effects.interrupts(step.body):
            paid = ir.Do(charge(ONE, CHEAP // 4, step.span))
            self._halting_loop([paid], body)
        else:
            self._plain_loop(body, step.span)

    def each(self, item: Local, source: Expr, span: Span, lower: Callable[[], object]) -> None:
        """A loop whose body may halt."""
        items, place = self.keep(source, "items"), Local("place", NUMBER, reassigned=True)
        head, after = self.label(), self.label()
        self.emit(
            ir.Do(charge(self.simple("length", items), CHEAP // 4, span)), ir.Assign(place, ZERO)
        )
        self.begin(head)
        self.emit(ir.If([(op("equal", place, self.simple("length", items)), [ir.Goto(after)])]))
        self.emit(ir.Assign(place, op("add", place, ONE)), ir.Assign(item, op("at", items, place)))
        with self.scoped(on_stop=ir.Goto(after)):
            lower()
        self.emit(ir.Goto(head))
        self.begin(after)

    def lower_repeat(self, step: tree.Repeat) -> None:
        """Lowers a loop that has no list. Each round counts as a step."""

        def body() -> None:
            self.count_step(step.span)
            self.block(step.body)

        if self.interrupts(step):
            self._halting_loop([], body)
        else:
            self._plain_loop(body, step.span)

    def _plain_loop(self, body: Callable[[], None], span: Span) -> None:
        """The body's first instruction may end the loop, and the round is paid for after it."""
        with self.scoped(on_stop=ir.Break(), loop_depth=self.loop_depth + 1):
            test, *rest = self.nested(body)
        paid = ir.Do(charge(ONE, self.bounds.code_cost([test, *rest]), span))
        self.emit(ir.Forever([test, paid, *rest]))

    def _halting_loop(self, opening: ir.Code, body: Callable[[], None]) -> None:
        head, after = self.label(), self.label()
        self.begin(head)
        self.emit(*opening)
        with self.scoped(on_stop=ir.Goto(after)):
            body()
        self.emit(ir.Goto(head))
        self.begin(after)

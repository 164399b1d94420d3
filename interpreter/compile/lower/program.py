"""Turns a checked rulebook into its state machine."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from ...base.stack import deep_stack
from ...check.rulebook import Rules
from ...model import tree
from ...model.expr import (
    EMPTY,
    NO,
    YES,
    ZERO,
    Call,
    Const,
    Expr,
    Fail,
    Fault,
    Get,
    Local,
    Loop,
    Op,
    Store,
    acts,
    op,
)
from ...model.tree import Statement
from ...model.types import NUMBER
from .. import ir
from ..optimise import layout
from . import copies, decisions, passing, zones
from .flow import FlowLowering


@deep_stack()
def lower(rules: Rules, optimise: bool = True, apart: bool = False) -> ir.Program:
    """Without `optimise`, the program does just what is written, with every check left in.

    With `apart`, no rule or phase is inlined, so that each can be timed.
    """
    steps, work = (
        Store(name, "variable", NUMBER, initial=0, internal=True) for name in ("steps", "work")
    )
    program = ir.Program(rules, steps, work, stores=[steps, work])
    for store in rules.checker.stores:
        if store.shape == "deck":
            top, pool, bottom = (
                replace(store, shape=shape, initial=(), by_holder=()) for shape in _DECK_PARTS
            )
            top.initial, top.by_holder = store.initial, store.by_holder
            program.decks[store] = ir.Deck(top, pool, bottom)
            program.stores += [top, pool, bottom]
        elif not store.unlimited:
            program.stores.append(store)
        if store.arrivals:
            store.arrivals.initial, store.arrivals.by_holder = store.initial, store.by_holder
    lowering = Lowering(program, optimise)
    lowering.inlines = not apart
    lowering.run()
    layout.finish(program)
    return program


_DECK_PARTS: tuple[Literal["variable", "pile"], ...] = ("variable", "pile", "variable")


def _is_open(index: Expr) -> bool:
    """Whether every seat can tell its value."""
    if isinstance(index, Op):
        return all(map(_is_open, index.args))
    return isinstance(index, Const) or (isinstance(index, Local) and not index.secret)


class Lowering(FlowLowering):
    """Lowers statements, and the game as a whole."""

    def run(self) -> None:
        """Fills the program's regions, sites and functions."""
        program, rules = self.program, self.program.rules
        play = rules.routines["play"]
        self.phases = (play,)
        for name in ("score", "winners", "estimate"):
            if name in rules.routines:
                program.named[name] = self.function(rules.routines[name])
        program.score_parts = [(label, self.function(part)) for label, part in rules.score_parts]
        program.ranking = [(label, most, self.function(key)) for label, most, key in rules.ranking]
        program.teams = {name: self.function(team) for name, team in rules.teams.items()}
        program.viewers = {s: self.function(s.seen_by) for s in rules.checker.stores if s.seen_by}
        if rules.invariants and not rules.examples:
            program.named["invariants"] = self.new_function("always", play.span, self._invariants)
        if rules.endings:
            program.named["ended"] = self.new_function("ended", play.span, self._endings)
        program.start, program.finale = self.label(), self.label()
        self.phases = ()
        if rules.examples:
            self._examples()
            return
        self.begin(program.start)
        self.value(Call(rules.routines["setup"], (), play.span))
        self.value(Call(play, (), play.span))
        self.begin(program.finale)
        if "invariants" in program.named:
            self.emit(ir.Traced([ir.Do(Call(program.named["invariants"], (), play.span))]))
        self.emit(ir.Traced([ir.Emit(ir.Notice("end", play.span), (Get(rules.checker.ending),))]))
        self.halt(ir.Finish(play.span))

    def _examples(self) -> None:
        """Ending the game skips to an example's next line, so that it can expect a result."""
        onward = Local("onward", NUMBER, reassigned=True)
        self.begin(self.program.finale)
        self.emit(ir.Assign(Get(self.program.rules.checker.playing), NO), ir.Resume(onward))
        for example in self.program.rules.examples:
            self.program.examples.append(self.label())
            self.begin(self.program.examples[-1])
            self.phases = (example.routine,)
            for statement in example.routine.body:
                if self._may_end_game(statement):
                    self.emit(ir.Assign(onward, Const(after := self.label())))
                    self.block([statement])
                    self.program.callers[after] = ir.Site(statement.span)
                    self.begin(after)
                else:
                    self.block([statement])
            self.halt(ir.Finish(example.span))
        self.program.returns.add(onward)

    def _may_end_game(self, statement: Statement) -> bool:
        if isinstance(statement, tree.Script):
            return any(map(acts, statement.values))
        return self.interrupts(statement)

    def _only_in_play(self) -> None:
        playing = Get(self.program.rules.checker.playing)
        self.emit(ir.If([(op("not", playing), [ir.Return(NO)])]))

    def _invariants(self, made: ir.Function) -> None:
        self._only_in_play()
        for rule in self.program.rules.invariants:
            broken = Fail(
                Fault(f"This should always hold, but it does not: {rule.text}", rule.span)
            )
            self.emit(ir.If([(self.simple("not", self.pure(rule.test)), [ir.Do(broken)])]))
        self.emit(ir.Return(NO))

    def _endings(self, made: ir.Function) -> None:
        self._only_in_play()
        checker = self.program.rules.checker
        for ending in self.program.rules.endings:
            reason = ir.Assign(Get(checker.ending), Const(checker.intern(ending.text)))
            self.emit(ir.If([(self.pure(ending.test), [reason, ir.Return(YES)])]))
        self.emit(ir.Return(NO))

    def value(self, expr: Expr) -> Expr:
        rules = self.program.rules
        if not (isinstance(expr, Call) and expr.routine is rules.routines["play"]):
            return super().value(expr)
        self.emit(ir.Assign(Get(rules.checker.playing), YES))
        super().value(expr)
        decisions.checkpoint(self)
        self._end(Const(rules.checker.intern(tree.NATURAL_END)))
        return ZERO

    def _end(self, reason: Expr) -> None:
        self.emit(
            ir.Assign(Get(self.program.rules.checker.ending), reason), ir.Goto(self.program.finale)
        )

    def trace(self, notice: ir.Notice, *values: Expr) -> None:
        if self.program.rules.examples:  # they run without a log, but must meet its faults
            self.emit(*(ir.Do(value) for value in values if self.bounds.can_fail(value)))
        self.emit(ir.Traced([ir.Emit(notice, values)]))

    def statement(self, statement: Statement) -> None:
        span = statement.span
        if (actor := self.program.rules.checker.actors.get(statement)) and not actor.secret:
            self.trace(ir.Notice("cue", span, ends=("by",)), self.value(actor))
        match statement:
            case tree.Assign():
                self._assign(statement)
            case tree.Do():
                if not isinstance(value := self.value(statement.value), Const | Local):
                    self.emit(ir.Do(value))
            case tree.If():
                self.lower_if(statement)
            case tree.Swap():
                passing.swap(statement, self)
            case tree.Passing():
                passing.pass_round(statement, self)
            case tree.For():
                self.lower_for(statement)
            case tree.Repeat():
                self.lower_repeat(statement)
            case tree.Stop():
                self.emit(self.on_stop)
            case tree.Return():
                self.on_return(statement.value and self.value(statement.value))
            case tree.EndGame():
                self._end(statement.reason)
            case tree.Move():
                if isinstance(statement.pieces, Local) and statement.pieces in self.cues.noted:
                    noted = self.cues.noted[statement.pieces]
                    self.trace(ir.Notice("cue", span, ends=("recalled",), block=noted))
                zones.move(statement, self)
            case tree.Draw():
                zones.draw(statement, self)
            case tree.Shuffle():
                zones.shuffle(zones.cell(statement.deck, self), span, self)
            case tree.Roll():
                self._roll(statement)
            case tree.Show():
                self._show(statement)
            case tree.Say():
                notice = ir.Notice("say", span, sentence=statement.sentence)
                notice.ends = ("headline",) * statement.headline
                notice.block = self.cues.blocks.get(statement)
                self.trace(notice, *self.values(statement.sentence.values))
            case tree.VoteCount():
                self._tally(statement)
            case tree.Sealed():
                decisions.sealed(statement, self)
            case tree.Decide():
                decisions.decide(statement, self)
            case tree.Script():
                values = tuple(self.hold(value) for value in self.values(statement.values))
                self.halt(ir.Scripted(span, statement, values, after := self.label()))
                self.begin(after)

    def _assign(self, step: tree.Assign) -> None:
        value, target = self.value(step.value), step.target
        if isinstance(target, Local):
            if target.reassigned and isinstance(known := self.names.get(target), Local):
                self.emit(ir.Assign(known, value))
            else:
                self.bind(target, value)
                self._note_contents(target, step)
            return
        store, target = target.store, copies.guarded(target, step.span)
        if any(map(acts, target.index)):
            value = self.keep(value)
        if store.internal or (store.quiet and store.visibility == "public"):
            self.emit(ir.Assign(Get(store, tuple(self.values(target.index))), value))
            return
        value, cell = self.keep(value), zones.cell(target, self)
        notice = ir.Notice("set", step.span, (store,), sentence=step.reason)
        notice.ends = ("constant",) * isinstance(step.value, Const)
        facts = (zones.flat_index(cell, self), cell, value, zones.viewers(cell, self))
        self.trace(notice, *facts, *self.values(step.reason.values))
        self.emit(ir.Assign(cell, value))

    def _note_contents(self, name: Local, step: tree.Assign) -> None:
        """Marks a name for all that a secret pile holds, so that seats can follow those pieces."""
        pile = step.value
        if name.reassigned or not isinstance(pile, Get) or pile.store.shape != "pile":
            return
        if pile.store.is_veiled and all(map(_is_open, pile.index)):
            self.cues.noted[name] = step.span
            notice = ir.Notice("cue", step.span, (pile.store,), ("noted",))
            self.trace(notice, zones.flat_index(zones.cell(pile, self), self))

    def _roll(self, step: tree.Roll) -> None:
        options = self.keep(self.value(step.options))
        empty = self.simple("equal", self.simple("length", options), ZERO)
        if empty != NO:
            failure = Fail(Fault("There is nothing here for chance to pick from.", step.span))
            self.emit(ir.If([(empty, [ir.Do(failure)])]))
        zones.roll(options, outcome := self.fresh(step.into), step.stream, step.span, self)
        how = ("die" if step.is_die else "pick",)
        self.trace(ir.Notice("chance", step.span, ends=how, type=step.into.type), outcome)

    def _show(self, step: tree.Show) -> None:
        notice = ir.Notice("show", step.span, sentence=step.label, type=step.type)
        index: Expr = ZERO
        if isinstance(step.value, Get) and not step.value.store.internal:
            cell = zones.cell(step.value, self)
            notice.stores, index = (cell.store,), zones.flat_index(cell, self)
            value = self.keep(self.contents(cell.store, cell.index))
        else:
            value = self.keep(self.value(step.value))
        everyone = Const(self.program.rules.checker.player.values)
        audience, *label = self.values((step.audience or everyone, *step.label.values))
        notice.ends = ("told",) if step.declares else ("shown",)
        notice.unnoticed = step.unnoticed
        self.trace(notice, audience, index, value, *label)
        if step.declares:
            self.bind(step.declares, value)
            if isinstance(told := self.names[step.declares], Local) and told is not value:
                told.secret = False

    def _tally(self, step: tree.VoteCount) -> None:
        vote, span = step.vote, step.span
        option, seat = Local("option", vote.options.type.item), Local("seat", vote.voters.type.item)
        options, voters = Get(vote.options), Get(vote.voters)
        totals = Loop("list", option, options, YES, Get(vote.totals, (option,)), span)
        by_seat = Loop("list", option, options, YES, Get(vote.cast, (seat, option)), span)
        casts = Loop("flat", seat, voters, YES, by_seat, span)
        unsigned = step.added or vote.mode == "anonymous"
        notice = ir.Notice("vote", span, ends=("added",) if step.added else (), vote=vote)
        self.trace(
            notice, options, totals, EMPTY if unsigned else voters, EMPTY if unsigned else casts
        )

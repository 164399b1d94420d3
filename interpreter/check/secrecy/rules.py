"""Holds the rules of secrecy: control flow is public, and `together` branches never meet."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ...base.source import Span
from ...model import tree
from ...model.expr import Const, Expr, Get, Local, Op, Store, acts, free_locals, substitute
from ...model.tree import Routine, Statement
from ...model.types import NUMBER
from ..analysis.effects import EffectFinder, bound_in, written_by
from ..bodies.statements import may_continue
from ..context import Checker
from .audiences import AudienceTracer
from .labels import ANY_INDEX, EVERYONE, PUBLIC, Label, SecrecyFacts, Secret, lasting, mixed, opaque
from .teams import ASK_ALL, SEEN_BY_TEAM, SHOW_TO_TEAM
from .values import Cover, Readers

_PASSES = 4


def check_secrets(
    roots: list[Routine], every: Iterable[Routine], checker: Checker, effects: EffectFinder
) -> None:
    """Reports each place where play from `roots` would give a secret away.

    A leak that shows only because a call may give different results at different times is a
    warning, since language 1 accepts such rulebooks. A second, trusting pass tells those apart.
    """
    readers: Readers = {}
    for rule in (routine for routine in every if routine.is_rule):
        for store, _ in effects.of_routine(rule).reads:
            readers.setdefault(store, set()).add(rule)
    before = dict(checker.diagnostics)
    _Tracer(checker, effects, readers).game(roots)
    if checker.diagnostics != before:
        found, checker.diagnostics = checker.diagnostics, before
        _Tracer(checker, effects).game(roots)
        checker.warnings += (
            replace(found[key], severity="warning")
            for key in found
            if key not in checker.diagnostics
        )


def reads_secret(expr: Expr, span: Span, checker: Checker, effects: EffectFinder) -> bool:
    """Whether a condition's value depends on anything that not everyone sees."""
    return _Tracer(checker, effects).label(expr, SecrecyFacts(), span).content is not None


def unseen_by(
    seat: Local, expr: Expr, span: Span, checker: Checker, effects: EffectFinder
) -> str | None:
    """The name of a zone or variable that a value depends on, and that this seat may not see."""
    tracer, known = _Tracer(checker, effects), SecrecyFacts(seat=seat)
    known.reader = tracer.deducer.reader(seat, known)
    secret = tracer.label(expr, known, span).content
    return secret.name if secret and not known.sees(seat, secret) else None


class _Tracer(AudienceTracer):
    def __init__(
        self, checker: Checker, effects: EffectFinder, readers: Readers | None = None
    ) -> None:
        super().__init__(checker, effects, readers)
        self.returns: list[tuple[Label, SecrecyFacts]] = []
        self.stops: list[SecrecyFacts] = []
        self.bids: set[Local] = set()  # numbers that a player chose

    def game(self, roots: list[Routine]) -> None:
        for routine in roots:
            self.phase(routine, SecrecyFacts())
        for store in self.checker.stores:
            if (
                store.seen_by
                and isinstance(rule := store.seen_by.body[0], tree.Return)
                and rule.value
                and not self.each_member_knows(rule.value, rule.span)
            ):
                self.public(rule.value, SecrecyFacts(), rule.span, "Who sees this", SEEN_BY_TEAM)

    def phase(self, routine: Routine, known: SecrecyFacts) -> Label:
        outer, self.returns = self.returns, []
        self.block(routine.body, known)
        result = PUBLIC
        for label, leaving in self.returns:
            result |= label
            known.merge(leaving)
        self.returns = outer
        return result

    def public(
        self, expr: Expr, known: SecrecyFacts, span: Span, what: str, cure: str = ""
    ) -> Secret | None:
        secret = self.label(expr, known, span).content
        self.steer(secret, known, span, what, cure)
        if not known.sees(known.seat, secret):
            # Treat these names as public from here on, so that one leak is reported once.
            known.labels.update(dict.fromkeys(free_locals(expr), PUBLIC))
        return secret

    def block(self, body: list[Statement], known: SecrecyFacts) -> None:
        for statement in body:
            self._statement(statement, known)
            if changed := written_by(statement):
                known.forget(self.outdated({cell.store for cell in changed}))

    def _statement(self, step: Statement, known: SecrecyFacts) -> None:
        span = step.span
        if self.confides(step, known):
            return
        for cell in written_by(step):
            for index in cell.index:
                self.public(index, known, span, f"Which `{cell.store.name}` changes")
        match step:
            case tree.Assign():
                self._assign(step, known)
            case tree.Do():
                self.label(step.value, known, span)
            case tree.If():
                self._if(step, known)
            case tree.For() | tree.Repeat():
                self._repeat(step, known)
            case tree.Stop():
                self.stops.append(known.copy())
            case tree.Return():
                label = self.label(step.value, known, span) if step.value else PUBLIC
                self.returns.append((label, known.copy()))
            case tree.Move() | tree.Draw():
                self._move(step, known)
            case tree.Roll():
                self._not_together(span, "Chance")
                self.public(step.options, known, span, "This random pick")
                known.labels[step.into] = PUBLIC
                self.sway(known)
            case tree.Show():
                self._show(step, known)
            case tree.Say():
                for value in step.sentence.values:
                    self._name_bid(value, known)
                    self.public(value, known, span, "This text")
            case tree.Sealed():
                self._sealed(step, known)
            case tree.Decide():
                self._decide(step, known)
            case tree.EndGame() | tree.VoteCount() if known.seat:
                self._not_in_secret(span, "This")

    def _not_together(self, span: Span, what: str) -> None:
        if self.in_together:
            message = f"{what} is shared by the table, so it cannot happen while all act at once."
            self.report("together", span, message, "Do it in a `for` before or after this block.")

    def _not_in_secret(self, span: Span, what: str) -> None:
        message = f"{what} concerns other players, so it cannot happen in a secret block."
        self.report("leaves-secret-block", span, message, "Do it before or after the block.")

    def _name_bid(self, value: Expr, known: SecrecyFacts) -> None:
        """A number that a player chose stops being secret once it is said or stored openly."""
        if isinstance(value, Op) and value.name == "within":  # the test of a variable's range
            self._name_bid(value.args[0], known)
        elif isinstance(value, Op) and value.name in ("add", "subtract"):
            first, second = value.args
            if isinstance(first, Get) and first.store.visibility == "public":
                self._name_bid(second, known)
        elif isinstance(value, Local) and value in self.bids and not known.seat:
            label = known.labels.get(value, PUBLIC)
            known.labels[value] = label if label.stale else PUBLIC

    def _assign(self, step: tree.Assign, known: SecrecyFacts) -> None:
        store = step.target.store if isinstance(step.target, Get) else None
        if store and store.visibility == "public" and not (store.quiet or store.internal):
            self._name_bid(step.value, known)
        label, target = self.label(step.value, known, step.span), step.target
        for value in step.reason.values:
            self._name_bid(value, known)
            self.public(value, known, step.span, "This text")
        if isinstance(target, Local):
            symbol = known.symbol(step.value)
            if target.reassigned:
                known.forget({target})
            elif target.type.many:
                known.shown |= self.deducer.renamed(step.value, target, target.type.kind, known)
            self.hold(target, label, known)
            if target.type.kind.is_finite:
                self.name(target, symbol, known)
                self.deducer.name(target, step.value, known, known)
        elif not known.sees(known.seat, label.content) and target.store.visibility != "hidden":
            kept = replace(known, shown=frozenset()).secrecy(target)
            if not (
                kept and kept.seen_by and all(known.sees(s, label.content) for s in kept.seen_by)
            ):
                self.steer(label.content, known, step.span, f"The new `{target.store.name}`")

    def _branches(
        self, branches: list[tuple[list[Statement], SecrecyFacts]], known: SecrecyFacts
    ) -> None:
        for body, branch in branches:
            self.block(body, branch)
        onward = [branch for body, branch in branches if may_continue(body)]
        for branch in onward[1:]:
            onward[0].merge(branch)
        if onward:
            vars(known).update(vars(onward[0]))

    def _if(self, step: tree.If, known: SecrecyFacts) -> None:
        if not step.arms:  # the members' own versions of a rule all had mistakes
            self.block(step.otherwise, known)
            return
        branches, rest = [], known
        for arm in step.arms:
            members = self.teams.members_in(arm.test)
            cure = self.teams.cure_for(step, picks_players=bool(members))
            if self.public(arm.test, rest, arm.span, "This test", cure):
                self.sway(known)
            branches.append((arm.body, self.deducer.passing(arm.test, True, rest).copy()))
            branches[-1][1].among |= {(rest.symbol(p), rest.symbol(team)) for p, team in members}
            rest = self.deducer.passing(arm.test, False, rest)
        first, before = branches[0][1], known.copy()
        entered = first.shown
        self.block(step.arms[0].body, first)
        shown = first.shown - entered
        ways = [*branches[1:], (step.otherwise, rest.copy())]
        self._branches([([], first), *ways] if may_continue(step.arms[0].body) else ways, known)
        if shown and (tests := self.deducer.tests(step.arms[0].test, True, before)):
            known.shown |= lasting(self.deducer.shown_if(tests, shown), self._changed_by([step]))

    def _changed_by(self, body: list[Statement]) -> set[Store | Local | Routine]:
        return {*bound_in(body), *self.outdated(self.effects.of_block(body).written)}

    def _repeat(self, step: tree.For | tree.Repeat, known: SecrecyFacts) -> None:
        items = PUBLIC
        if isinstance(step, tree.For):
            items = self.label(step.source, known, step.span)
            if items.size:
                self.sway(known)
            if not known.sees(known.seat, items.size):
                cure = self.teams.cure_for(step, picks_players=step.item.type.kind.is_player)
                self.public(step.source, known, step.span, "How often this repeats", cure)
                items = PUBLIC
        outer, self.stops, decisions = self.stops, [], self.decisions
        inside = {local for local in bound_in([step]) if local not in known.labels}
        of_item = SecrecyFacts()
        if isinstance(step, tree.For):
            # The list is fixed at the start, so what is known of its items then stays known.
            of_item = self.deducer.within(step.source, step.item, known)
            of_item = replace(of_item.copy(), shown=of_item.shown - known.shown)
            if of_item.shown or of_item.tests:
                of_item.forget(self._changed_by(step.body))
        for _ in range(_PASSES):
            before, turn = known.copy(), known.copy()
            if isinstance(step, tree.For):
                self.hold(step.item, opaque(items.content), turn)
                turn.shown |= of_item.shown
                turn.tests |= of_item.tests
                if step.item.type.kind.is_player:
                    turn.among |= {(step.item, known.symbol(step.source))}
            self.block(step.body, turn)
            shown = turn.shown - before.shown
            turn.forget(inside)
            turn.labels = {local: turn.labels[local] for local in known.labels}
            known.merge(turn)
            if known == before:
                break
        if isinstance(step, tree.For) and not self.stops:
            known.shown |= self._shown_of_every(step, shown, inside)
            if some := self.deducer.shown_of_each(step.source, step.item, shown, known):
                known.shown |= lasting(some, self._changed_by(step.body))
        for leaving in self.stops:
            known.merge(leaving)
        self.stops = outer
        if self.decisions > decisions and not known.sees(known.seat, items.content):
            self.outlives(step.span, "This loop", items.content)

    def _shown_of_every(
        self, loop: tree.For, shown: frozenset[tuple[Expr, Expr]], inside: set[Local]
    ) -> frozenset[tuple[Expr, Expr]]:
        """A loop that shows each member's zone in turn has shown them all."""
        source = loop.source
        if isinstance(source, Op) and source.name == "rotate":
            source = source.args[0]
        if not shown or source != Const(loop.item.type.kind.values):
            return frozenset()
        facts = ((substitute(cell, {loop.item: ANY_INDEX}), viewer) for cell, viewer in shown)
        return lasting(
            frozenset(facts), inside | self.outdated(self.effects.of_block(loop.body).written)
        )

    def _move(self, step: tree.Move | tree.Draw, known: SecrecyFacts) -> None:
        """Whoever sees either end sees the pieces, and so any local that names them."""
        ends = [replace(known, shown=frozenset()).secrecy(e) for e in (step.source, step.target)]
        if isinstance(step, tree.Draw) and step.source.store.unlimited:
            del ends[0]
        elif step.target.store.is_dice:
            del ends[1]
        viewers = frozenset().union(*(end.seen_by if end else {EVERYONE} for end in ends))
        if isinstance(step, tree.Draw):
            is_roll = step.source.store.is_dice
            self._not_together(step.span, "A roll" if is_roll else "A draw")
            what = "How many are rolled" if is_roll else "How many are drawn"
            self.public(step.count, known, step.span, what)
            if step.into:
                secret = Secret(step.source.store.name, frozenset()).also_seen_by(viewers)
                screened = step.up_to and step.source.store.screened
                self.hold(step.into, Label(secret, secret if screened else None), known)
            return
        if step.pieces is None:
            return
        moved, named = self.label(step.pieces, known, step.span), step.pieces
        if isinstance(named, Op) and named.name == "make" and len(named.args) == 1:
            named = named.args[0]
        if moved.content and not known.seat:
            step.betrays = step.betrays or self._betrayed(step, named, moved, viewers, known)
        if isinstance(named, Local) and (label := known.labels.get(named, PUBLIC)).content:
            content = label.content.also_seen_by(viewers)
            screened = step.source.store.screened and step.target.store.screened
            known.labels[named] = Label(content, content if screened else None, label.stale)

    def _betrayed(
        self,
        step: tree.Move,
        named: Expr,
        moved: Label,
        viewers: frozenset[Expr],
        known: SecrecyFacts,
    ) -> str | None:
        """The secret that a move gives away, other than the pieces that leave a secret zone."""
        source, target = step.source.store, step.target.store
        if source.visibility != "public":
            if isinstance(named, Local | Get) or acts(named):
                return None
            beside = SecrecyFacts({}, dict(known.symbols), known.shown, known.among)
            beside.shown |= {(known.symbol(step.source), EVERYONE)}
            moved = self.label(step.pieces or named, beside, step.span)
        if moved.content and not all(known.sees(seat, moved.content) for seat in viewers):
            return moved.content.name
        return moved.size.name if moved.size and not (source.screened and target.screened) else None

    def _show(self, step: tree.Show, known: SecrecyFacts) -> None:
        label, viewers = self.label(step.value, known, step.span), frozenset[Expr]([EVERYONE])
        for value in step.label.values:
            self.public(value, known, step.span, "This text")
        if step.audience and step.audience != Const(self.checker.player.values):
            self.public(step.audience, known, step.span, "Who is shown this", SHOW_TO_TEAM)
            viewers = known.viewers(step.audience)
        if known.seat and viewers != {known.seat}:
            self._not_in_secret(step.span, "Showing this")
        if isinstance(step.value, Get):
            for index in step.value.index:
                self.public(index, known, step.span, f"Which `{step.value.store.name}` is shown")
            known.shown |= {(known.symbol(step.value), viewer) for viewer in viewers}
        elif isinstance(step.value, Local) and label.content:
            known.labels[step.value] = opaque(label.content.also_seen_by(viewers))
        if step.declares:
            known.labels[step.declares] = PUBLIC

    def _sealed(self, step: tree.Sealed, known: SecrecyFacts) -> None:
        self.public(step.seats, known, step.span, "Who acts here", ASK_ALL)
        seat = known.symbol(step.alone) if step.alone else step.seat
        if known.seat:
            if seat != known.seat:
                self._not_in_secret(step.span, "This block")
            self.block(step.body, known)
            return
        self.decisions += 1
        known.expire()
        inner = replace(
            known.copy(),
            seat=seat,
            reader=self.deducer.reader(step.alone or step.seat, known),
        )
        inner.among |= {(seat, known.symbol(step.seats))}
        self.in_together = step.alone is None
        self.block(step.body, inner)
        step.needs_cover |= self.cover == Cover.NEEDED
        self.in_together, self.cover = False, Cover.NONE
        effects = self.effects.of_block(step.body)
        known.forget(self.outdated(effects.written))
        if step.alone:
            return

        def is_own(store: Store, index: tuple[Expr | None, ...]) -> bool:
            return store.owner_position is not None and index[store.owner_position] is step.seat

        who = step.seat.name
        for (store, index), span in effects.writes.items():
            if (state := store.type.kind.copy_state) and store is state.spares:
                message = (
                    f"Each copy of {state.kind} gets its number as it is laid face up, so players "
                    "cannot lay or lift them at once."
                )
                hint = "Put them in a private zone here, and move them in a `for` afterwards."
                self.report("together", span, message, hint)
                return
            if not is_own(store, index):
                message = (
                    "Players act at once here, so each may change only their own things, "
                    f"and this `{store.name}` may not be `{who}`'s."
                )
                self.report("together", span, message, "Change it in a `for` after this block.")
        own = {store for store, index in effects.writes if is_own(store, index)}
        for (store, index), span in effects.reads.items():
            if store in own and not is_own(store, index):
                message = f"This reads another player's `{store.name}` while they are changing it."
                self.report("together", span, message, "Read it before this block, with `let`.")

    def _decide(self, step: tree.Decide, known: SecrecyFacts) -> None:
        for part in (step.race.seats, step.race.within) if step.race else (step.seat,):
            if part:
                self.public(part, known, step.span, "Who decides", ASK_ALL)
        seat = known.symbol(step.seat)
        if known.seat and (seat != known.seat or step.race):
            self._not_in_secret(step.span, "A decision by someone else")
        self.decisions += 1
        known.expire()
        self.cover = Cover.NEEDED if self.cover else Cover.NONE
        if step.deadline:
            self.public(step.deadline.seconds, known, step.span, "This time limit")

        reader = self.deducer.reader(step.seat, known)

        def read(expr: Expr | None, span: Span, asking: SecrecyFacts) -> Secret | None:
            secret = (
                self.label(expr, replace(asking, reader=reader), span).content if expr else None
            )
            step.reads_secret |= secret is not None
            if secret and not known.sees(seat, secret):
                if expr and self.tests_sight(step, expr, asking, span):
                    return secret.also_seen_by(frozenset([seat]))
                message = f"These choices depend on `{secret.name}`, which the player cannot see."
                hint = (
                    "Let them look first with `show ... to PLAYER`, or take one blind with `draw`."
                )
                self.report("secret-leak", span, message, hint, secret)
                return None
            return secret

        for value in step.prompt.values:
            read(value, step.span, known)
        branches = []
        for action in step.actions:
            asking = known.copy()
            for value in action.label.values:
                read(value, action.span, asking)
            for pick in action.picks:
                secret = mixed(
                    *(read(e, pick.span, asking) for e in (pick.options, pick.low, pick.high))
                )
                secret = (
                    None if pick.is_typed else secret
                )  # a word is said aloud, whatever led to it
                self.hold(pick.local, opaque(secret), asking)
                pick.secret |= secret is not None
                if pick.form == "one" and not pick.is_typed:
                    asking = self.deducer.within(pick.options, pick.local, asking)
                    if pick.local.type == NUMBER and not pick.local.reassigned:
                        self.bids.add(pick.local)
                hints = mixed(*(read(value, pick.span, asking) for value in pick.label.values))
                pick.logs_label = bool(pick.label.pieces) and not (pick.secret or hints)
            for span, test in action.conditions:
                read(test, span, asking)
            branches.append((action.body, asking))
        if step.deadline and (default := step.deadline.default):
            if step.actions[0].picks[0].secret:
                read(default, step.span, known)
            else:
                self.public(default, known, step.span, "This default")
        if step.may_pass or step.otherwise is not None:
            branches.append((step.otherwise or [], known.copy()))
        self._branches(branches, known)

"""Checks strategies and measures. It runs last, so that nothing in them can alter the game."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..base import limits
from ..base.diagnostics import Diagnostic, did_you_mean, mistake
from ..base.text import one_of
from ..loading.bundle import Document
from ..model.expr import Expr, Local, substitute
from ..model.strategies import BOTS, RELEASED_BOTS, Measure, Preference, Strategy
from ..model.tree import Decide, Do, Return, Routine, Statement, statements_in
from ..model.types import FLAG, NUMBER, Type
from ..syntax import nodes as ast
from .analysis import cycles
from .bodies import expressions as ex
from .bodies import preferences, suppositions
from .context import Context, Scope, already_reported
from .declarations.scopes import Declarer
from .secrecy.rules import unseen_by

if TYPE_CHECKING:
    from .rulebook import Rules

_BUDGETED = ("greedy", "search", "learned", "expert")


def check_playbook(rules: Rules, declarer: Declarer) -> None:
    """Fills `rules.playbook`. A variant keeps those of its base that still suit it."""
    _Playbook(rules, declarer).run()


class _Playbook:
    def __init__(self, rules: Rules, declarer: Declarer) -> None:
        self.rules, self.declarer, self.checker = rules, declarer, rules.checker
        self.book = rules.playbook
        self.decisions: list[Decide] = []
        self.failed: set[str] = set()  # strategies with a line that did not check

    def run(self) -> None:
        layers = self.rules.bundle.layers
        for module in (d for d in self.declarer.documents if d not in layers):
            for node in module.declarations:
                if isinstance(node, ast.Strategy | ast.Measure):
                    message = f"A module does not know the game, so it cannot hold a {node.rule}."
                    hint = "Name this file in the header, as `strategies: FILE.rules`."
                    self.checker.report(Diagnostic("misplaced", message, hint, node.span))
        for layer in layers:
            own: set[tuple[str, str]] = set()
            for node, scope in self._written(layer):
                with self._forgiving(layer is not layers[-1]):
                    self._add(node, Context(self.checker, scope), own)

    @contextmanager
    def _forgiving(self, is_inherited: bool) -> Iterator[None]:
        before = dict(self.checker.diagnostics)
        with self.checker.recovering():
            yield
        if is_inherited:
            self.checker.diagnostics = before

    def _written(self, layer: Document) -> Iterator[tuple[ast.Strategy | ast.Measure, Scope]]:
        game = self.declarer.game
        yield from (
            (node, game)
            for node in layer.declarations
            if isinstance(node, ast.Strategy | ast.Measure)
        )
        nodes = layer.strategies.declarations if layer.strategies else []
        scope = Scope(False, False, dict(game.names), {}, game.kinds, game.uses)
        for node in (n for n in nodes if not isinstance(n, ast.Strategy | ast.Measure)):
            with self.checker.recovering():
                if not isinstance(node, ast.Rule):
                    message = "A file of strategies holds only strategies, measures and rules."
                    raise mistake("misplaced", node.span, message, "Move this into the rulebook.")
                rule = self.declarer.definition(node, scope)
                self.checker.strategy_rules.append(self.checker.definitions.pop())
                scope.declare(node.name.text, node.name.span, rule)
        yield from ((n, scope) for n in nodes if isinstance(n, ast.Strategy | ast.Measure))

    def _add(
        self, node: ast.Strategy | ast.Measure, cx: Context, own: set[tuple[str, str]]
    ) -> None:
        name = node.name.text if isinstance(node, ast.Strategy) else ex.plain_text(node.name)
        if (node.rule, name.casefold()) in own:
            message = f"There is already a {node.rule} called `{name}`."
            raise mistake("duplicate-name", node.name.span, message, "Give it another name.")
        own.add((node.rule, name.casefold()))
        known = self.book.strategies if isinstance(node, ast.Strategy) else self.book.measures
        if len(known) >= limits.STRATEGIES:
            message = f"This {node.rule} is one more than the {limits.STRATEGIES} allowed."
            raise mistake("too-much-data", node.name.span, message, "Remove some.")
        mistakes, texts = len(self.checker.diagnostics), len(self.checker.text.members)
        tops, supposed = len(self.checker.tops_read), len(self.checker.suppositions)
        cx.pure = f"a {node.rule}"
        seat = cx.bind(node.player, Type(self.checker.player))
        cx.routine = routine = Routine(name, node.span, True, [seat])
        try:
            if isinstance(node, ast.Strategy):
                made: Strategy | Measure = self._strategy(node, seat, routine, cx)
            else:
                made = self._measure(node, name, routine, cx)
        finally:
            self._refuse_new_texts(node, texts, len(self.checker.diagnostics) > mistakes)
        self._check_as_a_whole(routine, tops, supposed)
        has_gap = isinstance(made, Strategy) and name in self.failed
        if len(self.checker.diagnostics) == mistakes and not has_gap:
            self.book.routines.append(routine)
            if isinstance(made, Strategy):
                self.book.strategies[name] = made
            else:
                self.book.measures[name] = made

    def _refuse_new_texts(self, node: ast.Node, before: int, has_failed: bool) -> None:
        """Texts are numbered, so one more would make this another game."""
        text = self.checker.text
        added, text.members[before:] = text.members[before:], []
        for table in (text.numbers, text.folded):
            for word in [word for word, number in table.items() if number >= before]:
                del table[word]
        for member in [] if has_failed else added:
            strings = (n for n in ast.every_node(node) if isinstance(n, ast.String))
            span = next((n.span for n in strings if n.text == member.name), node.span)
            message = f'The text "{member.name}" is nowhere in the game.'
            hint = did_you_mean(member.name, text.numbers, "A member is written without quotes.")
            self.checker.report(Diagnostic("unknown-name", message, hint, span))

    def _check_as_a_whole(self, routine: Routine, tops: int, supposed: int) -> None:
        checker = self.checker
        for diagnostic in cycles.unbounded_cycles(cycles.call_graph([routine])):
            checker.report(diagnostic)
        for deck, span in list(checker.tops_read.items())[tops:]:
            if not deck.open_order:
                message = f"`{deck.name}` is shuffled or secret, so its order is unknown."
                checker.report(Diagnostic("deck-order", message, "Use what is face up.", span))
                del checker.tops_read[deck]
        for rule in checker.suppositions[supposed:]:
            for diagnostic in suppositions.unforeseeable(rule, self.rules.routines.get("play")):
                checker.report(diagnostic)

    def _measure(self, node: ast.Measure, label: str, rule: Routine, cx: Context) -> Measure:
        if not label.strip():
            hint = 'Say what it measures, as in `measure "Coins left" p: p.coins`.'
            raise mistake("missing-name", node.name.span, "This measure has no label.", hint)
        found = ex.value(node.body, cx)
        rule.result = FLAG if found.type.item == FLAG else NUMBER
        rule.body = [Return(node.body.span, ex.conform(found, node.body, rule.result))]
        return Measure(label, rule)

    def _strategy(self, node: ast.Strategy, seat: Local, rule: Routine, cx: Context) -> Strategy:
        name = node.name.text
        if name.casefold() in (*RELEASED_BOTS, "human", "bot"):
            message = f"`{name}` already means something as a seat."
            raise mistake("duplicate-name", node.name.span, message, "Give it another name.")
        if not self.decisions:
            steps = (step for each in self.rules.graph for step in statements_in(each.body))
            self.decisions = [step for step in dict.fromkeys(steps) if isinstance(step, Decide)]
        strategy = Strategy(name, node.span, seat)
        self.failed.discard(name)
        for line in node.lines:
            with self.checker.recovering(lambda: self.failed.add(name)):
                if isinstance(line, ast.Prefer):
                    self._prefer(line, strategy, rule.body, cx)
                elif line is node.lines[-1]:
                    self._fall_back(line, strategy)
                else:
                    message = "`otherwise` answers all that is left, so nothing can follow it."
                    raise mistake("misplaced", line.span, message, "Make it the last line.")
        return strategy

    def _prefer(
        self, line: ast.Prefer, strategy: Strategy, reads: list[Statement], cx: Context
    ) -> None:
        for answer in line.answers:
            for step, found in preferences.read(answer, line.condition, self.decisions, cx):
                strategy.preferences.setdefault(step, []).append(found)
                for part in found.reads:
                    self._hold_to_sight(part, strategy.seat, found)
                    reads.append(Do(found.span, part))

    def _hold_to_sight(self, read: Expr, seat: Local, found: Preference) -> None:
        if secret := unseen_by(seat, read, found.span, self.checker, self.rules.effects):
            message = f"This reads `{secret}`, which `{seat.name}` cannot see."
            hint = (
                "A strategy knows only what its player does: their own things, what is public, "
                "and how many pieces a zone holds. If they could keep count, keep it in a variable."
            )
            raise mistake("secret-leak", found.span, message, hint)

    def _fall_back(self, line: ast.Fallback, strategy: Strategy) -> None:
        name, budget = line.bot.text, line.budget
        if other := self.book.strategies.get(name):
            strategy.fallback = other.fallback
            for step, theirs in other.preferences.items():
                own = (_for_seat(each, {other.seat: strategy.seat}) for each in theirs)
                strategy.preferences.setdefault(step, []).extend(own)
        elif name in BOTS:
            strategy.fallback = f"{name}:{int(budget.text)}" if budget else name
        elif name in self.failed and (self.checker.diagnostics or self.checker.gaps):
            raise already_reported()
        else:
            cure = f"Name a strategy that is written above, or {one_of(list(BOTS))}."
            cure += f" If `{name}` is an answer, write `prefer {name}`."
            hint = did_you_mean(name, [*BOTS, *self.book.strategies], cure)
            raise mistake("unknown-name", line.bot.span, f"There is no bot `{name}`.", hint)
        if budget and (other or name not in _BUDGETED or not 0 < int(budget.text) <= 10_000):
            message = f"`{name}` cannot take the number {budget.text}."
            hint = f"Only {one_of(list(_BUDGETED))} takes one, from 1 to 10,000."
            raise mistake("out-of-range", budget.span, message, hint)


def _for_seat(found: Preference, seat: dict[Local, Expr]) -> Preference:
    tests, keys = ([substitute(x, seat) for x in parts] for parts in (found.tests, found.keys))
    selections = {pick: substitute(x, seat) for pick, x in found.selections.items()}
    return Preference(found.span, found.action, tests, keys, selections)

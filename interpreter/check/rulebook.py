"""Checks a whole rulebook, for one player count and one set of options."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..base.diagnostics import Diagnostic, RulebookError, mistake
from ..base.source import Source, Span
from ..base.stack import deep_stack
from ..loading.bundle import Bundle
from ..model.expr import Call, Expr
from ..model.strategies import Playbook
from ..model.tree import NATURAL_END, Move, Return, Routine, Shuffle, Swap, statements_in
from ..model.types import FLAG, NUMBER, Type
from ..syntax import nodes as ast
from ..syntax.parser import parse_declarations
from . import settings
from .analysis import cycles
from .analysis.effects import EffectFinder
from .bodies import calls, copies, examples, routines, statements, suppositions
from .bodies import expressions as ex
from .context import Checker, Context, Definition, GivenUp, Scope
from .declarations import stores
from .declarations.declared_types import written_type
from .declarations.scopes import SPECIAL, Declarer
from .listener import Listener
from .playbook import check_playbook
from .secrecy.rules import check_secrets, reads_secret

_NEEDED = (
    ({"play"}, "how it is played", "Add a `play:` block."),
    ({"score", "winners"}, "who wins", "Add `score p: ...`, or `winners: ...`."),
)
BUILT_IN = "(built in)"  # the name of the file that the defaults seem to be in
_DEFAULTS = """\
setup: nothing
score p: if p in winners then 1 else 0
winners: players with most score(it)
"""


@dataclass(frozen=True)
class Condition:
    """An `end when` or an `always`, with the words that players are told."""

    span: Span
    test: Expr
    text: str


@dataclass(eq=False)
class Rules:
    """A checked rulebook."""

    bundle: Bundle
    players: int
    options: dict[str, settings.Setting]
    checker: Checker
    effects: EffectFinder = field(default_factory=EffectFinder)
    routines: dict[str, Routine] = field(default_factory=dict)  # setup, play, score and the like
    score_parts: list[tuple[str, Routine]] = field(default_factory=list)
    ranking: list[tuple[str, bool, Routine]] = field(default_factory=list)  # see _ranking
    teams: dict[str, Routine] = field(default_factory=dict)
    secret_teams: set[str] = field(default_factory=set)
    endings: list[Condition] = field(default_factory=list)
    invariants: list[Condition] = field(default_factory=list)
    examples: list[examples.Example] = field(default_factory=list)
    graph: cycles.Graph = field(default_factory=dict)
    playbook: Playbook = field(default_factory=Playbook)


def example_nodes(bundle: Bundle) -> list[ast.Example]:
    """The rulebook's own examples. A variant plays differently, so it inherits none."""
    files = [bundle.layers[-1], *([bundle.examples] if bundle.examples else [])]
    return [node for file in files for node in file.declarations if isinstance(node, ast.Example)]


def check(
    bundle: Bundle,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    with_examples: Sequence[ast.Example] = (),
) -> Rules:
    """Raises RulebookError with every independent mistake."""
    rules = check_leniently(bundle, players, options, with_examples, Listener())
    if rules.checker.diagnostics:
        raise RulebookError(sorted(rules.checker.diagnostics.values(), key=_reading_order))
    return rules


@deep_stack()
def check_leniently(
    bundle: Bundle,
    players: int | None,
    options: Mapping[str, object] | None,
    with_examples: Sequence[ast.Example],
    listener: Listener,
) -> Rules:
    """As much of the rules as is sound. The mistakes are left in the checker's diagnostics."""
    rules = _checked(bundle, players, options, with_examples, frozenset(), listener)
    if rules.checker.diagnostics:
        # A member may share a built-in name, as a card called Players does. If that gives
        # mistakes, try again with the built-in meaning, and keep whichever gives fewer.
        words = {*rules.checker.builtins, "yes", "no", "none", "each"}
        hidden = frozenset(w for kind in rules.checker.kinds for w in words & kind.numbers.keys())
        if hidden:
            other = _checked(bundle, players, options, with_examples, hidden, listener)
            rules = min(rules, other, key=lambda each: len(each.checker.diagnostics))
    return rules


def _checked(
    bundle: Bundle,
    players: int | None,
    options: Mapping[str, object] | None,
    with_examples: Sequence[ast.Example],
    unhidden: frozenset[str],
    listener: Listener,
) -> Rules:
    count = settings.player_count(bundle.header, players)
    values = settings.option_values(bundle.header, options or {})
    declarer = Declarer(bundle, count, values, unhidden)
    checker = declarer.checker
    checker.gaps, checker.listener = bundle.gaps, listener
    rules = Rules(bundle, count, values, checker)
    _add_defaults(declarer, bundle)
    with contextlib.suppress(GivenUp):
        attributes = {k: v for k, v in (options or {}).items() if settings.is_attribute(k)}
        rules.options = values | declarer.run(attributes)
        _check_routines(rules)
        for document in declarer.documents:
            for node in document.declarations:
                with checker.recovering():
                    _check_condition(node, Context(checker, checker.scopes[document]), rules)
        if with_examples:
            _check_examples(with_examples, declarer, rules)
        _check_as_a_whole(rules)
        for invariant in [] if with_examples else rules.invariants:
            with checker.recovering():
                settings.refuse_if_impossible(invariant.test, invariant.text, invariant.span)
        read = {document.source for document in declarer.documents}
        has_gaps = any(gap.span.source in read for gap in bundle.gaps)
        if not (with_examples or checker.diagnostics or has_gaps):
            for ending in (*(ending.text for ending in rules.endings), NATURAL_END):
                checker.intern(ending)  # so that a measure can name it
            check_playbook(rules, declarer)
    return rules


def _check_examples(nodes: Sequence[ast.Example], declarer: Declarer, rules: Rules) -> None:
    checker, file = rules.checker, rules.bundle.examples
    scope = examples.example_scope(declarer.game, checker)
    helpers = [
        node for node in (file.declarations if file else []) if not isinstance(node, ast.Example)
    ]
    written = [*nodes, *helpers, *(n for each in declarer.documents for n in each.declarations)]
    parts = ast.every_node(*written)
    checker.action_names = {part.name.text for part in parts if isinstance(part, ast.Action)}
    for node in helpers:
        with checker.recovering():
            if not isinstance(node, ast.Routine):
                message = "A file of examples holds only examples, and rules and phases for them."
                raise mistake("misplaced", node.span, message, "Move this into the rulebook.")
            scope.declare(node.name.text, node.name.span, declarer.definition(node, scope))
    for node in nodes:
        with checker.recovering():
            rules.examples.append(examples.example(node, Context(checker, scope)))


def _reading_order(diagnostic: Diagnostic) -> tuple[str, int, int]:
    return diagnostic.span.source.name, diagnostic.span.line, diagnostic.span.column


def _add_defaults(declarer: Declarer, bundle: Bundle) -> None:
    written = {node.rule for document in declarer.documents for node in document.declarations}
    for needed, what, cure in _NEEDED:
        if not written & needed and not bundle.gaps:
            message = f"This rulebook does not say {what}."
            declarer.checker.diagnostics[what] = Diagnostic(
                "incomplete", message, cure, bundle.header.span
            )
    for node in parse_declarations(Source(BUILT_IN, _DEFAULTS)):
        assert isinstance(node, ast.Section)
        if node.rule not in written and (node.rule == "setup" or written & {"score", "winners"}):
            declarer.add_special(node, Scope(is_module=True))


def _plain_instance(definition: Definition, checker: Checker) -> Routine | None:
    """The checked routine, or None if it is generic and so is checked only where it is called."""
    home = Context(checker, definition.scope)
    if any(calls.is_generic(parameter, home) for parameter in definition.parameters):
        return None
    types = tuple(written_type(parameter.type, home) for parameter in definition.parameters)
    return routines.instance(definition, calls.Signature(types), definition.span, checker)


def _check_routines(rules: Rules) -> None:
    checker = rules.checker
    for name in SPECIAL:
        if isinstance(definition := checker.builtins.get(name), Definition):
            with checker.recovering():
                if routine := _plain_instance(definition, checker):
                    rules.routines[name] = routine
                if name == "score" and not definition.scope.is_module:
                    rules.score_parts = _score_parts(definition, checker)
                if name == "winners" and routine and not definition.scope.is_module:
                    rules.ranking = _ranking(definition, checker)
    for team in checker.teams:
        with checker.recovering():
            if routine := _plain_instance(team, checker):
                rules.teams[team.name] = routine
    for definition in checker.definitions:
        if not definition.scope.is_module:
            with checker.recovering():
                _plain_instance(definition, checker)


def _terms(total: ast.Expression) -> list[ast.Expression]:
    if not isinstance(total, ast.Add | ast.Subtract):
        return [total]
    last = total.right if isinstance(total, ast.Add) else ast.Negate(total.right.span, total.right)
    return [*_terms(total.left), last]


def _score_parts(score: Definition, checker: Checker) -> list[tuple[str, Routine]]:
    """The terms of the score, each named after the rule, variable or zone that it counts."""
    assert isinstance(score.body, ast.Expression)
    parts, (player,) = [], score.parameters
    for term in _terms(score.body):
        cx = Context(checker, score.scope, pure="a score")
        seat = cx.bind(player.name, written_type(player.type, cx))
        body = Return(term.span, ex.typed(term, cx, NUMBER))
        routine = Routine("score", term.span, True, [seat], NUMBER, [body])
        parts.append(
            (
                _label(term.value if isinstance(term, ast.Negate) else term) or term.span.text,
                routine,
            )
        )
    return parts


def _label(named: ast.Node) -> str:
    """The rule, variable or zone that a number counts, or "" if it is a calculation."""
    while (
        isinstance(named, ast.Call) and named.callee.is_word("count") and len(named.arguments) == 1
    ):
        named = named.arguments[0]
    named = named.callee if isinstance(named, ast.Call) else named
    named = named.name if isinstance(named, ast.Field) else named
    return named.text.replace("_", " ") if isinstance(named, ast.Name) else ""


def _ranking(winners: Definition, checker: Checker) -> list[tuple[str, bool, Routine]]:
    """What `winners` ranks by, in order: a label, whether most is best, and a player's figure."""
    found: list[tuple[str, bool, Routine]] = []
    node = winners.body
    while isinstance(node, ast.WithMost | ast.WithLeast):
        cx = Context(checker, winners.scope, pure="a score")
        seat = cx.bind("it", Type(checker.player))
        key = ex.value(node.key, cx, NUMBER)
        if key.type != NUMBER:
            return []
        routine = Routine("rank", node.span, True, [seat], NUMBER, [Return(node.span, key.expr)])
        found.insert(0, (_label(node.key), isinstance(node, ast.WithMost), routine))
        node = node.items
    return found


def _check_condition(node: ast.Node, cx: Context, rules: Rules) -> None:
    if isinstance(node, ast.EndWhen | ast.Always):
        test = ex.typed(node.test, cx.inner(pure="a condition"), FLAG)
        text = ex.plain_text(node.reason) if node.reason else node.test.span.text
        into = rules.endings if isinstance(node, ast.EndWhen) else rules.invariants
        into.append(Condition(node.span, test, text))


def _find_open_decks(rules: Rules) -> None:
    """Everyone knows the order of a public deck that no shuffled pieces ever reach."""
    steps = [part for routine in rules.graph for part in statements_in(routine.body)]
    decks = {store for store in rules.checker.stores if store.shape == "deck"}
    mixed = {step.deck.store for step in steps if isinstance(step, Shuffle)}
    pourings = [step for step in steps if isinstance(step, Move) and step.pieces is None]
    pourings += [Move(s.span, s.target, s.source, None) for s in steps if isinstance(s, Swap)]
    while more := {s.target.store for s in pourings if s.source.store in mixed} & decks - mixed:
        mixed |= more
    for deck in decks - mixed:
        deck.open_order = deck.visibility == "public"


def _check_as_a_whole(rules: Rules) -> None:
    checker = rules.checker
    with checker.recovering():
        stores.check_total_size(checker.stores, rules.bundle.header.span)
    made = [r for d in checker.definitions for r in d.instances.values() if r]
    made += checker.suppositions
    made += (example.routine for example in rules.examples)
    rules.graph = cycles.call_graph(made)
    for diagnostic in cycles.unbounded_cycles(rules.graph):
        checker.report(diagnostic)
    _find_open_decks(rules)
    for deck, span in checker.tops_read.items():
        if not deck.open_order:
            message = f"`{deck.name}` is shuffled or secret, so its order is unknown until a draw."
            hint = f"Turn the piece up: `draw 1 from {deck.name} to ZONE as card`."
            checker.report(Diagnostic("deck-order", message, hint, span))
    for rule in checker.suppositions:
        for diagnostic in suppositions.unforeseeable(rule, rules.routines.get("play")):
            checker.report(diagnostic)
    rules.effects.play = rules.routines.get("play")
    roots = [rules.routines[name] for name in ("setup", "play") if name in rules.routines]
    if checker.gaps and any(statements.has_gap(routine.body) for routine in rules.graph):
        return  # a step that could not be checked may be the one that reveals a secret
    check_secrets(roots, rules.graph, checker, rules.effects)
    copies.offer_once(rules.graph, checker)
    for name, team in rules.teams.items():
        if reads_secret(Call(team, (), team.span), team.span, checker, rules.effects):
            rules.secret_teams.add(name)

"""Checks one answer of a `prefer` line against each decision that it may be an answer to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...base.diagnostics import RulebookError, mistake, nearest
from ...base.text import one_of
from ...model.expr import (
    EMPTY,
    NOTHING,
    ZERO,
    Cond,
    Const,
    Expr,
    Let,
    Local,
    conjuncts,
    free_locals,
    op,
)
from ...model.strategies import Preference
from ...model.tree import Action, Decide, Pick, statements_in
from ...model.types import FLAG, NUMBER, Type
from ...syntax import nodes as ast
from ..analysis.effects import bound_in
from ..context import Context, Value
from . import copies, functions
from . import expressions as ex

_Clause = ast.Where | ast.WithMost | ast.WithLeast
_Offer = tuple[Decide, Action | None]


def read(
    answer: ast.Expression, condition: ast.Expression | None, every: list[Decide], cx: Context
) -> Iterator[tuple[Decide, Preference]]:
    """The answer as a preference at each decision that it suits. Raises if it suits none."""
    head, clauses = _peeled(answer)
    test, ranking = _peeled(condition) if condition else (None, [])
    called = head.callee if isinstance(head, ast.Call) else head
    word = called.text if isinstance(called, ast.Name) else ""
    given: Sequence[ast.Expression] = head.arguments if isinstance(head, ast.Call) else ()
    offers: list[_Offer] = [(s, a) for s in every for a in s.actions if _name(a) == word]
    if word == "pass" and not given:
        offers += [(step, None) for step in every if step.may_pass]
    is_value = not offers
    if is_value:
        lone = ((step, step.actions[0]) for step in every if step.actions[0].name is None)
        offers = [(step, action) for step, action in lone if action.picks[0].form == "one"]
        _refuse_joined(head, every)
        _refuse_unknown(called, word, every, cx)
        given, clauses = [answer], []
    failures: list[RulebookError] = []
    for step, action in offers:
        try:
            here = _context(step, action, cx)
            yield step, _preference(answer, action, given, test, [*clauses, *ranking], here)
        except RulebookError as error:
            failures.append(error)
    if len(failures) < len(offers):
        return
    if is_value:
        ex.value(answer, cx)
        failures = [f for f in failures if not _is_about(f, answer)]
    if failures:
        raise failures[0]
    message = f"No decision in this game has `{answer.span.text}` as its whole answer."
    raise mistake("wrong-type", answer.span, message, _likely_action(answer, every, cx))


def _is_about(failure: RulebookError, answer: ast.Node) -> bool:
    return any(found.span == answer.span for found in failure.diagnostics)


def _name(action: Action) -> str:
    """A decision that is not a menu goes by the name of what it chooses."""
    return action.name or action.picks[0].local.name


def _usage(action: Action) -> str:
    picks = ", ".join(pick.local.name for pick in action.picks)
    return f"{_name(action)}({picks})" if picks else _name(action)


def _on_offer(every: list[Decide]) -> str:
    usages = list(dict.fromkeys(f"`{_usage(a)}`" for step in every for a in step.actions))
    return f"This game offers {', '.join(usages[:12])}{', ...' * (len(usages) > 12)}."


def _likely_action(answer: ast.Expression, every: list[Decide], cx: Context) -> str:
    kind = ex.value(answer, cx).type.kind
    lone = (a for step in every for a in step.actions if len(a.picks) == 1)
    names = sorted({_name(a) for a in lone if a.picks[0].local.type.kind is kind})
    if not names:
        return _on_offer(every)
    return f"Name the action too, as in `{names[0]}({answer.span.text})`: {one_of(names[:12])}."


def _refuse_joined(head: ast.Expression, every: list[Decide]) -> None:
    if isinstance(head, ast.Or | ast.And):
        names = {action.name for step in every for action in step.actions}
        last = head.right.callee if isinstance(head.right, ast.Call) else head.right
        if isinstance(last, ast.Name) and last.text in names:
            message = "Answers are not joined with `and` or `or`."
            hint = "Put commas between them, the best first."
            raise mistake("wrong-type", head.span, message, hint)


def _refuse_unknown(called: ast.Expression, word: str, every: list[Decide], cx: Context) -> None:
    known = {*cx.known_names(), *functions.USAGE, "yes", "no", "each"}
    if not word or word in known or any(word in _locals(step) for step in every):
        return
    if word == "pass":
        message = "No decision in this game may be passed."
        raise mistake("unknown-name", called.span, message, _on_offer(every))
    close = nearest(word, {_name(a) for step in every for a in step.actions}) or nearest(
        word, known
    )
    hint = f"Did you mean `{close}`?" if close else _on_offer(every)
    raise mistake("unknown-name", called.span, f"No action or choice is called `{word}`.", hint)


def _peeled(node: ast.Expression) -> tuple[ast.Expression, list[_Clause]]:
    """An expression without the `where`, `with most` and `with least` at its end, and those."""
    clauses: list[_Clause] = []
    while isinstance(node, _Clause):
        clauses.insert(0, node)
        node = node.items
    return node, clauses


def _locals(step: Decide) -> dict[str, Local]:
    """The names from its phase that a decision reads. Its player sees them, and they are kept."""
    parts = (part for inner in statements_in([step]) for part in inner.expressions())
    picks = (
        pick.local
        for inner in statements_in([step])
        if isinstance(inner, Decide)
        for action in inner.actions
        for pick in action.picks
    )
    found = set[Local]().union(*map(free_locals, parts)) - bound_in([step]) - set(picks)
    names = [local.name for local in found]
    return {local.name: local for local in found if names.count(local.name) == 1}


def _context(step: Decide, action: Action | None, cx: Context) -> Context:
    here, known = cx.inner(), cx.known_names()
    for name, local in _locals(step).items():
        if name not in known:
            here.names[name] = Value(local, local.type)
    picks = action.picks if action else []
    for pick in picks:
        if pick.local.name not in cx.names:
            here.names[pick.local.name] = Value(pick.local, pick.local.type)
    if len(picks) == 1:
        here.names["it"] = Value(picks[0].local, picks[0].local.type)
    return here


def _preference(
    answer: ast.Expression,
    action: Action | None,
    given: Sequence[ast.Expression],
    condition: ast.Expression | None,
    clauses: list[_Clause],
    cx: Context,
) -> Preference:
    made = Preference(answer.span, action)
    if action and given and len(given) != len(action.picks):
        message = f"This gives {len(given)} where `{_name(action)}` takes {len(action.picks)}."
        hint = f"Write `{_usage(action)}`, with a value in place of any of those names."
        raise mistake("argument-count", answer.span, message, hint)
    for pick, node in zip(action.picks if action else [], given, strict=False):
        if isinstance(node, ast.Name) and node is not answer and _is_unknown(node, cx):
            cure = f"To leave this open, write the rulebook's name for it: `{pick.local.name}`."
            raise ex.unknown_name(node, cx, cure)
    for written in (condition, *(c.key for c in clauses if isinstance(c, ast.Where))):
        if written:
            made.tests += conjuncts(test := ex.typed(written, cx, FLAG))
            cx = cx.knowing(ex.tested(test, True))
    for clause in (c for c in clauses if not isinstance(c, ast.Where)):
        for part in clause.key.arguments if isinstance(clause.key, ast.List) else [clause.key]:
            found = ex.value(part, cx)
            key = ex.conform(found, part, FLAG if found.type == FLAG else NUMBER)
            made.keys.append(key if isinstance(clause, ast.WithMost) else _negated(key))
    for pick, node in zip(action.picks if action else [], given, strict=False):
        if not node.is_word(pick.local.name):
            _restrict(pick, node, made, cx)
    return made


def _is_unknown(name: ast.Name, cx: Context) -> bool:
    return name.text not in {*cx.known_names(), "yes", "no", "none", "each"}


def _negated(key: Expr) -> Expr:
    return op("subtract", ZERO, key)


def _restrict(pick: Pick, node: ast.Expression, made: Preference, cx: Context) -> None:
    """One value, none, or a list with the best first."""
    kind = pick.local.type.kind
    found = ex.untested(ex.value(node, cx, Type(kind, many=_is_listing(node, pick))))
    if pick.local in free_locals(found.expr):
        message = f"`{pick.local.name}` is what is being chosen, so it has no value here."
        hint = f"Write `{pick.local.name}` alone, and add `if` or `with most` after the bracket."
        raise mistake("misplaced", node.span, message, hint)
    if found.type.many:
        wanted = ex.conform(found, node, Type(kind, many=True))
    else:
        value, held = ex.conform(found, node, Type(kind).or_none), Local("wanted", found.type)
        wanted = op("make", value)
        if found.type.optional:
            wanted = Let(held, value, Cond(op("equal", held, NOTHING), EMPTY, op("make", held)))
    if pick.form != "one":
        made.selections[pick.local] = wanted
        return
    plain = copies.plain(pick.local, kind)
    is_wanted: Expr = op("has", wanted, pick.local)
    piece: Expr = pick.local
    if plain != pick.local:  # a member stands for each of its numbered copies
        piece, is_wanted = (
            Cond(is_wanted, piece, plain),
            op("or", is_wanted, op("has", wanted, plain)),
        )
    made.tests.append(is_wanted)
    if found.type.many and wanted != Const(()):
        made.keys.append(_negated(op("present", op("position", wanted, piece))))


def _is_listing(node: ast.Expression, pick: Pick) -> bool:
    return isinstance(node, ast.List) or pick.form != "one"

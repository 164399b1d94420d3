"""`supposing PHASE: VALUE` becomes a call of a rule that runs the phase and takes it back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...base.diagnostics import Diagnostic, mistake
from ...base.source import Span
from ...model import tree
from ...model.expr import Call, Get, Local, descend, free_locals, substitute
from ...model.tree import Do, Return, Routine, statements_in
from ...model.types import Type
from ...syntax import nodes as ast
from ..analysis import cycles
from ..analysis.effects import written_by
from ..context import Context, Definition, Method, Value
from . import calls, functions, routines
from . import expressions as ex

_UNFORESEEN: dict[type[tree.Statement], str] = {
    tree.Decide: "asks a player",
    tree.Sealed: "has players act in secret",
    tree.Roll: "leaves something to chance",
    tree.Draw: "draws",
    tree.Shuffle: "shuffles",
    tree.EndGame: "ends the game",
    tree.Script: "is a line of an example",
}


def supposing(node: ast.Supposing, cx: Context, wanted: Type | None) -> Value:
    """The phase's arguments are worked out first, in the game as it is."""
    looking = cx.inner()
    looking.pure = "a supposition"
    step = _phase_call(node.phase, looking)
    found = ex.value(node.value, looking, wanted)
    ex.check_kind_known(found, node.value)
    given = [Local(each.name, each.type) for each in step.routine.parameters]
    outside = free_locals(found.expr)
    free = list(
        dict.fromkeys(x for x in descend(found.expr) if isinstance(x, Local) and x in outside)
    )
    own = [Local(local.name, local.type) for local in free]
    body = [
        Do(node.phase.span, replace(step, args=tuple(given))),
        Return(node.value.span, substitute(found.expr, dict(zip(free, own, strict=True)))),
    ]
    rule = Routine("supposing", node.span, True, [*given, *own], found.type, body, supposes=True)
    rule.from_module = cx.scope.is_module
    cx.checker.suppositions.append(rule)
    return Value(Call(rule, (*step.args, *free), node.span), found.type)


def _phase_call(node: ast.Expression, cx: Context) -> Call:
    named, given = node, list[ast.Expression]()
    if isinstance(node, ast.Call | ast.CallOver):
        named, given = node.callee, list(functions.arguments(node))
    builtin = isinstance(named, ast.Name) and named.text in functions.USAGE and not cx.find(named)
    found = None if builtin else ex.meaning(named, cx)
    definition = found.definition if isinstance(found, Method) else found
    if not isinstance(definition, Definition) or definition.is_rule:
        raise mistake(
            "bad-supposition",
            node.span,
            f"After `supposing` comes a phase, and `{named.span.text}` is not one.",
            "Put what would happen in a phase, and write `supposing PHASE(...): VALUE`.",
        )
    signature, values = calls.match_arguments(definition, given, node, cx)
    if isinstance(found, Method):
        values.insert(0, found.this.expr)
    routine = routines.instance(definition, signature, node.span, cx.checker)
    return Call(routine, tuple(values), node.span)


def unforeseeable(rule: Routine, play: Routine | None) -> Iterator[Diagnostic]:
    """The first reason, if any, why nobody could tell how a supposition comes out."""
    reached = cycles.call_graph([rule])
    if play in reached:
        yield _refusal(rule, rule.body[0].span, "plays the whole game", "Suppose one move.")
        return
    steps = [step for routine in reached for step in statements_in(routine.body)]
    for step in steps:
        if what := _UNFORESEEN.get(type(step)):
            cure = "Suppose a phase that only moves pieces and changes variables, and do the rest"
            yield _refusal(rule, step.span, what, f"{cure} outside it.")
            return
    for step in steps:
        read = [part for whole in step.expressions() for part in descend(whole)]
        for cell in (*written_by(step), *read):
            if isinstance(cell, Get) and cell.store.is_veiled:
                what = f"uses `{cell.store.name}`, which not everyone sees"
                cure = "Work out what is needed of it first, with `let`, and pass that in."
                yield _refusal(rule, step.span, what, cure)
                return


def _refusal(rule: Routine, culprit: Span, what: str, hint: str) -> Diagnostic:
    where = "" if culprit.source is rule.span.source else f"{culprit.source.name} "
    message = f"This cannot be worked out ahead, because {where}line {culprit.line} {what}."
    return Diagnostic("bad-supposition", message, hint, rule.span)

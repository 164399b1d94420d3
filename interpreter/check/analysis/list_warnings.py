"""Warnings about lists that do not behave as they look."""

from __future__ import annotations

from collections.abc import Iterator

from ...base.diagnostics import Diagnostic
from ...model import tree
from ...model.expr import Call, Expr, Get, Local, Loop, Op, Store, descend, free_locals, substitute
from ...syntax import nodes as ast
from ..rulebook import Rules
from .effects import EffectFinder, bound_in

_REORDERING = ("rotate", "sort", "reverse", "distinct")
_LISTS = ast.List | ast.ListOver


def list_warnings(rules: Rules) -> Iterator[Diagnostic]:
    """Lists inside lists, and `turns` over a list that changes under it."""
    joined = set()
    for routine in rules.graph:
        for step in tree.statements_in(routine.body):
            if isinstance(step, tree.Turns):
                yield from _changing_turns(step, rules.effects)
        for part in tree.expressions_in(routine.body):
            if isinstance(part, Op) and part.fault and _joins_only_lists(part):
                joined.add(part.fault.span)
    for declaration in rules.bundle.layers[-1].declarations:
        for node in ast.every_node(declaration):
            if isinstance(node, ast.Index) and isinstance(node.holder, _LISTS):
                if node.holder.span in joined or _gathers_lists(node.holder):
                    yield _nested(node.holder)
            elif isinstance(node, ast.List) and ast.List in map(type, node.arguments):
                yield _nested(node)


def _joins_only_lists(expr: Op) -> bool:
    has_item = any(isinstance(arg, Op) and arg.name == "make" for arg in expr.args)
    return expr.name == "join" and not has_item


def _gathers_lists(node: ast.Node) -> bool:
    return isinstance(node, ast.ListOver) and isinstance(node.generator.value, _LISTS)


def _nested(node: ast.Node) -> Diagnostic:
    message = "A list never holds lists, so these are joined into one long list."
    hint = (
        "To choose among lists, use `if ... then ... else ...`, or a kind with a list as an "
        "attribute. To join them, write `+` between them."
    )
    return Diagnostic("nested-list", message, hint, node.span, "warning")


def _changing_turns(loop: tree.Turns, effects: EffectFinder) -> Iterator[Diagnostic]:
    members = _members(loop.order)
    changed: set[Store | Local] = {*effects.of_block(loop.body).written, *bound_in(loop.body)}
    changed &= _reads(members, effects)
    tested = (
        part.args[0]
        for step in loop.body
        if isinstance(step, tree.If)
        for arm in step.arms
        for part in descend(arm.test)
        if isinstance(part, Op) and part.name == "has"
    )
    if changed and not any(changed & _reads(test, effects) for test in (loop.eligible, *tested)):
        name = min(thing.name for thing in changed)
        message = (
            f"`{name}` changes during these turns, but they go round this list as it was at the "
            "start. Anyone who drops out still takes turns, and nobody can join."
        )
        hint = (
            "A final `where` is tested before each turn, as in `turns p in players where p in "
            "LIST`. To keep the list as it was, name it first with `let`."
        )
        yield Diagnostic("fixed-turns", message, hint, loop.written, "warning")


def _members(items: Expr) -> Expr:
    """The list without whatever only puts it in order."""
    match items:
        case Op() if items.name in _REORDERING:
            return _members(items.args[0])
        case Loop(mode="sorted"):
            return _members(items.source)
        case Call(routine=tree.Routine(body=[tree.Return(value=value)], nests=None) as rule):
            if value and rule.is_rule:
                given = dict(zip(rule.parameters, items.args, strict=True))
                return substitute(_members(value), given)
    return items


def _reads(expr: Expr, effects: EffectFinder) -> set[Store | Local]:
    found: set[Store | Local] = {*free_locals(expr)}
    for part in descend(expr):
        if isinstance(part, Get):
            found.add(part.store)
        elif isinstance(part, Call):
            found.update(store for store, _ in effects.of_routine(part.routine).reads)
    return found

"""What a rulebook says for the story: its own lines, reasons, and who rolls or draws."""

from __future__ import annotations

from collections.abc import Callable

from ...base.diagnostics import did_you_mean, mistake
from ...model.expr import Get, Local
from ...model.tree import Draw, Roll, Say, Sentence, Statement, statements_in
from ...model.types import NUMBER, Type
from ...syntax import nodes as ast
from ..context import Context, Value
from . import expressions as ex

MARKS = ("headline", "instead")


def say(node: ast.Say, cx: Context) -> Say:
    marks = node.marks or ()
    for mark in marks:
        if mark.text not in MARKS:
            hint = did_you_mean(mark.text, MARKS, "Write `headline`, `instead` or both.")
            raise mistake("bad-mark", mark.span, f"A `say` cannot be `{mark.text}`.", hint)
    words = [mark.text for mark in marks]
    return Say(node.span, ex.sentence(node.text, cx), "headline" in words, "instead" in words)


def reason(node: ast.Assignment, target: Local | Get, cx: Context) -> Sentence:
    """The words after `for`, in a line that adds to a number or takes from it."""
    if not isinstance(node, ast.Increase | ast.Decrease) or node.reason is None:
        return Sentence()
    if isinstance(target, Local) or target.store.quiet or target.store.type != NUMBER:
        message = f"`{node.target.span.text}` is not a number that the log tells of."
        hint = "Give a reason only for a number that is declared, and is not `quiet`."
        raise mistake("misplaced", node.reason.span, message, hint)
    return ex.sentence(node.reason, cx.inner(pure="a reason"))


def credited(
    node: ast.Statement, cx: Context, check: Callable[[ast.Statement, Context], list[Statement]]
) -> list[Statement]:
    """Checks a line. Where just one player has a name, that player makes its rolls and draws."""
    player = Type(cx.checker.player)
    values = (name for name in cx.names.values() if isinstance(name, Value) and name.type == player)
    named = {value.expr for value in values if isinstance(value.expr, Local)}
    made = check(node, cx)
    for step in statements_in(made):
        is_open_draw = isinstance(step, Draw) and step.target.store.owner_position is None
        if is_open_draw or (isinstance(step, Roll) and step.is_die):
            cx.checker.actors.setdefault(step, next(iter(named)) if len(named) == 1 else None)
    return made

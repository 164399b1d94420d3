"""Types as they are written in declarations."""

from __future__ import annotations

from ...base.diagnostics import mistake
from ...model.types import NUMBER, Type
from ...syntax import nodes as ast
from ..bodies import expressions
from ..context import Context


def written_type(node: ast.WrittenType, cx: Context) -> Type:
    match node:
        case ast.Name():
            return Type(cx.checker.player if node.text == "player" else cx.kind(node))
        case ast.ListType():
            return Type(cx.kind(node.kind), many=True)
        case ast.RangeType():
            return NUMBER
        case ast.OptionalType() if node.word.is_word("none") and not isinstance(
            node.type, ast.ListType
        ):
            return written_type(node.type, cx).or_none
    raise mistake(
        "bad-type",
        node.span,
        f"`{node.span.text}` is not a type that fits here.",
        "Write a kind, Number, Flag, a range such as `0..9`, `list of KIND`, or `KIND or none`.",
    )


def written_bounds(node: ast.WrittenType, cx: Context) -> tuple[int, int] | None:
    if isinstance(node, ast.OptionalType):
        return written_bounds(node.type, cx)
    if not isinstance(node, ast.RangeType):
        return None
    low, high = (expressions.fixed_number(end, cx) for end in (node.low, node.high))
    if low > high:
        raise mistake(
            "empty-range",
            node.span,
            f"No number lies from {low} up to {high}.",
            "Write the smaller number first.",
        )
    return low, high

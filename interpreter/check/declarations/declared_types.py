"""Types as they are written in declarations."""

from __future__ import annotations

from ...base.diagnostics import mistake
from ...model.types import NUMBER, Type
from ...syntax.nodes import Node
from ..bodies import expressions
from ..context import Context


def written_type(node: Node, cx: Context) -> Type:
    match node.kind:
        case "name":
            return Type(cx.checker.player if node.text == "player" else cx.kind(node))
        case "list_type":
            return Type(cx.kind(node[0]), many=True)
        case "range_type":
            return NUMBER
        case "optional_type" if node[1].is_word("none") and node[0].kind != "list_type":
            return written_type(node[0], cx).or_none
    raise mistake(
        "bad-type",
        node.span,
        f"`{node.span.text}` is not a type that fits here.",
        "Write a kind, Number, Flag, a range such as `0..9`, `list of KIND`, or `KIND or none`.",
    )


def written_bounds(node: Node, cx: Context) -> tuple[int, int] | None:
    if node.kind == "optional_type":
        return written_bounds(node[0], cx)
    if node.kind != "range_type":
        return None
    low, high = (expressions.fixed_number(end, cx) for end in node.children)
    if low > high:
        raise mistake(
            "empty-range",
            node.span,
            f"No number lies from {low} up to {high}.",
            "Write the smaller number first.",
        )
    return low, high

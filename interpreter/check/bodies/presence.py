"""Values that cannot be none although their type allows it, such as `first(players)`.

They keep that type, so a rulebook may still test them, or set a `let` that holds one to none.
"""

from __future__ import annotations

from ...model.expr import YES, Call, Cond, Const, Expr, Let, Local, Loop, Op
from ...model.tree import Return, Routine

_KEEPS_AN_ITEM = ("rotate", "reverse", "sort", "distinct")


def has_items(items: Expr) -> bool:
    """Whether a list can never be empty."""
    match items:
        case Const():
            return bool(items.value)
        case Loop(mode="list" | "most" | "least" | "sorted"):
            return items.test == YES and has_items(items.source)
        case Op(name="make"):
            return bool(items.args)
        case Op():
            return items.name in _KEEPS_AN_ITEM and has_items(items.args[0])
    return False


def is_never_none(value: Expr, calls: int = 2) -> bool:
    """Whether a value whose type allows none is certain to be there, looking `calls` deep."""
    match value:
        case Local():
            return value.filled
        case Let():
            return is_never_none(value.body, calls)
        case Cond():
            return is_never_none(value.then, calls) and is_never_none(value.otherwise, calls)
        case Call(routine=Routine(body=[Return(value=result)], nests=None, layered=False)):
            return result is not None and calls > 0 and is_never_none(result, calls - 1)
    return isinstance(value, Op) and value.name == "at"

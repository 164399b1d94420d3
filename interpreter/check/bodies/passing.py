"""`swap` and `pass`: whole zones change places at the same moment."""

from __future__ import annotations

from ...base import limits
from ...base.diagnostics import mistake
from ...model.expr import Const, Get, Store
from ...model.tree import Move, Passing, Statement, Swap
from ...model.types import Type
from ...syntax import nodes as ast
from ..context import Context, Place
from . import expressions as ex
from . import moves

_VARIABLE = "Only zones change places. For a variable, keep one value in a `let`, and set both."


def _refuse_bank(store: Store, node: ast.Node) -> None:
    if store.unlimited:
        message = f"`{store.name}` is unlimited, so there is no moving all of it."
        raise mistake("unlimited", node.span, message, "Use `move`, and say how many.")


def swap(node: ast.Swap, cx: Context) -> list[Statement]:
    first = moves.zone(node.first, cx, if_variable=_VARIABLE)
    second = moves.zone(node.second, cx, first.store.type.kind, _VARIABLE)
    for zone in (first, second):
        _refuse_bank(zone.store, node)
    if (first.store.shape == "deck") != (second.store.shape == "deck"):
        raise mistake(
            "not-a-deck",
            node.span,
            f"`{node.first.span.text}` is a {first.store.shape} and `{node.second.span.text}` is a "
            f"{second.store.shape}, and only a deck has an order.",
            "Declare both as decks, or neither.",
        )
    return [Swap(node.span, first, second, None)]


def pass_round(node: ast.Pass, cx: Context) -> list[Statement]:
    zones = ex.meaning(node.zones, cx)
    if not (isinstance(zones, Place) and zones.store.is_zone and len(zones.unbound) == 1):
        name = zones.store.name if isinstance(zones, Place) and zones.store.is_field else "hand"
        hint = f"Write `pass Player.{name} to after(it)`. For one zone, use `move all` or `swap`."
        if isinstance(zones, Place) and not zones.store.is_zone:
            hint = _VARIABLE
        message = f"`pass` moves a zone that everyone has, and `{node.zones.span.text}` is not one."
        raise mistake("not-a-zone", node.zones.span, message, hint)
    _refuse_bank(zones.store, node)
    (kind,) = zones.unbound
    if len(kind.values) > limits.PASSED:
        message = f"This passes more than {limits.PASSED} zones at once."
        raise mistake("program-too-large", node.span, message, "Use `swap` in a `for`.")
    inner = cx.inner(pure="where a zone is passed")
    holder = inner.bind("it", Type(kind))
    ends = (holder, ex.typed(node.receiver, inner, Type(kind)))
    source, target = (Get(zones.store, (*zones.index, end)) for end in ends)
    return [Passing(node.span, holder, Const(kind.values), [Move(node.span, source, target, None)])]

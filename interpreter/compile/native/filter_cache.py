"""Filters of long lists that are kept in the state until a store that they read is changed."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...model.expr import Call, Expr, Get, Local, Loop, Store, descend, substitute
from ...model.types import NUMBER
from .. import ir
from .shapes import Shapes, callee, played

MOST_CACHED = 48  # each has a bit of the state, set while it is valid; indexes take the other bits


@dataclass(frozen=True)
class CachedFilter:
    """One filter, the function that gives its result, and the stores that it depends on."""

    number: int
    function: ir.Function
    items: Expr
    reads: frozenset[Store]


def _stores_read(expr: Expr, seen: set[ir.Function]) -> set[Store]:
    found = set()
    for part in descend(expr):
        if isinstance(part, Get):
            found.add(part.store)
        elif isinstance(part, Call) and callee(part) not in seen:
            seen.add(callee(part))
            for step in played(callee(part).code):
                found.update(*(_stores_read(inner, seen) for inner in ir.expressions_of(step)))
    return found


class FilterCache:
    """The cached filters of one game."""

    def __init__(self, shapes: Shapes) -> None:
        self.shapes = shapes
        self.item = Local("remembered", NUMBER)  # shared, so that equal filters compare equal
        self.of: dict[ir.Function, CachedFilter] = {}
        self._by_filter: dict[Loop, CachedFilter] = {}

    def recall(self, loop: Loop, test: Expr) -> Expr | None:
        """The items of the loop's source that pass the test."""
        test = substitute(test, {loop.item: self.item})
        filtered = replace(
            loop, mode="list", item=self.item, test=test, value=self.item, fault=None
        )
        if filtered not in self._by_filter:
            if len(self.of) == MOST_CACHED:
                return None
            function = ir.Function("remembered", loop.span, is_rule=True, result=NUMBER.listed)
            function.code = [ir.Return(filtered)]
            self.shapes.held[function] = self.shapes.of(filtered).stored
            cached = CachedFilter(
                len(self.of), function, filtered, frozenset(_stores_read(test, set()))
            )
            self.of[function] = self._by_filter[filtered] = cached
        return Call(self._by_filter[filtered].function, (), loop.span)

    def spoilt_by(self, store: Store) -> int:
        """A bit for each filter whose result is stale once this store changes."""
        return sum(1 << cached.number for cached in self.of.values() if store in cached.reads)

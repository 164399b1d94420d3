"""Operations that make or read lists. Places in a list count from 1."""

from __future__ import annotations

import operator
from bisect import bisect_left
from itertools import chain

from ...base import limits
from .record import (
    YES_OR_NO,
    Builtin,
    Failed,
    Items,
    NewList,
    Operand,
    Operation,
    Range,
    Scalar,
    Sublist,
    like_first,
    union,
)


def _sized(length: int) -> int:
    if length > limits.LIST_LENGTH:
        raise Failed
    return length


def join(*lists: Items) -> Items:
    """The lists, end to end."""
    _sized(sum(map(len, lists)))
    return tuple(chain.from_iterable(lists))


def _at(items: Items, place: int) -> int:
    if not 1 <= place <= len(items):
        raise Failed
    return items[place - 1]


def _repeat(items: Items, times: int) -> Items:
    if times < 0:
        raise Failed
    if not _sized(len(items) * times):
        return ()
    return items * times if len(items) == 1 else tuple([x for x in items for _ in range(times)])


def _span(low: int, high: int) -> Items:
    _sized(high - low + 1)
    return tuple(range(low, high + 1))


def without(items: Items, unwanted: Items) -> Items:
    """Drops the first copy of each unwanted item that is there."""
    kept = list(items)
    for item in unwanted:
        if item in kept:
            kept.remove(item)
    return tuple(kept)


def common(items: Items, stock: Items) -> Items:
    """Those of `items`, in order, that `stock` can supply."""
    left, found = list(stock), []
    for item in items:
        if item in left:
            left.remove(item)
            found.append(item)
    return tuple(found)


def _rotate(items: Items, start: int) -> Items:
    """Begins at `start`, or if it is absent at the first item above it."""
    if start in items:
        cut = items.index(start)
    else:
        cut = next((place for place, item in enumerate(items) if item > start), 0)
    return items[cut:] + items[:cut]


def _ranks(packed: Items) -> Items:
    """For lists laid end to end, each after its length: how many of them come before each."""
    lists, start = [], 0
    while start < len(packed):
        end = start + 1 + max(packed[start], 0)
        lists.append(packed[start + 1 : end])
        start = end
    ordered = sorted(lists)
    return tuple(bisect_left(ordered, each) for each in lists)


def _like_any(*parts: Operand) -> Range:
    return union(part.values for part in parts)


_COUNT = Scalar(lambda items, *_: Range(0, items.length))
_ITEM = Scalar(like_first)

ALL = (
    Operation(
        "same",
        operator.eq,
        YES_OR_NO,
        can_fail=False,
        c="list_same({0}, {1})",
        python="({0} == {1})",
    ),
    Operation(
        "precedes",
        operator.lt,
        YES_OR_NO,
        can_fail=False,
        c="list_precedes({0}, {1})",
        python="({0} < {1})",
    ),
    Operation(
        "ranks",
        _ranks,
        NewList(lambda packed: Range(0, packed.length), lambda packed: packed.length),
        can_fail=False,
        c="list_ranks({out}, {0})",
    ),
    Operation("length", len, _COUNT, can_fail=False, c=None, python="len({0})", monotonicity=(1,)),
    Operation(
        "count_of",
        tuple.count,
        _COUNT,
        can_fail=False,
        c=None,
        python="{0}.count({1})",
        monotonicity=(1, 0),
    ),
    Operation(
        "has",
        operator.contains,
        YES_OR_NO,
        can_fail=False,
        c=None,
        python="({1} in {0})",
        monotonicity=(1, 0),
    ),
    Operation(
        "position",
        lambda items, item: items.index(item) + 1 if item in items else None,
        _COUNT,
        can_fail=False,
        c="list_position({0}, {1})",
        builtin=Builtin("position", ("item",), "number or none"),
    ),
    Operation("at", _at, _ITEM, can_fail=True, c=None, python="{0}[{1} - 1]"),
    Operation("lowest", lambda items: min(items, default=None), _ITEM, can_fail=False, c=None),
    Operation("highest", lambda items: max(items, default=None), _ITEM, can_fail=False, c=None),
    # The ends of a deck. Lowering writes them with `at`, so no back end meets them.
    Operation("top", None, _ITEM, can_fail=False, c=None),
    Operation("bottom", None, _ITEM, can_fail=False, c=None),
    Operation(
        "make",
        lambda *items: items,
        NewList(_like_any, lambda *items: len(items)),
        can_fail=False,
        c=None,
    ),
    Operation(
        "join",
        join,
        NewList(_like_any, lambda *lists: sum(part.length for part in lists)),
        can_fail=True,
        c=None,
        monotonicity=(1,),
    ),
    Operation(
        "repeat",
        _repeat,
        NewList(like_first, lambda items, times: items.length * times.values.high),
        can_fail=True,
        c=None,
    ),
    Operation(
        "span",
        _span,
        NewList(
            lambda first, last: Range(first.values.low, last.values.high),
            lambda first, last: last.values.high - first.values.low + 1,
        ),
        can_fail=True,
        c=None,
    ),
    Operation(
        "without",
        without,
        Sublist("kept"),
        can_fail=False,
        c="list_without({out}, {0}, {1})",
        monotonicity=(1, 0),
    ),
    Operation(
        "common",
        common,
        Sublist("kept"),
        can_fail=False,
        c="list_common({out}, {0}, {1}, {spare})",
        monotonicity=(1, 0),
    ),
    Operation(
        "distinct",
        lambda items: tuple(dict.fromkeys(items)),
        Sublist("kept", distinct=True),
        can_fail=False,
        c="list_distinct({out}, {0})",
        python="tuple(fromkeys({0}))",
        monotonicity=(1,),
        builtin=Builtin("distinct", (), "list"),
    ),
    Operation(
        "sort",
        lambda items: tuple(sorted(items)),
        Sublist("sorted", whole=True),
        can_fail=False,
        c="list_sort({out}, {0})",
        python="tuple(sorted({0}))",
        monotonicity=(1,),
    ),
    Operation(
        "reverse",
        lambda items: items[::-1],
        Sublist("changed", whole=True),
        can_fail=False,
        c="list_reverse({out}, {0})",
        python="{0}[::-1]",
        builtin=Builtin("reversed", (), "list"),
    ),
    Operation(
        "rotate",
        _rotate,
        Sublist("changed", whole=True),
        can_fail=False,
        c="list_rotate({out}, {0}, {1})",
    ),
    Operation(
        "take", lambda items, count: items[: max(count, 0)], Sublist("kept"), can_fail=False, c=None
    ),
    Operation(
        "drop",
        lambda items, place: items[: place - 1] + items[place:],
        Sublist("kept"),
        can_fail=False,
        c="list_drop({out}, {0}, {1})",
        python="({0}[:{1} - 1] + {0}[{1}:])",
    ),
)

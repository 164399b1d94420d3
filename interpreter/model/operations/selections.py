"""The operations with which generated code answers a decision at random."""

from __future__ import annotations

from ...base import limits
from .lists import without
from .record import Items, NewList, Operation, Range, Scalar, Sublist, like_first

SEVERAL, ORDER, SPLIT = range(3)  # the forms of a selection


def extensions(options: Items, chosen: Items, form: int) -> Items:
    """What may follow `chosen`. Unordered selections are built in ascending order."""
    left = options if form == SPLIT else without(options, chosen)
    floor = chosen[-1] if chosen and form != ORDER else None
    return tuple(item for item in dict.fromkeys(left) if floor is None or item >= floor)


def next_selection(options: Items, chosen: Items, form: int, longer: int) -> Items:
    """The selection after `chosen`, depth first, from sorted `options`; empty after the last."""
    if longer and (further := extensions(options, chosen, form)):
        return (*chosen, further[0])
    while chosen:
        chosen, last = chosen[:-1], chosen[-1]
        for item in extensions(options, chosen, form):
            if item > last:
                return (*chosen, item)
    return ()


ALL = (
    Operation(
        "random_below",
        None,
        Scalar(lambda limit: Range(0, limit.values.high)),
        can_fail=False,
        c="rw_draw(&m->random, {0})",
        python="(s[-1]() * {0} >> 32)",
    ),
    Operation(
        "pick_some",
        None,
        Sublist("changed"),
        can_fail=False,
        c=None,
        python="pick_some({0}, {1}, s[-1])",
    ),
    Operation(
        "pick_repeats",
        None,
        NewList(like_first, lambda _, count: count.values.high),
        can_fail=False,
        c=None,
        python="pick_repeats({0}, {1}, s[-1])",
    ),
    Operation(
        "next_selection",
        next_selection,
        NewList(like_first, lambda *_: limits.LIST_LENGTH),
        can_fail=False,
        c="list_next_selection({out}, {0}, {1}, {2}, {3})",
    ),
)

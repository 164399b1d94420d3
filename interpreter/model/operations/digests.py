"""One number that stands for a list of them, for `snapshot`."""

from __future__ import annotations

from .record import Items, Operation, Range, Scalar

_MASK, _ODD = 2**64 - 1, 0x9E3779B97F4A7C15


def digest(items: Items) -> int:
    """A hash of 63 bits. Saves and both back ends depend on it staying the same."""
    bits = len(items) + 1
    for item in items:
        bits = ((bits << 27 | bits >> 37) ^ item) * _ODD & _MASK
    return bits >> 1


ALL = (
    Operation(
        "digest",
        digest,
        Scalar(lambda _: Range(0, _MASK >> 1)),
        can_fail=False,
        c="list_digest({0})",
    ),
)

"""Arithmetic, comparison and logic."""

from __future__ import annotations

import operator
from collections.abc import Callable

from ...base import limits
from .record import ANY, YES_OR_NO, Failed, Operand, Operation, Range, Scalar, around, like_first


def number(value: int) -> int:
    """Fails on overflow. The lowest 64-bit value is left out, because C uses it for none."""
    if abs(value) > limits.LARGEST_NUMBER:
        raise Failed
    return value


def _divisor(value: int) -> int:
    if not value:
        raise Failed
    return value


def _present(value: int | None) -> int:
    if value is None:
        raise Failed
    return value


def _within(value: int | None, low: int, high: int) -> int | None:
    if value is not None and not low <= value <= high:
        raise Failed
    return value


def _at_corners(apply: Callable[[int, int], int]) -> Scalar:
    """For a result that is least and greatest where its arguments are."""
    return Scalar(lambda a, b: around(apply(x, y) for x in a.values for y in b.values))


def _arithmetic(name: str, apply: Callable[[int, int], int], sign: str) -> Operation:
    return Operation(
        name,
        lambda a, b: number(apply(a, b)),
        _at_corners(apply),
        can_fail=True,
        c=f"((num){{0}} {sign} {{1}})",
        python=f"({{0}} {sign} {{1}})",
        monotonicity=(1,) if sign == "+" else (1, -1) if sign == "-" else (0,),
    )


def _division(name: str, apply: Callable[[int, int], int], python: str = "") -> Operation:
    def values(a: Operand, b: Operand) -> Range:
        if min(b.values) <= 0:
            return ANY
        return Range(0, max(b.values) - 1) if name == "modulo" else _at_corners(apply).values(a, b)

    return Operation(
        name,
        lambda a, b: apply(a, _divisor(b)),
        Scalar(values),
        can_fail=True,
        c=f"rw_{name}({{0}}, {{1}})",
        c_fails_if="!{1}",
        python=python,
    )


def _extreme(name: str, pick: Callable[[int, int], int], sign: str) -> Operation:
    return Operation(
        name,
        pick,
        Scalar(lambda a, b: Range(*map(pick, a.values, b.values))),
        can_fail=False,
        c=f"rw_{name}({{0}}, {{1}})",
        python=f"({{0}} if {{0}} {sign} {{1}} else {{1}})",
        monotonicity=(1,),
    )


ALL = (
    _arithmetic("add", operator.add, "+"),
    _arithmetic("subtract", operator.sub, "-"),
    _arithmetic("multiply", operator.mul, "*"),
    _division("divide_down", operator.floordiv, "({0} // {1})"),
    _division("divide_up", lambda a, b: -(-a // b)),
    _division("modulo", operator.mod, "({0} % {1})"),
    _extreme("least", min, "<"),
    _extreme("greatest", max, ">"),
    # Either side may be none.
    Operation(
        "equal",
        operator.eq,
        YES_OR_NO,
        can_fail=False,
        c="((num){0} == {1})",
        python="({0} == {1})",
    ),
    Operation(
        "less",
        operator.lt,
        YES_OR_NO,
        can_fail=False,
        c="((num){0} < {1})",
        python="({0} < {1})",
        monotonicity=(-1, 1),
    ),
    Operation(
        "not",
        operator.not_,
        YES_OR_NO,
        can_fail=False,
        c="(!{0})",
        python="(not {0})",
        monotonicity=(-1,),
    ),
    # These two take any number of arguments, and stop at the first that settles the result.
    Operation(
        "and", lambda *tests: all(tests), YES_OR_NO, can_fail=False, c=None, monotonicity=(1,)
    ),
    Operation(
        "or", lambda *tests: any(tests), YES_OR_NO, can_fail=False, c=None, monotonicity=(1,)
    ),
    Operation(
        "present", _present, Scalar(like_first), can_fail=True, c="{0}", c_fails_if="{0} == RW_NONE"
    ),
    Operation(
        "within",
        _within,
        Scalar(like_first),
        can_fail=True,
        c="{0}",
        c_fails_if="({0} < {1} || {0} > {2}) && {0} != RW_NONE",
    ),
    # Adds to the work done since the last decision, and gives 0.
    Operation(
        "charge",
        None,
        Scalar(lambda _: Range(0, 0)),
        can_fail=True,
        c="0",
        c_fails_if=f"({{work}} += {{0}}) > {limits.WORK}",
    ),
)

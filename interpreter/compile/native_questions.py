"""Writes, as IR, the tests that a search needs in order to judge an answer that it has stored."""

from __future__ import annotations

from ..check.expr import Expr, all_of, op
from ..check.types import NUMBER
from ..syntax.source import Span
from . import ir
from .sampling import called


def _giving(value: Expr, span: Span) -> ir.Function:
    return ir.Function("ask", span, is_rule=True, result=NUMBER, code=[ir.Return(value)])


def _is_legal(pick: ir.Pick) -> list[Expr]:
    size, sized = op("length", pick.local), pick.written.form != "one"
    wrong = [op("less", size, called(pick.low)), op("less", called(pick.high), size)]
    fits: list[Expr] = [op("not", test) for test in wrong if sized]
    return [called(pick.offered), *fits, called(pick.test)]


def tests_of(action: ir.Action) -> tuple[ir.Function, ir.Function]:
    """Whether it is open at all, and whether it is legal with its parameters as they stand."""
    conditions = [called(test) for _, test in action.conditions]
    whole = [*conditions, *(test for pick in action.picks for test in _is_legal(pick))]
    span = action.written.span
    return _giving(all_of(conditions), span), _giving(all_of(whole), span)

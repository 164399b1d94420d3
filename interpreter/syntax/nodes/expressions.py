"""The nodes of expressions."""

from __future__ import annotations

from .base import Expression, Name, Node, Operator


class Conditional(Expression):
    """`if TEST then A else B`."""

    test: Expression
    then: Expression
    otherwise: Expression


class Supposing(Expression):
    """`supposing PHASE: VALUE`."""

    phase: Expression
    value: Expression


class Query(Expression):
    """A list that is filtered or ranked by something said of `it`."""

    items: Expression
    key: Expression


class Where(Query):
    """`ITEMS where KEY`."""


class SortedBy(Query):
    """`ITEMS sorted by KEY`."""


class WithMost(Query):
    """`ITEMS with most KEY`."""


class WithLeast(Query):
    """`ITEMS with least KEY`."""


class StartingAt(Expression):
    """`ITEMS starting at START`."""

    items: Expression
    start: Expression


class Binary(Expression):
    """An operator between two values."""

    left: Expression
    right: Expression


class Or(Binary):
    """`A or B`."""


class And(Binary):
    """`A and B`."""


class In(Binary):
    """`A in B`."""


class NotIn(Binary):
    """`A not in B`."""


class Otherwise(Binary):
    """`A otherwise B`, where B may be a `return`, `stop` or `fail`."""


class Range(Binary, rule="span"):
    """`A..B`."""


class Add(Binary):
    """`A + B`."""


class Subtract(Binary):
    """`A - B`."""


class Multiply(Binary):
    """`A * B`."""


class Divide(Binary):
    """`A / B rounded down`."""

    rounding: Name | None


class Modulo(Binary):
    """`A mod B`."""


class Of(Binary):
    """`3 of coin`, or `top of deck`."""


class Not(Expression):
    """`not VALUE`."""

    value: Expression


class Negate(Expression):
    """`-VALUE`."""

    value: Expression


class Compare(Expression):
    """`A <= B`."""

    left: Expression
    sign: Operator
    right: Expression


class Is(Expression):
    """`VALUE is empty`, or `VALUE is none`."""

    value: Expression
    word: Name


class IsNot(Is):
    """`VALUE is not empty`."""


class Field(Expression):
    """`HOLDER.NAME`."""

    holder: Expression
    name: Name


class Index(Expression):
    """`HOLDER[A, B]`."""

    holder: Expression
    arguments: tuple[Expression, ...]


class Call(Expression):
    """`CALLEE(A, B)`."""

    callee: Expression
    arguments: tuple[Expression, ...]


class Clause(Node):
    """`for NAME in ITEMS`, in a generator."""

    name: Name
    items: Expression


class Generator(Node):
    """`VALUE for x in xs for y in ys`."""

    value: Expression
    clauses: tuple[Clause, ...]


class CallOver(Expression):
    """`CALLEE(GENERATOR)`."""

    callee: Expression
    generator: Generator


class Brackets(Expression):
    """`(VALUE)`."""

    value: Expression


class List(Expression):
    """`[A, B]`."""

    arguments: tuple[Expression, ...]


class ListOver(Expression):
    """`[GENERATOR]`."""

    generator: Generator

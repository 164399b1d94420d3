"""The nodes of types, as they are written."""

from __future__ import annotations

from .base import Expression, Name, Node


class OptionalType(Node):
    """`TYPE or none`."""

    type: WrittenType
    word: Name


class ListType(Node):
    """`list of KIND`."""

    kind: Name


class RangeType(Node):
    """`LOW..HIGH`."""

    low: Expression
    high: Expression


class Shape(Node):
    """The word that declares a zone."""


class Pile(Shape):
    """`pile`."""


class Deck(Shape):
    """`deck`."""


class Slot(Shape):
    """`slot`."""


class ZoneType(Node):
    """`pile of KIND`, for a parameter."""

    shape: Shape
    kind: Name


class VoteType(Node):
    """`vote on KIND`, for a parameter."""

    kind: Name


class RuleType(Node):
    """`rule`, for a parameter."""


class PhaseType(Node):
    """`phase`, for a parameter."""


WrittenType = (
    Name | OptionalType | ListType | RangeType | ZoneType | VoteType | RuleType | PhaseType
)

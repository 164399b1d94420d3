"""What all syntax nodes share, and how a node is built from a grammar rule."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Self, dataclass_transform

from ...base.source import Span

CLASSES: dict[str, type[_Record]] = {}  # by the name of the grammar rule

# Rules that only gather parts. Their parent holds those parts as a tuple.
GROUPS = frozenset(
    ("start", "names", "member_names", "headings", "attributes", "kind_body", "members")
    + ("member_body", "marks", "parameters", "bare_parameters", "settings", "action_body")
    + ("picks", "arguments")
)


@dataclass_transform(eq_default=False)
class _Record:
    """Type checkers see subclasses as dataclasses. Real ones would slow down every start."""

    rule = ""  # `EndWhen` is built for the grammar rule `end_when`
    _fields: dict[str, bool] = {}  # in order, each with whether it is a tuple
    children: tuple[Node, ...]  # every node in a field, in the order in which they are written

    def __init_subclass__(cls, rule: str = "") -> None:
        own = {name: written.startswith("tuple[") for name, written in cls.__annotations__.items()}
        cls._fields = cls._fields | own
        cls.rule = rule or re.sub(r"\B(?=[A-Z])", "_", cls.__name__).lower()
        CLASSES[cls.rule] = cls

    def __init__(self, *values: object) -> None:
        vars(self).update(zip(self._fields, values, strict=True))
        children: list[Node] = []
        for value in values:
            if isinstance(value, tuple):
                children += value
            elif isinstance(value, Node):
                children.append(value)
        self.children = tuple(children)


class Node(_Record):
    """A piece of a rulebook. Nodes are never changed, and are compared by identity."""

    span: Span

    def is_word(self, word: str) -> bool:
        """Whether this is that bare name."""
        return isinstance(self, Name) and self.text == word

    def mapped(self, change: Callable[[Node], Node]) -> Self:
        """A copy in which `change` has replaced each child."""
        values: list[object] = []
        for name in self._fields:
            value: object = getattr(self, name)
            if isinstance(value, tuple):
                value = tuple(map(change, value))
            values.append(change(value) if isinstance(value, Node) else value)
        copy: Callable[..., Self] = type(self)
        return copy(*values)


class Expression(Node):
    """Stands for a value, or for something that has a name."""


class Statement(Node):
    """A line of a block, with any blocks under it."""


class Leaf(Node):
    """A single token."""

    text: str


class Name(Leaf, Expression):
    """A word that is not a keyword here."""


class Number(Leaf, Expression):
    """Its text has digits only."""


class Operator(Leaf):
    """The sign of a comparison."""


class Words(Leaf):
    """The part of a string that is outside braces."""


class String(Leaf, Expression):
    """Its text is all that stands between the quotes."""

    parts: tuple[Words | Expression, ...]


class Group(Node):
    """What one of `GROUPS` gathered, until its parent is built."""

    items: tuple[Node, ...]


def build(rule: str, children: Sequence[Node | None], span: Span) -> Node:
    """The node for a grammar rule. Its children fill the fields in order.

    The last tuple field takes what the rule repeats, and fields that are left over are None.
    """
    made: type[_Record] = Group if rule in GROUPS else CLASSES[rule]
    _, *tuples = made._fields.values()
    values: list[Node | tuple[Node, ...] | None] = []
    at = 0
    for position, is_tuple in enumerate(tuples):
        if is_tuple:
            is_last = not any(tuples[position + 1 :])
            end = at + 1 + (len(children) - len(tuples) if is_last else 0)
            parts = filter(None, children[at:end])
            values.append(
                tuple(x for p in parts for x in (p.items if isinstance(p, Group) else (p,)))
            )
            at = end
        else:
            values.append(children[at] if at < len(children) else None)
            at += 1
    node = made(span, *values)
    assert isinstance(node, Node)
    return node


def every_node(*roots: Node) -> list[Node]:
    """These nodes and all that is inside them, breadth first."""
    found = list(roots)
    for node in found:
        found += node.children
    return found


def span_of(nodes: Sequence[Node]) -> Span:
    """From the start of the first to the end of the last."""
    first, last = nodes[0].span, nodes[-1].span
    return Span(first.source, first.line, first.column, last.end_line, last.end_column)

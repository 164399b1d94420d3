"""Sets lark up for the grammar, and turns its parse trees into syntax nodes."""

from __future__ import annotations

import io
from functools import cache

import lark

from ..base.folders import digest, read_cached, write_cached
from ..base.source import Source, Span
from .grammar import GRAMMAR
from .lexer import Token, just_after
from .nodes import Leaf, Name, Node, Number, Operator, String, build

_CACHE_FORMAT = 1  # raise it when the options in `load_parser` change, or `ParseTree` moves
_LEAVES: dict[str, type[Leaf]] = {"NAME": Name, "NUMBER": Number, "COMPARE": Operator}


class ParseTree(lark.Tree[lark.Token]):
    """A tree that lark cannot change, so that copies of a parser can share it.

    lark inlines a `_rule` or a repetition by appending to its `children` in place. It is given
    a new list that holds the tree itself, and `to_node` does the inlining.
    """

    parts: list[ParseTree | lark.Token | None]

    @property  # type: ignore[override]
    def children(self) -> list[ParseTree | lark.Token | None]:
        """What lark puts in the parent of an inlined rule."""
        return [self]

    @children.setter
    def children(self, parts: list[ParseTree | lark.Token | None]) -> None:
        self.parts = parts


@cache
def load_parser() -> lark.Lark:
    """Building the parser is slow, so it is kept in the user's private cache."""
    name = f"parser-{_CACHE_FORMAT}-{lark.__version__}-{digest(GRAMMAR.encode())[:24]}"
    if saved := read_cached(name):
        return lark.Lark.load(io.BytesIO(saved))
    parser = lark.Lark(
        GRAMMAR,
        parser="lalr",
        lexer="basic",  # never run: tokens come from lexer.py
        start=["start", "expr"],
        tree_class=ParseTree,
        propagate_positions=bool,  # layout tokens are empty, so spans leave them out
    )
    parser.save(file := io.BytesIO())
    write_cached(name, file.getvalue())
    return parser


def to_node(root: ParseTree | lark.Token, source: Source) -> Node:
    """The syntax tree for a parse tree. It does not recurse, since depth is not yet checked."""
    built: list[Node | None] = []
    latest = Span(source, 1, 1, 1, 1)
    # A number marks a tree whose parts are done: they stand in `built` from that position on.
    pending: list[tuple[ParseTree | lark.Token | None, int | None]] = [(root, None)]
    while pending:
        item, first = pending.pop()
        if item is None:
            built.append(None)
        elif isinstance(item, lark.Token):
            token: Token = item.value
            latest = token.span
            if leaf := _LEAVES.get(item):
                built.append(leaf(latest, token.text))
            else:
                built.append(token.node or String(latest, token.text, ()))
        elif first is None:
            if not item.data.startswith("_"):
                pending.append((item, len(built)))
            pending += [(part, None) for part in reversed(item.parts)]
        else:
            if (at := item.meta).empty:
                latest = just_after(latest)
            else:
                latest = Span(source, at.line, at.column, at.end_line, at.end_column)
            built[first:] = [build(str(item.data), built[first:], latest)]
    assert built[0]
    return built[0]

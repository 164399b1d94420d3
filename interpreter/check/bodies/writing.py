"""Checks `writes`, in which a player types a word, and gives a member's title as a Text."""

from __future__ import annotations

from collections.abc import Iterable

from ...base.diagnostics import mistake
from ...loading.bundle import Document
from ...model.expr import YES, Const, ConstantTable, Expr, Local, Lookup, Loop, op
from ...model.tree import Pick
from ...model.types import Kind, Type
from ...syntax import nodes as ast
from ..context import Context
from . import operators

_BOTS_WORDS = ("one", "two", "three")  # for a `writes` that has no list


def anyone_writes(documents: Iterable[Document]) -> bool:
    """Whether a player is ever asked to type."""
    likely = (d for d in documents if "writes" in d.source.text)
    nodes = (node for document in likely for node in ast.every_node(*document.declarations))
    return any(isinstance(node, ast.Writing) for node in nodes)


def title_of(member: Expr, kind: Kind, cx: Context) -> Expr:
    """What players call a member, as a Text."""
    tables, key = cx.checker.tables, (kind, "title as text")
    if key not in tables:
        titles = tuple(
            cx.checker.intern(kind.members[kind.plain(v)].title) for v in range(len(kind.members))
        )
        tables[key] = ConstantTable(titles, Type(cx.checker.text))
    return Lookup(tables[key], member)


def pick(node: ast.Writing, cx: Context) -> Pick:
    """A choice whose options are only what bots may write."""
    text = Type(cx.checker.text)
    words: Expr
    if node.suggestions is None:
        words = Const(tuple(map(cx.checker.intern, _BOTS_WORDS)))
    else:
        pure = cx.inner(pure="a list of words for bots")
        found = operators.loop_items(node.name, node.suggestions, pure)
        words, kind = found.expr, found.type.kind
        if kind.is_finite and not kind.is_player:
            member = Local("member", Type(kind))
            words = Loop("list", member, words, YES, title_of(member, kind, cx), node.span)
        elif kind is not text.kind:
            message = f"Bots cannot take a word from {found.type}."
            hint = 'List words in quotes, as in `["red", "round"]`, or the members of a kind.'
            raise mistake("wrong-type", node.suggestions.span, message, hint)
    not_blank = op("without", op("distinct", words), Const((cx.checker.intern(""),)))
    return Pick(cx.bind(node.name, text), "one", not_blank, node.span, is_typed=True)

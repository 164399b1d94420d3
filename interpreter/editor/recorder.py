"""Keeps what the checker says of each name."""

from __future__ import annotations

from dataclasses import dataclass

from ..base.source import Span
from ..check.context import BROKEN, Context, Meaning
from ..check.listener import Listener
from ..model.types import Kind, Type
from ..syntax import nodes as ast


@dataclass(frozen=True)
class Lookup:
    """What a name meant where it stood."""

    meaning: Meaning | None
    cx: Context
    wanted: Type | None = None
    is_local: bool = False
    binder: ast.Name | None = None  # of a local, unless it is implied, as `it` is


class Recorder(Listener):
    """Of a name that is checked several times, it keeps the last meaning."""

    def __init__(self) -> None:
        self.names: dict[ast.Leaf, Lookup] = {}
        self.holders: dict[ast.Leaf, Lookup] = {}  # for a name after a dot, what is before it
        self.cells: dict[Span, tuple[Kind, int]] = {}
        self.statements: dict[ast.Node, Context] = {}
        # Two locals may have equal meanings, so these go by identity. The values keep them alive.
        self._binders: dict[tuple[int, str, int], Lookup] = {}

    def statement(self, node: ast.Statement, cx: Context) -> None:
        """Keeps the names that the statement can use."""
        self.statements[node] = cx.inner()

    def bound(self, name: ast.Name, meaning: Meaning, cx: Context) -> None:
        """Keeps where a local is introduced."""
        self.names[name] = Lookup(meaning, cx, None, True, name)
        self._binders[id(cx.routine), name.text, id(meaning)] = self.names[name]

    def found(
        self, name: ast.Leaf, meaning: Meaning | None, wanted: Type | None, cx: Context
    ) -> None:
        """Keeps a name's meaning. For an unknown one, it keeps the names that were known."""
        if meaning is None or meaning is BROKEN:
            earlier = self.names.get(name)
            if earlier is None or (earlier.meaning is None and wanted):
                self.names[name] = Lookup(None, cx.inner(), wanted)
            return
        is_local = cx.names.get(name.text) is meaning
        bound = self._binders.get((id(cx.routine), name.text, id(meaning))) if is_local else None
        self.names[name] = Lookup(meaning, cx, wanted, is_local, bound.binder if bound else None)

    def field(self, holder: Meaning, name: ast.Name, cx: Context) -> None:
        """Keeps what stands before the dot."""
        self.holders[name] = Lookup(holder, cx)

    def cell(self, span: Span, kind: Kind, value: int) -> None:
        """Keeps the member that a cell names."""
        self.cells[span] = kind, value

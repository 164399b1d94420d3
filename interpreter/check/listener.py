"""How an editor learns what the checker makes of each name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..base.source import Span
from ..model.types import Kind, Type
from ..syntax import nodes as ast

if TYPE_CHECKING:
    from .context import Context, Meaning


class Listener:
    """Is told of names as they are checked, and ignores them. A context changes after the call."""

    def statement(self, node: ast.Statement, cx: Context) -> None:
        """A statement is about to be checked."""

    def bound(self, name: ast.Name, meaning: Meaning, cx: Context) -> None:
        """A parameter, `let`, loop or choice gives a name its meaning."""

    def found(
        self, name: ast.Leaf, meaning: Meaning | None, wanted: Type | None, cx: Context
    ) -> None:
        """A name was looked up, in a place that wants this type if it is known."""

    def field(self, holder: Meaning, name: ast.Name, cx: Context) -> None:
        """A name follows a dot."""

    def cell(self, span: Span, kind: Kind, value: int) -> None:
        """A table's cell names a member."""

"""The syntax tree. Its shapes are the rules of grammar/rules.lark."""

from __future__ import annotations

from dataclasses import dataclass

from ..base.source import Span


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A grammar rule with its parts, or a leaf with its text.

    Leaves have the kinds `name`, `number` (digits only), `operator` and `words`. A `string` has
    its whole content as `text`, and as parts its `words` and the expressions written in braces.
    """

    kind: str
    span: Span
    parts: tuple[Node | None, ...] = ()
    text: str = ""

    def __getitem__(self, position: int) -> Node:
        part = self.parts[position]
        assert part is not None
        return part

    @property
    def children(self) -> list[Node]:
        return [part for part in self.parts if part is not None]

    def listed(self, position: int) -> list[Node]:
        """The children of an optional part."""
        part = self.parts[position]
        return part.children if part else []

    def is_word(self, word: str) -> bool:
        return self.kind == "name" and self.text == word

"""Files as text, and places in them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property


@dataclass(eq=False)
class Source:
    """One decoded file. `name` is how messages refer to it."""

    name: str
    text: str = field(repr=False)

    @cached_property
    def lines(self) -> list[str]:
        """The text, split at line ends."""
        return self.text.split("\n")


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a file. Lines and columns count from 1; the end column is exclusive."""

    source: Source
    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def source_line(self) -> str:
        """The whole line on which the span starts."""
        lines = self.source.lines
        return lines[self.line - 1] if self.line <= len(lines) else ""

    @property
    def text(self) -> str:
        """The words inside the span, on one line."""
        lines = self.source.lines[self.line - 1 : self.end_line]
        if not lines:
            return ""
        lines[-1] = lines[-1][: self.end_column - 1]
        lines[0] = lines[0][self.column - 1 :]
        return " ".join(line.strip() for line in lines)

    @property
    def prose(self) -> str:
        """The `##` comment directly above. Plain `#` comments may stand among its lines."""
        found: list[str] = []
        for index in range(min(self.line - 1, len(self.source.lines)) - 1, -1, -1):
            line = self.source.lines[index].strip()
            if not line.startswith("#"):
                break
            if line.startswith("##"):
                found.append(line[2:].strip() or "\n\n")
        return " ".join(reversed(found)).replace(" \n\n ", "\n\n").strip()

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

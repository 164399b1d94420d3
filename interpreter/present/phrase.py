"""Styled words, as plain data. Whatever a rulebook or a player wrote stays text, never markup."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

# A style is any of "bold", "italic" and "reverse" and a colour, with spaces between.
ACCENT, FAINT, WARNING, GOOD = "#e5c07b", "#8a93a3", "#ff8787", "#87d787"
Run = tuple[str, str]  # words, and their style


@dataclass(init=False, slots=True)
class Phrase:
    """Runs of words, each in one style. `style` lies under that of each part."""

    runs: tuple[Run, ...]
    _plain: str | None = field(repr=False, compare=False)  # a layout measures it again and again

    def __init__(self, *parts: str | Run | Phrase, style: str = "") -> None:
        runs: list[Run] = []
        for part in parts:
            if isinstance(part, Phrase):
                runs += part.runs
            elif isinstance(part, str):
                runs += [(part, "")] if part else []
            elif part[0]:
                runs.append((part[0], part[1].strip()))
        if style:
            runs = [(words, f"{style} {own}".strip()) for words, own in runs]
        self.runs, self._plain = tuple(runs), None

    @property
    def plain(self) -> str:
        """The words, without their styles."""
        if self._plain is None:
            self._plain = "".join([words for words, _ in self.runs])
        return self._plain

    def before(self, length: int) -> Phrase:
        """Its first so many characters."""
        runs: list[Run] = []
        for words, style in self.runs:
            runs.append((words[: max(length, 0)], style))
            length -= len(words)
        return Phrase(*runs)

    def __bool__(self) -> bool:
        return bool(self.runs)


def joined(phrases: Iterable[str | Phrase], between: str = ", ") -> Phrase:
    """The phrases in a row."""
    return Phrase(*[part for phrase in phrases for part in (between, phrase)][1:])

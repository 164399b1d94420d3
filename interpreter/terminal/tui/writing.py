"""The form on the full screen, for a word that is typed and not chosen from a list."""

from __future__ import annotations

from rich.console import Console
from rich.text import Text

from ...base.text import printable
from ...present.forms.form import Form
from ...present.phrase import ACCENT, FAINT
from ..render.boards import Drawing
from ..render.styles import text_of
from .form import Pointer


class Writer(Pointer):
    """A line of typing. While `is_typing`, letters are text and not the table's commands."""

    def __init__(self, form: Form) -> None:
        super().__init__(form)
        self.line, self.is_typing = "", True

    def type(self, text: str) -> None:
        """Adds typed or pasted text. One letter too many is kept, so that the game refuses it."""
        self.line = (self.line + printable(text))[: self.form.longest_word + 1]

    def press(self, key: str, drawings: list[Drawing]) -> bool:
        """Whether the key meant anything."""
        if key == "escape" or (key == "enter" and not self.is_typing):
            self.is_typing = not self.is_typing
        elif key == "enter":
            self.form.fill(self.line)
        elif key == "backspace" and self.is_typing:
            self.line = self.line[:-1]
        else:
            return False
        return True

    def keys(self) -> list[tuple[str, str, str]]:
        """The keys that matter, for the foot of the screen."""
        if self.is_typing:
            return [("enter", "Enter", "send"), ("escape", "Esc", "use the other keys")]
        return [("enter", "Enter", "type")]

    def lines(self, console: Console, width: int, most: int, drawings: list[Drawing]) -> list[Text]:
        """The prompt, and the line so far."""
        cursor = (" ", "reverse") if self.is_typing else ("  (Enter to type)", FAINT)
        line = Text.assemble(("> ", ACCENT), self.line, cursor).wrap(console, width)
        prompt = text_of(self.form.title(), style="bold").wrap(console, width)
        return [*prompt[: max(most - len(line), 1)], *line]

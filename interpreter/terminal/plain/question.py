"""A form's question, as the plain table prints it."""

from __future__ import annotations

from itertools import groupby

from rich.columns import Columns
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from ...present.forms.choices import Choice
from ...present.forms.form import Form
from ...present.phrase import ACCENT, FAINT
from ...present.theme import reason
from ..render import panels
from ..render.styles import text_of
from . import typed

_LISTED_WHOLE = 16  # choices; more go in columns, without their notes
_HOW = {
    "several": "Type their numbers on one line, as in 1 1 3.",
    "order": "Type their numbers in order, as in 2 1 3.",
    "split": "Type number=share, as in 1=3 2=5. A number alone takes all that is left.",
}


class _Hanging:
    """Numbered lines, which run on under their words."""

    def __init__(self, rows: list[Text]) -> None:
        self.rows = rows

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for row in self.rows:
            yield from panels.hung(console, row, 5, options.max_width)


def question_lines(form: Form) -> list[RenderableType]:
    """The prompt, the choices, and how to answer."""
    parts: list[RenderableType] = [*map(text_of, form.facts()), text_of(form.title(), style="bold")]
    if form.longest_word:
        return [*parts, Text("Type it. Commands take a slash here, as in /hint or /quit.", FAINT)]
    if so_far := form.so_far():
        parts.append(text_of(so_far))
    if form.is_range:
        return [*parts, Text(f"Type a number {form.range_words()}.", FAINT)]
    choices = typed.numbered(form)
    brief = len(choices) > _LISTED_WHOLE
    squares = [choice for choice in choices if choice.is_square]
    if form.scene and not form.gathers and len(squares) > 2 * _LISTED_WHOLE:
        parts.append(
            Text(f"Type a place, such as {squares[len(squares) // 2].label.plain}.", FAINT)
        )
        choices = [choice for choice in choices if not choice.is_square]
    for title, group in groupby(choices, lambda choice: choice.group):
        rows = [_row(form, choice, brief) for choice in group]
        parts += [text_of(" ", title, style=FAINT)] * bool(title)
        parts.append(Columns(rows, equal=True, column_first=True) if brief else _Hanging(rows))
    if form.field is None:
        blocked = [choice for choice in form.choices() if choice.blocked]
        notes = [Text(f"     {c.label.plain}: {reason(c.blocked or '')}", FAINT) for c in blocked]
        parts += [_Hanging(notes)] * bool(notes)
    elif form.gathers:
        parts.append(text_of(form.progress(), (f". {_HOW[form.gathers]}", FAINT)))
    return parts


def _row(form: Form, choice: Choice, brief: bool) -> Text:
    row = text_of((f"{choice.key:>3}) ", ACCENT), choice.label)
    if form.field and form.gathers == "several" and choice.does == "add":
        left = form.field["options"].count(choice.piece) - form.chosen.count(choice.piece)
        row.append(f" ({left})" if left > 1 else "", FAINT)
    if choice.aside and not brief:
        row.append(text_of(" (", choice.aside, ")"))
    if choice.about and not brief:
        row.append(f"  {form.theme.words(choice.about).plain}", FAINT)
    return row

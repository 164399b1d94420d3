"""The form on the full screen: a list of choices with a cursor, for keyboard and mouse."""

from __future__ import annotations

from collections.abc import Mapping

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from ...machine.data import Move
from ...present.form import Choice, Form
from ...present.phrase import ACCENT, FAINT, GOOD, Phrase
from ...present.theme import reason
from ..render.boards import Drawing
from ..render.panels import hung
from ..render.styles import text_of

_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_STEPS = {
    "right": 1,
    "plus": 1,
    "left": -1,
    "minus": -1,
    "shift+right": 10,
    "shift+left": -10,
    "end": 10**9,
    "home": -(10**9),
}


def _clickable(text: Text, row: int, step: int = 0) -> Text:
    text.stylize(Style(meta={"row": row, "step": step}))
    return text


class Pointer:
    """A Form, and where the cursor is in it. Its methods raise IllegalMove as the Form's do."""

    def __init__(self, form: Form) -> None:
        self.form, self.row = form, 0
        self.choices: list[Choice] = []
        self._step: object = None
        self._digits, self._is_aimed = "", False
        self.settle()

    def settle(self) -> None:
        """Follows the form, after it has changed."""
        form, was = self.form, self.choices[self.row] if self.choices else None
        self.choices = form.choices()
        if (step := tuple(form.partial)) != self._step:
            self._step, self._digits, self.row, self._is_aimed = step, "", 0, False
        elif was:
            same = [
                n for n, c in enumerate(self.choices) if (c.does, c.value) == (was.does, was.value)
            ]
            self.row = same[0] if same else 0

    @property
    def choice(self) -> Choice | None:
        """The choice under the cursor."""
        return self.choices[self.row] if self.choices else None

    def places(self, drawing: Drawing) -> dict[str, int]:
        """The choices that are places on this board, each with its row."""
        field = self.form.field
        if field and field["name"] == "column" and field["form"] == "one" and drawing.board["size"]:
            rows = {choice.label.plain: row for row, choice in enumerate(self.choices)}
            tops = {
                place: str(int(x) + 1)
                for place, (x, y) in drawing.occupants.points.items()
                if y == 0
            }
            return {place: rows[column] for place, column in tops.items() if column in rows}
        if field is None or field["kind"] not in drawing.occupants.kinds:
            return {}
        offered = ((row, c.piece) for row, c in enumerate(self.choices) if not c.blocked)
        return {place: row for row, place in offered if isinstance(place, str)}

    def click(self, drawing: Drawing, place: str) -> None:
        """Where a column is being chosen, any square of it will do."""
        places, points = self.places(drawing), drawing.occupants.points
        if self.form.field and self.form.field["kind"] not in drawing.occupants.kinds:
            place = next((top for top in places if points[top][0] == points[place][0]), place)
        if place in places:
            self.activate(places[place])

    def place(self, drawing: Drawing) -> str | None:
        """The place on this board that is under the cursor, if one is."""
        return next((p for p, row in self.places(drawing).items() if row == self.row), None)

    def _grid(self, drawings: list[Drawing]) -> Drawing | None:
        """The grid on which one square is being chosen, if one is."""
        field = self.form.field
        grids = (d for d in drawings if d.is_regular and field and field["form"] == "one")
        grid = next((d for d in grids if self.places(d)), None)
        if grid and not self._is_aimed:
            places, self._is_aimed = self.places(grid), True
            self.row = places[grid.middle(places)]
        return grid

    def aim(self, drawing: Drawing) -> None:
        """Lights the legal places, and puts the cursor on one."""
        self._grid([drawing])
        drawing.lit, drawing.cursor = self.places(drawing), self.place(drawing)

    def suggest(self, value: Move) -> None:
        """Puts the cursor on a hint's next step."""
        field = self.form.field
        if self.form.decision["actions"] and isinstance(value, Mapping):
            value = value.get(field["name"] if field else "action")
        self.row = next((n for n, c in enumerate(self.choices) if c.value == value), self.row)

    # Input

    def press(self, key: str, drawings: list[Drawing]) -> bool:
        """Whether the key meant anything."""
        form, choice = self.form, self.choice
        if choice is None:
            return False
        if not key.isdigit():
            self._digits = ""
        grid = self._grid(drawings)
        if key in _DIRECTIONS and grid:
            places = self.places(grid)
            self.row = places[grid.toward(self.place(grid) or "", *_DIRECTIONS[key], places)]
        elif key in _STEPS and choice.does == "add":
            self._set_copies(form.chosen.count(choice.piece) + _STEPS[key])
        elif key in _DIRECTIONS:
            self.row = (self.row + sum(_DIRECTIONS[key])) % len(self.choices)
        elif key in ("plus", "minus"):  # for squares that the arrows cannot reach
            self.row = (self.row + _STEPS[key]) % len(self.choices)
        elif key in ("home", "end"):
            self.row = 0 if key == "home" else len(self.choices) - 1
        elif key in ("enter", "space"):
            self.activate(self.row)
        elif key == "backspace" and form.chosen:
            form.gather(form.chosen[:-1])
        elif key in ("escape", "backspace"):
            form.back()
        elif key.isdigit() and key.isascii() and (not grid or choice.label.plain.isdigit()):
            self._digit(key)
        else:
            return False
        self.settle()
        return True

    def activate(self, row: int, step: int = 0) -> None:
        """`step` is from a click on a row's plus or minus."""
        form, self.row = self.form, min(row, len(self.choices) - 1)
        choice = self.choices[self.row]
        if step:
            self._set_copies(form.chosen.count(choice.piece) + step)
        elif choice.does == "add" and self._is_ticked and choice.value in form.chosen:
            self._set_copies(0)
        elif choice.does == "add" and not any(
            c.does == "add" and not c.blocked for c in self.choices
        ):
            self.row = len(self.choices) - 1
        else:
            form.take(choice)
            if choice.does == "add":
                self.settle()
                free = [n for n, c in enumerate(self.choices) if not c.blocked]
                self.row = min(free, key=lambda n: (n < row, n), default=row)
        self.settle()

    def _set_copies(self, copies: int) -> None:
        form, value = self.form, self.choices[self.row].piece
        assert form.field is not None
        held = form.chosen.count(value)
        most = held + form.field["high"] - len(form.chosen)
        if form.field["form"] != "split":
            most = min(most, form.field["options"].count(value))
        copies = max(min(copies, most), 0)
        others = [item for item in form.chosen if item != value]
        form.gather(
            form.chosen + [value] * (copies - held) if copies >= held else others + [value] * copies
        )

    def _numbers(self) -> list[str]:
        """What to type for each row. Numbers and a die's pips stand for themselves."""
        field, labels = self.form.field, [choice.label.plain for choice in self.choices]
        if field and self.form.theme.is_die(field["kind"]) and not self.form.whole:
            faces = ["0" if c.does == "done" else str(c.piece) for c in self.choices]
            labels = faces if len(set(faces)) == len(faces) else labels
        if all(label.isdigit() for label in labels):
            return labels
        return [str(row + 1) for row in range(len(labels))]

    def _digit(self, digit: str) -> None:
        form, numbers = self.form, self._numbers()
        if self.form.gathers == "split" and self.choices[self.row].does == "add":
            self._digits = (self._digits + digit)[-7:]
            return self._set_copies(int(self._digits))
        longer = self._digits + digit
        self._digits = longer if any(n.startswith(longer) for n in numbers) else digit
        if self._digits in numbers:
            self.row = numbers.index(self._digits)
            if all(len(number) == 1 for number in numbers) and not form.sent:
                self._digits = ""
                self.activate(self.row)

    @property
    def _is_ticked(self) -> bool:
        """Whether some of several different things are being chosen, as on a check list."""
        options = self.form.field["options"] if self.form.field else []
        return self.form.gathers == "several" and len(set(options)) == len(options)

    # Drawing

    def keys(self) -> list[tuple[str, str, str]]:
        """The keys that matter at this step, for the foot of the screen."""
        if self.form.gathers == "split":
            return [("right", "←→ or digits", "share")]
        if self._is_ticked:
            return [("enter", "↑↓ Enter", "tick"), ("escape", "Esc", "clear")]
        if self.form.gathers:
            return [("enter", "Enter", "add"), ("left", "←", "remove")]
        back = [("escape", "Esc", "back")] * bool(self.form.partial)
        return [("enter", "↑↓ Enter", "choose"), *back]

    def lines(self, console: Console, width: int, most: int, drawings: list[Drawing]) -> list[Text]:
        """The form in at most `most` lines: its title, the choices and a note on one."""
        form, choice = self.form, self.choice
        head = [Phrase(form.title(), style="bold"), form.so_far()]
        head += [form.progress(listed=False)] if form.gathers else []
        top = [line for text in head if text for line in text_of(text).wrap(console, width)][
            : most - 2
        ]
        if choice and self._grid(drawings):
            here = text_of(("▸ ", ACCENT), choice.label, ("  arrows and Enter, or click", FAINT))
            return [*top, _clickable(here, self.row)]
        needed = sum(1 + (cell_len(c.label.plain) > width - 4) for c in self.choices[:9])
        roomy = max(most - len(top) - min(needed, 8), 1 if most - len(top) > 3 else 0)
        notes = {c.about or c.blocked or "" for c in self.choices if c.does != "done"}
        notes = {c.about for c in self.choices} if form.gathers else notes
        kept = max(min(max(-(-len(n) * 11 // 10 // width) for n in notes or [""]), roomy, 4), 0)
        note = list(_note(form, choice).wrap(console, width)) if choice else []
        foot = (note + [Text()] * kept)[:kept]  # of one height, so that the rows keep still
        room = max(most - len(top) - len(foot), 1)
        return [*top, *self._window(console, width, room), *foot]

    def _window(self, console: Console, width: int, room: int) -> list[Text]:
        """Short choices go in columns if they would not fit in one."""
        count, numbers = len(self.choices), self._numbers()
        widest = max((cell_len(choice.label.plain) for choice in self.choices), default=0)
        size = widest + len(str(count)) + 5
        columns = 1 if count <= room or self.form.gathers else max(width // size, 1)
        columns = min(columns, -(-count // room) or 1)
        page = room * columns
        if count > page and room > 1:
            room, page = room - 1, page - columns
        first = (
            self.row // page * page
            if columns > 1
            else max(min(self.row - room // 2, count - room), 0)
        )
        shown = range(first, min(first + page, count))
        tall = -(-len(shown) // columns)
        if columns == 1 and not self.form.gathers:
            entries = [
                (self._entry(row, numbers[row], width), len(numbers[-1]) + 3) for row in shown
            ]
            wrapped = [
                line for entry, indent in entries for line in hung(console, entry, indent, width)
            ]
            if count <= page and len(wrapped) <= room:
                return wrapped
        lines = [Text() for _ in range(tall)]
        for row in shown:
            entry = self._entry(row, numbers[row], min(widest, width - 20))
            entry.truncate(width // columns, overflow="ellipsis", pad=True)
            lines[(row - first) % tall].append_text(entry)
        if count > page:
            more = Text(f"  ↓ {count - len(shown)} more", FAINT)
            more.stylize(Style(meta={"turn": shown.stop % count}))
            lines.append(more)
        return lines

    def _entry(self, row: int, number: str, widest: int) -> Text:
        form, choice, here = self.form, self.choices[row], row == self.row
        unnumbered = form.gathers == "split" or number == choice.label.plain
        number = "" if unnumbered else f"{number:>{len(str(len(self.choices)))}}) "
        label = (
            Text(choice.label.plain, FAINT)
            if choice.blocked and choice.does != "add"
            else text_of(choice.label)
        )
        if choice.blocked and choice.does == "action":
            label.append(" (not now)")
        if here:
            label.stylize("bold reverse")
        tick = "[x] " if choice.value in form.chosen else "[ ] "
        tick *= self._is_ticked and choice.does == "add"
        entry = Text.assemble(("▸" if here else " ", ACCENT), (number, ACCENT), (tick, GOOD), label)
        if choice.does != "add" or form.field is None or tick:
            return _clickable(entry, row)
        entry.truncate(widest + len(number) + 1, overflow="ellipsis", pad=True)
        entry, held = _clickable(entry, row), form.chosen.count(choice.piece)
        if form.field["form"] == "order":
            turns = [f"#{n}" for n, item in enumerate(form.chosen, 1) if item == choice.value]
            return entry.append(f"  {' '.join(turns)}", GOOD)
        minus, plus = (_clickable(Text(s, FAINT), row, n) for s, n in ((" [-]", -1), ("[+] ", 1)))
        if self.form.gathers == "split":
            after = Text("█" * -(-held * 8 // max(form.field["high"], 1)), GOOD)
        else:
            after = Text(f"of {form.field['options'].count(choice.piece)}", FAINT)
        return Text.assemble(
            entry, minus, (f"{held:^5,}", f"bold {GOOD}" if held else ""), plus, after
        )


def _note(form: Form, choice: Choice) -> Text:
    blocked = choice.blocked if choice.does == "action" or form.chosen else None
    words = reason(blocked) if blocked and choice.does != "add" else choice.about
    return Text(form.theme.words(words).plain, f"italic {FAINT}")

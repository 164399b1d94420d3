"""The form on the full screen: a list of choices with a cursor, for keyboard and mouse."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise

from rich.cells import cell_len
from rich.console import Console, OverflowMethod
from rich.style import Style
from rich.text import Text

from ...machine.data import Move
from ...machine.errors import IllegalMove
from ...present.forms.choices import Choice, safest
from ...present.forms.form import Form
from ...present.phrase import ACCENT, FAINT, GOOD, Phrase
from ...present.theme import reason
from ..render.boards import Drawing
from ..render.panels import hung
from ..render.styles import text_of

_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_ALL = 10**9
_ENOUGH = 6  # rows of choices, for which the form takes room from the panels
_STEPS = {
    "right": 1,
    "plus": 1,
    "left": -1,
    "minus": -1,
    "shift+right": 10,
    "shift+left": -10,
    "end": _ALL,
    "home": -_ALL,
}


def _clickable(text: Text, row: int, step: int = 0) -> Text:
    text.stylize(Style(meta={"row": row, "step": step}))
    return text


class Pointer:
    """A Form, and where the cursor is in it. Its methods raise IllegalMove as the Form's do."""

    def __init__(self, form: Form) -> None:
        self.form, self.row = form, 0
        self.choices: list[Choice] = []
        self.typed = ""  # the digits or the place's name so far
        self.is_shown = True  # the cursor is hidden at first, where every choice is a plunge
        self._step: object = None
        self._is_aimed = False
        self.settle()

    def settle(self) -> None:
        """Follows the form, after it has changed."""
        form, was = self.form, self.choices[self.row] if self.choices else None
        self.choices = form.choices()
        if (step := tuple(form.partial)) != self._step:
            self._step, self.typed, self._is_aimed = step, "", False
            self._start()
        elif was:
            same = [
                n for n, c in enumerate(self.choices) if (c.does, c.value) == (was.does, was.value)
            ]
            if same:
                self.row = same[0]
            else:
                self._start()

    def _start(self) -> None:
        row = 0 if self.form.gathers else safest(self.choices)
        first = next((n for n, choice in enumerate(self.choices) if not choice.blocked), 0)
        self.row, self.is_shown = first if row is None else row, row is not None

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
        """Any square of a column will do for it. At a menu, a place chooses its action too."""
        form, kinds = self.form, drawing.occupants.kinds
        if action := form.action_that_offers(
            lambda f: f["kind"] in kinds and place in f["options"]
        ):
            form.take(action)
            self.settle()
        places, points = self.places(drawing), drawing.occupants.points
        if self.form.field and self.form.field["kind"] not in drawing.occupants.kinds:
            place = next((top for top in places if points[top][0] == points[place][0]), place)
        if place in places and not form.sent:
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
        self.is_shown = self._is_aimed = True

    # Input

    def takes_letter(self, letter: str, drawings: list[Drawing]) -> bool:
        """Whether a letter begins the name of a square on offer, and so is not a command."""
        return any(name.startswith(letter) for name in self._squares(drawings))

    def _squares(self, drawings: list[Drawing]) -> dict[str, int]:
        """The places on offer that have names such as `e4`, each with its row."""
        grid = self._grid(drawings)
        rows = self.places(grid).values() if grid else ()
        return {self.choices[r].label.plain.lower(): r for r in rows if self.choices[r].is_square}

    def press(self, key: str, drawings: list[Drawing]) -> bool:
        """Whether the key meant anything."""
        form, choice = self.form, self.choice
        if choice is None:
            return False
        typed, self.typed = self.typed, ""
        grid, squares = self._grid(drawings), self._squares(drawings)
        is_digit = key.isascii() and key.isdigit()
        if key == "backspace" and typed and not form.gathers:
            self._type(typed[:-1], squares)
        elif key == "escape" and typed:
            pass
        elif key == "enter" and typed and form.gathers != "split":
            self.activate(self._typed_row(typed, squares))
        elif len(key) == 1 and key.islower() and typed in squares:  # as in `e2e4`
            self.activate(squares[typed])
            if not form.sent and self.takes_letter(key, drawings):
                self.typed = key
        elif len(key) == 1 and key.isalpha() and self.takes_letter(key, drawings):
            self.typed = key
        elif is_digit and typed[:1].isalpha():
            self._type(typed + key, squares)
        elif key == "minus" and form.is_number and any(c.key[0] == "-" for c in self.choices):
            self.typed = "-"
        elif is_digit and (not grid or self._is_keyed(key)):
            self._digit(typed, key)
        elif not self.is_shown and (key == "enter" or key in _DIRECTIONS):
            self.is_shown = True
        elif not self._steer(key, grid):
            return False
        self.settle()
        return True

    def _steer(self, key: str, grid: Drawing | None) -> bool:
        form, choice, count = self.form, self.choices[self.row], len(self.choices)
        if key in _DIRECTIONS and grid:
            places = self.places(grid)
            here = self.place(grid)
            self.row = places[
                grid.toward(here, *_DIRECTIONS[key], places) if here else grid.middle(places)
            ]
        elif key in _STEPS and choice.does == "add":
            self._set_copies(form.chosen.count(choice.piece) + _STEPS[key])
        elif form.is_range and (step := {**_STEPS, "up": 1, "down": -1}.get(key)):
            self.row = max(min(self.row + step, count - 1), 0)
        elif key in _DIRECTIONS:
            self.row = (self.row + sum(_DIRECTIONS[key])) % count
        elif key in ("plus", "minus"):  # for squares that the arrows cannot reach
            self.row = (self.row + _STEPS[key]) % count
        elif key in ("home", "end"):
            self.row = 0 if key == "home" else count - 1
        elif key == "enter" or (key == "space" and choice.does == "add"):
            self.activate(self.row)
        elif key == "backspace" and form.chosen:
            form.gather(form.chosen[:-1])
        elif key in ("escape", "backspace"):
            form.back()
        else:
            return False
        return True

    def activate(self, row: int, step: int = 0) -> None:
        """`step` is from a click on a row's plus or minus."""
        form, self.row = self.form, min(row, len(self.choices) - 1)
        choice, self.is_shown = self.choices[self.row], True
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
        held, is_greedy = form.chosen.count(value), copies >= _ALL
        most = held + form.field["high"] - len(form.chosen)
        if form.field["form"] != "split":
            most = min(most, form.field["options"].count(value))
        if copies > held and (why := self.choices[self.row].blocked):
            raise IllegalMove(why)
        copies = max(min(copies, most), 0)
        others = [item for item in form.chosen if item != value]
        if copies <= held:
            return form.gather(others + [value] * copies)
        legal, most = held, copies  # "all that is left" stops at the most that the rules allow
        while legal < most:
            trial = copies if most == copies else (legal + most + 1) // 2
            try:
                form.gather(form.chosen + [value] * (trial - legal))
                legal = trial
            except IllegalMove:
                if not is_greedy:
                    raise
                most = trial - 1

    def _is_keyed(self, digit: str) -> bool:
        """On a board, only Pass and the columns have keys."""
        named = (c for c in self.choices if c.does == "pass" or c.label.plain == c.key)
        return any(choice.key.startswith(digit) for choice in named)

    def _digit(self, typed: str, digit: str) -> None:
        keys, longer = [choice.key for choice in self.choices], typed + digit
        if self.form.gathers == "split" and self.choices[self.row].does == "add":
            self._set_copies(int(longer[-7:]))
            self.typed = longer[-7:]
        elif all(len(key) == 1 for key in keys) or (
            longer == "0" and not self.form.is_number and "0" in keys
        ):
            self.activate(self._typed_row(digit, {}))
        else:
            goes_on = self.form.is_number or any(key.startswith(longer) for key in keys)
            self._type(longer[:20] if goes_on else digit, {})

    def _type(self, typed: str, squares: dict[str, int]) -> None:
        self.typed = typed
        with suppress(IllegalMove):
            self.row, self.is_shown = self._typed_row(typed, squares), True

    def _typed_row(self, typed: str, squares: dict[str, int]) -> int:
        rows = squares | {choice.key: row for row, choice in enumerate(self.choices)}
        if typed in rows:
            return rows[typed]
        if self.form.is_number:
            raise IllegalMove(f"Choose a number {self.form.range_words()}.")
        raise IllegalMove(f"{typed} is not lit." if squares else f"There is no choice {typed}.")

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
        back = [("escape", "Esc", "back")] * self.form.is_begun
        if self.form.is_range:
            return [("enter", "digits Enter", "choose"), *back]
        return [("enter", "↑↓ Enter", "choose"), *back]

    def _head(self, console: Console, width: int) -> list[Text]:
        form = self.form
        head = [Phrase(form.title(), style="bold"), form.so_far()]
        head += [form.progress(listed=False)] if form.gathers else []
        return [line for text in head if text for line in text_of(text).wrap(console, width)]

    def lines_with_texts(self, console: Console, width: int) -> list[Text]:
        """The title, and each choice with all of its text."""
        lines = self._head(console, width)
        for row, choice in enumerate(self.choices):
            entry = self._entry(row, width)
            note = Text() if choice.blocked and row != self.row else _note(self.form, choice)
            whole = Text.assemble(entry, ": " * bool(note), _clickable(note, row))
            lines += hung(console, whole, len(str(len(self.choices))) + 3, width)
        return lines

    def lines(self, console: Console, width: int, most: int, drawings: list[Drawing]) -> list[Text]:
        """The title, the choices and a note on one. It goes over `most` lines to show a few."""
        form, choice = self.form, self.choice
        top = self._head(console, width)[: most + 2]
        if choice and (self._grid(drawings) or form.is_range):
            return [*top, *self._entry_line(choice, console, width, bool(self._squares(drawings)))]
        needed = sum(1 + (_length(c) > width - 4) for c in self.choices[:9])
        is_read = form.field and not form.gathers
        needed = min(needed, _ENOUGH) if is_read else needed
        texts = (len(textwrap.wrap(c.about, width)) for c in self.choices if is_read)
        wanted = len(top) + min(needed, _ENOUGH) + max(texts, default=1)
        most = max(most, min(wanted, most + _ENOUGH))
        roomy = max(most - len(top) - min(needed, 8), 1 if most - len(top) > 3 else 0)
        notes = {
            note for c in self.choices if c.does != "done" for note in (c.about, c.blocked or "")
        }
        notes = {c.about for c in self.choices} if form.gathers else notes
        kept = min(max(len(textwrap.wrap(n, width)) for n in notes or [""]), roomy, 5)
        note = list(_note(form, choice).wrap(console, width)) if choice and self.is_shown else []
        if len(note) > kept > 0:
            note[kept - 1].truncate(width - 2)
            note[kept - 1].append(" …", FAINT)
        foot = (note + [Text()] * kept)[:kept]  # of one height, so that the rows keep still
        if self.typed and form.gathers != "split":
            foot = [Text.assemble(("> ", ACCENT), self.typed, ("  then Enter", FAINT)), *foot[1:]]
        elif not foot and any(len(c.key) > 1 for c in self.choices):
            foot = [Text("Type a number, then Enter.", FAINT)]
        room = max(most - len(top) - len(foot), 1)
        return [*top, *self._window(console, width, room), *foot]

    def _entry_line(self, choice: Choice, console: Console, width: int, named: bool) -> list[Text]:
        """In place of a list: the place or number that Enter would choose, and how to change it."""
        how = "arrows or click, then Enter"
        if named or self.form.is_range:
            how = (
                "type it, or use the arrows"
                if named
                else f"type a number {self.form.range_words()}"
            )
        words = Phrase((self.typed, "bold"), (" ", "reverse")) if self.typed else choice.label
        here = text_of(("▸ ", ACCENT), words, (f"  {how}", FAINT))
        lines = list(_clickable(here, self.row).wrap(console, width))
        passes = (n for n, other in enumerate(self.choices) if other.does == "pass")
        return lines + [self._entry(row, width) for row in passes]

    def _window(self, console: Console, width: int, room: int) -> list[Text]:
        """Short choices go in columns if they would not fit in one."""
        count, titles = len(self.choices), self._group_titles()
        widest = max((cell_len(choice.label.plain) for choice in self.choices), default=0)
        if titles and count + len(titles) <= room:
            lines = []
            for row in range(count):
                lines += [titles[row]] if row in titles else []
                lines.append(self._entry(row, min(widest, width - 20)))
            return lines
        margin = min(max((title.cell_len + 1 for title in titles.values()), default=0), width // 3)
        size = margin + widest + len(str(count)) + 5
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
        if columns == 1 and not self.form.gathers and not titles:
            entries = [(self._entry(row, width), len(str(count)) + 3) for row in shown]
            wrapped = [
                line for entry, indent in entries for line in hung(console, entry, indent, width)
            ]
            if count <= page and len(wrapped) <= room:
                return wrapped
        lines = [Text() for _ in range(tall)]
        overflow: OverflowMethod = "crop" if self.form.gathers == "split" else "ellipsis"  # a bar
        for row in shown:
            entry = text_of(self.choices[row].group) if row == first else titles.get(row, Text())
            entry.truncate(margin, overflow="ellipsis", pad=True)
            entry = Text.assemble(entry, self._entry(row, min(widest, width - margin - 13)))
            entry.truncate(width // columns, overflow=overflow, pad=True)
            lines[(row - first) % tall].append_text(entry)
        if count > page:
            more = Text(f"  {'↓' if shown.stop < count else '↑'} {count - len(shown)} more", FAINT)
            more.stylize(Style(meta={"turn": shown.stop % count}))
            lines.append(more)
        return lines

    def _group_titles(self) -> dict[int, Text]:
        """The title of each group, by its first row."""
        groups = [Phrase(), *(choice.group for choice in self.choices)]
        starts = ((row, now) for row, (was, now) in enumerate(pairwise(groups)) if now != was)
        return {row: text_of(title, style=FAINT) for row, title in starts if title}

    def _entry(self, row: int, widest: int) -> Text:
        form, choice, here = self.form, self.choices[row], row == self.row and self.is_shown
        unnumbered = form.gathers == "split" or choice.key == choice.label.plain.replace(",", "")
        number = "" if unnumbered else f"{choice.key:>{1 + (len(self.choices) > 10)}}) "
        label = (
            Text(choice.label.plain, FAINT)
            if choice.blocked and (choice.does != "add" or choice.piece not in form.chosen)
            else text_of(choice.label)
        )
        if choice.blocked and choice.does == "action":
            label.append(" (not now)")
        if here:
            label.stylize("bold reverse")
        tick = "[x] " if choice.value in form.chosen else "[ ] "
        tick *= self._is_ticked and choice.does == "add"
        entry = Text.assemble(("▸" if here else " ", ACCENT), (number, ACCENT), (tick, GOOD), label)
        if choice.aside and choice.does != "add":
            entry.append(text_of(" (", choice.aside, ")", style=FAINT))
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


def _length(choice: Choice) -> int:
    return cell_len(choice.label.plain + f" ({choice.aside.plain})" * bool(choice.aside))


def _note(form: Form, choice: Choice) -> Text:
    blocked = choice.blocked if choice.does == "action" or form.chosen else None
    words = reason(blocked) if blocked and choice.does != "add" else choice.about
    return Text(form.theme.words(words).plain, f"italic {FAINT}")

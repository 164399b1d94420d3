"""A decision being filled in, a parameter at a time. Both tables put their questions through it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, Protocol

from ..base.text import capitalised
from ..machine.data import DecisionData, Item, Move, Value, items_of
from ..machine.errors import IllegalMove
from .data import Field, Hint
from .phrase import FAINT, Phrase, joined
from .theme import Theme, spoken

_UNWORDED = "Your choice"  # the machine's prompt for a menu that has none


class FormTarget(Protocol):
    """The game, as a form needs it. A refusal is an IllegalMove, in words for the player."""

    def field(self, partial: Mapping[str, Value], chosen: Sequence[Item] = ()) -> Field | None:
        """The next parameter after those in `partial`, or None if there are no more."""

    def submit(self, value: Move, question: str) -> None:
        """Answers. The next snapshot must no longer show that question."""


@dataclass(frozen=True)
class Choice:
    """One line of a form. "value" fills a whole parameter, and "add" adds one piece to it."""

    does: Literal["action", "pass", "value", "add", "done", "send", "back"]
    value: Value
    label: Phrase
    about: str = ""
    blocked: str | None = None

    @property
    def piece(self) -> Item:
        """The one piece or value that it stands for, or None if it is several."""
        items = items_of(self.value)
        return items[0] if len(items) == 1 else None


class Form:
    """The answer to one question, from its first choice until it is `sent`."""

    def __init__(
        self, connection: FormTarget, theme: Theme, decision: DecisionData, question: str
    ) -> None:
        self.connection, self.theme = connection, theme
        self.decision, self.question = decision, question
        self.partial: dict[str, Value] = {}
        self.chosen: list[Item] = []  # the pieces gathered so far for `field`
        self.sent = False
        self.hint: Hint | None = None
        self.reviews = False  # whether an offer is shown whole before it is sent
        self._filled: list[Field] = []
        self.field = self._current()

    @property
    def whole(self) -> list[list[Item]] | None:
        """Every legal selection, if they are few enough to be offered as they are."""
        return self.field["whole"] if self.field and not self.chosen else None

    @property
    def gathers(self) -> str:
        """The field's form ("several", "order" or "split") if its pieces are picked one by one."""
        form = self.field["form"] if self.field else "one"
        return "" if form == "one" or self.whole else form

    @property
    def longest_word(self) -> int:
        """How many characters may be typed, or 0 if the answer is chosen from a list."""
        return self.field.get("longest_word", 0) if self.field else 0

    # What to show

    def title(self) -> Phrase:
        """The prompt, or the action and the parameter that is being filled in."""
        if "action" not in self.partial:
            actions = self.decision["actions"]
            if len(actions) == 1 and list(self.decision["prompt"]) == [_UNWORDED]:
                return self.theme.words(actions[0]["label"] + "?" * self.decision["may_pass"])
            return self.theme.sentence(self.decision["prompt"], you=False)
        action = next(a for a in self.decision["actions"] if a["name"] == self.partial["action"])
        step = spoken(self.field["name"]) if self.field else "is this right?"
        return self.theme.words(f"{action['label']} › {step}")

    def so_far(self) -> Phrase:
        """The earlier parameters, such as one side of an offer."""
        return joined(
            (
                Phrase((f"{spoken(f['name'])}: ", FAINT), self._words(f, self.partial[f["name"]]))
                for f in self._filled
            ),
            " · ",
        )

    def _option(self, field: Field, option: Item) -> Phrase:
        labels = (
            dict(zip(field["options"], field["labels"], strict=False)) if "labels" in field else {}
        )
        label = labels.get(option)
        return self.theme.words(label) if label else self.theme.one(field["kind"], option)

    def _words(self, field: Field, value: Value) -> Phrase:
        if not isinstance(value, list):
            return self._option(field, value)
        return self.theme.several(field["kind"], value, ordered=field["form"] == "order")

    def progress(self, listed: bool = True) -> Phrase:
        """What remains, and what has been gathered: piece by piece if `listed`."""
        field, count = self.field, len(self.chosen)
        assert field is not None
        low, high = field["low"], field["high"]
        if field["form"] == "split":
            wanted = f"{high - count:,} of {high:,} left to share out"
        elif field["form"] == "order":
            wanted = f"{high - count} more to put in order"
        else:
            size = str(low) if low == high else f"{low} to {high}" if low else f"up to {high}"
            wanted = f"choose {size}"
        text = Phrase((wanted.capitalize(), "bold"))
        if not listed:
            return Phrase(text, f" ({count} so far)" * (count > 0 and field["form"] == "several"))
        return Phrase(text, " · so far: ", self._words(field, self.chosen)) if count else text

    def choices(self) -> list[Choice]:
        """What is on offer at this step, including what is blocked."""
        theme, field = self.theme, self.field
        if field is None and self.partial:
            return [
                Choice("send", None, Phrase("Yes, go ahead")),
                Choice("back", None, Phrase("No, change it")),
            ]
        if field is None:
            actions = [
                Choice("action", a["name"], theme.words(a["label"]), a["help"], a["blocked_by"])
                for a in self.decision["actions"]
            ]
            passing = [Choice("pass", None, Phrase("Pass"))] * self.decision["may_pass"]
            return sorted([*actions, *passing], key=lambda choice: choice.blocked is not None)
        kind = field["kind"]
        if self.longest_word:
            return []
        if self.whole:
            return [
                Choice(
                    "value",
                    v,
                    self._words(field, v),
                    theme.about(kind, v[0]) if len(v) == 1 else "",
                )
                for v in self.whole
            ]
        options = list(dict.fromkeys(field["options"]))
        choices = [
            Choice(
                "add" if self.gathers else "value",
                option,
                self._option(field, option),
                theme.about(kind, option),
                None if option in field["addable"] else "no more of these",
            )
            for option in (options[::-1] if kind == "Flag" else options)  # yes comes first
        ]
        if self.gathers:
            label = Phrase("Done" if self.chosen or field["low"] else "None")
            choices.append(Choice("done", None, label, blocked=field["problem"]))
        return choices

    # What to do. Each raises IllegalMove, and changes nothing, if it is not allowed.

    def take(self, choice: Choice) -> None:
        """Acts on one of `choices`."""
        if choice.blocked:
            raise IllegalMove(capitalised(choice.blocked))
        if choice.does == "pass":
            self._send(None)
        elif choice.does == "send":
            self._send(self.partial)
        elif choice.does == "back":
            self.back()
        elif choice.does == "action":
            self._go_on({"action": choice.value})
        elif choice.does == "add":
            self.gather([*self.chosen, choice.piece])
        else:
            self.fill(self.chosen if choice.does == "done" else choice.value)

    def gather(self, chosen: Sequence[Item]) -> None:
        """Replaces the pieces gathered so far."""
        field = self.connection.field(self.partial, chosen)
        assert field is not None
        if field["problem"] and not field["addable"]:
            raise IllegalMove(field["problem"])
        self.field, self.chosen = field, list(chosen)

    def fill(self, value: Value) -> None:
        """Gives the current parameter its value, and sends the answer if that completes it."""
        field = self.field
        assert field is not None
        if not self.decision["actions"]:
            return self._send(value)
        self._go_on({**self.partial, field["name"]: value})
        self._filled.append(field)

    def _go_on(self, partial: dict[str, Value]) -> None:
        field = self.connection.field(partial)
        selections = sum(isinstance(value, list) for value in partial.values())
        if field is None and not (self.reviews and selections > 1):
            return self._send(partial)
        self.partial, self.field, self.chosen = partial, field, []

    def follow_hint(self) -> None:
        """Sends the move that the hint suggested."""
        if self.hint is None:
            raise IllegalMove("Ask for a hint first.")
        self._send(self.hint["value"])

    def _send(self, value: Move) -> None:
        self.connection.submit(value, self.question)
        self.sent = True

    def back(self) -> bool:
        """One step. False if there is nothing to go back on."""
        if not self.chosen and not self.partial:
            return False
        if not self.chosen:
            self.partial.popitem()
            del self._filled[-1:]
        self.chosen = []
        self.field = self._current()
        return True

    def _current(self) -> Field | None:
        if not self.partial and (self.decision["actions"] or self.decision["may_pass"]):
            return None
        return self.connection.field(self.partial, self.chosen)

    def refresh(self, decision: DecisionData) -> None:
        """The game has moved on under the same question. Keeps as much as is still legal."""
        self.decision = decision
        with suppress(IllegalMove):
            self.field = self._current()
            return
        self.partial, self.chosen, self._filled, self.field = {}, [], [], None
        with suppress(IllegalMove):
            self.field = self._current()

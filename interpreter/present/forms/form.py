"""A decision being filled in, a parameter at a time. Both tables put their questions through it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Protocol

from ...base.text import capitalised
from ...machine.data import ActionData, DecisionData, Item, Move, Value
from ...machine.errors import IllegalMove
from ..boards.tilings import drawn_kinds
from ..data import Field, Hint
from ..grouping import option_groups
from ..phrase import FAINT, Phrase, joined
from ..scene import Scene
from ..story.english import addressed
from ..theme import Theme, spoken
from .choices import Choice, keyed_for_person, keyed_for_script
from .fields import FEW
from .reasons import UNEXPLAINED
from .relevant import cards_naming, facts_behind, motion_behind
from .steps import step_question

_UNWORDED, _UNWORDED_MENU = "Your choice", "Choose an action"  # for a menu that has no prompt
_ASIDE = 24  # characters that can follow a choice on its own line


class FormTarget(Protocol):
    """The game, as a form needs it. A refusal is an IllegalMove, in words for the player."""

    def field(self, partial: Mapping[str, Value], chosen: Sequence[Item] = ()) -> Field | None:
        """The next parameter after those in `partial`, or None if there are no more."""

    def submit(self, value: Move, question: str) -> None:
        """Answers. The next snapshot must no longer show that question."""


class Form:
    """The answer to one question, from its first choice until it is `sent`.

    A person's form has the `scene` before them. Its keys stay put, and it skips a step that has
    one option. A script's form has none, and asks everything in a numbering that never changes.
    """

    def __init__(
        self,
        connection: FormTarget,
        theme: Theme,
        decision: DecisionData,
        question: str,
        scene: Scene | None = None,
    ) -> None:
        self.connection, self.theme, self.scene = connection, theme, scene
        self.decision, self.question = decision, question
        self.partial: dict[str, Value] = {}
        self.chosen: list[Item] = []  # the pieces gathered so far for `field`
        self.sent = False
        self.hint: Hint | None = None
        self.reviews = False  # whether an offer is shown whole before it is sent
        self._filled: list[Field] = []
        self._skipped: set[str] = set()  # those of `partial` that the form filled in by itself
        self.field = self._current()
        self._skip_menu()

    def _skip_menu(self) -> None:
        """Goes into the only action. If there is also Pass, that joins the action's options."""
        actions, may_pass = self.decision["actions"], self.decision["may_pass"]
        free = [action for action in actions if not action["blocked_by"]]
        if not self.scene or len(actions if may_pass else free) != 1 or not free:
            return
        if free[0]["parameters"] and "sole" not in free[0]:
            partial: dict[str, Value] = {"action": free[0]["name"]}
            first = self.connection.field(partial)
            is_list = first and first["form"] == "one" and "longest_word" not in first
            if first and (not may_pass or (is_list and first["kind"] != "Number")):
                self._skipped = {"action"}
                self._go_on(partial, may_send=False)

    @property
    def is_begun(self) -> bool:
        """Whether the player has chosen any step of it."""
        return bool(self.partial.keys() - self._skipped)

    @property
    def whole(self) -> list[list[Item]] | None:
        """Every legal selection, if they are few enough to be offered as they are."""
        if not self.field or self.chosen or (self.scene and self.theme.is_die(self.field["kind"])):
            return None
        return self.field["whole"]

    @property
    def is_number(self) -> bool:
        """Whether one number is being chosen, which a person types as itself."""
        field = self.field
        return bool(self.scene and field and (field["kind"], field["form"]) == ("Number", "one"))

    @property
    def is_range(self) -> bool:
        """Whether there are too many numbers to list."""
        options = self.field["options"] if self.field and "labels" not in self.field else []
        return self.is_number and len(options) > FEW

    def range_words(self) -> str:
        """The numbers on offer, as in `from 4 to 99`."""
        assert self.field is not None
        numbers = sorted(n for n in self.field["options"] if isinstance(n, int))
        steps = {after - before for before, after in pairwise(numbers)}
        if len(steps) != 1 or len(numbers) < 3:
            shown = [f"{n:,}" for n in numbers]
            return "among " + ", ".join(
                [*shown[:FEW], "…", shown[-1]] if shown[FEW + 1 :] else shown
            )
        stride = f", in steps of {max(steps):,}" * (steps != {1})
        return f"from {numbers[0]:,} to {numbers[-1]:,}{stride}"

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
        """The prompt, or the action and what it asks next."""
        if "action" not in self.partial:
            actions = self.decision["actions"]
            if len(actions) == 1 and list(self.decision["prompt"]) == [_UNWORDED]:
                return self.theme.words(actions[0]["label"] + "?" * self.decision["may_pass"])
            return self._prompt()
        field, label = self.field, self._action()["label"].rstrip(".?!:")
        step = step_question(field, self._is_on_board) if field else "is this right?"
        words = self.theme.words(f"{label}: {step}")
        if not self.scene or self.decision["prompt"] in ([_UNWORDED], [_UNWORDED_MENU]):
            return words
        # The prompt stays if it has a figure to go by, or is news because the menu was skipped.
        prompt = self._prompt()
        is_news = not self.is_begun and prompt.plain.split()[:1] != label.split()[:1]
        if not (is_news or any(map(str.isdigit, prompt.plain))):
            return words
        return Phrase(prompt, " " if prompt.plain.endswith((".", "?", "!")) else ". ", words)

    def _prompt(self) -> Phrase:
        return self.theme.sentence(addressed(self.decision["prompt"], self.theme.me), you=False)

    def _action(self) -> ActionData:
        return next(a for a in self.decision["actions"] if a["name"] == self.partial["action"])

    def facts(self, pointed: Choice | None = None) -> list[Phrase]:
        """What the answer turns on: the cards named so far, and what a chosen player holds."""
        picked = [(field["kind"], self.partial.get(field["name"])) for field in self._filled]
        if pointed and self.field and self.field["kind"] == "Player":
            picked.insert(0, ("Player", pointed.piece))
        single = [(kind, value) for kind, value in picked if not isinstance(value, list)]
        question = self.theme.sentence(self.decision["prompt"]).plain
        if not self.scene:
            return []
        kind = self.field["kind"] if self.field else ""
        if kind == "Flag" and (motion := motion_behind(self.scene, self.decision["prompt"])):
            return motion
        if pointed and (mine := cards_naming(self.scene, kind, pointed.piece)):
            return facts_behind(self.scene, "", mine)
        # Among places, the one that is named is only where the player sets out from.
        return facts_behind(self.scene, question, single, but=kind * self._is_on_board)

    @property
    def _is_on_board(self) -> bool:
        return self.field is not None and self.field["kind"] in drawn_kinds(self.theme.description)

    @property
    def is_among_cards(self) -> bool:
        """Whether the choice is one of some cards, which have to be read to be compared."""
        if self.field is None:
            soles = (action.get("sole") for action in self.decision["actions"])
            return not self.partial and any(s and self.theme.hint(*s, "text") for s in soles)
        texts = (self.theme.hint(self.field["kind"], x, "text") for x in self.field["options"])
        return self.field["form"] == "one" and not self._is_on_board and any(texts)

    @cached_property
    def is_about_cards_alone(self) -> bool:
        """Whether the question offers cards that have texts, and no place on a board."""
        partials: list[dict[str, Value]] = [
            {"action": action["name"]}
            for action in self.decision["actions"]
            if action["parameters"] and not action["blocked_by"]
        ]
        firsts = map(self.connection.field, partials) if self.decision["actions"] else [self.field]
        try:
            fields = [field for field in firsts if field]
        except IllegalMove:  # the question has been withdrawn, or the host is out of reach
            return False
        return not drawn_kinds(self.theme.description) & {f["kind"] for f in fields} and any(
            self.theme.hint(f["kind"], option, "text") for f in fields for option in f["options"]
        )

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
        if not self.scene:
            return keyed_for_script(self._listed())
        choices, field = self._listed(), self.field
        if field and not self.whole and choices:
            choices = self._grouped(self.scene, field["kind"], choices)
        if field and self._is_on_board and len(choices) <= FEW:
            choices = [self._with_cards(self.scene, field["kind"], choice) for choice in choices]
        elif field and "labels" not in field and self.theme.price_name(field["kind"]):
            choices = [self._with_price(field["kind"], choice) for choice in choices]
        if field and self.decision["may_pass"] and self.partial and not self.is_begun:
            choices.append(Choice("pass", None, Phrase("Pass")))
        return keyed_for_person(choices, bool(field and field["kind"] == "Number"))

    def _with_cards(self, scene: Scene, kind: str, choice: Choice) -> Choice:
        names = (self.theme.title(*card) for card in cards_naming(scene, kind, choice.piece))
        return replace(choice, aside=Phrase(", ".join(names), style=FAINT))

    def _with_price(self, kind: str, choice: Choice) -> Choice:
        """Wares without a text are compared by their figures, so each shows its own."""
        is_one = choice.does == "value" and isinstance(choice.value, str)
        if not is_one or self.theme.hint(kind, choice.piece, "text") or len(choice.about) > _ASIDE:
            return choice
        return replace(choice, aside=Phrase(choice.about, style=FAINT), about="")

    def _grouped(self, scene: Scene, kind: str, choices: list[Choice]) -> list[Choice]:
        if kind not in self.theme.members:
            return choices
        options = {choice.piece: choice for choice in choices if choice.does != "done"}
        groups = option_groups(scene, kind, list(options))
        listed = [replace(options[x], group=title) for title, items in groups for x in items]
        return listed + [choice for choice in choices if choice.does == "done"]

    def _action_choice(self, action: ActionData) -> Choice:
        label, about = self.theme.words(action["label"]), action["help"]
        if self.scene and (sole := action.get("sole")):
            label = Phrase(label, ": ", self.theme.one(*sole))
            about = " ".join(filter(None, (self.theme.about(*sole), about)))
        return Choice(
            "action",
            action["name"],
            label,
            about,
            action["blocked_by"],
            leads_on=bool(action["parameters"]) and "sole" not in action,
            is_idle=action.get("idle", False),
        )

    def _listed(self) -> list[Choice]:
        theme, field = self.theme, self.field
        if field is None and self.partial:
            return [
                Choice("send", None, Phrase("Yes, go ahead")),
                Choice("back", None, Phrase("No, change it")),
            ]
        if field is None:
            passing = [Choice("pass", None, Phrase("Pass"))] * self.decision["may_pass"]
            return [*map(self._action_choice, self.decision["actions"]), *passing]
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
        options, addable = list(dict.fromkeys(field["options"])), set(field["addable"])
        barred = dict(field.get("barred", ()))
        choices = [
            Choice(
                "add" if self.gathers else "value",
                option,
                self._option(field, option),
                theme.about(kind, option),
                None if option in addable else barred.get(option, UNEXPLAINED),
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
            self._skipped = set()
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
        self._go_on({**self.partial, field["name"]: value}, field)

    def _go_on(self, partial: dict[str, Value], *done: Field, may_send: bool = True) -> None:
        field, filled, skipped = self.connection.field(partial), [*self._filled, *done], set[str]()
        while field and (only := self._only_answer(field, filled)):
            further = {**partial, field["name"]: only[0]}
            if (after := self.connection.field(further)) is None and not may_send:
                break
            skipped.add(field["name"])
            filled.append(field)
            partial, field = further, after
        selections = sum(isinstance(value, list) for value in partial.values())
        if field is None and not (self.reviews and selections > 1):
            return self._send(partial)
        self.partial, self.field, self.chosen, self._filled = partial, field, [], filled
        self._skipped |= skipped

    def _only_answer(self, field: Field, filled: list[Field]) -> list[Value]:
        """The step's one answer, in a list. Picking up a piece must not be enough to move it."""
        boards = {board["kind"] for board in self.theme.description["boards"]}
        is_goal = field["kind"] in boards and any(f["kind"] == field["kind"] for f in filled)
        answers = field["options"] if field["form"] == "one" else field["whole"] or []
        is_open = is_goal or "longest_word" in field or len(answers) != 1
        return [] if is_open or not self.scene else [answers[0]]

    def action_that_offers(self, is_wanted: Callable[[Field], bool]) -> Choice | None:
        """At a menu, the first open action whose first step passes a test."""
        for choice in self.choices():
            if choice.does == "action" and choice.leads_on and not choice.blocked:
                first = self.connection.field({"action": choice.value})
                if first and is_wanted(first):
                    return choice
        return None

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
        while not self.chosen and self.partial:
            name, _ = self.partial.popitem()
            del self._filled[-1:]
            if name not in self._skipped:
                break
        self._skipped &= self.partial.keys()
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
        self._skipped = set()
        with suppress(IllegalMove):
            self.field = self._current()


def how_sure(hint: Hint) -> str:
    """Words to follow a hint, if it says how sure it is."""
    words = {
        "clear": " (clearly the best)",
        "likely": " (probably the best)",
        "close": " (a close call)",
        "guess": " (a rough guess)",
    }
    return words.get(hint.get("sureness", ""), "")

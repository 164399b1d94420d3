"""Reads a typed line into a form. A number means the choice that has it for a key."""

from __future__ import annotations

import re

from ...machine.data import Item
from ...machine.errors import IllegalMove
from ...present.data import Field
from ...present.forms.choices import Choice
from ...present.forms.form import Form


def numbered(form: Form) -> list[Choice]:
    """The choices that can be taken, in the order of their numbers."""
    return [choice for choice in form.choices() if not choice.blocked]


def _key(words: str) -> str:
    return " ".join(re.findall(r"[^\s_,]+", words.casefold()))


def _is_number(word: str) -> bool:
    return bool(re.fullmatch("-?[0-9]{1,19}", word))


def _names(choice: Choice) -> set[str]:
    names = {_key(choice.label.plain), _key(choice.label.plain.removesuffix(" (you)"))}
    return names | {_key(choice.value)} if isinstance(choice.value, str) else names


def is_choice(form: Form, line: str) -> bool:
    """Whether the line starts with the whole name of something on offer, or barred just now."""
    words, choices = _key(line).split(), form.choices() + (_pieces(form) if form.whole else [])
    starts = {" ".join(words[:size]) for size in range(1, min(len(words), 12) + 1)}
    return any(starts & _names(choice) for choice in choices)


def _advice(form: Form, shown: list[Choice]) -> str:
    keys = [choice.key for choice in shown if choice.key]
    if form.is_number:
        return f"Type a number {form.range_words()}"
    if keys == [str(n + 1) for n in range(len(keys))]:
        return f"Type a number from 1 to {len(keys)}"
    return "Type a number from the list"


def _next_choice(form: Form, words: list[str], shown: list[Choice], every: list[Choice]) -> Choice:
    """Takes the words of one choice off the front."""
    for size in range(min(len(words), 12), 0, -1):
        phrase = _key(" ".join(words[:size]))
        found = [choice for choice in every if phrase in _names(choice)]
        if found and not any(map(_is_number, words[:1])):
            del words[:size]
            return found[0]
    word = words.pop(0)
    if _is_number(word):
        if found := [choice for choice in every if choice.key == str(int(word))]:
            return found[0]
        raise IllegalMove(f"There is no choice {word}. {_advice(form, shown)}.")
    found = [c for c in shown if any(name.startswith(_key(word)) for name in _names(c))]
    found = found or [c for c in shown if _key(c.label.plain).endswith(f"'s {_key(word)}")]
    if len(found) == 1:
        return found[0]
    trouble = "could mean several choices" if found else "is not one of the choices"
    raise IllegalMove(f"`{word[:40]}` {trouble}. {_advice(form, shown)}, or `help`.")


def answer(form: Form, line: str) -> None:
    """The line may go on into later parameters; a `/` ends a selection."""
    line = _as_meant(form, line) if form.scene else line
    words = re.sub(r"\s*=\s*", " =", line).replace(",", " ").replace("/", " / ").split()
    while words and not form.sent:
        if words[0] == "/":
            del words[0]
        elif form.gathers or form.whole and _names_pieces(form, words):
            _gather(form, words)
        else:
            choice = _next_choice(form, words, numbered(form), form.choices())
            if words and _is_last_step(form, choice):
                raise IllegalMove("Choose just one of these.")
            form.take(choice)


def _as_meant(form: Form, line: str) -> str:
    """Reads `1,000` and `e2e4` as a person means them. The action may be named or left out."""
    if form.is_number:
        line = re.sub(r"(?<=\d),(?=\d{3}\b)", "", line)
    if not is_choice(form, line):
        line = re.sub(r"^([a-z]\d+)[-x]?([a-z]\d+)\b", r"\1 \2", line)
    if is_choice(form, line) or not line.split():
        return line
    word, _, rest = line.partition(" ")
    if form.partial and not form.is_begun and _key(word) == _key(str(form.partial["action"])):
        return rest

    def offers(field: Field) -> bool:
        return any(_key(form.theme.title(field["kind"], x)) == _key(word) for x in field["options"])

    action = None if form.field or _is_number(word) else form.action_that_offers(offers)
    if action:
        form.take(action)
    is_filled = action and any(_key(str(value)) == _key(word) for value in form.partial.values())
    return rest if is_filled else line


def _is_last_step(form: Form, choice: Choice) -> bool:
    name = choice.value if form.field is None else form.partial.get("action")
    action = next((a for a in form.decision["actions"] if a["name"] == name), None)
    return action is None or len(form.partial) == len(action["parameters"])


def _pieces(form: Form) -> list[Choice]:
    assert form.field is not None
    kind = form.field["kind"]
    return [Choice("add", x, form.theme.one(kind, x)) for x in dict.fromkeys(form.field["options"])]


def _names_pieces(form: Form, words: list[str]) -> bool:
    """A short list of whole selections may still be answered by naming the pieces."""
    return any(name.startswith(_key(words[0])) for c in _pieces(form) for name in _names(c)) and (
        not _is_number(words[0])
    )


def _gather(form: Form, words: list[str]) -> None:
    field = form.field
    assert field is not None
    shown = _pieces(form) if form.whole else numbered(form)
    every = shown if form.whole else form.choices()
    chosen, alone, done = list(form.chosen), len(words) == 1, False
    if form.scene and chosen and field["form"] == "order" and len(words) == field["high"]:
        form.gather([])  # a whole order takes the place of one that was begun
        return _gather(form, words)
    while words and words[0] != "/":
        if form.whole and _is_number(words[0]):
            raise IllegalMove("Type one number from the list, or name the pieces.")
        choice = _next_choice(form, words, shown, every)
        if choice.blocked and choice.does == "add" and form.scene:
            free = ", ".join(c.key for c in shown if c.does == "add")
            raise IllegalMove(choice.blocked + f" Still to choose from: {free}." * bool(free))
        if choice.does == "done":
            done = True
            continue
        copies = 1
        if words and words[0].startswith("="):
            if not _is_number(amount := words.pop(0)[1:]) or amount.startswith("-"):
                raise IllegalMove("Put a whole number after `=`, as in 1=3.")
            copies = int(amount)
        if len(chosen) + copies > field["high"]:
            raise IllegalMove(f"That is too many: the most is {field['high']:,}.")
        chosen += [choice.piece] * copies
    if alone and not done and field["form"] == "split" and _give_rest(form, chosen):
        return
    if not done:
        form.gather(chosen)
    if done or (form.field and not form.field["problem"]):
        form.fill(chosen)


def _give_rest(form: Form, chosen: list[Item]) -> bool:
    assert form.field is not None
    try:
        form.fill(chosen + chosen[-1:] * (form.field["high"] - len(chosen)))
    except IllegalMove:
        return False
    return True

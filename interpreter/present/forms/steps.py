"""The question for one step of an action, made from its parameter's name and kind."""

from __future__ import annotations

import re

from ..data import Field
from ..story import english
from ..theme import spoken

_VERBS = {"bought": "buy", "chosen": "choose", "drawn": "draw", "given": "give", "held": "hold"}
_VERBS |= {"kept": "keep", "laid": "lay", "lost": "lose", "paid": "pay", "sent": "send"}
_VERBS |= {"shown": "show", "sold": "sell", "spent": "spend", "taken": "take", "wanted": "want"}
_DONE = re.compile(rf"(?:(?P<noun>.+) )?(?P<verb>{'|'.join(_VERBS)}|\w{{2,}}[^e]ed)")
_AMOUNTS = ("amount", "count", "number", "quantity", "size", "value")
_GOALS = ("dest", "destination", "end", "goal", "to")


def step_question(field: Field, is_place: bool) -> str:
    """`which island?`, `what do you pay?` or `how many dice?`. `is_place` if it is on a board."""
    kind = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", spoken(field["kind"])).lower()
    name, is_one = spoken(field["name"]), field["form"] == "one"
    done = _DONE.fullmatch(name)
    noun = (done["noun"] or "") if done else name
    rest = f" {'are' if english.is_plural(noun) else 'is'} {done['verb']}" if done else ""
    if verb := done and (_VERBS.get(done["verb"]) or english.verb_of(done["verb"])):
        rest = f" do you {verb}"
    if field["kind"] == "Flag":
        return f"{name}?"
    if field["form"] == "order":
        return "in which order?"
    if field["kind"] == "Number" and is_one:
        noun = "" if len(noun) < 3 or noun in _AMOUNTS else f" {noun}"
        is_index = noun.strip() in ("column", "face", "level", "position", "rank", "row", "slot")
        how = "which" if is_index else "how many" if english.is_plural(noun.strip()) else "how much"
        return f"{how}{noun}{rest}?"
    if is_place and is_one and name in _GOALS:
        return "where to?"
    if done and not noun:
        return f"{'who' if field['kind'] == 'Player' else 'what'}{rest}?"
    if re.fullmatch(rf"{english.PREPOSITIONS}|becomes|showing|using|keeping", name):
        return f"{name} which {kind}?"
    if name in ("mine", "ours", "theirs", "yours") and name != kind:
        return f"which {kind} of {'theirs' if name == 'theirs' else 'yours'}?"
    if len(name) < 3:
        noun = kind if is_one else english.counted(2, kind)[2:]
    return f"which {noun}{rest}?"

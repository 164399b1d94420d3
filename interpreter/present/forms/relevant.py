"""The facts that a choice turns on: the cards and places that it names, and a partner's goods."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ...machine.data import Item, Part
from ..boards.tilings import drawn_kinds
from ..exhibits import IDLE, seat_of
from ..phrase import FAINT, Phrase, joined
from ..scene import Scene
from ..story.english import addressed

_RECENT = 30  # events, among which a motion is looked for
_MOST_NAMED = 3  # a question that names more is a list, and not about any one of them


def _named_in(scene: Scene, question: str) -> list[tuple[str, Item]]:
    """The members that have a text, and whose titles stand in a question as whole words."""
    found: dict[int, tuple[str, Item]] = {}
    members = ((kind, m) for kind, each in scene.theme.members.items() for m in each.values())
    told = [(k, m) for k, m in members if "text" in m["display"] and m["title"] in question]
    for kind, member in sorted(told, key=lambda pair: -len(pair[1]["title"])):
        if match := re.search(rf"(?<!\w){re.escape(member['title'])}(?!\w)", question):
            found[match.start()] = kind, member["name"]
            question = question.replace(match[0], " " * len(match[0]))
    return [found[at] for at in sorted(found)] if len(found) <= _MOST_NAMED else []


def _holdings(scene: Scene, seat: int) -> Phrase:
    exhibits = sorted(seat_of(scene, seat).exhibits, key=lambda e: (not e.is_pieces, e.claim))
    held = [e for e in exhibits if not e.is_blank and e.claim < IDLE - 1]
    held.sort(key=lambda e: e.is_unseen)
    facts = (
        Phrase(e.label) if e.is_flag else Phrase((f"{e.label} ", FAINT), e.words[0]) for e in held
    )
    return joined(facts, "; ")


def cards_naming(scene: Scene, kind: str, place: Item) -> list[tuple[str, Item]]:
    """The viewer's cards whose texts name a place on a board, such as a job that starts there."""
    theme = scene.theme
    if theme.me is None or place is None or kind not in drawn_kinds(theme.description):
        return []
    name = re.compile(rf"(?<!\w){re.escape(theme.title(kind, place))}(?!\w)")
    cells = (c for c in scene.held_by(theme.me) if c.zone and not c.is_spent and c.kind != kind)
    held = dict.fromkeys((cell.kind, value) for cell in cells for value in cell.values)
    return [card for card in held if name.search(theme.hint(*card, "text"))]


def motion_behind(scene: Scene, prompt: Sequence[Part]) -> list[Phrase]:
    """What a yes or no is about: the last line, if it is of a player whom the question names."""
    seats = {part for part in prompt if isinstance(part, int)}
    for event in reversed(scene.view["events"][-_RECENT:]):
        if event["kind"] == "say" and event["parts"][:1] and event["parts"][0] in list(seats):
            words = addressed(event["parts"], scene.theme.me)
            return [Phrase(scene.theme.sentence(words, you=False), style="bold")]
        if event["kind"] in ("say", "vote"):
            break
    return []


def facts_behind(
    scene: Scene, question: str, picked: Iterable[tuple[str, Item]], but: str = ""
) -> list[Phrase]:
    """A line for each thing `picked`, and each that a question names, unless of kind `but`."""
    theme, facts = scene.theme, []
    named = [member for member in _named_in(scene, question) if member[0] != but]
    for kind, value in dict.fromkeys([*picked, *named]):
        if kind == "Player" and isinstance(value, int):
            words = _holdings(scene, value) if value != theme.me else Phrase()
        else:
            words = Phrase(
                theme.hint(kind, value, "text") and theme.about(kind, value), style=FAINT
            )
        if words:
            facts.append(Phrase(theme.one(kind, value), ": ", words))
    return facts

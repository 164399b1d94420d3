"""What happened, as one seat saw it. Secrets are gone before an Event is made."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal

from ..base.text import capitalised
from ..compile import ir
from ..model.expr import Store
from ..model.operations import without
from ..model.types import FLAG, NUMBER, Datum
from .data import (
    Asked,
    ChanceEvent,
    ChoiceEvent,
    EndEvent,
    EventData,
    MoveEvent,
    OptionVotes,
    Place,
    SayEvent,
    Setting,
    ShowEvent,
    ShuffleEvent,
    Told,
    VariableEvent,
    VoteEvent,
    ZoneEvent,
    items_of,
)
from .decisions.answers import answer_words, encode_pick
from .engine import Engine
from .values import (
    Part,
    encode,
    index_of,
    joined,
    place_words,
    sentence_parts,
    spoken,
    tell,
    words,
)


class Event:
    """Something that one seat saw happen, without what that seat may not know.

    `kind` is move, set, shuffle, show, say, chance, choice, vote, change or end.
    """

    def __init__(
        self,
        engine: Engine,
        kind: str,
        subject: int,
        values: tuple[Any, ...],
        setting: Setting | None = None,
    ) -> None:
        """`subject` is a notice's number, or for a `change` a store's."""
        self._engine, self.kind, self._subject, self._values = engine, kind, subject, values
        self._setting = setting

    @cached_property
    def _told(self) -> EventData:
        if self.kind == "change":
            told: EventData = _change(self._engine.stores[self._subject], *self._values)
        else:
            told = _TELLERS[self.kind](self._engine.program.notices[self._subject], *self._values)
        told["quiet"] = self.quiet
        if self._setting:
            told["setting"] = self._setting
        return told

    @property
    def parts(self) -> list[Part]:
        """The sentence, with seats left as numbers. See `tell`."""
        return self._told["parts"]

    @property
    def data(self) -> dict[str, Any]:
        """The facts behind the sentence, whose keys depend on `kind`."""
        return {k: v for k, v in self._told.items() if k not in ("kind", "parts", "quiet")}

    @property
    def quiet(self) -> bool:
        """Whether it only concerns things that the rulebook keeps out of the log."""
        if self.kind == "change":
            return self._engine.stores[self._subject].quiet
        notice = self._engine.program.notices[self._subject]
        if self.kind == "choice" and notice.action and notice.action.written.name is None:
            return notice.quiet or self._values[1] is None  # the move that follows says more
        if self.kind == "show":
            return not notice.sentence.pieces
        if self.kind == "move" and notice.stores[1].is_dice:
            return True  # the roll that follows says enough
        unlogged = [store.quiet or store.is_clock for store in notice.stores]
        return notice.quiet or (bool(unlogged) and all(unlogged))

    def sentence(self, names: Sequence[str] | None = None, me: int | None = None) -> str:
        """The event in words, with these names for the seats, and "you" for seat `me`."""
        # A rulebook's own sentence has its verbs in the third person, so it never says "you".
        return tell(self.parts, names, None if self.kind == "say" else me)

    @cached_property
    def text(self) -> str:
        """The event in words, with the seats called Player 1, Player 2 and so on."""
        return self.sentence()

    def to_data(self) -> EventData:
        """The event as plain data, for a table or the network."""
        return self._told.copy()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Event) and self.to_data() == other.to_data()

    def __repr__(self) -> str:
        return f"<Event {self.text}>"


def _place(store: Store, cell: int) -> Place:
    index = [
        encode(value, kind)
        for value, kind in zip(index_of(store, cell), store.indexes, strict=True)
    ]
    return {"name": store.name, "index": index}


def _words(parts: list[Part]) -> Told:
    """The keys that every event has. The Event itself knows whether it is quiet."""
    return {"parts": parts, "quiet": False}


def _capital(parts: list[Part]) -> Told:
    first = parts[0]
    return _words([capitalised(first), *parts[1:]] if isinstance(first, str) else parts)


def _pieces(count: int, store: Store) -> str:
    noun = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", spoken(store.type.kind.name)).lower()
    if count != 1 and not noun.endswith("s"):
        noun = re.sub(r"(?<![aeiou])y$", "ie", noun) + (
            "es" if noun.endswith(("ch", "sh", "x")) else "s"
        )
    return f"{count} {noun}"


def _move(notice: ir.Notice, start: int, end: int, pieces: Any, count: int | None) -> MoveEvent:
    source, target = notice.stores
    if source.is_dice:
        return _roll(source, target, end, pieces, count or 0)
    what: list[Part] = ["some pieces may have" if count is None else _pieces(count, source)]
    if pieces is not None:
        what = words(tuple(Counter(pieces).elements()), source.type.kind)  # like with like
    drawn = notice.ends[0] in ("top", "bottom")
    verb = (
        " moved from " if not drawn else " was drawn from " if count == 1 else " were drawn from "
    )
    to = " to the bottom of " if notice.ends[1] == "bottom" else " to "
    parts = [*what, verb, *place_words(source, start), to, *place_words(target, end), "."]
    return {
        "kind": "move",
        **_capital(parts),
        "from": _place(source, start),
        "to": _place(target, end),
        "count": count,
        "drawn": drawn,
        "pieces": encode(pieces, source.type),
    }


def _roll(
    faces: Store, tray: Store, cell: int, dice: tuple[int, ...] | None, count: int
) -> MoveEvent:
    rolled: list[Part] = ["1 die was" if count == 1 else f"{count:,} dice were", " rolled into "]
    shown = [": ", *words(tuple(sorted(dice)), faces.type.kind)] if dice else []
    return {
        "kind": "move",
        **_words([*rolled, *place_words(tray, cell), *shown, "."]),
        "from": _place(faces, 0),
        "to": _place(tray, cell),
        "count": count,
        "drawn": False,
        "pieces": None if dice is None else items_of(encode(dice, faces.type)),
    }


def _variable(
    event: Literal["set", "change"], store: Store, cell: int, old: Any, new: Any
) -> VariableEvent:
    kind, place = store.type.kind, _place(store, cell)
    how: list[Part] = [" is now ", *words(new, kind)]
    if store.type.many or store.label.endswith("s") or kind is FLAG.kind:
        how[0] = ": now "  # a verb would have to agree with the name
    if store.type == NUMBER:
        how = [f" went from {old:,} to {new:,}"]
    told = _capital([*place_words(store, cell), *how, "."])
    now, before = encode(new, store.type), encode(old, store.type)
    return VariableEvent(
        kind=event, parts=told["parts"], quiet=False, place=place, value=now, old=before
    )


def _set(notice: ir.Notice, cell: int, old: Any, new: Any, *reason: Datum) -> VariableEvent:
    store, pieces = notice.stores[0], notice.sentence.pieces
    told = _variable("set", store, cell, old, new)
    told["reset"] = "constant" in notice.ends and new == store.start(cell)
    if pieces:
        told["reason"] = sentence_parts(notice.sentence, reason)
        fixed = "".join(p for p in pieces if isinstance(p, str))
        told["source"] = " ".join(fixed.partition(":")[0].split())
    return told


def _change(store: Store, cell: int, old: Any, new: Any) -> VariableEvent | ZoneEvent:
    """The net effect of a secret block. For a zone that is not seen, `old` and `new` are sizes."""
    if not store.is_zone:
        return _variable("change", store, cell, old, new)

    def change(*how: Part) -> ZoneEvent:
        parts = _capital([*place_words(store, cell), *how])["parts"]
        return {"kind": "change", "parts": parts, "quiet": False, "place": _place(store, cell)}

    if isinstance(new, int):
        return {
            **change(f" went from {old} to {_pieces(new, store)}."),
            "count": new,
            "before": old,
        }
    if sorted(old) == sorted(new):
        return change(" was rearranged.")
    gained, lost = without(new, old), without(old, new)
    moved = (("gained ", gained), ("lost ", lost))
    how = joined([[verb, *words(some, store.type.kind)] for verb, some in moved if some])
    return {
        **change(" ", *how, "."),
        "gained": encode(gained, store.type),
        "lost": encode(lost, store.type),
    }


def _shuffle(notice: ir.Notice, cell: int) -> ShuffleEvent:
    deck = notice.stores[0]
    told = _capital([*place_words(deck, cell), " was shuffled."])
    return {"kind": "shuffle", **told, "place": _place(deck, cell)}


def _show(
    notice: ir.Notice, audience: Any, everyone: bool, cell: int, seen: bool, value: Any, *label: Any
) -> ShowEvent:
    assert notice.type
    what = sentence_parts(notice.sentence, label)
    if notice.ends == ("shown",):
        shown = place_words(notice.stores[0], cell) if notice.stores else [spoken(tell(what))]
        whom: list[Part] = (
            ["Everyone"] if everyone else joined([[seat] for seat in audience]) or ["Nobody"]
        )
        what = [*whom, " saw ", *shown]
    ending = [" " if tell(what).endswith(("?", ":")) else ": ", *words(value, notice.type.kind)]
    told, data = _capital([*what, *(ending if seen else []), "."]), encode(value, notice.type)
    return {"kind": "show", **told, "to": list(audience), "seen": seen, "value": data}


def _say(notice: ir.Notice, *values: Any) -> SayEvent:
    told = _words(sentence_parts(notice.sentence, values))
    return {"kind": "say", **told, "headline": "headline" in notice.ends}


def _chance(notice: ir.Notice, outcome: int) -> ChanceEvent:
    assert notice.type
    opening = "The die showed " if notice.ends == ("die",) else "Picked at random: "
    told = _words([opening, *words(outcome, notice.type.kind), "."])
    value, kind = encode(outcome, notice.type), notice.type.kind.name
    return {"kind": "chance", **told, "value": value, "of": kind, "die": notice.ends == ("die",)}


def _choice(notice: ir.Notice, seat: int, *values: Any) -> ChoiceEvent:
    """`values` are the parameters, then the values in the prompt and in the labels."""
    count = len(notice.action.picks) if notice.action else 0
    chosen, about = values[:count], tell(sentence_parts(notice.sentence, values[count:]))
    asked: Asked = {
        "label": sentence_parts(notice.sentence, values[count:]),
        "question": notice.question,
        "kinds": {},
        "ballot": bool(notice.action and notice.action.written.is_ballot),
        "options": {},
        "typed": bool(notice.action and any(p.is_typed for p in notice.action.written.picks)),
        "aside": "aside" in notice.ends,
        "tie": "tie" in notice.ends,
    }
    if notice.action is None:
        parts: list[Part] = [seat, f' passed on "{about}".' if about else " passed."]
        return {
            "kind": "choice",
            "parts": parts,
            "quiet": False,
            "seat": seat,
            "action": None,
            "passed": True,
            "asked": asked,
        }
    action = notice.action.written
    asked["kinds"] = {pick.local.name: pick.local.type.kind.name for pick in action.picks}
    known = {
        p.local.name: encode_pick(p, v)
        for p, v in zip(action.picks, chosen, strict=True)
        if v is not None
    }
    rest = iter(values[count + len(notice.sentence.values) :])
    labels = {
        pick: sentence_parts(pick.label, [next(rest) for _ in pick.label.values])
        for pick in action.picks
        if pick.logs_label
    }
    asked["options"] = {p.local.name: label for p, label in labels.items() if p.local.name in known}
    told = answer_words(action, chosen, about, labels)
    if action.name is None and not known:
        told = [f"{spoken(action.picks[0].local.name)} in secret"]
    verb = " wrote " if asked["typed"] else " chose "
    if action.is_ballot and known:
        kind = action.picks[0].local.type.kind
        verb, told = " voted " if kind is FLAG.kind else " voted for ", words(chosen[0], kind)
    return {
        "kind": "choice",
        **_words([seat, verb, *told, "."]),
        "seat": seat,
        "action": action.name,
        "passed": False,
        "values": known,
        "asked": asked,
    }


def _vote(notice: ir.Notice, options: Any, totals: Any, voters: Any, casts: Any) -> VoteEvent:
    assert notice.vote
    kind, lines, tally = notice.vote.kind, [], list[OptionVotes]()
    for place, (option, total) in enumerate(zip(options, totals, strict=True)):
        backers = [(seat, casts[row * len(options) + place]) for row, seat in enumerate(voters)]
        backers = [(seat, cast) for seat, cast in backers if cast]
        who = joined(
            [[seat, *([f" with {cast:,}"] if cast != 1 else [])] for seat, cast in backers]
        )
        lines.append([*words(option, kind), f" {total:,}", *([" (", *who, ")"] if who else [])])
        tally.append(
            {"option": encode(option, kind), "votes": total, "backers": [list(b) for b in backers]}
        )
    name, question = spoken(notice.vote.name), notice.vote.question
    opening = f'The vote on "{question}": ' if question else f"The vote on {name}: "
    opening = "With extra votes: " if notice.ends else opening
    listing = [part for place, line in enumerate(lines) for part in ["; " if place else "", *line]]
    return {
        "kind": "vote",
        **_words([opening, *listing, "."]),
        "name": notice.vote.name,
        "of": kind.name,
        "tally": tally,
        "added": bool(notice.ends),
        "question": question,
    }


def _end(notice: ir.Notice, reason: str) -> EndEvent:
    return {"kind": "end", **_words([f"The game ended: {reason.rstrip('.')}."]), "reason": reason}


_TELLERS: dict[str, Callable[..., EventData]] = {
    "move": _move,
    "set": _set,
    "shuffle": _shuffle,
    "show": _show,
    "say": _say,
    "chance": _chance,
    "choice": _choice,
    "vote": _vote,
    "end": _end,
}

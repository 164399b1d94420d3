"""Makes the entries of one seat's story from its events."""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from ...base.text import capitalised
from ...machine.data import EventData, Place, SayEvent, items_of
from ...model.tree import NATURAL_END
from ..phrase import ACCENT, FAINT, Phrase, joined
from ..theme import Theme
from . import choices, detail, english, outcomes, votes
from .effects import Change, Effect, Luck, Transfer, gain, is_tidying, net, subjects
from .entry import Entry, Level
from .passages import Passage, divide, period
from .wording import Clause, Wording, mentions


class Narrator:
    """Tells events to the seat that its theme calls "you". It gives each card's text once."""

    def __init__(self, theme: Theme, level: Level = "story") -> None:
        # A host of release 1 does not send what the shorter levels are made from.
        self.level: Level = level if "scored" in theme.description else "detail"
        self.theme, self._wording = theme, Wording(theme)
        self._explained: frozenset[tuple[str, str]] = frozenset()
        self._count: list[object] = []  # the totals of the last vote
        self._mover: int | None = None  # the last to act, if their go has not ended

    def preview(self, events: Sequence[EventData]) -> list[Entry]:
        """Tells events that will be told again, and so remembers nothing of them."""
        return copy(self).tell(events)

    def tell(self, events: Sequence[EventData]) -> list[Entry]:
        """The entries for the next events."""
        if self.level == "detail":
            return [detail.entry(event, self._wording) for event in events if not event["quiet"]]
        entries: list[Entry] = []
        shared: list[Clause] = []  # those of the last entry, if another seat's could join them
        for passage in divide(list(events)):
            deeds: list[Clause] = []
            if self._only_ends_go(passage):
                continue
            if passage.lead:
                entry = self._lead(passage.lead, passage.events)
            else:
                entry, deeds = self._turn(passage)
            if entry is None:
                continue
            if deeds and shared and len(both := self._wording.sentences(shared + deeds)) == 1:
                last, deeds = entries.pop(), shared + deeds
                entry = replace(last, words=both[0], events=last.events + entry.events)
            elif shared and _passed_into(entries[-1], passage):
                entry = replace(
                    entry, events=entries.pop().events + entry.events, is_indented=False
                )
            elif entries and _repeats_round(entries[-1], entry):
                entry = replace(entry, events=entries.pop().events + entry.events, is_headline=True)
            entries.append(entry)
            shared = deeds
        return [entry for entry in entries if entry.is_headline or self.level == "story"]

    def _only_ends_go(self, passage: Passage) -> bool:
        """Whether it is just the pass of a seat that has done all that it wished to."""
        mover = self._mover
        events: list[EventData] = (
            [*passage.events, passage.lead] if passage.lead else passage.events
        )
        for event in events:
            if event.get("setting", {}).get("fresh"):
                mover = self._mover = None
            if event["kind"] == "choice":
                self._mover = None if event["passed"] else event["seat"]
        return len(events) == 1 and mover is not None and _passer(events) == mover

    def _lead(self, event: EventData, covered: list[EventData]) -> Entry | None:
        if event["kind"] == "say":
            return self._say(event, covered)
        if event["kind"] == "vote":
            before, self._count = self._count, votes.totals_of(event)
            is_same = event["added"] and before == self._count
            return None if is_same else votes.tally(event, covered, self._wording)
        if event["kind"] == "end":
            reason = self.theme.words(capitalised(event["reason"]))
            why = (". ", reason) * (event["reason"] != NATURAL_END)
            words = Phrase("The game ends", *why, style="bold")
        else:
            words = Phrase(period(event) or "", style=f"bold {ACCENT}")
        return Entry(english.sentence(words), (event,), is_headline=True, is_result=True)

    def _say(self, event: SayEvent, covered: list[EventData]) -> Entry:
        """Whatever a line stands in for, it cannot hide a score or the seat's own holdings."""
        wording, me = self._wording, self.theme.me
        words, named = wording.said(event["parts"]), {p for p in event["parts"] if type(p) is int}
        effects = net([e for e in covered if e["kind"] not in ("choice", "vote")], wording)
        owed = [e for e in effects if self._is_owed(e, words.plain, named)]
        owed = [e for e in owed if not is_tidying(e, wording)]
        gains = [e for e in owed if _can_follow(e, event, named, wording)]
        if gains:
            sums = joined(outcomes.signed(e, wording) for e in gains if isinstance(e, Change))
            words = Phrase(words.before(len(words.plain.rstrip("."))), ": ", sums, ".")
        rest = outcomes.clauses([e for e in owed if e not in gains], None, wording)
        actors = [e["seat"] for e in covered if e["kind"] == "choice"]
        is_plain = self.theme.description.get("has_headlines") or "covers" in event.get(
            "setting", {}
        )
        is_headline = event.get("headline", False) or not is_plain
        is_scored = any(gain(effect, wording) for effect in owed)
        is_mine = me in named or any(me in subjects(effect, wording) for effect in owed)
        return Entry(
            Phrase(words, style="bold" if is_headline else ""),
            (*covered, event),
            sequel=tuple(wording.sentences(rest)),
            cards=self._cards(effects),
            is_indented=not (is_headline or _is_a_go(event, covered)),
            is_headline=is_headline or is_scored,
            is_result=is_headline or is_scored,
            concerns_me=is_mine and me not in actors,
        )

    def _is_owed(self, effect: Effect, said: str, named: set[int]) -> bool:
        wording = self._wording
        touched = subjects(effect, wording)
        if isinstance(effect, Change):
            is_secret = wording.store(effect.place)["visibility"] != "public"
            return bool(gain(effect, wording)) or (is_secret and self.theme.me in touched)
        if not isinstance(effect, Transfer):
            return self.theme.me in touched
        kind = wording.store(effect.target)["kind"]
        is_said = effect.pieces and all(self.theme.title(kind, p) in said for p in effect.pieces)
        is_inward = wording.owner(effect.source) == wording.owner(effect.target)
        matters = self.theme.me in touched or any(
            map(wording.is_wealth, (effect.source, effect.target))
        )
        return matters and not is_inward and not (is_said and touched <= named)

    def _turn(self, passage: Passage) -> tuple[Entry | None, list[Clause]]:
        """The entry, and its clauses if they are all that it has."""
        wording, actor, me = self._wording, passage.actor, self.theme.me
        told: list[Clause] = []
        happened: list[Effect] = []
        has_acted = any(e["kind"] == "choice" and not e["passed"] for e in passage.events)
        opening: list[Clause] = []  # an action that so far has done nothing
        steps = _steps(passage, wording)
        for first, effects in steps:
            happened += effects
            if first["kind"] == "choice":
                chosen, effects = choices.told(first, effects, wording, first is not steps[-1][0])
                if (
                    opening
                    and chosen
                    and not first["action"]
                    and _verb(opening[0]) == _verb(chosen[0])
                ):
                    told.pop()  # "plays a card", and then which
                is_bare = first["action"] and not (effects or first.get("values"))
                opening = chosen if is_bare else []
                is_idle = not (has_acted or told or _has_own(effects, actor, wording))
                told += chosen if is_idle or not first["passed"] else []
            after = outcomes.clauses(effects, actor, wording)
            if after and told and (after[0].seat, (_verb(after[0]),)) == told[-1][:2]:
                told.pop()  # "pays", and then what
            told += after
        if not told:
            return None, []
        own = [c for c in told if c.seat == actor is not None]
        sequel = _by_seat([c for c in told if c.seat != actor or actor is None])
        if actor is not None and all(c.is_note for c in own) and any(c.seat is None for c in told):
            own, sequel = [], told
        words, *more = wording.sentences(own) + wording.sentences(sequel)
        is_scored = any(gain(effect, wording) for effect in happened)
        is_lucky = any(
            isinstance(e, Luck) or (isinstance(e, Transfer) and e.drawn) for e in happened
        )
        has_chosen = actor == me and any(event["kind"] == "choice" for event in passage.events)
        is_mine = me is not None and (
            actor == me
            or any(c.seat == me for c in told)
            or any(me in subjects(effect, wording) for effect in happened)
            or any(_names(event, me) for event in passage.events)
        )
        entry = Entry(
            words,
            tuple(passage.events),
            sequel=tuple(more),
            cards=self._cards(happened),
            is_indented=not own,
            is_headline=is_scored,
            is_result=is_scored or is_lucky or actor is None,
            concerns_me=is_mine and not has_chosen,
        )
        return entry, [] if happened or sequel else own

    def _cards(self, effects: list[Effect]) -> tuple[Phrase, ...]:
        met = dict.fromkeys(outcomes.cards_met(effects, self._wording))
        new = [card for card in met if card not in self._explained]
        self._explained = self._explained.union(new) if new else self._explained
        texts = (self._wording.card(*card) for card in new)
        return tuple(Phrase(text, style=FAINT) for text in texts if text)


def _steps(passage: Passage, wording: Wording) -> list[tuple[EventData, list[Effect]]]:
    """Each step's first event, and its effects. A counter is told only as the turn leaves it."""
    steps: list[tuple[EventData, list[Effect]]] = []
    counted: list[Place] = []
    for step in reversed(passage.steps()):
        effects = net([event for event in step if event["kind"] != "choice"], wording)
        counters = [
            e
            for e in effects
            if isinstance(e, Change)
            and not gain(e, wording)
            and type(e.new) is int
            and wording.store(e.place)["kind"] == "Number"
        ]
        effects = [
            e
            for e in effects
            if not (isinstance(e, Change) and e in counters and e.place in counted)
        ]
        counted += [counter.place for counter in counters]
        effects = [e for e in effects if not is_tidying(e, wording)]
        effects = [e for e in effects if not _is_lot_for_a_share(e, effects, wording)]
        is_opening = bool(steps) or "turn" in step[0].get("setting", {})
        if is_opening and all(event["kind"] not in ("choice", "chance") for event in step):
            effects = [e for e in effects if not _is_allowance(e, wording)]
        later = [*effects, *(e for e in (steps[-1][1] if steps else ()) if isinstance(e, Transfer))]
        steps.append((step[0], [e for e in effects if not _is_spelled_out(e, later)]))
    return steps[::-1]


def _passer(events: Sequence[EventData]) -> int | None:
    """The seat, if the only choice among these events is a pass."""
    chosen = [event for event in events if event["kind"] == "choice"]
    return chosen[0]["seat"] if len(chosen) == 1 and chosen[0]["passed"] else None


def _passed_into(last: Entry, passage: Passage) -> bool:
    """Whether a seat only passed to reach a later part of its go, which a line now tells."""
    line, seat = passage.lead, _passer(last.events)
    if not line or line["kind"] != "say" or seat is None or line["parts"][:1] != [seat]:
        return False
    return not any(event.get("setting", {}).get("fresh") for event in (*passage.events, line))


def _can_follow(effect: Effect, line: SayEvent, named: set[int], wording: Wording) -> bool:
    """Whether it is a sum that can end a line, and leave no doubt whose it is."""
    if not (isinstance(effect, Change) and outcomes.is_sum(effect, wording)):
        return False
    whose, (first, *rest) = subjects(effect, wording), line["parts"]
    ends_with_seat = any(not isinstance(part, str) for part in rest[-2:])
    return whose == named or (bool(effect.reason) and [first] == [*whose] and not ends_with_seat)


def _is_a_go(line: SayEvent, covered: list[EventData]) -> bool:
    """Whether a line tells a player's go, and not a consequence or one answer among many."""
    chosen = [event for event in covered if event["kind"] == "choice"]
    starts_go = "turn" in (*covered, line)[0].get("setting", {})
    if not chosen or any(event["action"] for event in chosen):
        return starts_go or bool(chosen)
    return not starts_go and line["parts"][0] == chosen[0]["seat"]


def _has_own(effects: list[Effect], actor: int | None, wording: Wording) -> bool:
    return any(c.seat == actor and not c.is_note for c in outcomes.clauses(effects, actor, wording))


def _names(event: EventData, seat: int) -> bool:
    if event["kind"] != "choice":
        return False
    kinds, values = event["asked"]["kinds"], event.get("values", {})
    return any(kinds[name] == "Player" and value == seat for name, value in values.items())


def _is_allowance(effect: Effect, wording: Wording) -> bool:
    """Whether it could be a count that is made ready for a go, such as the actions left."""
    if not isinstance(effect, Change) or effect.place["index"] or effect.reason:
        return False
    is_count = wording.store(effect.place)["kind"] == "Number"
    return is_count and not wording.scored & {effect.place["name"]}


def _verb(deed: Clause) -> str:
    return str(deed.parts[0]).partition(" ")[0]


def _by_seat(clauses: list[Clause]) -> list[Clause]:
    """Brings each seat's clauses together, where the first of them was."""
    first: dict[int | None, int] = {}
    places = [n if c.seat is None else first.setdefault(c.seat, n) for n, c in enumerate(clauses)]
    return [c for _, c in sorted(zip(places, clauses, strict=True), key=lambda pair: pair[0])]


def _is_lot_for_a_share(effect: Effect, effects: list[Effect], wording: Wording) -> bool:
    """Whether it picks who gets the odd pieces of a deal, which the shares will show."""
    if not isinstance(effect, Luck) or effect.kind != "Player":
        return False
    dealt = [e for e in effects if isinstance(e, Transfer) and e.drawn]
    takers = [wording.owner(move.target) for move in dealt]
    is_after_deal = bool(dealt) and effects.index(dealt[0]) < effects.index(effect)
    return (is_after_deal or len(effect.values) > 1) and mentions(effect.values, takers)


def _is_spelled_out(effect: Effect, effects: list[Effect]) -> bool:
    """Whether it is a random pick that the effect after it names again."""
    if not isinstance(effect, Luck) or effect.is_die or effect.kind in ("Player", "Number"):
        return False
    later = next(iter(effects[effects.index(effect) + 1 :]), None)
    if isinstance(later, Transfer):
        return mentions(effect.values, later.pieces or ())
    return isinstance(later, Change) and mentions(effect.values, items_of(later.new))


def _repeats_round(last: Entry, entry: Entry) -> bool:
    """Whether the rulebook announces the round that has just begun."""
    count = period(last.events[0]) if len(last.events) == 1 else None
    is_said = entry.events[-1]["kind"] == "say"
    return bool(count and is_said and re.search(rf"\b{count.split()[-1]}\b", entry.plain))

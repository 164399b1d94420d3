"""A past as a list of steps: playing one out, and measuring how far it falls short."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from ...compile import ir
from ...compile.python.code import Slots
from ...model.operations import without
from ...model.types import Kind
from .clues import Fact, facts, shown_empty, values_by_place
from .layout import Items
from .replay import START, Guess, Point, Replayer, Secrets, Step
from .threads import Bans, Threads


class Past(NamedTuple):
    """Steps that fit, and the secrets after them. Nothing in it is ever changed."""

    steps: list[Step]
    secrets: Secrets
    ahead: Sequence[Step] = ()  # if it falls short: the step that failed, then older ones to follow

    @property
    def point(self) -> Point:
        """Where it stands."""
        end = self.steps[-1].end
        assert end
        return end

    def slots(self) -> Slots:
        """The whole state."""
        slots = self.steps[-1].after[:]
        for at, value in self.secrets.items():
            slots[at] = value
        return slots

    def slots_before(self, number: int) -> Slots:
        """The whole state as one of its steps found it."""
        return Past(self.steps[:number], self.secrets_before(number)).slots()

    def secrets_before(self, number: int) -> Secrets:
        """The secrets as one of its steps found them."""
        secrets = dict(self.secrets)
        for step in reversed(self.steps[number:]):
            if step.reads:
                secrets.update(step.reads)
        return secrets


class Clue(NamedTuple):
    distance: int
    missing: list[Fact]  # seen, but not shown by the step
    extra: list[Fact]  # shown, but not seen
    needs: dict[int, tuple[int, ...]]  # by zone: the pieces that were seen to be there
    seen: Counter[Fact]


class Rehearsal:
    """Plays pasts up to the replayer's horizon, reusing the steps of earlier ones."""

    def __init__(self, replayer: Replayer, bans: Bans, floor: int) -> None:
        self.replayer, self.layout, self.below = replayer, replayer.layout, replayer.below
        self.bans, self.floor = bans, floor  # no unseen piece was moved before step `floor`
        self.is_there: Callable[[Past], bool] = self.waits
        # What else a whole past must agree with: it gives the facts missing, and those in excess.
        self.last_look: Callable[[Past], tuple[list[Fact], list[Fact]]] | None = None
        self._blame: tuple[Step | None, list[int]] = None, []
        self._fixed: frozenset[Point] = frozenset()  # the starts of steps that are not to change
        self._seen: dict[tuple[int, int], Counter[Fact]] = {}
        self._probed: dict[tuple[int, int], Collection[int] | None] = {}
        self._swapped_at: set[int] = set()  # the cursors at which swaps have been tried
        self._emptied: dict[int, set[int]] = {}  # by cursor: zones that would fit if empty

    def waits(self, past: Past) -> bool:
        """Whether the game, with all sights accounted for, waits for a player or is over."""
        _, site, queue, _ = past.point
        sites = self.layout.engine.sites
        return site != START and queue is None and type(sites[site]) is not ir.Chance

    def play(
        self,
        steps: list[Step],
        secrets: Secrets,
        plan: Sequence[Step] = (),
        hinted: bool = True,
        weigh: bool = False,
    ) -> Past:
        """Adds to `steps` and `secrets` until the horizon or a misfit, following `plan`.

        With `weigh`, a seen outcome is also a misfit as often as it is unlikely.
        """
        replayer, past, place, slots = self.replayer, Past(steps, secrets), 0, None
        horizon, size, items, point = replayer.horizon, len(plan), secrets.items(), past.point
        while point[0] < horizon or not self.is_there(past):
            while place < size and plan[place].start[0] < point[0]:
                place += 1
            guide: Sequence[Guess] = ()
            wanted = None
            if place < size and ((old := plan[place]).start is point or old.start[:3] == point[:3]):
                place += 1
                if old.end and old.reads.items() <= items and old.start == point:
                    steps.append(old)
                    secrets.update(old.writes)
                    point, slots = old.end, None
                    continue
                guide, wanted = old.guesses, old.wanted
            step = replayer.take(point, slots or past.slots(), guide, hinted, wanted)
            if not step.end or (weigh and step.odds < 1 and replayer.rng.random() >= step.odds):
                return Past(steps, secrets, [step, *plan[place:]])
            steps.append(step)
            secrets.update(step.writes)
            point, slots = step.end, step.after
        if self.last_look and any(found := self.last_look(past)):
            look = Step(point, [])
            look.reads = {at: secrets[at] for at, *_ in (*found[0], *found[1]) if at in secrets}
            look.reads, look.odds = look.reads or dict(secrets), 0.0
            return Past(steps, secrets, [look])
        return past

    def changed(
        self, past: Past, guides: Mapping[int, list[Guess] | Secrets], hinted: bool = True
    ) -> Past:
        """The past played again with other guesses in some steps, or with aims for them."""
        first, plan = min(guides), [*past.steps[min(guides) :], *past.ahead]
        for number, guide in guides.items():
            old = plan[number - first]
            plan[number - first] = (
                Step(old.start, old.guesses, guide)
                if isinstance(guide, dict)
                else Step(old.start, guide)
            )
        self.replayer.work += 1 + len(plan) // 32
        return self.play(past.steps[:first], past.secrets_before(first), plan, hinted)

    def threads(self, past: Past, heed_bans: bool = True, whole: bool = False) -> Threads:
        """The past's unseen pieces, followed from the floor or through the `whole` of it."""
        floor = 1 if whole else min(self.floor, len(past.steps))
        self.replayer.work += 2 + (len(past.steps) - floor) // 16
        bans = self.bans if heed_bans else {}
        return Threads(self.replayer, past.steps, floor, past.secrets_before(floor), bans)

    def _clue(self, past: Past) -> Clue:
        replayer, failed = self.replayer, past.ahead[0]
        cursor, places = failed.start.cursor, self._places(failed)
        if failed.odds == 0.0 and self.last_look:
            missing, extra = self.last_look(past)
            seen = Counter(missing)
        else:
            end = replayer.horizon
            if failed.start.queue and failed.actor != replayer.seat:
                end = min(cursor + 1, end)
            if (cursor, end) not in self._seen:
                self._seen[cursor, end] = facts(self.layout, replayer.sights[cursor:end])
            seen = self._seen[cursor, end]
            if not failed.shown and (bare := shown_empty(self.layout, replayer.sights[cursor:end])):
                self._emptied.setdefault(cursor, set()).update(bare.intersection(places))
            shown = facts(self.layout, failed.shown)
            missing, extra = list((seen - shown).elements()), list((shown - seen).elements())
            replayer.work += 1
        told = values_by_place(seen.elements())
        needs = {zone: told[zone] for zone in places if zone in told and zone in self.layout.zones}
        if failed.start.queue and failed.actor != replayer.seat and failed.odds:
            needs = self._sources(past, places, seen)
        distance = len(missing) + len(extra)
        for zone, pieces in needs.items():
            distance += len(without(pieces, self.layout.held(zone, past.secrets)))
        distance += sum(len(past.secrets[zone]) for zone in self._emptied.get(cursor, ()))
        return Clue(distance, missing, extra, needs, seen)

    def _sources(self, past: Past, places: list[int], seen: Counter[Fact]) -> dict[int, Items]:
        """The pieces that a branch brought into sight, by the one zone that they can be from."""
        layout, gains = self.layout, dict[Kind, Counter[int]]()
        for fact, count in seen.items():
            if fact[1] is not None and len(fact) == 4:
                kind = layout.engine.stores[fact[2][0]].type.kind
                gains.setdefault(kind, Counter())[fact[1]] += count if fact[3] else -count
        needs = {}
        for kind, pieces in gains.items():
            zones = [z for z in places if layout.zones.get(z) is kind and self._is_unseen(z, past)]
            if len(zones) == 1:
                needs[zones[0]] = tuple(pieces.elements())
        return needs

    def _places(self, step: Step) -> list[int]:
        return list(dict.fromkeys(map(self.layout.place_of.__getitem__, step.reads)))

    def _is_unseen(self, zone: int, past: Past) -> bool:
        store, cell = self.layout.cells[zone]
        sees = store.shape != "deck" and self.layout.engine.sees(
            self.replayer.seat, store, cell, ()
        )
        return not sees and bool(self.layout.held(zone, past.secrets))

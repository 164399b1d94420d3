"""Finds a past that fits what a seat saw, by changing the guesses in one that nearly does."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ...model.operations import without
from ..values import owner_of
from .clues import Fact, values_by_place
from .layout import Items
from .past import Clue, Past
from .replay import Guess, Secrets, Step
from .shifts import pots, shifted
from .trades import Trader

_DEEPEST = 3  # repairs within repairs
_SHIFTS = 6  # tries at a shift that is legal
_SUSPECTS = 64  # earlier steps, at most, among which one is changed


class Repairer(Trader):
    """A local search over guesses. It plays up to the replayer's horizon."""

    def repair(
        self, past: Past, until: int, trades: bool = True, depth: int = 0, goal: int | None = None
    ) -> Past:
        """Changes guesses until the past fits, or reaches the cursor `goal`, or work is `until`.

        Without `trades` only answers are changed, which leaves the odds of chance as they are.
        """
        replayer, tries, clue = self.replayer, 0, None
        while past.ahead and replayer.work < until:
            cursor = past.point.cursor
            if goal is not None and cursor >= goal:
                break
            clue = clue or self._clue(past)
            tries, replayer.work = tries + 1, replayer.work + 1
            guides = self._alter(past, clue, tries, trades)
            if guides is None:
                break
            if not guides:
                continue
            trial = self.changed(past, guides, hinted=self.below(4) > 0)
            is_aimed = any(isinstance(guide, dict) for guide in guides.values())
            is_early = trial.ahead and trial.point.cursor < cursor
            if is_early and depth < _DEEPEST and (is_aimed or tries > 2):
                # Something else must give way, or the change would only be undone.
                more = (240 if is_aimed else 20) + 4 * min(tries, 100)
                outer, plan = self._fixed, [*past.steps, *past.ahead]
                self._fixed = outer | {plan[number].start for number in guides if is_aimed}
                allowed = min(until, replayer.work + (more >> depth))
                trial, self._fixed = self.repair(trial, allowed, trades, depth + 1, cursor), outer
            if not trial.ahead or trial.point.cursor > cursor:
                past, tries, clue = trial, 0, None
            elif trial.point.cursor == cursor:
                clue, new = self._clue(past) if cursor in self._emptied else clue, self._clue(trial)
                if new.distance < clue.distance:
                    tries //= 2
                # A step back now and then leads out of a dead end.
                if new.distance <= clue.distance or (tries > 24 and not self.below(12)):
                    past, clue = trial, new
        return past

    def _alter(
        self, past: Past, clue: Clue, tries: int, trades: bool
    ) -> Mapping[int, list[Guess] | Secrets] | None:
        """New guesses for some steps. None if there is nothing at all to change."""
        failed, below = past.ahead[0], self.below
        places = self._places(failed)
        can_retry = failed.chooses or (trades and bool(failed.guesses))
        wrong = [fact for fact in (*clue.missing, *clue.extra) if fact[0] in places]
        if trades and (tries == 1 or not below(4)) and (rigged := self._rigged(past, clue)):
            return rigged
        if tries > 3 and not below(3) and (guides := self._shifted(past, clue, places)):
            return guides
        if trades and tries > 8 and not below(6) and (guides := self._enabled(past, places)):
            return guides
        is_steered = tries % 2 or (tries > 2 and below(4))
        if is_steered and (aims := self._aims(past, clue, wrong, tries)):
            return aims
        lacks = any(self.layout.cells[z][0].shape == "deck" for z in clue.needs) or any(
            without(need, self.layout.held(z, past.secrets)) for z, need in clue.needs.items()
        )
        if (
            trades
            and lacks
            and (tries < 5 or below(4))
            and (guides := self._trades(past, clue, tries))
        ):
            return guides
        if can_retry and (not places or below(8) < (6 if tries < 4 else 3)):
            return {len(past.steps): self._mutated(failed, clue.missing, trades)}
        blamed = self._blamed(past)
        is_zone = bool(blamed) and blamed[0] in self.layout.zones
        is_likely = is_zone or any(fact[0] in self.layout.zones for fact in wrong)
        is_due = (tries < 3 or below(2)) if is_likely else (tries > 8 and not below(4))
        if trades and is_due and (guides := self._trades(past, clue, tries)):
            return guides
        if not wrong and (tries < 12 or below(2)):
            # Several answers may have to change at once, such as all those in a race.
            latest = (self._writers(past, at, len(past.steps), 0)[:1] for at in blamed[: 1 + tries])
            numbers = list(dict.fromkeys(number for found in latest for number in found))
            if numbers := [number for number in numbers if below(3)] or numbers[:1]:
                return {n: self._mutated(past.steps[n], clue.missing, False) for n in numbers}
        if wrong and below(2):
            places = [wrong[0 if below(2) else below(len(wrong))][0]]
        elif blamed:
            places = blamed[: 2 << below(2 + min(tries // 4, 6))]
        suspects = self._suspects(past, places, trades and tries > 8, tries > 8 and not below(3))
        if not suspects:
            return {} if trades or can_retry else None
        reach = 1 << below(1 + min(tries // 6, 6)) if wrong else 4 << below(1 + min(tries // 12, 5))
        number = suspects[below(min(reach, len(suspects)))]
        wanted = [fact for fact in clue.missing if fact[0] in places] or clue.missing
        return {number: self._mutated(past.steps[number], wanted, trades)}

    def _shifted(self, past: Past, clue: Clue, places: list[int]) -> dict[int, list[Guess]]:
        """Has one seat give a piece in another's stead, so that it holds one fewer from then on."""
        layout, below = self.layout, self.below
        zones = [at for at in places if at in layout.zones and layout.cells[at][0].screened]
        if not zones or not (found := pots(layout, past.steps, zones)):
            return {}
        emptied = self._emptied.get(past.point.cursor, ())
        excess, lacking = set[tuple[int | None, int]](), set[tuple[int | None, int]]()
        for zone in zones:
            seat, held = owner_of(*layout.cells[zone]), past.secrets[zone]
            if zone in emptied or zone in clue.needs:
                excess.update((seat, x) for x in without(held, clue.needs.get(zone, ())))
                lacking.update((seat, x) for x in without(clue.needs.get(zone, ()), held))
        ways = [
            (less, more, piece)
            for gifts in found[: 2 << below(4)]
            for less in gifts
            for more in gifts
            for piece in dict.fromkeys(less.pieces)
            if less is not more
        ]
        aimed = [w for w in ways if (w[0].seat, w[2]) in lacking or (w[1].seat, w[2]) in excess]
        ways = aimed if aimed and below(4) else ways
        for _ in range(_SHIFTS if ways else 0):
            guides = shifted(past.steps, *ways[below(len(ways))], below)
            if all(self._is_kept(past, number, guides[number]) for number in guides):
                return guides
        return {}

    def _is_kept(self, past: Past, number: int, guide: list[Guess]) -> bool:
        """Whether these guesses would be legal in a step, and fit."""
        start, before = past.steps[number].start, past.slots_before(number)
        step = self.replayer.take(start, before, guide, hinted=False)
        return bool(step.end) and step.guesses == guide

    def _enabled(self, past: Past, places: list[int]) -> dict[int, list[Guess]]:
        """Guesses a suspect step anew with another piece in a zone that limited its choice."""
        layout, below = self.layout, self.below
        if not (suspects := self._suspects(past, places, False, False)):
            return {}
        number = suspects[below(min(4 << below(3), len(suspects)))]
        step = past.steps[number]
        zones = [z for z in step.reads if z in layout.zones and self._is_unseen(z, past)]
        if not (zones := [zone for zone in zones if zone not in places]):
            return {}
        threads = self.threads(past)
        self._bring(threads, zones[below(len(zones))], None, ())
        return threads.guides() | {number: []}

    def _rigged(self, past: Past, clue: Clue) -> dict[int, list[Guess]]:
        """Makes an unseen chance give the value that a variable was later seen to hold."""
        layout, told = self.layout, values_by_place(clue.missing)
        for place in (at for at in self._blamed(past)[:1] if at not in layout.zones):
            # A value of its kind that is announced soon afterwards may well be its own.
            sights = self.replayer.sights[past.point.cursor : self.replayer.horizon]
            kind = layout.cells[place][0].type.kind
            if seen := [x for sight in sights for x in layout.values(sight, kind) if len(x) == 1]:
                told.setdefault(place, seen[self.below(2) * self.below(len(seen))])
        for place, (value, *_) in told.items():
            if place in layout.zones or past.secrets[place] == value:
                continue
            steps = reversed(
                list(enumerate(past.steps[-_SUSPECTS:], max(len(past.steps) - _SUSPECTS, 0)))
            )
            number, step = next(
                ((n, s) for n, s in steps if s.reads.get(place) != s.writes.get(place)),
                (0, past.steps[0]),
            )
            old = past.secrets[place]
            at = next(
                (at for at, g in enumerate(step.guesses) if g.options and g.value == old), None
            )
            if at is None:
                continue
            guides: dict[int, list[Guess]] = {}
            if value not in (step.guesses[at].options or ()):
                threads, kind = self.threads(past), layout.cells[place][0].type.kind
                for zone in (zone for zone in step.reads if layout.zones.get(zone) is kind):
                    self._bring(threads, zone, (value,), ())
                guides = threads.guides()
            guesses = guides[number] = guides.get(number, step.guesses)[:]
            guesses[at] = guesses[at]._replace(value=value)
            return guides
        return {}

    def _blamed(self, past: Past) -> list[int]:
        """The places that may have made the step fail, the likeliest first."""
        failed = past.ahead[0]
        if self._blame[0] is not failed:
            slots = (
                list(failed.reads)
                if failed.odds == 0.0
                else self.replayer.culprits(failed, past.slots())
            )
            # What a step read may come to light only in a later one.
            for step in reversed(past.steps[-4:]):
                if step.shown or step.start.queue:
                    break
                slots = [*reversed(step.reads), *slots] if len(step.guesses) == 0 else slots
            self._blame = failed, list(dict.fromkeys(map(self.layout.place_of.__getitem__, slots)))
        return self._blame[1]

    def _aims(self, past: Past, clue: Clue, wrong: list[Fact], tries: int) -> dict[int, Secrets]:
        """For some guessed branches: what they should leave behind, to put right what is wrong."""
        layout, below, aims = self.layout, self.below, dict[int, Secrets]()
        emptied = sorted(z for z in self._emptied.get(past.point.cursor, ()) if past.secrets[z])
        places = emptied or list(dict.fromkeys(fact[0] for fact in wrong))
        missing, extra = values_by_place(clue.missing), values_by_place(clue.extra)
        if tries > 4 and places:
            places = [places[below(len(places))]]
        for place in places:
            more, fewer = missing.get(place, ()), extra.get(place, ())
            if place in layout.zones:
                held = layout.held(place, past.secrets)
                more, fewer = (
                    ((), held) if emptied else (without(clue.needs.get(place, ()), held), fewer)
                )
                if not (more or fewer):
                    continue
            writers = self._writers(past, place, len(past.steps), tries)
            if not writers:
                continue
            able = [n for n in writers if self._can_change(past.steps[n], place, more, fewer)]
            if (
                tries < 3
                and place in layout.zones
                and len(more) == len(fewer)
                and not any(self._can_change(past.steps[n], place, more, ()) for n in writers)
            ):
                continue  # only a trade can bring those pieces
            chosen = able if able and (tries < 4 or below(2)) else writers
            number = chosen[below(len(chosen))]
            if place in layout.zones and more and tries > 1 and not (number in able and below(8)):
                # It may lack the pieces, unless an earlier branch keeps them for it.
                kind, read = layout.zones[place], past.steps[number].reads
                sources = [at for at in read if at != place and layout.zones.get(at) is kind]
                if sources and (
                    earlier := self._writers(
                        past, source := sources[below(len(sources))], number, tries + 16
                    )
                ):
                    place, number, more, fewer = (
                        source,
                        earlier[below(len(earlier))],
                        (more[below(len(more))],),
                        (),
                    )
            elif place in layout.zones and tries > 4 and below(3):
                at = below(len(more + fewer))
                more, fewer = more[at : at + 1], () if at < len(more) else (fewer[at - len(more)],)
            left: Any = past.steps[number].writes.get(place, past.secrets[place])
            wanted = aims.setdefault(number, {})
            if place in layout.zones:
                wanted[place] = tuple(sorted(without(left, fewer) + more))
            elif any(fact[0] == place and type(fact[2]) is int for fact in wrong):  # votes
                wanted[place] = left + len(more) - len(fewer)
            else:
                wanted[place] = more[0] if more else None
        told = {fact[0] for fact in clue.seen}
        for number, wanted in aims.items():
            kept = past.steps[number].writes.items()
            aims[number] = {
                at: left for at, left in kept if at in told and len(places) > 1
            } | wanted
        return aims

    def _can_change(self, step: Step, place: int, more: Items, fewer: Items) -> bool:
        """Whether a branch had to hand any of the pieces that a zone lacks or has in excess."""
        if (kind := self.layout.zones.get(place)) is None or place not in step.reads:
            return True
        others = [
            step.writes[at]
            for at in step.reads
            if at != place and self.layout.zones.get(at) is kind
        ]
        is_shared = owner_of(*self.layout.cells[place]) is None
        own = without(step.writes[place], step.reads[place]) if is_shared else step.writes[place]
        return any(x in own for x in fewer) or any(x in held for held in others for x in more)

    def _writers(self, past: Past, place: int, before: int, tries: int) -> list[int]:
        """The latest guessed branches that had to do with a place. More as the tries go on."""
        store, cell = self.layout.cells[place]
        owner, found, kin = owner_of(store, cell), list[int](), self.layout.kin[place]
        if store.shape == "deck":
            return found
        idle: list[int] = []
        most = 1 << self.below(1 + min(tries // 2, 5))
        most *= self.layout.engine.rules.players - 1 if owner is None else 1
        reach = 4 * self.layout.engine.rules.players if store.is_zone and tries < 5 else 1024
        for number in range(before - 1, max(before - reach, 0), -1):
            step = past.steps[number]
            if self._fixed and step.start in self._fixed:
                continue
            if step.chooses and step.start.queue:
                # A branch may also matter for what it did not do.
                is_idle = step.actor == owner and tries > 4 and not self.below(4)
                if is_idle or not kin.isdisjoint(step.reads):
                    found.append(number)
                elif step.actor == owner and not idle:
                    idle = [number]
            elif place in step.reads and not step.start.queue:
                is_set = step.reads[place] != step.writes[place]
                is_reset = step.writes[place] in ((), None, 0) and (is_set or bool(idle or found))
                if is_reset or (is_set and tries < 5):
                    break
            if len(found) == most:
                break
        return found or ([] if store.is_zone and tries < 5 else idle)

    def _suspects(self, past: Past, places: list[int], chance: bool, widely: bool) -> list[int]:
        """The steps whose guesses may have decided what is in these places, latest first."""
        layout, found = self.layout, []
        cells = [layout.cells[place] for place in places]
        cone = {at for place in places for at in layout.kin[place]}
        # A seat's branch may matter for what it did not do, so any by the owner is a suspect.
        owners, number = {owner_of(*cell) for cell in cells}, 0
        for number in range(len(past.steps) - 1, 0, -1):
            step = past.steps[number]
            if self._fixed and step.start in self._fixed:
                continue
            uses = not cone.isdisjoint(step.reads)
            is_luck = chance and uses and step.guesses and step.guesses[0].options
            if (
                is_luck
                or step.chooses
                and (uses or (step.actor in owners and not self.below(3)) or widely or not places)
            ):
                found.append(number)
            elif (
                uses
                and not step.chooses
                and any(step.reads[at] != step.writes[at] for at in cone.intersection(step.reads))
            ):
                cone.update(step.reads if widely or not found else ())
            if len(found) == _SUSPECTS:
                break
        self.replayer.work += (len(past.steps) - number) // 64
        return found

    def _mutated(self, step: Step, wanted: Sequence[Fact], chance: bool) -> list[Guess]:
        """The step's guesses with a small change, often towards a value that was seen."""
        below, guesses = self.below, step.guesses[:]
        places = [at for at, guess in enumerate(guesses) if chance or guess.options is None]
        if not places:
            return guesses
        place, how = places[below(len(places))], below(12)
        guess, values = guesses[place], [fact[1] for fact in wanted if fact[1] is not None]
        if guess.options is not None:
            aimed = [int(value) for value in values if value in guess.options]
            options = aimed if aimed and below(4) else guess.options
            guesses[place] = guess._replace(value=options[below(len(options))])
        elif how == 0:
            guesses = [each for each in guesses if each.options is not None]
        elif how < 5 and sum(g[:2] == guess[:2] for g in guesses) > 1:  # a loop of one question
            guesses[place : place + 1] = [] if how < 3 else [guess._replace(value=None), guess]
        elif how < 9 and values and (aim := self._aimed(guesses, place, values)):
            guesses[aim[0]] = guesses[aim[0]]._replace(value=aim[1])
        else:
            guesses[place] = guess._replace(value=None)
        return guesses if step.start.queue else [each for each in guesses if each.value is not None]

    def _aimed(self, guesses: list[Guess], place: int, values: list[int]) -> tuple[int, Any] | None:
        action, picks = guesses[place].value or (None, ())
        if action is None or not picks:
            return None
        at, value = self.below(len(picks)), values[self.below(len(values))]
        site: Any = self.layout.engine.sites[guesses[place].site]
        pick, new = site.actions[action].picks[at], list(picks)
        kind = pick.local.type.kind
        if kind.is_finite and not 0 <= value < len(kind.members):
            return None
        if pick.written.form == "one":
            new[at] = value
        else:
            items = list(picks[at])
            if items and self.below(2):
                items.pop(self.below(len(items)))
            new[at] = tuple(sorted([*items, value]))
        return place, (action, tuple(new))

"""Finds a past that fits what a seat saw, by changing the guesses in one that nearly does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from operator import ne
from typing import Any, NamedTuple

from ...compile import ir
from ...compile.python.code import Slots
from ...model.operations import without
from ...model.types import Kind
from ..values import owner_of
from .clues import Fact, facts, shown_empty, values_by_place
from .layout import Items
from .replay import START, Guess, Point, Replayer, Secrets, Step
from .threads import Bans, Threads

_DEEPEST = 3  # repairs within repairs
_PROBED = 64  # members, at most, that are tried in a zone to learn which it may hold
_BATCH = 4  # members, at least, that are first tried together
_SUSPECTS = 64  # earlier steps, at most, among which one is changed
_STIRS = 24  # tries at a trade that puts a wanted piece in place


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


class _Clue(NamedTuple):
    distance: int
    missing: list[Fact]  # seen, but not shown by the step
    extra: list[Fact]  # shown, but not seen
    needs: dict[int, tuple[int, ...]]  # by zone: the pieces that were seen to be there
    seen: Counter[Fact]


class Repairer:
    """A local search over guesses. It plays up to the replayer's horizon."""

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

    def threads(self, past: Past, heed_bans: bool = True) -> Threads:
        """The past's unseen pieces."""
        floor = min(self.floor, len(past.steps))
        self.replayer.work += 2 + (len(past.steps) - floor) // 16
        bans = self.bans if heed_bans else {}
        return Threads(self.replayer, past.steps, floor, past.secrets_before(floor), bans)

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

    def _clue(self, past: Past) -> _Clue:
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
        return _Clue(distance, missing, extra, needs, seen)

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

    def _alter(
        self, past: Past, clue: _Clue, tries: int, trades: bool
    ) -> Mapping[int, list[Guess] | Secrets] | None:
        """New guesses for some steps. None if there is nothing at all to change."""
        failed, below = past.ahead[0], self.below
        places = self._places(failed)
        can_retry = failed.chooses or (trades and bool(failed.guesses))
        wrong = [fact for fact in (*clue.missing, *clue.extra) if fact[0] in places]
        if trades and (tries == 1 or not below(4)) and (rigged := self._rigged(past, clue)):
            return rigged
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

    def _rigged(self, past: Past, clue: _Clue) -> dict[int, list[Guess]]:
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

    def _aims(self, past: Past, clue: _Clue, wrong: list[Fact], tries: int) -> dict[int, Secrets]:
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

    # Pieces

    def _trades(self, past: Past, clue: _Clue, tries: int) -> dict[int, list[Guess]]:
        """Trades pieces so that the zones which the failed step read hold what they must."""
        layout, failed = self.layout, past.ahead[0]
        zones = [z for z in self._places(failed) if z in layout.zones and self._is_unseen(z, past)]
        if not zones:
            return {}
        lacking = {
            zone: short
            for zone, pieces in clue.needs.items()
            if (short := without(pieces, layout.held(zone, past.secrets)))
        }
        decks = [zone for zone in clue.needs if layout.cells[zone][0].shape == "deck"]
        if (
            decks
            and (not lacking or (tries > 3 and self.below(2)))
            and (guides := self._reorder(past, decks[0]))
        ):
            return guides
        if not lacking or (tries > 3 and not self.below(3)):
            zone = zones[self.below(len(zones))]
            allowed = self.probe(past, zone, clue) if tries > 1 or len(zones) < 3 else None
            lacking = {}
        threads = self.threads(past, heed_bans=tries < 16 or self.below(4) > 0)
        for needy, pieces in clue.needs.items() if tries < 8 or self.below(4) else ():
            threads.pin(needy, pieces)
        for needy, pieces in lacking.items():
            needed = clue.needs[needy]
            if not past.secrets[needy] and layout.cells[needy][0].shape != "deck":
                alike = [z for z in zones if layout.zones[z] is layout.zones[needy]]
                needy = alike[self.below(len(alike))] if alike else needy  # it passed through
            for piece in pieces:
                self._bring(threads, needy, (piece,), needed)
        if not lacking:
            needed, held = clue.needs.get(zone, ()), layout.held(zone, past.secrets)
            everything = allowed is not None and self._is_banned(past, zone)
            wrong = [x for x in without(held, needed) if allowed and x not in allowed]
            for _ in wrong if everything else (None,):
                self._bring(threads, zone, allowed or None, needed)
        return threads.guides()

    def _reorder(self, past: Past, deck: int) -> dict[int, list[Guess]]:
        """Trades two pieces within a deck, to put one that was seen drawn within reach."""
        threads, below = self.threads(past), self.below
        shown, notices = past.ahead[0].shown, self.layout.engine.program.notices
        sights = self.replayer.sights[past.point.cursor : self.replayer.horizon]
        at = next(
            (at for at, pair in enumerate(zip(sights, shown, strict=False)) if ne(*pair)),
            len(shown),
        )
        wanted, drawn = (
            each[0][3] or ()
            if each and each[0][0] >= 0 and notices[each[0][0]].kind == "move"
            else ()
            for each in (sights[at:], shown[at:])
        )
        inside = threads.inside(deck)
        ones = [thread for thread in inside if thread.piece in wanted]
        others = [t for t in inside if t.piece in (drawn or past.secrets[deck])] or inside
        if ones:
            threads.trade(ones[below(len(ones))], others[below(len(others))], below(4) > 0)
        return threads.guides()

    def _is_unseen(self, zone: int, past: Past) -> bool:
        store, cell = self.layout.cells[zone]
        sees = store.shape != "deck" and self.layout.engine.sees(
            self.replayer.seat, store, cell, ()
        )
        return not sees and bool(self.layout.held(zone, past.secrets))

    def _is_banned(self, past: Past, zone: int) -> bool:
        return any(cursor == past.point.cursor for cursor, _ in self.bans.get(zone, ()))

    def _bring(
        self, threads: Threads, zone: int, allowed: Collection[int] | None, needed: tuple[int, ...]
    ) -> None:
        """Trades a piece that the zone can spare for one of `allowed`."""
        everyone = threads.by_kind.get(self.layout.zones[zone], [])
        for attempt in range(_STIRS):
            if attempt % 4 == 0:
                if attempt and everyone:  # the way may be clear once others have moved
                    for _ in range(attempt // 2):
                        if (
                            other := everyone[self.below(len(everyone))]
                        ).zone != zone and other not in threads.pinned:
                            threads.stir(other, None if self.below(2) else allowed)
                inside = threads.inside(zone)
                spare = set(without(tuple(thread.piece for thread in inside), needed))
                inside = [t for t in inside if t.piece in spare and t not in threads.pinned]
                inside = [t for t in inside if not allowed or t.piece not in allowed] or inside
            if not inside or threads.fetch(inside[self.below(len(inside))], allowed):
                threads.pin(zone, needed)
                return

    def probe(self, past: Past, zone: int, clue: _Clue | None = None) -> Collection[int] | None:
        """The members that make the failed step fit better if the zone is full of them.

        If a single piece of any other spoils it again, those others are banned there.
        """
        layout, failed, cursor = self.layout, past.ahead[0], past.point.cursor
        store, kind = layout.cells[zone][0], layout.zones[zone]
        if (cursor, zone) in self._probed or store.shape == "deck" or failed.odds == 0.0:
            return self._probed.get((cursor, zone))
        clue, slots = clue or self._clue(past), past.slots()
        spare = without(slots[zone], clue.needs.get(zone, ()))
        kept, best = without(slots[zone], spare), clue.distance

        def distance(pieces: tuple[int, ...]) -> int:
            slots[zone] = tuple(sorted(kept + pieces))
            step = self.replayer.take(failed.start, slots, failed.guesses)
            if step.end or not failed.shown:
                return 0 if step.end else best
            return self._clue(past._replace(ahead=[step])).distance

        zones = (z for z, its in layout.zones.items() if its is kind and self._is_unseen(z, past))
        members = sorted({piece for z in zones for piece in layout.held(z, past.secrets)})
        members = sorted(set(kind.values)) if layout.engine.stock[kind] is None else members
        found: dict[int, int] = {}
        if spare and len(members) <= _PROBED:
            if failed.shown and len(members) > 4 * _BATCH:
                found = _ruled_out(members, len(spare), distance)
            found |= {x: distance((x,) * len(spare)) for x in members if x not in found}
        least = min(found.values(), default=best)
        good = [piece for piece, far in found.items() if far == least < best]
        bad = [piece for piece in found if piece not in good]
        if good and bad and distance((good[0],) * (len(spare) - 1) + (bad[0],)) > least:
            ban = cursor, frozenset(bad)
            self.bans = {**self.bans, zone: (*self.bans.get(zone, ()), ban)}
        elif not good and store.screened and spare and not kept and not distance(()):
            self._emptied.setdefault(cursor, set()).add(zone)
        if good or not clue.needs or store.screened:
            self._probed[cursor, zone] = good or None
        return good or None


def _ruled_out(members: list[int], room: int, distance: Callable[[Items], int]) -> dict[int, int]:
    """Tries members a zoneful at a time. Gives the distance of each that needs no closer look."""
    if room < _BATCH - 1:
        return {}
    size = min(room, len(members) // _BATCH)
    batches = [tuple(members[at : at + size]) for at in range(0, len(members), size)]
    tried = [(batch, distance((batch * room)[:room])) for batch in batches]
    usual = Counter(far for _, far in tried).most_common(1)[0][0]
    return {piece: far for batch, far in tried if far == usual for piece in batch}

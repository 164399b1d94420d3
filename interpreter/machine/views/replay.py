"""Plays a past one step at a time, and holds each step against what a seat saw.

What the seat did not see is guessed. A step notes the secret slots that it used, so a past that
differs elsewhere can take it over without running it.
"""

from __future__ import annotations

import random
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import partial
from itertools import compress
from operator import ne
from typing import Any, NamedTuple, cast

from ...compile import ir
from ...compile.python.code import BITS, EVENTS, Halted, Slots
from ...compile.python.watched import USED, Used
from ...model.operations import without
from ...model.types import Datum, Kind
from ..decisions.answers import Answer
from ..driver import NET_EFFECT
from ..position import Input, RawEvent
from .aims import Aims
from .layout import Layout
from .sight import BLOCK, Sight

Secrets = dict[int, Any]  # the value of each slot in which pasts may differ
_PASS: Answer = (None, ())
_TRIES = 12  # at a legal answer of which only a part was heard
_HINTS = 3  # values that were seen soon afterwards, which are tried for a secret pick
_SAMPLES = 16  # answers, at most, among which a steered branch takes the best
_NOTHING = frozenset[int]()
START = -1  # in place of a site: before setup


class Point(NamedTuple):
    """Where a past stands between two steps."""

    cursor: int  # how many sights it has accounted for
    site: int
    queue: tuple[int, ...] | None = None  # in a secret block: the seats whose branches are to come
    names: tuple[Datum, ...] = ()  # the values of the live locals


class Guess(NamedTuple):
    """An input that the seat did not see."""

    site: int
    about: tuple[tuple[Kind, int], ...]  # the pieces that local names held just then
    value: Any  # an outcome or an Answer
    options: tuple[int, ...] | None = None  # of a chance


class Step:
    """One chance, one open decision or one secret branch, and all that follows up to a halt.

    It has no `end` if it does not fit what was seen. Once made, it never changes.
    """

    __slots__ = (
        "actor", "after", "chooses", "end", "events", "guesses", "inputs", "looks", "odds",
        "paused", "reads", "shown", "start", "wanted", "writes",
    )  # fmt: skip

    def __init__(self, start: Point, guesses: list[Guess], wanted: Secrets | None = None) -> None:
        self.start, self.guesses = start, guesses
        self.wanted = wanted  # of a step that is only planned: what it should leave in some places
        self.end: Point | None = None
        self.after: Slots = []  # its secret slots may be another past's
        self.reads: Secrets = {}  # the secret slots that it used, as it found them
        self.writes: Secrets = {}  # and as it left them
        self.looks: Set[int] = _NOTHING  # those that it did more than count, draw from or add to
        self.inputs: list[Input] = []
        self.events: list[RawEvent] = []
        self.shown: list[Sight] = []
        self.actor: int | None = None
        self.chooses = False  # whether it guessed an answer that nothing seen gave away
        self.odds = 1.0  # of an outcome that was seen, as a share of the most that they could be
        self.paused: tuple[Slots, int] | None = None  # the seat's own branch, if that is still open


class _Marked(list[RawEvent]):
    """Events, with how many secret slots had been used before each."""

    def __init__(self, used: Used) -> None:
        self.used, self.marks = used, list[int]()

    def append(self, event: RawEvent) -> None:
        self.marks.append(len(self.used))
        super().append(event)


class OutOfTime(Exception):
    """A replayer's deadline has passed."""


class _Misfit(Exception):
    """The step cannot give what was seen."""


class Replayer:
    """Takes steps for one seat. `work` counts the inputs that it has played."""

    def __init__(self, layout: Layout, seat: int, sights: Sequence[Sight], real_clock: int) -> None:
        self.layout, self.seat, self.sights, self.real_clock = layout, seat, sights, real_clock
        self.engine, self.code = layout.engine, layout.code
        self.eyes = self.engine.eyes(seat)
        self.rng = random.Random(0)
        self.bits = partial(self.rng.getrandbits, 32)
        self.horizon = 0  # no sight from here on is looked at
        self.open_at: int | None = None  # where the seat's own branch waits, at the horizon
        self.work = 0
        # By zone: pieces that will be seen drawn, which an unseen draw should leave there.
        self.reserved: dict[int | None, tuple[int, ...]] = {}
        self._aims: Aims | None = None  # of the branch that is being steered
        self.deadline: float | None = None  # by time.monotonic

    def below(self, limit: int) -> int:
        """A random number from 0 to `limit` - 1."""
        return self.bits() * limit >> 32

    def look_ahead(self, start: int, horizon: int) -> None:
        """Moves the horizon, and reserves the pieces that are seen drawn on the way there."""
        self.horizon, self.reserved = horizon, {}
        for notice, sight in map(self._next, range(start, horizon)):
            if (
                notice
                and notice.kind == "move"
                and notice.ends[0] in ("top", "bottom")
                and sight[3]
            ):
                zone = self.layout.place(notice.stores[0], sight[1])
                self.reserved[zone] = self.reserved.get(zone, ()) + sight[3]
        self.reserved.pop(None, None)

    def origin(self) -> Step:
        """What stands before the first step."""
        step = Step(Point(0, START), [])
        step.end, step.after = step.start, [*self.engine.program.initial, None, None, None]
        step.after[self.engine.real_clock] = self.real_clock
        return step

    def take(
        self,
        start: Point,
        before: Slots,
        guide: Sequence[Guess] = (),
        hinted: bool = True,
        wanted: Mapping[int, Any] | None = None,
    ) -> Step:
        """The step from `start`. It keeps to the `guide` where that is legal.

        If `hinted`, a secret pick is first tried as something that was seen just after it, and
        another seat's branch that does not fit is steered. So is one with `wanted` contents.
        """
        if self.deadline is not None and time.monotonic() > self.deadline:
            raise OutOfTime
        site = None if start.site == START else self.engine.sites[start.site]
        if start.queue and start.queue[0] != self.seat and (hinted or wanted):
            return self._steered(start, before, guide, wanted or {})
        if type(site) is not ir.Question:
            return self._play(start, before, list(guide), None)
        used, failed = Used(), None
        before[USED], before[BITS], before[self.engine.work] = used, self.bits, 0
        try:
            for answer, is_guess, is_told in self._answers(site, start, before, guide, hinted):
                step = self._play(start, before, [], answer, used)
                if is_guess:
                    step.guesses, step.chooses = [Guess(site.number, (), answer)], not is_told
                if step.end:
                    return step
                failed = failed or step
        except Halted:
            pass
        self.work += 1
        failed = failed or Step(start, [])
        failed.reads = {at: before[at] for at in used}
        return failed

    def _steered(
        self, start: Point, before: Slots, guide: Sequence[Guess], wanted: Mapping[int, Any]
    ) -> Step:
        sight = self._next(start.cursor)[1]
        seen = sight[2] if sight[0] == NET_EFFECT else ()
        if not wanted and ((step := self._play(start, before, list(guide), None)).end or not seen):
            return step
        self._aims = Aims(self.layout, seen, wanted)
        step, self._aims = self._play(start, before, list(guide), None), None
        return step

    def culprits(self, failed: Step, before: Slots) -> list[int]:
        """The secret slots that a step used up to its first wrong sight, the latest first."""
        site = None if failed.start.site == START else self.engine.sites[failed.start.site]
        asked = [entry[3] for entry in failed.inputs if entry[0] == "decision"]
        if not failed.shown or failed.start.queue or (type(site) is ir.Question and not asked):
            return list(failed.reads)[::-1]
        events = _Marked(used := Used())
        step = self._play(
            failed.start, before, failed.guesses[:], next(iter(asked), None), used, events
        )
        cursor, end = failed.start.cursor, len(used)
        for event, mark in zip(step.events, events.marks, strict=True):
            for sight in self._sights([event]):
                if cursor >= self.horizon or sight != self.sights[cursor]:
                    end = min(end, mark)
                cursor += 1
        legality = [at for at in failed.reads if at not in used]
        return list(used)[:end][::-1] + legality or list(failed.reads)

    def _play(
        self,
        start: Point,
        before: Slots,
        guide: list[Guess],
        answer: Answer | None,
        used: Used | None = None,
        events: list[RawEvent] | None = None,
    ) -> Step:
        step, slots = Step(start, []), before[:]
        used = Used() if used is None else used
        if events is not None:
            step.events = events
        slots[USED], slots[BITS], slots[EVENTS] = used, self.bits, step.events
        slots[self.engine.work] = slots[self.engine.steps] = 0
        self.work += 1
        try:
            step.end = self._advance(step, before, slots, guide, answer)
        except (Halted, _Misfit):
            step.shown = [*self._sights(step.events), *(s for s in step.shown if s[0] < 0)]
            if step.actor not in (None, self.seat) and start.queue:
                step.shown = [sight for sight in step.shown if sight[0] < 0]
        step.after = slots
        if used:
            reads, writes, step.looks = step.reads, step.writes, used.looks
            for at in used:
                reads[at], writes[at] = before[at], slots[at]
        return step

    def _advance(
        self, step: Step, before: Slots, slots: Slots, guide: list[Guess], answer: Answer | None
    ) -> Point:
        cursor, number, queue, _ = step.start
        site = None if number == START else self.engine.sites[number]
        if type(site) is ir.Chance:
            label = self._roll(step, site, slots, guide, self._outcome_seen(site, cursor))
        elif type(site) is ir.Question:
            assert answer
            label = self._give(step, site, slots, answer)
        elif type(site) is ir.Fork:
            pending = self.layout.where[site.pending]
            if queue is None:
                # The seat hears its own branch before it hears of the others.
                queue = tuple(sorted(slots[pending], key=lambda seat: seat != self.seat))
                return step.start._replace(cursor=self._fit(step, [BLOCK]), queue=queue)
            if queue:
                step.actor = queue[0]
                cursor = self._branch(step, site, before, slots, guide)
                first_local = self.engine.program.first_local
                slots[first_local:USED] = before[first_local:USED]
                return Point(cursor, number, queue[1:], step.start.names)
            slots[pending], label = (), site.head
        elif site is None:
            label = self.engine.program.start
        else:
            raise _Misfit
        number = self.code.run(slots, label)
        cursor = self._fit(step, self._sights(step.events))
        is_due = cursor == self.horizon or self.layout.opens_chapter(self.sights[cursor])
        if not is_due and type(self.engine.sites[number]) is not ir.Chance:
            raise _Misfit
        return Point(cursor, number, None, self.layout.names(number, slots))

    def _sights(self, events: Iterable[RawEvent]) -> list[Sight]:
        see, timed = self.eyes.see, self.eyes.timed
        return [sight for event in events if event[0] not in timed and (sight := see(event))]

    def _fit(self, step: Step, shown: list[Sight]) -> int:
        """Holds all that the step has shown against what was seen. Gives the cursor after it."""
        step.shown, cursor = shown, step.start.cursor + len(shown)
        if cursor > self.horizon or self.sights[step.start.cursor : cursor] != shown:
            raise _Misfit
        return cursor

    def _next(self, cursor: int) -> tuple[ir.Notice | None, Sight]:
        sight = self.sights[cursor] if cursor < self.horizon else BLOCK
        return (self.engine.program.notices[sight[0]] if sight[0] >= 0 else None), sight

    # Chance

    def _outcome_seen(self, site: ir.Chance, cursor: int) -> int | None:
        notice, sight = self._next(cursor)
        if notice is None or notice.kind == "move":
            is_open = notice and notice.stores[0].type.kind is site.into.type.kind and sight[3]
            return sight[3][0] if is_open else None
        return sight[1] if notice.kind in ("chance", "choice") else None

    def _roll(
        self, step: Step, site: ir.Chance, slots: Slots, guide: list[Guess], seen: int | None
    ) -> int:
        options, pool = self.layout.options(site, slots)
        if seen is not None and seen in options:
            outcome = seen
            step.odds *= self.layout.odds(pool, options, seen)
        elif seen is not None and pool is not None:
            raise _Misfit
        else:
            old = _follow(guide, site.number, ())
            fresh = options
            if old and old.value not in options:
                fresh = without(options, old.options or ()) or options  # what took its place
            outcome = old.value if old and old.value in options else fresh[self.below(len(fresh))]
            for _ in range(_TRIES if pool in self.reserved and not old else 0):
                if options.count(outcome) > self.reserved[pool].count(outcome):
                    break
                outcome = options[self.below(len(options))]
            step.guesses.append(Guess(site.number, (), outcome, options))
        slots[self.layout.where[site.into]] = outcome
        step.inputs.append(("chance", site.number, outcome))
        return site.next

    # Answers

    def _put(self, site: ir.Question, slots: Slots, answer: Answer) -> None:
        if answer[0] is not None:
            for at, value in zip(self.layout.picks[site][answer[0]], answer[1], strict=True):
                slots[at] = value

    def _is_legal(self, site: ir.Question, slots: Slots, answer: Answer) -> bool:
        if answer[0] is None:
            return site.may_pass or self._sample(site, slots) == _PASS
        self._put(site, slots, answer)
        slots[self.engine.work] = 0
        return bool(self.code.function(site.actions[answer[0]].legal)(slots))

    def _sample(self, site: ir.Question, slots: Slots) -> Answer:
        slots[self.engine.work] = 0
        place = self.code.function(site.sample)(slots)
        if place == len(site.actions):
            return _PASS
        return place, tuple([slots[at] for at in self.layout.picks[site][place]])

    def _give(self, step: Step, site: ir.Question, slots: Slots, answer: Answer) -> int:
        self._put(site, slots, answer)
        slots[self.engine.work], place = 0, answer[0]
        if place is None and site.otherwise is None:
            raise _Misfit
        if place is not None or site.may_pass or site.written.reads_secret:  # or nobody is asked
            step.actor = seat = slots[self.layout.where[site.seat]]
            step.inputs.append(("decision", site.number, seat, answer))
        return cast(int, site.otherwise) if place is None else site.actions[place].target

    def _heard(self, site: ir.Question, cursor: int) -> Answer | None:
        """The answer that the seat heard here, with None for each pick that it did not."""
        notice, sight = self._next(cursor)
        if notice is None or notice.kind != "choice":
            return None
        if notice.action is None:
            return _PASS
        if notice.action not in site.actions:
            return None
        return site.actions.index(notice.action), sight[2 : 2 + len(notice.action.picks)]

    def _answers(
        self, site: ir.Question, start: Point, slots: Slots, guide: Sequence[Guess], hinted: bool
    ) -> Iterator[tuple[Answer, bool, bool]]:
        """Legal answers to try, each with whether it is a guess and whether it was seen later."""
        if (heard := self._heard(site, start.cursor)) is None:
            return
        place, picks = heard
        if place is None or None not in picks:
            if self._is_legal(site, slots, heard):
                yield heard, False, True
            return
        hints = self._hints(site.actions[place], picks, start.cursor)
        told = [(place, hint) for hint in hints]
        first = [guess.value for guess in guide[:1]]
        if not hinted and not first and (drawn := self._complete(site, slots, heard)):
            first = [drawn]
        for answer in dict.fromkeys([*first, *told]):
            if answer[0] == place and self._is_legal(site, slots, answer):
                yield answer, True, answer in told[:1] and self._is_shown_next(start.cursor)
        is_settled = told and self._is_shown_next(start.cursor) and picks.count(None) == 1
        if not (is_settled and hinted) and (
            drawn := self._complete(site, slots, heard, start.cursor)
        ):
            yield drawn, True, False

    def _is_shown_next(self, cursor: int) -> bool:
        notice, sight = self._next(cursor + 1)
        return bool(notice and notice.kind == "move" and notice.ends[0] == "named" and sight[3])

    def _complete(
        self, site: ir.Question, slots: Slots, heard: Answer, cursor: int | None = None
    ) -> Answer | None:
        """A legal answer at random that agrees with the picks that were heard.

        With a `cursor`, a selection is first tried with as many pieces as were next seen to move.
        """
        place, picks = cast(int, heard[0]), heard[1]
        action, where = site.actions[place], self.layout.picks[site][place]
        if not all(self.code.function(test)(slots) for _, test in action.conditions):
            return None
        for number in range(_TRIES):
            for pick, at, value in zip(action.picks, where, picks, strict=True):
                slots[self.engine.work] = 0
                if value is not None:
                    slots[at] = value
                elif not self._attempt(pick, at, slots, cursor if number < _TRIES // 2 else None):
                    break
            else:
                answer = place, tuple([slots[at] for at in where])
                if self._is_legal(site, slots, answer):
                    return answer
            self.work += 1
        for _ in range(_TRIES // 3):  # the full sampler finds a rare selection too
            drawn = self._sample(site, slots)
            if drawn[0] == place and all(
                x in (None, y) for x, y in zip(picks, drawn[1], strict=True)
            ):
                return drawn
        return None

    def _attempt(self, pick: ir.Pick, at: int, slots: Slots, cursor: int | None) -> bool:
        attempt, size = self.code.function(pick.attempt), None
        if cursor is not None and pick.written.form != "one":
            for notice, sight in map(self._next, range(cursor + 1, cursor + 1 + _HINTS)):
                is_move = notice and notice.kind == "move" and size is None
                if notice and is_move and notice.stores[0].type.kind is pick.local.type.kind:
                    size = sight[4]
        for _ in range(2 * _SAMPLES):
            slots[self.engine.work] = 0
            if not attempt(slots):
                return False
            if size is None or len(slots[at]) == size:
                break
        return True

    def _hints(self, action: ir.Action, picks: tuple[Any, ...], cursor: int) -> list[Any]:
        """Ways to fill in the secret picks with values that were seen just afterwards."""
        ways: list[tuple[Any, ...]] = [()]
        for pick, heard in zip(action.picks, picks, strict=True):
            values = [heard]
            if heard is None:
                later = self.sights[cursor + 1 : min(cursor + 1 + 2 * _HINTS, self.horizon)]
                kind, form = pick.local.type.kind, pick.written.form
                values = [some for sight in later for some in self.layout.values(sight, kind)]
                if form == "one":
                    values = [value for some in values for value in some]
                elif form != "order":
                    values = [tuple(sorted(some)) for some in values]
            ways = [(*way, value) for way in ways for value in values[:_HINTS]]
        return ways[: 2 * _HINTS]

    # Secret branches

    def _branch(
        self, step: Step, fork: ir.Fork, entry: Slots, slots: Slots, guide: list[Guess]
    ) -> int:
        """Plays the branch of `step.actor`. Gives the cursor after it."""
        actor, cursor, sites = cast(int, step.actor), step.start.cursor, self.engine.sites
        is_own, label, was_asked = actor == self.seat, fork.head, False
        if fork.answered and self.real_clock and not (is_own and self.open_at is not None):
            notice, sight = self._next(cursor)
            if sight[1:2] != (actor,) or (notice is None) == is_own:
                return cursor  # the race closed before this seat answered
        slots[self.layout.where[fork.pending]] = (actor,)
        while True:
            site = sites[self.code.run(slots, label)]
            if is_own:
                cursor = self._fit(step, self._sights(step.events))
                if cursor == self.horizon and site.number == self.open_at:
                    is_join = type(site) is ir.Join
                    if not (is_join and fork.cover and not was_asked):
                        step.paused = slots[:], site.number
                        return cursor
            self.work += 1
            if type(site) is ir.Chance:
                seen = self._outcome_seen(site, cursor) if is_own else None
                label = self._roll(step, site, slots, guide, seen)
            elif type(site) is ir.Question:
                answer = self._own(site, slots, cursor) if is_own else None
                answer, asked = answer or self._guess(step, site, slots, guide), len(step.inputs)
                label = self._give(step, site, slots, answer)
                was_asked |= len(step.inputs) > asked
            elif fork.cover and fork.covered and not was_asked:
                slots[self.layout.where[fork.covered]], label = actor, fork.cover
            else:
                break
        if is_own:
            return cursor
        return self._fit(step, [(NET_EFFECT, actor, self._net_effect(entry, slots))])

    def _own(self, site: ir.Question, slots: Slots, cursor: int) -> Answer:
        answer = (0, ()) if site.is_cover else self._heard(site, cursor)
        if answer is None or not self._is_legal(site, slots, answer):
            raise _Misfit
        return answer

    def _guess(self, step: Step, site: ir.Question, slots: Slots, guide: list[Guess]) -> Answer:
        if site.is_cover:
            return 0, ()
        about = tuple([(kind, slots[at]) for kind, at in self.layout.pieces_named[site]])
        old = _follow(guide, site.number, about)
        is_kept = old and old.value and self._is_legal(site, slots, old.value)
        answer = old.value if old and is_kept else self._sample(site, slots)
        if self._aims:
            answer = self._best(self._aims, site, slots, answer)
        step.guesses.append(Guess(site.number, about, answer))
        step.chooses = True
        return answer

    def _best(self, aims: Aims, site: ir.Question, slots: Slots, first: Answer) -> Answer:
        """Of some legal answers, the one that leaves the branch nearest to its aims."""
        tried: dict[Answer, float] = {}
        answer, repeats = first, 0
        while repeats < _SAMPLES // 2 and len(tried) < _SAMPLES:
            if answer in tried:
                repeats += 1
            else:
                trial, self.work = slots[:], self.work + 1
                trial[EVENTS] = []
                try:
                    self.code.run(trial, self._give(Step(Point(0, START), []), site, trial, answer))
                    tried[answer] = aims.distance(trial)
                except (Halted, _Misfit):
                    tried[answer] = float("inf")
                if not tried[answer]:
                    break
            answer = self._sample(site, slots)
            if answer[0] is not None and answer[1] and (len(tried) + repeats) % 3:
                aimed = answer[0], self._aimed(aims, site.actions[answer[0]], slots, answer[1])
                if aimed != answer and aimed not in tried and self._is_legal(site, slots, aimed):
                    answer = aimed
        return min(tried, key=tried.__getitem__)

    def _aimed(
        self, aims: Aims, action: ir.Action, slots: Slots, picks: tuple[Any, ...]
    ) -> tuple[Any, ...]:
        aimed = list(picks)
        for at, pick in enumerate(action.picks):
            if found := list(aims.values(pick.local.type.kind, slots)):
                some = found[self.below(len(found))]
                if pick.written.form == "one":
                    aimed[at] = some[self.below(len(some))]
                else:
                    aimed[at] = some if self.below(2) else tuple(x for x in some if self.below(4))
        return tuple(aimed)

    def _net_effect(self, entry: Slots, slots: Slots) -> tuple[Any, ...]:
        engine, changes, viewers = self.engine, [], {}
        changed = compress(range(engine.program.first_local), map(ne, entry, slots))
        for store, cell in dict.fromkeys(filter(None, map(engine.cell_at.get, changed))):
            old, new = engine.contents(store, cell, entry), engine.contents(store, cell, slots)
            changes.append((engine.numbers[store], cell, old, new))
            if store.seen_by:
                viewers[engine.numbers[store], cell] = self.layout.viewers(store, cell, slots)
        return self.eyes.changes(changes, viewers)


def _follow(guide: list[Guess], site: int, about: tuple[Any, ...]) -> Guess | None:
    """Takes from the guide its first guess at this site, if it can one about the same pieces."""
    spare = None
    for place, guess in enumerate(guide):
        if guess.site == site:
            if guess.about == about:
                return guide.pop(place)
            spare = place
    return None if spare is None else guide[spare]

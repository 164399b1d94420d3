"""Imagines worlds for a View. Each is a possible past, unless it says that it is approximate."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from ...base import limits, rng
from ...compile import ir
from ...compile.python.code import Halted, Slots
from ..driver import result_of
from ..position import Input, LogEntry
from .clues import Fact
from .determinization import Dealer
from .knowledge import Knowledge
from .past import Past
from .repair import Repairer
from .replay import Guess, OutOfTime, Replayer
from .reshuffle import Reshuffler
from .sight import BLOCK, Sight
from .threads import Bans

if TYPE_CHECKING:
    from .view import View

_CHANGES = 40  # rounds of changes, at most, from one world to the next
_SHORT = 40  # steps; a past this short is drawn afresh until it fits, which gives exact odds
_SHORT_DEAL = 12  # likewise, for a search that can reshuffle instead
_PATIENCE = 320  # work that may go on one past drawn afresh
_SETTLE_EVERY = 16  # steps, at least, between looks at how much of the past no longer matters
_RETRY = 60  # work for each further chapter, once the trail is lost
_RESHUFFLING = 240  # work that goes on the reshuffles of one past, if only pieces are unknown
_DEALS = 20  # tries at an approximate world in which the invariants hold


class Trail(NamedTuple):
    """One past that fits a seat's sights, as far as it was found. It depends on nothing else."""

    sights: list[Sight]
    past: Past
    horizon: int  # where the chapter that it has reached ends
    bans: Bans
    floor: int
    unsettled: int  # the length at which the floor is next looked at
    real_clock: int


class World:
    """A whole state that a seat cannot tell from the true one."""

    def __init__(self, slots: Slots, is_exact: bool, find: Callable[[], Past | None]) -> None:
        self.slots = slots  # in a secret block: those of the seat's own branch
        self.is_exact = is_exact
        self.log: list[LogEntry] | None = None  # of its inputs, once played at a table
        self._find = find

    @cached_property
    def past(self) -> Past | None:
        """The steps that lead here, if they are known."""
        return self._find()

    @property
    def inputs(self) -> list[Input] | None:
        """The inputs that lead here, without ticks or others' answers in an open secret block."""
        return self.past and [entry for step in self.past.steps for entry in step.inputs]


class Imagination:
    """The source of one View's worlds. Threads may share it."""

    def __init__(self, view: View) -> None:
        self.engine, self._knowledge, self._unseen = (
            view.game._engine,
            view._knowledge,
            view._unseen,
        )
        self._site, self._fork, self._result = view._site, view._fork, view._result
        self._is_inside = view.seat in view._done
        self.dealer = Dealer(self.engine, self._unseen)
        self.is_certain = self.dealer.is_certain  # whether there is only one world
        self.was_exact: bool | None = None  # of the worlds that it last gave
        self._found: list[tuple[Past, Trail] | None] = []  # the outcome of `_find`, once known

    def worlds(
        self, key: int, effort: int, deadline: float | None = None
    ) -> Iterator[tuple[World, int]]:
        """Worlds without end, each with the work done so far, in inputs played.

        Each takes about `effort` or one change to the last, whichever is more. All are approximate
        if no past is found, or none by the `deadline`.
        """
        luck = random.Random(key)
        found = None if self.is_certain else self._find(deadline)
        self.was_exact = self.is_certain or found is not None
        if self.is_certain:
            only = World(self.dealer.deal(luck), True, lambda: (self._find() or (None,))[0])
            while True:
                yield only, 0
        if found is None:
            work = 0
            while True:
                yield World(self._deal(luck), False, lambda: None), (work := work + 4)
        walk = self._walk(found, key)
        while True:
            walk.move_on(effort)
            yield self._world(walk.past), walk.replayer.work

    def states(self, key: int, deadline: float | None = None) -> Iterator[tuple[Slots, int]]:
        """As `worlds`, but more quickly, since it gives only their slots."""
        found = None if self.is_certain else self._find(deadline)
        if found is None:
            yield from ((world.slots, work) for world, work in self.worlds(key, 0, deadline))
            return
        walk, self.was_exact = self._walk(found, key), True
        walk.is_short, walk.patience, replayer = self.is_short, _PATIENCE // 4, walk.replayer
        while True:
            if self.is_dealt and not walk.is_short:
                until = replayer.work + _RESHUFFLING
                reshuffler = Reshuffler(walk.repairer, walk.past)
                while reshuffler.can_vary and replayer.work < until:
                    reshuffler.vary()
                    yield self._world(reshuffler.ending).slots, replayer.work
            walk.move_on(0)
            yield self._world(walk.past).slots, replayer.work

    @property
    def is_short(self) -> bool:
        """Whether a past has been found that `states` will try to draw afresh each time."""
        most = _SHORT_DEAL if self.is_dealt else _SHORT
        return any(found and len(found[0].steps) <= most for found in self._found)

    @cached_property
    def is_dealt(self) -> bool:
        """Whether all that is unknown is which piece is where, which reshuffles can vary."""
        unseen = self._unseen
        return not unseen.variables and all(gap.count is not None for gap in unseen.zones.values())

    def _walk(self, found: tuple[Past, Trail], key: int) -> _Walk:
        return _Walk(self._repairer(found[1], rng.word(key, 0)), found[0])

    def _world(self, past: Past) -> World:
        slots, paused = self._unseen.slots[:], past.steps[-1].paused
        for at, value in past.secrets.items():
            slots[at] = paused[0][at] if paused else value
        slots[self.engine.real_clock] = self._unseen.slots[self.engine.real_clock]
        return World(slots, True, lambda: past)

    def _deal(self, luck: random.Random) -> Slots:
        """A world that agrees with the table's memory, and if it can with the invariants."""
        invariants = None if self._is_inside else self.engine.program.named.get("invariants")
        for _ in range(_DEALS):
            slots = self.dealer.deal(luck)
            try:
                if invariants:
                    self.engine.call(invariants, slots)
                break
            except Halted:
                continue
        return slots

    def _find(self, deadline: float | None = None) -> tuple[Past, Trail] | None:
        """A past that fits the whole View."""
        if not self._found:
            with suppress(OutOfTime):
                self._found = [self._search(deadline)]
        return self._found[0] if self._found else None

    def _search(self, deadline: float | None) -> tuple[Past, Trail] | None:
        knowledge = self._knowledge
        if knowledge.sights is None:
            return None
        trail = self._trail(knowledge.outside or knowledge, deadline)
        if trail.past.ahead and trail.horizon < len(trail.sights):
            return None
        if knowledge.outside:
            trail = trail._replace(sights=trail.sights + knowledge.sights[len(trail.sights) :])
        elif self._is_inside:
            trail = trail._replace(sights=[*trail.sights, BLOCK])
        repairer, past = self._repairer(trail, len(trail.sights)), trail.past
        repairer.replayer.deadline = deadline
        was_lost = bool(past.ahead)
        past = repairer.play(past.steps[:], dict(past.secrets), past.ahead)
        is_manual = isinstance(self.engine.sites[self._site], ir.Chance)
        past = repairer.repair(past, _RETRY if was_lost and not is_manual else limits.PAST_WORK)
        return None if past.ahead else (past, trail._replace(bans=repairer.bans))

    def _trail(self, knowledge: Knowledge, deadline: float | None = None) -> Trail:
        """Follows the seat's sights a chapter at a time, from as far as an earlier View got."""
        assert knowledge.sights is not None
        engine, trail = self.engine, knowledge.trail
        real_clock = self._unseen.slots[engine.real_clock]
        if trail is None or trail.real_clock != real_clock:
            origin = Replayer(engine.layout, knowledge.seat, (), real_clock).origin()
            secrets = {at: origin.after[at] for at in engine.layout.secret_slots}
            trail = Trail([], Past([origin], secrets), -1, {}, 1, _SHORT, real_clock)
        sights = trail.sights + knowledge.sights[len(trail.sights) :]
        ends = _chapter_ends(engine.layout.opens_chapter, sights, trail.horizon)
        if isinstance(engine.sites[self._site], ir.Chance) and not self._is_inside:
            ends.pop()  # that chapter is still being written
        replayer = Replayer(engine.layout, knowledge.seat, sights, real_clock)
        replayer.deadline = deadline
        repairer, horizon = Repairer(replayer, trail.bans, trail.floor), trail.horizon
        past = Past(trail.past.steps[:], dict(trail.past.secrets), trail.past.ahead)
        unsettled = trail.unsettled
        for end in ends:
            # Each chapter starts alike, so the trail is the same wherever it was taken up.
            replayer.rng.seed(end)
            repairer = Repairer(replayer, repairer.bans, repairer.floor)
            if past.ahead:
                replayer.look_ahead(past.point.cursor, horizon)
                past = repairer.repair(past, replayer.work + _RETRY)
            while not past.ahead and horizon < end:
                horizon = _next_end(engine.layout.opens_chapter, sights, horizon)
                replayer.look_ahead(past.point.cursor, horizon)
                past = repairer.play(past.steps, past.secrets)
                past = repairer.repair(past, replayer.work + limits.PAST_WORK)
                if not past.ahead and (length := len(past.steps)) >= unsettled:
                    repairer.floor = repairer.threads(past).settled()
                    unsettled = length + max(_SETTLE_EVERY, length - repairer.floor)
        trail = Trail(sights, past, horizon, repairer.bans, repairer.floor, unsettled, real_clock)
        if ends and ends[-1] == len(sights):
            knowledge.trail = trail
        return trail

    def _repairer(self, trail: Trail, seed: int) -> Repairer:
        """One that plays to the View's own halt, and holds a past against all that it shows."""
        replayer = Replayer(
            self.engine.layout, self._knowledge.seat, trail.sights, trail.real_clock
        )
        replayer.horizon = len(trail.sights)
        replayer.open_at = self._site if self._is_inside else None
        replayer.rng.seed(seed)
        repairer = Repairer(replayer, trail.bans, trail.floor)
        repairer.is_there, repairer.last_look = self._is_there, self._last_look
        return repairer

    def _is_there(self, past: Past) -> bool:
        if self._is_inside:
            return past.steps[-1].paused is not None
        return past.point.site == self._site and past.point.queue is None

    @cached_property
    def _in_sight(self) -> list[int]:
        """The slots that the seat sees, although no event need have told it what is in them."""
        engine, unseen = self.engine, self._unseen
        hidden = {*unseen.zones, *unseen.variables}
        return [
            place
            for place, (store, cell) in engine.layout.cells.items()
            if (store.seen_by and (store, cell) not in hidden)
            or (store.internal and store.visibility == "public" and place != engine.real_clock)
        ]

    def _last_look(self, past: Past) -> tuple[list[Fact], list[Fact]]:
        missing, extra, seen = list[Fact](), list[Fact](), self._unseen.slots
        paused = past.steps[-1].paused
        for place in self._in_sight:
            if (held := paused[0][place] if paused else past.secrets[place]) != seen[place]:
                for facts, value in ((missing, seen[place]), (extra, held)):
                    items = value if isinstance(value, tuple) else (value,)
                    facts += [(place, item) for item in items]
                missing.append((place, None))
        if self._result:
            try:
                result = result_of(self.engine, self._world(past).slots)
            except Halted:
                return [(None, None)] * limits.PAST_WORK, extra
            for ours, theirs in zip(result, self._result, strict=True):
                pairs = zip(ours, theirs, strict=False)
                missing += [(None, None)] * (sum(a != b for a, b in pairs) + (ours != theirs))
        return missing, extra


def _next_end(opens: Callable[[Sight], bool], sights: list[Sight], after: int) -> int:
    """Where the game next waits for a player, outside a secret block."""
    end = after + 1
    while end < len(sights) and not opens(sights[end]):
        end += 1
    return end


def _chapter_ends(opens: Callable[[Sight], bool], sights: list[Sight], after: int) -> list[int]:
    ends = [after]
    while ends[-1] < len(sights):
        ends.append(_next_end(opens, sights, ends[-1]))
    return ends[1:]


class _Walk:
    """A random walk among the pasts that fit, in which chance keeps its odds."""

    def __init__(self, repairer: Repairer, past: Past) -> None:
        self.repairer, self.replayer, self.past = repairer, repairer.replayer, past
        self._boldness = 16  # trades to try at once, in sixteenths of the unseen pieces
        self.is_short = len(past.steps) <= _SHORT  # while drawing it afresh is found to work
        self.patience = _PATIENCE

    def move_on(self, effort: int) -> None:
        """Goes to another past, with about that much work or one change, whichever is more."""
        if self.is_short and self.draw_afresh(max(effort, self.patience)):
            return
        self.is_short, until = False, self.replayer.work + effort
        self.wander(1)
        for _ in range(_CHANGES):
            if self.replayer.work < until:
                self.wander(2)

    def draw_afresh(self, effort: int) -> bool:
        """Guesses everything anew until it all fits. Says whether it did."""
        origin, until = self.past.steps[0], self.replayer.work + effort
        secrets = self.past.secrets_before(1)
        while self.replayer.work < until:
            past = self.repairer.play([origin], dict(secrets), hinted=False, weigh=True)
            if not past.ahead:
                self.past = past
                return True
        return False

    def wander(self, changes: int) -> None:
        """Trades unseen pieces, and then guesses that many steps anew."""
        self._trade()
        for _ in range(changes):
            self.guess_again()

    def _trade(self) -> None:
        repairer, below = self.repairer, self.replayer.below
        threads = repairer.threads(self.past, heed_bans=below(16) > 0)
        if not threads.moved:
            return
        kinds = dict.fromkeys(thread.kind for thread in threads.moved)
        everyone = [thread for kind in kinds for thread in threads.by_kind[kind]]
        if self._boldness == 16:
            for thread in everyone if len(everyone) < 4 * len(threads.moved) else threads.moved:
                threads.stir(thread)
        else:
            for _ in range(1 + len(threads.moved) * self._boldness // 16):
                threads.stir(threads.moved[below(len(threads.moved))])
        self.replayer.work += len(threads.moved) * self._boldness // 64
        if not (guides := threads.guides()):
            return
        trial = repairer.changed(self.past, guides)
        if trial.ahead:
            bans = repairer.bans
            repairer.learn_bans(trial)
            if bans is not repairer.bans:
                return
            trial = repairer.repair(trial, self.replayer.work + 60, trades=False)
        self.past = self.past if trial.ahead else trial
        self._boldness = self._boldness // 4 if trial.ahead else min(2 * self._boldness + 1, 16)

    def guess_again(self) -> None:
        """Guesses one step anew, and keeps the outcome if it fits."""
        steps, below, open_steps = self.past.steps, self.replayer.below, []
        for number in range(len(steps) - 1, 0, -1):
            if steps[number].chooses or (steps[number].guesses and steps[number].actor is None):
                open_steps.append(number)
                if len(open_steps) == 64:
                    break
        chosen = [number for number in open_steps if steps[number].chooses]
        open_steps = chosen if chosen and below(4) else open_steps
        if not open_steps:
            return
        number = open_steps[below(min(4 << below(5), len(open_steps)))]
        guide: list[Guess] = []
        if len(guesses := steps[number].guesses) > 1 and below(2):
            guide = guesses[:]
            del guide[below(len(guide))]
        trial = self.repairer.changed(self.past, {number: guide}, hinted=False)
        if trial.ahead and steps[number].chooses:
            trial = self.repairer.repair(trial, self.replayer.work + 30, trades=False)
        if not trial.ahead:
            old, new = (prod(s.odds for s in p.steps[number:]) for p in (self.past, trial))
            self.past = trial if self.replayer.rng.random() * old <= new else self.past

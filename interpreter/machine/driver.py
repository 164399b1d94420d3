"""Takes a position to the next: runs code, resolves chance, opens and closes secret blocks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import cast

from ..base import rng
from ..compile import ir
from ..compile.python.code import BITS, EVENTS, Halted, Slots
from .decisions.deadlines import count_down, time_out
from .engine import Engine
from .position import Branch, Chain, Input, Position, RawEvent, Result
from .teams import Lineup, lineup, visible_lineup
from .values import index_of

NET_EFFECT = -1  # in place of a notice's number: the event that sums up one seat's secret branch
_new = tuple.__new__  # twice as fast as calling a NamedTuple


def result_of(engine: Engine, slots: Slots) -> Result:
    """Runs the rules for the scores, their terms and the winners."""
    score, winners = engine.scoring
    terms, work, spent = engine.program.score_parts, engine.work, slots[engine.work]
    scores: list[int] = []
    parts: list[tuple[tuple[str, int], ...]] = []
    for seat in range(engine.rules.players):
        slots[work] = 0
        scores.append(total := int(score(slots, seat)))
        if len(terms) == 1:
            parts.append(((terms[0][0], total),))
            continue
        own = [(name, int(engine.call(term, slots, seat))) for name, term in terms]
        rest = total - sum(points for _, points in own)
        parts.append((*own, *([("other", rest)] if own and rest else [])))
    slots[work] = 0
    won, slots[work] = tuple(sorted(set(winners(slots)))), spent
    ending = engine.checker.text.members[slots[engine.ending]].title
    teams: Lineup = ()
    if engine.program.teams:  # before the end, a team's rule need not make sense
        teams = lineup(engine, slots) if ending else visible_lineup(engine, slots, True)
    return _new(Result, (tuple(scores), won, ending, tuple(parts), teams))


def play_on(
    engine: Engine,
    before: Position,
    inputs: Chain[Input],
    slots: Slots,
    label: int,
    seed: int | None,
) -> Position:
    """As `Driver.run`, but quicker when a move leads straight to a question or to the end."""
    events: list[RawEvent] = []
    slots[EVENTS], slots[BITS], regions = events, None, engine.traced.regions
    while label >= 0:
        label = regions[label](slots)
    site, slots[EVENTS], spent = ~label, None, slots[engine.work]
    log = (before.log, (None, events)) if events else before.log
    if asker := engine.askers[site]:
        is_put, slots[engine.work] = asker.is_put(slots), spent
        if is_put:
            deciding = (slots[asker.seat_slot],)
            return _new(
                Position, (slots, site, (), log, inputs, before.counters, None, None, deciding)
            )
    elif type(engine.sites[site]) is ir.Finish:
        result = result_of(engine, slots)
        return _new(Position, (slots, site, (), log, inputs, before.counters, None, result, ()))
    return Driver(engine, before, inputs, seed).run(slots, label, events)


class Driver:
    """Builds one new position, whose history is `inputs`. Without a seed, chance halts it."""

    __slots__ = ("counters", "engine", "inputs", "log", "position", "race_left", "seed")

    def __init__(
        self, engine: Engine, position: Position, inputs: Chain[Input], seed: int | None
    ) -> None:
        self.engine, self.position, self.seed = engine, position, seed
        self.log, self.inputs, self.counters = position.log, inputs, position.counters
        self.race_left = position.race_left

    def outcome(self, site: ir.Chance, slots: Slots) -> int:
        """What the seed gives next on this site's stream."""
        assert self.seed is not None
        options = self.engine.chance_options(site, slots)
        key = rng.stream_key(self.seed, self.engine.program.streams[site.stream])
        return options[rng.below(key, self.counters[site.stream], len(options))]

    def set_outcome(self, site: ir.Chance, slots: Slots, outcome: int) -> None:
        """Puts an outcome in its slot, moves its stream on and records it."""
        slots[self.engine.program.slots[site.into]] = outcome
        counters = list(self.counters)
        counters[site.stream] += 1
        self.counters = tuple(counters)
        self.inputs = (self.inputs, ("chance", site.number, outcome))

    def _skips(self, site: ir.Question, slots: Slots) -> int | None:
        """The label to go on from if this question has no legal answer; None if it is asked."""
        engine = self.engine
        if site.may_pass or (
            engine.call(site.answerable, slots)
            if site.answerable
            else engine.attempt(site.sample, slots) < len(site.actions)
        ):
            return None
        if site.otherwise is None:
            raise Halted(site.fault)
        # Skipping a player because of their secret would give it away.
        return None if site.written.reads_secret else site.otherwise

    def _until_halt(self, slots: Slots, label: int, events: list[RawEvent]) -> ir.Site:
        engine = self.engine
        slots[EVENTS], slots[BITS] = events, None
        while True:
            site = engine.sites[engine.traced.run(slots, label)]
            if isinstance(site, ir.Question):
                if (onward := self._skips(site, slots)) is None:
                    break
                label = onward
            elif isinstance(site, ir.Chance) and self.seed is not None:
                self.set_outcome(site, slots, self.outcome(site, slots))
                label = site.next
            else:
                break
        slots[EVENTS] = None
        return site

    def _at(self, slots: Slots, site: ir.Site, branches: tuple[Branch, ...] = ()) -> Position:
        where = self.engine.program.slots
        deciding = (slots[where[site.seat]],) if isinstance(site, ir.Question) else ()
        result = result_of(self.engine, slots) if isinstance(site, ir.Finish) else None
        left = self.race_left if branches else None
        history = (self.log, self.inputs, self.counters)
        return Position(slots, site.number, branches, *history, left, result, deciding)

    def run(self, slots: Slots, label: int, so_far: Iterable[RawEvent] = ()) -> Position:
        """Runs from `label` to the next halt, outside any secret block. It changes `slots`."""
        while True:
            events, so_far = list(so_far), ()
            site = self._until_halt(slots, label, events)
            if events:
                self.log = (self.log, (None, events))
            if not isinstance(site, ir.Fork):
                return self._at(slots, site)
            where = self.engine.program.slots
            within = site.within if slots[self.engine.real_clock] else None
            self.race_left = slots[where[within]] if within else None
            branches = tuple(
                self.open_branch(site, slots, seat) for seat in slots[where[site.pending]]
            )
            if not self._is_settled(site, slots, branches):
                return self._at(slots, site, branches)
            slots, label = self._merge(site, slots, branches), site.head

    def open_branch(self, fork: ir.Fork, entry: Slots, seat: int) -> Branch:
        """Runs a seat's own copy of the game from the start of a secret block to its first halt."""
        slots = entry[:]
        slots[self.engine.program.slots[fork.pending]] = (seat,)
        return self.run_branch(fork, Branch(seat, slots, fork.number, ()), slots, fork.head)

    def run_branch(self, fork: ir.Fork, branch: Branch, slots: Slots, label: int) -> Branch:
        """Runs a branch from `label` to its next halt."""
        events = list(branch.events)
        site = self._until_halt(slots, label, events)
        if fork.cover and fork.covered and not branch.was_asked and isinstance(site, ir.Join):
            slots[self.engine.program.slots[fork.covered]] = branch.seat
            site = self._until_halt(slots, fork.cover, events)
        was_asked = branch.was_asked or isinstance(site, ir.Question)
        return Branch(branch.seat, slots, site.number, tuple(events), was_asked)

    @property
    def _fork(self) -> ir.Fork:
        return cast(ir.Fork, self.engine.sites[self.position.site])

    def resume(self, seat: int | None, slots: Slots, label: int) -> Position:
        """Goes on from a halt: in the branch of `seat`, or with None outside a secret block."""
        if seat is None:
            return self.run(slots, label)
        branches = (
            self.run_branch(self._fork, b, slots, label) if b.seat == seat else b
            for b in self.position.branches
        )
        return self._settle(self.position.slots, tuple(branches))

    def _settle(self, entry: Slots, branches: tuple[Branch, ...]) -> Position:
        fork = self._fork
        if self._is_settled(fork, entry, branches):
            return self.run(self._merge(fork, entry, branches), fork.head)
        return self._at(entry, fork, branches)

    def _is_done(self, branch: Branch) -> bool:
        return isinstance(self.engine.sites[branch.site], ir.Join)

    def _is_settled(self, fork: ir.Fork, entry: Slots, branches: tuple[Branch, ...]) -> bool:
        if fork.answered and entry[self.engine.real_clock]:
            first = self.engine.program.base[fork.answered]
            out_of_time = self.race_left is not None and self.race_left <= 0
            if out_of_time or any(b.slots[first + b.seat] is not None for b in branches):
                return True
        return all(map(self._is_done, branches))

    def _merge(self, fork: ir.Fork, entry: Slots, branches: tuple[Branch, ...]) -> Slots:
        """Joins the finished branches. The checker has seen to it that no two change one cell."""
        engine, merged, net_effects = self.engine, entry[:], []
        for branch in filter(self._is_done, branches):
            after = branch.slots
            changed = [at for at in range(engine.program.first_local) if after[at] != entry[at]]
            steps = merged[engine.steps] + after[engine.steps] - entry[engine.steps]
            for at in changed:
                merged[at] = after[at]
            merged[engine.steps] = steps
            net_effects.append(self._net_effect(fork, branch, entry, changed))
            self.log = (self.log, (branch.seat, branch.events))
        # Each seat has already heard its own events, so news of the others must come after them.
        self.log = (self.log, (None, net_effects))
        merged[engine.program.slots[fork.pending]] = ()
        return merged

    def _net_effect(
        self, fork: ir.Fork, branch: Branch, entry: Slots, changed: list[int]
    ) -> RawEvent:
        """What others may learn: how each cell differs, and which cells might have been touched."""
        engine, changes, touched = self.engine, [], []
        for store, cell in dict.fromkeys(
            engine.cell_at[at] for at in changed if at in engine.cell_at
        ):
            old, new = (engine.contents(store, cell, slots) for slots in (entry, branch.slots))
            changes.append((engine.numbers[store], cell, old, new))
        scratch = entry[:]
        scratch[engine.program.slots[fork.seat]] = branch.seat
        for store, index in fork.touched:
            fixed = [part and engine.call(part, scratch) for part in index]
            for cell in range(store.cells):
                if all(
                    want in (None, got)
                    for want, got in zip(fixed, index_of(store, cell), strict=True)
                ):
                    touched.append((engine.numbers[store], cell))
        cells = {*touched, *((number, cell) for number, cell, _, _ in changes)}
        viewers = {
            (number, cell): (
                engine.viewers(engine.stores[number], cell, branch.slots),
                engine.contents(engine.stores[number], cell, branch.slots),
            )
            for number, cell in cells
            if engine.stores[number].seen_by
        }
        return NET_EFFECT, branch.seat, changes, list(dict.fromkeys(touched)), viewers

    def tick(self, seconds: int) -> Position:
        """Runs the clocks down, which may end the game, a race or a decision."""
        engine, position = self.engine, self.position
        program, slots = engine.program, position.slots[:]
        branches = tuple(branch._replace(slots=branch.slots[:]) for branch in position.branches)
        if slots[program.base[engine.checker.playing]]:
            for at in (program.base[store] for store in engine.stores if store.is_clock):
                for each in (slots, *(branch.slots for branch in branches)):
                    each[at] = max(each[at] - seconds, 0)
        if "ended" in program.named and engine.call(program.named["ended"], slots):
            slots[program.base[engine.checker.playing]] = (
                0  # so invariants are not tested in mid-move
            )
            return self.run(slots, program.finale)
        if not branches:
            return self._after_tick(slots, seconds)
        if self.race_left is not None:
            self.race_left -= seconds
        return self._settle(slots, tuple(self._branch_after_tick(b, seconds) for b in branches))

    def _branch_after_tick(self, branch: Branch, seconds: int) -> Branch:
        site = self.engine.sites[branch.site]
        if isinstance(site, ir.Question) and count_down(self.engine, site, branch.slots, seconds):
            label, news = time_out(self.engine, site, branch.slots)
            branch = branch._replace(events=(*branch.events, *news))
            return self.run_branch(self._fork, branch, branch.slots, label)
        return branch

    def _after_tick(self, slots: Slots, seconds: int) -> Position:
        """With less time on a clock, the question may have no legal answer, or be out of time."""
        site = self.engine.sites[self.position.site]
        if isinstance(site, ir.Question):
            if (onward := self._skips(site, slots)) is not None:
                return self.run(slots, onward)
            if count_down(self.engine, site, slots, seconds):
                return self.run(slots, *time_out(self.engine, site, slots))
        return self._at(slots, site)

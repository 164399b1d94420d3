"""Plays one game exactly as a table of bots would, and writes down what a report needs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ...base.source import Span
from ...bots import Bot, create
from ...bots.registry import random_answer
from ...compile import ir
from ...compile.python.code import Halted, Slots
from ...machine.decisions.answers import Answer
from ...machine.decisions.solver import Solver
from ...machine.errors import GameFault
from ...machine.game import Game
from ...machine.internal import apply_answer, engine_of, imagined_exactly, position_of, question_for
from ...machine.position import Chain, LogEntry, Result, unchain
from ...machine.state import State
from ...machine.teams import Lineup, lineup, sides_of
from ...machine.values import owner_of, spoken
from ...model.expr import Store
from ...verify.trials import bot_seed
from .roles import Role, Roles, turn_order
from .usage import DRAWN, Usage, Use, card_uses, is_card

ESTIMATE_EVERY = 16  # decisions between runs of the rulebook's `estimate`
SNAPSHOTS = 16  # of a traced game, at most, and then its end


class Stopped(Exception):
    """The caller asked for the game in progress to be dropped."""


class FaultSite(NamedTuple):
    """Where and why a game broke off: a rule failed or, if `endless`, the game would not end."""

    endless: bool
    file: str
    line: int
    message: str
    text: str  # of the line

    @staticmethod
    def at(span: Span, message: str, endless: bool) -> FaultSite:
        """The fault at this place in a rulebook."""
        return FaultSite(endless, span.source.name, span.line, message, span.source_line.strip())


@dataclass
class Record:
    """What happened in one game. Exactly one of `result` and `fault` is set."""

    seed: int
    seats: tuple[str, ...]
    result: Result | None = None
    fault: FaultSite | None = None
    decisions: int = 0
    imagined: int = 0  # decisions for which a bot imagined worlds
    approximate: int = 0  # and those for which it found no possible past
    roles: list[tuple[int, Role]] = field(default_factory=list)
    standings: list[tuple[int | None, int | None]] = field(default_factory=list)  # sole first, last
    offered: list[Counter[Use]] = field(default_factory=list)  # by seat
    taken: list[Counter[Use]] = field(default_factory=list)  # by seat
    emptied: set[str] = field(default_factory=set)
    measured: dict[str, tuple[int, ...]] = field(default_factory=dict)  # at the end, by seat
    # Only of a traced game, each with how many decisions came before it:
    takings: list[tuple[int, int, Use]] = field(default_factory=list)  # and the seat
    offers: list[tuple[int, int, Use]] = field(default_factory=list)  # likewise
    snapshots: list[tuple[int, Slots]] = field(default_factory=list)  # in play, evenly spaced


def cut_short(site: ir.Site, decisions: int) -> FaultSite:
    """The fault of a game that was still waiting at this site after so many decisions."""
    message = f"The game had not ended after {decisions:,} decisions."
    return FaultSite.at(site.span, message, endless=True)


class _Trace:
    """Notes a game's course in its record. Snapshots thin out as the game goes on."""

    def __init__(self, record: Record) -> None:
        self._record, self._stride = record, 1
        self._logs = [
            (log, seat, Counter[Use](), now)
            for log, counters in ((record.takings, record.taken), (record.offers, record.offered))
            for seat, now in enumerate(counters)
        ]

    def note_uses(self) -> None:
        for log, seat, before, now in self._logs:
            log += ((self._record.decisions, seat, use) for use in (now - before).elements())
            before |= now

    def note_position(self, slots: Slots) -> None:
        decisions, kept = self._record.decisions, self._record.snapshots
        if not kept or decisions >= kept[-1][0] + self._stride:
            if len(kept) == SNAPSHOTS:
                kept[:], self._stride = kept[::2], 2 * self._stride
            kept.append((decisions, slots))


def _sole_ends(points: Sequence[int], teams: Lineup) -> tuple[int | None, int | None]:
    """Who alone is first, and who last. A team's best player stands for it."""
    if teams:
        side = sides_of(teams, len(points))
        by_points = sorted(range(len(points)), key=points.__getitem__)
        seats = list({side[seat]: seat for seat in by_points}.values())
        first, last = _sole_ends([points[seat] for seat in seats], ())
        return None if first is None else seats[first], None if last is None else seats[last]
    best, worst = max(points), min(points)
    return (
        points.index(best) if points.count(best) == 1 else None,
        points.index(worst) if points.count(worst) == 1 else None,
    )


def lead_basis(game: Game) -> str | None:
    """What says who is ahead in mid-game: the rulebook's `score`, or failing that its estimate."""
    named = engine_of(game).program.named
    if named["score"].span.source.name != "(built in)":
        return "score"
    return "estimate" if "estimate" in named else None


class _Move(NamedTuple):
    supply: str | None  # the pile that may run out
    drawn: list[Use] | None  # by member, if a player gets the piece by chance


class Observer:
    """Plays games of one rulebook, and records each. It works below State's API, for speed."""

    def __init__(self, game: Game) -> None:
        engine = engine_of(game)
        self._game, self._engine, program = game, engine, engine.program
        self.roles, self.usage = Roles(engine), Usage(engine)
        self.actions = self.usage.actions
        self._playing = program.base[engine.checker.playing]
        self.basis = lead_basis(game)
        self._basis = program.named.get(self.basis or "")
        self._choices = {notice.number for notice in program.notices if notice.kind == "choice"}
        moves = [notice for notice in program.notices if notice.kind == "move"]
        # Such as a deck, and the discards that are shuffled back into it.
        cycled = {
            s for n in moves if n.ends[0] == "all" and not n.stores[0].stock for s in n.stores
        }
        self.moves = {notice.number: _move(notice, cycled) for notice in moves}

    def play(
        self,
        seed: int,
        seats: tuple[str, ...],
        max_decisions: int,
        should_stop: Callable[[], bool] = lambda: False,
        is_traced: bool = False,
    ) -> Record:
        """Plays one game between the bots in `seats`. Raises Stopped if `should_stop` says so."""
        record = Record(seed, seats)
        record.offered = [Counter() for _ in seats]
        record.taken = [Counter() for _ in seats]
        try:
            self._play(record, max_decisions, should_stop, _Trace(record) if is_traced else None)
        except GameFault as fault:
            record.fault = FaultSite.at(fault.span, fault.message, fault.endless)
        return record

    def _play(
        self, record: Record, most: int, should_stop: Callable[[], bool], trace: _Trace | None
    ) -> None:
        bots = [create(spec, bot_seed(record.seed, seat)) for seat, spec in enumerate(record.seats)]
        state, choices = self._game.start(record.seed), [0] * len(bots)
        read: Chain[LogEntry] = None
        judged: Slots | None = None
        while True:
            position = position_of(state)
            if position.log is not read:
                self._read_log(position.log, read, record, choices)
                read = position.log
            if trace:
                trace.note_uses()
            if position.result:
                record.measured, record.result = state.measures, position.result
                if trace:
                    record.snapshots.append((record.decisions, position.slots))
                if self.basis == "score":
                    record.standings.append(
                        _sole_ends(position.result.scores, position.result.teams)
                    )
                return
            if should_stop():
                raise Stopped
            seat = state.waiting[0]
            branch, slots, site = question_for(state, seat)
            if site.is_cover:  # no decision: it only hides who has one
                apply_answer(state, branch, slots, site, (0, ()))
                continue
            if record.decisions >= most:
                record.fault = cut_short(site, most)
                return
            if position.slots[self._playing]:
                if judged is None:
                    record.emptied.clear()  # a pile that setup deals out has not run out
                    record.roles += self.roles.find(position.slots)
                    record.roles += turn_order(seat, len(bots)) if branch is None else ()
                self._note_standings(position.slots, record, is_new=position.slots is not judged)
                judged = position.slots
                if trace:
                    trace.note_position(judged)
            solver = Solver(self._engine, site, slots[:])
            if bots[seat].name == "random":
                # The same answer as the bot's own, which is seeded by the choices in its View.
                unlogged = (e for b in position.branches if b.seat == seat for e in b.events)
                heard = choices[seat] + sum(event[0] in self._choices for event in unlogged)
                answer = random_answer(bots[seat].seed, solver, seat, heard)
            else:
                answer = self._think(bots[seat], state, seat, solver, record)
            try:  # noqa: SIM105 (this is the hot path)
                self.usage.note(solver, answer, record.offered[seat], record.taken[seat])
            except GameFault:
                pass  # the fault is in an option that was not taken, so the game goes on
            if trace:
                trace.note_uses()
            record.decisions += 1
            apply_answer(state, branch, slots, site, answer)

    def _think(self, bot: Bot, state: State, seat: int, solver: Solver, record: Record) -> Answer:
        if not solver.legal:
            return None, ()  # passing is the only answer, so the cost of a View is saved
        visited = self._engine.traced.visited
        before = bytes(visited)
        try:
            value = bot.choose(view := state.view(seat))
        finally:
            visited[:] = before  # lines that ran only in the bot's search do not count as run
        is_exact = imagined_exactly(view)
        record.imagined += is_exact is not None
        record.approximate += is_exact is False
        return solver.read(value)

    def _note_standings(self, slots: Slots, record: Record, is_new: bool) -> None:
        call, standings = self._engine.call, record.standings
        if self._basis and is_new:
            scratch = slots[:]
            try:
                points = [call(self._basis, scratch, seat) for seat in range(len(record.seats))]
                standings.append(_sole_ends(points, lineup(self._engine, scratch)))
            except Halted:
                standings.append((None, None))  # a score need only make sense at the end
        elif self._basis:
            standings.append(standings[-1])
        estimate = self._engine.program.named.get("estimate")
        if estimate and record.decisions % ESTIMATE_EVERY == 0:
            # Only bots read it, and without this its lines would be reported as dead.
            with suppress(Halted):
                call(estimate, slots[:], record.decisions // ESTIMATE_EVERY % len(record.seats))

    def _read_log(
        self, log: Chain[LogEntry], since: Chain[LogEntry], record: Record, choices: list[int]
    ) -> None:
        for _, events in unchain(log, since):
            for event in events:
                if event[0] in self._choices:
                    choices[event[1]] += 1
                elif move := self.moves.get(event[0]):
                    number, _, end, pieces, _, _, emptied = event
                    if move.supply and emptied and pieces:
                        record.emptied.add(move.supply)
                    if move.drawn:
                        owner = owner_of(self._engine.program.notices[number].stores[1], end)
                        assert owner is not None
                        record.taken[owner].update(move.drawn[piece] for piece in pieces)


def _move(notice: ir.Notice, cycled: set[Store]) -> _Move | None:
    (source, target), how, kind = notice.stores, notice.ends[0], notice.stores[0].type.kind
    # A hand or a discard pile is often empty, and nobody would say that it had run out.
    is_supply = source.shape != "slot" and how != "all" and not source.unlimited
    is_supply &= bool(source.stock) or (source.shape == "deck" and not source.indexes)
    is_supply &= not source.refills and source not in cycled
    holder = f"a {source.indexes[0].name.lower()}'s " if source.is_field else ""
    is_luck = how in ("top", "bottom") and target.owner_position is not None
    is_luck &= is_card(kind)
    if not (is_supply or is_luck):
        return None
    return _Move(
        holder + spoken(source.label) if is_supply else None,
        card_uses(DRAWN, kind) if is_luck else None,
    )

"""Plays a playtest's games in C, and reads their records back."""

from __future__ import annotations

import ctypes
import weakref
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from ctypes import c_char, c_float, c_int, c_int8, c_int32, c_int64, c_uint64, c_void_p
from importlib import resources
from itertools import compress
from operator import not_

from ....bots.learning import recipe
from ....bots.learning.cache import learn
from ....bots.learning.native import Tables, Unavailable, declare
from ....bots.players import efforts_in
from ....bots.strategies import bot_behind, strategy_named
from ....compile.native.build import BuildFailed
from ....machine.errors import GameFault
from ....machine.game import Game
from ....machine.internal import backend_of, engine_of
from ....machine.native import Unfit
from ....machine.position import Result
from ..experiment import Series
from ..measures import measure
from ..observer import SNAPSHOTS, FaultSite, Observer, Record, cut_short
from ..tally import Tally
from ..usage import PASS, Use
from .declarations import Declarations
from .totals import add_rows

_OVER, _CUT, _FAULTED, _UNFIT = range(4)
_SIGNATURES = {
    "watcher_new": (c_void_p, c_void_p),
    "watcher_free": (None, c_void_p),
    "watcher_seat": (None, c_void_p, c_void_p, c_float, c_int64),
    "watcher_play": (c_int, c_void_p, c_uint64, c_int64, c_int),
    "watcher_add": (c_int64, c_void_p, c_void_p, c_uint64, c_int64, c_int64),
    "watcher_recall": (None, c_void_p, c_int),
    "watcher_visited": (c_void_p, c_void_p),
    "sums_size": (c_int64,),
}


class _Entrant(ctypes.Structure):
    _fields_ = (
        ("network", c_void_p),
        ("steering", ctypes.c_char_p),
        ("strategy", c_int64),
        ("name", c_int64),
    )


def _layout(game: Game, sizes: dict[str, int]) -> type[ctypes.Structure]:
    """`Record` in record.h."""
    program, players = engine_of(game).playbook.program, game.players
    counts = "outcome site decisions winners ending roles standings steps snapshots"

    class Layout(ctypes.Structure):
        _fields_ = (
            *((name, c_int64) for name in counts.split()),
            ("standing", ctypes.POINTER(c_int8)),
            ("step", ctypes.POINTER(c_int32)),
            ("score", c_int64 * players),
            ("measured", c_int64 * players * (len(program.measures) + 1)),
            ("team", c_int64 * (len(program.teams) + 1)),
            ("uses", c_int64 * players),
            ("snapshot_at", c_int64 * SNAPSHOTS),
            ("role", c_int32 * (2 * sizes["ROLES_HELD"])),
            ("emptied", c_int8 * ((sizes["SUPPLIES"] + 8) // 8 * 8)),
            ("use", c_int32 * (3 * sizes["USES"]) * players),
        )

    return Layout


def _steer(use: Use, series: Series) -> int:
    """One of the STEER constants in record.h."""
    return (use in series.barred) + 2 * (use == series.favoured) + 3 * (use in series.forced)


def _source(declared: Declarations) -> str:
    folder = resources.files(__package__)
    head, *code = (
        folder.joinpath(n).read_text("utf-8") for n in ("record.h", "record.c", "tally.c")
    )
    return "\n".join([declared.constants, head, declared.tables, *code])


class Watcher:
    """An Observer in C, for one thread. Games that C cannot hold go to the Observer itself."""

    def __init__(self, game: Game, observer: Observer) -> None:
        """Builds the game's C. Raises Unavailable."""
        self._game, self._observer, self._engine = game, observer, engine_of(game)
        if backend_of(game) == "python":
            raise Unavailable("This game was loaded without native code.")
        self._declared = declared = Declarations(observer, self._engine)
        try:
            self._tables = Tables(self._engine, _source(declared), declared.watched)
        except (BuildFailed, Unfit) as failure:
            raise Unavailable(str(failure)) from None
        self._dll, held = self._tables.dll, ExitStack()
        declare(self._dll, _SIGNATURES)
        self._table = held.enter_context(self._tables.table())
        self._address: int = self._dll.watcher_new(self._table)
        if not self._address:
            raise MemoryError
        held.callback(self._dll.watcher_free, self._address)
        weakref.finalize(self, held.close).atexit = False
        self._record = _layout(game, declared.sizes).from_address(self._address)
        self._sums = (c_int64 * (self._dll.sums_size() // 8 + 1))()
        blocks = c_char * len(self._engine.program.blocks)
        self._visited = blocks.from_address(self._dll.watcher_visited(self._address))
        self._entrants = (_Entrant * 0)()  # which C points into

    def seat(self, series: Series) -> bool:
        """Readies the series' bots, unless they cannot learn, and forgets which blocks ran."""
        game, entrants = self._game, (_Entrant * len(series.bots))()
        for spec, label, entrant in zip(series.bots, series.names, entrants, strict=True):
            name, efforts = strategy_named(spec, [game]), efforts_in([bot_behind(spec, game)])
            try:
                network = learn(game, efforts[0]) if efforts else None
            except Unavailable:
                return False
            entrant.network = network and network.address
            entrant.strategy = list(game.strategies).index(name) if name else -1
            entrant.name = series.names.index(label)
        if series.is_steered:
            entrants[0].steering = bytes(_steer(u, series) for u in (*self._declared.uses, PASS))
        self._entrants, marked = entrants, self._tables.library.marked
        # C leaves out the rules that only word a message, so it cannot say that those never ran.
        self._visited.raw = bytes(block not in marked for block in range(len(self._visited)))
        self._dll.watcher_seat(self._address, entrants, recipe.SHARPNESS, series.max_decisions)
        return True

    @property
    def visited(self) -> bytes:
        """A mark for each block of the rulebook that ran since `seat`."""
        return self._visited.raw

    def play(self, series: Series, number: int, should_stop: Callable[[], bool]) -> Record:
        """One game of the series that is seated."""
        seed, is_traced = series.game_seed(number), number < series.traced
        self._dll.watcher_play(self._address, seed, number, is_traced)
        return self._read(series, number, should_stop)

    def add(
        self, series: Series, numbers: range, tally: Tally, should_stop: Callable[[], bool]
    ) -> None:
        """Adds these games to a tally. It is far quicker than `play`, and traces none."""
        number, dll = numbers.start, self._dll
        while number < numbers.stop and not should_stop():
            number = dll.watcher_add(self._address, self._sums, series.key, number, numbers.stop)
            add_rows(tally, self._sums, self._declared, series, self._engine)
            if number < 0:
                record = self._read(series, ~number, should_stop)
                tally.add(~number, record, measure(record) if record.result else None)
                number = ~number + 1

    def _read(self, series: Series, number: int, should_stop: Callable[[], bool]) -> Record:
        found, seed, seats = self._record, series.game_seed(number), series.seats(number)
        if found.outcome == _UNFIT and not series.is_steered:
            is_traced = number < series.traced
            return self._observer.play(seed, seats, series.max_decisions, should_stop, is_traced)
        declared, record = self._declared, Record(seed, seats, decisions=found.decisions)
        held = found.role[: 2 * found.roles]
        record.roles = [(held[at], declared.roles[held[at + 1]]) for at in range(0, len(held), 2)]
        if found.outcome == _OVER:
            self._read_finished(record)
        elif found.outcome == _FAULTED:
            machine = c_void_p(self._dll.table_machine(self._table))
            fault = GameFault(self._tables.library.faults[self._dll.rw_fault(machine)])
            record.fault = FaultSite.at(fault.span, fault.message, fault.endless)
        else:  # no bot in Python can be steered, so a game that C cannot hold is left unfinished
            record.fault = cut_short(self._engine.sites[found.site], found.decisions)
        return record

    def _read_finished(self, record: Record) -> None:
        found, declared, engine = self._record, self._declared, self._engine

        def seats(mask: int) -> tuple[int, ...]:
            return tuple(seat for seat in range(len(record.seats)) if mask >> seat & 1)

        teams = tuple(zip(engine.program.teams, map(seats, found.team), strict=False))
        ending = engine.checker.text.members[found.ending].title
        record.result = Result(tuple(found.score), seats(found.winners), ending, (), teams)
        labels = engine.playbook.program.measures
        record.measured = dict(zip(labels, map(tuple, found.measured), strict=False))
        ends = [seat if seat >= 0 else None for seat in found.standing[: 2 * found.standings]]
        record.standings = list(zip(ends[::2], ends[1::2], strict=True))
        record.emptied = {pile for at, pile in enumerate(declared.supplies) if found.emptied[at]}
        for count, rows in zip(found.uses, found.use, strict=True):
            cells = rows[: 3 * count]
            uses = [declared.uses[use] for use in cells[::3]]
            for counters, times in ((record.offered, cells[1::3]), (record.taken, cells[2::3])):
                counters.append(Counter({use: n for use, n in zip(uses, times, strict=True) if n}))
        if found.snapshots:
            self._read_trace(record)

    def _read_trace(self, record: Record) -> None:
        found, library = self._record, self._tables.library
        cells, machine = found.step[: 4 * found.steps], self._dll.table_machine(self._table)
        uses = map(self._declared.uses.__getitem__, cells[2::4])
        steps = list(zip(cells[::4], cells[1::4], uses, strict=True))
        record.takings = list(compress(steps, cells[3::4]))
        record.offers = list(compress(steps, map(not_, cells[3::4])))
        last = library.save(c_void_p(machine))
        for at in range(found.snapshots):
            self._dll.watcher_recall(self._address, at)
            record.snapshots.append((found.snapshot_at[at], library.save(c_void_p(machine))))
        record.snapshots.append((record.decisions, last))

"""A game in progress."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeVar

from ..base import rng
from ..compile import ir
from ..compile.python.code import Halted, Slots
from . import saves
from .decisions.answers import Answer
from .decisions.decision import Decision
from .decisions.solver import Solver
from .driver import Driver, play_on, result_of
from .engine import OPEN
from .errors import GameFault, IllegalMove
from .position import Chain, Position, Result, due, fingerprint, unchain
from .values import Json, decode, encode
from .views.knowledge import Knowledge
from .views.view import View

if TYPE_CHECKING:
    from .game import Game

_T = TypeVar("_T")


class State:
    """An input that is illegal, or that makes a rule fail, raises and changes nothing."""

    __slots__ = (
        "_before_playout",
        "_dealt",
        "_manual",
        "_knowledge_of",
        "_position",
        "game",
        "seed",
    )

    def __init__(self, game: Game, position: Position, seed: int, manual: bool) -> None:
        self.game, self.seed, self._position, self._manual = game, seed, position, manual
        self._knowledge_of: dict[int, tuple[Chain, Knowledge]] = {}  # replaced, never changed
        self._before_playout: tuple[Position, int] | None = None
        self._dealt: Slots | None = None  # where a sampled world began

    def copy(self) -> State:
        twin = State(self.game, self._position, self.seed, self._manual)
        twin._knowledge_of, twin._before_playout = self._knowledge_of, self._before_playout
        twin._dealt = self._dealt
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> State:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.unpickle_state, saves.pickle_state(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self._fingerprint() == other._fingerprint()

    def _fingerprint(self) -> tuple[Any, ...]:
        position, engine = self._position, self.game._engine
        halts = [(position.slots, position.site), *((b.slots, b.site) for b in position.branches)]
        setting = (self.game.name, self.game.players, dict(self.game.options))
        return (setting, position.race_left, *(fingerprint(engine, *halt) for halt in halts))

    # What is due

    @property
    def over(self) -> bool:
        return self._position.result is not None

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that may act now."""
        position = self._position
        if not position.branches:
            return position.deciding
        sites = self.game._engine.sites
        return tuple(b.seat for b in position.branches if isinstance(sites[b.site], ir.Question))

    def _question(self, seat: int) -> tuple[int | None, Slots, ir.Question]:
        """The seat's branch if it has one, the slots, and the Question."""
        position, questions = self._position, self.game._engine.questions
        if seat in position.deciding and type(seat) is not bool:
            return None, position.slots, questions[position.site]
        for branch in position.branches:
            if branch.seat == seat and branch.site in questions:
                return branch.seat, branch.slots, questions[branch.site]
        raise IllegalMove(
            "The game is over." if self.over else f"Seat {seat} has nothing to decide just now."
        )

    def decision(self, seat: int) -> Decision:
        position, engine = self._position, self.game._engine
        if seat in position.deciding and type(seat) is int:
            return Decision(engine, engine.questions[position.site], position.slots)
        _, slots, site = self._question(seat)
        return Decision(engine, site, slots)

    def _standing(self) -> Result:
        return self._position.result or self._guarded(
            lambda: result_of(self.game._engine, self._position.slots)
        )

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's score; before the end, as things stand."""
        return self._standing().scores

    @property
    def winners(self) -> tuple[int, ...]:
        return self._position.result.winners if self._position.result else ()

    @property
    def ending(self) -> str | None:
        return self._position.result.ending if self._position.result else None

    # Inputs

    def _guarded(self, step: Callable[[], _T], seed: int | None = None) -> _T:
        try:
            return step()
        except Halted as halted:
            own = None if self._manual else self.seed
            raise GameFault(halted.fault, own if seed is None else seed) from None

    def _driver(self) -> Driver:
        return Driver(self.game._engine, self._position, None if self._manual else self.seed)

    def apply(self, seat: int, value: Json) -> None:
        position, engine = self._position, self.game._engine
        if seat in position.deciding and type(seat) is int:
            branch, before, site = None, position.slots, engine.questions[position.site]
        else:
            branch, before, site = self._question(seat)
        slots, seed = before[:], None if self._manual else self.seed
        asker = engine.askers[site.number] or engine.asker(site)
        try:
            answer: Answer
            if quick := asker.read(slots, value):
                answer, label, slots[engine.work] = quick, site.actions[quick[0]].target, 0
            else:
                answer = Solver(engine, site, before[:]).read(value)
                label = asker.fill(slots, answer)
            inputs = (position.inputs, ("decision", site.number, slots[asker.seat_slot], answer))
            if branch is None:
                self._position = play_on(engine, position, inputs, slots, label, seed)
            else:
                driver = Driver(engine, position, seed)
                driver.inputs = inputs
                self._position = driver.resume(branch, slots, label)
        except (Halted, GameFault) as failure:
            raise GameFault(failure.args[0], seed) from None

    def _answer(self, branch: int | None, slots: Slots, site: ir.Question, answer: Answer) -> None:
        """As `apply`, for an answer that is known to be legal."""
        asker, driver, slots = self.game._engine.asker(site), self._driver(), slots[:]
        label = asker.fill(slots, answer)
        driver.record("decision", site.number, slots[asker.seat_slot], answer)
        self._position = self._guarded(lambda: driver.resume(branch, slots, label))

    def outcomes(self) -> list[tuple[Json, Fraction]]:
        """What chance may give, with exact odds. Empty unless chance is due."""
        engine = self.game._engine
        for _, slots, site in due(engine, self._position, ir.Chance):
            options = engine.chance_options(site, slots)
            return [
                (encode(x, site.into.type), Fraction(n, len(options)))
                for x, n in Counter(options).items()
            ]
        return []

    def resolve(self, outcome: Json) -> None:
        engine = self.game._engine
        for branch, slots, site in due(engine, self._position, ir.Chance):
            value = decode(outcome, site.into.type.kind)
            if value is None or value not in engine.chance_options(site, slots):
                raise IllegalMove(f"Chance cannot give `{outcome}` here.")
            self._resolve(branch, slots, site, value)
            return
        raise IllegalMove("No chance is due.")

    def _resolve(self, branch: int | None, slots: Slots, site: ir.Chance, outcome: int) -> None:
        driver, slots = self._driver(), slots[:]
        driver.set_outcome(site, slots, outcome)
        self._position = self._guarded(lambda: driver.resume(branch, slots, site.next))

    def tick(self, seconds: float = 1) -> None:
        """Lets time pass on the real clock. After the end it does nothing."""
        if isinstance(seconds, float) and seconds.is_integer():
            seconds = int(seconds)
        if type(seconds) is not int or seconds < 0:
            raise IllegalMove("Time passes in whole seconds, and only forwards.")
        if not self.over:
            if not self._position.slots[self.game._engine.real_clock]:
                raise IllegalMove(
                    'This game is on the simulated clock. Start it with clock="real".'
                )
            driver = self._driver()
            driver.record("tick", seconds)
            self._position = self._guarded(lambda: driver.tick(seconds))

    def _simulate_clock(self) -> None:
        position, at = self._position, self.game._engine.real_clock
        if position.slots[at]:
            branches = tuple(
                b._replace(slots=[*b.slots[:at], 0, *b.slots[at + 1 :]]) for b in position.branches
            )
            slots = [*position.slots[:at], 0, *position.slots[at + 1 :]]
            inputs = (position.inputs, ("simulate",))
            self._position = position._replace(
                slots=slots, branches=branches, inputs=inputs, race_left=None
            )

    # Random play

    def _step_at_random(self, bits: rng.Source) -> None:
        """One input, chosen exactly as playout code would choose it."""
        engine = self.game._engine
        branch, slots, site = due(engine, self._position, (ir.Question, ir.Chance))[0]
        if isinstance(site, ir.Chance):
            options = engine.chance_options(site, slots)
            self._resolve(branch, slots, site, options[bits() * len(options) >> 32])
        elif site.is_cover:
            self._answer(branch, slots, site, (0, ()))  # playouts skip it, and so spend no bits
        else:
            self._answer(branch, slots, site, Solver(engine, site, slots[:]).sample(bits))

    def playout(self, seed: int | None = None) -> None:
        """Finishes the game at random, on the simulated clock, without testing invariants."""
        seed = self.seed if seed is None else seed
        played = self.copy()
        played._manual = True
        if not played.over:
            played._simulate_clock()
        bits = rng.source(rng.stream_key(seed, "secret block"))
        try:
            while played._position.branches:
                played._step_at_random(bits)
        except GameFault as fault:
            raise GameFault(fault.args[0], seed) from None
        position, engine = played._position, self.game._engine
        if position.result is None:
            key, player = rng.stream_key(seed, "playout"), self.game._player
            slots, site = self._guarded(
                lambda: player.playout(position.slots, position.site, key), seed
            )
            result = self._guarded(lambda: result_of(engine, slots), seed)
            self._before_playout, position = (position, key), Position(slots, site, result=result)
        self._position = position

    def _history(self) -> Position:
        """The position with its log and inputs, which a playout leaves to be worked out later."""
        if self._before_playout:
            position, key = self._before_playout
            again, bits = State(self.game, position, self.seed, manual=True), rng.source(key)
            while not again.over:
                again._step_at_random(bits)
            self._position, self._before_playout = again._position, None
        return self._position

    # Ways out

    def view(self, seat: int) -> View:
        if type(seat) is not int or not 0 <= seat < self.game.players:
            raise ValueError(f"Seats run from 0 to {self.game.players - 1}.")
        return self._view(seat)

    def open_view(self) -> View:
        """Everything, secrets included: for a designer, or for watching a finished game."""
        return self._view(OPEN)

    def _first_memory(self, seat: int) -> Knowledge:
        knowledge = Knowledge(self.game._engine, seat)
        if self._dealt is not None:
            knowledge.arrive(self._dealt)
        return knowledge

    def _view(self, seat: int) -> View:
        position = self._history()
        read, knowledge = self._knowledge_of.get(seat) or (None, self._first_memory(seat))
        if read is not position.log:
            knowledge = knowledge.after(unchain(position.log, read))
            self._knowledge_of = {**self._knowledge_of, seat: (position.log, knowledge)}
        own = [(b.seat, b.events) for b in position.branches if b.seat == seat and b.events]
        knowledge = knowledge.after(own) if own else knowledge
        view: View = self._guarded(lambda: View(self.game, position, knowledge, self._manual))
        return view

    def save(self) -> str:
        """The text of a save file: the rulebook, the settings and every input so far."""
        return saves.save(self)

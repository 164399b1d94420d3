"""A game in progress."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from typing import TYPE_CHECKING

from ..base import rng
from ..compile import ir
from ..compile.python.code import Halted, Slots
from . import saves
from .data import Item
from .decisions.answers import Answer
from .decisions.decision import Decision
from .decisions.solver import Solver
from .driver import Driver, play_on, result_of
from .engine import OPEN
from .errors import GameFault, IllegalMove, guarded
from .position import Chain, Input, LogEntry, Position, due, fingerprint, unchain
from .values import JsonValue, decode, encode
from .views.knowledge import Knowledge
from .views.view import View

if TYPE_CHECKING:
    from .game import Game
    from .views.worlds import World


class State:
    """A game in progress, secrets included. Get one from `Game.start` or `rulewright.restore`.

    An input that is illegal, or that makes a rule fail, raises and changes nothing.
    """

    __slots__ = (
        "_approximate",
        "_before_playout",
        "_dealt",
        "_manual",
        "_knowledge_of",
        "_position",
        "_world",
        "game",
        "seed",
    )

    def __init__(self, game: Game, position: Position, seed: int, manual: bool) -> None:
        self.game, self.seed, self._position, self._manual = game, seed, position, manual
        # By seat: how far the log has been read, and to what effect. Copies share the dict.
        self._knowledge_of: dict[int, tuple[Chain[LogEntry], Knowledge]] = {}
        self._before_playout: tuple[Position, int] | None = None
        self._dealt: Slots | None = None  # the first slots, if `View.sample` made this state
        self._world: World | None = None  # and then the world that it began as
        self._approximate = False

    def copy(self) -> State:
        """An independent game, made in constant time."""
        twin = State(self.game, self._position, self.seed, self._manual)
        twin._knowledge_of, twin._before_playout = self._knowledge_of, self._before_playout
        twin._dealt, twin._world, twin._approximate = self._dealt, self._world, self._approximate
        return twin

    def __deepcopy__(self, memo: dict[int, object]) -> State:
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        return saves.unpickle_state, saves.pickle_state(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self._fingerprint() == other._fingerprint()

    def _fingerprint(self) -> tuple[object, ...]:
        position, engine = self._position, self.game._engine
        halts = [(position.slots, position.site), *((b.slots, b.site) for b in position.branches)]
        setting = (self.game.name, self.game.players, dict(self.game.options))
        return (setting, position.race_left, *(fingerprint(engine, *halt) for halt in halts))

    @property
    def approximate(self) -> bool:
        """Whether `View.sample` made this game without finding a past that leads to it."""
        return self._approximate

    # What is due

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._position.result is not None

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that may act now."""
        position = self._position
        if not position.branches:
            return position.deciding
        return tuple(b.seat for b in position.branches if b.site in self.game._engine.questions)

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
        """What this seat is asked. Raises IllegalMove unless it is one of `waiting`."""
        position, engine = self._position, self.game._engine
        if seat in position.deciding and type(seat) is int:
            return Decision(engine, engine.questions[position.site], position.slots)
        _, slots, site = self._question(seat)
        return Decision(engine, site, slots)

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's score; before the end, as things stand."""
        position, engine = self._position, self.game._engine
        return (
            position.result or guarded(self._chance_seed, result_of, engine, position.slots)
        ).scores

    @property
    def measures(self) -> dict[str, tuple[int, ...]]:
        """The rulebook's measures by label, for each seat, as things stand."""
        return self.game._engine.playbook.measures(self._position.slots)

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won. Empty before the end."""
        return self._position.result.winners if self._position.result else ()

    @property
    def ending(self) -> str | None:
        """Why the game ended, in the rulebook's words. None before the end."""
        return self._position.result.ending if self._position.result else None

    # Inputs

    @property
    def _chance_seed(self) -> int | None:
        return None if self._manual else self.seed

    def _driver(self, entry: Input | None = None) -> Driver:
        """A Driver that goes on from here, with this input added to the history."""
        inputs = (self._position.inputs, entry) if entry else self._position.inputs
        return Driver(self.game._engine, self._position, inputs, self._chance_seed)

    def apply(self, seat: int, value: JsonValue) -> None:
        """Answers a seat's decision, and plays on to the next. Raises IllegalMove or GameFault."""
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
            inputs: Chain[Input]
            inputs = (position.inputs, ("decision", site.number, slots[asker.seat_slot], answer))
            if branch is None:
                self._position = play_on(engine, position, inputs, slots, label, seed)
            else:
                self._position = Driver(engine, position, inputs, seed).resume(branch, slots, label)
        except (Halted, GameFault) as failure:
            raise GameFault(failure.args[0], seed) from None

    def _answer(self, branch: int | None, slots: Slots, site: ir.Question, answer: Answer) -> None:
        """As `apply`, for an answer that is known to be legal."""
        asker, slots = self.game._engine.asker(site), slots[:]
        label = asker.fill(slots, answer)
        driver = self._driver(("decision", site.number, slots[asker.seat_slot], answer))
        self._position = guarded(driver.seed, driver.resume, branch, slots, label)

    def outcomes(self) -> list[tuple[Item, Fraction]]:
        """What chance may give, with exact odds. Empty unless chance is due."""
        engine = self.game._engine
        for _, slots, site in due(engine, self._position, ir.Chance):
            options = engine.chance_options(site, slots)
            return [
                (encode(x, site.into.type), Fraction(n, len(options)))
                for x, n in Counter(options).items()
            ]
        return []

    def resolve(self, outcome: JsonValue) -> None:
        """Settles the chance that is due with one of `outcomes()`, and plays on."""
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
        self._position = guarded(driver.seed, driver.resume, branch, slots, site.next)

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
            driver = self._driver(("tick", seconds))
            self._position = guarded(driver.seed, driver.tick, seconds)

    def _simulate_clock(self) -> None:
        position, at = self._position, self.game._engine.real_clock
        if position.slots[at]:
            branches = tuple(
                b._replace(slots=[*b.slots[:at], 0, *b.slots[at + 1 :]]) for b in position.branches
            )
            slots = [*position.slots[:at], 0, *position.slots[at + 1 :]]
            inputs: Chain[Input] = (position.inputs, ("simulate",))
            self._position = position._replace(
                slots=slots, branches=branches, inputs=inputs, race_left=None
            )

    # Random play

    def _step_at_random(self, bits: rng.Source) -> None:
        """One input, chosen exactly as playout code would choose it."""
        engine = self.game._engine
        kinds: tuple[type[ir.Question | ir.Chance], ...] = (ir.Question, ir.Chance)
        branch, slots, site = due(engine, self._position, kinds)[0]
        if isinstance(site, ir.Chance):
            options = engine.chance_options(site, slots)
            self._resolve(branch, slots, site, options[bits() * len(options) >> 32])
        elif site.is_cover:
            self._answer(branch, slots, site, (0, ()))  # playouts draw no bits for this
        else:
            self._answer(branch, slots, site, Solver(engine, site, slots[:]).sample(bits))

    def playout(self, seed: int | None = None) -> None:
        """Finishes the game at random, on the simulated clock, without testing invariants."""
        seed = self.seed if seed is None else seed
        played = State(self.game, self._position, seed, manual=True)
        if not played.over:
            played._simulate_clock()
        bits = rng.source(rng.stream_key(seed, "secret block"))
        while played._position.branches:
            guarded(seed, played._step_at_random, bits)
        position, engine = played._position, self.game._engine
        if position.result is None:
            key, player = rng.stream_key(seed, "playout"), self.game._player
            slots, site = guarded(seed, player.playout, position.slots, position.site, key)
            result = guarded(seed, result_of, engine, slots)
            self._before_playout, position = (position, key), Position(slots, site, result=result)
        self._position = position

    def _history(self) -> Position:
        """The position with its log and inputs. A playout keeps neither, so it is played again."""
        if self._before_playout:
            position, key = self._before_playout
            again, bits = State(self.game, position, self.seed, manual=True), rng.source(key)
            while not again.over:
                again._step_at_random(bits)
            self._position, self._before_playout = again._position, None
        return self._position

    # Ways out

    def view(self, seat: int) -> View:
        """All that this seat knows, and nothing else."""
        if type(seat) is not int or not 0 <= seat < self.game.players:
            raise ValueError(f"Seats run from 0 to {self.game.players - 1}.")
        return self._view(seat)

    def open_view(self) -> View:
        """Everything, secrets included: for a designer, or for watching a finished game."""
        return self._view(OPEN)

    def _knowledge(self, seat: int) -> Knowledge:
        """What the seat knows, apart from its own branch of a secret block that is still open."""
        log, known = self._history().log, self._knowledge_of.get(seat)
        if known is None and self._dealt is not None:
            from .views.sampled_state import knowledge_in

            known = None, knowledge_in(self, seat)
        read, knowledge = known or (None, Knowledge(self.game._engine, seat))
        if read is not log or seat not in self._knowledge_of:
            knowledge = knowledge.after(unchain(log, read))
            self._knowledge_of = {**self._knowledge_of, seat: (log, knowledge)}
        return knowledge

    def _view(self, seat: int) -> View:
        knowledge, position = self._knowledge(seat), self._position
        for branch in position.branches:
            if branch.seat == seat and branch.events:
                knowledge = knowledge.inside(branch.events)
        return guarded(self._chance_seed, View, self.game, position, knowledge, self._manual)

    def save(self) -> str:
        """The text of a save file: the rulebook, the settings and every input so far."""
        return saves.save(self)

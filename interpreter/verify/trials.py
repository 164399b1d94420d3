"""Trial games: a few seeded random games that look for faults, each of which `play` can repeat."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from ..base import limits, rng
from ..base.codes import Code
from ..base.diagnostics import Diagnostic
from ..base.source import Span
from ..base.text import counted
from ..bots import create
from ..loading.header import read_front_matter
from ..machine.errors import GameFault, TooManyTried, guarded
from ..machine.game import Game
from ..machine.internal import bundle_of, engine_of, knowledge_of, position_of, question_for
from ..machine.state import State

# Counted in games, decisions and items, not seconds, so that every machine finds the same faults.
_FEWEST_GAMES, _MOST_GAMES, _DECISIONS = 2, 50, 1_000
_LONG_GAME, _LONGEST_GAME, _ESTIMATE_EVERY = 1_000, 10_000, 20
EFFORT = 40_000_000  # items visited by all the trial games of one rulebook
_EFFORT_OF_DECISION = 1_000  # asking and answering one takes about as long as visiting this many
_QUICK_DECISION = 2_000  # the most items for each decision, if the game is to be played out
_EVENTS_TOLD = 500
# `random` picks an action first, so it may pass half the time. `uniform` picks among all
# answers, which it must list. That is slower, so it gets a smaller share of everything.
BOTS = ("random", "uniform")
UNIFORM_SHARE = 4  # one part in this many
_LONGEST_UNIFORM = 500  # decisions; it may hardly ever pick the one answer that ends a game
_EFFORT_OF_LISTING = 5  # of trying one option


def bot_seed(seed: int, seat: int) -> int:
    """The seed of a seat's bot. Trials, playtests and tables share it, to play the same game."""
    return seed * 1_000 + seat


@dataclass
class Trials:
    """What the trial games have found so far."""

    games: int = 0
    cut_short: int = 0
    faults: dict[Span, Diagnostic] = field(default_factory=dict)
    reached: dict[Span, bool] = field(default_factory=dict)  # each block, by its first statement

    def run(
        self,
        game: Game,
        command: str,
        seed: int = 1,
        games: int | None = None,
        effort: int | None = None,
        bot: str = "random",
    ) -> None:
        """Plays `games`, or else enough for a fair look, until `effort` is spent.

        `command` is how a user plays this game, for the hint that repeats a fault.
        """
        decisions, budget = 0, _Budget(game, effort)
        share = 1 if bot == "random" else UNIFORM_SHARE
        for played in range(_MOST_GAMES // share if games is None else games):
            is_enough = played * share >= _FEWEST_GAMES and decisions * share >= _DECISIONS
            if (games is None and is_enough) or budget.is_spent:
                break
            self.games += 1
            seats = ",".join([bot] * game.players)
            replay = f"To watch it: {command} --seats {seats} --seed {seed + played}"
            try:
                state = game.start(seed + played)
                decisions += _play(state, budget, bot)
                _show(state, in_words=played == 0)
            except GameFault as fault:
                self._note(fault.span, _explain(fault, game.players, replay), bot)
                decisions += _DECISIONS // 10
                if fault.endless:
                    break  # each such game takes seconds
            except TooManyTried:
                break
            else:
                if state.over:
                    self._check_scores(state, replay, bot)
                elif budget.is_spent and bot == "random":
                    self.cut_short += 1
        engine = engine_of(game)
        engine.tries_left = math.inf
        for span, block in engine.program.blocks.items():
            self.reached[span] = self.reached.get(span, False) or bool(engine.traced.visited[block])

    def _note(self, place: Span, found: Diagnostic, bot: str) -> None:
        """Release 1 tried only `random`, so what it let pass is a warning."""
        severity = "error" if bot == "random" else "warning"
        self.faults.setdefault(place, replace(found, severity=severity))

    def _check_scores(self, state: State, replay: str, bot: str) -> None:
        header = bundle_of(state.game).header
        low, high = header.score_bounds or (min(state.scores), max(state.scores))
        for score in state.scores:
            if not low <= score <= high:
                message = f"A trial game ended with a score of {score}, outside {low} to {high}."
                hint = f"Widen `scores` in the header, or correct the rules.\n{replay}"
                written = read_front_matter(header.span.source, validate=False).fields
                span = written["scores"].span if "scores" in written else header.span
                found = Diagnostic("score-out-of-bounds", message, hint, span)
                self._note(header.span, found, bot)


class _Budget:
    """Counts the items that play visits: in the rules' loops, and in copying each position."""

    def __init__(self, game: Game, effort: int | None) -> None:
        self._engine, self._effort = engine_of(game), effort
        self._size, self._before = len(self._engine.program.initial), self._engine.traced.work[0]
        self._engine.tries_left = math.inf if effort is None else effort // _EFFORT_OF_LISTING
        self.decisions = self.played_out = 0  # the second counts the items that playouts visited

    @property
    def _visited(self) -> int:
        return self._engine.traced.work[0] - self._before + self.decisions * self._size

    @property
    def each_decision(self) -> int:
        """The mean number of items that a decision has cost."""
        return self._visited // max(self.decisions, 1)

    @property
    def allows_playout(self) -> bool:
        """A playout cannot be stopped part-way, so it must be quick even at the step limit."""
        return self._effort is None or self.each_decision <= _QUICK_DECISION

    @property
    def is_spent(self) -> bool:
        """Whether the trials must stop."""
        spent = self._visited + self.played_out + self.decisions * _EFFORT_OF_DECISION
        return self._effort is not None and spent >= self._effort


def _play(state: State, budget: _Budget, bot: str) -> int:
    """Plays as a table of these bots does, and counts the decisions."""
    bots = [create(bot, bot_seed(state.seed, seat)) for seat in range(state.game.players)]
    decisions, engine = 0, engine_of(state.game)
    playing, book = engine.program.base[engine.checker.playing], engine.rules.playbook
    longest = _LONGEST_GAME if bot == "random" else _LONGEST_UNIFORM
    while not state.over and decisions < longest and not budget.is_spent:
        if decisions % _ESTIMATE_EVERY == 0 and position_of(state).slots[playing]:
            _estimate(state)
        if decisions == _LONG_GAME and budget.allows_playout:
            budget.played_out += _look_for_the_end(state.copy()) * budget.each_decision
        seat = state.waiting[0]
        if decisions % _ESTIMATE_EVERY == 0 or decisions < _ESTIMATE_EVERY:
            _try_strategies(state, seat)
        state.apply(seat, bots[seat].choose(state.view(seat)))
        decisions += 1
        budget.decisions += 1
    if state.over and any(_is_own(state, m.rule.span) for m in book.measures.values()):
        engine.playbook.measures(position_of(state).slots)
    return decisions


def _try_strategies(state: State, seat: int) -> None:
    """Asks each strategy, to meet its faults. The answers are not played."""
    _, slots, site = question_for(state, seat)
    engine = engine_of(state.game)
    for name, strategy in engine.rules.playbook.strategies.items():
        if _is_own(state, strategy.span):
            engine.playbook.prefers(name, site, slots, rng.source(0))


def _is_own(state: State, span: Span) -> bool:
    """A variant's author cannot mend what its base wrote."""
    layer = bundle_of(state.game).layers[-1]
    return any(file and span.source is file.source for file in (layer, layer.strategies))


def _show(state: State, in_words: bool) -> None:
    """Reads the game for every seat as a table would, even for one that was never asked."""
    views = [state.view(seat) for seat in range(state.game.players)]
    for view in (views[0], state.open_view()) if in_words else ():
        view.to_data(since=max(len(knowledge_of(view).events) - _EVENTS_TOLD, 0))


def _look_for_the_end(state: State) -> int:
    """A playout reaches the step limit far sooner than bots do. Gives the steps that it took."""
    try:
        state.playout()
    except GameFault as fault:
        if fault.endless:
            raise
        return limits.STEPS  # at most
    return int(position_of(state).slots[engine_of(state.game).steps])


def _estimate(state: State) -> None:
    """Only thinking bots read `estimate`, so random ones would leave its faults unseen."""
    engine = engine_of(state.game)
    if rule := engine.program.named.get("estimate"):
        for seat in range(state.game.players):
            guarded(state.seed, engine.call, rule, position_of(state).slots[:], seat)


def _explain(fault: GameFault, players: int, replay: str) -> Diagnostic:
    code: Code = "trial-fault"
    cure = fault.args[0].cure or "Make the rules cover this case, or keep it from arising."
    if fault.endless:
        code, cure = "never-ends", "Check that play moves towards an ending, whatever is chosen."
    message = f"In a trial game with {counted(players, 'player')}: {fault.message}"
    return Diagnostic(code, message, f"{cure}\n{replay}", fault.span)

"""The classics against answers that are known from outside, through the public API alone."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
import rulewright


def start(name, **options):
    return rulewright.load(name, options=options, backend="python").start(0, chance="manual")


def moves(state):
    return list(state.decision(state.waiting[0]).values())


def after(state, move):
    twin = state.copy()
    twin.apply(twin.waiting[0], move)
    return twin


def branches(state):
    """Each next state, with its odds if everyone plays at random."""
    if outcomes := state.outcomes():
        for outcome, odds in outcomes:
            twin = state.copy()
            twin.resolve(outcome)
            yield twin, odds
    else:
        legal = moves(state)
        for move in legal:
            yield after(state, move), Fraction(1, len(legal))


def every_state(state):
    yield state
    if not state.over:
        for child, _ in branches(state):
            yield from every_state(child)


def position(state):
    return tuple(variable.value for variable in state.open_view().variables)


TIC_TAC_TOE_GAMES = {(0,): 131_184, (1,): 77_904, (): 46_080}


def test_tic_tac_toe_games_and_odds():
    known = {}

    def endings(state):
        if state.over:
            return Counter([state.winners]), Counter([state.winners])
        key = position(state)
        if key not in known:
            games, odds = known[key] = Counter(), Counter()
            for child, share in branches(state):
                child_games, child_odds = endings(child)
                games.update(child_games)
                odds.update({winners: share * p for winners, p in child_odds.items()})
        return known[key]

    games, odds = endings(start("tic-tac-toe"))
    assert games == TIC_TAC_TOE_GAMES
    assert odds == {(0,): Fraction(737, 1260), (1,): Fraction(121, 420), (): Fraction(8, 63)}


@pytest.mark.slow
def test_tic_tac_toe_games_one_by_one():
    ends = (state.winners for state in every_state(start("tic-tac-toe")) if state.over)
    assert Counter(ends) == TIC_TAC_TOE_GAMES


@pytest.mark.parametrize("length", [5, pytest.param(7, marks=pytest.mark.slow)])
def test_connect_four_move_sequences(length):
    counts = [0] * length

    def extend(state, depth):
        legal = moves(state)
        counts[depth] += len(legal)
        for move in legal if depth + 1 < length else ():
            extend(after(state, move), depth + 1)

    extend(start("connect-four"), 0)
    assert counts == [7, 49, 343, 2_401, 16_807, 117_649, 823_536][:length]


@pytest.mark.parametrize(
    ("name", "games", "information_states"),
    [("kuhn-poker", 30, 12), pytest.param("leduc-poker", 5_520, 936, marks=pytest.mark.slow)],
)
def test_poker_games_and_information_states(name, games, information_states):
    states = list(every_state(start(name)))
    assert sum(state.over for state in states) == games
    views = {state.view(seat).to_json() for state in states for seat in state.waiting}
    assert len(views) == information_states


CARDS = ("jack", "queen", "king")
THIRD = Fraction(1, 3)
# Kuhn's equilibrium in which the first seat never opens: the odds of a bet or a call, by card.
EQUILIBRIUM = {
    (): (0, 0, 0),
    ("check",): (THIRD, 0, 1),
    ("bet",): (0, THIRD, 1),
    ("check", "bet"): (0, THIRD, 1),
}


def kuhn_value(state, strategy, history=()):
    if state.over:
        return state.scores[0]
    if state.outcomes():
        return sum(odds * kuhn_value(child, strategy) for child, odds in branches(state))
    seat = state.waiting[0]
    zones = state.view(seat).zones
    (card,) = next(z.pieces for z in zones if z.name == "hand" and z.owner == seat)
    bold, value = strategy[history][CARDS.index(card)], 0
    for move in moves(state):
        if odds := bold if move["action"] in ("bet", "call") else 1 - bold:
            value += odds * kuhn_value(after(state, move), strategy, (*history, move["action"]))
    return value


def test_kuhn_poker_is_worth_minus_one_eighteenth():
    root, pure = start("kuhn-poker"), list(product((0, 1), repeat=3))

    def replies(*histories):
        for plan in product(pure, repeat=2):
            yield kuhn_value(root, EQUILIBRIUM | dict(zip(histories, plan, strict=True)))

    assert kuhn_value(root, EQUILIBRIUM) == Fraction(-1, 18)
    assert max(replies((), ("check", "bet"))) == Fraction(-1, 18)
    assert min(replies(("check",), ("bet",))) == Fraction(-1, 18)


@pytest.mark.parametrize(
    ("cards", "games"), [(3, 216), pytest.param(4, 13_824, marks=pytest.mark.slow)]
)
def test_goofspiel_games(cards, games):
    ends = Counter(s.scores for s in every_state(start("goofspiel", cards=cards)) if s.over)
    assert ends.total() == games
    assert ends[1, -1] == ends[-1, 1] > 0

"""The classics, move for move beside OpenSpiel: same seat, same choices, same odds, same scores."""

import random
from itertools import combinations

import pytest
import rulewright

pyspiel = pytest.importorskip("pyspiel")

RANKS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
RANKS += ["jack", "queen", "king", "ace"]
DECK = [f"{rank}_of_{s}" for rank in RANKS for s in ("clubs", "diamonds", "hearts", "spades")]
COURT = ["jack", "queen", "king"]


def kuhn_move(theirs, action):
    if theirs.is_chance_node():
        return COURT[action]
    facing_bet = 1 in theirs.history()[2:]
    return {"action": (("fold", "call") if facing_bet else ("check", "bet"))[action]}


def leduc_move(theirs, action):
    if theirs.is_chance_node():
        return f"{COURT[action // 2]}_of_{('hearts', 'spades')[action % 2]}"
    return {"action": ("fold", "call", "raise")[action]}


def hearts_move(theirs, action):
    return DECK[action] if theirs.history() else ("nowhere", "left", "across", "right")[action]


# Our value for each of OpenSpiel's action numbers.
TRANSLATE = {
    "tic-tac-toe": lambda _, action: f"{'abc'[action % 3]}{action // 3 + 1}",
    "connect-four": lambda _, action: str(action + 1),
    "kuhn-poker": kuhn_move,
    "leduc-poker": leduc_move,
    "goofspiel": lambda _, action: str(action + 1),
    "hearts": hearts_move,
}


class Pair:
    def __init__(self, name, ours, theirs):
        self.name, self.ours, self.theirs = name, ours, theirs

    @classmethod
    def start(cls, game):
        theirs = pyspiel.load_game(game.name.replace("-", "_")).new_initial_state()
        return cls(game.name, game.start(0, chance="manual"), theirs)

    def value(self, action):
        return TRANSLATE[self.name](self.theirs, action)

    def same_choices(self, seat):
        expected = [self.value(action) for action in self.theirs.legal_actions(seat)]
        assert sorted(self.ours.decision(seat).values(), key=str) == sorted(expected, key=str)

    def step(self, action):
        if self.theirs.is_chance_node():
            odds = {self.value(outcome): p for outcome, p in self.theirs.chance_outcomes()}
            assert {x: float(p) for x, p in self.ours.outcomes()} == pytest.approx(odds)
            self.ours.resolve(self.value(action))
        else:
            seat = self.theirs.current_player()
            assert self.ours.waiting == (seat,)
            self.same_choices(seat)
            self.ours.apply(seat, self.value(action))
        self.theirs.apply_action(action)

    def bid_at_once(self, rng):
        assert self.ours.waiting == (0, 1)
        bids = [rng.choice(self.theirs.legal_actions(seat)) for seat in (0, 1)]
        for seat, bid in enumerate(bids):
            self.same_choices(seat)
            self.ours.apply(seat, self.value(bid))
        self.theirs.apply_actions(bids)
        if len(last_prize := self.ours.outcomes()) == 1:
            self.ours.resolve(last_prize[0][0])

    def pass_three(self, rng):
        """One decision of ours is three of theirs."""
        seat, hand = self.theirs.current_player(), self.theirs.legal_actions()
        offered = {frozenset(cards) for cards in self.ours.decision(seat).values()}
        assert offered == set(map(frozenset, combinations(map(self.value, hand), 3)))
        passed = rng.sample(hand, 3)
        self.ours.apply(seat, [self.value(action) for action in passed])
        for action in passed:
            self.theirs.apply_action(action)

    def is_passing(self):
        history = self.theirs.history()
        return self.name == "hearts" and 53 <= len(history) < 65 and history[0] != 0

    def same_ending(self):
        assert self.ours.over
        assert list(self.ours.scores) == self.theirs.returns()


def play_in_step(name, games):
    game, scores = rulewright.load(name, backend="python"), set()
    for seed in range(games):
        pair, rng = Pair.start(game), random.Random(seed)
        while not pair.theirs.is_terminal():
            if pair.theirs.is_simultaneous_node():
                pair.bid_at_once(rng)
            elif pair.is_passing():
                pair.pass_three(rng)
            else:
                pair.step(rng.choice(pair.theirs.legal_actions()))
        pair.same_ending()
        scores.add(pair.ours.scores)
    return scores


@pytest.mark.parametrize("name", TRANSLATE)
def test_random_games(name):
    assert len(play_in_step(name, 40)) > 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rare_result"),
    [("connect-four", [0, 0]), ("goofspiel", [0, 0]), ("hearts", [0, 0, 0, 26])],
)
def test_enough_games_to_meet_a_rare_result(name, rare_result):
    assert rare_result in [sorted(scores) for scores in play_in_step(name, 1500)]


@pytest.mark.parametrize(("name", "games"), [("kuhn-poker", 30), ("leduc-poker", 5_520)])
def test_whole_poker_tree(name, games):
    def count(pair):
        if pair.theirs.is_terminal():
            pair.same_ending()
            return 1
        total = 0
        for action in pair.theirs.legal_actions():
            child = Pair(name, pair.ours.copy(), pair.theirs.clone())
            child.step(action)
            total += count(child)
        return total

    assert count(Pair.start(rulewright.load(name, backend="python"))) == games

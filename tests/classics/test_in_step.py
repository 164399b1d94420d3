"""The classics, move for move beside OpenSpiel: same seat, same choices, same odds, same scores."""

import math
import random
from itertools import combinations

import pytest
from support.games import loaded

pyspiel = pytest.importorskip("pyspiel")
openspiel = pytest.importorskip("rulewright.adapters.openspiel")

RANKS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
RANKS += ["jack", "queen", "king", "ace"]
DECK = [f"{rank}_of_{s}" for rank in RANKS for s in ("clubs", "diamonds", "hearts", "spades")]
COURT = ["jack", "queen", "king"]


def kuhn_move(theirs, action):
    if theirs.is_chance_node():
        return COURT[action]
    facing_bet = 1 in theirs.history()[2:]
    return (("fold", "call") if facing_bet else ("check", "bet"))[action]


def leduc_move(theirs, action):
    if theirs.is_chance_node():
        return f"{COURT[action // 2]}_of_{('hearts', 'spades')[action % 2]}"
    return ("fold", "call", "raise")[action]


def hearts_move(theirs, action):
    return DECK[action] if theirs.history() else ("nowhere", "left", "across", "right")[action]


# Our name for each of OpenSpiel's action numbers.
TRANSLATE = {
    "tic-tac-toe": lambda _, action: f"{'abc'[action % 3]}{action // 3 + 1}",
    "connect-four": lambda _, action: str(action + 1),
    "kuhn-poker": kuhn_move,
    "leduc-poker": leduc_move,
    "goofspiel": lambda _, action: str(action + 1),
    "hearts": hearts_move,
}


class Pair:
    """Our rulebook, through the adapter, beside OpenSpiel's own game."""

    def __init__(self, name, ours, theirs):
        self.name, self.ours, self.theirs = name, ours, theirs

    @classmethod
    def start(cls, name):
        ours, theirs = openspiel.wrap(loaded(name)), pyspiel.load_game(name.replace("-", "_"))
        return cls(name, ours.new_initial_state(), theirs.new_initial_state())

    def copy(self):
        return Pair(self.name, self.ours.clone(), self.theirs.clone())

    def word(self, action):
        return TRANSLATE[self.name](self.theirs, action)

    def follow(self, seat, action):
        assert self.ours.current_player() == seat
        offered = {self.ours.action_to_string(each): each for each in self.ours.legal_actions()}
        assert sorted(offered) == sorted(map(self.word, self.theirs.legal_actions(seat)))
        self.ours.apply_action(offered[self.word(action)])

    def step(self, action):
        if self.theirs.is_chance_node():
            odds = {self.ours.action_to_string(x): p for x, p in self.ours.chance_outcomes()}
            expected = {self.word(x): p for x, p in self.theirs.chance_outcomes()}
            assert odds.keys() == expected.keys()
            assert all(math.isclose(odds[word], expected[word]) for word in odds)
        self.follow(self.theirs.current_player(), action)
        self.theirs.apply_action(action)

    def bid_at_once(self, rng):
        bids = [rng.choice(self.theirs.legal_actions(seat)) for seat in (0, 1)]
        for seat, bid in enumerate(bids):
            self.follow(seat, bid)
        self.theirs.apply_actions(bids)
        if len(last_prize := self.ours.chance_outcomes()) == 1:
            self.ours.apply_action(last_prize[0][0])

    def pass_three(self, rng):
        """They take the three cards in any order, and we in one."""
        seat, hand = self.theirs.current_player(), self.theirs.legal_actions()
        assert self.ours.current_player() == seat
        offered = {frozenset(cards) for cards in self.ours.view(seat).decision.values()}
        assert offered == set(map(frozenset, combinations(map(self.word, hand), 3)))
        passed = rng.sample(hand, 3)
        for action in self.ours.actions_for([self.word(action) for action in passed]):
            self.ours.apply_action(action)
        for action in passed:
            self.theirs.apply_action(action)

    def is_passing(self):
        history = self.theirs.history()
        return self.name == "hearts" and 53 <= len(history) < 65 and history[0] != 0

    def same_ending(self):
        assert self.ours.is_terminal()
        assert self.ours.returns() == self.theirs.returns()


def play_in_step(name, games):
    start, scores = Pair.start(name), set()
    for seed in range(games):
        pair, rng = start.copy(), random.Random(seed)
        while not pair.theirs.is_terminal():
            if pair.theirs.is_simultaneous_node():
                pair.bid_at_once(rng)
            elif pair.is_passing():
                pair.pass_three(rng)
            else:
                pair.step(rng.choice(pair.theirs.legal_actions()))
        pair.same_ending()
        scores.add(tuple(sorted(pair.ours.returns())))
    return scores


@pytest.mark.parametrize("name", TRANSLATE)
def test_random_games(name):
    assert any(min(scores) < max(scores) for scores in play_in_step(name, 30))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rare_result"),
    [
        ("tic-tac-toe", (0, 0)),
        ("connect-four", (0, 0)),
        ("kuhn-poker", (-2, 2)),
        ("leduc-poker", (-13, 13)),
        ("goofspiel", (0, 0)),
        ("hearts", (0, 0, 0, 26)),
    ],
)
def test_enough_games_to_meet_a_rare_result(name, rare_result):
    assert rare_result in play_in_step(name, 2_000)


@pytest.mark.parametrize(("name", "games"), [("kuhn-poker", 30), ("leduc-poker", 5_520)])
def test_whole_poker_tree_with_its_information_states(name, games):
    both = set()

    def count(pair):
        if pair.theirs.is_terminal():
            pair.same_ending()
            return 1
        if not pair.theirs.is_chance_node():
            both.add((pair.ours.information_state_string(), pair.theirs.information_state_string()))
        total = 0
        for action in pair.theirs.legal_actions():
            child = pair.copy()
            child.step(action)
            total += count(child)
        return total

    assert count(Pair.start(name)) == games
    # Not only as many information states, but the same ones.
    ours, theirs = map(set, zip(*both, strict=True))
    assert len(ours) == len(theirs) == len(both)

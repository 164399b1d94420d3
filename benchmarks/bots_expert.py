"""`expert` against OpenSpiel's searches, each on its own engine, at equal iterations.

python benchmarks/bots_expert.py [connect-four] [hearts] [--games 100] [--iterations 200]

For the real designs: python benchmarks/bots_strength.py --bot expert:200 --rivals search:200
"""

import argparse
import math
import statistics

import pyspiel

import rulewright
from bots_strength import wilson
from rulewright import bots

SUITS = ("clubs", "diamonds", "hearts", "spades")
RANKS = "two three four five six seven eight nine ten jack queen king ace".split()
DIRECTIONS = ("nowhere", "left", "across", "right")


def connect_four(spec, iterations, games):
    """Seats alternate. OpenSpiel's solver is on."""
    game, peer, points = rulewright.load("connect-four"), pyspiel.load_game("connect_four"), 0
    for seed in range(games):
        ours, theirs, own = game.start(seed=seed), peer.new_initial_state(), seed % 2
        columns = list(ours.decision(0).values())
        bot, rollouts = bots.create(spec, seed, iterations), pyspiel.RandomRolloutEvaluator(1, seed)
        rival = pyspiel.MCTSBot(peer, rollouts, 2.0, iterations, 1_000, True, seed, False)
        while not ours.over:
            seat = ours.waiting[0]
            column = columns.index(bot.choose(ours.view(seat))) if seat == own else rival.step(theirs)
            ours.apply(seat, columns[column])
            theirs.apply_action(column)
        assert list(ours.scores) == theirs.returns()
        points += (1 + ours.scores[own]) / 2
    low, high = wilson(points, games)
    return f"{points / games:.0%} of the points in {games} games ({low:.0%} to {high:.0%})"


def _card(name):
    """OpenSpiel's number for one of our cards."""
    rank = next(at for at, word in enumerate(RANKS) if word in name)
    return 4 * rank + next(at for at, word in enumerate(SUITS) if word in name)


def _dealt_alike(ours):
    """OpenSpiel's Hearts with the same deal, and our name for each of its cards."""
    table, theirs = ours.open_view(), pyspiel.load_game("hearts").new_initial_state()
    passing = next(variable.value for variable in table.variables if variable.name == "passing")
    theirs.apply_action(DIRECTIONS.index(passing))
    hands = [zone.pieces for zone in table.zones if zone.name == "hand"]
    names = {_card(name): name for cards in zip(*hands, strict=True) for name in cards}
    for card in names:
        theirs.apply_action(card)
    return theirs, names


def _hand(game, bot, rival, own, deal):
    """The bot's score, less the mean of the other three."""
    ours = game.start(seed=deal)
    theirs, names = _dealt_alike(ours)
    while not ours.over:
        seat, is_pass = theirs.current_player(), len(theirs.history()) < 65 and theirs.history()[0]
        move = bot.choose(ours.view(seat)) if seat == own else None
        played = []
        for at in range(3 if is_pass else 1):
            card = _card(move[at] if is_pass else move) if move else rival.step(theirs)
            theirs.apply_action(card)
            played.append(names[card])
        ours.apply(seat, played if is_pass else played[0])
    assert list(ours.scores) == theirs.returns()
    return ours.scores[own] - (sum(ours.scores) - ours.scores[own]) / 3


def hearts(spec, iterations, games):
    """One bot among three of ISMCTS. Each deal is played from every seat."""
    game, leads = rulewright.load("hearts"), []
    for deal in range(max(games // 4, 2)):
        bot, rollouts = bots.create(spec, deal, iterations), pyspiel.RandomRolloutEvaluator(1, deal)
        rival = pyspiel.ISMCTSBot(deal, rollouts, 13.0, iterations)  # half the range of a score
        leads.append(statistics.fmean(_hand(game, bot, rival, own, deal) for own in range(4)))
    margin = 1.96 * statistics.stdev(leads) / math.sqrt(len(leads))
    return f"leads by {statistics.fmean(leads):.1f} ± {margin:.1f} points in {4 * len(leads)} hands"


def main():
    rows = {"connect-four": connect_four, "hearts": hearts}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", metavar="|".join(rows))
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--iterations", type=int, default=200)
    parser.add_argument("--bot", default="expert")
    asked = parser.parse_args()
    for name in asked.rows or rows:
        print(f"{name}: {rows[name](asked.bot, asked.iterations, asked.games)}", flush=True)


if __name__ == "__main__":
    main()

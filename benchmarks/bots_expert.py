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
PIPS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
RANKS = (*PIPS, "jack", "queen", "king", "ace")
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
            column = (
                columns.index(bot.choose(ours.view(seat))) if seat == own else rival.step(theirs)
            )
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


def _dealt_alike(table, first=0):
    """OpenSpiel's Hearts with this deal, seats counted from `first`, and our cards' names."""
    theirs = pyspiel.load_game("hearts").new_initial_state()
    passing = next(variable.value for variable in table.variables if variable.name == "passing")
    theirs.apply_action(DIRECTIONS.index(passing))
    hands = [zone.pieces for zone in table.zones if zone.name == "hand"]
    rounds = zip(*hands[first:], *hands[:first], strict=True)
    names = {_card(name): name for cards in rounds for name in cards}
    for card in names:
        theirs.apply_action(card)
    return theirs, names


def _passed(rival, table, seat):
    """ISMCTS can only think about a pass as the first seat. Nobody has seen a pass by then."""
    theirs, _ = _dealt_alike(table, seat)
    for _ in range(3):
        theirs.apply_action(rival.step(theirs))
    return theirs.history()[-3:]


def _hand(game, bot, rival, own, deal):
    """The bot's score, less the mean of the other three."""
    ours = game.start(seed=deal)
    theirs, names = _dealt_alike(table := ours.open_view())
    while not ours.over:
        seat, is_pass = theirs.current_player(), len(theirs.history()) < 65 and theirs.history()[0]
        if seat == own:
            move = bot.choose(ours.view(seat))
            cards = list(map(_card, move if is_pass else [move]))
        else:
            cards = _passed(rival, table, seat) if is_pass else [rival.step(theirs)]
        for card in cards:
            theirs.apply_action(card)
        ours.apply(seat, [names[card] for card in cards] if is_pass else names[cards[0]])
    assert list(ours.scores) == theirs.returns()
    return ours.scores[own] - (sum(ours.scores) - ours.scores[own]) / 3


def hearts(spec, iterations, games):
    """One bot among three of ISMCTS. Each deal is played from every seat."""
    game, leads = rulewright.load("hearts"), []
    for deal in range(max(games // 4, 2)):
        bot, rollouts = bots.create(spec, deal, iterations), pyspiel.RandomRolloutEvaluator(1, deal)
        urge, pick = 13.0, pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT  # half a score's range
        rival = pyspiel.ISMCTSBot(deal, rollouts, urge, iterations, final_policy_type=pick)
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

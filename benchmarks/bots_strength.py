"""How often one bot wins among weaker ones, with its seat rotated from game to game.

python benchmarks/bots_strength.py [GAME ...] [--games 200] [--bot search] [--rivals random]
"""

import argparse
import math
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

import rulewright
from rulewright import bots

NINE = (
    "all-about-trust",
    "captains-bounty",
    "commutiny-on-the-bounty",
    "island-influence",
    "kingmaker",
    "pistols-and-planks",
    "rubber-duck-invasion",
    "south-pacific-adventures",
    "trade-commission",
)


def wilson(wins, games, z=1.96):
    """The 95% interval of a rate."""
    rate, pull = wins / games, z * z / games
    half_width = z * math.sqrt(rate * (1 - rate) / games + pull / (4 * games))
    return (rate + pull / 2 - half_width) / (1 + pull), (rate + pull / 2 + half_width) / (1 + pull)


@cache
def load(name, players):
    game = rulewright.load(name, players)
    bots.prepare(game)
    return game


def play(name, players, bot, rivals, seed):
    """The bot's share of the win, whether it lost to a rival, its moves and their CPU seconds."""
    state, own = load(name, players).start(seed=seed), seed % players
    table = [
        bots.create(bot if seat == own else rivals, seed=seed * players + seat)
        for seat in range(players)
    ]
    moves, thought = 0, 0.0
    while not state.over:
        seat = state.waiting[0]
        view, started = state.view(seat), time.process_time()
        move = table[seat].choose(view)
        if seat == own:
            moves, thought = moves + 1, thought + time.process_time() - started
        state.apply(seat, move)
    won = own in state.winners
    return won / (len(state.winners) or 1), bool(state.winners) and not won, moves, thought


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=NINE, metavar="GAME")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--bot", default="search")
    parser.add_argument("--rivals", default="random")
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    parser.add_argument("--jobs", type=int, default=1)
    asked = parser.parse_args()
    seeds = range(asked.seed, asked.seed + asked.games)
    print("| Game | Games | Wins | 95% interval | Times fair share | Losses | ms a move |")
    print("|---|---|---|---|---|---|---|")
    with ProcessPoolExecutor(asked.jobs) as pool:
        for name in asked.names:
            results = pool.map(partial(play, name, asked.players, asked.bot, asked.rivals), seeds)
            wins, losses, moves, thought = map(sum, zip(*results, strict=True))
            rate, (low, high) = wins / asked.games, wilson(wins, asked.games)
            print(
                f"| {name} | {asked.games} | {rate:.0%} | {low:.0%} to {high:.0%} "
                f"| {rate * asked.players:.1f} | {losses} | {1000 * thought / moves:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()

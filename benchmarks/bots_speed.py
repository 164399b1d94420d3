"""The speed of `search` on one core: against OpenSpiel's C++ bots, and over whole games.

python benchmarks/bots_speed.py [--games 1000] [--bot search:200] [--course GAME ...]
"""

import argparse
import random
import statistics
import time
from itertools import islice

import rulewright
from rulewright import bots

ITERATIONS = 2_000  # for each move


def _native(name, players=None):
    game = rulewright.load(name, players, backend="native")
    if not bots.prepare(game):
        raise SystemExit("This benchmark needs a C compiler.")
    return game


def _seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def _connect_four(pyspiel, game, seed):
    """The empty board. Neither side uses a solver."""
    peer = pyspiel.load_game("connect_four")
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(peer, rollouts, 2.0, ITERATIONS, 1_000, False, seed, False)
    return game.start(seed=seed).view(0), bot, peer.new_initial_state()


def _hearts(pyspiel, game, seed):
    """The first trick of a random deal, at the first card about which there is a choice."""
    rng, ours = random.Random(seed), game.start(seed=seed)
    while True:
        view = ours.view(ours.waiting[0])
        if "play_trick" in view.phases and len(list(view.decision.values())) > 1:
            break
        ours.apply(view.seat, view.decision.sample(rng))
    theirs = pyspiel.load_game("hearts").new_initial_state()
    while True:
        history = theirs.history()
        passes = 12 if history and history[0] else 0  # after the direction and the 52 cards
        if len(history) >= 53 + passes and len(theirs.legal_actions()) > 1:
            break
        theirs.apply_action(rng.choice(theirs.legal_actions()))
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return view, pyspiel.ISMCTSBot(seed, rollouts, 2.0, ITERATIONS), theirs


def search_rows(repeats=15):
    """For each game: our iterations a second, OpenSpiel's, and the median of their ratio."""
    import pyspiel

    rows = []
    for name, peer, position in (
        ("connect-four", "MCTS", _connect_four),
        ("hearts", "ISMCTS", _hearts),
    ):
        game, ours, theirs = _native(name), [], []
        for seed in range(repeats):
            view, peer_bot, peer_state = position(pyspiel, game, seed)
            bot = bots.create("search", seed=seed, iterations=ITERATIONS)
            ours.append(ITERATIONS / _seconds(bot.choose, view))
            theirs.append(ITERATIONS / _seconds(peer_bot.step, peer_state))
        rows.append(
            {
                "game": name,
                "against": f"OpenSpiel's C++ {peer}",
                "ours": statistics.median(ours),
                "theirs": statistics.median(theirs),
                "ratio": statistics.median(a / b for a, b in zip(ours, theirs, strict=True)),
            }
        )
    return rows


def course_rate(name, games=2):
    """Iterations a second at one seat's moves through whole random games, with its worlds."""
    game, seconds, moves = _native(name), 0.0, 0
    for seed in range(games):
        state, rng = game.start(seed=seed), random.Random(seed)
        bot = bots.create("search", seed=seed, iterations=ITERATIONS)
        while not state.over:
            seat = state.waiting[0]
            if seat == 0 and len(list(islice(state.decision(0).values(), 2))) > 1:
                seconds, moves = seconds + _seconds(bot.choose, state.view(0)), moves + 1
            state.apply(seat, state.decision(seat).sample(rng))
    return moves * ITERATIONS / seconds


def island_seconds(games=1_000, bot="search:200"):
    """CPU seconds for that many games of Island Influence between four bots, Views included."""
    game = _native("island-influence", 4)

    def play():
        for seed in range(games):
            state = game.start(seed=seed)
            table = [bots.create(bot, seed=4 * seed + seat) for seat in range(4)]
            while not state.over:
                seat = state.waiting[0]
                state.apply(seat, table[seat].choose(state.view(seat)))

    return _seconds(play)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=1_000)
    parser.add_argument("--bot", default="search:200")
    parser.add_argument("--course", nargs="+", metavar="GAME", help="only these, move by move")
    asked = parser.parse_args()
    if asked.course:
        for name in asked.course:
            print(f"{name}: {course_rate(name):,.0f} iterations a second", flush=True)
        return
    for row in search_rows():
        print(
            f"{row['game']}: {row['ours']:,.0f} iterations a second, {row['ratio']:.2f} times "
            f"{row['against']} ({row['theirs']:,.0f})",
            flush=True,
        )
    seconds = island_seconds(asked.games, asked.bot)
    print(f"island-influence: {asked.games:,} games of four {asked.bot} bots in {seconds:,.1f} s")


if __name__ == "__main__":
    main()

"""Measures what docs/performance.md reports, on one core. It needs OpenSpiel and a C compiler.

python benchmarks/speed.py [PART ...] [--rounds 9] [--games 1000]

Rivals take turns in one process, and each ratio is the median over those rounds. Time is CPU time.
"""

import argparse
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bots_speed
import rulewright
from rulewright import bots
from rulewright.base.folders import cache_folder
from rulewright.loading.catalogue import bundled

CLASSICS = ("tic-tac-toe", "connect-four", "goofspiel", "hearts")
# Our options, and OpenSpiel's name for the same game.
BOARDS = {
    "chess": ({}, "chess"),
    "go": ({}, "go(board_size=9)"),
    "hex": ({"pie_rule": False}, "hex"),
}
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
SLICE = 0.1  # seconds for each rival in each round


def seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def rates(rivals, rounds):
    """Each rival is called with a count and a seed. Gives its rate in each round."""
    counts = []
    for work in rivals:
        work(count := 1, 0)
        while (took := seconds(work, count, 0)) < SLICE / 4:
            count *= 4
        counts.append(max(4, round(count * SLICE / took)))
    by_round = [
        [count / seconds(work, count, seed) for work, count in zip(rivals, counts, strict=True)]
        for seed in range(rounds)
    ]
    return list(zip(*by_round, strict=True))


def rounded(figure):
    """Two significant digits: the timings are too noisy to support more."""
    figure = float(f"{figure:.2g}")
    return f"{figure:,.0f}" if figure >= 10 else f"{figure:.1f}"


def compared(name, ours, theirs, rounds, units=(1, 1)):
    """A row of a table. Of several rivals in `theirs`, the fastest counts.

    `units` says how much one piece of work counts for, on our side and on theirs.
    """
    own, *others = rates([ours, *theirs], rounds)
    best = max(others, key=statistics.median)
    own, best = ([rate * n for rate in side] for side, n in zip((own, best), units, strict=True))
    ratio = statistics.median(a / b for a, b in zip(own, best, strict=True))
    row(name, *map(rounded, (statistics.median(own), statistics.median(best), ratio)))
    return ratio


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    print("|---" + "|--:" * (len(columns) - 1) + "|")


def peer_loops(name):
    """Two ways to have OpenSpiel play whole games at random in C++."""
    import pyspiel

    game = pyspiel.load_game(name.replace("-", "_"))
    at_once = game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS
    in_turn = pyspiel.load_game_as_turn_based(name) if at_once else game

    def rollouts(count, seed):
        """A search of one simulation is `count` rollouts, and nothing else."""
        evaluator = pyspiel.RandomRolloutEvaluator(count, seed)
        bot = pyspiel.MCTSBot(in_turn, evaluator, 2.0, 1, 1_000, False, seed, False)
        start, rng = in_turn.new_initial_state(), random.Random(seed)
        while start.is_chance_node():  # it cannot search from chance, so it is spared the deal
            start.apply_action(rng.choice(start.legal_actions()))
        root = bot.mcts_search(start)
        assert root.explore_count == 1 and not root.children

    def between_bots(count, seed):
        table = [pyspiel.make_uniform_random_bot(p, seed + p) for p in range(game.num_players())]
        for number in range(count):
            pyspiel.evaluate_bots(game.new_initial_state(), table, number)

    return [rollouts, between_bots]


def peers(asked):
    heading("Random games a second", "Game", "Native", "OpenSpiel C++", "Ratio")
    ratios = [
        compared(n, rulewright.load(n, backend="native").playouts, peer_loops(n), asked.rounds)
        for n in CLASSICS
    ]
    row("geometric mean", "", "", rounded(statistics.geometric_mean(ratios)))


def mean_moves(game, peer, games=200):
    """How long a random game lasts, for us and for OpenSpiel."""
    ours = theirs = 0
    for seed in range(games):
        state, other, rng = game.start(seed=seed), peer.new_initial_state(), random.Random(seed)
        while not state.over:
            seat, ours = state.waiting[0], ours + 1
            state.apply(seat, state.decision(seat).sample(rng))
        while not other.is_terminal():
            other.apply_action(rng.choice(other.legal_actions()))
        theirs += len(other.history())
    return ours / games, theirs / games


def boards(asked):
    import pyspiel

    heading("Random moves a second", "Game", "Native", "OpenSpiel C++", "Ratio")
    for name, (options, peer) in BOARDS.items():
        game = rulewright.load(name, options=options, backend="native")
        lengths = mean_moves(game, pyspiel.load_game(peer))
        compared(name, game.playouts, peer_loops(peer), asked.rounds, lengths)


def search(asked):
    heading("Search iterations a second", "Game", "Native", "OpenSpiel C++", "Ratio")
    for found in bots_speed.search_rows():
        row(found["game"], *(rounded(found[key]) for key in ("ours", "theirs", "ratio")))


def nine(asked):
    heading("Random games a second", "Game (players)", "Native", "Python", "Ratio")
    for name in NINE:
        native, python = (rulewright.load(name, backend=b) for b in ("native", "python"))
        compared(f"{name} ({native.players})", native.playouts, [python.playouts], asked.rounds)


def python(asked):
    import open_spiel.python.games  # noqa: F401
    import pyspiel

    game, peer = (
        rulewright.load(CLASSICS[0], backend="python"),
        pyspiel.load_game("python_tic_tac_toe"),
    )

    def move_by_move(count, seed):
        rng = random.Random(seed)
        for _ in range(count):
            state = game.start(seed=seed)
            while not state.over:
                seat = state.waiting[0]
                state.apply(seat, state.decision(seat).sample(rng))

    def one_by_one(count, seed):
        for number in range(count):
            game.start(seed=seed).playout(number)

    def theirs(count, seed):
        rng = random.Random(seed)
        for _ in range(count):
            state = peer.new_initial_state()
            while not state.is_terminal():
                state.apply_action(rng.choice(state.legal_actions()))

    heading("Games of tic-tac-toe a second", "Through", "Python", "OpenSpiel Python", "Ratio")
    compared("`game.playouts(n)`", game.playouts, [theirs], asked.rounds)
    compared("`state.playout()`", one_by_one, [theirs], asked.rounds)
    compared("`decision.sample` and `state.apply`", move_by_move, [theirs], asked.rounds)

    island = rulewright.load("island-influence", 4, backend="python")
    state = island.start(seed=1)
    (copies,) = rates(
        [lambda count, _: [state.copy() and None for _ in range(count)]], asked.rounds
    )
    print(f"\nstate.copy(): {1e6 / statistics.median(copies):.1f} microseconds")


def one_build(name):
    """Runs in a process of its own, whose cache holds no library."""
    game, figures = rulewright.load(name, backend="native"), []
    for build in (lambda: game.playouts(1), lambda: bots.prepare(game)):
        before = sum(os.times()[:4])
        build()
        figures.append(sum(os.times()[:4]) - before)
    game.playouts(1_000)
    state = game.start(seed=1)
    bots.create("search", seed=1).choose(state.view(state.waiting[0]))
    unit = 2**20 if sys.platform == "darwin" else 2**10
    whose = (resource.RUSAGE_CHILDREN, resource.RUSAGE_SELF)
    print(json.dumps([*figures, *(resource.getrusage(who).ru_maxrss / unit for who in whose)]))


def builds(asked):
    columns = ("Playouts, s", "With search, s", "Compiler, MB", "Playing, MB")
    heading("Build time and peak memory", "Game", *columns)
    for entry in (entry for entry in bundled() if entry.base is None):
        with tempfile.TemporaryDirectory() as folder:
            ignore = shutil.ignore_patterns("native")
            shutil.copytree(cache_folder(), Path(folder, "rulewright"), ignore=ignore)
            # Peak memory is inherited by a child, so a shell stands between.
            command = ["sh", "-c", '"$@"; exit $?', "sh", sys.executable, __file__]
            cold = os.environ | {"XDG_CACHE_HOME": folder}
            said = subprocess.check_output([*command, "--build", entry.name], env=cold)
        plain, searching, compiler, playing = json.loads(said)
        row(entry.name, f"{plain:.1f}", f"{searching:.1f}", f"{compiler:.0f}", f"{playing:.0f}")


def playtest(asked):
    took = bots_speed.island_seconds(asked.games, asked.bot)
    print(f"\nisland-influence: {asked.games:,} games of four `{asked.bot}` bots in {took:,.0f} s")


PARTS = {part.__name__: part for part in (peers, boards, search, nine, python, builds, playtest)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--games", type=int, default=1_000, help="for the playtest")
    parser.add_argument("--bot", default="search:200", help="for the playtest")
    parser.add_argument("--build", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"There is no part called {min(unknown)}. Choose from {', '.join(PARTS)}.")
    if asked.build:
        one_build(asked.build)
        return
    rulewright.load(CLASSICS[0])  # fills the cache of parser tables
    for name in asked.parts or PARTS:
        PARTS[name](asked)


if __name__ == "__main__":
    main()

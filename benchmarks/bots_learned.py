"""How well `learned` plays: against theory, against scripts, and beside `search`.

python benchmarks/bots_learned.py [poker] [money] [dice] [scores] [speed] [--games 200]

For the real designs: python benchmarks/bots_strength.py --bot learned --rivals search:200
"""

import argparse
import math
import resource
import statistics
import time

import rulewright
from bots_strength import NINE, wilson
from rulewright import bots


def exploitability(game, bot):
    """What a best response wins from the bot in a game, averaged over the seats, by OpenSpiel."""
    from open_spiel.python import policy
    from open_spiel.python.algorithms import exploitability as judge
    from rulewright.adapters import openspiel

    wrapped = openspiel.wrap(game)
    table = policy.TabularPolicy(wrapped)
    for state, row in zip(table.states, table.action_probability_array, strict=True):
        row[:] = 0
        for value, chance in bot.odds(state.view(state.current_player())):
            (action,) = state.actions_for(value)
            row[action] = chance
    return judge.exploitability(wrapped, table)


def pieces(view, zone, owner=None):
    return next(z.pieces for z in view.zones if (z.name, z.owner) == (zone, owner))


def variable(view, name):
    return next(v.value for v in view.variables if v.name == name)


class Money:
    """River Barons: buys the best money, and land as the Dockyards run out."""

    def choose(self, view):
        values = list(view.decision.values())
        offered = {v["card"]: v for v in values if isinstance(v, dict) and v["action"] == "buy"}
        if not offered:  # the toll
            spare = ("leak", "mooring", "wharf", "dockyard", "penny", "shilling", "guinea")
            return min(values, key=lambda v: sum(map(spare.index, v)) if isinstance(v, list) else 0)
        left = pieces(view, "market").count("dockyard")
        wanted = ["dockyard", *["wharf"] * (left <= 4), "guinea", *["mooring"] * (left <= 2)]
        return next((offered[card] for card in (*wanted, "shilling") if card in offered), None)


class ExpectedCount:
    """Liar's Dice: challenges a bid above the count that it expects.

    Otherwise it bids that count of its best face, or if `is_cautious` makes the safest bid.
    """

    def __init__(self, is_cautious):
        self.is_cautious = is_cautious

    def choose(self, view):
        own = [int(str(die)[-1]) for die in pieces(view, "cup", view.seat)]
        unseen = sum(zone.size for zone in view.zones if zone.name == "cup") - len(own)

        def slack(count, die):
            face = int(str(die)[-1])
            return sum(pips in (1, face) for pips in own) + unseen / (3 + 3 * (face == 1)) - count

        bids = [value for value in view.decision.values() if value["action"] == "bid"]
        best = max(bids, key=lambda bid: slack(bid["dice"], bid["showing"]), default=None)
        if best and not self.is_cautious:
            spare = int(slack(best["dice"], best["showing"]))
            best = {**best, "dice": best["dice"] + max(spare, 0)}
        if (face := variable(view, "face")) is None:
            return best
        doubts = slack(variable(view, "quantity"), face) < 0
        return {"action": "challenge"} if doubts or best is None else best


def finish(game, table, seed):
    state = game.start(seed=seed)
    while not state.over:
        seat = state.waiting[0]
        state.apply(seat, table[seat].choose(state.view(seat)))
    return state


def seated(game, spec, seed):
    return [bots.create(spec, seed=seed * game.players + seat) for seat in range(game.players)]


def script_wins(game, script, spec, games):
    """The script's wins among such bots, with its seat rotated."""
    wins = 0
    for seed in range(games):
        table, own = seated(game, spec, seed), seed % game.players
        table[own] = script
        winners = finish(game, table, seed).winners
        wins += (own in winners) / (len(winners) or 1)
    return wins


def rate(wins, games):
    low, high = wilson(wins, games)
    return f"{wins / games:.0%} of {games} ({low:.0%} to {high:.0%})"


def poker(spec, games):
    for name in ("kuhn-poker", "leduc-poker"):
        found = exploitability(rulewright.load(name), bots.create(spec, seed=1))
        yield f"{name}: exploitability {found:.3f}"


def money(spec, games):
    lost = script_wins(rulewright.load("river-barons", 2), Money(), spec, games)
    yield f"river-barons: wins {rate(games - lost, games)} against the money script"


def dice(spec, games):
    game = rulewright.load("liars-dice", 4)
    for is_cautious, name in enumerate(("expected-count", "cautious")):
        wins = script_wins(game, ExpectedCount(is_cautious), spec, games)
        yield f"liars-dice: the {name} script wins {rate(wins, games)} among three"


def scores(spec, games):
    for game in (rulewright.load("yacht", 1), rulewright.load("fog-ferry")):
        bots.prepare(game)
        for bot in (spec, "search:200"):
            got = [finish(game, seated(game, bot, seed), seed).scores[0] for seed in range(games)]
            margin = 1.96 * statistics.stdev(got) / math.sqrt(games)
            yield f"{game.name}: {bot} scores {statistics.fmean(got):.2f} ± {margin:.2f}"


def speed(spec, games):
    from rulewright.bots.learning.native import tables_of
    from rulewright.bots.learning.training import Trainer

    for name in ("river-barons", "liars-dice", *NINE):
        trainer, started = Trainer(tables_of(rulewright.load(name)), 0.5), time.process_time()
        with trainer.batches(jobs=1) as learn_batch:
            while trainer.progress.done < 1:
                learn_batch()
        each_second = trainer.progress.decisions / (time.process_time() - started)
        yield f"{name}: learns from {each_second:,.0f} decisions a second"
    yield f"at most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB in memory"


def main():
    rows = {row.__name__: row for row in (poker, money, dice, scores, speed)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", metavar="|".join(rows))
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--bot", default="learned")
    asked = parser.parse_args()
    for name in asked.rows or rows:
        for line in rows[name](asked.bot, asked.games):
            print(line, flush=True)


if __name__ == "__main__":
    main()

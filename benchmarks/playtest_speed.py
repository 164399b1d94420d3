"""Playtest games a second on one core, with the full report, beside bare random playouts.

python benchmarks/playtest_speed.py [GAME...]

Times are of the processor, once the native code is built and the bots have learned.
"""

import sys
import time

from rulewright.check.settings import player_count
from rulewright.loading.bundle import load_bundle
from rulewright.playtest.run import runner, sizing
from rulewright.playtest.run.experiment import Series, Version
from rulewright.playtest.run.workers import ThisProcess
from rulewright.playtest.stats.report import playtest_report

SECONDS = 5
LEAST_SHARE = 0.1  # of bare playouts
LEAST_LEARNED = {"island-influence": 1_000}


def rate(play, games):
    """Games a second, over a run of about SECONDS."""
    play(games)
    while True:
        started = time.process_time()
        play(games)
        if (spent := time.process_time() - started) > SECONDS / 2:
            return games / spent
        games = int(games * min(SECONDS / spent, 50))


def playtest(version, bot):
    def play(games):
        series = Series(
            (version,), (bot,) * version.players, games, 1, 10_000, traced=sizing.TRACED
        )
        assert sizing.is_native(series)
        playtest_report(runner.run([series], ThisProcess()))

    return play


def main(names):
    is_slow = False
    for name in names:
        bundle = load_bundle(name)
        version = Version.of(bundle, player_count(bundle.header, None), {}, name)
        bare = rate(lambda games: version.game.playouts(games, seed=1), 1_000)  # noqa: B023
        random = rate(playtest(version, "random"), max(int(bare / 10), 2_000))
        line = f"{name}: {bare:,.0f} bare; {random:,.0f} in a playtest ({random / bare:.2f})"
        is_slow |= random < LEAST_SHARE * bare
        if least := LEAST_LEARNED.get(name):
            learned = rate(playtest(version, "learned"), 500)
            line += f"; {learned:,.0f} between learned bots"
            is_slow |= learned < least
        print(line, flush=True)
    return is_slow


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["island-influence"]))

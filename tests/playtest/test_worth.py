"""What cards are worth, in a market small enough to work out by hand."""

import json

import pytest
from rulewright.loading.bundle import bundle_from_text
from rulewright.playtest.run.batches import Batch, play_batch, subjects_of
from rulewright.playtest.run.experiment import STEERED, Series, Version
from rulewright.playtest.run.gauges import SCORE
from rulewright.playtest.run.measures import WIN
from rulewright.playtest.run.tally import Tally
from rulewright.playtest.stats import competence, gauges, worth
from support.games import rulebook
from support.playtest import run, told, write

# Points follow prices, but for the bargain and the dud. A player has from 2 to 7 coins a turn.
MARKET = """
kind Card(cost: Number, points: Number):
    pebble(1, 1), bargain(2, {bargain}), brick(3, 3), dud(4, 0), wall(5, 5), tower(7, 12)
pile market of Card, unlimited
coins: Number
each player has:
    pile owned of Card
play:
    repeat 4 times:
        for p in players:
            coins = 1 + roll(6)
            repeat:
                p chooses:
                    buy(card from Card where it.cost <= coins):
                        move card from market to p.owned
                        stop
                    {more}
score p: sum(card.points for card in p.owned)
"""


def playtest(folder, bargain, more=""):
    game = write(folder, MARKET.format(bargain=bargain, more=more))
    words = ("--bots", "learned:0.15", "--games", 400, "--jobs", 1, "--no-skill", "--json")
    report = json.loads(run("playtest", game, *words)[1])
    return report, {row["name"]: row for row in report["tables"][0]["pieces"]}


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    return playtest(tmp_path_factory.mktemp("broken"), bargain=11, more="ponder: nothing")


def test_the_findings_lead_with_the_cheap_card_the_stall_and_the_dud(broken):
    first, second, *_ = (entry["text"] for entry in broken[0]["findings"])
    note = next(entry["text"] for entry in broken[0]["findings"] if entry["level"] == "note")
    assert first.startswith('"bargain" (cost 2) dominates')
    assert 'stall the game by always choosing "ponder"' in second
    # Beside the bargain every card is a poor buy, so the dud is not singled out.
    assert note.startswith("The bots' plan has no use for") and '"dud" (cost 4)' in note


def test_worth_is_the_win_rate_that_a_barred_seat_loses(broken):
    # Without it a seat averages 29/6 points a turn, against at least 11: it all but never wins.
    _, rows = broken
    assert rows["bargain"]["low"] < 0.5 < rows["bargain"]["high"] + 0.01
    assert rows["dud"]["low"] <= 0 <= rows["dud"]["high"]
    assert [name for name, row in rows.items() if row["flagged"]] == ["bargain"]
    assert [row["cost"] for row in rows.values()][0] == 2


def test_the_bots_beat_random_play(broken):
    found = broken[0]["tables"][0]["competence"]
    assert found["can_play"] and found["random"]["low"] > 0.9


@pytest.mark.slow
def test_the_best_card_is_not_flagged_if_it_is_the_dearest(tmp_path):
    report, rows = playtest(tmp_path, bargain=2)
    assert rows["tower"]["low"] > 0.1 and rows["dud"]["unwanted"]
    assert not any(row["flagged"] for row in rows.values()) and "stall" not in told(report)


@pytest.mark.parametrize(
    ("rate", "others", "is_named"),
    [(0.07, [], True), (0.07, [0.06, 0.08, 0.1], False), (0.02, [0.06, 0.08, 0.1], True)]
    + [(0.07, [0.02, 0.24], True), (0.2, [0.5, 0.5], False), (0, [0, 0], False)],
)
def test_a_dud_must_be_worse_than_the_other_cards_that_are_passed_over(rate, others, is_named):
    assert worth.hurts((rate, 1_000), 0.25, [(other, 1_000) for other in others]) == is_named


def test_a_seats_edge_is_a_habit_unless_other_bots_show_some_of_it():
    def is_habit(rates, gap):
        return competence.is_habit({"younger_seats": rates}, 0, gap)

    assert is_habit([0.51, 0.49], 0.1) and is_habit([0.6, 0.4], -0.1)
    assert not (is_habit([0.56, 0.44], 0.1) or is_habit([0.4, 0.6], -0.1) or is_habit([], 0.1))


def test_the_younger_bots_play_a_table_of_their_own(broken):
    # The seats do not meet, so neither has an edge.
    first, second = broken[0]["tables"][0]["competence"]["younger_seats"]
    assert first == pytest.approx(0.5, abs=0.1) and first + second == pytest.approx(1)


def test_a_card_is_overlooked_only_if_forcing_it_clearly_pays():
    # Wilson's intervals for 40% start at 33.5% with 200 games, and at 26.3% with 40.
    assert worth.helps((0.4, 200), 0.25) and not worth.helps((0.4, 40), 0.25)


def test_a_forced_share_of_a_split_is_one_part_and_not_the_whole():
    body = """
kind Fund: gold, silver, tin, lead
pile funds of Fund: each
each player has:
    points: Number
play:
    for p in players:
        p splits 9 coins among funds
        p.points = count(coins, tin)
score p: p.points
"""
    version = Version.of(bundle_from_text(rulebook(body)), 2, {}, "game")
    (tin,) = (subject for subject in subjects_of(version.game).all if subject.name == "tin")
    series = Series((version,), ("random",) * 2, 1_000, 1, 10, forced=tin.uses)
    (tally,) = play_batch(Batch(series, range(1_000), False, is_native=True)).tallies
    found = gauges.mean(tally.gauges, SCORE, ("bot", STEERED))["mean"]
    assert found == pytest.approx(1 + 8 / 4, abs=0.2)  # the other eight coins go at random


@pytest.mark.parametrize(
    ("among_random", "among_search", "reason"),
    [(50, 50, "no better than random"), (90, 20, "a short search beats them"), (90, 50, None)],
)
def test_bots_that_cannot_play_are_a_warning(among_random, among_search, reason):
    version = Version.of(bundle_from_text(rulebook("play: nothing\nscore p: 0")), 2, {}, "game")

    def played(rival, wins):
        tally = Tally()
        tally.games = 100
        for key, won in ((("bot", "learned"), wins), (("bot", rival), 100 - wins)):
            tally.held[key], tally.won[key], tally.at_stake[key] = 100, won * WIN, 100 * WIN
        return Series((version,), ("learned", rival), 100, 1, 10), tally

    matches = [played("random", among_random), played("search", among_search), played("y", 50)]
    (said,) = competence.findings(competence.figures(played("learned", 50), matches, 10**6), "")
    assert said["level"] == ("warning" if reason else "note")
    assert (reason or "stopped improving") in said["text"]


@pytest.mark.slow
def test_bots_that_fold_are_judged_by_their_chips():
    # A player who never folds wins at least half the hands, whoever plays better.
    words = ("--bots", "learned:2", "--games", 2_000, "--json")
    found = json.loads(run("playtest", "kuhn-poker", *words)[1])["tables"][0]["competence"]
    assert found["can_play"] and found["random"]["score"] > 0

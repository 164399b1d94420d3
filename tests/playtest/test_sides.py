"""Reports, bots, tables and adapters, for teams, one team against the game, and a lone player."""

import json

import pytest
import rulewright
from rulewright.commands.main import main
from rulewright.loading.bundle import bundle_from_text
from support.games import game_from, rulebook

PARTNERS = """
team odds: [players[1], players[3]]
team evens: [players[2], players[4]]
die: Number
play:
    die = roll(4)
    players[1] chooses n from 1..2
score p: if p in odds then die else 1 + count(players where die == 1)
"""
TOGETHER = """
team crew: players
die: Number
play:
    players[1] chooses n from 1..2
    die = roll(4)
winners: if die == 4 then crew else []
"""
ALONE = TOGETHER.replace("team crew: players", "").replace("crew", "players")


def report(text, players, tmp_path, capsys):

    path = tmp_path / "game.rules"
    path.write_text(rulebook(text, players))
    main(["playtest", str(path), "--games", "400", "--bots", "random", "--jobs", "1", "--json"])
    found = json.loads(capsys.readouterr().out)
    return found["tables"][0], " ".join(each["text"] for each in found["findings"])


def test_partners_each_have_their_teams_win_rate(tmp_path, capsys):
    table, findings = report(PARTNERS, 4, tmp_path, capsys)
    odds, evens = table["teams"]
    assert (odds["name"], evens["name"]) == ("odds", "evens")
    assert odds["low"] < 3 / 4 < odds["high"] and odds["fair"] == 0.5
    assert [seat["win_rate"] for seat in table["seats"]] == [
        odds["win_rate"],
        evens["win_rate"],
    ] * 2
    assert [row["winner"] for row in table["outcomes"]] == ["team"]
    assert table["margin"]["min"] == 1 and table["draws"] == 0
    assert 'The team "odds" wins' in findings and "Seat 1" not in findings


@pytest.mark.parametrize(("text", "players"), [(TOGETHER, 3), (ALONE, 1)], ids=["three", "one"])
def test_a_game_lost_against_the_game_is_no_draw(text, players, tmp_path, capsys):
    table, findings = report(text, players, tmp_path, capsys)
    assert table["cooperative"] and table["draws"] == 0 and "draw" not in findings
    for row in (*table["seats"], *table["teams"]):
        assert row["low"] < 1 / 4 < row["high"] and not row["flagged"]


def test_players_who_always_win_or_lose_together_are_told_of_teams(tmp_path, capsys):
    table, findings = report(ALONE, 3, tmp_path, capsys)
    assert table["draws"] == 400 and "`team crew: players`" in findings


# Keeping scores more for the chooser, and giving more for the team. Neither changes who wins.
GIFT = """
team odds: [players[1], players[3]]
team evens: [players[2], players[4]]
each player has:
    points: Number
play:
    players[1] chooses:
        keep: players[1].points = 3
        give: players[3].points = 9
score p: p.points
winners: odds
"""
# A sure loss must not look better than a fair chance of a win.
GAMBLE = """
won: Flag
points: Number
play:
    players[1] chooses:
        resign: points = 6
        gamble:
            points = 5
            won = roll(2) == 1
score p: points
winners: if won then players else []
"""


@pytest.mark.parametrize("backend", ["python", "auto"])
@pytest.mark.parametrize(
    ("text", "players", "best"),
    [(GIFT, 4, "give"), (GAMBLE, 1, "gamble"), (f"team crew: players\n{GAMBLE}", 2, "gamble")],
    ids=["partners", "alone", "together"],
)
def test_bots_play_for_their_side(text, players, best, backend):
    game = rulewright.Game(bundle_from_text(rulebook(text, players)), backend=backend)
    bot = rulewright.bots.create("search:200", seed=1)
    assert bot.choose(game.start(seed=0).view(0)) == {"action": best}


@pytest.mark.parametrize(
    ("text", "players", "utility"),
    [
        (TOGETHER, 3, "IDENTICAL"),
        (f"team crew: players\n{GAMBLE}", 2, "IDENTICAL"),
        (TOGETHER.replace("else []", "else [players[1]]"), 3, "GENERAL_SUM"),
        (PARTNERS, 4, "GENERAL_SUM"),
        (ALONE, 1, "GENERAL_SUM"),
    ],
    ids=["all or none", "one score", "a traitor", "partners", "alone"],
)
def test_openspiel_is_told_when_all_score_alike(text, players, utility):
    openspiel = pytest.importorskip("rulewright.adapters.openspiel")
    assert openspiel.wrap(game_from(text, players)).get_type().utility.name == utility

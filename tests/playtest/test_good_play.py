"""What winners do and have, on toy games whose answers follow from their rules."""

import pytest
from support.playtest import report, run, told, write

# Only sowing in the first of four rounds counts, and a tie has no losers.
FARM = """
each player has:
    grain: Number, shown as "sacks"
    steps: Number
play:
    for turn in 1..4:
        for p in players:
            p chooses:
                sow: p.grain += if turn == 1 then 8 else 0
                idle: nothing
            p.steps += 1
score p: p.grain * 2
measure "Is rich" p: p.grain > 0
"""
LUCK = """
each player has:
    coins: Number
lucky: Player
play:
    repeat 4 times:
        for p in players:
            p chooses n from 1..3
            p may save: p.coins += n
    lucky = random(players)
winners: [lucky]
"""
ALONE = """
height: Number
play:
    repeat 2 times:
        players[1] chooses:
            climb: height += 1
            rest: nothing
"""


def good_play(tmp_path, body, players, *words, games=200):
    found = report("playtest", write(tmp_path, body, players), *words, games=games)
    return found["tables"][0]["good_play"], told(found)


def test_a_habit_is_found_in_the_half_where_it_matters(tmp_path):
    found, findings = good_play(tmp_path, FARM, 2)
    (habit,) = found["habits"]
    assert (habit["when"], habit["action"], found["between"]) == ("early", "sow", "players")
    # The winner sowed in round 1 and the loser did not; in round 2 each tossed a coin.
    assert (habit["winners"], habit["others"]) == pytest.approx((3 / 4, 1 / 4), abs=0.08)
    assert findings.count("half of a game") == 1 and 'winners choose "sow"' in findings


def test_growth_is_charted_by_label_and_flagged_only_where_winners_differ(tmp_path):
    rows = {row["name"]: row for row in good_play(tmp_path, FARM, 2)[0]["growth"]}
    for name, value in (("score", 16), ("sacks", 8), ("Is rich", 1)):
        assert rows[name]["winners"][::2] == [0, *[value] * 4]
        assert rows[name]["others"] == [0] * 9 and rows[name]["flagged"]
    assert rows["steps"]["winners"][::2] == [0, 1, 2, 3, 4] and not rows["steps"]["flagged"]


def test_charts_reach_the_terminal_and_the_page(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    words = ("--bots", "random", "--games", 120, "--jobs", 1, "--html", tmp_path / "a.html")
    out = run("playtest", write(tmp_path, FARM), *words)[1]
    assert "Score Winners 0 16.0 16.0 16.0 16.0" in " ".join(out.split()) and "Steps" not in out
    assert "<title>Winners: 16.0</title>" in (tmp_path / "a.html").read_text("utf-8")


def test_a_game_of_pure_luck_seldom_shows_anything(tmp_path):
    runs = [good_play(tmp_path, LUCK, 3, "--seed", seed, games=40)[0] for seed in range(12)]
    assert sum(bool(f["habits"]) or any(r["flagged"] for r in f["growth"]) for f in runs) <= 2


@pytest.mark.parametrize(
    ("goal", "between"),
    [("winners: players where height == 2", "games"), ("score p: height * height", "scores")],
)
def test_with_no_rival_whole_games_are_compared(tmp_path, goal, between):
    found, _ = good_play(tmp_path, ALONE + goal, 1)
    (height,) = (row for row in found["growth"] if row["name"] == "height")
    assert found["between"] == between and height["winners"][-1] > height["others"][-1] + 1
    assert {habit["action"] for habit in found["habits"]} == {"climb"}

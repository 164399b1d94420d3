import pytest
from support.playtest import BUSY, DIE, report, run, told, write


def variant(folder, rest):
    return write(folder, f"---\nlanguage: 1\ntitle: V\nextends: toy.rules\n{rest}", name="other")


def changes(entry):
    return {row["name"]: row for row in entry["changes"]}


def test_pairing_gives_the_known_change_with_the_narrower_interval(tmp_path):
    base = write(tmp_path, DIE)
    found = report("compare", base, variant(tmp_path, "options: {need: 4}\n---\n"), games=900)
    row = changes(found["comparisons"][0])["Seat 1 wins"]
    assert row["flagged"] and row["change"] == pytest.approx(-1 / 6, abs=0.04)
    # Only a 3 changes the winner. Unpaired, the variance would be 17/36 and not 5/36.
    assert row["high"] - row["low"] == pytest.approx(2 * 1.96 * (5 / 36 / 900) ** 0.5, rel=0.1)
    assert row["base"] == report("playtest", base, games=900)["seats"][0]["win_rate"]
    assert "The win rate of seat 1 falls from" in told(found)


def test_a_game_does_not_differ_from_itself(tmp_path):
    game = write(tmp_path, BUSY, 3)
    found = report("compare", game, game, games=60)
    (entry,) = found["comparisons"]
    assert entry["identical"] and len(entry["changes"]) > 15
    assert not any(row["change"] or row["flagged"] for row in entry["changes"])


def test_new_faults_and_a_longer_game_are_both_told(tmp_path):
    base = write(tmp_path, DIE)
    longer = """---
change play:
    usual
    if thrown == 6: fail "Six"
    repeat 3 times:
        players[1] may wait: nothing
"""
    found = report("compare", base, variant(tmp_path, longer), games=300)
    (entry,) = found["comparisons"]
    rows = changes(entry)
    assert rows["Faults"]["change"] == found["errors"] / 300 == pytest.approx(1 / 6, abs=0.07)
    assert entry["pairs"] == 300 - found["errors"]
    assert [rows["Decisions"][key] for key in ("base", "variant", "low", "high")] == [0, 3, 3, 3]
    assert rows["Seat 1 wins"]["change"] == 0 and "other.rules" in found["faults"][0]["replay"]


def test_a_role_that_is_only_in_some_games(tmp_path):
    body = """
    king: Player or none
    setup:
        if roll(2) == 1: king = random(players)
    play:
        players[1] may wait: nothing
    winners: players where it == king
    """
    base = write(tmp_path, body)
    coin = "---\nn: Number\nchange play:\n    usual\n    n = roll(2)\n"
    other = variant(tmp_path, coin + "change winners = if n == 1 then usual else []\n")
    row = changes(report("compare", base, other, games=800)["comparisons"][0])["King wins"]
    assert row["base"] == 1 and row["change"] == pytest.approx(-1 / 2, abs=0.08)
    assert row["high"] - row["low"] == pytest.approx(2 * 1.96 * (1 / 4 / 400) ** 0.5, rel=0.1)


@pytest.mark.parametrize(
    ("sweep", "values"), [("2..4", [2, 3, 4]), ("1..7:3", [1, 4, 7]), ("6,2", [6, 2])]
)
def test_a_sweep_holds_each_value_against_the_default(tmp_path, sweep, values):
    found = report("compare", write(tmp_path, DIE), "--sweep", f"need={sweep}", games=400)
    assert [entry["value"] for entry in found["comparisons"]] == values
    for entry in found["comparisons"]:
        row = changes(entry)["Seat 1 wins"]
        assert row["variant"] == pytest.approx((7 - entry["value"]) / 6, abs=0.075)
        assert row["flagged"] == (entry["value"] != 3)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", "Name a second game"),
        ("--sweep need", "Write --sweep"),
        ("--sweep need=5..2", "Write --sweep"),
        ("--sweep need=1..5:0", "Write --sweep"),
        ("--sweep need=1..999999999999", "at most 30"),
        ("--sweep need=5..9", "cannot be `8`"),
        ("--sweep neod=1..2", "no option called `neod`"),
        ("kingmaker", "no player count in common"),
    ],
)
def test_wrong_usage(tmp_path, words, expected):
    status, out, err = run("compare", write(tmp_path, DIE), *words.split())
    assert (status, out) == (2, "") and expected in err

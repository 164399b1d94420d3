"""Each figure, on a toy game whose answer follows from its rules."""

import json

import pytest
from support.playtest import DIE, report, run, told, write


@pytest.fixture
def playtest(tmp_path):
    def play(body, *words, players=2, **settings):
        return report("playtest", write(tmp_path, body, players), *words, **settings)

    return play


def by(rows, key):
    return {row[key]: row for row in rows}


def covers(row, truth):
    """Half as wide again as the 95% interval, which is three standard errors."""
    slack = (row["high"] - row["low"]) / 4
    return row["low"] - slack <= truth <= row["high"] + slack and slack < 0.05


def test_an_unfair_seat_is_measured_and_named(playtest):
    found = playtest(DIE, games=1_000)
    first, second = found["seats"]
    assert covers(first, 2 / 3) and covers(second, 1 / 3)
    assert first["mean_score"] == first["win_rate"]
    assert (found["games"], found["errors"], found["unfinished"]) == (1_000, 0, 0)
    sentence = f"Seat 1 wins {first['win_rate']:.0%} of two-player games; fair is 50%."
    assert found["findings"][0] == {"level": "warning", "text": sentence}


def test_fair_games_are_seldom_flagged_however_many_seats_are_compared(playtest):
    body = "lucky: Player\nplay: lucky = random(players)\nwinners: [lucky]"
    reports = [playtest(body, "--seed", seed, players=12, games=120) for seed in range(40)]
    rows = [found["seats"] for found in reports]
    # About four reports in ten have a seat whose own interval misses the fair share.
    assert sum(any(not r["low"] <= 1 / 12 <= r["high"] for r in seats) for seats in rows) >= 8
    assert sum(any(r["flagged"] for r in seats) for seats in rows) <= 4


def test_shared_wins_are_split_and_draws_are_counted_apart(playtest):
    body = """
    n: Number
    play: n = roll(4)
    winners: first(players, n - 1)
    """
    table = playtest(body, players=3, games=1_200)["tables"][0]
    for seat, truth in zip(table["seats"], (11 / 24, 5 / 24, 2 / 24), strict=True):
        assert covers(seat, truth) and abs(seat["fair"] - 1 / 4) < 0.02
    outcomes = by(table["outcomes"], "winner")
    assert all(covers(outcomes[who], 1 / 4) for who in ("nobody", "sole", "shared", "everybody"))
    assert table["draws"] == outcomes["nobody"]["games"] + outcomes["everybody"]["games"]


def test_roles_are_found_in_slots_variables_and_turn_order(playtest):
    found = playtest(
        """
        kind Part: spy, sailor
        pile parts of Part, hidden: spy, 2 of sailor
        mayor: Player
        each player has:
            slot part of Part, private
            awake: Flag = yes
        setup:
            for p in players: draw 1 from parts to p.part
            mayor = random(players)
        play:
            for p in players starting at after(mayor):
                p may wave: nothing
        winners: players where spy in it.part
        """,
        players=3,
        games=600,
    )
    roles = by(found["tables"][0]["roles"], "role")
    order = {f"turn order: {place}" for place in ("1st", "2nd", "3rd")}
    assert set(roles) == {"part: spy", "part: sailor", "mayor", *order}
    assert (roles["part: spy"]["win_rate"], roles["part: spy"]["sample"]) == (1, 600)
    assert (roles["part: sailor"]["win_rate"], roles["part: sailor"]["sample"]) == (0, 1_200)
    assert covers(roles["mayor"], 1 / 3) and not roles["mayor"]["flagged"]
    assert roles["mayor"]["win_rate"] == roles["turn order: 3rd"]["win_rate"]
    assert 'starts with part "spy" wins 100%' in told(found)


def test_a_random_starter_hides_an_edge_from_the_seats_but_not_from_turn_order(playtest):
    body = """
    taker: Player or none
    play:
        let p = random(players)
        p chooses:
            take: taker = p
    winners: players where it == taker
    """
    found = playtest(body)
    assert not any(seat["flagged"] for seat in found["seats"])
    assert "The player who is 1st in turn order wins 100%" in told(found)


def test_each_player_count_has_its_own_table(playtest):
    body = "play: nothing\nwinners: [players[2]]"
    found = playtest(body, "--players", "all", players="2-4", games=30)
    assert (found["games"], len(found["seats"])) == (90, 4)
    for table, players in zip(found["tables"], (2, 3, 4), strict=True):
        assert [seat["win_rate"] for seat in table["seats"]] == [0, 1, 0, 0][:players]
        assert table["seats"][0]["fair"] == 1 / players
    assert "Seat 2 wins 100% of three-player games; fair is 33%." in told(found)


def test_endings_faults_and_unfinished_games_stay_apart(tmp_path):
    body = """
    play:
        let n = roll(4)
        if n == 1: fail "Broken"
        if n == 2: end game "Early"
        repeat until n == 3:
            players[1] may wait: nothing
    winners: []
    """
    game = write(tmp_path, body)
    found = report("playtest", game, "--max-decisions", 20, games=400)
    table = found["tables"][0]
    assert all(abs(n - 100) < 30 for n in (found["errors"], found["unfinished"]))
    assert found["draws"] == found["finished"] == 400 - found["errors"] - found["unfinished"]
    assert covers(by(table["endings"], "ending")["Early"], 1 / 2)
    assert [(f["kind"], f["line"]) for f in found["faults"]] == [("error", 9), ("unfinished", 12)]
    assert [entry["level"] for entry in found["findings"][:2]] == ["fault", "fault"]
    assert run("playtest", game, "--max-decisions", 20, "--games", 9, "--bots", "random")[0] == 1


def test_a_loop_that_asks_nobody_is_unfinished_and_every_output_copes(tmp_path):
    game = write(tmp_path, "play:\n    repeat: nothing\nscore p: 1")
    found = report("playtest", game, games=2)
    assert (found["unfinished"], found["errors"], found["draws"]) == (2, 0, 0)
    assert [(s["low"], s["high"], s["mean_score"]) for s in found["seats"]] == [(0, 1, None)] * 2
    words = ("--games", 2, "--bots", "random", "--html", tmp_path / "a.html")
    assert "2 games did not finish" in run("playtest", game, *words)[1]
    assert "2 games of toy did not finish" in run("compare", game, game, *words)[1]


SEESAW = """
each player has:
    points: Number
phase gain(p: Player, n: Number):
    p chooses:
        step: p.points += n
play:
    for n in [{}]:
        gain(players[n / 100 rounded down], n mod 100)
score p: p.points
"""


def test_length_scores_lead_changes_and_comebacks(playtest):
    # 5-0-0, 5-5-0 (a tie), 5-7-0, 8-7-0 (halfway), 8-7-1, 8-7-2, 8-7-12
    table = playtest(SEESAW.format("105, 205, 202, 103, 301, 301, 310"), players=3, games=5)
    table = table["tables"][0]
    expected = {"length": 7, "winning_score": 12, "margin": 4, "spread": 5, "lead_changes": 3}
    for name, value in expected.items():
        assert [table[name][key] for key in ("min", "mean", "p50", "max")] == [value] * 4
    assert [seat["mean_score"] for seat in table["seats"]] == [8, 7, 12]
    assert table["comebacks"]["rate"] == table["last_at_halfway"]["rate"] == 1


def test_a_runaway_leader_allows_no_comeback(playtest):
    table = playtest(SEESAW.format("105, 201, 105, 201"), games=5)["tables"][0]
    assert table["comebacks"]["rate"] == table["last_at_halfway"]["rate"] == 0
    assert table["lead_changes"]["max"] == 0


def test_the_spread_of_a_length(playtest):
    body = "play:\n    repeat roll(5) times:\n        players[1] may wait: nothing\nwinners: []"
    length = playtest(body, games=1_000)["tables"][0]["length"]
    assert [length[key] for key in ("min", "p5", "p50", "p95", "max")] == [1, 1, 3, 5, 5]
    # The variance of a five-sided die is 2.
    assert length["high"] - length["low"] == pytest.approx(2 * 1.96 * (2 / 1_000) ** 0.5, rel=0.06)
    assert [bar["from"] for bar in length["histogram"]] == [1, 2, 3, 4, 5]
    assert all(abs(bar["games"] - 200) < 45 for bar in length["histogram"])


CARDS = """
kind Card: gold, lead, tin
pile supply of Card: 2 of gold, 2 of lead, 2 of tin
each player has:
    pile hand of Card
play:
    for p in players:
        p chooses:
            take(card from supply) if card != tin:
                move card from supply to p.hand
            rest: nothing
            fly if count(supply) > 9:
                say "Up."
                if count(supply) > 10:
                    say "Away."
winners: if gold in players[1].hand then [players[1]] else [players[2]]
"""


def test_actions_and_cards_offered_taken_and_taken_by_the_winner(playtest):
    found = playtest(CARDS, games=800)
    actions, cards = (found["tables"][0][part] for part in ("actions", "cards"))
    actions, cards = by(actions, "action"), by(cards, "card")
    assert [actions[name]["offered"] for name in ("take", "rest", "fly")] == [1_600, 1_600, 0]
    assert actions["take"]["taken"] + actions["rest"]["taken"] == 1_600
    assert set(cards) == {"gold", "lead"} and cards["gold"]["offered"] == 1_600
    assert cards["gold"]["taken"] + cards["lead"]["taken"] == actions["take"]["taken"]
    # Seat 1 always wins with gold and never with lead; seat 2 wins three times in four regardless.
    for name, truth in (("gold", 7 / 8), ("lead", 3 / 8)):
        assert cards[name]["taken_by_winner"] / cards[name]["taken"] == pytest.approx(
            truth, abs=0.07
        )
    assert 'Never on offer: "fly".' in told(found)
    assert 'winners choose "take: gold"' in told(found)
    assert found["never_ran"] == [
        {"file": "toy.rules", "line": 18, "text": 'say "Up."', "within": "play"}
    ]


def test_a_seats_edge_is_not_blamed_on_the_cards_that_only_it_is_offered(playtest):
    body = """
    kind Card: red, blue
    pile box of Card: each
    play:
        players[1] chooses card from box "Pick a colour"
    winners: [players[1]]
    """
    cards = playtest(body)["tables"][0]["cards"]
    assert [(c["action"], c["win_rate"], c["flagged"]) for c in cards] == [
        ("choose card", 1, False)
    ] * 2


def test_a_card_that_chance_gives_is_held_against_winning(playtest):
    body = """
    kind Card: ace, two
    pile bag of Card, hidden: each
    each player has:
        pile hand of Card, private
    play:
        for p in players: draw 1 from bag to p.hand
    winners: players where ace in it.hand
    """
    assert 'Players who draw "ace" win 100% of their games' in told(playtest(body))


def test_no_card_is_blamed_where_any_draw_wins(playtest):
    body = """
    kind Card: ace, two
    pile bag of Card, hidden: each
    each player has:
        pile hand of Card, private
    play:
        let lucky = random(players)
        draw 1 from bag to lucky.hand
    winners: players where count(it.hand) > 0
    """
    cards = playtest(body)["tables"][0]["cards"]
    assert [(row["win_rate"], row["fair"], row["flagged"]) for row in cards] == [(1, 1, False)] * 2


def test_what_a_bot_only_imagined_has_not_run(playtest, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")  # in Python, bots run the very same code
    body = """
    each player has:
        points: Number
    play:
        players[1] chooses:
            win: players[1].points = 1
            lose: players[1].points = -1
    score p: worth(p)
    rule worth(p: Player):
        if p.points < 0:
            return -5
        return p.points
    """
    found = playtest(body, games=60, bots="greedy:8")
    assert [block["line"] for block in found["never_ran"]] == [12, 16]
    assert 'Often on offer, and never taken: "lose".' in told(found)
    assert playtest(body, games=60)["never_ran"] == []


def test_piles_that_ran_out(playtest):
    body = """
    kind Coin: penny
    pile mint of Coin: 4 of penny
    pile vault of Coin: 9 of penny
    pile spent of Coin
    play:
        draw up to roll(6) from mint to spent
        draw 1 from vault to spent
        move count(spent) of penny from spent to vault
    winners: []
    """
    (pile,) = playtest(body, games=600)["tables"][0]["ran_out"]
    assert pile["pile"] == "mint" and covers(pile, 1 / 2)


@pytest.mark.parametrize(("gain", "truth"), [("n", 1 - 1 / 20), ("roll(10)", 1 / 2)])
def test_skill_against_luck(playtest, monkeypatch, gain, truth):
    """Always picking 10 beats a random pick, but for a tie one time in ten."""
    monkeypatch.setenv("CC", "no-such-compiler")
    body = f"""
    each player has:
        points: Number
    play:
        for p in players:
            p chooses n from 1..10
            p.points = {gain}
    score p: p.points
    """
    found = playtest(body, "--skill", "search:120", games=120)
    skill = found["skill"]
    assert (found["games"], skill["games"], skill["flagged"]) == (120, 120, truth > 0.9)
    assert covers(skill, truth)
    assert ("Skill counts" if truth > 0.9 else "do not show that skill counts") in told(found)


def test_by_default_bots_search_unless_the_game_is_too_long(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    body = "play:\n    repeat {} times:\n        players[1] may wait: nothing\nwinners: []"
    short, long = (write(tmp_path, body.format(n), name=f"game{n}") for n in (1, 900))
    found = json.loads(run("playtest", short, "--games", 4, "--json")[1])
    assert (found["bots"], found["games"], found["skill"]["games"]) == (["search:60"] * 2, 4, 4)
    found = json.loads(run("playtest", long, "--games", 1, "--no-skill", "--json")[1])
    assert (found["bots"], found["skill"]) == (["random"] * 2, None)


def test_mixed_bots_take_every_seat_in_turn(playtest, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    found = playtest(
        "play: nothing\nwinners: [players[1]]", players=3, games=30, bots="greedy,random"
    )
    rates = [(row["bot"], row["win_rate"], row["sample"]) for row in found["tables"][0]["by_bot"]]
    assert rates == [("greedy", 1 / 3, 30), ("random", 1 / 3, 60)]


def test_tic_tac_toe_matches_the_known_odds_of_random_play():
    """Of random games, the first player wins 737/1260 and the second 121/420."""
    found = report("playtest", "tic-tac-toe", games=1_500)
    draws = 8 / 63
    shared = draws / 2 * ("everybody" in by(found["tables"][0]["outcomes"], "winner"))
    assert covers(found["seats"][0], 737 / 1260 + shared)
    assert found["draws"] / 1_500 == pytest.approx(draws, abs=0.026)


def test_a_team_that_always_wins_is_said_to(tmp_path):
    body = """
kind Role: rebel, spy
pile hat of Role, hidden: 3 of rebel, 2 of spy
each player has:
    slot role of Role, private
setup:
    for p in players: draw 1 from hat to p.role
play:
    for p in players:
        p may shrug: nothing
winners: players where spy in it.role
"""
    found = report("playtest", write(tmp_path, body, players=5), games=40)
    roles = {row["value"]: row for row in found["tables"][0]["roles"]}
    assert (roles["spy"]["among_winners"], roles["spy"]["win_rate"]) == (1, 0.5)
    assert roles["rebel"]["among_winners"] == 0
    teams = [
        (t["name"], t["win_rate"], t["fair"], t["declared"]) for t in found["tables"][0]["teams"]
    ]
    assert teams == [("rebel", 0, 0.5, False), ("spy", 1, 0.5, False)]
    assert told(found).startswith('The "spy" side wins 100% of five-player games; fair is 50%.')
    assert "starts with" not in told(found)

"""A report leaves out what means nothing in the game at hand, and says nothing twice."""

import pytest
from support.playtest import report, run, told, write

SHOP = """
kind Card(cost: Number): hat(1), boots(2), crown(9)
pile market of Card: 9 of each
each player has:
    pile bag of Card
play:
    for p in players:
        p chooses:
            buy(card from distinct(market) where it.cost <= 2): move card from market to p.bag
    for p in players:
        p chooses card from p.bag
        say "{p} wears {card}."
winners: players
"""
VOYAGE = """
team crew: players
die: Number
play:
    players[1] chooses n from 1..2
    die = roll(4)
    if die == 1: end game "Sunk"
    end game "Dusk"
score p: die
winners: if die == 4 then crew else []
"""


def printed(game, *words, command="playtest"):
    out = run(command, game, *words, "--bots", "random", "--games", 60, "--jobs", 1, "--all")[1]
    return " ".join(out.split())


def test_a_team_against_the_game_is_told_how_it_loses(tmp_path):
    game = write(tmp_path, VOYAGE, 3)
    found = report("playtest", game, games=400)
    losses = {row["ending"]: row["rate"] for row in found["tables"][0]["losses"]}
    assert losses == pytest.approx({"Dusk": 2 / 3, "Sunk": 1 / 3}, abs=0.08)
    assert 'Lost games end with "Dusk"' in told(found) and "score from 1 to 4" in told(found)
    for text in (printed(game), printed(game, game, command="compare")):
        assert "Lost: Sunk" in text
        assert not any(word in text.lower() for word in ("seat", "margin", "draw", "halfway"))


def test_a_solo_game_that_cannot_be_lost_is_told_by_its_score(tmp_path):
    body = "n: Number\nplay: n = roll(6)\nscore p: n"
    text = printed(write(tmp_path, body, 1))
    assert "score from 1 to 6" in text and " win" not in text.lower()


def test_partners_have_no_rows_for_their_seats(tmp_path):
    body = "team odds: [players[1], players[3]]\nteam evens: players - odds\nn: Number\n"
    body += "play: n = roll(2)\nwinners: if n == 1 then odds else evens"
    text = printed(write(tmp_path, body, 4))
    assert "No team is shown to have an edge" in text and "seat" not in text.lower()


def test_a_card_has_one_row_however_it_is_used(tmp_path):
    assert printed(write(tmp_path, SHOP)).count("boots") == 1


def test_a_sweep_of_a_cost_has_a_row_for_each_card_and_tells_the_swept_one_first(tmp_path):
    game = write(tmp_path, SHOP)
    found = report("compare", game, "--sweep", "crown.cost=2,3", games=300)
    cheap, dear = ({c["name"]: c for c in entry["cards"]} for entry in found["comparisons"])
    crown = cheap["crown"]
    assert set(cheap) == {"hat", "boots", "crown"} and (crown["base_cost"], crown["cost"]) == (9, 2)
    # Each of two players takes one card, from two or from three.
    assert (crown["takers"]["base"], crown["takers"]["flagged"]) == (0, True)
    assert crown["takers"]["variant"] == pytest.approx(1 / 3, abs=0.06)
    assert (cheap["hat"]["taken"]["base"], cheap["hat"]["taken"]["variant"]) == pytest.approx(
        (1, 2 / 3), abs=0.12
    )
    assert not any(card["taken"]["change"] for card in dear.values())
    assert told(found).startswith('The share of players who take "crown" is 3')
    text = printed(game, "--sweep", "crown.cost=2,3", command="compare")
    assert "Card Base 2 3 crown" in text


def test_piles_that_refill_or_always_run_out_are_no_news(tmp_path):
    body = """
    kind Coin: penny
    pile spent of Coin
    pile hoard of Coin
    pile tray of Coin: penny
    pile mint of Coin: 2 of penny
    deck purse of Coin, refills from spent: 2 of penny
    play:
        draw roll(2) from purse to spent
        draw roll(2) from mint to hoard
        draw 1 from tray to hoard
    winners: []
    """
    text = printed(write(tmp_path, body)).partition("Piles that ran out")[2].partition("Lines")[0]
    assert "mint" in text and "purse" not in text and "tray" not in text


def test_a_line_that_never_ran_names_its_card(tmp_path):
    body = """
    n: Number
    kind Card:
        phase effect(p: Player): nothing
        witch:
            phase effect(p):
                n += 1
        smith:
            phase effect(p):
                n += 2
    pile box of Card: smith
    play:
        for card in box: card.effect(players[1])
    winners: []
    """
    found = report("playtest", write(tmp_path, body), games=2)
    assert "phase effect of witch" in [block["within"] for block in found["never_ran"]]
    assert "of witch" in told(found) and "smith" not in told(found)

"""Copies with their own state, `swap` and `pass`: in Views, on the table and in each back end."""

from collections import Counter

import pytest
from rulewright import GameFault, restore
from rulewright.base import limits
from rulewright.base.diagnostics import RulebookError
from rulewright.present.scene import Scene
from rulewright.present.theme import Theme
from support.games import game_from, random_states
from support.native import native_from, same_from_the_start
from support.reference import by_generated_code, by_reference

UNITS = """
kind Unit: goblin, troll
pile field of Unit: 3 of goblin, troll
deck camp of Unit, hidden
each player has:
    pile hand of Unit, private
each copy of Unit has:
    damage: Number
    tired: Flag
winners: players
"""
EXCHANGES = """
kind Card: a, b, c, d
deck stock of Card, hidden: 5 of each
pile table of Card
each player has:
    pile hand of Card, private
    deck library of Card, hidden
{copies}
play:
    shuffle stock
    for p in players:
        draw 2 from stock to p.hand
        draw 3 from stock to p.library
    repeat 4 times:
        for p in players:
            p chooses:
                trade(q from players): swap p.hand with q.hand
                lay: swap table with p.hand
                restock: swap stock with p.library
                left: pass Player.hand to after(it)
                right: pass Player.library to before(it)
                bury(card from p.hand): move card from p.hand to p.library
                take: draw up to 1 from p.library to p.hand
                mark(card from table): {mark}
winners: players
"""
PLAIN = EXCHANGES.format(copies="", mark="nothing")
MARKED = EXCHANGES.format(
    copies="each copy of Card has:\n    marks: Number", mark="card.marks += 1"
)
both = pytest.mark.parametrize("body", [PLAIN, MARKED], ids=["plain", "marked"])


def zone(view, name, *index):
    return next(z for z in view.zones if (z.name, z.index) == (name, index))


@both
def test_views_stay_true_through_exchanges(body):
    game = game_from(body, 3)
    for seed in range(5):
        for step, state in enumerate(random_states(game, seed)):
            view = state.view(step % 3)
            for seen, true in zip(view.zones, state.open_view().zones, strict=True):
                assert seen.size == true.size and not Counter(seen.pieces) - Counter(true.pieces)
            assert view.sample(seed).view(view.seat).to_json() == view.to_json()
    assert restore(state.save()).view(0) == state.view(0)


@both
def test_generated_code_agrees_with_the_reference(body):
    game = game_from(body, 3)
    for key in range(10):
        assert by_generated_code(game, key) == by_reference(game, key)


@pytest.mark.slow
@both
def test_native_code_agrees(body):
    assert same_from_the_start(native_from(body, 3), range(50))


def test_a_passed_hand_is_remembered_by_its_giver_alone():
    body = """
    kind Card: a, b, c, d, e, f
    pile stock of Card, hidden: each
    each player has:
        pile hand of Card, private
    play:
        for p in players: draw 1 from stock to p.hand
        pass Player.hand to after(it)
    winners: players
    """
    state = game_from(body, 4).start(seed=1)
    hands = [zone(state.open_view(), "hand", seat).pieces for seat in range(4)]
    known = [zone(state.view(0), "hand", seat).pieces for seat in range(4)]
    assert known == [hands[0], hands[1], (), ()]


def test_a_number_does_not_follow_a_copy_through_a_shuffle():
    play = """
play:
    field[2].damage = 1
    move all goblin from field to camp
    shuffle camp
    draw 1 from camp to field
"""
    state = game_from(UNITS + play).start(chance="manual")
    assert [outcome for outcome, _ in state.outcomes()] == ["goblin"]
    state.resolve("goblin")
    assert zone(state.open_view(), "field").pieces == ("goblin#1", "troll#1")
    assert {v.index: v.value for v in state.view(0).variables if v.name == "damage"} == {
        ("goblin#1",): 0,
        ("troll#1",): 0,
    }


def test_a_unit_is_drawn_with_its_state():
    game = game_from(UNITS + "play:\n    field[2].damage = 2\n    field[2].tired = yes\n")
    scene = Scene(Theme(game.description), game.start(seed=1).view(0).to_data())
    rows = {name: words.plain for name, words in scene.rows(scene.cells)}
    assert rows["field"] == "goblin #1, goblin #2 (damage 2, tired), goblin #3, troll"
    assert "damage" not in rows


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("each copy of player has:\n    luck: Number\nplay: nothing", "only one of each Player"),
        ("each copy of Unit has:\n    pile gear of Unit\nplay: nothing", "`gear` is a zone"),
        ("each copy of Unit has:\n    spy: Flag, hidden\nplay: nothing", "`spy` is secret"),
        ("each copy of Unit has:\n    foes[Player]: Flag\nplay: nothing", "square brackets"),
        ("play: swap field with camp", "only a deck has an order"),
        ("a: Number\nb: Number\nplay: swap a with b", "Only zones change places"),
        ("pile bank of Unit, unlimited\nplay: swap field with bank", "is unlimited"),
        ("play:\n    for p in players: pass p.hand to after(p)", "pass Player.hand to after(it)"),
        ("play:\n    together p in players: pass Player.hand to after(it)", "their own things"),
        (
            "each player has:\n    pile row of Unit\n"
            "play:\n    together p in players: move all from p.hand to p.row",
            "cannot lay or lift them at once",
        ),
        (
            f"kind Lot(n: 0..{limits.PASSED})\npile at[Lot] of Unit\nplay: pass at to after(it)",
            f"more than {limits.PASSED} zones",
        ),
    ],
)
def test_mistakes_are_explained(lines, words):
    with pytest.raises(RulebookError) as caught:
        game_from(f"{UNITS}{lines}\n")
    assert len(caught.value.diagnostics) == 1 and words in str(caught.value)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("play: goblin.damage += 1", "no `damage` of its own"),
        (
            "play:\n    let u = field[1]\n    move u from field to camp\n    u.tired = yes",
            "`tired`",
        ),
        ("play: pass Player.hand to first(players)", "to the same place"),
        (
            "pile bank of Unit, unlimited\n"
            f"play: move {limits.COPIES + 1} of troll from bank to field",
            f"at most {limits.COPIES} copies",
        ),
    ],
)
def test_faults_in_play_are_explained(lines, words):
    with pytest.raises(GameFault, match=words):
        game_from(f"{UNITS}{lines}\n").start(seed=1)


def test_the_new_words_are_still_names():
    body = """
    copy: Number
    phase pass(n: Number): copy += n
    phase swap: copy += 10
    play:
        pass(1)
        swap
    score p: copy
    """
    assert game_from(body).start(seed=1).scores == (11, 11)

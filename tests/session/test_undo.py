"""Undo gives no free look at a secret, and the warning about moves that tell one."""

import pytest
from rulewright import IllegalMove
from rulewright.check.analysis.warnings import find_warnings
from support.games import game_from
from support.terminal import answer, session_of

POND = """
kind Card: ant, bee, cod
pile pond of Card, hidden: bee, cod
pile supply of Card, unlimited
pile table of Card
pile bag of Card, hidden
guess: Card or none
each player has:
    pile hand of Card, private: ant
    pile catch of Card, private
    has_it: Flag
setup:
    draw 1 from pond to players[2].catch
play:
    let p = players[1]
    let rival = players[2]
    p chooses wanted from Card
    {then}
    p chooses mood from 1..2
score p: 0
{ending}
"""


def pond(then, ending=""):
    return game_from(POND.format(then=then, ending=ending))


def after_asking_for_the_ant(then, ending):
    session = session_of(pond(then, ending))
    answer(session, 0, "ant")
    return session


@pytest.mark.parametrize(
    ("then", "ending"),
    [
        ("move all wanted from rival.catch to p.hand", ""),
        ("move up to wanted from rival.catch to p.hand", ""),
        ("move count(rival.catch, wanted) of ant from supply to table", ""),
        ("secretly rival: rival.has_it = wanted in rival.catch", ""),
        ("guess = wanted", "end when any(it == guess for it in players[2].catch)"),
    ],
)
def test_a_miss_cannot_be_taken_back(then, ending):
    with pytest.raises(IllegalMove, match="a secret has been tested"):
        after_asking_for_the_ant(then, ending).undo(0)


@pytest.mark.parametrize(
    ("then", "ending"),
    [
        ("move all wanted from p.hand to table", ""),
        ("move all wanted from p.hand to bag", ""),
        ("guess = wanted", "end when players[2].catch is empty"),
        ("guess = wanted", "always count(players[2].catch, ant) == 0"),
    ],
)
def test_a_move_that_taught_nothing_can_be_taken_back(then, ending):
    session = after_asking_for_the_ant(then, ending)
    session.undo(0)
    assert list(session.state.decision(0).values()) == ["ant", "bee", "cod"]


@pytest.mark.parametrize(
    ("then", "warns"),
    [
        ("move (if bee in p.catch then bee else cod) from supply to bag", True),
        ("move (if bee in p.catch then bee else ant) from p.hand to table", True),
        ("move count(p.catch, bee) of ant from p.hand to bag", True),
        ("move (if bee in p.catch then bee else ant) from p.hand to bag", False),
        ("move (if bee in p.catch then bee else cod) from pond to bag", False),
        ("move all wanted from rival.catch to p.hand", False),
        ("move (p.hand where it != wanted) from p.hand to table", False),
        ("p chooses card from p.hand\n    move card from p.hand to table", False),
        ('move (if openly(bee in p.catch, "Bee?") then bee else cod) from supply to bag', False),
        ("secretly p: move (if bee in p.catch then bee else cod) from supply to bag", False),
    ],
)
def test_a_secret_that_decides_a_seen_move_is_warned_of(then, warns):
    found = [w for w in find_warnings(pond(then)._engine.rules) if w.code == "telling-move"]
    assert ["`catch`" in warning.message for warning in found] == [True] * warns

"""Teams, what a secret one may be told, and the test in play of a `seen by`."""

import pytest
import rulewright
from rulewright.base import limits
from support.games import game_from, random_states

CELL = """
kind Role: spy, agent
kind Plan: north, south
pile roles of Role, hidden: 2 of spy, 2 of agent
pile plans of Plan, hidden: each
slot plan of Plan, hidden
slot drop of Plan, seen by spies
each player has:
    slot role of Role, private
team spies: players where spy in it.role
team agents: players - spies
setup:
    for p in players:
        draw 1 from roles to p.role
    draw 1 from plans to plan
    draw 1 from plans to drop
winners: spies
play:
"""
WAIT = "players[1] chooses n from 1..2"
TOLD = ("show plan to spies", "together p in players:")


def indented(*lines):
    return "".join(f"    {line}\n" for line in lines)


def cell(*lines):
    return game_from(CELL + indented(*lines), 4)


def codes(make, *arguments):
    with pytest.raises(rulewright.RulebookError) as refused:
        make(*arguments)
    return [each.code for each in refused.value.diagnostics]


def shown(view):
    return [event.to_data() for event in view.events if event.kind == "show"]


def test_only_its_members_hear_that_a_secret_team_was_shown_something():
    state = cell("show plan to spies", WAIT).start(seed=1)
    spies = state.open_view().teams["spies"]
    assert len(spies) == 2
    for seat in range(4):
        told = [(event["to"], event["seen"]) for event in shown(state.view(seat))]
        assert told == [([seat], True)] * (seat in spies)
        known = {zone.name: zone.complete for zone in state.view(seat).zones}
        assert known["plan"] == known["drop"] == (seat in spies)


def test_an_outsider_cannot_tell_who_is_in_a_team():
    game = cell("for p in spies:", "    show p.role to spies", "show spies to spies", WAIT)
    views = {}
    for state in (game.start(seed=seed) for seed in range(40)):
        if 0 not in (spies := state.open_view().teams["spies"]):
            views[spies] = state.view(0).to_json()
    assert len(views) == 3 and len(set(views.values())) == 1


def test_a_sample_keeps_what_a_member_was_shown_and_deals_the_rest():
    state = cell("for p in spies:", "    show p.role to spies", WAIT).start(seed=2)
    spies = state.open_view().teams["spies"]
    for seat in range(4):
        worlds = [state.view(seat).sample(seed) for seed in range(20)]
        assert all(world.view(seat) == state.view(seat) for world in worlds)
        found = {world.open_view().teams["spies"] for world in worlds}
        assert found == {spies} if seat in spies else len(found) == 3


def test_a_secret_team_is_told_at_the_end_and_an_open_one_throughout():
    game = game_from(CELL + indented(WAIT) + "team hosts: first(players, 2)", 4)
    first, last = random_states(game, 3)
    assert first.view(0).teams == {"hosts": (0, 1)}
    assert last.view(0).teams == first.open_view().teams
    assert last.view(0).teams["spies"] == last.winners


@pytest.mark.parametrize("zone", ["plan", "drop"])
def test_members_may_choose_from_what_their_team_sees(zone):
    asking = ("together p in players:", "    if p in spies:", f"        p chooses x from {zone}")
    state = cell("show plan to spies", *asking).start(seed=4)
    seen = next(each.pieces for each in state.open_view().zones if each.name == zone)
    for seat in state.open_view().teams["spies"]:
        assert tuple(state.decision(seat).values()) == seen


@pytest.mark.parametrize(
    "lines",
    [
        ['if players[1] in spies: say "Aha."'],
        ["together p in spies: nothing"],
        ["for p in spies:", "    show p.role to spies", '    say "Done."'],
        ["for p in spies:", "    show p.role to players[1]"],
        ["together p in players:", "    if after(p) in spies: p chooses n from 1..2"],
        [*TOLD, "    if p in agents: p chooses x from plan"],
        [*TOLD, "    if p not in spies: p chooses x from plan"],
    ],
)
def test_a_secret_team_cannot_leak(lines):
    lines = [line.replace(": p chooses", ":\n            p chooses") for line in lines]
    assert codes(cell, *lines) == ["secret-leak"]


def test_a_zone_cannot_be_seen_by_a_team_whose_members_do_not_know_it():
    text = CELL.replace("Role, private", "Role, hidden") + indented(WAIT)
    assert codes(game_from, text, 4) == ["secret-leak"]


def test_team_is_still_a_name():
    text = """
        team: Number = 1
        each player has:
            team: Number
        phase bump(team: Player):
            team.team += 2
        play:
            bump(players[2])
            team += 1
            players[1] may team
        score p: p.team + team
    """
    *_, last = random_states(game_from(text), 0)
    assert last.scores == (2, 4) and last.view(0).teams == {}


def test_the_limit_on_teams():
    def with_teams(count):
        teams = "".join(f"team t{n}: players\n" for n in range(count))
        return game_from(f"{teams}play: nothing\nscore p: 0\n")

    assert len(with_teams(limits.TEAMS).start(seed=0).view(0).teams) == limits.TEAMS
    assert codes(with_teams, limits.TEAMS + 1) == ["too-much-data"]


WATCHED = """
kind Card: ace, king
lookouts: list of Player
each player has:
    pile hand of Card, seen by lookouts - this: each
rule aces(q: Player) = q.hand where it == ace
score p: 0
play:
    let p = players[1]
"""
CHOICES = [
    ["p chooses card from players[2].hand"],
    ["p chooses card from aces(players[2])"],
    ["p chooses q from players where it != p and ace in it.hand"],
    ["p chooses q from players if q != p and ace in q.hand"],
    ["p may name(q from players, card from q.hand) if q != p"],
    ["first r of [p] may name(card from players[2].hand)"],
]


@pytest.mark.parametrize("lines", CHOICES)
def test_a_seen_by_that_cannot_be_proved_is_tested_in_play(lines):
    *_, last = random_states(game_from(WATCHED + indented("lookouts = [p]", *lines), 3), 0)
    assert last.over
    blind = game_from(WATCHED + indented("lookouts = [players[3]]", *lines), 3)
    with pytest.raises(rulewright.GameFault, match="`hand`, but this player is not among"):
        blind.start(seed=0)


def test_the_test_in_play_covers_every_option():
    asking = "p may name(q from players, card from q.hand)"
    with pytest.raises(rulewright.GameFault, match="not among"):
        game_from(WATCHED + indented("lookouts = [p]", asking), 3).start(seed=0)


def test_what_is_picked_from_a_watched_hand_stays_secret():
    game = game_from(WATCHED + indented("lookouts = [p]", *CHOICES[0]), 3)
    views = set()
    for card in ("ace", "king"):
        state = game.start(seed=0)
        state.apply(0, card)
        views.add(state.view(1).to_json())
    assert len(views) == 1

"""What a guest receives, byte for byte."""

import json
import re
from itertools import islice

import pytest
from rulewright.remote import protocol
from rulewright.remote.hosted_game import HostedTable, Hosting
from rulewright.session.session import Session
from support.games import NAMES, loaded, random_states, rulebook
from support.remote import RAISE, SMUGGLERS, Room


def overheard(seed=1, bribes=(0, 0), vote="north"):
    """All that seat 0 is sent, until only its own vote is wanting."""
    with Room() as room:
        watcher, *others = room.host(seed=seed).everyone()
        for wire, bribe in zip(others, bribes, strict=True):
            for value in [*[RAISE] * bribe, None]:
                wire.play(value)
                watcher.catch_up()
        watcher.play(RAISE, None)
        for wire in others:
            wire.play(vote)
            watcher.catch_up()
        return watcher.texts


def hands(seed):
    zones = loaded(SMUGGLERS).start(seed).open_view().zones
    return [zone.pieces for zone in zones if zone.name == "hand"]


def test_the_bytes_are_the_same_whatever_the_others_hold_and_do_in_secret():
    mine, *theirs = hands(1)
    twin = next(s for s in range(2, 200) if hands(s)[0] == mine and hands(s)[1:] != theirs)
    assert overheard(seed=1) == overheard(seed=twin, bribes=(4, 1), vote="south")


def test_the_bytes_differ_with_the_guests_own_hand():
    other = next(seed for seed in range(2, 200) if hands(seed)[0] != hands(1)[0])
    assert overheard(seed=1) != overheard(seed=other)


def test_undo_does_not_tell_who_has_taken_a_secret_step(room):
    first, second, _ = room.host().everyone()
    first.play(RAISE)
    before = first.ask("undo")
    second.play(RAISE)
    after = first.ask("undo")
    assert before["type"] == "refusal"
    assert before["reason"] == after["reason"]


def test_neither_the_seed_nor_a_code_is_ever_sent(room):
    seed = 8_765_432_109_876_543_210
    wires = room.host(seed=seed).everyone()
    room.table.say(None, f"Oops: {room.address(1)}")
    wires[2].ask("say", text=f"Mine is {room.address(2)}")
    for value in (None, "south", []):
        for wire in wires:
            wire.play(value)
    for wire in wires:
        assert wire.catch_up()["view"]["over"]
        received = "".join(wire.texts)
        assert "Oops" in received and "Mine is" in received
        for secret in (str(seed), "seed", *room.table.codes.values()):
            assert secret not in received


def test_a_failed_rule_stops_the_game_without_telling_guests_its_words(room, tmp_path):
    path = tmp_path / "broken.rules"
    body = """
        play:
            for p in players:
                p may confess:
                    fail "The butler did it."
        score p: 0
    """
    path.write_text(rulebook(body))
    wires = room.host(str(path), seed=987654321).everyone()
    wires[0].play({"action": "confess"})
    assert "butler" in str(room.session.fault)
    for wire in wires:
        assert wire.catch_up()["stopped"]
        assert not re.search("butler|987654321", "".join(wire.texts))


def actions(view):
    return view["decision"]["actions"] if view["decision"] else []


def shown_to(seat, state):
    session = Session(state, ["human"] * state.game.players)
    return HostedTable(session, None, seat, Hosting()).shown(seat)


@pytest.mark.parametrize("name", NAMES)
def test_updates_add_up_to_the_seats_view_and_no_more(name):
    game, sent, rebuilt = loaded(name), None, None
    seat = 1 % game.players
    for state in islice(random_states(game, seed=3), 0, 40, 5):
        shown = shown_to(seat, state)
        text = protocol.write("update", **protocol.changes(sent, shown))
        sent, rebuilt = shown, protocol.updated(rebuilt, protocol.read_from_host(text))
        view = json.loads(state.view(seat).to_json())
        del view["place"]
        if any(action["blocked_by"] or action["parameters"] for action in actions(view)):
            # A table adds notes to actions. They must be the same in a world with other secrets.
            twin = shown_to(seat, state.view(seat).sample(1))["view"]
            assert actions(twin) == actions(shown["view"])
        for action, sent_action in zip(actions(view), actions(rebuilt["view"]), strict=True):
            action["blocked_by"] = action["blocked_by"] and sent_action["blocked_by"]  # reworded
            action |= {note: sent_action[note] for note in ("sole", "idle") if note in sent_action}
        assert rebuilt["view"] == view
    welcome = protocol.write("welcome", version=1, game=game.description)
    assert protocol.read_from_host(welcome) == json.loads(welcome)

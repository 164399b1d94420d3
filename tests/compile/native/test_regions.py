"""Board queries give the same in native code, whichever way it holds the board."""

import pytest
import rulewright
from rulewright.compile.native.source import write
from rulewright.machine.playouts import PythonPlayer
from support.games import rulebook
from support.native import halts, native_from, same_from_the_start

PLAY = """
kind Road(a: Spot, b: Spot, length: Number): {roads}
each Spot has:
    owner: Player or none
    height: 0..3
total: Number
rule held(p: Player) = Spot where it.owner == p
rule vacant = Spot where it.owner is none
phase note(spots: list of Spot):
    for s in spots: total = (31 * total + (position(Spot, s) otherwise 0)) mod 1_000_000_007
play:
    repeat 25 times:
        for p in players:
            p chooses spot from Spot
            spot.owner = if roll(5) == 1 then none else p
            spot.height = roll(4) - 1
            note(land.around(held(p)))
            note(land.group(spot, vacant + [spot]))
            note(land.group(land.around(spot), Spot where it.owner != p and it.height < 2))
            note(land.groups(if spot.height == 1 then held(p) else Spot where it.height == 0))
            total += land.longest_route(first(held(p), 9))
            total += land.longest_route(Road where it.a.owner != p, vacant)
            {more}
score p: total
"""
WAYS = "kind Way(x: Number, y: Number): u(0, 1), l(-1, 0), k(1, -2), d(-1, 1), o(0, 0)\n"
RAYS = "note(land.ray(spot, Way, vacant) + land.ray(spot, random(Way), Spot - held(p)))"


def roads(names):
    pairs = [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 2), (4, 4), (1, 0)]
    return ", ".join(f"r{n}({names[a]}, {names[b]}, {n % 3})" for n, (a, b) in enumerate(pairs))


def assert_same(game):
    ends = same_from_the_start(game, range(2))
    assert len({repr(slots) for slots, _ in ends}) == 2


@pytest.mark.parametrize(
    "size", ["10 by 13", "21 by 20", pytest.param("19 by 19", marks=pytest.mark.slow)]
)
def test_a_grid(size):
    play = PLAY.format(roads=roads(["a1", "a2", "b1", "b2", "c3"]), more=RAYS)
    assert_same(native_from(f"board land of Spot: {size}\n{WAYS}{play}"))


def test_an_index_follows_a_state_that_is_loaded_in_mid_game():
    play = PLAY.format(roads=roads(["a1", "a2", "b1", "b2", "c3"]), more="")
    game = native_from(f"board land of Spot: 4 by 5\n{play}")
    assert "build48" in write(game._engine.program).text
    native, python = game._player, PythonPlayer(game._engine)
    for key, (slots, site) in enumerate(halts(game, seed=1, every=12)):
        assert native.native_playout(slots, site, key) == python.playout(slots, site, key)


def test_a_map_with_one_way_links(tmp_path):
    names = [f"s{n}" for n in range(70)]
    rows = "".join(f"s{n},s{n * n % 70},s{(3 * n + 1) % 70}\n" for n in range(70))
    head = f'kind Spot: {", ".join(names)}\nboard land of Spot from "map.csv"\n'
    files = {
        "game.rules": rulebook(head + PLAY.format(roads=roads(names), more=""), 2),
        "map.csv": f"name,links,one_way\n{rows}",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert_same(rulewright.load(tmp_path / "game.rules", backend="native"))


def test_both_give_up_on_the_same_route():
    game = native_from(
        "board land of Spot: 7 by 7\ntotal: Number\nplay:\n    for p in players:\n"
        "        p chooses gap from Spot where it.row == 1 and it.column < 3\n"
        "        total += land.longest_route(Spot - [gap])\n"
    )
    assert any("too many routes" in str(end) for end in same_from_the_start(game, range(2)))

"""For the same seed, native code and Python play the same game."""

import pytest
import rulewright
from rulewright import Game, RulebookError
from rulewright.loading.bundle import bundle_from_files
from rulewright.machine.playouts import PythonPlayer
from support.games import NAMES, TABLES, VARIANTS, bundle_of, slow_except
from support.mutation import mutated
from support.native import Inventor, halts, native_from, outcome, same_from_the_start

slow = pytest.mark.slow


def ended(outcomes):
    return [found for found in outcomes if isinstance(found, tuple)]


@pytest.mark.parametrize("name", NAMES)
def test_a_bundled_game_from_its_start_and_from_its_middle(name):
    game = Game(bundle_of(name), backend="native")
    assert len(ended(same_from_the_start(game, range(2)))) == 2
    native, python = game._player, PythonPlayer(game._engine)
    for key, (slots, site) in zip(range(3), halts(game, seed=1, every=23), strict=False):
        assert native.native_playout(slots, site, key) == python.playout(slots, site, key)


@slow
@pytest.mark.parametrize(("name", "players"), [*TABLES, *((name, None) for name in VARIANTS)])
def test_every_table_and_variant(name, players):
    game = rulewright.load(name, players, backend="native")
    assert len(ended(same_from_the_start(game, range(10)))) == 10


NIGHT = """
each player has:
    luck: 0..2, private
    points: Number
play:
    for p in players:
        secretly p: p.luck = roll(2)
    together p in players:
        if p.luck == 2:
            p within 5 seconds chooses n from 1..9 default 4
            p.points += n
score p: p.points
"""


def test_covers_and_time_limits():
    game = native_from(NIGHT)
    assert len({repr(slots) for slots, _ in ended(same_from_the_start(game, range(8)))}) > 1


def test_the_public_calls_agree():
    native, python = (rulewright.load("hearts", backend=b) for b in ("native", "python"))
    assert native.playouts(20, seed=5) == python.playouts(20, seed=5)
    first, second = native.start(seed=3), python.start(seed=3)
    first.playout(9)
    second.playout(9)
    assert first == second and first.scores == second.scores and first.save() == second.save()


@pytest.mark.parametrize("seed", slow_except(range(3), range(24)))
def test_an_invented_rulebook(seed):
    outcomes = ended(same_from_the_start(native_from(Inventor(seed).rulebook(30)), range(6)))
    assert len({repr(slots) for slots, _ in outcomes}) > 1


def mutants(name, count):
    """The first few that the checker takes."""
    games = []
    for seed in range(200):
        try:
            games.append(Game(bundle_from_files(mutated(name, seed)), backend="native"))
        except RulebookError:
            continue
        if len(games) == count:
            return games
    raise AssertionError("The checker refuses nearly every mutation.")


@pytest.mark.parametrize(
    ("name", "count"),
    [
        *((name, 2) for name in ("island-influence", "hearts", "connect-four")),
        *(pytest.param(name, 5, marks=slow) for name in NAMES),
    ],
)
def test_a_mutated_rulebook(name, count, monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")
    for game in mutants(name, count):
        same_from_the_start(game, range(2))


BOARDS = """
board field of Square: {side} by {side}
each Square has:
    rock: Flag
total: Number
rule clear = Square where not it.rock
play:
    repeat 12 times:
        repeat {side} times:
            let fallen = random(Square)
            fallen.rock = not fallen.rock
        let start = random(Square)
        let steps = roll(9) - 2
        let ends = field.walk(start, steps, clear) + field.diagonal.walk(start, steps - 2, clear)
        for s in ends + field.reach(start, steps, reversed(clear)):
            total = (31 * total + 20 * s.column + s.row) mod 1_000_003
score p: total
"""


@pytest.mark.parametrize("side", [5, 12, 17])
def test_walks_on_a_board_that_changes(side):
    outcomes = ended(same_from_the_start(native_from(BOARDS.format(side=side)), range(8)))
    assert len({repr(slots) for slots, _ in outcomes}) == 8


FAULTS = {
    "total = big + dice": "too large",
    "total = -big - dice": "too large",
    "total = big * (dice + 1)": "too large",
    "total = sum(big for n in 1..dice + 1)": "too large",
    "total = 5 / (dice - dice) rounded down": "zero",
    "total = 5 mod (dice - dice)": "zero",
    "small = dice + 5": "from 0 to 5",
    "total = [1, 2][dice + 2]": "",
    "total = [1, 2][1 - dice]": "",
    "total = count(-big..big * min(dice, 1))": "",
    "total = count((0 - dice) of ruby)": "",
    "total = count((big * min(dice, 1)) of ruby)": "",
    "total = count((5000 + dice) of ruby + 5000 of ruby)": "",
    "total = count([(4000 + dice) of gem for gem in Gem])": "",
    "move (dice + 3) of ruby from bag to tray": "does not hold",
    "move ruby from tray to bag": "does not hold",
    "draw dice + 9 from bag to tray": "empty",
    "move 2 of ruby from bag to cup": "no room",
    "repeat: move 999 of coin from bank to purse": "no room",
    "repeat: total += 1": "100,000",
    "total = sum(count(1..9000 where it mod n == 0) for n in dice..9000)": "2,000,000",
    "total = count(field.diagonal.walk(a1, 30 + dice, Square))": "walks",
    "total = deeper(dice + 4)": "nests",
    "total = random(1..0 - dice)": "nothing",
    'fail "As it was written"': "As it was written",
    "for p in players: p chooses gem from tray": "no legal choice",
    "for p in players: p chooses any picks from 1..30 if count(picks) == -dice": "50,000",
}
SETTING = """
kind Gem: ruby, pearl, jade
kind Money: coin
board field of Square: 7 by 7
pile bag of Gem: 3 of each
pile tray of Gem
slot cup of Gem
pile bank of Money, unlimited
pile purse of Money
big: Number = 9223372036854775807
small: 0..5
total: Number
dice: Number
which: Number
rule deeper(n: Number) gives Number nests up to 3 = if n == 0 then 0 else deeper(n - 1)
play:
    dice = roll(2)
"""


def faulty():
    arms = (f"    if which == {n}:\n        {line}\n" for n, line in enumerate(FAULTS))
    lines = "".join(arms).replace("players: p", "players:\n            p")
    return native_from(f"{SETTING}{lines}")


def test_each_fault_is_the_same_one():
    game = faulty()
    engine = game._engine
    which = next(engine.program.base[store] for store in engine.stores if store.name == "which")
    slots = engine.fresh_slots()
    site, lines = engine.silent.run(slots, engine.program.start), set()
    for slots[which], words in enumerate(FAULTS.values()):
        fault = outcome(PythonPlayer(engine).playout, slots, site, 1)
        assert words in fault.message
        assert outcome(game._player.native_playout, slots, site, 1) == fault
        lines.add(fault.span.line)
    assert len(lines) == len(FAULTS)


def test_a_fault_reads_the_same_to_the_user():
    body = "n: Number\nplay:\n    n = 6 / (roll(3) - 1) rounded down\n"
    said = set()
    for backend in ("native", "python"):
        with pytest.raises(rulewright.GameFault) as caught:
            native_from(body, backend=backend).playouts(50, seed=4)
        said.add(str(caught.value))
    assert len(said) == 1 and "roll(3)" in said.pop()


def test_totals_beyond_64_bits():
    body = """
        n: Number
        play:
            n = 9223372036854775800 + roll(6)
        score p: if p == first(players) then n else -n
    """
    high, low = native_from(body)._player.native_playouts(1000, 0)
    assert high == -low and 1000 <= high - 1000 * 9223372036854775800 <= 6000


def test_a_state_that_does_not_fit_is_played_in_python():
    game = native_from(
        'kind Gem: ruby\npile bag of Gem: ruby\nplay: say "{roll(2)}"\nscore p: count(bag)'
    )
    engine, state = game._engine, game.start(chance="manual")
    state._position.slots[engine.program.base[engine.stores[0]]] = (0, 0, 0)
    state.playout()
    assert state.scores == (3, 3)

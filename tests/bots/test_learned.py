"""What `learned` learns, and how it is kept."""

import os
import platform
import subprocess
import sys

import pytest
import rulewright
from rulewright import bots
from rulewright.base.folders import cache_folder
from rulewright.bots.learning import cache, matches, native
from rulewright.commands.main import main
from support.games import NAMES, random_states
from support.native import native_from

EFFORT = 0.06
SPEC = f"learned:{EFFORT}"

# The lowest score wins, and only the owner of a key knows the free door.
DOORS = """
kind Door: left, middle, right
kind Jar: full, leaky
each player has:
    key: Door or none, private
    opened: Door or none
    spilt: Number
rule tolls(p: Player) = p.spilt + (if p.opened == p.key then 0 else 10)
play:
    for p in players:
        secretly p: p.key = random(Door)
        p chooses door from Door
        p.opened = door
        p splits 40 poured among Jar
        p.spilt = count(poured, leaky)
score p: tolls(p)
winners: players with least tolls(it)
"""


@pytest.fixture(scope="module")
def doors():
    return native_from(DOORS, backend="auto")


@pytest.fixture
def forget(doors):
    """Forgets what is in memory, and with `files` what is in the cache."""

    def drop(files=True):
        cache._networks.pop(native.tables_of(doors), None)
        name = cache._name(native.tables_of(doors), EFFORT)
        for path in cache_folder().glob(f"{name}.*") if files else ():
            path.unlink()
        return cache_folder() / f"{name}.weights"

    return drop


def test_it_uses_its_secret_splits_well_and_sees_that_low_wins(doors):
    bot = bots.create("learned:0.15", seed=1)
    for seed in range(6):
        state = doors.start(seed=seed)
        view = state.view(0)
        (key,) = (v.value for v in view.variables if v.name == "key" and v.owner == 0)
        odds = bot.odds(view)
        assert odds[0][0] == key and odds[0][1] > 0.8
        assert sum(chance for _, chance in odds) == pytest.approx(1)
        state.apply(0, key)
        assert bot.choose(state.view(0))["full"] >= 30


def test_the_same_view_gives_the_same_odds_whatever_the_secrets(doors):
    bot, by_view = bots.create(SPEC, seed=1), {}
    for seed in range(40):
        state = doors.start(seed=seed)
        state.apply(0, "left")
        state.apply(0, {"full": 40})
        view = state.view(1)
        secrets, odds = by_view.setdefault(view.to_json(), (set(), bot.odds(view)))
        secrets.add(state.open_view().to_json())
        assert bot.odds(view) == odds
    assert any(len(secrets) > 1 for secrets, _ in by_view.values())


def test_jobs_and_interruptions_do_not_change_the_weights(doors, forget):
    forget()
    whole = cache.learn(doors, EFFORT, jobs=1).save()
    forget()
    first, second = [], []
    assert cache.learn(doors, EFFORT, 2, first.append, should_stop=lambda: len(first) > 4) is None
    assert cache.learn(doors, EFFORT, 3, second.append).save() == whole
    assert second[0] == first[-1] and 0 < second[0].done < 1


def test_a_cache_is_used_and_a_damaged_one_is_only_a_delay(doors, forget):
    whole, reports = cache.learn(doors, EFFORT).save(), []
    path = forget(files=False)
    assert cache.learn(doors, EFFORT, report=reports.append).save() == whole and not reports
    forget(files=False)
    path.write_bytes(path.read_bytes()[:-9] + b"scratched")
    assert cache.learn(doors, EFFORT, report=reports.append).save() == whole and reports


def test_the_cache_drops_what_was_used_longest_ago(doors, forget, monkeypatch, tmp_path):
    native.tables_of(doors)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(cache, "_KEPT_BYTES", 2_000_000)
    path = forget()
    path.parent.mkdir()
    (old := path.with_name("old.weights")).write_bytes(bytes(2_000_000))
    cache.learn(doors, EFFORT)
    assert path.exists() and not old.exists()


def test_prose_does_not_call_for_learning_again_but_a_rule_does(doors):
    def fingerprint(text):
        return native.tables_of(native_from(text, backend="auto")).fingerprint

    assert fingerprint(f"\n## A game of doors.{DOORS}") == native.tables_of(doors).fingerprint
    assert fingerprint(DOORS.replace("10", "11")) != native.tables_of(doors).fingerprint


def test_it_learns_to_end_a_game_that_random_play_never_does():
    game = native_from(
        """
        rung: Number
        play:
            repeat until rung == 40:
                first(players) chooses step from [-3, -2, -1, 1]
                rung = max(rung + step, 0)
        score p: rung
        """,
        players=1,
        backend="auto",
    )
    assert matches.play_game(game, [None], key=1) is None
    assert matches.play_game(game, [cache.learn(game, 0.3)], key=1)[0].score == 40


def test_what_it_learns_of_the_place_in_question_holds_for_every_place():
    """Sixty chests are too many to learn one by one in so few games."""
    game = native_from(
        """
        kind Chest(number: 1..60)
        kind Metal: gold, tin
        each Chest has:
            metal: Metal or none
        right: Number
        play:
            for chest in Chest: chest.metal = random(Metal)
            let chest = random(Chest)
            first(players) chooses guess from Metal "What is in {chest}?"
            if guess == chest.metal: right = 1
        score p: right
        """,
        players=1,
        backend="auto",
    )
    network = cache.learn(game, 0.05)
    assert sum(matches.play_game(game, [network], key)[0].score for key in range(200)) > 170


def test_with_no_compiler_search_plays_and_the_user_is_told_once(monkeypatch):
    script = """
import rulewright
view = rulewright.load("kuhn-poker").start(seed=1).view(0)
for seed in range(2):
    bot, search = (rulewright.bots.create(s, seed, iterations=8) for s in ("learned", "search"))
    assert bot.choose(view) == search.choose(view)
"""
    monkeypatch.setenv("CC", "no-such-compiler")
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert ran.stderr.count("so search plays") == ran.stderr.count("variable CC") == 1


@pytest.mark.parametrize("effort", ["0", "-1", "nan", "1e3", "many", "10001"])
def test_a_bad_effort_is_refused(effort):
    with pytest.raises(ValueError, match="millions of decisions"):
        bots.create(f"learned:{effort}")


def test_the_command_says_how_strong_it_became(tmp_path, capsys, forget):
    forget()
    header = "---\nlanguage: 1\ntitle: Doors\nplayers: 2\n---"
    (path := tmp_path / "doors.rules").write_text(header + DOORS)
    for told in ("Learned Doors, for 2 players", "was learned already"):
        assert main(["learn", str(path), "--effort", str(EFFORT)]) == 0
        said = capsys.readouterr().out
        assert told in said and "Against random play it wins" in said and SPEC in said


@pytest.mark.slow
def test_the_weights_do_not_depend_on_how_the_code_was_compiled(tmp_path):
    script = """
import hashlib, sys, rulewright
from rulewright.bots.learning.cache import learn
weights = learn(rulewright.load("connect-four"), 0.05, jobs=int(sys.argv[1])).save()
print(hashlib.sha256(weights).hexdigest())
"""
    plain = "-O1 -mno-avx" if platform.machine() == "x86_64" else "-O1"
    found = {
        subprocess.check_output(
            [sys.executable, "-c", script, jobs],
            env={**os.environ, "CFLAGS": flags, "XDG_CACHE_HOME": str(tmp_path / jobs)},
        )
        for jobs, flags in (("1", ""), ("3", plain))
    }
    assert len(found) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_the_same_view_gives_the_same_legal_move_in_every_game(name):
    states = [state for state in random_states(rulewright.load(name), seed=3) if not state.over]
    for number, state in enumerate(states[:: max(len(states) // 12, 1)]):
        view, bot = state.view(state.waiting[-1]), bots.create("learned:0.01", seed=number)
        view.decision.check(move := bot.choose(view))
        assert bot.choose(view.sample(seed=number).view(view.seat)) == move

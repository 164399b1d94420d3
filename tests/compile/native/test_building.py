"""When native code is built, where it is kept, and what happens when it cannot be."""

import importlib.util
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import rulewright
from rulewright.base.folders import cache_folder
from rulewright.compile.native import build
from rulewright.compile.native import source as native_source
from rulewright.machine import native
from support.games import loaded
from support.native import native_from

GAME = "tic-tac-toe"
PLAY = f"import rulewright; print(rulewright.load({GAME!r}, backend='native').playouts(50))"
posix = pytest.mark.skipif(os.name != "posix", reason="It uses a shell script or a signal.")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    loaded(GAME)  # the parser's tables are slow to make, so they come along
    shutil.copytree(
        cache_folder(), tmp_path / "rulewright", ignore=shutil.ignore_patterns("native", "*.part")
    )
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(native, "_told", threading.Lock())
    return tmp_path / "rulewright" / "native"


@pytest.fixture
def builds(cache, tmp_path, monkeypatch):
    """Counts the times that the compiler has run."""
    script, log = tmp_path / "counting-cc", tmp_path / "log"
    real = shlex.join(build.compilers()[0])
    script.write_text(f'#!/bin/sh\necho >> {shlex.quote(str(log))}\nexec {real} "$@"\n')
    script.chmod(0o700)
    log.touch()
    monkeypatch.setenv("CC", shlex.quote(str(script)))
    return lambda: len(log.read_text())


def expected():
    return loaded(GAME).playouts(50)


def python(code):
    command = [sys.executable, "-c", code]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@posix
def test_nothing_is_built_until_many_games_are_asked_for(builds):
    game = rulewright.load(GAME)
    game.start(seed=1).playout()
    assert builds() == 0
    assert game.playouts(50) == expected() and builds() == 1
    assert hasattr(game._player, "native_playout")
    assert rulewright.load(GAME).playouts(50) == expected() and builds() == 1


@posix
def test_the_python_back_end_never_builds(builds):
    rulewright.load(GAME, backend="python").playouts(5)
    assert builds() == 0


@posix
def test_workers_share_one_build_in_a_private_folder(builds, cache):
    workers = [python(PLAY) for _ in range(4)]
    assert {worker.communicate() for worker in workers} == {(f"{expected()}\n", "")}
    assert builds() == 1
    assert sorted(path.suffix for path in cache.iterdir()) == [".so", ".sum"]
    assert cache.stat().st_mode & 0o077 == 0


@posix
def test_a_damaged_library_is_built_again(builds, cache):
    python(PLAY).communicate()
    (library,) = cache.glob("*.so")
    library.write_bytes(library.read_bytes()[:5000])
    assert python(PLAY).communicate() == (f"{expected()}\n", "")
    assert builds() == 2


def test_the_cache_keeps_only_the_libraries_used_last(cache, monkeypatch):
    monkeypatch.setattr(build, "_LIBRARIES_KEPT", 2)
    for number in range(4):
        source = f'__attribute__((visibility("default"))) int f(void) {{ return {number}; }}'
        assert build.build(source).f() == number
    assert len([path for path in cache.iterdir() if path.suffix != ".sum"]) == 2


def test_it_works_with_no_cache_folder(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    game = rulewright.load(GAME, backend="native")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert game.playouts(50) == expected()


@posix
def test_a_background_build_keeps_nobody_waiting(cache, tmp_path, monkeypatch):
    script, go = tmp_path / "waiting-cc", tmp_path / "go"
    real = shlex.join(build.compilers()[0])
    wait = f"while [ ! -e {shlex.quote(str(go))} ]; do sleep 0.02; done"
    script.write_text(f'#!/bin/sh\n{wait}\nexec {real} "$@"\n')
    script.chmod(0o700)
    monkeypatch.setenv("CC", shlex.quote(str(script)))
    game = rulewright.load(GAME)
    try:
        assert game._native(wait=False) is None
        game.start(seed=1).playout()
        assert game._native(wait=False) is None
    finally:
        go.touch()
    while game._native(wait=False) is None:
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("compiler", "reason"), [("no-such-compiler", "No C compiler"), ("false", "compiler failed")]
)
def test_without_a_compiler(compiler, reason, cache, monkeypatch, capsys):
    monkeypatch.setenv("CC", compiler)
    for _ in range(2):
        assert rulewright.load(GAME).playouts(50) == expected()
    (said,) = capsys.readouterr().err.splitlines()
    assert reason in said and "variable CC" in said
    with pytest.raises(RuntimeError, match=f"{reason}.*variable CC"):
        rulewright.load(GAME, backend="native").playouts(1)


@pytest.mark.slow
@pytest.mark.skipif(not importlib.util.find_spec("ziglang"), reason="ziglang is not installed.")
def test_ziglang_stands_in_for_a_compiler(cache, monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("PATH", "")
    name = "island-influence"
    assert rulewright.load(name, backend="native").playouts(50) == loaded(name).playouts(50)


def test_a_game_too_large_for_native_code_runs_in_python(cache, capsys):
    body = """
        kind Page(number: 1..9000)
        each player has:
            notes[Page]: list of Number
        play:
            for p in players: p.notes[Page(1)] += p.notes[Page(1)] + [1]
        score p: count(p.notes[Page(1)])
    """
    assert native_from(body, backend="auto").playouts(1) == [1, 1]
    assert "too large for native code" in capsys.readouterr().err


def test_threads_share_a_library():
    game = rulewright.load("island-influence", backend="native")
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda seed: game.playouts(300, seed), range(8)))
    assert together == [game.playouts(300, seed) for seed in range(8)]


def test_no_word_of_a_rulebook_reaches_the_source():
    body = """
        kind Zqkind(zqfield: Number): zqmember(1), zqother(2)
        pile zqpile of Zqkind: each
        zqvariable: Text
        rule zqrule(zqparameter: Zqkind):
            let zqlocal = zqparameter.zqfield
            return zqlocal
        ## zqprose */
        play:
            for zqseat in players:
                zqseat may zqaction(zqpick from zqpile) "zqlabel */ #include":
                    zqvariable = "zqtext"
                    if zqrule(zqpick) > 2: fail "zqfault"
    """
    source = native_source.write(native_from(body)._engine.program, "/* a search */")
    assert any("zqfault" in fault.message for fault in source.faults)
    assert not re.search("zq", source.text, re.IGNORECASE)


def test_every_process_writes_the_same_source(monkeypatch):
    code = (
        "import rulewright; from rulewright.compile.native.source import write;"
        "print(write(rulewright.load('rubber-duck-invasion')._engine.program, ' ').text)"
    )
    sources = set()
    for hashing in ("1", "2"):
        monkeypatch.setenv("PYTHONHASHSEED", hashing)
        sources.add(python(code).communicate()[0])
    assert len(sources) == 1 and "rw_run" in sources.pop()


LONG_GAME = """
total: Number
play:
    repeat 10_000 times:
        for p in players:
            p chooses n from 1..2
            total = sum(count(1..3000 where it mod k == n) for k in 1..300)
"""


@posix
@pytest.mark.parametrize(
    ("game", "call"),
    [
        (f"rulewright.load({GAME!r}, backend='native')", "game.playouts(10**12)"),
        (f"native_from({LONG_GAME!r})", "game.playouts(1)"),
        (f"native_from({LONG_GAME!r})", "game.start().playout()"),
    ],
    ids=["many games", "one long game", "one long playout"],
)
def test_ctrl_c_stops_it(game, call, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), os.pathsep)
    child = python(
        "import signal, rulewright; from support.native import native_from\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"game = {game}; game._native(); print(flush=True); {call}"
    )
    try:
        child.stdout.readline()
        time.sleep(0.3)
        child.send_signal(signal.SIGINT)
        said = child.communicate(timeout=120)[1]
    finally:
        child.kill()
    assert "KeyboardInterrupt" in said and "native_playout" in said

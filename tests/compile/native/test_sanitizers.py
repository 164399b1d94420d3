"""Runs games as a program of their own, under the address and undefined-behaviour sanitizers."""

import re
import subprocess

import pytest
from rulewright.compile.native import source as native_source
from rulewright.compile.native.build import compilers
from rulewright.machine.native import NONE
from rulewright.machine.playouts import PythonPlayer
from support.games import loaded, slow_except
from support.native import Inventor, native_from

FLAGS = ["-std=gnu11", "-O0", "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]

# It answers decisions as a search does, and makes sure that each sampled answer is judged legal.
MAIN = r"""
#include <stdio.h>
static const num packed[] = {%s};
int main(void) {
    Machine *m = rw_new();
    State *copy = calloc(1, sizeof(State));
    for (uint64_t game = 0; game < %d; game++) {
        if (!rw_load(&m->s, packed)) return 2;
        if (RW_FAILED(m)) return 3;
        m->random = rw_word(0, game);
        m->fuel = RW_FOREVER;
        m->decisions = 0;
        int site = rw_run(m, RW_START);
        while (rw_sites[site].kind != RW_FINISH) {
            int action = rw_sample(m, site);
            rw_copy(copy, &m->s);
            if (action < rw_sites[site].actions) {
                if (!rw_open(m, site, action) || !rw_legal(m, site, action)) return 4;
                for (int pick = 0; pick < rw_action(site, action)->picks; pick++) {
                    rw_options(m, site, action, pick, m->spare);
                    if (!rw_accepts(m, site, action, pick)) return 5;
                }
            }
            rw_estimate(m, rw_seat(m, site));
            rw_copy(&m->s, copy);
            site = rw_answer(m, site, action);
        }
        rw_invariants(m);
        rw_save(m, NULL);
        rw_winners(m);
        printf("%%lld\n", (long long)rw_score(m, 0));
    }
    free(copy);
    rw_free(m);
    return 0;
}
"""


def sanitized(source, folder):
    (folder / "game.c").write_text(source)
    command = [*compilers()[0], *FLAGS, "game.c", "-o", "game"]
    built = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if built.returncode and "asan" in built.stderr:
        pytest.skip("This compiler has no sanitizers.")
    assert built.returncode == 0, built.stderr
    quiet = {"ASAN_OPTIONS": "detect_leaks=0"}  # the leak checker cannot run in every container
    return subprocess.run([folder / "game"], capture_output=True, text=True, env=quiet)


def source_of(game, count):
    packed = []
    for value in game._engine.program.initial:
        packed += [len(value), *value] if isinstance(value, tuple) else [value]
    numbers = ", ".join("RW_NONE" if x in (None, NONE) else f"{x:d}" for x in packed)
    return native_source.write(game._engine.program, MAIN % (numbers, count), guarded=True).text


def check(game, count, folder):
    ran = sanitized(source_of(game, count), folder)
    assert (ran.returncode, ran.stderr) == (0, "")
    scores = list(map(int, ran.stdout.split()))
    assert len(scores) == count
    assert sum(scores[:3]) == PythonPlayer(game._engine).playouts(3, 0)[0]


QUICK = ["island-influence", "kingmaker", "hearts"]


@pytest.mark.parametrize("name", slow_except(QUICK))
def test_a_bundled_game(name, tmp_path):
    check(loaded(name), 40, tmp_path)


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_an_invented_rulebook(seed, tmp_path):
    check(native_from(Inventor(seed).rulebook(30)), 40, tmp_path)


def test_the_sanitizers_would_notice_an_array_that_is_too_short(tmp_path):
    game = native_from("n: Number\nplay: n = random(reversed(1..roll(2) + 6))")
    source = source_of(game, 9)
    short = re.sub(r"(static num t\d+)\[\d+\]", r"\1[2]", source)
    assert short != source and sanitized(short, tmp_path).stderr

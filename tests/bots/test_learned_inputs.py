"""`learned` knows only what its seat knows: in self-play, where C holds the true state, and at a
table. In both it must judge each pick alike, and at a table it has nothing but the View."""

import ctypes
from array import array

import pytest
import rulewright
from rulewright.base import rng
from rulewright.bots.learning import views
from rulewright.bots.learning.native import Tables
from rulewright.bots.learning.training import Trainer
from rulewright.machine.decisions.answers import value_of
from rulewright.machine.internal import engine_of, question_of, site_of
from support.games import NAMES
from support.native import native_from

PROBE = """
static uint64_t streams[4096];
static void draw_as_a_table_does(Machine *m, int stream) {
    m->random = streams[stream];
    streams[stream] += RW_GOLDEN;
}

/* Goes past questions that a table would not ask. Gives the seat, or -1 at the end. */
static int reach_question(Table *t, int site, const char *is_always_asked) {
    for (; rw_sites[site].kind == RW_QUESTION; site = table_answer(t)) {
        picks_begin(t, site);
        picks_list(t);
        if (is_always_asked[site] || t->pick[0].action < rw_sites[site].actions) return t->seat;
        picks_take(t, 0);
    }
    return -1;
}

RW_EXPORT int probe_next(Table *t, const uint64_t *keys, int count, const char *is_always_asked) {
    if (RW_FAILED(t->m)) return -2;
    for (int i = 0; i < count; i++) streams[i] = keys[i];
    t->m->before_chance = draw_as_a_table_does;
    return reach_question(t, keys ? table_start(t, 0) : table_answer(t), is_always_asked);
}

static int choose_and_tell(Table *t, const Policy *policy) {
    float *told = policy->own, value = picks_judge(t, policy->network, 1);
    told[(int)++*told] = value;
    told[(int)++*told] = (float)t->inputs;
    for (int at = 0; at < t->picks && *told < 50000; at++) told[(int)++*told] = t->odds[at];
    return picks_draw(t);
}

RW_EXPORT int probe_decide(Table *t, const Network *network, int key, float *told) {
    if (RW_FAILED(t->m)) return -2;
    t->random = (uint64_t)key;
    *told = 0;
    table_decide(t, &(Policy){choose_and_tell, NULL, network, 1, told});
    return t->action;
}
"""

SECRETS = """
use seats
kind Card(height: 1..6)
deck stock of Card, hidden: 3 of each
pile shown of Card
each player has:
    pile hand of Card, private
    slot brow of Card, seen by others(this)
    pile stash of Card, hidden
    plan: 0..3, private
    bid: 0..3
    points: Number
setup:
    shuffle stock
    for p in players:
        draw 4 from stock to p.hand
        draw 1 from stock to p.brow
play:
    repeat 3 times:
        together p in players:
            p chooses n from 0..3
            p.plan = n
            p chooses m from 0..3
            p.bid = m
        for p in players:
            p chooses "Now what?":
                hide(card from p.hand): move card from p.hand to p.stash
                give(card from p.hand, rival from others(p)): move card from p.hand to rival.hand
                tell(rival from others(p)): show p.plan to rival
                peek(rival from others(p)): show rival.hand to p
                trade(rival from others(p)): swap p.brow with rival.brow
                lay(1..2 cards from p.hand): move cards from p.hand to shown
            p.points += p.bid
score p: p.points + p.plan + sum(card.height for card in p.stash + p.brow)
"""


def judged(tables, table, network, key):
    """The action, and the value, number of inputs and odds at each pick."""
    told = (ctypes.c_float * 60_000)()
    action = tables.dll.probe_decide(
        ctypes.c_void_p(table), ctypes.c_void_p(network.address), key, told
    )
    return action, told[1 : 1 + int(told[0])]


def compare_with_views(game, seeds, most=400):
    """Plays each game in C and in Python at once. Gives how many decisions were compared."""
    program, compared = engine_of(game).program, 0
    tables = Tables(engine_of(game), PROBE)
    trainer = Trainer(tables, effort=1)
    with trainer.batches(jobs=1) as learn_batch:
        learn_batch(), learn_batch()
    asked = bytes(
        hasattr(site, "may_pass") and (site.may_pass or site.written.reads_secret)
        for site in program.sites
    )
    for seed in seeds:
        state = game.start(seed=seed)
        keys = array("Q", [0, *(rng.stream_key(seed, name) for name in program.streams)])
        first = ctypes.c_void_p(keys.buffer_info()[0] + 8)
        with tables.table() as table:
            seat = tables.dll.probe_next(ctypes.c_void_p(table), first, len(keys) - 1, asked)
            for step in range(most):
                while covered := [s for s in state.waiting if is_cover(state, s)]:
                    state.apply(covered[0], next(state.decision(covered[0]).values()))
                if seat == -1:
                    assert state.over
                    break
                view = state.view(seat)
                action, true = judged(tables, table, trainer.network, step)
                with views.seated(view, tables, key=step) as imagined:
                    _, fair = judged(tables, imagined, trainer.network, step)
                assert true == pytest.approx(fair, abs=1e-4), (seed, step, view.decision.prompt)
                answer = views.answer_at(view, tables, table, action)
                state.apply(seat, value_of(program.sites[site_of(view)], answer))
                seat = tables.dll.probe_next(ctypes.c_void_p(table), None, 0, asked)
                compared += bool(true)
    return compared


def is_cover(state, seat):
    return question_of(state.decision(seat)).is_cover


def test_self_play_knows_just_what_the_view_does():
    assert compare_with_views(native_from(SECRETS, 3, backend="auto"), range(12)) > 300


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_self_play_knows_just_what_the_view_does_in_every_game(name):
    assert compare_with_views(rulewright.load(name), range(2), most=250)

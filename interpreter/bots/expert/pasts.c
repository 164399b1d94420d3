/* Replays a world's past. That gives what every seat remembers in it, and how likely the other seats
   were to choose as they did. It is compiled after bots/learning/c/table.c. */

#define WAYWARD 0.1  /* the share of a seat's picks that are taken to follow no policy */

/* A table as it stands at the decision that is searched. */
typedef struct {
    State state, entry, branch_entry;
    Memory memory[RW_PLAYERS];
    int branch;
} World;

/* Inputs are words. A chance is its site, -1 and the outcome. A decision is its site, its seat and
   an answer, which is an action and then each parameter as a length and its items. */
typedef struct {
    const num *next, *end;
    int seat, waiting;
    num queue[RW_PLAYERS];  /* the branches of a secret block that are still to run, last first */
    num wanted[RW_LIST];
} Replay;

/* Puts an answer's parameters in their slots, and gives the word after it. */
static const num *put_answer(Table *t, int site, const num *answer) {
    const RwAction *action = rw_action(site, (int)*answer++);
    for (int i = 0; i < action->picks; i++, answer += 1 + *answer)
        if (!rw_set(&t->m->s, rw_picks[action->first_pick + i].slot, answer + 1, *answer)) rw_fail(t->m, RW_UNFIT);
    return answer;
}

/* Whether a pick leads towards the `left` items that are still wanted. */
static int leads_to(const Pick *pick, int action, const num *wanted, num left) {
    if (pick->form == PICK_ACTION) return pick->action == action;
    if (pick->form == PICK_DONE) return !left;
    num copies = 0, reach = rw_picks[pick->parameter].form == RW_ORDER ? rw_least(left, 1) : left;
    for (num i = 0; i < reach; i++) copies += wanted[i] == pick->item;
    return copies >= pick->copies;
}

/* The logarithm of the odds that the network gives this answer to the decision that has been begun.
   A selection can be picked in many orders, of which it follows the likeliest. */
static double log_odds(Table *t, const Network *network, const num *answer, double wayward, num *wanted) {
    const int action = (int)*answer++;
    int parameter = -1, best;
    num left = 0;
    double total = 0;
    do {
        if (t->parameter != parameter) {
            parameter = t->parameter;
            left = list_copy(wanted, answer + 1, *answer);
            answer += 1 + left;
        }
        if (picks_list(t) > 1) picks_judge(t, network, 1);
        else t->odds[0] = 1;
        double odds = 1e-9;
        best = -1;
        for (int at = 0; at < t->picks; at++) {
            if (!leads_to(&t->pick[at], action, wanted, left)) continue;
            odds += (1 - wayward) * t->odds[at] + wayward / t->picks;
            if (best < 0 || t->odds[at] > t->odds[best]) best = at;
        }
        if (best < 0) return total - __builtin_log(1.0 + t->picks);  /* the network has no way to say it */
        total += __builtin_log(odds);
        for (int copy = 0; t->pick[best].form == PICK_ITEM && copy < t->pick[best].copies; copy++)
            left = list_drop(wanted, wanted, left, list_find(wanted, left, t->pick[best].item));
    } while (!picks_take(t, best));
    return total;
}

static num replay_chance(Machine *m, int site, num drawn) {
    Replay *replay = m->owner;
    if (replay->next >= replay->end || replay->next[0] != site) rw_fail(m, RW_UNFIT);
    replay->next += 3;
    return replay->next[-1];
}

/* A past has the viewing seat's branch first, so the branches are let through one at a time. */
static void replay_overhear(Machine *m, int number, const RwValue *values) {
    Replay *replay = m->owner;
    Table *t = m->audience;
    if (number < 0) {
        const int slot = site_infos[~number].pending_slot;
        if (t->branch < 0) {
            num seats = rw_get(&m->s, slot, t->viewers), own = list_find(t->viewers, seats, replay->seat);
            if (seats > RW_PLAYERS) rw_fail(m, RW_UNFIT);
            while (seats--)
                if (seats != own) replay->queue[replay->waiting++] = t->viewers[seats];
            if (own >= 0) replay->queue[replay->waiting++] = replay->seat;
        }
        const int has_next = replay->waiting > 0;
        rw_set(&m->s, slot, replay->queue + (replay->waiting -= has_next), has_next);
    }
    overhear(m, number, values);
}

/* Plays up to `root`, and weighs the others' choices from the word `weighed` on. Gives 0 if it strays. */
static int replay_past(Table *t, Replay *replay, const Network *network, int root, num real_clock, int clock_slot,
                       const num *weighed, double *likelihood) {
    Machine *m = t->m;
    if (RW_FAILED(m)) return 0;
    rw_copy(&m->s, &t->fresh);
    rw_set_number(&m->s, clock_slot, real_clock);
    for (int seat = 0; seat < RW_PLAYERS; seat++) t->memory[seat] = t->first_memory;
    t->branch = -1;
    m->decisions = 0, m->fuel = RW_FOREVER;
    for (int site = rw_run(m, RW_START), skipped = 0; rw_sites[site].kind == RW_QUESTION; site = table_answer(t)) {
        const num *input = replay->next, *after = NULL;
        picks_begin(t, site);
        if (input == replay->end && site == root && t->seat == replay->seat && picks_list(t)
            && (t->pick[0].action < rw_sites[site].actions || rw_sites[site].may_pass)) return 1;
        if (input < replay->end && input[0] == site && input[1] == t->seat) after = put_answer(t, site, input + 2);
        if (!after || (input[2] < rw_sites[site].actions && !rw_legal(m, site, (int)input[2]))) {
            t->action = rw_sites[site].actions;  /* nobody was asked, since nothing was legal */
            if (++skipped > 1000) return 0;
            continue;
        }
        if (input >= weighed && t->seat != replay->seat) {
            *likelihood += log_odds(t, network, input + 2, WAYWARD, replay->wanted);
            put_answer(t, site, input + 2);
        }
        t->action = (int)input[2];
        replay->next = after, skipped = 0;
    }
    return 0;
}

/* Whole games between policies, and one decision at a time for a bot at a real table. */

RW_EXPORT Table *table_new(const num *fresh) {
    Table *t = calloc(1, sizeof(Table));
    Machine *m = rw_new();
    if (!t || !m || !rw_load(&t->fresh, fresh)) return free(t), free(m), NULL;
    t->m = m;
    m->audience = t;
    t->facts = 1;
    remember_start(t, &t->fresh);
    return t;
}

RW_EXPORT void table_free(Table *t) { rw_free(t->m), free(t); }
RW_EXPORT Machine *table_machine(Table *t) { return t->m; }

static int table_start(Table *t, uint64_t key) {
    Machine *m = t->m;
    rw_copy(&m->s, &t->fresh);
    for (int seat = 0; seat < RW_PLAYERS; seat++) t->memory[seat] = t->first_memory;
    t->branch = -1;
    t->decisions = m->decisions = 0;
    t->random = rw_word(key, 0);
    m->random = rw_word(key, 1);
    m->fuel = RW_FOREVER;
    m->listener = overhear;
    return rw_run(m, RW_START);
}

static int table_answer(Table *t) {
    t->decisions++;
    t->m->fuel = RW_FOREVER;
    int site = rw_answer(t->m, t->site, t->action);
    t->work += 4 + (RW_FOREVER - t->m->fuel) / 32;
    return site;
}

static num sample_answer(Machine *m, int site) { return rw_sample(m, site); }

static void keep_allowed(Table *t, const Policy *policy) {
    int kept = 0;
    for (int at = 0; at < t->picks; at++)
        if (policy->allows(t, policy, &t->pick[at])) t->pick[kept++] = t->pick[at];
    if (kept) t->picks = kept;
}

/* Leaves a policy's whole answer ready for table_answer. It is not asked when there is one pick. */
static void table_decide(Table *t, const Policy *policy) {
    if (!policy->choose) {
        t->random = rw_mix(t->random + RW_GOLDEN);
        t->action = (int)ask(t, sample_answer, t->site);
        return;
    }
    do {
        picks_list(t);
        if (policy->allows) keep_allowed(t, policy);
    } while (!picks_take(t, t->picks > 1 ? policy->choose(t, policy) : 0));
}

/* The `choose` of the learned bot. */
static int choose_by_network(Table *t, const Policy *policy) {
    picks_judge(t, policy->network, policy->sharpness);
    return picks_draw(t);
}

/* Gives GAME_OVER, GAME_CUT after `most` decisions, or GAME_FAULTED with the fault in t->m->fault.
   A policy may cut the game short by raising t->decisions. */
static int table_play(Table *t, uint64_t key, const Policy *policies, num most) {
    if (RW_FAILED(t->m)) return GAME_FAULTED;
    for (int site = table_start(t, key); rw_sites[site].kind == RW_QUESTION; site = table_answer(t)) {
        if (t->decisions >= most) return GAME_CUT;
        picks_begin(t, site);
        table_decide(t, &policies[t->seat]);
    }
    return GAME_OVER;
}

/* Each seat's score or estimate as things stand, and at the end the winners and the teams. Gives 0 if a
   rule fails, as one that is meant for the end may do earlier. A game in progress can go on. */
static int table_results(Table *t, num (*rule)(Machine *, int), num *scores, uint32_t *winners) {
    Machine *m = t->m;
    const num work = RW_WORK_DONE(m);
    volatile int is_known = 0;
    jmp_buf outer;
    __builtin_memcpy(outer, m->escape, sizeof outer);
    if (!RW_FAILED(m)) {
        for (int seat = 0; seat < RW_PLAYERS; seat++) {
            scores[seat] = rule(m, seat);
            t->work += 1 + RW_WORK_DONE(m) / 32;
        }
        if (winners) *winners = rw_winners(m);
        for (int team = 0; winners && team < RW_TEAMS; team++) t->teams[team] = rw_team(m, team);
        is_known = 1;
    }
    __builtin_memcpy(m->escape, outer, sizeof outer);
    RW_WORK_DONE(m) = work;
    return is_known;
}

/* How the seats in `side` stand. If that is all of them, they stand level with themselves. */
static Standing standing_of(const num *scores, uint32_t side) {
    double own = 0, others = 0;
    int size = __builtin_popcount(side);
    for (int seat = 0; seat < RW_PLAYERS; seat++) *(side >> seat & 1 ? &own : &others) += (double)scores[seat];
    return (Standing){(float)(own / size), (float)(size < RW_PLAYERS ? others / (RW_PLAYERS - size) : own / size)};
}

/* Leaves `standings` as they were if the estimate fails. */
static void table_estimate(Table *t, Standing *standings) {
    num scores[RW_PLAYERS];
    if (!table_results(t, rw_estimate, scores, NULL)) return;
    for (int seat = 0; seat < RW_PLAYERS; seat++) standings[seat] = standing_of(scores, 1u << seat);
}

/* The seat's team, unless the winners show that it does not win or lose as one. */
static uint32_t side_of(const Table *t, int seat, uint32_t winners) {
    for (const uint32_t *team = t->teams; team < t->teams + RW_TEAMS; team++)
        if (*team >> seat & 1 && (winners == *team || !(winners & *team))) return *team;
    return 1u << seat;
}

/* Sums up a game that has ended as `table_play` says. `game` has the last estimate that was known. */
static void table_sum_up(Table *t, int outcome, Episode *game) {
    num scores[RW_PLAYERS];
    game->players = RW_PLAYERS, game->winners = 0;
    if (outcome == GAME_FAULTED && LEARN_IS_ENDLESS(t->m)) outcome = GAME_CUT;
    if (outcome == GAME_OVER && !table_results(t, rw_score, scores, &game->winners)) outcome = GAME_FAULTED;
    if ((game->outcome = outcome) != GAME_FAULTED) table_estimate(t, game->estimate);
    for (int seat = 0; seat < RW_PLAYERS; seat++) {
        uint32_t side = outcome == GAME_OVER ? side_of(t, seat, game->winners) : 0, won = side & game->winners;
        game->score[seat] = side ? standing_of(scores, side) : game->estimate[seat];
        game->win[seat] = won ? (float)__builtin_popcount(won) / (float)__builtin_popcount(game->winners) : 0;
    }
}

/* A network's value leaves out the rulebook's estimate, which may read secrets. This adds it. */
static inline float table_worth(Table *t, const Network *network, float value) {
    Standing standings[RW_PLAYERS] = {{0}};
    table_estimate(t, standings);
    return value + net_margin(network->scales.has_rivals, standings[t->seat], RW_PLAYERS) * network->scales.estimate;
}

/* Gives 0 if a rule has failed. */
static inline int table_utilities(Table *t, const Network *network, int outcome, float *utilities) {
    Episode game = {0};
    table_sum_up(t, outcome, &game);
    for (int seat = 0; seat < RW_PLAYERS; seat++) utilities[seat] = net_utility(&network->scales, &game, seat);
    return game.outcome != GAME_FAULTED;
}

/* One game, in which a seat with no network plays at random. Gives the outcome, and for a game that
   is over the scores and then a bit for each winner. */
RW_EXPORT int table_match(Table *t, uint64_t key, const Network *const *networks, float sharpness, num most, num *results) {
    Policy policies[RW_PLAYERS];
    uint32_t winners = 0;
    for (int seat = 0; seat < RW_PLAYERS; seat++)
        policies[seat] = (Policy){networks[seat] ? choose_by_network : NULL, NULL, networks[seat], sharpness};
    int outcome = table_play(t, key, policies, most);
    if (outcome == GAME_OVER && !table_results(t, rw_score, results, &winners)) return GAME_FAULTED;
    results[RW_PLAYERS] = winners;
    return outcome;
}

/* For a View. The caller has loaded a world that fits it into the table's machine. */

RW_EXPORT void view_begin(Table *t, int site, const Memory *memory, uint64_t key) {
    t->m->listener = NULL;
    t->branch = -1;
    t->random = key;
    picks_begin(t, site);
    t->memory[t->seat] = *memory;
}

/* Answers the decision. Gives the action, whose parameters are in their slots, or RW_FAULTED. */
RW_EXPORT int view_decide(Table *t, const Network *network, float sharpness) {
    if (RW_FAILED(t->m)) return RW_FAULTED;
    table_decide(t, &(Policy){choose_by_network, NULL, network, sharpness});
    return t->action;
}

/* Starts the decision afresh and makes the picks at these places. Gives how many may come next, with
   their odds; 0 if the answer is whole, with its action; or RW_FAULTED. */
RW_EXPORT int view_follow(Table *t, const Network *network, float sharpness, const int *places, int count, float *odds, int *action) {
    if (RW_FAILED(t->m)) return RW_FAULTED;
    t->action = t->parameter = -1;
    t->chosen_count = 0;
    for (int i = 0; i < count; i++) {
        picks_list(t);
        if (picks_take(t, places[i])) return *action = t->action, 0;
    }
    picks_list(t);
    picks_judge(t, network, sharpness);
    __builtin_memcpy(odds, t->odds, (size_t)t->picks * sizeof *odds);
    return t->picks;
}

RW_EXPORT const num *view_slot(Table *t, int slot, num *count) {
    *count = rw_get(&t->m->s, slot, t->items);
    return t->items;
}

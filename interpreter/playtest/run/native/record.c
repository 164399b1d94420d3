/* Counting */

static void *grown(Machine *m, void *items, num *room, num needed, size_t size) {
    if (needed <= *room) return items;
    if (!(items = realloc(items, 2 * (size_t)needed * size))) rw_fail(m, RW_UNFIT);
    return *room = 2 * needed, items;
}

static inline UseCount *count_of(Watcher *w, int seat, int use) {
    Record *r = &w->record;
    int32_t *place = &w->use_place[seat][use];
    if (*place >= r->uses[seat] || r->use[seat][*place].use != use) r->use[seat][*place = (int32_t)r->uses[seat]++] = (UseCount){use};
    return &r->use[seat][*place];
}

static void trace(Watcher *w, int seat, int use, int is_taken) {
    Record *r = &w->record;
    r->step = grown(w->t->m, r->step, &w->step_room, r->steps + 1, sizeof(Step));
    r->step[r->steps++] = (Step){(int32_t)r->decisions, seat, use, is_taken};
}

static inline void count_offered(Watcher *w, int use) {
    count_of(w, w->t->seat, use)->offered++;
    if (w->is_traced) trace(w, w->t->seat, use, 0);
}

static inline void count_taken(Watcher *w, int seat, int use) {
    count_of(w, seat, use)->taken++;
    if (w->is_traced) trace(w, seat, use, 1);
}

static inline int is_fresh(Watcher *w, num member) {
    return w->offered_at[member] != w->stamp && (w->offered_at[member] = w->stamp);
}

static void restore_answer(Watcher *w, const RwAction *action) {
    for (int at = 0; at < action->picks; at++)
        rw_set(&w->t->m->s, rw_picks[action->first_pick + at].slot, w->answer[at], w->answer_size[at]);
}

static void count_cards(Watcher *w, const RwAction *action, const CardsInfo *cards, int is_taken) {
    Table *t = w->t;
    const int pick = cards->pick, *uses = card_uses[pick], is_last = pick == action->first_pick + action->picks - 1;
    w->stamp++;
    for (num n = ask(t, list_options, pick); n--;) {
        num option = t->options[n];
        if (!is_fresh(w, option)) continue;
        if (!cards->is_free) {
            rw_set_number(&t->m->s, rw_picks[pick].slot, option);
            if (!ask(t, ask_accepts, pick) || !(is_last || ask(t, ask_finish, pick + 1))) continue;
        }
        count_offered(w, uses[option]);
    }
    w->stamp++;
    for (num at = pick - action->first_pick, n = is_taken ? w->answer_size[at] : 0; n--;)
        if (is_fresh(w, w->answer[at][n])) count_taken(w, t->seat, uses[w->answer[at][n]]);
}

/* Testing the options overwrites the answer, which is put back. */
static void count_decision(Watcher *w) {
    Table *t = w->t;
    const RwSite *site = &rw_sites[t->site];
    const RwAction *chosen = rw_action(t->site, t->action);
    int is_saved = 0;
    t->random = 0;  /* as Engine.attempt */
    for (int place = 0; place < site->actions; place++) {
        const UsesInfo *info = &uses_infos[site->first_action + place];
        int is_taken = place == t->action;
        if (info->use < 0 && !info->cards) continue;
        for (int at = 0; !is_saved && at < chosen->picks; at++)
            w->answer_size[at] = rw_get(&t->m->s, rw_picks[chosen->first_pick + at].slot, w->answer[at]);
        if (is_taken && is_saved) restore_answer(w, chosen);
        is_saved = 1;
        if (!is_taken && !ask(t, ask_possible, site->first_action + place)) continue;
        if (info->use >= 0) count_offered(w, info->use);
        if (info->use >= 0 && is_taken) count_taken(w, t->seat, info->use);
        for (int at = 0; at < info->cards; at++) count_cards(w, rw_action(t->site, place), &info->card[at], is_taken);
    }
    if (is_saved) restore_answer(w, chosen);
}

/* Standings and roles */

/* A number for each seat's side: the first team that has it, or else a side of its own. */
static void find_sides(const num *teams, int *side) {
    for (int seat = 0; seat < RW_PLAYERS; seat++) {
        side[seat] = RW_TEAMS + seat;
        for (int team = RW_TEAMS; team--;)
            if (teams[team] >> seat & 1) side[seat] = team;
    }
}

/* A bit for the best player of each side. */
static uint32_t find_best(const num *points, const int *side) {
    uint32_t best = (1u << RW_PLAYERS) - 1;
    for (int seat = 0; RW_TEAMS && seat < RW_PLAYERS; seat++)
        for (int other = 0; other < seat; other++)
            if (side[other] == side[seat]) best &= ~(1u << (points[other] > points[seat] ? seat : other));
    return best;
}

static Ends sole_ends(const num *points, const num *teams) {
    int side[RW_PLAYERS], first = NOBODY, last = NOBODY, firsts = 0, lasts = 0;
    find_sides(teams, side);
    for (uint32_t best = find_best(points, side); best; best &= best - 1) {
        int seat = __builtin_ctz(best);
        if (first < 0 || points[seat] > points[first]) first = seat, firsts = 0;
        if (last < 0 || points[seat] < points[last]) last = seat, lasts = 0;
        firsts += points[seat] == points[first];
        lasts += points[seat] == points[last];
    }
    return (Ends){firsts == 1 ? first : NOBODY, lasts == 1 ? last : NOBODY};
}

static void ask_standings(Watcher *w) {
    Machine *m = w->t->m;
    num points[RW_PLAYERS], teams[RW_TEAMS + 1];
    for (int seat = 0; seat < RW_PLAYERS; seat++) points[seat] = (WATCH_BY_SCORE ? rw_score : rw_estimate)(m, seat);
    for (int team = 0; team < RW_TEAMS; team++) teams[team] = rw_team(m, team);
    w->ends = sole_ends(points, teams);
}

/* Only bots read the estimate, and without this its lines would be reported as dead. */
static void ask_estimate(Watcher *w) { rw_estimate(w->t->m, (int)(w->record.decisions / WATCH_ESTIMATE_EVERY % RW_PLAYERS)); }

/* Runs rules that need only make sense at the end, and so may fail. */
static void attempt(Watcher *w, void (*step)(Watcher *)) {
    Machine *m = w->t->m;
    const num work = RW_WORK_DONE(m);
    jmp_buf outer;
    __builtin_memcpy(outer, m->escape, sizeof outer);
    if (!RW_FAILED(m)) step(w);
    __builtin_memcpy(m->escape, outer, sizeof outer);
    RW_WORK_DONE(m) = work;
}

static void add_role(Record *r, num seat, int role) {
    if (seat != RW_NONE && role >= 0) r->role[r->roles].seat = (int32_t)seat, r->role[r->roles++].role = role;
}

static void find_roles(Watcher *w) {
    Record *r = &w->record;
    const State *s = &w->t->m->s;
    r->roles = 0;
    for (const OfficeInfo *office = offices; office->slot >= 0; office++) add_role(r, rw_number(s, office->slot), office->role);
    for (const HoldingInfo *holding = holdings; holding->parts; holding++) {
        num before = r->roles;
        for (int seat = 0; seat < RW_PLAYERS; seat++) {
            num held = 0, value = RW_NONE;
            for (int part = 0; part < holding->parts; part++) {
                num n = rw_get(s, holding->slot[part] + seat, w->options);
                if (n) held += n, value = w->options[0];
            }
            if (holding->needs_one && held != 1) {
                r->roles = before;
                break;
            }
            if (value != RW_NONE) add_role(r, seat, holding->role[value]);
        }
    }
}

static inline int is_playing(const Watcher *w) { return (int)rw_number(&w->t->m->s, WATCH_PLAYING); }

/* Before a decision in the open, or at the start of a secret block for all the decisions in it. */
static void look(Watcher *w) {
    if (!is_playing(w)) return;
    if (!w->is_judged) find_roles(w);
    w->ends = (Ends){NOBODY, NOBODY};
    if (WATCH_HAS_BASIS) attempt(w, ask_standings);
}

static void add_standing(Watcher *w) {
    Record *r = &w->record;
    r->standing = grown(w->t->m, r->standing, &w->standing_room, r->standings + 1, sizeof(Ends));
    r->standing[r->standings++] = w->ends;
}

/* They are evenly spaced, however long the game turns out to be. */
static void add_snapshot(Watcher *w) {
    Record *r = &w->record;
    if (r->snapshots && r->decisions < r->snapshot_at[r->snapshots - 1] + w->stride) return;
    if (r->snapshots == SNAPSHOTS) {
        for (int at = 1; at < SNAPSHOTS / 2; at++) rw_copy(&w->snapshot[at], &w->snapshot[2 * at]), r->snapshot_at[at] = r->snapshot_at[2 * at];
        r->snapshots /= 2, w->stride *= 2;
    }
    rw_copy(&w->snapshot[r->snapshots], w->branch < 0 ? &w->t->m->s : &w->entry);
    r->snapshot_at[r->snapshots++] = r->decisions;
}

static void note_position(Watcher *w) {
    Record *r = &w->record;
    if (!is_playing(w)) return;
    if (w->branch < 0) look(w);
    if (!w->is_judged) {
        w->is_judged = 1;
        __builtin_memset(r->emptied, 0, sizeof r->emptied);  /* a pile that setup deals out has not run out */
        for (int n = 0; w->branch < 0 && n < RW_PLAYERS; n++) add_role(r, (w->t->seat + n) % RW_PLAYERS, n);
    }
    if (WATCH_HAS_BASIS) add_standing(w);
    if (RW_HAS_ESTIMATE && r->decisions % WATCH_ESTIMATE_EVERY == 0) attempt(w, ask_estimate);
    if (w->is_traced) add_snapshot(w);
}

/* Chance and secret blocks */

static void before_chance(Machine *m, int stream) {
    Watcher *w = m->owner;
    m->random = w->stream_key[stream] + w->drawn[stream]++ * RW_GOLDEN;
}

static int is_asked(Table *t, int site) {
    const RwSite *info = &rw_sites[site];
    int is_open = info->may_pass || is_asked_anyway[site];
    for (int place = 0; !is_open && place < info->actions; place++) is_open = (int)ask(t, ask_possible, info->first_action + place);
    return is_open;
}

/* At the start of a secret block, and at the end of each of its branches. */
static void next_branch(Watcher *w, int site) {
    Machine *m = w->t->m;
    int is_first = w->branch < 0;
    w->branch = rw_get(&m->s, site_infos[site].pending_slot, w->options) ? (int)w->options[0] : NOBODY;
    if (!is_first || w->branch < 0) return;
    look(w);
    if (w->is_traced) rw_copy(&w->entry, &m->s);
}

static void watch(Machine *m, int number, const RwValue *values) {
    Watcher *w = m->owner;
    if (w->has_memory) overhear(m, number, values);
    if (number < 0) return next_branch(w, ~number);
    const WatchInfo *info = &watch_infos[number];
    if (info->is_choice) w->choices[*values[0].items]++;
    if (info->supply >= 0 && *values[5].items && values[2].n) w->record.emptied[info->supply] = 1;
    for (num at = 0; info->drawn && at < values[2].n; at++)
        count_taken(w, (int)(*values[1].items / info->owner_stride % RW_PLAYERS), info->drawn[values[2].items[at]]);
}

/* Deciding */

static int steer_of(Table *t, const char *steering, const Pick *pick) {
    const RwSite *site = &rw_sites[t->site];
    int use = -1;
    if (pick->form == PICK_ITEM && card_uses[pick->parameter]) use = card_uses[pick->parameter][pick->item];
    if (pick->form == PICK_ACTION) use = pick->action == site->actions ? WATCH_USES - 1 : uses_infos[site->first_action + pick->action].use;
    if (use < 0 || steering[use] != STEER_TWICE) return use < 0 ? STEER_FREE : steering[use];
    for (int at = 0; at < t->chosen_count; at++)
        if (t->chosen[at] == pick->item) return STEER_FREE;  /* one part of a split will do */
    return count_of(t->m->owner, t->seat, use)->taken < 2 ? STEER_TOWARDS : STEER_FREE;
}

/* A barred pick is made only if nothing else can be. An action that turns out to need a barred card
   is taken back, and barred for this decision. */
static void decide_steered(Table *t, const Policy *policy, const char *steering) {
    char is_dead[NET_PICKS] = {0};
    for (;;) {
        int listed = picks_list(t), kept = 0;
        for (int at = 0; at < listed; at++) {
            const Pick pick = t->pick[at];
            int steer = steer_of(t, steering, &pick);
            if (steer == STEER_TOWARDS) kept = listed = 0;
            if (steer != STEER_AWAY && !(pick.form == PICK_ACTION && is_dead[pick.action % NET_PICKS])) t->pick[kept++] = pick;
        }
        if (!kept && t->action >= 0 && !is_dead[t->action % NET_PICKS]) {
            is_dead[t->action % NET_PICKS] = 1;
            t->action = t->parameter = -1, t->chosen_count = 0;
            continue;
        }
        if (kept) t->picks = kept;
        if (picks_take(t, t->picks > 1 ? policy->choose(t, policy) : 0)) return;
    }
}

static int choose_evenly(Table *t, const Policy *policy) { return (int)rw_draw(&t->random, t->picks); }

static void decide(Watcher *w) {
    Table *t = w->t;
    const Entrant *entrant = w->seated[t->seat];
    const Policy policy = {entrant->network ? choose_by_network : choose_evenly, NULL, entrant->network, w->sharpness};
    t->m->random = t->random = rw_word(w->bot_key[t->seat], w->choices[t->seat]);
    if (entrant->strategy >= 0 && (t->action = rw_prefers(t->m, (int)entrant->strategy, t->site)) >= 0) return;
    if (entrant->steering) decide_steered(t, &policy, entrant->steering);
    else if (entrant->network) table_decide(t, &policy);
    else t->action = (int)ask(t, sample_answer, t->site);
}

/* Playing */

static inline uint64_t stream_key(uint64_t seed, uint64_t name) { return rw_word(name ^ rw_word(0, seed), 0); }

static void begin(Watcher *w, uint64_t seed) {
    Record *r = &w->record;
    Table *t = w->t;
    r->decisions = r->roles = r->standings = r->steps = r->snapshots = 0;
    __builtin_memset(r->emptied, 0, sizeof r->emptied);
    w->is_judged = 0, w->stride = 1, w->branch = t->branch = NOBODY;
    for (int stream = 0; stream < WATCH_STREAMS; stream++) w->stream_key[stream] = stream_key(seed, stream_names[stream]), w->drawn[stream] = 0;
    for (int seat = 0; seat < RW_PLAYERS; seat++) {
        w->bot_key[seat] = rw_word(stream_key(seed * 1000 + (uint64_t)seat, WATCH_BOT_STREAM), (uint64_t)seat);
        r->uses[seat] = (num)(w->choices[seat] = 0);
        if (w->has_memory) t->memory[seat] = t->first_memory;
    }
    rw_copy(&t->m->s, &t->fresh);
    t->m->decisions = 0, t->m->fuel = RW_FOREVER;
    t->m->owner = w, t->m->listener = watch, t->m->before_chance = before_chance;
}

static void finish(Watcher *w) {
    Record *r = &w->record;
    Machine *m = w->t->m;
    r->ending = rw_number(&m->s, WATCH_ENDING);
    for (int seat = 0; seat < RW_PLAYERS; seat++) r->score[seat] = rw_score(m, seat);
    r->winners = rw_winners(m);
    for (int team = 0; team < RW_TEAMS; team++) r->team[team] = rw_team(m, team);
    for (int measure = 0; measure < RW_MEASURES; measure++)
        for (int seat = 0; seat < RW_PLAYERS; seat++) r->measured[measure][seat] = rw_measure(m, measure, seat);
    w->ends = sole_ends(r->score, r->team);
    if (WATCH_BY_SCORE) add_standing(w);
}

static int run_game(Watcher *w, uint64_t seed) {
    Record *r = &w->record;
    Table *t = w->t;
    begin(w, seed);
    r->outcome = PLAY_FAULTED;
    if (RW_FAILED(t->m)) return t->m->fault < 0 ? PLAY_UNFIT : (int)r->outcome;
    for (int site = rw_run(t->m, RW_START); rw_sites[site].kind == RW_QUESTION;) {
        picks_begin(t, site);
        if (!is_asked(t, site)) {
            site = rw_answer(t->m, site, rw_sites[site].actions);
            continue;
        }
        if (r->decisions >= w->most) return r->site = site, PLAY_CUT;
        note_position(w);
        r->outcome = PLAY_UNFIT;  /* a bot's fault, or one in an option that is not taken, is Python's to judge */
        decide(w);
        count_decision(w);
        r->outcome = PLAY_FAULTED, r->decisions++;
        site = rw_answer(t->m, site, t->action);
    }
    finish(w);
    return PLAY_OVER;
}

/* The entrants move on one seat with each game. */
RW_EXPORT int watcher_play(Watcher *w, uint64_t seed, num number, int is_traced) {
    for (int seat = 0; seat < RW_PLAYERS; seat++) w->seated[(seat + number) % RW_PLAYERS] = &w->entrants[seat];
    w->is_traced = is_traced;
    return (int)(w->record.outcome = run_game(w, seed));
}

RW_EXPORT Watcher *watcher_new(Table *t) {
    Watcher *w = calloc(1, sizeof(Watcher));
    if (w) w->t = t;
    return w;
}

RW_EXPORT void watcher_free(Watcher *w) { free(w->record.standing), free(w->record.step), free(w); }
RW_EXPORT char *watcher_visited(Watcher *w) { return w->t->m->visited; }
RW_EXPORT void watcher_recall(Watcher *w, int snapshot) { rw_copy(&w->t->m->s, &w->snapshot[snapshot]); }

RW_EXPORT void watcher_seat(Watcher *w, const Entrant *entrants, float sharpness, num most) {
    w->sharpness = sharpness, w->most = most, w->has_memory = 0;
    for (int seat = 0; seat < RW_PLAYERS; seat++) w->has_memory |= !!(w->entrants[seat] = entrants[seat]).network;
}

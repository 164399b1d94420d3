/* The search's inner loop, compiled after a game. simulation.py is the same loop in Python, and
   explains it. Both do the same arithmetic in the same order: change them together. */

#include <stdlib.h>
#include <string.h>

#define BOT_GOLDEN 0x9E3779B97F4A7C15ull
#define BOT_NO_EDGE (-1)

/* An answer at a node of the tree. A node's edges are a list, linked by `next`. */
typedef struct {
    uint64_t name, heard;           /* hashes: of the answer, and of the public answers up to it */
    double reward;
    int visits, chances, action, next;
    num parameters;                 /* where they start in `words`, each as a length and its items */
} BotEdge;

typedef struct { uint64_t key; int visits, first, last; } BotNode;  /* unused if visits is 0 */
typedef struct { int edge, seat; } BotStep;
typedef struct { num playout, uses; } BotLane;

/* In the order in which native.py gives them. */
typedef struct { double exploration, win_weight, haste, no_winner, rivalry; } BotWeights;
typedef struct {
    num site, seat, horizon, grows_tree, streams, roots;
    num most_edges, widest;
} BotPlan;

typedef struct {
    Machine *m;
    BotPlan plan;
    BotWeights weights;
    uint64_t key, round_key;
    State *world;
    const num *packed;              /* where `world` was read from */
    BotNode *nodes;
    BotEdge *edges;                 /* the candidates come first */
    num *words;
    num node_count, node_room, edge_count, edge_room, word_count, word_room;
    BotStep *path;
    BotLane *lanes;
    double *promises;
    int *rivals;
    num playouts, halts;
    double spreads[2], margins[2], scales[2], rewards[RW_PLAYERS];
} BotSearch;

/* Python takes over from a search that outgrows its memory or the native state. */
static void bot_give_up(BotSearch *search) { rw_fail(search->m, RW_UNFIT); }

static void *bot_grown(BotSearch *search, void *items, num *room, num needed, size_t size) {
    if (needed <= *room) return items;
    if (!(items = realloc(items, 2 * needed * size))) bot_give_up(search);
    *room = 2 * needed;
    return items;
}

/* Each source of chance, and each seat at each decision, reads its own stretch (lane) of the random
   stream, so that playouts which began with different moves have much the same luck. */
static void bot_enter_lane(BotSearch *search, num number) {
    BotLane *lane = &search->lanes[number];
    lane->uses = lane->playout == search->playouts ? lane->uses + 1 : 0;
    lane->playout = search->playouts;
    uint64_t counter = (uint64_t)number << 40 | (uint64_t)lane->uses << 20;
    search->m->random = search->round_key + counter * BOT_GOLDEN;
    search->halts++;
}

static void bot_before_chance(Machine *m, int stream) { bot_enter_lane(m->owner, 1 + stream); }

/* Answers */

static const RwAction *bot_action(int site, int action) {
    return &rw_actions[rw_sites[site].first_action + action];
}

/* A hash of the answer that is in the slots. */
static uint64_t bot_name(const State *state, int site, int action) {
    const RwAction *chosen = bot_action(site, action);
    uint64_t name = rw_word(0, (uint64_t)action);
    for (int i = 0; i < chosen->picks; i++)
        name = rw_hash(state, rw_picks[chosen->first_pick + i].slot, name);
    return name;
}

/* Adds the public part of that answer to the hash of the public history. */
static uint64_t bot_heard(const State *state, uint64_t before, int site, int seat, int action) {
    if (rw_sites[site].sealed) return before;
    const RwAction *chosen = bot_action(site, action);
    uint64_t heard = rw_word(before, (uint64_t)site << 40 | (uint64_t)action << 8 | (uint64_t)seat);
    for (int i = 0; i < chosen->picks; i++) {
        const RwPick *pick = &rw_picks[chosen->first_pick + i];
        if (!pick->secret) heard = rw_hash(state, pick->slot, heard);
    }
    return heard;
}

/* Copies the parameters out of their slots, to just past the end of `words`. Gives their size. */
static num bot_note(BotSearch *search, int site, int action) {
    const RwAction *chosen = bot_action(site, action);
    num end = search->word_count;
    for (int i = 0; i < chosen->picks; i++) {
        const RwPick *pick = &rw_picks[chosen->first_pick + i];
        num needed = end + 1 + (pick->form == RW_ONE ? 1 : RW_LIST);
        search->words = bot_grown(search, search->words, &search->word_room, needed, sizeof(num));
        search->words[end] = rw_get(&search->m->s, pick->slot, search->words + end + 1);
        end += 1 + search->words[end];
    }
    return end - search->word_count;
}

/* Copies parameters from `words` into their slots. Gives 0 if they do not fit. */
static int bot_give(BotSearch *search, int site, int action, num parameters) {
    const RwAction *chosen = bot_action(site, action);
    for (int i = 0; i < chosen->picks; i++) {
        const num *at = search->words + parameters;
        if (!rw_set(&search->m->s, rw_picks[chosen->first_pick + i].slot, at + 1, *at)) return 0;
        parameters += 1 + *at;
    }
    return 1;
}

/* Makes an edge for the answer that is in the slots, and gives its index. */
static int bot_add_edge(BotSearch *search, uint64_t heard, int site, int seat, int action) {
    const State *state = &search->m->s;
    num count = search->edge_count, size = bot_note(search, site, action);
    search->edges =
        bot_grown(search, search->edges, &search->edge_room, count + 1, sizeof(BotEdge));
    search->edges[count] = (BotEdge){
        bot_name(state, site, action), bot_heard(state, heard, site, seat, action),
        0.0, 0, 0, action, BOT_NO_EDGE, search->word_count};
    search->word_count += size;
    return (int)search->edge_count++;
}

/* The tree */

/* The nodes are a hash table with linear probing. `room` is a power of two. */
static BotNode *bot_place(BotNode *nodes, num room, uint64_t key) {
    num at = (num)(key & (uint64_t)(room - 1));
    while (nodes[at].visits && nodes[at].key != key) at = (at + 1) & (room - 1);
    return &nodes[at];
}

static BotNode *bot_node(BotSearch *search, uint64_t key) {
    if (2 * search->node_count >= search->node_room) {
        num room = search->node_room ? 4 * search->node_room : 256;
        BotNode *nodes = calloc(room, sizeof(BotNode));
        if (!nodes) bot_give_up(search);
        for (num at = 0; at < search->node_room; at++)
            if (search->nodes[at].visits)
                *bot_place(nodes, room, search->nodes[at].key) = search->nodes[at];
        free(search->nodes);
        search->nodes = nodes;
        search->node_room = room;
    }
    return bot_place(search->nodes, search->node_room, key);
}

/* Chooses an edge: the answer just sampled if it is new and there is room, or else the most
   promising legal one. Its parameters are left in their slots; with BOT_NO_EDGE, the sample's are. */
static int bot_descend(BotSearch *search, int own, uint64_t heard, int site, int seat, int action) {
    uint64_t where = (uint64_t)(own + 1) << 32 | (uint64_t)site << 8 | (uint64_t)seat;
    uint64_t key = rw_word(heard, where), sampled = bot_name(&search->m->s, site, action);
    BotNode *node = bot_node(search, key);
    int has_room = search->edge_count - search->plan.roots < search->plan.most_edges;
    if (!node->visits) {
        if (!has_room) return BOT_NO_EDGE;
        *node = (BotNode){key, 0, BOT_NO_EDGE, BOT_NO_EDGE};
        search->node_count++;
    }
    node->visits++;
    int width = 0, is_new = 1;
    for (int at = node->first; at != BOT_NO_EDGE; at = search->edges[at].next) {
        search->rivals[width++] = at;
        is_new &= search->edges[at].name != sampled;
    }
    if (is_new && has_room && width < search->plan.widest
        && width * width <= 4 * (num)node->visits + 16) {
        int added = bot_add_edge(search, heard, site, seat, action);
        search->edges[added].chances = 1 - node->visits;
        if (width) search->edges[node->last].next = added;
        else node->first = added;
        return node->last = added;
    }
    double *promises = search->promises;
    for (int i = 0; i < width; i++) {
        const BotEdge *edge = &search->edges[search->rivals[i]];
        promises[i] = !edge->visits ? 0.0 : edge->reward / edge->visits
            + search->weights.exploration
            * __builtin_sqrt(__builtin_sqrt((double)(edge->chances + node->visits)) / edge->visits);
    }
    bot_note(search, site, action);
    for (int tried = 0; tried < width; tried++) {
        int best = 0;
        for (int i = 1; i < width; i++)
            if (promises[i] > promises[best]) best = i;
        BotEdge *edge = &search->edges[search->rivals[best]];
        if (bot_give(search, site, edge->action, edge->parameters)
            && (edge->name == sampled || rw_legal(search->m, site, edge->action)))
            return search->rivals[best];
        edge->chances--;
        promises[best] = -1.0;
    }
    bot_give(search, site, action, search->word_count);
    return BOT_NO_EDGE;
}

/* Rewards */

/* Gives each seat the mask of its side: the first team that has it, or else itself alone. */
static void bot_sides(Machine *m, uint32_t *side) {
    uint32_t taken = 0;
    for (int seat = 0; seat < RW_PLAYERS; seat++) side[seat] = 1u << seat;
    for (int team = 0; team < RW_TEAMS; team++) {
        uint32_t members = rw_team(m, team) & ~taken;
        taken |= members;
        for (int seat = 0; seat < RW_PLAYERS; seat++)
            if (members >> seat & 1) side[seat] = members;
    }
}

/* Sets each seat's reward. `cut` says that the playout stopped at the horizon, unfinished. */
static void bot_judge(BotSearch *search, int cut, num decisions) {
    const BotWeights *weights = &search->weights;
    Machine *m = search->m;
    double scores[RW_PLAYERS];
    for (int seat = 0; seat < RW_PLAYERS; seat++)
        scores[seat] = (double)(cut ? rw_estimate(m, seat) : rw_score(m, seat));
    uint32_t winners = cut ? 0 : rw_winners(m);
    uint32_t side[RW_PLAYERS];
    int sides = 0, winning = 0;
    bot_sides(m, side);
    for (int seat = 0; seat < RW_PLAYERS; seat++) {
        if (side[seat] & ((1u << seat) - 1)) continue; /* once for each side */
        sides++;
        winning += (winners & side[seat]) != 0;
        if (side[seat] == 1u << seat) continue;
        double total = 0.0, members = 0.0;
        for (int mate = seat; mate < RW_PLAYERS; mate++)
            if (side[seat] >> mate & 1) total += scores[mate], members += 1.0;
        for (int mate = seat; mate < RW_PLAYERS; mate++)
            if (side[seat] >> mate & 1) scores[mate] = total / members;
    }
    for (int seat = 0; seat < RW_PLAYERS; seat++) {
        double total = 0.0, best = 0.0, others = 0.0, win;
        for (int other = 0; other < RW_PLAYERS; other++) {
            if (side[seat] >> other & 1) continue;
            if (others == 0.0 || scores[other] > best) best = scores[other];
            total += scores[other];
            others += 1.0;
        }
        double rival = others > 0.0 ? 0.5 * (best + total / others) : 0.0;
        double margin = scores[seat] - weights->rivalry * rival;
        search->spreads[cut] += __builtin_fabs(margin);
        search->margins[cut] += 1.0;
        double lead = 0.5 + 0.5 * margin / (__builtin_fabs(margin) + search->scales[cut]);
        if (cut) win = sides > 2 ? lead * lead : lead;
        else if (winners >> seat & 1)
            win = (1.0 - weights->haste * (double)decisions) / winning;
        else win = winners || sides == 1 ? 0.0 : weights->no_winner / sides;
        search->rewards[seat] = weights->win_weight * win + (1.0 - weights->win_weight) * lead;
    }
}

/* Playouts */

static void bot_iterate(BotSearch *search, int root) {
    Machine *m = search->m;
    int own[RW_PLAYERS], site = (int)search->plan.site, action = search->edges[root].action;
    int in_tree = (int)search->plan.grows_tree, depth = 0;
    uint64_t heard = search->edges[root].heard;
    num decisions = 0;
    for (int seat = 0; seat < RW_PLAYERS; seat++) own[seat] = BOT_NO_EDGE;
    own[search->plan.seat] = root;
    search->playouts++;
    rw_copy(&m->s, search->world);
    bot_give(search, site, action, search->edges[root].parameters);
    for (;;) {
        m->decisions = 0;
        m->fuel = RW_FOREVER;
        site = rw_answer(m, site, action);
        if (rw_sites[site].kind != RW_QUESTION || decisions == search->plan.horizon) break;
        decisions++;
        int seat = rw_seat(m, site);
        bot_enter_lane(search, 1 + search->plan.streams + (num)site * RW_PLAYERS + seat);
        action = rw_sample(m, site);
        if (in_tree && (action < rw_sites[site].actions || rw_sites[site].may_pass)) {
            int at = bot_descend(search, own[seat], heard, site, seat, action);
            in_tree = at != BOT_NO_EDGE && search->edges[at].visits > 0;
            if (at == BOT_NO_EDGE) continue;
            own[seat] = at;
            heard = search->edges[at].heard;
            action = search->edges[at].action;
            search->path[depth++] = (BotStep){at, seat};
        }
    }
    bot_judge(search, rw_sites[site].kind != RW_FINISH, decisions);
    for (int i = 0; i < depth; i++) {
        BotEdge *edge = &search->edges[search->path[i].edge];
        edge->reward += search->rewards[search->path[i].seat];
        edge->visits++;
    }
}

/* `words` holds the candidates at first: an action, then its parameters. */
static void bot_add_roots(BotSearch *search, int unused) {
    (void)unused;
    int site = (int)search->plan.site;
    for (num root = 0, at = 0; root < search->plan.roots; root++) {
        int action = (int)search->words[at++];
        if (!bot_give(search, site, action, at)) bot_give_up(search);
        for (int i = 0; i < bot_action(site, action)->picks; i++) at += 1 + search->words[at];
        bot_add_edge(search, 0, site, (int)search->plan.seat, action);
    }
}

typedef enum { BOT_DONE, BOT_RULE_FAILED, BOT_GAVE_UP } BotOutcome;

/* Runs a job, and catches the jump that a failing rule or bot_give_up makes. */
static BotOutcome bot_try(void (*job)(BotSearch *, int), BotSearch *search, int argument) {
    if (RW_FAILED(search->m)) return search->m->fault == RW_UNFIT ? BOT_GAVE_UP : BOT_RULE_FAILED;
    job(search, argument);
    return BOT_DONE;
}

RW_EXPORT void bot_close(BotSearch *search) {
    search->m->before_chance = NULL;
    void *owned[] = {search->world, search->nodes, search->edges, search->words, search->path,
                     search->lanes, search->promises, search->rivals, search};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) free(owned[i]);
}

/* Starts from the machine's state. Gives NULL to give up. */
RW_EXPORT BotSearch *bot_open(Machine *m, uint64_t key, const BotPlan *plan,
                              const BotWeights *weights, const num *answers, num answers_size) {
    BotSearch *search = calloc(1, sizeof(BotSearch));
    if (!search) return NULL;
    *search = (BotSearch){.m = m, .plan = *plan, .weights = *weights, .key = key,
                          .spreads = {1.0, 1.0}, .margins = {1.0, 1.0}};
    search->word_count = search->word_room = answers_size;
    int is_ready = (search->world = calloc(1, sizeof(State)))
        && (search->words = malloc(answers_size * sizeof(num)))
        && (search->path = malloc((plan->horizon + 1) * sizeof(BotStep)))
        && (search->lanes = calloc(1 + plan->streams + RW_SITES * RW_PLAYERS, sizeof(BotLane)))
        && (search->promises = malloc(plan->widest * sizeof(double)))
        && (search->rivals = malloc(plan->widest * sizeof(int)));
    if (is_ready) {
        memcpy(search->words, answers, answers_size * sizeof(num));
        m->owner = search;
        m->before_chance = bot_before_chance;
        if (bot_try(bot_add_roots, search, 0) == BOT_DONE) return search;
    }
    bot_close(search);
    return NULL;
}

/* Adds to `rewards` and `counts`. Gives the decisions and draws made, or -1 to give up.
   `worlds` are as rw_load reads them, and must outlive the search. */
RW_EXPORT num bot_rounds(BotSearch *search, const num *candidates, num field, num first, num count,
                         const num *const *worlds, num world_count, double *rewards, num *counts) {
    search->halts = 0;
    for (num round = first; round < first + count; round++) {
        search->round_key = rw_word(search->key, (uint64_t)round);
        if (search->packed != worlds[round % world_count]) {
            search->packed = worlds[round % world_count];
            if (!rw_load(&search->m->s, search->packed)) return -1;
            rw_copy(search->world, &search->m->s);
        }
        for (int cut = 0; cut < 2; cut++)
            search->scales[cut] = search->spreads[cut] / search->margins[cut];
        for (num place = 0; place < field; place++) {
            BotOutcome played = bot_try(bot_iterate, search, (int)candidates[place]);
            if (played == BOT_GAVE_UP) return -1;
            if (played == BOT_RULE_FAILED) continue;
            rewards[place] += search->rewards[search->plan.seat];
            counts[place]++;
        }
    }
    return search->halts;
}

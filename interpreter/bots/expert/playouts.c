/* The expert's inner loop: playouts in which every seat follows the network. Where nothing is hidden,
   they first go down a tree of picks, by PUCT. It is compiled after pasts.c. */

#define MOST_WORLDS 512
#define TREE_NODES (1 << 16)  /* a hash table, which is kept half empty */
#define TREE_EDGES (1 << 19)
#define TREE_DEPTH 256

/* In the order in which native.py gives them. */
typedef struct { num site, seat, streams, clock_slot, real_clock, grows_tree, horizon, longest; } Task;
typedef struct { double trace, sharpness, exploration, caution, doubt; } Tuning;

typedef struct { float odds, total; int visits; } Edge;
typedef struct { uint64_t key; float total; int visits, first, picks; } Node;  /* unused if it has no picks */
typedef struct { Node *node; Edge *edge; int seat; } Descent;
typedef struct { num playout, uses; } Lane;

/* A seat's reward is a falling average of the values at its decisions: the lambda return. */
typedef struct { double sum, rest, last; int is_valued; } Return;

typedef struct {
    Replay replay;  /* first, since both are the machine's `owner` */
    Table *t;
    const Network *network;
    Task task;
    Tuning tuning;
    uint64_t key, round_key, path_key;
    num playouts;
    int worlds, nodes, edges, depth, in_tree;
    World *world[MOST_WORLDS];
    Return returns[RW_PLAYERS];
    Descent path[TREE_DEPTH];
    Node *node;
    Edge *edge;
    Lane lanes[];
} Expert;

/* Each source of chance, and each seat at each site, has a random stream of its own, so that playouts
   which began with different answers have much the same luck. */
static uint64_t lane_key(Expert *expert, num number) {
    Lane *lane = &expert->lanes[number];
    lane->uses = lane->playout == expert->playouts ? lane->uses + 1 : 0;
    lane->playout = expert->playouts;
    return rw_word(expert->round_key, (uint64_t)number << 32 | (uint64_t)lane->uses);
}

static void enter_chance_lane(Machine *m, int stream) { m->random = lane_key(m->owner, 1 + stream); }

static num note_chance(Machine *m, int site, num drawn) {
    Expert *expert = m->owner;
    expert->path_key = rw_word(expert->path_key, (uint64_t)drawn);
    return drawn;
}

static void enter_world(Expert *expert, const World *world) {
    Table *t = expert->t;
    rw_copy(&t->m->s, &world->state);
    __builtin_memcpy(t->memory, world->memory, sizeof t->memory);
    if ((t->branch = world->branch) >= 0) {
        rw_copy(&t->entry, &world->entry);
        rw_copy(&t->branch_entry, &world->branch_entry);
    }
    t->decisions = t->m->decisions = 0;
    t->random = expert->key;
    picks_begin(t, (int)expert->task.site);
}

/* Choosing */

static int choose_in_playout(Expert *expert) {
    Table *t = expert->t;
    const int is_first = !t->network;
    const float value = picks_judge(t, expert->network, (float)expert->tuning.sharpness);
    if (is_first && (t->seat == expert->task.seat || expert->task.grows_tree)) {
        Return *own = &expert->returns[t->seat];
        own->last = table_worth(t, expert->network, value), own->is_valued = 1;
        own->sum += own->rest * (1 - expert->tuning.trace) * own->last;
        own->rest *= expert->tuning.trace;
    }
    return picks_draw(t);
}

static int most_promising(const Expert *expert, const Node *node) {
    const Edge *edges = expert->edge + node->first;
    const double untried = node->total / node->visits - expert->tuning.caution;
    const double urge = expert->tuning.exploration * __builtin_sqrt(node->visits);
    double most = 0;
    int best = 0;
    for (int at = 0; at < node->picks; at++) {
        const Edge *edge = &edges[at];
        double promise = (edge->visits ? edge->total / edge->visits : untried) + urge * edge->odds / (1 + edge->visits);
        if (!at || promise > most) most = promise, best = at;
    }
    return best;
}

/* A playout adds the picks of one decision to the tree, and then leaves it. */
static int choose_in_tree(Expert *expert) {
    Table *t = expert->t;
    Node *node = expert->node + expert->path_key % TREE_NODES;
    while (node->picks && node->key != expert->path_key) node = expert->node + (node - expert->node + 1) % TREE_NODES;
    const int has_room = node->picks ? node->picks == t->picks
                                     : 2 * expert->nodes < TREE_NODES && expert->edges + t->picks <= TREE_EDGES;
    if (!has_room || expert->depth == TREE_DEPTH) return expert->in_tree = 0, choose_in_playout(expert);
    int place;
    if (node->visits) {
        place = most_promising(expert, node);
    } else {
        place = choose_in_playout(expert);
        expert->in_tree = -1;
    }
    if (!node->picks) {
        const double doubt = expert->tuning.doubt;
        picks_judge(t, expert->network, 1);
        *node = (Node){expert->path_key, 0, 0, expert->edges, t->picks};
        for (int at = 0; at < t->picks; at++)
            expert->edge[expert->edges++] = (Edge){(float)((1 - doubt) * t->odds[at] + doubt / t->picks)};
        expert->nodes++;
    }
    expert->path[expert->depth++] = (Descent){node, expert->edge + node->first + place, t->seat};
    expert->path_key = rw_word(expert->path_key, (uint64_t)place);
    return place;
}

static int choose_as_expert(Table *t, const Policy *policy) {
    Expert *expert = policy->own;
    return expert->in_tree ? choose_in_tree(expert) : choose_in_playout(expert);
}

/* Playouts */

/* Plays until the game ends, or the searching seat has judged a position beyond the horizon. */
static int play_on(Expert *expert, const num *answer) {
    Table *t = expert->t;
    const Task *task = &expert->task;
    const Policy policy = {choose_as_expert, NULL, expert->network, 1, expert};
    const Return *own = &expert->returns[task->seat];
    if (RW_FAILED(t->m)) return GAME_FAULTED;
    put_answer(t, t->site, answer);
    t->action = (int)*answer;
    for (int site = table_answer(t), made = 0; rw_sites[site].kind == RW_QUESTION; site = table_answer(t)) {
        const double rest = own->rest;
        picks_begin(t, site);
        t->random = lane_key(expert, 1 + task->streams + (num)site * RW_PLAYERS + t->seat);
        if (t->branch >= 0) expert->in_tree = 0;
        table_decide(t, &policy);
        if (expert->in_tree < 0) expert->in_tree = 0;
        made += t->network != NULL;
        if (t->decisions >= task->longest || (own->rest < rest && made >= task->horizon)) return GAME_CUT;
    }
    return GAME_OVER;
}

/* Gives the searching seat's reward, or NaN if a rule has failed. */
static double playout(Expert *expert, const World *world, const num *answer, uint64_t name) {
    Table *t = expert->t;
    float ends[RW_PLAYERS];
    expert->playouts++;
    expert->depth = 0, expert->in_tree = (int)expert->task.grows_tree, expert->path_key = name;
    for (int seat = 0; seat < RW_PLAYERS; seat++) expert->returns[seat] = (Return){0, 1};
    enter_world(expert, world);
    const int outcome = play_on(expert, answer);
    if (outcome == GAME_FAULTED && !LEARN_IS_ENDLESS(t->m)) return __builtin_nan("");
    if (!table_utilities(t, expert->network, outcome, ends)) return __builtin_nan("");
    for (int seat = 0; seat < RW_PLAYERS; seat++) {
        const Return *each = &expert->returns[seat];
        ends[seat] = (float)(each->sum + each->rest * (outcome == GAME_CUT && each->is_valued ? each->last : ends[seat]));
    }
    for (const Descent *step = expert->path; step < expert->path + expert->depth; step++) {
        step->node->visits++, step->node->total += ends[step->seat];
        step->edge->visits++, step->edge->total += ends[step->seat];
    }
    return ends[expert->task.seat];
}

/* Calls from Python */

RW_EXPORT void expert_close(Expert *expert) {
    Machine *m = expert->t->m;
    m->before_chance = NULL, m->after_chance = NULL;
    while (expert->worlds) free(expert->world[--expert->worlds]);
    free(expert->node), free(expert->edge), free(expert);
}

RW_EXPORT Expert *expert_open(Table *t, const Network *network, const Task *task, const Tuning *tuning, uint64_t key) {
    Expert *expert = calloc(1, sizeof(Expert) + (size_t)(1 + task->streams + RW_SITES * RW_PLAYERS) * sizeof(Lane));
    if (!expert) return NULL;
    expert->t = t, expert->network = network, expert->task = *task, expert->tuning = *tuning, expert->key = key;
    expert->replay.seat = (int)task->seat;
    t->m->owner = expert;
    if (!task->grows_tree) return expert;
    expert->node = calloc(TREE_NODES, sizeof(Node)), expert->edge = malloc(TREE_EDGES * sizeof(Edge));
    return expert->node && expert->edge ? expert : (expert_close(expert), NULL);
}

/* Adds the world with these packed slots. Gives 1 if its past led there, and then sets the logarithm
   of its `likelihood`. Gives 0 if not, and then every seat remembers what the searching seat does.
   Gives -1 if it does not fit. */
RW_EXPORT int expert_add_world(Expert *expert, const num *slots, const Memory *memory, int in_secret,
                               const num *inputs, num size, num unweighed, double *likelihood) {
    Table *t = expert->t;
    const Task *task = &expert->task;
    World *world = expert->worlds < MOST_WORLDS ? calloc(1, sizeof(World)) : NULL;
    if (!world || !rw_load(&world->state, slots)) return free(world), -1;
    expert->world[expert->worlds++] = world;
    expert->replay.next = inputs, expert->replay.end = inputs + size, expert->replay.waiting = 0;
    t->m->before_chance = NULL, t->m->after_chance = replay_chance, t->m->listener = replay_overhear;
    *likelihood = 0;
    const int has_past = inputs && replay_past(t, &expert->replay, expert->network, (int)task->site, task->real_clock,
                                               (int)task->clock_slot, inputs + unweighed, likelihood)
                         && in_secret == (t->branch >= 0);
    t->m->before_chance = enter_chance_lane, t->m->after_chance = note_chance, t->m->listener = overhear;
    for (int seat = 0; seat < RW_PLAYERS; seat++)
        world->memory[seat] = has_past && seat != task->seat ? t->memory[seat] : *memory;
    if ((world->branch = in_secret ? (int)task->seat : -1) >= 0) {
        rw_copy(&world->entry, has_past ? &t->entry : &world->state);
        rw_copy(&world->branch_entry, &world->entry);
    }
    return has_past;
}

/* The policy's answer, as `view_decide` gives it. */
RW_EXPORT int expert_draw(Expert *expert, uint64_t key, float sharpness) {
    enter_world(expert, expert->world[0]);
    expert->t->random = key;
    return view_decide(expert->t, expert->network, sharpness);
}

RW_EXPORT double expert_log_odds(Expert *expert, const num *answer) {
    enter_world(expert, expert->world[0]);
    if (RW_FAILED(expert->t->m)) return -__builtin_inf();
    return log_odds(expert->t, expert->network, answer, 0, expert->replay.wanted);
}

/* Plays each answer out in one world, with the same luck. An answer's name is the root of its tree. */
RW_EXPORT void expert_round(Expert *expert, num round, int world, const num *const *answers, const num *names, int count, double *rewards) {
    expert->round_key = rw_word(expert->key, (uint64_t)round);
    for (int at = 0; at < count; at++)
        rewards[at] = playout(expert, expert->world[world], answers[at], rw_word(0, (uint64_t)names[at]));
}

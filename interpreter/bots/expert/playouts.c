/* The expert's inner loop: playouts in which every seat follows the network. Where nothing is hidden,
   they first go down a tree of picks, by PUCT, and prove what they can. It is compiled after pasts.c. */

#define MOST_WORLDS 512
#define TREE_NODES (1 << 16)  /* a hash table, which is kept half empty */
#define TREE_EDGES (1 << 19)
#define TREE_DEPTH 256
#define TREE_PROOFS (1 << 14)
#define MOST_TRIED 64         /* picks at a new node that are each tried for a win */

/* In the order in which native.py gives them. */
typedef struct { num site, seat, streams, clock_slot, real_clock, grows_tree, horizon, longest; } Task;
typedef struct { double trace, sharpness, exploration, caution, doubt; } Tuning;

/* How the game ends from some point, if everyone plays their best. */
typedef struct { float utility[RW_PLAYERS]; uint32_t winners; } Proof;
typedef struct { float odds, total; int visits; const Proof *proof; } Edge;
typedef struct { uint64_t key; float total; int visits, first, picks; const Proof *proof; } Node;  /* unused with no picks */
typedef struct { Node *node; Edge *edge; int seat; num guesses; } Descent;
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
    num guesses;  /* in this playout: outcomes of chance, and picks outside the tree */
    int worlds, nodes, edges, proofs, depth, in_tree;
    const Proof *proof;  /* that this playout has run into */
    State untried;
    World *world[MOST_WORLDS];
    Return returns[RW_PLAYERS];
    Descent path[TREE_DEPTH];
    Node *node;
    Edge *edge;
    Proof *proven;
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
    expert->guesses++;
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
    t->m->listener = overhear;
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
        if (edge->proof) promise = edge->proof->utility[expert->t->seat];
        if (!at || promise > most) most = promise, best = at;
    }
    return best;
}

/* The place of a pick that ends the game with this seat alone winning, or -1. */
static int winning_pick(Expert *expert) {
    Table *t = expert->t;
    Machine *m = t->m;
    if (t->picks > MOST_TRIED || t->action < 0 || t->parameter != last_parameter(t) || rw_picks[t->parameter].form != RW_ONE) return -1;
    const uint64_t path_key = expert->path_key;
    const num guesses = expert->guesses;
    int found = -1;
    rw_copy(&expert->untried, &m->s);
    m->listener = NULL, m->before_chance = NULL;
    for (int at = 0; found < 0 && at < t->picks; at++) {
        rw_set_number(&m->s, rw_picks[t->parameter].slot, t->pick[at].item);
        const int is_over = rw_sites[rw_answer(m, t->site, t->action)].kind == RW_FINISH;
        if (is_over && expert->guesses == guesses && rw_winners(m) == 1u << t->seat) found = at;
        expert->path_key = path_key, expert->guesses = guesses;
        rw_copy(&m->s, &expert->untried);
    }
    m->listener = overhear, m->before_chance = enter_chance_lane;
    return found;
}

static int choose_beyond_tree(Expert *expert) {
    expert->in_tree = 0, expert->guesses++;
    return choose_in_playout(expert);
}

static void add_node(Expert *expert, Node *node) {
    Table *t = expert->t;
    const double doubt = expert->tuning.doubt;
    picks_judge(t, expert->network, 1);
    *node = (Node){expert->path_key, 0, 0, expert->edges, t->picks};
    for (int at = 0; at < t->picks; at++)
        expert->edge[expert->edges++] = (Edge){(float)((1 - doubt) * t->odds[at] + doubt / t->picks)};
    expert->nodes++;
}

/* A playout adds the picks of one decision to the tree, and then leaves it. */
static int choose_as_expert(Table *t, const Policy *policy) {
    Expert *expert = policy->own;
    if (expert->proof) return 0;
    if (!expert->in_tree) return choose_beyond_tree(expert);
    Node *node = expert->node + expert->path_key % TREE_NODES;
    while (node->picks && node->key != expert->path_key) node = expert->node + (node - expert->node + 1) % TREE_NODES;
    const int has_room = node->picks ? node->picks == t->picks
                                     : 2 * expert->nodes < TREE_NODES && expert->edges + t->picks <= TREE_EDGES;
    if (!has_room || expert->depth == TREE_DEPTH) return choose_beyond_tree(expert);
    if (node->proof) return expert->proof = node->proof, 0;
    int place = node->visits ? most_promising(expert, node) : winning_pick(expert);
    if (!node->visits) expert->in_tree = -1;
    if (place < 0) place = choose_in_playout(expert);
    if (!node->picks) add_node(expert, node);
    expert->path[expert->depth++] = (Descent){node, expert->edge + node->first + place, t->seat, expert->guesses};
    expert->path_key = rw_word(expert->path_key, (uint64_t)place);
    return place;
}

/* What the seat at a node can make sure of, once the pick that it has just made is proved. */
static const Proof *best_proof(const Expert *expert, const Descent *step) {
    const Proof *best = step->edge->proof;
    const Edge *edges = expert->edge + step->node->first;
    if (best->winners == 1u << step->seat) return best;
    for (const Edge *edge = edges; edge < edges + step->node->picks; edge++) {
        if (!edge->proof) return NULL;
        if (edge->proof->utility[step->seat] > best->utility[step->seat]) best = edge->proof;
    }
    return best;
}

/* Carries a proof up the path, as far as nothing was guessed. Gives it if it reaches the root. */
static const Proof *back_up_proof(Expert *expert, const Proof *proof, num guesses) {
    for (const Descent *step = expert->path + expert->depth; proof && step-- > expert->path;) {
        if (step->guesses != guesses) return NULL;
        step->edge->proof = proof;
        proof = step->node->proof = best_proof(expert, step);
    }
    return guesses ? NULL : proof;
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
        if (expert->proof) return GAME_OVER;
        if (expert->in_tree < 0) expert->in_tree = 0;
        made += t->network != NULL;
        if (t->decisions >= task->longest || (own->rest < rest && made >= task->horizon)) return GAME_CUT;
    }
    return GAME_OVER;
}

/* Gives the searching seat's reward, or NaN if a rule has failed. Says whether that is proved. */
static double playout(Expert *expert, const World *world, const num *answer, uint64_t name, char *is_proved) {
    Table *t = expert->t;
    Proof end = {{0}};
    expert->playouts++;
    expert->depth = 0, expert->in_tree = (int)expert->task.grows_tree, expert->path_key = name;
    expert->guesses = 0, expert->proof = NULL, t->m->before_chance = enter_chance_lane;
    for (int seat = 0; seat < RW_PLAYERS; seat++) expert->returns[seat] = (Return){0, 1};
    enter_world(expert, world);
    const int outcome = play_on(expert, answer);
    if (expert->proof) end = *expert->proof;
    else if (!table_utilities(t, expert->network, outcome, end.utility)) return __builtin_nan("");
    const int is_last = expert->depth && expert->path[expert->depth - 1].guesses == expert->guesses;
    if (outcome == GAME_OVER && !expert->proof && is_last && expert->proofs < TREE_PROOFS) {
        num scores[RW_PLAYERS];
        table_results(t, rw_score, scores, &end.winners);
        expert->proven[expert->proofs] = end;
        expert->proof = &expert->proven[expert->proofs++];
    }
    for (int seat = 0; !expert->proof && seat < RW_PLAYERS; seat++) {
        const Return *each = &expert->returns[seat];
        end.utility[seat] = (float)(each->sum + each->rest * (outcome == GAME_CUT && each->is_valued ? each->last : end.utility[seat]));
    }
    for (const Descent *step = expert->path; step < expert->path + expert->depth; step++) {
        step->node->visits++, step->node->total += end.utility[step->seat];
        step->edge->visits++, step->edge->total += end.utility[step->seat];
    }
    const Proof *proof = back_up_proof(expert, expert->proof, expert->guesses);
    *is_proved = proof != NULL;
    return (proof ? proof : &end)->utility[expert->task.seat];
}

/* Calls from Python */

RW_EXPORT void expert_close(Expert *expert) {
    Machine *m = expert->t->m;
    m->before_chance = NULL, m->after_chance = NULL;
    while (expert->worlds) free(expert->world[--expert->worlds]);
    free(expert->node), free(expert->edge), free(expert->proven), free(expert);
}

RW_EXPORT Expert *expert_open(Table *t, const Network *network, const Task *task, const Tuning *tuning, uint64_t key) {
    Expert *expert = calloc(1, sizeof(Expert) + (size_t)(1 + task->streams + RW_SITES * RW_PLAYERS) * sizeof(Lane));
    if (!expert) return NULL;
    expert->t = t, expert->network = network, expert->task = *task, expert->tuning = *tuning, expert->key = key;
    expert->replay.seat = (int)task->seat;
    t->m->owner = expert;
    if (!task->grows_tree) return expert;
    expert->node = calloc(TREE_NODES, sizeof(Node)), expert->edge = malloc(TREE_EDGES * sizeof(Edge));
    expert->proven = malloc(TREE_PROOFS * sizeof(Proof));
    return expert->node && expert->edge && expert->proven ? expert : (expert_close(expert), NULL);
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
    t->m->before_chance = enter_chance_lane, t->m->after_chance = note_chance;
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
RW_EXPORT void expert_round(Expert *expert, num round, int world, const num *const *answers, const num *names, int count,
                            double *rewards, char *are_proved) {
    expert->round_key = rw_word(expert->key, (uint64_t)round);
    for (int at = 0; at < count; at++)
        rewards[at] = playout(expert, expert->world[world], answers[at], rw_word(0, (uint64_t)names[at]), are_proved + at);
}

/* Answering decisions one at a time, for code that is built together with a game, such as a search.

   rw_run(m, label) resolves chance from m->random, runs secret blocks seat after seat, and answers
   up to m->decisions decisions at random. It gives the site where it stopped: a decision or the end.
   It also stops at a decision once m->fuel is below 0. A label is RW_START or RW_AT(site).
   Whatever runs rules may fail, which comes back to the caller's `if (RW_FAILED(m))`. */

static inline const RwAction *rw_action(int site, int action) {
    return &rw_actions[rw_sites[site].first_action + action];
}

static inline int rw_seat(Machine *m, int site) { return (int)rw_number(&m->s, rw_sites[site].seat_slot); }

/* Plays an action with the parameters that are now in their slots, and runs on. */
static inline int rw_answer(Machine *m, int site, int action) {
    const RwAction *chosen = rw_action(site, action);
    if (chosen->target < 0) rw_fail(m, chosen->fault);
    return rw_run(m, chosen->target);
}

/* Asks the rules something without counting it towards the game's limit on work. */
#define RW_ASK(m, question)           \
    num work = RW_WORK_DONE(m);       \
    RW_WORK_DONE(m) = 0;              \
    num answer = question;            \
    RW_WORK_DONE(m) = work;           \
    return answer

/* The action's conditions that need no parameter. */
static inline int rw_open(Machine *m, int site, int action) {
    if (action == rw_sites[site].actions) return rw_sites[site].may_pass;
    RW_ASK(m, ask_open(m, rw_sites[site].first_action + action));
}

/* Whether the action is legal with the parameters that are now in their slots. */
static inline int rw_legal(Machine *m, int site, int action) {
    if (action == rw_sites[site].actions) return rw_sites[site].may_pass;
    RW_ASK(m, ask_legal(m, rw_sites[site].first_action + action));
}

/* A parameter's options, given the earlier parameters, and before its `if`. */
static inline num rw_options(Machine *m, int site, int action, int pick, num *out) {
    RW_ASK(m, ask_options(m, rw_action(site, action)->first_pick + pick, out));
}

/* The conditions that can be judged once this parameter is set. */
static inline int rw_accepts(Machine *m, int site, int action, int pick) {
    RW_ASK(m, ask_accepts(m, rw_action(site, action)->first_pick + pick));
}

/* Strategies and measures are numbered in the order of the playbook. There are RW_STRATEGIES and
   RW_MEASURES of them, which is none unless the code was built from `Engine.playbook.program`. */

/* As rw_sample: gives an action (or `actions`, for a pass) and leaves its parameters in their slots.
   Gives -1 if the strategy leaves this decision to its fallback. Ties draw on m->random. */
static inline int rw_prefers(Machine *m, int strategy, int site) {
    RW_ASK(m, ask_prefers(m, strategy * RW_SITES + site) - 1);
}

static inline num rw_measure(Machine *m, int measure, int seat) { RW_ASK(m, ask_measure(m, measure, seat)); }

/* The network's inputs: what the deciding seat sees and remembers, with seats counted from its own.

   A feature is a hash of where something is and what is there. Whatever mentions a member is also
   noted as a fact about that member, and an option is described by the facts about it.

   A member that the decision is about, such as the port ahead or the card to be filed, has a role.
   The cells that it and its neighbours index are also described by that role, so that what is
   learned of one place holds for all. */

enum { AT_SEAT = 1, AT_SITE, AT_STORE, AT_MEMORY, AT_COLLECTED, AT_LOCAL, AT_RECENT, AT_CHOICE, AT_SHOWN, AT_DRAFT, AT_PICK, AT_WORDS };
enum { AS_AMOUNT = -100, AS_SIZE, AS_NONE, AS_DONE, AS_RANK, AS_NEAR, AS_TOP, AS_INDEX, AS_COPIES, AS_TRAIT };

#define LARGE_STORE 16  /* cells; those of a larger one are described more briefly */
#define FEW_MEMBERS 8   /* a fact tells apart the cells that so many index, and no more */
#define FACTS_USED 32

/* Asks the rules something, and leaves the game's count of work and its chance as they were. */
static num ask(Table *t, num (*question)(Machine *, int), int about) {
    Machine *m = t->m;
    num work = RW_WORK_DONE(m);
    uint64_t random = m->random;
    RW_WORK_DONE(m) = 0;
    m->random = t->random;
    num answer = question(m, about);
    t->work += 1 + RW_WORK_DONE(m) / 32;
    RW_WORK_DONE(m) = work;
    m->random = random;
    return answer;
}

static inline uint32_t at_(uint32_t place, num detail) {
    return (uint32_t)(rw_mix(place * RW_GOLDEN + (uint64_t)detail) >> 32);
}

static inline int row_of(Table *t, uint32_t key, int sort) {
    key = (key & ~7u) | KEY_IN_USE | (uint32_t)sort;
    Entry entry = t->network->index[net_place(t->network, key)];
    Unknown *unknown = t->unknown;
    if (RW_RARE(!entry.key) && unknown && unknown->count < NET_UNKNOWN) unknown->key[unknown->count++] = key;
    return entry.key ? entry.row : -1;
}

static void input(Table *t, uint32_t key, int sort, float x) {
    int row = row_of(t, key, sort);
    if (row >= 0 && t->inputs < NET_INPUTS) t->input[t->inputs++] = (Term){row, x};
}

/* Exact up to 24, and then four to each doubling. */
static inline num bucket(num value) {
    num size = value < 0 ? -value : value;
    if (size <= 24) return value;
    int twos = 63 - __builtin_clzll((uint64_t)size);
    return (value < 0 ? -1 : 1) * (8 + 4 * twos + (size >> (twos - 2) & 3));
}

/* In proportion up to 32, and then growing ever more slowly. */
static inline float amount(num value) {
    float size = (float)(value < 0 ? -value : value);
    if (size > 32) size = 128 * __builtin_sqrtf(__builtin_sqrtf(size / 32)) - 96;
    return value < 0 ? -size : size;
}

static void input_number(Table *t, uint32_t place, num value) {
    input(t, at_(place, bucket(value)), 0, 1);
    if (value) input(t, at_(place, AS_AMOUNT), KEY_IS_AMOUNT, amount(value));
}

static inline int is_member(int kind, num value) { return (uint64_t)value < (uint64_t)kinds[kind].members; }

static inline num relative(const Table *t, int kind, num value) {
    if (kinds[kind].form != KIND_PLAYER || value == RW_NONE) return value;
    return value >= t->seat ? value - t->seat : value + RW_PLAYERS - t->seat;
}

static inline int is_wanted(const Table *t, int kind) { return site_infos[t->site].kinds >> (kind & 63) & 1; }

static inline void fact(Table *t, int kind, num member, uint32_t key, float x) {
    if (!is_wanted(t, kind) || !is_member(kind, member) || t->facts == MOST_FACTS) return;
    int *first = &t->first_fact[t->fact_member[t->facts] = kinds[kind].first + (int)member];
    if (*first >= t->shared_facts && t->fact[*first].key == key) return (void)(t->fact[*first].x += t->fact[*first].x < 32 ? x : 0);
    t->fact[t->facts] = (Fact){key, x, *first};
    *first = t->facts++;
}

/* Facts count from 1. */
static void drop_facts(Table *t, int kept) {
    while (t->facts > kept) {
        t->facts--;
        t->first_fact[t->fact_member[t->facts]] = t->fact[t->facts].next;
    }
    t->facts = kept;
}

static inline num trait_of(int kind, num member, int trait) { return kinds[kind].trait[member * kinds[kind].traits + trait]; }

/* `place` names an input, and `topic` the fact. */
static void input_about(Table *t, uint32_t place, uint32_t topic, int kind, num value, int has_traits) {
    if (value == RW_NONE) return input(t, at_(place, AS_NONE), 0, 1);
    if (kinds[kind].form == KIND_NUMBER) return input_number(t, place, value);
    input(t, at_(place, relative(t, kind, value)), 0, 1);
    fact(t, kind, value, topic, 1);
    for (int i = 0; has_traits && is_member(kind, value) && i < kinds[kind].traits; i++) {
        num trait = trait_of(kind, value, i);
        if (trait == RW_NONE) continue;
        if (kinds[kind].trait_kind[i] != LEARN_NUMBER) input_about(t, at_(place, AS_TRAIT + i), at_(topic, AS_TRAIT + i), kinds[kind].trait_kind[i], trait, 0);
        else if (trait) input(t, at_(place, AS_TRAIT + i), KEY_IS_AMOUNT, amount(trait));
    }
}

static inline void input_value(Table *t, uint32_t place, int kind, num value, int has_traits) {
    input_about(t, place, place, kind, value, has_traits);
}

/* Counts some copies of a member into t->copies. `met` lists the `n` members so far; gives how many now. */
static inline int add_copies(Table *t, int kind, num member, int copies, int *met, int n) {
    if (!is_member(kind, member)) return n;
    int *count = &t->copies[kinds[kind].first + member];
    met[n] = (int)member;
    n += !*count;
    *count += copies;
    return n;
}

/* How many there are of each member that was met. With few members, each count is also a feature of
   its own. Moves the counts from t->copies to `counts`. */
static void input_counts(Table *t, uint32_t place, uint32_t topic, int kind, const int *met, int n, int *counts) {
    int *copies = t->copies + kinds[kind].first;
    for (int i = 0; i < n; i++) {
        int count = counts[i] = copies[met[i]];
        uint32_t key = at_(place, relative(t, kind, met[i]));
        copies[met[i]] = 0;
        input(t, key, KEY_IS_AMOUNT, amount(count));
        if (kinds[kind].members <= FEW_MEMBERS) input(t, at_(key, bucket(count)), 0, 1);
        fact(t, kind, met[i], topic, amount(count));
    }
}

/* The `n` members in t->met[0], and the totals of their attributes. */
static void input_met(Table *t, uint32_t place, uint32_t topic, int kind, int n, int has_traits) {
    const int *met = t->met[0], *counts = t->counts[0];
    input_counts(t, place, topic, kind, met, n, t->counts[0]);
    for (int i = 0; n && has_traits && i < kinds[kind].traits; i++) {
        int of = kinds[kind].trait_kind[i], traits = 0;
        num total = 0;
        for (int at = 0; at < n; at++) {
            num trait = trait_of(kind, met[at], i);
            if (of != LEARN_NUMBER) traits = add_copies(t, of, trait, counts[at], t->met[1], traits);
            else if (trait != RW_NONE) total += trait * counts[at];
        }
        if (traits) input_counts(t, at_(place, AS_TRAIT + i), at_(topic, AS_TRAIT + i), of, t->met[1], traits, t->counts[1]);
        if (total) input(t, at_(place, AS_TRAIT + i), KEY_IS_AMOUNT, amount(total));
    }
}

/* Some things in no order. */
static void input_items(Table *t, uint32_t place, uint32_t topic, int kind, const num *items, num n, int has_traits) {
    int met = 0;
    for (num i = 0; kinds[kind].form == KIND_NUMBER && i < n && i < 4; i++) input_value(t, at_(place, i), kind, items[i], 0);
    for (num i = 0; i < n; i++) met = add_copies(t, kind, items[i], 1, t->met[0], met);
    input_met(t, place, topic, kind, met, has_traits);
}

static void input_list(Table *t, uint32_t place, int kind, const num *items, num n) {
    input_number(t, at_(place, AS_SIZE), n);
    input_items(t, place, place, kind, items, n, 1);
}

/* Roles */

static void give_role(Table *t, uint32_t role, int kind, num member) {
    const KindInfo *info = &kinds[kind];
    if (info->form != KIND_MEMBERS || !is_member(kind, member) || t->roles == MOST_ROLES) return;
    t->role[t->roles++] = (Role){role, kind, (int)member};
    for (int at = info->near ? info->near_start[member] : 0; info->near && at < info->near_start[member + 1]; at++)
        fact(t, kind, info->near[at], at_(role, AS_NEAR), 1);
}

/* Stores */

/* Other seats' branches of a secret block have already run, but what they changed is not yet seen. */
static inline const State *state_seen(const Table *t, int slot) {
    if (t->branch < 0) return &t->m->s;
    const RwHolder *holder = rw_holder(slot);
    const num *now = rw_cell(&t->m->s, slot), *before = rw_cell(&t->branch_entry, slot);
    size_t size = holder->room && !holder->read ? (size_t)(1 + *now) * sizeof(num) : holder->size;
    return __builtin_memcmp(now, before, size) ? &t->m->s : &t->entry;
}

static num read_cell(Table *t, const StoreInfo *store, int cell) {
    num n = 0;
    for (int part = 0; part < (store->shape == SHAPE_DECK ? 3 : 1); part++) {
        int slot = store->slot + part * store->cells + cell;
        n += rw_get(state_seen(t, slot), slot, t->items + n);
    }
    return n;
}

/* A cell's number, with seats counted from the deciding one. Also gives its indexes. */
static inline num turned(const Table *t, const StoreInfo *store, int cell, num *index) {
    num found = 0, stride = 1;
    for (int i = store->indexes; i--;) {
        int size = kinds[store->index_kind[i]].members;
        index[i] = i ? cell % size : cell;
        if (i) cell /= size;
        found += stride * relative(t, store->index_kind[i], index[i]);
        stride *= size;
    }
    return found;
}

static num list_viewers(Table *t, const StoreInfo *store, int cell) {
    num index[LEARN_INDEXES], work = RW_WORK_DONE(t->m);
    turned(t, store, cell, index);
    RW_WORK_DONE(t->m) = 0;
    num n = ask_viewers(t->m, (int)(store - stores), index, t->viewers);
    RW_WORK_DONE(t->m) = work;
    return n;
}

/* What a cell holds is a fact about each member that indexes it. */
static void facts_of_cell(Table *t, const StoreInfo *store, const num *index, const num *items, num n) {
    for (int i = 0; i < store->indexes; i++) {
        int kind = store->index_kind[i];
        if (!is_wanted(t, kind)) continue;
        uint32_t key = at_(at_(AT_STORE, store - stores), AS_INDEX - 100 * i);
        for (int other = 0; other < store->indexes; other++)
            if (other != i) key = at_(key, relative(t, store->index_kind[other], index[other]));
        if (store->shape == SHAPE_VARIABLE && store->kind == LEARN_NUMBER && *items != RW_NONE)
            fact(t, kind, index[i], key, amount(*items));
        else if (store->shape == SHAPE_VARIABLE || (store->shape == SHAPE_SLOT && items))
            fact(t, kind, index[i], at_(key, relative(t, store->kind, *items)), 1);
        else {
            fact(t, kind, index[i], key, amount(n));
            for (num at = 0; items && n <= 3 && at < n; at++) fact(t, kind, index[i], at_(key, relative(t, store->kind, items[at])), 1);
        }
    }
}

static void input_recalled(Table *t, uint32_t place, uint32_t topic, const StoreInfo *store, const int32_t *known, const num *index) {
    int met = 0;
    if (!known || !known[0]) return;
    for (int piece = 0; store->shape != SHAPE_VARIABLE && piece < kinds[store->kind].members; piece++)
        if (known[1 + piece]) met = add_copies(t, store->kind, piece, known[1 + piece], t->met[0], met);
    if (store->shape > SHAPE_SLOT) return input_met(t, place, topic, store->kind, met, 0);
    for (int i = 0; i < met; i++) t->copies[kinds[store->kind].first + t->met[0][i]] = 0;
    t->items[0] = store->shape == SHAPE_VARIABLE ? known[1] : t->met[0][0];
    input_about(t, place, topic, store->kind, t->items[0], 1);
    facts_of_cell(t, store, index, t->items, 1);
}

/* A cell's name, by those of its indexes that have few members, but for index `without`. */
static uint32_t topic_of(const Table *t, uint32_t name, const StoreInfo *store, const num *index, int without) {
    for (int i = 0; i < store->indexes; i++) {
        int kind = store->index_kind[i];
        if (i != without && (kind == LEARN_PLAYER || kinds[kind].members <= FEW_MEMBERS)) name = at_(name, relative(t, kind, index[i]));
    }
    return name;
}

static int is_near(int kind, int member, num other) {
    const KindInfo *info = &kinds[kind];
    for (int at = info->near ? info->near_start[member] : 0; info->near && at < info->near_start[member + 1]; at++)
        if (info->near[at] == other) return 1;
    return 0;
}

/* The `n` things in t->items, by the role of whatever indexes their cell, or lies next to that. */
static void input_by_role(Table *t, const StoreInfo *store, const num *index, num n) {
    for (const Role *role = t->role; role < t->role + t->roles; role++)
        for (int i = 0; i < store->indexes; i++) {
            if (store->index_kind[i] != role->kind) continue;
            int is_own = index[i] == role->member;
            if (!is_own && !is_near(role->kind, role->member, index[i])) continue;
            uint32_t place = topic_of(t, at_(at_(role->name, store - stores), is_own ? AS_INDEX - 100 * i : AS_NEAR), store, index, i);
            if (store->shape == SHAPE_VARIABLE || store->shape == SHAPE_SLOT) input_value(t, place, store->kind, t->items[0], is_own);
            else input_items(t, place, place, store->kind, t->items, n, 0);
        }
}

static void input_store(Table *t, const StoreInfo *store) {
    uint32_t whole = at_(AT_STORE, store - stores);
    int has_traits = store->cells <= LARGE_STORE;
    t->work += 1 + store->cells / 4;
    for (int cell = 0; cell < store->cells; cell++) {
        RwValue viewers = {t->viewers, store->sight == SEEN_BY_RULE ? list_viewers(t, store, cell) : 0};
        int is_seen = sees(t->seat, store, cell, viewers);
        num n = 1, index[LEARN_INDEXES];
        if (is_seen && store->shape == SHAPE_VARIABLE) {
            if ((t->items[0] = rw_number(state_seen(t, store->slot + cell), store->slot + cell)) == store->blank) continue;
        } else if (is_seen || (store->shape >= SHAPE_SLOT && !store->is_screened)) {
            if (!(n = read_cell(t, store, cell))) continue;
        }
        uint32_t place = at_(whole, turned(t, store, cell, index)), topic = topic_of(t, whole, store, index, -1);
        if (!is_seen) {
            if (store->shape >= SHAPE_SLOT && !store->is_screened) {
                input_number(t, at_(place, AS_SIZE), n);
                facts_of_cell(t, store, index, NULL, n);
            }
            input_recalled(t, at_(place, AT_MEMORY), at_(topic, AT_MEMORY), store, remembered(&t->memory[t->seat], store, cell), index);
            continue;
        }
        if (store->shape == SHAPE_DECK && !store->is_in_order) {
            list_sort(t->options, t->items, n);
            list_copy(t->items, t->options, n);
        }
        facts_of_cell(t, store, index, t->items, n);
        input_by_role(t, store, index, n);
        if (store->shape == SHAPE_VARIABLE || store->shape == SHAPE_SLOT) {
            input_about(t, place, topic, store->kind, t->items[0], has_traits);
            if (!store->indexes) give_role(t, place, store->kind, t->items[0]);
            continue;
        }
        if (store->is_in_order) input_about(t, at_(place, AS_TOP), at_(topic, AS_TOP), store->kind, t->items[0], 1);
        input_number(t, at_(place, AS_SIZE), n);
        input_items(t, place, topic, store->kind, t->items, n, has_traits);
    }
}

static void input_subject(Table *t, uint32_t place, int kind, num value) {
    input_value(t, place, kind, value, 1);
    give_role(t, place, kind, value);
}

/* The names that the phases in progress still hold, such as the card that was led. */
static void input_frame(Table *t, const Frame *frame, int depth) {
    input(t, at_(AT_SITE, frame->name), 0, 1);
    for (const LocalInfo *local = frame->locals; local < frame->locals + frame->count; local++) {
        num n = rw_get(&t->m->s, local->slot, t->items);
        const Frame *caller = local->name < 0 ? caller_at(t->items[0]) : NULL;
        if (caller && depth < 8) input_frame(t, caller, depth + 1);
        if (local->name < 0) continue;
        if (local->is_list) input_list(t, at_(AT_LOCAL, local->name), local->kind, t->items, n);
        else input_subject(t, at_(AT_LOCAL, local->name), local->kind, t->items[0]);
    }
}

static void input_heard(Table *t, uint32_t place, const Heard *heard) {
    if (!heard->name) return;
    input(t, place = at_(place, heard->name), 0, 1);
    for (int i = 0; i < heard->parts; i++)
        input_value(t, at_(place, heard->part[i].place), heard->part[i].kind, heard->part[i].value, 0);
}

static void input_memory(Table *t, const Memory *memory) {
    for (int age = 0; age < RECENT && memory->recent[age].name; age++) {
        num seat = relative(t, LEARN_PLAYER, memory->recent[age].seat);
        input(t, at_(at_(AT_RECENT, age * RW_PLAYERS + seat), memory->recent[age].name), 0, 1);
    }
    for (int age = 0; age < 3; age++) input_heard(t, at_(AT_SHOWN, age), &memory->shown[age]);
    for (int seat = 0; seat < RW_PLAYERS; seat++) {
        num turn = relative(t, LEARN_PLAYER, seat);
        for (int age = 0; age < (RW_PLAYERS <= 2 ? 2 : 1); age++) input_heard(t, at_(AT_CHOICE, 2 * turn + age), &memory->chose[seat][age]);
        for (int kind = 0; kind < LEARN_KINDS; kind++) {
            if (!kinds[kind].is_collected) continue;
            const int16_t *collected = memory->collected[seat] + kinds[kind].first;
            uint32_t place = at_(at_(AT_COLLECTED, kind), turn);
            int met = 0;
            for (int piece = 0; piece < kinds[kind].members; piece++)
                if (collected[piece]) met = add_copies(t, kind, piece, collected[piece], t->met[0], met);
            input_met(t, place, place, kind, met, 1);
        }
    }
}

/* The inputs that all the picks of this decision share. */
static void input_position(Table *t) {
    drop_facts(t, 1);
    t->inputs = t->roles = 0;
    t->shared_facts = 1;
    input(t, at_(AT_SEAT, t->seat), 0, 1);
    input_frame(t, &site_infos[t->site].frame, 0);
    for (const Mention *mention = site_infos[t->site].prompt; mention->name; mention++)
        input_subject(t, at_(AT_WORDS, mention->name), mention->kind, ask(t, ask_mentioned, mention->function));
    input_memory(t, &t->memory[t->seat]);
    for (int is_indexed = 0; is_indexed < 2; is_indexed++)  /* the others give roles, so they come first */
        for (const StoreInfo *store = stores; store < stores + LEARN_STORES; store++)
            if (store->slot >= 0 && !!store->indexes == is_indexed) input_store(t, store);
    if (t->inputs > NET_INPUTS - 256) t->inputs = NET_INPUTS - 256;  /* room for the half-made answer */
    t->query.shared_count = t->inputs;
    t->shared_facts = t->facts;
}

/* The half-made answer. */
static void input_draft(Table *t) {
    drop_facts(t, t->shared_facts);
    t->inputs = t->query.shared_count;
    if (t->action < 0) return;
    for (int at = rw_action(t->site, t->action)->first_pick; at <= t->parameter; at++) {
        uint32_t place = at_(AT_DRAFT, pick_infos[at].name);
        if (at == t->parameter) input(t, place, 0, 1);
        num n = at == t->parameter ? list_sort(t->items, t->chosen, t->chosen_count) : rw_get(&t->m->s, rw_picks[at].slot, t->items);
        if (rw_picks[at].form != RW_ONE) input_list(t, place, pick_infos[at].kind, t->items, n);
        else if (n) input_value(t, place, pick_infos[at].kind, t->items[0], 1);
    }
}

/* Picks */

static void term(Table *t, uint32_t key, float x) {
    int row = row_of(t, key, KEY_OF_PICK);
    if (row < 0 || t->terms == NET_TERMS) return;
    int32_t *place = &t->row_place[row];
    if (*place >= t->query.row_count || t->row[*place] != row) t->row[*place = t->query.row_count++] = row;
    t->term[t->terms++] = (Term){*place, x};
}

static void terms_of_facts(Table *t, uint32_t place, int kind, num member, int most) {
    for (int at = t->first_fact[kinds[kind].first + member]; at && most--; at = t->fact[at].next)
        term(t, at_(place, t->fact[at].key), t->fact[at].x);
}

static void terms_of_item(Table *t, uint32_t place, int kind, num item, int rank) {
    const KindInfo *info = &kinds[kind];
    if (info->form == KIND_NUMBER) {
        term(t, at_(place, bucket(item)), 1);
        term(t, at_(place, AS_AMOUNT), amount(item));
        term(t, at_(at_(place, AS_RANK), rank == t->picks - 1 ? -1 : rank < 6 ? rank : 6), 1);
        return;
    }
    term(t, at_(place, relative(t, kind, item)), 1);
    if (!is_member(kind, item)) return;
    terms_of_facts(t, place, kind, item, FACTS_USED);
    for (int i = 0; i < info->traits; i++) {
        num trait = trait_of(kind, item, i);
        uint32_t key = at_(place, AS_TRAIT + i);
        if (info->trait_kind[i] == LEARN_NUMBER) {
            if (trait && trait != RW_NONE) term(t, key, amount(trait));
        } else if (is_member(info->trait_kind[i], trait)) {
            term(t, at_(key, relative(t, info->trait_kind[i], trait)), 1);
            terms_of_facts(t, key, info->trait_kind[i], trait, 4);
        }
    }
    for (int at = info->near ? info->near_start[item] : 0; info->near && at < info->near_start[item + 1]; at++)
        terms_of_facts(t, at_(place, AS_NEAR), kind, info->near[at], 2);
}

/* The numbers in an option's label, such as its price, which a person would be shown. */
static void terms_of_label(Table *t, const Mention *mention) {
    for (; mention->name; mention++) {
        num value = ask(t, ask_mentioned, mention->function);
        term(t, at_(at_(AT_WORDS, mention->name), bucket(value == RW_NONE ? 0 : value)), 1);
        if (value && value != RW_NONE) term(t, at_(at_(AT_WORDS, mention->name), AS_AMOUNT), amount(value));
    }
}

/* Describes the picks that are listed. `network` says which features have rows. */
static const Query *describe(Table *t, const Network *network) {
    Query *query = &t->query;
    if (t->network != network) {
        t->network = network;
        input_position(t);
        network->sum(network, t->input, t->inputs, t->sum);
    }
    input_draft(t);
    *query = (Query){query->shared_count, t->inputs - query->shared_count, 0, t->picks,
                     t->input, t->input + query->shared_count, t->term, t->row, t->end};
    t->terms = 0;
    for (int at = 0; at < t->picks; at++) {
        const Pick *pick = &t->pick[at];
        const ActionInfo *action = &action_infos[rw_sites[t->site].first_action + pick->action];
        uint32_t place = at_(AT_PICK, pick->form == PICK_ACTION ? action->name : pick_infos[pick->parameter].name);
        if (pick->form == PICK_ITEM) terms_of_item(t, place, pick->kind, pick->item, at);
        else term(t, at_(place, AS_DONE), 1);
        if (pick->form == PICK_ACTION) terms_of_label(t, action->label);
        if (pick->form == PICK_ITEM && pick_infos[pick->parameter].label->name) {
            int slot = rw_picks[pick->parameter].slot;
            rw_set_number(&t->m->s, slot, pick->item);
            terms_of_label(t, pick_infos[pick->parameter].label);
        }
        t->end[at] = t->terms;
    }
    return query;
}

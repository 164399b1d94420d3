/* What callers see of a game: its slots, its sites, and playouts. It comes after the generated code. */

static void rw_fail(Machine *m, int fault) {
    m->fault = fault;
    RW_ESCAPE(m);
}

static inline num rw_below(Machine *m, num limit) { return rw_draw(&m->random, limit); }

/* Slots, numbered as in Python. `room` is 0 for a number. An array is stored as its length, then
   its items. */

static inline const RwHolder *rw_holder(int slot) { return &rw_holders[rw_holder_of[slot]]; }

static inline void *rw_cell(const State *s, int slot) {
    const RwHolder *holder = rw_holder(slot);
    return (char *)s + holder->offset + (size_t)(slot - holder->first) * holder->size;
}

static inline int rw_is_list(int slot) { return rw_holder(slot)->room > 0; }
static inline num rw_number(const State *s, int slot) { return *(num *)rw_cell(s, slot); }

static inline void rw_set_number(State *s, int slot, num value) {
    s->known &= ~rw_holder(slot)->spoils;
    *(num *)rw_cell(s, slot) = value;
}

static inline num rw_get(const State *s, int slot, num *out) {
    const RwHolder *holder = rw_holder(slot);
    const num *cell = rw_cell(s, slot);
    if (holder->read) return holder->read(cell, out);
    return holder->room ? list_copy(out, cell + 1, cell[0]) : list_copy(out, cell, 1);
}

/* Gives 0 if the items do not fit. A pile's may come in any order. */
static inline int rw_set(State *s, int slot, const num *items, num n) {
    const RwHolder *holder = rw_holder(slot);
    num *cell = rw_cell(s, slot);
    s->known &= ~holder->spoils;
    if (!holder->room) return n == 1 && list_copy(cell, items, 1);
    if (n > holder->room) return 0;
    if (holder->write) return holder->write(cell, items, n);
    cell[0] = holder->is_pile ? list_sort(cell + 1, items, n) : list_copy(cell + 1, items, n);
    return 1;
}

static inline uint64_t rw_hash(const State *s, int slot, uint64_t hash) {
    const RwHolder *holder = rw_holder(slot);
    const char *cell = rw_cell(s, slot);
    size_t size = holder->room && !holder->read ? (size_t)(*(const num *)cell + 1) * sizeof(num) : holder->size;
    for (size_t at = 0; at < size; at += sizeof(num)) {
        uint64_t word = 0;
        if (size - at >= sizeof word) __builtin_memcpy(&word, cell + at, sizeof word);
        else __builtin_memcpy(&word, cell + at, size - at);
        hash = rw_word(hash, word);
    }
    return hash;
}

/* Packed slots are each a number, or a length and then that many items. */
RW_EXPORT int rw_load(State *s, const num *packed) {
    for (int slot = 0; slot < RW_SLOTS; slot++) {
        num n = rw_is_list(slot) ? *packed++ : 1;
        if (!rw_set(s, slot, packed, n)) return 0;
        packed += n;
    }
    return 1;
}

/* Gives the numbers written, or with no `packed` the numbers needed. */
RW_EXPORT num rw_save(Machine *m, num *packed) {
    num size = 0;
    for (int slot = 0; slot < RW_SLOTS; slot++) {
        int is_list = rw_is_list(slot);
        num n = rw_get(&m->s, slot, packed ? packed + size + is_list : m->spare);
        if (packed && is_list) packed[size] = n;
        size += is_list + n;
    }
    return size;
}

/* Calls from Python. Each gives a site, or RW_FAULTED. */

#define RW_FAULTED (-1)

RW_EXPORT Machine *rw_new(void) { return calloc(1, sizeof(Machine)); }
RW_EXPORT void rw_free(Machine *m) { free(m); }
RW_EXPORT int rw_fault(Machine *m) { return m->fault; }
RW_EXPORT void rw_seed(Machine *m, uint64_t key) { m->random = key; }

/* Plays on from a site. It stops early, at a decision, when the fuel is spent. */
RW_EXPORT int rw_playout(Machine *m, int site, num fuel) {
    m->before_chance = NULL;
    m->decisions = RW_FOREVER;
    m->fuel = fuel;
    if (RW_FAILED(m)) return RW_FAULTED;
    return rw_run(m, RW_AT(site));
}

/* Totals are held as a high and a low half, so that no sum of scores can overflow. */
typedef struct { num game, label, high[RW_PLAYERS], low[RW_PLAYERS]; } RwBatch;

static void rw_batch(Machine *m, const State *fresh, RwBatch *batch, num count, uint64_t key) {
    for (; batch->game < count && m->fuel >= 0; batch->game++, m->fuel -= RW_DECISION_FUEL) {
        if (batch->label < 0) {
            rw_copy(&m->s, fresh);
            m->random = rw_word(key, (uint64_t)batch->game);
        }
        int site = rw_run(m, batch->label < 0 ? RW_START : (int)batch->label);
        batch->label = rw_sites[site].kind == RW_FINISH ? -1 : RW_AT(site);
        if (batch->label >= 0) return;
        for (int seat = 0; seat < RW_PLAYERS; seat++) {
            num score = rw_score(m, seat);
            batch->high[seat] += score >> 32;
            batch->low[seat] += score & 0xFFFFFFFF;
        }
    }
}

/* Plays whole games until `count` are done or the fuel is spent. Called again, it goes on. */
RW_EXPORT int rw_playouts(Machine *m, const State *fresh, RwBatch *batch, num count, uint64_t key, num fuel) {
    m->before_chance = NULL;
    m->decisions = RW_FOREVER;
    m->fuel = fuel;
    if (RW_FAILED(m)) return RW_FAULTED;
    rw_batch(m, fresh, batch, count, key);
    return 0;
}

/* What each seat remembers. It depends only on the events that a View of that seat has, so a bot at a
   real table gets the same from its View. It is a belief and not a proof: what others do in a secret
   block can make it stale. */

static const RwValue UNSEEN = {NULL, -1};

static inline int owner_of(const StoreInfo *store, num cell) {
    return store->owner_stride ? (int)(cell / store->owner_stride % RW_PLAYERS) : -1;
}

static inline int sees(int seat, const StoreInfo *store, num cell, RwValue viewers) {
    if (store->sight == SEEN_BY_OWNER) return owner_of(store, cell) == seat;
    return store->sight == SEEN_BY_ALL || list_find(viewers.items, viewers.n, seat) >= 0;
}

static inline int32_t *remembered(Memory *memory, const StoreInfo *store, num cell) {
    if (store->memory < 0) return NULL;
    return memory->cell + store->memory + cell * (store->shape == SHAPE_VARIABLE ? 2 : 1 + kinds[store->kind].members);
}

static inline void count_piece(int32_t *zone, num piece, int more) {
    if (!zone) return;
    if (more < -zone[1 + piece]) more = -zone[1 + piece];
    zone[0] += more;
    zone[1 + piece] += more;
}

static void forget_zone(int32_t *zone, int members) {
    if (zone && zone[0]) __builtin_memset(zone, 0, (size_t)(1 + members) * sizeof *zone);
}

/* `count` is RW_NONE if the seat cannot tell how many pieces moved. */
static void remember_move(Memory *memory, const NoticeInfo *notice, num start, num end, RwValue pieces, num count) {
    const StoreInfo *source = &stores[notice->source], *target = &stores[notice->target];
    const KindInfo *kind = &kinds[source->kind];
    int32_t *from = remembered(memory, source, start), *to = remembered(memory, target, end);
    int is_all = notice->is_all || (source->shape == SHAPE_SLOT && count == 1);
    if (notice->is_exchange) {  /* the source may have been refilled already */
        forget_zone(to, kind->members);
        from = NULL;
    }
    if (pieces.n < 0) {
        for (int piece = 0; from && from[0] && from != to && piece < kind->members; piece++) {
            int copies = from[1 + piece];
            count_piece(from, piece, is_all || count == RW_NONE ? -copies : -(int)count);
            if (is_all) count_piece(to, piece, copies);
        }
        return;
    }
    int loser = owner_of(source, start), gainer = owner_of(target, end);
    if (is_all) forget_zone(from, kind->members);
    for (num i = 0; i < pieces.n; i++) {
        num piece = pieces.items[i];
        if ((uint64_t)piece >= (uint64_t)kind->members) continue;
        count_piece(from, piece, -1);
        count_piece(to, piece, 1);
        if (!kind->is_collected || loser == gainer) continue;
        if (gainer >= 0) memory->collected[gainer][kind->first + piece]++;
        if (loser >= 0 && memory->collected[loser][kind->first + piece]) memory->collected[loser][kind->first + piece]--;
    }
}

/* A long list is remembered by its length. */
static Heard heard_of(const NoticeInfo *notice, int seat, const RwValue *values) {
    Heard heard = {notice->name, seat};
    for (int place = 0; place < notice->values; place++) {
        RwValue value = values[place];
        if (value.n >= 0 && notice->is_list[place] && heard.parts < MOST_PARTS)
            heard.part[heard.parts++] = (__typeof__(*heard.part)){MOST_HEARD + place, LEARN_NUMBER, value.n};
        for (num i = 0; value.n <= 4 && i < value.n && heard.parts < MOST_PARTS; i++)
            if (value.items[i] != RW_NONE)
                heard.part[heard.parts++] = (__typeof__(*heard.part)){place, notice->kind[place], value.items[i]};
    }
    return heard;
}

/* `values` are the value shown, and then those in its label. */
static void remember_show(Memory *memory, const NoticeInfo *notice, num cell, const RwValue *values) {
    const StoreInfo *store = notice->source < 0 ? NULL : &stores[notice->source];
    int32_t *known = store ? remembered(memory, store, cell) : NULL;
    if (!store) {
        memory->shown[2] = memory->shown[1];
        memory->shown[1] = memory->shown[0];
        memory->shown[0] = heard_of(notice, 0, values);
    } else if (known && store->shape == SHAPE_VARIABLE) {
        known[0] = values->n == 1 && values->items[0] != RW_NONE;
        known[1] = known[0] ? (int32_t)values->items[0] : 0;
    } else if (known) {
        forget_zone(known, kinds[store->kind].members);
        for (num i = 0; i < values->n; i++)
            if ((uint64_t)values->items[i] < (uint64_t)kinds[store->kind].members) count_piece(known, values->items[i], 1);
    }
}

static void remember_choice(Memory *memory, const NoticeInfo *notice, int seat, const Heard *heard) {
    for (int age = RECENT; --age;) memory->recent[age] = memory->recent[age - 1];
    memory->recent[0].name = notice->name;
    memory->recent[0].seat = seat;
    if (notice->is_pass) return;
    memory->chose[seat][1] = memory->chose[seat][0];
    memory->chose[seat][0] = *heard;
}

/* The next three take out what a seat may not know, as machine/views/knowledge.py does. */

static void overhear_move(Table *t, const NoticeInfo *notice, const RwValue *values, int first, int last) {
    const StoreInfo *source = &stores[notice->source], *target = &stores[notice->target];
    num start = *values[0].items, end = *values[1].items;
    int tells = source->shape < SHAPE_BANK || notice->is_named, is_roll = target->shape == SHAPE_DICE;
    int is_uncounted = source->is_screened && (target->is_screened || is_roll);
    for (int seat = first; seat <= last; seat++) {
        int is_seen = (tells && sees(seat, source, start, values[3])) || (!is_roll && sees(seat, target, end, values[4]));
        num count = is_seen || !is_uncounted ? values[2].n : RW_NONE;
        if (count) remember_move(&t->memory[seat], notice, start, end, is_seen ? values[2] : UNSEEN, count);
    }
}

static void overhear_show(Table *t, const NoticeInfo *notice, const RwValue *values, int first, int last) {
    for (int seat = first; seat <= last; seat++)
        if (list_find(values[0].items, values[0].n, seat) >= 0)
            remember_show(&t->memory[seat], notice, *values[1].items, values + 2);
}

static void overhear_choice(Table *t, const NoticeInfo *notice, const RwValue *values, int first, int last) {
    int chooser = (int)*values[0].items;
    RwValue open[MOST_HEARD];
    for (int i = 0; i < notice->values; i++) open[i] = notice->is_secret[i] ? UNSEEN : values[1 + i];
    Heard own = heard_of(notice, chooser, values + 1), told = heard_of(notice, chooser, open);
    for (int seat = first; seat <= last; seat++)
        remember_choice(&t->memory[seat], notice, chooser, seat == chooser ? &own : &told);
}

/* At the start of a secret block, and at the end of each of its branches. */
static void change_branch(Table *t, int site) {
    int is_first = t->branch < 0;
    t->branch = rw_get(&t->m->s, site_infos[site].pending_slot, t->viewers) ? (int)t->viewers[0] : -1;
    if (t->branch < 0) return;
    if (is_first) rw_copy(&t->entry, &t->m->s);
    rw_copy(&t->branch_entry, &t->m->s);
}

static void overhear(Machine *m, int number, const RwValue *values) {
    Table *t = m->audience;
    if (number < 0) return change_branch(t, ~number);
    if (t->on_notice) t->on_notice(t, number, values);
    const NoticeInfo *notice = &notices[number];
    int first = t->branch < 0 ? 0 : t->branch, last = t->branch < 0 ? RW_PLAYERS - 1 : t->branch;
    if (notice->form == NOTICE_MOVE) overhear_move(t, notice, values, first, last);
    else if (notice->form == NOTICE_SHOW) overhear_show(t, notice, values, first, last);
    else if (notice->form == NOTICE_CHOICE) overhear_choice(t, notice, values, first, last);
}

/* What everyone knows before setup. */
static void remember_start(Table *t, const State *fresh) {
    Memory *memory = &t->first_memory;
    for (const StoreInfo *store = stores; store < stores + LEARN_STORES; store++)
        for (int cell = 0; store->shape >= SHAPE_SLOT && store->shape <= SHAPE_DECK && cell < store->cells; cell++) {
            const KindInfo *kind = &kinds[store->kind];
            for (num n = kind->members ? rw_get(fresh, store->slot + cell, t->items) : 0; n--;) {
                count_piece(remembered(memory, store, cell), t->items[n], 1);
                if (kind->is_collected && store->owner_stride) memory->collected[owner_of(store, cell)][kind->first + t->items[n]]++;
            }
        }
}

RW_EXPORT int64_t memory_size(void) { return sizeof(Memory); }

/* Adds a View's events to a memory, or starts one if there are none. An event is a notice's number,
   how many values it has, and each as a length (-1 if unseen) and its items. */
RW_EXPORT void memory_read(Table *t, Memory *memory, const num *events, num size) {
    if (!events) *memory = t->first_memory;
    for (const num *end = events + size; events < end;) {
        int number = (int)*events++, count = (int)*events++;
        const NoticeInfo *notice = &notices[number];
        RwValue values[MOST_HEARD + 1];
        for (int i = 0; i < count; i++) {
            values[i] = (RwValue){events + 1, *events};
            events += 1 + rw_greatest(*events, 0);
        }
        num lead = *values[0].items;
        if (notice->form == NOTICE_MOVE) {
            remember_move(memory, notice, lead, *values[1].items, values[2], values[3].n < 0 ? RW_NONE : *values[3].items);
        } else if (notice->form == NOTICE_SHOW) {
            remember_show(memory, notice, lead, values + 1);
        } else {
            Heard heard = heard_of(notice, (int)lead, values + 1);
            remember_choice(memory, notice, (int)lead, &heard);
        }
    }
}

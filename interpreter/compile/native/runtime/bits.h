/* A bag (a multiset) held as bits; see Packing in native/shapes.py. This is a template: unit.py
   copies it for each packing, with BAG replaced by a name. It first defines BAG_word(member) and
   BAG_field(member), the word and the mask of a member's bits; BAG_member(bit), the reverse; and
   BAG_firsts(word), the lowest bit of each field. Holding n copies sets a field's lowest n bits. */

typedef struct { uint64_t w[BAG_WORDS]; } BAG;
typedef struct { BAG rest; int word; } BAG_cursor;
#define BAG_EACH for (int i = 0; i < BAG_WORDS; i++)

static inline num BAG_length(BAG bag) {
    num n = 0;
    BAG_EACH n += rw_ones(bag.w[i]);
    return n;
}

static inline int BAG_any(BAG bag) {
    uint64_t any = 0;
    BAG_EACH any |= bag.w[i];
    return any != 0;
}

static inline uint64_t BAG_held(const BAG *bag, num item) {
    return (uint64_t)item < BAG_MEMBERS ? bag->w[BAG_word(item)] & BAG_field(item) : 0;
}

static inline int BAG_has(const BAG *bag, num item) { return BAG_held(bag, item) != 0; }

static inline num BAG_count_of(const BAG *bag, num item) {
    return BAG_IS_SET ? BAG_has(bag, item) : rw_ones(BAG_held(bag, item));
}

static inline void BAG_put(BAG *bag, num item) {
    if ((uint64_t)item >= BAG_MEMBERS) return;
    uint64_t *word = &bag->w[BAG_word(item)], field = BAG_field(item);
    *word |= BAG_IS_SET ? field : (*word << 1 | (field & -field)) & field;
}

static inline int BAG_take(BAG *bag, num item) {
    uint64_t held = BAG_held(bag, item);
    if (!held) return 0;
    bag->w[BAG_word(item)] ^= BAG_IS_SET ? held : held & ~(held >> 1);
    return 1;
}

/* Places count from 0, and lie inside the bag. */
static inline num BAG_at(BAG bag, num place) {
    int i = 0;
    for (; i < BAG_WORDS - 1 && place >= rw_ones(bag.w[i]); i++) place -= rw_ones(bag.w[i]);
    return BAG_member(64 * i + __builtin_ctzll(rw_select(bag.w[i], place)));
}

static inline BAG BAG_drop(BAG bag, num place) {
    if (BAG_IS_SET && BAG_WORDS == 1) bag.w[0] ^= rw_select(bag.w[0], place);
    else BAG_take(&bag, BAG_at(bag, place));
    return bag;
}

static inline num BAG_lowest(BAG bag) {
    BAG_EACH if (bag.w[i]) return BAG_member(64 * i + __builtin_ctzll(bag.w[i]));
    return RW_NONE;
}

static inline num BAG_highest(BAG bag) {
    for (int i = BAG_WORDS - 1; i >= 0; i--)
        if (bag.w[i]) return BAG_member(64 * i + 63 - __builtin_clzll(bag.w[i]));
    return RW_NONE;
}

static inline BAG_cursor BAG_start(BAG bag) { return (BAG_cursor){bag, 0}; }

static inline int BAG_next(BAG_cursor *cursor, num *item) {
    while (!cursor->rest.w[0]) {
        if (++cursor->word >= BAG_WORDS) return 0;
        for (int i = 1; i < BAG_WORDS; i++) cursor->rest.w[i - 1] = cursor->rest.w[i];
    }
    *item = BAG_member((BAG_WORDS > 1 ? 64 * cursor->word : 0) + __builtin_ctzll(cursor->rest.w[0]));
    cursor->rest.w[0] &= cursor->rest.w[0] - 1;
    return 1;
}

static inline int BAG_same(BAG a, BAG b) {
    BAG_EACH if (a.w[i] != b.w[i]) return 0;
    return 1;
}

static inline BAG BAG_common(BAG a, BAG b) {
    BAG_EACH a.w[i] &= b.w[i];
    return a;
}

static inline BAG BAG_either(BAG a, BAG b) {
    BAG_EACH a.w[i] |= b.w[i];
    return a;
}

static inline BAG BAG_outside(BAG a, BAG b) {
    BAG_EACH a.w[i] &= ~b.w[i];
    return a;
}

static inline int BAG_covers(BAG a, BAG b) { return !BAG_any(BAG_outside(b, a)); }

static inline BAG BAG_distinct(BAG bag) {
    if (!BAG_IS_SET) BAG_EACH bag.w[i] &= BAG_firsts(i);
    return bag;
}

/* These two shift each member's run of bits: down by the copies removed, or up by those added. */
static inline BAG BAG_without(BAG a, BAG b) {
    if (BAG_IS_SET) return BAG_outside(a, b);
    BAG_EACH for (uint64_t left = b.w[i] & BAG_firsts(i); left; left &= left - 1) {
        uint64_t field = BAG_field(BAG_member(64 * i + __builtin_ctzll(left)));
        a.w[i] = (a.w[i] & ~field) | ((a.w[i] & field) >> 1 >> (rw_ones(b.w[i] & field) - 1) & field);
    }
    return a;
}

static inline BAG BAG_join(BAG a, BAG b) {
    if (BAG_IS_SET) return BAG_either(a, b);
    BAG_EACH for (uint64_t left = b.w[i] & BAG_firsts(i); left; left &= left - 1) {
        uint64_t field = BAG_field(BAG_member(64 * i + __builtin_ctzll(left))), more = b.w[i] & field;
        a.w[i] |= more | ((a.w[i] & field) << 1 << (rw_ones(more) - 1) & field);
    }
    return a;
}

/* If `wanted`, adds all the copies of `item` that `from` has. The bag must have none yet. */
static inline void BAG_put_all(BAG *bag, const BAG *from, num item, int wanted) {
    bag->w[BAG_word(item)] |= BAG_held(from, item) & -(uint64_t)wanted;
}

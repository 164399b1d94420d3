/* A bag held as a count of each member. It is a template, with the same functions as bits.h. */

typedef struct { int16_t n, of[BAG_MEMBERS]; } BAG;
typedef struct { BAG rest; int member, left; } BAG_cursor;
#define BAG_EACH for (int i = 0; i < BAG_MEMBERS; i++)

static inline num BAG_length(BAG bag) { return bag.n; }
static inline int BAG_any(BAG bag) { return bag.n != 0; }

static inline num BAG_count_of(const BAG *bag, num item) {
    return (uint64_t)item < BAG_MEMBERS ? bag->of[item] : 0;
}

static inline int BAG_has(const BAG *bag, num item) { return BAG_count_of(bag, item) != 0; }

/* A bag may hold up to twice its room, until the caller has tested its length. */
static inline void BAG_put_many(BAG *bag, num item, num copies) {
    if ((uint64_t)item >= BAG_MEMBERS) return;
    bag->of[item] += copies;
    bag->n += copies;
}

static inline void BAG_put(BAG *bag, num item) { BAG_put_many(bag, item, 1); }

static inline void BAG_put_all(BAG *bag, const BAG *from, num item, int wanted) {
    BAG_put_many(bag, item, from->of[item] & -wanted);
}

static inline int BAG_take(BAG *bag, num item) {
    if (!BAG_has(bag, item)) return 0;
    BAG_put_many(bag, item, -1);
    return 1;
}

static inline num BAG_at(BAG bag, num place) {
    num item = 0;
    for (int i = 0; i < BAG_MEMBERS - 1; i++) item += (place -= bag.of[i]) >= 0;
    return item;
}

static inline BAG BAG_drop(BAG bag, num place) {
    BAG_take(&bag, BAG_at(bag, place));
    return bag;
}

static inline num BAG_lowest(BAG bag) { return bag.n ? BAG_at(bag, 0) : RW_NONE; }
static inline num BAG_highest(BAG bag) { return bag.n ? BAG_at(bag, bag.n - 1) : RW_NONE; }

static inline BAG_cursor BAG_start(BAG bag) { return (BAG_cursor){bag, -1, 0}; }

static inline int BAG_next(BAG_cursor *cursor, num *item) {
    while (!cursor->left) {
        if (++cursor->member == BAG_MEMBERS) return 0;
        cursor->left = cursor->rest.of[cursor->member];
    }
    cursor->left--;
    *item = cursor->member;
    return 1;
}

static inline int BAG_same(BAG a, BAG b) {
    BAG_EACH if (a.of[i] != b.of[i]) return 0;
    return 1;
}

static inline int BAG_covers(BAG a, BAG b) {
    int covers = 1;
    BAG_EACH covers &= a.of[i] >= b.of[i];
    return covers;
}

#define BAG_BUILD(count) BAG made; made.n = 0; BAG_EACH made.n += made.of[i] = (count); return made
static inline BAG BAG_distinct(BAG a) { BAG_BUILD(a.of[i] != 0); }
static inline BAG BAG_common(BAG a, BAG b) { BAG_BUILD(rw_least(a.of[i], b.of[i])); }
static inline BAG BAG_without(BAG a, BAG b) { BAG_BUILD(rw_greatest(a.of[i] - b.of[i], 0)); }
static inline BAG BAG_join(BAG a, BAG b) { BAG_BUILD(a.of[i] + b.of[i]); }

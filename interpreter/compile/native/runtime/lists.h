/* The operations of model/operations/ on arrays. One that writes to `out` gives the length written. */

static num list_copy(num *out, const num *items, num n) {
    for (num i = 0; i < n; i++) out[i] = items[i];
    return n;
}

static inline num list_find(const num *items, num n, num item) {
    for (num i = 0; i < n; i++)
        if (items[i] == item) return i;
    return -1;
}

static inline num list_position(const num *items, num n, num item) {
    num place = list_find(items, n, item);
    return place < 0 ? RW_NONE : place + 1;
}

static inline int list_same(const num *a, num n, const num *b, num other) {
    if (n != other) return 0;
    for (num i = 0; i < n; i++)
        if (a[i] != b[i]) return 0;
    return 1;
}

static inline int list_precedes(const num *a, num n, const num *b, num other) {
    for (num i = 0; i < n && i < other; i++)
        if (a[i] != b[i]) return a[i] < b[i];
    return n < other;
}

/* Each list in `packed` comes after its length. */
static num list_ranks(num *out, const num *packed, num n) {
    num count = 0;
    for (const num *a = packed; a < packed + n; a += 1 + *a) {
        num rank = 0;
        for (const num *b = packed; b < packed + n; b += 1 + *b)
            rank += list_precedes(b + 1, *b, a + 1, *a);
        out[count++] = rank;
    }
    return count;
}

/* `out` may be `items`. */
static inline num list_drop(num *out, const num *items, num n, num place) {
    num kept = 0;
    for (num i = 0; i < n; i++)
        if (i != place - 1) out[kept++] = items[i];
    return kept;
}

static inline num list_reverse(num *out, const num *items, num n) {
    for (num i = 0; i < n; i++) out[i] = items[n - 1 - i];
    return n;
}

static inline num list_rotate(num *out, const num *items, num n, num start) {
    num cut = list_find(items, n, start);
    for (num i = 0; cut < 0; i++)
        if (i == n || items[i] > start) cut = i == n ? 0 : i;
    for (num i = 0; i < n; i++) out[i] = items[i + cut < n ? i + cut : i + cut - n];
    return n;
}

static num list_distinct(num *out, const num *items, num n) {
    uint64_t seen[4] = {0};
    num kept = 0;
    for (num i = 0; i < n; i++) {
        num item = items[i];
        if ((uint64_t)item < 256) {
            if (seen[item >> 6] & RW_BIT(item)) continue;
            seen[item >> 6] |= RW_BIT(item);
        } else if (list_find(out, kept, item) >= 0) {
            continue;
        }
        out[kept++] = item;
    }
    return kept;
}

static num list_without(num *out, const num *items, num n, const num *unwanted, num count) {
    list_copy(out, items, n);
    for (num i = 0; i < count && n; i++) {
        num place = list_find(out, n, unwanted[i]);
        if (place >= 0) n = list_drop(out, out, n, place + 1);
    }
    return n;
}

static num list_common(num *out, const num *items, num n, const num *stock, num count, num *left) {
    num kept = 0;
    list_copy(left, stock, count);
    for (num i = 0; i < n; i++) {
        num place = list_find(left, count, items[i]);
        if (place < 0) continue;
        left[place] = left[--count];
        out[kept++] = items[i];
    }
    return kept;
}

static inline void list_insert(num *sorted, num n, num item) {
    for (; n && sorted[n - 1] > item; n--) sorted[n] = sorted[n - 1];
    sorted[n] = item;
}

static int list_compare(const void *a, const void *b) {
    return (*(const num *)a > *(const num *)b) - (*(const num *)a < *(const num *)b);
}

/* A counting sort, which avoids mispredicted branches. Gives 0 unless all items are from 0 to 63. */
static inline int list_tally(num *out, const num *items, num n) {
    uint64_t seen = 0, any = 0;
    int32_t copies[64];
    for (num i = 0; i < n; i++) any |= (uint64_t)items[i];
    if (any >= 64) return 0;
    for (num i = 0; i < n; i++) copies[items[i]] = 0, seen |= RW_BIT(items[i]);
    for (num i = 0; i < n; i++) copies[items[i]]++;
    for (n = 0; seen; seen &= seen - 1)
        for (int item = __builtin_ctzll(seen); copies[item]--;) out[n++] = item;
    return 1;
}

/* `out` may be `items`. */
static num list_sort(num *out, const num *items, num n) {
    if (n > 6 && list_tally(out, items, n)) return n;
    if (n > 48) qsort(out, (size_t)list_copy(out, items, n), sizeof(num), list_compare);
    else for (num i = 0; i < n; i++) list_insert(out, i, items[i]);
    return n;
}

static int list_compare_keyed(const void *a, const void *b) {
    int by_key = list_compare(a, b);
    return by_key ? by_key : list_compare((const num *)a + 1, (const num *)b + 1);
}

/* A stable sort by key. `rows` has three numbers for each item: its key, its place and itself. */
static num list_by_key(num *out, num *rows, num n) {
    if (n > 24) {
        qsort(rows, (size_t)n, 3 * sizeof(num), list_compare_keyed);
        for (num i = 0; i < n; i++) out[i] = rows[3 * i + 2];
        return n;
    }
    for (num i = 0; i < n; i++) {
        num rank = 0;
        for (num j = 0; j < n; j++) rank += rows[3 * j] < rows[3 * i] || (j < i && rows[3 * j] == rows[3 * i]);
        out[rank] = rows[3 * i + 2];
    }
    return n;
}

/* Shuffles `count` of the items to the front. */
static inline num list_pick_some(uint64_t *random, num *items, num n, num count) {
    for (num place = 0; place < count; place++) {
        num other = place + rw_draw(random, n - place), item = items[other];
        items[other] = items[place];
        items[place] = item;
    }
    return count;
}

static num list_pick_repeats(uint64_t *random, num *out, const num *options, num n, num count) {
    for (num i = 0; i < count; i++) {
        num drawn = rw_draw(random, n + i);
        out[i] = drawn < n ? options[drawn] : out[drawn - n];
    }
    return count;
}

enum { RW_SEVERAL, RW_ORDER, RW_SPLIT, RW_ONE };

/* The first of the sorted options, from `floor` up, that may follow `chosen`; or none. */
static num list_extension(const num *options, num n, const num *chosen, num size, num form, num floor) {
    if (size && form != RW_ORDER) floor = rw_greatest(floor, chosen[size - 1]);
    for (num i = 0, end; i < n; i = end) {
        num used = 0;
        for (end = i + 1; end < n && options[end] == options[i];) end++;
        if (options[i] < floor) continue;
        for (num j = 0; j < size && form != RW_SPLIT; j++) used += chosen[j] == options[i];
        if (used < end - i) return options[i];
    }
    return RW_NONE;
}

static num list_next_selection(
    num *out, const num *options, num n, const num *chosen, num size, num form, num longer
) {
    num item = longer ? list_extension(options, n, chosen, size, form, RW_NONE) : RW_NONE;
    while (item == RW_NONE) {
        if (!size--) return 0;
        if (chosen[size] < INT64_MAX) item = list_extension(options, n, chosen, size, form, chosen[size] + 1);
    }
    out[list_copy(out, chosen, size)] = item;
    return size + 1;
}

static inline num list_digest(const num *items, num n) {
    uint64_t bits = (uint64_t)n + 1;
    for (num i = 0; i < n; i++) bits = ((bits << 27 | bits >> 37) ^ (uint64_t)items[i]) * RW_GOLDEN;
    return (num)(bits >> 1);
}

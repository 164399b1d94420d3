/* The operations of check/operations.py on arrays. Those with an `out` give its length. */

static inline num list_copy(num *out, const num *items, num n) {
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
    for (num i = 0; i < count; i++) n = list_drop(out, out, n, list_find(out, n, unwanted[i]) + 1);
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

/* `out` may be `items`. */
static num list_sort(num *out, const num *items, num n) {
    if (n > 48) qsort(out, (size_t)list_copy(out, items, n), sizeof(num), list_compare);
    else for (num i = 0; i < n; i++) list_insert(out, i, items[i]);
    return n;
}

static int list_compare_keyed(const void *a, const void *b) {
    int by_key = list_compare(a, b);
    return by_key ? by_key : list_compare((const num *)a + 1, (const num *)b + 1);
}

/* Each of `rows` is a key, a place and an item. */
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

/* A board: the links of place p are links[starts[p]] up to links[starts[p + 1]]. */
typedef struct { const num *links; const int32_t *starts; num places; } Board;
enum { RW_OPEN = 1, RW_VISITED = 2, RW_REACHED = 4 };

static void board_mark(Board board, num *marks, const num *through, num n) {
    for (num place = 0; place < board.places; place++) marks[place] = 0;
    for (num i = 0; i < n; i++)
        if ((uint64_t)through[i] < (uint64_t)board.places) marks[through[i]] = RW_OPEN;
}

static num board_reached(Board board, const num *marks, num *out) {
    num n = 0;
    for (num place = 0; place < board.places; place++)
        if (marks[place] & RW_REACHED) out[n++] = place;
    return n;
}

/* `spare` holds three numbers for each place. Gives -1 if the walk is too much work. */
static num board_walk(num *out, Board board, num start, num steps, const num *through, num n, num *spare) {
    num *marks = spare, *path = spare + board.places, *next = path + board.places, depth = 0, effort = 1;
    out[0] = start;
    if (steps <= 0) return steps == 0;
    board_mark(board, marks, through, n);
    marks[path[0] = start] |= RW_VISITED;
    next[0] = board.starts[start];
    while (depth >= 0) {
        if (next[depth] == board.starts[path[depth] + 1]) {
            marks[path[depth--]] &= ~RW_VISITED;
            continue;
        }
        num place = board.links[next[depth]++];
        if (marks[place] & RW_VISITED) continue;
        if (depth + 1 == steps) {
            marks[place] |= RW_REACHED;
        } else if (marks[place] & RW_OPEN) {
            marks[path[++depth] = place] |= RW_VISITED;
            next[depth] = board.starts[place];
            if ((effort += depth + 1) > RW_WORK) return -1;
        }
    }
    return board_reached(board, marks, out);
}

static num board_reach(num *out, Board board, num start, num steps, const num *through, num n, num *spare) {
    num *marks = spare, *queue = spare + board.places, head = 0, tail = 1;
    board_mark(board, marks, through, n);
    marks[queue[0] = start] |= RW_VISITED;
    for (; head < tail && steps > 0; steps--)
        for (num last = tail; head < last; head++)
            for (num link = board.starts[queue[head]]; link < board.starts[queue[head] + 1]; link++) {
                num place = board.links[link];
                if (marks[place] & RW_VISITED) continue;
                marks[place] |= RW_VISITED | RW_REACHED;
                if (marks[place] & RW_OPEN) queue[tail++] = place;
            }
    return board_reached(board, marks, out);
}

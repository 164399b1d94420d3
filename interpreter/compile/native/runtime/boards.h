/* The queries of model/operations/boards.py. Sets of places are bits, and `ends` starts empty. */

/* The links of place p run from links[starts[p]] to just before links[starts[p + 1]]. */
typedef struct { const num *links; const int32_t *starts; num places; } Board;

static inline int board_has(const uint64_t *set, num place) { return set[place >> 6] >> (place & 63) & 1; }
static inline void board_put(uint64_t *set, num place) { set[place >> 6] |= RW_BIT(place); }

static inline uint64_t *board_set(num *spare, Board board, const num *places, num n) {
    uint64_t *set = (uint64_t *)spare;
    for (num word = 0; word * 64 < board.places; word++) set[word] = 0;
    for (num i = 0; i < n; i++)
        if ((uint64_t)places[i] < (uint64_t)board.places) board_put(set, places[i]);
    return set;
}

static inline num board_list(num *out, Board board, const uint64_t *set) {
    num n = 0;
    for (num word = 0; word * 64 < board.places; word++)
        for (uint64_t left = set[word]; left; left &= left - 1) out[n++] = 64 * word + __builtin_ctzll(left);
    return n;
}

/* `spare` holds four numbers for each place. Gives 0 if the walk is too much work. */
static int board_walk(uint64_t *ends, Board board, num start, num steps, const uint64_t *open, num *spare) {
    uint64_t *spent = (uint64_t *)spare; /* by place, a bit for each number of steps left */
    num *on_path = spare + board.places, *path = on_path + board.places, *next = path + board.places;
    num length = 1, blocked = 0, effort = 0, here = start, link = board.starts[start];
    if (steps == 0) board_put(ends, start);
    if (steps <= 0) return 1;
    __builtin_memset(spare, 0, 2 * (size_t)board.places * sizeof(num));
    for (;;) {
        num left = steps - length;
        if (link == board.starts[here + 1]) {
            if (blocked < length && left + 1 < 64) spent[here] |= RW_BIT(left + 1);
            on_path[here] = 0;
            if (!--length) return 1;
            blocked = rw_least(blocked, length);
            here = path[length - 1];
            link = next[length - 1];
            continue;
        }
        if (!left) {
            for (; link < board.starts[here + 1]; link++) {
                num place = board.links[link];
                uint64_t is_end = (place != start) & !on_path[place];
                blocked = on_path[place] & ~spent[place] & 1 ? length : blocked;
                spent[place] |= is_end;
                ends[place >> 6] |= is_end << (place & 63);
            }
            continue;
        }
        num place = board.links[link++];
        if (place == start || (left < 64 && spent[place] & RW_BIT(left))) continue;
        if (on_path[place]) {
            blocked = length;
        } else if (board_has(open, place)) {
            path[length - 1] = here;
            next[length++ - 1] = link;
            on_path[here = place] = 1;
            link = board.starts[place];
            if ((effort += board.starts[place + 1] - link) > RW_WORK) return 0;
        }
    }
}

static int board_reach(uint64_t *ends, Board board, num start, num steps, const uint64_t *open, num *queue) {
    num head = 0, tail = 1;
    board_put(ends, queue[0] = start);
    for (; head < tail && steps > 0; steps--)
        for (num last = tail; head < last; head++)
            for (num link = board.starts[queue[head]]; link < board.starts[queue[head] + 1]; link++) {
                num place = queue[tail] = board.links[link];
                tail += board_has(open, place) & !board_has(ends, place);
                board_put(ends, place);
            }
    ends[start >> 6] &= ~RW_BIT(start);
    return 1;
}

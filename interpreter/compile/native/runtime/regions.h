/* The queries of model/operations/regions.py, for a board of any size. Where the places fit in a
   bag, native/regions.py writes quicker code. `spare` holds four numbers for each place. */

static inline void board_take(uint64_t *set, num place) { set[place >> 6] &= ~RW_BIT(place); }

static num board_around(num *out, Board board, const num *places, num n, num *spare) {
    uint64_t *own = board_set(spare, board, places, n), *near = board_set(spare + board.places, board, 0, 0);
    for (num i = board_list(out, board, own); i--;)
        for (num link = board.starts[out[i]]; link < board.starts[out[i] + 1]; link++)
            if (!board_has(own, board.links[link])) board_put(near, board.links[link]);
    return board_list(out, board, near);
}

/* Moves `start` and all that it is joined to from `left` to `found`. Gives 0 if it is not left. */
static int board_flood(Board board, num start, uint64_t *left, uint64_t *found, num *queue) {
    if ((uint64_t)start >= (uint64_t)board.places || !board_has(left, start)) return 0;
    board_take(left, queue[0] = start);
    for (num head = 0, tail = 1; head < tail; head++) {
        board_put(found, queue[head]);
        for (num link = board.starts[queue[head]]; link < board.starts[queue[head] + 1]; link++)
            if (board_has(left, board.links[link])) board_take(left, queue[tail++] = board.links[link]);
    }
    return 1;
}

static num board_group(num *out, Board board, const num *starts, num count, const num *places, num n, num *spare) {
    uint64_t *left = board_set(spare, board, places, n), *found = board_set(spare + board.places, board, 0, 0);
    for (num i = 0; i < count; i++) board_flood(board, starts[i], left, found, spare + 2 * board.places);
    return board_list(out, board, found);
}

static num board_groups(num *out, Board board, const num *places, num n, num *spare) {
    uint64_t *left = board_set(spare, board, places, n), *found = board_set(spare + board.places, board, 0, 0);
    num count = 0;
    for (num place = 0; place < board.places; place++)
        if (board_flood(board, place, left, found, spare + 2 * board.places)) out[count++] = place;
    return count;
}

/* A place's links are the next place in each direction, or -1. */
static num board_ray(
    num *out, Board board, num start, const num *directions, num count, const num *through, num n, num *spare
) {
    uint64_t *open = board_set(spare, board, through, n), *found = board_set(spare + board.places, board, 0, 0);
    for (num i = 0; i < count && (uint64_t)start < (uint64_t)board.places; i++) {
        if ((uint64_t)directions[i] >= (uint64_t)board.starts[1]) continue;
        for (num place = start; (place = board.links[board.starts[place] + directions[i]]) >= 0;) {
            board_put(found, place);
            if (!board_has(open, place)) break;
        }
    }
    return board_list(out, board, found);
}

static num board_longest_path(Machine *m, Board board, const num *places, num n, num *spare, int fault) {
    uint64_t *left = board_set(spare, board, places, n);
    num *firsts = spare + board.places, *path = firsts + board.places, *next = path + board.places;
    num whole = board_list(firsts, board, left), best = 0, effort = 0;
    for (num first = 0; first < whole && best < whole; first++) {
        num length = 0, place = firsts[first];
        do {
            if (board_has(left, place)) {
                if (++effort > RW_ROUTE_STEPS) rw_fail(m, fault);
                board_take(left, path[length] = place);
                next[length++] = board.starts[place];
                best = rw_greatest(best, length);
            }
            while (length && next[length - 1] == board.starts[path[length - 1] + 1]) board_put(left, path[--length]);
            if (length) place = board.links[next[length - 1]++];
        } while (length && best < whole);
    }
    return best;
}

/* Here the board's places are roads, and a road's links are its two ends and its length.
   Way 2i runs along the road own[i] from its first end, and way 2i + 1 from its second. */
static num board_longest_trail(
    Machine *m, Board board, const num *built, num n, const num *through, num count, num *spare, int fault
) {
    uint64_t *left = board_set(spare, board, built, n);
    num *own = spare + board.places, *trail = own + board.places;
    num ways = 2 * board_list(own, board, left), whole = 0, best = 0, length = 0, effort = 0, depth = 0, way = 0;
    for (num i = 0; i < ways / 2; i++) whole += board.links[3 * own[i] + 2];
    while (best < whole) {
        if (depth) {
            num last = trail[depth - 1], here = board.links[3 * own[last / 2] + 1 - last % 2];
            if (!way && list_find(through, count, here) < 0) way = ways;
            while (way < ways && (board.links[3 * own[way / 2] + way % 2] != here || !board_has(left, own[way / 2])))
                way++;
        }
        if (way < ways) {
            if (++effort > RW_ROUTE_STEPS) rw_fail(m, fault);
            board_take(left, own[way / 2]);
            best = rw_greatest(best, length += board.links[3 * own[way / 2] + 2]);
            trail[depth++] = way;
            way = 0;
        } else if (depth) {
            way = trail[--depth];
            board_put(left, own[way / 2]);
            length -= board.links[3 * own[way++ / 2] + 2];
        } else {
            break;
        }
    }
    return best;
}

/* A ray of a one-word board, cut off after its nearest stop. It has no branch to guess wrongly. */
static inline uint64_t ray_until(uint64_t ray, uint64_t stops, num origin) {
    uint64_t above = UINT64_MAX << origin;
    uint64_t upwards = stops ^ (stops - 1), downwards = UINT64_MAX << (63 - __builtin_clzll(stops | 1));
    return ray & ((upwards & above) | (downwards & ~above));
}

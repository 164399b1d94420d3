/* Adds up games without a call to Python, as ../measures.py, tally.py and gauges.py do.
   totals.py reads the rows, and says what their columns hold. */

enum { ROW_GAMES, ROW_VALUE, ROW_SEEN, ROW_HOLDER, ROW_SEATED, ROW_USE, ROW_DREW, ROW_DREW_CARD, ROW_GAUGE };
enum { OF_LENGTH, OF_WINNING_SCORE, OF_MARGIN, OF_SPREAD, OF_LEAD_CHANGES, OF_ENDING, OF_OUTCOME, OF_SCORE, OF_RAN_OUT, OF_ACTION, OF_MEASURE, OF_LOSS };
enum { HOLDER_SEAT, HOLDER_BOT, HOLDER_ROLE, HOLDER_TEAM, HOLDER_COMEBACK, HOLDER_LAST };
enum { WON_BY_NOBODY, WON_BY_ONE, WON_BY_EVERYBODY, WON_BY_SEVERAL, WON_BY_A_TEAM };
enum { GROUP_ALL, GROUP_WINNERS, GROUP_OTHERS, GROUP_BOT };

#define SPARE_ROWS (4096 + 8 * WATCH_USES)
#define MOST_ROWS (SPARE_ROWS + 128 + 3 * WATCH_ROLES_HELD + WATCH_SUPPLIES + RW_TEAMS + (RW_PLAYERS + 2) * (WATCH_USES + RW_MEASURES + 16) + 2 * RW_MEASURES)
#define LARGEST (1 << 18)     /* a score, a measure or a length, so that no sum overflows */
#define MOST_GAMES (1 << 12)  /* between readings, likewise */
#define MOST_PLAYED 30000     /* decisions by a network between readings, so that Ctrl-C is heard */

typedef struct { num sort, a, b, column[8]; } Row;
typedef struct { num rows; Row row[MOST_ROWS]; int32_t index[4 * MOST_ROWS]; } Sums;

static inline num *row_for(Sums *sums, num sort, num a, num b) {
    uint64_t hash = ((uint64_t)(b * 1000003 + a) * 16 + (uint64_t)sort) * RW_GOLDEN;
    for (uint64_t at = (hash >> 32) * (4 * MOST_ROWS) >> 32;; at = (at + 1) % (4 * MOST_ROWS)) {
        if (!sums->index[at]) sums->row[(sums->index[at] = (int32_t)++sums->rows) - 1] = (Row){sort, a, b};
        Row *row = &sums->row[sums->index[at] - 1];
        if (row->sort == sort && row->a == a && row->b == b) return row->column;
    }
}

static void add_value(Sums *sums, int of, num whose, num value) {
    num *row = row_for(sums, ROW_VALUE, of, whose);
    row[0] += value, row[1] += value * value;
    if (of <= OF_LEAD_CHANGES) ++*row_for(sums, ROW_SEEN, of, value);
}

static void add_holder(Sums *sums, int sort, num which, num won, num at_stake, int is_winner) {
    num *row = row_for(sums, ROW_HOLDER, sort, which);
    row[0]++, row[1] += won, row[2] += at_stake, row[3] += is_winner;
}

static void add_uses(Sums *sums, const Record *r, const num *shares, num at_stake) {
    int times[WATCH_ACTIONS + 1] = {0};
    for (int seat = 0; seat < RW_PLAYERS; seat++) {
        const UseCount *first = r->use[seat], *end = first + r->uses[seat];
        num drew = 0, share = shares[seat];
        for (const UseCount *use = first; use < end; use++) {
            num *row = row_for(sums, ROW_USE, use->use, 0);
            if (use->offered) row[0] += use->offered, row[1]++, row[2] += share;
            if (use->taken) row[3] += use->taken, row[4]++, row[5] += share, row[6] += at_stake, row[7] += use->taken * share;
            if (use->use < WATCH_ACTIONS) times[use->use] += use->taken;
            if (use->use >= WATCH_FIRST_DRAWN) drew += use->taken;
        }
        if (!(drew = rw_least(drew, WATCH_MOST_DRAWN))) continue;
        num *row = row_for(sums, ROW_DREW, drew, 0);
        row[0]++, row[1] += share;
        for (const UseCount *use = first; use < end; use++)
            if (use->use >= WATCH_FIRST_DRAWN) ++*row_for(sums, ROW_DREW_CARD, use->use, drew);
    }
    for (int action = 0; action < WATCH_ACTIONS; action++)
        if (times[action]) add_value(sums, OF_ACTION, action, times[action]);
}

static void add_gauges(Sums *sums, const Watcher *w, int gauge, const num *values) {
    num total[GROUP_BOT + RW_PLAYERS] = {0}, size[GROUP_BOT + RW_PLAYERS] = {0};
    for (int seat = 0; seat < RW_PLAYERS; seat++) {
        num groups[] = {GROUP_ALL, w->record.winners >> seat & 1 ? GROUP_WINNERS : GROUP_OTHERS, GROUP_BOT + w->seated[seat]->name};
        for (int at = 0; at < 3; at++) total[groups[at]] += values[seat], size[groups[at]]++;
    }
    if (gauge) add_value(sums, OF_MEASURE, gauge - 1, total[GROUP_ALL]);
    for (int group = 0; group < GROUP_BOT + RW_PLAYERS; group++) {
        if (!size[group]) continue;
        num *row = row_for(sums, ROW_GAUGE, gauge, group), sum = total[group], n = size[group];
        row[0]++, row[1] += sum, row[2] += n, row[3] += sum * sum, row[4] += n * n, row[5] += sum * n;
    }
}

static void add_course(Sums *sums, const Record *r, const int *side, const num *shares, num at_stake, int sides) {
    num changes = 0;
    for (num at = 0, leader = NOBODY; at < r->standings; at++) {
        if (r->standing[at].first < 0) continue;
        changes += leader >= 0 && leader != side[r->standing[at].first];
        leader = side[r->standing[at].first];
    }
    add_value(sums, OF_LEAD_CHANGES, 0, changes);
    if (!r->standings || sides < 2) return;
    Ends halfway = r->standing[(r->standings - 1) / 2];
    if (halfway.first >= 0) add_holder(sums, HOLDER_COMEBACK, 0, WATCH_WIN * (r->winners && !(r->winners >> halfway.first & 1)), at_stake, 0);
    if (halfway.last >= 0) add_holder(sums, HOLDER_LAST, 0, shares[halfway.last], at_stake, 0);
}

/* Gives how many sides there are. */
static int add_scores(Sums *sums, const Record *r, const int *side) {
    num top = RW_NONE, second = RW_NONE, bottom = RW_FOREVER;
    uint32_t best = find_best(r->score, side);
    for (int seat = 0; seat < RW_PLAYERS; seat++) {
        num score = r->score[seat];
        add_value(sums, OF_SCORE, seat, score);
        if (!(best >> seat & 1)) continue;
        second = rw_greatest(second, rw_least(top, score));
        top = rw_greatest(top, score), bottom = rw_least(bottom, score);
    }
    add_value(sums, OF_WINNING_SCORE, 0, top);
    add_value(sums, OF_MARGIN, 0, second == RW_NONE ? 0 : top - second);
    add_value(sums, OF_SPREAD, 0, top - bottom);
    return __builtin_popcount(best);
}

static void add_game(Sums *sums, const Watcher *w) {
    const Record *r = &w->record;
    int side[RW_PLAYERS], winners = (int)rw_ones((uint64_t)r->winners), is_level = 1;
    num shares[RW_PLAYERS], at_stake = 0;
    uint64_t winning = 0;
    find_sides(r->team, side);
    for (int seat = 0; seat < RW_PLAYERS; seat++) winning |= (uint64_t)(r->winners >> seat & 1) << side[seat];
    for (int seat = 0; seat < RW_PLAYERS; seat++) {
        at_stake += shares[seat] = r->winners >> seat & 1 ? WATCH_WIN / rw_ones(winning) : 0;
        is_level &= shares[seat] == shares[0];
    }
    int sides = add_scores(sums, r, side), is_cooperative = sides == 1 && winners % RW_PLAYERS == 0;
    num *games = row_for(sums, ROW_GAMES, 0, 0);
    games[0]++, games[1] += is_cooperative, games[2] += !is_cooperative && is_level;
    add_value(sums, OF_LENGTH, 0, r->decisions);
    add_value(sums, OF_ENDING, r->ending, 1);
    if (!winners) add_value(sums, OF_LOSS, r->ending, 1);
    add_value(sums, OF_OUTCOME, winners <= 1 ? winners : winners == RW_PLAYERS ? WON_BY_EVERYBODY : rw_ones(winning) > 1 ? WON_BY_SEVERAL : WON_BY_A_TEAM, 1);
    for (int supply = 0; supply < WATCH_SUPPLIES; supply++)
        if (r->emptied[supply]) add_value(sums, OF_RAN_OUT, supply, 1);
    for (int seat = 0; seat < RW_PLAYERS; seat++) {
        add_holder(sums, HOLDER_SEAT, seat, shares[seat], at_stake, shares[seat] > 0);
        add_holder(sums, HOLDER_BOT, w->seated[seat]->name, shares[seat], at_stake, shares[seat] > 0);
    }
    for (int at = 0; at < r->roles; at++) {
        int seat = r->role[at].seat;
        add_holder(sums, HOLDER_ROLE, r->role[at].role, shares[seat], at_stake, shares[seat] > 0);
        ++*row_for(sums, ROW_SEATED, r->role[at].role, seat);
    }
    for (int team = 0; team < RW_TEAMS; team++) {
        num won = 0, size = rw_ones((uint64_t)r->team[team]);
        for (int seat = 0; seat < RW_PLAYERS; seat++) won += r->team[team] >> seat & 1 ? shares[seat] : 0;
        if (size) add_holder(sums, HOLDER_TEAM, team, won / size, at_stake ? WATCH_WIN * RW_PLAYERS / sides : 0, won > 0);
    }
    add_course(sums, r, side, shares, at_stake, sides);
    add_uses(sums, r, shares, at_stake);
    for (int gauge = 0; gauge <= RW_MEASURES; gauge++) add_gauges(sums, w, gauge, gauge ? r->measured[gauge - 1] : r->score);
}

static int is_small(const Record *r) {
    int is_small = r->decisions < LARGEST;
    for (int gauge = 0; gauge <= RW_MEASURES; gauge++)
        for (int seat = 0; seat < RW_PLAYERS; seat++) {
            num value = (gauge ? r->measured[gauge - 1] : r->score)[seat];
            is_small &= -LARGEST < value && value < LARGEST;
        }
    return is_small;
}

RW_EXPORT int64_t sums_size(void) { return sizeof(Sums); }

/* Plays the games from `number` up to `end` into empty sums, and gives the number at which it stopped.
   If that is negative, it is the complement of a game that is in the record and was not added. */
RW_EXPORT num watcher_add(Watcher *w, Sums *sums, uint64_t key, num number, num end) {
    num played = 0;
    sums->rows = 0;
    __builtin_memset(sums->index, 0, sizeof sums->index);
    for (end = rw_least(end, number + MOST_GAMES); number < end && sums->rows < SPARE_ROWS && played < MOST_PLAYED * (w->has_memory ? 1 : 30); number++) {
        if (watcher_play(w, rw_word(key, (uint64_t)number) >> (64 - WATCH_SEED_BITS), number, 0) != PLAY_OVER || !is_small(&w->record)) return ~number;
        add_game(sums, w);
        played += w->record.decisions;
    }
    return number;
}

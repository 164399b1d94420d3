/* Plays the network against itself, and keeps each pick for training.c to learn from. */

#define LONGEST_GAME 4000  /* picks; early play may never end a game, so it is cut off and judged */
#define MOST_DECISIONS 20000

typedef struct {
    Shard *shard;
    int first, is_full;  /* this game's first sample */
    Episode *game;
    num opening;         /* random picks still to come */
} Recorder;

static void append(Shard *shard, const void *items, size_t size) {
    __builtin_memcpy(shard->word + shard->words, items, size);
    shard->words += (int32_t)(size / sizeof *shard->word);
}

static int choose_and_record(Table *t, const Policy *policy) {
    Recorder *recorder = policy->own;
    Shard *shard = recorder->shard;
    const Query *query = &t->query;
    if (recorder->opening-- > 0) return (int)rw_draw(&t->random, t->picks);
    int is_first = !t->network;
    if (is_first) table_estimate(t, recorder->game->estimate);
    float value = picks_judge(t, policy->network, 1);
    int chosen = picks_draw(t), shared = is_first ? query->shared_count : 0;
    int size = 2 * (shared + query->own_count + t->terms) + query->row_count + t->picks;
    recorder->is_full |= shard->words + size > SHARD_WORDS || shard->samples == SHARD_SAMPLES || shard->samples - recorder->first >= LONGEST_GAME;
    if (recorder->is_full) return t->decisions = MOST_DECISIONS, chosen;
    shard->sample[shard->samples++] = (Sample){
        t->seat, is_first, chosen, shard->words, shared, query->own_count, query->row_count, t->picks, t->terms,
        t->odds[chosen], value, .estimate = recorder->game->estimate[t->seat]};
    append(shard, query->own - shared, (size_t)(shared + query->own_count) * sizeof(Term));
    append(shard, query->terms, (size_t)t->terms * sizeof(Term));
    append(shard, query->rows, (size_t)query->row_count * sizeof(int32_t));
    append(shard, query->ends, (size_t)t->picks * sizeof(int32_t));
    return chosen;
}

/* Fills a shard with whole games, until it has `quota` picks. */
RW_EXPORT void selfplay(Table *t, const Network *network, Shard *shard, uint64_t key, int quota) {
    shard->games = shard->samples = shard->words = shard->unknown.count = 0;
    t->unknown = &shard->unknown;
    t->work = 0;
    while (shard->samples < quota && shard->games < SHARD_GAMES && shard->words < SHARD_WORDS / 4 && t->work < 4000 * (int64_t)quota) {
        Episode *game = &shard->game[shard->games];
        uint64_t random = rw_word(~key, (uint64_t)shard->games);
        Recorder recorder = {shard, shard->samples, 0, game, rw_draw(&random, shard->opening + 1)};
        Policy policies[RW_PLAYERS];
        for (int seat = 0; seat < RW_PLAYERS; seat++) {
            policies[seat] = (Policy){choose_and_record, NULL, network, 1, &recorder};
            game->estimate[seat] = (Standing){0};
        }
        table_sum_up(t, table_play(t, rw_word(key, (uint64_t)shard->games++), policies, MOST_DECISIONS), game);
        game->end = shard->samples;
    }
    shard->work = t->work;
    t->unknown = NULL;
}

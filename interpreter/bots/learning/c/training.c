/* Proximal policy optimisation (PPO) over batches of self-play, with generalised advantages and Adam.

   A batch is played in SHARDS parts, and each step's gradient is found in PARTS. Any number of
   threads may share those out, and the weights come out the same. */

#define SHARDS 8
#define PARTS 4

#ifdef _WIN32
__declspec(dllimport) int __stdcall SwitchToThread(void);
#define give_way SwitchToThread
#else
#include <sched.h>
#define give_way sched_yield
#endif

/* As `Recipe` in recipe.py, which explains each. */
typedef struct {
    float rate, step_size, epochs, clip, value_weight, trace, inner_trace;
    float entropy, last_entropy, win_weight, stall_cost, haste, pick_cost, epsilon, sightings;
    float keenness, last_rate, averaged, barrier, long_value_weight, opening;
} Recipe;

/* Sums in which each batch counts for less than the next. */
typedef struct { double count, total, squares; } Spread;

/* As `Tally` in training.py. */
typedef struct {
    int64_t batches, decisions, work, games, cut, faulted;
    int64_t has_rivals;  /* some game has not ended alike for all seats */
    int64_t has_surplus;  /* some game's scores have not added up to nothing */
    Spread score, estimate, length, stalls;
    double opening;   /* as in a Shard */
    double averaged;  /* the total weight of the batches in the average */
    int64_t averaged_rows;
    double score_agrees, estimate_agrees;  /* above 0 if winners tend to have the higher */
    uint8_t sightings[1 << 18];  /* of features that have no row yet, by their keys */
} Tally;

typedef struct { const Shard *shard; int32_t first, count; } Choice;  /* the samples of a decision */

typedef struct {
    Model model;
    Tally tally;
    uint64_t key;
    float reach[NET_ROWS], fading[NET_ROWS];  /* the largest input so far; the second moment's bias */
    _Alignas(64) Row mean[NET_ROWS], square[NET_ROWS], average[NET_ROWS];

    Recipe recipe;
    float rate, entropy, barrier, value_weight, pick_cost, discount;
    int choices, steps, tasks, next_task, tasks_done;
    Choice choice[SHARDS * SHARD_SAMPLES];
    Gradient gradient[PARTS];
    Shard shard[SHARDS];
} Trainer;

/* Rewards */

static void note(Spread *spread, double x) {
    spread->count += 1;
    spread->total += x;
    spread->squares += x * x;
}

static void fade(Spread *spread) {
    *spread = (Spread){0.97 * spread->count, 0.97 * spread->total, 0.97 * spread->squares};
}

/* The standard deviation, but never so small that a solved game's rare slip swamps all else. */
static float scale_of(const Spread *spread) {
    if (spread->squares < 1e-6) return 1;
    double mean = spread->total / spread->count, square = spread->squares / spread->count;
    double variance = square - 0.95 * mean * mean;
    return (float)__builtin_sqrt(variance > 0.25 ? variance : 0.25);
}

static void note_outcome(Tally *tally, const Episode *game) {
    tally->games++;
    note(&tally->stalls, game->outcome == GAME_CUT);
    tally->cut += game->outcome == GAME_CUT;
    tally->faulted += game->outcome == GAME_FAULTED;
    if (game->outcome == GAME_FAULTED) return;
    int winners = __builtin_popcount(game->winners), has_rivals = winners && winners < game->players;
    float total = 0;
    for (int seat = 0; seat < game->players; seat++) {
        has_rivals |= game->score[seat].own != game->score[0].own;
        total += game->score[seat].own;
    }
    if (has_rivals && !tally->has_rivals) tally->score = tally->estimate = (Spread){0};
    tally->has_rivals |= has_rivals;
    if (game->outcome == GAME_OVER)  /* a win that the scores do not show is a surplus too */
        tally->has_surplus |= total != 0 || (winners && winners < game->players && game->score[__builtin_ctz(game->winners)].own <= 0);
    for (int seat = 0; seat < game->players; seat++) {
        float score = net_margin((int)tally->has_rivals, game->score[seat], game->players);
        float estimate = net_margin((int)tally->has_rivals, game->estimate[seat], game->players);
        if (game->outcome == GAME_OVER) note(&tally->score, score);
        note(&tally->estimate, estimate);
        if (!tally->has_rivals || !(game->winners >> seat & 1)) continue;
        tally->score_agrees += (score > 0) - (score < 0);
        tally->estimate_agrees += (estimate > 0) - (estimate < 0);
    }
}

/* Where scores always add up to nothing they are stakes, as in poker, and to win a small pot is no
   better than its size. Where the winners have the lowest scores, low is good. */
static Scales scales_of(const Tally *tally, const Recipe *recipe) {
    return (Scales){
        (tally->score_agrees < 0 ? -1 : 1) / scale_of(&tally->score), (tally->estimate_agrees < 0 ? -1 : 1) / scale_of(&tally->estimate),
        tally->has_surplus || !tally->has_rivals ? recipe->win_weight : 0, -recipe->stall_cost, (int32_t)tally->has_rivals};
}

/* The rulebook's estimate is a potential: it moves reward earlier, and leaves the total as it was.
   So the network's value is what is still to come, over and above the estimate. While games do not
   end, that is discounted, so that a gain in the estimate is worth having for itself. */
static void find_advantages(const Trainer *trainer, const Episode *game, Sample *samples, int first) {
    float later[NET_SEATS], advantage[NET_SEATS] = {0}, trace[NET_SEATS] = {0};
    const Scales *scales = &trainer->model.face.scales;
    uint32_t is_known = game->outcome == GAME_FAULTED ? 0 : ~0u;  /* a fault is nobody's loss */
    for (int seat = 0; is_known && seat < game->players; seat++) later[seat] = net_utility(scales, game, seat);
    for (int at = game->end; at-- > first;) {
        Sample *sample = &samples[at];
        int seat = sample->seat;
        float estimate = net_margin(scales->has_rivals, sample->estimate, game->players) * scales->estimate;
        float now = sample->value + estimate;
        advantage[seat] = is_known >> seat & 1 ? later[seat] - now - trainer->pick_cost + trace[seat] * advantage[seat] : 0;
        sample->advantage = advantage[seat];
        sample->target = sample->value + advantage[seat];
        later[seat] = estimate + trainer->discount * sample->value;
        trace[seat] = trainer->discount * (sample->is_first ? trainer->recipe.trace : trainer->recipe.inner_trace);
        is_known |= 1u << seat;
    }
}

static void weigh_samples(Trainer *trainer) {
    Spread all = {0};
    for (Shard *shard = trainer->shard; shard < trainer->shard + SHARDS; shard++) {
        for (int game = 0; game < shard->games; game++)
            find_advantages(trainer, &shard->game[game], shard->sample, game ? shard->game[game - 1].end : 0);
        for (int at = 0; at < shard->samples; at++) note(&all, shard->sample[at].advantage);
    }
    double mean = all.total / all.count;
    float scale = (float)__builtin_sqrt(__builtin_fabs(all.squares / all.count - mean * mean) + 1e-3);
    for (Shard *shard = trainer->shard; shard < trainer->shard + SHARDS; shard++)
        for (int at = 0; at < shard->samples; at++)
            shard->sample[at].advantage = (shard->sample[at].advantage - (float)mean) / scale;
}

static void shuffle_choices(Trainer *trainer) {
    uint64_t random = rw_word(~trainer->key, (uint64_t)trainer->tally.batches);
    Choice *choice = trainer->choice;
    for (const Shard *shard = trainer->shard; shard < trainer->shard + SHARDS; shard++)
        for (int at = 0, count; at < shard->samples; at += count) {
            for (count = 1; at + count < shard->samples && !shard->sample[at + count].is_first;) count++;
            num place = rw_draw(&random, ++trainer->choices);
            choice[trainer->choices - 1] = choice[place];
            choice[place] = (Choice){shard, at, count};
        }
}

/* A feature gets a row once it has been met a few times. One that is rarer would only add noise. */
static void admit_features(Trainer *trainer, const Unknown *unknown) {
    for (const uint32_t *key = unknown->key; key < unknown->key + unknown->count; key++) {
        uint8_t *sightings = &trainer->tally.sightings[*key >> 14];
        if (++*sightings < trainer->recipe.sightings) continue;
        *sightings = 0;
        model_admit(&trainer->model, *key, trainer->key);
    }
}

/* About in proportion to the time that a shard takes, but the same on every machine. */
static int64_t work_of(const Shard *shard) {
    int64_t work = shard->work;
    for (const Sample *sample = shard->sample; sample < shard->sample + shard->samples; sample++)
        work += 50 + 3 * (sample->shared_count + sample->own_count + sample->row_count) / 2 + sample->term_count / 2;
    return work;
}

/* Where a player must bluff, self-play circles round the best mix. The average lies near the middle. */
static void take_into_average(Trainer *trainer, float weight) {
    Tally *tally = &trainer->tally;
    float share = weight / (float)(tally->averaged += weight);
    for (int row = 0; row < trainer->model.rows; row++) {
        Row *average = &trainer->average[row], *now = &trainer->model.weight[row];
        if (row >= tally->averaged_rows) *average = *now;
        EACH_LANE average->lane[l] += (now->lane[l] - average->lane[l]) * share;
    }
    tally->averaged_rows = trainer->model.rows;
}

/* Takes in the shards' games, and lays out the tasks that learn from them. `done` runs from 0 to 1. */
RW_EXPORT void trainer_plan(Trainer *trainer, float done) {
    Tally *tally = &trainer->tally;
    const Recipe *recipe = &trainer->recipe;
    int samples = 0, games = 0;
    fade(&tally->score), fade(&tally->estimate), fade(&tally->length), fade(&tally->stalls);
    for (const Shard *shard = trainer->shard; shard < trainer->shard + SHARDS; shard++) {
        admit_features(trainer, &shard->unknown);
        for (const Episode *game = shard->game; game < shard->game + shard->games; game++) {
            note_outcome(tally, game);
            note(&tally->length, (double)(game->end - (game > shard->game ? game[-1].end : 0)) / game->players);
        }
        samples += shard->samples;
        games += shard->games;
        tally->work += work_of(shard);
    }
    if (done > 1 - recipe->averaged) take_into_average(trainer, done - (1 - recipe->averaged));
    tally->batches++;
    tally->decisions += samples;
    trainer->choices = trainer->tasks = trainer->next_task = trainer->tasks_done = 0;
    if (!samples) return;
    float length = (float)(tally->length.total / tally->length.count);
    trainer->model.face.scales = scales_of(tally, recipe);
    trainer->discount = 1 - recipe->haste * (float)(tally->stalls.total / tally->stalls.count);
    trainer->pick_cost = recipe->pick_cost / (length > 100 ? length : 100);
    weigh_samples(trainer);
    shuffle_choices(trainer);
    /* In a short game each pick has a large share in the result, and needs a larger bonus to stay mixed. */
    float log_length = logarithm(length > 1 ? length : 1);
    float first = logarithm(recipe->entropy * (tally->has_rivals ? 1 : 0.5f)) - 0.5f * log_length, last = logarithm(recipe->last_entropy) - 0.75f * log_length;
    trainer->entropy = exponential(first + done * (last - first));
    trainer->rate = recipe->rate * (1 - done * (1 - recipe->last_rate));
    /* The bonus leaves a tail of poor picks, and a long game would meet many. A short one needs its mix. */
    float keen = !tally->has_rivals || length > 34 ? 1 : length > 4 ? (length - 4) / 30 : 0;
    trainer->model.keenness = 1 + keen * (recipe->keenness - 1);
    tally->opening = keen * recipe->opening * (float)samples / (float)games;
    trainer->barrier = keen * recipe->barrier * (1 - done * (1 - recipe->last_rate));
    trainer->value_weight = recipe->value_weight + keen * (recipe->long_value_weight - recipe->value_weight);
    trainer->steps = 1 + (int)((float)(samples - 1) / recipe->step_size);
    trainer->tasks = 2 * PARTS * trainer->steps * (int)recipe->epochs;
}

/* Steps */

static Query query_of(const Shard *shard, const Sample *sample) {
    Query query = {sample->shared_count, sample->own_count, sample->row_count, sample->picks};
    query.shared = (const Term *)(shard->word + sample->start);
    query.own = query.shared + sample->shared_count;
    query.terms = query.own + sample->own_count;
    query.rows = (const int32_t *)(query.terms + sample->term_count);
    query.ends = query.rows + sample->row_count;
    return query;
}

static void learn_from(const Trainer *trainer, Choice choice, Gradient *gradient) {
    const Model *model = &trainer->model;
    const Sample *samples = choice.shard->sample + choice.first;
    const Query opening = query_of(choice.shard, samples);
    Row sum, by_sum = {0};
    sum_inputs(&model->face, opening.shared, opening.shared_count, sum.unit);
    for (const Sample *sample = samples; sample < samples + choice.count; sample++) {
        Query query = query_of(choice.shard, sample);
        Activations kept;
        float odds[NET_PICKS], by_logit[NET_PICKS], entropy = 0;
        float error = forward(model, &sum, &query, 1, &kept, odds) - sample->target;
        float ratio = odds[sample->chosen] / sample->odds, advantage = sample->advantage;
        int is_clipped = advantage > 0 ? ratio > 1 + trainer->recipe.clip : ratio < 1 - trainer->recipe.clip;
        float pull = is_clipped ? 0 : advantage * (ratio < 3 ? ratio : 3);
        for (int pick = 0; pick < query.picks; pick++) {
            if (odds[pick] < 1e-10f) odds[pick] = 1e-10f;  /* smaller ones lead to slow, denormal numbers */
            entropy -= odds[pick] * (by_logit[pick] = logarithm(odds[pick]));
        }
        /* The entropy bonus fades as a pick's odds do. The barrier does not, so none is given up for good. */
        float even = 1 / (float)query.picks;
        for (int pick = 0; pick < query.picks; pick++)
            by_logit[pick] = odds[pick] * (pull + trainer->entropy * (by_logit[pick] + entropy)) + trainer->barrier * (odds[pick] - even);
        by_logit[sample->chosen] -= pull;
        error = error > 3 ? 3 : error < -3 ? -3 : error;
        backward(model, &query, &kept, by_logit, trainer->value_weight * error, gradient, &by_sum);
    }
    add_gradient(gradient, FIRST_BIAS, &by_sum, 1, 1);
    spread(gradient, opening.shared, opening.shared_count, &by_sum);
}

static void find_gradient(Trainer *trainer, int step, int part) {
    int64_t parts = (int64_t)trainer->steps * PARTS, place = step % trainer->steps * PARTS + part;
    const Choice *end = trainer->choice + trainer->choices * (place + 1) / parts;
    for (const Choice *at = trainer->choice + trainer->choices * place / parts; at < end; at++) {
        /* Shuffled samples are never in the processor's cache, so they are sent for early. */
        if (at + 2 < end) __builtin_prefetch(&at[2].shard->sample[at[2].first]);
        if (at + 1 < end) {
            Query next = query_of(at[1].shard, &at[1].shard->sample[at[1].first]);
            prefetch(next.shared, next.ends);
        }
        learn_from(trainer, *at, &trainer->gradient[part]);
    }
}

/* Adam, for the rows that were touched. A row whose input can be large takes smaller steps. */
static void update_rows(Trainer *trainer, int part) {
    int rows = trainer->model.rows;
    int64_t work = 0;
    for (int block = 64 * part; block < rows; block += 64 * PARTS)
        for (int row = block; row < block + 64 && row < rows; row++) {
            Row slope = {0};
            int is_touched = 0;
            for (Gradient *each = trainer->gradient; each < trainer->gradient + PARTS; each++) {
                if (!each->reach[row]) continue;
                if (each->reach[row] > trainer->reach[row]) trainer->reach[row] = each->reach[row];
                EACH_LANE slope.lane[l] += each->row[row].lane[l], each->row[row].lane[l] = (Lane){0};
                each->reach[row] = 0;
                is_touched = 1;
            }
            if (!is_touched) continue;
            work += 6;
            float unbias = 1 / (trainer->fading[row] += 0.005f * (1 - trainer->fading[row]));
            float rate = trainer->rate * (trainer->reach[row] > NET_REACH ? NET_REACH / trainer->reach[row] : 1);
            float epsilon = trainer->recipe.epsilon;
            float *restrict mean = trainer->mean[row].unit, *restrict square = trainer->square[row].unit;
            float *restrict weight = trainer->model.weight[row].unit;
            EACH_UNIT {
                float g = slope.unit[u] + 1e-12f;  /* so that the moments never decay to denormals */
                mean[u] += 0.1f * (g - mean[u]);
                square[u] += 0.005f * (g * g - square[u]);
                weight[u] -= rate * mean[u] / (__builtin_sqrtf(square[u] * unbias) + epsilon);
            }
        }
    __atomic_fetch_add(&trainer->tally.work, work, __ATOMIC_RELAXED);
}

/* Does tasks of the plan until none is left. A task is taken only once the earlier stages are done, so
   on a busy computer a thread that has given way holds nobody up. */
RW_EXPORT void trainer_work(Trainer *trainer) {
    for (int task, waits = 0; (task = __atomic_load_n(&trainer->next_task, __ATOMIC_RELAXED)) < trainer->tasks;) {
        int stage = task / PARTS;
        if (__atomic_load_n(&trainer->tasks_done, __ATOMIC_ACQUIRE) < stage * PARTS) {
            if (++waits > 50000) give_way();
            continue;
        }
        if (!__atomic_compare_exchange_n(&trainer->next_task, &task, task + 1, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) continue;
        waits = 0;
        if (stage % 2) update_rows(trainer, task % PARTS);
        else find_gradient(trainer, stage / 2, task % PARTS);
        __atomic_fetch_add(&trainer->tasks_done, 1, __ATOMIC_RELEASE);
    }
}

/* Making and keeping */

/* Most of a trainer is never touched, so it takes far less memory than its size. A network that
   only plays is the Model at its start. */
RW_EXPORT Trainer *trainer_new(uint64_t key, const Recipe *recipe) {
    char *block = calloc(1, (recipe ? sizeof(Trainer) : sizeof(Model)) + 128);
    if (!block) return NULL;
    Trainer *trainer = (Trainer *)(block + 128 - (uintptr_t)block % 64);
    ((void **)trainer)[-1] = block;
    model_start(&trainer->model, key);
    if (recipe) trainer->model.is_learning = 1, trainer->key = key, trainer->recipe = *recipe;
    return trainer;
}

/* Ready to be played. Every other one starts its games at random. */
RW_EXPORT Shard *trainer_shard(Trainer *trainer, int number) {
    trainer->shard[number].opening = number % 2 ? (int32_t)trainer->tally.opening : 0;
    return &trainer->shard[number];
}

RW_EXPORT void trainer_free(Trainer *trainer) { free(((void **)trainer)[-1]); }
RW_EXPORT Tally *trainer_tally(Trainer *trainer) { return &trainer->tally; }
RW_EXPORT int trainer_rows(Trainer *trainer) { return trainer->model.rows; }

/* Copies so many rows of the network to or from `bytes`, and if `whole` all that training needs to
   go on. Gives the size, which is all that it does without `bytes`; or 0 for an impossible `rows`. */
RW_EXPORT int64_t trainer_copy(Trainer *trainer, char *bytes, int rows, int whole, int is_loading) {
    Model *model = &trainer->model;
    if (rows < FEATURE_ROWS || rows > NET_ROWS) return 0;
    int is_averaged = !whole && model->is_learning && trainer->tally.averaged_rows == rows;
    size_t number = 4 * (size_t)rows, row = sizeof(Row) * (size_t)rows, size = 0;
    struct { void *at; size_t size; } parts[] = {
        {model->key, number}, {is_averaged ? trainer->average : model->weight, row}, {&model->face.scales, sizeof(Scales)},
        {&model->keenness, sizeof(float)}, {&trainer->tally, sizeof(Tally)},
        {trainer->reach, number}, {trainer->fading, number}, {trainer->mean, row}, {trainer->square, row}, {trainer->average, row}};
    for (int i = 0; i < (whole ? 10 : 4); size += parts[i++].size) {
        if (bytes && is_loading) __builtin_memcpy(parts[i].at, bytes + size, parts[i].size);
        else if (bytes) __builtin_memcpy(bytes + size, parts[i].at, parts[i].size);
    }
    if (bytes && is_loading) model->rows = rows, model_index(model, FEATURE_ROWS);
    return (int64_t)size;
}

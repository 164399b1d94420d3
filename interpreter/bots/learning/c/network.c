/* The network, forwards and backwards. Every weight is in a row of NET_WIDTH numbers.

     first  = relu(normalised sum of a row for each input)
     second = first + relu(sum of a row for each unit of `first`)
     a pick's logit = second . (sum of a row for each of its features);  value = second . a row

   Results are the same on every processor: sums have a fixed order, nothing is fused, and only
   the operations that IEEE 754 rounds exactly are used. */

#define LANES (NET_WIDTH / 8)
#define EACH_LANE _Pragma("GCC unroll 32") for (int l = 0; l < LANES; l++)
#define EACH_UNIT for (int u = 0; u < NET_WIDTH; u++)

typedef float Lane __attribute__((vector_size(32), aligned(4), may_alias));
typedef union { Lane lane[LANES]; float unit[NET_WIDTH]; } Row;

/* The rows that every network has. Those of features follow. */
enum { FIRST_BIAS, SECOND_BIAS, VALUE_ROW, SECOND_LAYER, FEATURE_ROWS = SECOND_LAYER + NET_WIDTH };

typedef struct {
    Network face;
    int32_t rows, is_learning;  /* and so the start of a Trainer */
    float keenness;            /* the sharpness that suits it in play */
    uint32_t key[NET_ROWS];
    _Alignas(64) Row weight[NET_ROWS];
} Model;

/* What a forward pass leaves for the backward one. */
typedef struct {
    Row normal, inner, second;
    float shrink;
    int active_count;
    Term active[NET_WIDTH];
} Activations;

/* The gradient of some samples. Only the rows that they touch are ever read or cleared. */
typedef struct {
    float reach[NET_ROWS];  /* the largest input that the row had, or 0 if it is untouched */
    _Alignas(64) Row row[NET_ROWS];
} Gradient;

static inline float exponential(float x) {
    if (x < -60.0f) x = -60.0f;
    float twos = x * 1.44269504f;
    int whole = (int)(twos + 128.5f) - 128;
    float r = (twos - (float)whole) * 0.69314718f;
    union { int32_t bits; float value; } power = {(whole + 127) << 23};
    return power.value * (1 + r * (1 + r * (0.5f + r * (1 / 6.0f + r * (1 / 24.0f + r * (1 / 120.0f))))));
}

static inline float logarithm(float x) {
    union { float value; int32_t bits; } split = {x};
    int twos = (split.bits - 0x3F3504F3) >> 23;
    split.bits -= twos * (1 << 23);
    float z = (split.value - 1) / (split.value + 1), square = z * z;
    return (float)twos * 0.69314718f + 2 * z * (1 + square * (1 / 3.0f + square * (0.2f + square / 7)));
}

static inline float dot(const Row *a, const Row *b) {
    Lane even = {0}, odd = {0};
    EACH_LANE {
        if (l & 1) odd += a->lane[l] * b->lane[l];
        else even += a->lane[l] * b->lane[l];
    }
    even += odd;
    return ((even[0] + even[4]) + (even[2] + even[6])) + ((even[1] + even[5]) + (even[3] + even[7]));
}

static inline void prefetch(const void *start, const void *end) {
    for (const char *line = start; line < (const char *)end; line += 64) __builtin_prefetch(line);
}

static inline void add_rows(const Model *model, const Row *start, const Term *terms, int count, Row *out) {
    Lane total[LANES];
    EACH_LANE total[l] = start->lane[l];
    for (int i = 0; i < count; i++) {
        const Row *row = &model->weight[terms[i].row];
        EACH_LANE total[l] += row->lane[l] * terms[i].x;
    }
    EACH_LANE out->lane[l] = total[l];
}

static void sum_inputs(const Network *network, const Term *shared, int count, float *out) {
    const Model *model = (const Model *)network;
    add_rows(model, &model->weight[FIRST_BIAS], shared, count, (Row *)out);
}

static float forward(const Model *model, const Row *sum, const Query *query, float sharpness,
                     Activations *kept, float *odds) {
    Row first;
    add_rows(model, sum, query->own, query->own_count, &first);
    float shrink = kept->shrink = 1 / __builtin_sqrtf(dot(&first, &first) / NET_WIDTH + 1e-4f);
    EACH_LANE kept->normal.lane[l] = first.lane[l] * shrink;
    int active = 0;
    EACH_UNIT {
        kept->active[active] = (Term){SECOND_LAYER + u, kept->normal.unit[u]};
        active += kept->normal.unit[u] > 0;
    }
    kept->active_count = active;
    add_rows(model, &model->weight[SECOND_BIAS], kept->active, active, &kept->inner);
    EACH_UNIT {
        float a = kept->normal.unit[u], b = kept->inner.unit[u];
        kept->second.unit[u] = ((a > 0 ? a : 0) + (b > 0 ? b : 0)) * NET_GAIN;
    }
    kept->second.unit[0] = 1;  /* the bias of every output */

    float worth[NET_TERMS], best = -1e30f, total = 0;
    for (int i = 0; i < query->row_count; i++) worth[i] = dot(&kept->second, &model->weight[query->rows[i]]);
    for (int pick = 0, at = 0; pick < query->picks; pick++) {
        float logit = 0;
        for (; at < query->ends[pick]; at++) logit += worth[query->terms[at].row] * query->terms[at].x;
        odds[pick] = logit;
        if (logit > best) best = logit;
    }
    for (int pick = 0; pick < query->picks; pick++)
        total += odds[pick] = exponential((odds[pick] - best) * sharpness);
    for (int pick = 0; pick < query->picks; pick++) odds[pick] /= total;
    return dot(&kept->second, &model->weight[VALUE_ROW]);
}

static float judge(const Network *network, const float *sum, const Query *query, float sharpness, float *odds) {
    Activations kept;
    const Model *model = (const Model *)network;
    return forward(model, (const Row *)sum, query, sharpness ? sharpness : model->keenness, &kept, odds);
}

static inline void add_gradient(Gradient *gradient, int row, const Row *by, float x, float reach) {
    Row *to = &gradient->row[row];
    EACH_LANE to->lane[l] += by->lane[l] * x;
    gradient->reach[row] = gradient->reach[row] > reach ? gradient->reach[row] : reach;
}

static inline float reach_of(float x) {
    x = __builtin_fabsf(x);
    return x > 1 ? x : 1;
}

static inline void spread(Gradient *gradient, const Term *terms, int count, const Row *given) {
    const Row by = *given;
    for (int i = 0; i < count; i++) {
        const Row *later = &gradient->row[terms[i + 6 < count ? i + 6 : i].row];
        prefetch(later, later + 1);
        add_gradient(gradient, terms[i].row, &by, terms[i].x, reach_of(terms[i].x));
    }
}

/* From the loss's slope in each logit and in the value. Adds its slope in the shared sum to `by_sum`. */
static void backward(const Model *model, const Query *query, const Activations *kept, const float *by_logit,
                     float by_value, Gradient *gradient, Row *by_sum) {
    float by_worth[NET_TERMS], reach[NET_TERMS];
    for (int i = 0; i < query->row_count; i++) by_worth[i] = reach[i] = 0;
    for (int pick = 0, at = 0; pick < query->picks; pick++)
        for (; at < query->ends[pick]; at++) {
            Term term = query->terms[at];
            by_worth[term.row] += by_logit[pick] * term.x;
            reach[term.row] = reach[term.row] > reach_of(term.x) ? reach[term.row] : reach_of(term.x);
        }
    Row by_second, by_inner, by_normal = {0};
    EACH_LANE by_second.lane[l] = model->weight[VALUE_ROW].lane[l] * by_value;
    add_gradient(gradient, VALUE_ROW, &kept->second, by_value, 1);
    for (int i = 0; i < query->row_count; i++) {
        EACH_LANE by_second.lane[l] += model->weight[query->rows[i]].lane[l] * by_worth[i];
        add_gradient(gradient, query->rows[i], &kept->second, by_worth[i], reach[i]);
    }
    EACH_LANE by_second.lane[l] *= NET_GAIN;
    by_second.unit[0] = 0;
    EACH_UNIT by_inner.unit[u] = kept->inner.unit[u] > 0 ? by_second.unit[u] : 0;
    add_gradient(gradient, SECOND_BIAS, &by_inner, 1, 1);
    for (int i = 0; i < kept->active_count; i++) {
        int row = kept->active[i].row, u = row - SECOND_LAYER;
        by_normal.unit[u] = by_second.unit[u] + dot(&model->weight[row], &by_inner);
        add_gradient(gradient, row, &by_inner, kept->active[i].x, 1);
    }
    float along = dot(&by_normal, &kept->normal) / NET_WIDTH;
    Row by_first;
    EACH_LANE by_first.lane[l] = (by_normal.lane[l] - kept->normal.lane[l] * along) * kept->shrink;
    spread(gradient, query->own, query->own_count, &by_first);
    EACH_LANE by_sum->lane[l] += by_first.lane[l];
}

static void fill_at_random(Row *row, uint64_t key, float size) {
    EACH_UNIT row->unit[u] = ((float)(rw_word(key, (uint64_t)u) >> 40) / (1 << 23) - 1) * size;
}

static void model_start(Model *model, uint64_t key) {
    model->face.sum = sum_inputs;
    model->face.judge = judge;
    model->rows = FEATURE_ROWS;
    model->keenness = 1;
    fill_at_random(&model->weight[FIRST_BIAS], key, NET_NOISE);
    EACH_UNIT fill_at_random(&model->weight[SECOND_LAYER + u], key + 1 + (uint64_t)u, 1.5f / __builtin_sqrtf(NET_WIDTH));
}

/* Enters the rows from `first` on, and all of them if the index has to grow. */
static void model_index(Model *model, int first) {
    Network *face = &model->face;
    if (face->mask + 1 < 4u * (uint32_t)model->rows) {
        while (face->mask + 1 < 4u * (uint32_t)model->rows) face->mask = 2 * face->mask + 1;
        __builtin_memset(face->index, 0, (face->mask + 1) * sizeof(Entry));
        first = FEATURE_ROWS;
    }
    for (int row = first; row < model->rows; row++) face->index[net_place(face, model->key[row])] = (Entry){model->key[row], row};
}

/* Gives a feature a row, unless it has one or none is left. */
static void model_admit(Model *model, uint32_t feature, uint64_t key) {
    if (model->face.index[net_place(&model->face, feature)].key || model->rows == NET_ROWS) return;
    model->key[model->rows] = feature;
    if (!(feature & (KEY_OF_PICK | KEY_IS_AMOUNT))) fill_at_random(&model->weight[model->rows], rw_word(key, feature), NET_NOISE);
    model_index(model, model->rows++);
}

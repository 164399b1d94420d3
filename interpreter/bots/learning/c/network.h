/* What a game's code and the network's code both know. They are built as separate libraries, so that
   the network is compiled once for all games, and with the processor's vector instructions. */

#define NET_ROWS 32768          /* features that one network can tell apart */
#define NET_INDEX (4 * NET_ROWS)
#define NET_INPUTS 4096         /* of one decision; any more are left out */
#define NET_PICKS 512
#define NET_TERMS (32 * NET_PICKS)
#define NET_UNKNOWN 8192
#define NET_WIDEST 256
#define NET_SEATS 32

/* A feature is named by a hash, its key, whose lowest bits say what sort it is. */
enum { KEY_OF_PICK = 1, KEY_IS_AMOUNT = 2, KEY_IN_USE = 4 };

typedef struct { int32_t row; float x; } Term;
typedef struct { uint32_t key; int32_t row; } Entry;

/* One pick to be made. The `shared` inputs are the same for all the picks of a decision. An option
   is the sum of some `terms`, up to its place in `ends`, and each of those names a place in `rows`. */
typedef struct {
    int32_t shared_count, own_count, row_count, picks;
    const Term *shared, *own, *terms;
    const int32_t *rows, *ends;
} Query;

typedef struct Network Network;
struct Network {
    void (*sum)(const Network *, const Term *shared, int count, float *out);
    /* Sets the odds of each pick, and gives the position's value. `sum` is of the shared inputs. */
    float (*judge)(const Network *, const float *sum, const Query *, float sharpness, float *odds);
    Entry index[NET_INDEX];
};

/* Where a key is in the index, or where it would go. */
static inline uint32_t net_place(const Network *network, uint32_t key) {
    uint32_t at = key >> 3 & (NET_INDEX - 1);
    while (network->index[at].key != key && network->index[at].key) at = (at + 1) & (NET_INDEX - 1);
    return at;
}

/* Features that were met, and that the network has no row for yet. */
typedef struct { int32_t count; struct { uint32_t key; float x; } items[NET_UNKNOWN]; } Unknown;

/* How one seat stands, beside the mean of the others. */
typedef struct { float own, others; } Standing;

/* A pick made in self-play. Its Query's arrays lie end to end in `words`, from `start`. */
typedef struct {
    int32_t seat, is_first, chosen;  /* `is_first` of its decision, and so with the shared inputs */
    int32_t start, shared_count, own_count, row_count, picks, term_count;
    float odds, value, advantage, target;
    Standing estimate;
} Sample;

enum { GAME_OVER, GAME_CUT, GAME_FAULTED };

typedef struct {
    int32_t end, outcome, players;  /* `end` is one past its last sample */
    uint32_t winners;
    Standing score[NET_SEATS], estimate[NET_SEATS];
} Episode;

#define SHARD_GAMES 1024
#define SHARD_SAMPLES 16384
#define SHARD_WORDS (3 << 20)

/* The games that one job plays for a batch. */
typedef struct {
    int32_t games, samples, words;
    int64_t work;
    Unknown unknown;
    Episode game[SHARD_GAMES];
    Sample sample[SHARD_SAMPLES];
    int32_t word[SHARD_WORDS];
} Shard;

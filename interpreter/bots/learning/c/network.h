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

/* What one point of a margin in score or estimate is worth, and a win, and a game that is cut off. */
typedef struct { float score, estimate, win, stall; int32_t has_rivals; } Scales;

typedef struct Network Network;
struct Network {
    void (*sum)(const Network *, const Term *shared, int count, float *out);
    /* Sets the odds of each pick, and gives the position's value. `sum` is of the shared inputs. */
    float (*judge)(const Network *, const float *sum, const Query *, float sharpness, float *odds);
    Scales scales;
    uint32_t mask;  /* the part of the index that is in use, which grows with the rows */
    Entry index[NET_INDEX];
};

/* Where a key is in the index, or where it would go. */
static inline uint32_t net_place(const Network *network, uint32_t key) {
    uint32_t at = key >> 3 & network->mask;
    while (network->index[at].key != key && network->index[at].key) at = (at + 1) & network->mask;
    return at;
}

/* Features that were met, and that the network has no row for yet. */
typedef struct { int32_t count; uint32_t key[NET_UNKNOWN]; } Unknown;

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
    float win[NET_SEATS];           /* the share of the winners that are on the seat's side */
    Standing score[NET_SEATS], estimate[NET_SEATS];
} Episode;

static inline float net_margin(int has_rivals, Standing standing, int players) {
    return has_rivals ? standing.own - standing.others : (standing.own + (float)(players - 1) * standing.others) / (float)players;
}

/* What the end of a game is worth to a seat. This is what the network learns to make the most of. */
static inline float net_utility(const Scales *scales, const Episode *game, int seat) {
    if (game->outcome == GAME_CUT) return net_margin(scales->has_rivals, game->estimate[seat], game->players) * scales->estimate + scales->stall;
    float win = game->winners || !scales->has_rivals ? game->win[seat] : 0.5f / (float)game->players;
    return net_margin(scales->has_rivals, game->score[seat], game->players) * scales->score + scales->win * win;
}

#define SHARD_GAMES 1024
#define SHARD_SAMPLES 16384
#define SHARD_WORDS (3 << 20)

/* The games that one job plays for a batch. */
typedef struct {
    int32_t games, samples, words;
    int32_t opening;  /* up to so many of a game's first picks are random, and are not learned from */
    int64_t work;  /* of the rules, and of reading the state */
    Unknown unknown;
    Episode game[SHARD_GAMES];
    Sample sample[SHARD_SAMPLES];
    int32_t word[SHARD_WORDS];
} Shard;

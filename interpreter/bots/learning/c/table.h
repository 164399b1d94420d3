/* A game in progress, as bots meet it. It is compiled after the game, and before the tables that
   declarations.py writes. For code that is built with it:

     table_start(t, key)          begins a game, and gives the first site
     picks_begin(t, site)         starts on the decision there, for the seat that it asks
     picks_list(t)                fills t->pick with what may come next, and gives how many
     picks_judge(t, network, s)   sets t->odds for those, and gives the value of the position
     picks_take(t, place)         makes one of them, and gives 1 once the answer is whole
     table_answer(t)              plays that answer, and gives the next site

   Those may fail as rules do, so the caller needs an `if (RW_FAILED(t->m))`. These do not:

     table_play(t, key, policies, most)        all of that, for a whole game
     table_worth(t, network, value)            the utility that the deciding seat can expect
     table_utilities(t, network, outcome, out) what each seat got, on the same scale */

/* What the rulebook declares */

enum { KIND_MEMBERS, KIND_PLAYER, KIND_NUMBER, KIND_WORD };
#define MOST_TRAITS 8

typedef struct {
    int form, members, first;  /* the members of all kinds are also numbered in one row, from `first` */
    int traits, trait_kind[MOST_TRAITS];
    const num *trait;          /* the attributes, member by member */
    int is_collected;          /* a player's pieces may be out of their own sight, so they keep count */
    const int *near_start, *near;  /* on a board, each place's neighbours */
} KindInfo;

enum { SEEN_BY_ALL, SEEN_BY_OWNER, SEEN_BY_NOBODY, SEEN_BY_RULE };
enum { SHAPE_VARIABLE, SHAPE_LIST, SHAPE_SLOT, SHAPE_PILE, SHAPE_DECK, SHAPE_BANK, SHAPE_DICE };

typedef struct {
    int shape, kind, cells, slot;  /* a deck's top, pool and bottom are `cells` slots apart */
    int sight, is_screened, is_in_order;
    int memory;                    /* where its cells start in a Memory, or -1 */
    int owner_stride, indexes;
    const int *index_kind;
    num blank;                     /* a value that goes without saying */
} StoreInfo;

/* `name` is the same for all the copies that the compiler has made of one thing. */
typedef struct { int slot, name, kind, is_list; } LocalInfo;  /* a name of -1 holds where to return */
typedef struct { int count; const LocalInfo *locals; int name; } Frame;
typedef struct { int name, kind, function; } Mention;  /* a value in a prompt or label; a name of 0 ends them */
typedef struct { Frame frame; uint64_t kinds; int pending_slot; const Mention *prompt; } SiteInfo;  /* `kinds` of its picks */
typedef struct { int name; const Mention *label; } ActionInfo;
typedef struct { int name, kind, is_free; const Mention *label; } PickInfo;  /* free: every selection of a legal size will do */

enum { NOTICE_MOVE = 1, NOTICE_SHOW, NOTICE_CHOICE };
#define MOST_HEARD 4

typedef struct {
    int form, name, source, target;  /* stores, or -1 */
    int is_named, is_all, is_exchange, is_pass;
    int values, kind[MOST_HEARD], is_list[MOST_HEARD], is_secret[MOST_HEARD];
} NoticeInfo;

/* What a seat remembers */

#define RECENT 6
#define MOST_PARTS 6

/* A choice, or something that was shown. */
typedef struct {
    int name, seat, parts;  /* a name of 0 is nothing yet */
    struct { int place, kind; num value; } part[MOST_PARTS];
} Heard;

typedef struct {
    struct { int name, seat; } recent[RECENT];  /* choices, newest first */
    Heard chose[RW_PLAYERS][2], shown[3];
    /* For each veiled zone, how many pieces were seen to go there and then how many of each member.
       For a variable, whether it was shown and then its value. */
    int32_t cell[LEARN_MEMORY];
    int16_t collected[RW_PLAYERS][LEARN_COLLECTED];
} Memory;

/* Deciding */

enum { PICK_ACTION, PICK_ITEM, PICK_DONE };

/* One step towards an answer. An `action` equal to the site's number of actions is the pass. */
typedef struct {
    int form, action;
    int parameter, kind, copies;  /* of an item: a place in rw_picks, and one in `kinds` */
    num item;                     /* a member, a seat or a number */
} Pick;

typedef struct Table Table;

/* How a seat plays. `choose` gives a place in t->pick; without it, the seat answers as `random` does.
   `allows` may bar picks, unless that leaves none. */
typedef struct Policy {
    int (*choose)(Table *, const struct Policy *);
    int (*allows)(Table *, const struct Policy *, const Pick *);
    const Network *network;
    float sharpness;
    void *own;
} Policy;

typedef struct { uint32_t key; float x; int next; } Fact;  /* something seen that bears on one member */
#define MOST_FACTS 8192

typedef struct { uint32_t name; int kind, member; } Role;
#define MOST_ROLES 12

struct Table {
    Machine *m;
    uint64_t random;  /* for the bots, so that their choices do not shift the game's chance */
    int64_t work;
    num decisions;
    uint32_t teams[RW_TEAMS + 1];  /* as of `table_results` */
    Memory memory[RW_PLAYERS], first_memory;
    /* In a secret block: whose branch is running, and the state as the block and the branch began. */
    int branch;
    State entry, branch_entry;
    State fresh;
    void (*on_notice)(Table *, int notice, const RwValue *);  /* hears everything, for counters */
    void *own;

    /* The answer so far. Finished parameters are in their slots. */
    int site, seat, action, parameter, chosen_count, picks;
    num chosen[RW_LIST];
    Pick pick[NET_PICKS];
    float odds[NET_PICKS];

    /* The inputs, for `network`, of which the shared ones last for the decision. */
    const Network *network;
    Unknown *unknown;
    Query query;
    float sum[NET_WIDEST];
    int inputs, facts, shared_facts, terms, roles;
    Role role[MOST_ROLES];
    Term input[NET_INPUTS], term[NET_TERMS];
    int32_t row[NET_TERMS], end[NET_PICKS], row_place[NET_ROWS];
    Fact fact[MOST_FACTS];
    int fact_member[MOST_FACTS], first_fact[LEARN_MEMBERS], copies[LEARN_MEMBERS];
    int met[2][LEARN_MEMBERS], counts[2][LEARN_MEMBERS];  /* of a collection's members, and of their attributes */
    num options[RW_LIST], offered[RW_LIST], items[RW_LIST], viewers[RW_LIST];
};

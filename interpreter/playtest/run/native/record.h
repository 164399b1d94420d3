/* One playtest game, as ../observer.py plays and records it. It is the very game that
   `rulewright play` gives for the same seed and seats. This comes after bots/learning/c/table.h, and
   before the tables that declarations.py writes. A use or a role is a place in that file's lists. */

enum { PLAY_OVER, PLAY_CUT, PLAY_FAULTED, PLAY_UNFIT };  /* the last: Python must play this one */
#define SNAPSHOTS 16
#define NOBODY (-1)

typedef struct { int pick, is_free; } CardsInfo;
typedef struct { int use, cards; const CardsInfo *card; } UsesInfo;  /* of an action; a use of -1 is none */
typedef struct { int is_choice, supply; const int *drawn; int owner_stride; } WatchInfo;  /* of a notice */
typedef struct { int slot, role; } OfficeInfo;
typedef struct { int needs_one, parts, slot[3]; const int *role; } HoldingInfo;  /* slots are seat 0's */

/* Who plays. If there is any `steering`, it has one of these for each use, and then one for a pass. */
enum { STEER_FREE, STEER_AWAY, STEER_TOWARDS, STEER_TWICE };
typedef struct { const Network *network; const char *steering; num strategy, name; } Entrant;

typedef struct { int8_t first, last; } Ends;  /* the seats that are alone in first and last place */
typedef struct { int32_t use, offered, taken; } UseCount;
typedef struct { int32_t decision, seat, use, is_taken; } Step;  /* of a trace: an offer, or a taking */

/* What Python reads of a game. */
typedef struct {
    num outcome, site, decisions, winners, ending, roles, standings, steps, snapshots;
    Ends *standing;
    Step *step;
    num score[RW_PLAYERS], measured[RW_MEASURES + 1][RW_PLAYERS], team[RW_TEAMS + 1], uses[RW_PLAYERS];
    num snapshot_at[SNAPSHOTS];
    struct { int32_t seat, role; } role[WATCH_ROLES_HELD];
    char emptied[(WATCH_SUPPLIES + 8) / 8 * 8];
    UseCount use[RW_PLAYERS][WATCH_USES];
} Record;

typedef struct {
    Record record;
    Table *t;
    Entrant entrants[RW_PLAYERS];
    const Entrant *seated[RW_PLAYERS];
    float sharpness;
    num most, standing_room, step_room, stride;
    int has_memory, is_traced, is_judged;
    Ends ends;
    int32_t use_place[RW_PLAYERS][WATCH_USES];
    uint64_t stamp, offered_at[WATCH_MEMBERS];
    uint64_t bot_key[RW_PLAYERS], choices[RW_PLAYERS], stream_key[WATCH_STREAMS], drawn[WATCH_STREAMS];
    int branch;  /* in a secret block, whose is running */
    State entry, snapshot[SNAPSHOTS];
    num answer[WATCH_PARAMETERS][RW_LIST], answer_size[WATCH_PARAMETERS], options[RW_LIST];
} Watcher;

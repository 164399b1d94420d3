/* The tables that describe a game to its callers. */

/* Where a store or a local lies in a State. */
typedef struct {
    size_t offset, size; /* of its first cell in a State, and of each cell */
    int first, room, is_pile;
    uint64_t spoils; /* a bit for each cached filter that is stale once it changes */
    num (*read)(const void *, num *); /* for a bag */
    int (*write)(void *, const num *, num);
} RwHolder;

enum { RW_OTHER, RW_QUESTION, RW_FINISH };
typedef struct { int kind, seat_slot, sealed, may_pass, actions, first_action; } RwSite;

/* After a site's actions comes one more: the pass, or the `else`. Its target is -1 if there is none. */
typedef struct { int target, picks, first_pick, fault; } RwAction;
typedef struct { int slot, form, secret; } RwPick;

/* A value in an event. A number is a list of one. */
typedef struct { const num *items; num n; } RwValue;

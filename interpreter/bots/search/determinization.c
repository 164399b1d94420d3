/* Determinization: deals the pieces and values that a seat has not seen, to make one possible world.
   It draws the same random numbers as Dealer in machine/views/determinization.py. */

#include <stdlib.h>
#include <string.h>

typedef struct { const num *items; num length; } BotList;

/* A zone with unseen pieces in it. */
typedef struct {
    num count;                      /* of unseen pieces; -1 if even that is hidden */
    num is_slot;
    BotList slots;                  /* its slot in the state; a deck has three: top, middle, bottom */
    BotList known, top, bottom;     /* in the last two, -1 is an unseen piece */
    BotList possible;               /* bit set of the members that it may hold, 32 to a number */
    num *hand, held;                /* the pieces dealt to it so far, and how many */
} BotGap;

typedef struct {
    num has_bank;                   /* the supply is unlimited, so each piece is drawn afresh */
    BotList pieces;                 /* those to be dealt, or with a bank the kind's members */
    num gap_count;
    BotGap *gaps;
} BotKind;

typedef struct {
    num kind_count, variable_count;
    num patience;                   /* failed deals before `possible` is ignored */
    BotKind *kinds;
    const num *variables;
    num *left, *fitting;            /* scratch lists */
} BotDealer;

static BotList bot_read_list(const num **at) {
    BotList list = {*at + 1, **at};
    *at += 1 + list.length;
    return list;
}

static void bot_free_dealer(BotDealer *dealer) {
    for (num k = 0; dealer->kinds && k < dealer->kind_count; k++) {
        BotKind *kind = &dealer->kinds[k];
        for (num g = 0; kind->gaps && g < kind->gap_count; g++) free(kind->gaps[g].hand);
        free(kind->gaps);
    }
    free(dealer->kinds);
    free(dealer->left);
    free(dealer->fitting);
}

/* Reads what native.py wrote, and keeps pointers into it. Gives 0 if memory runs out. */
static int bot_read_dealer(BotDealer *dealer, const num *at) {
    num most = 1;
    dealer->patience = *at++;
    dealer->kind_count = *at++;
    if (!(dealer->kinds = calloc(dealer->kind_count + 1, sizeof(BotKind)))) return 0;
    for (num k = 0; k < dealer->kind_count; k++) {
        BotKind *kind = &dealer->kinds[k];
        kind->has_bank = *at++;
        kind->pieces = bot_read_list(&at);
        kind->gap_count = *at++;
        if (!(kind->gaps = calloc(kind->gap_count + 1, sizeof(BotGap)))) return 0;
        for (num g = 0; g < kind->gap_count; g++) {
            BotGap *gap = &kind->gaps[g];
            gap->count = *at++;
            gap->is_slot = *at++;
            gap->slots = bot_read_list(&at);
            gap->known = bot_read_list(&at);
            gap->top = bot_read_list(&at);
            gap->bottom = bot_read_list(&at);
            gap->possible = bot_read_list(&at);
            num room = 2 + kind->pieces.length + gap->count + gap->known.length
                + gap->top.length + gap->bottom.length;
            if (!(gap->hand = malloc(room * sizeof(num)))) return 0;
            if (room > most) most = room;
        }
    }
    dealer->variable_count = *at++;
    dealer->variables = at;
    dealer->left = malloc(most * sizeof(num));
    dealer->fitting = malloc(most * sizeof(num));
    return dealer->left && dealer->fitting;
}

static int bot_may_hold(const BotGap *gap, num piece) {
    return piece / 32 < gap->possible.length && (gap->possible.items[piece / 32] >> piece % 32 & 1);
}

static void bot_shuffle(Machine *m, num *items, num length) {
    for (num place = 0; place < length; place++) {
        num other = place + rw_below(m, length - place), item = items[other];
        items[other] = items[place];
        items[place] = item;
    }
}

static void bot_from_bank(Machine *m, BotDealer *dealer, BotKind *kind) {
    for (num g = 0; g < kind->gap_count; g++) {
        BotGap *gap = &kind->gaps[g];
        BotList allowed = {dealer->fitting, 0};
        for (num i = 0; i < kind->pieces.length; i++)
            if (bot_may_hold(gap, kind->pieces.items[i]))
                dealer->fitting[allowed.length++] = kind->pieces.items[i];
        if (!allowed.length) allowed = kind->pieces;
        num room = gap->is_slot ? 1 - gap->known.length : allowed.length;
        gap->held = gap->count < 0 ? rw_below(m, room + 1) : gap->count;
        for (num i = 0; i < gap->held; i++)
            gap->hand[i] = allowed.items[rw_below(m, allowed.length)];
    }
}

static int bot_has_room(const BotGap *gap, num piece, int anything_goes) {
    return gap->count < 0 && (anything_goes || bot_may_hold(gap, piece))
        && !(gap->is_slot && (gap->held || gap->known.length));
}

/* Shares out a fixed set of pieces: first to zones of known size, then the rest at random.
   Gives 0 at a dead end. With `anything_goes`, any zone may hold any piece. */
static int bot_from_pool(Machine *m, BotDealer *dealer, BotKind *kind, int anything_goes) {
    BotGap *gaps = kind->gaps;
    num *left = dealer->left, length = kind->pieces.length;
    memcpy(left, kind->pieces.items, length * sizeof(num));
    bot_shuffle(m, left, length);
    for (num g = 0; g < kind->gap_count; g++) gaps[g].held = 0;
    for (num g = 0; g < kind->gap_count && gaps[g].count >= 0; g++) {
        BotGap *gap = &gaps[g];
        num spare = 0;
        /* Pieces that no later zone can hold have to go here. */
        for (num i = 0; i < length && gap->held < gap->count; i++) {
            if (!anything_goes && !bot_may_hold(gap, left[i])) continue;
            int fits_later = anything_goes;
            for (num later = g + 1; later < kind->gap_count && !fits_later; later++)
                fits_later = bot_may_hold(&gaps[later], left[i]);
            if (fits_later) dealer->fitting[spare++] = left[i];
            else gap->hand[gap->held++] = left[i];
        }
        if (gap->held + spare < gap->count) return 0;
        for (num i = 0; gap->held < gap->count; i++) gap->hand[gap->held++] = dealer->fitting[i];
        bot_shuffle(m, gap->hand, gap->held);
        for (num i = 0; i < gap->held; i++) {
            num at = 0;
            while (left[at] != gap->hand[i]) at++;
            memmove(left + at, left + at + 1, (--length - at) * sizeof(num));
        }
        bot_shuffle(m, left, length);
    }
    for (num i = 0; i < length; i++) {
        num homes = 0, g = 0;
        for (num each = 0; each < kind->gap_count; each++)
            homes += bot_has_room(&gaps[each], left[i], anything_goes);
        if (!homes) return 0;
        for (num skip = rw_below(m, homes);; g++)
            if (bot_has_room(&gaps[g], left[i], anything_goes) && !skip--) break;
        gaps[g].hand[gaps[g].held++] = left[i];
    }
    return 1;
}

static int bot_lay_row(Machine *m, BotDealer *dealer, BotGap *gap, BotList row, num slot) {
    for (num i = 0; i < row.length; i++)
        dealer->left[i] = row.items[i] < 0 ? gap->hand[--gap->held] : row.items[i];
    return rw_set(&m->s, (int)slot, dealer->left, row.length);
}

/* Writes a zone's dealt and known pieces into the state. Gives 0 if they do not fit. */
static int bot_lay(Machine *m, BotDealer *dealer, BotGap *gap) {
    const num *slots = gap->slots.items;
    if (gap->slots.length == 3
        && !(bot_lay_row(m, dealer, gap, gap->top, slots[0])
             && bot_lay_row(m, dealer, gap, gap->bottom, slots[2])))
        return 0;
    memcpy(gap->hand + gap->held, gap->known.items, gap->known.length * sizeof(num));
    int loose = (int)slots[gap->slots.length / 2];
    return rw_set(&m->s, loose, gap->hand, gap->held + gap->known.length);
}

/* As rw_below, for limits beyond 32 bits too. */
static num bot_any_below(Machine *m, num limit) {
    if (!(limit >> 32)) return rw_below(m, limit);
    uint64_t high = (uint64_t)rw_below(m, (num)1 << 32), low = (uint64_t)rw_below(m, (num)1 << 32);
    return (num)((high << 32 | low) % (uint64_t)limit);
}

/* Gives 0 if the pieces do not fit the native state. */
static int bot_deal(Machine *m, BotDealer *dealer) {
    for (num k = 0; k < dealer->kind_count; k++) {
        BotKind *kind = &dealer->kinds[k];
        if (kind->has_bank) bot_from_bank(m, dealer, kind);
        else
            for (num attempt = 0; !bot_from_pool(m, dealer, kind, attempt == dealer->patience);)
                if (attempt++ == dealer->patience) return 0;
        for (num g = 0; g < kind->gap_count; g++)
            if (!bot_lay(m, dealer, &kind->gaps[g])) return 0;
    }
    const num *at = dealer->variables;
    for (num v = 0; v < dealer->variable_count; v++) {
        num slot = *at++, count = *at++, may_be_none = *at++, lowest = *at++;
        BotList members = bot_read_list(&at);
        num place = bot_any_below(m, count + may_be_none);
        num value = RW_NONE;
        if (place < count) value = members.length ? members.items[place] : lowest + place;
        rw_set_number(&m->s, (int)slot, value);
    }
    return 1;
}

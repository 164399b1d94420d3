/* A decision as a series of picks: an action, then each parameter, and a selection piece by piece.
   Every pick that is listed leads to a legal answer, unless a selection's conditions are too hard to
   see through. Then the rules' own sampling finishes the answer. */

#define MOST_NUMBERS 48   /* listed for one parameter; a longer range is thinned */
#define MOST_STRIDES 12   /* picks for a large split, each of which then gives several */
#define LOOK_AHEAD 24     /* selections tried, to see whether one piece can lead to a legal one */

static num list_options(Machine *m, int parameter) { return ask_options(m, parameter, ((Table *)m->audience)->options); }

static inline int last_parameter(const Table *t) {
    const RwAction *action = rw_action(t->site, t->action);
    return action->first_pick + action->picks - 1;
}

/* Whether the parameter now in its slot is legal, and the later ones can still be chosen. */
static int is_accepted(Table *t) {
    return ask(t, ask_accepts, t->parameter) && (t->parameter == last_parameter(t) || ask(t, ask_finish, t->parameter + 1));
}

static void offer(Table *t, int form, num item, int copies) {
    t->pick[t->picks++] = (Pick){form, t->action, t->parameter, pick_infos[t->parameter].kind, copies, item};
}

static void list_actions(Table *t) {
    const RwSite *site = &rw_sites[t->site];
    for (int action = 0; action < site->actions && t->picks < NET_PICKS - 1; action++)
        if (ask(t, ask_possible, site->first_action + action)) t->pick[t->picks++] = (Pick){PICK_ACTION, action, -1, -1};
    if (site->may_pass || !t->picks) t->pick[t->picks++] = (Pick){PICK_ACTION, site->actions, -1, -1};
}

static void list_single(Table *t) {
    num n = ask(t, list_options, t->parameter), legal = 0;
    for (num i = 0; i < n; i++) {
        rw_set_number(&t->m->s, rw_picks[t->parameter].slot, t->options[i]);
        if (pick_infos[t->parameter].is_free || is_accepted(t)) t->offered[legal++] = t->options[i];
    }
    num most = pick_infos[t->parameter].kind == LEARN_NUMBER ? MOST_NUMBERS : NET_PICKS, half = most / 2;
    for (num i = 0; i < legal && i < most; i++)  /* the first half in full, and the rest spread evenly */
        offer(t, PICK_ITEM, t->offered[legal <= most || i < half ? i : half + (i - half) * (legal - 1 - half) / (most - 1 - half)], 1);
}

static int put_chosen(Table *t) {
    const RwPick *pick = &rw_picks[t->parameter];
    if (pick->form == RW_ORDER) return rw_set(&t->m->s, pick->slot, t->chosen, t->chosen_count);
    return rw_set(&t->m->s, pick->slot, t->items, list_sort(t->items, t->chosen, t->chosen_count));
}

/* The distinct options are in t->options, and how many of each are left in t->offered. */
typedef struct { num options, low, high; int patience; } Selection;

static void add_chosen(Table *t, num option, int copies) {
    t->offered[option] -= copies;
    for (int i = 0; i < copies; i++) t->chosen[t->chosen_count + i] = t->options[option];
    t->chosen_count += copies;
}

/* Whether what is chosen can grow into a legal selection. When out of patience, it says yes. */
static int can_finish(Table *t, Selection *selection, num first) {
    if (!put_chosen(t) || !ask(t, ask_viable, t->parameter)) return 0;
    if (t->chosen_count >= selection->low && is_accepted(t)) return 1;
    for (num option = first; t->chosen_count < selection->high && option < selection->options; option++) {
        if (!t->offered[option]) continue;
        if (selection->patience-- <= 0) return 1;
        add_chosen(t, option, 1);
        int can = can_finish(t, selection, rw_picks[t->parameter].form == RW_ORDER ? 0 : option);
        add_chosen(t, option, -1);
        if (can) return 1;
    }
    return 0;
}

static int can_add(Table *t, Selection *selection, num option, int copies) {
    if (pick_infos[t->parameter].is_free) return 1;
    selection->patience = LOOK_AHEAD;
    add_chosen(t, option, copies);
    int can = can_finish(t, selection, 0);
    add_chosen(t, option, -copies);
    return can;
}

static void list_selection(Table *t) {
    int is_split = rw_picks[t->parameter].form == RW_SPLIT;
    Selection selection = {0, ask(t, ask_fewest, t->parameter), ask(t, ask_most, t->parameter)};
    num n = ask(t, list_options, t->parameter), room = selection.high - t->chosen_count;
    for (num i = 0; i < n; i++) {  /* they are sorted */
        if (!i || t->options[i] != t->options[selection.options - 1]) t->offered[selection.options++] = 0;
        t->options[selection.options - 1] = t->options[i];
        t->offered[selection.options - 1] += is_split ? RW_LIST : 1;
    }
    for (int i = 0; !is_split && i < t->chosen_count; i++) t->offered[list_find(t->options, selection.options, t->chosen[i])]--;
    int stride = is_split ? (int)rw_least(room, rw_greatest(selection.high / MOST_STRIDES, 1)) : 1;
    for (num option = 0; room > 0 && option < selection.options && t->picks < NET_PICKS - 1; option++) {
        if (!t->offered[option]) continue;
        int copies = stride;
        while (copies && !can_add(t, &selection, option, copies)) copies /= 2;
        if (copies) offer(t, PICK_ITEM, t->options[option], copies);
    }
    if (t->chosen_count >= selection.low && put_chosen(t) && is_accepted(t)) offer(t, PICK_DONE, 0, 0);
    if (!t->picks) offer(t, PICK_DONE, 0, -1);  /* a dead end */
}

static void picks_begin(Table *t, int site) {
    t->site = site;
    t->seat = rw_seat(t->m, site);
    t->action = t->parameter = -1;
    t->chosen_count = 0;
    t->network = NULL;
}

static int picks_list(Table *t) {
    t->picks = 0;
    if (t->action < 0) list_actions(t);
    else if (rw_picks[t->parameter].form == RW_ONE) list_single(t);
    else list_selection(t);
    if (!t->picks) rw_fail(t->m, RW_UNFIT);
    return t->picks;
}

/* A sharpness of 1 gives the odds that the network was trained with. More favours its best pick,
   and 0 stands for the sharpness that `learned` plays with in this game. */
static float picks_judge(Table *t, const Network *network, float sharpness) {
    const Query *query = describe(t, network);
    return network->judge(network, t->sum, query, sharpness, t->odds);
}

static int picks_take(Table *t, int place) {
    Pick pick = t->pick[place];
    if (pick.form == PICK_ACTION) {
        t->action = pick.action;
        t->parameter = rw_action(t->site, t->action)->first_pick;
        return t->parameter > last_parameter(t);
    }
    if (pick.copies < 0) {
        if (!ask(t, ask_finish, t->parameter)) rw_fail(t->m, RW_UNFIT);
        return 1;
    }
    if (rw_picks[t->parameter].form == RW_ONE) {
        rw_set_number(&t->m->s, rw_picks[t->parameter].slot, pick.item);
    } else if (pick.form == PICK_ITEM) {
        while (pick.copies--) t->chosen[t->chosen_count++] = pick.item;
        return 0;
    } else if (!put_chosen(t)) rw_fail(t->m, RW_UNFIT);
    t->chosen_count = 0;
    return ++t->parameter > last_parameter(t);
}

/* A place in t->pick, at random by t->odds. */
static int picks_draw(Table *t) {
    float left = (float)(rw_mix(t->random += RW_GOLDEN) >> 40) / (1 << 24);
    int best = 0;
    for (int at = 0; at < t->picks; at++) {
        if ((left -= t->odds[at]) < 0) return at;
        if (t->odds[at] > t->odds[best]) best = at;
    }
    return best;
}

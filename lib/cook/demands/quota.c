/* A `count` or a `budget` takes its candidates in rank order. Where a site can still be lost, to a wall, another prop
 * or an edit, the first few are tried in the real pipeline, and more if too few survive. */
#include "lib/cook/demands/quota.h"

#include "base/heap.h"
#include "lib/cook/demands/mend.h"
#include "lib/cook/demands/supply.h"
#include "lib/cook/demands/trial.h"
#include "lib/scope/budget.h"

/* The points of a demand are all held and ranked. */
enum { MAX_DEMANDED_POINTS = 10000000 };
enum { MAX_LIMIT_ROUNDS = 64, MAX_POINTS_FOR_EACH = 256, FEWEST_POINTS_TRIED = 200000 };
enum { POINTS_BEFORE_MENDING = 128 };
enum { POINTS_SHOWN_FOR_EACH = 8, FEWEST_POINTS_SHOWN = 2000 };
/* A group that has tried this many points for each that it wants, with edits in its way, tries no more. */
enum { ENOUGH_POINTS_FOR_EACH = 16 };

typedef struct {
    Heap waiting; /* behind its items lie those that have been tried, last first */
    double wanted, got;
    double built_in; /* what the rooms' own parts have spent of it */
    double by_hand;  /* the share of those that are pinned */
    double aside;    /* and the pins that would not come in their turn */
    int first_pin;   /* among the trial's, or -1 */
    int gave_way;    /* a candidate that did so to an edit, or -1 */
    bool met;
} Quota;

typedef struct {
    Census *census;
    Quota *quotas;
    int *limits; /* for each candidate, as in Stage.chosen */
    double cheapest;
    double *least_costs; /* with a pool for each type of marker: by entity, the least in a pool that has it; or NULL */
    bool *charged;       /* by entity: whether it is paid for where it is a part of a room */
    Trial trial;
    ARRAY(Vec2) spots;
    bool is_last; /* there will be no more candidates than these */
} Auction;

static int tried_count(const Auction *auction, int group) {
    return auction->census->groups.items[group].count - auction->quotas[group].waiting.count;
}

/* Whether a pin will be among the points once there are more. */
static bool is_awaited(const Auction *auction, const PinnedSite *pin) {
    return !auction->is_last && pin->density > 0 && pin->density >= auction->census->stage->density;
}

static bool awaits_pin(const Auction *auction, int group) {
    const PinnedSite *pins = auction->trial.pinned.items;
    for (int i = auction->quotas[group].first_pin; i >= 0; i = pins[i].next)
        if (is_awaited(auction, &pins[i]))
            return true;
    return false;
}

/* What is short for the sake of an edit is a warning, and no error. */
static bool falls_short(const Auction *auction, int group) {
    const Quota *quota = &auction->quotas[group];
    bool has_enough = tried_count(auction, group) >= ENOUGH_POINTS_FOR_EACH * (quota->wanted / auction->cheapest + 4);
    return !quota->met && !(quota->gave_way >= 0 && (auction->is_last || (has_enough && !awaits_pin(auction, group))));
}

static double cost_of(const Auction *auction, int entity) {
    return entity >= 0 && auction->census->stage->rule->has_budget
               ? scope_entity(auction->census->cook->scope, entity)->cost
               : 1;
}

static int tried_at(const Auction *auction, int group, int position) {
    return auction->quotas[group].waiting.items[auction->census->groups.items[group].count - 1 - position].item;
}

static void charge_parts(void *context, Points *points) {
    points_need(points, COLUMN_SITE | COLUMN_KEY);
    Auction *auction = context;
    Census *census = auction->census;
    for (int row = 0; row < points->count; row++) {
        const Site *site = &points->sites[row];
        const Pick *pick = &points->picks[row];
        if (!auction->charged[pick->entity] || !bounds_contain(&census->cook->window->bounds, site->anchor))
            continue;
        int group =
            table_get(&census->group_indices, hash_mix(stage_group_id(census->cook->scope, census->stage, site)));
        if (group < 0)
            continue;
        double cost = scope_entity(census->cook->scope, pick->entity)->cost;
        auction->quotas[group].built_in += cost;
        auction->quotas[group].by_hand += pick->flags & PICK_PINNED ? cost : 0;
    }
}

/* What a budget would put on markers is charged first where it is built into a prefab room. */
static bool charge_rooms(Auction *auction) {
    Census *census = auction->census;
    Cook *cook = census->cook;
    const Rule *rule = census->stage->rule;
    Stage *rooms = cook->scope->stages.items;
    while (rooms < census->stage && rooms->rule->origin != ORIGIN_ROOMS)
        rooms++;
    if (rooms == census->stage || !rule->has_budget || !stage_has(census->stage, SITES_FURNISH_ROOMS))
        return true;
    auction->charged = strewi_budget_charges(census->arena, cook->scope, rule);
    if (!strewi_stage_sweep(cook, rooms, rooms->bounds, (Wanted){.visit = charge_parts, .context = auction}))
        return false;
    for (int i = 0; i < census->groups.count; i++) {
        const Quota *quota = &auction->quotas[i];
        if (quota->built_in - quota->by_hand > quota->wanted + 1e-9)
            return strewi_error(cook->diagnostics, rule_location(rule, "budget"),
                                "rule \"%s\" has a budget of %s%s, but the parts that rooms bring already cost %s; "
                                "raise it, or have fewer rooms with %s",
                                rule->name, NUMBER_TEXT(quota->wanted), strewi_census_group_text(census, i),
                                NUMBER_TEXT(quota->built_in),
                                strewi_budget_parts_text(census->arena, cook->scope, rooms->rule, auction->charged));
    }
    return true;
}

static void open_auction(Auction *auction) {
    Census *census = auction->census;
    Ranked *ranked = ALLOCATE(census->arena, Ranked, census->candidates.count);
    for (int i = 0; i < census->candidates.count; i++)
        ranked[i] = (Ranked){census->candidates.items[i].rank, i};
    for (int i = 0; i < auction->trial.pinned.count; i++) {
        auction->trial.pinned.items[i].is_aside = false;
        auction->trial.pinned.items[i].turn = 0;
    }
    auction->limits = ALLOCATE(census->arena, int, census->candidates.count);
    auction->quotas = ALLOCATE(census->arena, Quota, census->groups.count);
    for (int i = 0; i < census->groups.count; i++) {
        const CandidateGroup *group = &census->groups.items[i];
        auction->quotas[i] = (Quota){{ranked + group->first, group->count, group->count},
                                     .wanted = strewi_group_wanted(census->stage, group)};
        strewi_heap_order(&auction->quotas[i].waiting);
    }
}

/* Lets more of each unmet group's candidates in, and makes all that are in the stage's chosen sites. One group's
 * spares can cost another a site, so how many are let in must not depend on the pins. */
static void admit(Auction *auction, bool with_spare) {
    Census *census = auction->census;
    strewi_table_clear(&census->stage->chosen);
    auction->spots.count = 0;
    for (int i = 0; i < census->groups.count; i++) {
        Quota *quota = &auction->quotas[i];
        double needed = quota->wanted / max_of(auction->cheapest, 1e-3);
        double target = quota->met ? 0 : with_spare ? max_of(2 * needed + 2, 4.0 * tried_count(auction, i)) : needed;
        while (quota->waiting.count && tried_count(auction, i) < target) {
            int item = strewi_heap_pop(&quota->waiting);
            quota->waiting.items[quota->waiting.count].item = item;
        }
        for (int j = 0; j < tried_count(auction, i); j++) {
            const Candidate *candidate = &census->candidates.items[tried_at(auction, i, j)];
            demand_choose(census, census->cook->arena, candidate, auction->limits[tried_at(auction, i, j)]);
            PUSH(census->arena, auction->spots, candidate->anchor);
        }
    }
    census->stage->has_chosen = true;
}

static void list_pins(Auction *auction) {
    for (int i = 0; i < auction->census->groups.count; i++)
        auction->quotas[i].first_pin = -1;
    for (int i = 0; i < auction->trial.pinned.count; i++) {
        PinnedSite *pin = &auction->trial.pinned.items[i];
        int group = table_get(&auction->census->group_indices, hash_mix(pin->group));
        pin->next = group >= 0 ? auction->quotas[group].first_pin : -1;
        if (group < 0)
            continue;
        auction->quotas[group].first_pin = i;
        /* A point that another seed scattered has no turn on this one. */
        if (stage_has(auction->census->stage, SITES_ARRIVE) && pin->density <= 0 && !pin->is_aside) {
            auction->quotas[group].aside += cost_of(auction, pin->entity);
            pin->is_aside = true;
        }
    }
}

/* Spends a group's quota on its survivors in rank order, and adds them to `winners` if that is given. Returns whether
 * it has asked for a cheaper entity on some site, which needs another trial. A pin is paid for in its site's turn, just
 * as if it were not pinned. */
static bool spend(Auction *auction, int group, bool may_limit, Table *winners) {
    Census *census = auction->census;
    Stage *stage = census->stage;
    Trial *trial = &auction->trial;
    Quota *quota = &auction->quotas[group];
    quota->got = quota->built_in + quota->aside;
    quota->gave_way = -1;
    bool has_limited = false, has_priced_out = false;
    for (int i = quota->first_pin; i >= 0; i = trial->pinned.items[i].next)
        trial->pinned.items[i].is_paid = trial->pinned.items[i].is_aside;
    for (int i = 0; !(quota->met = quota->wanted - quota->got < max_of(auction->cheapest - 1e-9, 1e-9)) &&
                    i < tried_count(auction, group);
         i++) {
        int index = tried_at(auction, group, i);
        uint64_t key = census->candidates.items[index].key;
        int entity = table_get(&trial->winners, key), pinned = table_get(&trial->pins, key);
        PinnedSite *pin = pinned >= 0 ? &trial->pinned.items[pinned] : NULL;
        double left = quota->wanted - quota->got + 1e-9, cost = cost_of(auction, pin ? pin->entity : entity);
        bool is_priced_out = auction->least_costs &&
                             (entity >= 0 ? auction->least_costs[entity] > left : auction->limits[index] > 0),
             gave_way = trial_gave_way(trial, key),
             is_limited = may_limit && entity >= 0 && cost_of(auction, entity) > left && !is_priced_out;
        has_priced_out |= is_priced_out;
        if (has_limited && !gave_way && entity >= 0)
            break;
        if (is_limited) {
            PUSH(census->cook->arena, stage->limits, left);
            auction->limits[index] = stage->limits.count;
            has_limited = true;
        }
        /* Those that give way spend nothing, so one trial serves a row of them. */
        if (is_limited && !gave_way)
            break;
        quota->gave_way = gave_way ? index : quota->gave_way;
        if (cost > left || (pin ? pin->is_paid : !trial_placed(trial, key)))
            continue;
        quota->got += cost;
        if (pin)
            pin->is_paid = true;
        if (winners && (!pin || entity >= 0))
            strewi_table_set(census->cook->arena, winners, key, auction->limits[index]);
    }
    /* A budget is also spent when the markers that are left all have dearer pools. */
    quota->met |= has_limited || (has_priced_out && !quota->waiting.count);
    return has_limited;
}

/* Of the pins that the quota has not got to, those of the highest distance are paid for first. With less left to spend,
 * the others may yet come in their turn. */
static int distance_of(const Auction *auction, const PinnedSite *pin) {
    return is_awaited(auction, pin) ? 0 : pin->turn && auction->census->stage->rule->has_budget ? pin->turn : INT32_MAX;
}

/* Returns whether there were any. */
static bool set_pins_aside(Auction *auction, int group) {
    Quota *quota = &auction->quotas[group];
    PinnedSite *pins = auction->trial.pinned.items;
    for (int i = 0; quota->first_pin >= 0 && i < tried_count(auction, group); i++) {
        int pin = table_get(&auction->trial.pins, auction->census->candidates.items[tried_at(auction, group, i)].key);
        if (pin >= 0)
            pins[pin].turn = i + 1;
    }
    int farthest = -1;
    for (int i = quota->first_pin; i >= 0; i = pins[i].next)
        farthest = pins[i].is_paid ? farthest : max_int(farthest, distance_of(auction, &pins[i]));
    if (!quota->met && farthest < INT32_MAX && awaits_pin(auction, group))
        return false;
    for (int i = quota->first_pin; i >= 0; i = pins[i].next)
        if (!pins[i].is_paid && distance_of(auction, &pins[i]) == farthest) {
            quota->aside += cost_of(auction, pins[i].entity);
            pins[i].is_aside = true;
        }
    return farthest >= 0;
}

static bool needs_another_trial(Auction *auction, int group, bool may_limit) {
    const Quota *quota = &auction->quotas[group];
    for (;;) {
        if (spend(auction, group, may_limit, NULL) || (!quota->met && quota->waiting.count))
            return true;
        if (!set_pins_aside(auction, group))
            return false;
        bool had_limits = false;
        for (int i = 0; auction->census->stage->rule->has_budget && i < tried_count(auction, group); i++) {
            had_limits |= auction->limits[tried_at(auction, group, i)] > 0;
            auction->limits[tried_at(auction, group, i)] = 0;
        }
        if (had_limits)
            return true;
    }
}

static void warn_of_edits(const Auction *auction, int group) {
    const Census *census = auction->census;
    const Rule *rule = census->stage->rule;
    const Quota *quota = &auction->quotas[group];
    const char *kind = rule->has_budget ? "a budget of " : "";
    if (!quota->met)
        strewi_warning(census->cook->diagnostics,
                       strewi_trial_blame(&auction->trial, &census->candidates.items[quota->gave_way]),
                       "rule \"%s\" demands %s%s%s, and this edit leaves room for only %s", rule->name, kind,
                       NUMBER_TEXT(quota->wanted), strewi_census_group_text(census, group), NUMBER_TEXT(quota->got));
    double max = rule->has_budget ? rule->budget : rule->count.max;
    if (quota->aside <= max + 1e-9 && quota->aside + quota->built_in > max + 1e-9)
        strewi_warning(
            census->cook->diagnostics, rule_location(rule, "budget"),
            "rule \"%s\" demands %s%s%s, but pins and the parts that rooms bring come to %s; they are all kept",
            rule->name, kind, NUMBER_TEXT(max), strewi_census_group_text(census, group),
            NUMBER_TEXT(quota->aside + quota->built_in));
    if (quota->aside > max + 1e-9)
        strewi_warning(census->cook->diagnostics, rule_location(rule, rule->has_budget ? "budget" : "count"),
                       "rule \"%s\" demands %s%s%s, but its pins come to %s; they are all kept", rule->name, kind,
                       NUMBER_TEXT(max), strewi_census_group_text(census, group), NUMBER_TEXT(quota->aside));
}

/* A group or a run that has a pin is taken whole. */
static void choose_winners(Auction *auction) {
    Census *census = auction->census;
    Stage *stage = census->stage;
    strewi_table_clear(&stage->chosen);
    for (int i = 0; i < auction->trial.pinned.count && (stage_lays(stage) || stage->rule->same[CHANNEL_SELECT]); i++)
        strewi_table_set(census->cook->arena, &stage->chosen, auction->trial.pinned.items[i].key, 0);
    for (int i = 0; i < census->groups.count; i++)
        spend(auction, i, false, &stage->chosen);
}

/* Returns the first group that cannot be met, or -1, or -2 after an error. */
static int run_auction(Auction *auction) {
    Census *census = auction->census;
    open_auction(auction);
    if (!charge_rooms(auction))
        return -2;
    if (!demand_needs_trial(census->stage)) {
        admit(auction, false);
        for (int i = 0; i < census->groups.count; i++)
            if ((auction->quotas[i].got = tried_count(auction, i)) < auction->quotas[i].wanted)
                return i;
        return -1;
    }
    for (int round = 0, again = true; again; round++) {
        admit(auction, true);
        if (!strewi_trial_run(&auction->trial, auction->spots.items, auction->spots.count))
            return -2;
        list_pins(auction);
        again = false;
        int unmet = -1;
        for (int i = census->groups.count - 1; i >= 0; i--) {
            again |= needs_another_trial(auction, i, round < MAX_LIMIT_ROUNDS);
            unmet = falls_short(auction, i) ? i : unmet;
        }
        if (!again && unmet >= 0)
            return unmet;
    }
    for (int i = 0; i < census->groups.count; i++)
        warn_of_edits(auction, i);
    choose_winners(auction);
    return -1;
}

static void warn_of_deleted(const Auction *auction) {
    const Census *census = auction->census;
    for (int i = 0; i < census->candidates.count && census->cook->scope->edit_index; i++) {
        const Candidate *candidate = &census->candidates.items[i];
        if (candidate->deleted_by && (table_get(&census->stage->chosen, candidate->key) >= 0 ||
                                      table_get(&auction->trial.pins, candidate->key) >= 0))
            strewi_warn_of_deleted(census->cook, census->stage, candidate);
    }
}

/* For a look at a cook that has failed: a group that is met keeps its winners, and any other all that it has tried. */
static void keep_attempts(Auction *auction) {
    Census *census = auction->census;
    if (!demand_needs_trial(census->stage))
        return;
    choose_winners(auction);
    for (int group = 0; group < census->groups.count; group++)
        for (int i = 0; !auction->quotas[group].met && i < tried_count(auction, group); i++) {
            int index = tried_at(auction, group, i);
            strewi_table_set(census->cook->arena, &census->stage->chosen, census->candidates.items[index].key,
                             auction->limits[index]);
        }
}

static Mending mend(const Auction *auction, int *unmet) {
    const Census *census = auction->census;
    Shortfalls shortfalls = {0};
    for (int i = 0; i < census->groups.count; i++)
        if (falls_short(auction, i))
            PUSH(census->arena, shortfalls, (Shortfall){i, auction->quotas[i].wanted - auction->quotas[i].got});
    return strewi_shortfalls_mend(census, &auction->trial, &shortfalls, unmet);
}

bool strewi_quota_meet(Census *census) {
    Cook *cook = census->cook;
    Stage *stage = census->stage;
    const Rule *rule = stage->rule;
    Auction auction = {census, .cheapest = rule->has_budget ? INFINITY : 1,
                       .trial = {cook, stage, .arena = census->arena}};
    for (int i = 0; rule->has_budget && i < cook->ruleset->entity_count; i++)
        if (rule->places[i] && scope_entity(cook->scope, i)->cost > 0)
            auction.cheapest = min_of(auction.cheapest, scope_entity(cook->scope, i)->cost);
    if (auction.cheapest == INFINITY)
        return strewi_error(cook->diagnostics, rule_location(rule, "budget"),
                            "nothing that rule \"%s\" places has a \"cost\" above 0, so no budget can be spent",
                            rule->name);
    if (rule->has_budget && rule->place.by_marker)
        auction.least_costs = strewi_budget_least_costs(census->arena, cook->scope, &rule->place);
    double max = rule->has_budget ? rule->budget / auction.cheapest : rule->count.max;
    bool grows = stage_has(stage, SITES_ARRIVE) && rule->density <= 0, has_chosen = stage->has_chosen;
    if (grows && max > MAX_DEMANDED_POINTS)
        return strewi_error(cook->diagnostics, rule_location(rule, rule->has_budget ? "budget" : "count"),
                            "rule \"%s\" demands up to %s points, over the limit of %d; give it a \"density\" instead",
                            rule->name, NUMBER_TEXT(floor(max)), MAX_DEMANDED_POINTS);
    if ((grows && !strewi_supply_expect(census, 1.2 * max + 8)) || !strewi_trial_find_pins(&auction.trial))
        return false;
    bool may_mend = true;
    for (auction.is_last = !grows;;) {
        stage->has_chosen = has_chosen;
        if (!strewi_census_take(census))
            return false;
        if (!auction.is_last && strewi_supply_seek_hosts(census, FEWEST_POINTS_TRIED))
            continue;
        int unmet = run_auction(&auction);
        if (unmet == -1)
            warn_of_deleted(&auction);
        if (unmet < 0)
            return unmet == -1;
        if (may_mend &&
            (auction.is_last || census->candidates.count >= POINTS_BEFORE_MENDING * max * census->groups.count)) {
            const Mending mending = mend(&auction, &unmet);
            if (mending != MEND_NOTHING)
                return mending == MEND_MADE && strewi_quota_meet(census);
            may_mend = false;
        }
        if (!auction.is_last &&
            strewi_supply_double(stage, max_of(MAX_POINTS_FOR_EACH * max * census->groups.count, FEWEST_POINTS_TRIED)))
            continue;
        if (auction.is_last || !demand_minds_edits(stage)) {
            /* To give each point its cause takes time by the square of their density, and a sample tells as much. */
            if (grows)
                strewi_supply_thin(stage,
                                   max_of(POINTS_SHOWN_FOR_EACH * max * census->groups.count, FEWEST_POINTS_SHOWN));
            strewi_shortfall_report(census, unmet, auction.quotas[unmet].wanted, auction.quotas[unmet].got);
            keep_attempts(&auction);
            return false;
        }
        auction.is_last = true;
    }
}

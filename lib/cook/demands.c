/* A demand takes its candidates in rank order. Where a site can still be lost, to a wall or another prop, the first few
 * are tried in the real pipeline, and more if too few survive. */
#include "lib/cook/demands.h"

#include "base/heap.h"
#include "lib/cook/trial.h"
#include "lib/scatter/area.h"

/* The points of a demand are all held and ranked. */
enum { MOST_DEMANDED_POINTS = 10000000 };
enum { MOST_LIMIT_ROUNDS = 64, MOST_POINTS_FOR_EACH = 256, FEWEST_POINTS_TRIED = 200000 };
/* With so many points in a group, and every one frozen, more would be too. */
enum { ENOUGH_FROZEN_POINTS = 512 };

static bool needs_trial(const Stage *stage) {
    return strewi_can_lose_sites(stage) || demand_minds_edits(stage);
}

static bool check_named(const Census *census, const Trial *trial, const Named *site) {
    Cook *cook = census->cook;
    const Stage *stage = census->stage;
    const Candidate *candidate = &site->candidate;
    if (trial_placed(trial, candidate->key) || table_get(&trial->pins, candidate->key) >= 0) {
        strewi_warn_of_deleted(cook, stage, candidate);
        return true;
    }
    const char *address = strewi_address_text(census->arena, cook->ruleset, site->address);
    if (trial_gave_way(trial, candidate->key)) {
        strewi_warning(cook->diagnostics, strewi_trial_blame(trial, candidate),
                       "rule \"%s\" demands a placement at %s, and this edit takes that away", stage->rule->name, address);
        return true;
    }
    const char *reason = strewi_watch_reason(cook, stage, region_around(candidate->anchor, 1e-6),
                                             (Watch){WATCH_KEY, .key = candidate->key});
    return strewi_error(cook->diagnostics, site->written->place, "rule \"%s\" cannot place anything at %s: %s",
                        stage->rule->name, address, reason ? reason : "an earlier rule has that site");
}

static bool settle_manual(Census *census) {
    Cook *cook = census->cook;
    Stage *stage = census->stage;
    NamedSites named = {0};
    if (!strewi_manual_resolve(census, false, &named))
        return false;
    Spot *spots = ALLOCATE(census->arena, Spot, named.count);
    for (int i = 0; i < named.count; i++) {
        strewi_table_set(cook->arena, &stage->chosen, named.items[i].candidate.key, 0);
        spots[i] = named.items[i].candidate.anchor;
    }
    stage->choosy = true;
    Trial trial = {cook, stage, .arena = census->arena};
    bool placed = !needs_trial(stage) || strewi_trial_run(&trial, spots, named.count);
    for (int i = 0; placed && i < named.count; i++)
        placed = check_named(census, &trial, &named.items[i]);
    return placed;
}

static bool settle_every(Census *census) {
    const int *every = census->stage->rule->every;
    /* Positions count among all the filtered sites, whatever chance or `at` then does to them. */
    Stage *stage = census->stage;
    stage->unselective = true;
    bool taken = strewi_census_take(census);
    stage->unselective = false;
    strewi_census_sort(census);
    for (int i = 0; taken && i < census->groups.count; i++)
        for (int index = every[1]; index < census->groups.items[i].count; index += every[0])
            strewi_table_set(census->cook->arena, &stage->chosen,
                             census->candidates.items[census->groups.items[i].first + index].key, 0);
    stage->choosy = true;
    return taken;
}

typedef struct {
    Heap waiting; /* behind its items lie those that have been tried, last first */
    double wanted, got;
    double built_in; /* what the rooms' own parts have spent of it */
    double pinned;   /* and its pins */
    int gave_way;    /* a candidate that did so to an edit, or -1 */
    bool met;
    bool closed; /* it takes no more, not even what is free */
} Quota;

typedef struct {
    Census *census;
    Quota *quotas;
    int *limits; /* for each candidate, as in Stage.chosen */
    double cheapest;
    Trial trial;
    ARRAY(Spot) spots;
    bool has_free;   /* something that it places costs nothing */
    bool is_last;    /* there will be no more candidates than these */
} Auction;

/* What is short for the sake of an edit is a warning, and no error. */
static bool falls_short(const Auction *auction, int group) {
    const Quota *quota = &auction->quotas[group];
    const CandidateGroup *sites = &auction->census->groups.items[group];
    bool is_frozen = sites->frozen == sites->count && sites->count >= ENOUGH_FROZEN_POINTS;
    return !quota->met && !(quota->gave_way >= 0 && (auction->is_last || is_frozen));
}

static double cost_of(const Auction *auction, int entity) {
    return entity >= 0 && auction->census->stage->rule->has_budget ? cook_entity(auction->census->cook, entity)->cost
                                                                   : 1;
}

static int tried_count(const Auction *auction, int group) {
    return auction->census->groups.items[group].count - auction->quotas[group].waiting.count;
}

static int tried_at(const Auction *auction, int group, int position) {
    return auction->quotas[group].waiting.items[auction->census->groups.items[group].count - 1 - position].item;
}

static double wanted_of(const Stage *stage, uint64_t group) {
    const Rule *rule = stage->rule;
    return rule->has_budget ? rule->budget
                            : draw_whole(rule->count, draw_bits(hash_mix(stage->channels[CHANNEL_SELECT]), group));
}

static void charge_parts(void *context, const Stage *rooms, const Rows *rows) {
    (void)rooms;
    Auction *auction = context;
    Census *census = auction->census;
    const Rule *rule = census->stage->rule;
    for (int row = 0; row < rows->count; row++) {
        const Site *site = &rows->sites[row];
        if (!rule->places[rows->picks[row].entity] || !region_holds(&census->cook->worker->window, site->anchor))
            continue;
        int group = table_get(&census->group_indices, hash_mix(demand_group_id(census->cook, census->stage, site)));
        if (group >= 0)
            auction->quotas[group].built_in += cook_entity(census->cook, rows->picks[row].entity)->cost;
    }
}

/* What a budget would put on markers is charged first where it is built into a prefab room. */
static bool charge_rooms(Auction *auction) {
    Cook *cook = auction->census->cook;
    const Stage *stage = auction->census->stage;
    for (const Stage *other = cook->stages.items; other < stage; other++)
        if (other->rule->origin == ORIGIN_ROOMS && stage->rule->has_budget && stage->rule->on == SITE_MARKER)
            return strewi_stage_sweep(cook, other, other->bounds, (Wanted){.visit = charge_parts, .context = auction});
    return true;
}

static void open_auction(Auction *auction) {
    Census *census = auction->census;
    Ranked *ranked = ALLOCATE(census->arena, Ranked, census->candidates.count);
    for (int i = 0; i < census->candidates.count; i++)
        ranked[i] = (Ranked){census->candidates.items[i].rank, i};
    auction->limits = ALLOCATE(census->arena, int, census->candidates.count);
    auction->quotas = ALLOCATE(census->arena, Quota, census->groups.count);
    for (int i = 0; i < census->groups.count; i++) {
        const CandidateGroup *group = &census->groups.items[i];
        auction->quotas[i] =
            (Quota){{ranked + group->first, group->count, group->count}, .wanted = wanted_of(census->stage, group->id)};
        strewi_heap_order(&auction->quotas[i].waiting);
    }
}

/* Lets more of each unmet group's candidates in, and makes all that are in the stage's chosen sites. */
static void admit(Auction *auction, bool with_spare) {
    Census *census = auction->census;
    strewi_table_clear(&census->stage->chosen);
    auction->spots.count = 0;
    for (int i = 0; i < census->groups.count; i++) {
        Quota *quota = &auction->quotas[i];
        double needed = quota->wanted / greater(auction->cheapest, 1e-3);
        double target = quota->closed ? 0 : with_spare ? greater(2 * needed + 2, 4.0 * tried_count(auction, i)) : needed;
        while (quota->waiting.count && tried_count(auction, i) < target) {
            int item = strewi_heap_pop(&quota->waiting);
            quota->waiting.items[quota->waiting.count].item = item;
        }
        for (int j = 0; j < tried_count(auction, i); j++) {
            const Candidate *candidate = &census->candidates.items[tried_at(auction, i, j)];
            strewi_table_set(census->cook->arena, &census->stage->chosen, candidate->key,
                             auction->limits[tried_at(auction, i, j)]);
            PUSH(census->arena, auction->spots, candidate->anchor);
        }
    }
    census->stage->choosy = true;
}

static void charge_pins(Auction *auction) {
    const Trial *trial = &auction->trial;
    for (int i = 0; i < auction->census->groups.count; i++)
        auction->quotas[i].pinned = 0;
    for (int i = 0; i < trial->pinned.count; i++) {
        int group = table_get(&auction->census->group_indices, hash_mix(trial->pinned.items[i].group));
        if (group >= 0)
            auction->quotas[group].pinned += cost_of(auction, table_get(&trial->pins, trial->pinned.items[i].key));
    }
}

static bool is_spent(const Auction *auction, double left) {
    return left < greater(auction->cheapest - 1e-9, 1e-9);
}

/* Spends a group's quota on its survivors in rank order, and adds them to `winners` if that is given. Returns whether
 * it has asked for a cheaper entity on some site, which needs another trial.
 *
 * What the pins cost is set aside. But a pin that comes in its turn is paid for then, and a site is first asked for what
 * it could have afforded without them, so that pinning a winner changes no draw. */
static bool spend(Auction *auction, int group, bool may_limit, Table *winners) {
    Census *census = auction->census;
    const Trial *trial = &auction->trial;
    Quota *quota = &auction->quotas[group];
    double got = quota->built_in, set_aside = quota->pinned;
    quota->gave_way = -1;
    for (int i = 0;; i++) {
        quota->got = got + set_aside;
        quota->met = is_spent(auction, quota->wanted - quota->got);
        quota->closed = auction->has_free ? is_spent(auction, quota->wanted - got) : quota->met;
        if (quota->closed || i == tried_count(auction, group))
            return false;
        int index = tried_at(auction, group, i);
        uint64_t key = census->candidates.items[index].key;
        int entity = table_get(&trial->winners, key), pin = table_get(&trial->pins, key);
        bool is_placed = pin < 0 && trial_placed(trial, key);
        double cost = cost_of(auction, entity), left = quota->wanted - got + 1e-9;
        bool is_too_dear = is_placed && cost > greater(left - set_aside, 0);
        if (may_limit && entity >= 0 && (cost > left || (is_too_dear && !quota->met))) {
            PUSH(census->cook->arena, census->stage->limits, cost > left ? left : cost * (1 - 1e-9));
            auction->limits[index] = census->stage->limits.count;
            return quota->met = quota->closed = true;
        }
        quota->gave_way = trial_gave_way(trial, key) ? index : quota->gave_way;
        if (is_too_dear && (quota->closed = quota->met))
            return false;
        if (pin < 0 && (!is_placed || is_too_dear))
            continue;
        got += pin >= 0 ? cost_of(auction, pin) : cost;
        set_aside -= pin >= 0 ? cost_of(auction, pin) : 0;
        if (winners && (pin < 0 || entity >= 0))
            strewi_table_set(census->cook->arena, winners, key, auction->limits[index]);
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
    double most = rule->has_budget ? rule->budget : rule->count.most;
    if (quota->pinned > most + 1e-9)
        strewi_warning(census->cook->diagnostics, rule_place(rule, rule->has_budget ? "budget" : "count"),
                       "rule \"%s\" demands %s%s%s, but its pins come to %s; they are all kept", rule->name, kind,
                       NUMBER_TEXT(most), strewi_census_group_text(census, group), NUMBER_TEXT(quota->pinned));
}

/* A group or a run that has a pin is taken whole. */
static void choose_winners(Auction *auction) {
    Census *census = auction->census;
    Stage *stage = census->stage;
    strewi_table_clear(&stage->chosen);
    for (int i = 0; i < auction->trial.pinned.count && (stage->lays || stage->rule->same[CHANNEL_SELECT]); i++)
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
    if (!needs_trial(census->stage)) {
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
        charge_pins(auction);
        again = false;
        int unmet = -1;
        for (int i = census->groups.count - 1; i >= 0; i--) {
            again |= spend(auction, i, round < MOST_LIMIT_ROUNDS, NULL) ||
                     (!auction->quotas[i].closed && auction->quotas[i].waiting.count);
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

static bool report_unmet(const Auction *auction, int group) {
    const Census *census = auction->census;
    Cook *cook = census->cook;
    Stage *stage = census->stage;
    const Rule *rule = stage->rule;
    const Quota *quota = &auction->quotas[group];
    int sites = census->groups.items[group].count;
    Tally tally = {0};
    strewi_stage_sweep(cook, stage, stage->bounds, (Wanted){.tally = &tally});
    tally.dropped[STEP_DEMAND] = 0;
    int step = strewi_last_step(&tally);
    return strewi_error(
        cook->diagnostics, rule_place(rule, rule->has_budget ? "budget" : "count"),
        "rule \"%s\" demands %s%s%s, but only %s could be %s on its %d site%s%s%s; ask for less, or give it more sites",
        rule->name, rule->has_budget ? "a budget of " : "", NUMBER_TEXT(quota->wanted),
        strewi_census_group_text(census, group), NUMBER_TEXT(quota->got), rule->has_budget ? "spent" : "placed", sites,
        sites == 1 ? "" : "s", step >= 0 ? ", and another is ruled out when " : "",
        step >= 0 ? strewi_step_reason(census->arena, cook, stage, step, -1) : "");
}

static void warn_of_deleted(const Auction *auction) {
    const Census *census = auction->census;
    for (int i = 0; i < census->candidates.count && census->cook->edit_index; i++) {
        const Candidate *candidate = &census->candidates.items[i];
        if (candidate->deleted_by && (table_get(&census->stage->chosen, candidate->key) >= 0 ||
                                      table_get(&auction->trial.pins, candidate->key) >= 0))
            strewi_warn_of_deleted(census->cook, census->stage, candidate);
    }
}

static bool settle_quota(Census *census) {
    Cook *cook = census->cook;
    Stage *stage = census->stage;
    const Rule *rule = stage->rule;
    Auction auction = {census, .cheapest = rule->has_budget ? INFINITY : 1, .trial = {cook, stage, .arena = census->arena}};
    for (int i = 0; rule->has_budget && i < cook->ruleset->entity_count; i++)
        if (rule->places[i] && cook_entity(cook, i)->cost > 0)
            auction.cheapest = lesser(auction.cheapest, cook_entity(cook, i)->cost);
        else
            auction.has_free |= rule->places[i];
    if (auction.cheapest == INFINITY)
        return strewi_error(cook->diagnostics, rule_place(rule, "budget"),
                            "nothing that rule \"%s\" places has a \"cost\" above 0, so no budget can be spent",
                            rule->name);
    double most = rule->has_budget ? rule->budget / auction.cheapest : rule->count.most;
    bool grows = rule->on == SITE_AREA && rule->density <= 0, choosy = stage->choosy;
    if (grows && most > MOST_DEMANDED_POINTS)
        return strewi_error(cook->diagnostics, rule_place(rule, rule->has_budget ? "budget" : "count"),
                            "rule \"%s\" demands up to %s points, over the limit of %d; give it a \"density\" instead",
                            rule->name, NUMBER_TEXT(floor(most)), MOST_DEMANDED_POINTS);
    if (grows)
        strewi_area_expect(cook, stage, 1.2 * most + 8);
    if (!strewi_trial_find_pins(&auction.trial))
        return false;
    for (auction.is_last = !grows;;) {
        stage->choosy = choosy;
        if (!strewi_census_take(census))
            return false;
        int unmet = run_auction(&auction);
        if (unmet == -1)
            warn_of_deleted(&auction);
        if (unmet < 0)
            return unmet == -1;
        if (!auction.is_last &&
            strewi_area_double(stage, greater(MOST_POINTS_FOR_EACH * most * census->groups.count, FEWEST_POINTS_TRIED)))
            continue;
        if (auction.is_last || !demand_minds_edits(stage))
            return report_unmet(&auction, unmet);
        auction.is_last = true;
    }
}

bool strewi_demands_settle(Cook *cook, Stage *stage) {
    const Rule *rule = stage->rule;
    bool has_quota = rule->has_count || rule->has_budget;
    if (!stage->manual && !rule->every[0] && !has_quota)
        return true;
    Census census = {cook, stage, .arena = strewi_arena_create(cook->arena)};
    bool settled = stage->manual ? settle_manual(&census)
                                 : (!rule->every[0] || settle_every(&census)) && (!has_quota || settle_quota(&census));
    strewi_arena_destroy(census.arena);
    /* Only survivors are left chosen, and none can lose by the others' going. */
    stage->proven = settled && (stage->manual || has_quota) && strewi_can_lose_sites(stage) && !stage->lays &&
                    !stage->edits.pinned && !rule->same[CHANNEL_SELECT] && !rule->marks_zones;
    if (stage->proven)
        strewi_stage_link(cook, stage);
    return settled;
}

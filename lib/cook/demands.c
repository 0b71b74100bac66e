/* A demand takes its candidates in rank order. Where a site can still be lost, to a wall or another prop, the first few
 * are tried in the real pipeline, and more if too few survive. */
#include "lib/cook/demands.h"

#include "base/heap.h"
#include "lib/scatter/area.h"

/* The points of a demand are all held and ranked. */
enum { MOST_DEMANDED_POINTS = 10000000 };
enum { MOST_LIMIT_ROUNDS = 64, MOST_POINTS_FOR_EACH = 256, FEWEST_POINTS_TRIED = 200000 };

static bool can_lose_sites(const Stage *stage) {
    const Rule *rule = stage->rule;
    return !(stage->lays && !rule->replaces && rule->on != SITE_CORNER) &&
           (stage->blocks || stage->crowds || stage->yields_layer || stage->has_footprints || rule->has_budget ||
            rule->place.map.count || rule->on == SITE_CORNER || (rule->replaces && !stage->lays));
}

/* The chosen sites that survive, each with its entity. */
typedef struct {
    Cook *cook;
    Arena *arena;
    Table survivors;
} Trial;

static void note_survivors(void *context, const Stage *stage, const Rows *rows) {
    Trial *trial = context;
    for (int row = 0; row < rows->count; row++) {
        if (rows->picks[row].flags & PICK_PART)
            continue;
        uint64_t key = stage->rule->same[CHANNEL_SELECT] || !stage->lays
                           ? row_draw_key(trial->cook, stage, rows, row, CHANNEL_SELECT)
                           : rows->sites[row].host;
        strewi_table_set(trial->arena, &trial->survivors, key, rows->picks[row].entity);
    }
}

/* Cooks only the windows that hold one of the spots, and of those only the part round them. */
static bool run_trial(Trial *trial, const Stage *stage, const Spot *spots, int count) {
    Wanted wanted = {.visit = note_survivors, .context = trial};
    strewi_table_clear(&trial->survivors);
    if (stage->rule->same[CHANNEL_SELECT])
        return strewi_stage_sweep(trial->cook, stage, stage->bounds, wanted);
    double size = strewi_window_size(trial->cook, &stage->index, 1);
    ARRAY(Region) regions = {0};
    Table indices = {0};
    for (int i = 0; i < count; i++) {
        uint64_t window = hash_pair(0, floor_to_int(spots[i].x / size), floor_to_int(spots[i].z / size));
        int index = table_get(&indices, window);
        if (index < 0) {
            strewi_table_set(trial->arena, &indices, window, index = regions.count);
            PUSH(trial->arena, regions, ground_nowhere());
        }
        regions.items[index] =
            region_join(regions.items[index], region_around(spots[i], stage->lays ? stage->reach : 1e-6));
    }
    for (int i = 0; i < regions.count; i++)
        if (!strewi_stage_sweep(trial->cook, stage, regions.items[i], wanted))
            return false;
    return true;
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
    Trial trial = {cook, .arena = census->arena};
    if (!can_lose_sites(stage))
        return true;
    bool placed = run_trial(&trial, stage, spots, named.count);
    for (const Named *site = named.items; placed && named.count && site < named.items + named.count; site++) {
        if (table_get(&trial.survivors, site->candidate.key) >= 0)
            continue;
        const char *reason = strewi_watch_reason(cook, stage, region_around(site->candidate.anchor, 1e-6),
                                                 (Watch){.by_key = true, .key = site->candidate.key});
        placed = strewi_error(cook->diagnostics, site->written->place, "rule \"%s\" cannot place anything at %s: %s",
                              stage->rule->name, strewi_address_text(census->arena, cook->ruleset, site->address),
                              reason ? reason : "an earlier rule has that site");
    }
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
    bool met;
} Quota;

typedef struct {
    Census *census;
    Quota *quotas;
    int *limits; /* for each candidate, as in Stage.chosen */
    double cheapest;
    Trial trial;
    ARRAY(Spot) spots;
    bool takes_least; /* any count within the rule's range will do */
} Auction;

static bool falls_short(const Auction *auction, const Quota *quota) {
    return !quota->met && !(auction->takes_least && quota->got >= auction->census->stage->rule->count.least);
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
        uint64_t id = rule->per ? strewi_group_of(census->cook, site, (Group)rule->per) : 1;
        int group = table_get(&census->group_indices, hash_mix(id));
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
        double target = quota->met ? 0 : with_spare ? greater(2 * needed + 2, 4.0 * tried_count(auction, i)) : needed;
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

/* Spends a group's quota on its survivors in rank order, and adds them to `winners` if that is given. Returns whether
 * it has asked for a cheaper entity on some site, which needs another trial. */
static bool spend(Auction *auction, int group, bool may_limit, Table *winners) {
    Census *census = auction->census;
    Stage *stage = census->stage;
    Quota *quota = &auction->quotas[group];
    quota->got = quota->built_in;
    for (int i = 0; !(quota->met = quota->wanted - quota->got < greater(auction->cheapest - 1e-9, 1e-9)) &&
                    i < tried_count(auction, group);
         i++) {
        int index = tried_at(auction, group, i),
            entity = table_get(&auction->trial.survivors, census->candidates.items[index].key);
        double cost = entity >= 0 && stage->rule->has_budget ? cook_entity(census->cook, entity)->cost : 1,
               left = quota->wanted - quota->got + 1e-9;
        if (entity >= 0 && cost > left && may_limit) {
            PUSH(census->cook->arena, stage->limits, left);
            auction->limits[index] = stage->limits.count;
            return quota->met = true;
        }
        if (entity < 0 || cost > left)
            continue;
        quota->got += cost;
        if (winners)
            strewi_table_set(census->cook->arena, winners, census->candidates.items[index].key, auction->limits[index]);
    }
    return false;
}

/* Returns the first group that cannot be met, or -1, or -2 after an error. */
static int run_auction(Auction *auction) {
    Census *census = auction->census;
    open_auction(auction);
    if (!charge_rooms(auction))
        return -2;
    if (!can_lose_sites(census->stage)) {
        admit(auction, false);
        for (int i = 0; i < census->groups.count; i++) {
            Quota *quota = &auction->quotas[i];
            quota->met = (quota->got = tried_count(auction, i)) >= quota->wanted;
            if (falls_short(auction, quota))
                return i;
        }
        return -1;
    }
    for (int round = 0, again = true; again; round++) {
        admit(auction, true);
        if (!run_trial(&auction->trial, census->stage, auction->spots.items, auction->spots.count))
            return -2;
        again = false;
        int unmet = -1;
        for (int i = census->groups.count - 1; i >= 0; i--) {
            again |= spend(auction, i, round < MOST_LIMIT_ROUNDS, NULL) ||
                     (!auction->quotas[i].met && auction->quotas[i].waiting.count);
            unmet = falls_short(auction, &auction->quotas[i]) ? i : unmet;
        }
        if (!again && unmet >= 0)
            return unmet;
    }
    strewi_table_clear(&census->stage->chosen);
    for (int i = 0; i < census->groups.count; i++)
        spend(auction, i, false, &census->stage->chosen);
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

static bool has_frozen_region(const Cook *cook) {
    bool frozen = false;
    for (int i = 0; i < cook->ruleset->edits.regions.count; i++)
        frozen |= cook->ruleset->edits.regions.items[i].freeze;
    return frozen;
}

static bool settle_quota(Census *census) {
    Cook *cook = census->cook;
    Stage *stage = census->stage;
    const Rule *rule = stage->rule;
    Auction auction = {census, .cheapest = rule->has_budget ? INFINITY : 1, .trial = {cook, .arena = census->arena}};
    for (int i = 0; rule->has_budget && i < cook->ruleset->entity_count; i++)
        if (rule->places[i] && cook_entity(cook, i)->cost > 0)
            auction.cheapest = lesser(auction.cheapest, cook_entity(cook, i)->cost);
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
    for (;;) {
        stage->choosy = choosy;
        if (!strewi_census_take(census))
            return false;
        int unmet = run_auction(&auction);
        if (unmet < 0)
            return unmet == -1;
        if (grows &&
            strewi_area_double(stage, greater(MOST_POINTS_FOR_EACH * most * census->groups.count, FEWEST_POINTS_TRIED)))
            continue;
        /* A new seed draws a new count, which a frozen region cannot follow. */
        if (auction.takes_least || !rule->has_count || !has_frozen_region(cook))
            return report_unmet(&auction, unmet);
        auction.takes_least = true;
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
    stage->proven = settled && (stage->manual || has_quota) && can_lose_sites(stage) && !stage->lays &&
                    !stage->edited && !rule->same[CHANNEL_SELECT] && !rule->marks_zones;
    if (stage->proven)
        strewi_stage_link(cook, stage);
    return settled;
}

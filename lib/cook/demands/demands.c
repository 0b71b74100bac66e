#include "lib/cook/demands/demands.h"

#include "lib/cook/demands/quota.h"
#include "lib/cook/demands/trial.h"
#include "lib/cook/stages.h"

static bool check_named(const Census *census, const Trial *trial, const Named *site) {
    Cook *cook = census->cook;
    Stage *stage = census->stage;
    const Candidate *candidate = &site->candidate;
    if (trial_placed(trial, candidate->key) || table_get(&trial->pins, candidate->key) >= 0) {
        strewi_warn_of_deleted(cook, stage, candidate);
        return true;
    }
    const char *address = strewi_address_text(census->arena, cook->ruleset, site->address);
    if (trial_gave_way(trial, candidate->key)) {
        strewi_warning(cook->diagnostics, strewi_trial_blame(trial, candidate),
                       "rule \"%s\" demands a placement at %s, and this edit takes that away", stage->rule->name,
                       address);
        return true;
    }
    demand_fails_at(census, candidate);
    const char *reason = cook->diagnostics->muted
                             ? NULL
                             : strewi_watch_reason(cook, stage, bounds_around(candidate->anchor, 1e-6),
                                                   (Watch){WATCH_KEY, .key = candidate->key});
    return strewi_error(cook->diagnostics, site->written->location, "rule \"%s\" cannot place anything at %s: %s",
                        stage->rule->name, address, reason ? reason : "an earlier rule has that site");
}

static bool meet_manual(Census *census, bool *gave_way) {
    Cook *cook = census->cook;
    Stage *stage = census->stage;
    NamedSites named = {0};
    bool found = strewi_manual_resolve(census, false, &named);
    if (!found && !cook->diagnostics->goes_on)
        return false;
    Vec2 *spots = ALLOCATE(census->arena, Vec2, named.count);
    for (int i = 0; i < named.count; i++) {
        strewi_table_set(cook->arena, &stage->chosen, named.items[i].candidate.key, 0);
        spots[i] = named.items[i].candidate.anchor;
    }
    stage->has_chosen = true;
    Trial trial = {cook, stage, .arena = census->arena};
    bool placed = !demand_needs_trial(stage) || strewi_trial_run(&trial, spots, named.count);
    for (int i = 0; placed && i < named.count; i++) {
        placed = check_named(census, &trial, &named.items[i]);
        *gave_way |= trial_gave_way(&trial, named.items[i].candidate.key);
    }
    return found && placed;
}

static bool meet_every(Census *census) {
    const int *every = census->stage->rule->every;
    /* Positions count among all the filtered sites, whatever chance or `at` then does to them. */
    Stage *stage = census->stage;
    stage->selection = SELECT_ALL;
    bool taken = strewi_census_take(census);
    stage->selection = SELECT_IN_WINDOWS;
    strewi_census_sort(census);
    for (int i = 0; taken && i < census->groups.count; i++)
        for (int index = every[1]; index < census->groups.items[i].count; index += every[0])
            strewi_table_set(census->cook->arena, &stage->chosen,
                             census->candidates.items[census->groups.items[i].first + index].key, 0);
    stage->has_chosen = true;
    return taken;
}

void strewi_demands_forget(Scope *scope, Stage *stage) {
    stage->has_chosen = stage->proven = false;
    stage->limits.count = stage->offsets.count = 0;
    strewi_table_clear(&stage->chosen);
    strewi_table_clear(&stage->settled);
    strewi_stage_link(scope, stage);
}

bool strewi_demands_meet(Cook *cook, Stage *stage) {
    const Rule *rule = stage->rule;
    bool has_quota = rule->has_count || rule->has_budget;

    Census census = {cook, stage, .arena = strewi_arena_create(cook->arena)};
    bool gave_way = false;
    int first = cook->diagnostics->count;
    bool met = stage->manual ? meet_manual(&census, &gave_way)
                             : (!rule->every[0] || meet_every(&census)) && (!has_quota || strewi_quota_meet(&census));
    strewi_arena_destroy(census.arena);
    /* Only survivors are left chosen, and none can lose by the others' going. */
    stage->proven = met && (stage->manual || has_quota) && strewi_can_lose_sites(stage) && !stage_lays(stage) &&
                    !stage->edits.pinned && !gave_way && !rule->same[CHANNEL_SELECT] && !rule->marks_zones;
    if (stage->proven)
        strewi_stage_link(cook->scope, stage);
    /* Zones fail with the plan, which leaves no cook to tell of them. */
    if (!met && rule->marks_zones)
        strewi_failure_advise(cook->arena, cook->diagnostics, first, rule);
    /* A rule may fail before it has chosen anything. */
    stage->has_chosen |= !met;
    return met || strewi_cook_fails(cook, stage, NULL);
}

#include "lib/cook/demands/mend.h"

#include "lib/cook/demands/rooms.h"

enum { MAX_MENDINGS = 4, MAX_PLACES = 8, MOST_SQUEEZED_IN = 2 };

/* A piece that is demanded on the faces of walls, and fits before the middle of none, may slide along them. */
static bool let_slide(const Census *census, const Shortfalls *shortfalls) {
    Stage *stage = census->stage;
    const int count = stage->advice.sliding.count;
    if (!stage_has(stage, SITES_ARE_FACES) || stage->rule->replaces)
        return false;
    for (int i = 0; i < shortfalls->count; i++)
        strewi_table_set(census->cook->arena, &stage->advice.sliding,
                         hash_mix(census->groups.items[shortfalls->items[i].group].id), 0);
    strewi_demands_forget(census->cook->scope, stage);
    return stage->advice.sliding.count > count;
}

static bool holds(const Plan *plan, const Place *place, const Candidate *candidate) {
    Site site = {.anchor = candidate->anchor, .cell = candidate->cell};
    site.address.tier = (uint8_t)candidate->tier;
    return place_holds(plan, place, &site);
}

/* A demand for the whole level may be met in any of the rooms that it has sites in. */
static bool mend_group(const Census *census, const Trial *trial, Rearrangement *rearrangement, Shortfall shortfall,
                       Table *mended) {
    const Scope *scope = census->cook->scope;
    const CandidateGroup *group = &census->groups.items[shortfall.group];
    const Candidate *first = census->candidates.items + group->first, *end = first + group->count;
    const bool by_room = stage_demands_by_room(census->stage);
    Place places[MAX_PLACES];
    int count = 0;
    for (const Candidate *candidate = first; candidate < end && count < (by_room ? 1 : MAX_PLACES); candidate++) {
        bool is_new = true;
        for (int i = 0; i < count; i++)
            is_new &= !holds(scope->plan, &places[i], candidate);
        if (!is_new)
            continue;
        const Place *place = &places[count];
        places[count++] = strewi_place_of(scope, candidate);
        const uint64_t id =
            hash_pair(hash_number(hash_number(0, place->bounds.min.x), place->bounds.min.z), place->room, place->tier);
        double wanted = shortfall.missing;
        for (const Candidate *other = first; !by_room && other < end; other++)
            wanted += holds(scope->plan, place, other) && trial_placed(trial, other->key);
        if (table_get(mended, id) >= 0 || strewi_rearrange(rearrangement, place, wanted)) {
            strewi_table_set(census->arena, mended, id, 0);
            return true;
        }
    }
    return false;
}

/* Another order may find room on the hosts for one or two more pieces, but not for many, unless it is mostly other
 * things that are in the way. */
static bool is_short_of_surface(Cook *cook, Stage *stage, const Shortfalls *shortfalls) {
    /* A lone piece has no others to be reordered with. */
    bool is_futile = stage->rule->count.max <= 1;
    for (int i = 0; i < shortfalls->count; i++)
        is_futile |= shortfalls->items[i].missing > MOST_SQUEEZED_IN;
    Tally tally;
    return is_futile && stage_has(stage, SITES_ARE_ON_MESHES) &&
           (!strewi_stage_sweep(cook, stage, stage->bounds, (Wanted){.tally = &tally}) ||
            tally.dropped[STEP_OVERLAP] + tally.dropped[STEP_WAY] <= tally.dropped[STEP_CROWD]);
}

Mending strewi_shortfalls_mend(const Census *census, const Trial *trial, const Shortfalls *shortfalls, int *hopeless) {
    Cook *cook = census->cook;
    Stage *stage = census->stage;
    if (!strewi_stage_is_arranged(stage) || !strewi_can_lose_sites(stage) || stage->mendings++ >= MAX_MENDINGS)
        return MEND_NOTHING;
    if (stage->mendings == 1 && let_slide(census, shortfalls))
        return MEND_MADE;
    if ((!cook->ruleset->furnishes && !stage->advice.sliding.count) || is_short_of_surface(cook, stage, shortfalls))
        return MEND_NOTHING;
    Rearrangement *rearrangement = strewi_rearrangement_begin(census->arena, cook, stage);
    if (!rearrangement)
        return MEND_ERROR;
    Table mended = {0};
    bool is_mended = true;
    for (int i = 0; i < shortfalls->count && is_mended; i++)
        if (!(is_mended = mend_group(census, trial, rearrangement, shortfalls->items[i], &mended)))
            *hopeless = shortfalls->items[i].group;
    return !strewi_rearrangement_end(rearrangement, is_mended) ? MEND_ERROR : is_mended ? MEND_MADE : MEND_NOTHING;
}

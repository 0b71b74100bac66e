#include "lib/cook/demands/trial.h"

#include "lib/points/source.h"

bool strewi_can_lose_sites(const Stage *stage) {
    const Rule *rule = stage->rule;
    if (stage_has(stage, SITES_LINE_WALLS))
        return true;
    return !(stage_lays(stage) && !rule->replaces && !stage_has(stage, SITES_ARE_JOINTS)) &&
           (stage->rule->blocks || stage->conflict > 0 || stage->links.yields_layer || stage->rule->has_footprints ||
            stage_has(stage, SITES_ARE_FURNITURE) || rule->formulas.has_weights ||
            variation_may_vanish(&rule->variation) || stage->left_out.count || rule->has_budget ||
            rule->place.map.count || stage_has(stage, SITES_ARE_JOINTS) || (rule->replaces && !stage_lays(stage)));
}

void strewi_place_settle(Arena *arena, Stage *stage, const Points *points, int row) {
    if (!stage_has(stage, SITES_ARE_FURNITURE) && !stage->advice.sliding.count)
        return;
    int index = table_get(&stage->settled, points->keys[row]);
    if (index < 0) {
        strewi_table_set(arena, &stage->settled, points->keys[row], index = stage->offsets.count);
        PUSH(arena, stage->offsets, vector(0, 0, 0));
    }
    stage->offsets.items[index] = points->draws[row].offset;
}

static void note_winners(void *context, Points *points) {
    points_need(points, COLUMN_ANCHOR);
    Trial *trial = context;
    for (int row = 0; row < points->count; row++) {
        if (!bounds_contain(&points_share(points)->needed, points->anchors[row]))
            continue;
        strewi_table_set(trial->arena, &trial->winners, strewi_point_select_key(points, row),
                         points->picks[row].entity);
        strewi_place_settle(trial->cook->arena, trial->stage, points, row);
    }
}

static void note_edited(void *context, Points *points) {
    const Stage *stage = points->stage;
    points_need(points, COLUMN_ANCHOR);
    Trial *trial = context;
    for (int row = 0; row < points->count && !(points->picks[row].flags & PICK_PART); row++) {
        uint64_t key = strewi_point_select_key(points, row);
        if (!(points->picks[row].flags & PICK_PINNED)) {
            strewi_table_set(trial->arena, &trial->kept, key, 0);
            continue;
        }
        if (table_get(&trial->pins, key) < 0) {
            strewi_table_set(trial->arena, &trial->pins, key, trial->pinned.count);
            const Site own = point_site(points, row), *site = &own;
            PUSH(trial->arena, trial->pinned,
                 (PinnedSite){key, stage_group_id(trial->cook->scope, stage, site),
                              .density = stage_has(stage, SITES_ARRIVE) ? stage->source->density_for(points, row) : 0});
        }
        trial->pinned.items[table_get(&trial->pins, key)].entity = points->picks[row].entity;
    }
}

bool strewi_trial_find_pins(Trial *trial) {
    Stage *stage = trial->stage;
    if (!stage->edits.pinned || !demand_minds_edits(stage))
        return true;
    stage->edits.only_pins = true;
    bool found = strewi_pins_sweep(trial->cook, (Wanted){&stage->index, 1, .visit = note_edited, .context = trial});
    stage->edits.only_pins = false;
    return found;
}

bool strewi_trial_run(Trial *trial, const Vec2 *spots, int count) {
    Stage *stage = trial->stage;
    Wanted wanted = {&stage->index, 1, .visit = demand_minds_edits(stage) ? note_edited : NULL, .context = trial,
                     .visit_unedited = note_winners};
    strewi_table_clear(&trial->winners);
    strewi_table_clear(&trial->kept);
    if (stage->rule->same[CHANNEL_SELECT])
        return strewi_stage_sweep(trial->cook, stage, stage->bounds, wanted);
    Arena *scratch = strewi_arena_create(trial->arena);
    Bounds *regions = ALLOCATE(scratch, Bounds, count);
    for (int i = 0; i < count; i++)
        regions[i] = bounds_intersection(
            bounds_around(spots[i], stage_lays(stage) ? stage->reach + stage->longest_run / 2 : 1e-6), stage->bounds);
    bool swept = strewi_sweep(trial->cook, regions, count, wanted);
    strewi_arena_destroy(scratch);
    return swept;
}

Location strewi_trial_blame(const Trial *trial, const Candidate *candidate) {
    Stage *stage = trial->stage;
    const Sighting *drop = strewi_watch_drop(
        trial->cook, stage,
        bounds_around(candidate->anchor, stage_lays(stage) ? stage->reach + stage->longest_run / 2 : 1e-6),
        (Watch){WATCH_KEY, .key = candidate->key});
    Location location = drop ? strewi_edit_location(trial->cook->scope, drop->step, drop->rival) : NOWHERE;
    return location.source ? location : stage->rule->variation.json->key_location;
}

void strewi_warn_of_deleted(const Cook *cook, const Stage *stage, const Candidate *candidate) {
    if (candidate->deleted_by)
        strewi_warning(cook->diagnostics, edit_location(scope_edit(cook->scope, candidate->deleted_by - 1)),
                       "rule \"%s\" demands a placement on what this edit deletes, and that goes with it",
                       stage->rule->name);
}

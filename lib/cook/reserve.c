/* Finds where the pins stand, by cooking the plan with its structure and its pins and nothing else. */
#include "lib/clearance/clearance.h"
#include "lib/cook/stages.h"
#include "lib/cook/windows.h"
#include "lib/operations/operations.h"

/* Whether `stage` could take what a later one has pinned. */
static bool threatens(const Stage *stage, const Stage *later) {
    return later->edits.pinned && !stage->rule->marks_zones &&
           ((later->rule->blocks && stage->links.is_obstacle && !stage_is_structure(stage)) ||
            (stage_yields_slots(stage) && strewi_share_layer(later, stage)));
}

typedef struct {
    Cook *cook; /* the real one */
    const Cook *bare;
    Table seen;
} Reserver;

static void reserve_rows(void *context, Points *points) {
    const Stage *stage = points->stage;
    points_need(points, COLUMN_ANCHOR);
    Reserver *reserver = context;
    const Cook *bare = reserver->bare;
    Arena *arena = reserver->cook->arena;
    Reservations *reserved = reserver->cook->scope->reservations;
    for (int row = 0; row < points->count; row++) {
        if ((points->picks[row].flags & (PICK_PINNED | PICK_PART)) != PICK_PINNED ||
            !bounds_contain(&bare->window->bounds, points->anchors[row]) ||
            table_get(&reserver->seen, points->keys[row]) >= 0)
            continue;
        int edit = table_get(&bare->ruleset->edits.indices, points->keys[row]);
        strewi_table_set(bare->arena, &reserver->seen, points->keys[row], 0);
        if (stage->rule->blocks && scope_entity(bare->scope, points->picks[row].entity)->level.blocking)
            PUSH(arena, reserved->items,
                 (Reservation){strewi_point_claim(points, row), edit, point_site(points, row).host,
                               stage_has(stage, SITES_ARE_GATES)});
        if (stage->links.yields_layer) {
            strewi_slots_hold(arena, &reserved->slot_stages, stage->index, points, row);
            strewi_slots_hold(arena, &reserved->slot_edits, edit, points, row);
        }
    }
}

/* Structure that looks at what is left to chance is left out with that. */
static void strip_stages(Cook *bare) {
    for (int i = 0; i < bare->scope->stages.count; i++) {
        Stage *stage = &bare->scope->stages.items[i];
        stage->edits.only_pins = !stage_is_structure(stage) && !stage->rule->marks_zones;
        for (const Stage *other = bare->scope->stages.items; other < stage; other++)
            stage->edits.only_pins |=
                other->edits.only_pins && strewi_looks_for(bare->scope, stage->rule, other->rule) >= 0;
    }
}

/* If the bare cook fails, so will the real one, which then says why. */
static void find_reservations(Cook *cook, Arena *scratch, const bool *is_threatened, int count) {
    Cook *bare = strewi_cook_create(scratch, &(Diagnostics){.muted = true}, cook->ruleset, cook->plan, cook->seed);
    bare->scope->is_reserving = bare->tiled = true;
    strewi_edits_index(bare->scope);
    strip_stages(bare);
    if (!strewi_stages_prepare(bare, count))
        return;
    Reserver reserver = {cook, bare, {0}};
    for (int i = 0; i < count; i++)
        if (is_threatened[i])
            strewi_pins_sweep(bare, (Wanted){&i, 1, .visit = reserve_rows, .context = &reserver,
                                             .fates = cook->scope->reservations->fates});
    for (int i = 0; i < cook->ruleset->edits.edits.count; i++)
        cook->scope->reservations->fates[i] = fate_kept(cook->arena, cook->scope->reservations->fates[i]);
}

void strewi_pins_reserve(Cook *cook) {
    Arena *scratch = strewi_arena_create(cook->arena);
    bool *is_threatened = ALLOCATE(scratch, bool, cook->scope->stages.count);
    int count = 0;
    for (int later = 0; later < cook->scope->stages.count; later++)
        for (int i = 0; i < later && cook->scope->stages.items[later].edits.pinned; i++)
            if (threatens(&cook->scope->stages.items[i], &cook->scope->stages.items[later])) {
                cook->scope->stages.items[i].edits.apply = is_threatened[later] = true;
                count = later + 1;
            }
    if (count) {
        cook->scope->reservations = ALLOCATE(cook->arena, Reservations, 1);
        cook->scope->reservations->buckets.arena = cook->arena;
        cook->scope->reservations->fates = ALLOCATE(cook->arena, Fate, cook->ruleset->edits.edits.count);
        find_reservations(cook, scratch, is_threatened, count);
        strewi_reservations_index(cook->scope->reservations);
    }
    strewi_arena_destroy(scratch);
}

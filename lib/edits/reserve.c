/* Finds where the pins stand, by cooking the plan with its structure and its pins and nothing else. */
#include "lib/cook/settle.h"
#include "lib/cook/steps.h"
#include "lib/edits/edits.h"

/* Whether `stage` could take what a later one has pinned. */
static bool threatens(const Stage *stage, const Stage *later) {
    return later->edits.pinned && !stage->rule->marks_zones &&
           ((later->blocks && stage->is_obstacle && !stage_is_structure(stage)) ||
            (stage_yields_slots(stage) && strewi_share_layer(later->rule, stage->rule)));
}

typedef struct {
    Cook *cook; /* the real one */
    const Cook *bare;
    Table seen;
} Reserver;

static void reserve_rows(void *context, const Stage *stage, const Rows *rows) {
    Reserver *reserver = context;
    const Cook *bare = reserver->bare;
    Arena *arena = reserver->cook->arena;
    Reservations *reserved = reserver->cook->reservations;
    for (int row = 0; row < rows->count; row++) {
        if ((rows->picks[row].flags & (PICK_PINNED | PICK_PART)) != PICK_PINNED ||
            !region_holds(&bare->worker->window, rows->sites[row].anchor) ||
            table_get(&reserver->seen, rows->keys[row]) >= 0)
            continue;
        int edit = table_get(&bare->ruleset->edits.indices, rows->keys[row]);
        strewi_table_set(bare->arena, &reserver->seen, rows->keys[row], 0);
        if (stage->blocks && cook_entity(bare, rows->picks[row].entity)->level.blocking)
            PUSH(arena, reserved->items,
                 (Reservation){strewi_row_claim(bare, stage, rows, row), edit, rows->sites[row].host,
                               stage->rule->on == SITE_ENTRY || stage->rule->on == SITE_EXIT});
        if (stage->yields_layer) {
            strewi_slots_hold(arena, &reserved->slot_stages, stage->index, bare, stage, rows, row);
            strewi_slots_hold(arena, &reserved->slot_edits, edit, bare, stage, rows, row);
        }
    }
}

/* Structure that looks at what is left to chance is left out with that. */
static void strip_stages(Cook *bare) {
    for (int i = 0; i < bare->stages.count; i++) {
        Stage *stage = &bare->stages.items[i];
        stage->edits.only_pins = !stage_is_structure(stage) && !stage->rule->marks_zones;
        for (const Stage *other = bare->stages.items; other < stage; other++)
            stage->edits.only_pins |= other->edits.only_pins && strewi_looks_for(bare, stage->rule, other->rule) >= 0;
    }
}

static void index_reservations(Reservations *reserved) {
    Region bounds = ground_nowhere();
    double size = 0;
    for (int i = 0; i < reserved->items.count; i++) {
        Region region = claim_region(&reserved->items.items[i].claim, 1e-6);
        bounds = region_join(bounds, region);
        size += (region.most.x - region.least.x) / reserved->items.count;
    }
    strewi_buckets_reset(&reserved->buckets, bounds, 2 * size + 1e-3, 2 * reserved->items.count + 1);
    for (int i = 0; i < reserved->items.count; i++)
        strewi_buckets_add(&reserved->buckets, i, claim_region(&reserved->items.items[i].claim, 1e-6));
}

/* If the bare cook fails, so will the real one, which then says why. */
static void find_reservations(Cook *cook, Arena *scratch, const bool *is_threatened, int count) {
    Cook *bare = strewi_cook_copy(scratch, &(Diagnostics){.muted = true}, cook->ruleset, cook);
    bare->is_reserving = bare->tiled = true;
    strewi_edits_index(bare);
    strip_stages(bare);
    if (!strewi_stages_settle(bare, count))
        return;
    Reserver reserver = {cook, bare, {0}};
    bare->worker->fates = cook->reservations->fates;
    for (int family = 0; family < count; family++) {
        Integers stages = {0};
        for (int i = family; i < count; i++)
            if (is_threatened[i] && bare->stages.items[i].family == family)
                PUSH(scratch, stages, i);
        if (stages.count)
            strewi_pins_sweep(bare, (Wanted){stages.items, stages.count, .visit = reserve_rows, .context = &reserver});
    }
}

void strewi_pins_reserve(Cook *cook) {
    Arena *scratch = strewi_arena_create(cook->arena);
    bool *is_threatened = ALLOCATE(scratch, bool, cook->stages.count);
    int count = 0;
    for (int later = 0; later < cook->stages.count; later++)
        for (int i = 0; i < later && cook->stages.items[later].edits.pinned; i++)
            if (threatens(&cook->stages.items[i], &cook->stages.items[later])) {
                cook->stages.items[i].edits.apply = is_threatened[later] = true;
                count = later + 1;
            }
    if (count) {
        cook->reservations = ALLOCATE(cook->arena, Reservations, 1);
        cook->reservations->buckets.arena = cook->arena;
        cook->reservations->fates = ALLOCATE(cook->arena, Fate, cook->ruleset->edits.edits.count);
        find_reservations(cook, scratch, is_threatened, count);
        index_reservations(cook->reservations);
    }
    strewi_arena_destroy(scratch);
}

bool strewi_reserved_near(const Cook *cook, const Stage *stage, Region region) {
    if (!cook->reservations)
        return false;
    BucketSearch search = buckets_search(&cook->reservations->buckets, region);
    for (int i; (i = buckets_next(&search)) >= 0;) {
        const Claim *claim = &cook->reservations->items.items[i].claim;
        if (claim->stage > stage->index && !region_is_empty(region_meet(region, claim_region(claim, 1e-6))))
            return true;
    }
    return false;
}

#include "lib/scope/edits.h"

/* Metres. A shape's walls, corners and roof are anchored on its outline, and belong to it. */
#define ON_OUTLINE 1e-3

typedef struct EditIndex {
    Buckets pins;    /* the edits that pin, as far as their addresses tell where */
    Buckets regions; /* a room by its cells, as sites name a cell; and any other by its ground */
    Bounds *region_bounds, all_regions;
    bool has_rooms, thaws;
    Table sides; /* as in strewi_side_pinned_by */
} EditIndex;

static Bounds cells_bounds(const Plan *plan, const Integers *cells) {
    Bounds bounds = bounds_nowhere();
    for (int i = 0; i < cells->count; i++)
        bounds = bounds_union(bounds, bounds_around(vec2_of(layout_position(&plan->grid, cells->items[i])), 0));
    return bounds;
}

static int room_at(const Plan *plan, Address address) {
    return plan_room(plan, layout_index(&plan->grid, address.x, address.z, address.tier));
}

static Bounds room_bounds(const Scope *scope, int room) {
    const Plan *plan = scope->plan;
    return bounds_grow(cells_bounds(plan, &plan->grid.rooms.items[room].cells),
                       1.5 * max_of(scope->ruleset->grid.cell, plan_widest_side(plan)));
}

Bounds strewi_edit_bounds(const Scope *scope, const Edit *edit) {
    if (edit->is_point)
        return bounds_around(edit->spot, 0.02);
    if (!edit->has_address || edit->address.kind == ADDRESS_SHAPE || !plan_is_square(scope->plan))
        return bounds_everywhere();
    double cell = scope->ruleset->grid.cell;
    Bounds bounds = bounds_around((Vec2){(edit->address.x + 0.5) * cell, (edit->address.z + 0.5) * cell}, 0.6 * cell);
    /* A room's own sites have the address of one of its cells, and may be anchored in another. */
    int room = edit->address.kind == ADDRESS_CELL ? room_at(scope->plan, edit->address) : -1;
    const Room *around = room >= 0 ? &scope->plan->rooms.items[room] : NULL;
    return around ? (Bounds){{(around->min.x - 1) * cell, (around->min.z - 1) * cell},
                             {(around->max.x + 2) * cell, (around->max.z + 2) * cell}}
                  : bounds;
}

Bounds strewi_region_bounds(const Scope *scope, const RegionName *region) {
    Address first = region->first, last = region->last;
    if (region->kind == REGION_SHAPE)
        return region->shape >= 0 ? bounds_grow(scope->plan->shapes[region->shape].bounds, ON_OUTLINE)
                                  : bounds_nowhere();
    if (region->kind == REGION_ROOM)
        return room_at(scope->plan, first) >= 0 ? room_bounds(scope, room_at(scope->plan, first)) : bounds_nowhere();
    /* Walls on the rectangle's edge are in it. */
    double cell = scope->ruleset->grid.cell;
    return bounds_grow((Bounds){{min_int(first.x, last.x) * cell, min_int(first.z, last.z) * cell},
                                {(max_int(first.x, last.x) + 1) * cell, (max_int(first.z, last.z) + 1) * cell}},
                       1e-6);
}

static int cell_of(const Plan *plan, const Site *site) {
    return site->cell >= 0 ? site->cell : strewi_plan_cell_at(plan, site->anchor, site->address.tier);
}

bool strewi_region_holds(const Scope *scope, const RegionName *region, const Site *site) {
    const Plan *plan = scope->plan;
    if (region->kind == REGION_SHAPE)
        return region->shape >= 0 &&
               strewi_shape_distance(&plan->shapes[region->shape], site->anchor, 2 * ON_OUTLINE) < ON_OUTLINE;
    if (region->kind == REGION_ROOM) {
        int room = room_at(plan, region->first);
        return room >= 0 && room == plan_room(plan, cell_of(plan, site));
    }
    Bounds ground = strewi_region_bounds(scope, region);
    return bounds_contain(&ground, site->anchor) &&
           site->address.tier >= min_int(region->first.tier, region->last.tier) &&
           site->address.tier <= max_int(region->first.tier, region->last.tier);
}

/* The first region after `last` that holds a site, or -1. */
static int next_region(const Scope *scope, const Site *site, int last) {
    const EditIndex *index = scope->edit_index;
    if (!index->has_rooms && !bounds_contain(&index->all_regions, site->anchor))
        return -1;
    int next = INT32_MAX, cell = index->has_rooms ? cell_of(scope->plan, site) : -1;
    for (int by_cell = 0; by_cell <= (cell >= 0); by_cell++) {
        Vec2 spot = by_cell ? vec2_of(layout_position(&scope->plan->grid, cell)) : site->anchor;
        BucketSearch search = buckets_search(&index->regions, bounds_around(spot, 0));
        for (int i; (i = buckets_next(&search)) >= 0;)
            if (i > last && i < next && bounds_contain(&index->region_bounds[i], spot) &&
                strewi_region_holds(scope, &scope->ruleset->edits.regions.items[i].region, site))
                next = i;
    }
    return next < INT32_MAX ? next : -1;
}

bool strewi_regions_near(const Scope *scope, Bounds bounds) {
    const EditIndex *index = scope->edit_index;
    return index && (index->has_rooms || !bounds_are_empty(bounds_intersection(index->all_regions, bounds)));
}

static bool is_for(const RegionEdit *edit, const Stage *stage) {
    return !edit->rule || edit->name_index == stage->rule->name_index;
}

int strewi_frozen_by(const Scope *scope, const Stage *stage, const Site *site) {
    const EditIndex *index = scope->edit_index;
    int found = -1;
    for (int i = -1; stage->edits.frozen && (found < 0 || index->thaws) && (i = next_region(scope, site, i)) >= 0;) {
        const RegionEdit *edit = &scope->ruleset->edits.regions.items[i];
        if (!bounds_contain(&index->region_bounds[i], site->anchor))
            continue;
        if (edit->thaws && edit->thaws[stage->rule->name_index])
            return -1;
        /* A freeze of Strew 0.1 has no order, and no pins for what lay just outside an outline. */
        bool missed = !edit->order && edit->region.kind == REGION_SHAPE &&
                      !strewi_shape_contains(&scope->plan->shapes[edit->region.shape], site->anchor);
        found = edit->freeze && is_for(edit, stage) && !missed ? i : found;
    }
    return found;
}

uint64_t strewi_reroll_salt(const Scope *scope, const Stage *stage, const Site *site) {
    uint64_t salt = 0;
    for (int i = -1; scope->ruleset->edits.regions.count && (i = next_region(scope, site, i)) >= 0;) {
        const RegionEdit *edit = &scope->ruleset->edits.regions.items[i];
        salt = edit->reroll && is_for(edit, stage) ? hash_join(salt, (uint64_t)edit->reroll) : salt;
    }
    return salt;
}

void strewi_pinned_points(const Scope *scope, const Stage *stage, Bounds region, Arena *arena, Integers *edits) {
    BucketSearch search = buckets_search(&scope->edit_index->pins, region);
    edits->count = 0;
    for (int i; (i = buckets_next(&search)) >= 0;) {
        const Edit *edit = scope_edit(scope, i);
        /* A part is at its composite's point, and only a pin tells the two apart. */
        bool may_be_part = edit->pin.json ? edit->pin.is_part : stage->rule->has_parts;
        if (edit->name_index == stage->rule->name_index && edit->is_point && !may_be_part &&
            bounds_contain(&region, edit->spot) && buckets_is_at(&search, edit->spot))
            PUSH(arena, *edits, i);
    }
    /* The order of the buckets changes with edits that are far away. */
    strewi_integers_sort(edits);
}

bool strewi_pins_near(const Scope *scope, const Stage *stage, Bounds region) {
    if (!stage->edits.pinned || stage->edits.pinned_anywhere)
        return stage->edits.pinned;
    BucketSearch search = buckets_search(&scope->edit_index->pins, region);
    for (int i; (i = buckets_next(&search)) >= 0;)
        if (scope_edit(scope, i)->name_index == stage->rule->name_index &&
            !bounds_are_empty(bounds_intersection(region, strewi_edit_bounds(scope, scope_edit(scope, i)))))
            return true;
    return false;
}

static uint64_t side_id(const Scope *scope, const Stage *stage, Address side) {
    side.bay = side.storey = ANY_INDEX;
    return hash_join(stage->rule->is_wall ? 0 : stage->hash, site_id(scope, side, stage->type));
}

int strewi_side_pinned_by(const Scope *scope, const Stage *stage, Address side) {
    return scope->edit_index && scope->edit_index->sides.count
               ? table_get(&scope->edit_index->sides, side_id(scope, stage, side))
               : -1;
}

/* The sides of a layout's shapes are numbered afresh by each seed, and a lock takes no wall with a gap. */
bool strewi_side_can_be_pinned(const Scope *scope, const Stage *stage, Address side) {
    const Plan *plan = scope->plan;
    if (side.kind == ADDRESS_SHAPE)
        return side.x == stage->rule->shape && !stage->shape->point_ids;
    int cell = layout_index(&plan->grid, side.x, side.z, side.tier);
    return side.kind == ADDRESS_SIDE && !stage->shape &&
           !(stage->rule->is_wall && stage->rule->has_gaps && plan->region_of && cell >= 0 &&
             parts_regions(plan, cell, plan_beside(plan, cell, side.side)));
}

/* A key tells whether a side of a layout's shape still has the number that it had. */
static bool pins_its_side(const Scope *scope, const Stage *stage, const Edit *edit) {
    Address side = edit->address;
    return side.kind == ADDRESS_SHAPE && side.x == stage->rule->shape && stage->shape->point_ids
               ? stage_key(stage, site_id(scope, side, SITE_WALL)) == edit->key
               : strewi_side_can_be_pinned(scope, stage, side);
}

static void mark_stage(Scope *scope, Stage *stage) {
    const Rule *rule = stage->rule;
    const Edits *edits = &scope->ruleset->edits;
    for (int i = 0; i < edits->regions.count; i++) {
        stage->edits.rerolled |= edits->regions.items[i].reroll && is_for(&edits->regions.items[i], stage);
        stage->edits.frozen |= edits->regions.items[i].freeze && is_for(&edits->regions.items[i], stage);
    }
    for (int i = 0; i < rule->edits.count; i++) {
        const Edit *edit = scope_edit(scope, rule->edits.items[i]);
        stage->edits.rerolled |= edit->reroll != 0;
        if (!edit->is_pinned)
            continue;
        stage->edits.pinned = true;
        stage->edits.pinned_anywhere |= bounds_area(strewi_edit_bounds(scope, edit)) == INFINITY;
        if (stage_has(stage, SITES_ARE_SIDES) && edit->has_address && pins_its_side(scope, stage, edit) &&
            (edit->address.bay != ANY_INDEX) == stage_lays(stage))
            strewi_table_set(scope->arena, &scope->edit_index->sides, side_id(scope, stage, edit->address),
                             stage->index);
    }
    stage->edits.apply = rule->edits.count || (stage->edits.frozen && !stage_is_certain(stage));
    for (const Stage *host = scope->stages.items; rule->replaces && host < stage; host++)
        stage->edits.apply |= host->edits.pinned && strewi_is_host(scope, rule, host->rule);
}

/* Empty bounds are left out. Searches meet the items in rising order. */
static void fill_buckets(Buckets *buckets, const Bounds *bounds, int count) {
    Bounds all = bounds_nowhere();
    double size = 0;
    int finite = 0;
    for (int i = 0; i < count; i++)
        if (!bounds_are_empty(bounds[i]) && bounds_area(bounds[i]) < INFINITY) {
            all = bounds_union(all, bounds[i]);
            size += sqrt(bounds_area(bounds[i]));
            finite++;
        }
    strewi_buckets_reset(buckets, all, finite ? size / finite : 1, 2 * finite + 1);
    for (int i = count - 1; i >= 0; i--)
        if (!bounds_are_empty(bounds[i]))
            strewi_buckets_add(buckets, i, bounds[i]);
}

void strewi_edits_index(Scope *scope) {
    const Edits *edits = &scope->ruleset->edits;
    if (!edits->edits.count && !edits->regions.count)
        return;
    EditIndex *index = scope->edit_index = ALLOCATE(scope->arena, EditIndex, 1);
    index->pins.arena = index->regions.arena = scope->arena;
    index->region_bounds = ALLOCATE(scope->arena, Bounds, edits->regions.count);
    index->all_regions = bounds_nowhere();
    for (int i = 0; i < edits->regions.count; i++) {
        index->region_bounds[i] = strewi_region_bounds(scope, &edits->regions.items[i].region);
        index->all_regions = bounds_union(index->all_regions, index->region_bounds[i]);
        index->has_rooms |= edits->regions.items[i].region.kind == REGION_ROOM;
        index->thaws |= edits->regions.items[i].thaws != NULL;
    }
    fill_buckets(&index->regions, index->region_bounds, edits->regions.count);
    Arena *scratch = strewi_arena_create(scope->arena);
    Bounds *bounds = ALLOCATE(scratch, Bounds, edits->edits.count);
    for (int i = 0; i < edits->edits.count; i++) {
        Bounds own = strewi_edit_bounds(scope, scope_edit(scope, i));
        bounds[i] = scope_edit(scope, i)->is_pinned && bounds_area(own) < INFINITY ? own : bounds_nowhere();
    }
    fill_buckets(&index->pins, bounds, edits->edits.count);
    strewi_arena_destroy(scratch);
    for (int i = 0; i < scope->stages.count; i++)
        if (!scope->stages.items[i].rule->marks_zones)
            mark_stage(scope, &scope->stages.items[i]);
}

/* The steps that make one plan. Zones and locks ask about rules, so a cook of the unfinished plan takes part. */
#include "lib/clearance/clearance.h"
#include "lib/cook/demands/demands.h"
#include "lib/cook/planning/planning.h"
#include "lib/cook/stages.h"
#include "lib/plan/cave/cave.h"
#include "lib/plan/locks/locks.h"
#include "lib/plan/streets/streets.h"
#include "lib/points/clauses.h"
#include "lib/points/source.h"

enum { MAX_SPARE_PLANS = 100, SPARE_PLAN_CELLS = 500000, MAX_EXIT_MOVES = 64 };

static bool cell_passes(void *context, const Filter *filter, int cell) {
    const Cook *cook = context;
    if (!filter->count)
        return true;
    Site site = strewi_cell_site(cook->plan, SITE_FLOOR, cell);
    return strewi_failed_clause(cook->window, NULL, filter, &site) < 0;
}

static bool lay_zones(Cook *cook, Plan *plan) {
    for (int i = 0; i < cook->scope->stages.count; i++) {
        Stage *stage = &cook->scope->stages.items[i];
        if (stage->rule->marks_zones && !(strewi_stage_prepare(cook, stage) && strewi_zones_mark(cook, stage, plan)))
            return false;
    }
    return true;
}

static void name_address(Plan *plan, Address address) {
    Cell cell = {address.x, address.z, address.tier};
    int index = layout_index(&plan->grid, cell.x, cell.z, cell.tier);
    if (address.kind == ADDRESS_SIDE)
        strewi_table_set(plan->arena, &plan->named_sides, side_hash(cell, address.side), 0);
    else if (address.kind == ADDRESS_CELL && index >= 0)
        plan->marks[index] |= MARK_NAMED;
}

/* Locks keep clear of what manual rules name. Loops and zones are still to come, so this is a guess, from stages that
 * are then thrown away. */
static void mark_named(const Cook *cook, Plan *plan) {
    Arena *scratch = strewi_arena_create(cook->arena);
    Cook *early = strewi_cook_create(scratch, cook->diagnostics, cook->ruleset, plan, cook->seed);
    early->scope->seed = cook->scope->seed;
    for (Stage *stage = early->scope->stages.items; stage < early->scope->stages.items + early->scope->stages.count;
         stage++) {
        const Rule *rule = stage->rule;
        if (!stage->manual || rule->marks_zones || stage->shape || rule->layer == LAYER_STRUCTURE)
            continue;
        for (int i = 0; i < rule->at.count && rule->per != GROUP_ROOM &&
                        (stage->type == SITE_FLOOR || stage->type == SITE_DOORWAY);
             i++)
            name_address(plan, rule->at.items[i].address);
        if (stage->type != SITE_FLOOR && stage->type != SITE_ROOM)
            continue;
        NamedSites named = {0};
        stage->source->prepare(early->scope, early->window, stage);
        strewi_manual_resolve(&(Census){early, stage, .arena = scratch}, true, &named);
        for (int i = 0; i < named.count; i++)
            plan->marks[named.items[i].candidate.cell] |= MARK_NAMED;
    }
    strewi_arena_destroy(scratch);
}

static bool locks_need_zones(const Ruleset *ruleset) {
    bool need = false;
    for (int i = 0; i < ruleset->locks.count; i++)
        need |= strewi_filter_find(&ruleset->locks.items[i].where, FACT_ZONE) ||
                strewi_filter_find(&ruleset->locks.items[i].key_where, FACT_ZONE);
    return need;
}

static void add_room_fixtures(Plan *plan) {
    for (int i = 0; i < plan->rooms.count; i++) {
        const Room *room = &plan->rooms.items[i];
        const Entity *entity = &plan->ruleset->entities[room->entity];
        if (entity->appears || entity->parts.count || entity->variants.count)
            strewi_plan_add_fixture(plan, ORIGIN_ROOMS,
                                    (Fixture){.reference = {true, true, room->entity, NOWHERE},
                                              .address = address_of_cell(layout_cell(&plan->grid, room->middle)),
                                              .cell = room->middle,
                                              .transform = room->transform});
    }
}

/* How many other plans to try if the locks find no room in this one. A lock placed by hand is meant for this one. */
static int spare_plans(const Plan *plan) {
    for (int i = 0; i < plan->ruleset->locks.count; i++)
        if (plan->ruleset->locks.items[i].at.count)
            return 0;
    return plan->may_reroll ? min_int(MAX_SPARE_PLANS, SPARE_PLAN_CELLS / plan->grid.cell_count) : 0;
}

void strewi_planner_note_lack(Planner *planner, const Plan *plan) {
    planner->lacks_room = true;
    planner->spares = spare_plans(plan);
    planner->side_branch = plan->wanted_branch;
}

typedef struct {
    Planner *planner;
    Diagnostics *diagnostics;
} Locksmith;

static bool place_locks(Cook *cook, Plan *plan, bool (*place)(Plan *plan, CellTest test), Locksmith locksmith) {
    plan->diagnostics = locksmith.diagnostics;
    bool placed = plan->brief.is_survey || place(plan, (CellTest){cell_passes, cook});
    plan->diagnostics = cook->diagnostics;
    if (cook->window->failure)
        return strewi_error(cook->diagnostics, cook->window->failure_location, "%s", cook->window->failure);
    if (!placed)
        strewi_planner_note_lack(locksmith.planner, plan);
    return placed;
}

static bool finish_layout(Cook *cook, Plan *plan, Locksmith locksmith) {
    const Ruleset *ruleset = cook->ruleset;
    const LayoutType *type = ruleset->layout_type;
    bool zones_first = locks_need_zones(ruleset);
    strewi_furniture_mark(plan);
    if (!strewi_plan_find_entry(plan) || !place_locks(cook, plan, strewi_locks_hold, locksmith))
        return false;
    strewi_plan_measure(plan);
    if (!strewi_plan_find_exit(plan))
        return false;
    strewi_plan_trace_route(plan);
    if (zones_first && !lay_zones(cook, plan))
        return false;
    if (ruleset->locks.count)
        mark_named(cook, plan);
    if (!place_locks(cook, plan, strewi_locks_place, locksmith))
        return false;
    if (strewi_plan_open_loops(plan)) {
        strewi_plan_measure(plan);
        strewi_plan_trace_route(plan);
    }
    if (!place_locks(cook, plan, strewi_shortcuts_place, locksmith) ||
        (type->finish && !type->finish(plan, ruleset->layout)))
        return false;
    (type->has_streets ? strewi_streets_from_junctions : strewi_streets_from_cells)(plan);
    strewi_caves_trace(plan);
    if (!strewi_plan_flatten(plan, cook->scope->seed) || !strewi_plan_find_blocks(plan) ||
        (!zones_first && !lay_zones(cook, plan)))
        return false;
    strewi_walkthrough_find(plan);
    strewi_zones_list(plan);
    add_room_fixtures(plan);
    return true;
}

static Integers copy_cells(Arena *arena, Integers cells) {
    Integers copy = {0};
    for (int i = 0; i < cells.count; i++)
        PUSH(arena, copy, cells.items[i]);
    return copy;
}

/* The plan has an arena of its own, as later levels may hold it. */
Cook *strewi_plan_make(Planner *planner, Arena *arena, Diagnostics *diagnostics, Diagnostics *lock_diagnostics,
                       const Brief *brief) {
    const Ruleset *ruleset = planner->ruleset;
    const int64_t seed = planner->seed;
    Arena *own = strewi_arena_create(arena);
    Plan *plan = ALLOCATE(own, Plan, 1);
    *plan = (Plan){own,
                   diagnostics,
                   ruleset,
                   *brief,
                   {.cell = ruleset->grid.cell, .height = ruleset->grid.height, .entry = -1, .exit = -1},
                   .shapes = strewi_copy(own, ruleset->shapes, (size_t)ruleset->shape_count * sizeof(Shape)),
                   .junction_index = {.arena = own},
                   .wanted_branch = -1,
                   .may_cut = planner->may_cut,
                   .dead_ends = 1};
    plan->brief.starts = copy_cells(own, brief->starts);
    plan->brief.side_branches = copy_cells(own, brief->side_branches);
    if (!strewi_shapes_remake(own, diagnostics, ruleset, planned_seed(ruleset, seed), NULL, plan->shapes) ||
        (ruleset->layout && !ruleset->layout_type->build(plan, ruleset->layout)))
        return NULL;
    strewi_caves_hollow_rooms(plan);
    Cook *cook = strewi_cook_create(arena, diagnostics, ruleset, plan, seed);
    /* Masks draw from the seed, also where they decide zones and locks. */
    cook->scope->seed = planned_seed(ruleset, seed);
    bool made = ruleset->layout ? finish_layout(cook, plan, (Locksmith){planner, lock_diagnostics})
                                : strewi_plan_find_blocks(plan);
    cook->scope->seed = seed;
    return made ? cook : NULL;
}

Cook *strewi_plan_try(Planner *planner, Brief *brief) {
    for (brief->side_branches = (Integers){0};;) {
        Arena *scratch = strewi_arena_create(planner->arena);
        Diagnostics *muted = ALLOCATE(scratch, Diagnostics, 1);
        Planner own = *planner;
        muted->muted = true;
        own.side_branch = -1;
        Cook *cook = strewi_plan_make(&own, scratch, muted, muted, brief);
        if (cook)
            return cook;
        strewi_arena_destroy(scratch);
        planner->lacks_room = own.lacks_room;
        planner->spares = own.spares;
        planner->side_branch = max_int(planner->side_branch, own.side_branch);
        if (!planner->may_move_exit || own.side_branch < 0 || brief->side_branches.count == MAX_EXIT_MOVES)
            return NULL;
        PUSH(planner->arena, brief->side_branches, own.side_branch);
    }
}

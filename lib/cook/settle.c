#include "lib/cook/settle.h"

#include "lib/cook/demands.h"
#include "lib/cook/steps.h"
#include "lib/edits/edits.h"
#include "lib/plan/locks/locks.h"
#include "lib/plan/streets/streets.h"
#include "lib/sites/sites.h"

/* More than any file or engine could take; the limit keeps a slip of the finger from running for days. */
#define MOST_SITES 2e10

/* Points that all overlap one another take time by the square of their number. */
enum { MOST_RIVALS = 20000 };
enum { MOST_SPARE_PLANS = 100, SPARE_PLAN_CELLS = 500000 };

static bool cell_passes(void *context, const Filter *filter, int cell) {
    const Cook *cook = context;
    if (!filter->count)
        return true;
    Site site = strewi_cell_site(&cook->plan, SITE_FLOOR, cell);
    return strewi_failed_clause(cook, NULL, filter, &site, NULL) < 0;
}

static bool settle_stage(Cook *cook, Stage *stage) {
    const SiteSource *source = strewi_site_source(cook, stage);
    Worker *worker = cook->worker;
    int errors = cook->diagnostics->error_count;
    source->prepare(cook, stage);
    const Rule *rule = stage->rule;
    if (!rule->marks_zones)
        strewi_stage_link(cook, stage);
    double area = region_area(stage->bounds);
    bool demands = !stage->edits.only_pins || stage_takes_sides(stage);
    bool sweeps = demands && (stage->manual || rule->every[0] || rule->has_count || rule->has_budget);
    if (area == INFINITY && sweeps)
        strewi_error(cook->diagnostics, rule_place(rule, "on"),
                     "rule \"%s\" has no bounds, so it cannot count its sites; give it a \"shape\"", rule->name);
    if (area < INFINITY && area * stage->density > MOST_SITES && (sweeps || !cook->tiled))
        strewi_error(cook->diagnostics, rule_place(rule, "on"),
                     "rule \"%s\" has about %s sites, over the limit of %s; thin it, or cook a tile at a time",
                     rule->name, NUMBER_TEXT(floor(area * stage->density)), NUMBER_TEXT(MOST_SITES));
    else if (strewi_sites_at_once(stage) > MOST_SITES_AT_ONCE)
        strewi_error(cook->diagnostics, rule_place(rule, "on"),
                     "rule \"%s\" must weigh about %s sites against one another, over the limit of %d; thin it, or "
                     "lower its spacing, sizes, offsets or distances",
                     rule->name, NUMBER_TEXT(floor(strewi_sites_at_once(stage))), MOST_SITES_AT_ONCE);
    else if (rule->on == SITE_AREA && stage->density * lesser(area, stage->conflict * stage->conflict) > MOST_RIVALS)
        strewi_error(cook->diagnostics, rule_place(rule, "on"),
                     "each point of rule \"%s\" would compete for its space with over %d others; thin it, or give it a "
                     "wider \"spacing\" and no \"density\"",
                     rule->name, MOST_RIVALS);
    if (errors == cook->diagnostics->error_count && !worker->failure &&
        (!demands || strewi_demands_settle(cook, stage)) && source->settle)
        source->settle(cook, stage);
    if (worker->failure)
        strewi_error(cook->diagnostics, worker->failure_place, "%s", worker->failure);
    return errors == cook->diagnostics->error_count;
}

static bool lay_zones(Cook *cook) {
    for (int i = 0; i < cook->stages.count; i++) {
        Stage *stage = &cook->stages.items[i];
        if (stage->rule->marks_zones && !(settle_stage(cook, stage) && strewi_zones_mark(cook, stage)))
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

/* Locks keep clear of what manual rules name. Loops and zones are still to come, so this is their best guess. */
static void mark_named(Cook *cook) {
    for (int i = 0; i < cook->stages.count; i++) {
        Stage stage = cook->stages.items[i];
        const Rule *rule = stage.rule;
        if (!stage.manual || rule->marks_zones || rule->shape >= 0 || rule->layer == LAYER_STRUCTURE)
            continue;
        for (int j = 0;
             j < rule->at.count && rule->per != GROUP_ROOM && (rule->on == SITE_FLOOR || rule->on == SITE_DOORWAY); j++)
            name_address(&cook->plan, rule->at.items[j].address);
        if (rule->on != SITE_FLOOR && rule->on != SITE_ROOM)
            continue;
        Census census = {cook, &cook->stages.items[i], .arena = strewi_arena_create(cook->arena)};
        NamedSites named = {0};
        strewi_site_source(cook, &stage)->prepare(cook, census.stage);
        strewi_manual_resolve(&census, true, &named);
        for (int j = 0; j < named.count; j++)
            cook->plan.marks[named.items[j].candidate.cell] |= MARK_NAMED;
        strewi_arena_destroy(census.arena);
        cook->stages.items[i] = stage;
    }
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
                                              .pose = room->pose});
    }
}

/* How many other plans to try if the locks find no room in this one. A lock placed by hand is meant for this one. */
static int spare_plans(const Plan *plan) {
    for (int i = 0; i < plan->ruleset->locks.count; i++)
        if (plan->ruleset->locks.items[i].at.count)
            return 0;
    return plan->may_reroll ? least_of(MOST_SPARE_PLANS, SPARE_PLAN_CELLS / plan->grid.cell_count) : 0;
}

/* If `spares` is given and there are some, a failure sets it and reports nothing. */
static bool place_locks(Cook *cook, bool (*place)(Plan *plan, CellTest test), int *spares) {
    Plan *plan = &cook->plan;
    Diagnostics muted = {.muted = true};
    plan->diagnostics = spares && spare_plans(plan) ? &muted : cook->diagnostics;
    bool placed = place(plan, (CellTest){cell_passes, cook});
    plan->diagnostics = cook->diagnostics;
    if (spares && muted.error_count)
        *spares = spare_plans(plan);
    return placed;
}

static bool make_layout(Cook *cook, int *spares) {
    Plan *plan = &cook->plan;
    const Ruleset *ruleset = cook->ruleset;
    const LayoutType *type = ruleset->layout_type;
    bool zones_first = locks_need_zones(ruleset);
    if (!type->build(plan, ruleset->layout) || !strewi_plan_find_entry(plan))
        return false;
    strewi_furniture_mark(plan);
    strewi_plan_measure(plan);
    if (!strewi_plan_find_exit(plan))
        return false;
    strewi_plan_trace_route(plan);
    if (zones_first && !lay_zones(cook))
        return false;
    if (ruleset->locks.count)
        mark_named(cook);
    if (!place_locks(cook, strewi_locks_place, spares))
        return false;
    if (strewi_plan_open_loops(plan)) {
        strewi_plan_measure(plan);
        strewi_plan_trace_route(plan);
    }
    if ((type->finish && !type->finish(plan, ruleset->layout)) || !place_locks(cook, strewi_shortcuts_place, spares))
        return false;
    strewi_streets_from_cells(plan);
    if (!strewi_plan_find_blocks(plan, cook->first_blocks) || (!zones_first && !lay_zones(cook)))
        return false;
    strewi_walkthrough_find(plan);
    strewi_zones_list(cook);
    add_room_fixtures(plan);
    return true;
}

/* For a cook that has its ruleset, seed and shapes. */
static void add_stages(Cook *cook) {
    for (int i = 0; i < cook->ruleset->entity_count; i++)
        PUSH(cook->arena, cook->entities, cook->ruleset->entities[i].level);
    strewi_stages_order(cook);
    cook->worker = strewi_worker_create(cook->arena, cook, NULL);
    cook->fates = ALLOCATE(cook->arena, Fate, cook->ruleset->edits.edits.count);
}

static Cook *make_plan(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, int64_t seed,
                       uint64_t layout_seed, int *spares) {
    Cook *cook = ALLOCATE(arena, Cook, 1);
    *cook = (Cook){arena, diagnostics, ruleset, seed, .first_blocks = ALLOCATE(arena, int, ruleset->shape_count)};
    cook->plan = (Plan){arena,
                        diagnostics,
                        ruleset,
                        layout_seed,
                        {.cell = ruleset->grid.cell, .height = ruleset->grid.height, .entry = -1, .exit = -1},
                        .shapes = strewi_copy(arena, ruleset->shapes, (size_t)ruleset->shape_count * sizeof(Shape)),
                        .junction_index = {.arena = arena},
                        .dead_ends = 1};
    add_stages(cook);
    /* Masks draw from the seed, also where they decide zones and locks. */
    cook->seed = planned_seed(ruleset, seed);
    bool made = ruleset->layout ? make_layout(cook, spares) : strewi_plan_find_blocks(&cook->plan, cook->first_blocks);
    cook->seed = seed;
    return made ? cook : NULL;
}

/* A value for the layout's "seed" that gives a plan with room for the locks, or -1. */
static int find_spare_plan(Arena *arena, const Ruleset *ruleset, int64_t seed, int spares) {
    for (int attempt = 0; attempt < spares; attempt++) {
        int spare = index_of(hash_join(plan_seed(ruleset, seed), (uint64_t)attempt), 1000000000);
        Arena *scratch = strewi_arena_create(arena);
        bool made = make_plan(scratch, &(Diagnostics){.muted = true}, ruleset, seed, hash_mix((uint64_t)spare), NULL);
        strewi_arena_destroy(scratch);
        if (made)
            return spare;
    }
    return -1;
}

Cook *strewi_cook_plan(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, int64_t seed) {
    int spares = 0;
    Cook *cook = make_plan(arena, diagnostics, ruleset, seed, plan_seed(ruleset, seed), &spares);
    if (!spares)
        return cook;
    int spare = find_spare_plan(arena, ruleset, seed, spares);
    const Json *kept = strewi_written(ruleset->layout->json, "seed");
    if (spare >= 0 && !kept)
        return make_plan(arena, diagnostics, ruleset, seed, hash_mix((uint64_t)spare), NULL);
    make_plan(arena, diagnostics, ruleset, seed, plan_seed(ruleset, seed), NULL);
    if (spare >= 0)
        strewi_error(diagnostics, kept->place,
                     "this seed keeps a plan with no room for the locks; %d gives the one that a level of this seed "
                     "takes in its place",
                     spare);
    return NULL;
}

Cook *strewi_cook_copy(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const Cook *planned) {
    Cook *cook = ALLOCATE(arena, Cook, 1);
    *cook = (Cook){arena, diagnostics, ruleset, planned->seed, planned->plan, .first_blocks = planned->first_blocks};
    Plan *plan = &cook->plan;
    plan->arena = arena;
    plan->diagnostics = diagnostics;
    plan->ruleset = ruleset;
    /* Settling raises the buildings, and writes nothing else into a plan. */
    if (plan->blocks.count)
        plan->blocks.items = strewi_copy(arena, plan->blocks.items, (size_t)plan->blocks.count * sizeof(Block));
    add_stages(cook);
    return cook;
}

bool strewi_stages_settle(Cook *cook, int count) {
    if (!strewi_ways_prepare(cook))
        return false;
    strewi_stages_find_obstacles(cook);
    for (int i = 0; i < count; i++) {
        Stage *stage = &cook->stages.items[i];
        if (stage->edits.only_pins && !stage->edits.pinned && !stage->is_wall)
            stage->bounds = ground_nowhere();
        else if (!stage->rule->marks_zones && !settle_stage(cook, stage))
            return false;
    }
    return true;
}

bool strewi_cook_settle(Cook *cook) {
    strewi_edits_index(cook);
    strewi_pins_reserve(cook);
    return strewi_stages_settle(cook, cook->stages.count);
}

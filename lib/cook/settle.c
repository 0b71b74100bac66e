#include "lib/cook/settle.h"

#include "lib/cook/demands.h"
#include "lib/cook/steps.h"
#include "lib/locks/locks.h"
#include "lib/sites/sites.h"

/* More than any file or engine could take; the limit keeps a slip of the finger from running for days. */
#define MOST_SITES 2e10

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
    double area = region_area(stage->bounds);
    bool sweeps = stage->manual || rule->every[0] || rule->has_count || rule->has_budget;
    if (area == INFINITY && sweeps)
        strewi_error(cook->diagnostics, rule_place(rule, "on"),
                     "rule \"%s\" has no bounds, so it cannot count its sites; give it a \"shape\"", rule->name);
    if (area < INFINITY && area * stage->density > MOST_SITES && (sweeps || !cook->tiled))
        strewi_error(cook->diagnostics, rule_place(rule, "on"),
                     "rule \"%s\" has about %s sites, over the limit of %s; thin it, or cook a tile at a time",
                     rule->name, NUMBER_TEXT(area * stage->density), NUMBER_TEXT(MOST_SITES));
    if (errors == cook->diagnostics->error_count && !worker->failure && strewi_demands_settle(cook, stage) &&
        source->settle)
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

static bool make_layout(Cook *cook) {
    Plan *plan = &cook->plan;
    const Ruleset *ruleset = cook->ruleset;
    const LayoutType *type = ruleset->layout_type;
    CellTest test = {cell_passes, cook};
    bool zones_first = locks_need_zones(ruleset);
    if (!type->build(plan, ruleset->layout) || !strewi_plan_find_entry(plan))
        return false;
    strewi_plan_measure(plan);
    if (!strewi_plan_find_exit(plan))
        return false;
    strewi_plan_trace_route(plan);
    if (zones_first && !lay_zones(cook))
        return false;
    if (ruleset->locks.count)
        mark_named(cook);
    if (!strewi_locks_place(plan, test))
        return false;
    if (strewi_plan_open_loops(plan)) {
        strewi_plan_measure(plan);
        strewi_plan_trace_route(plan);
    }
    if ((type->finish && !type->finish(plan, ruleset->layout)) || !strewi_shortcuts_place(plan, test) ||
        !strewi_plan_find_blocks(plan, cook->first_blocks) || (!zones_first && !lay_zones(cook)))
        return false;
    strewi_walkthrough_find(plan);
    strewi_zones_list(cook);
    add_room_fixtures(plan);
    return true;
}

Cook *strewi_cook_plan(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, Watch *watch, int64_t seed) {
    Cook *cook = ALLOCATE(arena, Cook, 1);
    *cook = (Cook){arena, diagnostics,    ruleset,
                   seed,  .watch = watch, .first_blocks = ALLOCATE(arena, int, ruleset->shape_count)};
    cook->plan = (Plan){arena,
                        diagnostics,
                        ruleset,
                        plan_seed(ruleset, seed),
                        {.cell = ruleset->grid.cell, .height = ruleset->grid.height, .entry = -1, .exit = -1},
                        .shapes = strewi_copy(arena, ruleset->shapes, (size_t)ruleset->shape_count * sizeof(Shape)),
                        .junction_index = {.arena = arena},
                        .dead_ends = 1};
    for (int i = 0; i < ruleset->entity_count; i++)
        PUSH(arena, cook->entities, ruleset->entities[i].level);
    strewi_stages_order(cook);
    cook->worker = strewi_worker_create(arena, cook);
    return (ruleset->layout ? make_layout(cook) : strewi_plan_find_blocks(&cook->plan, cook->first_blocks)) ? cook
                                                                                                            : NULL;
}

bool strewi_cook_settle(Cook *cook) {
    if (!strewi_ways_prepare(cook))
        return false;
    strewi_stages_link(cook);
    for (int i = 0; i < cook->stages.count; i++)
        if (!cook->stages.items[i].rule->marks_zones && !settle_stage(cook, &cook->stages.items[i]))
            return false;
    return true;
}

/* Zones are placed like anything else, but mark cells and add no instance. */
#include "lib/cook/stages.h"
#include "lib/cook/windows.h"

#include <stdlib.h>

typedef struct {
    int cell, zone, steps;
} Seed;

typedef struct {
    Arena *arena;
    ARRAY(Seed) seeds;
} Spread;

static void note_seeds(void *context, Points *points) {
    Spread *spread = context;
    const Plan *plan = points->scope->plan;
    points_need(points, COLUMN_SITE);
    for (int row = 0; row < points->count; row++) {
        int zone = scope_entity(points->scope, points->picks[row].entity)->zone;
        const Integers *room =
            points->stage->type == SITE_ROOM ? &plan->grid.rooms.items[points->sites[row].item].cells : NULL;
        for (int i = 0; zone >= 0 && i < (room ? room->count : 1); i++)
            PUSH(spread->arena, spread->seeds, (Seed){room ? room->items[i] : points->sites[row].cell, zone, 0});
    }
}

static int compare_seeds(const void *a, const void *b) {
    const Seed *first = a, *second = b;
    return first->cell != second->cell ? first->cell - second->cell : first->zone - second->zone;
}

/* A rule's zones flow outwards together, so each cell gets the nearest. */
bool strewi_zones_mark(Cook *cook, Stage *stage, Plan *plan) {
    const Rule *rule = stage->rule;
    Spread spread = {.arena = strewi_arena_create(cook->arena)};
    Tally tally;
    bool swept = strewi_stage_sweep(cook, stage, stage->bounds,
                                    (Wanted){.visit = note_seeds, .context = &spread, .tally = &tally});
    tally.placed = spread.seeds.count;
    strewi_tally_add(&cook->window->stages[stage->index].tally, &tally);
    if (spread.seeds.count)
        qsort(spread.seeds.items, (size_t)spread.seeds.count, sizeof(Seed), compare_seeds);
    int reach = rule->pattern.count && !strewi_written(rule->variation.json, "spread") ? INT32_MAX : rule->spread;
    bool *reached = ALLOCATE(spread.arena, bool, reach ? plan->grid.cell_count : 0);
    for (int i = 0; reach && i < spread.seeds.count; i++)
        reached[spread.seeds.items[i].cell] = true;
    for (int head = 0; head < spread.seeds.count; head++) {
        Seed seed = spread.seeds.items[head];
        PLAN_NEEDS(plan, zones)[seed.cell] |= (uint64_t)1 << seed.zone;
        unsigned ways = stage->type == SITE_BLOCK ? OPEN_SIDES : plan_ways(plan, seed.cell);
        for (; ways && seed.steps < reach; ways &= ways - 1) {
            int next = stage->type == SITE_BLOCK ? plan_beside(plan, seed.cell, lowest_way(ways))
                                                 : plan_through(plan, seed.cell, lowest_way(ways));
            if (next >= 0 && !reached[next] && (stage->type != SITE_BLOCK || plan->grid.cells[next] & CELL_SOLID)) {
                reached[next] = true;
                PUSH(spread.arena, spread.seeds, (Seed){next, seed.zone, seed.steps + 1});
            }
        }
    }
    strewi_arena_destroy(spread.arena);
    return swept;
}

void strewi_zones_list(Plan *plan) {
    for (int bit = 0; plan->zones && bit < plan->ruleset->zones.count; bit++) {
        const LevelEntity *entity = &plan->ruleset->entities[plan->ruleset->zones.items[bit]].level;
        Area area = {entity->name, .color = entity->color};
        for (int cell = 0; cell < plan->grid.cell_count; cell++)
            if (plan->zones[cell] >> bit & 1)
                PUSH(plan->arena, area.cells, cell);
        if (area.cells.count)
            PUSH(plan->arena, plan->grid.zones, area);
    }
}

/* Zones are placed like anything else, but mark cells and add no instance. */
#include "lib/cook/report.h"
#include "lib/cook/settle.h"
#include "lib/cook/steps.h"

#include <stdlib.h>

typedef struct {
    int cell, zone, steps;
} Seed;

typedef struct {
    Cook *cook;
    Arena *arena;
    ARRAY(Seed) seeds;
} Spread;

static void note_seeds(void *context, const Stage *stage, const Rows *rows) {
    Spread *spread = context;
    for (int row = 0; row < rows->count; row++) {
        int zone = cook_entity(spread->cook, rows->picks[row].entity)->zone;
        const Integers *room =
            stage->rule->on == SITE_ROOM ? &spread->cook->plan.grid.rooms.items[rows->sites[row].item].cells : NULL;
        for (int i = 0; zone >= 0 && i < (room ? room->count : 1); i++)
            PUSH(spread->arena, spread->seeds, (Seed){room ? room->items[i] : rows->sites[row].cell, zone, 0});
    }
}

static int compare_seeds(const void *a, const void *b) {
    const Seed *first = a, *second = b;
    return first->cell != second->cell ? first->cell - second->cell : first->zone - second->zone;
}

/* A rule's zones flow outwards together, so each cell gets the nearest. */
bool strewi_zones_mark(Cook *cook, const Stage *stage) {
    Plan *plan = &cook->plan;
    const Rule *rule = stage->rule;
    Spread spread = {cook, .arena = strewi_arena_create(cook->arena)};
    Tally tally;
    bool swept = strewi_stage_sweep(cook, stage, stage->bounds,
                                    (Wanted){.visit = note_seeds, .context = &spread, .tally = &tally});
    tally.placed = spread.seeds.count;
    strewi_tally_add(&cook->worker->tallies[stage->index], &tally);
    if (spread.seeds.count)
        qsort(spread.seeds.items, (size_t)spread.seeds.count, sizeof(Seed), compare_seeds);
    int reach = rule->pattern.count && !strewi_written(rule->variation.json, "spread") ? INT32_MAX : rule->spread;
    bool *reached = ALLOCATE(spread.arena, bool, reach ? plan->grid.cell_count : 0);
    for (int i = 0; reach && i < spread.seeds.count; i++)
        reached[spread.seeds.items[i].cell] = true;
    for (int head = 0; head < spread.seeds.count; head++) {
        Seed seed = spread.seeds.items[head];
        PLAN_NEEDS(plan, zones)[seed.cell] |= (uint64_t)1 << seed.zone;
        unsigned ways = rule->on == SITE_BLOCK ? OPEN_SIDES : plan->grid.cells[seed.cell] & OPEN_WAYS;
        for (; ways && seed.steps < reach; ways &= ways - 1) {
            int next = rule->on == SITE_BLOCK ? plan_beside(plan, seed.cell, lowest_way(ways))
                                              : plan_through(plan, seed.cell, lowest_way(ways));
            if (next >= 0 && !reached[next] && (rule->on != SITE_BLOCK || plan->grid.cells[next] & CELL_SOLID)) {
                reached[next] = true;
                PUSH(spread.arena, spread.seeds, (Seed){next, seed.zone, seed.steps + 1});
            }
        }
    }
    strewi_arena_destroy(spread.arena);
    return swept;
}

void strewi_zones_list(Cook *cook) {
    Plan *plan = &cook->plan;
    for (int bit = 0; plan->zones && bit < cook->ruleset->zones.count; bit++) {
        const LevelEntity *entity = &cook_entity(cook, cook->ruleset->zones.items[bit])->level;
        Area area = {entity->name, .color = entity->color};
        for (int cell = 0; cell < plan->grid.cell_count; cell++)
            if (plan->zones[cell] >> bit & 1)
                PUSH(cook->arena, area.cells, cell);
        if (area.cells.count)
            PUSH(cook->arena, plan->grid.zones, area);
    }
}

/* Which sites a rule takes: `where`, `chance`, and what its demands have chosen. */
#include "lib/operations/figures.h"
#include "lib/operations/operations.h"
#include "lib/points/facts.h"

/* Most hosts fail on what they are, which is known before their sites are. */
static void filter(Points *points) {
    const Filter *where = &points->stage->rule->where;
    for (int by_host = 1; by_host >= 0; by_host--)
        for (const Clause *clause = where->items; clause < where->items + where->count; clause++)
            if ((strewi_clause_columns(clause) == COLUMN_HOST) == by_host) {
                strewi_clause_test(points, clause);
                strewi_points_narrow(points, clause_step(where, clause));
            }
}

APPLIES(has_filter, rule->where.count && !stage_has(stage, SITES_ARE_FILTERED))
const Operation strewi_filter = {has_filter, .run = filter};

static double chance_of(const Scope *scope, const Stage *stage) {
    const Rule *rule = stage->rule;
    double cell = scope->ruleset->grid.cell;
    return rule->density > 0 && !stage_has(stage, SITES_ARRIVE)
               ? rule->chance * (rule->density * cell * cell / max_int(rule->divide[0] * rule->divide[1], 1))
               : rule->chance;
}

/* A site's rank is its draw, but for points that are ranked by their arrival. */
static void take_by_chance(Points *points) {
    const Stage *stage = points->stage;
    const uint64_t channel = stage->channels[CHANNEL_SELECT];
    /* unit_of(bits) < chance, in whole numbers. */
    const uint64_t limit = (uint64_t)-floor(-chance_of(points->scope, stage) * 0x1p53);
    for (int first = 0; first < points->count; first += DRAWS_AT_ONCE) {
        uint64_t own[DRAWS_AT_ONCE];
        const uint64_t *bits = stage_has(stage, SITES_ARRIVE) ? own : points->ranks + first;
        int count = min_int(points->count - first, DRAWS_AT_ONCE);
        bool *keep = points->keep + first;
        if (bits == own)
            strewi_points_draw(points, CHANNEL_SELECT, ~channel - channel, first, count, own);
        for (int i = 0; i < count; i++)
            keep[i] = bits[i] >> 11 < limit;
    }
    strewi_points_narrow(points, STEP_CHANCE);
}

const char *strewi_chance_figures(Arena *arena, Points *points, int row) {
    const Stage *stage = points->stage;
    const uint64_t channel = stage->channels[CHANNEL_SELECT];
    uint64_t bits = points->ranks[row];
    if (stage_has(stage, SITES_ARRIVE))
        strewi_points_draw(points, CHANNEL_SELECT, ~channel - channel, row, 1, &bits);
    double chance = chance_of(points->scope, stage);
    return strewi_format(arena, "its draw is above the %s (wanted under %s, drew %s)",
                         chance == stage->rule->chance ? "\"chance\"" : "chance that \"density\" gives",
                         NUMBER_TEXT(chance), NUMBER_TEXT(-floor(-unit_of(bits) * 1e4) / 1e4));
}

APPLIES(has_chance, stage->selection == SELECT_IN_WINDOWS && !stage->manual && chance_of(scope, stage) < 1)
const Operation strewi_chance = {has_chance, take_by_chance, .reads = COLUMN_KEY | COLUMN_RANK};

static void take_chosen(Points *points) {
    const Stage *stage = points->stage;
    for (int row = 0; row < points->count; row++) {
        uint64_t key = point_draw_key(points, row, CHANNEL_SELECT);
        points->keep[row] = (!stage->has_chosen || table_get(&stage->chosen, key) >= 0) &&
                            (!stage->manual_part || table_get(&stage->manual_part->chosen, key) < 0);
    }
    strewi_points_narrow(points, STEP_DEMAND);
}

APPLIES(has_demand, stage->selection == SELECT_IN_WINDOWS && (stage->has_chosen || stage->manual_part))
const Operation strewi_demand = {has_demand, take_chosen, .reads = COLUMN_KEY};

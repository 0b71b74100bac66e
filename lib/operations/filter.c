/* Which sites a rule takes: `where`, `chance`, and what its demands have chosen. */
#include "base/vectors.h"
#include "lib/operations/figures.h"
#include "lib/operations/operations.h"
#include "lib/points/clauses.h"
#include "lib/points/evaluate.h"

/* Most hosts fail on what they are, which is known before their sites are. */
static void filter(Points *points) {
    const Filter *where = &points->stage->rule->where;
    for (int by_host = 1; by_host >= 0; by_host--)
        for (const Clause *clause = where->items; clause < where->items + where->count; clause++)
            if ((strewi_clause_columns(clause) == COLUMN_HOST && !clause->test->formula) == by_host) {
                strewi_clause_test(points, clause);
                strewi_points_narrow(points, clause_step(where, clause));
            }
}

APPLIES(has_filter, rule->where.count && !stage_has(stage, SITES_ARE_FILTERED | SITES_ARE_CUT))
const Operation strewi_filter = {has_filter, .run = filter};

/* Points arrive up to the highest density that the formula has, and each stays if its own place has as much. */
static void thin_to_density(Points *points) {
    const Stage *stage = points->stage;
    EACH_BATCH(points, batch) {
        double densities[DRAWS_AT_ONCE];
        formula_evaluate(&batch, stage->rule->variation.formulas[SETTING_DENSITY], densities);
        for (int i = 0; i < batch.count; i++)
            points->keep[batch.first + i] = stage->source->arrival(points, batch.first + i) < densities[i];
    }
    strewi_points_narrow(points, STEP_DENSITY);
}

APPLIES(has_density, rule->variation.formulas[SETTING_DENSITY] && stage_has(stage, SITES_ARRIVE))
const Operation strewi_thin_to_density = {has_density, thin_to_density, .reads = COLUMN_KEY | COLUMN_RANK};

/* On cells, a density is a chance for each square metre. */
static double chance_of(const Stage *stage, double chance, double density) {
    return stage->rule->density > 0 && !stage_has(stage, SITES_ARRIVE)
               ? max_of(chance, 0) * (density * stage->site_area)
               : chance;
}

static void find_chances(const Rows *rows, double *chances) {
    const Stage *stage = rows->points->stage;
    const Rule *rule = stage->rule;
    const Formula *chance = rule->variation.formulas[SETTING_CHANCE],
                  *density = stage_has(stage, SITES_ARRIVE) ? NULL : rule->variation.formulas[SETTING_DENSITY];
    const double usual = chance_of(stage, rule->chance, rule->density);
    double densities[DRAWS_AT_ONCE];
    if (chance)
        formula_evaluate(rows, chance, chances);
    if (density)
        formula_evaluate(rows, density, densities);
    for (int i = 0; i < rows->count; i++)
        chances[i] = chance || density ? chance_of(stage, chance ? min_of(chances[i], 1) : rule->chance,
                                                   density ? densities[i] : rule->density)
                                       : usual;
}

/* A site's rank is its draw, but for points that are ranked by their arrival. */
static const uint64_t *draws_of(Rows rows, uint64_t *own) {
    const Stage *stage = rows.points->stage;
    if (!stage_has(stage, SITES_ARRIVE))
        return rows.points->ranks + rows.first;
    rows.salt = ~stage->channels[CHANNEL_SELECT] - stage->channels[CHANNEL_SELECT];
    strewi_rows_draw(&rows, CHANNEL_SELECT, own);
    return own;
}

KERNEL void take_each(const uint64_t *restrict bits, const double *restrict chances, int count,
                      uint8_t *restrict keep) {
    for (int i = 0; i < count; i++)
        keep[i] = unit_of(bits[i]) < chances[i];
}

WIDEST_BUILD(take_all, take_each, (const uint64_t *bits, const double *chances, int count, uint8_t *keep),
             (bits, chances, count, keep))

static void take_by_chance(Points *points) {
    EACH_BATCH(points, batch) {
        uint64_t own[DRAWS_AT_ONCE];
        double chances[DRAWS_AT_ONCE];
        find_chances(&batch, chances);
        take_all(draws_of(batch, own), chances, batch.count, (uint8_t *)points->keep + batch.first);
    }
    strewi_points_narrow(points, STEP_CHANCE);
}

const char *strewi_chance_figures(Arena *arena, Points *points, int row) {
    const Rows own = one_row(points, row);
    uint64_t bits;
    double chance;
    find_chances(&own, &chance);
    return strewi_format(arena, "its draw is above the %s (wanted under %s, drew %s)",
                         points->stage->rule->density > 0 && !stage_has(points->stage, SITES_ARRIVE)
                             ? "chance that \"density\" gives"
                             : "\"chance\"",
                         NUMBER_TEXT(chance), NUMBER_TEXT(-floor(-unit_of(*draws_of(own, &bits)) * 1e4) / 1e4));
}

APPLIES(has_chance,
        stage->selection == SELECT_IN_WINDOWS && !stage->manual &&
            (chance_of(stage, rule->chance, rule->density) < 1 || rule->variation.formulas[SETTING_CHANCE] ||
             (rule->variation.formulas[SETTING_DENSITY] && !stage_has(stage, SITES_ARRIVE))))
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

/* The filters of a floor that is cut leave a part of each chunk. Only one with nothing left is dropped. */
static void drop_bare(Points *points) {
    for (int row = 0; row < points->count; row++)
        points->keep[row] = points->stage->source->has_ground(points, row);
    strewi_points_narrow(points, rule_has_stencil(points->stage->rule) ? STEP_BARE : STEP_COVERED);
}

APPLIES(is_cut, stage_has(stage, SITES_ARE_CUT))
const Operation strewi_drop_bare = {is_cut, drop_bare, .reads = COLUMN_KEY | COLUMN_SITE};

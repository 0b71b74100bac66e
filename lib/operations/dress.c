/* Materials and data. Each is drawn on a channel of its own, while the rows still have the frames of their sites. */
#include "base/vectors.h"
#include "lib/operations/operations.h"
#include "lib/points/evaluate.h"

static void draw_materials(const Rows *rows, const Pool *pool) {
    uint64_t bits[DRAWS_AT_ONCE];
    int materials[DRAWS_AT_ONCE];
    strewi_rows_draw(rows, CHANNEL_MATERIAL, bits);
    strewi_draw_many(rows, pool, -1, bits, materials);
    for (int i = 0; i < rows->count; i++)
        rows->points->picks[rows->first + i].material = (int16_t)materials[i];
}

static void material(Points *points) {
    EACH_BATCH(points, batch) {
        draw_materials(&batch, &points->stage->rule->variation.material);
    }
}

APPLIES(has_material, rule->variation.material.count)
const Operation strewi_material = {has_material, material, COLUMN_KEY, .writes = COLUMN_PICK};

/* `results` are those of the datum's formula, or NULL. */
KERNEL void draw_values(const Datum *datum, const uint64_t *restrict bits, const double *restrict results, int count,
                        int stride, float *restrict values, uint32_t *restrict drawn) {
    const Datum own = *datum;
    for (int i = 0; i < count; i++) {
        values[i * stride] = own.form == DATUM_CHANCE  ? (float)(unit_of(bits[i]) < (results ? results[i] : own.chance))
                             : results                 ? (float)results[i]
                             : own.form == DATUM_WHOLE ? (float)draw_whole(own.whole, bits[i])
                                                       : number_within(own.range, bits[i]);
        drawn[i] |= 1U << own.name;
    }
}

WIDEST_BUILD(draw_all_values, draw_values,
             (const Datum *datum, const uint64_t *bits, const double *results, int count, int stride, float *values,
              uint32_t *drawn),
             (datum, bits, results, count, stride, values, drawn))

/* For consecutive rows. It leaves the names that are `given`. */
static void draw_data(const Rows *rows, const Data *data, uint32_t given) {
    Points *points = rows->points;
    for (const Datum *datum = data->items; data->count && datum < data->items + data->count; datum++) {
        uint64_t bits[DRAWS_AT_ONCE];
        double results[DRAWS_AT_ONCE];
        if (given >> datum->name & 1)
            continue;
        strewi_rows_draw(rows, CHANNEL_DATA + datum->name, bits);
        if (datum->formula)
            formula_evaluate(rows, datum->formula, results);
        draw_all_values(datum, bits, datum->formula ? results : NULL, rows->count,
                        points->scope->ruleset->data_names.count, point_data(points, rows->first) + datum->name,
                        points->drawn + rows->first);
    }
}

static const Data *entity_data(const Points *points, int row) {
    return &scope_entity(points->scope, points->picks[row].entity)->data;
}

static void data(Points *points) {
    const Rule *rule = points->stage->rule;
    const uint32_t given = planned_data(points) | data_bits(&rule->variation.data);
    for (int row = 0; rule->own_data & ~given && row < points->count; row++)
        draw_data(&(Rows){points, row, .count = 1}, entity_data(points, row), given);
    EACH_BATCH(points, batch) {
        draw_data(&batch, &rule->variation.data, 0);
    }
}

APPLIES(has_data, rule->own_data)
const Operation strewi_data = {has_data, data, COLUMN_KEY | COLUMN_PICK, .writes = COLUMN_DATA | COLUMN_DRAWN};

void strewi_row_dress(const Rows *row, const Variation *variation, uint32_t given, const Pin *pin) {
    Points *points = row->points;
    if (pin)
        points->picks[row->first].material = (int16_t)pin->material_entity;
    else if (variation->material.count)
        draw_materials(row, &variation->material);
    draw_data(row, entity_data(points, row->first), given | data_bits(&variation->data));
    draw_data(row, &variation->data, 0);
    float *values = pin && pin->values ? point_data(points, row->first) : NULL;
    for (int i = 0; values && i < points->scope->ruleset->data_names.count; i++)
        values[i] = isnan(pin->values[i]) ? values[i] : pin->values[i];
}

#include "lib/points/evaluate.h"

#include "base/vectors.h"
#include "lib/points/draws.h"
#include "lib/points/facts.h"

#include <float.h>

/* Farther than anything is, for a shape that is empty. */
#define NO_DISTANCE 1e9

typedef struct {
    const Rows *rows;
    const CompiledFormula *compiled;
} Evaluation;

static void read_shape(const Rows *rows, const Input *input, double *values) {
    Points *points = rows->points;
    const Shape *shape = input->type == INPUT_NOISE ? input->noise : &points->scope->plan->shapes[input->target.shape];
    points_need(points, COLUMN_TRANSFORM);
    for (int i = 0; i < rows->count; i++) {
        const Transform *frame = &points->transforms[row_at(rows, i)];
        const Vec2 spot = vec2_of(frame->position);
        if (input->type == INPUT_NOISE) {
            values[i] = strewi_mask_value(shape, points->scope->seed, spot);
        } else if (input->type == INPUT_DISTANCE) {
            values[i] = strewi_shape_distance(shape, spot, min_of(input->target.distance.max, NO_DISTANCE));
        } else {
            const double reach = input->target.distance.max;
            const bool is_near = reach == INFINITY || strewi_shape_distance(shape, spot, reach) < reach;
            values[i] = is_near ? frame_yaw_towards(frame, strewi_shape_nearest(shape, spot)) : 0;
        }
    }
}

/* A site on a host has the feature of the host's site. */
static double feature_of(const Input *input, Points *points, int row) {
    while (stage_has(points->stage, SITES_ARE_HOSTED)) {
        points_need(points, COLUMN_HOST);
        const Host host = points->hosts[row];
        if (host.stage < 0)
            return NAN;
        points = window_hosts(points->window, host.stage);
        row = host.row;
    }
    points_need(points, COLUMN_ADDRESS | COLUMN_ANCHOR);
    const Address address = address_unpack(points->addresses[row]);
    for (int i = 0; i < input->features.count; i++) {
        const FeatureValues *values = &input->features.items[i];
        if (values->shape != points->stage->rule->shape)
            continue;
        if (address.kind == ADDRESS_SHAPE && address.z >= 0 && address.z < values->point_count)
            return values->by_point[address.z];
        int feature = strewi_shape_feature_at(points->stage->shape, points->anchors[row]);
        return feature >= 0 ? values->by_feature[feature] : NAN;
    }
    return NAN;
}

/* All the parts of a composite share its `let`. */
static void read_draw(const Rows *rows, DrawSource draw, double *values) {
    Rows own = *rows;
    uint64_t bits[DRAWS_AT_ONCE];
    if (draw.channel == CHANNEL_LET && rows->composite) {
        const Pick *pick = &rows->points->picks[*rows->composite];
        own = one_row(rows->points, pick->flags & PICK_PART ? pick->whole : *rows->composite);
    }
    own.salt += draw.salt;
    strewi_rows_draw(&own, draw.channel, bits);
    for (int i = 0; i < own.count; i++)
        values[i] = unit_of(bits[i] << draw.shift);
}

static void read_input(void *context, int index, int first, int count, double *values) {
    const Evaluation *evaluation = context;
    const Input *input = &evaluation->compiled->inputs.items[index];
    const Rows rows = rows_within(*evaluation->rows, first, count);
    if (input->type == INPUT_FACT || input->type == INPUT_FROM_END)
        strewi_fact_read(&rows, input, values);
    else if (input->type == INPUT_DRAW)
        read_draw(&rows, input->draw, values);
    else if (input->type == INPUT_FEATURE)
        for (int i = 0; i < count; i++)
            values[i] = feature_of(input, rows.points, row_at(&rows, i));
    else if (input->type == INPUT_NOISE || input->target.shape >= 0)
        read_shape(&rows, input, values);
    else
        rows.points->window->measure(&rows, input, values);
}

static const char *value_text(Arena *arena, double value) {
    return isnan(value)   ? "no number"
           : isinf(value) ? "infinite"
           : fabs(value) < 1e-3 || fabs(value) > 1e9
               ? strewi_format(arena, "%s", NUMBER_TEXT(value))
               : strewi_format(arena, "%s", NUMBER_TEXT(floor(value * 1e4 + 0.5) / 1e4));
}

/* A distance is only measured as far as it matters. */
static const char *node_text(Arena *arena, const CompiledFormula *compiled, int index, double value) {
    const ProgramNode *node = &compiled->program.nodes.items[index];
    const Input *input = node->kind == OPERATOR_INPUT ? &compiled->inputs.items[node->input] : NULL;
    if (input && input->type == INPUT_DISTANCE && value >= input->target.distance.max)
        return strewi_format(arena, "%s or more", NUMBER_TEXT(floor(value * 10) / 10));
    return input && input->type == INPUT_FEATURE && isnan(value) ? "missing" : value_text(arena, value);
}

static const char *formula_text(Arena *arena, const Json *json) {
    return json->type == JSON_STRING  ? json->text
           : json->type == JSON_ARRAY ? strewi_format(arena, "[%s, %s]", formula_text(arena, &json->items[0]),
                                                      formula_text(arena, &json->items[1]))
                                      : value_text(arena, json->number);
}

double strewi_formula_trace(Arena *arena, const Rows *row, const CompiledFormula *compiled, const char **text) {
    const Program *program = &compiled->program;
    double *values = ALLOCATE(arena, double, program->nodes.count);
    strewi_program_trace(program, read_input, &(Evaluation){row, compiled}, values);
    const double value = values[program->nodes.count - 1];
    if (!text)
        return value;
    const char *whole = formula_text(arena, compiled->formula->json);
    *text = strewi_format(arena, "%s is %s", whole, node_text(arena, compiled, program->nodes.count - 1, value));
    for (int i = 0, shown = 0; i < program->labels.count; i++) {
        const Label label = program->labels.items[i];
        if (strcmp(label.text, whole + 1) != 0)
            *text = strewi_format(arena, "%s, %s%s is %s", *text, shown++ ? "" : "where ", label.text,
                                  node_text(arena, compiled, label.node, values[label.node]));
    }
    return value;
}

static void fail_at(const Rows *row, const CompiledFormula *compiled, double value) {
    Window *window = row->points->window;
    const Stage *stage = row->points->stage;
    const Formula *formula = compiled->formula;
    if (!window_minds_failure(window))
        return;
    const Site site = point_site(row->points, row_at(row, 0));
    const char *trace, *place = site_name(window, &site);
    strewi_formula_trace(window->arena, row, compiled, &trace);
    WINDOW_FAIL(window, formula->json->location, "\"%s\"%s %s at %s: %s; keep it in range with a clamp or a ? b : c",
                formula->name, stage ? strewi_format(window->arena, " of rule \"%s\"", stage->rule->name) : "",
                !isfinite(value) ? "is not a finite number"
                : value > formula->limits.max
                    ? strewi_format(window->arena, "is over the limit of %s", NUMBER_TEXT(formula->limits.max))
                    : strewi_format(window->arena, "is under the limit of %s", NUMBER_TEXT(formula->limits.min)),
                place, trace);
}

/* Adding zero turns -0 into 0. */
KERNEL void check_each(Range limits, int count, double *restrict values, int *faults) {
    int found = 0;
    for (int i = 0; i < count; i++) {
        found += !((values[i] >= limits.min) & (values[i] <= limits.max));
        values[i] += 0.0;
    }
    *faults = found;
}

WIDEST_BUILD(check_all, check_each, (Range limits, int count, double *values, int *faults),
             (limits, count, values, faults))

void strewi_evaluate(const Rows *rows, const CompiledFormula *compiled, double *values) {
    strewi_program_run(&compiled->program, read_input, &(Evaluation){rows, compiled}, rows->count, values);
    if (!compiled->formula)
        return;
    const Range limits = {max_of(compiled->formula->limits.min, -DBL_MAX),
                          min_of(compiled->formula->limits.max, DBL_MAX)};
    const Observer *observer = &rows->points->window->observer;
    int faults;
    check_all(limits, rows->count, values, &faults);
    for (int i = 0; faults && i < rows->count; i++)
        if (!(values[i] >= limits.min && values[i] <= limits.max)) {
            const Rows row = rows_within(*rows, i, 1);
            fail_at(&row, compiled, values[i]);
            values[i] = 0;
        }
    if (observer->evaluated)
        observer->evaluated(observer->context, rows, compiled);
}

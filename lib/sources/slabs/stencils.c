/* A rule's filters as a stencil. They run as they do for any site, on one that is moved over the ground. Interval
 * arithmetic over the same programs passes or refuses whole pages of it. */
#include "lib/sources/slabs/slabs.h"

#include "geometry/forms.h"
#include "lib/points/evaluate.h"

/* Metres between samples, unless a mask is finer; and the least that it can ask for. */
#define USUAL_DETAIL 1.0
#define FINEST_DETAIL 0.125
/* Ground has no draw for a mask to be a chance in, so it is covered where the mask is at least this. */
#define MASK_EDGE 0.5

enum { KEPT_SAMPLES = 4096 };
enum { NO_INPUT = -1, SEVERAL_INPUTS = -2 };

typedef struct {
    const Scope *scope;
    const Stage *stage;
    bool needs_cell;
    LoneSite lone;
    Rows row;
    uint64_t key; /* of the whole shape, so that a draw is the same all over it */
    Range *inputs;
    ProgramIntervals *intervals;
    /* Where there are masks, which are slow: the hashes of recent samples, each with its verdict as the lowest bit. The
     * pieces round a corner all ask about it. */
    uint64_t *samples;
    bool reads_slope;
} Probe;

static const Shape *shape_at(const Probe *probe, int index) {
    return &probe->scope->plan->shapes[index];
}

/* Halfway through a falloff. */
static double margin_of(const Proximity *proximity) {
    return (proximity->distance.min + proximity->distance.max) / 2 + 1e-9;
}

static int margin_count(const Rule *rule) {
    return rule->avoid.count + rule->near.count;
}

static bool passes_filters(Probe *probe, Point spot, Vector normal) {
    const Rule *rule = probe->stage->rule;
    Site *site = &probe->lone.site;
    spot.y += probe->stage->shape->level;
    site->position = probe->lone.frame.position = spot;
    site->anchor = vec2_of(spot);
    probe->lone.contact.normal = normal;
    if (probe->needs_cell) {
        site->topology = strewi_blank_site.topology;
        site_set_cell(probe->scope->plan, site, strewi_plan_cell_at(probe->scope->plan, site->anchor, 0));
    }
    for (int i = 0; i < rule->where.count; i++) {
        double passes;
        strewi_evaluate(&probe->row, rule->where.items[i].test, &passes);
        if (passes == 0)
            return false;
    }
    for (int i = 0; i < margin_count(rule); i++) {
        const Proximity *proximity = rule_proximity(rule, i);
        const double margin = proximity->formula ? max_of(formula_value(&probe->row, proximity->formula), 0) + 1e-9
                                                 : margin_of(proximity);
        if ((strewi_shape_distance(shape_at(probe, proximity->shape), site->anchor, margin) < margin) ==
            (i < rule->avoid.count))
            return false;
    }
    for (int i = 0; i < rule->masks.count; i++)
        if (strewi_mask_value(shape_at(probe, rule->masks.items[i]), probe->scope->seed, site->anchor) < MASK_EDGE)
            return false;
    return true;
}

static bool holds(void *context, Point spot, Vector normal) {
    Probe *probe = context;
    if (!probe->samples)
        return passes_filters(probe, spot, normal);
    uint64_t hash = hash_number(hash_number(hash_number(0, spot.x), spot.y), spot.z);
    hash = probe->reads_slope ? hash_number(hash_number(hash, normal.x), normal.z) : hash;
    uint64_t *kept = &probe->samples[hash >> 32 & (KEPT_SAMPLES - 1)];
    if (!*kept || (*kept ^ hash) > 1)
        *kept = (hash & ~(uint64_t)1) | passes_filters(probe, spot, normal);
    return *kept & 1;
}

/* A distance changes no faster than the spot that it is measured from. */
static Range distances_to(const Shape *shape, Bounds bounds, double limit) {
    const Vec2 centre = vec2_between(bounds.min, bounds.max, 0.5);
    const double radius = vec2_distance(centre, bounds.max) + 1e-6,
                 distance = strewi_shape_distance(shape, centre, min_of(limit, FARTHEST_SPOT) + 2 * radius);
    if (distance <= 0 && strewi_shape_cover(shape, bounds) == COVER_ALL)
        return (Range){0, 0};
    return (Range){min_of(max_of(distance - radius, 0), limit), min_of(distance + radius, limit)};
}

static Range insides_of(const Probe *probe, const Clause *clause, Bounds bounds) {
    Range range = {0, 0};
    for (int i = 0; i < probe->scope->ruleset->shape_count; i++) {
        const Cover cover = clause->set[i] ? strewi_shape_cover(shape_at(probe, i), bounds) : COVER_NONE;
        range = (Range){max_of(range.min, cover == COVER_ALL), max_of(range.max, cover != COVER_NONE)};
    }
    return range;
}

/* X, Y or Z, if that is what an input reads; otherwise -1. */
static int axis_of(const Input *input) {
    if (input->type != INPUT_FACT)
        return -1;
    const Fact fact = input->clause.fact;
    return fact == FACT_X ? 0 : fact == FACT_Y || fact == FACT_ALTITUDE ? 1 : fact == FACT_Z ? 2 : -1;
}

static bool reads(const Input *input, Fact fact) {
    return input->type == INPUT_FACT && input->clause.fact == fact;
}

static Range range_of(const Probe *probe, const Input *input, const GroundExtent *extent) {
    const Bounds bounds = extent->bounds;
    const double level = probe->stage->shape->level;
    const Range axes[] = {{bounds.min.x, bounds.max.x},
                          {extent->heights.min + level, extent->heights.max + level},
                          {bounds.min.z, bounds.max.z}};
    return axis_of(input) >= 0         ? axes[axis_of(input)]
           : reads(input, FACT_SLOPE)  ? extent->slopes
           : reads(input, FACT_INSIDE) ? insides_of(probe, &input->clause, bounds)
           : input->type == INPUT_DISTANCE
               ? distances_to(shape_at(probe, input->target.shape), bounds, input->target.distance.max)
               : UNBOUNDED;
}

static Cover cover(void *context, const GroundExtent *extent) {
    const Probe *probe = context;
    const Rule *rule = probe->stage->rule;
    bool is_sure = !rule->masks.count;
    for (int i = 0; i < rule->where.count; i++) {
        const CompiledFormula *test = rule->where.items[i].test;
        for (int j = 0; j < test->inputs.count; j++)
            probe->inputs[j] = range_of(probe, &test->inputs.items[j], extent);
        const Range result = strewi_program_bounds_given(probe->intervals, &test->program, probe->inputs);
        if (result.min == 0 && result.max == 0)
            return COVER_NONE;
        is_sure &= result.min > 0 || result.max < 0;
    }
    for (int i = 0; i < margin_count(rule); i++) {
        const Proximity *proximity = rule_proximity(rule, i);
        const Range margins = proximity->formula
                                  ? (Range){max_of(proximity->distance.min, 0) + 1e-9, proximity->distance.max + 1e-9}
                                  : (Range){margin_of(proximity), margin_of(proximity)};
        const Range distances = distances_to(shape_at(probe, proximity->shape), extent->bounds, margins.max);
        const bool is_near = distances.max < margins.min, is_far = distances.min >= margins.max;
        if (i < rule->avoid.count ? is_near : is_far)
            return COVER_NONE;
        is_sure &= is_near || is_far;
    }
    return is_sure ? COVER_ALL : COVER_PART;
}

/* Only a polygon's own edges are the edges of its inside. */
static void add_shape(Arena *arena, Stencil *stencil, const Shape *shape, double margin) {
    stencil->is_exact &= shape->type == SHAPE_POLYGON && margin < 1e-6;
    if (shape->index)
        PUSH(arena, stencil->shapes, shape);
    if (shape->points)
        stencil->detail = min_of(stencil->detail, margin);
}

static void add_mask(Stencil *stencil, const Shape *shape) {
    const Mask *mask = shape->mask;
    stencil->is_exact = stencil->looks_closer = false;
    stencil->detail =
        min_of(stencil->detail, mask->image.values ? (shape->bounds.max.x - shape->bounds.min.x) / mask->image.width
                                                   : mask->noise.size / 8);
}

static void add_threshold(Arena *arena, Stencil *stencil, const Probe *probe, int axis, double value) {
    if (axis >= 0 && isfinite(value))
        PUSH(arena, stencil->thresholds, (Threshold){axis, value - (axis == 1 ? probe->stage->shape->level : 0)});
}

/* The constants that are compared with what follows from X, Y or Z alone. A wrong guess costs only time. */
static void add_thresholds(Arena *arena, Stencil *stencil, const Probe *probe, const CompiledFormula *test) {
    const ProgramNode *nodes = test->program.nodes.items;
    int *inputs = ALLOCATE(arena, int, test->program.nodes.count);
    for (int i = 0; i < test->program.nodes.count; i++) {
        const ProgramNode *node = &nodes[i];
        inputs[i] = node->kind == OPERATOR_INPUT ? node->input : NO_INPUT;
        for (int j = 0; j < operand_count(node->kind); j++) {
            const int other = inputs[node->operands[j]];
            inputs[i] = other == NO_INPUT || other == inputs[i] ? inputs[i]
                        : inputs[i] == NO_INPUT                 ? other
                                                                : SEVERAL_INPUTS;
        }
        const int axis = inputs[i] >= 0 ? axis_of(&test->inputs.items[inputs[i]]) : -1;
        for (int j = 0; node->kind == OPERATOR_WITHIN && j < node->range_count; j++) {
            add_threshold(arena, stencil, probe, axis, node->ranges[j].min);
            add_threshold(arena, stencil, probe, axis, node->ranges[j].max);
        }
        for (int j = 0; (node->kind == OPERATOR_LESS || node->kind == OPERATOR_AT_MOST) && j < 2; j++)
            if (nodes[node->operands[j]].kind == OPERATOR_CONSTANT)
                add_threshold(arena, stencil, probe, axis, nodes[node->operands[j]].bounds.min);
    }
}

static void add_test(Arena *arena, Stencil *stencil, const Probe *probe, const CompiledFormula *test) {
    add_thresholds(arena, stencil, probe, test);
    for (int i = 0; i < test->inputs.count; i++) {
        const Input *input = &test->inputs.items[i];
        stencil->is_exact &=
            reads(input, FACT_SLOPE) || reads(input, FACT_INSIDE) || (axis_of(input) >= 0 && !test->formula);
        for (int j = 0; reads(input, FACT_INSIDE) && j < probe->scope->ruleset->shape_count; j++)
            if (input->clause.set[j])
                add_shape(arena, stencil, shape_at(probe, j), 0);
        if (input->type == INPUT_DISTANCE)
            add_shape(arena, stencil, shape_at(probe, input->target.shape), input->target.distance.max);
        if (reads(input, FACT_MASK) || input->type == INPUT_NOISE)
            add_mask(stencil, input->type == INPUT_NOISE ? input->noise : shape_at(probe, input->clause.index));
    }
}

Stencil strewi_stencil_of(Arena *arena, Window *window, const Stage *stage) {
    const Rule *rule = stage->rule;
    if (!rule_has_stencil(rule))
        return (Stencil){0};
    Probe *probe = ALLOCATE(arena, Probe, 1);
    probe->scope = window->scope;
    probe->stage = stage;
    probe->needs_cell = strewi_rule_needs_cell(rule);
    /* It is on no side, so it has the feature of the nearest line. */
    const Site site = strewi_slab_site(window->scope, stage, -1, (Vec2){0, 0});
    probe->row = strewi_lone_site(&probe->lone, window, stage, &site);
    probe->key = probe->lone.key = whole_slab_key(window->scope, stage);
    probe->row.key = &probe->key;
    Stencil stencil = {holds, cover, probe, .is_exact = true, USUAL_DETAIL, !probe->needs_cell};
    int inputs = 0, nodes = 0;
    for (int i = 0; i < rule->where.count; i++) {
        const CompiledFormula *test = rule->where.items[i].test;
        add_test(arena, &stencil, probe, test);
        inputs = max_int(inputs, test->inputs.count);
        nodes = max_int(nodes, test->program.nodes.count);
    }
    for (int i = 0; i < margin_count(rule); i++)
        add_shape(arena, &stencil, shape_at(probe, rule_proximity(rule, i)->shape),
                  rule_proximity(rule, i)->distance.max);
    for (int i = 0; i < rule->masks.count; i++)
        add_mask(&stencil, shape_at(probe, rule->masks.items[i]));
    if (!stencil.looks_closer && !probe->needs_cell)
        probe->samples = ALLOCATE(arena, uint64_t, KEPT_SAMPLES);
    probe->reads_slope = rule_reads(rule, FACT_SLOPE);
    stencil.looks_closer &= stencil.shapes.count > 0;
    stencil.detail = max_of(stencil.detail, FINEST_DETAIL);
    probe->inputs = ALLOCATE(arena, Range, inputs);
    probe->intervals = strewi_program_intervals(arena, nodes);
    return stencil;
}

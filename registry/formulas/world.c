/* distance, toward, noise and feature. */
#include "geometry/forms.h"
#include "registry/formulas/compile.h"

const char *strewi_text_argument(Compiler *compiler, const Term *call, int index) {
    const Term *term = strewi_term_resolve(compiler, &call->terms[index]);
    if (term->type == TERM_TEXT)
        return term->text;
    /* Until its rule is known, a name may stand for a text. */
    if (term->type == TERM_NAME && !compiler->usage)
        return term->text;
    COMPILER_FAIL(compiler, term_location(term), "%s takes a name in single quotes, as in %s('%s')", call->text,
                  call->text, term->type == TERM_NAME ? term->text : "name");
    return NULL;
}

/* Returns false after an error. Until its rule is known, `value` may stay as it is. */
static bool constant_argument(Compiler *compiler, const Term *call, int index, Range limits, double *value) {
    double own;
    if (index >= call->count)
        return true;
    const Term *term = &call->terms[index];
    if (!node_is_constant(&compiler->builder, strewi_compile_term(compiler, term), &own)) {
        if (compiler->usage)
            COMPILER_FAIL(compiler, term_location(term), "this must be the same on every site; use numbers and params");
    } else if (!(own >= limits.min && own <= limits.max)) {
        COMPILER_FAIL(compiler, term_location(term), "this must be from %s to %s", NUMBER_TEXT(limits.min),
                      NUMBER_TEXT(limits.max));
    } else {
        *value = own;
    }
    return !compiler->has_failed;
}

static int compile_target(Compiler *compiler, const Term *call, InputType type, Range bounds) {
    const char *name = strewi_text_argument(compiler, call, 0);
    double reach = INFINITY;
    int node = node_constant(&compiler->builder, 0);
    if (!name || !constant_argument(compiler, call, 1, (Range){0.001, FARTHEST_DISTANCE}, &reach) ||
        !strewi_compiler_has_site(compiler, call, bounds, &node))
        return node;
    Input input = {type, .target = {name, term_location(call->terms), .distance = {0, reach}}};
    compiler->has_failed |= !strewi_proximity_find(compiler->reader, &input.target) ||
                            !strewi_proximity_link(compiler->reader, &input.target);
    if (proximity_has_placements(&input.target) && compiler->usage->too_early)
        return COMPILER_FAIL(compiler, input.target.location, "this cannot measure to %s\"%s\", as %s; use a shape",
                             input.target.entities ? "" : "rule ", name, compiler->usage->too_early);
    compiler->result.measures_placements |= proximity_has_placements(&input.target);
    return strewi_compile_input(compiler, hash_number(hash_name(name), reach), input, bounds);
}

int strewi_compile_distance(Compiler *compiler, const Term *call) {
    return compile_target(compiler, call, INPUT_DISTANCE, (Range){0, INFINITY});
}

int strewi_compile_toward(Compiler *compiler, const Term *call) {
    return compile_target(compiler, call, INPUT_TOWARD, (Range){-180, 180});
}

void strewi_reaches_find(Compiler *compiler) {
    CompiledFormula *compiled = &compiler->result;
    for (int i = 0; i < compiled->inputs.count && !compiler->has_failed; i++) {
        Proximity *target = &compiled->inputs.items[i].target;
        if (compiled->inputs.items[i].type != INPUT_DISTANCE)
            continue;
        target->distance.max =
            strewi_program_saturation(compiler->builder.arena, &compiled->program, i, FARTHEST_DISTANCE);
        if (proximity_has_placements(target) && target->distance.max == INFINITY)
            COMPILER_FAIL(compiler, target->location,
                          "this would look for \"%s\" without end; say how far it matters with a clamp, as in "
                          "clamp(distance('%s'), 0, 50), up to %s m",
                          target->name, target->name, NUMBER_TEXT(FARTHEST_DISTANCE));
    }
}

/* Every formula sees one noise, so that rules can agree on where the clearings are. */
int strewi_compile_noise(Compiler *compiler, const Term *call) {
    double size = 1, pattern = 0;
    int node = node_constant(&compiler->builder, 0);
    if (!constant_argument(compiler, call, 0, (Range){0.01, 1e6}, &size) ||
        !constant_argument(compiler, call, 1, (Range){-1e9, 1e9}, &pattern) ||
        !strewi_compiler_has_site(compiler, call, (Range){0, 1}, &node))
        return node;
    Shape *shape = ALLOCATE(compiler->reader->arena, Shape, 1);
    shape->mask = ALLOCATE(compiler->reader->arena, Mask, 1);
    *shape->mask = (Mask){.noise = {size, .roughness = 0.5, .octaves = 3},
                          .channel = hash_number(hash_name("noise"), pattern),
                          .levels = {0, 1}};
    return strewi_compile_input(compiler, hash_number(shape->mask->channel, size), (Input){INPUT_NOISE, .noise = shape},
                                (Range){0, 1});
}

static double text_value(const char *text) {
    return (double)(hash_name(text) >> 12);
}

static FeatureValues values_of(Arena *arena, const Ruleset *ruleset, int index, Property property, bool as_text) {
    const Shape *shape = &ruleset->shapes[index];
    double *by_feature = ALLOCATE(arena, double, property.count);
    ARRAY(double) by_point = {0};
    for (int i = 0; i < property.count; i++)
        by_feature[i] = !as_text ? property.numbers[i] : property.texts[i] ? text_value(property.texts[i]) : NAN;
    for (int part = 0; part < (shape->points ? shape->point_count : shape->outlines.count); part++)
        for (int i = 0; i < (shape->points ? 1 : shape->outlines.items[part].count); i++)
            PUSH(arena, by_point, by_feature[strewi_shape_feature_of(shape, part)]);
    return (FeatureValues){index, by_feature, by_point.items, by_point.count};
}

/* A site on a host has the features of the host's site. */
static void mark_shapes(const Ruleset *ruleset, const Rule *rule, bool *seen, bool *shapes) {
    if (rule->shape >= 0)
        shapes[rule->shape] = true;
    for (int i = 0; i < rule->hosts.count; i++)
        if (!seen[rule->hosts.items[i]]) {
            seen[rule->hosts.items[i]] = true;
            mark_shapes(ruleset, &ruleset->rules.items[rule->hosts.items[i]], seen, shapes);
        }
}

/* NaN where a site's feature lacks it. */
static int compile_property(Compiler *compiler, const Term *call, const char *name, bool as_text) {
    Reader *reader = compiler->reader;
    const Ruleset *ruleset = reader->ruleset;
    const Usage *usage = compiler->usage;
    bool *shapes = ALLOCATE(compiler->builder.arena, bool, ruleset->shape_count);
    if (usage->rule)
        mark_shapes(ruleset, usage->rule, ALLOCATE(compiler->builder.arena, bool, ruleset->rules.count), shapes);
    Input input = {.type = INPUT_FEATURE};
    Range bounds = {INFINITY, -INFINITY};
    Suggestion suggestion = {.misspelt = name};
    for (int i = 0; i < ruleset->shape_count; i++) {
        Property property;
        if (!shapes[i] || !strewi_shape_property(reader, i, name, &property, &suggestion))
            continue;
        const FeatureValues values = values_of(reader->arena, ruleset, i, property, as_text);
        PUSH(reader->arena, input.features, values);
        for (int j = 0; j < property.count; j++)
            bounds = (Range){min_of(values.by_feature[j], bounds.min), max_of(values.by_feature[j], bounds.max)};
    }
    if (bounds.min <= bounds.max)
        return strewi_compile_input(compiler, hash_name(name) + as_text, input, bounds);
    const char *lack =
        input.features.count
            ? strewi_format(reader->arena, "\"%s\" is never a number; compare it with a text in single quotes", name)
            : strewi_format(reader->arena, "no feature or row that these sites come from has \"%s\"%s", name,
                            strewi_suggestion_text(reader->arena, &suggestion));
    if (call->count == 1)
        return COMPILER_FAIL(compiler, term_location(call->terms), "%s", lack);
    if (!usage->is_entitys || suggestion.best)
        strewi_warning(reader->diagnostics, term_location(call->terms), "%s", lack);
    return -1;
}

static int compile_feature(Compiler *compiler, const Term *call, bool as_text) {
    ProgramBuilder *builder = &compiler->builder;
    const char *name = strewi_text_argument(compiler, call, 0);
    int node = node_constant(builder, 0);
    if (!name)
        return node;
    const Term *fallback = call->count > 1 ? strewi_term_resolve(compiler, &call->terms[1]) : NULL;
    /* A text that is missing equals none. */
    const int otherwise =
        as_text    ? node_constant(builder, fallback && fallback->type == TERM_TEXT ? text_value(fallback->text) : -1)
        : fallback ? strewi_compile_term(compiler, &call->terms[1])
                   : -1;
    if (!strewi_compiler_has_site(compiler, call, UNBOUNDED, &node))
        return node;
    node = compile_property(compiler, call, name, as_text);
    return node < 0 ? otherwise : otherwise < 0 ? node : NODE(builder, OPERATOR_OTHERWISE, node, otherwise);
}

int strewi_compile_feature(Compiler *compiler, const Term *call) {
    return compile_feature(compiler, call, false);
}

int strewi_compile_text(Compiler *compiler, const Term *term) {
    if (term->type == TERM_TEXT)
        return node_constant(&compiler->builder, text_value(term->text));
    if (term->type == TERM_CALL && strewi_same_word(term->text, "feature") && term->count >= 1 && term->count <= 2)
        return compile_feature(compiler, term, true);
    return COMPILER_FAIL(compiler, term_location(term),
                         "this is a number, which cannot be compared with a text; only a fact or a feature can");
}

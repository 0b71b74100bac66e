#include "registry/rules/formulas.h"

#include "registry/formulas/compile.h"

typedef struct {
    Reader *reader;
    Rule *rule;
    Usage placing; /* of what is worked out for each placement */
    uint8_t *seen; /* by entity */
} Linker;
enum { SEEN_ALONE = 1, SEEN_VARIED = 2 };

static void note_inputs(Linker *linker, const CompiledFormula *compiled, bool selects) {
    Arena *arena = linker->reader->arena;
    RuleFormulas *formulas = &linker->rule->formulas;
    for (int i = 0; compiled && i < compiled->inputs.count; i++) {
        const Input *input = &compiled->inputs.items[i];
        if (input->type == INPUT_FACT)
            PUSH(arena, formulas->facts, input->clause);
        if (input->type == INPUT_DISTANCE || input->type == INPUT_TOWARD)
            PUSH(arena, formulas->measured, input->target);
        formulas->lets_select |= selects && input->type == INPUT_DRAW && input->draw.channel == CHANNEL_LET;
    }
}

static void keep(Arena *arena, RuleFormulas *formulas, const CompiledFormula *compiled) {
    strewi_table_set(arena, &formulas->indices, formula_id(compiled->formula), formulas->compiled.count);
    PUSH(arena, formulas->compiled, compiled);
}

/* Returns the bounds of a formula, which may be NULL. */
static Range add_formula(Linker *linker, const Formula *formula, Usage usage, DrawSource draw) {
    const CompiledFormula *compiled = formula ? formulas_find(&linker->rule->formulas, formula) : NULL;
    if (formula && !compiled) {
        usage.draw = draw;
        compiled = strewi_formula_compile(linker->reader, &usage, formula);
        note_inputs(linker, compiled, draw.channel == CHANNEL_SELECT && !usage.is_entitys);
        if (compiled)
            keep(linker->reader->arena, &linker->rule->formulas, compiled);
    }
    return compiled ? compiled->bounds : (Range){1, 1};
}

/* The first draw of a number is the one that a range would have. Those that decide whether a site is taken, or which
 * variant, must not be the draw that they are held against. */
static DrawSource draw_of(const Variation *variation, Setting setting) {
    static const Channel poses[] = {CHANNEL_OFFSET, CHANNEL_ROTATE, CHANNEL_SCALE, CHANNEL_YAW};
    if (setting < POSE_SETTINGS)
        return (DrawSource){(int)poses[setting / 3], 0, (int)setting % 3 * AXIS_BITS};
    return setting >= SETTING_HEIGHT ? (DrawSource){CHANNEL_HEIGHT, building_salt(setting), 0}
                                     : (DrawSource){CHANNEL_SELECT, hash_name(variation->formulas[setting]->name), 0};
}

static void add_data(Linker *linker, const Data *data, Usage usage) {
    for (const Datum *datum = data->items; data->count && datum < data->items + data->count; datum++)
        add_formula(linker, datum->formula, usage,
                    (DrawSource){CHANNEL_DATA + datum->name, datum->form == DATUM_CHANCE ? hash_name("chance") : 0, 0});
}

static void add_entity(Linker *linker, Reference reference, Usage usage, Channel channel);

/* `owner` is -1 for a pool of materials. */
static void add_pool(Linker *linker, const Pool *pool, int owner, Usage usage, Channel channel) {
    const Rule *rule = linker->rule;
    Usage weighing = usage;
    if (channel == CHANNEL_VARIANT &&
        (rule->stack.count || rule->true_widths || (rule->on == SITE_PATH && rule_lays(rule))))
        weighing.too_early = "these variants are drawn while the pattern is fitted";
    for (const Variant *variant = pool->items; pool->count && variant < pool->items + pool->count; variant++) {
        Reference reference = variant->reference;
        add_formula(linker, variant->weight, weighing, (DrawSource){(int)channel, variant->hash, 0});
        linker->rule->formulas.has_weights |= variant->weight != NULL;
        if (reference.entity != owner)
            add_entity(linker, reference, usage, channel);
    }
}

static void add_part(Linker *linker, const Part *part, Usage usage) {
    const Variation *variation = &part->variation;
    usage.more_facts |= (uint64_t)1 << FACT_DATA;
    for (int setting = 0; setting <= SETTING_CHANCE; setting++)
        if (variation->formulas[setting])
            add_formula(linker, variation->formulas[setting], usage, draw_of(variation, (Setting)setting));
    add_data(linker, &variation->data, usage);
    add_pool(linker, &variation->material, -1, usage, CHANNEL_MATERIAL);
    add_entity(linker, part->place, usage, CHANNEL_VARIANT);
}

static void add_entity(Linker *linker, Reference reference, Usage usage, Channel channel) {
    if (!reference.given)
        return;
    const Entity *entity = &linker->reader->ruleset->entities[reference.entity];
    const uint8_t seen = linker->seen[reference.entity];
    const bool draws = entity_draws(entity, reference.varies);
    linker->seen[reference.entity] |= SEEN_ALONE | (draws ? SEEN_VARIED : 0);
    usage.is_entitys = true;
    if (draws && !(seen & SEEN_VARIED))
        add_pool(linker, &entity->variants, reference.entity, usage, channel);
    if (seen || channel == CHANNEL_MATERIAL)
        return;
    add_data(linker, &entity->data, usage);
    add_entity(linker, entity->instead, usage, channel);
    for (int i = 0; i < entity->parts.count; i++)
        add_part(linker, &entity->parts.items[i], usage);
}

static Linker linker_of(Reader *reader, Rule *rule) {
    const uint64_t of_pieces = (uint64_t)1 << FACT_STOREY | (uint64_t)1 << FACT_BAY;
    return (Linker){reader, rule, .placing = {rule, (SiteType)rule->on, rule_lays(rule) ? of_pieces : 0},
                    ALLOCATE(reader->arena, uint8_t, reader->ruleset->entity_count)};
}

static Usage selecting(const Rule *rule) {
    Usage usage = {rule, (SiteType)rule->on, .draw = {CHANNEL_SELECT, hash_name("where"), 0}};
    if (rule->on == SITE_WALL || rule->on == SITE_DOORWAY)
        usage.too_early = "the runs of walls are found before anything is placed";
    return usage;
}

static Usage usage_of(const Linker *linker, Setting setting) {
    const Rule *rule = linker->rule;
    if (setting < POSE_SETTINGS)
        return linker->placing;
    if (setting >= SETTING_HEIGHT)
        return (Usage){rule, SITE_BLOCK,
                       .too_early = rule->has_pitch ? "a roof's form is known before anything is placed"
                                                    : "a building's height is known before anything is placed"};
    Usage usage = selecting(rule);
    if (setting == SETTING_COUNT || setting == SETTING_BUDGET) {
        usage.too_early = "a demand is known before its sites are";
        usage.no_site =
            rule->per && rule->per != GROUP_LEVEL ? NULL : "without \"per\" this is one demand for the level";
    }
    return usage;
}

static void add_margins(Linker *linker, Proximities *proximities, const char *field) {
    for (int i = 0; i < proximities->count; i++) {
        Proximity *proximity = &proximities->items[i];
        const DrawSource draw = {CHANNEL_SELECT, hash_join(hash_name(field), hash_name(proximity->name)), 0};
        const Range bounds = add_formula(linker, proximity->formula, linker->placing, draw);
        if (proximity->formula)
            proximity->distance = (Range){0, min_of(max_of(bounds.max, 0), FARTHEST_DISTANCE)};
    }
}

static void note_conditions(Linker *linker, const Filter *filter) {
    for (int i = 0; i < filter->count; i++) {
        const CompiledFormula *test = filter->items[i].test;
        if (!test || !test->formula)
            continue;
        note_inputs(linker, test, true);
        linker->rule->formulas.filters_at_random |= formula_reads(test, INPUT_DRAW) || formula_reads(test, INPUT_NOISE);
    }
}

static void add_storeys(Linker *linker) {
    const Patterns *stack = &linker->rule->stack;
    for (int i = 0; i < stack->count; i++)
        for (const PatternItem *item = stack->items[i].items; item < stack->items[i].items + stack->items[i].item_count;
             item++)
            add_entity(linker, (Reference){true, item->varies, item->entity, item->location}, linker->placing,
                       CHANNEL_VARIANT);
}

void strewi_rule_compile(Reader *reader, Rule *rule) {
    Linker linker = linker_of(reader, rule);
    const Usage filtering = selecting(rule);
    const int errors = reader->diagnostics->error_count;
    if (rule->origin == ORIGIN_WRITTEN)
        strewi_lets_check(reader, &linker.placing);
    if (errors != reader->diagnostics->error_count)
        return;
    strewi_filter_compile(reader, &filtering, &rule->where);
    note_conditions(&linker, &rule->where);
    for (int i = 0; i < ALL_SETTINGS; i++)
        if (rule->variation.formulas[i])
            strewi_setting_bound(&rule->variation, (Setting)i,
                                 add_formula(&linker, rule->variation.formulas[i], usage_of(&linker, (Setting)i),
                                             draw_of(&rule->variation, (Setting)i)));
    add_margins(&linker, &rule->avoid, "avoid");
    add_margins(&linker, &rule->near, "near");
    add_data(&linker, &rule->variation.data, linker.placing);
    rule->formulas.own_facts = rule->formulas.facts.count;
    add_pool(&linker, &rule->variation.material, -1, linker.placing, CHANNEL_MATERIAL);
    add_storeys(&linker);
    for (int i = 0; i < rule->bases.count; i++)
        add_entity(&linker, rule->bases.items[i], linker.placing, CHANNEL_VARIANT);
    rule->unedited.formulas = rule->formulas;
}

void strewi_rule_compile_edits(Reader *reader, Rule *rule) {
    const RuleFormulas *shared = &rule->unedited.formulas;
    RuleFormulas *own = &rule->formulas;
    *own = *shared;
    if (!rule->edits.count)
        return;
    *own = (RuleFormulas){
        .own_facts = shared->own_facts, shared->has_weights, shared->lets_select, shared->filters_at_random};
    for (int i = 0; i < shared->compiled.count; i++)
        keep(reader->arena, own, shared->compiled.items[i]);
    for (int i = 0; i < shared->facts.count; i++)
        PUSH(reader->arena, own->facts, shared->facts.items[i]);
    for (int i = 0; i < shared->measured.count; i++)
        PUSH(reader->arena, own->measured, shared->measured.items[i]);
    Linker linker = linker_of(reader, rule);
    for (int i = 0; i < rule->edits.count; i++) {
        const Edit *edit = &reader->ruleset->edits.edits.items[rule->edits.items[i]];
        const int entities[] = {edit->entity, edit->pin.entity};
        for (int j = 0; j < COUNT_OF(entities); j++)
            add_entity(&linker, (Reference){entities[j] >= 0, false, entities[j], NOWHERE}, linker.placing,
                       CHANNEL_VARIANT);
    }
}

void strewi_lock_compile(Reader *reader, LockDemand *lock) {
    const Usage usage = {.site = SITE_FLOOR, .too_early = "locks are planned before anything is placed"};
    strewi_filter_compile(reader, &usage, &lock->where);
    strewi_filter_compile(reader, &usage, &lock->key_where);
}

/* Why it matters how far a rule's placements reach, or NULL. */
static const char *reach_matters(Arena *arena, const Ruleset *ruleset, const Rule *rule) {
    if (rule->blocking || rule->layer == LAYER_STRUCTURE || rule->layer == LAYER_DOOR || rule_lays(rule) ||
        rule->has_footprints || rule->spacing.distance > 0 || rule->spacing.by_size)
        return "its placements must keep clear of others";
    for (int i = 0; i < ruleset->entity_count; i++)
        if (rule->holds[i] && ruleset->entities[i].level.blocking)
            return "its placements block others";
    for (const Rule *other = ruleset->rules.items; other < ruleset->rules.items + ruleset->rules.count; other++) {
        bool looks = false;
        for (int i = 0; i < other->hosts.count; i++)
            looks |= &ruleset->rules.items[other->hosts.items[i]] == rule;
        for (int i = 0; i < rule_proximity_count(other); i++)
            looks |= strewi_measures_to(ruleset, other, rule_proximity(other, i), rule) ||
                     (other == rule && rule->has_parts && proximity_has_placements(rule_proximity(other, i)));
        if (looks)
            return strewi_format(arena, "rule \"%s\" must know where to look for them", other->name);
    }
    return NULL;
}

static void ask_for_clamp(Reader *reader, const Rule *rule, const Formula *formula, Range needed, const char *reason) {
    const CompiledFormula *compiled = formula ? formulas_find(&rule->formulas, formula) : NULL;
    if (compiled && reason)
        strewi_formula_check_bounds(reader, formula, compiled->bounds, needed, reason);
}

void strewi_rule_check_bounds(Reader *reader, const Rule *rule) {
    const Formula *const *formulas = rule->variation.formulas;
    if (!rule->formulas.compiled.count)
        return;
    const char *reason = reach_matters(reader->arena, reader->ruleset, rule);
    for (int i = 0; i < 6; i++) {
        const Formula *formula = formulas[(i < 3 ? SETTING_OFFSET : SETTING_SCALE) + i % 3];
        if (formula)
            ask_for_clamp(reader, rule, formula, formula->limits, reason);
    }
    ask_for_clamp(reader, rule, formulas[SETTING_DENSITY], (Range){-INFINITY, 1e4},
                  "points are made at the highest density and then thinned");
    for (int i = SETTING_COUNT; i <= SETTING_BUDGET && rule_scatters(rule); i++)
        ask_for_clamp(reader, rule, formulas[i], (Range){-INFINITY, 1e8}, "enough points must be made for the most");
    if (rule->spacing.by_size && rule_scatters(rule) && rule->density <= 0)
        ask_for_clamp(reader, rule, formulas[SETTING_SCALE], (Range){0.001, 1e4},
                      "\"spacing\" must know the smallest size");
    for (int i = 0; i < rule->avoid.count + rule->near.count; i++)
        ask_for_clamp(reader, rule, rule_proximity(rule, i)->formula, (Range){-INFINITY, FARTHEST_DISTANCE},
                      proximity_has_placements(rule_proximity(rule, i)) ? "it says how far to look" : NULL);
}

#include "registry/start.h"

static bool has_start(const Ruleset *ruleset, const bool *entities) {
    for (int i = 0; i < ruleset->entity_count; i++)
        if (entities[i] && ruleset->entities[i].is_start)
            return true;
    return false;
}

bool strewi_rule_holds_start(const Ruleset *ruleset, const Rule *rule) {
    return has_start(ruleset, rule->holds);
}

bool strewi_rule_places_start(const Ruleset *ruleset, const Rule *rule) {
    return ruleset->layout && rule->origin == ORIGIN_WRITTEN && rule->layer != LAYER_STRUCTURE &&
           has_start(ruleset, rule->unedited.holds);
}

static bool follows_entry(const Ruleset *ruleset, const Rule *rule, int *budget) {
    bool follows = rule->on == SITE_PLACEMENT && rule->hosts.count && --*budget > 0;
    for (int i = 0; follows && i < rule->hosts.count; i++)
        follows = follows_entry(ruleset, &ruleset->rules.items[rule->hosts.items[i]], budget);
    return follows || rule->on == SITE_ENTRY;
}

bool strewi_rule_follows_entry(const Ruleset *ruleset, const Rule *rule) {
    /* Hosts that are shared along a chain could take time by a power of its length. */
    return follows_entry(ruleset, rule, &(int){MAX_RULES});
}

unsigned strewi_start_channels(const Ruleset *ruleset, const Rule *rule) {
    if (!strewi_rule_places_start(ruleset, rule) || strewi_rule_follows_entry(ruleset, rule))
        return 0;
    unsigned channels = 1U << CHANNEL_SELECT | 1U << CHANNEL_OFFSET | 1U << CHANNEL_LET;
    for (int i = 0; i < ruleset->entity_count; i++)
        if (rule->places[i] && !ruleset->entities[i].is_start)
            channels |= 1U << CHANNEL_VARIANT | 1U << CHANNEL_YAW | 1U << CHANNEL_ROTATE | 1U << CHANNEL_SCALE;
    return channels;
}

bool strewi_starts_shape_plan(const Ruleset *ruleset) {
    for (int i = 0; ruleset->layout && i < ruleset->rules.count; i++) {
        const Rule *rule = &ruleset->rules.items[i];
        if ((rule->on != SITE_ENTRY || rule_moves_sideways(rule) || rule->has_parts || rule->edits.count) &&
            strewi_rule_holds_start(ruleset, rule))
            return true;
    }
    return false;
}

/* How a rule depends on the entry. */
typedef struct {
    Location location;
    const char *text; /* NULL if it does not */
} Dependence;

typedef struct {
    Arena *arena;
    const Ruleset *ruleset;
    bool *seen; /* by rule */
} Tracer;

static bool depends_on_entry(Tracer *tracer, const Rule *rule);

static const char *find_zone(Tracer *tracer, const Clause *clause) {
    const Ruleset *ruleset = tracer->ruleset;
    for (const Rule *rule = ruleset->rules.items; rule < ruleset->rules.items + ruleset->rules.count; rule++)
        for (int i = 0; rule->marks_zones && i < ruleset->zones.count; i++) {
            int zone = ruleset->zones.items[i];
            if (clause->set[zone] && rule->places[zone] && depends_on_entry(tracer, rule))
                return strewi_format(tracer->arena, "filter on zone \"%s\", which rule \"%s\" lays from the entry",
                                     ruleset->entities[zone].level.name, rule->name);
        }
    return NULL;
}

static const char *find_room(const Tracer *tracer, const Clause *clause) {
    const Ruleset *ruleset = tracer->ruleset;
    const char *text = NULL;
    for (int i = 0; i < ruleset->layout->rooms.count; i++) {
        int room = ruleset->layout->rooms.items[i].entity;
        bool by_steps = false;
        for (int j = 0; j < ruleset->layout->rooms_by_steps.count; j++)
            by_steps |= ruleset->layout->rooms_by_steps.items[j] == room;
        if (clause->set[room] && !by_steps)
            return NULL;
        if (clause->set[room])
            text = strewi_format(tracer->arena, "filter on room \"%s\", which lies so many \"steps\" from the entry",
                                 ruleset->entities[room].level.name);
    }
    return text;
}

static Dependence trace_filter(Tracer *tracer, const Filter *filter, bool is_negated) {
    Dependence found = {NOWHERE, NULL};
    for (int i = 0; i < filter->count && !found.text; i++) {
        const Clause *clause = &filter->items[i];
        found.location = clause->location;
        if (clause->fact == FACT_STEPS || clause->fact == FACT_ROUTE || clause->fact == FACT_LOCKED)
            found.text = strewi_format(tracer->arena, "filter on \"%s\", which follows from the entry", clause->name);
        else if (clause->fact == FACT_ZONE)
            found.text = find_zone(tracer, clause);
        else if (clause->fact == FACT_ROOM)
            found.text = is_negated ? NULL : find_room(tracer, clause);
        else
            found = trace_filter(tracer, &clause->inner, is_negated != (clause->fact == FACT_NOT));
    }
    return found;
}

static Dependence trace_rule(Tracer *tracer, const Rule *rule) {
    const Rule *rules = tracer->ruleset->rules.items;
    if (rule->origin == ORIGIN_DOORS || rule->origin == ORIGIN_KEYS)
        return (Dependence){rule->variation.json->key_location, "be a lock, which is planned from the entry"};
    if ((ON(ENTRY) | ON(EXIT) | ON(ROUTE)) >> rule->on & 1)
        return (Dependence){
            rule_location(rule, "on"),
            strewi_format(tracer->arena, "be on \"%s\", which follows from the entry", strewi_site_names[rule->on])};
    for (int i = 0; i < rule->hosts.count; i++)
        if (depends_on_entry(tracer, &rules[rule->hosts.items[i]]))
            return (Dependence){rule_location(rule, "where"),
                                strewi_format(tracer->arena, "stand on rule \"%s\", which follows from the entry",
                                              rules[rule->hosts.items[i]].name)};
    for (int i = 0; i < rule_proximity_count(rule); i++) {
        const Proximity *proximity = rule_proximity(rule, i);
        const char *verb = i < rule->avoid.count                      ? "avoid"
                           : i < rule->avoid.count + rule->near.count ? "keep near"
                                                                      : "measure to";
        for (const Rule *other = rules; other < rules + tracer->ruleset->rules.count; other++)
            if (strewi_measures_to(tracer->ruleset, rule, proximity, other) && depends_on_entry(tracer, other))
                return (Dependence){
                    proximity->location,
                    strewi_format(tracer->arena, "%s \"%s\", which follows from the entry", verb, other->name)};
    }
    Dependence found = trace_filter(tracer, &rule->where, false);
    return found.text ? found : trace_filter(tracer, &rule->formulas.facts, false);
}

/* The first dependence ends a search, so a rule that was seen before has none. */
static bool depends_on_entry(Tracer *tracer, const Rule *rule) {
    bool *seen = &tracer->seen[rule - tracer->ruleset->rules.items], was_seen = *seen;
    *seen = true;
    return !was_seen && trace_rule(tracer, rule).text;
}

bool strewi_starts_check(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset) {
    const Rule *first = ruleset->rules.items, *end = first + ruleset->rules.count;
    /* With one start on the entry, the others decide nothing. */
    for (const Rule *rule = first; rule < end; rule++)
        if (strewi_rule_follows_entry(ruleset, rule) && has_start(ruleset, rule->unedited.holds))
            return true;
    for (const Rule *rule = first; rule < end; rule++) {
        if (!has_start(ruleset, rule->unedited.holds))
            continue;
        Dependence found = trace_rule(&(Tracer){arena, ruleset, ALLOCATE(arena, bool, ruleset->rules.count)}, rule);
        if (found.text)
            return strewi_error(diagnostics, found.location,
                                "rule \"%s\" places a start and so decides the entry; it cannot %s", rule->name,
                                found.text);
    }
    return true;
}

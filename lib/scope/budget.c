#include "lib/scope/budget.h"

#include "lib/scope/maps.h"

/* A unique objective has a cost, and is in no budget's pool. The first budget by marker pays for it. */
bool *strewi_budget_charges(Arena *arena, const Scope *scope, const Rule *rule) {
    const int count = scope->ruleset->entity_count;
    const Rule *first = NULL;
    bool *charged = ALLOCATE(arena, bool, count), *pooled = ALLOCATE(arena, bool, count);
    for (int i = 0; i < scope->stages.count; i++) {
        const Rule *other = scope->stages.items[i].rule;
        if (!other->has_budget || scope->stages.items[i].manual)
            continue;
        first = !first && other->place.by_marker ? other : first;
        for (int entity = 0; entity < count; entity++)
            pooled[entity] |= other->places[entity];
    }
    for (int entity = 0; entity < count; entity++)
        charged[entity] = rule->places[entity] || (rule == first && !pooled[entity] &&
                                                   strewi_written(scope_entity(scope, entity)->json, "cost"));
    return charged;
}

const char *strewi_budget_parts_text(Arena *arena, const Scope *scope, const Rule *rooms, const bool *charged) {
    enum { MAX_LISTED = 6 };
    const char *names[MAX_LISTED + 1] = {0};
    for (int i = 0, count = 0; i < scope->ruleset->entity_count && count < MAX_LISTED; i++)
        if (charged[i] && rooms->holds[i])
            names[count++] = strewi_format(arena, "\"%s\"", scope_entity(scope, i)->level.name);
    return strewi_list_words(arena, names);
}

static bool can_draw(const Scope *scope, Reference reference, int entity) {
    return reference.given && !scope_entity(scope, entity)->always_draws &&
           strewi_in_family(scope, reference, scope_entity(scope, entity));
}

double *strewi_budget_least_costs(Arena *arena, const Scope *scope, const Choice *place) {
    const int count = scope->ruleset->entity_count;
    double *costs = ALLOCATE(arena, double, count);
    for (int entity = 0; entity < count; entity++)
        costs[entity] = scope_entity(scope, entity)->cost;
    for (const MapEntry *entry = place->map.items; entry < place->map.items + place->map.count; entry++) {
        double least = INFINITY;
        for (int entity = 0; entity < count; entity++)
            if (can_draw(scope, entry->reference, entity))
                least = min_of(least, scope_entity(scope, entity)->cost);
        for (int entity = 0; entity < count; entity++)
            if (can_draw(scope, entry->reference, entity))
                costs[entity] = min_of(costs[entity], least);
    }
    return costs;
}

#include "lib/clearance/clearance.h"

/* A rule that tells ladders apart may put what it likes there. */
void strewi_ladders_check(Points *points) {
    Window *window = points->window;
    const Rule *rule = points->stage->rule;
    if (rule->layer != LAYER_STRUCTURE || rule->place.map.count || strewi_filter_find(&rule->where, FACT_TOPOLOGY))
        return;
    for (int row = 0; row < points->count; row++) {
        const Entity *entity = scope_entity(window->scope, points->picks[row].entity);
        if (points->sites[row].topology == TOPOLOGY_LADDER &&
            entity->level.size.z > window->scope->ruleset->grid.cell / 2)
            WINDOW_FAIL(window, rule->place.location,
                        "the room at %s has space only for a ladder, and \"%s\" would block it; enlarge the room, or "
                        "place {\"ladder\": ..., \"other\": \"%s\"}",
                        site_name(window, &points->sites[row]), entity->level.name, entity->level.name);
    }
}

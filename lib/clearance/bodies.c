#include "lib/clearance/clearance.h"

static Box own_box(const Ruleset *ruleset, const Entity *entity) {
    bool is_built = false;
    for (int i = 0; i < entity->parts.count && !entity->appears; i++)
        is_built |= ruleset->entities[entity->parts.items[i].place.entity].layer == LAYER_STRUCTURE;
    /* The size of what is built of structure alone only says how it is laid. */
    if (!entity->parts.count || (strewi_written(entity->json, "size") && !is_built))
        return entity->bounds;
    return entity->mesh_bounds;
}

static const Body *measure(Scope *scope, int index);

/* Adds all that a part may turn out to be. */
static void add_part(Scope *scope, Body *body, const Part *part, int index, bool varies) {
    const Entity *entity = scope_entity(scope, index);
    for (int i = 0; entity_draws(entity, varies) && i < entity->variants.count; i++) {
        Reference variant = entity->variants.items[i].reference;
        add_part(scope, body, part, variant.entity, variant.varies && variant.entity != index);
    }
    if (entity_draws(entity, varies))
        return;
    const Body *inner = measure(scope, index);
    Box solid = part_stops_agent(entity) ? box_join(inner->parts, inner->own) : inner->parts;
    body->parts = box_join(body->parts, strewi_variation_bounds(&part->variation, solid));
    body->has_leaf |= inner->has_leaf || entity->layer == LAYER_DOOR;
    body->has_goal |= inner->has_goal;
}

static const Body *measure(Scope *scope, int index) {
    const Entity *entity = scope_entity(scope, index);
    Body *body = &scope->bodies[index];
    if (body->is_measured)
        return body;
    *body = (Body){own_box(scope->ruleset, entity), box_empty(), false, entity->reachable || entity->is_start, true};
    for (int i = 0; i < entity->parts.count; i++)
        add_part(scope, body, &entity->parts.items[i], entity->parts.items[i].place.entity,
                 entity->parts.items[i].place.varies);
    /* A wall or a prop that is made of decor alone still stops the agent. */
    if (box_is_empty(body->own) && box_is_empty(body->parts) && !body->has_leaf)
        body->own = entity->bounds;
    return body;
}

/* That of the last rule that may take any cell. */
static double floor_height(const Scope *scope) {
    const Rule *usual = NULL;
    for (const Stage *stage = scope->stages.items; stage < scope->stages.items + scope->stages.count; stage++) {
        const Rule *rule = stage->rule;
        const bool takes_any = !stage->manual && !rule->where.count && !rule_selects_at_random(rule);
        usual = stage_lays_floors(stage) && (takes_any || (!usual && !stage->manual)) ? rule : usual;
    }
    double height = INFINITY;
    for (int i = 0; usual && i < scope->ruleset->entity_count; i++) {
        const Entity *entity = scope_entity(scope, i);
        if (!usual->places[i] || box_is_empty(entity->bounds))
            continue;
        const Box box = strewi_variation_bounds(&usual->variation, entity->bounds);
        const double own = entity_has_flat_top(entity)
                               ? box.max.y
                               : min_of(max_of(usual->variation.offset[1].max, box.min.y), box.max.y);
        height = fabs(own) < fabs(height) ? own : height;
    }
    /* Tall boxes on cells are pillars. */
    const double offset = usual ? usual->variation.offset[1].max : 0;
    return height - offset > scope->ruleset->agent.height / 2 || fabs(height) < THIN_FLOOR ? 0 : height;
}

/* Furniture stands on the top of a floor's mesh, unless that has kerbs or walls. It hangs from the lowest of the
 * ceilings and of the floors above. */
static void measure_room(Scope *scope) {
    const Agent *agent = &scope->ruleset->agent;
    double top = INFINITY;
    scope->ceiling_height = scope->ruleset->grid.height;
    for (const Stage *stage = scope->stages.items; stage < scope->stages.items + scope->stages.count; stage++) {
        const Box *box = &stage->rule->bounds;
        const bool is_floor = stage_lays_floors(stage);
        top = is_floor ? min_of(top, box->max.y) : top;
        if (stage->rule->layer == LAYER_STRUCTURE &&
            (stage->type == SITE_CEILING || (is_floor && scope->plan->grid.tiers > 1)))
            scope->ceiling_height = min_of(scope->ceiling_height, scope->ruleset->grid.height + box->min.y);
    }
    scope->standing_height =
        scope->floor_height == 0 && top >= THIN_FLOOR && top < agent->step ? top : scope->floor_height;
}

void strewi_bodies_measure(Scope *scope) {
    scope->floor_height = plan_is_square(scope->plan) ? floor_height(scope) : 0;
    measure_room(scope);
    scope->bodies = ALLOCATE(scope->arena, Body, scope->ruleset->entity_count);
    for (int i = 0; i < scope->ruleset->entity_count; i++)
        measure(scope, i);
}

bool strewi_is_goal(const Scope *scope, const Stage *stage, int entity) {
    return scope->bodies[entity].has_goal && stage->rule->origin != ORIGIN_KEYS &&
           stage->rule->origin != ORIGIN_ROOMS && !(stage->type == SITE_ENTRY && scope_entity(scope, entity)->is_start);
}

/* Walls are never vetoed, so once they are posed they must still shut what a lock needs shut, and leave doorways open.
 */
#include "lib/clearance/clearance.h"

/* A box of a row's entity, in the frame of its site. */
static Box box_on_site(Box box, const Site *site, const Transform *transform) {
    Quaternion back = quaternion_inverse(site->rotation);
    Vector moved =
        vector((float)(transform->position.x - site->position.x), (float)(transform->position.y - site->position.y),
               (float)(transform->position.z - site->position.z));
    return strewi_box_transform(box, quaternion_rotate(back, moved), quaternion_multiply(back, transform->rotation),
                                transform->scale);
}

/* Each end may fall short by half the agent, as its neighbour's may too. */
static bool shuts_slot(const Agent *agent, const Entity *entity, const Site *site, const Transform *transform) {
    Box box = box_on_site(entity->bounds, site, transform);
    double half = site->width / 2 - agent->radius;
    /* A turned piece parts from its neighbours, whose ends swing the other way. */
    Box line =
        box_on_site((Box){vector(entity->bounds.min.x, 0, 0), vector(entity->bounds.max.x, 0, 0)}, site, transform);
    bool parts = line.max.z - line.min.z - (entity->bounds.max.z - entity->bounds.min.z) >= 2 * agent->radius;
    if (parts || entity->widest_gap * fabsf(transform->scale.x) >= 2 * agent->radius)
        return false;
    return box.min.x <= -half && box.max.x >= half && box.min.z < 2 * agent->radius && box.max.z > -2 * agent->radius &&
           box.min.y < agent->height && (box.max.y > 0 || site->address.storey + 1 < site->storeys);
}

static bool leaves_gap(const Agent *agent, const Entity *entity, const Site *site, const Transform *transform) {
    const double slack = 1e-4;
    float half = (float)entity->gap[0] / 2, height = (float)(entity->gap[1] > 0 ? entity->gap[1] : agent->height);
    Box gap = box_on_site((Box){vector(-half, 0, 0), vector(half, height, 0)}, site, transform);
    return min_of(gap.max.x, site->width / 2) - max_of(gap.min.x, -site->width / 2) >= 2 * agent->radius - slack &&
           gap.min.y < agent->height / 2 && (entity->gap[1] <= 0 || gap.max.y >= agent->height - slack);
}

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

void strewi_passages_check(Points *points) {
    Window *window = points->window;
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const Agent *agent = &scope->ruleset->agent;
    const bool may_be_doorways = stage_has(stage, SITES_ARE_OPEN) || stage->rule->replaces;
    unsigned flags = 0;
    for (int row = 0; row < points->count; row++)
        flags |= points->flags[row];
    for (int row = 0; (may_be_doorways || flags & SITE_SEALED) && row < points->count; row++) {
        if (!may_be_doorways && !(points->flags[row] & SITE_SEALED))
            continue;
        const Site own = point_site(points, row), *site = &own;
        const Entity *entity = scope_entity(scope, points->picks[row].entity);
        const char *fault = NULL;
        if (site->flags & SITE_SEALED && !shuts_slot(agent, entity, site, &points->transforms[row]))
            fault = "leaves a hole that leads round a lock";
        else if (site_is_doorway(site) && !(points->picks[row].flags & PICK_PINNED) && site->width > 0 &&
                 entity->gap[0] * slot_scale(site->width, entity) >= 2 * agent->radius &&
                 !leaves_gap(agent, entity, site, &points->transforms[row]))
            fault = "leaves no gap for the agent in its doorway";
        if (fault)
            WINDOW_FAIL(window, stage->rule->variation.json->key_location,
                        "as rule \"%s\" poses it, \"%s\" at %s %s; check the rule's \"offset\", \"yaw\" and \"scale\", "
                        "and the entity's \"import\"",
                        stage->rule->name, entity->level.name, site_name(window, site), fault);
    }
}

/* On terrain, a piece that a lock depends on is stretched until it reaches from below the ground to over the agent's
 * head. A stack is raised as a whole, by its source. */
#include "lib/operations/operations.h"

/* Metres. */
#define TOLERANCE 1e-4

static void seal_row(Points *points, int row) {
    const Agent *agent = &points->scope->ruleset->agent;
    const Entity *entity = scope_entity(points->scope, points->picks[row].entity);
    const Site site = point_site(points, row);
    const Edit *edit = point_edit(points, row);
    Transform *transform = &points->transforms[row];
    double height = entity->closing_bounds.max.y * transform->scale.y;
    if (height <= 0 || (site.type == SITE_CORNER && entity->trim <= 0))
        return;
    Vector half =
        quaternion_rotate(site.rotation, vector((site.width > 0 ? site.width : entity->level.size.x) / 2, 0, 0));
    Relief relief = strewi_terrain_relief(points->stage->terrain, point_plus(site.position, glms_vec3_negate(half)),
                                          point_plus(site.position, half));
    /* What a hand has moved is not moved back. */
    double top = transform->position.y - (edit && edit->is_pinned ? edit->nudge.y : 0) - site.position.y + height;
    double drop = site.address.storey <= 0 && -relief.lowest > agent->step ? -relief.lowest : 0;
    double rise =
        !site.storeys && relief.highest + agent->height > top + TOLERANCE ? relief.highest + agent->height - top : 0;
    if (drop + rise <= 0)
        return;
    transform->position = point_plus(transform->position, quaternion_rotate(site.rotation, vector(0, (float)-drop, 0)));
    transform->scale.y *= (float)((height + drop + rise) / height);
}

static void seal(Points *points) {
    for (int row = 0; row < points->count; row++)
        if (points->flags[row] & SITE_SEALED && points->picks[row].entity >= 0)
            seal_row(points, row);
}

APPLIES(may_seal, stage->terrain && rule->is_wall && scope->plan->region_of && !plan_is_square(scope->plan))
const Operation strewi_seal = {may_seal, seal, COLUMN_FLAGS | COLUMN_PICK | COLUMN_KEY | COLUMN_ANCHOR,
                               .writes = COLUMN_TRANSFORM};

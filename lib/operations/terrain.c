/* Keeps placements on the terrain: under where their offsets moved them, and if they follow it in steps, at the lowest
 * ground under their bounds. */
#include "geometry/forms.h"
#include "lib/operations/operations.h"

/* How far a piece whose pivot is on the ground must sink for no part of its base to be above it. */
static double depth_to_sink(const Shape *terrain, Box bounds, const Transform *transform, double ground) {
    enum { SAMPLES = 4 };
    double depth = 0;
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++) {
            Vector local = vector(glm_lerp(bounds.min.x, bounds.max.x, (float)column / (SAMPLES - 1)), 0,
                                  glm_lerp(bounds.min.z, bounds.max.z, (float)row / (SAMPLES - 1)));
            Vector offset = quaternion_rotate(transform->rotation, glms_vec3_mul(local, transform->scale));
            depth = max_of(depth,
                           ground + offset.y -
                               strewi_terrain_height(terrain, vec2_of(point_plus(transform->position, offset)), NULL));
        }
    return depth;
}

static bool rule_sinks(const Rule *rule) {
    return rule->follow == FOLLOW_DEFAULT ? rule->pattern.count > 0 : rule->follow != FOLLOW_SLOPED;
}

static void keep_on_terrain(Points *points) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const bool sinks = rule_sinks(stage->rule);
    for (int row = 0; row < points->count; row++) {
        const Site *site = &points->sites[row];
        if (shape_keeps_height(stage->shape, site->address.z))
            continue;
        Transform *transform = &points->transforms[row];
        Vector moved =
            vector((float)(transform->position.x - site->position.x), (float)(transform->position.y - site->position.y),
                   (float)(transform->position.z - site->position.z));
        double ground = strewi_terrain_height(stage->terrain, vec2_of(transform->position), NULL);
        transform->position.y = ground + (stage->shape ? stage->shape->level : 0) +
                                glms_vec3_dot(moved, quaternion_rotate(site->rotation, vector(0, 1, 0)));
        if (sinks)
            transform->position.y -= depth_to_sink(
                stage->terrain, scope_entity(scope, points->picks[row].entity)->bounds, transform, ground);
    }
}

/* What stands on another placement only looks for the ground if its rule asks. */
static bool leaves_the_ground(const Scope *scope, const Stage *stage) {
    const Rule *rule = stage->rule;
    bool is_loose = stage_has(stage, SITES_ARE_LOOSE) && !stage_has(stage, SITES_ARE_ON_MESHES) &&
                    (stage->shape || !scope->plan->grid.cell_count);
    bool is_beside_walls = stage_has(stage, SITES_ARE_JOINTS) && stage->shape && !rule->is_wall &&
                           rule->follow == FOLLOW_DEFAULT && !stage_lays(stage);
    return stage->terrain && !rule_shears(rule) &&
           ((stage_has(stage, SITES_MAY_TILT) && rule->has_terrain) ||
            ((rule_moves_sideways(rule) || rule_sinks(rule)) && (is_loose || is_beside_walls)));
}

const Operation strewi_keep_on_terrain = {leaves_the_ground, keep_on_terrain, COLUMN_SITE | COLUMN_PICK,
                                          .writes = COLUMN_TRANSFORM};

/* Standing what is off the grid on its terrain. */
#include "lib/sites/sites.h"

static double align_of(const Rule *rule) {
    return rule->follow == FOLLOW_SLOPED && rule->align <= 0 ? 1 : rule->align;
}

void strewi_site_ground(const Cook *cook, const Stage *stage, Site *site) {
    site->position.y = stage->shape ? stage->shape->level : 0;
    if (stage->needs_cell)
        site_set_cell(&cook->plan, site, strewi_plan_cell_at(&cook->plan, site->anchor, 0));
    site->turns = 0;
    if (!stage->terrain)
        return;
    Vector normal;
    float align = (float)align_of(stage->rule);
    site->position.y += strewi_terrain_height(stage->terrain, spot_of(site->position), align > 0 ? &normal : NULL);
    if (align > 0) {
        Vector up = glms_vec3_normalize(glms_vec3_lerp(vector(0, 1, 0), normal, align));
        float inverse = 1 / sqrtf(2 + 2 * up.y);
        site->rotation =
            quaternion_multiply((Quaternion){up.z * inverse, 0, -up.x * inverse, (1 + up.y) * inverse}, site->rotation);
    }
}

/* How far a piece whose pivot is on the ground must sink for no part of its base to be above it. */
static double depth_to_sink(const Shape *terrain, Box bounds, const Pose *pose, double ground) {
    enum { SAMPLES = 4 };
    double depth = 0;
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++) {
            Vector local = vector(glm_lerp(bounds.least.x, bounds.most.x, (float)column / (SAMPLES - 1)), 0,
                                  glm_lerp(bounds.least.z, bounds.most.z, (float)row / (SAMPLES - 1)));
            Vector offset = quaternion_rotate(pose->rotation, glms_vec3_mul(local, pose->scale));
            depth =
                greater(depth, ground + offset.y -
                                   strewi_terrain_height(terrain, spot_of(point_plus(pose->position, offset)), NULL));
        }
    return depth;
}

void strewi_rows_ground(const Cook *cook, const Stage *stage, Rows *rows) {
    const Rule *rule = stage->rule;
    const Range *offset = rule->variation.offset;
    bool moves = offset[0].least != 0 || offset[0].most != 0 || offset[2].least != 0 || offset[2].most != 0;
    bool sinks = rule->follow == FOLLOW_DEFAULT ? rule->pattern.count > 0 : rule->follow != FOLLOW_SLOPED;
    bool off_grid =
        rule->on == SITE_PATH || (rule->on == SITE_AREA && (stage->shape || !cook->plan.grid.cell_count)) ||
        (rule->on == SITE_CORNER && stage->shape && !stage->is_wall && rule->follow == FOLLOW_DEFAULT && !stage->lays);
    /* What stands on another placement only looks for the ground if its rule asks. */
    if (!(moves || sinks) ||
        !(off_grid || (rule->on == SITE_PLACEMENT && strewi_written(rule->variation.json, "terrain"))))
        return;
    for (int row = 0; row < rows->count; row++) {
        const Site *site = &rows->sites[row];
        Pose *pose = &rows->poses[row];
        Vector moved =
            vector((float)(pose->position.x - site->position.x), (float)(pose->position.y - site->position.y),
                   (float)(pose->position.z - site->position.z));
        double ground = strewi_terrain_height(stage->terrain, spot_of(pose->position), NULL);
        pose->position.y = ground + (stage->shape ? stage->shape->level : 0) +
                           glms_vec3_dot(moved, quaternion_rotate(site->rotation, vector(0, 1, 0)));
        if (sinks)
            pose->position.y -=
                depth_to_sink(stage->terrain, cook_entity(cook, rows->picks[row].entity)->bounds, pose, ground);
    }
}

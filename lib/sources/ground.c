#include "lib/sources/sources.h"

bool strewi_rule_needs_cell(const Rule *rule) {
    static const Fact facts[] = {FACT_TOPOLOGY, FACT_ZONE, FACT_ROOM, FACT_NODE, FACT_STREETS, FACT_STEPS, FACT_ROUTE};
    bool needs = rule->per == GROUP_CELL || rule->per == GROUP_ROOM;
    for (int i = 0; i < COUNT_OF(facts); i++)
        needs |= rule_reads(rule, facts[i]);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        needs |= rule->same[channel] == GROUP_CELL || rule->same[channel] == GROUP_ROOM;
    return needs;
}

void strewi_frame_ground(const Stage *stage, Point *position, Quaternion *rotation) {
    const Rule *rule = stage->rule;
    position->y = stage->shape ? stage->shape->level : 0;
    if (!stage->terrain)
        return;
    Vector normal;
    float align = rule->follow == FOLLOW_SLOPED && rule->align <= 0 ? 1 : (float)rule->align;
    position->y += strewi_terrain_height(stage->terrain, vec2_of(*position), align > 0 ? &normal : NULL);
    if (align > 0) {
        Vector up = glms_vec3_normalize(glms_vec3_lerp(vector(0, 1, 0), normal, align));
        float inverse = 1 / sqrtf(2 + 2 * up.y);
        *rotation =
            quaternion_multiply((Quaternion){up.z * inverse, 0, -up.x * inverse, (1 + up.y) * inverse}, *rotation);
    }
}

void strewi_site_ground(const Scope *scope, const Stage *stage, bool needs_cell, Site *site) {
    if (needs_cell)
        site_set_cell(scope->plan, site, strewi_plan_cell_of_shape(scope->plan, stage->shape, site->anchor));
    site->turns = 0;
    strewi_frame_ground(stage, &site->position, &site->rotation);
}

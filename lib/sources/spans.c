/* What the sources share that bend their pieces along a spine. */
#include "geometry/plane.h"
#include "lib/sources/sources.h"

/* Metres. */
#define LEAST_DEPTH 0.05

Profile strewi_stage_profile(const Scope *scope, const Stage *stage, bool faces_left) {
    const Rule *rule = stage->rule;
    const Range offset = rule->variation.offset[2];
    Box lying = box_empty();
    for (int i = 0; i < rule->bases.count; i++) {
        const Box box = scope_entity(scope, rule->bases.items[i].entity)->bounds;
        if (box.max.z - box.min.z > 2 * (box.max.y - box.min.y))
            lying = box_join(lying, strewi_variation_bounds(&rule->variation, box));
    }
    /* Pieces that are each moved by a draw of their own must still share the line that they are moved from. */
    const Range base = !box_is_empty(lying)       ? (Range){lying.min.z, lying.max.z}
                       : offset.min == offset.max ? offset
                                                  : (Range){0, 0};
    return (Profile){max_of(max_of(-rule->bounds.min.z, rule->bounds.max.z), LEAST_DEPTH),
                     rule_shears(rule) ? stage->terrain : NULL, faces_left ? (Range){-base.max, -base.min} : base,
                     !box_is_empty(lying)};
}

void strewi_span_stand(const Stage *stage, SpineSpan span, double bottom, Site *site) {
    const Spine *spine = span.spine;
    const Vec2 left = strewi_polyline_at(&spine->line, span.from), right = strewi_polyline_at(&spine->line, span.to);
    site->rotation = strewi_rotation_along(left, right);
    /* The ends of a piece that goes right round have no distance between them. */
    site->width = (float)max_of(vec2_distance(left, right), fabs(span.to - span.from) / 2);
    if (spine->profile.terrain)
        site->position.y = stage->shape->level + bottom +
                           (strewi_spine_height(spine, span.from) + strewi_spine_height(spine, span.to)) / 2;
}

/* What is on a bent piece, and is not bent with it, is carried whole to where the curve takes its pivot. */
#include "geometry/polyline.h"
#include "lib/operations/operations.h"
#include "lib/points/bent.h"

/* A part that takes less of its piece's width than this is a post, and stays an instance. */
#define SHORTEST_BENT_SHARE 0.25F

/* `lean` is the share of the slope that it takes. */
static void carry(const Transform *frame, const Curve *curve, double lean, Transform *transform) {
    const Point straight = strewi_transform_in_frame(frame, transform).position;
    const CrossSection section = strewi_curve_at(curve, (float)straight.x);
    const Quaternion heading = quaternion_multiply(
        frame->rotation, strewi_rotation_along((Vec2){0, 0}, (Vec2){section.tangent.x, section.tangent.z}));
    const Quaternion turn = quaternion_multiply(heading, strewi_rotation_down(1, -lean * section.tangent.y));
    transform->position =
        point_plus(frame->position,
                   quaternion_rotate(frame->rotation, section_place(&section, (float)straight.y, (float)straight.z)));
    transform->rotation =
        quaternion_multiply(turn, quaternion_multiply(quaternion_inverse(frame->rotation), transform->rotation));
}

static void ride_hosts(Points *points) {
    const Stage *stage = points->stage;
    for (int row = 0; row < points->count; row++) {
        const Host host = points->hosts[row];
        const Points *hosts = window_hosts(points->window, host.stage);
        Transform frame, *transform = &points->transforms[row];
        Curve curve;
        if (!strewi_point_curve(hosts, host.row, &frame, &curve))
            continue;
        /* A face stays where its wall was laid, whatever a hand has done to that. */
        if (stage_has(stage, SITES_ARE_FACES))
            frame.position = point_plus(frame.position, glms_vec3_negate(strewi_point_nudge(hosts, host.row)));
        frame.position = point_plus(frame.position, strewi_point_nudge(points, row));
        const double height = transform->position.y;
        carry(&frame, &curve, stage->rule->has_align ? stage->rule->align : 0, transform);
        /* It will be put on the ground, as far over that as it was over its site. */
        if (stage->terrain && stage->rule->has_terrain && stage_has(stage, SITES_MAY_TILT))
            transform->position.y = height;
    }
}

APPLIES(is_on_bends, stage_has(stage, SITES_ARE_ON_BENDS))
const Operation strewi_ride_hosts = {is_on_bends, ride_hosts, COLUMN_HOST | COLUMN_KEY | COLUMN_PICK,
                                     .writes = COLUMN_TRANSFORM};

static bool is_long(const Entity *entity, const Transform *frame, const Curve *curve, const Transform *transform) {
    const Transform straight = strewi_transform_in_frame(frame, transform);
    const Box box = strewi_box_transform(entity->bounds, vector(0, 0, 0), straight.rotation, straight.scale);
    return box.max.x - box.min.x >= SHORTEST_BENT_SHARE * 2 * curve->sections[curve->count - 1].along;
}

static void ride_composites(Points *points) {
    Transform frame;
    Curve curve;
    bool is_curved = false;
    for (int row = 0, whole = -1; row < points->count; row++) {
        Pick *pick = &points->picks[row];
        if (!(pick->flags & PICK_PART))
            continue;
        if (pick->whole != whole)
            is_curved = strewi_point_curve(points, whole = pick->whole, &frame, &curve);
        if (!is_curved)
            continue;
        const Entity *entity = scope_entity(points->scope, pick->entity);
        const Transform own = strewi_point_bend_frame(points, row);
        if (entity_can_bend(entity) && is_long(entity, &own, &curve, &points->transforms[row]))
            pick->flags |= PICK_BENT;
        else
            carry(&own, &curve, 0, &points->transforms[row]);
    }
}

APPLIES(bends_parts, stage_has(stage, SITES_BEND) && rule->has_parts)
const Operation strewi_ride_composites = {bends_parts, ride_composites, COLUMN_KEY,
                                          .writes = COLUMN_PICK | COLUMN_TRANSFORM};

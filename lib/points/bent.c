#include "lib/points/bent.h"

#include "lib/scope/meshes.h"

static Vector own_nudge(const Points *points, int row) {
    const int edit = points->picks[row].flags & PICK_PINNED
                         ? table_get(&points->scope->ruleset->edits.indices, points->keys[row])
                         : -1;
    return edit >= 0 ? scope_edit(points->scope, edit)->nudge : vector(0, 0, 0);
}

Vector strewi_point_nudge(const Points *points, int row) {
    const Pick *pick = &points->picks[row];
    return pick->flags & PICK_PART ? glms_vec3_add(own_nudge(points, pick->whole), own_nudge(points, row))
                                   : own_nudge(points, row);
}

/* An override is bent as the piece that it replaces. */
static const Stage *find_site(const Points *points, int row, Site *site) {
    *site = point_site(points, row);
    while (points->stage->rule->replaces) {
        points = window_hosts(points->window, site->host_stage);
        *site = point_site(points, site->item);
    }
    return points->stage;
}

static Transform frame_of(const Site *site, Vector nudge) {
    return (Transform){point_plus(site->position, nudge), site->rotation, vector(1, 1, 1)};
}

Transform strewi_point_bend_frame(const Points *points, int row) {
    Site site;
    find_site(points, row, &site);
    return frame_of(&site, strewi_point_nudge(points, row));
}

bool strewi_point_curve(const Points *points, int row, Transform *frame, Curve *curve) {
    if (!point_bends(points, row))
        return false;
    Site site;
    Window *window = points->window;
    const Stage *stage = find_site(points, row, &site);
    const SpineSpan span = stage->rule->bend ? stage->source->span(window, stage, &site) : (SpineSpan){0};
    if (!span.spine)
        return false;
    window->curves.arena = window->arena;
    *frame = frame_of(&site, vector(0, 0, 0));
    *curve = strewi_spine_curve(&window->curves, span, frame, site.width);
    *frame = frame_of(&site, strewi_point_nudge(points, row));
    return !strewi_curve_is_straight(curve, span.spine->profile.depth);
}

Transform strewi_transform_in_frame(const Transform *frame, const Transform *transform) {
    const Quaternion back = quaternion_inverse(frame->rotation);
    const Vector offset = quaternion_rotate(back, vector((float)(transform->position.x - frame->position.x),
                                                         (float)(transform->position.y - frame->position.y),
                                                         (float)(transform->position.z - frame->position.z)));
    return (Transform){
        {offset.x, offset.y, offset.z}, quaternion_multiply(back, transform->rotation), transform->scale};
}

static Vector offset_of(const Transform *transform) {
    return vector((float)transform->position.x, (float)transform->position.y, (float)transform->position.z);
}

void strewi_point_bend_box(const Points *points, int row, Box *box, Transform *transform) {
    Transform frame;
    Curve curve;
    if (box_is_empty(*box) || !strewi_point_curve(points, row, &frame, &curve))
        return;
    const Transform straight = strewi_transform_in_frame(&frame, transform);
    *box = strewi_curve_bounds(&curve,
                               strewi_box_transform(*box, offset_of(&straight), straight.rotation, straight.scale));
    *transform = frame;
}

bool strewi_point_bend_mesh(Arena *arena, Points *points, int row, LevelEntity *entity) {
    Transform frame;
    Curve curve;
    if ((entity->model < 0 && !entity->surface) || !strewi_point_curve(points, row, &frame, &curve))
        return false;
    const Transform straight = strewi_transform_in_frame(&frame, &points->transforms[row]);
    strewi_entity_bend(arena, points->scope, points->picks[row].entity, &straight, &curve, entity);
    return true;
}

#include "exporters/bent/spline.h"

#include "kit/bend/bend.h"

/* Metres that a close spline may be off by: between its ends, and at them, where that would open a joint. */
#define MIDDLE_TOLERANCE 0.05F
#define END_TOLERANCE 0.01F

Box strewi_source_bounds(const Kit *kit, const LevelEntity *entity) {
    const LevelEntity *source = entity->bent.source;
    if (source->model >= 0)
        return strewi_kit_bounds(kit, source->model);
    const KitPrimitive greybox = strewi_surface_primitive(source->surface);
    return strewi_primitive_bounds(&greybox);
}

/* The axis of the mesh that a pose lays along the curve, or -1 if it does not keep axes on axes and up up. */
static int axis_along(const Bend *bend) {
    const int along = fabsf(bend->pose[0][0]) > fabsf(bend->pose[0][2]) ? 0 : 2;
    for (int axis = 0; axis < 3; axis++) {
        const float *image = bend->pose[axis], main = fabsf(image[along ? 2 - axis : axis]);
        if (fabsf(image[0]) + fabsf(image[1]) + fabsf(image[2]) - main > 1e-4F * main)
            return -1;
    }
    return bend->pose[1][1] > 0 ? along : -1;
}

static Vector mix_points(const Spline *spline, const float weights[4]) {
    Vector sum = vector(0, 0, 0);
    for (int i = 0; i < 12; i++)
        sum.raw[i % 3] += weights[i / 3] * spline->points[i / 3].raw[i % 3];
    return sum;
}

/* How far a slice of the mesh is from its section. Between the ends, it does no harm if that is along the curve. */
static bool is_close(const Spline *spline, const CrossSection *section, float share, float depth, float height) {
    const float t = share, u = 1 - t;
    const Vector position =
                     mix_points(spline, (float[]){u * u * (1 + 2 * t), t * u * u, t * t * (1 + 2 * u), -t * t * u}),
                 tangent = mix_points(spline, (float[]){-6 * t * u, u * (1 - 3 * t), 6 * t * u, t * (3 * t - 2)});
    const float run = sqrtf(tangent.x * tangent.x + tangent.z * tangent.z);
    if (run <= 0)
        return false;
    const Vector across = vector(-tangent.z / run, 0, tangent.x / run),
                 off = glms_vec3_sub(section->position, position);
    const float lean = spline->is_upright ? 0 : height * fabsf(tangent.y) / run;
    if (t <= 0 || t >= 1)
        return depth * glms_vec3_distance(across, section->across) <= END_TOLERANCE && lean <= MIDDLE_TOLERANCE;
    const float rise = tangent.y * (off.x * tangent.x + off.z * tangent.z) / (run * run);
    return fabsf(glms_vec3_dot(off, across)) <= MIDDLE_TOLERANCE && fabsf(off.y - rise) <= MIDDLE_TOLERANCE;
}

Spline strewi_spline_of(const Kit *kit, const LevelEntity *entity) {
    const Bend *bend = entity->bent.bends;
    const Curve *curve = &bend->curve;
    const CrossSection *first = curve->sections, *last = first + curve->count - 1;
    Spline spline = {.axis = axis_along(bend), .is_upright = !curve->lies};
    if (spline.axis < 0)
        return spline;
    float length = 0;
    for (const CrossSection *section = first; section < last; section++)
        length += (float)vec2_distance((Vec2){section->position.x, section->position.z},
                                       (Vec2){section[1].position.x, section[1].position.z});
    for (int end = 0; end < 2; end++) {
        Vector *points = spline.points + (end ? 2 : 0);
        points[0] = (end ? last : first)->position;
        points[1] = glms_vec3_scale((end ? last : first)->tangent, length);
        points[1].y = spline.is_upright ? last->position.y - first->position.y : points[1].y;
    }
    const Box box = strewi_bend_straight_bounds(bend, strewi_source_bounds(kit, entity));
    const float depth = (float)max_of(-box.min.z, box.max.z), height = (float)max_of(-box.min.y, box.max.y);
    bool fits = true;
    for (const CrossSection *section = first; section <= last; section++)
        for (int half = 0; half <= (section < last); half++) {
            const CrossSection own = half ? strewi_curve_at(curve, (section->along + section[1].along) / 2) : *section;
            fits &= is_close(&spline, &own, (own.along - first->along) / (last->along - first->along), depth, height);
        }
    spline.fit = fits ? SPLINE_CLOSE : SPLINE_LOOSE;
    return spline;
}

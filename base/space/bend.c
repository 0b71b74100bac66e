#include "base/space/bend.h"

/* Metres. A piece that is this near to its slot's width is not scaled to it, and must still end where the slot does. */
#define END_TOLERANCE 1e-4F
#define STRAIGHT_TOLERANCE 2e-5

static Vector mixed(Vector from, Vector to, float share) {
    return vector(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, from.z + (to.z - from.z) * share);
}

static CrossSection beyond(CrossSection end, float along) {
    const float distance = fabsf(along - end.along) <= END_TOLERANCE ? 0 : along - end.along;
    for (int axis = 0; axis < 3; axis++)
        end.position.raw[axis] += end.tangent.raw[axis] * distance;
    end.along = along;
    return end;
}

CrossSection strewi_curve_at(const Curve *curve, float along) {
    const CrossSection *first = curve->sections, *last = first + curve->count - 1;
    if (along <= first->along + END_TOLERANCE || along >= last->along - END_TOLERANCE)
        return beyond(along <= first->along + END_TOLERANCE ? *first : *last, along);
    while (last - first > 1) {
        const CrossSection *middle = first + (last - first) / 2;
        *(middle->along <= along ? &first : &last) = middle;
    }
    const float share = (along - first->along) / (last->along - first->along);
    return (CrossSection){along, mixed(first->position, last->position, share),
                          mixed(first->across, last->across, share), mixed(first->tangent, last->tangent, share)};
}

static Box section_bounds(const CrossSection *section, Box box) {
    const Vector low = section_place(section, box.min.y, box.min.z),
                 high = section_place(section, box.max.y, box.max.z);
    return (Box){glms_vec3_minv(low, high), glms_vec3_maxv(low, high)};
}

Box strewi_curve_bounds(const Curve *curve, Box box) {
    if (box_is_empty(box))
        return box;
    const CrossSection first = strewi_curve_at(curve, box.min.x), last = strewi_curve_at(curve, box.max.x);
    Box bounds = box_join(section_bounds(&first, box), section_bounds(&last, box));
    for (const CrossSection *section = curve->sections; section < curve->sections + curve->count; section++)
        if (section->along > box.min.x && section->along < box.max.x)
            bounds = box_join(bounds, section_bounds(section, box));
    return bounds;
}

Box strewi_bend_straight_bounds(const Bend *bend, Box box) {
    const Vector origin = vector(bend->pose[3][0], bend->pose[3][1], bend->pose[3][2]);
    Box bounds = {origin, origin};
    for (int from = 0; from < 3; from++)
        for (int to = 0; to < 3; to++) {
            const float low = bend->pose[from][to] * box.min.raw[from], high = bend->pose[from][to] * box.max.raw[from];
            bounds.min.raw[to] += low < high ? low : high;
            bounds.max.raw[to] += low < high ? high : low;
        }
    return bounds;
}

bool strewi_curve_is_straight(const Curve *curve, double depth) {
    bool is_straight = curve->count == 2;
    for (const CrossSection *end = curve->sections; is_straight && end < curve->sections + 2; end++)
        is_straight =
            fabsf(end->position.y) + depth * (fabsf(end->across.x) + fabsf(end->across.z - 1)) <= STRAIGHT_TOLERANCE;
    return is_straight;
}

#include "lib/clearance/claim.h"

/* Kits are modelled to about this, so pieces that are meant to touch may share it. */
#define SLACK 0.004

Claim strewi_claim_of(Box box, const Transform *transform) {
    Quaternion rotation = transform->rotation;
    Vector scale = transform->scale;
    if (rotation.x != 0 || rotation.z != 0) {
        float length = sqrtf(rotation.y * rotation.y + rotation.w * rotation.w);
        Quaternion yaw = length > 1e-3F ? (Quaternion){0, rotation.y / length, 0, rotation.w / length} : NO_ROTATION;
        box = strewi_box_transform(box, vector(0, 0, 0), quaternion_multiply(quaternion_inverse(yaw), rotation), scale);
        rotation = yaw;
        scale = vector(1, 1, 1);
    }
    float cosine = rotation.w * rotation.w - rotation.y * rotation.y, sine = 2 * rotation.y * rotation.w;
    Vector middle = glms_vec3_mul(glms_vec3_center(box.min, box.max), scale);
    Vector half = glms_vec3_abs(glms_vec3_mul(glms_vec3_scale(glms_vec3_sub(box.max, box.min), 0.5F), scale));
    float height = (float)transform->position.y + middle.y;
    return (Claim){{transform->position.x + (cosine * middle.x + sine * middle.z),
                    transform->position.z + (cosine * middle.z - sine * middle.x)},
                   cosine,
                   -sine,
                   half.x,
                   half.z,
                   height - half.y,
                   .top = height + half.y};
}

/* Whether a line along one of a's sides parts the two. */
static bool parted(const Claim *a, const Claim *b, double along, double across) {
    double x = b->centre.x - a->centre.x, z = b->centre.z - a->centre.z;
    return fabs(x * a->axis_x + z * a->axis_z) >=
               a->half_width + along * b->half_width + across * b->half_depth - SLACK ||
           fabs(z * a->axis_x - x * a->axis_z) >=
               a->half_depth + across * b->half_width + along * b->half_depth - SLACK;
}

bool strewi_claims_overlap(const Claim *a, const Claim *b) {
    /* Two flat things at one height still compete. */
    if (a->bottom != b->bottom && (a->bottom >= b->top - SLACK || b->bottom >= a->top - SLACK))
        return false;
    double along = fabsf(a->axis_x * b->axis_x + a->axis_z * b->axis_z);
    double across = fabsf(a->axis_x * b->axis_z - a->axis_z * b->axis_x);
    return !parted(a, b, along, across) && !parted(b, a, along, across);
}

/* The widest strip along one of a's sides that parts the two; below 0 if none does. */
static double strip_between(const Claim *a, const Claim *b, double along, double across) {
    double x = b->centre.x - a->centre.x, z = b->centre.z - a->centre.z;
    return max_of(
        fabs(x * a->axis_x + z * a->axis_z) - (a->half_width + along * b->half_width + across * b->half_depth),
        fabs(z * a->axis_x - x * a->axis_z) - (a->half_depth + across * b->half_width + along * b->half_depth));
}

static Vec2 spot_of(const Claim *claim, double along, double across) {
    return (Vec2){claim->centre.x + along * claim->axis_x - across * claim->axis_z,
                  claim->centre.z + along * claim->axis_z + across * claim->axis_x};
}

Vec2 strewi_claim_nearest(const Claim *claim, Vec2 spot) {
    double x = spot.x - claim->centre.x, z = spot.z - claim->centre.z;
    return spot_of(claim, min_of(max_of(x * claim->axis_x + z * claim->axis_z, -claim->half_width), claim->half_width),
                   min_of(max_of(z * claim->axis_x - x * claim->axis_z, -claim->half_depth), claim->half_depth));
}

/* Between two rectangles that are apart, the shortest line starts at a corner. */
int strewi_claims_gap(const Claim *a, const Claim *b, double limit, Claim lines[MAX_GAP_LINES]) {
    double along = fabsf(a->axis_x * b->axis_x + a->axis_z * b->axis_z);
    double across = fabsf(a->axis_x * b->axis_z - a->axis_z * b->axis_x);
    double strip = max_of(strip_between(a, b, along, across), strip_between(b, a, along, across));
    int count = 0;
    for (int i = 0; i < MAX_GAP_LINES && strip > SLACK && strip < limit; i++) {
        const Claim *own = i & 4 ? a : b;
        Vec2 corner =
            spot_of(own, i & 1 ? own->half_width : -own->half_width, i & 2 ? own->half_depth : -own->half_depth);
        Vec2 nearest = strewi_claim_nearest(i & 4 ? b : a, corner);
        if (vec2_distance(corner, nearest) < limit)
            lines[count++] = claim_between(corner, nearest);
    }
    return count;
}

double strewi_claim_distance(const Claim *claim, Vec2 spot) {
    double x = spot.x - claim->centre.x, z = spot.z - claim->centre.z;
    double along = max_of(fabs(x * claim->axis_x + z * claim->axis_z) - claim->half_width, 0);
    double across = max_of(fabs(z * claim->axis_x - x * claim->axis_z) - claim->half_depth, 0);
    return sqrt(along * along + across * across);
}

void strewi_claims_reset(Claims *claims, Bounds region, double size, int expected) {
    claims->claims.count = 0;
    strewi_buckets_reset(&claims->buckets, region, size, min_int(expected, 1 << 24) * 2 + 16);
}

void strewi_claims_add(Claims *claims, const Claim *claim, double margin) {
    strewi_buckets_add(&claims->buckets, claims->claims.count, claim_bounds(claim, margin));
    PUSH(claims->arena, claims->claims, *claim);
}

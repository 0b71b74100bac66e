/* Tilting the frame of a host to what `align` asks for. */
#ifndef STREW_LIB_SOURCES_ALIGN_H
#define STREW_LIB_SOURCES_ALIGN_H

#include "base/space/transform.h"
#include "base/vectors.h"

/* The direction that is this share of the angle from straight up to `normal`. */
static inline Vector aligned_up(Vector normal, double share) {
    if (share >= 1 || share <= 0)
        return share >= 1 ? normal : vector(0, 1, 0);
    double level = sqrt((double)normal.x * normal.x + (double)normal.z * normal.z), sine, cosine;
    sine_and_cosine(share * yaw_towards(level, normal.y), &sine, &cosine);
    return level > 0 ? vector((float)(normal.x / level * sine), (float)cosine, (float)(normal.z / level * sine))
                     : vector(0, (float)cosine, (float)sine);
}

/* A rotation, and where it takes X and Y. */
typedef struct {
    Quaternion rotation;
    Vector right, up;
} Pose;

static inline Pose pose_of(Quaternion rotation) {
    return (Pose){rotation, quaternion_rotate(rotation, vector(1, 0, 0)), quaternion_rotate(rotation, vector(0, 1, 0))};
}

/* The rotation after the least tilt that makes `up` its up. To turn right over, it tilts about its X. */
KERNEL Quaternion pose_tilted(const Pose *pose, Vector up) {
    /* The direction half-way between the two keeps its precision where they are nearly opposite. */
    const Vector from = pose->up;
    const float x = from.x + up.x, y = from.y + up.y, z = from.z + up.z, square = x * x + y * y + z * z;
    /* A product, unlike a branch, can become vector code. */
    const float over = (float)(square < 1e-7F), short_of = 1 - over;
    const Quaternion tilt = {(from.y * z - from.z * y) * short_of + pose->right.x * over,
                             (from.z * x - from.x * z) * short_of + pose->right.y * over,
                             (from.x * y - from.y * x) * short_of + pose->right.z * over, square / 2 * short_of};
    const float inverse = 1 / sqrtf(tilt.x * tilt.x + tilt.y * tilt.y + tilt.z * tilt.z + tilt.w * tilt.w);
    return quaternion_multiply((Quaternion){tilt.x * inverse, tilt.y * inverse, tilt.z * inverse, tilt.w * inverse},
                               pose->rotation);
}

#endif

/* Tilting the frame of a host to what `align` asks for. */
#ifndef STREW_LIB_SOURCES_ALIGN_H
#define STREW_LIB_SOURCES_ALIGN_H

#include "base/space/transform.h"

/* The direction that is this share of the angle from straight up to `normal`. */
static inline Vector aligned_up(Vector normal, double share) {
    if (share >= 1 || share <= 0)
        return share >= 1 ? normal : vector(0, 1, 0);
    double level = sqrt((double)normal.x * normal.x + (double)normal.z * normal.z), sine, cosine;
    sine_and_cosine(share * yaw_towards(level, normal.y), &sine, &cosine);
    return level > 0 ? vector((float)(normal.x / level * sine), (float)cosine, (float)(normal.z / level * sine))
                     : vector(0, (float)cosine, (float)sine);
}

static inline Vector rotation_up(Quaternion rotation) {
    return quaternion_rotate(rotation, vector(0, 1, 0));
}

/* A rotation whose up is `from`, after the least tilt that makes it `to`. */
static inline Quaternion rotation_tilted(Quaternion rotation, Vector from, Vector to) {
    /* The direction half-way between the two keeps its precision where they are nearly opposite. */
    double x = (double)from.x + to.x, y = (double)from.y + to.y, z = (double)from.z + to.z;
    double square = x * x + y * y + z * z;
    if (square < 1e-7)
        return quaternion_multiply(rotation, (Quaternion){1, 0, 0, 0});
    double tilt[4] = {from.y * z - from.z * y, from.z * x - from.x * z, from.x * y - from.y * x, square / 2};
    double inverse = 1 / sqrt(tilt[0] * tilt[0] + tilt[1] * tilt[1] + tilt[2] * tilt[2] + tilt[3] * tilt[3]);
    return quaternion_multiply((Quaternion){(float)(tilt[0] * inverse), (float)(tilt[1] * inverse),
                                            (float)(tilt[2] * inverse), (float)(tilt[3] * inverse)},
                               rotation);
}

#endif

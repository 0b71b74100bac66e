/* Vectors, rotations and boxes in glTF's space: right-handed, +Y up, metres, angles in degrees.
 *
 * Results are the same bits on every platform, which rules out libm's trigonometry and cglm's quaternions. */
#ifndef STREW_BASE_SPACE_TRANSFORM_H
#define STREW_BASE_SPACE_TRANSFORM_H

#include <cglm/struct/vec3.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef vec3s Vector;

/* A position in the world. Floats would open seams far from the origin. */
typedef struct {
    double x, y, z;
} Point;

typedef struct {
    float x, y, z, w;
} Quaternion;
#define NO_ROTATION ((Quaternion){0, 0, 0, 1})

typedef struct {
    Vector min, max;
} Box;

/* Both ends are included. */
typedef struct {
    double min, max;
} Range;

static inline Vector vector(float x, float y, float z) {
    return (Vector){{x, y, z}};
}

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

/* fmin and fmax without their library call. */
static inline double min_of(double a, double b) {
    return a < b ? a : b;
}

static inline double max_of(double a, double b) {
    return a > b ? a : b;
}

/* Rounds down, clamped to a billion either way. */
static inline int floor_to_int(double value) {
    value = min_of(max_of(value, -1e9), 1e9);
    int whole = (int)value;
    return whole - (value < whole);
}

/* Scales, then turns, then moves. */
typedef struct {
    Point position;
    Quaternion rotation;
    Vector scale;
} Transform;

/* Takes all but the position from `like`. It copies that in one go, where an assignment would go field by field. */
static inline void transform_set(Transform *transform, Point position, const Transform *like) {
    transform->position = position;
    memcpy(&transform->rotation, &like->rotation, sizeof *transform - offsetof(Transform, rotation));
}

/* A transform at the origin, with so many quarter turns. */
static inline const Transform *turned_transform(int turns) {
    static const Transform transforms[4] = {{.rotation = {0, 0, 0, 1}, {{1, 1, 1}}},
                                            {.rotation = {0, 0.70710678F, 0, 0.70710678F}, {{1, 1, 1}}},
                                            {.rotation = {0, 1, 0, 0}, {{1, 1, 1}}},
                                            {.rotation = {0, -0.70710678F, 0, 0.70710678F}, {{1, 1, 1}}}};
    return &transforms[(unsigned)turns & 3];
}

static inline Point point_plus(Point point, Vector offset) {
    return (Point){point.x + offset.x, point.y + offset.y, point.z + offset.z};
}

/* Exact at quarter turns and within 1e-9 elsewhere. Angles must be within 9e10 degrees. */
static inline void sine_and_cosine(double degrees, double *sine, double *cosine) {
    /* Made positive, so that the conversion rounds down without a branch. */
    int quarter = (int)(degrees * (1.0 / 90) + (0x1p30 + 0.5)) - (1 << 30);
    double x = (degrees - quarter * 90.0) * (3.14159265358979323846 / 180), square = x * x;
    double odd =
        x * (1 + square * (-1.0 / 6 +
                           square * (1.0 / 120 + square * (-1.0 / 5040 + square * (1.0 / 362880 - square * 2.49e-8)))));
    double even =
        1 + square * (-0.5 + square * (1.0 / 24 + square * (-1.0 / 720 + square * (1.0 / 40320 - square * 2.74e-7))));
    /* Products, unlike a table, can become vector code. */
    double swapped = quarter & 1;
    *sine = (even * swapped + odd * (1 - swapped)) * (1 - (quarter & 2));
    *cosine = (odd * swapped + even * (1 - swapped)) * (1 - ((quarter + 1) & 2));
}

/* The yaw, from -180 to 180, that turns +Z towards (x, z). */
static inline double yaw_towards(double x, double z) {
    double across = fabs(x), along = fabs(z);
    /* Two halvings bring the angle under 12 degrees, where a short series is exact to rounding. */
    double tangent = min_of(across, along) / max_of(across, along), sum = 0;
    for (int i = 0; i < 2; i++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    for (int power = 19; power > 0; power -= 2)
        sum = 1.0 / power - tangent * tangent * sum;
    double degrees = 4 * tangent * sum * (180 / 3.14159265358979323846);
    degrees = across > along ? 90 - degrees : degrees;
    degrees = z < 0 ? 180 - degrees : degrees;
    return across + along == 0 ? 0 : x < 0 ? -degrees : degrees;
}

/* A turn about +Y: 90 takes south (+Z) to east (+X). */
static inline Quaternion quaternion_from_yaw(double degrees) {
    double sine, cosine;
    sine_and_cosine(degrees * 0.5, &sine, &cosine);
    return (Quaternion){0, (float)sine, 0, (float)cosine};
}

static inline Quaternion quaternion_from_turns(int turns) {
    return turned_transform(turns)->rotation;
}

/* The rotation `second`, then `first`. */
static inline Quaternion quaternion_multiply(Quaternion first, Quaternion second) {
    return (Quaternion){first.w * second.x + first.x * second.w + first.y * second.z - first.z * second.y,
                        first.w * second.y - first.x * second.z + first.y * second.w + first.z * second.x,
                        first.w * second.z + first.x * second.y - first.y * second.x + first.z * second.w,
                        first.w * second.w - first.x * second.x - first.y * second.y - first.z * second.z};
}

static inline Quaternion quaternion_inverse(Quaternion rotation) {
    return (Quaternion){-rotation.x, -rotation.y, -rotation.z, rotation.w};
}

/* This form, unlike the shorter one, leaves exact zeros after a quarter turn. */
static inline Vector quaternion_rotate(Quaternion rotation, Vector value) {
    double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    double inverse = 1 / (w * w + x * x + y * y + z * z);
    return vector((float)(((w * w + x * x - y * y - z * z) * value.x + 2 * (x * y - w * z) * value.y +
                           2 * (x * z + w * y) * value.z) *
                          inverse),
                  (float)((2 * (x * y + w * z) * value.x + (w * w - x * x + y * y - z * z) * value.y +
                           2 * (y * z - w * x) * value.z) *
                          inverse),
                  (float)((2 * (x * z - w * y) * value.x + 2 * (y * z + w * x) * value.y +
                           (w * w - x * x - y * y + z * z) * value.z) *
                          inverse));
}

/* Turns about X, then Y, then Z, all fixed axes. */
Quaternion strewi_quaternion_from_angles(Vector degrees);
/* The scale that does inside a frame turned by `rotation` what `scale` does outside it. Exact when the scale is
 * uniform or the turn is in right angles; otherwise the shear, which no instance can hold, is left out. */
Vector strewi_scale_within(Quaternion rotation, Vector scale);

/* A transform within another, which may be stretched and mirrored. */
Transform strewi_transform_within(const Transform *outer, Vector offset, Quaternion rotation, Vector scale);

/* A box that holds nothing until something is joined to it. */
static inline Box box_empty(void) {
    return (Box){vector(INFINITY, INFINITY, INFINITY), vector(-INFINITY, -INFINITY, -INFINITY)};
}

static inline bool box_is_empty(Box box) {
    return box.min.x > box.max.x;
}

static inline Box box_join(Box a, Box b) {
    return (Box){glms_vec3_minv(a.min, b.min), glms_vec3_maxv(a.max, b.max)};
}

/* From the origin to its farthest corner. */
static inline float box_radius(Box box) {
    return box_is_empty(box) ? 0 : glms_vec3_norm(glms_vec3_maxv(glms_vec3_abs(box.min), glms_vec3_abs(box.max)));
}

/* The bounds of a box that is scaled, then turned, then moved. */
Box strewi_box_transform(Box box, Vector translation, Quaternion rotation, Vector scale);

#endif

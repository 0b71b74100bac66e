/* The space that a placement takes: a turned rectangle of ground, between two heights. */
#ifndef STREW_LIB_CLEARANCE_CLAIM_H
#define STREW_LIB_CLEARANCE_CLAIM_H

#include "base/space/buckets.h"

typedef struct {
    Vec2 centre;
    float axis_x, axis_z; /* the unit direction of its width */
    float half_width, half_depth;
    float bottom, top;
    uint64_t key;   /* of the placement, or of its composite */
    int stage, row; /* of the placement itself, among window_hosts while its window is cooked */
    bool passable, structural;
    uint8_t tier; /* only where distances are measured */
} Claim;

/* Start with both arenas set. */
typedef struct Claims {
    Arena *arena;
    Buckets buckets;
    ARRAY(Claim) claims;
} Claims;

/* The claim of a box in the standard pose. A tilted box claims its upright bounds. */
Claim strewi_claim_of(Box box, const Transform *transform);
/* Touching is not overlapping, nor is sharing less than a few millimetres. */
bool strewi_claims_overlap(const Claim *a, const Claim *b);
/* Along the ground, and 0 inside. */
double strewi_claim_distance(const Claim *claim, Vec2 spot);

static inline Bounds claim_bounds(const Claim *claim, double margin) {
    double x = fabsf(claim->axis_x) * claim->half_width + fabsf(claim->axis_z) * claim->half_depth + margin;
    double z = fabsf(claim->axis_z) * claim->half_width + fabsf(claim->axis_x) * claim->half_depth + margin;
    return (Bounds){{claim->centre.x - x, claim->centre.z - z}, {claim->centre.x + x, claim->centre.z + z}};
}

/* Empties the index and lays it over a region, for claims of about `size`, about `expected` of them. */
void strewi_claims_reset(Claims *claims, Bounds region, double size, int expected);
/* It is found by searches that come within `margin` of it. */
void strewi_claims_add(Claims *claims, const Claim *claim, double margin);

#endif

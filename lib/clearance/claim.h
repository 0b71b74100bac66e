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
    bool passable;
    bool structural;  /* nothing vetoes it */
    bool is_manual;   /* `at` has put it there */
    bool is_goal;     /* the agent must be able to walk up to it */
    bool is_clearing; /* it is the space that a placement keeps clear: passable, and others of its kind may share it */
    uint8_t tier;     /* only where distances are measured */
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
/* Whether two claims may not both be there. A clearing only keeps out what stops the agent. */
static inline bool claims_conflict(const Claim *a, const Claim *b) {
    return !(a->is_clearing && b->passable) && !(b->is_clearing && a->passable) && strewi_claims_overlap(a, b);
}
/* Where two claims are apart, along the ground, by less than `limit`: lines that span the gap, at each of its mouths.
 * Returns their count. */
enum { MAX_GAP_LINES = 8 };
int strewi_claims_gap(const Claim *a, const Claim *b, double limit, Claim lines[MAX_GAP_LINES]);
Vec2 strewi_claim_nearest(const Claim *claim, Vec2 spot);
/* Along the ground, and 0 inside. */
double strewi_claim_distance(const Claim *claim, Vec2 spot);

/* A line, at every height. */
static inline Claim claim_between(Vec2 from, Vec2 to) {
    double length = vec2_distance(from, to);
    return (Claim){{(from.x + to.x) / 2, (from.z + to.z) / 2},
                   length > 0 ? (float)((to.x - from.x) / length) : 1,
                   length > 0 ? (float)((to.z - from.z) / length) : 0,
                   (float)length / 2,
                   0,
                   -INFINITY,
                   .top = INFINITY};
}

/* Whether a goal at a spot stands on a claim, which is larger than what it is known to stand on. The agent then only
 * has to walk up to that. */
static inline bool claim_supports(const Claim *claim, Vec2 spot, const Claim *known) {
    return !claim->passable && claim->half_width * claim->half_depth > known->half_width * known->half_depth &&
           strewi_claim_distance(claim, spot) <= 0;
}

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

/* The ground before a wall, measured from the claims that stand there. */
#ifndef STREW_LIB_CLEARANCE_FURNITURE_FRONTAGE_H
#define STREW_LIB_CLEARANCE_FURNITURE_FRONTAGE_H

#include "lib/clearance/clearance.h"

/* The X and Z of a site's frame, on the ground. For a site on the line of a wall, X is along it and Z is out of it. */
typedef struct {
    Vec2 origin, along, out;
} Frontage;

/* A box in those axes. */
typedef struct {
    Range along, out, heights;
} Extent;

Frontage strewi_frontage_of(Point position, Quaternion rotation);

static inline Vec2 frontage_spot(const Frontage *frontage, double along, double out) {
    return (Vec2){frontage->origin.x + frontage->along.x * along + frontage->out.x * out,
                  frontage->origin.z + frontage->along.z * along + frontage->out.z * out};
}

/* The other way round: `x` is along and `z` is out. */
static inline Vec2 frontage_place(const Frontage *frontage, Vec2 spot) {
    const double x = spot.x - frontage->origin.x, z = spot.z - frontage->origin.z;
    return (Vec2){x * frontage->along.x + z * frontage->along.z, x * frontage->out.x + z * frontage->out.z};
}

/* The least box that holds a claim, and the claim of a box. */
Extent strewi_extent_of(const Frontage *frontage, const Claim *claim);
Claim strewi_extent_claim(const Frontage *frontage, Extent extent);

/* Each of these two gives the stretch that a claim takes on one axis, where it is within a box on the other two. Its
 * `min` is above its `max` if it is nowhere within them. Touching does not count. */
Range strewi_claim_along(const Frontage *frontage, const Claim *claim, Extent strip);
Range strewi_claim_out(const Frontage *frontage, const Claim *claim, Extent strip);

/* Whether a claim is a piece of the wall that a frontage is on: not of one that meets it, and no cap. */
bool strewi_claim_backs(const Scope *scope, const Frontage *frontage, const Claim *claim);

/* How far out the real face of that wall is, at its farthest within a stretch and between two heights; or -INFINITY if
 * no piece of it is there. */
double strewi_wall_face(const Scope *scope, const Frontage *frontage, const ClaimList *near, Extent strip);

#endif

/* A bend as one cubic Hermite curve, which is all that an engine's spline mesh can follow. */
#ifndef STREW_EXPORTERS_BENT_SPLINE_H
#define STREW_EXPORTERS_BENT_SPLINE_H

#include "kit/kit.h"
#include "level/level.h"

typedef enum {
    SPLINE_NONE,  /* the mesh is tilted, or turned by other than right angles */
    SPLINE_LOOSE, /* it has the piece's ends, but misses a mitre or the ground between them */
    SPLINE_CLOSE
} SplineFit;

typedef struct {
    SplineFit fit;
    int axis;         /* of the mesh, that runs along it: 0 or 2 */
    Vector points[4]; /* its start, the tangent there, its end, and the tangent there */
    bool is_upright;  /* its height changes evenly, and the mesh is sheared to that; otherwise the mesh tilts with it */
} Spline;

/* For an entity that is one bent piece. */
Spline strewi_spline_of(const Kit *kit, const LevelEntity *entity);

/* The bounds of what a bent entity is made of, in that mesh's own space. */
Box strewi_source_bounds(const Kit *kit, const LevelEntity *entity);

#endif

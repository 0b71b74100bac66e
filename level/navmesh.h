/* What a walk over a level found, as far as a picture of it needs. */
#ifndef STREW_LEVEL_NAVMESH_H
#define STREW_LEVEL_NAVMESH_H

#include "level/level.h"

enum { REACHED_HEX = 0x35b778, UNREACHED_HEX = 0xe5484d, BYPASS_HEX = 0xf08c00 };

/* A goal that is out of reach, or a door that can be walked round. */
typedef struct {
    Point position;
    Point cause;      /* where the way ends, or where it leaves the plan's ways */
    ARRAY(Point) way; /* round a door; otherwise empty */
} FaultMark;

typedef struct {
    ARRAY(float) corners; /* nine for each triangle, relative to the level's origin */
    ARRAY(bool) reached;  /* for each triangle */
    ARRAY(FaultMark) marks;
} Navmesh;

#endif

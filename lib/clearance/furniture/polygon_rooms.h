/* Rooms off the grid: the pieces of the polygons that rules furnish `against`. They have no entry and no cells, so what
 * must hold is that the agent can walk between the gaps in their walls and all that is kept clear. */
#ifndef STREW_LIB_CLEARANCE_FURNITURE_POLYGON_ROOMS_H
#define STREW_LIB_CLEARANCE_FURNITURE_POLYGON_ROOMS_H

#include "lib/clearance/clearance.h"

/* Sets the scope's `polygon_rooms` and `widest_polygon_room`. */
void strewi_polygon_rooms_find(Scope *scope);

/* Marks in `keep` the rows that cut no such way, and sets the others' `rivals` to a WayFault. */
void strewi_polygon_rooms_judge(Points *points);

#endif

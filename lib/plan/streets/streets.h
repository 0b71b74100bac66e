/* Streets at any angles. Each junction is a cell of the plan, and each of its streets takes one of the four sides. */
#ifndef STREW_LIB_PLAN_STREETS_STREETS_H
#define STREW_LIB_PLAN_STREETS_STREETS_H

#include "geometry/plane.h"
#include "lib/plan/maze/maze.h"

enum { MAX_JUNCTIONS = 250000 };

typedef struct {
    const Json *json;
    Vec2 at;
    Reference zone, room;
    bool entry, exit;
    int links[4]; /* derived: the junction beyond each side, or -1 */
} Junction;

typedef struct {
    int ends[2];
    Location location;
} Street;
typedef ARRAY(Street) StreetList;

typedef struct {
    Maze maze;
    double width, setback, jitter, outer;
    ARRAY(Junction) junctions; /* none if they are generated */
    const Json *streets, *path;
} Streets;

extern const LayoutType strewi_streets_layout;

/* Reads drawn junctions and streets, and links them. */
void strewi_streets_read(Reader *reader, Streets *streets);
/* Finds the junctions of a path shape, in reading order, and the streets between them. */
StreetList strewi_streets_trace(Arena *arena, const Shape *path, Streets *streets);
/* Gives the plan the rooms that drawn junctions name and that "rooms" demands. Returns false after an error. */
bool strewi_streets_add_rooms(Plan *plan, const Streets *streets);
/* Makes the shapes of the open streets and of the blocks between them. */
void strewi_streets_from_junctions(Plan *plan);
/* Gives a shape that a layout has made its `point_ids`. */
void strewi_streets_name_points(Arena *arena, Shape *shape);
/* Makes the shape of the streets for a layout on the grid, if a rule follows them. */
void strewi_streets_from_cells(Plan *plan);

#endif

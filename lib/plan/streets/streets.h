/* Streets at any angles. Each junction is a cell of the plan, and each of its streets takes a side: one of the
 * compass while there is one left, and then a further one. */
#ifndef STREW_LIB_PLAN_STREETS_STREETS_H
#define STREW_LIB_PLAN_STREETS_STREETS_H

#include "geometry/plane.h"
#include "lib/plan/maze/maze.h"

enum { MAX_JUNCTIONS = 250000 };

typedef struct {
    int junction; /* or -1 */
    double width;
} Link;

typedef struct {
    const Json *json;
    Vec2 at;
    Reference zone, room;
    bool entry, exit;
    ARRAY(Link) links; /* derived: what is beyond each side */
} Junction;

typedef struct {
    int ends[2];
    double width;
    Location location;
} Street;
typedef ARRAY(Street) StreetList;

typedef struct {
    Maze maze;
    Range width; /* of drawn streets that have none of their own, both ends are the same */
    double setback, jitter, outer;
    ARRAY(Junction) junctions; /* none if they are generated */
    const Json *streets, *path;
} Streets;

/* An item of "streets". */
typedef struct {
    const Json *json, *through;
    double width;
} Chain;

extern const LayoutType strewi_streets_layout;
extern const Schema strewi_chain_schema;

/* Reads drawn junctions and streets, and links them. */
void strewi_streets_read(Reader *reader, Streets *streets);
/* Finds the junctions of a path shape, in reading order, and the streets between them. These have `width`, or
 * with 0 that of their lines. */
StreetList strewi_streets_trace(Arena *arena, const Shape *path, double width, Streets *streets);
/* Gives the plan the rooms that drawn junctions name and that "rooms" demands. Returns false after an error. */
bool strewi_streets_add_rooms(Plan *plan, const Streets *streets);
/* Gives each room the yaw that suits its open streets. */
void strewi_streets_turn_rooms(Plan *plan);
/* Makes the shapes of the open streets and of the blocks between them. */
void strewi_streets_from_junctions(Plan *plan);
/* Gives a shape that a layout has made its `point_ids`. */
void strewi_streets_name_points(Arena *arena, Shape *shape);
/* Makes the shape of the streets for a layout on the grid, if a rule follows them. */
void strewi_streets_from_cells(Plan *plan);

#endif

/* What makes a plan good. A cost of 1 is about one room that is three times as long as it is wide. */
#ifndef STREW_LIB_PLAN_FLOORPLAN_COSTS_H
#define STREW_LIB_PLAN_FLOORPLAN_COSTS_H

#include "lib/plan/floorplan/division.h"

#define AREA_WEIGHT 5.0
#define BRANCH_COST 0.3      /* a further piece of a passage */
#define WING_COST 0.7        /* the same for any other room */
#define CORRIDOR_WEIGHT 0.5  /* for each room's worth of cells that branches take */
#define SLIVER_COST 0.5      /* for each cell of a room that is one cell wide */
#define RAGGED_COST 0.25     /* the footprint takes a bite out of a room */
#define STRAY_COST 0.6       /* for each cell that is cut off, and goes to some neighbour */
#define WINDOWLESS_COST 0.25 /* a room that does not ask for an outside wall has none */
#define DAYLIGHT_WEIGHT 0.2  /* for each room's worth of outside wall that a passage takes */
#define UNLIKELY 12.0        /* it may well turn out to be impossible */

static inline double area_cost(double cells, double target) {
    return AREA_WEIGHT * (cells - target) * (cells - target) / (cells * target);
}

static inline double aspect_cost(double width, double depth) {
    const double excess = max_of(max_of(width, depth) / min_of(width, depth) - 1.35, 0);
    return 0.7 * excess * excess / (1 + 0.15 * excess);
}

/* Of a room whose proportions are its own choice, and not those that `min_cells` asks for. */
static inline double shape_cost(const Suite *suite, double width, double depth) {
    const int *min_cells = suite->own.min_cells;
    const double shorter = min_of(width, depth), longer = max_of(width, depth);
    const double cost = aspect_cost(shorter, max_of(shorter, longer * min_cells[0] / min_cells[1]));
    if (suite->is_passage)
        return shorter <= suite->corridor_width + 1 ? 0 : 0.1 * min_of(cost, 10);
    return cost + (shorter < 1.5 && suite->own.target > 2.5 ? SLIVER_COST * (longer - 1) : 0);
}

static inline Verdict check_needs(const Needs *needs, const Rectangle *rectangle, Contents contents, int suite) {
    const Lack lack = contents.cells < needs->min_area || !rectangle_holds(rectangle, needs->min_cells) ? LACK_SPACE
                      : contents.outside_walls < needs->exteriors ? LACK_OUTSIDE_WALL
                      : needs->has_entrance && !contents.fronts   ? LACK_FRONT_DOOR
                                                                  : LACK_COUNT;
    return (Verdict){lack == LACK_COUNT ? 0 : IMPOSSIBLE, suite, lack};
}

static inline double ragged_cost(const Rectangle *rectangle, int cells) {
    const int area = rectangle_area(rectangle);
    return cells < area ? RAGGED_COST + 2.0 * (area - cells) / area : 0;
}

/* A stair against a wall leaves the hall in one piece. */
static inline double stair_cost(const Division *division, const Rectangle *piece) {
    const Side *flight = division->building->flights;
    const int across = flight->direction & 1, width = division->storey->size[0];
    const int place = across ? flight->cell / width : flight->cell % width;
    return rectangle_area(&division->storey->stairs) && place > piece->min[across] && place < piece->max[across] - 1;
}

/* The mean area of the rooms beyond one. */
static inline double mean_room(const Suite *suite) {
    return (suite->all.target - suite->own.target) / (suite->all.rooms - 1);
}

static inline double daylight_cost(const Suite *suite, Contents contents) {
    if (!suite->is_passage)
        return contents.outside_walls ? 0 : WINDOWLESS_COST;
    return DAYLIGHT_WEIGHT * max_int(contents.outside_walls - 2, 0) / sqrt(mean_room(suite));
}

static inline double first_piece_cost(const Suite *suite, const Rectangle *piece, Contents contents) {
    return shape_cost(suite, rectangle_size(piece, 0), rectangle_size(piece, 1)) + ragged_cost(piece, contents.cells) +
           daylight_cost(suite, contents);
}

static inline double further_piece_cost(const Suite *suite, const Rectangle *piece, Contents contents) {
    const int shorter = min_int(rectangle_size(piece, 0), rectangle_size(piece, 1));
    return ragged_cost(piece, contents.cells) + (shorter < suite->corridor_width ? UNLIKELY : 0) +
           (suite->is_passage
                ? BRANCH_COST + CORRIDOR_WEIGHT * contents.cells / mean_room(suite) + daylight_cost(suite, contents)
                : WING_COST + (shorter < 2 ? SLIVER_COST * contents.cells : 0));
}

#endif

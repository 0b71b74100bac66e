/* One tier of a footprint, and what a rectangle holds of it. */
#ifndef STREW_LIB_PLAN_FLOORPLAN_STOREY_H
#define STREW_LIB_PLAN_FLOORPLAN_STOREY_H

#include "lib/plan/floorplan/floorplan.h"

/* In cells from the footprint's corner, along X and then Z. `max` is not included. */
typedef struct {
    int min[2], max[2];
} Rectangle;

/* Bits of a storey's cell. */
enum { STOREY_INSIDE = 1, STOREY_STAIR = 2, STOREY_OUTSIDE_WALL = 4, STOREY_FRONT = 8, STOREY_CORNER = 16 };

typedef struct {
    int cells, outside_walls, fronts;
    int corners; /* cells with an outside wall along both axes */
} Contents;

typedef struct {
    int size[2];
    uint8_t *cells;
    Contents *sums;   /* for each vertex, of all that lies north-west of it */
    bool is_plain;    /* it is a whole rectangle */
    Rectangle stairs; /* holds every flight and well */
    /* For strewi_storey_flood. Storeys share them. */
    struct Flood *flood;
} Storey;

typedef struct Flood {
    int *cells, count;
    int *stamps, stamp; /* a cell was reached if its stamp is this one */
    int *runs;          /* scratch, for each column */
} Flood;

/* The sides at which a rectangle can be entered from another. */
typedef struct {
    int axis;     /* that they run along */
    int line;     /* where the cells within lie on the other axis */
    int from, to; /* the second is not included */
    int count;    /* 0 if there are none. Some between the first and the last may be missing */
    int outward;  /* the step in cells to the other rectangle */
} Frontage;

static inline int rectangle_size(const Rectangle *rectangle, int axis) {
    return rectangle->max[axis] - rectangle->min[axis];
}

static inline int rectangle_area(const Rectangle *rectangle) {
    return rectangle_size(rectangle, 0) * rectangle_size(rectangle, 1);
}

static inline bool rectangle_has(const Rectangle *rectangle, int x, int z) {
    return x >= rectangle->min[0] && x < rectangle->max[0] && z >= rectangle->min[1] && z < rectangle->max[1];
}

/* Either way round. `size` has its shorter side first. */
static inline bool rectangle_holds(const Rectangle *rectangle, const int size[2]) {
    int width = rectangle_size(rectangle, 0), depth = rectangle_size(rectangle, 1);
    return min_int(width, depth) >= size[0] && max_int(width, depth) >= size[1];
}

static inline Contents storey_contents(const Storey *storey, const Rectangle *rectangle) {
    const Contents *north = storey->sums + (ptrdiff_t)rectangle->min[1] * (storey->size[0] + 1),
                   *south = storey->sums + (ptrdiff_t)rectangle->max[1] * (storey->size[0] + 1);
    const int west = rectangle->min[0], east = rectangle->max[0];
#define SUM(member) (south[east].member - south[west].member - north[east].member + north[west].member)
    return (Contents){SUM(cells), SUM(outside_walls), SUM(fronts), SUM(corners)};
#undef SUM
}

/* The cells of a rectangle that lie at one place along an axis. */
static inline int storey_count_slice(const Storey *storey, Rectangle rectangle, int axis, int place) {
    rectangle.min[axis] = place;
    rectangle.max[axis] = place + 1;
    return storey_contents(storey, &rectangle).cells;
}

/* The cell at a place along one axis and a place across it. */
static inline int storey_cell(const Storey *storey, int axis, int along, int across) {
    return axis ? along * storey->size[0] + across : across * storey->size[0] + along;
}

static inline bool storey_has_floor(const Storey *storey, int cell) {
    return (storey->cells[cell] & (STOREY_INSIDE | STOREY_STAIR)) == STOREY_INSIDE;
}

static inline bool frontage_is_open(const Storey *storey, const Frontage *frontage, int along) {
    int cell = storey_cell(storey, frontage->axis, along, frontage->line);
    return storey_has_floor(storey, cell) && storey_has_floor(storey, cell + frontage->outward);
}

/* One for each tier, with no stairs and no front. */
Storey *strewi_storeys_make(Arena *arena, const Footprint *footprint);
/* Marks where a front door that faces this way may be: on the ground, with nothing of the building before it.
 * With `is_choosy`, it keeps to long walls if there are any. */
void strewi_storey_set_front(Storey *ground, const Floorplan *floorplan, double cell_size, int direction,
                             bool is_choosy);
/* Shrinks a rectangle to the cells that it holds, of which there must be one. */
void strewi_storey_trim(const Storey *storey, Rectangle *rectangle);
/* Cuts off what lies beyond a gap in the footprint, as seen from a frontage. Returns whether there was any. */
bool strewi_storey_keep_near(const Storey *storey, Rectangle *rectangle, const Frontage *frontage);
/* Whether the cells of a rectangle hold a size as in rectangle_holds. */
bool strewi_storey_holds(const Storey *storey, const Rectangle *rectangle, const int size[2]);
Frontage strewi_storey_frontage(const Storey *storey, const Rectangle *rectangle, const Rectangle *from);
/* Lists in the storey's `flood` the floor that is reached from a cell without leaving a rectangle. */
void strewi_storey_flood(const Storey *storey, const Rectangle *rectangle, int first);
/* Whether the last flood, which kept to this rectangle, holds a size as in rectangle_holds. Stairs count as floor. */
bool strewi_flood_holds(const Storey *storey, const Rectangle *rectangle, const int size[2]);
/* How many cells of the last flood lie in no square of four, although the footprint has one for them. */
int strewi_flood_count_slivers(const Storey *storey);

#endif

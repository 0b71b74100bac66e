/* Runs: the straight walls of the grid, doorways, and the sides of shapes. They are found once for the whole level, and
 * fitted whole wherever a window touches them. */
#ifndef STREW_LIB_SITES_RUNS_H
#define STREW_LIB_SITES_RUNS_H

#include "lib/sites/sites.h"

/* A line off the grid, from left to right as seen from its front. */
typedef struct {
    Address address;
    Spot *points;
    double *distances; /* from the first point */
    int count;
    int outline, corners[2]; /* in its shape; the corners at its two ends, or -1 */
    int block, cell, behind;
    bool is_sealed; /* a way through its building would lead round a lock */
    double ground;  /* the height that it stands level on */
} Course;

/* On the grid, it starts at the side of cell x, z that is on its left as seen from that cell. Otherwise `x` is the
 * index of its course and `count` is 0. */
typedef struct {
    int x, z;
    int count, whole; /* its sides, and those of the wall from corner to corner */
    uint8_t tier, side;
    bool both;     /* it takes the back of those sides too */
    bool for_pins; /* its rule has it only for what is pinned there */
} Run;

typedef struct {
    ARRAY(Run) runs;
    ARRAY(Course) courses;
    Buckets buckets;
    bool finds_pins; /* for a moment, a side is offered by its pins and not by `where` */
    uint8_t *taken;  /* like Walls.taken, for this stage alone; only if its storeys have caps */
} Runs;

/* Each vertex of the grid has a bit for each half of the two sides that start there, by the way that half faces. */
static inline int half_bit(int facing) {
    return 1 << facing;
}
enum { EASTWARD_HALVES = 1 << NORTH | 1 << SOUTH, SOUTHWARD_HALVES = 1 << EAST | 1 << WEST, PARTY_SHIFT = 4 };

typedef struct Walls {
    int width, depth; /* in vertices, with a border all round so that every vertex has neighbours */
    uint8_t *natural; /* halves that want a wall; shifted by PARTY_SHIFT, those between two buildings */
    uint8_t *taken;   /* halves that structure has, party walls shifted likewise */
    bool any_taken;
    Table taken_courses;
} Walls;

static inline int vertex_index(const Cook *cook, int x, int z, int tier) {
    const Walls *walls = cook->walls;
    return (tier * walls->depth + z - cook->plan.grid.first_z + 1) * walls->width + x - cook->plan.grid.first_x + 1;
}

/* The directions in which walls of `halves` leave a vertex. */
static inline int vertex_arms(const Walls *walls, const uint8_t *halves, int vertex, int shift) {
    /* Either half of a side is folded onto the lower one's bit. */
    int north = halves[vertex - walls->width] >> shift, own = halves[vertex] >> shift,
        west = halves[vertex - 1] >> shift;
    return ((north | north >> 2) >> 1 & 1) << NORTH | ((own | own >> 2) & 3) << EAST | ((west | west >> 2) & 1) << WEST;
}

/* The vertex at the left end of a cell's side, as seen from the cell. */
static inline Cell side_start(Cell cell, int side) {
    return (Cell){cell.x + (side == EAST || side == SOUTH), cell.z + (side == SOUTH || side == WEST), cell.tier};
}

/* Whether an opening between two cells would let the agent from one lock region into another. */
static inline bool parts_regions(const Plan *plan, int cell, int behind) {
    return plan_is_open(plan, cell) && plan_is_open(plan, behind) &&
           (plan->region_of[cell] != plan->region_of[behind] || plan_is_stair(plan, cell) ||
            plan_is_stair(plan, behind));
}

/* Makes `cook->walls`, unless it is there. */
void strewi_walls_find(Cook *cook);
/* Adds the stage's runs: one of the three calls below. */
void strewi_runs_find(Cook *cook, const Stage *stage, Runs *runs);
/* Adds the runs of the grid's walls, or of its doorways, that are free and pass the stage's `where`. */
void strewi_wall_runs(Cook *cook, const Stage *stage, Runs *runs);
void strewi_doorway_runs(Cook *cook, const Stage *stage, Runs *runs);
/* Fails the worker unless one of the pieces fitted across a doorway is sure to let the agent through. */
void strewi_doorway_check_fit(Worker *worker, const Stage *stage, const Site *site, const Fit *fit);
/* The widest opening, centred on a side, that the rules on doorways and their overrides can leave. */
double strewi_frame_opening(Cook *cook);
/* Makes a door's site a slot, if the door would not shut its side or its frame's `opening`. Fails the cook's worker if
 * no width would. */
void strewi_door_widen(Cook *cook, const Fixture *fixture, double opening, Site *site);
/* Adds the runs of the sides of the stage's shape. */
void strewi_shape_runs(Cook *cook, const Stage *stage, Runs *runs);
/* Adds runs on the free sides where the stage has pins, whatever `where` says. */
void strewi_pinned_runs(Cook *cook, const Stage *stage, Runs *runs);
/* Takes out of the stage's runs the sides where a later stage has pins, and those that it has drawn on frozen ground.
 * Returns whether there were any. */
bool strewi_runs_yield(Cook *cook, const Stage *stage, Runs *runs);
/* Marks a run of the grid in `halves`. */
void strewi_walls_take(const Cook *cook, const Run *run, uint8_t *halves);

/* It is at the run's middle, and as wide as that is long. */
Site strewi_run_site(const Cook *cook, const Stage *stage, const Runs *runs, Run run);
/* Adds a run if its site passes the stage's `where`, or with `add` false only tells. */
bool strewi_run_offer(Cook *cook, const Stage *stage, Runs *runs, Run run, bool add);

/* Makes a course from points, which are copied. */
Course strewi_course_make(Arena *arena, const Spot *points, int count, bool reversed);
/* A side of a shape runs from corner to corner, or all round a curve that has none, and is known by its first point. */
bool strewi_side_starts(const Outline *outline, int point);
/* The side that ends at a corner. */
int strewi_side_before(const Outline *outline, int point);
/* A polygon's has the outside on its right. */
Course strewi_side_course(Arena *arena, const Shape *shape, const Outline *outline, int side);
static inline double course_length(const Course *course) {
    return course->distances[course->count - 1];
}
/* The first point of the edge that lies this far along. */
int strewi_course_edge(const Course *course, double distance);
Spot strewi_course_at(const Course *course, double distance);
/* The turn that makes a piece's width run from one spot to another. */
Quaternion strewi_rotation_along(Spot from, Spot to);

/* Stacks. */

typedef struct {
    int entity;
    bool varies; /* a plain piece that is still to be drawn */
    double bottom, height;
    float stretch;
} Storey;

/* A fit from the worker's cache. It stays valid until the next call. Too many pieces fail the worker. */
Fit strewi_cached_fit(Worker *worker, const Stage *stage, FitRequest request);
/* The stack of a stage on a building, which may be -1: as high as `height`, or if that is 0 as its rule draws. */
Fit strewi_stack_fit(Worker *worker, const Stage *stage, int block, double height);
Storey strewi_stack_storey(const Cook *cook, const Stage *stage, int block, const Fit *stack, int index);

static inline bool entity_is_storey(const Entity *entity) {
    return entity->pattern.count || choice_given(&entity->cap);
}

/* Adds the pieces of selected runs. */
void strewi_runs_lay(Worker *worker, const Stage *stage, Region region, const Rows *sites, Rows *pieces);

/* Corners. */

/* A corner of the grid at a vertex; with `block` from 0, the one that this building has there, next to `cell`. Returns
 * false if there is none. Its `height` is where it comes out from behind other buildings. */
bool strewi_grid_corner(const Cook *cook, Cell vertex, int block, int cell, Site *site);
/* The corner of a shape at a point of one outline. `index` is the point's among all of the shape's. */
Site strewi_shape_corner(const Cook *cook, const Stage *stage, int outline, int point, int index);
/* The height at which a wall or a corner of a shape stands at a spot. */
double strewi_wall_ground(const Stage *stage, double level_ground, Spot spot);

/* Whether a stage's walls stand level, on the lowest ground of their building. */
static inline bool stands_level(const Stage *stage) {
    return !stage->terrain || stage->rule->follow == FOLLOW_LEVEL ||
           (stage->rule->follow == FOLLOW_DEFAULT && stage->rule->stack.count);
}

#endif

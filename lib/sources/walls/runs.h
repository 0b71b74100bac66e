/* Runs: the straight walls of the grid, doorways, and the sides of shapes. They are found once for the whole level, and
 * fitted whole wherever a window touches them. */
#ifndef STREW_LIB_SOURCES_WALLS_RUNS_H
#define STREW_LIB_SOURCES_WALLS_RUNS_H

#include "geometry/polyline.h"
#include "lib/sources/patterns.h"
#include "lib/sources/sources.h"

/* A run off the grid, from left to right as seen from its front. */
typedef struct {
    Polyline path;
    Address address;
    int outline, corners[2]; /* in its shape; the corners at its two ends, or -1 */
    int block, cell, behind;
    bool is_sealed;     /* a way through its building would lead round a lock */
    double ground;      /* the height that it stands level on */
    double stretch;     /* of all that stands on it, in height */
    const Spine *spine; /* if its pieces are bent; otherwise NULL */
} WallLine;

/* On the grid, it starts at the side of cell x, z that is on its left as seen from that cell. */
typedef struct {
    int x, z;
    int count; /* its sides, or 0 off the grid */
    union {
        int whole; /* on the grid, the sides of the wall from corner to corner */
        int line;  /* off it */
    };
    uint8_t tier, side;
    bool both;     /* it takes the back of those sides too */
    bool for_pins; /* its rule has it only for what is pinned there */
} Run;

typedef struct {
    ARRAY(Run) runs;
    ARRAY(WallLine) lines;
    Buckets groups;       /* of consecutive runs */
    Bounds *bounds;       /* of each group */
    bool finds_pins;      /* for a moment, a side is offered by its pins and not by `where` */
    bool takes_all;       /* it has every wall of the grid, */
    int first_party;      /* and from this run on, party walls */
    bool keeps_to_sides;  /* no piece reaches much past the end of its run */
    bool has_trims;       /* its storeys have caps, and some cap shortens its walls */
    bool *free_ends;      /* by run, whether it is on one of a building; NULL if none is, or nothing asks */
    uint8_t *taken;       /* like Walls.taken, for this stage alone; only for a stack */
    float *door_widths;   /* by run, what a door is fitted to in a wide doorway, else 0; or NULL */
    const Patterns *fill; /* for a lining: what goes on the stretches that its pattern is not on */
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
    Table taken_sides;
    double *least_heights; /* by block, to which it is raised for the sake of a lock; or NULL */
} Walls;

/* `block` may be -1. */
static inline double least_height(const Scope *scope, int block) {
    return block >= 0 && scope->walls && scope->walls->least_heights ? scope->walls->least_heights[block] : 0;
}

static inline int vertex_index(const Scope *scope, int x, int z, int tier) {
    const Walls *walls = scope->walls;
    return (tier * walls->depth + z - scope->plan->grid.first_z + 1) * walls->width + x - scope->plan->grid.first_x + 1;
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
    return (Cell){cell.x + ((side + 1) >> 1 & 1), cell.z + (side >> 1), cell.tier};
}

/* The cell at a run's back, or -1. */
static inline int run_behind(const LevelLayout *grid, const Run *run) {
    return layout_index(grid, run->x + step_x(run->side), run->z + step_z(run->side), run->tier);
}

static inline int64_t walls_size(const Scope *scope) {
    return (int64_t)scope->walls->width * scope->walls->depth * scope->plan->grid.tiers;
}

/* grid.c */

/* Makes `scope->walls`, unless it is there. */
void strewi_walls_find(Scope *scope);

/* Marks runs of the grid in `halves`. */
void strewi_walls_take(const Scope *scope, const Runs *runs, int first, uint8_t *halves);

/* As SiteSource.may_touch. */
bool strewi_walls_may_touch(const Scope *scope, const Stage *stage, Bounds region);

/* Each of these three adds the runs that are free and pass the stage's `where`. */
void strewi_wall_runs(Window *window, const Stage *stage, Runs *runs);
void strewi_doorway_runs(Window *window, const Stage *stage, Runs *runs);
void strewi_shape_runs(Window *window, const Stage *stage, Runs *runs);

/* runs.c */

/* The one of those three that suits the stage. */
void strewi_runs_find(Window *window, const Stage *stage, Runs *runs);

/* It is at the run's middle, and as wide as that is long. */
Site strewi_run_site(const Scope *scope, const Stage *stage, const Runs *runs, const Run *run);

/* Whether a run passes the stage's `where`. */
bool strewi_run_passes(Window *window, const Stage *stage, const Runs *runs, Run run);

/* Adds a run if it does. */
void strewi_run_offer(Window *window, const Stage *stage, Runs *runs, Run run);
void strewi_line_offer(Window *window, const Stage *stage, Runs *runs, WallLine line);

/* lay.c */

void strewi_runs_lay(Points *sites, Bounds region, Points *pieces);

/* linings.c, for a stage that has SITES_LINE_WALLS */

/* Joins the runs that go on from one another, and sets `fill` and the stage's `longest_run`. */
void strewi_linings_prepare(Scope *scope, Stage *stage, Runs *runs);

/* As SiteSource.line. */
bool strewi_run_line(Points *sites, int row, const Lining *lining, Points *pieces);

/* pieces.c: any piece of a run off the grid, wherever the window is, before it is drawn. Returns false if there is
 * none. */
bool strewi_line_piece(Window *window, const Stage *stage, int run, int storey, int bay, Site *site, Pick *pick);

/* pieces.c: as SiteSource.span. */
SpineSpan strewi_line_span(Window *window, const Stage *stage, const Site *site);

/* free_ends.c: sets `free_ends`, for the runs as they now are. */
void strewi_runs_find_free_ends(Scope *scope, const Stage *stage, Runs *runs);

/* footings.c */

/* A gate or a frame across a street. */
typedef struct {
    double height;
    double gap_height; /* or 0 if it has no lintel */
    bool is_locked;
} Barrier;

typedef struct {
    double ground, stretch;
} Footing;

/* How a barrier on a side must stand for the agent to get through its gap, and if it is locked neither under it nor
 * over it. */
Footing strewi_street_footing(const Scope *scope, const Transform *side, double width, Barrier barrier);

/* Gives the line of a doorway the footing of the stage's frames. */
void strewi_frame_stand(Window *window, const Stage *stage, WallLine *line);

/* Sets the least height of each building whose walls, from the stage's run `first` on, would let the agent round a
 * lock. Returns whether there was any. */
bool strewi_buildings_raise_for_locks(Scope *scope, Window *window, const Stage *stage, int first);

/* How high a stage that has bases makes a building. */
double strewi_wall_height(Window *window, const Stage *stage, int block);

/* pins.c */

/* Adds runs on the free sides where the stage has pins, whatever `where` says. */
void strewi_pinned_runs(Window *window, const Stage *stage, Runs *runs);

/* Takes out of the stage's runs the sides where a later stage has pins, and those that it has drawn on frozen ground.
 * Returns whether there were any. */
bool strewi_runs_yield(Scope *scope, const Stage *stage, Runs *runs);

/* doorways.c and doors.c */

/* A wide doorway has one frame, so the pieces from the first with a gap to the last become that first one. `variants`
 * points to NULL or to one for each piece, and is changed to match. */
const Fit *strewi_frames_merge(Window *window, const Fit *fit, const int **variants);

/* The widest opening, centred on a side of this width, that the rules on doorways and their overrides can leave. */
double strewi_frame_opening(Window *window, double side);

/* Sets `door_widths`, if the stage hangs doors and some doorway is wide. */
void strewi_runs_measure_doors(Scope *scope, Window *window, const Stage *stage, Runs *runs);

/* Makes a door's site a slot, if the door would not shut its side or its frame's `opening`. */
void strewi_door_widen(Window *window, const Fixture *fixture, double opening, Site *site);

/* shapes.c */

/* The side of a shape that ends at a corner. A side is known by its first point. */
int strewi_side_before(const Outline *outline, int point);

/* Whether a stage is on the blocks between streets, and this piece of them fronts junctions on both sides of a lock; or
 * on terrain, is a lot at the edge of a town with locks. */
bool strewi_piece_is_sealed(const Scope *scope, const Stage *stage, int piece);

/* The height at which a wall or a corner of a shape stands at a point. */
double strewi_wall_ground(const Stage *stage, double level_ground, Vec2 spot);

/* Whether a stage's walls stand level, on the lowest ground of their building. */
static inline bool stands_level(const Stage *stage) {
    return !stage->terrain || stage->rule->follow == FOLLOW_LEVEL ||
           (stage->rule->follow == FOLLOW_DEFAULT && stage->rule->stack.count);
}

/* corners.c */

/* A corner of the grid at a vertex; with `block` from 0, the one that this building has there, next to `cell`. Returns
 * false if there is none. Its `height` is where it comes out from behind other buildings. */
bool strewi_grid_corner(const Scope *scope, Cell vertex, int block, int cell, Site *site);

/* The corner of a shape at a point of one outline. `index` is the point's among all of the shape's. */
Site strewi_shape_corner(const Scope *scope, const Stage *stage, int outline, int point, int index);

#endif

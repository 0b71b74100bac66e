/* What the files of the proof share. */
#ifndef STREW_LIB_CLEARANCE_PROOF_STATE_H
#define STREW_LIB_CLEARANCE_PROOF_STATE_H

#include "lib/clearance/bitmap.h"
#include "lib/clearance/proof/proof.h"
#include "lib/clearance/spaces.h"
#include "lib/points/source.h"

/* How hard it is to do without something. What comes first gives way first. */
typedef enum {
    STANDING_CHANCE,
    STANDING_COUNT, /* another site will do */
    STANDING_PIN,
    STANDING_DEMAND,
    STANDING_STRUCTURE,
    STANDING_GROUND, /* there is none, or it is too steep */
    STANDING_PLAN    /* a wall that keeps out of the lanes, as those of the plan do, is never to blame */
} Standing;

typedef struct {
    uint64_t key; /* as in Stage.left_out, of what would give way for it */
    uint64_t own_key;
    Address address;
    Vec2 anchor;
    Transform transform;
    float width; /* of its slot */
    int stage, entity;
    uint8_t standing;
    bool is_deleted; /* it keeps its space, so that nothing else changes, but is no fault */
    bool is_changed; /* moved, turned or swapped by hand */
    bool is_wall;
} Placement;

/* The leaf of a spare door stays shut while the agent is on its way. */
typedef enum { SOLID_BARRIER, SOLID_LEAF, SOLID_SPARE_LEAF, SOLID_FLOOR } SolidRole;

typedef struct {
    Claim claim;
    int placement; /* or -1 for the plan's own */
    SolidRole role;
    float surface; /* of a floor: it is walked on somewhere between this height and its top */
    int lock;      /* of a leaf */
} Solid;

/* A solid, as something to stand on. */
typedef struct {
    Claim claim;
    Placement placement;
    double height;   /* of its top over the ground */
    bool is_barrier; /* a wall or a lock's door that stops the agent on the ground */
} Ledge;

/* A bitmap's worth of ground that is in doubt. */
typedef struct {
    int x, z, tier;
    int cell;         /* of the square grid, or -1 */
    int first_solid;  /* a link plus one, or 0 */
    bool has_changes; /* it is not the same with the doors shut */
} Square;

typedef enum { TARGET_ENTRY, TARGET_EXIT, TARGET_KEY, TARGET_DOOR, TARGET_GOAL } TargetKind;

/* What the agent must walk up to. */
typedef struct {
    TargetKind kind;
    Claim claim;
    double reach;
    int cell, tier;
    int index; /* the lock of a key, the side of a door, or the placement of a goal */
} Target;

/* Pixels of one square that hang together: free ones, or those that one solid takes. */
typedef struct {
    const Bitmap *bitmap;
    uint32_t edges[4]; /* its pixels along each side */
    int square;
    int placement; /* or -1 */
    int standing;  /* or -1 where it is free */
} Patch;

typedef enum { DOORS_OPEN, DOORS_OPEN_WITH_SOLIDS, DOORS_SHUT } GraphKind;

/* The first nodes are the patches. Then come the groups of cells that are not in doubt, and from the end one for each
 * stair, through which the way leads if that is missing. */
typedef struct {
    GraphKind kind;
    const bool *ajar; /* by lock, for DOORS_SHUT: its door is open all the same; may be NULL */
    ARRAY(Patch) patches;
    int *first_patches; /* by square, and then their count */
    int node_count;
    int *first_links; /* by node, plus one */
    ARRAY(BucketEntry) links;
    /* From the last search. */
    uint64_t *costs; /* UNREACHED, or 0 for a node that the agent reaches as things are */
    int *previous;
} Graph;

/* In radii: a floor that falls short of its cell by this still counts as filling it. */
#define FLOOR_SLACK 0.125

#define UNREACHED UINT64_MAX

/* The floor of a shape. */
typedef struct {
    const Stage *stage;
    const GroundTest *test; /* or NULL if it covers all of that */
} Paving;

struct Proof {
    Arena *arena;
    const Scope *scope;
    const Plan *plan;
    const Agent *agent;
    Bounds bounds; /* of the layout */

    bool is_played;                       /* so its structure and its ground count too */
    const Stage *walls, *floors, *stairs; /* a stage that places them; or NULL, and the plan's stand in */
    const Shape *terrain;                 /* of a town, or NULL */
    double level;                         /* how far the floors are above their tier */
    double least_rise;                    /* of the normal of ground that is not too steep */
    ARRAY(Paving) paving;                 /* the stages that lay ground beside the cells of a grid */
    int first_vetoed;                     /* stage */
    bool *is_proven;                      /* by stage: what it draws needs no look */
    bool has_whole_floors;
    bool has_ground_outside; /* of the open cells of a grid */

    int divisions; /* squares across a cell */
    double size;   /* of a square */
    bool doubts_town;
    bool has_lost_goals; /* some stand where the plan has no floor */
    uint8_t *cell_marks; /* of the square grid */
    ARRAY(Square) squares;
    Table square_indices;

    ARRAY(Placement) placements;
    ARRAY(Solid) solids;
    ARRAY(BucketEntry) solid_links;
    ARRAY(Target) targets;
    ARRAY(Ledge) ledges;
    Table door_sides;
    bool *by_triangles; /* by entity */
    bool has_triangles;

    int *groups; /* by cell that is not in doubt, from 0; or -1 */
    int group_count;
    Graph open;
};

/* Bits of Proof.cell_marks. */
enum { CELL_IN_DOUBT = 1, CELL_HAS_FLOOR = 2, CELL_HAS_STAIR = 4, CELL_HAS_OWN_WALLS = 8 };

static inline bool cell_is_in_doubt(const Proof *proof, int cell) {
    return !proof->cell_marks || cell < 0 || proof->cell_marks[cell] & CELL_IN_DOUBT;
}

static inline uint64_t square_hash(int x, int z, int tier) {
    return hash_pair((uint64_t)tier, x, z);
}

/* Its index, or -1. */
static inline int square_at(const Proof *proof, int x, int z, int tier) {
    return table_get(&proof->square_indices, square_hash(x, z, tier));
}

static inline CellSpan squares_over(const Proof *proof, Bounds region) {
    return (CellSpan){floor_to_int(region.min.x / proof->size), floor_to_int(region.min.z / proof->size),
                      floor_to_int(region.max.x / proof->size), floor_to_int(region.max.z / proof->size)};
}

static inline Raster square_raster(const Proof *proof, const Square *square) {
    return (Raster){{square->x * proof->size, square->z * proof->size}, proof->size / BITMAP_PIXELS, 1, 1};
}

static inline double tier_floor(const Proof *proof, int tier) {
    return tier * proof->plan->grid.height + proof->level;
}

static inline double ground_height(const Proof *proof, Vec2 spot, int tier) {
    return proof->terrain ? strewi_terrain_height(proof->terrain, spot, NULL) : tier_floor(proof, tier);
}

/* Whether a prop is so low that it stops the agent only from some sides, or only just. It then shuts no way round a
 * lock. */
static inline bool solid_is_marginal(const Proof *proof, const Solid *solid, int tier) {
    return solid->role == SOLID_BARRIER && solid->placement >= 0 && !solid->claim.structural &&
           solid->claim.top <= ground_height(proof, solid->claim.centre, tier) + proof->agent->step + 1e-4;
}

/* Whether a floor may be walked on within `slack` of a height. */
static inline bool floor_is_near(const Solid *floor, double height, double slack) {
    return floor->surface <= height + slack && floor->claim.top >= height - slack;
}

/* How far a floor is above that of a tier, at the least. */
static inline double floor_rise(const Proof *proof, const Solid *floor, int tier) {
    const double height = tier_floor(proof, tier);
    return min_of(max_of(height, floor->surface), floor->claim.top) - height;
}

/* Any two such floors are no more than a step apart. */
static inline bool floor_is_level(const Proof *proof, const Solid *floor, int tier) {
    return fabs(floor_rise(proof, floor, tier)) <= proof->agent->step / 2 + 1e-4;
}

/* A ramp has many heights. */
static inline Solid floor_of(const Entity *entity, Claim claim, bool is_tilted) {
    return (Solid){claim, -1, SOLID_FLOOR,
                   .surface = entity_has_flat_top(entity) && !is_tilted ? claim.top : claim.bottom};
}

static inline bool stage_lays_stairs(const Stage *stage) {
    return stage->rule->layer == LAYER_STRUCTURE && stage_has(stage, SITES_CLIMB);
}

/* sizes.c: what follows from a rule and the sizes of its pieces, whatever is drawn. None counts hand edits. */

/* Whether an entity of a stage is all within the claim that the veto and later props know of. */
bool strewi_claim_holds_entity(const Proof *proof, const Stage *stage, int entity);
/* Whether a stage cuts no way and places no goal out of reach. Its hosts must have been judged. */
bool strewi_stage_is_proven(const Proof *proof, const Stage *stage);
/* Whether every side that parts two lock regions is shut from end to end; with `everywhere`, every closed side. */
bool strewi_walls_are_whole(const Proof *proof, bool everywhere);
bool strewi_floors_are_whole(const Proof *proof);
/* Whether a stage may lay ground beyond the open cells. This does count hand edits. */
bool strewi_ground_may_jut(const Proof *proof, const Stage *stage);

/* solids.c */

/* What an entity is to the agent where a stage places it whole, doors aside. */
typedef enum { WHOLE_IS_NOTHING, WHOLE_IS_BARRIER, WHOLE_IS_GROUND } WholeRole;
WholeRole strewi_whole_role(const Proof *proof, const Stage *stage, int index);
/* Whether a stage places any such. */
bool strewi_stage_places(const Proof *proof, const Stage *stage, WholeRole role);

enum { MAX_ROW_SOLIDS = 4 };
/* What a row really puts in the agent's way or under its feet. Returns the count. */
int strewi_row_solids(const Proof *proof, const Points *points, int row, Solid *solids);
/* A start that is right on the entry is judged as that. */
static inline bool stage_starts_on_entry(const Stage *stage, const Entity *entity) {
    return stage->type == SITE_ENTRY && entity->is_start && all_are(stage->rule->variation.offset, 3, 0);
}
/* Whether a row is a goal itself, and one that is judged. */
bool strewi_row_is_goal(const Proof *proof, const Points *points, int row, Claim *claim);
/* The stretches of a claim that stop the agent on a town's terrain. Start `*next` at 0; it returns false after the
 * last. */
bool strewi_next_stretch(const Proof *proof, const Claim *claim, int *next, Claim *stretch);

/* doubts.c */

/* Whether an open cell needs no floor of a rule. */
bool strewi_plan_gives_floor(const Proof *proof, int cell);
/* Lists the stages that have solids or goals, and returns how far beyond an anchor the agent can meet one. */
double strewi_stages_with_solids(Proof *proof, Integers *stages);
/* Where all doors and goals are, and their stages. */
Regions strewi_regions_of_targets(Proof *proof, Integers *stages);

/* town.c */

bool strewi_is_steep(const Proof *proof, Vec2 spot);

/* Whether a lane is too steep somewhere. */
bool strewi_town_is_steep(const Proof *proof);
/* Adds the squares round a claim, unless they are there. */
void strewi_squares_add_round(Proof *proof, const Claim *claim);
/* The same along a line, which may also become a wall of the plan. */
void strewi_squares_add_along(Proof *proof, Vec2 from, Vec2 to, double width, bool is_wall);
/* Adds the squares along the streets, and the outlines of the blocks where those stand in for walls. */
void strewi_town_survey(Proof *proof);

/* gather.c */

Placement strewi_placement_of(const Proof *proof, const Points *points, int row);
void strewi_square_add(Proof *proof, int x, int z, int tier, int cell);
/* Lists a solid in each square of a tier that it comes near. Returns whether there were any. */
bool strewi_solid_add(Proof *proof, Solid solid, int tier);

/* The cell from which a goal is reached, or -1 in a town. The parts of a key belong to its cell. */
int strewi_goal_cell(const Proof *proof, const Points *points, int row, const Claim *claim);
void strewi_goal_add(Proof *proof, const Points *points, int row, const Claim *claim);

/* ground.c */

/* The floor near a square that is farthest from level, or NULL if all are level. */
const Solid *strewi_uneven_floor(const Proof *proof, const Square *square);
/* Where the ground of a square surely bears the agent, or with `is_lenient` where it may. */
Bitmap strewi_ground_find(const Proof *proof, const Square *square, bool is_lenient);

/* meshes.c */

/* Whether a placement is structure that has only been drawn as its box so far. */
bool strewi_mesh_may_differ(const Proof *proof, const Placement *placement);
void strewi_mesh_erase(const Proof *proof, const Placement *placement, const Square *square, Bitmap *bitmap);

/* patches.c: adds those of a square. */
void strewi_patches_find(const Proof *proof, int square, Graph *graph, Arena *scratch);

/* graph.c */

/* Of what is in the way at a node, or -1. */
static inline int node_standing(const Proof *proof, const Graph *graph, int node) {
    return node < graph->patches.count                        ? graph->patches.items[node].standing
           : node < graph->patches.count + proof->group_count ? -1
                                                              : STANDING_GROUND;
}

/* Sets `groups`. */
void strewi_groups_find(Proof *proof);
/* `alike` may be NULL, or a graph whose patches it takes over in the squares that have no changes. */
Graph strewi_graph_make(const Proof *proof, GraphKind kind, const bool *ajar, const Graph *alike);
/* Finds the cheapest way to each node that is not reached yet. */
void strewi_graph_search(const Proof *proof, Graph *graph, int start);

/* targets.c */

/* Adds the entry, which comes first, the exit, and the keys and doors of the locks. */
void strewi_targets_of_plan(Proof *proof);
/* Adds both fronts of the door on an open side, once. */
void strewi_targets_of_door(Proof *proof, int cell, int side);
/* The cheapest of the nodes from which the agent reaches a target, or -1. */
int strewi_target_cheapest(const Proof *proof, const Graph *graph, const Target *target);
/* The node nearest to a target, a free one if there is any within reach; or -1. */
int strewi_target_nearest(const Proof *proof, const Graph *graph, const Target *target);

/* bypass.c and cuts.c: as strewi_proof_judge. */

bool strewi_judge_locks(Verdict *verdict);
bool strewi_judge_cuts(Verdict *verdict);

/* verdict.c */

void strewi_yield(Verdict *verdict, const Placement *placement, WayFault fault);
/* Notes what an error is about. `stage` may be NULL. */
void strewi_verdict_point(Verdict *verdict, const Stage *stage, Vec2 spot, int tier);
/* Lets a placement that was changed by hand give way, if it belongs near a spot. Returns whether there was one. */
bool strewi_yield_edit_near(Verdict *verdict, Vec2 spot, int tier, WayFault fault);
/* As in `"crate" at 3,4`. */
const char *strewi_placement_text(const Proof *proof, const Placement *placement);
/* A cell, or with a side from 0, that. */
const char *strewi_cell_text(const Proof *proof, int cell, int side);
/* As in `x 12, z 3.5`. */
const char *strewi_spot_text(const Proof *proof, Vec2 spot);
/* The middle of the pixels of a patch. */
Vec2 strewi_patch_spot(const Proof *proof, const Patch *patch);

#endif

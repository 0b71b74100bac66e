/* All that a walk takes from a level: the triangles that the agent meets, and the places that it must get to. */
#ifndef STREW_TOOLS_WALK_SCENE_H
#define STREW_TOOLS_WALK_SCENE_H

#include "kit/model.h"
#include "tools/walk/recast.h"
#include "tools/walk/walk.h"

enum { TILE_VOXELS = 256 };

/* Voxels cannot tell a passage that is just wide enough from one that is just too narrow. So a slim agent, who gets
 * wherever the real one does, looks for the goals; and a stout one, who gets nowhere that the real one does not, looks
 * for ways round the locks. */
typedef enum { SLIM, STOUT, BUILD_COUNT } Build;

typedef enum {
    ROLE_NONE,
    ROLE_PROP,
    ROLE_STRUCTURE, /* nothing can be reached through it */
    ROLE_LEAF       /* what shuts a lock's doorway, and goes when that opens */
} Role;

/* A placement, or a stand-in. */
typedef struct {
    Matrix matrix;       /* into the world */
    const KitMesh *mesh; /* may be NULL */
    Box box;             /* before the matrix */
    const Rule *rule;    /* NULL for a stand-in */
    int entity;
    uint64_t key;
    int lock; /* the index of the lock whose door or key it is a part of, or -1 */
    Role role;
    bool is_goal; /* apart from any lock */
} Piece;

typedef enum {
    TARGET_START,
    TARGET_EXIT,
    TARGET_NEAR, /* the ground before a lock's door */
    TARGET_FAR,  /* and behind it */
    TARGET_KEY,
    TARGET_THING,
    TARGET_DOOR, /* of no lock */
    TARGET_CLIMB /* both ends of a ladder, or of a stair that has no model */
} TargetType;

typedef struct {
    TargetType type;
    int piece, lock; /* or -1 */
    int cell;        /* or -1 */
    Point position;
} Target;

/* A box from which a target is reached. With `reach`, the agent's middle must come so near it with no structure
 * between; with 0, the agent must stand in it. */
typedef struct {
    int target;
    Matrix frame; /* which does not scale */
    Box box;
    double reach;
    const Piece *piece; /* whose box it is, or NULL */
} Zone;

/* Some triangles of a piece. */
typedef struct {
    int piece, primitive, first, count;
} TriangleRun;

typedef struct {
    ARRAY(TriangleRun) runs;
    Integers zones;
} TileContents;

/* What the plan means the ways to be. A region is the cells behind one lock's door, and has the lock's index. */
enum { FIRST_REGION = -1, NO_REGION = -2 };
typedef struct {
    int *parents, *regions; /* for each cell; the parent is one step nearer the entry, or -1 */
    Integers order;         /* the locks that the plan joins to the entry, in an order in which they can be opened */
} Ways;

typedef struct {
    Arena *arena;
    const Ruleset *ruleset;
    const Plan *plan;
    const LevelLayout *layout;
    const Agent *agent;
    const Shape *terrain; /* of a town, or NULL */
    double lift;          /* of a grid's usual floor above its tier, if that is more than a step; or 0 */
    Ways ways;
    bool *trusted_stairs; /* for each, whether the agent climbs it without a model */
    ARRAY(Piece) pieces;
    ARRAY(Target) targets; /* the start, the exit, and three for each lock; then the rest */
    ARRAY(Zone) zones;

    Bounds town; /* its streets and blocks */
    Bounds bounds;
    Point corner; /* the lowest of the first tile's own voxels */
    VoxelGrid grid;
    int border, radius, radii[BUILD_COUNT]; /* in voxels; `radius` is the real agent's, rounded down */
    double max_rise;                        /* of a slope, in layers for each voxel */
    double min_level;                       /* the least upward part of a walkable triangle's normal */
    int columns, rows;                      /* of tiles */
    TileContents *tiles;
} Scene;

enum { START_TARGET, EXIT_TARGET };

static inline int lock_target(int lock, TargetType type) {
    return 3 * lock + (int)type;
}

/* The middle of a cell's floor. */
static inline Point scene_position(const Scene *scene, int cell) {
    Point point = layout_position(scene->layout, cell);
    return (Point){point.x, point.y + scene->lift, point.z};
}

static inline double dot_column(const Matrix *matrix, int column, Point direction) {
    const double *axis = matrix->columns[column];
    return axis[0] * direction.x + axis[1] * direction.y + axis[2] * direction.z;
}

static inline Point point_minus(Point a, Point b) {
    return (Point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Point point_between(Point a, Point b) {
    return (Point){(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
}

static inline Point matrix_point(const Matrix *matrix, Vector local) {
    const double(*axes)[3] = matrix->columns;
    return (Point){axes[0][0] * local.x + axes[1][0] * local.y + axes[2][0] * local.z + axes[3][0],
                   axes[0][1] * local.x + axes[1][1] * local.y + axes[2][1] * local.z + axes[3][1],
                   axes[0][2] * local.x + axes[1][2] * local.y + axes[2][2] * local.z + axes[3][2]};
}

static inline Matrix matrix_at(Point position) {
    return (Matrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {position.x, position.y, position.z}}};
}

static inline Vector box_corner(Box box, int corner) {
    return vector((corner & 1 ? box.max : box.min).x, (corner & 2 ? box.max : box.min).y,
                  (corner & 4 ? box.max : box.min).z);
}

static inline Point piece_corner(const Piece *piece, const KitPrimitive *primitive, int index) {
    const float *position = primitive->attributes[0].values + 3 * (size_t)primitive->indices[index];
    return matrix_point(&piece->matrix, vector(position[0], position[1], position[2]));
}

/* Twice the triangle's area, along its normal. */
static inline Point triangle_normal(const Point corners[3]) {
    Point a = point_minus(corners[1], corners[0]), b = point_minus(corners[2], corners[0]);
    return (Point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double point_dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline bool bounds_meet(Bounds a, Bounds b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.z <= b.max.z && b.min.z <= a.max.z;
}

/* pieces.c */

/* Sets `lift`, and adds the goals, the doors and the starts. */
void strewi_scene_add_sought(Scene *scene, const WalkRequest *request);
/* Adds the other solids within the scene's bounds. */
void strewi_scene_add_solids(Scene *scene, const WalkRequest *request);
/* The ground that a box covers. `heights` may be NULL. */
Bounds strewi_box_bounds(const Matrix *matrix, Box box, Range *heights);

/* stand_ins.c */

/* Adds the plan's own floors, walls, stairs and doors where the level has none of its own. */
void strewi_scene_add_stand_ins(Scene *scene);
bool strewi_stair_is_ladder(const LevelLayout *layout, const Stair *stair);
double strewi_town_ground(const Scene *scene, Vec2 spot);

/* targets.c */

void strewi_scene_add_targets(Scene *scene);
/* The middle of a lock's doorway, on the ground. +Z leads through it. */
Matrix strewi_doorway_frame(const Scene *scene, const Door *door);
/* The point of a zone's box that is nearest to another. */
Point strewi_zone_nearest(const Zone *zone, Point point);

/* ways.c */

void strewi_scene_find_ways(Scene *scene);
/* The cell of a point on or over its floor, or in a town the nearest junction; or -1. */
int strewi_scene_cell(const Scene *scene, Point point);
/* The open cell on whose floor a point lies, or the nearer end of the open street that it is on; or -1. */
int strewi_scene_floor_cell(const Scene *scene, Point point);

/* scene.c */

/* Returns false after an error, if the level is past the limits. */
bool strewi_scene_build(Scene *scene, Diagnostics *diagnostics, const WalkRequest *request);
/* The lowest corner of a tile, border included. */
Point strewi_tile_corner(const Scene *scene, int tile);

#endif

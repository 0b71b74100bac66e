/* The places that the agent must get to, and the ground from which each counts as reached. */
#include "base/pulse.h"
#include "tools/walk/scene.h"

enum { MAX_SUPPORTS = 8 };

typedef struct {
    Scene *scene;
    double reach;
    Buckets props; /* and the walls, which may cover the start or the exit */
} Builder;

Point strewi_zone_nearest(const Zone *zone, Point point) {
    Point offset = point_minus(point, matrix_point(&zone->frame, vector(0, 0, 0)));
    Vector local;
    for (int axis = 0; axis < 3; axis++)
        local.raw[axis] = (float)min_of(max_of(dot_column(&zone->frame, axis, offset), zone->box.min.raw[axis]),
                                        zone->box.max.raw[axis]);
    return matrix_point(&zone->frame, local);
}

static Zone zone_of(const Builder *builder, int target, const Piece *piece) {
    Zone zone = {target, piece->matrix, piece->box, builder->reach, piece};
    for (int axis = 0; axis < 3; axis++) {
        double *column = zone.frame.columns[axis];
        double scale = sqrt(column[0] * column[0] + column[1] * column[1] + column[2] * column[2]);
        for (int i = 0; i < 3 && scale > 0; i++)
            column[i] /= scale;
        zone.box.min.raw[axis] *= (float)scale;
        zone.box.max.raw[axis] *= (float)scale;
    }
    return zone;
}

static Point base_of(const Matrix *matrix, Box box) {
    Range heights;
    Bounds bounds = strewi_box_bounds(matrix, box, &heights);
    return (Point){(bounds.min.x + bounds.max.x) / 2, heights.min, (bounds.min.z + bounds.max.z) / 2};
}

/* A wall of the tier below only touches what stands above it. */
static bool covers(const Scene *scene, const Zone *wall, Point base) {
    Range heights;
    strewi_box_bounds(&wall->frame, wall->box, &heights);
    return heights.max > base.y + scene->agent->step;
}

/* Adds a zone, the prop that it stands on or in, the prop under that, and so on. */
static void add_with_supports(Builder *builder, Zone zone, int piece) {
    Scene *scene = builder->scene;
    int taken[MAX_SUPPORTS] = {piece}, count = 1, first = scene->zones.count;
    PUSH(scene->arena, scene->zones, zone);
    for (int next = first; next < scene->zones.count; next++) {
        Point base = base_of(&scene->zones.items[next].frame, scene->zones.items[next].box);
        BucketSearch search = buckets_search(&builder->props, bounds_around(vec2_of(base), 0));
        for (int prop; count < MAX_SUPPORTS && (prop = buckets_next(&search)) >= 0;) {
            Zone support = zone_of(builder, zone.target, &scene->pieces.items[prop]);
            Point nearest = strewi_zone_nearest(&support, base);
            bool supports = vec2_distance(vec2_of(nearest), vec2_of(base)) < scene->grid.voxel &&
                            fabs(nearest.y - base.y) < scene->agent->step;
            supports &=
                support.piece->role == ROLE_PROP || (zone.target <= EXIT_TARGET && covers(scene, &support, base));
            for (int i = 0; i < count; i++)
                supports &= taken[i] != prop;
            if (supports) {
                taken[count++] = prop;
                PUSH(scene->arena, scene->zones, support);
            }
            strewi_pulse(scene->arena, 8);
        }
    }
}

static void add_spot(Builder *builder, int target) {
    Matrix frame = matrix_at(builder->scene->targets.items[target].position);
    add_with_supports(builder, (Zone){target, frame, .reach = builder->reach}, -1);
}

static int add_target(Scene *scene, TargetType type, int lock, int cell) {
    PUSH(scene->arena, scene->targets, (Target){type, -1, lock, cell, scene_position(scene, cell)});
    return scene->targets.count - 1;
}

Matrix strewi_doorway_frame(const Scene *scene, const Door *door) {
    Point near = scene_position(scene, door->between[0]), far = scene_position(scene, door->between[1]);
    Point middle = point_between(near, far);
    double length = vec2_distance(vec2_of(near), vec2_of(far));
    double x = (far.x - near.x) / length, z = (far.z - near.z) / length;
    middle.y = scene->layout->junctions ? strewi_town_ground(scene, vec2_of(middle)) : middle.y;
    return (Matrix){{{z, 0, -x}, {0, 1, 0}, {x, 0, z}, {middle.x, middle.y, middle.z}}};
}

/* `depth` is how far the leaves stand out on either side of the doorway. */
static void add_door_zones(const Builder *builder, int lock, const Door *door, Range depth) {
    Scene *scene = builder->scene;
    const LevelLayout *layout = scene->layout;
    Matrix frame = strewi_doorway_frame(scene, door);
    double width = layout_way_width(layout, door->between[0], door->between[1]);
    float half = (float)max_of(width / 2 - scene->agent->radius, scene->grid.voxel);
    float rise = (float)(layout->junctions ? width + builder->reach : min_of(scene->agent->height, layout->height / 2));
    float near = (float)max_of(depth.min, -width / 4), far = (float)min_of(depth.max, width / 4);
    Box before = {vector(-half, -rise, near - (float)builder->reach), vector(half, rise, near)};
    Box behind = {vector(-half, -rise, far), vector(half, rise, far + (float)builder->reach)};
    /* Only its middle is surely behind a door. At its ends there may be strips behind walls. */
    if (layout->locks.items[lock].key >= 0)
        behind.min.x = -(behind.max.x = (float)min_of(half, width / 4));
    for (TargetType type = TARGET_NEAR; type <= TARGET_FAR; type++) {
        if (door == layout->locks.items[lock].doors.items)
            scene->targets.items[lock_target(lock, type)].position = matrix_point(&frame, vector(0, 0, 0));
        PUSH(scene->arena, scene->zones,
             (Zone){lock_target(lock, type), frame, type == TARGET_NEAR ? before : behind, .reach = 0});
    }
}

/* The frame of the doorway that is nearest to a leaf, among those of its lock. */
static Matrix frame_of_leaf(const Scene *scene, const Piece *piece) {
    Matrix nearest = piece->matrix;
    double least = INFINITY;
    EACH_DOOR (door, scene->layout->locks.items[piece->lock].doors) {
        Matrix frame = strewi_doorway_frame(scene, door);
        Point offset = point_minus(base_of(&piece->matrix, piece->box), matrix_point(&frame, vector(0, 0, 0)));
        nearest = point_dot(offset, offset) < least ? frame : nearest;
        least = min_of(least, point_dot(offset, offset));
    }
    return nearest;
}

static void measure_leaf(const Scene *scene, const Piece *piece, Range *depth) {
    Matrix frame = frame_of_leaf(scene, piece);
    for (int corner = 0; corner < 8; corner++) {
        Point point = matrix_point(&piece->matrix, box_corner(piece->box, corner));
        double onward = dot_column(&frame, 2, point_minus(point, matrix_point(&frame, vector(0, 0, 0))));
        *depth = (Range){min_of(depth->min, onward), max_of(depth->max, onward)};
    }
}

static void add_placed(Builder *builder, int index, Range *depths) {
    Scene *scene = builder->scene;
    const Piece *piece = &scene->pieces.items[index];
    const Entity *entity = &scene->ruleset->entities[piece->entity];
    Point base = base_of(&piece->matrix, piece->box);
    int cell = strewi_scene_cell(scene, base), target = -1;
    if (piece->role == ROLE_LEAF) {
        measure_leaf(scene, piece, &depths[piece->lock]);
        scene->targets.items[lock_target(piece->lock, TARGET_NEAR)].piece = index;
        scene->targets.items[lock_target(piece->lock, TARGET_FAR)].piece = index;
    } else if (piece->lock >= 0 && piece->rule->origin == ORIGIN_KEYS) {
        target = lock_target(piece->lock, TARGET_KEY);
    } else if (entity->is_start) {
        if (scene->targets.items[START_TARGET].piece < 0 || cell == scene->layout->entry)
            scene->targets.items[START_TARGET] = (Target){TARGET_START, index, -1, cell, base};
    } else if (piece->is_goal) {
        target = add_target(scene, entity->reachable ? TARGET_THING : TARGET_DOOR, -1, 0);
    }
    if (target < 0)
        return;
    Target *sought = &scene->targets.items[target];
    *sought = (Target){sought->type, index, sought->lock, cell, base};
    add_with_supports(builder, zone_of(builder, target, piece), index);
}

static void add_climb(Scene *scene, const Stair *stair) {
    int target = add_target(scene, TARGET_CLIMB, -1, stair->flight);
    /* The rim of a cell may lie behind an offset wall. */
    float half = (float)scene->layout->cell / 4;
    float rise = (float)min_of(scene->agent->height, scene->layout->height) / 2;
    Box box = {vector(-half, -rise, -half), vector(half, rise, half)};
    PUSH(scene->arena, scene->zones, (Zone){target, matrix_at(scene_position(scene, stair->flight)), box, .reach = 0});
    PUSH(scene->arena, scene->zones, (Zone){target, matrix_at(scene_position(scene, stair->well)), box, .reach = 0});
}

/* Of a wall rule, or a part of a room. */
static bool is_wall_piece(const Scene *scene, const Piece *piece) {
    return piece->role == ROLE_STRUCTURE && piece->rule && piece->entity < scene->ruleset->entity_count &&
           (piece->rule->is_wall || (piece->rule->origin == ORIGIN_ROOMS && !piece->rule->places[piece->entity] &&
                                     scene->ruleset->entities[piece->entity].level.size.y > scene->agent->step));
}

void strewi_scene_add_targets(Scene *scene) {
    const LevelLayout *layout = scene->layout;
    Builder builder = {scene, 2 * scene->agent->radius + scene->grid.voxel, {.arena = scene->arena}};
    strewi_buckets_reset(&builder.props, scene->bounds, 2 * builder.reach, scene->pieces.count + 1);
    for (int i = 0; i < scene->pieces.count; i++) {
        const Piece *piece = &scene->pieces.items[i];
        if (piece->role == ROLE_PROP || is_wall_piece(scene, piece))
            strewi_buckets_add(&builder.props, i, strewi_box_bounds(&piece->matrix, piece->box, NULL));
    }
    add_target(scene, TARGET_START, -1, layout->entry);
    add_target(scene, TARGET_EXIT, -1, layout->exit >= 0 ? layout->exit : layout->entry);
    for (int i = 0; i < layout->locks.count; i++) {
        const Lock *lock = &layout->locks.items[i];
        const int *between = lock->doors.items->between;
        add_target(scene, TARGET_NEAR, i, between[0]);
        add_target(scene, TARGET_FAR, i, between[1]);
        add_target(scene, TARGET_KEY, i, lock->key >= 0 ? lock->key : between[1]);
    }
    Range *depths = ALLOCATE(scene->arena, Range, layout->locks.count);
    for (int i = 0; i < scene->pieces.count; i++)
        if (scene->pieces.items[i].rule && scene->pieces.items[i].entity < scene->ruleset->entity_count)
            add_placed(&builder, i, depths);
    add_spot(&builder, START_TARGET);
    add_spot(&builder, EXIT_TARGET);
    for (int lock = 0; lock < layout->locks.count; lock++) {
        EACH_DOOR (door, layout->locks.items[lock].doors)
            add_door_zones(&builder, lock, door, depths[lock]);
        if (scene->targets.items[lock_target(lock, TARGET_KEY)].piece < 0)
            add_spot(&builder, lock_target(lock, TARGET_KEY));
    }
    for (int i = 0; i < layout->stairs.count; i++)
        if (scene->trusted_stairs[i])
            add_climb(scene, &layout->stairs.items[i]);
}

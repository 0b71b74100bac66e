/* Lines off the grid, and the runs along the sides of a shape. */
#include "lib/sites/runs.h"

Course strewi_course_make(Arena *arena, const Spot *points, int count, bool reversed) {
    Course course = {.points = ALLOCATE(arena, Spot, count),
                     .distances = ALLOCATE(arena, double, count),
                     .count = count,
                     .corners = {-1, -1},
                     .block = -1,
                     .cell = -1,
                     .behind = -1};
    for (int i = 0; i < count; i++) {
        course.points[i] = points[reversed ? count - 1 - i : i];
        course.distances[i] = i ? course.distances[i - 1] + spot_distance(course.points[i - 1], course.points[i]) : 0;
    }
    return course;
}

int strewi_course_edge(const Course *course, double distance) {
    int first = 0, last = course->count - 1;
    while (last - first > 1) {
        int middle = (first + last) / 2;
        *(course->distances[middle] <= distance ? &first : &last) = middle;
    }
    return first;
}

Spot strewi_course_at(const Course *course, double distance) {
    int first = strewi_course_edge(course, distance), last = first + 1;
    double length = course->distances[last] - course->distances[first],
           share = length > 0 ? (distance - course->distances[first]) / length : 0;
    Spot from = course->points[first], to = course->points[last];
    return (Spot){from.x + (to.x - from.x) * share, from.z + (to.z - from.z) * share};
}

Quaternion strewi_rotation_along(Spot from, Spot to) {
    /* Half-way between +X and the direction, which needs no angle. */
    double length = spot_distance(from, to), w = length + (to.x - from.x), y = from.z - to.z,
           norm = sqrt(w * w + y * y);
    return norm > 1e-7 * length ? (Quaternion){0, (float)(y / norm), 0, (float)(w / norm)}
                                : quaternion_from_turns(length > 0 ? 2 : 0);
}

double strewi_wall_ground(const Stage *stage, double level_ground, Spot spot) {
    return stands_level(stage) ? level_ground : stage->shape->level + strewi_terrain_height(stage->terrain, spot, NULL);
}

/* The corner that the side from a point runs to; the point itself if there is no other. */
static int next_corner(const Outline *outline, int point) {
    int next = (point + 1) % outline->count;
    while (next != point && !strewi_outline_has_corner(outline, next))
        next = (next + 1) % outline->count;
    return next;
}

int strewi_side_before(const Outline *outline, int point) {
    int before = point;
    do
        before = (before + outline->count - 1) % outline->count;
    while (before != point && !strewi_outline_has_corner(outline, before));
    return before;
}

bool strewi_side_starts(const Outline *outline, int point) {
    return strewi_outline_has_corner(outline, point) ? outline->closed || point < outline->count - 1
                                                     : point == 0 && next_corner(outline, 0) == 0;
}

Course strewi_side_course(Arena *arena, const Shape *shape, const Outline *outline, int side) {
    bool reversed = shape->type == SHAPE_POLYGON && !outline->inside_on_left;
    int end = next_corner(outline, side), count = (end - side - 1 + outline->count) % outline->count + 2;
    Spot *points = ALLOCATE(arena, Spot, count);
    for (int i = 0; i < count; i++)
        points[i] = outline->points[(side + i) % outline->count];
    Course course = strewi_course_make(arena, points, count, reversed);
    if (strewi_outline_has_corner(outline, side)) {
        course.corners[reversed] = side;
        course.corners[!reversed] = end;
    }
    return course;
}

/* Whether a block between streets fronts junctions on both sides of a lock. */
static bool borders_regions(const Plan *plan, const Shape *shape, int piece) {
    int first = -1;
    for (int i = piece; i >= 0; i = shape->outlines.items[i].next - 1)
        for (int j = 0; j < shape->outlines.items[i].count; j++) {
            int cell = strewi_plan_cell_at(plan, shape->outlines.items[i].points[j], 0);
            first = first < 0 ? cell : first;
            if (parts_regions(plan, first, cell))
                return true;
        }
    return false;
}

void strewi_shape_runs(Cook *cook, const Stage *stage, Runs *runs) {
    const Shape *shape = stage->shape;
    for (int i = 0, first = 0; i < shape->outlines.count; first += shape->outlines.items[i++].count) {
        const Outline *outline = &shape->outlines.items[i];
        int piece = shape->type == SHAPE_POLYGON ? outline->piece : i;
        double ground = strewi_block_ground(shape, piece, stage->terrain);
        bool is_sealed = cook->plan.region_of && stage->rule->shape == cook->ruleset->blocks_shape &&
                         borders_regions(&cook->plan, shape, piece);
        for (int side = 0; side < outline->count; side++) {
            Address address = {stage->rule->shape, first + side, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0};
            if (!strewi_side_starts(outline, side) ||
                (stage->is_wall && table_get(&cook->walls->taken_courses, site_id(cook, address, SITE_WALL)) >= 0))
                continue;
            Course course = strewi_side_course(cook->arena, shape, outline, side);
            course.address = address;
            course.outline = i;
            course.is_sealed = is_sealed;
            course.block = cook->first_blocks[stage->rule->shape] + piece;
            course.ground = ground;
            course.cell = strewi_plan_cell_at(&cook->plan, strewi_course_at(&course, course_length(&course) / 2), 0);
            PUSH(cook->arena, runs->courses, course);
            strewi_run_offer(cook, stage, runs, (Run){.x = runs->courses.count - 1}, true);
        }
    }
}

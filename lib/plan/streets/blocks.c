/* The blocks of a town are its ground less its streets. Both are made of simple overlapping loops and merged, so no
 * angle, dead end or narrow gap can give an outline that crosses itself. */
#include "lib/plan/streets/streets.h"

/* Between the buildings of one block: outlines may not touch. */
#define PARTY_GAP 0.002

typedef struct {
    const Plan *plan;
    const Streets *streets;
    Arena *scratch;
} Town;

static Vec2 junction_at(const Town *town, int cell) {
    return vec2_of(town->plan->grid.junctions[cell]);
}

static Vec2 heading(const Town *town, int cell, int side) {
    return vec2_direction(junction_at(town, cell), junction_at(town, plan_beside(town->plan, cell, side)));
}

/* Of the `sides`, the next to the left of `side`, or itself; and the degrees from one to the other. */
static int next_side(const Town *town, int cell, unsigned sides, int side, double *degrees) {
    int next = side;
    *degrees = 360;
    for (int other = 0; other < town->plan->grid.side_count; other++) {
        if (other == side || !(sides >> other & 1))
            continue;
        Vec2 from = heading(town, cell, side), to = heading(town, cell, other);
        double angle = yaw_towards(vec2_dot(vec2_left(from), to), vec2_dot(from, to));
        angle += angle <= 0 ? 360 : 0;
        next = angle < *degrees ? other : next;
        *degrees = min_of(angle, *degrees);
    }
    return next;
}

/* The outside of a bend or dead end: mitred, and cut square where a mitre would reach far. */
static void add_joint(const Town *town, Segments *loops, Vec2 centre, Vec2 first, Vec2 second, double degrees,
                      double reach, bool hole) {
    Vec2 start = vec2_plus(centre, vec2_left(first), reach), end = vec2_plus(centre, vec2_left(second), -reach);
    bool cut = degrees > 300;
    double sine, cosine;
    sine_and_cosine((degrees - 180) / (cut ? 4 : 2), &sine, &cosine);
    Vec2 tip = vec2_plus(start, first, -reach * sine / cosine);
    const Vec2 points[5] = {centre, start, tip, cut ? vec2_plus(end, second, -reach * sine / cosine) : tip, end};
    strewi_edges_add_loop(town->scratch, loops, points, COUNT_OF(points), hole);
}

/* From the middle of a street to its blocks. */
static double reach_of(const Town *town, int cell, int side) {
    return layout_street_width(&town->plan->grid, cell, side) / 2 + town->streets->setback;
}

/* Of the `sides`, those whose streets are at least as wide as that on `side`. */
static unsigned sides_as_wide(const Town *town, int cell, unsigned sides, int side) {
    for (unsigned others = sides; others; others &= others - 1)
        if (reach_of(town, cell, lowest_way(others)) < reach_of(town, cell, side))
            sides ^= 1U << lowest_way(others);
    return sides;
}

/* Adds the streets on the given sides of each junction, out to `beyond` their blocks. A street knows nothing of
 * narrower ones, so where it meets only those it has a dead end. */
static void add_streets(const Town *town, Segments *loops, const uint16_t *sides, double beyond, bool hole) {
    for (int cell = 0; cell < town->plan->grid.cell_count; cell++)
        for (unsigned left = sides[cell]; left; left &= left - 1) {
            const int side = lowest_way(left), other = plan_beside(town->plan, cell, side);
            const double reach = reach_of(town, cell, side) + beyond;
            if (other > cell)
                strewi_edges_add_band(town->scratch, loops,
                                      (Segment){junction_at(town, cell), junction_at(town, other)}, reach, hole);
            double degrees;
            int next = next_side(town, cell, sides_as_wide(town, cell, sides[cell], side), side, &degrees);
            if (degrees > 180)
                add_joint(town, loops, junction_at(town, cell), heading(town, cell, side), heading(town, cell, next),
                          degrees, reach, hole);
        }
}

/* Adds each face that the streets on `sides` enclose; or, as holes, only the squares, which lie within one room. A walk
 * that always takes the next street to the left goes round a face with it on the right. */
static void add_faces(const Town *town, Segments *loops, const uint16_t *sides, bool squares) {
    const Plan *plan = town->plan;
    uint16_t *walked = ALLOCATE(town->scratch, uint16_t, plan->grid.cell_count);
    Vec2List face = {0};
    for (int start = 0; start < plan->grid.side_count * plan->grid.cell_count; start++) {
        int cell = start / plan->grid.side_count, side = start % plan->grid.side_count, room = plan_room(plan, cell);
        for (face.count = 0; (sides[cell] & ~walked[cell]) >> side & 1;) {
            walked[cell] |= (uint16_t)(1 << side);
            PUSH(town->scratch, face, junction_at(town, cell));
            int other = plan_beside(plan, cell, side);
            side = next_side(town, other, sides[other], strewi_plan_way(plan, other, cell), &(double){0});
            cell = other;
            room = plan_room(plan, cell) == room ? room : -1;
        }
        if (strewi_outline_area(&(Outline){.points = face.items, .count = face.count}) > 1e-3 &&
            (!squares || room >= 0))
            strewi_edges_add_loop(town->scratch, loops, face.items, face.count, squares);
    }
}

/* A generated town stands on its whole lattice, open or not. */
static const uint16_t *ground_sides(const Town *town) {
    const LevelLayout *grid = &town->plan->grid;
    uint16_t *sides = ALLOCATE(town->scratch, uint16_t, grid->cell_count);
    for (int cell = 0; cell < grid->cell_count; cell++)
        for (int side = 0; side < grid->side_count && grid->cells[cell]; side++) {
            int other = layout_link(grid, cell, side);
            sides[cell] |= (uint16_t)((other >= 0 && grid->cells[other]) << side);
        }
    return sides;
}

static const uint16_t *open_sides(const Town *town) {
    uint16_t *sides = ALLOCATE(town->scratch, uint16_t, town->plan->grid.cell_count);
    for (int cell = 0; cell < town->plan->grid.cell_count; cell++)
        sides[cell] = (uint16_t)plan_sides(town->plan, cell);
    return sides;
}

/* Cuts along every so many lines of the lattice, and on outwards through the outer ring. */
static void add_party_lines(const Town *town, Segments *loops, const uint16_t *ground, double beyond) {
    const LevelLayout *grid = &town->plan->grid;
    const int *lot = town->streets->maze.layout.lot;
    for (int i = 0; lot[0] && i < 4 * grid->cell_count; i++) {
        int cell = i / 4, side = i % 4;
        Cell at = layout_cell(grid, cell);
        bool linked = ground[cell] >> side & 1;
        if (!grid->cells[cell] || grid->cells[cell] >> side & 1 || (step_x(side) ? at.z % lot[1] : at.x % lot[0]) ||
            (linked && layout_link(grid, cell, side) < cell))
            continue;
        Vec2 from = junction_at(town, cell);
        Vec2 to = linked ? junction_at(town, layout_link(grid, cell, side))
                         : vec2_plus(from, (Vec2){step_x(side), step_z(side)}, beyond);
        strewi_edges_add_band(town->scratch, loops, (Segment){from, to}, PARTY_GAP / 2, true);
    }
}

/* Drops the splinters that are left where streets pass close by each other. */
static void keep_buildable(Arena *arena, const Shape *merged, double thinnest, Shape *blocks) {
    bool *kept = ALLOCATE(arena, bool, merged->outlines.count);
    for (int i = 0; i < merged->outlines.count; i++) {
        const Outline *outline = &merged->outlines.items[i];
        kept[i] = 2 * fabs(strewi_outline_area(outline)) > thinnest * strewi_outline_length(outline);
    }
    for (int i = 0; i < merged->outlines.count; i++) {
        Outline outline = merged->outlines.items[i];
        if (!kept[outline.piece])
            continue;
        outline.points = strewi_copy(arena, outline.points, (size_t)outline.count * sizeof(Vec2));
        PUSH(arena, blocks->outlines, outline);
    }
    strewi_shape_finish(arena, blocks, &(Vec2){0, 0});
}

static void make_blocks(const Town *town, Shape *blocks) {
    const Streets *streets = town->streets;
    const uint16_t *ground = ground_sides(town), *open = open_sides(town);
    double reach = town->plan->grid.street_width / 2 + streets->setback;
    Segments loops = {0};
    add_faces(town, &loops, ground, false);
    if (streets->outer > 0)
        add_streets(town, &loops, ground, streets->outer, false);
    Shape merged = {0};
    strewi_shape_merge(town->scratch, &loops, &merged);
    loops.count = 0;
    for (int i = 0; i < merged.outlines.count; i++)
        strewi_edges_add_loop(town->scratch, &loops, merged.outlines.items[i].points, merged.outlines.items[i].count,
                              merged.outlines.items[i].piece != i);
    add_streets(town, &loops, open, 0, true);
    add_faces(town, &loops, open, true);
    add_party_lines(town, &loops, ground, 2 * (reach + streets->outer));
    strewi_shape_merge(town->scratch, &loops, &merged);
    keep_buildable(town->plan->arena, &merged, town->plan->narrowest_street / 20, blocks);
}

static void make_streets(const Town *town, Shape *shape) {
    const Plan *plan = town->plan;
    const LevelLayout *grid = &plan->grid;
    shape->width = grid->street_width;
    for (int cell = 0; cell < grid->cell_count; cell++)
        for (int side = 0; side < grid->side_count; side++) {
            if (layout_street(grid, cell, side) < cell)
                continue;
            const Vec2 ends[2] = {junction_at(town, cell), junction_at(town, layout_street(grid, cell, side))};
            PUSH(plan->arena, shape->outlines,
                 (Outline){.points = strewi_copy(plan->arena, ends, sizeof ends),
                           .count = 2,
                           .width = grid->widths ? layout_street_width(grid, cell, side) : 0});
        }
    strewi_shape_finish(plan->arena, shape, &(Vec2){0, 0});
}

/* Points may lie a hair apart, so each is known by its place and by where its edge heads. Where those agree too, one
 * edge is a splinter in line with the next, and it takes another name. */
void strewi_streets_name_points(Arena *arena, Shape *shape) {
    for (int i = 0; i < shape->outlines.count; i++)
        shape->point_count += shape->outlines.items[i].count;
    uint64_t *ids = shape->point_ids = ALLOCATE(arena, uint64_t, shape->point_count);
    Arena *scratch = strewi_arena_create(arena);
    double *lengths = ALLOCATE(scratch, double, shape->point_count);
    Table named = {0};
    for (int i = 0, point = 0; i < shape->outlines.count; i++)
        for (int j = 0; j < shape->outlines.items[i].count; j++, point++) {
            Segment edge = outline_edge(&shape->outlines.items[i], j);
            uint64_t id = ids[point] = hash_join(vec2_hash(edge.from), vec2_hash(vec2_direction(edge.from, edge.to)));
            lengths[point] = vec2_distance(edge.from, edge.to);
            /* No wall is laid on so short an edge. */
            if (lengths[point] < 1e-3)
                continue;
            int other = table_get(&named, id), shorter = other >= 0 && lengths[other] < lengths[point] ? other : point;
            if (other >= 0)
                ids[shorter] = hash_number(hash_join(id, (uint64_t)j), lengths[shorter]);
            if (other < 0 || shorter == other)
                strewi_table_set(scratch, &named, id, point);
        }
    strewi_arena_destroy(scratch);
}

void strewi_streets_from_junctions(Plan *plan) {
    Town town = {plan, (const Streets *)plan->ruleset->layout, strewi_arena_create(plan->arena)};
    strewi_streets_turn_rooms(plan);
    make_streets(&town, &plan->shapes[plan->ruleset->streets_shape]);
    make_blocks(&town, &plan->shapes[plan->ruleset->blocks_shape]);
    strewi_streets_name_points(plan->arena, &plan->shapes[plan->ruleset->streets_shape]);
    strewi_streets_name_points(plan->arena, &plan->shapes[plan->ruleset->blocks_shape]);
    strewi_arena_destroy(town.scratch);
}

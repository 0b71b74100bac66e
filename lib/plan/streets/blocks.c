/* The blocks of a town are its ground less its streets. Both are made of simple overlapping loops and merged, so no
 * angle, dead end or narrow gap can give an outline that crosses itself. */
#include "geometry/merge/merge.h"
#include "lib/plan/streets/streets.h"

/* Between the buildings of one block: outlines may not touch. */
#define PARTY_GAP 0.002
/* Metres. A street this long may make the lattice of a merge coarser, even where it is buried. */
#define LONG_STREET 4000

typedef struct {
    const Plan *plan;
    const Streets *streets;
    Arena *scratch;
} Town;

static Vec2 junction_at(const Town *town, int cell) {
    return vec2_of(town->plan->grid.junctions[cell]);
}

static double bearing_of(const Town *town, int cell, int side) {
    const Vec2 from = junction_at(town, cell), to = junction_at(town, plan_beside(town->plan, cell, side));
    return vec2_bearing((Vec2){to.x - from.x, to.z - from.z});
}

/* Of the `sides`, the next to the left of `side`, or itself. */
static int next_side(const Town *town, int cell, unsigned sides, int side) {
    const double own = bearing_of(town, cell, side);
    double least = INFINITY;
    int next = side;
    for (unsigned others = sides & ~(1U << side); others; others &= others - 1) {
        double turn = bearing_of(town, cell, lowest_way(others)) - own;
        turn += turn <= 0 ? 4 : 0;
        next = turn < least ? lowest_way(others) : next;
        least = min_of(turn, least);
    }
    return next;
}

/* The junction beyond a closed side of the lattice; or where there is none, the spot so far that way. */
static Vec2 party_line_end(const Town *town, int cell, int side, double beyond) {
    const int other = plan_beside(town->plan, cell, side);
    return other >= 0 && town->plan->grid.cells[other]
               ? junction_at(town, other)
               : vec2_plus(junction_at(town, cell), (Vec2){step_x(side), step_z(side)}, beyond);
}

/* Adds the streets on the given `sides` of each junction: all their joints, and those of them that are `shown`. They
 * reach to their blocks, or with `reach` that far. */
static void add_streets(const Town *town, const Stroker *stroker, const uint16_t *sides, const uint16_t *shown,
                        double reach) {
    const Plan *plan = town->plan;
    const int side_count = plan->grid.side_count;
    int *lines = ALLOCATE(town->scratch, int, (int64_t)plan->grid.cell_count *side_count);
    for (int cell = 0; cell < plan->grid.cell_count; cell++) {
        Spoke spokes[MAX_SIDES];
        int count = 0;
        for (unsigned left = sides[cell]; left; left &= left - 1) {
            const int side = lowest_way(left), other = plan_beside(plan, cell, side);
            Spoke *spoke = &spokes[count++];
            *spoke = (Spoke){junction_at(town, other),
                             reach > 0 ? reach : layout_street_width(&plan->grid, cell, side) / 2 + plan->setback, -1,
                             .in = -1};
            if (!(shown[cell] >> side & 1))
                continue;
            int *line = &lines[other > cell ? cell * side_count + side
                                            : other * side_count + strewi_plan_way(plan, other, cell)];
            if (other > cell)
                *line = strewi_stroke_line(stroker, (Segment){junction_at(town, cell), spoke->to}, spoke->reach);
            spoke->out = *line + (other < cell);
            spoke->in = *line + (other > cell);
        }
        /* A party line may pass a hair from a corner, so none is trimmed where one could run. */
        for (int side = 0; reach == 0 && town->streets->maze.layout.lot[0] && count && side < 4; side++)
            if (!(sides[cell] >> side & 1))
                spokes[count++] = (Spoke){party_line_end(town, cell, side, 1), 0, -1, .in = -1};
        strewi_stroke_join(stroker, junction_at(town, cell), spokes, count);
    }
}

/* A walk that always takes the next street to the left goes round a face with it on the right. */
typedef struct {
    const uint16_t *sides;
    uint16_t *walked;
    int start;
    ARRAY(Side) streets; /* of the face */
    Vec2List corners;
    bool is_enclosed;
} FaceWalk;

static FaceWalk begin_faces(const Town *town, const uint16_t *sides) {
    return (FaceWalk){sides, ALLOCATE(town->scratch, uint16_t, town->plan->grid.cell_count), .start = 0};
}

static bool next_face(const Town *town, FaceWalk *walk) {
    const Plan *plan = town->plan;
    while (walk->start < plan->grid.cell_count && walk->sides[walk->start] == walk->walked[walk->start])
        walk->start++;
    if (walk->start == plan->grid.cell_count)
        return false;
    int cell = walk->start, side = lowest_way((unsigned)(walk->sides[cell] ^ walk->walked[cell]));
    for (walk->streets.count = walk->corners.count = 0; !(walk->walked[cell] >> side & 1);) {
        walk->walked[cell] |= (uint16_t)(1 << side);
        PUSH(town->scratch, walk->streets, (Side){cell, side});
        PUSH(town->scratch, walk->corners, junction_at(town, cell));
        const int other = plan_beside(plan, cell, side);
        side = next_side(town, other, walk->sides[other], strewi_plan_way(plan, other, cell));
        cell = other;
    }
    walk->is_enclosed =
        strewi_outline_area(&(Outline){.points = walk->corners.items, .count = walk->corners.count}) > 1e-3;
    return true;
}

/* All the enclosed faces together are the outer ones turned inside out. Only their streets show in the ring. */
static Outlines make_ground(const Town *town, const uint16_t *sides) {
    const Plan *plan = town->plan;
    uint16_t *shown = ALLOCATE(town->scratch, uint16_t, plan->grid.cell_count);
    Segments loops = {0};
    for (FaceWalk walk = begin_faces(town, sides); next_face(town, &walk);)
        for (int i = 0; i < walk.streets.count; i++) {
            const Side street = walk.streets.items[i];
            const int other = plan_beside(plan, street.cell, street.direction);
            if (!walk.is_enclosed)
                PUSH(town->scratch, loops, (Segment){junction_at(town, other), walk.corners.items[i]});
            else if (vec2_distance(junction_at(town, other), walk.corners.items[i]) < LONG_STREET)
                continue;
            shown[street.cell] |= (uint16_t)(1 << street.direction);
            shown[other] |= (uint16_t)(1 << strewi_plan_way(plan, other, street.cell));
        }
    Trims trims = {0};
    if (town->streets->outer > 0)
        add_streets(town, &(Stroker){town->scratch, &loops, &trims, true}, sides, shown,
                    plan->grid.street_width / 2 + plan->setback + town->streets->outer);
    Outlines ground = {0};
    strewi_loops_fill_trimmed(town->scratch, &loops, &trims, &ground);
    return ground;
}

/* Adds, as holes, the faces that lie within one room. */
static void add_squares(const Town *town, Segments *loops, const uint16_t *open) {
    for (FaceWalk walk = begin_faces(town, open); town->plan->rooms.count && next_face(town, &walk);) {
        int room = plan_room(town->plan, walk.start);
        for (int i = 0; i < walk.streets.count; i++)
            room = plan_room(town->plan, walk.streets.items[i].cell) == room ? room : -1;
        if (walk.is_enclosed && room >= 0)
            strewi_edges_add_loop(town->scratch, loops, walk.corners.items, walk.corners.count, true);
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
        strewi_edges_add_band(town->scratch, loops,
                              (Segment){junction_at(town, cell), party_line_end(town, cell, side, beyond)},
                              PARTY_GAP / 2, true);
    }
}

static bool is_buildable(const Outline *outline, double thinnest) {
    return 2 * fabs(strewi_outline_area(outline)) > thinnest * strewi_outline_length(outline);
}

/* Drops the splinters that are left where streets pass close by each other, and any holes in them. */
static void keep_buildable(const Town *town, Outlines merged, Shape *blocks) {
    const double thinnest = town->plan->narrowest_street / 20;
    Arena *arena = town->plan->arena;
    bool has_splinters = false;
    for (int i = 0; i < merged.count; i++) {
        merged.items[i].piece = i;
        has_splinters |= !is_buildable(&merged.items[i], thinnest);
    }
    if (has_splinters)
        strewi_outlines_nest(town->scratch, merged.items, merged.count);
    for (int i = 0; i < merged.count; i++) {
        Outline outline = merged.items[i];
        if (has_splinters && !is_buildable(&merged.items[outline.piece], thinnest))
            continue;
        outline.points = strewi_copy(arena, outline.points, (size_t)outline.count * sizeof(Vec2));
        PUSH(arena, blocks->outlines, outline);
    }
    strewi_shape_finish_merged(arena, blocks);
}

static void make_blocks(const Town *town, Shape *blocks) {
    const uint16_t *ground = ground_sides(town), *open = open_sides(town);
    Segments loops = {0};
    Trims trims = {0};
    add_streets(town, &(Stroker){town->scratch, &loops, &trims, true}, open, open, 0);
    /* The streets count against the ground. */
    for (int i = 0; i < loops.count; i++)
        loops.items[i] = (Segment){loops.items[i].to, loops.items[i].from};
    for (int i = 0; i < trims.count; i++)
        trims.items[i] = (Trim){trims.items[i].out, trims.items[i].in};
    const Outlines rims = make_ground(town, ground);
    for (int i = 0; i < rims.count; i++)
        for (int j = 0; j < rims.items[i].count; j++)
            PUSH(town->scratch, loops, outline_edge(&rims.items[i], j));
    add_squares(town, &loops, open);
    add_party_lines(town, &loops, ground,
                    2 * (town->plan->grid.street_width / 2 + town->plan->setback + town->streets->outer));
    Outlines merged = {0};
    strewi_loops_fill_trimmed(town->scratch, &loops, &trims, &merged);
    keep_buildable(town, merged, blocks);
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

/* The smooth outline of caves. As in marching squares, each side on the boundary has a point on the line from its
 * cell's centre to the next. It slides there to where the outline is straightest, but never into the agent's lane or
 * past its own part of the rock, and then the corners are cut (Chaikin, 1974). So the outline closes no way and joins
 * no cells that the plan parts, however they lie. Tracing a blurred field would promise neither. */
#include "geometry/plane.h"
#include "lib/plan/cave/cave.h"

enum { SMOOTHING_PASSES = 3, MOST_POINTS_IN_A_RUN = 12 };

/* Shares of a cell. */
#define WALL_ROOM 0.16    /* beside the agent's lane, for the thickness of walls and for their chords */
#define CONFINED 0.47     /* from the centre, for a point that must stay in its cell */
#define UNDERCUT 0.74     /* the same for one that may go into the rock */
#define NOSE_RADIUS 0.1   /* round a corner that may not be cut */
#define JAMB_INSET 0.0005 /* at a doorway, where two outlines would otherwise touch */
#define MOST_SAG 0.05     /* of a run against its chord */

/* In cells. The point is `reach` along `ray` from `centre`. One that is fixed has no ray. */
typedef struct {
    Vec2 centre, ray;
    double reach, least, most, drawn;
    uint64_t id;
    uint8_t marks;
    bool is_fixed, is_confined;
} Slider;

typedef struct {
    Plan *plan;
    Arena *scratch;
    Shape *shape;
    uint64_t channel;
    double clearance;
    bool undercuts;
    uint8_t *traced; /* for each cell of the tier, its sides */
    int first_cell;
    ARRAY(Slider) sliders;
    ARRAY(Vec2) spots;
    ARRAY(uint64_t) ids;
    ARRAY(uint8_t) marks;
} Tracer;

static bool is_boundary(const Plan *plan, int cell, int side) {
    return !(plan->grid.cells[cell] >> side & 1) || !plan_is_cave(plan, plan_through(plan, cell, side));
}

static bool is_doorway(const Plan *plan, int cell, int side) {
    return plan->grid.cells[cell] >> side & 1 || plan_has_front_door(plan, cell, side);
}

static Vec2 slider_spot(const Slider *slider) {
    return vec2_plus(slider->centre, slider->ray, slider->reach);
}

static bool may_undercut(const Tracer *tracer, int cell, int side) {
    const Plan *plan = tracer->plan;
    const int rock = tracer->undercuts ? plan_beside(plan, cell, side) : -1;
    return rock >= 0 && !plan_is_open(plan, rock) && plan->caves[rock] & CAVE_REGION &&
           !(plan->doors && plan->doors[cell]);
}

static uint64_t point_id(Cell at, int side, int index) {
    return hash_pair(hash_pair((uint64_t)at.tier, at.x, at.z), side, index);
}

/* A point `out` from a cell's centre towards a side, and `along` that side, clockwise. */
static void add_fixed(Tracer *tracer, Cell at, int side, double out, double along, int marks) {
    const int ahead = (side + 1) & 3;
    PUSH(tracer->scratch, tracer->sliders,
         (Slider){{at.x + 0.5 + step_x(side) * out + step_x(ahead) * along,
                   at.z + 0.5 + step_z(side) * out + step_z(ahead) * along},
                  .id = point_id(at, side, (int)(along * 10000)),
                  .marks = (uint8_t)marks,
                  .is_fixed = true,
                  .is_confined = true});
}

/* `end` is -1 for the start of the side, and 1 for its end. */
static void add_jamb(Tracer *tracer, Cell at, int side, int end, bool starts_opening) {
    add_fixed(tracer, at, side, 0.5 - JAMB_INSET, end * (0.5 - JAMB_INSET),
              POINT_IS_CORNER | (starts_opening ? POINT_STARTS_OPENING : 0));
}

/* Round what juts out at the end of a side. */
static void add_nose(Tracer *tracer, Cell at, int side) {
    const double radius = min_of(NOSE_RADIUS, max_of(0.5 - tracer->clearance, 0.5 - CONFINED));
    add_fixed(tracer, at, side, 0.5 - 0.38 * radius, 0.5 - 0.92 * radius, 0);
    add_fixed(tracer, at, side, 0.5 - 0.92 * radius, 0.5 - 0.38 * radius, 0);
}

static void add_wall(Tracer *tracer, int cell, Cell at, int side) {
    const bool is_confined = !may_undercut(tracer, cell, side);
    /* Across a cell's corner, the outline is nearer the centre than its points are. */
    const unsigned flanks = side & 1 ? OPEN_NORTH | OPEN_SOUTH : OPEN_EAST | OPEN_WEST;
    const double least = tracer->clearance * ((tracer->plan->grid.cells[cell] & flanks) == flanks ? 1 : 1.42);
    const double most = is_confined ? CONFINED : UNDERCUT;
    const double draw = unit_of(hash_pair(tracer->channel + (uint64_t)side, at.x, at.z));
    PUSH(tracer->scratch, tracer->sliders,
         (Slider){{at.x + 0.5, at.z + 0.5},
                  {step_x(side), step_z(side)},
                  CONFINED,
                  min_of(least, CONFINED),
                  most,
                  tracer->clearance + (most - tracer->clearance) * draw,
                  point_id(at, side, 0),
                  .is_confined = is_confined});
}

/* Follows the boundary clockwise, with the cave on its right. */
static void follow(Tracer *tracer, int cell, int side) {
    const Plan *plan = tracer->plan;
    tracer->sliders.count = 0;
    for (bool has_jamb = false; !(tracer->traced[cell - tracer->first_cell] >> side & 1);) {
        const Cell at = layout_cell(&plan->grid, cell);
        const bool is_open = is_doorway(plan, cell, side);
        tracer->traced[cell - tracer->first_cell] |= (uint8_t)(1 << side);
        if (is_open && !has_jamb)
            add_jamb(tracer, at, side, -1, true);
        if (!is_open)
            add_wall(tracer, cell, at, side);
        /* Round the vertex at the side's end, through as many cells as are open to one another. */
        int next = cell, ahead = (side + 1) & 3, passed[3], count = 0;
        for (; !is_boundary(plan, next, ahead); ahead = (ahead + 3) & 3)
            passed[count++] = next = plan_through(plan, next, ahead);
        const bool opens = is_doorway(plan, next, ahead);
        /* Two doorways of one cell share the jamb between them, which the first side of an outline has added. */
        has_jamb = is_open && opens && !count;
        if (is_open && !(has_jamb && tracer->traced[cell - tracer->first_cell] >> ahead & 1))
            add_jamb(tracer, at, side, 1, opens || count > 1);
        for (int i = 0; i + 1 < count; i++) {
            const Cell corner = layout_cell(&plan->grid, passed[i]);
            if (is_open || opens)
                add_jamb(tracer, corner, (side + 3 - i) & 3, 1, opens || i + 2 < count);
            else if (!may_undercut(tracer, cell, side) || !may_undercut(tracer, next, ahead))
                add_nose(tracer, corner, (side + 3 - i) & 3);
        }
        cell = next;
        side = ahead;
    }
}

/* Each point moves along its ray to where it is in line with its neighbours, but for the roughness that it drew. */
static void smooth(Tracer *tracer) {
    const int count = tracer->sliders.count;
    Slider *sliders = tracer->sliders.items;
    RESERVE(tracer->scratch, tracer->spots, count);
    Vec2 *spots = tracer->spots.items;
    for (int i = 0; i < count; i++) {
        if (sliders[i ? i - 1 : count - 1].is_confined || sliders[i + 1 < count ? i + 1 : 0].is_confined)
            sliders[i].most = CONFINED;
        spots[i] = slider_spot(&sliders[i]);
    }
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++)
        for (int odd = 0; odd < 2; odd++)
            for (int i = odd; i < count; i += 2) {
                Slider *slider = &sliders[i];
                const Vec2 from = spots[i ? i - 1 : count - 1],
                           chord = vec2_plus(spots[i + 1 < count ? i + 1 : 0], from, -1);
                const Vec2 normal = vec2_left(chord);
                const double rate = vec2_dot(slider->ray, normal);
                if (rate < 1e-6)
                    continue;
                const double straight = vec2_dot(vec2_plus(from, slider->centre, -1), normal) / rate;
                slider->reach = min_of(max_of(0.35 * slider->drawn + 0.65 * straight, slider->least), slider->most);
                spots[i] = slider_spot(slider);
            }
}

static bool sags(const Vec2 *spots, int first, int last, int count) {
    const Vec2 chord = vec2_plus(spots[last % count], spots[first], -1), normal = vec2_left(chord);
    for (int i = first + 1; i < last; i++) {
        const double away = vec2_dot(vec2_plus(spots[i], spots[first], -1), normal);
        if (away * away > MOST_SAG * MOST_SAG * vec2_dot(chord, chord))
            return true;
    }
    return false;
}

/* A wall's pieces are chords, and a long one would cut across the way. So runs end wherever they would bend too far. */
static void mark_corners(const Vec2 *spots, uint8_t *marks, int count) {
    marks[0] |= POINT_IS_CORNER;
    for (int first = 0, i = 1; i < count; i++) {
        if (i - first == MOST_POINTS_IN_A_RUN || sags(spots, first, i + 1, count))
            marks[i] |= POINT_IS_CORNER;
        first = marks[i] ? i : first;
    }
}

static void add_outline(Tracer *tracer) {
    Plan *plan = tracer->plan;
    const Slider *sliders = tracer->sliders.items;
    const Vec2 *spots = tracer->spots.items;
    const int count = tracer->sliders.count, first = tracer->marks.count;
    Vec2 *points = ALLOCATE(plan->arena, Vec2, 2 * count);
    RESERVE(plan->arena, tracer->ids, first + 2 * count);
    RESERVE(plan->arena, tracer->marks, first + 2 * count);
    int point_count = 0;
    for (int i = 0; i < count; i++)
        for (int half = sliders[i].is_fixed; half < 2; half++) {
            const int beside = half ? i + 1 < count ? i + 1 : 0 : i ? i - 1 : count - 1;
            points[point_count++] = vec2_between(spots[i], spots[beside], sliders[i].is_fixed ? 0 : 0.25);
            PUSH(plan->arena, tracer->ids, hash_join(sliders[i].id, (uint64_t)half));
            PUSH(plan->arena, tracer->marks, sliders[i].marks);
        }
    mark_corners(points, tracer->marks.items + first, point_count);
    for (int i = 0; i < point_count; i++)
        points[i] = vec2_plus((Vec2){0, 0}, points[i], plan->grid.cell);
    PUSH(plan->arena, tracer->shape->outlines, (Outline){points, point_count, .closed = true, .smooth = true});
}

bool strewi_cave_undercuts(const Ruleset *ruleset, int shape) {
    bool has_floor = false, has_ceiling = false;
    for (int i = 0; ruleset->shapes[shape].is_cave && i < ruleset->rules.count; i++) {
        const Rule *rule = &ruleset->rules.items[i];
        has_floor |= rule->enabled && rule->on == SITE_FLOOR && rule->shape == shape;
        has_ceiling |= rule->enabled && rule->on == SITE_CEILING && rule->layer == LAYER_STRUCTURE;
    }
    return has_floor && !has_ceiling;
}

static void trace_tier(Plan *plan, Shape *shape) {
    const LevelLayout *grid = &plan->grid;
    const int size = grid->width * grid->depth;
    Tracer tracer = {plan,
                     strewi_arena_create(plan->arena),
                     shape,
                     plan_channel(plan, "cave walls"),
                     plan->ruleset->agent.radius / grid->cell + WALL_ROOM,
                     strewi_cave_undercuts(plan->ruleset, (int)(shape - plan->shapes)),
                     .first_cell = shape->tier * size};
    tracer.traced = ALLOCATE(tracer.scratch, uint8_t, size);
    for (int i = 0; i < size && shape->tier < grid->tiers; i++)
        for (int side = 0, cell = tracer.first_cell + i; side < 4 && plan_is_cave(plan, cell); side++)
            if (!(tracer.traced[i] >> side & 1) && is_boundary(plan, cell, side)) {
                follow(&tracer, cell, side);
                smooth(&tracer);
                add_outline(&tracer);
            }
    shape->level = shape->tier * grid->height;
    shape->point_ids = tracer.ids.items;
    shape->point_marks = tracer.marks.items;
    for (int i = 0; i < shape->outlines.count; shape->point_count += shape->outlines.items[i++].count)
        shape->outlines.items[i].marks = shape->point_marks + shape->point_count;
    strewi_arena_destroy(tracer.scratch);
    strewi_shape_finish(plan->arena, shape, &(Vec2){0, 0});
}

static int lowest_tier(const Plan *plan) {
    for (int cell = 0; plan->caves && cell < plan->grid.cell_count; cell++)
        if (plan_is_cave(plan, cell))
            return layout_cell(&plan->grid, cell).tier;
    return 0;
}

void strewi_caves_trace(Plan *plan) {
    for (Shape *shape = plan->shapes; shape < plan->shapes + plan->ruleset->shape_count; shape++)
        if (shape->is_cave) {
            shape->tier = shape->tier < 0 ? lowest_tier(plan) : shape->tier;
            trace_tier(plan, shape);
        }
}

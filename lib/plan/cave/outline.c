/* The smooth outline of caves. Each point slides on a ray from the centre of its own cell, and stops short of both the
 * cell's edge and the agent's lane. So the outline cannot cross itself, leave the floor, join cells that the plan parts
 * or close a way, however the cells lie. Tracing a blurred field would promise none of that. */
#include "geometry/plane.h"
#include "lib/plan/cave/cave.h"

#include <assert.h>

enum { POINTS_ON_A_SIDE = 3, SMOOTHING_PASSES = 6, MOST_POINTS_IN_A_RUN = 16 };

/* Shares of a cell. */
#define WALL_ROOM 0.15    /* beside the agent's lane, for the thickness of walls and for their chords */
#define LEAST_INSET 0.03  /* from the cell's edge */
#define JAMB_INSET 0.0005 /* the same at a doorway, where two outlines would otherwise touch */
#define NOSE_INSET 0.05   /* the same where rock juts out */
#define MOST_SAG 0.05     /* of a run against its chord */

/* In cells. The point is `reach` of the way along `ray`, which ends on the cell's edge. */
typedef struct {
    Vec2 centre, ray;
    double reach, least, most, drawn;
    uint64_t id;
    uint8_t marks;
} Slider;

typedef struct {
    Plan *plan;
    Arena *scratch;
    Shape *shape;
    uint64_t channel;
    double clearance;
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

/* `along` runs from -0.5 to 0.5, clockwise round the cell. */
static Slider *add_slider(Tracer *tracer, Cell at, int side, double along) {
    const int ahead = (side + 1) & 3;
    const Vec2 ray = {step_x(side) * 0.5 + step_x(ahead) * along, step_z(side) * 0.5 + step_z(ahead) * along};
    const double most = 1 - 2 * LEAST_INSET;
    PUSH(tracer->scratch, tracer->sliders,
         (Slider){{at.x + 0.5, at.z + 0.5},
                  ray,
                  most,
                  min_of(2 * tracer->clearance, most),
                  most,
                  .id = hash_pair(hash_pair((uint64_t)at.tier, at.x, at.z), side, (int)(along * 1000))});
    return &tracer->sliders.items[tracer->sliders.count - 1];
}

static void make_jamb(Slider *slider, bool starts_opening) {
    slider->reach = slider->least = slider->most = 1 - 2 * JAMB_INSET;
    slider->marks = POINT_IS_CORNER | (starts_opening ? POINT_STARTS_OPENING : 0);
}

static void add_wall(Tracer *tracer, int cell, Cell at, int side) {
    const double draw = unit_of(hash_pair(tracer->channel + (uint64_t)side, at.x, at.z));
    for (int i = 0; i < POINTS_ON_A_SIDE; i++) {
        const double along = (i + 0.5) / POINTS_ON_A_SIDE - 0.5;
        Slider *slider = add_slider(tracer, at, side, along);
        /* No lane runs towards a closed side, so the point need only keep clear of the centre. */
        if (!(tracer->plan->grid.cells[cell] >> ((side + (along < 0 ? 3 : 1)) & 3) & 1))
            slider->least = min_of(tracer->clearance / sqrt(0.25 + along * along), slider->most);
        slider->reach = slider->drawn = 2 * tracer->clearance + (slider->most - 2 * tracer->clearance) * draw;
    }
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
            make_jamb(add_slider(tracer, at, side, -0.5), true);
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
            make_jamb(add_slider(tracer, at, side, 0.5), opens || count > 1);
        for (int i = 0; i + 1 < count; i++) {
            Slider *slider = add_slider(tracer, layout_cell(&plan->grid, passed[i]), (side + 3 - i) & 3, 0.5);
            slider->reach = slider->drawn = slider->most = max_of(slider->least, 1 - 2 * NOSE_INSET);
            if (is_open || opens)
                make_jamb(slider, opens || i + 2 < count);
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
    for (int i = 0; i < count; i++)
        spots[i] = slider_spot(&sliders[i]);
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
                slider->reach = min_of(max_of(0.06 * slider->drawn + 0.94 * straight, slider->least), slider->most);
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
static void mark_corners(Tracer *tracer) {
    Slider *sliders = tracer->sliders.items;
    const int count = tracer->sliders.count;
    sliders[0].marks |= POINT_IS_CORNER;
    for (int first = 0, i = 1; i < count; i++) {
        if (i - first == MOST_POINTS_IN_A_RUN || sags(tracer->spots.items, first, i + 1, count))
            sliders[i].marks |= POINT_IS_CORNER;
        first = sliders[i].marks ? i : first;
    }
}

static void add_outline(Tracer *tracer) {
    Plan *plan = tracer->plan;
    const int count = tracer->sliders.count;
    Vec2 *points = ALLOCATE(plan->arena, Vec2, count);
    RESERVE(plan->arena, tracer->ids, tracer->ids.count + count);
    RESERVE(plan->arena, tracer->marks, tracer->marks.count + count);
    for (int i = 0; i < count; i++) {
        points[i] = vec2_plus((Vec2){0, 0}, tracer->spots.items[i], plan->grid.cell);
        PUSH(plan->arena, tracer->ids, tracer->sliders.items[i].id);
        PUSH(plan->arena, tracer->marks, tracer->sliders.items[i].marks);
    }
    PUSH(plan->arena, tracer->shape->outlines, (Outline){points, count, .closed = true, .smooth = true});
}

static void trace_tier(Plan *plan, Shape *shape) {
    const LevelLayout *grid = &plan->grid;
    const int size = grid->width * grid->depth;
    Tracer tracer = {plan,
                     strewi_arena_create(plan->arena),
                     shape,
                     plan_channel(plan, "cave walls"),
                     plan->ruleset->agent.radius / grid->cell + WALL_ROOM,
                     .first_cell = shape->tier * size};
    tracer.traced = ALLOCATE(tracer.scratch, uint8_t, size);
    for (int i = 0; i < size && shape->tier < grid->tiers; i++)
        for (int side = 0, cell = tracer.first_cell + i; side < 4 && plan_is_cave(plan, cell); side++)
            if (!(tracer.traced[i] >> side & 1) && is_boundary(plan, cell, side)) {
                follow(&tracer, cell, side);
                smooth(&tracer);
                mark_corners(&tracer);
                add_outline(&tracer);
            }
    shape->level = shape->tier * grid->height;
    shape->point_ids = tracer.ids.items;
    shape->point_marks = tracer.marks.items;
    for (int i = 0; i < shape->outlines.count; shape->point_count += shape->outlines.items[i++].count)
        shape->outlines.items[i].marks = shape->point_marks + shape->point_count;
    strewi_arena_destroy(tracer.scratch);
    const bool is_simple = strewi_shape_finish(plan->arena, shape, &(Vec2){0, 0});
    assert(is_simple);
    (void)is_simple;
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

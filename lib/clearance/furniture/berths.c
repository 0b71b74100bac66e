/* Each obstacle takes a stretch of the wall, exactly, and a piece slides to a place between those. */
#include "lib/clearance/furniture/berths.h"

#include "lib/clearance/spaces.h"

#include <stdlib.h>

/* Metres by which a piece may be too wide: sizes are floats, and this is under the slack of an overlap. */
#define PLAY 1e-3

/* In the agent's radii: the depth of what is left free before a doorway. */
#define LANDING_DEPTH 3

/* Scratch of a window. */
typedef struct Stretches {
    ARRAY(Range) taken; /* by how far the piece would have moved */
} Stretches;

typedef struct {
    Window *window;
    const Berth *berth;
    const ClaimList *near;
    Extent piece, clearing; /* before the wall's face */
    double structure[2];    /* the moves at which a wall or the end of this one stops it, either way */
} Search;

static Range moved(Range range, double by) {
    return (Range){range.min + by, range.max + by};
}

static void take(Search *search, Range stretch, const Extent *extent) {
    if (stretch.min <= stretch.max)
        PUSH(search->window->arena, search->window->stretches->taken,
             (Range){stretch.min - extent->along.max, stretch.max - extent->along.min});
}

/* A doorway, a window or whatever else a rule has set into the wall. */
static bool is_opening(const Search *search, const Claim *claim) {
    const Stage *stage = &search->window->scope->stages.items[claim->stage];
    const int entity = window_hosts(search->window, claim->stage)->picks[claim->row].entity;
    return claim->passable ||
           (search->berth->hangs &&
            (stage->rule->replaces || scope_entity(search->window->scope, entity)->keep_clear[0] > 0));
}

static void add_claim(Search *search, const Claim *claim) {
    const Berth *berth = search->berth;
    const Frontage *frontage = &berth->frontage;
    if (berth->minds_structure_only && !claim->structural)
        return;
    if (berth->touches && strewi_claim_backs(search->window->scope, frontage, claim)) {
        if (is_opening(search, claim))
            take(search, strewi_claim_along(frontage, claim, (Extent){.out = UNBOUNDED, search->piece.heights}),
                 &search->piece);
        return;
    }
    const Range stretch = strewi_claim_along(frontage, claim, search->piece);
    take(search, stretch, &search->piece);
    if (claim->structural && !claim->passable && stretch.min <= stretch.max) {
        const bool is_right = stretch.min + stretch.max > berth->wall.min + berth->wall.max;
        double *end = &search->structure[is_right];
        *end = is_right ? min_of(*end, stretch.min - search->piece.along.max)
                        : max_of(*end, stretch.max - search->piece.along.min);
    }
    if (!claim->passable && search->clearing.out.min < search->clearing.out.max)
        take(search, strewi_claim_along(frontage, claim, search->clearing), &search->clearing);
}

static void add_landings(Search *search, Bounds region) {
    const Plan *plan = search->window->scope->plan;
    const Agent *agent = &plan->ruleset->agent;
    const int room = plan_room(plan, search->berth->landing_cell),
              tier = layout_cell(&plan->grid, search->berth->landing_cell).tier;
    const CellSpan span = strewi_cell_span(&plan->grid, region, 0);
    const float half = (float)plan->grid.cell / 2, depth = (float)(LANDING_DEPTH * agent->radius) / 2;
    for (int z = span.first_z; z <= span.last_z; z++)
        for (int x = span.first_x; x <= span.last_x; x++)
            for (int side = 0, cell = layout_index(&plan->grid, x, z, tier); side < 4 && plan_room(plan, cell) == room;
                 side++) {
                if (!side_is_doorway(plan, cell, side))
                    continue;
                const Point centre = layout_centre(&plan->grid, (Cell){x, z, tier});
                const Claim landing = {
                    {centre.x + (float)step_x(side) * (half - depth), centre.z + (float)step_z(side) * (half - depth)},
                    (float)step_z(side),
                    (float)step_x(side),
                    half,
                    depth,
                    (float)centre.y,
                    .top = (float)(centre.y + agent->height)};
                take(search, strewi_claim_along(&search->berth->frontage, &landing, search->piece), &search->piece);
            }
}

static int compare_stretches(const void *a, const void *b) {
    const Range *first = a, *second = b;
    return (first->min > second->min) - (first->min < second->min);
}

/* Lists what is taken, in order. Returns false if there is no wall, and must be. */
static bool begin(Search *search, const Stage *stage, double max_slide) {
    Window *window = search->window;
    const Berth *berth = search->berth;
    const Range ends = {berth->wall.min - berth->piece.along.min, berth->wall.max - berth->piece.along.max};
    const Extent swept = {{berth->piece.along.min - max_slide, berth->piece.along.max + max_slide},
                          {-berth->piece.out.max, max_of(berth->piece.out.max, berth->clearing.out.max) +
                                                      window->scope->ruleset->grid.cell / 2},
                          berth->piece.heights};
    const Claim all = strewi_extent_claim(&berth->frontage, swept);
    const Range own = berth->piece.heights,
                clear = berth->clearing.out.min < berth->clearing.out.max ? berth->clearing.heights : own,
                heights = {min_of(own.min, clear.min), max_of(own.max, clear.max)};
    search->near = strewi_obstacles_between(window, stage, claim_bounds(&all, 0), heights);
    const double face = berth->touches ? strewi_wall_face(window->scope, &berth->frontage, search->near, swept) : 0;
    search->piece = berth->piece;
    search->clearing = berth->clearing;
    search->piece.out = moved(berth->piece.out, face > -INFINITY ? face : 0);
    search->clearing.out = moved(berth->clearing.out, face > -INFINITY ? face : 0);
    search->structure[0] = ends.min;
    search->structure[1] = ends.max;
    window->stretches = window->stretches ? window->stretches : ALLOCATE(window->arena, Stretches, 1);
    window->stretches->taken.count = 0;
    for (int i = 0; i < search->near->count; i++)
        add_claim(search, &search->near->items[i]);
    if (berth->landing_cell >= 0 && plan_room(window->scope->plan, berth->landing_cell) >= 0)
        add_landings(search, claim_bounds(&all, LANDING_DEPTH * window->scope->ruleset->agent.radius));
    PUSH(window->arena, window->stretches->taken, (Range){-INFINITY, ends.min});
    PUSH(window->arena, window->stretches->taken, (Range){ends.max, INFINITY});
    qsort(window->stretches->taken.items, (size_t)window->stretches->taken.count, sizeof(Range), compare_stretches);
    return face > -INFINITY || !berth->needs_wall;
}

static double clamped(double value, Range range) {
    return min_of(max_of(value, range.min), range.max);
}

/* Within a free range that is cut off at `limit` either way, where what stops it is not known. */
static double move_within(const Search *search, Range free, double limit) {
    const Berth *berth = search->berth;
    const double width = berth->piece.along.max - berth->piece.along.min, least = clamped(0, free);
    const double end = least - free.min <= free.max - least ? free.min : free.max, gap = least - end;
    if (berth->slide == SLIDE_CORNER) {
        const bool is_right = berth->wall.min + berth->wall.max < 0;
        const double wanted = search->structure[is_right];
        return fabs((is_right ? free.max : free.min) - wanted) <= PLAY ? wanted : INFINITY;
    }
    if (fabs(end) >= limit)
        return least;
    if (berth->slide == SLIDE_IN_ROW && width > 0)
        return clamped(end + (gap < 0 ? -width : width) * floor(fabs(gap) / width + 0.5), free);
    return berth->slide == SLIDE_FLUSH || fabs(gap) < search->window->scope->ruleset->agent.radius ? end : least;
}

/* The face was taken where it is farthest out, and the piece now goes back until it is its setback from the wall, or
 * touches something else. */
static double push_back(const Search *search, double move) {
    const Berth *berth = search->berth;
    Extent piece = search->piece;
    double face = -INFINITY, other = -INFINITY;
    piece.along = moved(piece.along, move);
    for (int i = 0; i < search->near->count; i++) {
        const Claim *claim = &search->near->items[i];
        const Range out = strewi_claim_out(&berth->frontage, claim, piece);
        if (strewi_claim_backs(search->window->scope, &berth->frontage, claim))
            face = max_of(face, out.max);
        else if (out.max <= piece.out.min + PLAY && (claim->structural || !berth->minds_structure_only))
            other = max_of(other, out.max - berth->piece.out.min);
    }
    return face > -INFINITY ? max_of(face, other) : berth->needs_wall ? -INFINITY : max_of(other, 0);
}

bool strewi_berth_find(Window *window, const Stage *stage, const Berth *berth, Vec2 *move) {
    Search search = {window, .berth = berth};
    if (!begin(&search, stage, berth->max_slide))
        return false;
    const Range *taken = window->stretches->taken.items;
    double best = INFINITY, nearest = INFINITY, reached = -INFINITY;
    for (int i = 0; i < window->stretches->taken.count; i++) {
        Range free = {max_of(reached, -berth->max_slide), min_of(taken[i].min, berth->max_slide)};
        reached = max_of(reached, taken[i].max);
        if (free.min > free.max + PLAY)
            continue;
        free.min = free.min > free.max ? free.max = (free.min + free.max) / 2 : free.min;
        const double own = move_within(&search, free, berth->max_slide);
        if (fabs(own) <= berth->max_slide && fabs(clamped(0, free)) < nearest) {
            nearest = fabs(clamped(0, free));
            best = own;
        }
    }
    *move = (Vec2){best, best < INFINITY && berth->touches ? push_back(&search, best) : 0};
    return best < INFINITY && move->z > -INFINITY;
}

const Range *strewi_berth_stretches(Window *window, const Stage *stage, const Berth *berth, double shortest, int *count,
                                    double *face) {
    const double length = max_of(-berth->wall.min, berth->wall.max);
    Search search = {window, .berth = berth};
    *count = 0;
    if (length == INFINITY || !begin(&search, stage, length))
        return NULL;
    *face = search.piece.out.min - berth->piece.out.min;
    /* Each is written over one that has been read. */
    Range *items = window->stretches->taken.items;
    double reached = items[0].max;
    for (int i = 1; i < window->stretches->taken.count; i++) {
        const Range taken = items[i];
        if (taken.min - reached >= shortest)
            items[(*count)++] = (Range){reached, taken.min};
        reached = max_of(reached, taken.max);
    }
    return items;
}

double strewi_berth_longest(Window *window, const Stage *stage, const Berth *berth) {
    Berth thin = *berth;
    thin.piece.along = thin.clearing.along = (Range){0, 0};
    thin.landing_cell = -1;
    int count;
    const Range *stretches = strewi_berth_stretches(window, stage, &thin, 0, &count, &(double){0});
    double longest = 0;
    for (int i = 0; i < count; i++)
        longest = max_of(longest, stretches[i].max - stretches[i].min);
    return longest;
}

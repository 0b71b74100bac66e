#include "lib/operations/nearest.h"

#include "geometry/plane.h"
#include "lib/clearance/clearance.h"

typedef struct {
    const char *name;
    ARRAY(Claim) claims;
    BoxTree tree;
} PlacementTree;

/* Those that the stage which is being cooked has asked for. */
typedef struct PlacementTrees {
    Arena *arena;
    ARRAY(PlacementTree) items;
} PlacementTrees;

void strewi_placements_visit(const Points *points, const Proximity *target,
                             void (*visit)(void *context, const Claim *claim), void *context) {
    const Window *window = points->window;
    for (const int *stage = window->involved.items; *stage < points->stage->index; stage++) {
        Points *others = window_hosts(window, *stage);
        if (!others->count ||
            !strewi_measures_to(window->scope->ruleset, points->stage->rule, target, others->stage->rule))
            continue;
        points_need(others, COLUMN_ADDRESS);
        for (int row = 0; row < others->count; row++) {
            const Pick *pick = &others->picks[row];
            if (pick->flags & PICK_REPLACED ||
                (target->entities ? !target->entities[pick->entity] : pick->flags & PICK_PART))
                continue;
            Claim claim = point_box_claim(others, row, scope_entity(window->scope, pick->entity)->bounds);
            claim.tier = address_unpack(others->addresses[row]).tier;
            claim.key = others->keys[row];
            claim.stage = *stage;
            claim.row = row;
            visit(context, &claim);
        }
    }
}

void strewi_nearest_forget(Window *window) {
    if (window->placement_trees)
        strewi_arena_destroy(window->placement_trees->arena);
    window->placement_trees = NULL;
}

static void add_claim(void *context, const Claim *claim) {
    PlacementTrees *trees = context;
    PUSH(trees->arena, trees->items.items[trees->items.count - 1].claims, *claim);
}

static const PlacementTree *tree_of(const Points *points, const Proximity *target) {
    Window *window = points->window;
    if (!window->placement_trees) {
        Arena *arena = strewi_arena_create(window->arena);
        window->placement_trees = ALLOCATE(arena, PlacementTrees, 1);
        window->placement_trees->arena = arena;
    }
    PlacementTrees *trees = window->placement_trees;
    for (int i = 0; i < trees->items.count; i++)
        if (strcmp(trees->items.items[i].name, target->name) == 0)
            return &trees->items.items[i];
    PUSH(trees->arena, trees->items, (PlacementTree){.name = target->name});
    strewi_placements_visit(points, target, add_claim, trees);
    PlacementTree *placements = &trees->items.items[trees->items.count - 1];
    Bounds *boxes = ALLOCATE(trees->arena, Bounds, placements->claims.count);
    /* With a margin for rounding, so that the tree never hides the nearest. */
    for (int i = 0; i < placements->claims.count; i++)
        boxes[i] = claim_bounds(&placements->claims.items[i], 1e-3);
    placements->tree = strewi_tree_build(trees->arena, boxes, placements->claims.count);
    return placements;
}

typedef struct {
    const PlacementTree *placements;
    int tier;
    const Claim **nearest;
    double *distance;
} Search;

/* Each window has another tree, so the key settles a tie. The boxes' margin lets the tree show every claim that ties.
 */
static double square_to_claim(const void *context, int item, Vec2 spot) {
    const Search *search = context;
    const Claim *claim = &search->placements->claims.items[item], *nearest = *search->nearest;
    const double distance = claim->tier == search->tier ? strewi_claim_distance(claim, spot) : INFINITY;
    if (distance < *search->distance || (nearest && distance == *search->distance && claim->key < nearest->key)) {
        *search->nearest = claim;
        *search->distance = distance;
    }
    return distance * distance + 1e-9;
}

const Claim *strewi_nearest_placement(Points *points, int row, const Proximity *target, double *distance) {
    points_need(points, COLUMN_TRANSFORM | COLUMN_ADDRESS);
    const Claim *nearest = NULL;
    const Search search = {tree_of(points, target), address_unpack(points->addresses[row]).tier, &nearest, distance};
    if (search.placements->claims.count)
        strewi_tree_nearest(&search.placements->tree, vec2_of(points->transforms[row].position),
                            &(double){*distance * *distance}, square_to_claim, &search);
    return nearest;
}

double strewi_footprint_distance(const Claim *a, const Claim *b) {
    Claim lines[MAX_GAP_LINES];
    double distance = INFINITY;
    const int count = strewi_claims_gap(a, b, INFINITY, lines);
    for (int i = 0; i < count; i++)
        distance = min_of(distance, 2 * lines[i].half_width);
    return count ? distance : 0;
}

void strewi_nearest_measure(const Rows *rows, const Input *input, double *values) {
    for (int i = 0; i < rows->count; i++) {
        double distance = input->target.distance.max;
        const Claim *nearest = strewi_nearest_placement(rows->points, row_at(rows, i), &input->target, &distance);
        const Transform *frame = &rows->points->transforms[row_at(rows, i)];
        values[i] =
            input->type == INPUT_DISTANCE ? distance
            : !nearest                    ? 0
                       : frame_yaw_towards(frame, distance > 0 ? strewi_claim_nearest(nearest, vec2_of(frame->position))
                                                               : nearest->centre);
    }
}

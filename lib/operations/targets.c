#include "lib/operations/targets.h"

#include "geometry/plane.h"

typedef struct {
    int rule_name;
    ARRAY(Claim) claims;
    BoxTree tree;
} Target;

/* Those that the stage which is being cooked has asked for. */
typedef struct Targets {
    Arena *arena;
    ARRAY(Target) items;
} Targets;

void strewi_targets_visit(const Points *points, int rule_name, void (*visit)(void *context, const Claim *claim),
                          void *context) {
    const Window *window = points->window;
    for (const int *stage = window->involved.items; *stage < points->stage->index; stage++) {
        Points *others = window_hosts(window, *stage);
        if (!others->count || others->stage->rule->name_index != rule_name)
            continue;
        points_need(others, COLUMN_ADDRESS);
        for (int row = 0; row < others->count; row++) {
            if (others->picks[row].flags & (PICK_PART | PICK_REPLACED))
                continue;
            Claim claim = strewi_claim_of(scope_entity(window->scope, others->picks[row].entity)->bounds,
                                          &others->transforms[row]);
            claim.tier = address_unpack(others->addresses[row]).tier;
            claim.key = others->keys[row];
            claim.stage = *stage;
            claim.row = row;
            visit(context, &claim);
        }
    }
}

void strewi_targets_forget(Window *window) {
    if (window->targets)
        strewi_arena_destroy(window->targets->arena);
    window->targets = NULL;
}

static void add_claim(void *context, const Claim *claim) {
    Targets *targets = context;
    PUSH(targets->arena, targets->items.items[targets->items.count - 1].claims, *claim);
}

static const Target *target_of(const Points *points, int rule_name) {
    Window *window = points->window;
    if (!window->targets) {
        Arena *arena = strewi_arena_create(window->arena);
        window->targets = ALLOCATE(arena, Targets, 1);
        window->targets->arena = arena;
    }
    Targets *targets = window->targets;
    for (int i = 0; i < targets->items.count; i++)
        if (targets->items.items[i].rule_name == rule_name)
            return &targets->items.items[i];
    PUSH(targets->arena, targets->items, (Target){.rule_name = rule_name});
    strewi_targets_visit(points, rule_name, add_claim, targets);
    Target *target = &targets->items.items[targets->items.count - 1];
    Bounds *boxes = ALLOCATE(targets->arena, Bounds, target->claims.count);
    /* With a margin for rounding, so that the tree never hides the nearest. */
    for (int i = 0; i < target->claims.count; i++)
        boxes[i] = claim_bounds(&target->claims.items[i], 1e-3);
    target->tree = strewi_tree_build(targets->arena, boxes, target->claims.count);
    return target;
}

typedef struct {
    const Target *target;
    int tier;
    const Claim **nearest;
    double *distance;
} Search;

/* Each window has another tree, so the key settles a tie. The boxes' margin lets the tree show every claim that ties.
 */
static double square_to_claim(const void *context, int item, Vec2 spot) {
    const Search *search = context;
    const Claim *claim = &search->target->claims.items[item], *nearest = *search->nearest;
    const double distance = claim->tier == search->tier ? strewi_claim_distance(claim, spot) : INFINITY;
    if (distance < *search->distance || (nearest && distance == *search->distance && claim->key < nearest->key)) {
        *search->nearest = claim;
        *search->distance = distance;
    }
    return distance * distance + 1e-9;
}

const Claim *strewi_target_nearest(Points *points, int row, int rule_name, double *distance) {
    points_need(points, COLUMN_TRANSFORM | COLUMN_ADDRESS);
    const Claim *nearest = NULL;
    const Search search = {target_of(points, rule_name), address_unpack(points->addresses[row]).tier, &nearest,
                           distance};
    if (search.target->claims.count)
        strewi_tree_nearest(&search.target->tree, vec2_of(points->transforms[row].position),
                            &(double){*distance * *distance}, square_to_claim, &search);
    return nearest;
}

void strewi_targets_measure(const Rows *rows, const Input *input, double *values) {
    for (int i = 0; i < rows->count; i++) {
        double distance = input->target.distance.max;
        const Claim *nearest = strewi_target_nearest(rows->points, row_at(rows, i), input->target.rule_name, &distance);
        const Transform *frame = &rows->points->transforms[row_at(rows, i)];
        values[i] =
            input->type == INPUT_DISTANCE ? distance
            : !nearest                    ? 0
                       : frame_yaw_towards(frame, distance > 0 ? strewi_claim_nearest(nearest, vec2_of(frame->position))
                                                               : nearest->centre);
    }
}

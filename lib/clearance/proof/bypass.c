/* Ways round locks. With every door shut, no way may join two spots that lie in different regions. */
#include "base/vectors.h"
#include "lib/clearance/proof/state.h"

/* Where a way leaves its region. */
typedef struct {
    const Lock *lock;
    Vec2 spot;
    int tier;
    enum { THROUGH_DOOR, THROUGH_WALL, OVER_OPEN_LAND } kind;
    int cell, side; /* on the square grid */
} Leak;

static int side_towards(const Square *from, const Square *to) {
    return to->x > from->x ? EAST : to->x < from->x ? WEST : to->z > from->z ? SOUTH : NORTH;
}

/* Where two patches meet. */
static Vec2 spot_between(const Proof *proof, const Patch *own, const Patch *other) {
    const Square *from = &proof->squares.items[own->square], *to = &proof->squares.items[other->square];
    const int side = side_towards(from, to);
    const uint32_t shared = own->edges[side] & other->edges[opposite(side)];
    const Raster raster = square_raster(proof, from);
    const double along = (lowest_bit(shared) + 0.5) * raster.pixel,
                 across = side == EAST || side == SOUTH ? proof->size : 0;
    return (Vec2){raster.origin.x + (side & 1 ? across : along), raster.origin.z + (side & 1 ? along : across)};
}

/* The way runs back from `node`, and the last step that leaves the region is the first that the agent takes. */
static void find_grid_leak(const Proof *proof, const Graph *graph, int node, int region, Leak *leak) {
    const Plan *plan = proof->plan;
    for (int before; (before = graph->previous[node]) >= 0; node = before) {
        if (node >= graph->patches.count || before >= graph->patches.count)
            continue;
        const Square *from = &proof->squares.items[graph->patches.items[before].square],
                     *to = &proof->squares.items[graph->patches.items[node].square];
        if (from->cell < 0 || from->cell == to->cell || from->tier != to->tier)
            continue;
        const int side = side_towards(from, to);
        if (side_is_free(plan, from->cell, side) || (to->cell >= 0 && plan->region_of[to->cell] == region))
            continue;
        *leak = (Leak){leak->lock, spot_between(proof, &graph->patches.items[before], &graph->patches.items[node]),
                       from->tier, side_is_open(plan, from->cell, side) ? THROUGH_DOOR : THROUGH_WALL,
                       from->cell, side};
    }
}

/* The pixel of a patch that is nearest to a shape's outline. */
static Vec2 spot_on_outline(const Proof *proof, const Patch *patch, const Shape *shape) {
    const Raster raster = square_raster(proof, &proof->squares.items[patch->square]);
    Vec2 nearest = raster.origin;
    double least = 2 * proof->size;
    for (int z = 0; z < BITMAP_PIXELS; z++)
        for (uint64_t bits = patch->bitmap->rows[z]; bits; bits &= bits - 1) {
            const Vec2 spot = raster_spot(&raster, lowest_bit(bits), z);
            const double distance = strewi_shape_edge_distance(shape, spot, least);
            nearest = distance < least ? spot : nearest;
            least = min_of(least, distance);
        }
    return nearest;
}

static void find_town_leak(const Proof *proof, const Graph *graph, int node, Leak *leak) {
    const Plan *plan = proof->plan;
    const Shape *streets = &plan->shapes[plan->ruleset->streets_shape],
                *blocks = &plan->shapes[plan->ruleset->blocks_shape];
    const double off_street = plan_widest_side(plan) / 2 + proof->agent->radius;
    const Patch *entered = NULL; /* where it first goes into a block */
    for (int before; (before = graph->previous[node]) >= 0; node = before) {
        const Vec2 spot = spot_between(proof, &graph->patches.items[node], &graph->patches.items[before]);
        if (strewi_shape_contains(blocks, spot)) {
            entered = &graph->patches.items[before];
        } else if (strewi_shape_line_distance(streets, streets->width, spot, 2 * off_street) > off_street &&
                   plan_room(plan, strewi_plan_cell_at(plan, spot, 0)) < 0) {
            leak->spot = spot;
            leak->kind = OVER_OPEN_LAND;
        }
    }
    /* A town that has a ring is only left through a wall. */
    if (entered && (leak->kind != OVER_OPEN_LAND || strewi_written(plan->ruleset->layout->json, "outer"))) {
        leak->spot = spot_on_outline(proof, entered, blocks);
        leak->kind = THROUGH_WALL;
    }
}

/* The door at a leak, or the wall piece nearest to it; or NULL. */
static const Placement *find_piece(const Proof *proof, const Leak *leak) {
    const bool is_square = plan_is_square(proof->plan);
    const Placement *nearest = NULL;
    double least = leak->kind == THROUGH_DOOR ? INFINITY : proof->agent->radius * (is_square ? 1.2 : 0.5);
    for (const Placement *piece = proof->placements.items;
         proof->placements.count && piece < proof->placements.items + proof->placements.count; piece++) {
        const Stage *stage = &proof->scope->stages.items[piece->stage];
        const double distance = vec2_distance(piece->anchor, leak->spot) - max_of(piece->width, 0) / 2;
        const bool is_across =
            is_square && piece->address.kind == ADDRESS_SIDE && (piece->address.side ^ leak->side) & 1;
        const bool suits =
            leak->kind == THROUGH_DOOR
                ? stage->rule->origin == ORIGIN_DOORS && stage->rule->places[piece->entity]
                : piece->is_wall && piece->address.storey <= 0 && !is_across && !stage_has(stage, SITES_ARE_JOINTS);
        if (suits && piece->address.tier == leak->tier && distance < least) {
            least = distance;
            nearest = piece;
        }
    }
    return nearest;
}

static bool report(Verdict *verdict, const Leak *leak) {
    const Proof *proof = verdict->proof;
    const Plan *plan = proof->plan;
    const Json *layout = plan->ruleset->layout->json;
    const Door *door = leak->lock->doors.items;
    const char *lock = strewi_format(proof->arena, "a lock, \"%s\" at %s", leak->lock->name,
                                     strewi_cell_text(proof, door->between[0], plan_door_side(plan, door)));
    const Placement *piece = leak->kind == OVER_OPEN_LAND ? NULL : find_piece(proof, leak);
    const Stage *stage = piece ? &proof->scope->stages.items[piece->stage] : proof->walls;
    strewi_verdict_point(verdict, stage, leak->spot, leak->tier);
    if (leak->kind == OVER_OPEN_LAND)
        return strewi_error(
            verdict->diagnostics, strewi_location_of(layout, "outer"),
            "the town is open at %s, and that leads round %s; close it with a ring of blocks, by writing "
            "\"outer\": %s in \"layout\"",
            strewi_spot_text(proof, leak->spot), lock, NUMBER_TEXT(ceil(2 * plan_widest_side(plan))));
    const Rule *rule = stage ? stage->rule : NULL;
    const Location location = rule ? rule->variation.json->key_location : layout->location;
    if (piece && piece->is_deleted)
        return strewi_error(verdict->diagnostics, location, "to delete %s would open a way round %s",
                            strewi_placement_text(proof, piece), lock);
    if (piece && leak->kind == THROUGH_DOOR)
        return strewi_error(
            verdict->diagnostics, location,
            "the door %s leaves a hole that leads round %s; it must fill its side or its frame's \"gap\", "
            "from the ground up",
            strewi_placement_text(proof, piece), lock);
    if (piece)
        return strewi_error(
            verdict->diagnostics, location,
            "as rule \"%s\" poses it, %s leaves a hole that leads round %s; it must fill its part of the "
            "side, from the ground to over %s m",
            rule->name, strewi_placement_text(proof, piece), lock, NUMBER_TEXT(proof->agent->step));
    return strewi_error(
        verdict->diagnostics, location,
        "no wall stands at %s, which leaves a hole that leads round %s; the rules on \"wall\" must fill every side, "
        "from end to end",
        leak->cell >= 0 ? strewi_cell_text(proof, leak->cell, leak->side) : strewi_spot_text(proof, leak->spot), lock);
}

static Vec2 door_spot(const Plan *plan, const Door *door) {
    return vec2_of(strewi_plan_side_transform(plan, door->between[0], plan_door_side(plan, door)).position);
}

/* The door of a lock that the way to a node comes nearest to. */
static const Door *door_on_way(const Proof *proof, const Graph *graph, int node, const Lock *lock) {
    const Door *nearest = lock->doors.items;
    for (double least = INFINITY; node >= 0 && lock->doors.count > 1; node = graph->previous[node])
        for (int i = 0; i < lock->doors.count && node < graph->patches.count; i++) {
            const double distance = vec2_distance(strewi_patch_spot(proof, &graph->patches.items[node]),
                                                  door_spot(proof->plan, &lock->doors.items[i]));
            nearest = distance < least ? &lock->doors.items[i] : nearest;
            least = min_of(least, distance);
        }
    return nearest;
}

static bool judge_leak(Verdict *verdict, const Graph *graph, int node, int from, int to) {
    const Proof *proof = verdict->proof;
    const Plan *plan = proof->plan;
    /* Regions are numbered in the order in which their doors are met. */
    const Lock *lock = &plan->grid.locks.items[max_int(from, to) - 1];
    const Door *door = door_on_way(proof, graph, node, lock);
    Leak leak = {lock, door_spot(plan, door), layout_cell(&plan->grid, door->between[0]).tier, THROUGH_DOOR, -1, 0};
    if (plan_is_square(plan))
        find_grid_leak(proof, graph, node, from, &leak);
    else
        find_town_leak(proof, graph, node, &leak);
    return (leak.kind != OVER_OPEN_LAND && strewi_yield_edit_near(verdict, leak.spot, leak.tier, WAY_BYPASS)) ||
           report(verdict, &leak);
}

/* The first of the regions that a graph's open doors join to this one. */
static int joined_region(const Plan *plan, const Graph *graph, int region) {
    while (region > 0 && graph->ajar && graph->ajar[region - 1])
        region = plan_region_before(plan, region);
    return region;
}

static bool judge_graph(Verdict *verdict, Graph *graph) {
    const Proof *proof = verdict->proof;
    const Plan *plan = proof->plan;
    int *regions = ALLOCATE(proof->arena, int, graph->node_count); /* plus one, where a search has led through */
    for (const Target *target = proof->targets.items; target < proof->targets.items + proof->targets.count; target++) {
        const int region = target->kind == TARGET_GOAL ? -1 : joined_region(plan, graph, plan->region_of[target->cell]);
        const bool is_anchor =
            region >= 0 && (target->kind != TARGET_DOOR || side_has_door(plan, target->cell, target->index));
        const int node = is_anchor ? strewi_target_nearest(proof, graph, target) : -1;
        if (node < 0)
            continue;
        if (graph->costs[node] == UNREACHED) {
            strewi_graph_search(proof, graph, node);
            regions[node] = region + 1;
        }
        int known = node;
        while (!regions[known])
            known = graph->previous[known];
        if (regions[known] != region + 1)
            return judge_leak(verdict, graph, node, regions[known] - 1, region);
        for (int next = node; next != known; next = graph->previous[next])
            regions[next] = region + 1;
    }
    return true;
}

/* A leaf may also plug a hole that leads round another lock, until it is opened. So each door is tried open with each
 * other shut: for each bit of their numbers, once where that is set and once where it is not. */
bool strewi_judge_locks(Verdict *verdict) {
    const Proof *proof = verdict->proof;
    const Plan *plan = proof->plan;
    const bool is_plain =
        !proof->has_triangles && !proof->terrain && proof->has_whole_floors && !proof->has_ground_outside;
    Graph shut = strewi_graph_make(proof, DOORS_SHUT, NULL, is_plain ? &proof->open : NULL);
    bool holds = judge_graph(verdict, &shut);
    if (plan_is_square(plan) && !proof->scope->edit_index && strewi_walls_are_whole(proof, false))
        return holds;
    const int count = plan->grid.locks.count;
    bool *ajar = ALLOCATE(proof->arena, bool, count);
    for (int turn = 0; holds && !verdict->yields.count && count > 1 << turn / 2; turn++) {
        for (int i = 0; i < count; i++)
            ajar[i] = (i >> turn / 2 & 1) == turn % 2 && plan->grid.locks.items[i].key >= 0;
        Graph graph = strewi_graph_make(proof, DOORS_SHUT, ajar, &shut);
        holds = judge_graph(verdict, &graph);
    }
    return holds;
}

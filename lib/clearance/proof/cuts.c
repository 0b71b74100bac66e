/* What the agent cannot reach, and what is to blame: the solids on the way to it that are the easiest to do without. */
#include "base/vectors.h"
#include "lib/clearance/proof/state.h"

typedef struct {
    Verdict *verdict;
    const Proof *proof;
    Graph graph;
    /* By node: the one of the highest standing on the way to it, or -1; and whether that way has been cleared. */
    int *worst;
    bool *is_cleared;
    Integers nodes;
} Blame;

enum { UNKNOWN = -2 };

static const Placement *placement_at(const Blame *blame, int node) {
    const Graph *graph = &blame->graph;
    int index = node >= 0 && node < graph->patches.count ? graph->patches.items[node].placement : -1;
    return index >= 0 ? &blame->proof->placements.items[index] : NULL;
}

/* What was deleted by hand gives way as it would have, and otherwise is simply not there. */
static int standing_at(const Blame *blame, int node) {
    const Placement *placement = placement_at(blame, node);
    return node < 0 || (placement && placement->is_deleted && placement->standing > STANDING_COUNT)
               ? -1
               : node_standing(blame->proof, &blame->graph, node);
}

static int pixels_at(const Blame *blame, int node) {
    int count = node < blame->graph.patches.count ? 0 : INT32_MAX;
    for (int z = 0; node < blame->graph.patches.count && z < BITMAP_PIXELS; z++)
        count += count_bits(blame->graph.patches.items[node].bitmap->rows[z]);
    return count;
}

/* Of two alike the one nearer the entry is worse, but a hole is named by its middle and not by its edge. */
static bool is_worse(const Blame *blame, int node, int other) {
    const int standing = standing_at(blame, node), rival = standing_at(blame, other);
    return standing > rival ||
           (standing == STANDING_GROUND && rival == standing && pixels_at(blame, node) > pixels_at(blame, other));
}

static int worst_on_way(Blame *blame, int node) {
    Integers *nodes = &blame->nodes;
    for (; node >= 0 && blame->worst[node] == UNKNOWN; node = blame->graph.previous[node])
        PUSH(blame->proof->arena, *nodes, node);
    int worst = node >= 0 ? blame->worst[node] : -1;
    while (nodes->count) {
        node = nodes->items[--nodes->count];
        worst = blame->worst[node] = is_worse(blame, node, worst) ? node : worst;
    }
    return worst;
}

static void clear_way(Blame *blame, int node, WayFault fault) {
    for (; node >= 0 && !blame->is_cleared[node]; node = blame->graph.previous[node]) {
        blame->is_cleared[node] = true;
        if (standing_at(blame, node) >= 0)
            strewi_yield(blame->verdict, placement_at(blame, node), fault);
    }
}

static const char *target_text(const Proof *proof, const Target *target) {
    const Plan *plan = proof->plan;
    if (target->kind == TARGET_GOAL)
        return strewi_placement_text(proof, &proof->placements.items[target->index]);
    const char *name = strewi_cell_text(proof, target->cell, target->kind == TARGET_DOOR ? target->index : -1);
    if (target->kind == TARGET_KEY)
        return strewi_format(proof->arena, "the key of lock \"%s\" at %s", plan->grid.locks.items[target->index].name,
                             name);
    return strewi_format(proof->arena, "the %s at %s",
                         target->kind == TARGET_DOOR   ? "doorway"
                         : target->kind == TARGET_EXIT ? "exit"
                                                       : "entry",
                         name);
}

static Location location_of(const Proof *proof, const Placement *placement) {
    const Rule *rule = proof->scope->stages.items[placement->stage].rule;
    return rule->origin == ORIGIN_WRITTEN ? rule->variation.json->key_location
                                          : scope_entity(proof->scope, placement->entity)->json->key_location;
}

static const Stair *missing_stair(const Blame *blame, int node) {
    return node >= blame->graph.patches.count
               ? &blame->proof->plan->grid.stairs.items[blame->graph.node_count - 1 - node]
               : NULL;
}

static bool report_ground(const Blame *blame, const Target *target, int node) {
    const Proof *proof = blame->proof;
    const Plan *plan = proof->plan;
    Diagnostics *diagnostics = blame->verdict->diagnostics;
    const Stair *stair = missing_stair(blame, node);
    if (stair)
        return strewi_error(diagnostics, proof->stairs->rule->variation.json->key_location,
                            "there is a hole in the way to %s, as no flight climbs the %s m from %s to the tier above; "
                            "give every stair one that is so high, with its foot at its front",
                            target_text(proof, target), NUMBER_TEXT(plan->grid.height),
                            strewi_cell_text(proof, stair->flight, -1));
    const Patch *patch = &blame->graph.patches.items[node];
    if (!plan_is_square(plan))
        return strewi_error(
            diagnostics, proof->terrain->location,
            "on the way to %s, the ground at %s is steeper than %s degrees; flatten the terrain, or raise "
            "\"slope\" in \"agent\"",
            target_text(proof, target), strewi_spot_text(proof, strewi_patch_spot(proof, patch)),
            NUMBER_TEXT(proof->agent->slope));
    const Square *square = &proof->squares.items[patch->square];
    const Solid *uneven = strewi_uneven_floor(proof, square);
    if (uneven) {
        const Placement *floor = &proof->placements.items[uneven->placement];
        const double rise = floor_rise(proof, uneven, square->tier);
        return strewi_error(diagnostics, location_of(proof, floor),
                            "rule \"%s\" puts %s, which is %s m %s than the floor, in the way to %s; the agent takes "
                            "steps of %s m, so level it, or raise \"step\" in \"agent\"",
                            proof->scope->stages.items[floor->stage].rule->name, strewi_placement_text(proof, floor),
                            NUMBER_TEXT(floor_to_int(fabs(rise) * 100 + 0.5) / 100.0), rise > 0 ? "higher" : "lower",
                            target_text(proof, target), NUMBER_TEXT(proof->agent->step));
    }
    return strewi_error(
        diagnostics, (proof->floors ? proof->floors : proof->walls)->rule->variation.json->key_location,
        "there is a hole in the way to %s, as no floor covers cell %s; the rules on \"floor\" must take every "
        "cell, with a piece %s m square",
        target_text(proof, target), strewi_cell_text(proof, square->cell, -1), NUMBER_TEXT(plan->grid.cell));
}

static const char *remedy_for(const Proof *proof, const Placement *placement) {
    const Stage *stage = &proof->scope->stages.items[placement->stage];
    if (scope_entity(proof->scope, placement->entity)->layer != LAYER_STRUCTURE &&
        !(stage->rule->is_wall && stage->rule->places[placement->entity]))
        return stage->rule->places[placement->entity] ? "move it, or make it smaller"
                                                      : "move that part, make it smaller, or give it a \"chance\"";
    if (stage_has(stage, SITES_TILE))
        return "leave the agent its headroom, and level ground";
    return placement->standing == STANDING_STRUCTURE
               ? "make it thinner or the cells larger, or if it has an opening, give it a \"gap\""
               : "a piece in a doorway needs a \"gap\" that the agent fits, once it is posed and scaled";
}

/* `node` is -1 where only the plan's own walls are in the way. */
static bool report(const Blame *blame, const Target *target, int node) {
    const Proof *proof = blame->proof;
    Diagnostics *diagnostics = blame->verdict->diagnostics;
    const Placement *culprit = placement_at(blame, node);
    const Placement *goal = target->kind == TARGET_GOAL ? &proof->placements.items[target->index] : NULL;
    const Stage *stages = proof->scope->stages.items;
    const bool blames_goal = goal && (node < 0 || (culprit && culprit->standing == STANDING_STRUCTURE));
    const Patch *patch =
        !blames_goal && node >= 0 && node < blame->graph.patches.count ? &blame->graph.patches.items[node] : NULL;
    strewi_verdict_point(blame->verdict,
                         blames_goal ? &stages[goal->stage]
                         : culprit   ? &stages[culprit->stage]
                         : patch     ? proof->floors
                                     : NULL,
                         patch ? strewi_patch_spot(proof, patch) : target->claim.centre,
                         patch ? proof->squares.items[patch->square].tier : target->tier);
    if (blames_goal)
        return strewi_error(
            diagnostics, location_of(proof, goal),
            "rule \"%s\" puts %s, where the agent could not reach it%s%s; move it%s", stages[goal->stage].rule->name,
            target_text(proof, target), culprit ? " past " : "", culprit ? strewi_placement_text(proof, culprit) : "",
            scope_entity(proof->scope, goal->entity)->is_start || stages[goal->stage].rule->origin == ORIGIN_KEYS
                ? ""
                : ", or give it \"reachable\": false");
    if (node < 0)
        return strewi_error(diagnostics,
                            proof->agent->json ? proof->agent->json->location
                                               : proof->scope->ruleset->layout->json->location,
                            "the agent, %s m wide, does not fit the way to %s; make it smaller, or the way wider",
                            NUMBER_TEXT(2 * proof->agent->radius), target_text(proof, target));
    if (!culprit)
        return report_ground(blame, target, node);
    return strewi_error(
        diagnostics, location_of(proof, culprit),
        "rule \"%s\" puts %s, where it would cut a way: the agent, %s m wide and %s m high, cannot get to %s; %s",
        stages[culprit->stage].rule->name, strewi_placement_text(proof, culprit), NUMBER_TEXT(2 * proof->agent->radius),
        NUMBER_TEXT(proof->agent->height), target_text(proof, target), remedy_for(proof, culprit));
}

static bool mend_hole(Blame *blame, int node) {
    const Proof *proof = blame->proof;
    const Stair *stair = missing_stair(blame, node);
    const int cell = stair ? stair->flight : proof->squares.items[blame->graph.patches.items[node].square].cell;
    return cell >= 0 && strewi_yield_edit_near(blame->verdict, vec2_of(layout_position(&proof->plan->grid, cell)),
                                               layout_cell(&proof->plan->grid, cell).tier, WAY_HOLE);
}

/* Returns false if nothing can give way for it. `*worst` is then as for `report`. */
static bool mend(Blame *blame, const Target *target, int *worst) {
    const Proof *proof = blame->proof;
    const Placement *goal = target->kind == TARGET_GOAL ? &proof->placements.items[target->index] : NULL;
    const int node = strewi_target_cheapest(proof, &blame->graph, target);
    const bool has_way = node >= 0 && blame->graph.costs[node] != UNREACHED;
    *worst = has_way ? worst_on_way(blame, node) : -1;
    const int standing = has_way ? standing_at(blame, *worst) : STANDING_PLAN,
              own = goal ? goal->standing : STANDING_DEMAND;
    if (standing < 0 || (standing >= STANDING_STRUCTURE && !proof->is_played) ||
        (goal && goal->is_deleted && standing > STANDING_COUNT))
        return true;
    if (!blame->verdict->may_yield)
        return false;
    if (standing <= min_int(own, STANDING_PIN))
        clear_way(blame, node, goal ? WAY_FENCES_GOAL : WAY_CUT);
    else if (standing == STANDING_GROUND && mend_hole(blame, *worst))
        return true;
    else if (goal && own <= STANDING_PIN)
        strewi_yield(blame->verdict, goal, WAY_OUT_OF_REACH);
    return min_int(standing, own) <= STANDING_PIN;
}

static Blame blame_of(Verdict *verdict) {
    const Proof *proof = verdict->proof;
    Blame blame = {verdict, proof, .graph = strewi_graph_make(proof, DOORS_OPEN_WITH_SOLIDS, NULL, NULL)};
    blame.is_cleared = ALLOCATE(proof->arena, bool, blame.graph.node_count);
    blame.worst = ALLOCATE(proof->arena, int, blame.graph.node_count);
    for (int i = 0; i < blame.graph.node_count; i++)
        blame.worst[i] = UNKNOWN;
    int start = strewi_target_nearest(proof, &blame.graph, proof->targets.items);
    if (start >= 0)
        strewi_graph_search(proof, &blame.graph, start);
    return blame;
}

/* Marks the entities whose boxes are to blame, and whose meshes may not be. Returns whether there were any. */
static bool asks_for_triangles(const Blame *blame, const Target *first, const Target *end) {
    Proof *proof = blame->verdict->proof;
    bool *is_seen = ALLOCATE(proof->arena, bool, blame->graph.node_count), asks = false;
    for (const Target *target = first; target < end; target++) {
        int node = strewi_target_cheapest(proof, &blame->graph, target);
        for (; node >= 0 && blame->graph.costs[node] != UNREACHED && !is_seen[node];
             node = blame->graph.previous[node]) {
            const Placement *placement = placement_at(blame, node);
            is_seen[node] = true;
            if (placement && strewi_mesh_may_differ(proof, placement))
                asks = proof->has_triangles = proof->by_triangles[placement->entity] = true;
        }
    }
    return asks;
}

bool strewi_judge_cuts(Verdict *verdict) {
    const Proof *proof = verdict->proof;
    const Target *first = proof->targets.items, *end = first + proof->targets.count;
    for (int node;
         first < end && (node = strewi_target_cheapest(proof, &proof->open, first)) >= 0 && !proof->open.costs[node];)
        first++;
    if (first == end)
        return true;
    Blame blame = blame_of(verdict);
    while (asks_for_triangles(&blame, first, end))
        blame = blame_of(verdict);
    int culprit = -1;
    const Target *lost = NULL;
    for (int worst; first < end; first++)
        if (!mend(&blame, first, &worst) && (!lost || (lost->kind == TARGET_ENTRY && first->kind == TARGET_EXIT))) {
            lost = first;
            culprit = worst;
        }
    /* A pin that goes may bring back a floor, or take a wall out of the way. Nothing else can mend a fault of another.
     */
    for (int i = 0; lost && i < verdict->yields.count; i++)
        lost = verdict->yields.items[i].fault == WAY_HOLE ? NULL : lost;
    return !lost || report(&blame, lost, culprit);
}

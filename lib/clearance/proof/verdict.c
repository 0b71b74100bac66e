/* The steps of the proof that end in a verdict, and what those share. */
#include "lib/clearance/proof/state.h"

Regions strewi_proof_walk(Proof *proof, Integers *stages) {
    const Plan *plan = proof->plan;

    strewi_groups_find(proof);
    Graph *open = &proof->open;
    *open = strewi_graph_make(proof, DOORS_OPEN, NULL, NULL);
    int start = strewi_target_nearest(proof, open, proof->targets.items);
    if (start >= 0)
        strewi_graph_search(proof, open, start);
    bool are_reached = true;
    for (int i = 0; i < proof->group_count; i++)
        are_reached &= !open->costs[open->patches.count + i];
    for (int cell = 0; !are_reached && cell < plan->grid.cell_count; cell++)
        if (proof->groups[cell] >= 0 && open->costs[open->patches.count + proof->groups[cell]] &&
            cell_is_joined(plan, cell))
            return strewi_regions_of_targets(proof, stages);
    return (Regions){0};
}

bool strewi_proof_judge(Verdict *verdict) {
    return strewi_judge_cuts(verdict) &&
           (verdict->yields.count || !verdict->proof->plan->region_of || strewi_judge_locks(verdict));
}

void strewi_verdict_point(Verdict *verdict, const Stage *stage, Vec2 spot, int tier) {
    const Proof *proof = verdict->proof;
    verdict->stage = stage;
    verdict->spot = (Point){spot.x, ground_height(proof, spot, tier), spot.z};
}

void strewi_yield(Verdict *verdict, const Placement *placement, WayFault fault) {
    PUSH(verdict->proof->arena, verdict->yields, (Yield){placement->stage, placement->key, fault});
}

bool strewi_yield_edit_near(Verdict *verdict, Vec2 spot, int tier, WayFault fault) {
    const Proof *proof = verdict->proof;
    const Placement *nearest = NULL;
    double least = max_of(plan_widest_side(proof->plan), proof->size);
    for (int i = 0; verdict->may_yield && i < proof->placements.count; i++) {
        const Placement *placement = &proof->placements.items[i];
        const Stage *stage = &proof->scope->stages.items[placement->stage];
        double distance = vec2_distance(placement->anchor, spot) - placement->width / 2;
        bool is_kind = fault == WAY_HOLE ? stage_lays_floors(stage) || stage_lays_stairs(stage)
                                         : stage->rule->is_wall || stage->rule->layer == LAYER_DOOR;
        if (placement->is_changed && is_kind && placement->address.tier == tier && distance < least) {
            least = distance;
            nearest = placement;
        }
    }
    if (nearest)
        strewi_yield(verdict, nearest, fault);
    return nearest;
}

const char *strewi_placement_text(const Proof *proof, const Placement *placement) {
    Site site = {placement->address, .anchor = placement->anchor};
    return strewi_format(proof->arena, "\"%s\" at %s", scope_entity(proof->scope, placement->entity)->level.name,
                         strewi_site_name(proof->arena, proof->scope->ruleset, &site));
}

const char *strewi_cell_text(const Proof *proof, int cell, int side) {
    const Cell at = layout_cell(&proof->plan->grid, cell);
    return strewi_address_text(proof->arena, proof->scope->ruleset,
                               side < 0 ? address_of_cell(at) : address_of_side(at, side));
}

const char *strewi_spot_text(const Proof *proof, Vec2 spot) {
    return strewi_format(proof->arena, "x %s, z %s", NUMBER_TEXT(floor(spot.x + 0.5)),
                         NUMBER_TEXT(floor(spot.z + 0.5)));
}

Vec2 strewi_patch_spot(const Proof *proof, const Patch *patch) {
    const Raster raster = square_raster(proof, &proof->squares.items[patch->square]);
    double x = 0, z = 0, count = 0;
    for (int i = 0; i < BITMAP_PIXELS * BITMAP_PIXELS; i++) {
        const int row = i / BITMAP_PIXELS, is_set = (int)(patch->bitmap->rows[row] >> i % BITMAP_PIXELS & 1);
        x += is_set * (i % BITMAP_PIXELS + 0.5);
        z += is_set * (row + 0.5);
        count += is_set;
    }
    return (Vec2){raster.origin.x + x / count * raster.pixel, raster.origin.z + z / count * raster.pixel};
}

/* The placements in the squares that are in doubt, and how hard each is to do without. */
#include "lib/clearance/proof/state.h"

void strewi_square_add(Proof *proof, int x, int z, int tier, int cell) {
    if (square_at(proof, x, z, tier) >= 0)
        return;
    strewi_table_set(proof->arena, &proof->square_indices, square_hash(x, z, tier), proof->squares.count);
    PUSH(proof->arena, proof->squares, (Square){x, z, tier, .cell = cell});
}

bool strewi_solid_add(Proof *proof, Solid solid, int tier) {
    /* A gap that is too narrow, or an edge of the ground, may lie beside it. */
    CellSpan span = squares_over(proof, claim_bounds(&solid.claim, 2.5 * proof->agent->radius));
    const int count = proof->solid_links.count;
    const bool changes =
        solid.role == SOLID_LEAF ||
        (solid.role == SOLID_SPARE_LEAF && proof->plan->grid.locks.items[solid.lock].doors.count > 1) ||
        solid_is_marginal(proof, &solid, tier) ||
        (solid.placement >= 0 && proof->placements.items[solid.placement].is_deleted);
    for (int z = span.first_z; z <= span.last_z; z++)
        for (int x = span.first_x; x <= span.last_x; x++) {
            int index = square_at(proof, x, z, tier);
            if (index < 0)
                continue;
            Square *square = &proof->squares.items[index];
            PUSH(proof->arena, proof->solid_links, (BucketEntry){proof->solids.count, square->first_solid});
            square->first_solid = proof->solid_links.count;
            square->has_changes |= changes;
        }
    if (proof->solid_links.count > count)
        PUSH(proof->arena, proof->solids, solid);
    return proof->solid_links.count > count;
}

static bool changes_placement(const Edit *edit) {
    return edit && (edit->entity >= 0 || edit->turn != 0 || glms_vec3_norm2(edit->nudge) > 0);
}

/* Of a row that is not pinned. */
static Standing standing_of(const Proof *proof, const Points *points, int row, const Site *site) {
    const Stage *stage = points->stage;
    const Rule *rule = stage->rule;
    const Pick *pick = &points->picks[row];
    const Entity *entity = scope_entity(proof->scope, pick->entity);
    const bool is_structure = (rule->is_wall && !(pick->flags & PICK_PART)) ||
                              (entity->layer == LAYER_STRUCTURE && rule->layer != LAYER_DOOR && !rule->blocks);

    if (site_is_doorway(site) && is_structure)
        return STANDING_DEMAND;
    if (is_structure && !proof->is_played)
        return STANDING_STRUCTURE;
    if (pick->flags & PICK_BY_CHANCE && rule->origin != ORIGIN_KEYS)
        return STANDING_CHANCE;
    bool is_optional = rule->layer == LAYER_STRUCTURE ? rule_selects_at_random(rule) && !stage_takes_sides(stage)
                                                      : rule->layer != LAYER_DOOR;
    if (is_optional && !stage->manual && rule->origin == ORIGIN_WRITTEN && !stage_has(stage, SITES_ARE_GATES) &&
        !entity->is_start)
        return rule->has_count || rule->has_budget ? STANDING_COUNT : STANDING_CHANCE;
    return is_structure ? STANDING_STRUCTURE : STANDING_DEMAND;
}

Placement strewi_placement_of(const Proof *proof, const Points *points, int row) {
    const Pick *pick = &points->picks[row];
    const int whole = pick->flags & PICK_PART ? pick->whole : row;
    const Site site = point_site(points, row);
    Placement placement = {points->keys[pick->flags & PICK_BY_CHANCE ? row : whole],
                           points->keys[row],
                           site.address,
                           site.anchor,
                           points->transforms[row],
                           site.width,
                           points->stage->index,
                           pick->entity,
                           (uint8_t)standing_of(proof, points, row, &site),
                           pick->flags & PICK_DELETED,
                           false,
                           points->stage->rule->is_wall};
    if (!((pick->flags | points->picks[whole].flags) & PICK_PINNED))
        return placement;
    const Edit *own = pick->flags & PICK_PINNED ? point_edit(points, row) : NULL;
    const Edit *outer = points->picks[whole].flags & PICK_PINNED ? point_edit(points, whole) : NULL;
    const Edit *edit = changes_placement(own) || (own && own->is_pinned && !changes_placement(outer)) ? own : outer;
    placement.is_changed = changes_placement(edit);
    if (edit && (placement.is_changed || placement.standing < STANDING_STRUCTURE)) {
        placement.key = ~edit->key;
        placement.standing = STANDING_PIN;
    }
    return placement;
}

int strewi_goal_cell(const Proof *proof, const Points *points, int row, const Claim *claim) {
    if (!plan_is_square(proof->plan))
        return -1;
    return points->stage->rule->origin == ORIGIN_KEYS ? point_site(points, row).cell
                                                      : strewi_claim_cell(proof->plan, claim);
}

void strewi_goal_add(Proof *proof, const Points *points, int row, const Claim *claim) {
    const Plan *plan = proof->plan;
    const int cell = strewi_goal_cell(proof, points, row, claim);
    PUSH(proof->arena, proof->targets,
         (Target){TARGET_GOAL, *claim, agent_reach(proof->agent), cell,
                  cell >= 0 ? layout_cell(&plan->grid, cell).tier : 0, proof->placements.count});
    Placement placement = strewi_placement_of(proof, points, row);
    PUSH(proof->arena, proof->placements, placement);
    if (plan_is_square(plan))
        return;
    strewi_squares_add_round(proof, claim);
    strewi_squares_add_along(proof, claim->centre,
                             vec2_of(plan->grid.junctions[strewi_plan_cell_at(plan, claim->centre, 0)]), 0, false);
}

/* Those of cells that are in doubt, or else those of the others. */
static void add_targets(Proof *proof, const Points *points, int row, bool in_doubt) {
    const Plan *plan = proof->plan;
    Claim goal;
    if (strewi_row_is_goal(proof, points, row, &goal)) {
        int cell = strewi_goal_cell(proof, points, row, &goal);
        if (plan_is_square(plan) ? plan_is_open(plan, cell) && cell_is_in_doubt(proof, cell) == in_doubt : in_doubt)
            strewi_goal_add(proof, points, row, &goal);
    }
    if (points->stage->rule->layer == LAYER_DOOR && !(points->picks[row].flags & (PICK_PART | PICK_REPLACED))) {
        Site site = point_site(points, row);
        if (site.address.kind == ADDRESS_SIDE && site.cell >= 0)
            strewi_targets_of_door(proof, site.cell, site.address.side);
    }
}

/* A doorway whose frame is in its lane must be walked up to from both sides, as a door is. */
static void note_frame(Proof *proof, const Points *points, int row, const Claim *claim) {
    if (!points->stage->rule->is_wall || !(stage_has(points->stage, SITES_ARE_OPEN) || points->stage->rule->replaces))
        return;
    Site site = point_site(points, row);
    if (site_is_doorway(&site) && site.cell >= 0 &&
        (plan_is_square(proof->plan) ? strewi_crosses_lane(proof->scope, claim, site.cell)
                                     : strewi_crosses_street(proof->scope, claim)))
        strewi_targets_of_door(proof, site.cell, site.address.side);
}

static bool add_solid(Proof *proof, const Points *points, int row, Solid solid) {
    const Plan *plan = proof->plan;
    bool is_added = false;
    Claim whole = solid.claim;
    for (int next = 0; !plan_is_square(plan) && strewi_next_stretch(proof, &whole, &next, &solid.claim);) {
        strewi_squares_add_round(proof, &solid.claim);
        is_added |= strewi_solid_add(proof, solid, 0);
    }
    for (int tier = 0; plan_is_square(plan) && tier < plan->grid.tiers; tier++) {
        const double floor = tier_floor(proof, tier);
        const double slack = (solid.surface < whole.top ? proof->agent->height : plan->grid.height) / 2;
        if (solid.role == SOLID_FLOOR && floor_is_near(&solid, floor, slack))
            is_added |= strewi_solid_add(proof, solid, tier);
        /* A floor is also the roof of what lies below it. */
        else if (claim_stops_agent(&whole, floor, proof->agent))
            is_added |= strewi_solid_add(proof,
                                         (Solid){whole, solid.placement, .lock = solid.lock,
                                                 .role = solid.role == SOLID_FLOOR ? SOLID_BARRIER : solid.role},
                                         tier);
    }
    if (is_added && solid.role == SOLID_BARRIER)
        note_frame(proof, points, row, &whole);

    return is_added;
}

/* Most of what a sweep brings is nowhere near a square, and then its site is never made. */
static bool is_near_a_square(const Proof *proof, const Claim *claim) {
    const LevelLayout *grid = &proof->plan->grid;
    if (!plan_is_square(proof->plan))
        return !proof->terrain || claim->bottom < strewi_terrain_height(proof->terrain, claim->centre, NULL) +
                                                      proof->agent->height +
                                                      4 * (claim->half_width + claim->half_depth);
    CellSpan span = squares_over(proof, claim_bounds(claim, 2.5 * proof->agent->radius));
    for (int tier = 0; tier < grid->tiers; tier++)
        for (int z = span.first_z;
             z <= span.last_z && claim->bottom < tier_floor(proof, tier) + max_of(grid->height, proof->agent->height);
             z++)
            for (int x = span.first_x; x <= span.last_x; x++)
                if (square_at(proof, x, z, tier) >= 0)
                    return true;
    return false;
}

/* A tile whose mesh is this tall is trusted to have the walls of its cell. */
static bool brings_walls(const Proof *proof, const Points *points, int row) {
    const int entity = points->picks[row].entity;
    return stage_lays_floors(points->stage) && scope_entity(proof->scope, entity)->mesh &&
           !(points->picks[row].flags & (PICK_PART | PICK_DELETED)) &&
           proof->scope->bodies[entity].own.max.y > proof->agent->height / 2 &&
           strewi_whole_role(proof, points->stage, entity) == WHOLE_IS_GROUND;
}

void strewi_proof_gather(void *context, Points *points) {
    Proof *proof = context;
    points_need(points, COLUMN_ANCHOR);
    for (int row = 0; row < points->count; row++) {
        if (!bounds_contain(&points->window->bounds, points->anchors[row]))
            continue;
        add_targets(proof, points, row, true);
        if (brings_walls(proof, points, row))
            proof->cell_marks[point_site(points, row).cell] |= CELL_HAS_OWN_WALLS;
        Solid solids[MAX_ROW_SOLIDS];
        const int count = strewi_row_solids(proof, points, row, solids), index = proof->placements.count;
        bool is_needed = points->picks[row].flags & PICK_PINNED || points->stage->rule->origin == ORIGIN_DOORS;
        for (int i = 0; i < count && !is_needed; i++)
            is_needed = is_near_a_square(proof, &solids[i].claim);
        if (!is_needed)
            continue;
        Placement placement = strewi_placement_of(proof, points, row);
        PUSH(proof->arena, proof->placements, placement);
        /* A wall that stops nobody may still be what a hole is blamed on. */
        is_needed = (placement.is_wall && placement.address.storey <= 0) || placement.is_changed ||
                    points->stage->rule->origin == ORIGIN_DOORS;
        for (int i = 0; i < count; i++) {
            solids[i].placement = index;
            is_needed |= add_solid(proof, points, row, solids[i]);
        }
        proof->placements.count -= !is_needed;
    }
}

void strewi_proof_gather_targets(void *context, Points *points) {
    points_need(points, COLUMN_ANCHOR);
    for (int row = 0; row < points->count; row++)
        if (bounds_contain(&points->window->bounds, points->anchors[row]))
            add_targets(context, points, row, false);
}

/* Which parts of a level must be drawn. */
#include "lib/clearance/proof/state.h"

/* A solid is drawn smaller by half of a pixel's diagonal, and must then still be a pixel thick. */
#define GRID_PIXELS_IN_A_RADIUS 1.4
#define TOWN_PIXELS_IN_A_RADIUS 2
enum { MAX_DIVISIONS = 16, OUTSIDE_CELLS = 2 };
/* Metres. A power of two, as windows are, so that no two regions of a sweep overlap. */
#define REGION_SIZE 64.0

static bool holds_goals(const Scope *scope, const Stage *stage) {
    for (int i = 0; i < scope->ruleset->entity_count; i++)
        if (stage->rule->holds[i] && (scope_entity(scope, i)->reachable || scope_entity(scope, i)->is_start))
            return true;
    return false;
}

static void find_structure(Proof *proof) {
    const Scope *scope = proof->scope;
    const Stage *first = scope->stages.items, *end = first + scope->stages.count;
    proof->is_played = scope->ruleset->locks.count || proof->agent->json;
    proof->first_vetoed = scope->stages.count;
    for (const Stage *stage = first; stage < end; stage++) {
        proof->is_played |= holds_goals(scope, stage);
        proof->first_vetoed = stage->rule->blocks ? min_int(proof->first_vetoed, stage->index) : proof->first_vetoed;
    }
    for (const Stage *stage = first; stage < end && proof->is_played; stage++) {
        const Rule *rule = stage->rule;
        proof->walls = stage_lays_walls(scope, stage) ? stage : proof->walls;
        proof->floors =
            stage_lays_floors(stage) && strewi_stage_places(proof, stage, WHOLE_IS_GROUND) ? stage : proof->floors;
        proof->stairs = stage_lays_stairs(stage) ? stage : proof->stairs;
        if (stage->shape && stage->type == SITE_FLOOR && rule->layer == LAYER_STRUCTURE &&
            plan_is_square(proof->plan) && !bounds_are_empty(bounds_intersection(stage->shape->bounds, proof->bounds)))
            PUSH(proof->arena, proof->paving,
                 (Paving){stage,
                          stage->source->ground_test ? stage->source->ground_test(proof->arena, scope, stage) : NULL});
    }
}

static Bounds layout_bounds(const Plan *plan) {
    const LevelLayout *grid = &plan->grid;
    if (!plan_is_square(plan))
        return bounds_grow(bounds_union(plan->shapes[plan->ruleset->streets_shape].bounds,
                                        plan->shapes[plan->ruleset->blocks_shape].bounds),
                           plan_widest_side(plan));
    return (Bounds){{grid->first_x * grid->cell, grid->first_z * grid->cell},
                    {(grid->first_x + grid->width) * grid->cell, (grid->first_z + grid->depth) * grid->cell}};
}

Proof *strewi_proof_begin(Arena *arena, const Scope *scope) {
    const Plan *plan = scope->plan;
    const Ruleset *ruleset = scope->ruleset;
    if (!plan->grid.cell_count)
        return NULL;
    Proof *proof = ALLOCATE(arena, Proof, 1);
    *proof = (Proof){arena,
                     scope,
                     plan,
                     &ruleset->agent,
                     layout_bounds(plan),
                     .is_proven = ALLOCATE(arena, bool, scope->stages.count)};
    proof->by_triangles = ALLOCATE(arena, bool, ruleset->entity_count);
    find_structure(proof);
    proof->terrain = !plan_is_square(plan) && only_terrain(ruleset) >= 0 ? &plan->shapes[only_terrain(ruleset)] : NULL;
    proof->level = scope->floor_height;
    sine_and_cosine(ruleset->agent.slope, &(double){0}, &proof->least_rise);
    strewi_targets_of_plan(proof);
    for (int i = 0; i < scope->stages.count; i++)
        proof->is_proven[i] =
            scope->stages.items[i].rule->marks_zones || strewi_stage_is_proven(proof, &scope->stages.items[i]);
    for (int i = 0; i < proof->paving.count; i++)
        proof->has_ground_outside |= !proof->paving.items[i].stage->shape->is_cave;
    for (int i = 0; i < scope->stages.count; i++)
        proof->has_ground_outside |= strewi_ground_may_jut(proof, &scope->stages.items[i]);
    proof->has_whole_floors = strewi_floors_are_whole(proof);
    if (!plan_is_square(plan)) {
        proof->size = BITMAP_PIXELS * max_of(ruleset->agent.radius / TOWN_PIXELS_IN_A_RADIUS,
                                             plan_narrowest_side(plan) / BITMAP_PIXELS / MAX_DIVISIONS);
        proof->doubts_town = plan->grid.locks.count || (proof->is_played && strewi_town_is_steep(proof));
        return proof;
    }
    proof->divisions = (int)min_of(
        ceil(plan->grid.cell / BITMAP_PIXELS * GRID_PIXELS_IN_A_RADIUS / ruleset->agent.radius), MAX_DIVISIONS);
    proof->size = plan->grid.cell / proof->divisions;
    proof->cell_marks = ALLOCATE(arena, uint8_t, plan->grid.cell_count);
    return proof;
}

static bool is_looked_at_whole(const Proof *proof, const Stage *stage) {
    return !proof->is_proven[stage->index] || (stage_lays_floors(stage) && !proof->has_whole_floors) ||
           (stage_lays_stairs(stage) && proof->stairs);
}

static bool has_solids_or_goals(const Proof *proof, const Stage *stage) {
    const Rule *rule = stage->rule;
    bool has = rule->layer == LAYER_DOOR || strewi_stage_places(proof, stage, WHOLE_IS_BARRIER) ||
               (proof->floors && strewi_stage_places(proof, stage, WHOLE_IS_GROUND));
    for (int i = 0; !has && i < proof->scope->ruleset->entity_count; i++)
        has = rule->holds[i] &&
              (scope_entity(proof->scope, i)->level.blocking || !box_is_empty(proof->scope->bodies[i].parts));
    return !rule->marks_zones && !bounds_are_empty(stage->bounds) && (has || holds_goals(proof->scope, stage));
}

Regions strewi_proof_regions_to_doubt(Proof *proof, const Stage *stage) {
    const Scope *scope = proof->scope;
    const Bounds all = bounds_intersection(bounds_grow(proof->bounds, stage->reach), stage->bounds);
    Regions regions = {0};
    bool is_whole = is_looked_at_whole(proof, stage);
    for (int i = 0; !is_whole && i < stage->rule->edits.count && (i || has_solids_or_goals(proof, stage)); i++) {
        Bounds bounds = strewi_edit_bounds(scope, scope_edit(scope, stage->rule->edits.items[i]));
        is_whole = bounds_area(bounds) == INFINITY;
        PUSH(proof->arena, regions, bounds_intersection(bounds, all));
    }
    /* What stands on a deleted placement goes with it. */
    is_whole |=
        stage_has(stage, SITES_ARE_HOSTED) && stage->rule->is_wall && scope->edit_index && proof->plan->region_of;
    regions.count = is_whole || proof->doubts_town ? 0 : regions.count;
    if (is_whole && !proof->doubts_town)
        PUSH(proof->arena, regions, all);
    return regions;
}

static void add_squares_of_cell(Proof *proof, Cell at, int cell) {
    const LevelLayout *grid = &proof->plan->grid;
    const int count = proof->divisions, first = proof->squares.count;
    bool is_by_a_stair = false;
    for (int i = 0; i < 9 && grid->stairs.count; i++) {
        const int other = layout_index(grid, at.x + i % 3 - 1, at.z + i / 3 - 1, at.tier);
        is_by_a_stair |= other >= 0 && plan_is_stair(proof->plan, other);
    }
    for (int i = 0; i < count * count; i++)
        strewi_square_add(proof, at.x * count + i % count, at.z * count + i / count, at.tier, cell);
    for (int i = first; i < proof->squares.count; i++)
        proof->squares.items[i].has_changes = is_by_a_stair;
}

/* Props keep the ways of a whole space, but not those of each of its cells. */
static void doubt_cell(Proof *proof, int cell) {
    const Plan *plan = proof->plan;
    if (!plan_is_open(plan, cell) || cell_is_in_doubt(proof, cell))
        return;
    const bool has_props = proof->first_vetoed < proof->scope->stages.count;
    const Cell at = layout_cell(&plan->grid, cell);
    const CellSpan span = has_props ? strewi_space_span(proof->scope, cell) : (CellSpan){at.x, at.z, at.x, at.z};
    const int space = strewi_space_of(proof->scope, cell);
    for (int z = span.first_z; z <= span.last_z; z++)
        for (int x = span.first_x; x <= span.last_x; x++) {
            int other = layout_index(&plan->grid, x, z, at.tier);
            if (strewi_space_of(proof->scope, other) != space)
                continue;
            proof->cell_marks[other] |= CELL_IN_DOUBT;
            add_squares_of_cell(proof, (Cell){x, z, at.tier}, other);
        }
}

/* `claim` may be NULL; otherwise only those cells whose lanes it crosses. */
static void doubt_cells(Proof *proof, Bounds region, int tier, const Claim *claim) {
    const LevelLayout *grid = &proof->plan->grid;
    CellSpan span = strewi_cell_span(grid, region, 0);
    for (int z = span.first_z; z <= span.last_z; z++)
        for (int x = span.first_x; x <= span.last_x; x++) {
            int cell = layout_index(grid, x, z, tier);
            if (plan_is_open(proof->plan, cell) && !cell_is_in_doubt(proof, cell) &&
                (!claim || strewi_crosses_lane(proof->scope, claim, cell)))
                doubt_cell(proof, cell);
        }
}

/* Props have been kept from cutting a way only beside the solids that they knew of. */
static void doubt_barrier(Proof *proof, const Claim *claim, bool is_known) {
    const Plan *plan = proof->plan;
    Claim stretch;
    for (int next = 0; !plan_is_square(plan) && strewi_next_stretch(proof, claim, &next, &stretch);)
        proof->doubts_town |= strewi_crosses_street(proof->scope, &stretch);
    for (int tier = 0; plan_is_square(plan) && tier < plan->grid.tiers; tier++)
        if (claim_stops_agent(claim, tier_floor(proof, tier), proof->agent))
            doubt_cells(proof, claim_bounds(claim, 2 * proof->agent->radius), tier,
                        is_known || proof->first_vetoed == proof->scope->stages.count ? claim : NULL);
}

static void note_floor(Proof *proof, const Solid *floor, int tier) {
    const Claim *claim = &floor->claim;
    const LevelLayout *grid = &proof->plan->grid;
    CellSpan span = strewi_lattice_span(grid, claim_bounds(claim, 0), 0.5);
    if (!floor_is_level(proof, floor, tier)) {
        doubt_cells(proof, claim_bounds(claim, 2 * proof->agent->radius), tier, NULL);
        return;
    }
    for (int z = span.first_z; z <= span.last_z; z++)
        for (int x = span.first_x; x <= span.last_x; x++) {
            bool covers = true;
            for (int corner = 0; corner < 4; corner++) {
                Vec2 spot = {(x + (corner & 1)) * grid->cell, (z + (corner >> 1)) * grid->cell};
                covers &= strewi_claim_distance(claim, spot) <= proof->agent->radius * FLOOR_SLACK;
            }
            proof->cell_marks[layout_index(grid, x, z, tier)] |= covers ? CELL_HAS_FLOOR : 0;
        }
}

/* A flight must lead from its cell to the tier above. How steep it is, its box cannot tell. */
static void note_stair(Proof *proof, const Points *points, int row) {
    const Site site = point_site(points, row);
    const Transform *transform = &points->transforms[row];
    Claim claim = strewi_claim_of(scope_entity(proof->scope, points->picks[row].entity)->bounds, transform);
    Vector front = quaternion_rotate(transform->rotation, vector(0, 0, transform->scale.z < 0 ? -1 : 1));
    bool leads_up = strewi_claim_distance(&claim, vec2_of(site.position)) <= 0 &&
                    claim.bottom <= site.position.y + proof->level + proof->agent->step &&
                    claim.top >= site.position.y + proof->level + proof->plan->grid.height - 2 * proof->agent->step &&
                    glms_vec3_dot(front, quaternion_rotate(site.rotation, vector(0, 0, 1))) > 0.7F;
    proof->cell_marks[site.cell] |= leads_up && !(points->picks[row].flags & PICK_DELETED) ? CELL_HAS_STAIR : 0;
}

static void doubt_row(Proof *proof, const Points *points, int row, bool is_edited) {
    const Stage *stage = points->stage;
    const Plan *plan = proof->plan;
    const int whole = points->picks[row].flags & PICK_PART ? points->picks[row].whole : row;
    const bool is_held = strewi_claim_holds_entity(proof, stage, points->picks[whole].entity);
    Solid solids[MAX_ROW_SOLIDS];
    Claim goal;
    for (int i = strewi_row_solids(proof, points, row, solids); i--;) {
        const Claim *claim = &solids[i].claim;
        Claim own = {claim->centre, .bottom = claim->bottom, .is_manual = stage->manual};
        if (solids[i].role == SOLID_FLOOR && stage_lays_floors(stage) && !(points->picks[row].flags & PICK_DELETED))
            note_floor(proof, &solids[i], point_site(points, row).address.tier);
        bool is_vetoed = stage->rule->blocks && is_held && !strewi_may_cut(proof->scope, &own) &&
                         !stage->places_start && (plan_is_square(plan) || !stage_has(stage, SITES_ARE_GATES));
        bool is_known = stage->index < proof->first_vetoed &&
                        (stage->rule->origin == ORIGIN_ROOMS ||
                         (is_held && (stage->rule->is_wall || stage->rule->layer == LAYER_DOOR)));
        if (solids[i].role == SOLID_BARRIER && (is_edited || (!is_vetoed && !proof->is_proven[stage->index])))
            doubt_barrier(proof, claim, is_known && !is_edited);
    }
    if (!strewi_row_is_goal(proof, points, row, &goal))
        return;
    proof->doubts_town = !plan_is_square(plan);
    const int cell = strewi_goal_cell(proof, points, row, &goal);
    doubt_cell(proof, cell);
    doubt_cells(proof, claim_bounds(&goal, agent_reach(proof->agent)),
                cell >= 0 ? layout_cell(&plan->grid, cell).tier : -1, NULL);
    if (plan_is_square(plan) && !plan_is_open(plan, cell)) {
        strewi_goal_add(proof, points, row, &goal);
        proof->has_lost_goals = true;
    }
}

void strewi_proof_doubt(void *context, Points *points) {
    Proof *proof = context;
    const Stage *stage = points->stage;
    const bool is_structure = stage->rule->is_wall || stage->rule->layer == LAYER_DOOR || stage_lays_floors(stage);
    const bool is_whole = is_looked_at_whole(proof, stage);
    points_need(points, COLUMN_ANCHOR);
    for (int row = 0; row < points->count && !proof->doubts_town; row++) {
        const Pick *pick = &points->picks[row];
        bool is_edited = (pick->flags | points->picks[pick->flags & PICK_PART ? pick->whole : row].flags) &
                         (PICK_PINNED | PICK_DELETED);
        if (!(is_whole || is_edited) || !bounds_contain(&points->window->bounds, points->anchors[row]))
            continue;
        if (stage_lays_stairs(stage) && !(pick->flags & PICK_PART))
            note_stair(proof, points, row);
        doubt_row(proof, points, row, is_edited);
        /* Where it was, there may be a hole now. */
        if (is_edited && is_structure && proof->is_played && plan_is_square(proof->plan)) {
            Site site = point_site(points, row);
            double half =
                max_of(site.width,
                       stage_lays_floors(stage) ? scope_entity(proof->scope, pick->entity)->level.size.x : 0) /
                2;
            doubt_cells(proof, bounds_around(vec2_of(site.position), half + proof->agent->radius), site.address.tier,
                        NULL);
        }
    }
}

/* A prefab is trusted to have the floors and stairs of its plan. */
static bool is_in_prefab(const Plan *plan, int cell) {
    const Entity *room =
        plan_room(plan, cell) >= 0 ? &plan->ruleset->entities[plan->rooms.items[plan_room(plan, cell)].entity] : NULL;
    return room && (room->appears || room->parts.count || room->variants.count);
}

bool strewi_plan_gives_floor(const Proof *proof, int cell) {
    return !proof->floors || plan_is_stair(proof->plan, cell) || is_in_prefab(proof->plan, cell);
}

static void doubt_stairs(Proof *proof) {
    const LevelLayout *grid = &proof->plan->grid;
    for (const Stair *stair = grid->stairs.items; grid->stairs.count && stair < grid->stairs.items + grid->stairs.count;
         stair++) {
        bool is_ladder = count_sides(grid->cells[stair->flight]) != 1 || count_sides(grid->cells[stair->well]) != 1;
        proof->cell_marks[stair->flight] |=
            !proof->stairs || is_ladder || is_in_prefab(proof->plan, stair->flight) ? CELL_HAS_STAIR : 0;
        if (!(proof->cell_marks[stair->flight] & CELL_HAS_STAIR)) {
            doubt_cell(proof, stair->flight);
            doubt_cell(proof, stair->well);
        }
    }
}

static void doubt_region_borders(Proof *proof) {
    const Plan *plan = proof->plan;
    const LevelLayout *grid = &plan->grid;
    for (int cell = 0; cell < grid->cell_count; cell++)
        for (int side = EAST; side <= SOUTH && plan_is_open(plan, cell); side++) {
            int other = plan_through(plan, cell, side);
            if (other < grid->cell_count && plan->region_of[cell] != plan->region_of[other] &&
                plan_is_open(plan, other) && plan_beside(plan, cell, side) == other) {
                doubt_cell(proof, cell);
                doubt_cell(proof, other);
            }
        }
}

static void doubt_outside(Proof *proof) {
    const LevelLayout *grid = &proof->plan->grid;
    for (int tier = 0; tier < grid->tiers; tier++)
        for (int z = grid->first_z - OUTSIDE_CELLS; z < grid->first_z + grid->depth + OUTSIDE_CELLS; z++)
            for (int x = grid->first_x - OUTSIDE_CELLS; x < grid->first_x + grid->width + OUTSIDE_CELLS; x++) {
                int cell = layout_index(grid, x, z, tier);
                if (plan_is_open(proof->plan, cell))
                    doubt_cell(proof, cell);
                else
                    add_squares_of_cell(proof, (Cell){x, z, tier}, -1);
            }
}

static void doubt_grid(Proof *proof) {
    const Plan *plan = proof->plan;
    const LevelLayout *grid = &plan->grid;
    for (int i = 0; i < grid->locks.count; i++)
        EACH_DOOR (door, grid->locks.items[i].doors) {
            doubt_cell(proof, door->between[0]);
            doubt_cell(proof, door->between[1]);
        }
    if (plan->region_of && proof->has_ground_outside && !strewi_walls_are_whole(proof, true))
        doubt_outside(proof);
    else if (plan->region_of && !strewi_walls_are_whole(proof, false))
        doubt_region_borders(proof);
    const bool is_cramped = proof->is_played && (grid->cell < 2 * proof->agent->radius ||
                                                 (grid->tiers > 1 && grid->height < proof->agent->height));
    for (int cell = 0; (is_cramped || !proof->has_whole_floors) && cell < grid->cell_count; cell++)
        if (plan_is_open(plan, cell) &&
            (is_cramped || !(proof->cell_marks[cell] & CELL_HAS_FLOOR || strewi_plan_gives_floor(proof, cell))))
            doubt_cells(proof, bounds_around(vec2_of(layout_position(grid, cell)), grid->cell),
                        layout_cell(grid, cell).tier, NULL);
    doubt_stairs(proof);
}

static Bounds *region_at(Arena *arena, Regions *regions, Table *indices, int x, int z) {
    int index = table_get(indices, square_hash(x, z, 0));
    if (index < 0 || !regions->count) {
        strewi_table_set(arena, indices, square_hash(x, z, 0), index = regions->count);
        PUSH(arena, *regions, bounds_nowhere());
    }
    return &regions->items[index];
}

static Regions regions_round_squares(Proof *proof, double reach) {
    Regions blocks = {0}, regions = {0};
    Table indices = {0};
    for (int pass = 0; pass < 2; pass++) {
        Regions *joined = pass ? &regions : &blocks;
        strewi_table_clear(&indices);
        for (int i = 0; i < (pass ? blocks.count : proof->squares.count); i++) {
            const Vec2 origin = pass ? (Vec2){0, 0} : square_raster(proof, &proof->squares.items[i]).origin;
            const Bounds own = pass ? bounds_grow(blocks.items[i], reach)
                                    : (Bounds){origin, {origin.x + proof->size, origin.z + proof->size}};
            for (int z = floor_to_int(own.min.z / REGION_SIZE); z * REGION_SIZE < own.max.z; z++)
                for (int x = floor_to_int(own.min.x / REGION_SIZE); x * REGION_SIZE < own.max.x; x++) {
                    Bounds *region = region_at(proof->arena, joined, &indices, x, z);
                    *region = bounds_union(
                        *region, bounds_intersection(own, (Bounds){{x * REGION_SIZE, z * REGION_SIZE},
                                                                   {(x + 1) * REGION_SIZE, (z + 1) * REGION_SIZE}}));
                }
        }
    }
    return regions;
}

double strewi_stages_with_solids(Proof *proof, Integers *stages) {
    const Scope *scope = proof->scope;
    double reach = 0;
    for (const Stage *stage = scope->stages.items; stage < scope->stages.items + scope->stages.count; stage++)
        if (has_solids_or_goals(proof, stage)) {
            PUSH(proof->arena, *stages, stage->index);
            reach = max_of(reach, stage->reach + 2 * proof->agent->radius);
        }
    return reach;
}

Regions strewi_proof_regions_to_gather(Proof *proof, Integers *stages) {
    if (plan_is_square(proof->plan))
        doubt_grid(proof);
    if (!proof->doubts_town && !proof->squares.count && !proof->has_lost_goals)
        return (Regions){0};
    const double reach = strewi_stages_with_solids(proof, stages);
    if (plan_is_square(proof->plan)) {
        doubt_cell(proof, proof->squares.count ? -1 : proof->plan->grid.entry);
        return regions_round_squares(proof, reach);
    }
    Regions all = {0};
    strewi_town_survey(proof);
    PUSH(proof->arena, all, bounds_grow(proof->bounds, reach));
    return all;
}

Regions strewi_regions_of_targets(Proof *proof, Integers *stages) {
    const Scope *scope = proof->scope;
    Regions all = {0};
    double reach = 0;
    for (const Stage *stage = scope->stages.items; stage < scope->stages.items + scope->stages.count; stage++)
        if (!bounds_are_empty(stage->bounds) && (stage->rule->layer == LAYER_DOOR || holds_goals(scope, stage))) {
            PUSH(proof->arena, *stages, stage->index);
            reach = max_of(reach, stage->reach);
        }
    if (stages->count)
        PUSH(proof->arena, all, bounds_grow(proof->bounds, reach));
    return all;
}

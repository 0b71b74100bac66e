/* What the agent really meets of a placement. A composite is its parts, and a piece with a `gap` is a frame. */
#include "lib/clearance/proof/state.h"

enum { MAX_SLICES = 64 };

static int add_box(const Points *points, int row, Box box, SolidRole role, Solid *solid) {
    if (box_is_empty(box))
        return 0;
    *solid = (Solid){point_box_claim(points, row, box), -1, .role = role};
    solid->claim.key = point_whole_key(points, row);
    solid->claim.stage = points->stage->index;
    solid->claim.structural = !points->stage->rule->blocks;
    return 1;
}

static int add_barrier(const Points *points, int row, Box box, Solid *solids) {
    const Entity *entity = scope_entity(points->scope, points->picks[row].entity);
    if (entity->gap[0] <= 0 || box_is_empty(box))
        return add_box(points, row, box, SOLID_BARRIER, solids);
    Box left = box, right = box, lintel = box;
    left.max.x = lintel.min.x = (float)-entity->gap[0] / 2;
    right.min.x = lintel.max.x = (float)entity->gap[0] / 2;
    lintel.min.y = entity->gap[1] > 0 ? (float)entity->gap[1] : INFINITY;
    int count = left.min.x < left.max.x ? add_box(points, row, left, SOLID_BARRIER, solids) : 0;
    count += right.min.x < right.max.x ? add_box(points, row, right, SOLID_BARRIER, solids + count) : 0;
    return count + (lintel.min.y < lintel.max.y ? add_box(points, row, lintel, SOLID_BARRIER, solids + count) : 0);
}

static int add_floor(const Proof *proof, const Points *points, int row, Solid *solid) {
    const Entity *entity = scope_entity(proof->scope, points->picks[row].entity);
    const double rise = fabsf(quaternion_rotate(points->transforms[row].rotation, vector(0, 1, 0)).y);
    const int count = add_box(points, row, entity->bounds, SOLID_BARRIER, solid);
    if (count && rise >= proof->least_rise)
        *solid = floor_of(entity, solid->claim, rise < 0.9999);
    return count;
}

/* A floor that lies level on a hill stands out of it on the lower side, and its edge there is a step. */
static int add_edges(const Points *points, int row, Solid *solids) {
    const Entity *entity = scope_entity(points->scope, points->picks[row].entity);
    int count = 0;
    for (int side = 0; side < 4 && !box_is_empty(entity->bounds); side++) {
        Box edge = entity->bounds;
        const int axis = side & 1 ? 0 : 2;
        edge.min.raw[axis] = edge.max.raw[axis] = (side & 2 ? edge.min : edge.max).raw[axis];
        edge.min.y = edge.max.y = entity_has_flat_top(entity) ? edge.max.y : edge.min.y;
        add_box(points, row, edge, SOLID_BARRIER, &solids[count]);
        Claim *claim = &solids[count++].claim;
        claim->bottom = -INFINITY;
        /* Stretches run along a claim's width. */
        if (claim->half_depth > claim->half_width)
            *claim = (Claim){claim->centre, -claim->axis_z, claim->axis_x, claim->half_depth,     claim->half_width,
                             claim->bottom, claim->top,     claim->key,    .stage = claim->stage, .structural = true};
    }
    return count;
}

static bool is_level_on_a_hill(const Proof *proof, const Stage *stage, const Entity *entity) {
    return proof->terrain && proof->is_played && stage_has(stage, SITES_ARE_UNDERFOOT) &&
           entity->layer == LAYER_STRUCTURE && !entity->passable && stage->rule->align <= 0;
}

/* A door opens but for its frames and its props; one that has no leaf opens whole. Only that of a lock is ever shut. */
static int add_door(const Points *points, int row, Solid *solids) {
    const Plan *plan = points->scope->plan;
    const Pick *pick = &points->picks[row];
    const Entity *entity = scope_entity(points->scope, pick->entity);
    const Body *body = &points->scope->bodies[pick->entity];
    const bool is_part = pick->flags & PICK_PART;
    const bool is_lock = points->stage->rule->origin == ORIGIN_DOORS;
    const bool stays =
        entity->gap[0] > 0 ||
        (!is_part && !is_lock && !body->has_leaf && entity->layer != LAYER_DOOR && !entity->level.intangible) ||
        (is_part && part_stops_agent(entity) &&
         (entity->layer != LAYER_STRUCTURE || points->scope->bodies[points->picks[pick->whole].entity].has_leaf));
    int count = stays ? add_barrier(points, row, body->own, solids) : 0;
    /* A greybox with a gap is only a frame. */
    if (!is_lock || (entity->gap[0] > 0 && entity->level.surface))
        return count;
    const Fixture *fixture = &plan->fixtures.items[point_site(points, row).item];
    Box leaf = is_part          ? !stays && entity->layer != LAYER_NONE ? body->own : box_empty()
                        : body->has_leaf ? stays ? box_empty() : body->own
                                : box_join(body->own, body->parts);
    if (!add_box(points, row, leaf,
                 side_has_spare_door(plan, fixture->cell, fixture->address.side) ? SOLID_SPARE_LEAF : SOLID_LEAF,
                 solids + count))
        return count;
    solids[count].lock = fixture->lock - 1;
    /* One that lies flat, as a bridge does, shuts its way by other means than its height. */
    Claim *claim = &solids[count].claim;
    if (entity->level.size.y <= points->scope->ruleset->agent.step) {
        claim->bottom = (float)fixture->transform.position.y;
        claim->top = claim->bottom + (float)plan->grid.height;
    }
    return count + 1;
}

WholeRole strewi_whole_role(const Proof *proof, const Stage *stage, int index) {
    const Rule *rule = stage->rule;
    const Entity *entity = scope_entity(proof->scope, index);
    const Box own = proof->scope->bodies[index].own;
    if (rule->is_wall)
        return entity->passable || (entity->has_kind && entity->level.intangible) ? WHOLE_IS_NOTHING : WHOLE_IS_BARRIER;
    if (stage->type == SITE_CEILING && entity->layer == LAYER_STRUCTURE && !entity->passable && !stage->shape)
        return stage->edits.pinned ||
                       proof->plan->grid.height + rule->bounds.min.y < proof->level + proof->agent->height
                   ? WHOLE_IS_BARRIER
                   : WHOLE_IS_NOTHING;
    if (rule->origin != ORIGIN_WRITTEN || rule->layer == LAYER_DOOR || stage_has(stage, SITES_CLIMB) ||
        rule_makes_slabs(rule))
        return WHOLE_IS_NOTHING;
    if (entity->layer != LAYER_STRUCTURE && (!stage_lays_floors(stage) || entity->has_kind || entity->level.blocking))
        return entity->level.blocking && !entity->passable ? WHOLE_IS_BARRIER : WHOLE_IS_NOTHING;
    /* Structure may stand on any site. A tile is ground however tall it is, but a pillar in its place is not. */
    const double least = proof->plan->grid.cell / max_int(max_int(rule->divide[0], rule->divide[1]), 1) / 2;
    const bool is_tile = stage_has(stage, SITES_TILE) && min_of(own.max.x - own.min.x, own.max.z - own.min.z) >= least;
    if (!is_tile && own.max.y > proof->agent->height / 2 && !entity->treads)
        return entity->passable || (stage_has(stage, SITES_TILE) && !stage_has(stage, SITES_ARE_UNDERFOOT))
                   ? WHOLE_IS_NOTHING
                   : WHOLE_IS_BARRIER;
    if (is_level_on_a_hill(proof, stage, entity))
        return WHOLE_IS_BARRIER;
    return plan_is_square(proof->plan) && (stage_lays_floors(stage) || !stage_has(stage, SITES_TILE))
               ? WHOLE_IS_GROUND
               : WHOLE_IS_NOTHING;
}

bool strewi_stage_places(const Proof *proof, const Stage *stage, WholeRole role) {
    for (int i = 0; i < proof->scope->ruleset->entity_count; i++)
        if (stage->rule->places[i] && strewi_whole_role(proof, stage, i) == role)
            return true;
    return false;
}

int strewi_row_solids(const Proof *proof, const Points *points, int row, Solid *solids) {
    const Stage *stage = points->stage;
    const Rule *rule = stage->rule;
    const Pick *pick = &points->picks[row];
    const Entity *entity = scope_entity(proof->scope, pick->entity);
    const Box own = proof->scope->bodies[pick->entity].own;
    if (pick->flags & PICK_REPLACED || stage_has(stage, SITES_CLIMB) || rule_makes_slabs(rule))
        return 0;
    if (rule->layer == LAYER_DOOR && !rule->is_wall)
        return add_door(points, row, solids);
    if (pick->flags & PICK_PART)
        return part_stops_agent(entity) && (rule->is_wall || entity_is_solid(proof->scope->ruleset, entity))
                   ? add_barrier(points, row, own, solids)
                   : 0;
    const WholeRole role = strewi_whole_role(proof, stage, pick->entity);
    if (role == WHOLE_IS_GROUND && proof->floors)
        return add_floor(proof, points, row, solids);
    if (role == WHOLE_IS_BARRIER && is_level_on_a_hill(proof, stage, entity))
        return add_edges(points, row, solids);
    return role == WHOLE_IS_BARRIER ? add_barrier(points, row, own, solids) : 0;
}

bool strewi_row_is_goal(const Proof *proof, const Points *points, int row, Claim *claim) {
    const Stage *stage = points->stage;
    const Entity *entity = scope_entity(proof->scope, points->picks[row].entity);
    if (!(entity->reachable || entity->is_start) || points->picks[row].flags & PICK_REPLACED ||
        (stage->rule->origin == ORIGIN_KEYS && !(points->picks[row].flags & PICK_PART)) ||
        (stage_starts_on_entry(stage, entity) && !(points->picks[row].flags & PICK_PINNED)))
        return false;
    *claim = strewi_claim_of(entity->bounds, &points->transforms[row]);
    claim->key = point_whole_key(points, row);
    if (entity->is_start || stage->rule->origin == ORIGIN_KEYS)
        return true;
    return plan_is_square(proof->plan) ? goal_is_judged(proof->plan, stage, strewi_claim_cell(proof->plan, claim))
                                       : bounds_contain(&proof->bounds, claim->centre);
}

static Vec2 spot_along(const Claim *claim, double share) {
    double along = (2 * share - 1) * claim->half_width;
    return (Vec2){claim->centre.x + along * claim->axis_x, claim->centre.z + along * claim->axis_z};
}

/* A prop that could be stepped over where it stands may be too high from the slope below. */
static bool slice_stops_agent(const Proof *proof, const Claim *claim, int slice, int count) {
    Vector normal = vector(0, 1, 0);
    const Vec2 spot = spot_along(claim, (slice + 0.5) / count);
    const double ground = proof->terrain ? strewi_terrain_height(proof->terrain, spot, &normal) : 0;
    const double slope = sqrt(max_of(1 - normal.y * normal.y, 0)) / max_of(normal.y, 0.1);
    const double spread = claim->structural ? 0 : slope * (claim->half_depth + proof->agent->radius);
    Claim taller = *claim;
    taller.top += (float)spread;
    taller.bottom -= (float)spread;
    return claim_stops_agent(&taller, ground, proof->agent);
}

bool strewi_next_stretch(const Proof *proof, const Claim *claim, int *next, Claim *stretch) {
    int count = proof->terrain ? (int)min_of(2 * claim->half_width / proof->agent->radius + 1, MAX_SLICES) : 1;
    while (*next < count && !slice_stops_agent(proof, claim, *next, count))
        ++*next;
    int first = *next;
    if (first >= count)
        return false;
    while (++*next < count && slice_stops_agent(proof, claim, *next, count))
        ;
    *stretch = *claim;
    stretch->centre = spot_along(claim, (first + *next) / 2.0 / count);
    stretch->half_width *= (float)(*next - first) / (float)count;
    return true;
}

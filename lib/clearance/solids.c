#include "lib/clearance/clearance.h"
#include "lib/clearance/walkable/walkable.h"

/* A composite that is solid as a whole stands for its parts. A prefab room is only its parts. */
static bool is_solid(const Points *points, int row) {
    const Entity *entity = scope_entity(points->scope, points->picks[row].entity);
    const Rule *rule = points->stage->rule;
    if (!(points->picks[row].flags & PICK_PART))
        return rule->origin != ORIGIN_ROOMS && (rule_blocks_with(rule, entity) || rule->is_wall ||
                                                rule->layer == LAYER_DOOR || rule->origin == ORIGIN_KEYS);
    return !is_solid(points, points->picks[row].whole) && entity->appears &&
           entity_is_solid(points->scope->ruleset, entity);
}

/* Before the front of a row, or with `is_back` behind it. */
static Claim clearing_of(const Points *points, int row, bool is_back) {
    const Entity *entity = scope_entity(points->scope, points->picks[row].entity);
    const Transform *transform = &points->transforms[row];
    const Plan *plan = points->scope->plan;
    const float depth = (float)entity->keep_clear[0], way = (transform->scale.z < 0) == is_back ? 1.0F : -1.0F;
    Claim claim = strewi_claim_of(entity->bounds, transform);
    /* What hangs keeps the floor before it clear too. */
    const double floor =
        plan->grid.cell_count && !points->stage->shape
            ? floor_to_int((claim.bottom + plan->ruleset->agent.step) / plan->grid.height) * plan->grid.height
            : point_site(points, row).position.y;
    claim.axis_x *= way;
    claim.axis_z *= way;
    claim.centre = (Vec2){claim.centre.x - claim.axis_z * (claim.half_depth + depth / 2),
                          claim.centre.z + claim.axis_x * (claim.half_depth + depth / 2)};
    claim.half_depth = depth / 2;
    claim.bottom = (float)(floor + points->scope->floor_height + entity->keep_clear[1]);
    claim.top = (float)max_of(claim.top, max_of(floor + plan->ruleset->agent.height, claim.bottom + 0.01));
    claim.key = point_whole_key(points, row);
    claim.stage = points->stage->index;
    claim.row = row;
    claim.is_clearing = claim.passable = true;
    /* A group is reached as a whole: the chair stands in what its desk keeps clear. */
    const Pick *pick = &points->picks[row];
    claim.is_goal =
        clearing_is_goal(entity) &&
        !(pick->flags & PICK_PART && scope_entity(points->scope, points->picks[pick->whole].entity)->keep_clear[0] > 0);
    return claim;
}

bool strewi_point_clearing(const Points *points, int row, Claim *clearing) {
    const bool has_one = scope_entity(points->scope, points->picks[row].entity)->keep_clear[0] > 0;
    if (has_one)
        *clearing = clearing_of(points, row, false);
    return has_one;
}

/* A wall piece keeps clear each face that has a floor. */
static int add_clearings(const Points *points, int row, Claim *claims) {
    const Plan *plan = points->scope->plan;
    const Stage *stage = points->stage;
    const bool is_wall = stage->rule->is_wall || stage->rule->layer == LAYER_DOOR;
    int count = 0;
    for (int is_back = 0; is_back <= is_wall; is_back++) {
        claims[count] = clearing_of(points, row, is_back);
        count += !is_wall || !plan->grid.cell_count || point_site(points, row).address.kind == ADDRESS_SHAPE ||
                 plan_is_open(plan, strewi_claim_cell(plan, &claims[count]));
    }
    return count;
}

int strewi_solid_claims(const Points *points, int row, Claim *claims) {
    const Stage *stage = points->stage;
    const Entity *entity = scope_entity(points->scope, points->picks[row].entity);
    int box_count = 1, count = entity->keep_clear[0] > 0 ? add_clearings(points, row, claims) : 0;
    if (!is_solid(points, row))
        return count;
    Box boxes[3] = {entity->bounds};
    if (entity->gap[0] > 0) {
        /* Two jambs and a lintel. Nothing should stand in the opening, but the agent may pass. */
        boxes[1] = boxes[2] = boxes[0];
        boxes[1].max.x = (float)-entity->gap[0] / 2;
        boxes[2].min.x = (float)entity->gap[0] / 2;
        box_count = 3;
    }
    for (int i = 0; i < box_count; i++) {
        Claim claim = point_box_claim(points, row, boxes[i]);
        claim.key = point_whole_key(points, row);
        claim.stage = stage->index;
        claim.row = row;
        claim.structural = !stage->rule->blocks;
        claim.is_manual = stage->manual;
        claim.is_goal = strewi_is_goal(points->scope, stage, points->picks[row].entity);
        claim.passable = box_count > 1
                             ? i == 0
                             : entity->passable || (stage->rule->layer == LAYER_DOOR && !stage->rule->is_wall) ||
                                   stage_has(stage, SITES_CLIMB) || stage->rule->origin == ORIGIN_KEYS;
        if (claim.bottom < stage->highest && claim.half_width >= 0)
            claims[count++] = claim;
    }
    return count;
}

Claim strewi_point_claim(const Points *points, int row) {
    const Entity *entity = scope_entity(points->scope, points->picks[row].entity);
    Claim claim = point_box_claim(points, row, entity->bounds);
    claim.key = points->keys[row];
    claim.stage = points->stage->index;
    claim.row = row;
    claim.passable = entity->passable || !rule_blocks_with(points->stage->rule, entity);
    claim.is_manual = points->stage->manual;
    claim.is_goal = points->scope->bodies && strewi_is_goal(points->scope, points->stage, points->picks[row].entity);
    return claim;
}

int strewi_claim_cell(const Plan *plan, const Claim *claim) {
    double tier = (claim->bottom + plan->ruleset->agent.step) / plan->grid.height;
    /* What hangs on the line of a wall is in the cell that it faces. */
    const Vec2 spot = {claim->centre.x - 1e-3 * claim->axis_z, claim->centre.z + 1e-3 * claim->axis_x};
    return strewi_plan_cell_at(plan, spot, (int)min_of(max_of(tier, 0), plan->grid.tiers - 1));
}

static void mark_part(Plan *plan, const Room *room, const Part *part) {
    const Ruleset *ruleset = plan->ruleset;
    const LevelLayout *grid = &plan->grid;
    const Entity *entity = &ruleset->entities[part->place.entity];
    Box box = strewi_variation_bounds(&part->variation, part->place.varies ? entity->family_bounds : entity->bounds);
    if (box_is_empty(box) || !entity_is_solid(ruleset, entity))
        return;
    Claim claim = strewi_claim_of(box, &room->transform);
    /* Room for the agent, or for a key of a sensible size. */
    double margin = 2 * ruleset->agent.radius;
    CellSpan span = strewi_cell_span(grid, claim_bounds(&claim, margin), 0);
    for (int tier = room->min.tier; tier <= room->max.tier; tier++)
        for (int z = span.first_z; z <= span.last_z; z++)
            for (int x = span.first_x; x <= span.last_x; x++)
                if (claim_in_way(&claim, tier * grid->height, 0, &ruleset->agent) &&
                    strewi_claim_distance(&claim, vec2_of(layout_centre(grid, (Cell){x, z, tier}))) < margin)
                    plan->marks[layout_index(grid, x, z, tier)] |= MARK_COVERED;
}

static void mark_parts(Plan *plan, const Room *room, int index) {
    const Entity *entity = &plan->ruleset->entities[index];
    for (int i = 0; i < entity->parts.count; i++)
        mark_part(plan, room, &entity->parts.items[i]);
}

/* What is built into a room is never vetoed, so keys and the exit keep off the cells whose centres it may cover. */
void strewi_furniture_mark(Plan *plan) {
    for (int i = 0; i < plan->rooms.count && plan_is_square(plan); i++) {
        const Room *room = &plan->rooms.items[i];
        const Pool *variants = &plan->ruleset->entities[room->entity].variants;
        mark_parts(plan, room, room->entity);
        for (int j = 0; j < variants->count; j++)
            mark_parts(plan, room, variants->items[j].reference.entity);
    }
}

/* The spots of a space that must stay joined. */
#include "lib/clearance/walkable/steps.h"

/* The slot beyond an open side, or -1 if that is not in this space. A door parts even a room, as it may be shut. */
static int slot_beyond(const Walkable *walkable, int slot, int direction) {
    int x = slot % walkable->raster.width + step_x(direction), z = slot / walkable->raster.width + step_z(direction);
    bool inside = x >= 0 && x < walkable->raster.width && z >= 0 && z < walkable->raster.depth &&
                  walkable->cells[z * walkable->raster.width + x] >= 0;
    int cell = walkable->cells[slot];
    return inside && side_is_free(walkable->plan, cell, direction) ? z * walkable->raster.width + x : -1;
}

static bool clear_of_fixed(const Walkable *walkable, Vec2 spot) {
    double radius = walkable->plan->ruleset->agent.radius;
    const ClaimList *near = obstacles_on_tier(walkable, bounds_around(spot, radius));
    for (int i = 0; i < near->count; i++) {
        const Claim *claim = &near->items[i];
        if ((claim->structural || claim->is_manual) && !claim->passable && is_in_way_here(walkable, claim) &&
            strewi_claim_distance(claim, spot) < radius - 1e-4)
            return false;
    }
    return true;
}

static bool lane_is_free(const Walkable *walkable, Vec2 gate) {
    const ClaimList *near = obstacles_on_tier(walkable, lane_bounds(walkable, gate));
    for (int i = 0; i < near->count; i++)
        if (!near->items[i].passable && is_in_way_here(walkable, &near->items[i]))
            return false;
    return true;
}

/* A side's gate is the clear spot nearest its middle, which both of its cells find alike. */
static void add_side_gate(Walkable *walkable, int slot, int direction) {
    const LevelLayout *grid = &walkable->plan->grid;
    Cell cell = layout_cell(grid, walkable->cells[slot]);
    bool along_x = direction == NORTH || direction == SOUTH;
    int edge = direction == EAST || direction == SOUTH;
    for (int i = 0; i < BITMAP_PIXELS - 1; i++) {
        int pixel = BITMAP_PIXELS / 2 + (i & 1 ? -(i + 1) / 2 : i / 2);
        double share = (double)pixel / BITMAP_PIXELS;
        Vec2 spot = {(cell.x + (along_x ? share : edge)) * grid->cell,
                     (cell.z + (along_x ? edge : share)) * grid->cell};
        walkable->has_lanes = walkable->has_lanes && lane_is_free(walkable, spot);
        if (walkable->has_lanes || clear_of_fixed(walkable, spot)) {
            walkable->gates[walkable->gate_count++] = (Gate){spot,
                                                             slot,
                                                             along_x ? pixel : edge * (BITMAP_PIXELS - 1),
                                                             along_x ? edge * (BITMAP_PIXELS - 1) : pixel,
                                                             -1,
                                                             WAY_COVERS_SIDE,
                                                             0};
            return;
        }
    }
}

/* The agent must be able to stand before a door that is shut. */
static void add_door_gate(Walkable *walkable, int slot, int direction) {
    const Plan *plan = walkable->plan;
    double size = walkable->raster.pixel;
    int inset = min_int(floor_to_int(2.2 * plan->ruleset->agent.radius / size), BITMAP_PIXELS / 4);
    int x = BITMAP_PIXELS / 2 + step_x(direction) * (BITMAP_PIXELS / 2 - inset);
    int z = BITMAP_PIXELS / 2 + step_z(direction) * (BITMAP_PIXELS / 2 - inset);
    Cell cell = layout_cell(&plan->grid, walkable->cells[slot]);
    walkable->gates[walkable->gate_count++] =
        (Gate){{cell.x * plan->grid.cell + x * size, cell.z * plan->grid.cell + z * size},
               slot,
               x - (direction == EAST),
               z - (direction == SOUTH),
               -1,
               WAY_COVERS_DOOR,
               0};
}

void strewi_gates_add(Walkable *walkable, int slot) {
    const Plan *plan = walkable->plan;
    int cell = walkable->cells[slot];
    for (int direction = 0; direction < 4; direction++) {
        walkable->beyond[slot][direction] = (int16_t)slot_beyond(walkable, slot, direction);
        if (side_is_open(plan, cell, direction) && walkable->beyond[slot][direction] < 0 &&
            strewi_side_has_gate(walkable->window->scope, cell, direction))
            add_side_gate(walkable, slot, direction);
        if (side_has_door(plan, cell, direction) || plan_has_front_door(plan, cell, direction))
            add_door_gate(walkable, slot, direction);
    }
    WayFault fault = cell == plan->grid.entry  ? WAY_COVERS_ENTRY
                     : cell == plan->grid.exit ? WAY_COVERS_EXIT
                                               : WAY_COVERS_KEY;
    if (plan->marks[cell] & MARK_GATE)
        walkable->gates[walkable->gate_count++] = (Gate){
            vec2_of(layout_position(&plan->grid, cell)), slot, BITMAP_PIXELS / 2, BITMAP_PIXELS / 2, cell, fault, 0};
}

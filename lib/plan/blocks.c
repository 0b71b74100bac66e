/* Buildings. Each is known by its first cell, so changing one re-rolls no other. */
#include "geometry/plane.h"
#include "lib/plan/plan.h"

static bool same_lot(const Plan *plan, Cell a, Cell b) {
    const int *lot = plan->ruleset->layout->lot;
    if (!lot[0])
        return true;

    return floor_to_int((double)a.x / lot[0]) == floor_to_int((double)b.x / lot[0]) &&
           floor_to_int((double)a.z / lot[1]) == floor_to_int((double)b.z / lot[1]);
}

static void flood_block(Plan *plan, int first, Integers *stack) {
    const LevelLayout *grid = &plan->grid;
    Cell origin = layout_cell(grid, first);
    PUSH(plan->arena, plan->blocks,
         (Block){address_hash(address_of_cell(origin), 0), NULL, -1, first, bounds_nowhere()});
    Bounds *bounds = &plan->blocks.items[plan->blocks.count - 1].bounds;
    PLAN_NEEDS(plan, block_of)[first] = plan->blocks.count;
    PUSH(plan->arena, *stack, first);
    while (stack->count) {
        int cell = stack->items[--stack->count];
        Cell at = layout_cell(grid, cell);
        *bounds = bounds_union(
            *bounds, bounds_around((Vec2){(at.x + 0.5) * grid->cell, (at.z + 0.5) * grid->cell}, grid->cell / 2));
        for (int direction = 0; direction < 4; direction++) {
            Cell beside = {at.x + step_x(direction), at.z + step_z(direction), at.tier};
            int next = layout_index(grid, beside.x, beside.z, beside.tier);
            if (next >= 0 && grid->cells[next] & CELL_SOLID && !plan->block_of[next] && same_lot(plan, at, beside) &&
                (!plan->letters || plan->letters[next] == plan->letters[cell])) {
                plan->block_of[next] = plan->blocks.count;
                PUSH(plan->arena, *stack, next);
            }
        }
    }
}

static bool apply_written(Plan *plan, const WrittenBuilding *written) {
    const LevelLayout *grid = &plan->grid;
    const Json *json = written->json;
    bool found = false;
    if (written->is_cell) {
        int cell = layout_index(grid, written->cell.x, written->cell.z, written->cell.tier);
        found = plan_block(plan, cell) >= 0;
        const WrittenBuilding *other = found ? plan->blocks.items[plan_block(plan, cell)].written : NULL;
        if (other && other->is_cell)
            return strewi_error(plan->diagnostics, json->key_location,
                                "\"%s\" is in the same building as \"%s\"; remove one", json->key, other->json->key);
        if (found)
            plan->blocks.items[plan_block(plan, cell)].written = written;
    }
    for (int cell = 0; !written->is_cell && plan->letters && cell < grid->cell_count; cell++)
        if (plan_block(plan, cell) >= 0 && strcmp(plan->letter_names.items[plan->letters[cell]], json->key) == 0) {
            plan->blocks.items[plan_block(plan, cell)].written = written;
            found = true;
        }
    return found ||
           strewi_error(plan->diagnostics, json->key_location,
                        "there is no building at \"%s\"; name a solid cell, or a solid letter of the map", json->key);
}

/* The lowest ground along an outline, so that no wall of it floats. */
static double lowest_ground(const Outline *outline, const Shape *terrain) {
    enum { MAX_SAMPLES = 64 };
    double lowest = INFINITY;
    for (int i = 0; i < outline->count; i++) {
        Vec2 from = outline->points[i], to = outline->points[i + 1 < outline->count ? i + 1 : outline->closed ? 0 : i];
        int samples = min_int(floor_to_int(vec2_distance(from, to) * 2) + 1, MAX_SAMPLES);
        lowest = min_of(lowest, strewi_terrain_lowest(terrain, from, to, samples));
    }
    return lowest;
}

double strewi_block_ground(const Shape *shape, int piece, const Shape *terrain) {
    double lowest = terrain ? INFINITY : 0;
    for (int i = piece; terrain && i >= 0; i = shape->outlines.items[i].next - 1)
        lowest = min_of(lowest, lowest_ground(&shape->outlines.items[i], terrain));
    return shape->level + lowest;
}

bool strewi_plan_find_blocks(Plan *plan) {
    int *first_blocks = plan->first_blocks = ALLOCATE(plan->arena, int, plan->ruleset->shape_count);
    const Ruleset *ruleset = plan->ruleset;
    Integers stack = {0};
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        if (plan->grid.cells[cell] & CELL_SOLID && plan_block(plan, cell) < 0)
            flood_block(plan, cell, &stack);
    for (int i = 0; i < ruleset->shape_count; i++) {
        const Shape *shape = &plan->shapes[i];
        first_blocks[i] = plan->blocks.count;
        for (int j = 0, first = 0; j < shape->outlines.count; first += shape->outlines.items[j++].count)
            PUSH(plan->arena, plan->blocks,
                 (Block){hash_join(hash_name(shape->name), shape->point_ids ? shape->point_ids[first] : (uint64_t)j),
                         NULL, i, first, outline_bounds(&shape->outlines.items[j])});
    }
    bool found = true;
    /* A cell names one building, so it has the last word over a letter. */
    for (int by_cell = 0; by_cell < 2; by_cell++)
        for (int i = 0; ruleset->layout && i < ruleset->layout->buildings.count; i++)
            if (ruleset->layout->buildings.items[i].is_cell == by_cell)
                found &= apply_written(plan, &ruleset->layout->buildings.items[i]);
    return found;
}

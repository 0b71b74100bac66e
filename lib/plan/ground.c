/* Flattens the terrain to a layout. Streets follow the ground as any path does. A grid is level and lies at 0, so the
 * ground comes to it. */
#include "geometry/landscape/earthworks.h"
#include "lib/plan/plan.h"

/* Metres. A floor with no thickness would flicker on ground at its own height. */
#define UNDER_THE_FLOOR 0.02

static bool is_built_on(const LevelLayout *grid, int x, int z) {
    bool is_built = false;
    for (int tier = 0; x < grid->width && tier < grid->tiers; tier++)
        is_built |= (grid->cells[(tier * grid->depth + z) * grid->width + x] & (CELL_OPEN | CELL_SOLID)) != 0;
    return is_built;
}

static void find_footprint(Arena *arena, const LevelLayout *grid, Shape *footprint) {
    Segments loops = {0};
    for (int z = 0; z < grid->depth; z++)
        for (int first = 0, x = 0; x <= grid->width; x++) {
            if (is_built_on(grid, x, z))
                continue;
            const double west = (grid->first_x + first) * grid->cell, east = (grid->first_x + x) * grid->cell,
                         north = (grid->first_z + z) * grid->cell, south = (grid->first_z + z + 1) * grid->cell;
            if (x > first)
                strewi_edges_add_loop(arena, &loops,
                                      (const Vec2[]){{west, north}, {east, north}, {east, south}, {west, south}}, 4,
                                      false);
            first = x + 1;
        }
    strewi_shape_merge(arena, &loops, footprint);
}

static void warn_of_pit(const Plan *plan, const Shape *footprint, const Shape *terrain) {
    const Layout *layout = plan->ruleset->layout;
    const double ground = footprint->outlines.count ? strewi_outline_ground(&footprint->outlines.items[0], terrain) : 0;
    if (fabs(ground) > max_of(layout->flatten, plan->grid.height))
        strewi_warning(plan->diagnostics, footprint->location,
                       "a grid lies at 0, and the ground round this one is about %d m %s; to bring them together, %s "
                       "the \"level\" of \"%s\" by as much",
                       floor_to_int(fabs(ground) + 0.5), ground > 0 ? "higher" : "lower",
                       ground > 0 ? "lower" : "raise", terrain->name);
}

static void follow_ground(Point *position, const Shape *before, const Shape *after) {
    position->y += strewi_terrain_height(after, vec2_of(*position), NULL) -
                   strewi_terrain_height(before, vec2_of(*position), NULL);
}

/* The streets are only known once the locks are placed, and by then things stand on the old ground. */
static void stand_again(Plan *plan, const Shape *before, const Shape *after) {
    for (int i = 0; i < plan->grid.cell_count; i++)
        follow_ground(&plan->grid.junctions[i], before, after);
    for (int i = 0; i < plan->rooms.count; i++)
        follow_ground(&plan->rooms.items[i].transform.position, before, after);
    for (int i = 0; i < plan->markers.count; i++)
        follow_ground(&plan->markers.items[i].transform.position, before, after);
    for (int i = 0; i < plan->fixtures.count; i++)
        follow_ground(&plan->fixtures.items[i].transform.position, before, after);
}

bool strewi_plan_flatten(Plan *plan, int64_t seed) {
    const Ruleset *ruleset = plan->ruleset;
    const Layout *layout = ruleset->layout;
    if (!strewi_written(layout->json, "flatten") || only_terrain(ruleset) < 0)
        return true;
    const Shape *terrain = &plan->shapes[only_terrain(ruleset)], before = *terrain;
    Arena *scratch = strewi_arena_create(plan->arena);
    Shape shape = plan_is_square(plan) ? (Shape){0} : plan->shapes[ruleset->streets_shape];
    shape.location = strewi_location_of(layout->json, "flatten");
    if (plan_is_square(plan)) {
        find_footprint(scratch, &plan->grid, &shape);
        warn_of_pit(plan, &shape, terrain);
    }
    const Earthwork work = {&shape, layout->flatten, layout->grade, plan_is_square(plan) ? -UNDER_THE_FLOOR : 0,
                            .is_fixed = plan_is_square(plan)};
    const bool is_made = strewi_shapes_remake(plan->arena, plan->diagnostics, ruleset, seed, &work, plan->shapes);
    if (!plan_is_square(plan))
        stand_again(plan, &before, terrain);
    strewi_arena_destroy(scratch);
    return is_made;
}

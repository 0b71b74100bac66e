/* The layout that is one cave. */
#include "lib/plan/cave/cave.h"

typedef struct {
    Layout layout;
    int cells[2], chamber;
    double hollow, loops;
} Cave;

#define AT(member) offsetof(Cave, member)
static const Field cave_fields[] = {
    {"cells", &strewi_pair_type, AT(cells), .help = "The size, rock included.", .min = 1, .max = MAX_CELLS,
     .required = true},
    {"hollow", &strewi_number_type, AT(hollow), .help = "The share of the cells that are open.", .fallback = "0.5",
     .min = LEAST_HOLLOW, .max = 1},
    {"chamber", &strewi_integer_type, AT(chamber),
     .help = "About how far it is from one chamber to the next: by default 9, and less in a small cave. It is at least "
             "2.5 divided by `hollow`.",
     .min = 4, .max = 1000, .unit = "cells"},
    {"loops", &strewi_number_type, AT(loops),
     .help = "The share of neighbouring chambers that get a passage which they do not need.", .fallback = "0",
     .max = 1},
};
static const Schema cave_schema = {"cave", sizeof(Cave), FIELDS(cave_fields), &strewi_layout_schema, NULL};

static void check_cave(Reader *reader, Layout *layout) {
    Cave *cave = (Cave *)layout;
    (void)reader;
    if (!cave->chamber)
        cave->chamber = min_int(max_int((int)(sqrt((double)cave->cells[0] * cave->cells[1]) / 2.5), 4), USUAL_CHAMBER);
}

static unsigned inner_sides(const LevelLayout *grid, int x, int z) {
    return (z ? OPEN_NORTH : 0) | (x + 1 < grid->width ? OPEN_EAST : 0) | (z + 1 < grid->depth ? OPEN_SOUTH : 0) |
           (x ? OPEN_WEST : 0);
}

static bool build_cave(Plan *plan, const Layout *layout) {
    const Cave *cave = (const Cave *)layout;
    const LevelLayout *grid = &plan->grid;
    if (!strewi_plan_grid(plan, strewi_location_of(layout->json, "cells"), 0, 0, cave->cells[0], cave->cells[1], 1))
        return false;
    /* The list of cells by distance is not in use yet. */
    RESERVE(plan->arena, plan->order, grid->cell_count + 1);
    for (int z = 0, cell = 0; z < grid->depth; z++)
        for (int x = 0; x < grid->width; x++, cell++)
            grid->cells[plan->order.items[cell] = cell] = (uint8_t)(CELL_OPEN | inner_sides(grid, x, z));
    strewi_cave_hollow(plan, plan->order.items, grid->cell_count,
                       (CaveStyle){cave->hollow, cave->loops, 0.6, cave->chamber, -1});
    /* A shortcut may break through one cell of rock. */
    plan->thick = plan->may_reroll = true;
    for (int z = 0, cell = 0; z < grid->depth; z++)
        for (int x = 0; x < grid->width; x++, cell++)
            plan->loose[cell] = (uint8_t)(inner_sides(grid, x, z) & ~(unsigned)grid->cells[cell]);
    return true;
}

const LayoutType strewi_cave_layout = {"cave", "One cave of chambers and passages. It makes the shape `cave`.",
                                       &cave_schema, check_cave, .build = build_cave};

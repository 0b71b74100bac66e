#include "lib/sources/buildings.h"

#include "lib/sources/sources.h"

/* Walls of no block are one building that is as large as the grid. */
static Vec2 middle_of(const LevelLayout *grid, const Block *block) {
    if (block && !bounds_are_empty(block->bounds))
        return (Vec2){(block->bounds.min.x + block->bounds.max.x) / 2, (block->bounds.min.z + block->bounds.max.z) / 2};
    return (Vec2){(grid->first_x + grid->width / 2.0) * grid->cell, (grid->first_z + grid->depth / 2.0) * grid->cell};
}

Site strewi_building_site(const Scope *scope, const Stage *stage, int index) {
    const Plan *plan = scope->plan;
    const Block *block = index >= 0 ? &plan->blocks.items[index] : NULL;
    const Vec2 middle = middle_of(&plan->grid, block);
    const bool has_cells = block && block->shape < 0;
    const Address address = has_cells ? address_of_cell(layout_cell(&plan->grid, block->first))
                            : block   ? (Address){block->shape, block->first, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0}
                                      : address_of_cell((Cell){floor_to_int(middle.x / scope->ruleset->grid.cell),
                                                               floor_to_int(middle.z / scope->ruleset->grid.cell), 0});
    Site site = site_at(SITE_BLOCK, address, (Point){middle.x, address.tier * scope->ruleset->grid.height, middle.z},
                        NO_ROTATION);
    if (block && !has_cells) {
        strewi_site_ground(scope, stage, true, &site);
        site.rotation = NO_ROTATION;
    }
    site.cell = has_cells ? block->first : site.cell;
    site.block = index;
    return site;
}

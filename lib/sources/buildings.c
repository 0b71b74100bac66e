#include "lib/sources/buildings.h"

#include "lib/sources/sources.h"

static Vec2 middle_of(Bounds bounds) {
    return bounds_are_empty(bounds) ? (Vec2){0, 0}
                                    : (Vec2){(bounds.min.x + bounds.max.x) / 2, (bounds.min.z + bounds.max.z) / 2};
}

Site strewi_building_site(const Scope *scope, const Stage *stage, int index) {
    const Plan *plan = scope->plan;
    const Block *block = index >= 0 ? &plan->blocks.items[index] : NULL;
    const Vec2 middle = middle_of(block ? block->bounds : strewi_plan_bounds(plan));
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

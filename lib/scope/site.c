#include "lib/scope/site.h"

const Site strewi_blank_site = {.cell = -1,
                                .behind = -1,
                                .block = -1,
                                .stretch = 1,
                                .host_stage = -1,
                                .host_entity = -1,
                                .topology = TOPOLOGY_OTHER,
                                .back = BEHIND_NOTHING};

int strewi_topology_sides(int topology) {
    switch (topology) {
    case TOPOLOGY_O:
        return 0;
    case TOPOLOGY_U:
    case TOPOLOGY_END:
    case TOPOLOGY_LEFT:
    case TOPOLOGY_RIGHT:
        return OPEN_SOUTH;
    case TOPOLOGY_I:
        return OPEN_NORTH | OPEN_SOUTH;
    case TOPOLOGY_L:
    case TOPOLOGY_OUTER:
    case TOPOLOGY_INNER:
        return OPEN_EAST | OPEN_SOUTH;
    case TOPOLOGY_T:
    case TOPOLOGY_SIDE:
        return OPEN_EAST | OPEN_SOUTH | OPEN_WEST;
    case TOPOLOGY_X:
    case TOPOLOGY_CENTER:
        return OPEN_SIDES;
    default:
        return -1;
    }
}

Site strewi_cell_site(const Plan *plan, SiteType type, int cell) {
    const LevelLayout *grid = &plan->grid;
    Site site = site_at(type, address_of_cell(layout_cell(grid, cell)), layout_position(grid, cell), NO_ROTATION);
    site_set_cell(plan, &site, cell);
    site.rotation = quaternion_from_turns(site.turns);
    /* At a junction, the street that is south in the standard pose gives the heading. */
    int front = (SOUTH - site.turns) & 3;
    if (grid->junctions && site.mask >> front & 1)
        site.rotation = strewi_plan_side_transform(plan, plan_through(plan, cell, front),
                                                   strewi_plan_way(plan, plan_through(plan, cell, front), cell))
                            .rotation;
    return site;
}

CellSpan strewi_cell_span(const LevelLayout *grid, Bounds region, int margin) {
    /* Rounding may put a site just across an edge, and its anchor decides. */
    double inverse = 1 / grid->cell, slack = 1e-6;
    return (CellSpan){max_int(floor_to_int(region.min.x * inverse - slack), grid->first_x),
                      max_int(floor_to_int(region.min.z * inverse - slack), grid->first_z),
                      min_int(floor_to_int(region.max.x * inverse + slack), grid->first_x + grid->width - 1 + margin),
                      min_int(floor_to_int(region.max.z * inverse + slack), grid->first_z + grid->depth - 1 + margin)};
}

const char *strewi_site_name(Arena *arena, const Ruleset *ruleset, const Site *site) {
    if (site->address.kind != ADDRESS_POINT)
        return strewi_address_text(arena, ruleset, site->address);
    if (site->type == SITE_SURFACE)
        return strewi_format(arena, "x %s, y %s, z %s", NUMBER_TEXT(site->anchor.x), NUMBER_TEXT(site->position.y),
                             NUMBER_TEXT(site->anchor.z));
    return strewi_format(arena, site->address.tier ? "x %s, z %s, tier %d" : "x %s, z %s", NUMBER_TEXT(site->anchor.x),
                         NUMBER_TEXT(site->anchor.z), site->address.tier);
}

CellSpan strewi_lattice_span(const LevelLayout *grid, Bounds region, double offset) {
    CellSpan span = strewi_cell_span(grid, region, offset == 0);
    for (int i = 0; i < 2; i++)
        span = (CellSpan){span.first_x + ((span.first_x + offset) * grid->cell < region.min.x),
                          span.first_z + ((span.first_z + offset) * grid->cell < region.min.z),
                          span.last_x - ((span.last_x + offset) * grid->cell >= region.max.x),
                          span.last_z - ((span.last_z + offset) * grid->cell >= region.max.z)};
    return span;
}

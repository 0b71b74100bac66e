/* Which source a stage takes its sites from, and what the sources share. */
#include "lib/sites/sites.h"

const SiteSource *strewi_site_source(const Cook *cook, const Stage *stage) {
    static const struct {
        const SiteSource *on_grid, *on_shape;
    } sources[SITE_COUNT] = {
        [SITE_FLOOR] = {&strewi_cell_source, &strewi_surface_source},
        [SITE_CEILING] = {&strewi_cell_source},
        [SITE_BLOCK] = {&strewi_cell_source, &strewi_surface_source},
        [SITE_WALL] = {&strewi_run_source, &strewi_run_source},
        [SITE_CORNER] = {&strewi_corner_source, &strewi_corner_source},
        [SITE_FACE] = {&strewi_face_source},
        [SITE_DOORWAY] = {&strewi_run_source},
        [SITE_ROOM] = {&strewi_landmark_source},
        [SITE_STAIR] = {&strewi_landmark_source},
        [SITE_MARKER] = {&strewi_landmark_source},
        [SITE_ENTRY] = {&strewi_landmark_source},
        [SITE_EXIT] = {&strewi_landmark_source},
        [SITE_ROUTE] = {&strewi_landmark_source},
        [SITE_AREA] = {&strewi_area_source, &strewi_area_source},
        [SITE_PATH] = {&strewi_path_source, &strewi_path_source},
        [SITE_PLACEMENT] = {&strewi_placement_source},
        [SITE_FIXTURE] = {&strewi_fixture_source},
    };
    const SiteSource *source =
        stage->rule->shape >= 0 ? sources[stage->rule->on].on_shape : sources[stage->rule->on].on_grid;
    return source == &strewi_cell_source && cook->plan.grid.junctions ? &strewi_landmark_source : source;
}

int strewi_site_span(const Cook *cook, const Stage *stage, const Site *site) {
    if (stage->rule->on == SITE_ROOM)
        return cook->plan.grid.rooms.items[site->item].cells.count;
    bool is_run = stage->rule->on == SITE_WALL && site->address.kind == ADDRESS_SIDE && !(site->flags & SITE_IS_SLOT);
    return is_run ? floor_to_int(site->width / cook->plan.grid.cell + 0.5) : 1;
}

Address strewi_site_address(const Cook *cook, const Stage *stage, const Site *site, int index) {
    const LevelLayout *grid = &cook->plan.grid;
    if (stage->rule->on == SITE_ROOM)
        return address_of_cell(layout_cell(grid, grid->rooms.items[site->item].cells.items[index]));
    Address address = site->address;
    address.x += index * step_x((address.side + 1) & 3);
    address.z += index * step_z((address.side + 1) & 3);
    return address;
}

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
        site.rotation = strewi_plan_side_pose(plan, plan_through(plan, cell, front),
                                              strewi_plan_way(plan, plan_through(plan, cell, front), cell))
                            .rotation;
    return site;
}

void strewi_rows_key(const Cook *cook, const Stage *stage, Rows *rows) {
    for (int row = 0; row < rows->count; row++)
        rows->ranks[row] = rows->keys[row] =
            stage_key(stage, site_id(cook, rows->sites[row].address, (SiteType)rows->sites[row].type));
}

Region strewi_layout_bounds(const Plan *plan) {
    const LevelLayout *grid = &plan->grid;
    Region bounds = {
        {grid->first_x * grid->cell, grid->first_z * grid->cell},
        {(grid->first_x + grid->width + 0.001) * grid->cell, (grid->first_z + grid->depth + 0.001) * grid->cell}};
    return grid->cell_count ? bounds : ground_nowhere();
}

CellSpan strewi_cell_span(const LevelLayout *grid, Region region, int margin) {
    /* Rounding may put a site just across an edge, and its anchor decides. */
    double inverse = 1 / grid->cell, slack = 1e-6;
    return (CellSpan){
        most_of(floor_to_int(region.least.x * inverse - slack), grid->first_x),
        most_of(floor_to_int(region.least.z * inverse - slack), grid->first_z),
        least_of(floor_to_int(region.most.x * inverse + slack), grid->first_x + grid->width - 1 + margin),
        least_of(floor_to_int(region.most.z * inverse + slack), grid->first_z + grid->depth - 1 + margin)};
}

Rows *strewi_listed_begin(Cook *cook, Stage *stage) {
    Listed *listed = stage->source = ALLOCATE(cook->arena, Listed, 1);
    *listed = (Listed){{cook->arena, .data_count = cook->ruleset->data_names.count}, {.arena = cook->arena}};
    return &listed->rows;
}

void strewi_listed_end(Cook *cook, Stage *stage) {
    Listed *listed = stage->source;
    const Rows *rows = &listed->rows;
    stage->bounds = ground_nowhere();
    for (int i = 0; i < rows->count; i++) {
        stage->bounds = region_join(stage->bounds, region_around(rows->sites[i].anchor, cook->ruleset->grid.cell));
        rows->ranks[i] = 0;
    }
    stage->density = rows->count ? rows->count / region_area(stage->bounds) : 0;
    strewi_buckets_reset(&listed->buckets, stage->bounds, 1, rows->count / 8 + 1);
    for (int i = rows->count - 1; i >= 0; i--)
        strewi_buckets_add(&listed->buckets, i, region_around(rows->sites[i].anchor, 0));
}

void strewi_listed_sites(Worker *worker, const Stage *stage, Region region, Rows *rows) {
    (void)worker;
    const Listed *listed = stage->source;
    BucketSearch search = buckets_search(&listed->buckets, region);
    for (int row; (row = buckets_next(&search)) >= 0;)
        if (region_holds(&region, listed->rows.sites[row].anchor))
            strewi_rows_append(rows, &listed->rows, row);
}

/* Floors, ceilings and the tops of blocks: a site for each cell, or for each of its sub-cells. */
#include "lib/cook/steps.h"
#include "lib/sites/runs.h"

enum { MOST_RINGS = 64 };

typedef struct {
    int across, down; /* sub-cells */
    bool diagonals;
    Site blank;            /* what its sites start as */
    uint8_t *members;      /* for each cell, whether a tile may join it; NULL to join across open sides */
    ARRAY(double) heights; /* of the ceilings that a stack asks for, by storey, and 0 where it has none */
} Cells;

static bool has_site(const Stage *stage, uint8_t cell) {
    const Rule *rule = stage->rule;
    /* A flight fills its cell, so only the floor itself goes under it. */
    int barred = rule->on != SITE_FLOOR                                ? OPEN_UP
                 : rule->layer == LAYER_STRUCTURE || rule->marks_zones ? OPEN_DOWN
                                                                       : OPEN_UP | OPEN_DOWN;
    return rule->on == SITE_BLOCK ? cell & CELL_SOLID : (cell & (CELL_OPEN | barred)) == CELL_OPEN;
}

/* Makes a blank site into a cell's. */
static inline void set_cell(const Plan *plan, int on, Cell at, int cell, Site *site) {
    Point centre = layout_centre(&plan->grid, at);
    int block = on == SITE_BLOCK ? plan_block(plan, cell) : -1;
    site->address.x = at.x;
    site->address.z = at.z;
    site->address.tier = (uint8_t)at.tier;
    site->anchor.x = site->position.x = centre.x;
    site->anchor.z = site->position.z = centre.z;
    site->position.y = centre.y + (on == SITE_CEILING ? plan->grid.height
                                   : block >= 0       ? plan->blocks.items[block].top
                                                      : 0);
    site->block = block;
    site_set_cell(plan, site, cell);
}

static bool uses_diagonals(const Cook *cook, const Rule *rule) {
    for (int i = 0; i < rule->place.map.count; i++) {
        int topology = rule->place.map.items[i].topology;
        if (topology == TOPOLOGY_MASK || topology == TOPOLOGY_OUTER || topology == TOPOLOGY_INNER ||
            topology == TOPOLOGY_SIDE || topology == TOPOLOGY_CENTER)
            return true;
    }
    for (int i = 0; i < rule->bases.count; i++)
        if (cook_entity(cook, rule->bases.items[i].entity)->open > OPEN_SIDES)
            return true;
    return rule->rise > 0;
}

static void find_ceilings(Cook *cook, Cells *cells) {
    for (const Stage *stage = cook->stages.items;
         stage < cook->stages.items + cook->stages.count && !cells->heights.count; stage++) {
        if (stage->rule->on != SITE_WALL || !stage->rule->stack.count || stage->shape)
            continue;
        Fit stack = strewi_stack_fit(cook->worker, stage, -1, 0);
        bool any = false;
        for (int i = 0; i < stack.count; i++) {
            Storey storey = strewi_stack_storey(cook, stage, -1, &stack, i);
            any |= cook_entity(cook, storey.entity)->ceiling;
            PUSH(cook->arena, cells->heights,
                 cook_entity(cook, storey.entity)->ceiling ? storey.bottom + storey.height : 0);
        }
        cells->heights.count *= any;
    }
}

static void prepare(Cook *cook, Stage *stage) {
    const Rule *rule = stage->rule;
    const LevelLayout *grid = &cook->plan.grid;
    Cells *cells = stage->source = ALLOCATE(cook->arena, Cells, 1);
    *cells =
        (Cells){most_of(rule->divide[0], 1), most_of(rule->divide[1], 1), .diagonals = uses_diagonals(cook, rule),
                .blank = site_at((SiteType)rule->on, address_of_cell((Cell){0, 0, 0}), (Point){0, 0, 0}, NO_ROTATION)};
    stage->bounds = strewi_layout_bounds(&cook->plan);
    stage->density = grid->tiers * cells->across * cells->down / (grid->cell * grid->cell);
    if (rule->on == SITE_CEILING)
        find_ceilings(cook, cells);
    if (rule->on != SITE_BLOCK && rule->join != JOIN_WHERE && !(cells->diagonals && rule->join == JOIN_DEFAULT))
        return;
    /* A tile's topology and bay follow from its neighbours, so they cannot decide who those are. */
    Filter where = {0};
    for (int i = 0; i < rule->where.count; i++) {
        Filter one = {&rule->where.items[i], 1, 1};
        if (!strewi_filter_find(&one, FACT_TOPOLOGY) && !strewi_filter_find(&one, FACT_BAY) &&
            !strewi_filter_find(&one, FACT_STOREY))
            PUSH(cook->arena, where, rule->where.items[i]);
    }
    cells->members = ALLOCATE(cook->arena, uint8_t, grid->cell_count);
    for (int cell = 0; cell < grid->cell_count; cell++) {
        cells->members[cell] = has_site(stage, grid->cells[cell]);
        if (cells->members[cell] && where.count) {
            Site site = cells->blank;
            set_cell(&cook->plan, rule->on, layout_cell(grid, cell), cell, &site);
            cells->members[cell] = strewi_failed_clause(cook, stage->terrain, &where, &site, NULL) < 0;
        }
    }
}

/* A tile among its neighbours, on the lattice of sub-cells. */
typedef struct {
    const Plan *plan;
    const Cells *cells;
    int cell, x, z; /* within the cell */
    Cell at;
} Tile;

static bool opens_to(const Plan *plan, int cell, int first, int second) {
    return plan->grid.cells[cell] >> first & 1 && plan->grid.cells[plan_through(plan, cell, first)] >> second & 1;
}

static bool joins(const Tile *tile, int x, int z) {
    const Plan *plan = tile->plan;
    x = floor_to_int((double)(tile->x + x) / tile->cells->across);
    z = floor_to_int((double)(tile->z + z) / tile->cells->down);
    if (tile->cells->members) {
        int other = layout_index(&plan->grid, tile->at.x + x, tile->at.z + z, tile->at.tier);
        return other >= 0 && tile->cells->members[other] && plan_block(plan, other) == plan_block(plan, tile->cell);
    }
    int across = x > 0 ? EAST : WEST, down = z > 0 ? SOUTH : NORTH;
    return x && z ? opens_to(plan, tile->cell, across, down) && opens_to(plan, tile->cell, down, across)
                  : (!x && !z) || plan->grid.cells[tile->cell] >> (x ? across : down) & 1;
}

/* Whether every tile on the edge of the square `ring` steps round x, z belongs. */
static bool ring_is_whole(const Tile *tile, int x, int z, int ring) {
    for (int i = -ring; i <= ring; i++)
        if (!joins(tile, x + i, z - ring) || !joins(tile, x + i, z + ring) || !joins(tile, x - ring, z + i) ||
            !joins(tile, x + ring, z + i))
            return false;
    return true;
}

/* A roof is tiled ring by ring, each as if those outside it were not there. */
static void join_tile(const Stage *stage, const Tile *tile, Site *site) {
    static const int8_t steps[8][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    int ring = 0, mask = 0;
    while (stage->rule->rise > 0 && ring < MOST_RINGS && ring_is_whole(tile, 0, 0, ring + 1))
        ring++;
    for (int i = 0; i < (tile->cells->diagonals ? 8 : 4); i++)
        if (i < 4 || (mask >> (i - 4) & 1 && mask >> ((i - 3) & 3) & 1))
            mask |= (ring ? ring_is_whole(tile, steps[i][0], steps[i][1], ring) : joins(tile, steps[i][0], steps[i][1]))
                        ? 1 << i
                        : 0;
    bool stays_room = site->topology == TOPOLOGY_ROOM && !tile->cells->members && !tile->cells->diagonals;
    site_set_mask(site, mask);
    site->topology = stays_room ? TOPOLOGY_ROOM : site->topology;
    site->turns = stays_room ? 0 : site->turns;
    site->flags |= tile->cells->diagonals ? SITE_HAS_DIAGONALS : 0;
    site->position.y += ring * stage->rule->rise;
}

/* A prop on a roof or in place of a building faces a street beside it. */
static void face_street(const Plan *plan, Site *site) {
    site->turns = 0;
    for (int turns = 3; turns >= 0; turns--)
        site->turns =
            plan_is_open(plan, plan_beside(plan, site->cell, (SOUTH - turns) & 3)) ? (uint8_t)turns : site->turns;
}

/* Turns the last row, which is a whole cell, into its tiles: one for each sub-cell and ceiling. */
static void refine_cell(const Cook *cook, const Stage *stage, Region region, Cell at, Rows *rows) {
    const Cells *cells = stage->source;
    const LevelLayout *grid = &cook->plan.grid;
    const Site whole = rows->sites[--rows->count];
    int count = cells->across * cells->down;
    for (int bay = 0; bay < count; bay++) {
        Site site = whole;
        Tile tile = {&cook->plan, cells, whole.cell, bay % cells->across, bay / cells->across, at};
        if (count > 1) {
            site.address.bay = bay;
            site.bays = count;
            site.position.x = site.anchor.x = (at.x + (tile.x + 0.5) / cells->across) * grid->cell;
            site.position.z = site.anchor.z = (at.z + (tile.z + 0.5) / cells->down) * grid->cell;
        }
        if (!region_holds(&region, site.anchor))
            continue;
        if (cells->members || cells->diagonals || (count > 1 && stage->rule->place.map.count))
            join_tile(stage, &tile, &site);
        if (count > 1 && !cells->diagonals && !stage->rule->place.map.count)
            site.turns = 0; /* sub-cells are numbered by the compass, so their frames keep to it */
        else if (stage->rule->on == SITE_BLOCK && !cells->diagonals && !stage->rule->place.map.count)
            face_street(&cook->plan, &site);
        if (!cells->heights.count)
            *rows_add(rows, 0, NO_PICK) = site;
        site.storeys = (int16_t)cells->heights.count;
        for (site.address.storey = 0; site.address.storey < cells->heights.count; site.address.storey++) {
            site.position.y = at.tier * grid->height + cells->heights.items[site.address.storey];
            if (cells->heights.items[site.address.storey] > 0)
                *rows_add(rows, 0, NO_PICK) = site;
        }
    }
}

static void add_sites(Worker *worker, const Stage *stage, Region region, Rows *rows) {
    const Plan *plan = &worker->cook->plan;
    const Cells *cells = stage->source;
    const bool plain =
        cells->across * cells->down == 1 && !cells->members && !cells->diagonals && !cells->heights.count;
    CellSpan span = strewi_cell_span(&plan->grid, region, 0);
    for (int tier = 0; tier < plan->grid.tiers; tier++)
        for (int z = span.first_z; z <= span.last_z; z++)
            for (int x = span.first_x, cell = layout_index(&plan->grid, x, z, tier); x <= span.last_x; x++, cell++) {
                Cell at = {x, z, tier};
                if (!has_site(stage, plan->grid.cells[cell]) ||
                    (plain && !region_holds(&region, spot_of(layout_centre(&plan->grid, at)))))
                    continue;
                Site *site = rows_add(rows, 0, NO_PICK);
                *site = cells->blank;
                set_cell(plan, stage->rule->on, at, cell, site);
                if (!plain)
                    refine_cell(worker->cook, stage, region, at, rows);
            }
    for (int row = 0; row < rows->count; row++)
        rows->sites[row].rotation = quaternion_from_turns(rows->sites[row].turns);
    strewi_rows_key(worker->cook, stage, rows);
}

const SiteSource strewi_cell_source = {prepare, .sites = add_sites};

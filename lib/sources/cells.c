/* Floors, ceilings and the tops of blocks: a site for each cell, or for each of its sub-cells. */
#include "lib/points/clauses.h"
#include "lib/sources/patterns.h"
#include "lib/sources/sources.h"

enum { MAX_RINGS = 64 };

typedef struct {
    int across, down; /* sub-cells */
    bool diagonals;
    uint8_t *members;      /* for each cell, whether a tile may join it; NULL to join across open sides */
    ARRAY(double) heights; /* of the ceilings that a stack asks for, by storey, and 0 where it has none */
} Cells;

/* A cell has a site if these bits of it are `set`. */
typedef struct {
    uint8_t tested, set;
} CellBits;

static CellBits site_bits(const Stage *stage) {
    /* A flight fills its cell, so only the floor itself goes under it. */
    int barred = stage->type != SITE_FLOOR                                           ? OPEN_UP
                 : stage->rule->layer == LAYER_STRUCTURE || stage->rule->marks_zones ? OPEN_DOWN
                                                                                     : OPEN_UP | OPEN_DOWN;
    return stage->type == SITE_BLOCK ? (CellBits){CELL_SOLID, CELL_SOLID}
                                     : (CellBits){(uint8_t)(CELL_OPEN | barred), CELL_OPEN};
}

static inline bool has_site(CellBits bits, uint8_t cell) {
    return (cell & bits.tested) == bits.set;
}

static inline Point cell_position(const Scope *scope, SiteType type, Cell at, int cell) {
    const Plan *plan = scope->plan;
    Point centre = layout_centre(&plan->grid, at);
    centre.y += type == SITE_CEILING ? plan->grid.height
                : type == SITE_BLOCK ? scope_building(scope, plan_block(plan, cell)).top
                                     : 0;
    return centre;
}

static inline void describe_cell(const Scope *scope, SiteType type, Cell at, int cell, Site *site) {
    const Plan *plan = scope->plan;
    site_begin(site, type, address_of_cell(at), cell_position(scope, type, at, cell),
               quaternion_from_turns(cell_turns(plan, cell)));
    site->block = type == SITE_BLOCK ? plan_block(plan, cell) : -1;
    site_set_cell(plan, site, cell);
}

static bool uses_diagonals(const Scope *scope, const Rule *rule) {
    for (int i = 0; i < rule->place.map.count; i++) {
        int topology = rule->place.map.items[i].topology;
        if (topology == TOPOLOGY_MASK || topology == TOPOLOGY_OUTER || topology == TOPOLOGY_INNER ||
            topology == TOPOLOGY_SIDE || topology == TOPOLOGY_CENTER)
            return true;
    }
    for (int i = 0; i < rule->bases.count; i++)
        if (scope_entity(scope, rule->bases.items[i].entity)->open > OPEN_SIDES)
            return true;
    return rule->rise > 0;
}

static void find_ceilings(const Scope *scope, Window *window, Cells *cells) {
    for (int i = 0; i < scope->stages.count && !cells->heights.count; i++) {
        const Stage *stage = &scope->stages.items[i];
        if (!stage_has(stage, SITES_ARE_SQUARE) || !stage->rule->stack.count)
            continue;
        const Stack *stack = strewi_stack_of(window, stage, -1, 0);
        bool any = false;
        for (const Storey *storey = stack->storeys; storey < stack->storeys + stack->count; storey++) {
            bool has_ceiling = scope_entity(scope, storey->entity)->ceiling;
            any |= has_ceiling;
            PUSH(scope->arena, cells->heights, has_ceiling ? storey->bottom + storey->height : 0);
        }
        cells->heights.count *= any;
    }
}

static void prepare(Scope *scope, Window *window, Stage *stage) {
    const Rule *rule = stage->rule;
    const LevelLayout *grid = &scope->plan->grid;
    Cells *cells = stage->state = ALLOCATE(scope->arena, Cells, 1);
    *cells =
        (Cells){max_int(rule->divide[0], 1), max_int(rule->divide[1], 1), .diagonals = uses_diagonals(scope, rule)};
    stage->bounds = strewi_plan_bounds(scope->plan);
    stage->density = grid->tiers * cells->across * cells->down / (grid->cell * grid->cell);
    if (stage->type == SITE_CEILING)
        find_ceilings(scope, window, cells);
    if (stage->type != SITE_BLOCK && rule->join != JOIN_WHERE && !(cells->diagonals && rule->join == JOIN_DEFAULT))
        return;
    /* A tile's topology and bay follow from its neighbours, so they cannot decide who those are. */
    Filter where = {0};
    for (int i = 0; i < rule->where.count; i++) {
        Filter one = {&rule->where.items[i], 1, 1};
        if (!strewi_filter_find(&one, FACT_TOPOLOGY) && !strewi_filter_find(&one, FACT_BAY) &&
            !strewi_filter_find(&one, FACT_STOREY))
            PUSH(scope->arena, where, rule->where.items[i]);
    }
    cells->members = ALLOCATE(scope->arena, uint8_t, grid->cell_count);
    for (int cell = 0; cell < grid->cell_count; cell++) {
        cells->members[cell] = has_site(site_bits(stage), grid->cells[cell]);
        if (cells->members[cell] && where.count) {
            Site site;
            describe_cell(scope, stage->type, layout_cell(grid, cell), cell, &site);
            site.rotation = NO_ROTATION;
            cells->members[cell] = strewi_failed_clause(window, stage, &where, &site) < 0;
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
    if (tile->cells->across * tile->cells->down > 1) {
        x = floor_to_int((double)(tile->x + x) / tile->cells->across);
        z = floor_to_int((double)(tile->z + z) / tile->cells->down);
    }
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
    while (stage->rule->rise > 0 && ring < MAX_RINGS && ring_is_whole(tile, 0, 0, ring + 1))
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
static inline int turns_to_street(const Plan *plan, Cell at) {
    unsigned streets = 0;
    for (int turns = 0; turns < 4; turns++) {
        int side = (SOUTH - turns) & 3;
        streets |=
            (unsigned)plan_is_open(plan, layout_index(&plan->grid, at.x + step_x(side), at.z + step_z(side), at.tier))
            << turns;
    }
    return lowest_way(streets) * (streets != 0);
}

static bool faces_street(const Stage *stage) {
    return stage->type == SITE_BLOCK && !((const Cells *)stage->state)->diagonals && !stage->rule->place.map.count;
}

static void turn_tile(const Stage *stage, const Tile *tile, Site *site) {
    const Cells *cells = tile->cells;
    const bool is_divided = cells->across * cells->down > 1;
    if (cells->members || cells->diagonals || (is_divided && stage->rule->place.map.count))
        join_tile(stage, tile, site);
    if (is_divided && !cells->diagonals && !stage->rule->place.map.count)
        site->turns = 0; /* sub-cells are numbered by the compass, so their frames keep to it */
    else if (faces_street(stage))
        site->turns = (uint8_t)turns_to_street(tile->plan, tile->at);
    site->rotation = quaternion_from_turns(site->turns);
}

/* Adds the tiles of a cell: one for each sub-cell and ceiling. */
static void add_tiles(Points *points, Bounds region, Cell at, int cell) {
    const Scope *scope = points->scope;
    const Stage *stage = points->stage;
    const Cells *cells = stage->state;
    const LevelLayout *grid = &scope->plan->grid;
    Site whole;
    describe_cell(scope, stage->type, at, cell, &whole);
    int count = cells->across * cells->down;
    for (int bay = 0; bay < count; bay++) {
        Site site = whole;
        Tile tile = {scope->plan, cells, whole.cell, bay % cells->across, bay / cells->across, at};
        if (count > 1) {
            site.address.bay = bay;
            site.bays = count;
            site.position.x = site.anchor.x = (at.x + (tile.x + 0.5) / cells->across) * grid->cell;
            site.position.z = site.anchor.z = (at.z + (tile.z + 0.5) / cells->down) * grid->cell;
        }
        if (!bounds_contain(&region, site.anchor))
            continue;
        turn_tile(stage, &tile, &site);
        if (!cells->heights.count)
            *points_add(points, 0, NO_PICK) = site;
        site.storeys = (int16_t)cells->heights.count;
        for (site.address.storey = 0; site.address.storey < cells->heights.count; site.address.storey++) {
            site.position.y = at.tier * grid->height + cells->heights.items[site.address.storey];
            if (cells->heights.items[site.address.storey] > 0)
                *points_add(points, 0, NO_PICK) = site;
        }
    }
}

static inline int cell_of(const LevelLayout *grid, PackedAddress packed, Cell *at) {
    Address address = address_unpack(packed);
    *at = (Cell){address.x, address.z, address.tier};
    return (at->tier * grid->depth + at->z - grid->first_z) * grid->width + at->x - grid->first_x;
}

static void describe(const Points *points, int first, int count, Site *sites) {
    const bool is_roof = faces_street(points->stage);
    for (int i = 0; i < count; i++) {
        Cell at;
        int cell = cell_of(&points->scope->plan->grid, points->addresses[first + i], &at);
        describe_cell(points->scope, points->stage->type, at, cell, &sites[i]);
        if (is_roof)
            turn_tile(points->stage, &(Tile){points->scope->plan, points->stage->state, cell, 0, 0, at}, &sites[i]);
    }
}

static void make(Points *points, unsigned columns) {
    const Plan plan = *points->scope->plan;
    const SiteType type = points->stage->type;
    Scope scope = *points->scope;
    Cell at;
    scope.plan = &plan;
    if (strewi_points_add_columns(points, columns & COLUMN_ANCHOR))
        for (int row = 0; row < points->count; row++) {
            cell_of(&plan.grid, points->addresses[row], &at);
            points->anchors[row] = vec2_of(layout_centre(&plan.grid, at));
        }
    if (strewi_points_add_columns(points, columns & COLUMN_TRANSFORM))
        for (int row = 0, count = points->count; row < count; row++) {
            int cell = cell_of(&plan.grid, points->addresses[row], &at);
            transform_set(&points->transforms[row], cell_position(&scope, type, at, cell),
                          turned_transform(type == SITE_BLOCK ? turns_to_street(&plan, at) : cell_turns(&plan, cell)));
        }
}

static const Describer whole_cells = {describe, make};

/* Whether each site is a whole cell, whose frame does not depend on which others the rule joins it to. */
static bool is_plain(const Stage *stage) {
    const Cells *cells = stage->state;
    return cells->across * cells->down == 1 && (!cells->members || faces_street(stage)) && !cells->diagonals &&
           !cells->heights.count;
}

static void list_whole_cells(Points *points, Bounds region) {
    const LevelLayout *grid = &points->scope->plan->grid;
    const CellBits bits = site_bits(points->stage);
    CellSpan span = strewi_lattice_span(grid, region, 0.5);
    strewi_points_begin(points, points->stage, &whole_cells, COLUMN_ADDRESS);
    for (int tier = 0; tier < grid->tiers && span.first_x <= span.last_x; tier++)
        for (int z = span.first_z; z <= span.last_z; z++) {
            const uint8_t *cell = &grid->cells[layout_index(grid, span.first_x, z, tier)];
            strewi_points_reserve(points, (int64_t)points->count + span.last_x - span.first_x + 1);
            PackedAddress *address = points->addresses + points->count;
            for (int x = span.first_x; x <= span.last_x; x++) {
                *address = address_pack(address_of_cell((Cell){x, z, tier}));
                address += has_site(bits, *cell++);
            }
            points->count = (int)(address - points->addresses);
        }
}

static void list(Points *points, Bounds region) {
    const LevelLayout *grid = &points->scope->plan->grid;
    if (is_plain(points->stage)) {
        list_whole_cells(points, region);
        return;
    }
    const CellBits bits = site_bits(points->stage);
    CellSpan span = strewi_cell_span(grid, region, 0);
    strewi_points_begin(points, points->stage, NULL, WHOLE_SITES);
    for (int tier = 0; tier < grid->tiers; tier++)
        for (int z = span.first_z; z <= span.last_z; z++)
            for (int x = span.first_x, cell = layout_index(grid, x, z, tier); x <= span.last_x; x++, cell++)
                if (has_site(bits, grid->cells[cell]))
                    add_tiles(points, region, (Cell){x, z, tier}, cell);
    points_forget(points, COLUMN_KEY);
}

static uint64_t hash_heights(const Scope *scope, const Stage *stage) {
    (void)scope;
    const Cells *cells = stage->state;
    return strewi_hash_bytes(cells->heights.items, (size_t)cells->heights.count * sizeof(double));
}

const SiteSource strewi_cell_source = {prepare, list, .hash = hash_heights};

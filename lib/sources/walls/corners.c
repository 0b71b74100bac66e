/* Corners: where runs meet or end. */
#include "geometry/plane.h"
#include "lib/points/draws.h"
#include "lib/sources/walls/runs.h"

/* The cell clockwise of an arm: for north, the one to the north-east. */
static int quadrant_cell(const LevelLayout *grid, Cell vertex, int arm) {
    return layout_index(grid, vertex.x - (arm >= SOUTH), vertex.z - (arm == NORTH || arm == WEST), vertex.tier);
}

static double top_of(const Scope *scope, int cell) {
    return scope_building(scope, plan_block(scope->plan, cell)).top;
}

/* The arms of one building's corner next to `cell`, or 0. */
static int building_arms(const Scope *scope, const int cells[4], int block, int cell, Site *site) {
    const Plan *plan = scope->plan;
    int own = 0, start = 0;
    for (int i = 0; i < 4; i++) {
        own |= (plan_block(plan, cells[i]) == block) << i;
        start = cells[i] == cell ? i : start;
    }
    bool inner = count_sides((unsigned)own) == 3;
    if (!inner && own & (1 << ((start + 1) & 3) | 1 << ((start + 3) & 3)))
        return 0;
    start = inner ? lowest_way((unsigned)~own & 15) : start;
    site->topology = inner ? TOPOLOGY_INNER : TOPOLOGY_OUTER;
    site->height =
        (float)(inner ? top_of(scope, cells[start])
                      : max_of(top_of(scope, cells[(start + 1) & 3]), top_of(scope, cells[(start + 3) & 3])));
    site->address.bay = start;
    site->block = block;
    return 1 << start | 1 << ((start + 1) & 3);
}

/* `floors` has a bit for each arm whose clockwise cell is open. From its left end, a wall has its front on the
 * clockwise side. That is its open side, or of two the south or east. */
static bool is_left_end(unsigned floors, int arm) {
    bool clockwise = floors >> arm & 1;
    return clockwise == (floors >> ((arm + 3) & 3) & 1) ? arm <= EAST : clockwise;
}

/* Until a wall rule has taken any side, corners are where the plan has walls. */
static inline int corner_arms(const Scope *scope, int vertex) {
    const Walls *walls = scope->walls;
    return vertex_arms(walls, walls->any_taken ? walls->taken : walls->natural, vertex, 0);
}

/* No arms, and two in a line, make none. */
static inline bool arms_make_corner(int arms) {
    return ~(1 << 0 | 1 << (OPEN_NORTH | OPEN_SOUTH) | 1 << (OPEN_EAST | OPEN_WEST)) >> arms & 1;
}

static inline Address corner_address(Cell vertex) {
    return (Address){vertex.x, vertex.z, ANY_INDEX, ANY_INDEX, (uint8_t)vertex.tier, ADDRESS_CORNER, 0};
}

static inline Point vertex_position(const LevelLayout *grid, Cell vertex) {
    return (Point){vertex.x * grid->cell, vertex.tier * grid->height, vertex.z * grid->cell};
}

bool strewi_grid_corner(const Scope *scope, Cell vertex, int block, int cell, Site *site) {
    const Plan *plan = scope->plan;
    const LevelLayout *grid = &plan->grid;
    int arms = corner_arms(scope, vertex_index(scope, vertex.x, vertex.z, vertex.tier)), cells[4];
    if (block < 0 && !arms_make_corner(arms))
        return false;
    site_begin(site, SITE_CORNER, corner_address(vertex), vertex_position(grid, vertex), NO_ROTATION);
    int building = -1;
    unsigned floors = 0;
    for (int arm = 0; arm < 4; arm++) {
        cells[arm] = quadrant_cell(grid, vertex, arm);
        floors |= (unsigned)plan_is_open(plan, cells[arm]) << arm;
        building = max_int(building, plan_block(plan, cells[arm]));
    }
    int open = floors ? cells[lowest_way(floors)] : -1;
    for (int arm = 0; arm < 4 && plan->room_of; arm++)
        open = floors >> arm & 1 && plan_room(plan, cells[arm]) > plan_room(plan, open) ? cells[arm] : open;
    site->cell = open;
    site->block = building;
    if (block >= 0 && !(arms = building_arms(scope, cells, block, cell, site)))
        return false;
    uint8_t topology = site->topology;
    site_set_mask(site, arms);
    site->rotation = quaternion_from_turns(site->turns);
    /* Tables, as a branch here could not be predicted. */
    static const uint8_t by_arms[5][2] = {{0},
                                          {TOPOLOGY_END, TOPOLOGY_END},
                                          {TOPOLOGY_OUTER, TOPOLOGY_INNER},
                                          {TOPOLOGY_T, TOPOLOGY_T},
                                          {TOPOLOGY_X, TOPOLOGY_X}};
    static const float angles[3] = {0, 90, 270};
    int between = (EAST - site->turns) & 3, count = count_sides((unsigned)arms);
    site->topology = block >= 0 ? topology : by_arms[count][floors >> between & ~(floors >> opposite(between)) & 1];
    site->flags |= (uint8_t)(SITE_IS_LEFT * ((count == 1) & is_left_end(floors, lowest_way((unsigned)arms))));
    site->angle = angles[(count != 1) + (site->topology == TOPOLOGY_INNER)];
    return true;
}

Site strewi_shape_corner(const Scope *scope, const Stage *stage, int outline_index, int point, int index) {
    const Shape *shape = stage->shape;
    const Outline *outline = &shape->outlines.items[outline_index];
    int count = outline->count;
    Vec2 spot = outline->points[point], next = outline->points[(point + 1) % count],
         last = outline->points[(point + count - 1) % count];
    Site site = site_at(SITE_CORNER, (Address){stage->rule->shape, index, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0},
                        (Point){spot.x, 0, spot.z}, NO_ROTATION);
    site.block =
        scope->plan->first_blocks[stage->rule->shape] + (shape->type == SHAPE_POLYGON ? outline->piece : outline_index);
    if (!outline->closed && (point == 0 || point == count - 1)) {
        Vec2 arm = vec2_direction(spot, point ? last : next);
        site.rotation = quaternion_from_yaw(yaw_towards(arm.x, arm.z));
        site.topology = TOPOLOGY_END;
        site.flags |= point ? 0 : SITE_IS_LEFT;
        site.mask = OPEN_SOUTH;
        return site;
    }
    Vec2 ahead = vec2_direction(spot, next), back = vec2_direction(spot, last);
    double turn = ahead.z * back.x - ahead.x * back.z,
           between = yaw_towards(fabs(turn), ahead.x * back.x + ahead.z * back.z);
    bool outer = (turn > 0) == (shape->type != SHAPE_POLYGON || outline->inside_on_left != shape->is_cave),
         straight = between > 179.9;
    site.angle = (float)(outer ? between : 360 - between);
    site.topology = straight ? TOPOLOGY_I : outer ? TOPOLOGY_OUTER : TOPOLOGY_INNER;
    /* The line half-way between its walls points south-east in the site's frame, as on the grid. */
    site.mask = straight ? OPEN_NORTH | OPEN_SOUTH : OPEN_EAST | OPEN_SOUTH;
    site.rotation = quaternion_from_yaw(straight ? yaw_towards(ahead.x, ahead.z)
                                                 : yaw_towards(ahead.x + back.x, ahead.z + back.z) - 45);
    return site;
}

/* Caps of storeys go only where their own rule has a wall. */
static bool has_own_side(const Scope *scope, const Stage *stage, Address address, int side) {
    address.z = side;
    return stage->rule->origin != ORIGIN_CAPS ||
           table_get(&scope->walls->taken_sides, site_id(scope, address, SITE_WALL)) == stage->rule->source;
}

/* Whether a cap of the rule shortens the walls that it meets. */
static bool has_trims(const Scope *scope, const Rule *rule) {
    bool trims = false;
    for (int i = 0; i < scope->ruleset->entity_count; i++)
        trims |= rule->places[i] && scope_entity(scope, i)->trim > 0;
    for (int i = 0; i < rule->bases.count; i++)
        trims |= scope_entity(scope, rule->bases.items[i].entity)->trim > 0;
    return trims;
}

static void list_shape_corners(Scope *scope, Window *window, Stage *stage) {
    const Shape *shape = stage->shape;
    Points *points = strewi_listed_begin(window, stage);
    for (int i = 0, first = 0; i < shape->outlines.count; first += shape->outlines.items[i++].count) {
        const Outline *outline = &shape->outlines.items[i];
        double ground =
            stands_level(stage)
                ? strewi_block_ground(shape, shape->type == SHAPE_POLYGON ? outline->piece : i, stage->terrain)
                : 0;
        bool is_sealed = stage->terrain && stage->rule->is_wall && has_trims(scope, stage->rule) &&
                         strewi_piece_is_sealed(scope, stage, outline->piece);
        for (int point = 0; point < outline->count; point++) {
            if (!strewi_outline_has_corner(outline, point) ||
                (outline_has_opening(outline, point) &&
                 outline_has_opening(outline, strewi_side_before(outline, point))))
                continue;
            Site site = strewi_shape_corner(scope, stage, i, point, first + point);
            if (site.topology == TOPOLOGY_I ||
                !(has_own_side(scope, stage, site.address, first + point) ||
                  has_own_side(scope, stage, site.address, first + strewi_side_before(outline, point))))
                continue;
            site.position.y = strewi_wall_ground(stage, ground, site.anchor);
            site.cell = strewi_plan_cell_of_shape(scope->plan, shape, site.anchor);
            site.flags |= is_sealed && !stage_lays(stage) ? SITE_SEALED : 0;
            strewi_listed_add(points, site, 0, NO_PICK);
        }
    }
    strewi_listed_end(stage);
}

static void prepare(Scope *scope, Window *window, Stage *stage) {
    strewi_walls_find(scope);
    if (stage->shape) {
        list_shape_corners(scope, window, stage);
        return;
    }
    const LevelLayout *grid = &scope->plan->grid;
    stage->bounds = strewi_plan_bounds(scope->plan);
    stage->density = grid->tiers / (grid->cell * grid->cell);
    if (stage->rule->origin != ORIGIN_CAPS)
        return;
    int64_t size = walls_size(scope);
    uint8_t *own = stage->state = ALLOCATE(scope->arena, uint8_t, size);
    for (const Stage *other = scope->stages.items; other < stage; other++) {
        const uint8_t *taken = other->rule == &scope->ruleset->rules.items[stage->rule->source]
                                   ? ((const Runs *)other->state)->taken
                                   : NULL;
        for (int64_t i = 0; taken && i < size; i++)
            own[i] |= taken[i];
    }
}

/* A stack goes up with each building that has a corner at a vertex. */
static void add_stacked(Points *points, Cell vertex) {
    const Scope *scope = points->scope;
    const Plan *plan = scope->plan;
    const uint8_t *taken = points->stage->state;
    int index = vertex_index(scope, vertex.x, vertex.z, vertex.tier), cells[4], blocks[4], seen = 0;
    int own = taken ? vertex_arms(scope->walls, taken, index, 0) | vertex_arms(scope->walls, taken, index, PARTY_SHIFT)
                    : OPEN_SIDES;
    if (!own)
        return;
    bool by_building = false;
    Site site;
    for (int arm = 0; arm < 4; arm++)
        by_building |= (blocks[arm] = plan_block(plan, cells[arm] = quadrant_cell(&plan->grid, vertex, arm))) >= 0;
    for (int arm = 0; arm < 4 && by_building; arm++) {
        int block = blocks[arm], count = (blocks[(arm + 1) & 3] == block) + (blocks[(arm + 3) & 3] == block);
        /* A building that has two cells in a row here, or all four, has no corner. */
        if (block < 0 || (count && count + (blocks[opposite(arm)] == block) != 2))
            continue;
        if (strewi_grid_corner(scope, vertex, block, cells[arm], &site) && site.mask & own &&
            !(seen >> site.address.bay & 1 && site.topology == TOPOLOGY_INNER)) {
            seen |= site.topology == TOPOLOGY_INNER ? 1 << site.address.bay : 0;
            site.address.bay += site.topology == TOPOLOGY_INNER ? 4 : 0;
            *points_add(points, 0, NO_PICK) = site;
        }
    }
    if (!by_building && strewi_grid_corner(scope, vertex, -1, -1, &site))
        *points_add(points, 0, NO_PICK) = site;
}

static inline Cell vertex_of(PackedAddress packed) {
    Address address = address_unpack(packed);
    return (Cell){address.x, address.z, address.tier};
}

static void describe(const Points *points, int first, int count, Site *sites) {
    for (int i = 0; i < count; i++)
        strewi_grid_corner(points->scope, vertex_of(points->addresses[first + i]), -1, -1, &sites[i]);
}

/* The index of a row's item is its arms. */
static void make(Points *points, unsigned columns) {
    const LevelLayout grid = points->scope->plan->grid;
    if (strewi_points_add_columns(points, columns & COLUMN_ANCHOR))
        for (int row = 0; row < points->count; row++)
            points->anchors[row] = vec2_of(vertex_position(&grid, vertex_of(points->addresses[row])));
    if (strewi_points_add_columns(points, columns & COLUMN_TRANSFORM))
        for (int row = 0, count = points->count; row < count; row++)
            transform_set(&points->transforms[row], vertex_position(&grid, vertex_of(points->addresses[row])),
                          turned_transform(mask_turns(points->items[row].index)));
}

static const Describer describer = {describe, make};

static void add_row(Points *points, Cell vertex, int count) {
    const Scope scope = *points->scope;
    int index = vertex_index(&scope, vertex.x, vertex.z, vertex.tier), row = points->count;
    strewi_points_reserve(points, (int64_t)row + count);
    for (int i = 0; i < count; i++, vertex.x++) {
        int arms = corner_arms(&scope, index + i);
        points->addresses[row] = address_pack(corner_address(vertex));
        points->items[row] = (Item){row, arms};
        row += arms_make_corner(arms);
    }
    points->count = row;
}

static void list(Points *points, Bounds region) {
    const Stage *stage = points->stage;
    const Plan *plan = points->scope->plan;
    if (stage->shape) {
        strewi_listed_list(points, region);
        return;
    }
    CellSpan span = strewi_lattice_span(&plan->grid, region, 0);
    bool is_stacked = stage_lays(stage);
    strewi_points_begin(points, stage, is_stacked ? NULL : &describer,
                        is_stacked ? WHOLE_SITES : COLUMN_ADDRESS | COLUMN_ITEM);
    for (int tier = 0; tier < plan->grid.tiers && plan_is_square(plan) && span.first_x <= span.last_x; tier++)
        for (int z = span.first_z; z <= span.last_z; z++) {
            if (!is_stacked)
                add_row(points, (Cell){span.first_x, z, tier}, span.last_x - span.first_x + 1);
            for (int x = span.first_x; is_stacked && x <= span.last_x; x++)
                add_stacked(points, (Cell){x, z, tier});
        }
    points_forget(points, COLUMN_KEY);
}

static void lay_corner(Points *sites, int row, Points *pieces) {
    const Scope *scope = sites->scope;
    const Rule *rule = sites->stage->rule;
    const Site *corner = &sites->sites[row];
    bool follows = rule->origin == ORIGIN_WRITTEN && !rule->has_height && !rule->has_storeys;
    const Stack *stack =
        follows ? strewi_stack_of(sites->window, sites->stage, corner->block, scope_building(scope, corner->block).top)
                : stack_of(sites->window, sites->stage, corner->block);
    uint64_t select_key = point_draw_key(sites, row, CHANNEL_SELECT);
    int last = -1;
    Pick cap = NO_PICK;
    for (int i = 0; i < stack->count; i++) {
        const Storey *storey = &stack->storeys[i];
        const Entity *entity = scope_entity(scope, storey->entity);
        if (storey->bottom + storey->height <= corner->height + 1e-4)
            continue;
        cap = storey->entity == last ? cap : strewi_choice_pick(scope, &entity->cap, corner, &(bool){false});
        last = storey->entity;
        Pick pick = entity_is_storey(entity) || rule->origin == ORIGIN_CAPS
                        ? cap
                        : pick_of(scope->ruleset, storey->entity, storey->varies);
        if (pick.entity < 0)
            continue;
        Site *site = points_add(pieces, 0, pick);
        double natural = scope_entity(scope, pick.entity)->level.size.y;
        *site = *corner;
        site->address.storey = (int16_t)i;
        site->storeys = (int16_t)stack->count;
        site->position.y += storey->bottom;
        site->host = select_key;
        site->flags |= SITE_IS_SLOT;
        /* One cap may serve storeys of several heights, but one that is a little taller is meant to be. */
        site->stretch = natural > 0 && fabs(natural * storey->stretch - storey->height) > 0.1 * storey->height
                            ? (float)(storey->height / natural)
                            : storey->stretch;
        site->height = (float)storey->height;
        pieces->ranks[pieces->count - 1] = sites->ranks[row];
    }
}

static void lay(Points *sites, Bounds region, Points *pieces) {
    (void)region;
    points_need(sites, COLUMN_KEY | COLUMN_RANK);
    strewi_points_begin(pieces, sites->stage, NULL, WHOLE_SITES | COLUMN_RANK);
    pieces->is_owned = sites->is_owned;
    for (int row = 0; row < sites->count; row++)
        lay_corner(sites, row, pieces);
    points_forget(pieces, COLUMN_KEY);
}

static bool finish(Scope *scope, Window *window, Stage *stage, Selector *select) {
    (void)window;
    (void)select;
    return has_trims(scope, stage->rule) && stage->rule->origin == ORIGIN_WRITTEN;
}

static void collect_trims(Scope *scope, Points *points) {
    points_need(points, COLUMN_ADDRESS);
    for (int row = 0; row < points->count; row++) {
        const Pick *pick = &points->picks[row];
        Address address = address_unpack(points->addresses[row]);
        address.bay = address.storey = ANY_INDEX;
        double trim = scope_entity(scope, pick->entity)->trim;
        trim = trim <= 0 && pick->base >= 0 ? scope_entity(scope, pick->base)->trim : trim;
        if (trim > 0 && !(pick->flags & PICK_PART))
            strewi_table_set(scope->arena, &scope->trims, site_id(scope, address, SITE_CORNER),
                             floor_to_int(trim * 1e4 + 0.5));
    }
}

const SiteSource strewi_corner_source = {prepare, list, lay, .finish = finish, .collect = collect_trims};

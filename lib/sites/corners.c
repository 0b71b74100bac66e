/* Corners: where runs meet or end. */
#include "geometry/plane.h"
#include "lib/cook/steps.h"
#include "lib/sites/runs.h"

/* The cell clockwise of an arm: for north, the one to the north-east. */
static int quadrant_cell(const LevelLayout *grid, Cell vertex, int arm) {
    return layout_index(grid, vertex.x - (arm >= SOUTH), vertex.z - (arm == NORTH || arm == WEST), vertex.tier);
}

static double top_of(const Plan *plan, int cell) {
    return plan_block(plan, cell) >= 0 ? plan->blocks.items[plan_block(plan, cell)].top : 0;
}

/* The arms of one building's corner next to `cell`, or 0. */
static int building_arms(const Plan *plan, const int cells[4], int block, int cell, Site *site) {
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
    site->height = (float)(inner ? top_of(plan, cells[start])
                                 : greater(top_of(plan, cells[(start + 1) & 3]), top_of(plan, cells[(start + 3) & 3])));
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

bool strewi_grid_corner(const Cook *cook, Cell vertex, int block, int cell, Site *site) {
    const Plan *plan = &cook->plan;
    const LevelLayout *grid = &plan->grid;
    const Walls *walls = cook->walls;
    int arms = vertex_arms(walls, walls->any_taken ? walls->taken : walls->natural,
                           vertex_index(cook, vertex.x, vertex.z, vertex.tier), 0),
        cells[4];
    if (block < 0 && (arms == 0 || arms == 5 || arms == 10))
        return false;
    site_begin(site, SITE_CORNER,
               (Address){vertex.x, vertex.z, ANY_INDEX, ANY_INDEX, (uint8_t)vertex.tier, ADDRESS_CORNER, 0},
               (Point){vertex.x * grid->cell, vertex.tier * grid->height, vertex.z * grid->cell}, NO_ROTATION);
    int building = -1;
    unsigned floors = 0;
    for (int arm = 0; arm < 4; arm++) {
        cells[arm] = quadrant_cell(grid, vertex, arm);
        floors |= (unsigned)plan_is_open(plan, cells[arm]) << arm;
        building = most_of(building, plan_block(plan, cells[arm]));
    }
    int open = floors ? cells[lowest_way(floors)] : -1;
    for (int arm = 0; arm < 4 && plan->room_of; arm++)
        open = floors >> arm & 1 && plan_room(plan, cells[arm]) > plan_room(plan, open) ? cells[arm] : open;
    site->cell = open;
    site->block = building;
    if (block >= 0 && !(arms = building_arms(plan, cells, block, cell, site)))
        return false;
    uint8_t topology = site->topology;
    site_set_mask(site, arms);
    site->rotation = quaternion_from_turns(site->turns);
    /* Tables, as the kind of the next corner is anyone's guess. */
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

Site strewi_shape_corner(const Cook *cook, const Stage *stage, int outline_index, int point, int index) {
    const Shape *shape = stage->shape;
    const Outline *outline = &shape->outlines.items[outline_index];
    int count = outline->count;
    Spot spot = outline->points[point], next = outline->points[(point + 1) % count],
         last = outline->points[(point + count - 1) % count];
    Site site = site_at(SITE_CORNER, (Address){stage->rule->shape, index, ANY_INDEX, ANY_INDEX, 0, ADDRESS_SHAPE, 0},
                        (Point){spot.x, 0, spot.z}, NO_ROTATION);
    site.block =
        cook->first_blocks[stage->rule->shape] + (shape->type == SHAPE_POLYGON ? outline->piece : outline_index);
    if (!outline->closed && (point == 0 || point == count - 1)) {
        Spot arm = spot_direction(spot, point ? last : next);
        site.rotation = quaternion_from_yaw(strewi_yaw_towards(arm.x, arm.z));
        site.topology = TOPOLOGY_END;
        site.flags |= point ? 0 : SITE_IS_LEFT;
        site.mask = OPEN_SOUTH;
        return site;
    }
    Spot ahead = spot_direction(spot, next), back = spot_direction(spot, last);
    double turn = ahead.z * back.x - ahead.x * back.z,
           between = strewi_yaw_towards(fabs(turn), ahead.x * back.x + ahead.z * back.z);
    bool outer = (turn > 0) == (shape->type != SHAPE_POLYGON || outline->inside_on_left), straight = between > 179.9;
    site.angle = (float)(outer ? between : 360 - between);
    site.topology = straight ? TOPOLOGY_I : outer ? TOPOLOGY_OUTER : TOPOLOGY_INNER;
    /* The line half-way between its walls points south-east in the site's frame, as on the grid. */
    site.mask = straight ? OPEN_NORTH | OPEN_SOUTH : OPEN_EAST | OPEN_SOUTH;
    site.rotation = quaternion_from_yaw(straight ? strewi_yaw_towards(ahead.x, ahead.z)
                                                 : strewi_yaw_towards(ahead.x + back.x, ahead.z + back.z) - 45);
    return site;
}

/* Caps of storeys go only where their own rule has a wall. */
static bool has_own_side(const Cook *cook, const Stage *stage, Address address, int side) {
    address.z = side;
    return stage->rule->origin != ORIGIN_CAPS ||
           table_get(&cook->walls->taken_courses, site_id(cook, address, SITE_WALL)) == stage->rule->source;
}

static void list_shape_corners(Cook *cook, Stage *stage) {
    const Shape *shape = stage->shape;
    Rows *rows = strewi_listed_begin(cook, stage);
    for (int i = 0, first = 0; i < shape->outlines.count; first += shape->outlines.items[i++].count) {
        const Outline *outline = &shape->outlines.items[i];
        double ground = strewi_block_ground(shape, shape->type == SHAPE_POLYGON ? outline->piece : i, stage->terrain);
        for (int point = 0; point < outline->count; point++) {
            if (!strewi_outline_has_corner(outline, point))
                continue;
            Site site = strewi_shape_corner(cook, stage, i, point, first + point);
            if (site.topology == TOPOLOGY_I ||
                !(has_own_side(cook, stage, site.address, first + point) ||
                  has_own_side(cook, stage, site.address, first + strewi_side_before(outline, point))))
                continue;
            site.position.y = strewi_wall_ground(stage, ground, site.anchor);
            site.cell = strewi_plan_cell_at(&cook->plan, site.anchor, 0);
            *rows_add(rows, 0, NO_PICK) = site;
        }
    }
    strewi_rows_key(cook, stage, rows);
    strewi_listed_end(cook, stage);
}

static void prepare(Cook *cook, Stage *stage) {
    strewi_walls_find(cook);
    if (stage->shape) {
        list_shape_corners(cook, stage);
        return;
    }
    const LevelLayout *grid = &cook->plan.grid;
    stage->bounds = strewi_layout_bounds(&cook->plan);
    stage->density = grid->tiers / (grid->cell * grid->cell);
    if (stage->rule->origin != ORIGIN_CAPS)
        return;
    int64_t size = (int64_t)cook->walls->width * cook->walls->depth * grid->tiers;
    uint8_t *own = stage->source = ALLOCATE(cook->arena, uint8_t, size);
    for (const Stage *other = cook->stages.items; other < stage; other++) {
        const uint8_t *taken = other->rule == &cook->ruleset->rules.items[stage->rule->source]
                                   ? ((const Runs *)other->source)->taken
                                   : NULL;
        for (int64_t i = 0; taken && i < size; i++)
            own[i] |= taken[i];
    }
}

static void add_vertex(const Cook *cook, const Stage *stage, Cell vertex, Rows *rows) {
    const Plan *plan = &cook->plan;
    int index = vertex_index(cook, vertex.x, vertex.z, vertex.tier), seen = 0;
    int own = stage->source ? vertex_arms(cook->walls, stage->source, index, 0) |
                                  vertex_arms(cook->walls, stage->source, index, PARTY_SHIFT)
                            : OPEN_SIDES;
    bool by_building = false;
    Site site;
    /* A stack goes up with each building that has a corner here. */
    for (int arm = 0; arm < 4 && stage->lays && plan->block_of && own; arm++) {
        int cell = quadrant_cell(&plan->grid, vertex, arm), block = plan_block(plan, cell);
        by_building |= block >= 0;
        if (block >= 0 && strewi_grid_corner(cook, vertex, block, cell, &site) && site.mask & own &&
            !(seen >> site.address.bay & 1 && site.topology == TOPOLOGY_INNER)) {
            seen |= site.topology == TOPOLOGY_INNER ? 1 << site.address.bay : 0;
            site.address.bay += site.topology == TOPOLOGY_INNER ? 4 : 0;
            *rows_add(rows, 0, NO_PICK) = site;
        }
    }
    if (!by_building && own && !strewi_grid_corner(cook, vertex, -1, -1, rows_add(rows, 0, NO_PICK)))
        rows->count--;
}

static void add_sites(Worker *worker, const Stage *stage, Region region, Rows *rows) {
    const LevelLayout *grid = &worker->cook->plan.grid;
    if (stage->shape) {
        strewi_listed_sites(worker, stage, region, rows);
        return;
    }
    CellSpan span = strewi_cell_span(grid, region, 1);
    for (int tier = 0; tier < grid->tiers && !grid->junctions; tier++)
        for (int z = span.first_z; z <= span.last_z; z++)
            for (int x = span.first_x; x <= span.last_x; x++)
                if (region_holds(&region, (Spot){x * grid->cell, z * grid->cell}))
                    add_vertex(worker->cook, stage, (Cell){x, z, tier}, rows);
    strewi_rows_key(worker->cook, stage, rows);
}

static void lay(Worker *worker, const Stage *stage, Region region, const Rows *sites, Rows *pieces) {
    (void)region;
    const Cook *cook = worker->cook;
    const Rule *rule = stage->rule;
    for (int row = 0; row < sites->count; row++) {
        const Site *corner = &sites->sites[row];
        bool follows = rule->origin == ORIGIN_WRITTEN && !rule->has_height && !rule->has_storeys && corner->block >= 0;
        Fit stack =
            strewi_stack_fit(worker, stage, corner->block, follows ? cook->plan.blocks.items[corner->block].top : 0);
        for (int i = 0; i < stack.count; i++) {
            Storey storey = strewi_stack_storey(cook, stage, corner->block, &stack, i);
            const Entity *entity = cook_entity(cook, storey.entity);
            Pick pick = entity_is_storey(entity) || rule->origin == ORIGIN_CAPS
                            ? strewi_choice_pick(worker, stage, &entity->cap, corner)
                            : pick_of(storey.entity, storey.varies);
            if (pick.entity < 0 || storey.bottom + storey.height <= corner->height + 1e-4)
                continue;
            Site site = *corner;
            double natural = cook_entity(cook, pick.entity)->level.size.y;
            site.address.storey = (int16_t)i;
            site.storeys = (int16_t)stack.count;
            site.position.y += storey.bottom;
            site.host = row_draw_key(cook, stage, sites, row, CHANNEL_SELECT);
            site.flags |= SITE_IS_SLOT;
            /* One cap may serve storeys of several heights, but one that is a little taller is meant to be. */
            site.stretch = natural > 0 && fabs(natural * storey.stretch - storey.height) > 0.1 * storey.height
                               ? (float)(storey.height / natural)
                               : storey.stretch;
            site.height = (float)storey.height;
            *rows_add(pieces, stage_key(stage, site_id(cook, site.address, SITE_CORNER)), pick) = site;
            pieces->ranks[pieces->count - 1] = sites->ranks[row];
        }
    }
}

static void note_trims(void *context, const Stage *stage, const Rows *rows) {
    (void)stage;
    Cook *cook = context;
    for (int row = 0; row < rows->count; row++) {
        const Pick *pick = &rows->picks[row];
        Address address = rows->sites[row].address;
        address.bay = address.storey = ANY_INDEX;
        double trim = cook_entity(cook, pick->entity)->trim;
        trim = trim <= 0 && pick->base >= 0 ? cook_entity(cook, pick->base)->trim : trim;
        if (trim > 0 && !(pick->flags & PICK_PART))
            strewi_table_set(cook->arena, &cook->trims, site_id(cook, address, SITE_CORNER),
                             floor_to_int(trim * 1e4 + 0.5));
    }
}

static void settle(Cook *cook, Stage *stage) {
    bool trims = false;
    for (int i = 0; i < cook->ruleset->entity_count && stage->rule->origin == ORIGIN_WRITTEN; i++)
        trims |= stage->rule->places[i] && cook_entity(cook, i)->trim > 0;
    for (int i = 0; i < stage->rule->bases.count && stage->rule->origin == ORIGIN_WRITTEN; i++)
        trims |= cook_entity(cook, stage->rule->bases.items[i].entity)->trim > 0;
    if (trims)
        strewi_stage_sweep(cook, stage, stage->bounds, (Wanted){.visit = note_trims, .context = cook});
}

const SiteSource strewi_corner_source = {prepare, add_sites, lay, .settle = settle};

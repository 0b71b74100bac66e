/* Building a plan's cells, sides, rooms and stairs, and naming them. */
#include "lib/plan/plan.h"

bool strewi_plan_grid(Plan *plan, Location location, int first_x, int first_z, int width, int depth, int tiers) {
    if ((double)width * depth * tiers > MAX_CELLS)
        return strewi_error(plan->diagnostics, location, "%d by %d cells on %d tiers are over the limit of %d cells",
                            width, depth, tiers, MAX_CELLS);
    LevelLayout *grid = &plan->grid;
    int count = width * depth * tiers;
    /* A layout that tries again gets the same memory back. */
    bool reused = count == grid->cell_count;
    uint8_t *cells = reused ? memset(grid->cells, 0, (size_t)count) : ALLOCATE(plan->arena, uint8_t, count);
    *grid = (LevelLayout){.cell = plan->ruleset->grid.cell,
                          .height = plan->ruleset->grid.height,
                          .first_x = first_x,
                          .first_z = first_z,
                          .width = width,
                          .depth = depth,
                          .tiers = tiers,
                          .cell_count = count,
                          .cells = cells,
                          .entry = -1,
                          .exit = -1};
    plan->marks = reused ? memset(plan->marks, 0, (size_t)count) : ALLOCATE(plan->arena, uint8_t, count);
    plan->loose = reused ? memset(plan->loose, 0, (size_t)count) : ALLOCATE(plan->arena, uint8_t, count);
    plan->room_of = reused && plan->room_of ? memset(plan->room_of, 0, (size_t)count * sizeof(int)) : NULL;
    plan->steps = strewi_resize(plan->arena, plan->steps, count, sizeof(int));
    plan->fronts = plan->caves = NULL;
    plan->hollowed_rooms = 0;
    plan->rooms.count = plan->shafts.count = plan->wide_doorways.count = plan->widest_doorway = 0;
    plan->wide_sides = (Table){0};
    plan->has_drawn_entry = false;
    return true;
}

int strewi_plan_way(const Plan *plan, int from, int to) {
    for (int direction = 0; direction < max_int(plan->grid.side_count, 4); direction++)
        if (plan_beside(plan, from, direction) == to)
            return direction;
    int tier_size = plan->grid.width * plan->grid.depth;
    return to == from + tier_size ? UP : to == from - tier_size ? DOWN : -1;
}

static int way_back(const Plan *plan, int cell, int other, int direction) {
    return plan->grid.links ? strewi_plan_way(plan, other, cell) : opposite(direction);
}

static void set_bit(uint8_t *byte, int bit, bool set) {
    *byte = (uint8_t)(set ? *byte | 1 << bit : *byte & ~(1 << bit));
}

void strewi_plan_set_side(Plan *plan, int cell, int direction, bool open) {
    int other = plan_beside(plan, cell, direction);
    set_bit(&plan->grid.cells[cell], direction, open);
    if (other >= 0)
        set_bit(&plan->grid.cells[other], way_back(plan, cell, other, direction), open);
}

void strewi_plan_fix_side(Plan *plan, int cell, int direction) {
    int other = plan_beside(plan, cell, direction);
    set_bit(&plan->loose[cell], direction, false);
    if (other >= 0)
        set_bit(&plan->loose[other], way_back(plan, cell, other, direction), false);
}

Room *strewi_plan_add_room(Plan *plan, int entity, const int *cells, int count) {
    LevelLayout *grid = &plan->grid;
    const Entity *registered = &plan->ruleset->entities[entity];
    Area area = {registered->level.name, registered->type, registered->level.color, {.count = count}, NULL};
    area.cells.items = strewi_copy(plan->arena, cells, (size_t)count * sizeof(int));
    Room room = {.entity = entity,
                 .node = -1,
                 .min = layout_cell(grid, cells[0]),
                 .max = layout_cell(grid, cells[0]),
                 .middle = cells[0]};
    int first = cells[0];
    PLAN_NEEDS(plan, room_of);
    for (int i = 0; i < count; i++) {
        Cell cell = layout_cell(grid, cells[i]);
        plan->room_of[cells[i]] = plan->rooms.count + 1;
        first = min_int(first, cells[i]);
        room.min = (Cell){min_int(room.min.x, cell.x), min_int(room.min.z, cell.z), min_int(room.min.tier, cell.tier)};
        room.max = (Cell){max_int(room.max.x, cell.x), max_int(room.max.z, cell.z), max_int(room.max.tier, cell.tier)};
    }
    int nearest = INT32_MAX;
    for (int i = 0; i < count; i++) {
        Cell cell = layout_cell(grid, cells[i]);
        int x = 2 * cell.x - room.min.x - room.max.x, z = 2 * cell.z - room.min.z - room.max.z;
        int distance = max_int(x, -x) + max_int(z, -z);
        if (cell.tier == room.min.tier && (distance < nearest || (distance == nearest && cells[i] < room.middle))) {
            nearest = distance;
            room.middle = cells[i];
        }
    }
    room.id = address_hash(address_of_cell(layout_cell(grid, first)), 0);
    room.transform = transform_at((Point){(room.min.x + room.max.x + 1) * grid->cell / 2, room.min.tier * grid->height,
                                          (room.min.z + room.max.z + 1) * grid->cell / 2},
                                  0);
    PUSH(plan->arena, grid->rooms, area);
    PUSH(plan->arena, plan->rooms, room);
    return &plan->rooms.items[plan->rooms.count - 1];
}

void strewi_plan_add_stair(Plan *plan, int flight, int direction) {
    int well = plan_through(plan, flight, UP);
    for (int side = 0; side < 4; side++) {
        strewi_plan_set_side(plan, flight, side, side == opposite(direction));
        strewi_plan_set_side(plan, well, side, side == direction);
        strewi_plan_fix_side(plan, flight, side);
        strewi_plan_fix_side(plan, well, side);
    }
    plan->grid.cells[flight] = (uint8_t)(CELL_OPEN | OPEN_UP | 1 << opposite(direction));
    plan->grid.cells[well] = (uint8_t)(CELL_OPEN | OPEN_DOWN | 1 << direction);
    plan->loose[flight] = plan->loose[well] = 0;
    plan->marks[plan_through(plan, flight, opposite(direction))] |= MARK_LANDING;
    plan->marks[plan_through(plan, well, direction)] |= MARK_LANDING;
    PUSH(plan->arena, plan->grid.stairs, (Stair){flight, well, direction});
}

void strewi_plan_open_shaft(Plan *plan, Shaft shaft) {
    const Side ends[2] = {{shaft.cell, opposite(shaft.direction)},
                          {plan_through(plan, shaft.cell, UP), shaft.direction}};
    if (plan->grid.cells[shaft.cell] & OPEN_UP)
        return;
    for (int i = 0; i < 2; i++) {
        int landing = plan_beside(plan, ends[i].cell, ends[i].direction);
        for (int side = 0; side < 4 && !shaft.is_ladder; side++)
            if (side != ends[i].direction)
                strewi_plan_set_side(plan, ends[i].cell, side, false);
        if (landing >= 0 && !shaft.is_ladder)
            plan->marks[landing] |= MARK_LANDING;
        plan->grid.cells[ends[i].cell] |= i ? OPEN_DOWN : OPEN_UP;
    }
    PUSH(plan->arena, plan->grid.stairs, (Stair){ends[0].cell, ends[1].cell, shaft.direction});
}

void strewi_plan_add_front_door(Plan *plan, int cell, int direction) {
    PLAN_NEEDS(plan, fronts)[cell] |= (uint8_t)(1 << direction);
    PUSH(plan->arena, plan->grid.front_doors, (Side){cell, direction});
}

void strewi_plan_add_fixture(Plan *plan, Origin origin, Fixture fixture) {
    const Ruleset *ruleset = plan->ruleset;
    /* The layout is read first, so its few rules lead the list. */
    for (fixture.rule = 0; fixture.rule < ruleset->rules.count; fixture.rule++)
        if (ruleset->rules.items[fixture.rule].origin == origin) {
            PUSH(plan->arena, plan->fixtures, fixture);
            return;
        }
}

Transform strewi_plan_side_transform(const Plan *plan, int cell, int direction) {
    const LevelLayout *grid = &plan->grid;
    Point centre = layout_position(grid, cell);
    if (!grid->junctions) {
        Cell at = layout_cell(grid, cell);
        return transform_at((Point){(at.x + 0.5 + step_x(direction) * 0.5) * grid->cell, centre.y,
                                    (at.z + 0.5 + step_z(direction) * 0.5) * grid->cell},
                            turns_to_face(opposite(direction)));
    }
    Point other = layout_position(grid, plan_through(plan, cell, direction));
    Transform transform =
        transform_at((Point){(centre.x + other.x) / 2, (centre.y + other.y) / 2, (centre.z + other.z) / 2}, 0);
    transform.rotation = quaternion_from_yaw(yaw_towards(centre.x - other.x, centre.z - other.z));
    return transform;
}

const char *strewi_plan_name(const Plan *plan, int cell, int direction) {
    Cell at = layout_cell(&plan->grid, cell);
    return strewi_address_text(plan->arena, plan->ruleset,
                               direction < 0 ? address_of_cell(at) : address_of_side(at, direction));
}

int strewi_plan_open_cell(const Plan *plan, WrittenAddress written) {
    const LevelLayout *grid = &plan->grid;
    Address address = written.address;
    int cell = layout_index(grid, address.x, address.z, address.tier);
    if (plan_is_open(plan, cell))
        return cell;
    const char *name =
        strewi_address_text(plan->arena, plan->ruleset, address_of_cell((Cell){address.x, address.z, address.tier}));
    if (cell < 0)
        strewi_error(plan->diagnostics, written.location, "cell %s is outside the layout, which runs from %s to %s",
                     name, strewi_plan_name(plan, 0, -1), strewi_plan_name(plan, grid->cell_count - 1, -1));
    else
        strewi_error(plan->diagnostics, written.location, "cell %s has no floor; name an open cell", name);
    return -1;
}

int strewi_plan_cell_at(const Plan *plan, Vec2 spot, int tier) {
    const LevelLayout *grid = &plan->grid;
    if (!grid->junctions)
        return grid->cell_count
                   ? layout_index(grid, floor_to_int(spot.x / grid->cell), floor_to_int(spot.z / grid->cell), tier)
                   : -1;
    int nearest = -1;
    double distance = INFINITY, reach = 0.5 / plan->junction_index.inverse_size;
    for (int doubling = 0; doubling < 32 && distance > reach; doubling++) {
        reach *= 2;
        BucketSearch search = buckets_search(&plan->junction_index, bounds_around(spot, reach));
        for (int cell; (cell = buckets_next(&search)) >= 0;) {
            double to_cell = vec2_distance(spot, vec2_of(grid->junctions[cell]));
            if (to_cell < distance || (to_cell == distance && cell < nearest)) {
                distance = to_cell;
                nearest = cell;
            }
        }
    }
    return nearest;
}

int strewi_plan_cell_of_shape(const Plan *plan, const Shape *shape, Vec2 spot) {
    const int cell = strewi_plan_cell_at(plan, spot, shape ? shape->tier : 0);
    int found = cell;
    double least = INFINITY;
    for (int side = 0; side < 4 && shape && shape->is_cave && cell >= 0 && !plan_is_open(plan, cell); side++) {
        const int other = plan_beside(plan, cell, side);
        const double distance =
            plan_is_cave(plan, other) ? vec2_distance(spot, vec2_of(layout_position(&plan->grid, other))) : INFINITY;
        found = distance < least ? other : found;
        least = min_of(least, distance);
    }
    return found;
}

/* Rooms are stamped on a maze that is already carved, so adding one leaves the corridors elsewhere as they were. */
#include "lib/plan/cave/cave.h"
#include "lib/plan/maze/maze.h"

enum { RANDOM_TRIES = 100 };

typedef struct {
    Plan *plan;
    const Maze *maze;
    Openings *openings;
    uint64_t seed;
    Integers cells;
    int first_open; /* where the entry is by default */
} Stamper;

static bool touches_room(const Plan *plan, Cell cell) {
    for (int z = cell.z - 1; z <= cell.z + 1; z++)
        for (int x = cell.x - 1; x <= cell.x + 1; x++)
            if (plan_room(plan, layout_index(&plan->grid, x, z, cell.tier)) >= 0)
                return true;
    return false;
}

/* Collects the cells of a room at `corner`, and returns why it cannot go there, or NULL. With `apart`, it must also
 * keep clear of other rooms and of the entry. */
static const char *try_room(Stamper *stamper, const Footprint *footprint, Cell corner, bool apart) {
    const Plan *plan = stamper->plan;
    stamper->cells.count = 0;
    for (int z = 0; z < footprint->depth; z++)
        for (int x = 0; x < footprint->width; x++) {
            Cell at = {corner.x + x, corner.z + z, corner.tier};
            int cell = layout_index(&plan->grid, at.x, at.z, at.tier);
            if (!footprint_has(footprint, x, z, 0))
                continue;
            if (cell < 0)
                return "it would reach outside the layout";
            if (!plan_is_open(plan, cell) && !(plan->loose[cell] & LOOSE_CELL))
                return "the map has no floor under it";
            if (plan_room(plan, cell) >= 0 || plan_is_stair(plan, cell))
                return plan_is_stair(plan, cell) ? "a stair is there" : "another room is there";
            if (plan->thick && plan->loose[cell] & LOOSE_CELL && !(corner.x & corner.z & 1))
                return "between blocks its corner must be on a crossing, where both numbers are odd";
            if (apart &&
                (touches_room(plan, at) || cell == (plan->grid.entry >= 0 ? plan->grid.entry : stamper->first_open)))
                return "it is too near";
            PUSH(plan->arena, stamper->cells, cell);
        }
    return NULL;
}

bool strewi_maze_has_place(Plan *plan, const RoomPoses *poses) {
    Stamper stamper = {.plan = plan};
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        for (int pose = 0; pose < poses->count; pose++)
            if (!try_room(&stamper, &poses->footprints[pose], layout_cell(&plan->grid, cell), false))
                return true;
    return false;
}

static void stamp(Stamper *stamper, int entity, int turns) {
    Plan *plan = stamper->plan;
    strewi_plan_add_room(plan, entity, stamper->cells.items, stamper->cells.count)->transform.rotation =
        quaternion_from_turns(turns);
    for (int i = 0; i < stamper->cells.count; i++) {
        int cell = stamper->cells.items[i];
        plan->grid.cells[cell] = (uint8_t)((plan->grid.cells[cell] & OPEN_SIDES) | CELL_OPEN);
    }
    for (int i = 0; i < stamper->cells.count; i++)
        for (int direction = 0, cell = stamper->cells.items[i]; direction < 4; direction++) {
            int other = plan_beside(plan, cell, direction);
            if (plan_room(plan, other) == plan->rooms.count - 1) {
                strewi_plan_set_side(plan, cell, direction, true);
                strewi_plan_fix_side(plan, cell, direction);
            }
        }
}

static bool within_steps(const Plan *plan, const Integers *cells, Range steps) {
    int min = INT32_MAX;
    for (int i = 0; i < cells->count; i++)
        if (plan->steps[cells->items[i]] >= 0)
            min = min_int(min, plan->steps[cells->items[i]]);
    return min >= steps.min && min <= steps.max;
}

static bool has_steps(const RoomDemand *demand) {
    return strewi_written(demand->json, "steps") != NULL;
}

/* `searched` carries over from one room of a demand to the next, as a place that was refused stays so. */
static bool stamp_random(Stamper *stamper, const RoomDemand *demand, int index, int *searched) {
    const Plan *plan = stamper->plan;
    const Entity *room = &plan->ruleset->entities[demand->entity];
    uint64_t kind = hash_join(stamper->seed, hash_name(room->level.name)), channel = hash_join(kind, (uint64_t)index);
    int count = plan->grid.cell_count, start = index_of(kind, count);
    const RoomPoses *poses = &stamper->maze->poses[demand - stamper->maze->rooms.items];
    const int first_pose = index_of(hash_join(channel, hash_name("turn")), poses->count);
    bool by_steps = has_steps(demand);
    /* A few draws nearly always do. After them every place is tried, and at last those that touch other rooms. */
    for (int attempt = -RANDOM_TRIES; attempt < 2 * count; attempt = attempt == -1 ? *searched : attempt + 1) {
        *searched = max_int(*searched, attempt);
        int cell = attempt < 0 ? index_of(hash_join(channel, (uint64_t)-attempt), count) : (start + attempt) % count;
        for (int i = 0; i < (attempt < 0 ? 1 : poses->count); i++) {
            const int pose = (first_pose + i) % poses->count;
            if (!try_room(stamper, &poses->footprints[pose], layout_cell(&plan->grid, cell), attempt < count) &&
                (!by_steps || within_steps(plan, &stamper->cells, demand->steps))) {
                stamp(stamper, demand->entity, poses->turns[pose]);
                return true;
            }
        }
    }
    return false;
}

static bool stamp_manual(Stamper *stamper, const RoomDemand *demand) {
    const Entity *room = &stamper->plan->ruleset->entities[demand->entity];
    const RoomPoses *poses = &stamper->maze->poses[demand - stamper->maze->rooms.items];
    for (int i = 0; i < demand->at.count; i++) {
        Address at = demand->at.items[i].address;
        const char *objection = try_room(stamper, poses->footprints, (Cell){at.x, at.z, at.tier}, false);
        if (objection)
            return strewi_error(stamper->plan->diagnostics, demand->at.items[i].location,
                                "room \"%s\" cannot go here: %s", room->level.name, objection);
        stamp(stamper, demand->entity, poses->turns[0]);
    }
    return true;
}

/* Makes the maze a tree again, keeping the ways that lead out from the entry so that distances change little. */
static void respan(const Stamper *stamper, bool measure_after) {
    Plan *plan = stamper->plan;
    strewi_openings_close(plan, stamper->openings);
    strewi_plan_measure(plan);
    strewi_maze_span(plan, true);
    strewi_openings_open(plan, stamper->openings);
    if (measure_after)
        strewi_plan_measure(plan);
}

static bool stamp_demand(Stamper *stamper, const RoomDemand *demand) {
    Plan *plan = stamper->plan;
    /* The count is drawn apart from the attempt, so that trying again does not favour small counts. */
    int count = draw_whole(demand->count, hash_join(plan_channel(plan, "room count"), hash_name(demand->json->key)));
    for (int i = demand->at.count, searched = 0; i < count; i++) {
        if (!stamp_random(stamper, demand, i, &searched))
            return false;
        /* Measuring takes a pass over the level, so among many rooms it is done ever more seldom. */
        if (has_steps(demand) && (i % (i / 16 + 1) == 0 || i == count - 1)) {
            respan(stamper, true);
            searched = 0;
        }
    }
    return true;
}

static int area_of(const Plan *plan, const RoomDemand *demand) {
    const Footprint *cells = &plan->ruleset->entities[demand->entity].cells;
    return cells->width * cells->depth;
}

/* Large rooms go first, while there is space. Returns the demand that found none. */
static const RoomDemand *stamp_demands(Stamper *stamper, const Maze *maze, bool with_steps) {
    for (int area = INT32_MAX; area > 0;) {
        int next = 0;
        for (const RoomDemand *demand = maze->rooms.items; demand < maze->rooms.items + maze->rooms.count; demand++) {
            int own = area_of(stamper->plan, demand);
            next = own < area ? max_int(next, own) : next;
            if (own == area && has_steps(demand) == with_steps && !stamp_demand(stamper, demand))
                return demand;
        }
        area = next;
    }
    return NULL;
}

const RoomDemand *strewi_maze_add_rooms(Plan *plan, const Maze *maze, Openings *openings, uint64_t seed) {
    if (!maze->rooms.count) {
        strewi_plan_find_own_entry(plan);
        return NULL;
    }
    Stamper stamper = {plan, maze, openings, .seed = seed};
    while (stamper.first_open < plan->grid.cell_count - 1 && !plan_is_open(plan, stamper.first_open))
        stamper.first_open++;
    int drawn_rooms = plan->rooms.count;
    bool any_steps = false;
    for (int i = 0; i < maze->rooms.count; i++) {
        any_steps |= has_steps(&maze->rooms.items[i]);
        if (!stamp_manual(&stamper, &maze->rooms.items[i]))
            return NULL;
    }
    const RoomDemand *unmet = stamp_demands(&stamper, maze, false);
    if (unmet || !strewi_plan_find_own_entry(plan))
        return unmet;
    /* The walls so far do not depend on where a start stands, so its rule may look at them. */
    respan(&stamper, false);
    strewi_caves_hollow_rooms(plan);
    if (!any_steps || plan->brief.is_survey || !strewi_plan_find_entry(plan))
        return NULL;
    strewi_plan_measure(plan);
    unmet = stamp_demands(&stamper, maze, true);
    strewi_caves_hollow_rooms(plan);
    if (plan->caves)
        strewi_plan_measure(plan);
    /* A later room may have opened a shorter way to an earlier one, or a cave made it longer. */
    for (int room = drawn_rooms; !unmet && room < plan->rooms.count; room++)
        for (const RoomDemand *demand = maze->rooms.items; demand < maze->rooms.items + maze->rooms.count; demand++)
            if (demand->entity == plan->rooms.items[room].entity && has_steps(demand) &&
                !within_steps(plan, &plan->grid.rooms.items[room].cells, demand->steps))
                unmet = demand;
    return unmet;
}

/* Between a plan's cells and the digging. */
#include "lib/plan/cave/dig.h"
#include "lib/plan/prefab/assembly.h"

static void need_landmark(Plan *plan, const Landmark *landmark) {
    const Address at = landmark->cell.address;
    const int cell = layout_index(&plan->grid, at.x, at.z, at.tier);
    if (landmark->given && !landmark->room.given && !landmark->is_node && cell >= 0)
        plan->caves[cell] |= CAVE_NEEDED;
}

/* A way up may become a stair, with a landing on any side. */
static void need_joint(Plan *plan, Side side) {
    const bool is_vertical = side.direction >= UP;
    const int ends[2] = {side.cell, is_vertical ? plan_through(plan, side.cell, side.direction)
                                                : plan_beside(plan, side.cell, side.direction)};
    for (int i = 0; i < 2 && ends[i] >= 0 && ends[i] < plan->grid.cell_count; i++) {
        plan->caves[ends[i]] |= CAVE_NEEDED;
        for (int way = 0; way < 4 && is_vertical; way++)
            if (plan_beside(plan, ends[i], way) >= 0)
                plan->caves[plan_beside(plan, ends[i], way)] |= CAVE_NEEDED;
    }
}

static bool is_in_wide_doorway(const Plan *plan, int cell) {
    for (int side = 0; side < 4 && plan->wide_doorways.count; side++)
        if (table_get(&plan->wide_sides, side_hash(layout_cell(&plan->grid, cell), side)) >= 0)
            return true;
    return false;
}

/* Once for all caves, as each would otherwise look through the whole level's lists. */
static void begin_caves(Plan *plan) {
    const Ruleset *ruleset = plan->ruleset;
    const LevelLayout *grid = &plan->grid;
    if (plan->caves)
        return;
    PLAN_NEEDS(plan, caves);
    need_landmark(plan, &ruleset->layout->entry);
    need_landmark(plan, &ruleset->layout->exit);
    for (int i = 0; i < plan->markers.count; i++)
        plan->caves[plan->markers.items[i].cell] |= CAVE_NEEDED;
    /* Sockets that meet may yet become a loop or a shortcut, and in a draft any may be opened by a later move. */
    for (int i = 0; plan->assembly && i < plan->assembly->joints.count; i++)
        if (plan->assembly->joints.items[i].joins || plan->may_be_lost)
            need_joint(plan, plan->assembly->joints.items[i].side);
    for (int i = 0; i < grid->front_doors.count; i++)
        plan->caves[grid->front_doors.items[i].cell] |= CAVE_NEEDED;
}

static int dig_index(const Dig *dig, Cell at) {
    return (at.z - dig->first_z) * dig->width + at.x - dig->first_x;
}

static void fill_in(Plan *plan, int cell) {
    for (int side = 0; side < 4; side++) {
        const int other = plan_beside(plan, cell, side);
        if (other >= 0) {
            plan->grid.cells[other] &= (uint8_t) ~(1 << opposite(side));
            plan->loose[other] &= (uint8_t) ~(1 << opposite(side));
        }
    }
    /* A layout of prefabs has no buildings. */
    plan->grid.cells[cell] = plan->assembly ? 0 : CELL_SOLID;
    plan->loose[cell] = 0;
    if (plan->assembly)
        PUSH(plan->arena, plan->assembly->claimed, cell);
    if (plan->room_of)
        plan->room_of[cell] = 0;
    if (plan->zones)
        plan->zones[cell] = 0;
}

void strewi_cave_hollow(Plan *plan, const int *cells, int count, CaveStyle style) {
    const LevelLayout *grid = &plan->grid;
    Cell min = layout_cell(grid, cells[0]), max = min;
    begin_caves(plan);
    for (int i = 1; i < count; i++) {
        const Cell at = layout_cell(grid, cells[i]);
        min = (Cell){min_int(min.x, at.x), min_int(min.z, at.z), at.tier};
        max = (Cell){max_int(max.x, at.x), max_int(max.z, at.z), at.tier};
    }
    Dig dig = {strewi_arena_create(plan->arena),
               min.x - 1,
               min.z - 1,
               max.x - min.x + 3,
               max.z - min.z + 3,
               .region_count = count,
               .channel = hash_join(plan_channel(plan, "cave"), (uint64_t)min.tier),
               .style = style};
    dig.cells = ALLOCATE(dig.arena, uint8_t, dig.width * dig.depth);
    int *places = ALLOCATE(dig.arena, int, count);
    dig.style.middle = -1;
    for (int i = 0; i < count; i++) {
        dig.cells[places[i] = dig_index(&dig, layout_cell(grid, cells[i]))] = DIG_REGION;
        dig.style.middle = cells[i] == style.middle ? places[i] : dig.style.middle;
    }
    for (int i = 0; i < count; i++) {
        const int cell = cells[i], ways = grid->cells[cell] & OPEN_WAYS;
        uint8_t *own = dig.cells + places[i];
        for (int side = 0; side < 4; side++)
            *own |= (uint8_t)(own[step_x(side) + step_z(side) * dig.width] & DIG_REGION ? ways & 1 << side : 0);
        if ((*own & OPEN_SIDES) != ways || plan->caves[cell] & CAVE_NEEDED || plan->marks[cell] & MARK_LANDING ||
            cell == grid->entry || cell == grid->exit || cell == style.middle || is_in_wide_doorway(plan, cell))
            *own |= DIG_NEEDED;
        plan->caves[cell] |= CAVE_REGION;
    }
    strewi_dig(&dig);
    for (int i = 0; i < count; i++)
        if (!(dig.cells[places[i]] & DIG_OPEN))
            fill_in(plan, cells[i]);
    strewi_arena_destroy(dig.arena);
}

static void hollow_room(Plan *plan, int index, Arena *scratch) {
    const Room *room = &plan->rooms.items[index];
    const Integers *cells = &plan->grid.rooms.items[index].cells;
    const double hollow = plan->ruleset->entities[room->entity].hollow;
    for (int tier = room->min.tier; hollow > 0 && tier <= room->max.tier; tier++) {
        Integers region = {0};
        for (int i = 0; i < cells->count; i++)
            if (layout_cell(&plan->grid, cells->items[i]).tier == tier && plan_has_floor(plan, cells->items[i]) &&
                !plan_is_cave(plan, cells->items[i]))
                PUSH(scratch, region, cells->items[i]);
        if (region.count)
            strewi_cave_hollow(plan, region.items, region.count,
                               (CaveStyle){hollow, 0, 0, USUAL_CHAMBER, room->middle});
    }
}

static void forget_rock(Plan *plan, int index) {
    Integers *cells = &plan->grid.rooms.items[index].cells;
    int count = 0;
    for (int i = 0; i < cells->count; i++)
        if (plan_room(plan, cells->items[i]) == index)
            cells->items[count++] = cells->items[i];
    cells->count = count;
}

void strewi_caves_hollow_rooms(Plan *plan) {
    Arena *scratch = strewi_arena_create(plan->arena);
    for (; plan->hollowed_rooms < plan->rooms.count && plan_is_square(plan); plan->hollowed_rooms++) {
        hollow_room(plan, plan->hollowed_rooms, scratch);
        if (plan->caves)
            forget_rock(plan, plan->hollowed_rooms);
    }
    strewi_arena_destroy(scratch);
}

/* Attempts at a building, until one is whole; and its way into the plan. */
#include "lib/plan/floorplan/building.h"

/* In rooms that are weighed for a place. */
enum { BASE_WORK = 6000000, WORK_PER_ROOM = 10000, ATTEMPT_SHARE = 6 };

/* As the work runs out, counts that were drawn fall towards their least. */
static void draw_counts(const Plan *plan, const Floorplan *floorplan, double spent, int *counts) {
    const uint64_t channel = plan_channel(plan, "counts");
    for (int i = 0; i < floorplan->rooms.count; i++) {
        const RoomType *type = &floorplan->rooms.items[i];
        const int drawn = draw_whole(type->count, draw_bits(channel, hash_name(type->json->key)));
        counts[i] = drawn - (int)((drawn - type->count.min) * min_of(3 * spent, 1) + 0.5);
    }
}

static bool attempt(Building *building, int tries) {
    const Floorplan *floorplan = building->search->floorplan;
    if (floorplan->tiers > 1)
        strewi_building_draw_stairwell(building);
    for (int tier = 0; tier < floorplan->tiers; tier++) {
        const int rooms = building->firsts[tier + 1] - building->firsts[tier];
        if (!strewi_building_divide(building, tier, rooms > 24 ? max_int(tries * 24 / rooms, 1) : tries))
            return false;
    }
    return strewi_building_paint(building) && strewi_building_place_doorways(building);
}

static bool report_lack(Plan *plan, const Search *search) {
    static const char *const fields[LACK_COUNT] = {"min_cells", "exterior", "joins", "share", "share"};
    const Floorplan *floorplan = search->floorplan;
    int found = 0;
    Lack lack = LACK_SPACE;
    for (int i = 0; i < floorplan->rooms.count; i++)
        for (int j = 0; j < LACK_COUNT; j++)
            if (search->lacks[i][j] > search->lacks[found][lack]) {
                found = i;
                lack = (Lack)j;
            }
    const RoomType *type = &floorplan->rooms.items[found];
    const char *const causes[LACK_COUNT] = {
        strewi_format(plan->arena, "space for its %d by %d cells; lower a \"min_cells\" or a \"count\"",
                      type->min_cells[0], type->min_cells[1]),
        "an outside wall; ask that of fewer rooms",
        "a wall in common with a room that it joins; add to its \"joins\", lower a \"min_cells\" or a \"count\"",
        "a wall for the front door; change \"front\", lower a \"min_cells\"",
        "space for the stairs; lower a \"min_cells\" or a \"count\""};
    return strewi_error(plan->diagnostics, strewi_location_of(type->json, fields[lack]),
                        "no floor plan was found: room \"%s\" most often lacked %s, or make the footprint larger",
                        type->json->key, causes[lack]);
}

/* The best of a few whole buildings. Its arena is NULL if there is none. */
static Building find_building(const Plan *plan, Search *search, Arena *arena) {
    const Floorplan *floorplan = search->floorplan;
    double rooms = 0;
    for (int i = 0; i < floorplan->rooms.count; i++)
        rooms += floorplan->rooms.items[i].count.max;
    const int64_t budget = BASE_WORK + (int64_t)rooms * WORK_PER_ROOM;
    /* The stairs are drawn before any room, so it takes several buildings to find them a good place. */
    const int wanted = floorplan->tiers > 1 && rooms <= 100 ? 4 : 1;
    Building best = {0};
    for (int failures = 0, found = 0; search->work < budget && (!found || found + failures / 4 < wanted);) {
        const double spent = (double)search->work / (double)budget;
        Building building = {strewi_arena_create(arena), search, failures < 2 ? 0 : (failures % 5) / 4.0,
                             .front = floorplan->has_fixed_front || spent < 0.3 ? floorplan->front : failures & 3};
        if (floorplan->entrance.given)
            strewi_storey_set_front(search->storeys, floorplan, plan->grid.cell, building.front, failures < 2);
        int counts[MAX_ROOM_TYPES];
        draw_counts(plan, floorplan, spent, counts);
        search->work_limit = search->work + budget / ATTEMPT_SHARE;
        const bool is_listed = strewi_building_list_spaces(&building, counts).type < 0;
        const bool is_whole = is_listed && attempt(&building, floorplan->tiers > 1 ? 4 : 8);
        search->work += is_listed ? plan->grid.cell_count / 8 + 1 : budget / 200;
        failures += !is_whole;
        found += is_whole;
        const bool is_best = is_whole && (!best.arena || building.cost < best.cost);
        strewi_arena_destroy(is_best ? best.arena : building.arena);
        best = is_best ? building : best;
    }
    return best;
}

static void add_rooms(Plan *plan, const Building *building) {
    const LevelLayout *grid = &plan->grid;
    const int *owners = building->owners;
    int *ends = ALLOCATE(building->arena, int, building->spaces.count + 2),
        *cells = ALLOCATE(building->arena, int, grid->cell_count);
    for (int cell = 0; cell < grid->cell_count; cell++)
        ends[owners[cell] + 1]++;
    for (int i = 0; i < building->spaces.count; i++)
        ends[i + 1] += ends[i];
    for (int row = 0, cell = 0; row < grid->depth * grid->tiers; row++)
        for (int x = 0; x < grid->width; x++, cell++) {
            cells[ends[owners[cell]]++] = cell;
            if (!owners[cell])
                continue;
            grid->cells[cell] = CELL_OPEN;
            if (x && owners[cell - 1] == owners[cell]) {
                grid->cells[cell] |= OPEN_WEST;
                grid->cells[cell - 1] |= OPEN_EAST;
            }
            if (row % grid->depth && owners[cell - grid->width] == owners[cell]) {
                grid->cells[cell] |= OPEN_NORTH;
                grid->cells[cell - grid->width] |= OPEN_SOUTH;
            }
        }
    for (int space = 0; space < building->spaces.count; space++)
        strewi_plan_add_room(plan, space_type(building, space)->entity, cells + ends[space],
                             ends[space + 1] - ends[space]);
}

/* Any wall between two rooms may get a shortcut. */
static void list_inner_walls(Plan *plan) {
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        for (int direction = EAST; direction <= SOUTH && plan_room(plan, cell) >= 0; direction++) {
            const int other = plan_room(plan, plan_beside(plan, cell, direction));
            if (other >= 0 && other != plan_room(plan, cell))
                PUSH(plan->arena, plan->spare_doorways, (Side){cell, direction});
        }
}

static void add_ways(Plan *plan, const Building *building) {
    LevelLayout *grid = &plan->grid;
    for (int tier = 0; tier + 1 < grid->tiers; tier++)
        strewi_plan_add_stair(plan, tier * grid->width * grid->depth + building->flights[tier & 1].cell,
                              building->flights[tier & 1].direction);
    for (int i = 0; i < building->doorways.count; i++)
        strewi_plan_set_side(plan, building->doorways.items[i].cell, building->doorways.items[i].direction, true);
    for (int i = 0; i < building->spare_doorways.count; i++)
        PUSH(plan->arena, plan->meetings, building->spare_doorways.items[i]);
    if (plan->ruleset->locks.count)
        list_inner_walls(plan);
    if (building->entrance >= 0) {
        strewi_plan_add_front_door(plan, building->front_door.cell, building->front_door.direction);
        grid->entry = building->front_door.cell;
    }
    /* Furniture keeps off the entry, as it does off a doorway. */
    for (int i = 0; i < building->doorways.count && grid->entry < 0; i++) {
        const Side *side = &building->doorways.items[i];
        const int beyond = plan_through(plan, side->cell, side->direction);
        grid->entry = plan_room(plan, side->cell) == building->halls[0] ? side->cell
                      : plan_room(plan, beyond) == building->halls[0]   ? beyond
                                                                        : -1;
    }
}

static bool build(Plan *plan, const Layout *layout) {
    const Floorplan *floorplan = (const Floorplan *)layout;
    const Footprint *footprint = &floorplan->footprint;
    if (!strewi_plan_grid(plan, strewi_location_of(layout->json, "cells"), floorplan->first_x, floorplan->first_z,
                          footprint->width, footprint->depth, footprint->tiers))
        return false;
    Arena *scratch = strewi_arena_create(plan->arena);
    Search search = {floorplan, plan->ruleset, strewi_storeys_make(scratch, footprint),
                     .channel = plan_channel(plan, "floorplan")};
    search.lacks = strewi_allocate(scratch, floorplan->rooms.count, sizeof *search.lacks);
    const Building building = find_building(plan, &search, scratch);
    const bool is_found = building.arena || report_lack(plan, &search);
    if (building.arena) {
        add_rooms(plan, &building);
        add_ways(plan, &building);
    }
    plan->may_reroll = plan->exits_at_doorway = true;
    strewi_arena_destroy(scratch);
    return is_found;
}

const LayoutType strewi_floorplan_layout = {"floorplan", "A footprint that is divided among rooms, as in a house.",
                                            &strewi_floorplan_schema, strewi_floorplan_check, .build = build};

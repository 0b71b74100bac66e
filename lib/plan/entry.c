/* Where a level begins: as its layout says, at random, or under a start. */
#include "geometry/plane.h"
#include "lib/plan/plan.h"

/* A cell with the least draw among those of the best class, so that a change elsewhere seldom moves it. */
static int draw_cell(Plan *plan, int exit) {
    uint64_t channel = plan_channel(plan, "entry"), least = UINT64_MAX;
    int found = plan->grid.entry;
    for (int i = 0; i < plan->order.count; i++) {
        int cell = plan->order.items[i];
        Cell at = layout_cell(&plan->grid, cell);
        /* Between blocks, only a crossing is sure to stay open. */
        bool is_last = cell == exit || (plan->thick && plan->loose[cell] & LOOSE_CELL && !(at.x & at.z & 1));
        uint64_t rank = (uint64_t)is_last << 63 | (uint64_t)(plan_room(plan, cell) >= 0) << 62 |
                        draw_bits(channel, address_hash(address_of_cell(at), 0)) >> 2;
        if (rank < least && !plan_is_stair(plan, cell)) {
            least = rank;
            found = cell;
        }
    }
    return found;
}

static int draw_room(const Plan *plan, int exit) {
    const Landmark *written = &plan->ruleset->layout->exit;
    uint64_t channel = plan_channel(plan, "entry"), least = UINT64_MAX;
    int found = plan->grid.entry;
    for (int i = 0; i < plan->rooms.count; i++) {
        const Room *room = &plan->rooms.items[i];
        bool is_last = i == plan_room(plan, exit) || (written->room.given && written->room.entity == room->entity);
        uint64_t rank = (uint64_t)is_last << 63 | draw_bits(channel, room->id) >> 1;
        if (rank < least && plan->steps[room->middle] >= 0) {
            least = rank;
            found = room->middle;
        }
    }
    return found;
}

/* It is drawn among the cells that are joined to the exit, or if that is still to be found, to the default entry. */
static void draw_entry(Plan *plan) {
    const Landmark *written = &plan->ruleset->layout->exit;
    LevelLayout *grid = &plan->grid;
    Address address = written->cell.address;
    int exit = written->is_node                         ? strewi_plan_landmark(plan, written, true)
               : written->given && !written->room.given ? layout_index(grid, address.x, address.z, address.tier)
                                                        : grid->exit;
    grid->entry = plan_is_open(plan, exit) ? exit : grid->entry;
    strewi_plan_measure(plan);
    grid->entry = plan->counts_rooms ? draw_room(plan, exit) : draw_cell(plan, exit);
    plan->has_drawn_entry = true;
}

static void leave_furniture(Plan *plan) {
    int room = plan_room(plan, plan->grid.entry);
    const Integers *cells = room >= 0 ? &plan->grid.rooms.items[room].cells : NULL;
    for (int i = 0; cells && i < cells->count && plan->marks[plan->grid.entry] & MARK_COVERED; i++)
        if (!(plan->marks[cells->items[i]] & MARK_COVERED) && !plan_is_stair(plan, cells->items[i]))
            plan->grid.entry = cells->items[i];
}

bool strewi_plan_find_own_entry(Plan *plan) {
    const Layout *layout = plan->ruleset->layout;
    LevelLayout *grid = &plan->grid;
    if (layout->entry.given || layout->entry.is_random)
        plan->written_entry = layout->entry.cell.location;
    if (layout->entry.given)
        return (grid->entry = strewi_plan_landmark(plan, &layout->entry, false)) >= 0;
    for (int cell = 0; cell < grid->cell_count && grid->entry < 0; cell++)
        if (plan_has_floor(plan, cell))
            grid->entry = cell;
    if (grid->entry < 0)
        return strewi_error(plan->diagnostics, strewi_location_of(layout->json, "map"),
                            "the layout has no open cell; mark some with .");
    if (layout->entry.is_random && !plan->has_drawn_entry)
        draw_entry(plan);
    if (layout->entry.is_random)
        leave_furniture(plan);
    return true;
}

bool strewi_plan_find_entry(Plan *plan) {
    if (!strewi_plan_find_own_entry(plan))
        return false;
    if (plan->brief.starts.count && strewi_plan_may_enter(plan, plan->brief.starts.items[0]))
        plan->grid.entry = plan->brief.starts.items[0];
    return true;
}

bool strewi_plan_may_enter(const Plan *plan, int cell) {
    const Reference *written = &plan->ruleset->layout->entry.room;
    int room = plan_room(plan, cell);
    if (!plan_has_floor(plan, cell) || (plan->counts_rooms && room < 0))
        return false;
    if (plan->ruleset->layout->entry.is_node)
        return plan_node(plan, cell) == plan->ruleset->layout->entry.node;
    if (written->given)
        return room >= 0 && plan->rooms.items[room].entity == written->entity;
    return plan->written_entry.source ? cell == plan->grid.entry : !plan->may_be_lost || room == 0;
}

/* A gate stands in the middle of a street, so a spot belongs to the nearer end of the street that it is on. */
static int junction_under(const Plan *plan, Vec2 spot) {
    const LevelLayout *grid = &plan->grid;
    int found = strewi_plan_cell_at(plan, spot, 0);
    double least = found < 0 ? INFINITY : vec2_distance(spot, vec2_of(grid->junctions[found]));
    for (int cell = 0, end = least > plan->narrowest_street / 2 ? grid->cell_count : 0; cell < end; cell++)
        for (unsigned ways = plan_sides(plan, cell); ways; ways &= ways - 1) {
            Vec2 from = vec2_of(grid->junctions[cell]),
                 to = vec2_of(grid->junctions[plan_through(plan, cell, lowest_way(ways))]);
            Segment half = {from, {(from.x + to.x) / 2, (from.z + to.z) / 2}};
            double distance = vec2_distance(spot, segment_nearest(half, spot));
            found = distance < least ? cell : found;
            least = min_of(least, distance);
        }
    return found;
}

int strewi_plan_cell_under(const Plan *plan, Point position) {
    const LevelLayout *grid = &plan->grid;
    if (!plan_is_square(plan))
        return junction_under(plan, vec2_of(position));
    int cell = -1;
    for (int tier = max_int(min_int(floor_to_int(position.y / grid->height + 0.1), grid->tiers - 1), 0);
         tier >= 0 && !plan_is_open(plan, cell); tier--)
        cell = strewi_plan_cell_at(plan, vec2_of(position), tier);
    return cell;
}

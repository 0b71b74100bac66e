#include "tests/support/flow/flows.h"
#include "tests/test.h"

#include <stdlib.h>

/* A way between two rooms, as the cells show it. */
typedef struct {
    int rooms[2];
    const TestSocket *sockets[2]; /* NULL in a room without any */
    int sides[2];                 /* how many are open at each end */
    int length, cells;
    bool is_expected;
} Way;

typedef struct {
    Arena *arena;
    const TestFlow *flow;
    const Plan *plan;
    const LevelLayout *grid;
    int *rooms;     /* by cell, or -1 */
    int *depths;    /* of a corridor's cell, from its first doorway */
    Integers *rows; /* by node */
    ARRAY(Way) ways;
    Table indices;
    FlowTally tally;
} Judge;

static const char letters[] = "NESWUD";
static const int across[6][3] = {{0, -1, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};

/* The cell beyond an open side, or -1 for a closed one. */
static int beyond(const Judge *judge, int cell, int side) {
    const LevelLayout *grid = judge->grid;
    if (!(grid->cells[cell] >> side & 1))
        return -1;
    const Cell at = layout_cell(grid, cell);
    const int next = layout_index(grid, at.x + across[side][0], at.z + across[side][1], at.tier + across[side][2]);
    assert_true(next >= 0 && grid->cells[next] & CELL_OPEN &&
                grid->cells[next] >> (side < 4 ? side ^ 2 : side ^ 1) & 1);
    return next;
}

static const TestSocket *socket_at(const Judge *judge, int cell, int side) {
    const TestRoom *room = test_rooms;
    while (strcmp(room->name, judge->grid->rooms.items[judge->rooms[cell]].entity) != 0)
        room++;
    const Transform pose = judge->plan->rooms.items[judge->rooms[cell]].transform;
    const Point centre = layout_position(judge->grid, cell);
    const double size = judge->grid->cell, height = judge->grid->height;
    for (const TestSocket *socket = room->sockets; socket->name; socket++)
        for (int i = 0; i < socket->width; i++) {
            const int *way = across[strchr(letters, socket->side) - letters];
            const double x = socket->x + (way[0] ? 0 : i) + 0.5 + 0.25 * way[0] - room->width / 2.0,
                         z = socket->z + (way[0] ? i : 0) + 0.5 + 0.25 * way[1] - room->depth / 2.0;
            const Point spot = point_plus(
                pose.position, quaternion_rotate(pose.rotation, vector((float)(x * size) * pose.scale.x,
                                                                       (float)((socket->tier + 0.25 * way[2]) * height),
                                                                       (float)(z * size))));
            if (fabs(spot.x - centre.x - 0.25 * size * across[side][0]) +
                    fabs(spot.z - centre.z - 0.25 * size * across[side][1]) +
                    fabs(spot.y - centre.y - 0.25 * height * across[side][2]) <
                0.01)
                return socket;
        }
    assert_null(room->sockets[0].name);
    assert_true(side < 4);
    return NULL;
}

static uint64_t pair_key(int a, int b) {
    return hash_pair(7, min_int(a, b), max_int(a, b));
}

static Way *find_way(const Judge *judge, int a, int b) {
    const int index = table_get(&judge->indices, pair_key(a, b));
    return index < 0 ? NULL : &judge->ways.items[index];
}

static void add_way(Judge *judge, Way way) {
    assert_null(find_way(judge, way.rooms[0], way.rooms[1]));
    strewi_table_set(judge->arena, &judge->indices, pair_key(way.rooms[0], way.rooms[1]), judge->ways.count);
    PUSH(judge->arena, judge->ways, way);
}

static void add_side(const Judge *judge, Way *way, int cell, int side) {
    const int end = judge->rooms[cell] != way->rooms[0];
    if (way->sides[end]++) {
        assert_int_equal(way->rooms[end], judge->rooms[cell]);
        assert_ptr_equal(way->sockets[end], socket_at(judge, cell, side));
    }
    way->rooms[end] = judge->rooms[cell];
    way->sockets[end] = socket_at(judge, cell, side);
}

static void follow_corridor(Judge *judge, int room, int first) {
    Way way = {{room, -1}, .length = INT32_MAX};
    Integers queue = {0};
    for (int pass = 0; pass < 2; pass++) {
        /* The first pass finds its cells, and the second measures from all that are at the first room. */
        Integers cells = queue;
        queue = (Integers){0};
        for (int i = 0; i < (pass ? cells.count : 1); i++) {
            const int cell = pass ? cells.items[i] : first;
            bool is_start = !pass;
            for (int side = 0; side < 6; side++)
                is_start |= beyond(judge, cell, side) >= 0 && judge->rooms[beyond(judge, cell, side)] == room;
            if ((judge->depths[cell] = is_start))
                PUSH(judge->arena, queue, cell);
        }
        for (int head = 0; head < queue.count; head++)
            for (int side = 0, cell = queue.items[head]; side < 6; side++) {
                const int next = beyond(judge, cell, side);
                if (next >= 0 && judge->rooms[next] < 0 && !judge->depths[next]) {
                    judge->depths[next] = judge->depths[cell] + 1;
                    PUSH(judge->arena, queue, next);
                } else if (pass && next >= 0 && judge->rooms[next] >= 0) {
                    assert_true(side < 4);
                    add_side(judge, &way, next, side ^ 2);
                    way.length = judge->rooms[next] == room ? way.length : min_int(way.length, judge->depths[cell]);
                }
            }
    }
    for (int i = 0; i < queue.count; i++) {
        const int ways = judge->grid->cells[queue.items[i]] & 63;
        judge->tally.stairs += (ways & OPEN_UP) > 0;
        judge->tally.bends += ways == 3 || ways == 6 || ways == 12 || ways == 9;
        assert_true(ways & (ways - 1));
    }
    judge->tally.corridors++;
    judge->tally.corridor_cells += way.cells = queue.count;
    assert_true(way.rooms[1] >= 0);
    add_way(judge, way);
}

static void find_ways(Judge *judge) {
    for (int cell = 0; cell < judge->grid->cell_count; cell++)
        for (int side = 0, room = judge->rooms[cell]; side < 6 && room >= 0; side++) {
            const int next = beyond(judge, cell, side), other = next < 0 ? room : judge->rooms[next];
            if (other < 0 && !judge->depths[next])
                follow_corridor(judge, room, next);
            if (other < 0 || other == room)
                continue;
            if (!find_way(judge, room, other))
                add_way(judge, (Way){.rooms = {room, other}});
            assert_int_equal(find_way(judge, room, other)->length, 0);
            add_side(judge, find_way(judge, room, other), cell, side);
        }
    for (int cell = 0; cell < judge->grid->cell_count; cell++)
        assert_true(!(judge->grid->cells[cell] & CELL_OPEN) || judge->rooms[cell] >= 0 || judge->depths[cell]);
}

static void judge_way(Judge *judge, const Way *way) {
    const TestSocket *first = way->sockets[0], *second = way->sockets[1];
    assert_between(way->length, judge->flow->shortest, judge->flow->longest);
    for (int end = 0; end < 2; end++) {
        const TestSocket *decides = way->sockets[end] || way->length ? way->sockets[end] : way->sockets[!end];
        assert_int_equal(way->sides[end], decides ? decides->width : 1);
    }
    if (way->sides[0] + way->sides[1] > 2)
        judge->tally.wide_doorways++;
    else
        assert_int_equal(way->cells, way->length);
    if (first && second && strpbrk(first->name, "<>"))
        assert_string_equal(second->name, strchr(first->name, '<') ? "pipe>" : "pipe<");
    else if (first && second)
        assert_string_equal(first->name, second->name);
}

static void expect(Judge *judge, int a, int b) {
    Way *way = find_way(judge, a, b);
    assert_non_null(way);
    way->is_expected = true;
}

/* The room by which the link that has this end meets its node, or what lies beyond an empty row; -1 if none does. */
static int room_at_end(const Judge *judge, int end) {
    const Integers *links = &judge->flow->links;
    const int node = links->items[end];
    const Integers *row = &judge->rows[node];
    if (row->count)
        return row->items[end % 2 ? 0 : row->count - 1];
    for (int other = 0; other < links->count && !judge->flow->nodes.items[node].min_count; other++)
        if (other != end && links->items[other] == node)
            return room_at_end(judge, other ^ 1);
    return -1;
}

static void expect_links(Judge *judge) {
    const TestFlow *flow = judge->flow;
    for (int node = 0; node < flow->nodes.count; node++)
        for (int i = 1; i < judge->rows[node].count; i++)
            expect(judge, judge->rows[node].items[i - 1], judge->rows[node].items[i]);
    for (int end = 0; end < flow->links.count; end++) {
        const int room = room_at_end(judge, end), other = room_at_end(judge, end ^ 1);
        const TestNode *node = &flow->nodes.items[flow->links.items[end ^ 1]];
        if (room >= 0 && other >= 0)
            expect(judge, room, other);
        else if (room >= 0)
            assert_true(node->chance > 0 || !node->min_count);
    }
}

static void find_rooms(Judge *judge) {
    const LevelLayout *grid = judge->grid;
    memset(judge->rooms, 0xff, (size_t)grid->cell_count * sizeof(int));
    for (int room = 0; room < grid->rooms.count; room++) {
        const Area *area = &grid->rooms.items[room];
        const int index = (int)strtol(area->node + 1, NULL, 10);
        const TestNode *node = &judge->flow->nodes.items[index];
        int lowest = MAX_TIERS;
        for (int i = 0; i < area->cells.count; i++) {
            assert_int_equal(judge->rooms[area->cells.items[i]], -1);
            judge->rooms[area->cells.items[i]] = room;
            lowest = min_int(lowest, layout_cell(grid, area->cells.items[i]).tier);
        }
        assert_true(node->tier < 0 || node->tier == lowest);
        assert_contains(node->rooms, strewi_format(judge->arena, "'%s'", area->entity));
        PUSH(judge->arena, judge->rows[index], room);
    }
    for (int i = 0; i < judge->flow->nodes.count; i++)
        if (judge->rows[i].count)
            assert_between(judge->rows[i].count, judge->flow->nodes.items[i].min_count,
                           judge->flow->nodes.items[i].max_count);
    assert_int_equal(judge->rooms[grid->entry], judge->rows[0].items[0]);
    for (int cell = judge->flow->tiers * grid->width * grid->depth; judge->flow->tiers && cell < grid->cell_count;
         cell++)
        assert_int_equal(grid->cells[cell], 0);
}

/* Nothing stands in the upper half of a tall room, and every flight has its well and its two landings. */
static void judge_heights(const Judge *judge) {
    const LevelLayout *grid = judge->grid;
    for (int cell = 0; cell < grid->cell_count; cell++)
        if (judge->rooms[cell] >= 0 && strcmp(grid->rooms.items[judge->rooms[cell]].entity, "tall") == 0)
            assert_int_equal(grid->cells[cell + grid->width * grid->depth], 0);
    for (int i = 0; i < grid->stairs.count; i++) {
        const Stair *stair = &grid->stairs.items[i];
        assert_int_equal(beyond(judge, stair->flight, 4), stair->well);
        if (judge->rooms[stair->flight] < 0) {
            assert_int_equal(grid->cells[stair->flight], CELL_OPEN | OPEN_UP | 1 << (stair->direction ^ 2));
            assert_int_equal(grid->cells[stair->well], CELL_OPEN | OPEN_DOWN | 1 << stair->direction);
        }
    }
}

static void judge_listed_links(const Judge *judge) {
    assert_int_equal(judge->grid->room_links.count, judge->ways.count);
    for (int i = 0; i < judge->ways.count; i++) {
        const RoomLink *link = &judge->grid->room_links.items[i];
        const Way *way = find_way(judge, link->rooms[0], link->rooms[1]);
        assert_non_null(way);
        assert_int_equal(link->corridor.count, way->cells);
        for (int end = 0; end < 2; end++) {
            const int next = beyond(judge, link->doorways[end].cell, link->doorways[end].direction);
            assert_int_equal(judge->rooms[link->doorways[end].cell], link->rooms[end]);
            assert_true(next >= 0);
            if (way->sides[0] + way->sides[1] == 2)
                assert_int_equal(next,
                                 way->cells ? link->corridor.items[end * (way->cells - 1)] : link->doorways[!end].cell);
        }
    }
}

FlowTally judge_flow(Arena *arena, const TestFlow *flow, const Plan *plan) {
    Judge judge = {arena,
                   flow,
                   plan,
                   &plan->grid,
                   ALLOCATE(arena, int, plan->grid.cell_count),
                   ALLOCATE(arena, int, plan->grid.cell_count),
                   .rows = ALLOCATE(arena, Integers, flow->nodes.count)};
    find_rooms(&judge);
    find_ways(&judge);
    expect_links(&judge);
    for (int i = 0; i < judge.ways.count; i++) {
        assert_true(judge.ways.items[i].is_expected);
        judge_way(&judge, &judge.ways.items[i]);
    }
    judge_heights(&judge);
    judge_listed_links(&judge);
    assert_all_reachable(arena, plan);
    judge.tally.links = judge.ways.count;
    return judge.tally;
}

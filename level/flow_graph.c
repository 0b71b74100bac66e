#include "level/flow_graph.h"

#include "base/hash.h"
#include "base/table.h"
#include "base/text/text.h"

const char *const strewi_way_names[WAY_KIND_COUNT] = {"open", "locked", "shortcut", "secret"};

static int middle_of(const LevelLayout *layout, const Integers *cells) {
    Vec2 sum = {0, 0};
    for (int i = 0; i < cells->count; i++) {
        const Point at = layout_position(layout, cells->items[i]);
        sum = (Vec2){sum.x + at.x / cells->count, sum.z + at.z / cells->count};
    }
    int middle = -1;
    double least = INFINITY;
    for (int i = 0; i < cells->count; i++) {
        const double distance = vec2_distance(sum, vec2_of(layout_position(layout, cells->items[i])));
        if (distance < least - 1e-6 || (distance < least + 1e-6 && cells->items[i] < middle)) {
            least = distance;
            middle = cells->items[i];
        }
    }
    return middle;
}

static void add_nodes(Arena *arena, const LevelLayout *layout, FlowGraph *graph) {
    Table lasts = {0}, numbers = {0};
    for (int i = 0; i < layout->rooms.count; i++)
        strewi_table_set(arena, &lasts, hash_name(layout->rooms.items[i].node), i);
    for (int i = 0; i < layout->rooms.count; i++) {
        const Area *room = &layout->rooms.items[i];
        const uint64_t name = hash_name(room->node);
        const int number = max_int(table_get(&numbers, name), 0) + 1;
        strewi_table_set(arena, &numbers, name, number);
        const bool is_in_row = number > 1 || table_get(&lasts, name) != i;
        PUSH(arena, graph->nodes,
             (FlowNode){is_in_row ? strewi_format(arena, "%s %d", room->node, number) : room->node,
                        middle_of(layout, &room->cells)});
    }
}

static uint64_t pair_hash(int first, int second) {
    return hash_pair(0, min_int(first, second), max_int(first, second));
}

static Table find_doors(Arena *arena, const LevelLayout *layout) {
    Table kinds = {0};
    for (int i = 0; i < layout->locks.count; i++) {
        const Lock *lock = &layout->locks.items[i];
        const WayKind kind = lock->secret ? WAY_SECRET : lock_is_shortcut(lock) ? WAY_SHORTCUT : WAY_LOCKED;
        EACH_DOOR (door, lock->doors)
            strewi_table_set(arena, &kinds, pair_hash(door->between[0], door->between[1]), (int)kind);
    }
    return kinds;
}

static int cell_along(const RoomLink *link, int step) {
    return !step                         ? link->doorways[0].cell
           : step > link->corridor.count ? link->doorways[1].cell
                                         : link->corridor.items[step - 1];
}

static FlowWay trace_way(Arena *arena, const FlowGraph *graph, const Table *doors, const RoomLink *link) {
    FlowWay way = {link->is_secret ? WAY_SECRET : WAY_OPEN, .nodes = {link->rooms[0], link->rooms[1]}};
    const int last = link->corridor.count + 1;
    PUSH(arena, way.cells, graph->nodes.items[link->rooms[0]].cell);
    for (int step = 0; step <= last; step++) {
        const int cell = cell_along(link, step);
        if (step)
            way.kind = (WayKind)max_int((int)way.kind, table_get(doors, pair_hash(cell_along(link, step - 1), cell)));
        if (!step || step == last || cell - cell_along(link, step - 1) != cell_along(link, step + 1) - cell)
            PUSH(arena, way.cells, cell);
    }
    PUSH(arena, way.cells, graph->nodes.items[link->rooms[1]].cell);
    return way;
}

FlowGraph strewi_flow_graph(Arena *arena, const LevelLayout *layout) {
    FlowGraph graph = {0};
    if (layout->rooms.count <= 0 || !layout->rooms.items[0].node)
        return graph;
    add_nodes(arena, layout, &graph);
    const Table doors = find_doors(arena, layout);
    for (int i = 0; i < layout->room_links.count; i++) {
        const FlowWay way = trace_way(arena, &graph, &doors, &layout->room_links.items[i]);
        PUSH(arena, graph.ways, way);
    }
    return graph;
}

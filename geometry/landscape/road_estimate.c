/* Dijkstra's search on a coarse lattice with sixteen directions. Ground that is too steep counts for the length of the
 * zigzag up it. The lattice may miss a gap, so nothing is impassable, only dear. */
#include "geometry/landscape/road_estimate.h"

enum { MAX_NODES = 200000 };

#define ZIGZAG_COST 1.3
#define OBSTACLE_COST 40
/* Of the normal of ground that is hard to build on, at 40 degrees. */
#define STEEP_GROUND 0.766

typedef struct EstimateNode {
    int x, z;
    float height, toll;
    double cost;
    bool is_settled;
} EstimateNode;

static int node_at(Estimate *estimate, int x, int z) {
    int index = table_get(&estimate->indices, hash_pair(0, x, z));
    if (index >= 0)
        return index;
    const RoadRequest *request = estimate->request;
    const Vec2 spot = vec2_plus(estimate->goal, (Vec2){x, z}, estimate->spacing);
    Vector normal = vector(0, 1, 0);
    const double height = request->terrain ? strewi_terrain_height(request->terrain, spot, &normal) : 0;
    const bool is_barred = (request->terrain && strewi_shape_distance(request->terrain, spot, 1) > 0) ||
                           strewi_road_obstacle(request, spot, max_of(estimate->spacing - request->width / 2, 0)) >= 0;
    const double toll = is_barred ? OBSTACLE_COST : 1 + 10 * max_of(STEEP_GROUND - normal.y, 0);
    strewi_table_set(estimate->arena, &estimate->indices, hash_pair(0, x, z), index = estimate->nodes.count);
    PUSH(estimate->arena, estimate->nodes, (EstimateNode){x, z, (float)height, (float)toll, INFINITY, false});
    return index;
}

static void offer(Estimate *estimate, int node, double cost) {
    if (cost >= estimate->nodes.items[node].cost)
        return;
    estimate->nodes.items[node].cost = cost;
    strewi_heap_push(estimate->arena, &estimate->heap, (Ranked){heap_rank(cost), node});
}

static void settle_next(Estimate *estimate) {
    static const int8_t moves[16][2] = {{1, 0},  {2, 1},   {1, 1},   {1, 2},   {0, 1},  {-1, 2}, {-1, 1}, {-2, 1},
                                        {-1, 0}, {-2, -1}, {-1, -1}, {-1, -2}, {0, -1}, {1, -2}, {1, -1}, {2, -1}};
    const int index = strewi_heap_pop(&estimate->heap);
    const EstimateNode from = estimate->nodes.items[index];
    estimate->nodes.items[index].is_settled = true;
    estimate->reached = max_of(estimate->reached, from.cost);
    for (int i = 0; i < COUNT_OF(moves) && !from.is_settled; i++) {
        const int next = node_at(estimate, from.x + moves[i][0], from.z + moves[i][1]);
        const EstimateNode *to = &estimate->nodes.items[next];
        if (to->is_settled)
            continue;
        const double length = estimate->spacing * vec2_distance((Vec2){0, 0}, (Vec2){moves[i][0], moves[i][1]});
        const double rise = fabs((double)to->height - from.height), needed = rise / estimate->slope;
        const double cost = climbing_cost(max_of(length, needed), rise, estimate->slope) +
                            (ZIGZAG_COST - 1) * max_of(needed - length, 0);
        offer(estimate, next, from.cost + cost * (from.toll + to->toll) / 2);
    }
}

/* The length of the shortest way along those directions. */
static double lattice_distance(int x, int z) {
    const double major = max_of(fabs((double)x), fabs((double)z)), minor = min_of(fabs((double)x), fabs((double)z));
    return 2 * minor <= major ? minor * sqrt(5) + major - 2 * minor
                              : (major - minor) * sqrt(5) + (2 * minor - major) * sqrt(2);
}

/* What the ground adds to the straight way. Without the lattice's own detour, a road on a plain is straight. */
static double surplus_at(Estimate *estimate, int x, int z) {
    const int node = node_at(estimate, x, z);
    while (!estimate->nodes.items[node].is_settled && estimate->heap.count && estimate->nodes.count < MAX_NODES)
        settle_next(estimate);
    const double straight = lattice_distance(x, z) * estimate->spacing;
    const EstimateNode *found = &estimate->nodes.items[node];
    return found->is_settled ? found->cost - straight : estimate->reached;
}

double strewi_estimate_at(Estimate *estimate, Vec2 spot) {
    if (!estimate->nodes.count)
        offer(estimate, node_at(estimate, 0, 0), 0);
    const double across = (spot.x - estimate->goal.x) / estimate->spacing,
                 down = (spot.z - estimate->goal.z) / estimate->spacing;
    const int x = floor_to_int(across), z = floor_to_int(down);
    double rows[2];
    for (int row = 0; row < 2; row++) {
        const double west = surplus_at(estimate, x, z + row);
        rows[row] = west + (surplus_at(estimate, x + 1, z + row) - west) * (across - x);
    }
    return vec2_distance(spot, estimate->goal) + rows[0] + (rows[1] - rows[0]) * (down - z);
}

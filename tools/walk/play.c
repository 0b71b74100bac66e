/* Plays the level twice. The slim agent fetches keys and opens doors, and notes what it misses. The stout one has the
 * doors opened for it one at a time, and notes each that it gets behind too early. One order is enough for that: a
 * hole between two regions shows as soon as the first of them is open. */
#include "base/pulse.h"
#include "tools/walk/tiling.h"

/* For each number, those that it is paired with. */
typedef struct {
    int *first, *items;
} Lists;

typedef struct {
    const Scene *scene;
    const Graph *graph;
    Lists neighbours, node_targets, target_nodes;
    int *from;       /* for each node */
    int *touched_by; /* for each target, the first node that it was reached from, or -1 */
    bool *is_open;   /* for each lock */
    Pairs *waiting;  /* for each lock, the steps into its doorway while it was shut */
    /* A round is all the walking between two openings of doors. */
    int round, *rounds, *last_shut_rounds; /* now; for each node that is reached; for each lock that is open */
    Integers queue, touched;
} Flood;

enum { FORWARDS = 1, BACKWARDS = 2 };

static Lists make_lists(Arena *arena, const Pairs *pairs, int count, int directions) {
    Lists lists = {ALLOCATE(arena, int, (int64_t)count + 2), ALLOCATE(arena, int, 2 * (int64_t)pairs->count)};
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        if (directions & FORWARDS)
            lists.first[pair->from + 2]++;
        if (directions & BACKWARDS)
            lists.first[pair->to + 2]++;
    }
    for (int i = 2; i < count + 2; i++)
        lists.first[i] += lists.first[i - 1];
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        if (directions & FORWARDS)
            lists.items[lists.first[pair->from + 1]++] = pair->to;
        if (directions & BACKWARDS)
            lists.items[lists.first[pair->to + 1]++] = pair->from;
    }
    return lists;
}

static int *filled(Arena *arena, int count, int value) {
    int *values = ALLOCATE(arena, int, count);
    for (int i = 0; i < count; i++)
        values[i] = value;
    return values;
}

static Flood make_flood(const Tiling *tiling, Build build) {
    const Scene *scene = tiling->scene;
    const Graph *graph = &tiling->graphs[build];
    Arena *arena = scene->arena;
    return (Flood){scene,
                   graph,
                   make_lists(arena, &graph->edges, graph->nodes.count, FORWARDS | BACKWARDS),
                   make_lists(arena, &graph->touches, graph->nodes.count, BACKWARDS),
                   make_lists(arena, &graph->touches, scene->targets.count, FORWARDS),
                   filled(arena, graph->nodes.count, UNREACHED),
                   filled(arena, scene->targets.count, -1),
                   ALLOCATE(arena, bool, scene->layout->locks.count),
                   .waiting = ALLOCATE(arena, Pairs, scene->layout->locks.count),
                   .rounds = ALLOCATE(arena, int, graph->nodes.count),
                   .last_shut_rounds = ALLOCATE(arena, int, scene->layout->locks.count)};
}

static void step(Flood *flood, int from, int node) {
    int door = flood->graph->nodes.items[node].door;
    if (flood->from[node] != UNREACHED)
        return;
    if (door >= 0 && !flood->is_open[door]) {
        PUSH(flood->scene->arena, flood->waiting[door], (Pair){from, node});
        return;
    }
    flood->from[node] = from;
    flood->rounds[node] = flood->round;
    PUSH(flood->scene->arena, flood->queue, node);
}

static void step_to_target(Flood *flood, int from, int target) {
    for (int i = flood->target_nodes.first[target]; i < flood->target_nodes.first[target + 1]; i++)
        step(flood, from, flood->target_nodes.items[i]);
}

static void spread(Flood *flood) {
    for (int next = 0; next < flood->queue.count; next++) {
        int node = flood->queue.items[next];
        for (int i = flood->neighbours.first[node]; i < flood->neighbours.first[node + 1]; i++)
            step(flood, node, flood->neighbours.items[i]);
        for (int i = flood->node_targets.first[node]; i < flood->node_targets.first[node + 1]; i++) {
            int target = flood->node_targets.items[i];
            if (flood->touched_by[target] >= 0)
                continue;
            flood->touched_by[target] = node;
            PUSH(flood->scene->arena, flood->touched, target);
            if (flood->scene->targets.items[target].type == TARGET_CLIMB)
                step_to_target(flood, node, target);
        }
        strewi_pulse(flood->scene->arena, 4);
    }
    flood->queue.count = 0;
    flood->round++;
}

static void open_door(Flood *flood, int lock) {
    flood->is_open[lock] = true;
    flood->last_shut_rounds[lock] = flood->round - 1;
    for (int i = 0; i < flood->waiting[lock].count; i++)
        step(flood, flood->waiting[lock].items[i].from, flood->waiting[lock].items[i].to);
}

static bool has_reached(const Flood *flood, int lock, TargetType type) {
    return flood->touched_by[lock_target(lock, type)] >= 0;
}

/* For each lock, the first of those whose keys are alike. */
static int *find_keyrings(const Scene *scene) {
    const Lock *locks = scene->layout->locks.items;
    int *keyrings = ALLOCATE(scene->arena, int, scene->layout->locks.count);
    Table firsts = {0};
    for (int i = 0; i < scene->layout->locks.count; i++) {
        keyrings[i] = locks[i].consumed ? table_get(&firsts, hash_name(locks[i].name)) : i;
        if (keyrings[i] < 0)
            strewi_table_set(scene->arena, &firsts, hash_name(locks[i].name), keyrings[i] = i);
    }
    return keyrings;
}

/* Opens every door that the agent can, and returns whether there was one. `held` counts keys by keyring. */
static bool open_doors(Flood *flood, const int *keyrings, int *held) {
    const Scene *scene = flood->scene;
    for (int i = 0; i < flood->touched.count; i++) {
        const Target *target = &scene->targets.items[flood->touched.items[i]];
        if (target->type == TARGET_KEY)
            held[keyrings[target->lock]]++;
    }
    flood->touched.count = 0;
    bool opened = false;
    for (int lock = 0; lock < scene->layout->locks.count; lock++) {
        bool is_at_door = has_reached(flood, lock, TARGET_NEAR) || has_reached(flood, lock, TARGET_FAR);
        const Lock *own = &scene->layout->locks.items[lock];
        bool opens = lock_is_shortcut(own) ? has_reached(flood, lock, TARGET_FAR)
                                           : is_at_door && (own->secret || held[keyrings[lock]] > 0);
        if (flood->is_open[lock] || !opens)
            continue;
        held[keyrings[lock]]--;
        open_door(flood, lock);
        opened = true;
    }
    strewi_pulse(scene->arena, scene->layout->locks.count);
    return opened;
}

/* One lost key should not hide what else is wrong, nor count against all that lies behind its door. */
static bool force_door(Flood *flood, const int *keyrings, int *held, bool *is_forced) {
    const Integers *order = &flood->scene->ways.order;
    for (int i = 0; i < order->count; i++) {
        int lock = order->items[i];
        if (flood->is_open[lock] || !has_reached(flood, lock, TARGET_NEAR))
            continue;
        is_forced[lock] = !has_reached(flood, lock, TARGET_KEY);
        held[keyrings[lock]]--;
        open_door(flood, lock);
        return true;
    }
    return false;
}

static bool is_goal(const Scene *scene, const Target *target) {
    if (target->type == TARGET_START)
        return true;
    bool is_apart = target->cell < 0 || scene->ways.regions[target->cell] == NO_REGION;
    if (target->type == TARGET_CLIMB || (is_apart && (scene->plan->may_be_lost || target->type == TARGET_DOOR)))
        return false;
    if (target->lock < 0)
        return true;
    const Lock *lock = &scene->layout->locks.items[target->lock];
    return target->type == TARGET_KEY ? lock->key >= 0 : lock_is_shortcut(lock) == (target->type == TARGET_FAR);
}

static void find_misses(Flood *flood, Verdict *verdict) {
    const Scene *scene = flood->scene;
    const int *keyrings = find_keyrings(scene);
    int *held = ALLOCATE(scene->arena, int, scene->layout->locks.count);
    bool *is_forced = ALLOCATE(scene->arena, bool, scene->layout->locks.count);
    step_to_target(flood, SEEDED, START_TARGET);
    do
        spread(flood);
    while (open_doors(flood, keyrings, held) || force_door(flood, keyrings, held, is_forced));
    bool has_started = flood->touched_by[START_TARGET] >= 0;
    for (int i = 0; i < scene->targets.count; i++) {
        const Target *target = &scene->targets.items[i];
        bool is_reached = flood->touched_by[i] >= 0, is_late = target->type == TARGET_KEY && is_forced[target->lock];
        if (!is_goal(scene, target))
            continue;
        verdict->goal_count += i != START_TARGET;
        if ((!is_reached || is_late) && (has_started || i == START_TARGET))
            PUSH(scene->arena, verdict->misses, (Miss){i, is_reached});
    }
}

static Bypass trace_bypass(const Tiling *tiling, const Flood *flood, int lock) {
    const Scene *scene = flood->scene;
    Integers back = {0};
    Bypass bypass = {lock, .leak = -1};
    for (int node = flood->touched_by[lock_target(lock, TARGET_FAR)]; node >= 0; node = flood->from[node]) {
        int cell = bypass.leak < 0 ? strewi_scene_floor_cell(scene, tiling_position(tiling, STOUT, node)) : -1;
        int region = cell < 0 ? NO_REGION : scene->ways.regions[cell];
        if (region == FIRST_REGION || (region >= 0 && flood->is_open[region]))
            bypass.leak = back.count;
        PUSH(scene->arena, back, node);
        strewi_pulse(scene->arena, 16);
    }
    for (int i = back.count - 1; i >= 0; i--)
        PUSH(scene->arena, bypass.way, back.items[i]);
    bypass.leak = bypass.leak < 0 ? 0 : back.count - max_int(bypass.leak, 1);
    return bypass;
}

static void note_bypasses(const Tiling *tiling, Flood *flood, Verdict *verdict) {
    const Scene *scene = flood->scene;
    spread(flood);
    for (int i = 0; i < flood->touched.count; i++) {
        const Target *target = &scene->targets.items[flood->touched.items[i]];
        if (target->type != TARGET_FAR || flood->is_open[target->lock] ||
            scene->layout->locks.items[target->lock].key < 0)
            continue;
        Bypass bypass = trace_bypass(tiling, flood, target->lock);
        PUSH(scene->arena, verdict->bypasses, bypass);
    }
    flood->touched.count = 0;
}

/* On the node nearest to the target, among those that the slim agent had been to by a round. The others may be pockets
 * that only it fits into, or strips behind walls. */
static void put_down(Flood *flood, int target, const Flood *slim, int round) {
    const Scene *scene = flood->scene;
    Vec2 middle = vec2_of(point_minus(scene->targets.items[target].position, scene->corner));
    double least = target == START_TARGET ? INFINITY : plan_widest_side(scene->plan) / 4 + scene->agent->radius;
    int nearest = -1;
    for (int i = flood->target_nodes.first[target]; i < flood->target_nodes.first[target + 1]; i++) {
        const Node *node = &flood->graph->nodes.items[flood->target_nodes.items[i]];
        double distance = vec2_distance(middle, (Vec2){node->position.x, node->position.z});
        if (distance < least && node->door < 0 && node->slim >= 0 && slim->from[node->slim] != UNREACHED &&
            slim->rounds[node->slim] <= round) {
            least = distance;
            nearest = flood->target_nodes.items[i];
        }
    }
    if (nearest >= 0)
        step(flood, SEEDED, nearest);
}

/* The stout agent may not fit the ways that it is meant to take, so it is also put down on both sides of each door. */
static void find_bypasses(const Tiling *tiling, const Flood *slim, Verdict *verdict) {
    const Integers *order = &tiling->scene->ways.order;
    Flood flood = make_flood(tiling, STOUT);
    put_down(&flood, START_TARGET, slim, 0);
    note_bypasses(tiling, &flood, verdict);
    for (int i = 0; i < order->count; i++) {
        int lock = order->items[i], round = slim->is_open[lock] ? slim->last_shut_rounds[lock] : -2;
        put_down(&flood, lock_target(lock, TARGET_NEAR), slim, round);
        note_bypasses(tiling, &flood, verdict);
        open_door(&flood, lock);
        put_down(&flood, lock_target(lock, TARGET_FAR), slim, round + 1);
        note_bypasses(tiling, &flood, verdict);
    }
}

Verdict strewi_play(const Tiling *tiling) {
    Flood slim = make_flood(tiling, SLIM);
    Verdict verdict = {.from = slim.from};
    find_misses(&slim, &verdict);
    find_bypasses(tiling, &slim, &verdict);
    return verdict;
}

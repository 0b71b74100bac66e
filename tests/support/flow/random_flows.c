#include "tests/support/flow/flows.h"

enum { MOST_LINKS = 4 };

typedef struct {
    Arena *arena;
    TestFlow flow;
    int *degrees;
    uint64_t state;
} Maker;

static int roll(Maker *maker, int count) {
    return index_of(maker->state = hash_join(maker->state, 1), count);
}

static void add_link(Maker *maker, int a, int b) {
    PUSH(maker->arena, maker->flow.links, a);
    PUSH(maker->arena, maker->flow.links, b);
    maker->degrees[a]++;
    maker->degrees[b]++;
}

static int find_set(int *sets, int node) {
    while (sets[node] != node)
        node = sets[node] = sets[sets[node]];
    return node;
}

/* The tree keeps to the grid's own edges, so that no node has too many. */
static void make_grid(Maker *maker, int count, int cycles, int diagonals) {
    int width = 1, *sets = ALLOCATE(maker->arena, int, count);
    while ((width + 1) * (width + 1) <= count)
        width++;
    Integers edges = {0};
    for (int i = 0; i < 4 * count; i++) {
        PUSH(maker->arena, edges, i);
        const int other = roll(maker, i + 1);
        edges.items[i] = edges.items[other];
        edges.items[other] = i;
        sets[i / 4] = i / 4;
    }
    for (int i = 0; i < 2 * edges.count; i++) {
        const int edge = edges.items[i % edges.count], kind = edge % 4, corner = edge / 4;
        if (edge < 0)
            continue;
        const int from = corner + (kind == 3), to = corner + (const int[]){1, width, width + 1, width}[kind];
        if (to >= count || (kind != 1 && (corner + 1) % width == 0) || kind >= 2 + diagonals)
            continue;
        if (i < edges.count ? kind > 1 || find_set(sets, from) == find_set(sets, to)
                            : maker->degrees[from] == MOST_LINKS || maker->degrees[to] == MOST_LINKS || cycles-- <= 0)
            continue;
        sets[find_set(sets, from)] = find_set(sets, to);
        edges.items[i % edges.count] = -1;
        add_link(maker, from, to);
    }
}

/* A path through so many new nodes, which leads on to `last` unless that is -1. */
static void add_path(Maker *maker, int first, int *made, int length, int last) {
    for (int i = 0; i < length; i++, (*made)++)
        add_link(maker, i ? *made - 1 : first, *made);
    if (last >= 0)
        add_link(maker, *made - 1, last);
}

static void make_cactus(Maker *maker, int made, int count, int cycles) {
    while (made < count) {
        const int anchor = roll(maker, made), length = 2 + roll(maker, 4);
        const bool is_cycle = roll(maker, max_int(count - made - 3 * cycles, 1)) < cycles && made + length <= count;
        if (maker->degrees[anchor] + 1 + is_cycle <= MOST_LINKS || (is_cycle && maker->degrees[anchor] < MOST_LINKS)) {
            const bool closes = is_cycle && maker->degrees[anchor] + 2 <= MOST_LINKS;
            add_path(maker, anchor, &made, closes ? length : 1, closes ? anchor : -1);
            cycles -= closes;
        }
    }
}

static void make_ears(Maker *maker, int count, int cycles) {
    int made = 1, *next = ALLOCATE(maker->arena, int, count); /* round the outside; -1 once it is shut in */
    add_path(maker, 0, &made, 4, 0);
    for (int i = 0; i < made; i++)
        next[i] = (i + 1) % made;
    while (cycles > 1 && made + 6 < count) {
        const int first = roll(maker, made), length = 2 + roll(maker, 5), between = next[first];
        const int last = between >= 0 && roll(maker, 2) ? next[between] : between;
        if (last < 0 || maker->degrees[first] == MOST_LINKS || maker->degrees[last] == MOST_LINKS)
            continue;
        next[between] = last == between ? next[between] : -1;
        next[first] = made;
        for (int i = 0; i < length; i++)
            next[made + i] = i + 1 < length ? made + i + 1 : last;
        add_path(maker, first, &made, length, last);
        cycles--;
    }
    make_cactus(maker, made, count, 0);
}

TestFlow random_flow(Arena *arena, GraphKind kind, int nodes, int cycles, const char *rooms, uint64_t seed) {
    Maker maker = {arena, {.longest = 8}, ALLOCATE(arena, int, nodes), seed};
    for (int i = 0; i < nodes; i++)
        PUSH(arena, maker.flow.nodes, (TestNode){rooms, 1, 1, -1, 0});
    if (kind == GRAPH_CACTUS)
        make_cactus(&maker, 1, nodes, cycles);
    else if (kind == GRAPH_EARS)
        make_ears(&maker, nodes, cycles);
    else
        make_grid(&maker, nodes, cycles, kind == GRAPH_GRID ? 0 : kind == GRAPH_TRIANGLES ? 1 : 2);
    return maker.flow;
}

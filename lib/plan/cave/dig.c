/* Chambers are seeded on a jittered lattice. One search from all seeds, through rock of uneven hardness, gives each
 * cell to a seed, and the cheapest ways between neighbouring seeds are joined into a tree (Mehlhorn, "A faster
 * approximation algorithm for the Steiner problem in graphs", 1988). The cave then grows from that, softest cell first,
 * until it has its share. So it is connected and of the right size by construction, where a cellular automaton would
 * need repair and retries. */
#include "lib/plan/cave/dig.h"

#include "base/heap.h"
#include "base/pulse.h"

/* A step of the search costs less than this, and a cell's rank for growth is less too. */
enum { RANKS = 256 };

typedef struct {
    int cell;
    float size; /* of its chamber, against the usual */
} Seed;

typedef struct {
    Dig *dig;
    int count, offsets[4];
    int spacing, target, open_count;
    ARRAY(Seed) seeds;
    uint8_t *hardness;
    uint8_t *backs; /* the way to its seed plus one; 0 for a seed */
    int *owners;    /* its seed plus one */
    int *costs;
    Integers queues[RANKS];
    bool has_grown; /* until then, all that is open is a passage */
    int lowest;     /* no queue before it has cells */
} Digger;

static float lattice_value(uint64_t channel, int x, int z) {
    return (float)unit_of(hash_pair(channel, x, z));
}

/* Adds value noise along a row. Cells are counted from far to the north-west, so that they divide without a sign. */
static void add_noise(const Dig *dig, int row, int period, float strength, float *values) {
    enum { FAR = 1 << 28 };
    const uint64_t channel = hash_join(dig->channel, (uint64_t)period);
    const int z = dig->first_z + row + FAR;
    const float down = (float)(z % period) / (float)period;
    float west = 0, east = 0;
    for (int i = 0, column = (dig->first_x + FAR) / period, within = (dig->first_x + FAR) % period; i < dig->width;
         column++, within = 0) {
        for (int end = i > 0; end < 2; end++) {
            const float north = lattice_value(channel, column + end, z / period);
            west = east;
            east = north + (lattice_value(channel, column + end, z / period + 1) - north) * down;
        }
        for (; within < period && i < dig->width; within++, i++)
            values[i] += strength * (west + (east - west) * (float)within / (float)period);
    }
}

static void find_hardness(Digger *digger) {
    const Dig *dig = digger->dig;
    float *values = ALLOCATE(dig->arena, float, dig->width);
    for (int row = 0; row < dig->depth; row++) {
        memset(values, 0, (size_t)dig->width * sizeof(float));
        add_noise(dig, row, max_int(digger->spacing / 2, 5), 105, values);
        add_noise(dig, row, 3, 95, values);
        add_noise(dig, row, 1, 55, values);
        for (int i = 0; i < dig->width; i++)
            digger->hardness[row * dig->width + i] = (uint8_t)values[i];
    }
}

static bool is_on_rim(const Digger *digger, int cell) {
    return (digger->dig->cells[cell] & OPEN_SIDES) != OPEN_SIDES;
}

static void open_cell(Digger *digger, int cell) {
    digger->open_count += !(digger->dig->cells[cell] & DIG_OPEN);
    digger->dig->cells[cell] |= DIG_OPEN;
}

static void add_seed(Digger *digger, int cell, double size) {
    if (digger->owners[cell] || !(digger->dig->cells[cell] & DIG_REGION))
        return;
    PUSH(digger->dig->arena, digger->seeds, (Seed){cell, (float)size});
    digger->owners[cell] = digger->seeds.count;
    open_cell(digger, cell);
}

static void sow(Digger *digger) {
    const Dig *dig = digger->dig;
    const int width = dig->width - 2, depth = dig->depth - 2, middle = dig->style.middle;
    const int columns = max_int((width + digger->spacing / 2) / digger->spacing, 1),
              rows = max_int((depth + digger->spacing / 2) / digger->spacing, 1);
    if (middle >= 0)
        add_seed(digger, middle, 1.2);
    for (int i = 0; i < columns * rows && (middle < 0 || columns * rows > 1); i++) {
        const int column = i % columns, row = i / columns;
        const uint64_t bits = hash_pair(dig->channel, dig->first_x + column, dig->first_z + row);
        const double x = (column + 0.15 + 0.7 * unit_of(bits)) * width / columns,
                     z = (row + 0.15 + 0.7 * unit_of(bits << 20)) * depth / rows, size = unit_of(bits << 40);
        add_seed(digger, (1 + (int)z) * dig->width + 1 + (int)x, 0.55 + 0.9 * size * size);
    }
}

/* Dial's search. A step's cost depends only on the cell that it enters, so the first way to a cell is its cheapest. */
static void spread(Digger *digger, int first_seed) {
    const Dig *dig = digger->dig;
    int waiting = digger->seeds.count - first_seed;
    for (int i = first_seed; i < digger->seeds.count; i++)
        PUSH(dig->arena, digger->queues[0], digger->seeds.items[i].cell);
    for (int cost = 0; waiting; cost++) {
        Integers *queue = &digger->queues[cost % RANKS];
        for (int i = 0; i < queue->count; i++)
            for (unsigned ways = dig->cells[queue->items[i]] & OPEN_SIDES; ways; ways &= ways - 1) {
                const int cell = queue->items[i], way = lowest_way(ways), next = cell + digger->offsets[way];
                if (digger->owners[next])
                    continue;
                const int hardness = digger->hardness[next];
                digger->owners[next] = digger->owners[cell];
                digger->backs[next] = (uint8_t)(opposite(way) + 1);
                digger->costs[next] = cost + 1 + (hardness * hardness * hardness >> 17) + 32 * is_on_rim(digger, next);
                PUSH(dig->arena, digger->queues[digger->costs[next] % RANKS], next);
                waiting++;
            }
        waiting -= queue->count;
        strewi_pulse(dig->arena, queue->count);
        queue->count = 0;
    }
}

/* The cheapest side between each two seeds' cells, as its cell times four plus its way. */
static Heap find_passages(const Digger *digger) {
    const Dig *dig = digger->dig;
    Heap passages = {0};
    Table pairs = {0};
    for (int cell = 0; cell < digger->count; cell++)
        for (unsigned ways = dig->cells[cell] & (OPEN_EAST | OPEN_SOUTH); ways; ways &= ways - 1) {
            const int next = cell + digger->offsets[lowest_way(ways)];
            const int own = digger->owners[cell], other = digger->owners[next];
            if (own == other)
                continue;
            const uint64_t pair = hash_pair(0, min_int(own, other), max_int(own, other));
            const int index = table_get(&pairs, pair), side = cell * 4 + lowest_way(ways);
            const uint64_t cost = (uint64_t)digger->costs[cell] + (uint64_t)digger->costs[next];
            const Ranked passage = {cost << 32 | (uint32_t)side, side};
            if (index < 0 || !passages.count) {
                strewi_table_set(dig->arena, &pairs, pair, passages.count);
                PUSH(dig->arena, passages, passage);
            } else if (passage.rank < passages.items[index].rank) {
                passages.items[index] = passage;
            }
        }
    strewi_heap_order(&passages);
    return passages;
}

static void dig_to_seed(Digger *digger, int cell) {
    for (; !(digger->dig->cells[cell] & DIG_OPEN); cell += digger->offsets[digger->backs[cell] - 1])
        open_cell(digger, cell);
}

/* The lattice may have missed a narrow region, or a part that a wall cuts off. */
static void reach_needed(Digger *digger) {
    const uint8_t *cells = digger->dig->cells;
    for (int is_any = 0; is_any < 2; is_any++)
        for (int cell = 0; cell < digger->count && !(is_any && digger->seeds.count); cell++) {
            if (!(cells[cell] & (is_any ? DIG_REGION : DIG_NEEDED)))
                continue;
            if (!digger->owners[cell]) {
                add_seed(digger, cell, 1);
                spread(digger, digger->seeds.count - 1);
            }
            dig_to_seed(digger, cell);
        }
}

/* A neck of one cell is where a door can stand. */
static void dig_passage(Digger *digger, int side) {
    uint8_t *cells = digger->dig->cells;
    const int way = side % 4, across = digger->offsets[(way + 1) & 3];
    const bool has_neck = unit_of(hash_join(digger->dig->channel, (uint64_t)side)) < digger->dig->style.necks;
    cells[side / 4 - across] |= has_neck ? DIG_NECK : 0;
    cells[side / 4 + across] |= has_neck ? DIG_NECK : 0;
    dig_to_seed(digger, side / 4);
    dig_to_seed(digger, side / 4 + digger->offsets[way]);
}

static int find_root(int *parents, int seed) {
    while (parents[seed] != seed)
        seed = parents[seed] = parents[parents[seed]];
    return seed;
}

static void join_seeds(Digger *digger) {
    const Dig *dig = digger->dig;
    Heap passages = find_passages(digger);
    Integers spare = {0};
    int *parents = ALLOCATE(dig->arena, int, digger->seeds.count + 1);
    for (int i = 0; i <= digger->seeds.count; i++)
        parents[i] = i;
    while (passages.count) {
        const int side = strewi_heap_pop(&passages);
        const int own = find_root(parents, digger->owners[side / 4]),
                  other = find_root(parents, digger->owners[side / 4 + digger->offsets[side % 4]]);
        parents[max_int(own, other)] = min_int(own, other);
        if (own != other)
            dig_passage(digger, side);
        else if (unit_of(hash_pair(dig->channel, side, -1)) < dig->style.loops)
            PUSH(dig->arena, spare, side);
    }
    /* A loop cannot be taken back from its end, so it must be sure to fit. */
    for (int i = 0; i < spare.count && digger->open_count + 3 * digger->spacing < digger->target; i++)
        dig_passage(digger, spare.items[i]);
}

/* A bit for each open cell round one, clockwise from the north. */
static unsigned ring_of(const Digger *digger, int cell) {
    unsigned ring = 0;
    for (int way = 0; way < 4; way++) {
        const uint8_t *beside = digger->dig->cells + cell + digger->offsets[way];
        ring |= (unsigned)((*beside & DIG_OPEN) != 0) << 2 * way |
                (unsigned)((beside[digger->offsets[(way + 1) & 3]] & DIG_OPEN) != 0) << (2 * way + 1);
    }
    return ring;
}

/* Whether opening or closing a cell joins and parts nothing, not even at a corner. */
static bool keeps_topology(const Digger *digger, int cell) {
    const unsigned ring = ring_of(digger, cell), starts = ring & ~(ring << 1 | ring >> 7);
    return !(starts & (starts - 1));
}

static unsigned open_ways(const Digger *digger, int cell) {
    unsigned ways = 0;
    for (int way = 0; way < 4; way++)
        ways |= (unsigned)((digger->dig->cells[cell + digger->offsets[way]] & DIG_OPEN) != 0) << way;
    return ways & digger->dig->cells[cell];
}

/* In a small or narrow region the passages alone may be too much. */
static void shorten(Digger *digger) {
    uint8_t *cells = digger->dig->cells;
    for (int i = 0; i < digger->seeds.count; i++)
        for (int cell = digger->seeds.items[i].cell; digger->open_count > digger->target;) {
            const unsigned ways = open_ways(digger, cell);
            if ((cells[cell] & (DIG_OPEN | DIG_NEEDED)) != DIG_OPEN || count_sides(ways) != 1)
                break;
            cells[cell] &= (uint8_t)~DIG_OPEN;
            digger->open_count--;
            cell += digger->offsets[lowest_way(ways)];
        }
}

/* Rock gives way first near the middle of a large chamber, and where it is soft. Beside a passage, soft rock goes early
 * however far the chamber is. */
static int rank_of(const Digger *digger, int cell, bool is_by_passage) {
    const Seed *seed = &digger->seeds.items[digger->owners[cell] - 1];
    const int width = digger->dig->width, x = cell % width - seed->cell % width, z = cell / width - seed->cell / width;
    const double hardness = digger->hardness[cell] / 255.0;
    double rank = sqrt((double)x * x + (double)z * z) / (seed->size * (double)digger->spacing) + 0.95 * hardness;
    rank = is_by_passage ? min_of(rank, 0.25 + 1.15 * hardness) : rank;
    rank += is_on_rim(digger, cell) ? 0.25 * hardness : 0;
    return (int)((RANKS - 1) * rank / (rank + 1));
}

/* From here on, `backs` says whether a cell is in a queue. */
static void offer_neighbours(Digger *digger, int cell, bool is_passage) {
    const uint8_t *cells = digger->dig->cells;
    for (unsigned ways = cells[cell] & OPEN_SIDES; ways; ways &= ways - 1) {
        const int next = cell + digger->offsets[lowest_way(ways)];
        if (cells[next] & DIG_OPEN || digger->backs[next])
            continue;
        const int rank = rank_of(digger, next, is_passage);
        digger->backs[next] = true;
        digger->lowest = min_int(digger->lowest, rank);
        PUSH(digger->dig->arena, digger->queues[rank], next);
    }
}

/* Growth leaves single cells that stick out of a straight wall. */
static void fill_niches(Digger *digger) {
    uint8_t *cells = digger->dig->cells;
    for (int cell = 0; cell < digger->count; cell++)
        if ((cells[cell] & (DIG_OPEN | DIG_NEEDED)) == DIG_OPEN && count_sides(open_ways(digger, cell)) == 1) {
            cells[cell] &= (uint8_t)~DIG_OPEN;
            digger->open_count--;
        }
}

/* Only a very hollow cave needs the last, which also widens the necks. */
typedef enum { GROW_FREELY, GROW_WITHOUT_NICHES, GROW_THROUGH_WALLS } Growth;

static bool may_open(const Digger *digger, int cell, Growth growth) {
    return growth == GROW_THROUGH_WALLS || (!(digger->dig->cells[cell] & DIG_NECK) && keeps_topology(digger, cell) &&
                                            (growth == GROW_FREELY || count_sides(open_ways(digger, cell)) > 1));
}

static void grow(Digger *digger, Growth growth) {
    if (digger->open_count >= digger->target)
        return;
    for (int rank = 0; rank < RANKS; rank++)
        digger->queues[rank].count = 0;
    const uint8_t *cells = digger->dig->cells;
    memset(digger->backs, 0, (size_t)digger->count);
    for (int cell = 0; cell < digger->count; cell++)
        if (cells[cell] & DIG_OPEN)
            offer_neighbours(digger, cell, !digger->has_grown);
    while (digger->open_count < digger->target && digger->lowest < RANKS) {
        Integers *queue = &digger->queues[digger->lowest];
        if (!queue->count) {
            digger->lowest++;
            continue;
        }
        const int cell = queue->items[--queue->count];
        digger->backs[cell] = false;
        if (may_open(digger, cell, growth)) {
            open_cell(digger, cell);
            offer_neighbours(digger, cell, false);
        }
    }
    strewi_pulse(digger->dig->arena, digger->count);
}

void strewi_dig(Dig *dig) {
    const int count = dig->width * dig->depth;
    /* Passages take about one cell in each `spacing`, and should leave most of the share to the chambers. */
    Digger digger = {dig,
                     count,
                     {-dig->width, 1, dig->width, -1},
                     max_int(dig->style.chamber, (int)(2.5 / dig->style.hollow)),
                     max_int((int)(dig->style.hollow * dig->region_count + 0.5), 1),
                     .hardness = ALLOCATE(dig->arena, uint8_t, count),
                     .backs = ALLOCATE(dig->arena, uint8_t, count),
                     .owners = ALLOCATE(dig->arena, int, count),
                     .costs = ALLOCATE(dig->arena, int, count)};
    find_hardness(&digger);
    sow(&digger);
    spread(&digger, 0);
    reach_needed(&digger);
    join_seeds(&digger);
    shorten(&digger);
    grow(&digger, GROW_FREELY);
    digger.has_grown = true;
    fill_niches(&digger);
    grow(&digger, GROW_WITHOUT_NICHES);
    grow(&digger, GROW_FREELY);
    grow(&digger, GROW_THROUGH_WALLS);
}

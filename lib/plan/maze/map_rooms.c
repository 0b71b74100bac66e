/* The rooms of a map: each patch of a room's letter, with the zones that lie within it. */
#include "lib/plan/maze/maze.h"

typedef struct {
    Plan *plan;
    const Maze *maze;
    uint8_t *symbols; /* for each cell, the one that decides its room */
    bool *is_seen;
    Integers cells;
} Patches;

static const Symbol *room_symbol(const Patches *patches, int cell) {
    return &patches->maze->symbols.items[patches->symbols[cell]];
}

static const char *room_letter(const Symbol *symbol) {
    return symbol->within ? symbol->within : symbol->letter;
}

static bool share_room(const Symbol *first, const Symbol *other) {
    /* A room's entry or exit has a letter of its own, which names the same room. */
    return other->room.given && (strcmp(room_letter(first), room_letter(other)) == 0 ||
                                 ((other->entry || other->exit) && other->room.entity == first->room.entity));
}

static bool have_one_letter(const Symbol *first, const Symbol *other) {
    return first == other;
}

static void gather(Patches *patches, int first, bool (*belongs)(const Symbol *first, const Symbol *other)) {
    const Plan *plan = patches->plan;
    Integers *cells = &patches->cells;
    cells->count = 0;
    PUSH(plan->arena, *cells, first);
    patches->is_seen[first] = true;
    for (int head = 0; head < cells->count; head++) {
        int cell = cells->items[head];
        for (unsigned ways = plan->grid.cells[cell] & OPEN_SIDES; ways; ways &= ways - 1) {
            int next = plan_through(plan, cell, lowest_way(ways));
            if (!patches->is_seen[next] && !plan_is_stair(plan, next) &&
                belongs(room_symbol(patches, first), room_symbol(patches, next))) {
                patches->is_seen[next] = true;
                PUSH(plan->arena, *cells, next);
            }
        }
    }
}

/* A patch of a zone is part of a room that lies round it: on two sides at right angles, and with no other way out. One
 * that has the room on one side only may be meant as a place of its own. */
static void merge_zone(Patches *patches, int first) {
    const Plan *plan = patches->plan;
    const Symbol *own = room_symbol(patches, first);
    int host = -1;
    unsigned sides = 0;
    gather(patches, first, have_one_letter);
    for (int i = 0; i < patches->cells.count; i++)
        for (unsigned ways = plan->grid.cells[patches->cells.items[i]] & OPEN_SIDES; ways; ways &= ways - 1) {
            const int next = plan_through(plan, patches->cells.items[i], lowest_way(ways));
            const Symbol *other = room_symbol(patches, next);
            if (other == own || (!other->room.given && (other->zone.given || other->entry || other->exit)))
                continue;
            host = host < 0 ? next : host;
            if (!share_room(room_symbol(patches, host), other) ||
                (own->room.given && (other->zone.given || own->room.entity != other->room.entity)))
                return;
            sides |= 1U << lowest_way(ways);
        }
    if (!(sides & (OPEN_NORTH | OPEN_SOUTH)) || !(sides & (OPEN_EAST | OPEN_WEST)))
        return;
    for (int i = 0; i < patches->cells.count; i++)
        patches->symbols[patches->cells.items[i]] = patches->symbols[host];
}

void strewi_map_draw_rooms(Plan *plan, const Maze *maze) {
    const int count = plan->grid.cell_count;
    Arena *scratch = strewi_arena_create(plan->arena);
    Patches patches = {plan, maze, strewi_copy(scratch, maze->drawing, (size_t)count),
                       .is_seen = ALLOCATE(scratch, bool, count)};
    /* On a map of Tiled's, layers say what lies within what. */
    for (int cell = 0; cell < count && maze->map->type != JSON_STRING; cell++) {
        const Symbol *symbol = symbol_at(maze, cell);
        if (symbol->zone.given && !symbol->within && !patches.is_seen[cell] && plan_has_floor(plan, cell))
            merge_zone(&patches, cell);
    }
    memset(patches.is_seen, 0, (size_t)count * sizeof(bool));
    for (int landmarks = 0; landmarks < 2; landmarks++)
        for (int cell = 0; cell < count; cell++) {
            const Symbol *symbol = room_symbol(&patches, cell);
            if (!symbol->room.given || (symbol->entry || symbol->exit) != landmarks || patches.is_seen[cell] ||
                plan_is_stair(plan, cell))
                continue;
            gather(&patches, cell, share_room);
            strewi_plan_add_room(plan, symbol->room.entity, patches.cells.items, patches.cells.count);
        }
    strewi_arena_destroy(scratch);
}

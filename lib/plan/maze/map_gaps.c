/* Gaps in the outer wall of a map that draws its walls. A narrow one in a wall that is otherwise drawn is a front door.
 * Any other may only mean that its author left the outer wall to Strew, so it stays a wall. */
#include "lib/plan/maze/maze.h"

enum { WIDEST_DOOR = 2 };

typedef struct {
    const Maze *maze;
    const Json *rows;
    int tier, columns;
    int *offsets; /* of each character in its row */
} Drawing;

static char mark_at(const Drawing *drawing, int column, int line) {
    if (column < 0 || column >= drawing->columns || line < 0 || line >= drawing->rows->count)
        return ' ';
    return drawing->rows->items[line].text[drawing->offsets[line * drawing->columns + column]];
}

static bool is_gap(const Drawing *drawing, int column, int line) {
    return mark_at(drawing, column, line) == ' ' || mark_at(drawing, column, line) == '.';
}

static int index_at(const Drawing *drawing, int x, int z) {
    const int *size = drawing->maze->cells;
    return x >= 0 && x < size[0] && z >= 0 && z < size[1] ? (drawing->tier * size[1] + z) * size[0] + x : -1;
}

static int ground_at(const Drawing *drawing, int x, int z) {
    const int cell = index_at(drawing, x, z);
    return cell < 0 ? GROUND_EMPTY : symbol_at(drawing->maze, cell)->ground;
}

static bool is_outer_side(const Drawing *drawing, int x, int z, int side) {
    const int ground = ground_at(drawing, x, z);
    return ground != GROUND_EMPTY && ground != GROUND_SOLID &&
           ground_at(drawing, x + step_x(side), z + step_z(side)) == GROUND_EMPTY;
}

/* How many more sides a gap goes on for along its wall until it meets a drawn one; WIDEST_DOOR if it meets none. */
static int measure_gap(const Drawing *drawing, int x, int z, int side, int along) {
    for (int count = 0; count < WIDEST_DOOR && is_outer_side(drawing, x, z, side);
         count++, x += step_x(along), z += step_z(along))
        for (int arm = 0; arm < 4; arm++)
            if (!is_gap(drawing, 2 * x + 1 + step_x(side) + step_x(along) + step_x(arm),
                        2 * z + 1 + step_z(side) + step_z(along) + step_z(arm)))
                return count;
    return WIDEST_DOOR;
}

/* The written sides come first in `closed`, before those that the map draws. */
static bool is_listed_as_closed(const Drawing *drawing, int x, int z, int side) {
    const Maze *maze = drawing->maze;
    const Json *written = strewi_written(maze->layout.json, "closed");
    for (int i = 0; written && i < min_int(item_count(written), maze->closed.count); i++) {
        const Address address = maze->closed.items[i].address;
        if (side_hash((Cell){address.x, address.z, address.tier}, address.side) ==
            side_hash((Cell){x, z, drawing->tier}, side))
            return true;
    }
    return false;
}

/* Why a gap is no front door, or NULL. */
static const char *find_objection(const Drawing *drawing, int x, int z, int side) {
    const Symbol *symbol = symbol_at(drawing->maze, index_at(drawing, x, z));
    if (drawing->tier)
        return "a front door must be on the lowest tier";
    if (symbol->ground == GROUND_GENERATED || symbol->stair >= 0)
        return "a front door needs a drawn cell that is no stair";
    if (measure_gap(drawing, x, z, side, (side + 1) & 3) + measure_gap(drawing, x, z, side, (side + 3) & 3) >=
        WIDEST_DOOR)
        return "a front door is one or two cells wide, between walls that are drawn";
    return NULL;
}

static Drawing index_rows(Arena *arena, const Maze *maze, const Json *rows, int tier) {
    Integers offsets = {0};
    for (const Json *row = rows->items; row < rows->items + rows->count; row++)
        for (int offset = 0; row->text[offset]; offset += strewi_character_length(row->text + offset, 4))
            PUSH(arena, offsets, offset);
    return (Drawing){maze, rows, tier, offsets.count / rows->count, offsets.items};
}

void strewi_map_read_gaps(Reader *reader, Maze *maze, const Json *rows, int tier) {
    Arena *scratch = strewi_arena_create(reader->arena);
    const Drawing drawing = index_rows(scratch, maze, rows, tier);
    const int width = drawing.columns / 2, before = maze->front_doors.count;
    int outer = 0, gaps = 0;
    const char *reason = NULL;
    Location location = NOWHERE;
    for (int i = 0; i < width * (rows->count / 2) * 4; i++) {
        const int x = i / 4 % width, z = i / 4 / width, side = i & 3;
        const int column = 2 * x + 1 + step_x(side), line = 2 * z + 1 + step_z(side);
        if (!is_outer_side(&drawing, x, z, side))
            continue;
        outer++;
        if (!is_gap(&drawing, column, line) || is_listed_as_closed(&drawing, x, z, side))
            continue;
        const char *objection = find_objection(&drawing, x, z, side);
        if (!objection)
            PUSH(reader->arena, maze->front_doors, (Side){index_at(&drawing, x, z), side});
        if (!gaps++ || (objection && !reason))
            location =
                strewi_json_location_within(&rows->items[line], drawing.offsets[line * drawing.columns + column]);
        reason = reason ? reason : objection;
    }
    if (2 * gaps > outer) {
        maze->front_doors.count = before;
        reason = "most of that wall is not drawn";
    }
    if (reason)
        strewi_warning(reader->diagnostics, location,
                       "this gap in the outer wall is walled up, since %s; draw the wall with - or |", reason);
    strewi_arena_destroy(scratch);
}

/* Layouts on a map: drawn by hand, carved as a maze, or some of each. */
#ifndef STREW_LIB_PLAN_MAZE_MAZE_H
#define STREW_LIB_PLAN_MAZE_MAZE_H

#include "lib/plan/plan.h"

enum { MAX_SYMBOLS = 256 };

typedef enum { GROUND_OPEN, GROUND_SOLID, GROUND_EMPTY, GROUND_GENERATED } Ground;

/* What a letter of the map stands for. */
typedef struct {
    const Json *json;
    const char *letter; /* on a map of Tiled's, a name */
    Reference zone, room;
    const char *within; /* the letter whose rooms its cells are part of, or NULL */
    int ground;
    double hollow; /* 0 unless it is a cave */
    int stair;     /* the direction that it climbs, or -1 */
    bool entry, exit;
    bool is_ignored; /* a tile that is only decoration */
} Symbol;

/* The ways in which a room may lie. One that is placed by hand takes the first. */
typedef struct {
    int count, turns[4];
    Footprint footprints[4];
} RoomPoses;

enum { WALLS_THIN, WALLS_BLOCKS };

typedef struct {
    Layout layout;
    int cells[2], tiers, walls;
    double loops, straightness, dead_ends;
    const Json *map, *legend;
    Addresses closed, open;
    ARRAY(RoomDemand) rooms;
    const Json *stairs;

    /* Derived. */
    int stair_count;
    Addresses manual_stairs;
    ARRAY(Symbol) symbols; /* the first is "?" */
    uint8_t *drawing;      /* a symbol for each cell; NULL with no map */
    ARRAY(Side) front_doors;
    RoomPoses *poses; /* for each of `rooms` */
} Maze;

typedef struct {
    ARRAY(Side) sides;
    ARRAY(Side) loops; /* those of them that the maze had walled */
} Openings;

static inline const Symbol *symbol_at(const Maze *maze, int cell) {
    return &maze->symbols.items[maze->drawing[cell]];
}

extern const Schema strewi_maze_schema, strewi_symbol_schema;
extern const LayoutType strewi_maze_layout, strewi_drawn_layout;

void strewi_maze_check(Reader *reader, Layout *layout);
bool strewi_maze_build(Plan *plan, const Layout *layout);

/* Reads the map and legend, and settles the size. */
void strewi_map_read(Reader *reader, Maze *maze);
/* The same for a map that is a file, once the legend is read. */
void strewi_map_read_tiled(Reader *reader, Maze *maze);
/* Settles the size for a map of so many cells, and makes a drawing in which all are generated. Returns false if there
 * is none. */
bool strewi_map_begin(Reader *reader, Maze *maze, int width, int depth, int tiers);
/* The index of the symbol that a built-in letter, or a word such as "wall", stands for; or -1. */
int strewi_built_in_symbol(const char *word);
/* Finds the gaps in the outer wall of a map in text that draws its walls, and warns of those that are no front doors.
 * `rows` are those of one tier. */
void strewi_map_read_gaps(Reader *reader, Maze *maze, const Json *rows, int tier);
/* Gives the plan the map's cells, sides, stairs, rooms and zones, and marks what is left to generate as loose. */
bool strewi_map_draw(Plan *plan, const Maze *maze);
/* Its last part, once the sides and stairs are there. */
void strewi_map_draw_rooms(Plan *plan, const Maze *maze);
/* Makes the caves of the map's letters, once the maze is joined to them. */
void strewi_map_hollow(Plan *plan, const Maze *maze);

/* Lists the sides that must stay open, before the carving. Returns false after an error. */
bool strewi_openings_find(Plan *plan, const Maze *maze, Openings *openings);
/* The first follows each strewi_maze_span, and the second undoes it before the next. */
void strewi_openings_open(Plan *plan, Openings *openings);
void strewi_openings_close(Plan *plan, Openings *openings);

/* Adds the stairs that "stairs" asks for. Returns false after an error. */
bool strewi_maze_add_stairs(Plan *plan, const Maze *maze, uint64_t seed);
/* Whether a stair could go here. If not, reports why when `place` has a source. */
bool strewi_stair_fits(const Plan *plan, int flight, int direction, Location location);
void strewi_maze_carve(Plan *plan, double straightness, uint64_t seed);
/* Closes loose sides that make a loop, farthest from the entry first if `measured`, and opens loose passages until all
 * that can be joined is. */
void strewi_maze_span(Plan *plan, bool measured);
/* Lays the demanded rooms over the carved maze, and finds the entry. Returns the demand that this seed could not meet,
 * or NULL; errors that no seed would mend are reported. */
const RoomDemand *strewi_maze_add_rooms(Plan *plan, const Maze *maze, Openings *openings, uint64_t seed);
/* Whether one more of a room would fit anywhere. */
bool strewi_maze_has_place(Plan *plan, const RoomPoses *poses);

#endif

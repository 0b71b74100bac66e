/* Judges whether a cooked level keeps the promise that it can be finished. It sees only the result, and shares no code
 * with the cook. A test may change a Subject before it is judged, to break the level on purpose. */
#ifndef STREW_TESTS_SUPPORT_VERIFIER_H
#define STREW_TESTS_SUPPORT_VERIFIER_H

#include "tests/support/cooking.h"

enum { MAX_VERIFIED_LOCKS = 16, MAX_VERIFIED_DOORS = 32 /* of one lock */ };

/* A pickup takes space but stops nobody. A door of no lock is open. */
typedef enum { SOLID_WALL, SOLID_PROP, SOLID_PICKUP, SOLID_DOOR, SOLID_FLOOR, SOLID_STAIR, SOLID_DECOR } SolidType;

/* An upright box. A wall with an opening is two, and a lintel. */
typedef struct {
    SolidType type;
    const char *entity;
    int lock;              /* of a door or key, or 0 */
    double x, z;           /* its middle */
    double axis_x, axis_z; /* the unit direction of its width */
    double half_width, half_depth, bottom, top;
    bool is_goal, is_start;
} Solid;

typedef struct {
    double x, y, z;
} Position;

/* Of a floor or a roof that was made to a shape. */
typedef struct {
    Position corners[3];
    bool is_roof;
} Facet;

typedef struct {
    StrewLayout layout;
    uint8_t *cells; /* in place of the layout's */
    int *rooms;     /* for each cell, a number for its room, or 0 */
    StrewLock locks[MAX_VERIFIED_LOCKS];
    int lock_count;
    Solid *solids; /* with room for one more */
    int solid_count;
    Facet *facets;
    int facet_count;
    Position *junctions; /* for streets, by cell; otherwise NULL */
    double street_width;

    /* What a level does not say of its ruleset. They start as the defaults, or as what the placements suggest. */
    double radius, height, step, slope;     /* of the agent */
    bool has_walls, has_floors, has_stairs; /* a rule places them; otherwise the plan's own stand in */
    bool has_prefabs, is_draft;
} Subject;

/* The shapes of a ruleset's entities, measured from their triangles. Paths of meshes start in `folder`. */
typedef struct Shapes Shapes;
Shapes *shapes_measure(const Cooked *cooked, const char *folder, double agent_height);
void shapes_free(Shapes *shapes);

/* A town is flat, unless a floor on its terrain shows the ground. Without walls, its roofs must show its blocks. */
Subject subject_of(const Cooked *cooked, const Shapes *shapes, double agent_radius);
void subject_free(Subject *subject);

/* Each returns what is wrong, or NULL. The first walks the layout's cells and sides. The second walks between the
 * placed solids on the ground that is there, and the level must have passed the first. The third looks for blocking
 * things that overlap, as the parts of one thing and hand edits may. */
const char *verify_plan(const Subject *subject);
const char *verify_dressing(const Subject *subject);
const char *verify_spacing(const Subject *subject);
/* The first fault that the first two find. */
const char *verify_ways(const Subject *subject);

/* Fails the test unless a level passes all three for the default agent. */
void assert_finishable(const Cooked *cooked);

/* Places that the agent moves freely in, numbered from 0, and the locks between them. */
typedef struct {
    int count, entry, exit;
    int near[MAX_VERIFIED_LOCKS][MAX_VERIFIED_DOORS], far[MAX_VERIFIED_LOCKS][MAX_VERIFIED_DOORS],
        key[MAX_VERIFIED_LOCKS];
} Places;
/* Plays every order of opening the doors. */
const char *verify_play(const Subject *subject, const Places *places);

/* The lock that has a door from one cell to another, in that order; or -1. */
static inline int subject_lock_from(const Subject *subject, int cell, int other) {
    for (int i = 0; i < subject->lock_count; i++)
        for (int j = 0; j < subject->locks[i].door_count; j++)
            if (subject->locks[i].doors[2 * j] == cell && subject->locks[i].doors[2 * j + 1] == other)
                return i;
    return -1;
}

/* The cell beyond a way: a side from 0, north, to 3, west; then up and down, or a junction's further sides. */
static inline int subject_step(const Subject *subject, int cell, int way) {
    if (subject->layout.links)
        return way < subject->layout.side_count ? subject->layout.links[cell * subject->layout.side_count + way] : -1;
    int width = subject->layout.width, tier = width * subject->layout.depth;
    return cell + (int[]){-width, 1, width, -1, tier, -tier}[way];
}

static inline bool subject_is_open(const Subject *subject, int cell, int way) {
    return subject->layout.links && way >= 4 ? subject_step(subject, cell, way) >= 0
                                             : way < 6 && subject->cells[cell] >> way & 1;
}

/* Of the street or the side between two neighbours. */
static inline double subject_width(const Subject *subject, int cell, int other) {
    for (int side = 0; subject->layout.widths && side < subject->layout.side_count; side++)
        if (subject_step(subject, cell, side) == other)
            return subject->layout.widths[cell * subject->layout.side_count + side];
    return subject->junctions ? subject->street_width : subject->layout.cell;
}

/* The middle of a cell's floor, or its junction. */
static inline Position subject_position(const Subject *subject, int cell) {
    const StrewLayout *layout = &subject->layout;
    int row = cell / layout->width, tier = row / layout->depth;
    return subject->junctions
               ? subject->junctions[cell]
               : (Position){(layout->first_x + cell % layout->width + 0.5) * layout->cell, tier * layout->height,
                            (layout->first_z + row % layout->depth + 0.5) * layout->cell};
}

/* Disjoint sets. Each number starts as its own parent. */
static inline int set_of(int *parents, int item) {
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

static inline void join_sets(int *parents, int a, int b) {
    a = set_of(parents, a);
    b = set_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif

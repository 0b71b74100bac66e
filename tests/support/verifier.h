/* Judges whether a cooked level keeps the promise that it can be finished. It sees only the result, and shares no code
 * with the cook. A test may change a Subject before it is judged, to break the level on purpose. */
#ifndef STREW_TESTS_SUPPORT_VERIFIER_H
#define STREW_TESTS_SUPPORT_VERIFIER_H

#include "tests/support/cooking.h"

enum { MOST_VERIFIED_LOCKS = 16 };

typedef enum { SOLID_WALL, SOLID_PROP, SOLID_PICKUP, SOLID_DOOR } SolidType;

/* An upright box. A wall with an opening is two. */
typedef struct {
    SolidType type;
    const char *entity;
    int lock;              /* of a door or key, or 0 */
    double x, z;           /* its middle */
    double axis_x, axis_z; /* the unit direction of its width */
    double half_width, half_depth, bottom, top;
} Solid;

typedef struct {
    StrewLayout layout;
    uint8_t *cells; /* in place of the layout's */
    int *rooms;     /* for each cell, a number for its room, or 0 */
    StrewLock locks[MOST_VERIFIED_LOCKS];
    int lock_count;
    Solid *solids; /* with room for one more */
    int solid_count;
    double radius, height; /* of the agent */
} Subject;

/* The shapes of a ruleset's entities, measured from their triangles. Paths of meshes start in `folder`. */
typedef struct Shapes Shapes;
Shapes *shapes_measure(const Cooked *cooked, const char *folder, double agent_height);
void shapes_free(Shapes *shapes);

/* The level must be on a grid. */
Subject subject_of(const Cooked *cooked, const Shapes *shapes, double agent_radius);
void subject_free(Subject *subject);

/* Each returns what is wrong, or NULL. The first walks the layout's cells and sides. The second walks between the
 * placed walls, doors and props, so the level must have its walls. */
const char *verify_plan(const Subject *subject);
const char *verify_dressing(const Subject *subject);

/* Fails the test unless both pass for the default agent. */
void assert_finishable(const Cooked *cooked);

/* What the two share: places that the agent moves freely in, numbered from 0, and the locks between them. */
typedef struct {
    int count, entry, exit;
    int near[MOST_VERIFIED_LOCKS], far[MOST_VERIFIED_LOCKS], key[MOST_VERIFIED_LOCKS];
} Places;
/* Plays every order of opening the doors. */
const char *verify_play(const Subject *subject, const Places *places);

/* The cell beyond a way: a side from 0, north, to 3, west; then up and down. */
static inline int subject_step(const Subject *subject, int cell, int way) {
    int width = subject->layout.width, tier = width * subject->layout.depth;
    return cell + (int[]){-width, 1, width, -1, tier, -tier}[way];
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

/* Judges whether a cooked level keeps the promise that it can be finished. It sees only the result, and shares no code
 * with the cook. A test may change a Subject before it is judged, to break the level on purpose. */
#ifndef STREW_TESTS_SUPPORT_VERIFIER_H
#define STREW_TESTS_SUPPORT_VERIFIER_H

#include "tests/support/cooking.h"

enum { MAX_VERIFIED_LOCKS = 16 };
/* The agent steps over anything lower. */
#define STEP_HEIGHT 0.15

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
    double x, z;
} Junction;

typedef struct {
    StrewLayout layout;
    uint8_t *cells; /* in place of the layout's */
    int *rooms;     /* for each cell, a number for its room, or 0 */
    StrewLock locks[MAX_VERIFIED_LOCKS];
    int lock_count;
    Solid *solids; /* with room for one more */
    int solid_count;
    double radius, height; /* of the agent */
    Junction *junctions;   /* for streets, by cell; otherwise NULL */
    double street_width;
} Subject;

/* The shapes of a ruleset's entities, measured from their triangles. Paths of meshes start in `folder`. */
typedef struct Shapes Shapes;
Shapes *shapes_measure(const Cooked *cooked, const char *folder, double agent_height);
void shapes_free(Shapes *shapes);

/* Streets must be on flat ground, at height 0. */
Subject subject_of(const Cooked *cooked, const Shapes *shapes, double agent_radius);
void subject_free(Subject *subject);

/* Each returns what is wrong, or NULL. The first walks the layout's cells and sides. The second walks between the
 * placed walls, doors and props, so the level must be on a grid and have its walls. */
const char *verify_plan(const Subject *subject);
const char *verify_dressing(const Subject *subject);

/* In place of verify_dressing, for streets. The first checks that the agent can walk along every open street between
 * the placed solids, and that each gate stands across its street. The second plays the locks with the whole ground to
 * walk on, so the town must have its walls and an `outer` ring, and must have passed the first. */
const char *verify_streets(const Subject *subject);
const char *verify_walled_town(const Subject *subject);

/* Fails the test unless a level on a grid passes verify_plan and verify_dressing for the default agent. */
void assert_finishable(const Cooked *cooked);

/* What they all share: places that the agent moves freely in, numbered from 0, and the locks between them. */
typedef struct {
    int count, entry, exit;
    int near[MAX_VERIFIED_LOCKS], far[MAX_VERIFIED_LOCKS], key[MAX_VERIFIED_LOCKS];
} Places;
/* Plays every order of opening the doors. */
const char *verify_play(const Subject *subject, const Places *places);

/* The cell beyond a way: a side from 0, north, to 3, west; then up and down. */
static inline int subject_step(const Subject *subject, int cell, int way) {
    if (subject->layout.links)
        return way < 4 ? subject->layout.links[cell][way] : -1;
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

/* Makes plans of prefabs and judges them. The judge works from each room's pose in metres and from the ruleset's text,
 * and shares no code with the layouts. */
#ifndef STREW_TESTS_SUPPORT_PREFAB_JUDGE_H
#define STREW_TESTS_SUPPORT_PREFAB_JUDGE_H

#include "lib/plan/plan.h"

/* How many seeds a property is tried on: STREW_SEEDS, or a few hundred. */
int seed_count(void);

/* JSON with ' for " and no version, as if from a file in STREW_SCRATCH_FOLDER. NULL after an error. */
const Ruleset *try_ruleset(Arena *arena, Diagnostics *diagnostics, const char *text);
/* The same, but an error fails the test. */
const Ruleset *load_ruleset(Arena *arena, const char *text);
/* The ruleset at `path`, with one "a.b=JSON" unless `set` is NULL. */
const Ruleset *load_ruleset_file(Arena *arena, const char *path, const char *set);
/* NULL after an error. */
Plan *try_plan(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, int seed);
Plan *make_plan(Arena *arena, const Ruleset *ruleset, int seed);
/* The first error of loading the ruleset and planning seed 0, which must fail. */
const char *plan_error(Arena *arena, const char *text);

typedef struct {
    const char *name;
    int steps; /* in rooms from the first, or -1 */
    int links; /* ways that lead to another room; a wide one counts once */
} JudgedRoom;

typedef struct {
    JudgedRoom *rooms;
    int room_count;
    int loops; /* links beyond those of a tree */
} Verdict;

/* Fails the test if rooms overlap, a cell's floor is not its room's, or a side is open that is not between two cells of
 * one room or between two rooms; and where both rooms have written sockets, unless two whose names mate meet there
 * whole. */
Verdict judge_plan(Arena *arena, const Plan *plan);
/* Fails it unless every floor can be walked to from the entry. */
void assert_all_reachable(Arena *arena, const Plan *plan);

typedef struct {
    const char *name; /* its first */
    int room, way, width;
    bool is_open;
    Point middle; /* at the foot of a side, or at the level of the upper floor */
} JudgedSocket;
typedef ARRAY(JudgedSocket) JudgedSockets;
/* The written sockets of all rooms. */
JudgedSockets list_sockets(Arena *arena, const Plan *plan);

int count_rooms(const Verdict *verdict, const char *name);
/* The name of the only door or plug on a side of a cell, or NULL if there is none. */
const char *fixture_on(const Plan *plan, int cell, int direction);

#endif

/* What each room needs, alone and with all that is entered from it. */
#include "lib/plan/floorplan/division.h"

#include <stdlib.h>

enum { MANY_ROOMS = 12 };

/* Metres. */
#define NARROWEST_CORRIDOR 0.95
#define WIDEST_CORRIDOR 3.7

typedef struct {
    double keys[4]; /* equal for suites that need the same */
    int suite;
} Ranked;

static int compare_keys(const Ranked *first, const Ranked *second) {
    for (int i = 0; i < COUNT_OF(first->keys); i++)
        if (first->keys[i] != second->keys[i])
            return first->keys[i] < second->keys[i] ? 1 : -1;
    return 0;
}

static int compare_ranked(const void *a, const void *b) {
    const Ranked *first = a, *second = b;
    const int order = compare_keys(first, second);
    return order ? order : first->suite - second->suite;
}

Needs strewi_suites_mean(const Division *division, int first, int count) {
    Needs sum = {0};
    int sides[2] = {0, 0};
    for (int i = 0; i < count; i++) {
        const Needs *needs = &division->suites[division->lists.items[first + i]].all;
        sum.min_area += needs->min_area;
        sum.exteriors += needs->exteriors > 0;
        sum.facade += needs->facade;
        sides[0] += needs->min_cells[0];
        sides[1] += needs->min_cells[1];
    }
    return (Needs){.min_area = (sum.min_area + count / 2) / count,
                   .facade = sum.exteriors == count ? (sum.facade + count / 2) / count : 0,
                   .min_cells = {(sides[0] + count / 2) / count, (sides[1] + count / 2) / count}};
}

static void sum_up(const Division *division, Suite *suite, Ranked *ranked) {
    int *children = division->lists.items + suite->first_child;
    double length = 0;
    for (int i = 0; i < suite->child_count; i++) {
        const Suite *child = &division->suites[children[i]];
        needs_add(&suite->all, &child->all);
        length += sqrt(child->all.target) / 2;
        ranked[i] =
            (Ranked){{child->all.target, child->all.min_area, child->all.exteriors * 2 + child->all.has_entrance,
                      division->building->spaces.items[child->space].type},
                     children[i]};
    }
    if (suite->child_count > 1)
        qsort(ranked, (size_t)suite->child_count, sizeof *ranked, compare_ranked);
    for (int i = 0; i < suite->child_count; i++) {
        children[i] = ranked[i].suite;
        division->suites[children[i]].kind =
            i && !compare_keys(&ranked[i - 1], &ranked[i]) ? division->suites[children[i - 1]].kind : i;
    }
    if (suite->child_count)
        suite->mean_child = strewi_suites_mean(division, suite->first_child, suite->child_count);
    const double cell = division->search->ruleset->grid.cell, beyond = suite->all.target - suite->own.target;
    const bool is_small = suite->own.target * (suite->all.rooms - 1) <= 1.05 * beyond;
    suite->is_passage = suite->child_count >= 6 || (suite->child_count >= 2 && is_small);
    /* A corridor is as wide as its share allows, given how long it must be. */
    const double narrowest = max_of(NARROWEST_CORRIDOR, 2.5 * division->search->ruleset->agent.radius),
                 widest = min_of(suite->own.target / max_of(length, 1) + 0.25, WIDEST_CORRIDOR / cell);
    suite->corridor_width = (int)min_of(max_of(widest, -floor(-narrowest / cell)), MAX_FLOORPLAN_CELLS);
    if (suite->child_count >= MANY_ROOMS)
        suite->corridor_width = max_int(suite->corridor_width, min_int(suite->own.min_cells[0], (int)widest + 1));
}

/* A corridor that must itself reach the front door has few places to go. So among many rooms, the door may be in a
 * lobby, which is laid like one of them but is part of the corridor's room. Returns whether there is one. */
static bool add_lobby(Division *division, int count, int root) {
    Suite *hall = &division->suites[root];
    if (!hall->own.has_entrance || hall->child_count <= MANY_ROOMS || search_between(division->search, 0, 2) == 0)
        return false;
    const double mean = (division->search->floorplan->areas[0] - hall->own.target) / (count - 1);
    const Needs needs = {min_of(mean, hall->own.target / 2), 1, 1, .min_cells = {1, 1}, .has_entrance = true};
    division->suites[count] = (Suite){hall->space, needs, needs, .parent = root};
    hall->own.has_entrance = false;
    hall->own.target -= needs.target;
    hall->all = hall->own;
    hall->child_count++;
    return true;
}

static void list_children(Division *division, int count, int root) {
    Suite *suites = division->suites;
    for (int i = 0, start = 1; i < count; i++) {
        suites[i].first_child = start;
        start += suites[i].child_count;
        suites[i].child_count = 0;
    }
    RESERVE(division->building->arena, division->lists, count);
    division->lists.count = count;
    division->lists.items[0] = root;
    for (int i = 0; i < count; i++)
        if (i != root) {
            Suite *parent = &suites[suites[i].parent];
            division->lists.items[parent->first_child + parent->child_count++] = i;
        }
}

int strewi_suites_gather(Division *division, int tier, int root) {
    const Building *building = division->building;
    const int first = building->firsts[tier];
    int count = building->firsts[tier + 1] - first;
    Suite *suites = division->suites;
    for (int i = 0; i < count; i++) {
        const Space *space = &building->spaces.items[first + i];
        const RoomType *type = space_type(building, first + i);
        const Needs own = {space->target,
                           1,
                           type_min_area(type),
                           type->exterior,
                           type->exterior * type->min_cells[0],
                           {type->min_cells[0], type->min_cells[1]},
                           first + i == building->entrance};
        suites[i] = (Suite){first + i, own, own, .parent = space->parent - first};
    }
    for (int i = 0; i < count; i++)
        if (first + i != root)
            suites[suites[i].parent].child_count++;
    count += add_lobby(division, count, root - first);
    list_children(division, count, root - first);
    const int *lists = division->lists.items;
    Arena *scratch = strewi_arena_create(building->arena);
    int *order = ALLOCATE(scratch, int, count);
    Ranked *ranked = ALLOCATE(scratch, Ranked, count);
    order[0] = lists[0];
    for (int head = 0, end = 1; head < end; head++)
        for (int i = 0; i < suites[order[head]].child_count; i++)
            order[end++] = lists[suites[order[head]].first_child + i];
    for (int i = count - 1; i >= 0; i--)
        sum_up(division, &suites[order[i]], ranked);
    strewi_arena_destroy(scratch);
    return count;
}

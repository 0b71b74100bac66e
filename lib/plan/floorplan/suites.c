/* What each room needs, alone and with all that is entered from it. */
#include "lib/plan/floorplan/division.h"

#include <stdlib.h>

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
    if (suite->child_count >= 12)
        suite->corridor_width = max_int(suite->corridor_width, min_int(suite->own.min_cells[0], (int)widest + 1));
}

int strewi_suites_gather(Division *division, int tier, int root) {
    const Building *building = division->building;
    const int first = building->firsts[tier], count = building->firsts[tier + 1] - first;
    const Space *spaces = building->spaces.items + first;
    Suite *suites = division->suites;
    for (int i = 0; i < count; i++) {
        const RoomType *type = space_type(building, first + i);
        const Needs own = {spaces[i].target,
                           1,
                           type_min_area(type),
                           type->exterior,
                           type->exterior * type->min_cells[0],
                           {type->min_cells[0], type->min_cells[1]},
                           first + i == building->entrance};
        suites[i] = (Suite){first + i, own, own, .first_child = 0};
    }
    for (int i = 0; i < count; i++)
        if (spaces[i].parent >= 0)
            suites[spaces[i].parent - first].first_child++;
    for (int i = 0, start = 1; i < count; i++) {
        start += suites[i].first_child;
        suites[i].first_child = start - suites[i].first_child;
    }
    RESERVE(building->arena, division->lists, count);
    division->lists.count = count;
    int *lists = division->lists.items;
    lists[0] = root - first;
    for (int i = 0; i < count; i++)
        if (spaces[i].parent >= 0) {
            Suite *parent = &suites[spaces[i].parent - first];
            lists[parent->first_child + parent->child_count++] = i;
        }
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
    return lists[0];
}

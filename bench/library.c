/* Times the library from inside a process, and prints one line of JSON with medians of CPU time.
 *
 *   strew_bench RULESET           loading it, and cooking it into memory on one thread
 *   strew_bench RULESET --carve   only the layout's own work, with no entry, exit or route */
#include "api/objects.h"
#include "lib/plan/maze/maze.h"

#include <stdlib.h>
#include <time.h>

enum { RUNS = 7 };

static double now(void) {
    return 1e3 * (double)clock() / CLOCKS_PER_SEC;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double times[RUNS]) {
    qsort(times, RUNS, sizeof times[0], compare_times);
    return times[RUNS / 2];
}

typedef struct {
    const Ruleset *ruleset;
    uint64_t seed;
    int64_t count;
} Carving;

static bool carve(Arena *arena, Diagnostics *diagnostics, void *context) {
    Carving *carving = context;
    Plan plan = {arena, diagnostics, carving->ruleset, .seed = carving->seed};
    if (!carving->ruleset->layout || carving->ruleset->layout_type != &strewi_maze_layout ||
        !strewi_map_draw(&plan, (const Maze *)carving->ruleset->layout))
        return false;
    strewi_maze_carve(&plan, 0, plan.seed);
    carving->count = plan.grid.cell_count;
    return true;
}

static int64_t run_once(const StrewRuleset *ruleset, bool carves, int seed) {
    Carving carving = {ruleset->ruleset, (uint64_t)seed, -1};
    if (carves) {
        strewi_arena_destroy(strewi_call(NULL, carve, &carving));
        return carving.count;
    }
    StrewLevel *level = strew_cook(ruleset, &(StrewCookOptions){.threads = 1}, NULL);
    int64_t count = level ? strew_placement_count(level) : -1;
    strew_level_free(level);
    return count;
}

int main(int count, char **words) {
    double loads[RUNS], cooks[RUNS];
    int64_t made = -1;
    for (int run = 0; run < RUNS && count > 1; run++) {
        double start = now();
        StrewRuleset *ruleset = strew_load_file(words[1], NULL, NULL);
        loads[run] = now() - start;
        made = ruleset ? run_once(ruleset, count > 2, run) : -1;
        cooks[run] = now() - start - loads[run];
        strew_ruleset_free(ruleset);
    }
    if (made < 0) {
        fputs("usage: strew_bench RULESET [--carve], with a ruleset that cooks\n", stderr);
        return 1;
    }
    printf("{\"count\": %.0f, \"load\": %.3f, \"cook\": %.3f}\n", (double)made, median(loads), median(cooks));
    return 0;
}

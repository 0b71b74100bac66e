/* Times the library from inside a process, and prints one line of JSON with medians of CPU time.
 *
 *   strew_bench RULESET           loading it, and cooking it into memory on one thread
 *   strew_bench RULESET --carve   only the layout's own work, with no entry, exit or route
 *   strew_bench RULESET --file F  also, as "other": streaming it to the file F, instanced
 *   strew_bench RULESET --set S   also, as "other": loading it with that override, cooking again and listing changes */
#include "api/objects.h"
#include "lib/plan/maze/maze.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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
    Plan plan = {arena, diagnostics, carving->ruleset, .brief = {carving->seed}};
    if (!carving->ruleset->layout || carving->ruleset->layout_type != &strewi_maze_layout ||
        !strewi_map_draw(&plan, (const Maze *)carving->ruleset->layout))
        return false;
    strewi_maze_carve(&plan, 0, plan.brief.seed);
    carving->count = plan.grid.cell_count;
    return true;
}

static const StrewCookOptions one_thread = {.threads = 1};

static int64_t carve_once(const StrewRuleset *ruleset, int seed) {
    Carving carving = {ruleset->ruleset, (uint64_t)seed, -1};
    strewi_arena_destroy(strewi_call(NULL, carve, &carving));
    return carving.count;
}

static bool stream(const StrewRuleset *ruleset, const char *path) {
    StrewLevel *level =
        strew_cook_to_files(ruleset, &one_thread, &path, 1, &(StrewExportOptions){.instanced = true}, NULL);
    strew_level_free(level);
    return level != NULL;
}

static bool cook_again(const StrewLevel *earlier, const char *path, const char *set) {
    StrewRuleset *ruleset = strew_load_file(path, &(StrewLoadOptions){&set, 1}, NULL);
    StrewLevel *level = strew_recook(earlier, ruleset, &one_thread, NULL);
    StrewChanges *changes = strew_changes(earlier, level, NULL);
    bool has_changed = changes && changes->removed_count + changes->added_count > 0;
    strew_changes_free(changes);
    strew_level_free(level);
    strew_ruleset_free(ruleset);
    return has_changed;
}

int main(int count, char **words) {
    double loads[RUNS], cooks[RUNS], others[RUNS];
    const bool carves = count == 3, streams = count == 4 && strcmp(words[2], "--file") == 0;
    int64_t made = -1;
    for (int run = 0; run < RUNS && count > 1; run++) {
        double start = now();
        StrewRuleset *ruleset = strew_load_file(words[1], NULL, NULL);
        loads[run] = now() - start;
        StrewLevel *level = carves ? NULL : strew_cook(ruleset, &one_thread, NULL);
        made = level ? strew_placement_count(level) : ruleset && carves ? carve_once(ruleset, run) : -1;
        cooks[run] = now() - start - loads[run];
        start = now();
        if (count == 4 && !(streams ? stream(ruleset, words[3]) : cook_again(level, words[1], words[3])))
            made = -1;
        others[run] = now() - start;
        if (streams)
            (void)remove(words[3]);
        strew_level_free(level);
        strew_ruleset_free(ruleset);
    }
    if (made < 0) {
        fputs("usage: strew_bench RULESET [--carve | --file FILE | --set A=B], with a ruleset that cooks\n", stderr);
        return 1;
    }
    printf("{\"count\": %.0f, \"load\": %.3f, \"cook\": %.3f, \"other\": %.3f}\n", (double)made, median(loads),
           median(cooks), median(others));
    return 0;
}

/* A pin on a wall keeps its side for its rule, whichever rule the seed would give that to. */
#include "lib/edits/edits.h"
#include "lib/sites/runs.h"

void strewi_pinned_runs(Cook *cook, const Stage *stage, Runs *runs) {
    int first = runs->runs.count;
    runs->finds_pins = true;
    strewi_runs_find(cook, stage, runs);
    runs->finds_pins = false;
    /* A wall that is taken must be closed, so it gets all of its pieces. */
    for (int i = first; i < runs->runs.count; i++)
        runs->runs.items[i].for_pins = !stage->is_wall;
}

static bool is_pinned_later(const Cook *cook, const Stage *stage, Address side) {
    int pinner = strewi_side_pinned_by(cook, stage, side);
    return pinner > stage->index && cook->stages.items[pinner].rule != stage->rule;
}

static Run part_of(Run run, int first, int count) {
    run.x += first * step_x((run.side + 1) & 3);
    run.z += first * step_z((run.side + 1) & 3);
    run.count = count;
    return run;
}

static bool yields_side(const Cook *cook, const Stage *stage, Run side) {
    Cell cell = {side.x, side.z, side.tier};
    Cell behind = {side.x + step_x(side.side), side.z + step_z(side.side), side.tier};
    return is_pinned_later(cook, stage, address_of_side(cell, side.side)) ||
           (side.both && is_pinned_later(cook, stage, address_of_side(behind, opposite(side.side))));
}

bool strewi_runs_yield(Cook *cook, const Stage *stage, Runs *runs) {
    bool may = false, yields = false;
    for (const Stage *later = stage + 1; later < cook->stages.items + cook->stages.count; later++)
        may |= later->edits.pinned && stage_takes_sides(later) && later->rule != stage->rule;
    if (!may)
        return false;
    const Run *whole = runs->runs.items;
    int count = runs->runs.count;
    runs->runs.items = NULL;
    runs->runs.count = runs->runs.capacity = 0;
    for (int i = 0; i < count; i++) {
        const Run run = whole[i];
        if (!run.count && is_pinned_later(cook, stage, runs->courses.items[run.x].address))
            yields = true;
        else if (!run.count)
            PUSH(cook->arena, runs->runs, run);
        for (int side = 0, start = 0; run.count && side <= run.count; side++) {
            if (side < run.count && !yields_side(cook, stage, part_of(run, side, 1)))
                continue;
            if (side > start)
                PUSH(cook->arena, runs->runs, part_of(run, start, side - start));
            yields |= side < run.count;
            start = side + 1;
        }
    }
    return yields;
}

/* A pin on a wall keeps its side for its rule, whichever rule the seed would give that to. */
#include "lib/sources/walls/runs.h"

void strewi_pinned_runs(Window *window, const Stage *stage, Runs *runs) {
    int first = runs->runs.count;
    runs->finds_pins = true;
    strewi_runs_find(window, stage, runs);
    runs->finds_pins = false;
    /* A wall that is taken must be closed, so it gets all of its pieces. */
    for (int i = first; i < runs->runs.count; i++)
        runs->runs.items[i].for_pins = !stage->rule->is_wall;
}

typedef struct {
    const Scope *scope;
    const Stage *stage;
    const Runs *runs;
    bool keeps_frozen; /* every run that it had in a frozen region has a pin to show for it */
    bool is_replaced;  /* unless an override hid that from a freeze of one rule */
} Yielder;

static bool is_pinned_later(const Yielder *yielder, Address side) {
    int pinner = strewi_side_pinned_by(yielder->scope, yielder->stage, side);
    return pinner > yielder->stage->index && yielder->scope->stages.items[pinner].rule != yielder->stage->rule;
}

/* Some sides of a run of the grid; one off the grid has only one. */
static Run part_of(Run run, int first, int count) {
    if (!run.count)
        return run;
    run.x += first * step_x((run.side + 1) & 3);
    run.z += first * step_z((run.side + 1) & 3);
    run.count = count;
    return run;
}

static Address address_of(const Yielder *yielder, Run side) {
    return side.count ? address_of_side((Cell){side.x, side.z, side.tier}, side.side)
                      : yielder->runs->lines.items[side.line].address;
}

static bool is_wanted_later(const Yielder *yielder, Run side) {
    Cell behind = {side.x + step_x(side.side), side.z + step_z(side.side), side.tier};
    return is_pinned_later(yielder, address_of(yielder, side)) ||
           (side.both && is_pinned_later(yielder, address_of_side(behind, opposite(side.side))));
}

/* At both of its ends and in its middle. A freeze of Strew 0.1 has no order, and left out what was replaced. */
static bool is_frozen(const Yielder *yielder, Run side) {
    Site site = strewi_run_site(yielder->scope, yielder->stage, yielder->runs, &side);
    const Polyline *path = side.count ? NULL : &yielder->runs->lines.items[side.line].path;
    for (int i = 0; i < 3; i++) {
        Vector along = quaternion_rotate(site.rotation, vector((float)(i - 1) * site.width * 0.49F, 0, 0));
        site.anchor =
            path ? strewi_polyline_at(path, i * polyline_length(path) / 2) : vec2_of(point_plus(site.position, along));
        int index = strewi_frozen_by(yielder->scope, yielder->stage, &site);
        const RegionEdit *region = index >= 0 ? &yielder->scope->ruleset->edits.regions.items[index] : NULL;
        if (!region || (yielder->is_replaced && (region->rule || !region->order)))
            return false;
    }
    return true;
}

/* Whether the rule can only have come to a side since that was frozen. */
static bool is_new(const Yielder *yielder, Run side) {
    Address address = address_of(yielder, side);
    int pinner = strewi_side_pinned_by(yielder->scope, yielder->stage, address);
    return (pinner < 0 || yielder->scope->stages.items[pinner].rule != yielder->stage->rule) &&
           strewi_side_can_be_pinned(yielder->scope, yielder->stage, address) && is_frozen(yielder, side);
}

/* A piece is pinned on the side that has its middle, so where pieces are wider a side without a pin says nothing. */
static bool may_give_up_sides(const Yielder *yielder, Run run) {
    const Rule *rule = yielder->stage->rule;
    if (rule->fit == FIT_DEFAULT && rule->bounds.max.x - rule->bounds.min.x <= yielder->scope->plan->grid.cell + 1e-4)
        return true;
    for (int i = 0; i < run.count; i++)
        if (!is_new(yielder, part_of(run, i, 1)))
            return false;
    return true;
}

bool strewi_runs_yield(Scope *scope, const Stage *stage, Runs *runs) {
    const Rule *rule = stage->rule;
    if (!scope->edit_index)
        return false;
    Yielder yielder = {scope, stage, runs,
                       .keeps_frozen = stage->edits.frozen && rule_selects_at_random(rule) && !rule->stack.count &&
                                       !rule->avoid.count && !rule->near.count && !rule->masks.count &&
                                       !rule->clump.json};
    bool may = yielder.keeps_frozen, yields = false;
    for (const Stage *later = stage + 1; later < scope->stages.items + scope->stages.count; later++) {
        may |= later->edits.pinned && stage_takes_sides(later) && later->rule != rule;
        yielder.is_replaced |= later->rule->replaces && strewi_is_host(scope, later->rule, rule);
    }
    if (!may)
        return false;
    const Run *whole = runs->runs.items;
    int count = runs->runs.count;
    runs->runs.items = NULL;
    runs->runs.count = runs->runs.capacity = 0;
    for (int i = 0; i < count; i++) {
        bool minds_frozen = yielder.keeps_frozen && may_give_up_sides(&yielder, whole[i]);
        for (int side = 0, start = 0, sides = max_int(whole[i].count, 1); side <= sides; side++) {
            Run one = part_of(whole[i], side, 1);
            if (side < sides && !is_wanted_later(&yielder, one) && !(minds_frozen && is_new(&yielder, one)))
                continue;
            if (side > start)
                PUSH(scope->arena, runs->runs, part_of(whole[i], start, side - start));
            yields |= side < sides;
            start = side + 1;
        }
    }
    return yields;
}

/* Nothing that blocks may cut a way or fence in a goal. Each space tries its candidates in rank order, on a bitmap of
 * where the agent's middle can be. It counts what it has accepted even if another space vetoes that. */
#include "lib/clearance/furniture/polygon_rooms.h"
#include "lib/clearance/walkable/walkable.h"

#include <stdlib.h>

typedef struct {
    int space, cell;
    int row; /* or past the rows, a claim that was added after theirs */
    bool is_given;
    uint64_t rank, key;
} Trial;

typedef struct Ways {
    ClaimList claims; /* of the rows, and then those that are given */
    ARRAY(Trial) trials;
    Walkable walkable;
} Ways;

Bounds strewi_ways_surroundings(const Scope *scope, Bounds region, double reach) {
    reach += 1.5 * walkable_margin(scope->ruleset);
    return plan_is_square(scope->plan) ? bounds_grow(strewi_spaces_join(scope, bounds_grow(region, reach)), reach)
                                       : region;
}

void strewi_ways_prepare(Scope *scope) {
    bool blocks = false, follows_goals = false;
    strewi_bodies_measure(scope);
    for (Stage *stage = scope->stages.items; stage < scope->stages.items + scope->stages.count; stage++) {
        for (int i = 0; i < scope->ruleset->entity_count; i++)
            follows_goals |=
                stage->rule->holds[i] && (strewi_is_goal(scope, stage, i) || clearing_is_goal(scope_entity(scope, i)));
        stage->links.minds_goals = follows_goals;
        blocks |= stage->rule->blocks;
        scope->has_wall_rules |= stage_lays_walls(scope, stage);
    }
    if (scope->ruleset->furnishes)
        strewi_polygon_rooms_find(scope);
    if (!plan_is_square(scope->plan))
        strewi_lanes_lay(scope);
    else if (blocks && scope->plan->grid.cell_count)
        strewi_spaces_find(scope);
}

static bool covers_cell(const LevelLayout *grid, const Claim *claim, Cell cell) {
    Point centre = layout_centre(grid, cell);
    float half = (float)grid->cell / 2;
    return strewi_claims_overlap(
        claim, &(Claim){vec2_of(centre), 1, 0, half, half, (float)centre.y, .top = (float)(centre.y + grid->height)});
}

static void add_trial(Window *window, Trial trial, int cell) {
    Ways *ways = window->ways;
    trial.cell = cell;
    trial.space = strewi_space_of(window->scope, cell);
    const int last = ways->trials.count - 1;
    if (last < 0 || ways->trials.items[last].row != trial.row || ways->trials.items[last].space != trial.space)
        PUSH(window->arena, ways->trials, trial);
}

static bool opens_into(const Plan *plan, int cell, int room) {
    for (int side = 0; side < 4; side++)
        if (side_is_open(plan, cell, side) && plan_room(plan, plan_beside(plan, cell, side)) == room)
            return true;
    return false;
}

/* Sets `clearing` if the row has one that the agent must reach. */
static bool has_goal_clearing(const Points *points, int row, Claim *clearing) {
    return row < points->count && strewi_point_clearing(points, row, clearing) && clearing->is_goal;
}

/* Notes the spaces that a claim could narrow, and that of a goal. Returns a fault that needs no trial. */
static WayFault add_trials(Window *window, Trial trial, const Claim *goal, double margin) {
    const Scope *scope = window->scope;
    const Plan *plan = scope->plan;
    const LevelLayout *grid = &plan->grid;
    const Claim *claim = &window->ways->claims.items[trial.row];
    const Stage *stage = &scope->stages.items[claim->stage];
    const int room = stage_has(stage, SITES_ARE_FURNITURE) ? plan_room(plan, strewi_claim_cell(plan, claim)) : -1;
    int own = goal->is_goal ? strewi_claim_cell(plan, goal) : -1;
    if (goal->is_goal && goal_is_judged(plan, stage, own) && !cell_is_joined(plan, own))
        return WAY_OUT_OF_REACH;
    if (plan_is_open(plan, own) && plan_is_stair(plan, own))
        return WAY_COVERS_STAIR;
    if (own >= 0 && cell_is_joined(plan, own))
        add_trial(window, trial, own);
    CellSpan span = strewi_cell_span(grid, claim_bounds(claim, margin), 0);
    for (int tier = 0; tier < grid->tiers; tier++) {
        if (!claim_in_way(claim, tier * grid->height, scope->floor_height, &scope->ruleset->agent))
            continue;
        for (int z = span.first_z; z <= span.last_z; z++)
            for (int x = span.first_x; x <= span.last_x; x++) {
                int cell = layout_index(grid, x, z, tier);
                /* Furniture stands right at walls, and changes nothing behind them. */
                if (!plan_is_open(plan, cell) ||
                    (room >= 0 && plan_room(plan, cell) != room && !opens_into(plan, cell, room)))
                    continue;
                if (!claim->passable && (plan_is_stair(plan, cell) || plan->marks[cell] & MARK_LANDING) &&
                    covers_cell(grid, claim, (Cell){x, z, tier}))
                    return WAY_COVERS_STAIR;
                add_trial(window, trial, cell);
            }
    }
    return NO_WAY_FAULT;
}

static int compare_trials(const void *a, const void *b) {
    const Trial *first = a, *second = b;
    if (first->space != second->space)
        return first->space < second->space ? -1 : 1;
    if (first->is_given != second->is_given)
        return first->is_given ? -1 : 1;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return (first->key > second->key) - (first->key < second->key);
}

bool strewi_may_cut(const Scope *scope, const Claim *claim) {
    const Plan *plan = scope->plan;
    if (!claim->is_manual || !plan_is_square(plan))
        return claim->is_manual;
    return strewi_cell_has_free_corner(scope, strewi_claim_cell(plan, claim));
}

static void judge_space(Points *points, const Trial *first, const Trial *end, bool after_pins) {
    Window *window = points->window;
    const Scope *scope = window->scope;
    const bool on_gate = stage_has(points->stage, SITES_ARE_GATES) || points->stage->places_start;
    Walkable *walkable = &window->ways->walkable;
    strewi_walkable_begin(walkable, window, points->stage, first->cell);
    for (const Trial *trial = first; trial < end; trial++) {
        if (trial > first && trial[-1].row == trial->row)
            continue;
        const Claim *claim = &window->ways->claims.items[trial->row];
        Claim clearing;
        WayFault fault =
            strewi_walkable_try(walkable, claim, has_goal_clearing(points, trial->row, &clearing) ? &clearing : NULL,
                                on_gate && trial->row < points->count ? point_site(points, trial->row).cell : -1,
                                strewi_may_cut(scope, claim));
        if (!fault || trial->is_given)
            continue;
        /* Of several faults the same is named, whichever spaces the window has. */
        points->rivals[trial->row] = after_pins ? table_get(&scope->ruleset->edits.indices, first->key)
                                                : max_int((int)fault, points->rivals[trial->row]);
        points->keep[trial->row] = false;
    }
}

void strewi_ways_judge(Points *points, const ClaimList *given) {
    Window *window = points->window;
    const Scope *scope = window->scope;
    const bool on_gate = stage_has(points->stage, SITES_ARE_GATES) || points->stage->places_start,
               after_pins = given != NULL;
    double margin = walkable_margin(scope->ruleset) * 1.5;
    Ways *ways = window->ways = window->ways ? window->ways : ALLOCATE(window->arena, Ways, 1);
    ways->trials.count = ways->claims.count = 0;
    for (int row = 0; row < points->count; row++) {
        Trial trial = {
            .row = row, after_pins && points->picks[row].flags & PICK_PINNED, points->ranks[row], points->keys[row]};
        PUSH(window->arena, ways->claims, strewi_point_claim(points, row));
        const Claim *claim = &ways->claims.items[row];
        WayFault fault = NO_WAY_FAULT;
        /* The plan begins where the player does. */
        const bool is_judged = point_blocks(points, row) && !(claim->passable && points->stage->places_start) &&
                               !strewi_is_sheltered(points, row, claim);
        Claim goal;
        goal = has_goal_clearing(points, row, &goal) ? goal_claim(&goal, &scope->ruleset->agent) : *claim;
        if (is_judged && !scope->lanes)
            fault = add_trials(window, trial, &goal, margin);
        else if (is_judged && !claim->passable && !strewi_may_cut(scope, claim) &&
                 claim->bottom - point_site(points, row).position.y < scope->ruleset->agent.height &&
                 strewi_crosses_street(scope, claim))
            fault = WAY_COVERS_STREET;
        points->keep[row] = !fault || on_gate || after_pins;
        points->rivals[row] = after_pins ? -1 : (int)fault;
    }
    for (int i = 0; given && i < given->count; i++) {
        PUSH(window->arena, ways->claims, given->items[i]);
        add_trials(window, (Trial){.row = points->count + i, true, 0, given->items[i].key}, &given->items[i], margin);
    }
    if (!ways->trials.count)
        return;
    qsort(ways->trials.items, (size_t)ways->trials.count, sizeof(Trial), compare_trials);
    for (const Trial *first = ways->trials.items, *last = first + ways->trials.count, *end; first < last; first = end) {
        for (end = first; end < last && end->space == first->space;)
            end++;
        if (!after_pins || (first->is_given && !end[-1].is_given))
            judge_space(points, first, end, after_pins);
    }
}

/* Nothing blocking may cut a way. Each space, which is a small room or else one cell, tries its candidates in rank
 * order on a bitmap of where the agent's middle can be, and vetoes any that would part its gates: its open sides, keys,
 * entry and exit. A space counts what it has accepted even if another vetoes it, so no verdict reaches past a space. */
#include "lib/clearance/walkable.h"

#include <stdlib.h>

typedef struct {
    int space; /* its first cell */
    int row;   /* or past the rows, a claim that was added after theirs */
    bool is_given;
    uint64_t rank, key;
} Trial;

typedef struct Ways {
    ClaimList claims; /* of the rows, and then those that are given */
    ARRAY(Trial) trials;
    Walkable walkable;
} Ways;

/* The middle of every street stays clear. */
typedef struct Lanes {
    Claims claims;
} Lanes;

/* The room that a cell is judged with, or -1. */
static int space_room(const Plan *plan, int cell) {
    int index = plan_room(plan, cell);
    const Room *room = index >= 0 ? &plan->rooms.items[index] : NULL;
    return room && room->min.tier == room->max.tier && room->max.x - room->min.x < WIDEST_SPACE &&
                   room->max.z - room->min.z < WIDEST_SPACE
               ? index
               : -1;
}

/* Only a room on the edge of a span can reach out of it. */
static Bounds join_spaces(const Plan *plan, Bounds region) {
    const LevelLayout *grid = &plan->grid;
    CellSpan span = strewi_cell_span(grid, region, 0), joined = span;
    for (int tier = 0; tier < grid->tiers && plan->room_of && span.first_x <= span.last_x; tier++)
        for (int z = span.first_z; z <= span.last_z; z++)
            for (int x = span.first_x; x <= span.last_x;
                 x += z == span.first_z || z == span.last_z ? 1 : max_int(span.last_x - span.first_x, 1)) {
                int index = space_room(plan, layout_index(grid, x, z, tier));
                const Room *room = index >= 0 ? &plan->rooms.items[index] : NULL;
                if (room)
                    joined = (CellSpan){min_int(joined.first_x, room->min.x), min_int(joined.first_z, room->min.z),
                                        max_int(joined.last_x, room->max.x), max_int(joined.last_z, room->max.z)};
            }
    if (span.first_x > span.last_x || span.first_z > span.last_z)
        return region;
    return bounds_union(region, (Bounds){{joined.first_x * grid->cell, joined.first_z * grid->cell},
                                         {(joined.last_x + 1) * grid->cell, (joined.last_z + 1) * grid->cell}});
}

Bounds strewi_ways_surroundings(const Scope *scope, Bounds region, double reach) {
    reach += 1.5 * walkable_margin(scope->ruleset);
    return plan_is_square(scope->plan) ? bounds_grow(join_spaces(scope->plan, bounds_grow(region, reach)), reach)
                                       : region;
}

static void lay_lanes(Scope *scope) {
    const LevelLayout *grid = &scope->plan->grid;
    Bounds bounds = bounds_nowhere();
    for (int cell = 0; cell < grid->cell_count; cell++)
        bounds = bounds_union(bounds, bounds_around(vec2_of(grid->junctions[cell]), grid->street_width));
    scope->lanes = ALLOCATE(scope->arena, Lanes, 1);
    Claims *claims = &scope->lanes->claims;
    *claims = (Claims){scope->arena, .buckets = {.arena = scope->arena}};
    strewi_claims_reset(claims, bounds, grid->street_width, grid->cell_count);
    float radius = (float)scope->ruleset->agent.radius;
    for (int cell = 0; cell < grid->cell_count; cell++)
        for (int way = 0; way < 4; way++) {
            if (!(grid->cells[cell] >> way & 1) || grid->links[cell][way] < cell)
                continue;
            Point from = grid->junctions[cell], to = grid->junctions[grid->links[cell][way]];
            double length = vec2_distance(vec2_of(from), vec2_of(to));
            Claim lane = {{(from.x + to.x) / 2, (from.z + to.z) / 2},
                          (float)((to.x - from.x) / length),
                          (float)((to.z - from.z) / length),
                          (float)length / 2 + radius,
                          radius,
                          -INFINITY,
                          .top = INFINITY};
            strewi_claims_add(claims, &lane, 0);
        }
}

/* The width that an entity leaves of a corridor: between two of it, or for one in the middle, on its better side. */
static double room_left(const Scope *scope, const Stage *stage, const Entity *entity) {
    double cell = scope->ruleset->grid.cell;
    bool lines = stage_has(stage, SITES_ARE_SIDES | SITES_ARE_JOINTS);
    /* The bounds of a drawn turn are those of any turn, which would refuse the slightest. */
    Variation variation = stage->rule->variation;
    variation.yaw = variation.rotate[0] = variation.rotate[1] = variation.rotate[2] = (Range){0, 0};
    Box box = strewi_variation_bounds(&variation, lines ? entity->closing_bounds : entity->furniture_bounds);
    if (box_is_empty(box) || box.min.y >= scope->ruleset->agent.height)
        return cell;
    if (lines)
        return cell - (stage_has(stage, SITES_ARE_SIDES) ? 2 * box.max.z : box.max.x - box.min.x);
    return cell / 2 + max_of(max_of(box.min.x, -box.max.x), max_of(box.min.z, -box.max.z));
}

/* Walls, caps, floors and keys are not vetoed, so they must leave room by their sizes. */
static bool check_clearance(const Scope *scope, const Stage *stage, Diagnostics *diagnostics) {
    const Ruleset *ruleset = scope->ruleset;
    const Rule *rule = stage->rule;
    for (int i = 0; i < ruleset->entity_count; i++) {
        const Entity *entity = scope_entity(scope, i);
        double left = rule->places[i] ? room_left(scope, stage, entity) : INFINITY;
        if (left < 2 * ruleset->agent.radius)
            return strewi_error(diagnostics, entity->json->key_location,
                                "rule \"%s\" puts \"%s\" %s a corridor, which leaves %s m for an agent "
                                "%s m wide; make the cells larger or the agent smaller",
                                rule->name, entity->level.name,
                                stage->rule->is_wall ? "on both sides of" : "with its blocking parts in",
                                NUMBER_TEXT(max_of(left, 0)), NUMBER_TEXT(2 * ruleset->agent.radius));
    }
    return true;
}

bool strewi_ways_prepare(Scope *scope, Diagnostics *diagnostics) {
    if (!plan_is_square(scope->plan))
        lay_lanes(scope);
    bool fits = true, promised = scope->ruleset->locks.count || scope->ruleset->agent.json;
    for (int i = 0; i < scope->stages.count && promised; i++) {
        const Stage *stage = &scope->stages.items[i];
        const Rule *rule = stage->rule;
        if (!stage->shape && !rule->stack.count &&
            ((rule->layer == LAYER_STRUCTURE &&
              stage_has(stage, SITES_ARE_SQUARE | SITES_ARE_JOINTS | SITES_ARE_UNDERFOOT)) ||
             (rule->origin == ORIGIN_KEYS && !scope->lanes)))
            fits &= check_clearance(scope, stage, diagnostics);
    }
    return fits;
}

static bool crosses_lane(const Scope *scope, const Claim *claim, double ground) {
    const Claims *lanes = &scope->lanes->claims;
    BucketSearch search = buckets_search(&lanes->buckets, claim_bounds(claim, 0));
    for (int i;
         !claim->passable && claim->bottom - ground < scope->ruleset->agent.height && (i = buckets_next(&search)) >= 0;)
        if (strewi_claims_overlap(claim, &lanes->claims.items[i]))
            return true;
    return false;
}

static bool covers_cell(const LevelLayout *grid, const Claim *claim, Cell cell) {
    Point centre = layout_centre(grid, cell);
    float half = (float)grid->cell / 2;
    return strewi_claims_overlap(
        claim, &(Claim){vec2_of(centre), 1, 0, half, half, (float)centre.y, .top = (float)(centre.y + grid->height)});
}

/* Notes the spaces that a claim could narrow. Returns false if it stands on a stair or a landing. */
static bool add_trials(Window *window, Trial trial, double margin) {
    const Plan *plan = window->scope->plan;
    const LevelLayout *grid = &plan->grid;
    const Claim *claim = &window->ways->claims.items[trial.row];
    CellSpan span = strewi_cell_span(grid, claim_bounds(claim, margin), 0);
    for (int tier = 0; tier < grid->tiers; tier++) {
        if (!claim_in_way(claim, tier * grid->height, &window->scope->ruleset->agent))
            continue;
        for (int z = span.first_z, last = -1; z <= span.last_z; z++)
            for (int x = span.first_x; x <= span.last_x; x++) {
                int cell = layout_index(grid, x, z, tier), room = space_room(plan, cell);
                trial.space = room >= 0 ? plan->rooms.items[room].middle : cell;
                if (!plan_is_open(plan, cell))
                    continue;
                if (!claim->passable && (plan_is_stair(plan, cell) || plan->marks[cell] & MARK_LANDING) &&
                    covers_cell(grid, claim, (Cell){x, z, tier}))
                    return false;
                if (trial.space != last)
                    PUSH(window->arena, window->ways->trials, trial);
                last = trial.space;
            }
    }
    return true;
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

static void judge_space(Points *points, const Trial *first, const Trial *end, bool on_gate) {
    Window *window = points->window;
    const Scope *scope = window->scope;
    Walkable *walkable = &window->ways->walkable;
    strewi_walkable_begin(walkable, window, points->stage, first->space, space_room(scope->plan, first->space));
    for (const Trial *trial = first; trial < end; trial++) {
        if ((trial > first && trial[-1].row == trial->row) ||
            strewi_walkable_try(walkable, &window->ways->claims.items[trial->row],
                                on_gate && trial->row < points->count ? point_site(points, trial->row).cell : -1) ||
            trial->is_given)
            continue;
        points->keep[trial->row] = false;
        points->rivals[trial->row] = first->is_given ? table_get(&scope->ruleset->edits.indices, first->key) : -1;
    }
}

void strewi_ways_judge(Points *points, const ClaimList *given) {
    Window *window = points->window;
    const Scope *scope = window->scope;
    const bool on_gate = stage_has(points->stage, SITES_ARE_GATES), after_pins = given != NULL;
    double margin = walkable_margin(scope->ruleset) * 1.5;
    Ways *ways = window->ways = window->ways ? window->ways : ALLOCATE(window->arena, Ways, 1);
    ways->trials.count = ways->claims.count = 0;
    for (int row = 0; row < points->count; row++) {
        Trial trial = {0, row, after_pins && points->picks[row].flags & PICK_PINNED, points->ranks[row],
                       points->keys[row]};
        PUSH(window->arena, ways->claims, strewi_point_claim(points, row));
        if (!point_blocks(points, row))
            points->keep[row] = true;
        else if (scope->lanes)
            points->keep[row] =
                on_gate || !crosses_lane(scope, &ways->claims.items[row], point_site(points, row).position.y);
        else
            points->keep[row] = add_trials(window, trial, margin) || on_gate || after_pins;
    }
    for (int i = 0; given && i < given->count; i++) {
        PUSH(window->arena, ways->claims, given->items[i]);
        add_trials(window, (Trial){0, points->count + i, true, 0, given->items[i].key}, margin);
    }
    if (!ways->trials.count)
        return;
    qsort(ways->trials.items, (size_t)ways->trials.count, sizeof(Trial), compare_trials);
    for (const Trial *first = ways->trials.items, *last = first + ways->trials.count, *end; first < last; first = end) {
        for (end = first; end < last && end->space == first->space;)
            end++;
        if (!after_pins || (first->is_given && !end[-1].is_given))
            judge_space(points, first, end, on_gate);
    }
}

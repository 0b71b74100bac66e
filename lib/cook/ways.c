/* Nothing blocking may cut a way. Each space, which is a small room or else one cell, tries its candidates in rank
 * order on a bitmap of where the agent's middle can be, and vetoes any that would part its gates: its open sides, keys,
 * entry and exit. A space counts what it has accepted even if another vetoes it, so no verdict reaches past a space. */
#include "lib/cook/steps.h"
#include "lib/cook/walkable.h"
#include "lib/sites/sites.h"

#include <stdlib.h>

typedef struct {
    int space; /* its first cell */
    int row;   /* or past the rows, a claim that was added after theirs */
    bool is_given;
    uint64_t rank, key;
} Trial;

typedef struct Ways {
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
    return room && room->least.tier == room->most.tier && room->most.x - room->least.x < WIDEST_SPACE &&
                   room->most.z - room->least.z < WIDEST_SPACE
               ? index
               : -1;
}

/* Only a room on the edge of a span can reach out of it. */
static Region join_spaces(const Plan *plan, Region region) {
    const LevelLayout *grid = &plan->grid;
    CellSpan span = strewi_cell_span(grid, region, 0), joined = span;
    for (int tier = 0; tier < grid->tiers && plan->room_of && span.first_x <= span.last_x; tier++)
        for (int z = span.first_z; z <= span.last_z; z++)
            for (int x = span.first_x; x <= span.last_x;
                 x += z == span.first_z || z == span.last_z ? 1 : most_of(span.last_x - span.first_x, 1)) {
                int index = space_room(plan, layout_index(grid, x, z, tier));
                const Room *room = index >= 0 ? &plan->rooms.items[index] : NULL;
                if (room)
                    joined =
                        (CellSpan){least_of(joined.first_x, room->least.x), least_of(joined.first_z, room->least.z),
                                   most_of(joined.last_x, room->most.x), most_of(joined.last_z, room->most.z)};
            }
    if (span.first_x > span.last_x || span.first_z > span.last_z)
        return region;
    return region_join(region, (Region){{joined.first_x * grid->cell, joined.first_z * grid->cell},
                                        {(joined.last_x + 1) * grid->cell, (joined.last_z + 1) * grid->cell}});
}

Region strewi_ways_surroundings(const Cook *cook, Region region, double reach) {
    reach += 1.5 * walkable_margin(cook->ruleset);
    return cook->plan.grid.junctions ? region
                                     : region_grow(join_spaces(&cook->plan, region_grow(region, reach)), reach);
}

static void lay_lanes(Cook *cook) {
    const LevelLayout *grid = &cook->plan.grid;
    Region bounds = ground_nowhere();
    for (int cell = 0; cell < grid->cell_count; cell++)
        bounds = region_join(bounds, region_around(spot_of(grid->junctions[cell]), grid->street_width));
    cook->lanes = ALLOCATE(cook->arena, Lanes, 1);
    Claims *claims = &cook->lanes->claims;
    *claims = (Claims){cook->arena, .buckets = {.arena = cook->arena}};
    strewi_claims_reset(claims, bounds, grid->street_width, grid->cell_count);
    float radius = (float)cook->ruleset->agent.radius;
    for (int cell = 0; cell < grid->cell_count; cell++)
        for (int way = 0; way < 4; way++) {
            if (!(grid->cells[cell] >> way & 1) || grid->links[cell][way] < cell)
                continue;
            Point from = grid->junctions[cell], to = grid->junctions[grid->links[cell][way]];
            double length = spot_distance(spot_of(from), spot_of(to));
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
static double room_left(const Cook *cook, const Rule *rule, const Entity *entity) {
    double cell = cook->ruleset->grid.cell;
    bool lines = rule->on == SITE_WALL || rule->on == SITE_CORNER;
    /* The bounds of a drawn turn are those of any turn, which would refuse the slightest. */
    Variation variation = rule->variation;
    variation.yaw = variation.rotate[0] = variation.rotate[1] = variation.rotate[2] = (Range){0, 0};
    Box box = strewi_variation_bounds(&variation, lines ? entity->solid_bounds : entity->furniture_bounds);
    if (box_is_empty(box) || box.least.y >= cook->ruleset->agent.height)
        return cell;
    if (lines)
        return cell - (rule->on == SITE_WALL ? 2 * box.most.z : box.most.x - box.least.x);
    return cell / 2 + greater(greater(box.least.x, -box.most.x), greater(box.least.z, -box.most.z));
}

/* Walls, caps, floors and keys are not vetoed, so they must leave room by their sizes. */
static bool check_clearance(const Cook *cook, const Stage *stage) {
    const Ruleset *ruleset = cook->ruleset;
    const Rule *rule = stage->rule;
    for (int i = 0; i < ruleset->entity_count; i++) {
        const Entity *entity = cook_entity(cook, i);
        double left = rule->places[i] ? room_left(cook, rule, entity) : INFINITY;
        if (left < 2 * ruleset->agent.radius)
            return strewi_error(cook->diagnostics, entity->json->key_place,
                                "rule \"%s\" puts \"%s\" %s a corridor, which leaves %s m for an agent "
                                "%s m wide; make the cells larger or the agent smaller",
                                rule->name, entity->level.name,
                                stage->is_wall ? "on both sides of" : "with its blocking parts in",
                                NUMBER_TEXT(greater(left, 0)), NUMBER_TEXT(2 * ruleset->agent.radius));
    }
    return true;
}

bool strewi_ways_prepare(Cook *cook) {
    if (cook->plan.grid.junctions)
        lay_lanes(cook);
    bool fits = true, promised = cook->ruleset->locks.count || cook->ruleset->agent.json;
    for (int i = 0; i < cook->stages.count && promised; i++) {
        const Stage *stage = &cook->stages.items[i];
        const Rule *rule = stage->rule;
        if (!stage->shape && !rule->stack.count &&
            ((rule->layer == LAYER_STRUCTURE && (ON(WALL) | ON(CORNER) | ON(FLOOR)) >> rule->on & 1) ||
             (rule->origin == ORIGIN_KEYS && !cook->lanes)))
            fits &= check_clearance(cook, stage);
    }
    return fits;
}

static bool crosses_lane(const Cook *cook, const Claim *claim, const Site *site) {
    const Claims *lanes = &cook->lanes->claims;
    BucketSearch search = buckets_search(&lanes->buckets, claim_region(claim, 0));
    for (int i; !claim->passable && claim->bottom - site->position.y < cook->ruleset->agent.height &&
                (i = buckets_next(&search)) >= 0;)
        if (strewi_claims_overlap(claim, &lanes->claims.items[i]))
            return true;
    return false;
}

static bool covers_cell(const LevelLayout *grid, const Claim *claim, Cell cell) {
    Point centre = layout_centre(grid, cell);
    float half = (float)grid->cell / 2;
    return strewi_claims_overlap(
        claim, &(Claim){spot_of(centre), 1, 0, half, half, (float)centre.y, .top = (float)(centre.y + grid->height)});
}

/* Notes the spaces that a claim could narrow. Returns false if it stands on a stair or a landing. */
static bool add_trials(Worker *worker, Trial trial, double margin) {
    const Plan *plan = &worker->cook->plan;
    const LevelLayout *grid = &plan->grid;
    const Claim *claim = &worker->nearby.claims.items[trial.row];
    CellSpan span = strewi_cell_span(grid, claim_region(claim, margin), 0);
    for (int tier = 0; tier < grid->tiers; tier++) {
        if (!claim_in_way(claim, tier * grid->height, &worker->cook->ruleset->agent))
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
                    PUSH(worker->arena, worker->ways->trials, trial);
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

void strewi_ways_begin(Worker *worker, const Stage *stage, const Rows *rows) {
    worker->nearby.claims.count = 0;
    for (int row = 0; row < rows->count; row++)
        PUSH(worker->arena, worker->nearby.claims, strewi_row_claim(worker->cook, stage, rows, row));
}

static void judge_space(Worker *worker, Rows *rows, const Trial *first, const Trial *end, bool on_gate) {
    const Cook *cook = worker->cook;
    Walkable *walkable = &worker->ways->walkable;
    strewi_walkable_begin(walkable, &cook->plan, first->space, space_room(&cook->plan, first->space),
                          &worker->obstacles);
    for (const Trial *trial = first; trial < end; trial++) {
        if ((trial > first && trial[-1].row == trial->row) ||
            strewi_walkable_try(walkable, &worker->nearby.claims.items[trial->row],
                                on_gate && trial->row < rows->count ? rows->sites[trial->row].cell : -1) ||
            trial->is_given)
            continue;
        rows->keep[trial->row] = false;
        rows->rivals[trial->row] = first->is_given ? table_get(&cook->ruleset->edits.indices, first->key) : -1;
    }
}

void strewi_ways_judge(Worker *worker, const Stage *stage, Rows *rows, bool after_pins) {
    const Cook *cook = worker->cook;
    const Claim *claims = worker->nearby.claims.items;
    bool on_gate = stage->rule->on == SITE_ENTRY || stage->rule->on == SITE_EXIT;
    double margin = walkable_margin(cook->ruleset) * 1.5;
    Ways *ways = worker->ways = worker->ways ? worker->ways : ALLOCATE(worker->arena, Ways, 1);
    ways->trials.count = 0;
    for (int row = 0; row < rows->count; row++) {
        Trial trial = {0, row, after_pins && rows->picks[row].flags & PICK_PINNED, rows->ranks[row], rows->keys[row]};
        if (!cook_entity(cook, rows->picks[row].entity)->level.blocking)
            rows->keep[row] = true;
        else if (cook->lanes)
            rows->keep[row] = on_gate || !crosses_lane(cook, &claims[row], &rows->sites[row]);
        else
            rows->keep[row] = add_trials(worker, trial, margin) || on_gate || after_pins;
    }
    for (int i = rows->count; i < worker->nearby.claims.count; i++)
        add_trials(worker, (Trial){0, i, true, 0, claims[i].key}, margin);
    if (!ways->trials.count)
        return;
    qsort(ways->trials.items, (size_t)ways->trials.count, sizeof(Trial), compare_trials);
    for (const Trial *first = ways->trials.items, *last = first + ways->trials.count, *end; first < last; first = end) {
        for (end = first; end < last && end->space == first->space;)
            end++;
        if (!after_pins || (first->is_given && !end[-1].is_given))
            judge_space(worker, rows, first, end, on_gate);
    }
}

/* The facts of a site, and the clauses of `where` that test them. */
#include "lib/cook/steps.h"

typedef struct {
    const Cook *cook;
    const Shape *terrain;
    const Site *site;
    const float *data;
} Subject;

static bool in_ranges(const Clause *clause, double value) {
    for (int i = 0; i < clause->ranges.count; i++)
        if (value >= clause->ranges.items[i].least && value <= clause->ranges.items[i].most)
            return true;
    return false;
}

/* Floats cannot hold what was written, so a value counts if the nearest round number does. */
static bool near_ranges(const Clause *clause, double value) {
    return in_ranges(clause, value) || in_ranges(clause, floor(value * 1e4 + 0.5) / 1e4);
}

/* -1 is the last of `count`. */
static bool index_in_ranges(const Clause *clause, int index, int count) {
    index = index == ANY_INDEX ? 0 : index;
    return in_ranges(clause, index) || in_ranges(clause, index - most_of(count, index + 1));
}

static bool has_name(const Clause *clause, const char *name) {
    for (int i = 0; i < clause->names.count; i++)
        if (strcmp(clause->names.items[i], name) == 0 || strcmp(clause->names.items[i], "*") == 0)
            return true;
    return false;
}

/* A corridor's shapes also answer to the words for faces, and a corner's to the letters. */
static uint64_t topology_bits(int topology) {
    static const uint8_t also[TOPOLOGY_MASK] = {
        [TOPOLOGY_I] = TOPOLOGY_STRAIGHT, [TOPOLOGY_L] = TOPOLOGY_CORNER, [TOPOLOGY_U] = TOPOLOGY_CAP,
        [TOPOLOGY_OUTER] = TOPOLOGY_L,    [TOPOLOGY_INNER] = TOPOLOGY_L,  [TOPOLOGY_END] = TOPOLOGY_U};
    return (uint64_t)1 << topology | (uint64_t)(also[topology] > 0) << also[topology];
}

static bool in_zone(const Plan *plan, const Clause *clause, const Site *site) {
    bool backed = site->behind >= 0 && plan->grid.cells[site->behind] & CELL_SOLID;
    return plan->zones &&
           ((site->cell >= 0 ? plan->zones[site->cell] : 0) | (backed ? plan->zones[site->behind] : 0)) & clause->bits;
}

static bool in_room(const Plan *plan, const Clause *clause, int cell) {
    return plan_room(plan, cell) >= 0 && clause->set[plan->rooms.items[plan_room(plan, cell)].entity];
}

static bool in_block(const Plan *plan, const Clause *clause, const Site *site) {
    for (int i = 0; i < clause->cells.count && site->block >= 0; i++) {
        Address cell = clause->cells.items[i].address;
        if (plan_block(plan, layout_index(&plan->grid, cell.x, cell.z, cell.tier)) == site->block)
            return true;
    }
    return false;
}

static bool has_socket(const Plan *plan, const Clause *clause, Address address) {
    int index =
        address.kind == ADDRESS_SIDE
            ? table_get(&plan->socket_sides, side_hash((Cell){address.x, address.z, address.tier}, address.side))
            : -1;
    for (int i = 0; index >= 0 && i < plan->socket_names.items[index].count; i++)
        if (has_name(clause, plan->socket_names.items[index].items[i]))
            return true;
    return false;
}

static int facing_of(Quaternion rotation) {
    Vector front = quaternion_rotate(rotation, vector(0, 0, 1));
    return fabsf(front.x) > fabsf(front.z) ? front.x > 0 ? EAST : WEST : front.z > 0 ? SOUTH : NORTH;
}

static double slope_at(const Shape *terrain, Spot spot) {
    Vector normal = vector(0, 1, 0);
    if (terrain)
        strewi_terrain_height(terrain, spot, &normal);
    return strewi_yaw_towards(sqrtf(normal.x * normal.x + normal.z * normal.z), normal.y);
}

static bool is_inside(const Cook *cook, const Clause *clause, Spot spot) {
    for (int i = 0; i < cook->ruleset->shape_count; i++)
        if (clause->set[i] && strewi_shape_contains(&cook->plan.shapes[i], spot))
            return true;
    return false;
}

static bool passes(const Subject *subject, const Clause *clause);

static bool passes_all(const Subject *subject, const Filter *filter) {
    for (int i = 0; i < filter->count; i++)
        if (!passes(subject, &filter->items[i]))
            return false;
    return true;
}

static bool passes(const Subject *subject, const Clause *clause) {
    const Cook *cook = subject->cook;
    const Plan *plan = &cook->plan;
    const Site *site = subject->site;
    switch (clause->fact) {
    case FACT_TOPOLOGY:
        return clause->bits & (topology_bits(site->topology) | (uint64_t)1 << site_hand(site));
    case FACT_ZONE:
        return in_zone(plan, clause, site);
    case FACT_ROOM:
        return in_room(plan, clause, site->cell) || (site->type == SITE_DOORWAY && in_room(plan, clause, site->behind));
    case FACT_TIER:
        return in_ranges(clause, site->address.tier);
    case FACT_STEPS:
        return in_ranges(clause, strewi_plan_steps(plan, site->cell));
    case FACT_ROUTE:
        return clause->bits >> (site->cell >= 0 && plan->marks[site->cell] & MARK_ROUTE) & 1;
    case FACT_BLOCK:
        return in_block(plan, clause, site);
    case FACT_SOCKET:
        return has_socket(plan, clause, site->address);
    case FACT_LOCKED:
        return clause->bits >> (site->address.kind == ADDRESS_SIDE && site->cell >= 0 && plan->doors &&
                                plan->doors[site->cell] >> site->address.side & 1) &
               1;
    case FACT_MARKER:
        return site->type == SITE_MARKER && has_name(clause, plan->markers.items[site->item].type);
    case FACT_STOREY:
        return index_in_ranges(clause, site->address.storey, site->storeys);
    case FACT_BAY:
        return index_in_ranges(clause, site->address.bay, site->bays);
    case FACT_FACING:
        return clause->bits >> facing_of(site->rotation) & 1;
    case FACT_LENGTH:
        return near_ranges(clause, site->length);
    case FACT_BEHIND:
        return clause->bits >> site->back & 1;
    case FACT_ANGLE:
        return near_ranges(clause, site->angle);
    case FACT_SLOPE:
        return in_ranges(clause, slope_at(subject->terrain, spot_of(site->position)));
    case FACT_ALTITUDE:
        return near_ranges(clause, site->position.y);
    case FACT_INSIDE:
        return is_inside(cook, clause, spot_of(site->position));
    case FACT_MASK:
        return in_ranges(clause, strewi_mask_value(&plan->shapes[clause->index], cook->seed, spot_of(site->position)));
    case FACT_RULE:
        return site->host_stage >= 0 && clause->set[cook->stages.items[site->host_stage].rule->name_index];
    case FACT_ENTITY:
        return site->host_entity >= 0 && clause->set[site->host_entity];
    case FACT_DATA:
        return subject->data && near_ranges(clause, subject->data[clause->index]);
    case FACT_NOT:
        return !passes_all(subject, &clause->inner);
    case FACT_ANY:
        for (int i = 0; i < clause->inner.count; i++)
            if (passes(subject, &clause->inner.items[i]))
                return true;
        return false;
    case FACT_ALL:
        return passes_all(subject, &clause->inner);
    }
    return false;
}

int strewi_failed_clause(const Cook *cook, const Shape *terrain, const Filter *filter, const Site *site,
                         const float *data) {
    Subject subject = {cook, terrain, site, data};
    for (int i = 0; i < filter->count; i++)
        if (!passes(&subject, &filter->items[i]))
            return least_of(i, STEP_CLAUSES - 1);
    return -1;
}

void strewi_step_filter(Worker *worker, const Stage *stage, Rows *rows) {
    const Filter *where = &stage->rule->where;
    for (int i = 0; i < where->count; i++) {
        for (int row = 0; row < rows->count; row++)
            rows->keep[row] = passes(&(Subject){worker->cook, stage->terrain, &rows->sites[row], row_data(rows, row)},
                                     &where->items[i]);
        strewi_rows_narrow(worker, stage, rows, least_of(i, STEP_CLAUSES - 1));
    }
}

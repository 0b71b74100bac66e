/* A site holds one entity of each layer, and an entity of several cells needs all of them. */
#include "lib/cook/steps.h"
#include "lib/edits/edits.h"
#include "lib/sites/sites.h"

/* Doors are one layer whichever side they were placed from, and a composite's storeys are one corner. */
static uint64_t slot_of(const Cook *cook, const Stage *stage, const Site *site, Address address) {
    int on = stage->rule->on;
    uint64_t id = on == SITE_PLACEMENT || on == SITE_MARKER
                      ? site->host + (on == SITE_MARKER ? (uint64_t)site->item : 0)
                  : on == SITE_FACE              ? site_id(cook, address, SITE_FACE)
                  : address.kind == ADDRESS_SIDE ? side_hash((Cell){address.x, address.z, address.tier}, address.side)
                                                 : site_id(cook, address, (SiteType)on);
    return hash_join(stage->rule->layer, id);
}

/* A site competes for its own slot and for its whole: a sub-cell for its cell, a cap for its corner. It holds that
 * whole only against rules that are not divided in the same way. Returns the one that is held, or 0. */
static uint64_t held_slot(const Cook *cook, const Table *layers, const Stage *stage, const Site *site,
                          Address address) {
    uint64_t slot = slot_of(cook, stage, site, address);
    if (table_get(layers, slot) >= 0)
        return slot;
    if ((address.kind != ADDRESS_CELL && site->type != SITE_CORNER) || stage->rule->on == SITE_PLACEMENT)
        return 0;
    address.bay = ANY_INDEX;
    address.storey = site->type == SITE_CORNER ? ANY_INDEX : address.storey;
    int holder = table_get(layers, slot = slot_of(cook, stage, site, address));
    const Rule *rule = stage->rule, *other = holder >= 0 ? cook->stages.items[holder].rule : NULL;
    bool alike = other && (site->type == SITE_CORNER ? stage->lays && cook->stages.items[holder].lays
                                                     : rule->divide[0] && rule->divide[0] == other->divide[0] &&
                                                           rule->divide[1] == other->divide[1]);
    return other && !alike ? slot : 0;
}

/* The cells of an entity, turned, with the north-west of their bounds on a site. */
typedef struct {
    const Footprint *cells;
    int turns, width, depth;
} Placed;

static Placed place_footprint(const Entity *entity, int turns) {
    const Footprint *cells = &entity->cells;
    return (Placed){cells, turns, turns & 1 ? cells->depth : cells->width, turns & 1 ? cells->width : cells->depth};
}

static bool placed_has(const Placed *placed, int x, int z) {
    int last_x = placed->width - 1, last_z = placed->depth - 1;
    const int from[4][2] = {{x, z}, {last_z - z, x}, {last_x - x, last_z - z}, {z, last_x - x}};
    return footprint_has(placed->cells, from[placed->turns][0], from[placed->turns][1], 0);
}

static bool has_footprint(const Cook *cook, const Stage *stage, const Pick *pick) {
    const Footprint *cells = &cook_entity(cook, pick->entity)->cells;
    return stage->has_footprints && cells->width * cells->depth > 1;
}

static bool cell_is_free(const Worker *worker, const Stage *stage, const Site *site, const Placed *placed, int x, int z,
                         bool is_pin) {
    const Plan *plan = &worker->cook->plan;
    int cell = layout_index(&plan->grid, site->address.x + x, site->address.z + z, site->address.tier);
    if (stage->rule->on == SITE_BLOCK ? plan_block(plan, cell) != site->block
                                      : !plan_is_open(plan, cell) || plan_is_stair(plan, cell))
        return false;
    for (int direction = EAST; direction <= SOUTH && stage->rule->on != SITE_BLOCK; direction++)
        if (placed_has(placed, x + step_x(direction), z + step_z(direction)) &&
            !((plan->grid.cells[cell] & ~(plan->doors ? plan->doors[cell] : 0)) >> direction & 1))
            return false;
    if (is_pin)
        return true;
    Site other = strewi_cell_site(plan, (SiteType)site->type, cell);
    other.block = site->block;
    other.position.y = site->position.y;
    other.address.storey = site->address.storey;
    return strewi_failed_clause(worker->cook, stage->terrain, &stage->rule->where, &other, NULL) < 0 &&
           (!stage->yields_layer || !held_slot(worker->cook, &worker->layers, stage, &other, other.address));
}

static bool fit_footprint(const Worker *worker, const Stage *stage, Rows *rows, int row) {
    Site *site = &rows->sites[row];
    const Edit *edit = rows->picks[row].flags & PICK_PINNED ? row_edit(worker->cook, rows, row) : NULL;
    bool has_turns = edit && edit->pin.has_turns;
    int first = has_turns ? edit->pin.turns : (int)(draw_bits(~stage->channels[CHANNEL_YAW], rows->keys[row]) >> 62);
    for (int attempt = 0; attempt < (has_turns && edit->keeps_draws && edit->entity < 0 ? 1 : 4); attempt++) {
        Placed placed = place_footprint(cook_entity(worker->cook, rows->picks[row].entity), (first + attempt) & 3);
        bool fits = true;
        for (int i = 0; fits && i < placed.width * placed.depth; i++)
            fits = !placed_has(&placed, i % placed.width, i / placed.width) ||
                   cell_is_free(worker, stage, site, &placed, i % placed.width, i / placed.width, edit != NULL);
        if (!fits)
            continue;
        site->position.x += (placed.width - 1) * worker->cook->plan.grid.cell / 2;
        site->position.z += (placed.depth - 1) * worker->cook->plan.grid.cell / 2;
        site->turns = (uint8_t)placed.turns;
        site->rotation = quaternion_from_turns(placed.turns);
        rows->picks[row].turns = 0;
        return true;
    }
    return false;
}

static int slot_count(const Cook *cook, const Stage *stage, const Pick *pick) {
    const Footprint *cells = &cook_entity(cook, pick->entity)->cells;
    return has_footprint(cook, stage, pick) ? cells->width * cells->depth : 1;
}

/* The address of one of the cells in the bounds of a row's entity. Returns false if the entity lacks that cell. */
static bool slot_address(const Cook *cook, const Stage *stage, const Rows *rows, int row, int index, Address *address) {
    *address = rows->sites[row].address;
    if (!has_footprint(cook, stage, &rows->picks[row]))
        return true;
    Placed placed = place_footprint(cook_entity(cook, rows->picks[row].entity), rows->sites[row].turns);
    address->x += index % placed.width;
    address->z += index / placed.width;
    return placed_has(&placed, index % placed.width, index / placed.width);
}

uint64_t strewi_held_slot(const Cook *cook, const Stage *stage, const Table *layers, const Rows *rows, int row) {
    uint64_t slot = 0;
    Address address;
    for (int i = 0, count = slot_count(cook, stage, &rows->picks[row]); i < count && !slot; i++)
        if (slot_address(cook, stage, rows, row, i, &address))
            slot = held_slot(cook, layers, stage, &rows->sites[row], address);
    return slot;
}

void strewi_step_vacancy(Worker *worker, const Stage *stage, Rows *rows) {
    if (stage->has_footprints) {
        for (int row = 0; row < rows->count; row++)
            rows->keep[row] =
                !has_footprint(worker->cook, stage, &rows->picks[row]) || fit_footprint(worker, stage, rows, row);
        strewi_rows_narrow(worker, stage, rows, STEP_FOOTPRINT);
    }
    /* While pins are reserved, their slots are still held by what will leave them. */
    if (stage->yields_layer && !(worker->cook->is_reserving && rows == &worker->pins)) {
        for (int row = 0; row < rows->count; row++) {
            uint64_t slot = strewi_held_slot(worker->cook, stage, &worker->layers, rows, row);
            rows->rivals[row] = slot ? table_get(&worker->layers, slot) : -1;
            rows->keep[row] = !slot;
        }
        strewi_rows_narrow(worker, stage, rows, STEP_LAYER);
    }
}

void strewi_slots_hold(Arena *arena, Table *layers, int value, const Cook *cook, const Stage *stage, const Rows *rows,
                       int row) {
    const Site *site = &rows->sites[row];
    Address address;
    for (int i = 0, count = slot_count(cook, stage, &rows->picks[row]); i < count; i++)
        if (slot_address(cook, stage, rows, row, i, &address))
            strewi_table_set(arena, layers, slot_of(cook, stage, site, address), value);
    address = site->address;
    address.bay = ANY_INDEX;
    address.storey = site->type == SITE_CORNER ? ANY_INDEX : address.storey;
    if (stage->rule->divide[0] || (site->type == SITE_CORNER && stage->lays))
        strewi_table_set(arena, layers, slot_of(cook, stage, site, address), value);
}

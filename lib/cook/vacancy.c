/* A site holds one entity of each layer, and an entity of several cells needs all of them. */
#include "lib/cook/edits.h"
#include "lib/cook/steps.h"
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
 * whole only against rules that are not divided in the same way. */
static int holder_of(const Worker *worker, const Stage *stage, const Site *site, Address address) {
    const Cook *cook = worker->cook;
    int holder = table_get(&worker->layers, slot_of(cook, stage, site, address));
    if (holder >= 0 || (address.kind != ADDRESS_CELL && site->type != SITE_CORNER) || stage->rule->on == SITE_PLACEMENT)
        return holder;
    address.bay = ANY_INDEX;
    address.storey = site->type == SITE_CORNER ? ANY_INDEX : address.storey;
    holder = table_get(&worker->layers, slot_of(cook, stage, site, address));
    const Rule *rule = stage->rule, *other = holder >= 0 ? cook->stages.items[holder].rule : NULL;
    bool alike = other && (site->type == SITE_CORNER ? stage->lays && cook->stages.items[holder].lays
                                                     : rule->divide[0] && rule->divide[0] == other->divide[0] &&
                                                           rule->divide[1] == other->divide[1]);
    return alike ? -1 : holder;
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

static bool cell_is_free(const Worker *worker, const Stage *stage, const Site *site, const Placed *placed, int x,
                         int z) {
    const Plan *plan = &worker->cook->plan;
    int cell = layout_index(&plan->grid, site->address.x + x, site->address.z + z, site->address.tier);
    if (stage->rule->on == SITE_BLOCK ? plan_block(plan, cell) != site->block
                                      : !plan_is_open(plan, cell) || plan_is_stair(plan, cell))
        return false;
    for (int direction = EAST; direction <= SOUTH && stage->rule->on != SITE_BLOCK; direction++)
        if (placed_has(placed, x + step_x(direction), z + step_z(direction)) &&
            !((plan->grid.cells[cell] & ~(plan->doors ? plan->doors[cell] : 0)) >> direction & 1))
            return false;
    Site other = strewi_cell_site(plan, (SiteType)site->type, cell);
    other.block = site->block;
    other.position.y = site->position.y;
    other.address.storey = site->address.storey;
    return strewi_failed_clause(worker->cook, stage->terrain, &stage->rule->where, &other, NULL) < 0 &&
           (!stage->yields_layer || holder_of(worker, stage, &other, other.address) < 0);
}

static bool fit_footprint(const Worker *worker, const Stage *stage, Rows *rows, int row) {
    Site *site = &rows->sites[row];
    const Edit *edit = rows->picks[row].flags & PICK_EDITED ? strewi_edit_of(worker->cook, rows, row) : NULL;
    int first = edit && edit->pin.json ? edit->pin.turns
                                       : (int)(draw_bits(~stage->channels[CHANNEL_YAW], rows->keys[row]) >> 62);
    for (int attempt = 0; attempt < 4; attempt++) {
        Placed placed = place_footprint(cook_entity(worker->cook, rows->picks[row].entity), (first + attempt) & 3);
        bool fits = true;
        for (int i = 0; fits && i < placed.width * placed.depth; i++)
            fits = !placed_has(&placed, i % placed.width, i / placed.width) ||
                   cell_is_free(worker, stage, site, &placed, i % placed.width, i / placed.width);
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

void strewi_step_vacancy(Worker *worker, const Stage *stage, Rows *rows) {
    if (stage->has_footprints) {
        for (int row = 0; row < rows->count; row++)
            rows->keep[row] =
                !has_footprint(worker->cook, stage, &rows->picks[row]) || fit_footprint(worker, stage, rows, row);
        strewi_rows_narrow(worker, stage, rows, STEP_FOOTPRINT);
    }
    if (stage->yields_layer) {
        for (int row = 0; row < rows->count; row++) {
            bool placed = has_footprint(worker->cook, stage, &rows->picks[row]);
            rows->rivals[row] = placed ? -1 : holder_of(worker, stage, &rows->sites[row], rows->sites[row].address);
            rows->keep[row] = rows->rivals[row] < 0;
        }
        strewi_rows_narrow(worker, stage, rows, STEP_LAYER);
    }
}

static void hold(Worker *worker, const Stage *stage, const Site *site, Address address) {
    strewi_table_set(worker->arena, &worker->layers, slot_of(worker->cook, stage, site, address), stage->index);
}

void strewi_layers_hold(Worker *worker, const Stage *stage, const Rows *rows) {
    for (int row = 0; stage->claims_layer && row < rows->count; row++) {
        const Site *site = &rows->sites[row];
        Address address = site->address;
        if (has_footprint(worker->cook, stage, &rows->picks[row])) {
            Placed placed = place_footprint(cook_entity(worker->cook, rows->picks[row].entity), site->turns);
            for (int i = 0; i < placed.width * placed.depth; i++) {
                address.x = site->address.x + i % placed.width;
                address.z = site->address.z + i / placed.width;
                if (placed_has(&placed, i % placed.width, i / placed.width))
                    hold(worker, stage, site, address);
            }
            continue;
        }
        hold(worker, stage, site, address);
        address.bay = ANY_INDEX;
        address.storey = site->type == SITE_CORNER ? ANY_INDEX : address.storey;
        if (stage->rule->divide[0] || (site->type == SITE_CORNER && stage->lays))
            hold(worker, stage, site, address);
    }
}

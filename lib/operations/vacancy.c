/* A site holds one entity of each layer, and an entity of several cells needs all of them. */
#include "lib/operations/operations.h"
#include "lib/points/clauses.h"

/* The same for every side of a wide doorway. */
static uint64_t doorway_hash(const Plan *plan, Address side) {
    Cell at = {side.x, side.z, side.tier};
    int cell = plan->wide_doorways.count ? layout_index(&plan->grid, at.x, at.z, at.tier) : -1;
    return side_hash(cell < 0 ? at : layout_cell(&plan->grid, strewi_plan_doorway(plan, cell, side.side).cell),
                     side.side);
}

/* Doors are one layer whichever side they were placed from, and a composite's storeys are one corner. `site` is only
 * read by a source that has ids of its own. */
static uint64_t slot_of(const Scope *scope, const Stage *stage, const Site *site, Address address) {
    uint64_t id =
        stage->source->layer_id ? stage->source->layer_id(scope, site, address)
        : address.kind == ADDRESS_SIDE
            ? (stage->rule->layer == LAYER_DOOR ? doorway_hash(scope->plan, address)
                                                : side_hash((Cell){address.x, address.z, address.tier}, address.side))
            : site_id(scope, address, stage->type);
    return hash_join(stage->rule->layer, id);
}

/* That of the cell of a sub-cell, or of the corner of a cap. */
static Address whole_address(const Stage *stage, Address address) {
    address.bay = ANY_INDEX;
    address.storey = stage_has(stage, SITES_ARE_JOINTS) ? ANY_INDEX : address.storey;
    return address;
}

/* A site competes for its own slot and for its whole: a sub-cell for its cell, a cap for its corner. It holds that
 * whole only against rules that are not divided in the same way. Returns the one that is held, or 0. */
static uint64_t held_slot(const Scope *scope, const Table *layers, const Stage *stage, const Site *site,
                          Address address) {
    uint64_t slot = slot_of(scope, stage, site, address);
    if (table_get(layers, slot) >= 0)
        return slot;
    if ((address.kind != ADDRESS_CELL && !stage_has(stage, SITES_ARE_JOINTS)) || stage->source->layer_id)
        return 0;
    int holder = table_get(layers, slot = slot_of(scope, stage, site, whole_address(stage, address)));
    const Rule *rule = stage->rule, *other = holder >= 0 ? scope->stages.items[holder].rule : NULL;
    bool alike =
        other && (stage_has(stage, SITES_ARE_JOINTS)
                      ? stage_lays(stage) && stage_lays(&scope->stages.items[holder])
                      : rule->divide[0] && rule->divide[0] == other->divide[0] && rule->divide[1] == other->divide[1]);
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

static bool has_footprint(const Scope *scope, const Stage *stage, const Pick *pick) {
    const Footprint *cells = &scope_entity(scope, pick->entity)->cells;
    return stage->rule->has_footprints && cells->width * cells->depth > 1;
}

static bool cell_is_free(Window *window, const Stage *stage, const Site *site, const Placed *placed, int x, int z,
                         bool is_pin) {
    const Plan *plan = window->scope->plan;
    const bool is_walked = site->type != SITE_BLOCK;
    int cell = layout_index(&plan->grid, site->address.x + x, site->address.z + z, site->address.tier);
    if (!is_walked ? plan_block(plan, cell) != site->block : !plan_is_open(plan, cell) || plan_is_stair(plan, cell))
        return false;
    for (int direction = EAST; direction <= SOUTH && is_walked; direction++)
        if (placed_has(placed, x + step_x(direction), z + step_z(direction)) &&
            !((plan->grid.cells[cell] & ~(plan->doors ? plan->doors[cell] : 0)) >> direction & 1))
            return false;
    if (is_pin)
        return true;
    Site other = strewi_cell_site(plan, (SiteType)site->type, cell);
    other.block = site->block;
    other.position.y = site->position.y;
    other.address.storey = site->address.storey;
    return strewi_failed_clause(window, stage, &stage->rule->where, &other) < 0 &&
           (!stage->links.yields_layer || !held_slot(window->scope, &window->layers, stage, &other, other.address));
}

static bool fit_footprint(Window *window, const Stage *stage, Points *points, int row) {
    Site *site = &points->sites[row];
    const Edit *edit = points->picks[row].flags & PICK_PINNED ? point_edit(points, row) : NULL;
    bool has_turns = edit && edit->pin.has_turns;
    int first = has_turns ? edit->pin.turns : (int)(draw_bits(~stage->channels[CHANNEL_YAW], points->keys[row]) >> 62);
    for (int attempt = 0; attempt < (has_turns && edit->keeps_draws && edit->entity < 0 ? 1 : 4); attempt++) {
        Placed placed = place_footprint(scope_entity(window->scope, points->picks[row].entity), (first + attempt) & 3);
        bool fits = true;
        for (int i = 0; fits && i < placed.width * placed.depth; i++)
            fits = !placed_has(&placed, i % placed.width, i / placed.width) ||
                   cell_is_free(window, stage, site, &placed, i % placed.width, i / placed.width, edit != NULL);
        if (!fits)
            continue;
        site->position.x += (placed.width - 1) * window->scope->plan->grid.cell / 2;
        site->position.z += (placed.depth - 1) * window->scope->plan->grid.cell / 2;
        site->turns = (uint8_t)placed.turns;
        site->rotation = quaternion_from_turns(placed.turns);
        points->picks[row].turns = 0;
        return true;
    }
    return false;
}

static void find_footprint(Points *points) {
    for (int row = 0; row < points->count; row++)
        points->keep[row] = !has_footprint(points->scope, points->stage, &points->picks[row]) ||
                            fit_footprint(points->window, points->stage, points, row);
    points_forget(points, COLUMN_TRANSFORM);
    strewi_points_narrow(points, STEP_FOOTPRINT);
}

APPLIES(has_footprints, rule->has_footprints)
const Operation strewi_find_footprint = {has_footprints, find_footprint, COLUMN_KEY | COLUMN_ANCHOR,
                                         .writes = COLUMN_SITE | COLUMN_PICK};

/* The slots of a row, one by one. */
typedef struct {
    const Site *site;
    Address first, address;
    Placed placed; /* without `cells` for a row that has one slot */
    int next;
} Slots;

static Slots slots_of(Points *points, int row) {
    const Stage *stage = points->stage;
    points_need(points, COLUMN_ADDRESS | (stage->source->layer_id || stage->rule->has_footprints ? COLUMN_SITE : 0));
    Slots slots = {points->columns & COLUMN_SITE ? &points->sites[row] : NULL, address_unpack(points->addresses[row]),
                   .placed = {NULL, 0, 1, 1}};
    if (slots.site && has_footprint(points->scope, stage, &points->picks[row]))
        slots.placed = place_footprint(scope_entity(points->scope, points->picks[row].entity), slots.site->turns);
    return slots;
}

static bool next_slot(Slots *slots) {
    while (slots->next < slots->placed.width * slots->placed.depth) {
        int x = slots->next % slots->placed.width, z = slots->next / slots->placed.width;
        slots->next++;
        slots->address = slots->first;
        slots->address.x += x;
        slots->address.z += z;
        if (!slots->placed.cells || placed_has(&slots->placed, x, z))
            return true;
    }
    return false;
}

uint64_t strewi_held_slot(const Table *layers, Points *points, int row) {
    uint64_t slot = 0;
    for (Slots slots = slots_of(points, row); !slot && next_slot(&slots);)
        slot = held_slot(points->scope, layers, points->stage, slots.site, slots.address);
    return slot;
}

void strewi_slots_hold(Arena *arena, Table *layers, int value, Points *points, int row) {
    const Stage *stage = points->stage;
    Slots slots = slots_of(points, row);
    while (next_slot(&slots))
        strewi_table_set(arena, layers, slot_of(points->scope, stage, slots.site, slots.address), value);
    if (stage->rule->divide[0] || (stage_has(stage, SITES_ARE_JOINTS) && stage_lays(stage)))
        strewi_table_set(arena, layers, slot_of(points->scope, stage, slots.site, whole_address(stage, slots.first)),
                         value);
}

static void yield_layer(Points *points) {
    Window *window = points->window;
    /* While pins are reserved, their slots are still held by what will leave them. */
    if (!window->layers.count || (points->scope->is_reserving && points == &window->pins))
        return;
    for (int row = 0; row < points->count; row++) {
        uint64_t slot = strewi_held_slot(&window->layers, points, row);
        points->rivals[row] = slot ? table_get(&window->layers, slot) : -1;
        points->keep[row] = !slot;
    }
    strewi_points_narrow(points, STEP_LAYER);
}

APPLIES(yields_layer, stage->links.yields_layer)
const Operation strewi_yield_layer = {yields_layer, yield_layer, .reads = COLUMN_PICK};

static void hold_layer(Points *points) {
    for (int row = 0; row < points->count; row++)
        strewi_slots_hold(points->window->arena, &points->window->layers, points->stage->index, points, row);
}

APPLIES(claims_layer, stage->links.claims_layer)
const Operation strewi_hold_layer = {claims_layer, hold_layer, .reads = COLUMN_PICK};

/* What the plan itself places: doors, keys, prefab rooms and plugs. */
#include "lib/sites/runs.h"

static bool is_framed(const Cook *cook, Address address) {
    if (!cook->walls || address.kind != ADDRESS_SIDE)
        return false;
    if (cook->plan.grid.junctions)
        return table_get(&cook->walls->taken_courses, site_id(cook, address, SITE_DOORWAY)) >= 0;
    return cook->walls->taken[vertex_index(cook, address.x + (address.side == EAST),
                                           address.z + (address.side == SOUTH), address.tier)] &
           half_bit(address.side);
}

/* The widest opening that a rule on doorways can leave in a side of this width. */
static double frame_opening(const Cook *cook, double side) {
    double widest = 0;
    for (const Stage *stage = cook->stages.items; stage < cook->stages.items + cook->stages.count; stage++)
        for (int i = 0; stage->is_wall && stage->rule->on == SITE_DOORWAY && i < cook->ruleset->entity_count; i++) {
            const Entity *frame = cook_entity(cook, i);
            if (stage->rule->places[i] && frame->gap[0] > 0)
                widest = greater(widest, frame->gap[0] * (stage->lays ? 1 : side / frame->level.size.x));
        }
    return widest;
}

/* A door's variants may differ in width. */
static double narrowest_width(const Cook *cook, Reference reference) {
    const Entity *entity = cook_entity(cook, reference.entity);
    double width = entity->level.size.x;
    for (int i = 0; (reference.varies || entity->always_draws) && i < entity->variants.count; i++)
        if (entity->variants.items[i].reference.entity != reference.entity)
            width = lesser(width, narrowest_width(cook, entity->variants.items[i].reference));
    return width;
}

static void list_fixtures(Cook *cook, Stage *stage) {
    const Plan *plan = &cook->plan;
    double opening = frame_opening(cook, plan->grid.junctions ? plan->street_span : plan->grid.cell);
    Rows *rows = strewi_listed_begin(cook, stage);
    for (int i = 0; i < plan->fixtures.count; i++) {
        const Fixture *fixture = &plan->fixtures.items[i];
        if (&cook->ruleset->rules.items[fixture->rule] != stage->rule)
            continue;
        Address address = fixture->address;
        uint64_t id = address_hash(plan->grid.junctions ? address : address_canonical(address),
                                   SITE_FIXTURE + stage->rule->origin);
        Site *site =
            rows_add(rows, stage_key(stage, id), pick_of(fixture->reference.entity, fixture->reference.varies));
        *site = site_at(SITE_FIXTURE, address, fixture->pose.position, fixture->pose.rotation);
        site_set_cell(plan, site, fixture->cell);
        site->item = i;
        site->flags = fixture->pose.scale.x < 0 ? SITE_MIRRORED : 0;
        /* A door with room beside it would lock nothing. */
        double width = is_framed(cook, address) ? lesser(opening, fixture->width) : fixture->width;
        if (width > 0 && narrowest_width(cook, fixture->reference) < width - 2 * cook->ruleset->agent.radius) {
            site->width = (float)width;
            site->flags |= SITE_IS_SLOT;
        }
        if (fixture->lock && cook->ruleset->lock_datum >= 0)
            row_data(rows, rows->count - 1)[cook->ruleset->lock_datum] = (float)fixture->lock;
    }
    strewi_listed_end(cook, stage);
}

const SiteSource strewi_fixture_source = {list_fixtures, strewi_listed_sites, NULL, NULL};

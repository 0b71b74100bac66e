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

static void list_fixtures(Cook *cook, Stage *stage) {
    const Plan *plan = &cook->plan;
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
        if (cook_entity(cook, fixture->reference.entity)->level.size.x <
                fixture->width - 2 * cook->ruleset->agent.radius &&
            !is_framed(cook, address)) {
            site->width = (float)fixture->width;
            site->flags |= SITE_IS_SLOT;
        }
        if (fixture->lock && cook->ruleset->lock_datum >= 0)
            row_data(rows, rows->count - 1)[cook->ruleset->lock_datum] = (float)fixture->lock;
    }
    strewi_listed_end(cook, stage);
}

const SiteSource strewi_fixture_source = {list_fixtures, strewi_listed_sites, NULL, NULL};

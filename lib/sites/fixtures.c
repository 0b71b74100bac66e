/* What the plan itself places: doors, keys, prefab rooms and plugs. */
#include "lib/sites/runs.h"

static void list_fixtures(Cook *cook, Stage *stage) {
    const Plan *plan = &cook->plan;
    double opening = stage->rule->layer == LAYER_DOOR ? strewi_frame_opening(cook) : 0;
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
        if (fixture->width > 0)
            strewi_door_widen(cook, fixture, opening, site);
        if (stage->rule->origin == ORIGIN_PLUGS && plan->region_of && fixture->cell >= 0 &&
            parts_regions(plan, fixture->cell, plan_beside(plan, fixture->cell, address.side)))
            site->flags |= SITE_SEALED;
        if (fixture->lock && cook->ruleset->lock_datum >= 0)
            row_data(rows, rows->count - 1)[cook->ruleset->lock_datum] = (float)fixture->lock;
    }
    strewi_listed_end(cook, stage);
}

const SiteSource strewi_fixture_source = {list_fixtures, .sites = strewi_listed_sites};

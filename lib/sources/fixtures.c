/* What the plan itself places: doors, keys, prefab rooms and plugs. */
#include "lib/sources/walls/runs.h"

static void prepare(Scope *scope, Window *window, Stage *stage) {
    const Plan *plan = scope->plan;
    double opening = stage->rule->layer == LAYER_DOOR ? strewi_frame_opening(window) : 0;
    Points *points = strewi_listed_begin(window, stage);
    for (int i = 0; i < plan->fixtures.count; i++) {
        const Fixture *fixture = &plan->fixtures.items[i];
        if (&scope->ruleset->rules.items[fixture->rule] != stage->rule)
            continue;
        Address address = fixture->address;
        uint64_t id = address_hash(plan_is_square(plan) ? address_canonical(address) : address,
                                   fixture_salt(stage->rule->origin));
        Site *site = strewi_listed_add(
            points, site_at(SITE_FIXTURE, address, fixture->transform.position, fixture->transform.rotation), id,
            pick_of(scope->ruleset, fixture->reference.entity, fixture->reference.varies));
        site_set_cell(plan, site, fixture->cell);
        site->item = i;
        site->flags = fixture->transform.scale.x < 0 ? SITE_MIRRORED : 0;
        if (fixture->width > 0)
            strewi_door_widen(window, fixture, opening, site);
        if (stage->rule->origin == ORIGIN_PLUGS && plan->region_of && fixture->cell >= 0 &&
            parts_regions(plan, fixture->cell, plan_beside(plan, fixture->cell, address.side)))
            site->flags |= SITE_SEALED;
        if (fixture->lock && scope->ruleset->lock_datum >= 0)
            point_data(points, points->count - 1)[scope->ruleset->lock_datum] = (float)fixture->lock;
    }
    strewi_listed_end(stage);
}

const SiteSource strewi_fixture_source = {prepare, .list = strewi_listed_list};

/* What the plan itself places: doors, keys, prefab rooms and plugs. */
#include "lib/sources/walls/runs.h"

/* Of the entities that a reference may draw. */
static double lowest_height(const Scope *scope, Reference reference) {
    const Entity *entity = scope_entity(scope, reference.entity);
    if (!entity_draws(entity, reference.varies))
        return entity->closing_bounds.max.y;
    double lowest = INFINITY;
    for (int i = 0; i < entity->variants.count; i++) {
        Reference variant = entity->variants.items[i].reference;
        lowest = min_of(lowest, variant.entity == reference.entity ? entity->closing_bounds.max.y
                                                                   : lowest_height(scope, variant));
    }
    return lowest;
}

static Footing gate_footing(const Scope *scope, const Fixture *gate) {
    return strewi_street_footing(scope, &gate->transform, gate->width,
                                 (Barrier){lowest_height(scope, gate->reference), 0, true});
}

static void stand_gate(const Scope *scope, const Fixture *gate, Site *site) {
    Footing footing = gate_footing(scope, gate);
    site->position.y = footing.ground;
    site->stretch = (float)footing.stretch;
    site->flags |= footing.stretch != 1 ? SITE_IS_SLOT : 0;
}

/* Whether a gap in a plug would lead round a lock. One in a ceiling or a floor has no way up to it. */
static bool plug_parts_regions(const Plan *plan, const Fixture *plug) {
    const Doorway doorway = {plug->cell, plug->address.side,
                             max_int(floor_to_int(plug->width / plan->grid.cell + 0.5), 1)};
    bool parts = false;
    for (int i = 0; i < doorway.width && doorway.cell >= 0 && doorway.direction < UP; i++) {
        int cell = doorway_cell(plan, doorway, i);
        parts |= parts_regions(plan, cell, plan_beside(plan, cell, doorway.direction));
    }
    return parts;
}

static void prepare(Scope *scope, Window *window, Stage *stage) {
    const Plan *plan = scope->plan;
    double opening = 0, measured_side = 0;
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
        if (fixture->width > 0 && fixture->width != measured_side && stage->rule->layer == LAYER_DOOR)
            opening = strewi_frame_opening(window, measured_side = fixture->width);
        if (fixture->width > 0 && stage->rule->origin == ORIGIN_PLUGS) {
            site->width = (float)fixture->width;
            site->flags |= SITE_IS_SLOT;
        } else if (fixture->width > 0) {
            strewi_door_widen(window, fixture, opening, site);
        }
        if (stage->rule->origin == ORIGIN_DOORS)
            stand_gate(scope, fixture, site);
        if (stage->rule->origin == ORIGIN_PLUGS && plan->region_of && plug_parts_regions(plan, fixture))
            site->flags |= SITE_SEALED;
        if (fixture->lock && scope->ruleset->lock_datum >= 0)
            point_data(points, points->count - 1)[scope->ruleset->lock_datum] = (float)fixture->lock;
    }
    strewi_listed_end(stage);
}

/* Gates stand on a terrain that their rule does not name. */
static uint64_t hash_footings(const Scope *scope, const Stage *stage) {
    uint64_t hash = 0;
    for (int i = 0; stage->rule->origin == ORIGIN_DOORS && i < scope->plan->fixtures.count; i++) {
        const Fixture *fixture = &scope->plan->fixtures.items[i];
        Footing footing =
            &scope->ruleset->rules.items[fixture->rule] == stage->rule ? gate_footing(scope, fixture) : (Footing){0};
        hash = hash_number(hash_number(hash, footing.ground), footing.stretch);
    }
    return hash;
}

const SiteSource strewi_fixture_source = {prepare, .list = strewi_listed_list, .hash = hash_footings};

#include "lib/scope/scope.h"

static uint64_t block_id(const Plan *plan, const Site *site) {
    return site->block >= 0 ? plan->blocks.items[site->block].id : 0;
}

uint64_t strewi_group_of(const Scope *scope, const Site *site, Group group) {
    const Plan *plan = scope->plan;
    double cell = scope->ruleset->grid.cell;
    switch (group) {
    case GROUP_CELL:
        return address_hash(address_of_cell(site->cell >= 0 ? layout_cell(&plan->grid, site->cell)
                                                            : (Cell){floor_to_int(site->anchor.x / cell),
                                                                     floor_to_int(site->anchor.z / cell), 0}),
                            0);
    case GROUP_ROOM:
        return plan_room(plan, site->cell) >= 0 ? plan->rooms.items[plan_room(plan, site->cell)].id : 0;
    case GROUP_RUN:
    case GROUP_HOST:
        return site->run;
    case GROUP_COLUMN:
        /* Pieces stand in one column if their middles do, to a centimetre, whatever their bays are. */
        return hash_join(hash_pair(site->address.side, floor_to_int(site->anchor.x * 100 + 0.37),
                                   floor_to_int(site->anchor.z * 100 + 0.37)),
                         site->address.tier);
    case GROUP_STOREY:
        return hash_pair(block_id(plan, site), site->address.storey, site->address.tier);
    case GROUP_BLOCK:
        return block_id(plan, site);
    case GROUP_LEVEL:
        return 1;
    case GROUP_NONE:
        break;
    }
    return 0;
}

bool strewi_in_family(const Scope *scope, Reference reference, const Entity *entity) {
    const Entity *head = scope_entity(scope, reference.entity);
    for (int i = 0; head != entity && (reference.varies || head->always_draws) && i < head->variants.count; i++) {
        Reference variant = head->variants.items[i].reference;
        if (variant.entity != reference.entity && strewi_in_family(scope, variant, entity))
            return true;
    }
    return head == entity;
}

bool strewi_is_host(const Scope *scope, const Rule *rule, const Rule *other) {
    int index = (int)(other - scope->ruleset->rules.items), first = 0;
    for (int end = rule->hosts.count; first < end;) {
        int middle = (first + end) / 2;
        if (rule->hosts.items[middle] < index)
            first = middle + 1;
        else
            end = middle;
    }
    return first < rule->hosts.count && rule->hosts.items[first] == index;
}

/* The plan's doors stand in doorways, as those of rules do. */
static SiteType layered_type(const Stage *stage) {
    Origin origin = stage->rule->origin;
    return origin == ORIGIN_DOORS || origin == ORIGIN_SOCKET_DOORS ? SITE_DOORWAY : stage->type;
}

bool strewi_share_layer(const Stage *later, const Stage *earlier) {
    const Rule *rule = later->rule;
    /* Walls and frames are dealt their sides before any window. */
    bool is_dealt =
        stage_has(later, SITES_ARE_SIDES) && (!stage_has(later, SITES_ARE_OPEN) || rule->layer == LAYER_STRUCTURE);
    return rule->layer != LAYER_NONE && rule->layer == earlier->rule->layer && !rule->replaces && !is_dealt &&
           !stage_has(later, SITES_ARE_LOOSE | SITES_ARE_CUT) && !stage_has(earlier, SITES_ARE_CUT) &&
           layered_type(later) == layered_type(earlier);
}

bool strewi_share_ground(const Stage *later, const Stage *earlier) {
    const Rule *rule = later->rule, *other = earlier->rule;
    bool shares = later->traits & earlier->traits & SITES_ARE_CUT && later->shape == earlier->shape &&
                  (later->shape->terrain || later->terrain == earlier->terrain) &&
                  (rule->layer == other->layer || rule->layer == LAYER_NONE || other->layer == LAYER_NONE);
    for (int axis = 0; axis < 3; axis++)
        shares &= rule->variation.offset[axis].min == other->variation.offset[axis].min &&
                  rule->variation.offset[axis].max == other->variation.offset[axis].max;
    return shares;
}

uint64_t strewi_walled_cave_tiers(const Scope *scope) {
    uint64_t tiers = 0;
    for (int i = 0; i < scope->ruleset->rules.count; i++) {
        const Rule *rule = &scope->ruleset->rules.items[i];
        if (rule->enabled && rule->on == SITE_WALL && rule->is_wall && rule->shape >= 0 &&
            scope->plan->shapes[rule->shape].is_cave)
            tiers |= (uint64_t)1 << scope->plan->shapes[rule->shape].tier;
    }
    return tiers;
}

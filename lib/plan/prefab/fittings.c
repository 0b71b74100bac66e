/* Doors in the sockets that are open, and plugs in those that are closed. */
#include "lib/plan/prefab/assembly.h"

static bool has_pool(const Fitting *fitting, bool open) {
    return (open ? fitting->door : fitting->plug).count > 0;
}

/* The layout's fitting for the first of these names, in sorted order, that has one; else that for "*"; else NULL. */
static const Fitting *fitting_by_name(const PrefabLayout *layout, const uint64_t *fitting_names, uint64_t names,
                                      bool open) {
    const Fitting *any = NULL;
    for (int i = 0; i < layout->fittings.count; i++) {
        if (!has_pool(&layout->fittings.items[i], open))
            continue;
        if (fitting_names[i] & names)
            return &layout->fittings.items[i];
        any = fitting_names[i] ? any : &layout->fittings.items[i];
    }
    return any;
}

typedef struct {
    Plan *plan;
    const PrefabLayout *layout;
    uint64_t *fitting_names; /* the bit of each of the layout's fittings; 0 for "*" */
    uint64_t channel;
    Table name_lists;
} Finisher;

static void name_side(Finisher *finisher, const Joint *joint, uint64_t names) {
    Plan *plan = finisher->plan;
    uint64_t hash = hash_join(joint->state ? hash_name(joint->state) : 0, names);
    int index = table_get(&finisher->name_lists, hash);
    if (index < 0) {
        Names list = {0};
        for (int i = 0; i < finisher->layout->socket_names.count; i++)
            if (names >> i & 1)
                PUSH(plan->arena, list, finisher->layout->socket_names.items[i]);
        if (joint->state)
            PUSH(plan->arena, list, joint->state);
        strewi_table_set(plan->arena, &finisher->name_lists, hash, index = plan->socket_names.count);
        PUSH(plan->arena, plan->socket_names, list);
    }
    strewi_table_set(plan->arena, &plan->socket_sides,
                     side_hash(layout_cell(&plan->grid, joint->side.cell), joint->side.direction), index);
}

/* Returns the entity. */
static int place_from(const Finisher *finisher, const Pool *pool, Side side, Origin origin) {
    Plan *plan = finisher->plan;
    Cell cell = layout_cell(&plan->grid, side.cell);
    uint64_t bits = draw_bits(finisher->channel, side_hash(cell, side.direction));
    const Variant *best = pool->items;
    for (const Variant *variant = best + 1; variant < pool->items + pool->count; variant++)
        best = prefab_score(variant, bits) < prefab_score(best, bits) ? variant : best;
    strewi_plan_add_fixture(plan, origin,
                            (Fixture){.reference = best->reference,
                                      .address = address_of_side(cell, side.direction),
                                      .cell = side.cell,
                                      .transform = strewi_plan_side_transform(plan, side.cell, side.direction)});
    return best->reference.entity;
}

static Side side_behind(const Plan *plan, Side side) {
    return (Side){plan_beside(plan, side.cell, side.direction), opposite(side.direction)};
}

/* The door is that of the room being entered, if it has one, and faces whoever comes from the older room. */
static void hang_door(const Finisher *finisher, const Joint *joint, uint64_t names) {
    const Plan *plan = finisher->plan;
    if (plan->doors && plan->doors[joint->side.cell] >> joint->side.direction & 1)
        return;
    const Fitting *fitting = fitting_by_name(finisher->layout, finisher->fitting_names, names, true);
    for (int i = 1; i >= 0; i--)
        fitting =
            joint->sockets[i] && has_pool(&joint->sockets[i]->fitting, true) ? &joint->sockets[i]->fitting : fitting;
    uint64_t bits =
        hash_join(finisher->channel, side_hash(layout_cell(&plan->grid, joint->side.cell), joint->side.direction));
    if (joint->pool && joint->pool->count)
        place_from(finisher, joint->pool, side_behind(plan, joint->side), ORIGIN_SOCKET_DOORS);
    else if (fitting && unit_of(bits) < fitting->chance)
        place_from(finisher, &fitting->door, side_behind(plan, joint->side), ORIGIN_SOCKET_DOORS);
}

/* A plug that is finished on both sides serves both cells, so no second plug or wall shares its place. One that
 * the agent could slip past leaves the side to the wall rules. */
static void plug(const Finisher *finisher, const Joint *joint) {
    Plan *plan = finisher->plan;
    const Side sides[2] = {joint->side, side_behind(plan, joint->side)};
    for (int i = 0; i < 2 && joint->sockets[i]; i++) {
        const Socket *socket = joint->sockets[i];
        const Fitting *fitting = has_pool(&socket->fitting, false)
                                     ? &socket->fitting
                                     : fitting_by_name(finisher->layout, finisher->fitting_names, socket->names, false);
        const Pool *pool = joint->pool && joint->pool->count ? joint->pool : fitting ? &fitting->plug : NULL;
        if (!pool)
            continue;
        const Entity *entity = &plan->ruleset->entities[place_from(finisher, pool, sides[i], ORIGIN_PLUGS)];
        bool fills = entity->level.size.x >= plan->grid.cell - 2 * plan->ruleset->agent.radius;
        for (int j = 0; j < 2 && fills; j++)
            if ((j == i || entity->sides == 2) && sides[j].cell >= 0)
                PLAN_NEEDS(plan, plugged)[sides[j].cell] |= (uint8_t)(1 << sides[j].direction);
        if (entity->sides == 2)
            return;
    }
}

bool strewi_assembly_finish(Plan *plan, const Layout *layout) {
    const PrefabLayout *settings = (const PrefabLayout *)layout;
    Finisher finisher = {
        plan, settings, ALLOCATE(plan->arena, uint64_t, settings->fittings.count), plan_channel(plan, "sockets"), {0}};
    for (int i = 0; i < settings->fittings.count; i++)
        for (int name = 0; name < settings->socket_names.count; name++)
            if (strcmp(settings->fittings.items[i].json->key, settings->socket_names.items[name]) == 0)
                finisher.fitting_names[i] = (uint64_t)1 << name;
    /* It has the same sides, and each gets its new value below. */
    plan->socket_sides = plan->assembly->joints_by_side;
    for (int i = 0; i < plan->assembly->joints.count; i++) {
        const Joint *joint = &plan->assembly->joints.items[i];
        bool open = plan->grid.cells[joint->side.cell] >> joint->side.direction & 1;
        uint64_t own = joint->sockets[0]->names, other = joint->sockets[1] ? joint->sockets[1]->names : 0;
        uint64_t names = open && own & other ? own & other : own | other;
        name_side(&finisher, joint, names);
        if (open)
            hang_door(&finisher, joint, names);
        else
            plug(&finisher, joint);
    }
    strewi_assembly_add_margin(plan, &settings->margin);
    return true;
}

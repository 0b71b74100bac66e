/* Doors in the sockets that are open, and plugs in those that are closed. */
#include "lib/plan/prefab/assembly.h"

/* The socket names that one of the layout's fittings is for. */
typedef struct {
    uint64_t names; /* 0 for "*" */
    bool is_directed;
} FittingKey;

typedef struct {
    Plan *plan;
    const PrefabLayout *layout;
    FittingKey *keys;
    uint64_t channel;
    Table name_lists;
    ARRAY(uint64_t) listed_names; /* of each of the plan's lists */
} Finisher;

static bool has_pool(const Fitting *fitting, bool open) {
    return (open ? fitting->door : fitting->plug).count > 0;
}

/* The layout's fitting for a joint's names, or NULL. One for a direction goes first, and that of the socket `own`
 * before the other's; then the first name in sorted order; then "*", which is for sides, as its pieces are upright. */
static const Fitting *fitting_by_name(const Finisher *finisher, const Socket *own, uint64_t names, bool open) {
    const Fitting *best = NULL;
    for (int i = 0, best_rank = 0; i < finisher->layout->fittings.count; i++) {
        const FittingKey *key = &finisher->keys[i];
        int rank = !key->names             ? own->direction < UP
                   : !(key->names & names) ? 0
                                           : 2 + key->is_directed + (key->is_directed && key->names & own->names);
        if (rank > best_rank && has_pool(&finisher->layout->fittings.items[i], open)) {
            best = &finisher->layout->fittings.items[i];
            best_rank = rank;
        }
    }
    return best;
}

static void add_name(Arena *arena, Names *list, const char *name) {
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->items[i], name) == 0)
            return;
    PUSH(arena, *list, name);
}

/* Returns the index of a list among the plan's. A directed name is in it with and without its direction. */
static int list_names(Finisher *finisher, const char *state, uint64_t names) {
    Plan *plan = finisher->plan;
    uint64_t hash = hash_join(state ? hash_name(state) : 0, names);
    int index = table_get(&finisher->name_lists, hash);
    if (index >= 0)
        return index;
    Names list = {0};
    for (int i = 0; i < finisher->layout->socket_names.count; i++)
        if (names >> i & 1) {
            const char *text = finisher->layout->socket_names.items[i].text;
            add_name(plan->arena, &list, strewi_socket_stem(plan->arena, text));
            add_name(plan->arena, &list, text);
        }
    if (state)
        PUSH(plan->arena, list, state);
    strewi_table_set(plan->arena, &finisher->name_lists, hash, plan->socket_names.count);
    PUSH(plan->arena, plan->socket_names, list);
    PUSH(plan->arena, finisher->listed_names, names);
    return plan->socket_names.count - 1;
}

static Doorway doorway_of(const Joint *joint) {
    return (Doorway){joint->side.cell, joint->side.direction, joint->sockets[0]->width};
}

/* Sockets of different widths may share a side, which then has the names of both. */
static void name_sides(Finisher *finisher, const Joint *joint, uint64_t names) {
    Plan *plan = finisher->plan;
    const Doorway doorway = doorway_of(joint);
    for (int i = 0; i < doorway.width; i++) {
        uint64_t hash = side_hash(layout_cell(&plan->grid, doorway_cell(plan, doorway, i)), doorway.direction);
        int earlier = doorway.width > 1 && finisher->listed_names.count ? table_get(&plan->socket_sides, hash) : -1;
        strewi_table_set(
            plan->arena, &plan->socket_sides, hash,
            list_names(finisher, joint->state, names | (earlier < 0 ? 0 : finisher->listed_names.items[earlier])));
    }
}

static uint64_t doorway_hash(const Plan *plan, Doorway doorway) {
    return side_hash(layout_cell(&plan->grid, doorway.cell), doorway.direction);
}

static Reference draw_from(const Finisher *finisher, const Pool *pool, Doorway doorway) {
    uint64_t bits = draw_bits(finisher->channel, doorway_hash(finisher->plan, doorway));
    const Variant *best = pool->items;
    for (const Variant *variant = best + 1; variant < pool->items + pool->count; variant++)
        best = prefab_score(variant, bits) < prefab_score(best, bits) ? variant : best;
    return best->reference;
}

/* What lies in a ceiling or a floor has its pivot at the level of the upper floor, and its front away from the side
 * that the way climbs towards. */
static Transform hatch_transform(const Plan *plan, const Joint *joint, Doorway doorway) {
    Point position = layout_position(&plan->grid, doorway.cell);
    position.y += doorway.direction == UP ? plan->grid.height : 0;
    return transform_at(position, turns_to_face(opposite(joint->climbs_towards)));
}

static void place(Plan *plan, const Joint *joint, Doorway doorway, Origin origin, Fixture fixture) {
    fixture.address = address_of_side(layout_cell(&plan->grid, doorway.cell), doorway.direction);
    fixture.cell = doorway.cell;
    fixture.transform =
        doorway.direction >= UP ? hatch_transform(plan, joint, doorway) : strewi_plan_doorway_transform(plan, doorway);
    strewi_plan_add_fixture(plan, origin, fixture);
}

/* Its cell is -1 off the grid. */
static Doorway doorway_behind(const Plan *plan, Doorway doorway) {
    Cell cell = cell_beside(layout_cell(&plan->grid, doorway.cell), doorway.direction);
    return (Doorway){layout_index(&plan->grid, cell.x, cell.z, cell.tier), opposite_way(doorway.direction),
                     doorway.width};
}

static const Pool *state_pool(const Joint *joint) {
    return joint->pool && joint->pool->count && joint->side.direction < UP ? joint->pool : NULL;
}

/* The door is that of the room being entered, if it has one, and faces whoever comes from the older room. */
static void hang_door(const Finisher *finisher, const Joint *joint, uint64_t names) {
    Plan *plan = finisher->plan;
    if (plan->doors && plan->doors[joint->side.cell] >> joint->side.direction & 1)
        return;
    const Fitting *fitting = fitting_by_name(finisher, joint->sockets[0], names, true);
    for (int i = 1; i >= 0; i--)
        fitting =
            joint->sockets[i] && has_pool(&joint->sockets[i]->fitting, true) ? &joint->sockets[i]->fitting : fitting;
    const Doorway doorway = doorway_behind(plan, doorway_of(joint));
    const Pool *pool = state_pool(joint);
    if (!pool && fitting && unit_of(hash_join(finisher->channel, doorway_hash(plan, doorway))) < fitting->chance)
        pool = &fitting->door;
    if (pool)
        place(plan, joint, doorway, ORIGIN_SOCKET_DOORS,
              (Fixture){.reference = draw_from(finisher, pool, doorway),
                        .width = doorway.width > 1 ? doorway.width * plan->grid.cell : 0});
}

/* Whether a plug would stand in another, or in a way that has been opened through part of its socket. */
static bool is_obstructed(const Plan *plan, Doorway doorway) {
    for (int i = 0; i < doorway.width; i++) {
        int cell = doorway_cell(plan, doorway, i);
        if ((plan->grid.cells[cell] | (plan->plugged ? plan->plugged[cell] : 0)) >> doorway.direction & 1)
            return true;
    }
    return false;
}

static void mark_plugged(Plan *plan, Doorway doorway) {
    for (int i = 0; i < doorway.width && doorway.cell >= 0; i++)
        PLAN_NEEDS(plan, plugged)[doorway_cell(plan, doorway, i)] |= (uint8_t)(1 << doorway.direction);
}

/* A plug that is finished on both sides serves both cells, so no second plug or wall shares its place. One that
 * the agent could slip past, even in a single cell, leaves the side to the wall rules; any other is fitted to a wide
 * socket. One in a ceiling or a floor serves both too, and leaves the rules their tiles. */
static void plug(const Finisher *finisher, const Joint *joint) {
    Plan *plan = finisher->plan;
    const Doorway sides[2] = {doorway_of(joint), doorway_behind(plan, doorway_of(joint))};
    for (int i = 0; i < 2 && joint->sockets[i]; i++) {
        const Socket *socket = joint->sockets[i];
        const Fitting *fitting = has_pool(&socket->fitting, false)
                                     ? &socket->fitting
                                     : fitting_by_name(finisher, socket, socket->names, false);
        const Pool *pool = state_pool(joint) ? joint->pool : fitting ? &fitting->plug : NULL;
        if (!pool || is_obstructed(plan, sides[i]) || (plan->caves && plan->caves[sides[i].cell] & CAVE_REGION))
            continue;
        const Reference reference = draw_from(finisher, pool, sides[i]);
        const Entity *entity = &plan->ruleset->entities[reference.entity];
        bool fills =
            socket->direction < UP && entity->level.size.x >= plan->grid.cell - 2 * plan->ruleset->agent.radius;
        place(plan, joint, sides[i], ORIGIN_PLUGS,
              (Fixture){.reference = reference,
                        .width = fills && socket->width > 1 ? socket->width * plan->grid.cell : 0});
        for (int j = 0; j < 2 && fills; j++)
            if (j == i || entity->sides == 2)
                mark_plugged(plan, sides[j]);
        if (entity->sides == 2 || socket->direction >= UP)
            return;
    }
}

/* Those by which it is joined, if it is; else all of them. */
static uint64_t joint_names(const Plan *plan, const Joint *joint) {
    const Socket *own = joint->sockets[0], *other = joint->sockets[1];
    if (other && joint->joins && joint_is_open(plan, joint))
        return (own->names & other->mates) | (other->names & own->mates);
    return own->names | (other ? other->names : 0);
}

static void fit(const Finisher *finisher, const Joint *joint) {
    if (joint_is_open(finisher->plan, joint))
        hang_door(finisher, joint, joint_names(finisher->plan, joint));
    else
        plug(finisher, joint);
}

bool strewi_assembly_finish(Plan *plan, const Layout *layout) {
    const PrefabLayout *settings = (const PrefabLayout *)layout;
    const Assembly *assembly = plan->assembly;
    Finisher finisher = {plan, settings, ALLOCATE(plan->arena, FittingKey, settings->fittings.count),
                         .channel = plan_channel(plan, "sockets")};
    for (int i = 0; i < settings->fittings.count; i++) {
        const char *key = settings->fittings.items[i].json->key;
        finisher.keys[i] =
            (FittingKey){strewi_socket_names_called(plan->arena, settings, key), strewi_socket_is_directed(key)};
    }
    /* It has the sides of the narrow joints. Each gets its new value here, before a wide one can read it. */
    plan->socket_sides = assembly->joints_by_side;
    Integers wide = {0};
    for (int i = 0; i < assembly->joints.count; i++) {
        const Joint *joint = &assembly->joints.items[i];
        if (joint->sockets[0]->width > 1)
            PUSH(plan->arena, wide, i);
        else if (joint->sockets[0]->names)
            name_sides(&finisher, joint, joint_names(plan, joint));
    }
    /* Where plugs back on to each other, a wide one covers most. */
    for (int i = 0; i < wide.count; i++) {
        const Joint *joint = &assembly->joints.items[wide.items[i]];
        name_sides(&finisher, joint, joint_names(plan, joint));
        fit(&finisher, joint);
    }
    for (int i = 0; i < assembly->joints.count; i++)
        if (assembly->joints.items[i].sockets[0]->width == 1)
            fit(&finisher, &assembly->joints.items[i]);
    strewi_assembly_add_margin(plan, &settings->margin);
    return true;
}

/* A walk's settings, and choosing and turning a module for each of its spots. */
#include "lib/plan/walk/walk.h"

static const char *const role_names[] = {"start", "normal", "passage", "dead_end", NULL};
static const int role_exits[ROLE_COUNT] = {OPEN_NORTH, OPEN_SIDES, OPEN_NORTH | OPEN_SOUTH, OPEN_SOUTH};

#define AT(member) offsetof(Walk, member)
static const Field walk_fields[] = {
    {"cells", &strewi_pair_type, AT(cells), .help = "The size.", .fallback = "[5, 5]", .min = 1, .max = 8000,
     .unit = "modules"},
    {"tiers", &strewi_integer_type, AT(tiers), .help = "The most that it may span, by sockets in ceilings and floors.",
     .fallback = "64", .min = 1, .max = MAX_TIERS, .unit = "modules"},
    {"modules", &strewi_whole_range_type, AT(modules), .help = "How many, dead ends included and the start not.",
     .fallback = "8", .min = 1, .max = 1e6},
    {"dead_ends", &strewi_whole_range_type, AT(dead_ends),
     .help = "How many of them are added after the walk, each touching just one other.", .fallback = "2", .max = 1e6},
    {"start", &strewi_pool_type, AT(roles[ROLE_START]), .help = "Rooms for the start, modelled open to the north."},
    {"normal", &strewi_pool_type, AT(roles[ROLE_NORMAL]), .help = "Rooms with four exits."},
    {"passage", &strewi_pool_type, AT(roles[ROLE_PASSAGE]),
     .help = "Rooms between two opposite neighbours, modelled open north and south. By default the normal ones."},
    {"dead_end", &strewi_pool_type, AT(roles[ROLE_DEAD_END]),
     .help = "Rooms with one neighbour, modelled open to the south. By default the normal ones."},
};
static const Schema walk_schema = {"walk", sizeof(Walk), FIELDS(walk_fields), &strewi_prefab_layout_schema, NULL};

/* Lists the orientations in which the module has an exit for each link, and returns their count. */
static int find_orientations(const Prefab *module, int links, int *orientations) {
    int count = 0;
    for (int i = 0; i < module->orientation_count; i++)
        if (!(links & ~strewi_module_exits(module, module->orientations[i])))
            orientations[count++] = module->orientations[i];
    return count;
}

/* The winner among a role's modules that can be turned to meet these links, or NULL. */
static const Prefab *draw_module(const Walk *walk, Role role, int links, uint64_t bits) {
    const Variant *best = NULL;
    for (int i = 0, orientations[ORIENTATION_COUNT]; i < walk->roles[role].count; i++) {
        const Variant *variant = &walk->roles[role].items[i];
        if (find_orientations(walk->prefabs.prefabs[variant->reference.entity], links, orientations) &&
            (!best || prefab_score(variant, bits) < prefab_score(best, bits)))
            best = variant;
    }
    return best ? walk->prefabs.prefabs[best->reference.entity] : NULL;
}

static const Prefab *choose_module(const Walk *walk, bool is_start, int links, uint64_t bits) {
    const Prefab *module = draw_module(walk, is_start ? ROLE_START : role_of(links), links, bits);
    return module || is_start ? module : draw_module(walk, ROLE_NORMAL, links, bits);
}

static void check_counts(Reader *reader, Walk *walk) {
    const Json *json = walk->prefabs.layout.json;
    int room = (int)min_of((double)walk->cells[0] * (walk->cells[1] - 1) * walk->tiers, MAX_CELLS);
    if (!strewi_written(json, "dead_ends"))
        walk->dead_ends.min = walk->dead_ends.max = min_of(walk->dead_ends.max, floor(walk->modules.min / 2));
    if (walk->modules.min > room)
        strewi_error(reader->diagnostics,
                     strewi_location_of(json, strewi_written(json, "modules") ? "modules" : "cells"),
                     "%d module%s not fit: above the start's row, %d by %d cells%s hold %d; %smake \"cells\" larger",
                     (int)walk->modules.min, walk->modules.min > 1 ? "s do" : " does", walk->cells[0], walk->cells[1],
                     walk->tiers > 1 ? strewi_format(reader->arena, " on %d tiers", walk->tiers) : "", room,
                     fewer_or(walk->modules.min));
    else if (walk->dead_ends.min >= walk->modules.min)
        strewi_error(reader->diagnostics, strewi_location_of(json, "dead_ends"),
                     "\"modules\" counts the dead ends too, and they need a module to touch; make this less than %d",
                     (int)walk->modules.min);
    walk->modules.max = min_of(walk->modules.max, room);
}

static void add_implied_rooms(Reader *reader, Walk *walk) {
    const Json *json = walk->prefabs.layout.json;
    for (int role = 0; role < ROLE_COUNT; role++) {
        Reference reference;
        bool falls_back = role > ROLE_NORMAL && strewi_written(json, role_names[ROLE_NORMAL]);
        if (!walk->roles[role].count && !falls_back &&
            strewi_reference_parse(reader, strewi_format(reader->arena, IMPLIED_ROOM_FORMAT, role_names[role]),
                                   json->key_location, &reference))
            PUSH(reader->arena, walk->roles[role], (Variant){reference, .inverse_weight = 1});
    }
}

static void check_exits(Reader *reader, const Walk *walk) {
    const Json *json = walk->prefabs.layout.json;
    if (!choose_module(walk, true, OPEN_NORTH, 0))
        strewi_error(reader->diagnostics, strewi_location_of(json, "start"),
                     "the start cannot be turned to open north; check its \"sockets\" and \"turns\"");
    if (walk->follows_sockets)
        strewi_walk_check_mates(reader, walk);
    else if (!choose_module(walk, false, OPEN_SIDES, 0))
        strewi_error(reader->diagnostics, strewi_location_of(json, "normal"),
                     "a module may have four neighbours, and none of these has four exits; add one that has");
}

static bool has_only_plain_sockets(const PrefabLayout *layout) {
    for (int i = 0; i < layout->socket_names.count; i++) {
        const SocketName *name = &layout->socket_names.items[i];
        if (name->width > 1 || name->climb || strewi_socket_is_directed(name->text))
            return false;
    }
    return true;
}

static void check_tiers(Reader *reader, Walk *walk) {
    const bool climbs = strewi_prefab_layout_climbs(&walk->prefabs);
    if (!climbs)
        strewi_refuse_field(reader, walk->prefabs.layout.json, "tiers", "without a socket that ends in /U or /D");
    walk->tiers = climbs ? min_int(walk->tiers, MAX_TIERS / walk->prefabs.module_tiers) : 1;
}

static void check_walk(Reader *reader, Layout *layout) {
    /* A room with several roles has the exits of the one that needs most. */
    static const Role order[ROLE_COUNT] = {ROLE_NORMAL, ROLE_PASSAGE, ROLE_DEAD_END, ROLE_START};
    Walk *walk = (Walk *)layout;
    add_implied_rooms(reader, walk);
    for (int role = 0; role < ROLE_COUNT; role++)
        for (int i = 0; i < walk->roles[role].count; i++)
            strewi_module_measure(reader, &walk->prefabs, walk->roles[role].items[i].reference);
    bool sound = true;
    for (const Role *role = order; role < order + ROLE_COUNT; role++)
        for (int i = 0; i < walk->roles[*role].count; i++)
            sound &= strewi_module_get(reader, &walk->prefabs, walk->roles[*role].items[i].reference,
                                       role_exits[*role]) != NULL;
    if (!sound)
        return;
    walk->follows_sockets = !has_only_plain_sockets(&walk->prefabs);
    check_tiers(reader, walk);
    check_counts(reader, walk);
    check_exits(reader, walk);
    strewi_prefab_layout_check(reader, &walk->prefabs);
}

static void add_module(Plan *plan, const Walk *walk, const Trail *trail, int spot) {
    int x = spot % trail->width, z = spot / trail->width, links = 0, orientations[ORIENTATION_COUNT] = {0};
    for (int direction = 0; direction < 4; direction++)
        links |= (strewi_trail_neighbour(trail, spot, direction) >= 0) << direction;
    uint64_t bits = hash_pair(plan_channel(plan, "module"), x, z);
    const Prefab *module = choose_module(walk, spot == trail->laid.items[0], links, bits);
    int count = find_orientations(module, links, orientations);
    Piece piece = module_piece(&walk->prefabs, module, orientations[index_of(bits, count)], (Cell){x, z, 0});
    strewi_assembly_add(plan, &piece);
}

/* All modules that touch are linked, whatever their sockets are called. */
static bool lay_along_trail(Plan *plan, const Walk *walk) {
    Trail trail;
    if (!strewi_module_grid(plan, &walk->prefabs, walk->cells, 1) || !strewi_trail_lay(plan, walk, &trail))
        return false;
    for (int i = 0; i < trail.laid.count; i++)
        add_module(plan, walk, &trail, trail.laid.items[i]);
    for (int i = 0; i < plan->assembly->joints.count; i++) {
        const Joint *joint = &plan->assembly->joints.items[i];
        if (joint->sockets[1])
            strewi_assembly_open(plan, joint);
    }
    return true;
}

static bool build_walk(Plan *plan, const Layout *layout) {
    const Walk *walk = (const Walk *)layout;
    plan->exits_in_middle = true;
    return walk->follows_sockets ? strewi_walk_follow_sockets(plan, walk) : lay_along_trail(plan, walk);
}

const LayoutType strewi_walk_layout = {"walk",
                                       "Equal modules, laid by a random walk and linked wherever they touch.",
                                       &walk_schema,
                                       check_walk,
                                       build_walk,
                                       strewi_assembly_finish,
                                       .implied_rooms = role_names};

/* From a room entity to a prefab. */
#include "lib/plan/prefab/module.h"

#include <stdlib.h>

static const Field margin_fields[] = {
    {"cells", &strewi_integer_type, offsetof(Margin, cells), .help = "Its width. A bare value means this.", .max = 256},
    {"zone", &strewi_reference_type, offsetof(Margin, zone),
     .help = "A zone that its cells are in, for rules to filter by."},
};
static const Schema margin_schema = {"margin", sizeof(Margin), FIELDS(margin_fields), .shorthand = "cells"};

static const Field layout_fields[] = {
    {"margin", &strewi_object_type, offsetof(PrefabLayout, margin),
     .help = "Open cells round the rooms on the start's tier, which move the boundary outwards.",
     .detail = &margin_schema},
    {"sockets", &strewi_map_type, offsetof(PrefabLayout, fittings),
     .help = "By socket name, or `*` for all: the doors and plugs of sockets that have none of their own.",
     .detail = &strewi_fitting_schema},
};
const Schema strewi_prefab_layout_schema = {"prefab layout", sizeof(PrefabLayout), FIELDS(layout_fields),
                                            &strewi_layout_schema, NULL};

void strewi_prefab_list_pool(Reader *reader, PrefabLayout *layout, const Pool *pool, bool closed) {
    for (int i = 0; i < pool->count; i++)
        if (closed)
            PUSH(reader->arena, layout->layout.plugs, pool->items[i].reference);
        else
            PUSH(reader->arena, layout->layout.doors, pool->items[i].reference);
}

void strewi_prefab_list_fitting(Reader *reader, PrefabLayout *layout, const Fitting *fitting) {
    strewi_prefab_list_pool(reader, layout, &fitting->door, false);
    strewi_prefab_list_pool(reader, layout, &fitting->plug, true);
    if (strewi_written(fitting->json, "chance") && !strewi_written(fitting->json, "door"))
        strewi_error(reader->diagnostics, strewi_location_of(fitting->json, "chance"),
                     "this is the chance of a \"door\", and there is none here; add one");
}

void strewi_prefab_check_zone(Reader *reader, Reference zone) {
    if (zone.given && reader->ruleset->entities[zone.entity].zone < 0)
        strewi_error(reader->diagnostics, zone.location, "\"%s\" is not a zone; give it \"kind\": \"zone\"",
                     reader->ruleset->entities[zone.entity].level.name);
}

/* A room that is nothing but its variants joins as the first of them does. */
static const Entity *model_of(const Entity *entities, const Entity *entity) {
    while (entity->always_draws && !entity->prefab.sockets.count)
        entity = &entities[entity->variants.items[0].reference.entity];
    return entity;
}

/* Only one of a room and its variants says how it joins, and the others may merely repeat that. */
static void check_room_fields(Reader *reader, const PrefabLayout *layout, int room) {
    static const char *const fields[] = {"sockets", "markers", "stairs", "turns", "mirror"};
    const Entity *entities = reader->ruleset->entities, *model = model_of(entities, &entities[room]);
    for (int i = -1; i < entities[room].variants.count; i++) {
        int other = i < 0 ? room : entities[room].variants.items[i].reference.entity;
        for (int j = 0; j < COUNT_OF(fields) && (i < 0 || !layout->prefabs[other]); j++) {
            const Json *own = strewi_written(entities[other].json, fields[j]),
                       *used = strewi_written(model->json, fields[j]);
            if (own && (!used || strewi_json_hash(own) != strewi_json_hash(used)))
                strewi_refuse_room_field(reader, &layout->layout, other, fields[j],
                                         strewi_format(reader->arena,
                                                       "here, as every look of room \"%s\" takes it from \"%s\"",
                                                       entities[room].level.name, model->level.name));
        }
    }
    if (!layout->module_size || model->prefab.sockets.count)
        strewi_refuse_room_field(reader, &layout->layout, room, "open", "in a room that joins by its \"sockets\"");
}

void strewi_prefab_layout_check(Reader *reader, PrefabLayout *layout) {
    strewi_refuse_buildings(reader, &layout->layout);
    if (!strewi_written(layout->margin.json, "cells"))
        strewi_refuse_field(reader, layout->margin.json, "zone", "in a margin without \"cells\"");
    for (int i = 0; layout->prefabs && i < reader->ruleset->entity_count; i++)
        if (layout->prefabs[i])
            check_room_fields(reader, layout, i);
    strewi_prefab_check_zone(reader, layout->margin.zone);
    for (int i = 0; i < layout->fittings.count; i++) {
        const Json *json = layout->fittings.items[i].json;
        strewi_prefab_list_fitting(reader, layout, &layout->fittings.items[i]);
        if (strcmp(json->key, "*") != 0 && !strewi_socket_names_called(reader->arena, layout, json->key))
            strewi_error(
                reader->diagnostics, json->key_location, "no room of the layout has a socket \"%s\"; use %s", json->key,
                layout->given_names ? strewi_socket_names_text(reader->arena, layout, layout->given_names) : "\"*\"");
    }
    strewi_prefab_check_mates(reader, layout);
}

void strewi_prefab_add_marker(PrefabReader *reading, PrefabMarker marker, const char *name, Location location) {
    Reader *reader = reading->reader;
    const Grid *grid = &reader->ruleset->grid;
    const Footprint *footprint = &reading->prefab->footprint;
    /* A marker on the room's outline, or sunk a little into its floor, is still inside. */
    const double slack = 0.01;
    double x = marker.offset.x / grid->cell + footprint->width / 2.0,
           z = marker.offset.z / grid->cell + footprint->depth / 2.0;
    int tier = min_int(floor_to_int(marker.offset.y / grid->height + 0.1), footprint->tiers - 1);
    for (int i = 0; i < 4; i++) {
        marker.cell = (Cell){floor_to_int(i & 1 ? x - slack : x + slack), floor_to_int(i & 2 ? z - slack : z + slack),
                             max_int(tier, 0)};
        if (!prefab_has(reading->prefab, marker.cell))
            continue;
        uint64_t hash = hash_join(hash_name(marker.type), hash_name(name));
        int occurrence = table_get(&reading->marker_ids, hash) + 1;
        strewi_table_set(reader->arena, &reading->marker_ids, hash, occurrence);
        marker.id = hash_join(hash, (uint64_t)occurrence);
        PUSH(reader->arena, reading->prefab->markers, marker);
        PUSH(reader->arena, reading->layout->layout.marker_types, marker.type);
        return;
    }
    strewi_error(
        reader->diagnostics, location,
        "a \"%s\" marker at [%s, %s, %s] is outside room \"%s\", whose pivot is the middle of its %d by %d cells",
        marker.type, NUMBER_TEXT(marker.offset.x), NUMBER_TEXT(marker.offset.y), NUMBER_TEXT(marker.offset.z),
        reading->prefab->name, footprint->width, footprint->depth);
}

static void read_written_marker(PrefabReader *reading, const WrittenMarker *written) {
    const Grid *grid = &reading->reader->ruleset->grid;
    const Footprint *footprint = &reading->prefab->footprint;
    PrefabMarker marker = {written->type, .offset = written->at.offset, .rotation = quaternion_from_yaw(written->yaw)};
    Address cell = written->at.cell.address;
    if (written->at.is_cell)
        marker.offset =
            vector((float)((cell.x + 0.5 - footprint->width / 2.0) * grid->cell), (float)(cell.tier * grid->height),
                   (float)((cell.z + 0.5 - footprint->depth / 2.0) * grid->cell));
    strewi_prefab_add_marker(reading, marker, written->name ? written->name : "", written->json->location);
}

static void read_written_socket(PrefabReader *reading, const WrittenSocket *written) {
    const Footprint *footprint = &reading->prefab->footprint;
    WrittenAddress side;
    if (strewi_socket_read_side(reading->reader, written, footprint->width * footprint->depth == 1, &side))
        strewi_prefab_add_socket(reading, written, (Cell){side.address.x, side.address.z, side.address.tier},
                                 side.address.side, side.location);
}

static void add_module_sockets(PrefabReader *reading, int exits, Location location) {
    const char *name = "door";
    const int size = reading->layout->module_size;
    const WrittenSocket socket = {.names = {&name, 1, 1}, .width = 2 - size % 2};
    for (int direction = 0; direction < 4; direction++)
        if (exits >> direction & 1)
            strewi_prefab_add_socket(reading, &socket, module_door_cell(size, socket.width, direction), direction,
                                     location);
}

/* Without "cells", a module is as large as the others, and any other room as large as what it shows. */
static bool derive_footprint(PrefabReader *reading, const Entity *entity, Location location) {
    Reader *reader = reading->reader;
    Footprint *footprint = &reading->prefab->footprint;
    *footprint = entity->cells;
    if (footprint->cells)
        return true;
    int size = reading->layout->module_size;
    double cell = reader->ruleset->grid.cell;
    *footprint = (Footprint){size ? size : floor_to_int(entity->level.size.x / cell + 0.5),
                             size ? size : floor_to_int(entity->level.size.z / cell + 0.5), 1, NULL};
    if (min_int(footprint->width, footprint->depth) < 1 ||
        max_int(footprint->width, footprint->depth) > LARGEST_FOOTPRINT)
        return strewi_error(reader->diagnostics, location, "room \"%s\" needs \"cells\", as in [3, 2]",
                            entity->level.name);
    int count = footprint->width * footprint->depth;
    footprint->cells = memset(ALLOCATE(reader->arena, uint8_t, count), 1, (size_t)count);
    return true;
}

static int compare_sockets(const void *a, const void *b) {
    const Socket *first = a, *second = b;
    return first->cell.tier != second->cell.tier ? first->cell.tier - second->cell.tier
           : first->cell.z != second->cell.z     ? first->cell.z - second->cell.z
           : first->cell.x != second->cell.x     ? first->cell.x - second->cell.x
                                                 : first->direction - second->direction;
}

static void read_prefab(PrefabReader *reading, int exits, Location location) {
    const WrittenPrefab *written = &reading->entity->prefab;
    Prefab *prefab = reading->prefab;
    if (!written->turns.is_square)
        strewi_error(
            reading->reader->diagnostics, written->turns.json->location,
            "on a square grid a room's sides lie on those of the cells, so it only turns by 0, 90, 180 or 270; "
            "for any yaw, put it in a layout of the type \"streets\"");
    for (int i = 0; i < written->sockets.count; i++)
        read_written_socket(reading, &written->sockets.items[i]);
    for (int i = 0; i < written->markers.count; i++)
        read_written_marker(reading, &written->markers.items[i]);
    strewi_prefab_read_nodes(reading);
    if (!prefab->sockets.count && reading->layout->module_size)
        add_module_sockets(reading, reading->entity->open >= 0 ? reading->entity->open : exits, location);
    if (prefab->sockets.count)
        qsort(prefab->sockets.items, (size_t)prefab->sockets.count, sizeof(Socket), compare_sockets);
    strewi_prefab_turn_ladders(prefab);
    for (int orientation = 0; orientation < (written->mirror ? ORIENTATION_COUNT : ORIENTATION_MIRRORED); orientation++)
        if (written->turns.quarters >> (orientation & 3) & 1)
            prefab->orientations[prefab->orientation_count++] = orientation;
}

const Prefab *strewi_prefab_get(Reader *reader, PrefabLayout *layout, Reference reference, int exits) {
    const Ruleset *ruleset = reader->ruleset;
    /* A prefab rests on its entity's links, which an error may have left in a cycle. */
    if (!reference.given || !reader->entities_sound)
        return NULL;
    if (!layout->prefabs)
        layout->prefabs = ALLOCATE(reader->arena, const Prefab *, ruleset->entity_count);
    if (layout->prefabs[reference.entity])
        return layout->prefabs[reference.entity];
    int errors = reader->diagnostics->error_count;
    const Entity *entity = &ruleset->entities[reference.entity];
    Prefab *prefab = ALLOCATE(reader->arena, Prefab, 1);
    *prefab = (Prefab){.entity = reference.entity, .name = entity->level.name};
    PrefabReader reading = {reader, layout, model_of(ruleset->entities, entity), prefab, {0}};
    if (derive_footprint(&reading, entity, reference.location))
        read_prefab(&reading, exits, reference.location);
    if (errors == reader->diagnostics->error_count)
        strewi_prefab_join_floors(&reading);
    if (errors != reader->diagnostics->error_count)
        return NULL;
    PUSH(reader->arena, layout->layout.rooms, reference);
    return layout->prefabs[reference.entity] = prefab;
}

#include "registry/ruleset.h"

#include <string.h>

static bool read_landmark(Reader *reader, const Field *field, const Json *json, void *value) {
    Landmark *landmark = value;
    const Field cell = {.name = field->name, .type = &strewi_cell_type};
    if (json->type != JSON_STRING)
        return strewi_reject(reader, field, json);
    landmark->cell.location = json->location;
    landmark->node = strewi_namespace_find(&reader->nodes, json->text);
    landmark->is_node = landmark->node >= 0;
    if (landmark->is_node)
        return landmark->given = true;
    if (reader->nodes.count && !strchr(json->text, ',') && strewi_namespace_find(&reader->entities, json->text) < 0)
        return strewi_node_require(reader, json->text, json->location) >= 0;
    landmark->given = strchr(json->text, ',') && strewi_namespace_find(&reader->entities, json->text) < 0
                          ? strewi_cell_type.read(reader, &cell, json, &landmark->cell)
                          : strewi_reference_parse(reader, json->text, json->location, &landmark->room);
    return landmark->given;
}
static const FieldType landmark_type = {"a cell such as \"3,4\", or a room's or node's name", "\"type\":\"string\"",
                                        read_landmark};

static bool read_entry(Reader *reader, const Field *field, const Json *json, void *value) {
    Landmark *entry = value;
    entry->cell.location = json->location;
    entry->is_random = json->type == JSON_STRING && strewi_same_word(json->text, "random") &&
                       strewi_namespace_find(&reader->entities, json->text) < 0 &&
                       strewi_namespace_find(&reader->nodes, json->text) < 0;
    return entry->is_random || read_landmark(reader, field, json, value);
}
static const FieldType entry_type = {"a cell such as \"3,4\", a room's or node's name, or \"random\"",
                                     "\"type\":\"string\"", read_entry};

#define AT(member) offsetof(WrittenBuilding, member)
static const Field building_fields[] = {
    {"storeys", &strewi_whole_range_type, AT(storeys), .help = "Items in its stack. A bare value means this.", .min = 1,
     .max = 1000},
    {"height", &strewi_range_type, AT(height), .help = "Of its stack.", .min = 0.001, .max = 1e4, .unit = "m"},
};
#undef AT
static const Schema building_schema = {"building", sizeof(WrittenBuilding), FIELDS(building_fields),
                                       .shorthand = "storeys"};

#define AT(member) offsetof(Layout, member)
static const Field layout_fields[] = {
    {"type", &strewi_text_type, AT(type), .help = "Which layout.", .required = true},
    {"seed", &strewi_seed_type, AT(seed),
     .help = "Keeps the plan, with its rooms and locks, whatever the level's seed is."},
    {"entry", &entry_type, AT(entry),
     .help = "By default where a start is placed, or else the first open cell in reading order."},
    {"exit", &landmark_type, AT(exit), .help = "By default the place farthest from the entry before loops open."},
    {"lot", &strewi_pair_type, AT(lot), .help = "Splits blocks into buildings at most this large.", .min = 1,
     .max = 1e6, .unit = "cells"},
    {"outside", &strewi_boolean_type, AT(outside),
     .help = "Buildings also get walls towards empty space and the map's edge."},
    {"buildings", &strewi_map_type, AT(buildings),
     .help = "Heights for single buildings, each named by one of its cells or by its letter on the map.",
     .detail = &building_schema},
    {"flatten", &strewi_number_type, AT(flatten), .max = 1e4, .unit = "m",
     .help = "Cuts and fills the terrain to the cells or the streets, and blends it back over this distance."},
    {"grade", &strewi_number_type, AT(grade), .help = "The steepest that flattened streets run.", .min = 0.1, .max = 60,
     .unit = "degrees"},
};
#undef AT
const Schema strewi_layout_schema = {"layout", sizeof(Layout), FIELDS(layout_fields), .base = NULL};

#define AT(member) offsetof(RoomDemand, member)
static const Field room_fields[] = {
    {"count", &strewi_whole_range_type, AT(count), .help = "How many, `at` included. A bare value means this.",
     .fallback = "1", .max = 1e6},
    {"steps", &strewi_whole_range_type, AT(steps), .help = "Its distance from the entry.",
     .fallback = "[0, 1000000000]", .max = 1e9},
    {"at", &strewi_cells_type, AT(at), .help = "The north-west cell of each that is placed by hand."},
};
const Schema strewi_room_demand_schema = {"room", sizeof(RoomDemand), FIELDS(room_fields), .shorthand = "count"};

bool strewi_room_demand_link(Reader *reader, Layout *layout, RoomDemand *demand) {
    Reference reference;
    if (!strewi_reference_parse(reader, demand->json->key, demand->json->key_location, &reference))
        return false;
    demand->entity = reference.entity;
    PUSH(reader->arena, layout->rooms, reference);
    if (!strewi_written(demand->json, "count") && demand->at.count)
        demand->count = (Range){demand->at.count, demand->at.count};
    if (demand->count.max < demand->at.count)
        return strewi_error(reader->diagnostics, strewi_location_of(demand->json, "count"),
                            "\"at\" places %d rooms, which is more than this count", demand->at.count);
    return true;
}

int strewi_node_require(Reader *reader, const char *name, Location location) {
    int node = strewi_namespace_find(&reader->nodes, name);
    Suggestion suggestion = {.misspelt = name};
    for (int i = 0; node < 0 && i < reader->nodes.count && reader->diagnostics->error_count < 200; i++)
        strewi_suggestion_offer(&suggestion, reader->nodes.items[i]->key);
    if (node < 0)
        strewi_error(reader->diagnostics, location, "there is no node \"%s\"%s", name,
                     suggestion.best       ? strewi_suggestion_text(reader->arena, &suggestion)
                     : reader->nodes.count ? "; add it to the layout's \"nodes\""
                                           : "; only a layout of the type \"flow\" has nodes");
    return node;
}

/* The nodes on either side of a hyphen, each -1 if there is none of that name. */
static bool split_at(Arena *arena, const Layout *layout, const char *text, const char *hyphen, int *nodes) {
    nodes[0] = strewi_namespace_find(&layout->nodes, strewi_format(arena, "%.*s", (int)(hyphen - text), text));
    nodes[1] = strewi_namespace_find(&layout->nodes, hyphen + 1);
    return nodes[0] >= 0 && nodes[1] >= 0;
}

bool strewi_link_require(Reader *reader, const char *text, Location location, LinkName *name) {
    const Layout *layout = reader->ruleset->layout;
    if (!layout || !layout->nodes.count)
        return strewi_error(reader->diagnostics, location,
                            "there is no link \"%s\"; only a layout of the type \"flow\" has links", text);
    int found = 0, nodes[2];
    for (const char *hyphen = strchr(text, '-'); hyphen; hyphen = strchr(hyphen + 1, '-')) {
        int link = split_at(reader->arena, layout, text, hyphen, nodes)
                       ? table_get(&layout->link_indices, link_hash(nodes[0], nodes[1]))
                       : -1;
        if (link >= 0)
            *name = (LinkName){link, layout->links.items[link].nodes[0] != nodes[0]};
        found += link >= 0;
    }
    if (found)
        return found == 1 ||
               strewi_error(reader->diagnostics, location,
                            "\"%s\" could name %d links, as nodes' names hold hyphens; rename a node", text, found);
    Suggestion suggestion = {.misspelt = text};
    for (int i = 0; i < 2 * layout->links.count && reader->diagnostics->error_count < 200; i++) {
        const int *ends = layout->links.items[i / 2].nodes;
        strewi_suggestion_offer(&suggestion,
                                strewi_format(reader->arena, "%s-%s", layout->nodes.items[ends[i & 1]]->key,
                                              layout->nodes.items[ends[~i & 1]]->key));
    }
    return strewi_error(reader->diagnostics, location, "there is no link \"%s\"%s", text,
                        suggestion.best ? strewi_suggestion_text(reader->arena, &suggestion)
                                        : "; name two nodes that are neighbours in \"links\", as in \"gate-boss\"");
}

void strewi_refuse_field(Reader *reader, const Json *object, const char *field, const char *reason) {
    const Json *written = strewi_written(object, field);
    if (written)
        strewi_error(reader->diagnostics, written->key_location, "\"%s\" does nothing %s; remove it", field, reason);
}

void strewi_refuse_buildings(Reader *reader, const Layout *layout) {
    static const char *const fields[] = {"lot", "outside", "buildings"};
    for (int i = 0; i < COUNT_OF(fields); i++)
        strewi_refuse_field(reader, layout->json, fields[i], "in a layout without solid cells, which has no buildings");
}

void strewi_refuse_room_field(Reader *reader, const Layout *layout, int room, const char *field, const char *reason) {
    const Json *own = reader->entities.items[room], *written = strewi_written(own, field);
    if (written && written->key_location.source == strewi_location_of(layout->json, "type").source)
        strewi_refuse_field(reader, own, field, reason);
}

static void check_flatten(Reader *reader, const Layout *layout) {
    const Ruleset *ruleset = reader->ruleset;
    const Json *flatten = strewi_written(layout->json, "flatten");
    if (!flatten || !ruleset->layout_type->has_streets)
        strewi_refuse_field(reader, layout->json, "grade",
                            flatten ? "on a grid, which is level" : "without \"flatten\"");
    if (flatten && ruleset->terrain_count == 1)
        strewi_terrain_can_flatten(reader, only_terrain(ruleset), flatten->key_location);
    else if (reader->entities_sound)
        strewi_refuse_field(reader, layout->json, "flatten", "unless the ruleset has exactly one terrain");
}

static bool is_among(const Integers *entities, int entity) {
    for (int i = 0; i < entities->count; i++)
        if (entities->items[i] == entity)
            return true;
    return false;
}

static void check_plain_rooms(Reader *reader, const Layout *layout) {
    const bool has_streets = reader->ruleset->layout_type->has_streets;
    static const char *const fields[] = {"sockets", "markers", "stairs", "turns", "mirror"};
    const char *reason =
        strewi_format(reader->arena, "in a layout of the type \"%s\", whose rooms are not prefabs", layout->type);
    bool *seen = ALLOCATE(reader->arena, bool, reader->ruleset->entity_count);
    for (int i = 0; i < layout->rooms.count; i++) {
        int room = layout->rooms.items[i].entity;
        for (int j = 0; j < COUNT_OF(fields) && !seen[room]; j++)
            if (strcmp(fields[j], "turns") != 0 || !(has_streets || is_among(&layout->turned_rooms, room)))
                strewi_refuse_room_field(reader, layout, room, fields[j], reason);
        if (has_streets && !seen[room])
            strewi_refuse_room_field(reader, layout, room, "hollow", "among streets, whose rooms have no cells");
        seen[room] = true;
    }
}

static void imply_rule(Reader *reader, const Json *json, Origin origin, const Reference *bases, int count) {
    Rule *rule = NULL;
    for (int i = 0; i < count; i++) {
        const Entity *entity = &reader->ruleset->entities[bases[i].entity];
        if (origin == ORIGIN_ROOMS && !entity->appears && !entity->parts.count && !entity->variants.count)
            continue;
        rule = rule ? rule : strewi_rule_imply(reader, LAYOUT_RULE_NAME, json, origin, 0);
        Reference base = bases[i];
        base.varies |= origin == ORIGIN_ROOMS;
        PUSH(reader->arena, rule->bases, base);
    }
}

const LayoutType *strewi_layout_type(const LayoutType *const *types, const Json *json) {
    const Json *type = strewi_written(json, "type");
    for (; type && type->type == JSON_STRING && *types; types++)
        if (strewi_same_word((*types)->name, type->text))
            return *types;
    return NULL;
}

void strewi_layout_read(Reader *reader, const LayoutType *const *types, const Json *json) {
    Ruleset *ruleset = reader->ruleset;
    Names names = {0};
    for (int i = 0; types[i]; i++)
        PUSH(reader->arena, names, types[i]->name);
    PUSH(reader->arena, names, NULL);
    const Json *type = strewi_written(json, "type");
    if (!type || type->type != JSON_STRING) {
        strewi_error(reader->diagnostics, strewi_location_of(json, "type"), "a layout needs a \"type\": %s",
                     strewi_list_words(reader->arena, names.items));
        return;
    }
    int errors = reader->diagnostics->error_count;
    int index = strewi_read_word(reader, names.items, type->text, type->location, "type");
    if (index < 0)
        return;
    Layout *layout = strewi_allocate(reader->arena, 1, types[index]->schema->size);
    if (strewi_find_field(types[index]->schema, "nodes"))
        reader->nodes = strewi_namespace(reader->arena, "node", strewi_written(json, "nodes"));
    strewi_read_object(reader, types[index]->schema, json, layout);
    layout->nodes = reader->nodes;
    for (int i = 0; i < layout->buildings.count; i++) {
        WrittenBuilding *building = &layout->buildings.items[i];
        const Json *written = building->json;
        building->is_cell = strchr(written->key, ',') && written->key[1] &&
                            strewi_address_parse(reader, written->key, written->key_location, &building->cell);
        if (written->count != 1)
            strewi_error(reader->diagnostics, written->location, "give a building either \"storeys\" or \"height\"");
    }
    if (errors == reader->diagnostics->error_count)
        types[index]->check(reader, layout);
    if (!strewi_find_field(types[index]->schema, "sockets"))
        check_plain_rooms(reader, layout);
    check_flatten(reader, layout);
    ruleset->layout = layout;
    imply_rule(reader, json, ORIGIN_ROOMS, layout->rooms.items, layout->rooms.count);
    imply_rule(reader, json, ORIGIN_SOCKET_DOORS, layout->doors.items, layout->doors.count);
    imply_rule(reader, json, ORIGIN_PLUGS, layout->plugs.items, layout->plugs.count);
}

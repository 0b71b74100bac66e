#include "registry/entities/prefab.h"

#define AT(member) offsetof(Fitting, member)
static const Field fitting_fields[] = {
    {"door", &strewi_pool_type, AT(door), .help = "What stands in the socket when it is joined."},
    {"chance", &strewi_number_type, AT(chance), .help = "How likely a joined socket is to get its door.",
     .fallback = "1", .max = 1},
    {"plug", &strewi_pool_type, AT(plug), .help = "What closes the socket when it stays unused, in place of a wall."},
};
#undef AT
const Schema strewi_fitting_schema = {"fitting", sizeof(Fitting), FIELDS(fitting_fields), .base = NULL};

static bool read_names(Reader *reader, const Field *field, const Json *json, void *value) {
    if (!item_count(json))
        return strewi_reject(reader, field, json);
    for (int i = 0; i < item_count(json); i++) {
        const Json *name = item_at(json, i);
        if (name->type != JSON_STRING || !*name->text)
            return strewi_reject(reader, field, name);
        PUSH(reader->arena, *(Names *)value, name->text);
    }
    return true;
}
static const FieldType socket_names_type = {"a name or a list of them", "\"type\":[\"string\",\"array\"]", read_names};

static const char *const side_names[] = {"N", "E", "S", "W", NULL};

static const Field socket_fields[] = {
    {"name", &socket_names_type, offsetof(WrittenSocket, names),
     .help = "Two sockets join if they share a name. One that ends in `>` joins only the same name ending in `<`. A "
             "bare value means this.",
     .required = true},
    {"width", &strewi_integer_type, offsetof(WrittenSocket, width),
     .help = "It runs east or south from its side, and joins only one as wide.", .fallback = "1", .min = 1, .max = 256,
     .unit = "cells"},
    {"stair", &strewi_word_type, offsetof(WrittenSocket, stair),
     .help = "In a ceiling or floor: the side that a flight climbs towards. Without it, the way is a ladder.",
     .detail = side_names},
};
const Schema strewi_socket_schema = {"socket", sizeof(WrittenSocket), FIELDS(socket_fields), &strewi_fitting_schema,
                                     "name"};

bool strewi_socket_is_directed(const char *name) {
    size_t length = strlen(name);
    return length && (name[length - 1] == '>' || name[length - 1] == '<');
}

const char *strewi_socket_stem(Arena *arena, const char *name) {
    return strewi_socket_is_directed(name) ? strewi_copy(arena, name, strlen(name) - 1) : name;
}

const char *strewi_socket_mate(Arena *arena, const char *name) {
    if (!strewi_socket_is_directed(name))
        return name;
    return strewi_format(arena, "%s%c", strewi_socket_stem(arena, name), name[strlen(name) - 1] == '>' ? '<' : '>');
}

bool strewi_socket_read_side(Reader *reader, const WrittenSocket *socket, bool is_one_cell, WrittenAddress *side) {
    static const Field field = {.name = "sockets", .type = &strewi_way_type};
    const Json *json = socket->fitting.json;
    Json key = {.type = JSON_STRING, .text = json->key, .location = json->key_location};
    bool is_letter = strlen(key.text) == 1 && strchr("NESWUDneswud", *key.text);
    if (is_letter && !is_one_cell)
        return strewi_error(reader->diagnostics, key.location,
                            "only a piece of one cell may leave out the cell; name it, as in \"0,0/%s\"", key.text);
    key.text = is_letter ? strewi_format(reader->arena, "0,0/%s", key.text) : key.text;
    return strewi_way_type.read(reader, &field, &key, side);
}

static bool read_spot(Reader *reader, const Field *field, const Json *json, void *value) {
    struct MarkerSpot *spot = value;
    const Field cell = {.name = field->name, .type = &strewi_cell_type};
    spot->is_cell = json->type == JSON_STRING;
    return spot->is_cell ? strewi_cell_type.read(reader, &cell, json, &spot->cell)
                         : strewi_vector_type.read(reader, field, json, &spot->offset);
}
static const FieldType spot_type = {"a cell such as \"1,2\", or [x, y, z]",
                                    SCHEMA_EITHER(SCHEMA_TYPE("string"), SCHEMA_TUPLE(3, SCHEMA_NUMBER)), read_spot};

#define AT(member) offsetof(WrittenMarker, member)
static const Field marker_fields[] = {
    {"at", &spot_type, AT(at),
     .help = "The centre of one of the room's cells, or metres from its pivot. A bare value means this.", .min = -1e5,
     .max = 1e5, .required = true},
    {"yaw", &strewi_number_type, AT(yaw), .help = "Its turn within the room.", .unit = "degrees"},
    {"name", &strewi_text_type, AT(name), .help = "Keeps its keys when markers of its type are reordered."},
};
#undef AT
const Schema strewi_marker_schema = {"marker", sizeof(WrittenMarker), FIELDS(marker_fields), .shorthand = "at"};

static bool read_markers(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_OBJECT)
        return strewi_reject(reader, field, json);
    Namespace types = strewi_namespace(reader->arena, "", json);
    for (int i = 0; i < types.count; i++) {
        const Json *spots = types.items[i];
        bool one_offset = spots->type == JSON_ARRAY && spots->count && spots->items[0].type == JSON_NUMBER;
        for (int j = 0; j < (one_offset ? 1 : item_count(spots)); j++) {
            WrittenMarker marker;
            strewi_read_object(reader, &strewi_marker_schema, one_offset ? spots : item_at(spots, j), &marker);
            marker.type = spots->key;
            PUSH(reader->arena, *(WrittenMarkers *)value, marker);
        }
    }
    return true;
}
const FieldType strewi_markers_type = {"{type: a spot or a list of them}", SCHEMA_MAP(SCHEMA_SEVERAL(SCHEMA_OBJECT)),
                                       read_markers};

static bool read_turns(Reader *reader, const Field *field, const Json *json, void *value) {
    const bool is_any = json->type == JSON_STRING && strewi_same_word(json->text, "any");
    Turns turns = {json, is_any ? 15 : 0, !is_any};
    if (!item_count(json))
        return strewi_reject(reader, field, json);
    for (int i = 0; i < item_count(json) && !is_any; i++) {
        const Json *angle = item_at(json, i);
        if (angle->type != JSON_NUMBER || fabs(angle->number) > 1e9)
            return strewi_reject(reader, field, angle);
        int quarters = floor_to_int(angle->number / 90);
        turns.is_square &= quarters * 90.0 == angle->number;
        turns.quarters |= 1U << ((unsigned)quarters & 3);
    }
    *(Turns *)value = turns;
    return true;
}
const FieldType strewi_turns_type = {"a yaw, a list of them, or \"any\"",
                                     SCHEMA_EITHER(SCHEMA_SEVERAL(SCHEMA_NUMBER), SCHEMA_TYPE("string")), read_turns};

#include "registry/address.h"

#include "registry/ruleset.h"

#include <string.h>

/* The four directions, then the four diagonals. */
static const char *const direction_names[] = {"N", "E", "S", "W", "NE", "SE", "SW", "NW", NULL};

static bool take(const char **text, char expected) {
    *text += strspn(*text, " ");
    bool found = **text == expected;
    *text += found;
    return found;
}

static bool take_integer(const char **text, int min, int max, int32_t *value) {
    int sign = take(text, '-') ? -1 : 1, digits = 0, number = 0;
    for (; **text >= '0' && **text <= '9' && digits < 9; digits++)
        number = number * 10 + (*(*text)++ - '0');
    *value = sign * number;
    return digits && *value >= min && *value <= max;
}

static bool has_junctions_in(const Ruleset *ruleset) {
    return ruleset && ruleset->layout_type && ruleset->layout_type->has_streets;
}

static bool parse_cell(const char **text, bool has_junctions, Address *address) {
    int32_t tier = 0;
    if (!take_integer(text, -MAX_CELLS, MAX_CELLS, &address->x) || !take(text, ',') ||
        !take_integer(text, -MAX_CELLS, MAX_CELLS, &address->z) ||
        (take(text, ',') && !take_integer(text, 0, MAX_TIERS, &tier)))
        return false;
    address->tier = (uint8_t)tier;
    const char *after = *text;
    bool has_side = take(&after, '/');
    if (has_side && !has_junctions && strspn(after, "UDud") == 1) {
        address->kind = ADDRESS_SIDE;
        address->side = *after == 'U' || *after == 'u' ? UP : DOWN;
        *text = after + 1;
        return true;
    }
    size_t letters = has_side ? strspn(after, "NESWnesw") : 0;
    if (!letters)
        return true;
    int direction =
        letters > 2 ? -1 : strewi_find_word(direction_names, (char[3]){after[0], (char)(letters == 2 ? after[1] : 0)});
    *text = after + letters;
    if (direction > WEST) {
        address->kind = ADDRESS_CORNER;
        address->x += direction <= 5;
        address->z += direction == 5 || direction == 6;
    } else {
        address->kind = ADDRESS_SIDE;
        bool is_further = has_junctions && **text >= '2' && **text <= '4';
        address->side = (unsigned)((direction & 3) + (is_further ? 4 * (*(*text)++ - '1') : 0)) & 15U;
    }
    return direction >= 0;
}

bool strewi_address_parse(Reader *reader, const char *text, Location location, Address *address) {
    *address = (Address){.bay = ANY_INDEX, .storey = ANY_INDEX};
    const char *cursor = text;
    size_t length = strcspn(text, "/");
    bool valid;
    if (text[length] && !memchr(text, ',', length)) {
        address->kind = ADDRESS_SHAPE;
        address->x =
            strewi_namespace_require(reader, &reader->shapes, strewi_copy(reader->arena, text, length), location);
        if (address->x < 0)
            return false;
        cursor += length + 1;
        /* The two numbers of a chunk may be negative. */
        valid = take_integer(&cursor, -INT32_MAX, INT32_MAX, &address->z) && (address->z >= 0 || *cursor == '/');
    } else {
        valid = parse_cell(&cursor, reader->has_junctions, address);
    }
    int32_t storey = ANY_INDEX;
    if (valid && address->kind != ADDRESS_CORNER && take(&cursor, '/'))
        valid = take_integer(&cursor, address->kind == ADDRESS_SHAPE ? -INT32_MAX : 0, INT32_MAX, &address->bay);
    if (valid && take(&cursor, '/'))
        valid = take_integer(&cursor, 0, INT16_MAX, &storey);
    address->storey = (int16_t)storey;
    return (valid && cursor[strspn(cursor, " ")] == '\0') ||
           strewi_error(reader->diagnostics, location,
                        "\"%s\" is not an address; write a cell as 3,4, a side as 3,4/N, a corner as 3,4/NW, or a "
                        "shape's bay as tower/2/5",
                        text);
}

const char *strewi_address_text(Arena *arena, const Ruleset *ruleset, Address address) {
    const char *text;
    if (address.kind == ADDRESS_ANCHOR)
        return strewi_format(arena, "index %d", address.x);
    if (address.kind == ADDRESS_POINT)
        return "a scattered point";
    if (address.kind == ADDRESS_SHAPE)
        text = strewi_format(arena, "%s/%d", ruleset->shape_names[address.x], address.z);
    else if (address.tier)
        text = strewi_format(arena, "%d,%d,%d", address.x, address.z, address.tier);
    else
        text = strewi_format(arena, "%d,%d", address.x, address.z);
    if (address.kind == ADDRESS_SIDE && address.side >= UP && !has_junctions_in(ruleset))
        return strewi_format(arena, "%s/%s", text, address.side == UP ? "U" : "D");
    if (address.kind == ADDRESS_SIDE || address.kind == ADDRESS_CORNER)
        text = strewi_format(arena, "%s/%s", text,
                             address.kind == ADDRESS_SIDE ? direction_names[address.side & 3] : "NW");
    if (address.kind == ADDRESS_SIDE && address.side > WEST)
        text = strewi_format(arena, "%s%d", text, address.side / 4 + 1);
    if (address.bay != ANY_INDEX)
        text = strewi_format(arena, "%s/%d", text, address.bay);
    if (address.storey != ANY_INDEX && (address.bay != ANY_INDEX || address.kind == ADDRESS_CORNER))
        text = strewi_format(arena, "%s/%d", text, address.storey);
    return text;
}

int strewi_sides_parse(const char *text) {
    bool spaced = strpbrk(text, " ,") != NULL;
    int mask = 0;
    while (*(text += strspn(text, " ,"))) {
        size_t length = spaced ? strcspn(text, " ,") : 1;
        char word[3] = {text[0], (char)(length == 2 ? text[1] : 0)};
        int direction = length > 2 ? -1 : strewi_find_word(direction_names, word);
        if (direction < 0)
            return -1;
        mask |= 1 << direction;
        text += length;
    }
    return mask;
}

const char *strewi_sides_text(Arena *arena, int mask) {
    const char *text = "";
    for (int direction = 0; direction < 8; direction++)
        if (mask >> direction & 1)
            text = strewi_format(arena, "%s%s%s", text, *text && mask > 15 ? " " : "", direction_names[direction]);
    return text;
}

static bool read_one(Reader *reader, const Field *field, const Json *json, void *value) {
    const FieldType *type = field->type;
    Address address = {.bay = ANY_INDEX, .storey = ANY_INDEX, .kind = ADDRESS_ANCHOR};
    if (type == &strewi_addresses_type && json->type == JSON_NUMBER) {
        if (!strewi_integer_type.read(reader, field, json, &address.x))
            return false;
    } else if (json->type != JSON_STRING) {
        return strewi_reject(reader, field, json);
    } else if (!strewi_address_parse(reader, json->text, json->location, &address)) {
        return false;
    }
    int wanted = type == &strewi_cell_type || type == &strewi_cells_type ? ADDRESS_CELL : ADDRESS_SIDE;
    if (type != &strewi_addresses_type && (address.kind != wanted || address.bay != ANY_INDEX))
        return strewi_reject(reader, field, json);
    bool is_vertical = address.kind == ADDRESS_SIDE && address.side >= UP && !reader->has_junctions;
    if (is_vertical && type != &strewi_way_type)
        return strewi_error(reader->diagnostics, json->location,
                            "only a socket or a move can be in a ceiling or a floor; end this in /N, /E, /S or /W");
    *(WrittenAddress *)value = (WrittenAddress){address, json->location};
    return true;
}
const FieldType strewi_cell_type = {"a cell, as in \"3,4\"", "\"type\":\"string\"", read_one};
const FieldType strewi_side_type = {"a side, as in \"3,4/N\"", "\"type\":\"string\"", read_one};
const FieldType strewi_way_type = {"a side, as in \"3,4/N\" or \"3,4/U\"", "\"type\":\"string\"", read_one};

static bool read_list(Reader *reader, const Field *field, const Json *json, void *value) {
    for (int i = 0; i < item_count(json); i++) {
        WrittenAddress address;
        if (read_one(reader, field, item_at(json, i), &address))
            PUSH(reader->arena, *(Addresses *)value, address);
    }
    return true;
}
#define ONE_OR_LIST "\"type\":[\"array\",\"string\",\"integer\"]"
const FieldType strewi_addresses_type = {"a list of addresses or anchor indices", ONE_OR_LIST, read_list};
const FieldType strewi_cells_type = {"a list of cells, as in [\"3,4\"]", ONE_OR_LIST, read_list};
const FieldType strewi_sides_type = {"a list of sides, as in [\"3,4/N\"]", ONE_OR_LIST, read_list};

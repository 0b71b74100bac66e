#include "registry/rules/choice.h"

#include "base/hash.h"
#include "registry/ruleset.h"

const char *const strewi_topology_names[] = {"O",     "U",     "I",     "L",      "T",      "X",        "room",
                                             "outer", "inner", "end",   "side",   "center", "straight", "corner",
                                             "cap",   "left",  "right", "ladder", "other",  NULL};

bool strewi_reference_parse(Reader *reader, const char *text, Location location, Reference *reference) {
    size_t length = strlen(text);
    bool varies = length && text[length - 1] == '*';
    int entity = strewi_namespace_require(reader, &reader->entities, strewi_copy(reader->arena, text, length - varies),
                                          location);
    *reference = (Reference){entity >= 0, varies, entity, location};
    return reference->given;
}

static bool read_reference(Reader *reader, const Field *field, const Json *json, void *value) {
    return json->type == JSON_STRING ? strewi_reference_parse(reader, json->text, json->location, value)
                                     : strewi_reject(reader, field, json);
}
const FieldType strewi_reference_type = {"an entity's name", "\"type\":\"string\"", read_reference};

static void add_variant(Reader *reader, Pool *pool, const char *name, Location location, double weight,
                        const Formula *formula) {
    Reference reference;
    if (strewi_reference_parse(reader, name, location, &reference) && weight > 0)
        PUSH(reader->arena, *pool, (Variant){reference, hash_name(name), inverse_of_weight(weight), formula});
}

static bool read_pool(Reader *reader, const Field *field, const Json *json, void *value) {
    static const Field weight_field = {.name = "weight", .type = &strewi_number_type, .max = 1e9};
    int errors = reader->diagnostics->error_count;
    Namespace names = strewi_namespace(reader->arena, "", json);
    for (int i = 0; i < names.count; i++) {
        const Json *item = names.items[i];
        Formula *formula = NULL;
        double weight = 0;
        if (field->type == &strewi_weighed_pool_type)
            strewi_drawn_read(reader, &weight_field, &strewi_number_type, item, &weight, &formula);
        else
            strewi_number_type.read(reader, &weight_field, item, &weight);
        if (formula) {
            formula->name = strewi_format(reader->arena, "weight of %s", item->key);
            formula->limits.min = -INFINITY;
        }
        add_variant(reader, value, item->key, item->key_location, formula ? 1 : weight, formula);
    }
    for (int i = 0; json->type != JSON_OBJECT && i < item_count(json); i++) {
        const Json *item = item_at(json, i);
        if (item->type != JSON_STRING)
            return strewi_reject(reader, field, item);
        add_variant(reader, value, item->text, item->location, 1, NULL);
    }
    return ((Pool *)value)->count || errors != reader->diagnostics->error_count ||
           strewi_error(reader->diagnostics, json->location, "\"%s\" has nothing to draw; give a name a weight above 0",
                        field->name);
}
const FieldType strewi_pool_type = {"{name: weight}, or names of equal weight",
                                    "\"type\":[\"object\",\"array\",\"string\"]", read_pool};
const FieldType strewi_weighed_pool_type = {"{name: weight or formula}, or names of equal weight",
                                            "\"type\":[\"object\",\"array\",\"string\"]", read_pool};

static bool read_choice(Reader *reader, const Field *field, const Json *json, void *value) {
    Choice *choice = value;
    choice->location = json->location;
    if (json->type != JSON_OBJECT || !json->count)
        return read_reference(reader, field, json, &choice->reference);
    Namespace names = strewi_namespace(reader->arena, "", json);
    for (int i = 0; i < names.count; i++) {
        const Json *item = names.items[i];
        MapEntry entry = {.topology = TOPOLOGY_MASK,
                          .mask = strchr(item->key, ' ') ? strewi_sides_parse(item->key) : -1};
        if (entry.mask < 0)
            entry.topology = strewi_read_word(reader, strewi_topology_names, item->key, item->key_location, "topology");
        if (item->type != JSON_NULL)
            read_reference(reader, field, item, &entry.reference);
        if (entry.topology >= 0)
            PUSH(reader->arena, choice->map, entry);
    }
    return true;
}
const FieldType strewi_choice_type = {"an entity's name, or a map by topology", "\"type\":[\"string\",\"object\"]",
                                      read_choice};

Names strewi_marker_types(Reader *reader) {
    const Ruleset *ruleset = reader->ruleset;
    Names all = {0}, types = {0};
    for (int i = 0; ruleset->layout && i < ruleset->layout->marker_types.count; i++)
        PUSH(reader->arena, all, ruleset->layout->marker_types.items[i]);
    for (int i = 0; i < ruleset->entity_count; i++)
        for (int j = 0; j < ruleset->entities[i].prefab.markers.count; j++)
            PUSH(reader->arena, all, ruleset->entities[i].prefab.markers.items[j].type);
    Table seen = {0};
    for (int i = 0; i < all.count; i++)
        if (table_get(&seen, hash_name(all.items[i])) < 0) {
            strewi_table_set(reader->arena, &seen, hash_name(all.items[i]), i);
            PUSH(reader->arena, types, all.items[i]);
        }
    return types;
}

void strewi_marker_missed(Reader *reader, const char *type, Location location) {
    Names types = strewi_marker_types(reader);
    Suggestion suggestion = {.misspelt = type};
    for (int i = 0; i < types.count; i++)
        strewi_suggestion_offer(&suggestion, types.items[i]);
    PUSH(reader->arena, types, NULL);
    strewi_error(reader->diagnostics, location, "no room has a marker of type \"%s\"%s", type,
                 suggestion.best ? strewi_suggestion_text(reader->arena, &suggestion)
                 : types.items[0]
                     ? strewi_format(reader->arena, "; use %s", strewi_list_words(reader->arena, types.items))
                     : "; give one \"markers\"");
}

/* A type of marker may be called "corner" or "left". */
static bool is_by_marker(Reader *reader, const Json *map) {
    Names types = strewi_marker_types(reader);
    for (const Json *item = map->items; item < map->items + map->count; item++) {
        int topology = strewi_find_word(strewi_topology_names, item->key);
        if (topology < 0 && !(strchr(item->key, ' ') && strewi_sides_parse(item->key) >= 0))
            return true;
        for (int i = 0; i < types.count && topology != TOPOLOGY_OTHER; i++)
            if (strcmp(types.items[i], item->key) == 0)
                return true;
    }
    return false;
}

bool strewi_marker_choice_read(Reader *reader, const Field *field, const Json *json, Choice *choice) {
    if (json->type != JSON_OBJECT || !json->count || !is_by_marker(reader, json))
        return read_choice(reader, field, json, choice);
    *choice = (Choice){.by_marker = true, .location = json->location};
    Namespace names = strewi_namespace(reader->arena, "", json);
    for (int i = 0; i < names.count; i++) {
        const Json *item = names.items[i];
        MapEntry entry = {TOPOLOGY_OTHER, .marker = strewi_same_word(item->key, "other") ? NULL : item};
        if (item->type != JSON_NULL)
            read_reference(reader, field, item, &entry.reference);
        PUSH(reader->arena, choice->map, entry);
    }
    return true;
}

Patterns strewi_pattern_of(Reader *reader, Reference reference) {
    Pattern pattern = {ALLOCATE(reader->arena, PatternItem, 1), ALLOCATE(reader->arena, PatternBlock, 1), 1, 1};
    pattern.items[0] = (PatternItem){.name = reader->entities.items[reference.entity]->key,
                                     .varies = reference.varies,
                                     .location = reference.location,
                                     .entity = reference.entity};
    pattern.blocks[0] = (PatternBlock){.is_fill = true, .repeats = 1, .count = 1};
    Patterns patterns = {0};
    PUSH(reader->arena, patterns, pattern);
    PUSH(reader->arena, reader->patterns, (PatternUse){pattern, ALONG_RUN});
    return patterns;
}

static bool read_patterns(Reader *reader, const Field *field, const Json *json, void *value) {
    if (!item_count(json))
        return strewi_reject(reader, field, json);
    for (int i = 0; i < item_count(json); i++) {
        const Json *string = item_at(json, i);
        Pattern pattern;
        if (string->type != JSON_STRING)
            return strewi_reject(reader, field, string);
        if (!strewi_pattern_parse(reader->arena, reader->diagnostics, string, &pattern))
            continue;
        bool known = true;
        for (PatternItem *item = pattern.items; item < pattern.items + pattern.item_count; item++) {
            item->entity = strewi_namespace_require(reader, &reader->entities, item->name, item->location);
            known &= item->entity >= 0;
        }
        if (!known)
            continue;
        PUSH(reader->arena, *(Patterns *)value, pattern);
        PUSH(reader->arena, reader->patterns,
             (PatternUse){pattern, field->type == &strewi_stack_type ? UPRIGHT : ALONG_RUN});
    }
    return true;
}
#define STRING_OR_LIST "\"type\":[\"string\",\"array\"]"
const FieldType strewi_pattern_type = {"a pattern such as \"[A]<B*>\", or a list of them", STRING_OR_LIST,
                                       read_patterns};
const FieldType strewi_stack_type = {"a pattern of storeys such as \"[Ground]<Upper>\", or a list of them",
                                     STRING_OR_LIST, read_patterns};

bool strewi_scale_check(Reader *reader, const Json *json, Range range) {
    return range.min * range.max > 0 ||
           strewi_error(reader->diagnostics, json->location,
                        "a scale of 0 would make the piece vanish; keep each range on one side of 0");
}

static bool read_scale(Reader *reader, const Field *field, const Json *json, void *value) {
    Scale scale = {.uniform = json->type != JSON_ARRAY || json->count != 3};
    if (!(scale.uniform ? strewi_range_type : strewi_ranges_type).read(reader, field, json, scale.axes))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        scale.axes[axis] = scale.axes[scale.uniform ? 0 : axis];
        if (!strewi_scale_check(reader, json, scale.axes[axis]))
            return false;
    }
    *(Scale *)value = scale;
    return true;
}
const FieldType strewi_scale_type = {
    "a number, [min, max], or [x, y, z] of those",
    SCHEMA_EITHER(SCHEMA_RANGE(SCHEMA_NUMBER), SCHEMA_TUPLE(3, SCHEMA_RANGE(SCHEMA_NUMBER))), read_scale};

int strewi_data_name(Reader *reader, const char *name, Location location) {
    const Names *names = &reader->ruleset->data_names;
    Suggestion suggestion = {.misspelt = name};
    for (int i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0)
            return i;
        strewi_suggestion_offer(&suggestion, names->items[i]);
    }
    if (names->count == MAX_DATA_NAMES)
        strewi_error(reader->diagnostics, location, "\"%s\" is not among the %d data names that a ruleset may have",
                     name, MAX_DATA_NAMES);
    else
        strewi_error(reader->diagnostics, location, "no rule or entity has data \"%s\"%s", name,
                     strewi_suggestion_text(reader->arena, &suggestion));
    return -1;
}

enum { LARGEST_WHOLE_DATUM = 1 << 24 };

#define AT(member) offsetof(Datum, member)
static bool read_datum_value(Reader *reader, const Field *field, const Json *json, void *value) {
    const FieldType *type = field->offset == AT(range)   ? &strewi_range_type
                            : field->offset == AT(whole) ? &strewi_whole_range_type
                                                         : &strewi_number_type;
    Formula *formula = NULL;
    bool read = strewi_drawn_read(reader, field, type, json, value, &formula);
    if (formula) {
        Datum *datum = (Datum *)(void *)((char *)value - field->offset);
        datum->formula = formula;
        formula->name = strewi_format(reader->arena, "data.%s", datum->json->key);
        formula->limits = formula->is_whole ? (Range){-LARGEST_WHOLE_DATUM, LARGEST_WHOLE_DATUM} : (Range){-1e30, 1e30};
    }
    return read;
}
static const FieldType datum_range_type = {"a number, [min, max] or a formula", SCHEMA_RANGE(SCHEMA_NUMBER),
                                           read_datum_value};
static const FieldType datum_whole_type = {"a whole number, [min, max] or a formula", SCHEMA_RANGE(SCHEMA_WHOLE),
                                           read_datum_value};
static const FieldType datum_chance_type = {"a number or a formula", SCHEMA_NUMBER, read_datum_value};

static const Field datum_fields[] = {
    {"range", &datum_range_type, AT(range), .help = "A number, or any number in a range. A bare value means this."},
    {"whole", &datum_whole_type, AT(whole), .help = "A whole number in a range, both ends included."},
    {"chance", &datum_chance_type, AT(chance), .help = "1 with this chance, otherwise 0.", .max = 1},
};
#undef AT
const Schema strewi_datum_schema = {"data", sizeof(Datum), FIELDS(datum_fields), .shorthand = "range"};

bool strewi_datum_check(Reader *reader, const Json *number) {
    double value = number->number;
    if (number->type != JSON_NUMBER || value != floor(value) || (fabs(value) <= 1e30 && (float)value == value))
        return true;
    return strewi_error(reader->diagnostics, number->location,
                        "data are 32-bit floats, which cannot hold %s; keep whole numbers within %d either way, or put "
                        "this one in an entity's \"properties\"",
                        NUMBER_TEXT(value), LARGEST_WHOLE_DATUM);
}

static void check_numbers(Reader *reader, const Datum *datum) {
    const Json *numbers = strewi_written(datum->json, datum->form == DATUM_WHOLE ? "whole" : "range");
    const Range whole = datum->whole;
    if (whole.min < whole.max && max_of(-whole.min, whole.max) > LARGEST_WHOLE_DATUM)
        strewi_error(reader->diagnostics, numbers->location,
                     "data are 32-bit floats, which cannot hold every whole number of this range; keep it within %d "
                     "either way",
                     LARGEST_WHOLE_DATUM);
    else
        for (int i = 0; numbers && i < item_count(numbers); i++)
            strewi_datum_check(reader, item_at(numbers, i));
}

static bool read_data(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_OBJECT)
        return strewi_reject(reader, field, json);
    for (const Json *item = json->items; item < json->items + json->count; item++) {
        Datum datum;
        strewi_read_object(reader, &strewi_datum_schema, item, &datum);
        if (datum.json->count != 1)
            strewi_error(reader->diagnostics, item->location,
                         "give exactly one of \"range\", \"whole\" and \"chance\"");
        datum.form = strewi_written(datum.json, "whole")    ? DATUM_WHOLE
                     : strewi_written(datum.json, "chance") ? DATUM_CHANCE
                                                            : DATUM_RANGE;
        check_numbers(reader, &datum);
        datum.name = strewi_data_name(reader, item->key, item->key_location);
        if (datum.name >= 0)
            PUSH(reader->arena, *(Data *)value, datum);
    }
    return true;
}
const FieldType strewi_data_type = {"{name: value}", SCHEMA_MAP(SCHEMA_OBJECT), read_data};

#define AT(member) offsetof(Variation, member)
static const Field variation_fields[] = {
    {"offset", &strewi_drawn_ranges_type, AT(offset), .help = "A move in the site's frame: across, up, forwards.",
     .min = -1e5, .max = 1e5, .unit = "m"},
    {"yaw", &strewi_drawn_range_type, AT(yaw), .help = "A turn about the upright axis; 90 takes south to east.",
     .unit = "degrees"},
    {"rotate", &strewi_drawn_ranges_type, AT(rotate), .help = "Turns about X, then Y, then Z, before `yaw`.",
     .unit = "degrees"},
    {"scale", &strewi_drawn_scale_type, AT(scale), .help = "A factor for the size. A negative one mirrors.",
     .fallback = "1", .min = -1e4, .max = 1e4},
    {"material", &strewi_weighed_pool_type, AT(material),
     .help = "Entities, usually of kind `material`, one of which is drawn to lend its `materials` or `color` to meshes "
             "and greyboxes."},
    {"data", &strewi_data_type, AT(data), .help = "Named numbers for each instance, each drawn on its own.",
     .detail = &strewi_datum_schema},
};
const Schema strewi_variation_schema = {"variation", sizeof(Variation), FIELDS(variation_fields), .base = NULL};

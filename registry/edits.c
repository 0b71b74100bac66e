/* An edit outlives what it names, so a name that the ruleset has lost is never an error here. */
#include "base/file.h"
#include "registry/ruleset.h"

#include <string.h>

enum { LARGEST_EDIT_FILE = 256 << 20 };

#define AT(member) offsetof(Pin, member)
static const Field pin_fields[] = {
    {"place", &strewi_text_type, AT(place), .help = "Its entity; by default whichever is drawn."},
    {"offset", &strewi_vector_type, AT(offset), .help = "In the site's frame.", .least = -1e5, .most = 1e5,
     .unit = "m"},
    {"yaw", &strewi_number_type, AT(yaw), .help = "As in a rule.", .unit = "degrees"},
    {"turns", &strewi_integer_type, AT(turns), .help = "Quarter turns of an entity that takes several cells.",
     .most = 3},
    {"rotate", &strewi_vector_type, AT(rotate), .help = "As in a rule.", .unit = "degrees"},
    {"scale", &strewi_vector_type, AT(scale), .help = "As in a rule.", .fallback = "[1, 1, 1]", .least = -1e4,
     .most = 1e4},
    {"material", &strewi_text_type, AT(material), .help = "The entity that lends its materials."},
    {"data", &strewi_free_object_type, AT(data), .help = "Its numbers, by name."},
    {"part", &strewi_boolean_type, AT(is_part), .help = "It is a part of a composite, and is there only if that is."},
    {"by", &strewi_text_type, AT(by), .help = "The frozen region that pinned it, and frees it again."},
};
#undef AT
static const Schema pin_schema = {"pin", sizeof(Pin), FIELDS(pin_fields), .base = NULL};

#define AT(member) offsetof(Edit, member)
static const Field edit_fields[] = {
    {"rule", &strewi_text_type, AT(rule), .help = "The rule that placed it.", .required = true},
    {"at", &strewi_text_type, AT(at), .help = "Its address, or for a scattered point `x 1.5, z 2`."},
    {"delete", &strewi_boolean_type, AT(deletes), .help = "Removes it, with all that stands on it."},
    {"swap", &strewi_text_type, AT(swap), .help = "The entity to have instead."},
    {"nudge", &strewi_vector_type, AT(nudge), .help = "Moves it east, up and south.", .least = -1e3, .most = 1e3,
     .unit = "m"},
    {"turn", &strewi_number_type, AT(turn), .help = "Adds to its yaw.", .unit = "degrees"},
    {"reroll", &strewi_integer_type, AT(reroll), .help = "Each number draws its variant, pose and data afresh."},
    {"pin", &strewi_object_type, AT(pin), .help = "Keeps it, with these draws, whatever the seeds and chances are.",
     .detail = &pin_schema},
};
#undef AT
const Schema strewi_edit_schema = {"edit", sizeof(Edit), FIELDS(edit_fields), .base = NULL};

#define AT(member) offsetof(RegionEdit, member)
static const Field region_fields[] = {
    {"freeze", &strewi_boolean_type, AT(freeze), .help = "Nothing random is placed there but what is pinned."},
    {"reroll", &strewi_integer_type, AT(reroll), .help = "Each number draws all that is there afresh."},
    {"rule", &strewi_text_type, AT(rule), .help = "Only for this rule."},
};
const Schema strewi_region_edit_schema = {"region edit", sizeof(RegionEdit), FIELDS(region_fields), .base = NULL};

static const char *after_word(Arena *arena, const char *text, const char *word) {
    size_t length = strlen(word);
    return strlen(text) > length && strewi_same_word(strewi_copy(arena, text, length), word) ? text + length : NULL;
}

bool strewi_region_parse(Reader *reader, const char *text, Place place, RegionName *region) {
    const char *room = after_word(reader->arena, text, "room "), *shape = after_word(reader->arena, text, "shape "),
               *to = strstr(text, " to ");
    *region = (RegionName){room    ? REGION_ROOM
                           : shape ? REGION_SHAPE
                                   : REGION_CELLS,
                           .shape = shape ? strewi_namespace_find(&reader->shapes, shape) : -1};
    if (shape)
        return true;
    if (room || to) {
        if (!strewi_address_parse(reader, room ? room : strewi_copy(reader->arena, text, (size_t)(to - text)), place,
                                  &region->first) ||
            !strewi_address_parse(reader, room ? room : to + 4, place, &region->last))
            return false;
        if (region->first.kind == ADDRESS_CELL && region->last.kind == ADDRESS_CELL)
            return true;
    }
    return strewi_error(reader->diagnostics, place,
                        "\"%s\" is neither a key, which is 16 hexadecimal digits, nor a region such as \"room 3,4\", "
                        "\"3,4 to 6,8\" or \"shape market\"",
                        text);
}

const Json *strewi_edits_parse(Arena *arena, Diagnostics *diagnostics, Source *source) {
    static const Json empty = {.type = JSON_OBJECT};
    const char *problem = NULL;
    if (!strewi_file_same(arena, source->path, source->path))
        return &empty;
    if (!(source->text = strewi_file_read(arena, source->path, LARGEST_EDIT_FILE, &source->size, &problem))) {
        strewi_error(diagnostics, NOWHERE, "cannot read the edits in \"%s\": %s", source->path, problem);
        return NULL;
    }
    int errors = diagnostics->error_count;
    const Json *root = strewi_json_parse(arena, diagnostics, source), *version = strewi_written(root, "strew"),
               *edits = strewi_written(root, "edits");
    if (version && version->type == JSON_NUMBER && version->number > FORMAT_VERSION)
        strewi_error(diagnostics, version->place,
                     "these edits are in format %s, and this Strew reads up to format %d; update Strew",
                     NUMBER_TEXT(version->number), FORMAT_VERSION);
    else if (root && (!edits || edits->type != JSON_OBJECT || root->count != 1 + (version != NULL)))
        strewi_error(diagnostics, root->place,
                     "an edit file is {\"strew\": 1, \"edits\": {...}}, and has nothing else");
    return errors == diagnostics->error_count ? root : NULL;
}

static int find_entity(Reader *reader, const Json *object, const char *field, const char *name) {
    int entity = name ? strewi_namespace_find(&reader->entities, name) : -1;
    if (name && (entity < 0 || reader->ruleset->entities[entity].is_zone)) {
        strewi_warning(reader->diagnostics, strewi_place_of(object, field),
                       "there is no entity \"%s\" to place, so this part of the edit does nothing; it is kept", name);
        return -1;
    }
    return entity;
}

/* "x 1.5, z 2" and perhaps ", tier 1" are a JSON list once their words are gone. */
static void read_point(Reader *reader, Edit *edit) {
    char *list = strewi_format(reader->arena, "[%s]", edit->at);
    for (char *letter = list; *letter; letter++)
        *letter = strchr("xztirXZTIR", *letter) || (strchr("eE", *letter) && letter[-1] == ' ') ? ' ' : *letter;
    Diagnostics unheard = {.muted = true};
    const Source source = {"", list, (int)strlen(list)};
    const Json *numbers = strewi_json_parse(reader->arena, &unheard, &source);
    edit->is_point =
        numbers && numbers->count >= 2 && fabs(numbers->items[0].number) < 1e9 && fabs(numbers->items[1].number) < 1e9;
    if (!edit->is_point) {
        strewi_error(reader->diagnostics, strewi_place_of(edit->json, "at"), "a point is written as in \"x 1.5, z 2\"");
        return;
    }
    edit->spot = (Spot){numbers->items[0].number, numbers->items[1].number};
    edit->tier = numbers->count > 2 ? most_of(least_of(floor_to_int(numbers->items[2].number), MOST_TIERS - 1), 0) : 0;
}

static void read_edit(Reader *reader, const Json *json, uint64_t key) {
    Edits *edits = &reader->ruleset->edits;
    Edit edit;
    strewi_read_object(reader, &strewi_edit_schema, json, &edit);
    edit.key = key;
    edit.name_index = edit.rule ? strewi_namespace_find(&reader->rules, edit.rule) : -1;
    edit.entity = find_entity(reader, json, "swap", edit.swap);
    edit.pin.entity = find_entity(reader, edit.pin.json, "place", edit.pin.place);
    edit.pin.material_entity = find_entity(reader, edit.pin.json, "material", edit.pin.material);
    if (edit.pin.json && edit.pin.scale.x * edit.pin.scale.y * edit.pin.scale.z == 0)
        strewi_error(reader->diagnostics, strewi_place_of(edit.pin.json, "scale"),
                     "a scale of 0 would make the piece vanish; use \"delete\"");
    if (edit.at && after_word(reader->arena, edit.at, "x "))
        read_point(reader, &edit);
    if (table_get(&edits->indices, key) >= 0)
        strewi_error(reader->diagnostics, json->key_place, "this key has two edits; join them into one");
    strewi_table_set(reader->arena, &edits->indices, key, edits->edits.count);
    PUSH(reader->arena, edits->edits, edit);
}

static void read_region(Reader *reader, const Json *json) {
    RegionEdit edit;
    strewi_read_object(reader, &strewi_region_edit_schema, json, &edit);
    if (edit.rule && strewi_namespace_find(&reader->rules, edit.rule) < 0)
        strewi_warning(reader->diagnostics, strewi_place_of(json, "rule"),
                       "this edit is not used, as there is no rule \"%s\"; it is kept", edit.rule);
    if (strewi_region_parse(reader, json->key, json->key_place, &edit.region))
        PUSH(reader->arena, reader->ruleset->edits.regions, edit);
}

void strewi_edits_read(Reader *reader, const Json *written_path, bool from_file) {
    Ruleset *ruleset = reader->ruleset;
    const char *main = reader->document->files.items[0].source->path;
    if (written_path)
        ruleset->edits.path =
            strewi_document_path(reader->arena, reader->diagnostics, reader->document, written_path, NULL);
    else if (from_file)
        ruleset->edits.path = strewi_format(reader->arena, "%.*s.edits.jsonc",
                                            (int)(strlen(main) - strlen(strewi_path_extension(main))), main);
    if (!ruleset->edits.path)
        return;
    Source *source = ALLOCATE(reader->arena, Source, 1);
    source->path = ruleset->edits.path;
    const Json *root = strewi_edits_parse(reader->arena, reader->diagnostics, source);
    if (source->text)
        PUSH(reader->arena, ruleset->inputs, source->path);
    else if (root && written_path)
        strewi_warning(reader->diagnostics, written_path->place, "there is no file \"%s\" yet, so there are no edits",
                       source->path);
    ruleset->edits.entries = strewi_written(root, "edits");
    Namespace entries = strewi_namespace(reader->arena, "", ruleset->edits.entries);
    for (int i = 0; i < entries.count; i++) {
        uint64_t key;
        if (target_is_key(entries.items[i]->key, &key))
            read_edit(reader, entries.items[i], key);
        else
            read_region(reader, entries.items[i]);
    }
}

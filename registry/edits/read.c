/* An edit outlives what it names, so a name that the ruleset has lost is never an error here. */
#include "base/files/file.h"
#include "registry/ruleset.h"

#include <string.h>

static const char *after_word(Arena *arena, const char *text, const char *word) {
    size_t length = strlen(word);
    return strlen(text) > length && strewi_same_word(strewi_copy(arena, text, length), word) ? text + length : NULL;
}

bool strewi_region_parse(Reader *reader, const char *text, Location location, RegionName *region) {
    const char *room = after_word(reader->arena, text, "room "), *shape = after_word(reader->arena, text, "shape "),
               *to = strstr(text, " to ");
    *region = (RegionName){room    ? REGION_ROOM
                           : shape ? REGION_SHAPE
                                   : REGION_CELLS,
                           .shape = shape ? strewi_namespace_find(&reader->shapes, shape) : -1};
    if (shape)
        return true;
    if (room || to) {
        if (!strewi_address_parse(reader, room ? room : strewi_copy(reader->arena, text, (size_t)(to - text)), location,
                                  &region->first) ||
            !strewi_address_parse(reader, room ? room : to + 4, location, &region->last))
            return false;
        if (region->first.kind == ADDRESS_CELL && region->last.kind == ADDRESS_CELL)
            return true;
    }
    return strewi_error(reader->diagnostics, location,
                        "\"%s\" is neither a key, which is 16 hexadecimal digits, nor a region such as \"room 3,4\", "
                        "\"3,4 to 6,8\" or \"shape market\"",
                        text);
}

const char *strewi_region_entry_name(Arena *arena, const char *region, const char *rule) {
    return rule ? strewi_format(arena, "%s, rule %s", region, rule) : strewi_format(arena, "%s, all rules", region);
}

bool strewi_edits_fetch(Arena *arena, Diagnostics *diagnostics, Source *source) {
    const char *problem = NULL;
    source->text = NULL;
    return !strewi_file_exists(arena, source->path) ||
           (source->text = strewi_file_read(arena, source->path, LARGEST_EDIT_FILE, &source->size, &problem)) ||
           strewi_error(diagnostics, NOWHERE, "cannot read the edits in \"%s\": %s", source->path, problem);
}

const Json *strewi_edits_parse(Arena *arena, Diagnostics *diagnostics, const Source *source) {
    int errors = diagnostics->error_count;
    /* Strew 0.1 wrote some entries several times. */
    const Json *root = strewi_json_parse_with_repeats(arena, diagnostics, source),
               *version = strewi_written(root, "strew"), *edits = strewi_written(root, "edits");
    if (version && version->type == JSON_NUMBER && version->number > FORMAT_VERSION)
        strewi_error(diagnostics, version->location,
                     "these edits are in format %s, and this Strew reads up to format %d; update Strew",
                     NUMBER_TEXT(version->number), FORMAT_VERSION);
    else if (root && (!edits || edits->type != JSON_OBJECT || root->count != 1 + (version != NULL)))
        strewi_error(diagnostics, root->location,
                     "an edit file is {\"strew\": 1, \"edits\": {...}}, and has nothing else");
    return errors == diagnostics->error_count ? edits : NULL;
}

static int find_entity(Reader *reader, const Json *object, const char *field, const char *name) {
    int entity = name ? strewi_namespace_find(&reader->entities, name) : -1;
    if (name && (entity < 0 || reader->ruleset->entities[entity].is_zone)) {
        strewi_warning(reader->diagnostics, strewi_location_of(object, field),
                       "there is no entity \"%s\" to place, so this part of the edit does nothing; it is kept", name);
        return -1;
    }
    return entity;
}

/* "x 1.5, z 2" and perhaps ", tier 1" are a JSON list once their words are gone. */
static void read_point(Reader *reader, Edit *edit, const Json *json) {
    char *list = strewi_format(reader->arena, "[%s]", edit->at);
    for (char *letter = list; *letter; letter++)
        *letter = strchr("xztirXZTIR", *letter) || (strchr("eE", *letter) && letter[-1] == ' ') ? ' ' : *letter;
    Diagnostics unheard = {.muted = true};
    const Source source = {"", list, (int)strlen(list)};
    const Json *numbers = strewi_json_parse(reader->arena, &unheard, &source);
    edit->is_point =
        numbers && numbers->count >= 2 && fabs(numbers->items[0].number) < 1e9 && fabs(numbers->items[1].number) < 1e9;
    if (!edit->is_point) {
        strewi_error(reader->diagnostics, strewi_location_of(json, "at"), "a point is written as in \"x 1.5, z 2\"");
        return;
    }
    edit->spot = (Vec2){numbers->items[0].number, numbers->items[1].number};
    edit->tier = numbers->count > 2 ? max_int(min_int(floor_to_int(numbers->items[2].number), MAX_TIERS - 1), 0) : 0;
}

/* As in "on mesh 0123456789abcdef/12/3456/7890": a host's key, and a MeshPlace. */
static void read_mesh_place(Reader *reader, Edit *edit, const char *text, const Json *json) {
    enum { KEY_DIGITS = 16 };
    int64_t numbers[3] = {0};
    bool is_read =
        strlen(text) > KEY_DIGITS && target_is_key(strewi_copy(reader->arena, text, KEY_DIGITS), &edit->host);
    text += is_read ? KEY_DIGITS : 0;
    for (int i = 0; i < COUNT_OF(numbers) && is_read; i++) {
        const char *first = ++text;
        for (; first[-1] == '/' && *text >= '0' && *text <= '9' && numbers[i] <= MESH_PLACE_STEPS; text++)
            numbers[i] = 10 * numbers[i] + (*text - '0');
        is_read = text > first && numbers[i] <= MESH_PLACE_STEPS;
    }
    edit->is_on_mesh = is_read && !*text && numbers[1] + numbers[2] <= MESH_PLACE_STEPS;
    if (edit->is_on_mesh)
        edit->place = (MeshPlace){(int32_t)numbers[0], (int32_t)numbers[1], (int32_t)numbers[2]};
    else
        strewi_error(reader->diagnostics, strewi_location_of(json, "at"),
                     "a place on a mesh is written as in \"on mesh 0123456789abcdef/12/3456/7890\"");
}

static bool read_key(Reader *reader, const Json *json, uint64_t *key) {
    return target_is_key(json->key, key) ||
           strewi_error(reader->diagnostics, json->key_location, "\"%s\" is not a key, which is 16 hexadecimal digits",
                        json->key);
}

void strewi_edit_locate(Reader *reader, Edit *edit, const Json *json) {
    read_key(reader, json, &edit->key);
    edit->name_index = edit->rule ? strewi_namespace_find(&reader->rules, edit->rule) : -1;
    if (edit->at && after_word(reader->arena, edit->at, "x ")) {
        read_point(reader, edit, json);
    } else if (edit->at && after_word(reader->arena, edit->at, "on mesh ")) {
        read_mesh_place(reader, edit, after_word(reader->arena, edit->at, "on mesh "), json);
    } else if (edit->at) {
        /* It only says where to look, and may name a shape that has gone. */
        Reader quiet = *reader;
        quiet.diagnostics = &(Diagnostics){.muted = true};
        edit->has_address = strewi_address_parse(&quiet, edit->at, NOWHERE, &edit->address);
    }
    edit->is_point |= edit->pin.has_spot;
    edit->spot = edit->pin.has_spot ? edit->pin.spot : edit->spot;
}

static void link_pin(Reader *reader, Pin *pin) {
    pin->entity = find_entity(reader, pin->json, "place", pin->place);
    pin->material_entity = find_entity(reader, pin->json, "material", pin->material);
    const Ruleset *ruleset = reader->ruleset;
    pin->values = pin->data ? ALLOCATE(reader->arena, float, ruleset->data_names.count) : NULL;
    for (int i = 0; pin->data && i < ruleset->data_names.count; i++) {
        const Json *value = strewi_json_get(pin->data, ruleset->data_names.items[i]);
        bool is_given = value && value->type == JSON_NUMBER && i != ruleset->lock_datum;
        pin->values[i] = is_given && strewi_datum_check(reader, value) ? (float)value->number : NAN;
    }
    pin->has_turns = strewi_written(pin->json, "turns") != NULL;
    pin->has_spot = strewi_written(pin->json, "spot") != NULL;
    pin->lists_parts = strewi_written(pin->json, "parts") != NULL;
    if (pin->json && pin->scale.x * pin->scale.y * pin->scale.z == 0)
        strewi_error(reader->diagnostics, strewi_location_of(pin->json, "scale"),
                     "a scale of 0 would make the piece vanish; use \"delete\"");
    uint64_t key;
    for (int i = 0; i < pin->parts.count; i++) {
        link_pin(reader, &pin->parts.items[i]);
        if (read_key(reader, pin->parts.items[i].json, &key))
            strewi_table_set(reader->arena, &pin->part_indices, key, i);
    }
}

static void link_pins(Reader *reader, Pins pins) {
    for (int i = 0; i < pins.count; i++)
        link_pin(reader, &pins.items[i]);
}

static void read_edit(Reader *reader, const Json *json) {
    Edits *edits = &reader->ruleset->edits;
    Edit edit;
    strewi_read_object(reader, &strewi_edit_schema, json, &edit);
    edit.entity = find_entity(reader, json, "swap", edit.swap);
    link_pin(reader, &edit.pin);
    link_pins(reader, edit.pins);
    strewi_edit_locate(reader, &edit, json);
    if (table_get(&edits->indices, edit.key) >= 0)
        strewi_error(reader->diagnostics, json->key_location, "this key has two edits; join them into one");
    strewi_table_set(reader->arena, &edits->indices, edit.key, edits->edits.count);
    PUSH(reader->arena, edits->edits, edit);
}

static void read_region(Reader *reader, const Json *json) {
    RegionEdit edit;
    strewi_read_object(reader, &strewi_region_edit_schema, json, &edit);
    link_pins(reader, edit.pins);
    edit.name_index = edit.rule ? strewi_namespace_find(&reader->rules, edit.rule) : -1;
    if (edit.rule && edit.name_index < 0)
        strewi_warning(reader->diagnostics, strewi_location_of(json, "rule"),
                       "this edit is not used, as there is no rule \"%s\"; it is kept", edit.rule);
    const char *ending = strewi_region_entry_name(reader->arena, "", edit.rule);
    size_t length = strlen(json->key);
    length -= length > strlen(ending) && strcmp(json->key + length - strlen(ending), ending) == 0 ? strlen(ending) : 0;
    if (strewi_region_parse(reader, strewi_copy(reader->arena, json->key, length), json->key_location, &edit.region))
        PUSH(reader->arena, reader->ruleset->edits.regions, edit);
}

void strewi_edits_read(Reader *reader, const Json *entries) {
    Edits *edits = &reader->ruleset->edits;
    *edits = (Edits){edits->path, .entries = entries};
    Namespace sorted = strewi_namespace(reader->arena, "", entries);
    /* An edit file has no params and no formulas, so that tools can read and rewrite it on its own. */
    const Document *document = reader->document;
    reader->document = NULL;
    for (int i = 0; i < sorted.count; i++) {
        const Json *entry = sorted.items[i];
        uint64_t key;
        if (i && strcmp(entry->key, sorted.items[i - 1]->key) == 0)
            continue;
        if (target_is_key(entry->key, &key))
            read_edit(reader, entry);
        else if (strewi_same_word(entry->key, LAYOUT_EDIT_NAME))
            strewi_read_object(reader, &strewi_layout_edit_schema, entry, &edits->layout);
        else
            read_region(reader, entry);
    }
    strewi_pins_resolve(reader);
    reader->document = document;
}

void strewi_edits_load(Reader *reader, const Json *written_path, bool from_file) {
    Ruleset *ruleset = reader->ruleset;
    const char *main = reader->document->files.items[0].source->path;
    if (written_path)
        ruleset->edits.path =
            strewi_document_path(reader->arena, reader->diagnostics, reader->document, written_path, NULL);
    else if (from_file)
        ruleset->edits.path = strewi_format(reader->arena, "%.*s.edits.jsonc",
                                            (int)(strlen(main) - strlen(strewi_path_extension(main))), main);
    Source *source = ALLOCATE(reader->arena, Source, 1);
    source->path = ruleset->edits.path;
    if (!source->path || !strewi_edits_fetch(reader->arena, reader->diagnostics, source))
        return;
    if (source->text) {
        PUSH(reader->arena, ruleset->inputs, source->path);
        strewi_edits_read(reader, strewi_edits_parse(reader->arena, reader->diagnostics, source));
    } else if (written_path) {
        strewi_warning(reader->diagnostics, written_path->location,
                       "there is no file \"%s\" yet, so there are no edits", source->path);
    }
}

#include "registry/ruleset.h"

#include "base/files/file.h"
#include "base/files/resolve.h"
#include "base/space/agent.h"
#include "registry/entities/collision.h"
#include "registry/shapes/of_layout.h"

#include <string.h>

#define AT(member) offsetof(Grid, member)
static const Field grid_fields[] = {
    {"cell", &strewi_number_type, AT(cell), .help = "The width of a cell.", .fallback = "4", .min = 0.01, .max = 1e4,
     .unit = "m"},
    {"height", &strewi_number_type, AT(height), .help = "From one tier's floor to the next.", .fallback = "4",
     .min = 0.01, .max = 1e4, .unit = "m"},
};
#undef AT
static const Schema grid_schema = {"grid", sizeof(Grid), FIELDS(grid_fields), .base = NULL};

#define AT(member) offsetof(Agent, member)
static const Field agent_fields[] = {
    {"radius", &strewi_number_type, AT(radius), .help = "By default a tenth of a cell, and at most 0.4.", .min = 0.001,
     .max = 1e3, .unit = "m"},
    {"height", &strewi_number_type, AT(height),
     .help = "By default 4.5 times the default radius, and at most 0.9 of a tier.", .min = 0.001, .max = 1e3,
     .unit = "m"},
    {"step", &strewi_number_type, AT(step),
     .help = "The highest edge that it walks over; by default 2/9 of its height.", .min = 0.001, .max = 1e3,
     .unit = "m"},
    {"slope", &strewi_number_type, AT(slope), .help = "The steepest ground that it walks on.", .fallback = "50",
     .min = 1, .max = 89, .unit = "degrees"},
};
#undef AT
static const Schema agent_schema = {"agent", sizeof(Agent), FIELDS(agent_fields), .base = NULL};

/* Sections name one another, so each is read in its turn once all their names are known. */
static bool check_section(Reader *reader, const Field *field, const Json *json, void *value) {
    (void)value;
    return json->type == JSON_OBJECT || strewi_reject(reader, field, json);
}
static const FieldType section_type = {"an object of named entries", SCHEMA_MAP(SCHEMA_OBJECT), check_section};
static const FieldType settings_type = {"an object", SCHEMA_OBJECT, check_section};

static bool already_read(Reader *reader, const Field *field, const Json *json, void *value) {
    (void)reader, (void)field, (void)json, (void)value;
    return true;
}
static const FieldType includes_type = {"a path or a list of them", "\"type\":[\"string\",\"array\"]", already_read};

#define AT(member) offsetof(Ruleset, member)
static const Field ruleset_fields[] = {
    {"strew", &strewi_integer_type, AT(version), .help = "The format version.", .min = 1, .max = FORMAT_VERSION},
    {"$schema", &includes_type, 0, .help = "For editors; Strew ignores it."},
    {"seed", &strewi_seed_type, AT(seed), .help = "Re-rolls everything.", .fallback = "0"},
    {"include", &includes_type, 0, .help = "Files to merge in. This file's fields are laid over theirs."},
    {"params", &settings_type, 0,
     .help = "Named values. `\"$name\"` stands for one anywhere, also at the start of a path."},
    {"defaults", &settings_type, 0, .help = "Entity fields for the entities of this file.",
     .detail = &strewi_entity_schema},
    {"kinds", &section_type, 0, .help = "The ruleset's own presets of entity fields.", .detail = &strewi_entity_schema},
    {"grid", &strewi_object_type, AT(grid), .help = "The size of the layout's cells.", .detail = &grid_schema},
    {"agent", &strewi_object_type, AT(agent), .help = "Whoever must be able to get through.", .detail = &agent_schema},
    {"tile", &strewi_number_type, AT(tile), .help = "The width of the squares that `--tile` cooks.", .fallback = "256",
     .min = 0.01, .max = 1e6, .unit = "m"},
    {"entities", &section_type, 0, .help = "Everything that can be placed.", .detail = &strewi_entity_schema},
    {"layout", &settings_type, 0, .help = "The plan of cells.", .detail = &strewi_layout_schema},
    {"shapes", &section_type, 0, .help = "Things off the grid.", .detail = &strewi_shape_schema},
    {"locks", &section_type, 0, .help = "Doors and their keys.", .detail = &strewi_lock_schema},
    {"rules", &section_type, 0, .help = "What goes where.", .detail = &strewi_rule_schema},
    {"edits", &strewi_path_type, AT(edits_path),
     .help = "The file of hand edits; by default `NAME.edits.jsonc` beside the ruleset."},
};
const Schema strewi_ruleset_schema = {"ruleset", sizeof(Ruleset), FIELDS(ruleset_fields), .base = NULL};

int strewi_shape_require(Reader *reader, const char *name, Location location, unsigned types) {
    static const char *const nouns[] = {"a polygon", "a path", "a terrain", "a mask", "a set of points"};
    int index = strewi_namespace_require(reader, &reader->shapes, name, location);
    const Shape *shape = index >= 0 ? &reader->ruleset->shapes[index] : NULL;
    if (!shape || !shape->name || types >> shape->type & 1)
        return index;
    const char *wanted[COUNT_OF(nouns) + 1] = {0};
    for (int type = 0, count = 0; type < COUNT_OF(nouns); type++)
        if (types >> type & 1)
            wanted[count++] = nouns[type];
    strewi_error(reader->diagnostics, location, "\"%s\" is %s, but this needs %s%s", name, nouns[shape->type],
                 strewi_list_words(reader->arena, wanted),
                 shape->type == SHAPE_MASK && types >> SHAPE_POLYGON & 1
                     ? strewi_format(reader->arena, "; the shape {\"contour\": \"%s\"} is its outline", name)
                     : "");
    return -1;
}

int strewi_fixed_shape_require(Reader *reader, const char *name, Location location, unsigned types) {
    const int index = strewi_shape_require(reader, name, location, types);
    if (index < 0 || !reader->ruleset->shapes[index].name || !strewi_shape_follows_seed(reader->ruleset, index))
        return index;
    strewi_error(reader->diagnostics, location,
                 "\"%s\" changes with the level's seed, so no layout can be made from it; give the lots or the noise "
                 "that it comes from a \"seed\"",
                 name);
    return -1;
}

static const Json *section_of(const Ruleset *ruleset, const char *name) {
    const Json *section = strewi_written(ruleset->json, name);
    return section && section->type == JSON_OBJECT ? section : NULL;
}

/* Keeps the first names in sorted order; using one past the limit is then reported where it is written. */
static void add_data_name(Arena *arena, Names *names, const char *name) {
    int index = 0;
    while (index < names->count && strcmp(names->items[index], name) < 0)
        index++;
    if (index < names->count && strcmp(names->items[index], name) == 0)
        return;
    PUSH(arena, *names, name);
    memmove(names->items + index + 1, names->items + index, (size_t)(names->count - 1 - index) * sizeof name);
    names->items[index] = name;
    names->count = min_int(names->count, MAX_DATA_NAMES);
}

static void collect_data_names(Reader *reader, const Json *owner) {
    const Json *data = strewi_written(owner, "data"), *parts = strewi_written(owner, "parts");
    for (int i = 0; data && data->type == JSON_OBJECT && i < data->count; i++)
        add_data_name(reader->arena, &reader->ruleset->data_names, data->items[i].key);
    for (int i = 0; parts && i < item_count(parts); i++)
        collect_data_names(reader, item_at(parts, i));
}

static const Json *with_implied_rooms(Reader *reader) {
    const Ruleset *ruleset = reader->ruleset;
    const Json *written = section_of(ruleset, "entities"), *layout = section_of(ruleset, "layout");
    if (!ruleset->layout_type || !ruleset->layout_type->implied_rooms)
        return written;
    Json *entities = ALLOCATE(reader->arena, Json, 1);
    *entities = written ? *written : (Json){.type = JSON_OBJECT};
    for (const char *const *type = ruleset->layout_type->implied_rooms; *type; type++) {
        const char *name = strewi_format(reader->arena, IMPLIED_ROOM_FORMAT, *type);
        if (strewi_written(layout, *type) || strewi_json_get(entities, name))
            continue;
        Json room = {.type = JSON_OBJECT, .location = layout->location, .key_location = layout->key_location};
        strewi_json_append(reader->arena, &room, "kind", (Json){.type = JSON_STRING, .text = "room"});
        strewi_json_append(reader->arena, &room, "type", (Json){.type = JSON_STRING, .text = *type});
        strewi_json_append(reader->arena, entities, name, room);
    }
    return entities;
}

static void collect_names(Reader *reader) {
    static const char *const sections[] = {"entities", "kinds", "rules"};
    Ruleset *ruleset = reader->ruleset;
    for (int i = 0; i < COUNT_OF(sections); i++) {
        const Json *section = section_of(ruleset, sections[i]);
        for (int j = 0; section && j < section->count; j++)
            collect_data_names(reader, &section->items[j]);
    }
    for (int i = 0; i < reader->document->files.count; i++)
        collect_data_names(reader, reader->document->files.items[i].defaults);
    const Json *locks = section_of(ruleset, "locks"), *rules = section_of(ruleset, "rules");
    ruleset->lock_datum = -1;
    if (locks && locks->count) {
        add_data_name(reader->arena, &ruleset->data_names, "lock");
        ruleset->lock_datum = strewi_data_name(reader, "lock", locks->key_location);
    }
    Json names = rules ? *rules : (Json){.type = JSON_OBJECT};
    for (int i = 0; locks && i < locks->count; i++)
        if (strewi_json_get(rules, locks->items[i].key))
            strewi_error(reader->diagnostics, locks->items[i].key_location,
                         "a lock's doors and keys come out as a rule, and there already is a rule \"%s\"; rename one",
                         locks->items[i].key);
    names = locks ? strewi_overlay(reader->arena, &names, locks) : names;
    if (!strewi_json_get(&names, LAYOUT_RULE_NAME))
        strewi_json_append(reader->arena, &names, LAYOUT_RULE_NAME, (Json){.type = JSON_NULL});
    reader->rules = strewi_namespace(reader->arena, "rule", &names);
    reader->entities = strewi_namespace(reader->arena, "entity", with_implied_rooms(reader));
    Json shapes = section_of(ruleset, "shapes") ? *section_of(ruleset, "shapes") : (Json){.type = JSON_OBJECT};
    strewi_layout_shapes_imply(reader, &shapes);
    if (ruleset->layout_type && strewi_find_field(ruleset->layout_type->schema, "map"))
        strewi_shapes_imply(reader, section_of(ruleset, "layout"), &shapes);
    reader->shapes = strewi_namespace(reader->arena, "shape", &shapes);
}

static void read_shapes(Reader *reader) {
    Ruleset *ruleset = reader->ruleset;
    ruleset->shape_count = reader->shapes.count;
    ruleset->shapes = ALLOCATE(reader->arena, Shape, ruleset->shape_count);
    ruleset->shape_names = ALLOCATE(reader->arena, const char *, ruleset->shape_count);
    for (int i = 0; i < ruleset->shape_count; i++) {
        ruleset->shape_names[i] = reader->shapes.items[i]->key;
        if (!reader->shapes.items[i]->location.source)
            strewi_layout_shape_read(ruleset, i);
        else if (!strewi_shape_read(reader, reader->shapes.items[i], &ruleset->shapes[i]))
            ruleset->shapes[i] = (Shape){0};
        if (ruleset->shapes[i].type == SHAPE_TERRAIN) {
            ruleset->terrain_count++;
            ruleset->last_terrain = i;
        }
    }
}

static void read_section(Reader *reader, const char *name, void (*read)(Reader *reader, const Json *json)) {
    Namespace names = strewi_namespace(reader->arena, name, section_of(reader->ruleset, name));
    for (int i = 0; i < names.count; i++)
        read(reader, names.items[i]);
}

static void derive_agent(Ruleset *ruleset) {
    if (ruleset->agent.radius <= 0)
        ruleset->agent.radius = default_agent_radius(ruleset->grid.cell);
    if (ruleset->agent.height <= 0)
        ruleset->agent.height = default_agent_height(ruleset->grid.cell, ruleset->grid.height);
    if (ruleset->agent.step <= 0)
        ruleset->agent.step = default_agent_step(ruleset->agent.height);
}

static bool check_limit(Reader *reader, const Namespace *names, int limit) {
    return names->count <= limit || strewi_error(reader->diagnostics, names->items[limit]->key_location,
                                                 "this %s is past the limit of %d in a ruleset", names->noun, limit);
}

static bool read_ruleset(Arena *arena, Diagnostics *diagnostics, const DocumentRequest *request,
                         const LayoutType *const *layouts, Ruleset *ruleset) {
    int errors = diagnostics->error_count;
    Reader reader = {.arena = arena, .diagnostics = diagnostics, .ruleset = ruleset};
    reader.document = strewi_document_load(arena, diagnostics, request, &ruleset->inputs);
    if (!reader.document)
        return false;
    const Names inputs = ruleset->inputs;
    strewi_read_object(&reader, &strewi_ruleset_schema, reader.document->root, ruleset);
    ruleset->arena = arena;
    ruleset->inputs = inputs;
    ruleset->loaded_in = strewi_working_folder(arena);
    ruleset->kit = strewi_kit_create(arena, &ruleset->inputs);
    ruleset->has_layout = strewi_written(ruleset->json, "layout") != NULL;
    ruleset->layout_type = strewi_layout_type(layouts, section_of(ruleset, "layout"));
    reader.has_junctions = ruleset->layout_type && ruleset->layout_type->has_streets;
    derive_agent(ruleset);
    collect_names(&reader);
    if (!check_limit(&reader, &reader.rules, MAX_RULES) || !check_limit(&reader, &reader.entities, MAX_ENTITIES))
        return false;
    strewi_entities_read(&reader, section_of(ruleset, "kinds"));
    strewi_entities_link(&reader);
    strewi_entities_check(&reader);
    read_shapes(&reader);
    reader.entities_sound = errors == diagnostics->error_count;
    strewi_shapes_derive(&reader);
    reader.entities_sound = errors == diagnostics->error_count;
    if (section_of(ruleset, "layout"))
        strewi_layout_read(&reader, layouts, section_of(ruleset, "layout"));
    read_section(&reader, "locks", strewi_lock_read);
    if (errors == diagnostics->error_count)
        strewi_locks_take_secret_links(&reader);
    read_section(&reader, "rules", strewi_rule_read);
    strewi_edits_load(&reader, ruleset->edits_path, !request->text);
    /* These follow references from entity to entity, and rest on sizes. */
    if (reader.entities_sound) {
        strewi_patterns_link(&reader);
        strewi_rules_link(&reader);
        strewi_patterns_link(&reader); /* those that the rules have implied */
        strewi_collision_link(&reader);
    }
    strewi_map_files_release(&reader);
    ruleset->entity_namespace = reader.entities;
    ruleset->rule_namespace = reader.rules;
    ruleset->shape_namespace = reader.shapes;
    return errors == diagnostics->error_count;
}

Ruleset *strewi_ruleset_load(Arena *arena, Diagnostics *diagnostics, const DocumentRequest *request,
                             const LayoutType *const *layouts) {
    Ruleset *ruleset = ALLOCATE(arena, Ruleset, 1);
    bool read = read_ruleset(arena, diagnostics, request, layouts, ruleset);
    if (request->tried)
        *request->tried = ruleset->inputs;
    return read ? ruleset : NULL;
}

Reader strewi_ruleset_reader(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset) {
    return (Reader){arena,
                    diagnostics,
                    .entities = ruleset->entity_namespace,
                    .rules = ruleset->rule_namespace,
                    .shapes = ruleset->shape_namespace,
                    .has_junctions = ruleset->layout_type && ruleset->layout_type->has_streets};
}

Ruleset *strewi_ruleset_with_edits(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset,
                                   const Json *entries) {
    int errors = diagnostics->error_count;
    Reader reader = strewi_ruleset_reader(arena, diagnostics, ruleset);
    Ruleset *copy = reader.ruleset = strewi_copy(arena, ruleset, sizeof *ruleset);
    if (copy->rules.count)
        copy->rules.items = strewi_copy(arena, ruleset->rules.items, (size_t)ruleset->rules.count * sizeof(Rule));
    strewi_edits_read(&reader, entries);
    strewi_rules_link_edits(&reader);
    return errors == diagnostics->error_count ? copy : NULL;
}

const char *strewi_ruleset_base(Arena *arena, const Ruleset *ruleset) {
    return strcmp(strewi_working_folder(arena), ruleset->loaded_in) == 0 ? "" : ruleset->loaded_in;
}

Names strewi_ruleset_inputs(Arena *arena, const Ruleset *ruleset) {
    const char *base = strewi_ruleset_base(arena, ruleset);
    Names inputs = {0};
    for (int i = 0; i < ruleset->inputs.count; i++)
        PUSH(arena, inputs, strewi_path_join(arena, base, ruleset->inputs.items[i]));
    return inputs;
}

/* The entity field table, and reading each entity on its own. */
#include "base/files/file.h"
#include "base/hash.h"
#include "registry/document.h"
#include "registry/entities/lods.h"
#include "registry/ruleset.h"

static bool keep_json(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_STRING && (json->type != JSON_ARRAY || field->type == &strewi_path_type))
        return strewi_reject(reader, field, json);
    *(const Json **)value = json;
    return true;
}
const FieldType strewi_path_type = {"a path", "\"type\":\"string\"", keep_json};
static const FieldType pivot_type = {"[x, y, z], \"bottom\", \"center\" or \"node\"", "\"type\":[\"array\",\"string\"]",
                                     keep_json};

static bool read_nodes(Reader *reader, const Field *field, const Json *json, void *value) {
    Json *list = ALLOCATE(reader->arena, Json, 1);
    *list = (Json){
        .type = JSON_ARRAY, .location = json->location, .items = ALLOCATE(reader->arena, Json, item_count(json))};
    for (int i = 0; i < item_count(json); i++) {
        const Json *item = item_at(json, i);
        if (item->type != JSON_STRING && item->type != JSON_NUMBER)
            return strewi_reject(reader, field, item);
        list->items[list->count] = *item;
        list->items[list->count++].key = NULL;
    }
    *(const Json **)value = list;
    return true;
}
const FieldType strewi_nodes_type = {"a list of node names or indices", "\"type\":[\"array\",\"string\",\"integer\"]",
                                     read_nodes};

static bool read_open(Reader *reader, const Field *field, const Json *json, void *value) {
    int mask = json->type == JSON_STRING ? strewi_sides_parse(json->text) : -1;
    if (mask < 0)
        return strewi_reject(reader, field, json);
    *(int *)value = mask;
    return true;
}
static const FieldType open_type = {"sides such as \"ES\", or with diagonals \"E S SE\"", "\"type\":\"string\"",
                                    read_open};

static bool read_layer(Reader *reader, const Field *field, const Json *json, void *value) {
    static const char *const fixed[] = {"", "structure", "door", NULL};
    if (json->type != JSON_STRING)
        return strewi_reject(reader, field, json);
    int index = strewi_find_word(fixed, json->text);
    *(uint64_t *)value = index >= 0 ? (uint64_t)index : hash_name(json->text);
    return true;
}
static const FieldType layer_type = {"a name", "\"type\":\"string\"", read_layer};

static bool read_gap(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type == JSON_ARRAY && json->count != 2)
        return strewi_reject(reader, field, json);
    for (int i = 0; i < item_count(json); i++)
        strewi_number_type.read(reader, field, item_at(json, i), (double *)value + i);
    return true;
}
static const FieldType gap_type = {"a width, or [width, height]", SCHEMA_RANGE(SCHEMA_NUMBER), read_gap};
static const FieldType clearing_type = {"a depth, or [depth, height]", SCHEMA_RANGE(SCHEMA_NUMBER), read_gap};

/* Measures the rows of one tier, or with `footprint->cells` set, fills them in. */
static bool read_footprint_rows(Reader *reader, const Field *field, const Json *rows, int tier, Footprint *footprint) {
    if (rows->type != JSON_ARRAY)
        return strewi_reject(reader, field, rows);
    footprint->depth = max_int(footprint->depth, rows->count);
    for (int z = 0; z < rows->count; z++) {
        const Json *row = &rows->items[z];
        if (row->type != JSON_STRING)
            return strewi_reject(reader, field, row);
        int width = (int)strspn(row->text, ".# ");
        if (row->text[width])
            return strewi_error(reader->diagnostics, strewi_json_location_within(row, width),
                                "a footprint has . for its cells and # for the rest");
        footprint->width = max_int(footprint->width, width);
        for (int x = 0; footprint->cells && x < width; x++)
            footprint->cells[(tier * footprint->depth + z) * footprint->width + x] = row->text[x] == '.';
    }
    return true;
}

static bool read_footprint(Reader *reader, const Field *field, const Json *json, void *value) {
    if (json->type != JSON_ARRAY || !json->count)
        return strewi_reject(reader, field, json);
    bool drawn = json->items[0].type != JSON_NUMBER, tiered = json->items[0].type == JSON_ARRAY;
    Footprint footprint = {.tiers = tiered ? json->count : 1};
    int *sizes[] = {&footprint.width, &footprint.depth, &footprint.tiers};
    if (!drawn && json->count != 2 && json->count != 3)
        return strewi_reject(reader, field, json);
    for (int i = 0; i < (drawn ? footprint.tiers : json->count); i++)
        if (drawn ? !read_footprint_rows(reader, field, tiered ? &json->items[i] : json, i, &footprint)
                  : !strewi_integer_type.read(reader, field, &json->items[i], sizes[i]))
            return false;
    if (max_int(footprint.width, footprint.depth) > LARGEST_FOOTPRINT || footprint.tiers > MAX_TIERS)
        return strewi_error(reader->diagnostics, json->location, "a footprint may be %d cells across and %d tiers high",
                            LARGEST_FOOTPRINT, MAX_TIERS);
    int count = footprint.width * footprint.depth * footprint.tiers;
    footprint.cells = memset(ALLOCATE(reader->arena, uint8_t, count), !drawn, (size_t)count);
    for (int i = 0; drawn && i < footprint.tiers; i++)
        read_footprint_rows(reader, field, tiered ? &json->items[i] : json, i, &footprint);
    if (!memchr(footprint.cells, 1, (size_t)count))
        return strewi_error(reader->diagnostics, json->location, "this footprint has no cell; mark its cells with .");
    *(Footprint *)value = footprint;
    return true;
}
const FieldType strewi_footprint_type = {"[width, depth], [width, depth, tiers], or rows of text", "\"type\":\"array\"",
                                         read_footprint};

static const char *const front_names[] = {"+Z", "+X", "-Z", "-X", NULL};
#define AT(member) offsetof(Import, member)
static const Field import_fields[] = {
    {"pivot", &pivot_type, AT(pivot),
     .help = "The point of the file that goes on the site: in the file's own units, or the bottom centre or the centre "
             "of its bounds, or the origin of the first of `nodes`. By default the file's origin."},
    {"front", &strewi_word_type, AT(front), .help = "Where the piece's front points, after `rotate`.",
     .fallback = "\"+Z\"", .detail = front_names},
    {"rotate", &strewi_vector_type, AT(rotate), .help = "Turns about X, then Y, then Z.", .unit = "degrees"},
    {"scale", &strewi_scale_type, AT(scale), .help = "From the file's units to metres, along the file's axes.",
     .fallback = "1", .min = -1e6, .max = 1e6},
};
#undef AT
static const Schema import_schema = {"import", sizeof(Import), FIELDS(import_fields), .base = NULL};

static const char *const part_side_names[] = {"left", "right", "front", "back", "top", NULL};
#define AT(member) offsetof(Part, member)
static const Field part_fields[] = {
    {"place", &strewi_reference_type, AT(place), .help = "The entity; `A*` draws a variant.", .required = true},
    {"chance", &strewi_drawn_number_type, AT(chance), .help = "How likely the part is to be there.", .fallback = "1",
     .max = 1},
    {"name", &strewi_text_type, AT(name),
     .help = "Keeps the part's keys when `place` changes or like parts are reordered. By default `place`."},
    {"side", &strewi_word_type, AT(side), .detail = part_side_names,
     .help = "Puts the part beside the composite's own mesh, or else its first part, by their bounds. `offset` and "
             "`yaw` add to that."},
    {"setback", &strewi_number_type, AT(setback), .help = "The gap on that `side`; below 0 the part is tucked in.",
     .min = -1e4, .max = 1e4, .unit = "m"},
};
#undef AT
static const Schema part_schema = {"part", sizeof(Part), FIELDS(part_fields), &strewi_variation_schema, "place"};

#define AT(member) offsetof(WrittenMaterial, member)
static const Field material_fields[] = {
    {"color", &strewi_color_type, AT(changes.color), .help = "The base colour, which tints any texture."},
    {"texture", &strewi_path_type, AT(texture), .help = "A PNG or JPEG for the base colour."},
    {"metallic", &strewi_number_type, AT(changes.metallic), .help = "0 for paint or stone, 1 for metal.", .max = 1},
    {"roughness", &strewi_number_type, AT(changes.roughness), .help = "0 for a mirror, 1 for chalk.", .max = 1},
    {"emissive", &strewi_color_type, AT(changes.emissive), .help = "The colour that it glows."},
    {"emissive_strength", &strewi_number_type, AT(changes.emissive_strength), .help = "How brightly.", .max = 1e6},
    {"unlit", &strewi_toggle_type, AT(changes.unlit), .help = "Whether it ignores lights."},
    {"double_sided", &strewi_toggle_type, AT(changes.double_sided), .help = "Whether it is seen from behind."},
};
#undef AT
static const Schema material_schema = {"material", sizeof(WrittenMaterial), FIELDS(material_fields),
                                       .shorthand = "color"};

static bool ignore(Reader *reader, const Field *field, const Json *json, void *value) {
    (void)value;
    return json->type == JSON_STRING || strewi_reject(reader, field, json);
}
/* For fields that are used before the table is. */
static const FieldType early_text_type = {"a string", "\"type\":\"string\"", ignore};

static const char *const spawn_names[] = {"instanced", "actor", NULL};
#define AT(member) offsetof(Entity, member)
#define METRES .max = 1e5, .unit = "m"
static const Field entity_fields[] = {
    {"kind", &early_text_type, 0,
     .help = "A preset of the other fields: built in, or from `kinds`. By default `decor`."},
    {"mesh", &strewi_path_type, AT(mesh), .help = "A `.glb` or `.gltf`. Without one the entity is a greybox."},
    {"folder", &early_text_type, 0, .help = "Where `mesh` is; usually given once, in `defaults`."},
    {"nodes", &strewi_nodes_type, AT(level.nodes),
     .help =
         "The nodes of the mesh to keep, by name, path or index, with `*` and `?` as wildcards; `!name` drops one."},
    {"import", &strewi_object_type, AT(import), .help = "Brings the mesh into the standard pose.",
     .detail = &import_schema},
    {"lods", &strewi_lods_type, AT(lods),
     .help = "Lower detail levels, from near to far. By default those in the mesh's file; `[]` is none.", .max = 1,
     .detail = &strewi_lod_schema},
    {"collision", &strewi_word_type, AT(level.collision),
     .help = "What an engine collides with. By default a solid piece's hulls, or else its triangles; and `none` for "
             "what the agent walks through.",
     .detail = strewi_collision_names},
    {"cull_distance", &strewi_number_type, AT(level.cull_distance),
     .help = "An engine does not draw it from this far; 0 is never.", .max = 1e7, .unit = "m"},
    {"size", &strewi_vector_type, AT(level.size),
     .help = "Width, height and depth in the standard pose, for slots and footprints. By default the mesh's bounds. It "
             "never resizes a mesh.",
     METRES},
    {"color", &strewi_color_type, AT(level.color), .help = "Of a greybox or light, or of a zone or room on the plan.",
     .fallback = "\"#a0a0a0\""},
    {"greybox", &strewi_boolean_type, AT(greybox),
     .help =
         "Whether it is drawn as a box when it has no mesh. A composite is only if it has its own `color` and `size`.",
     .fallback = "true"},
    {"open", &open_type, AT(open), .help = "A tile's open sides or a corner piece's arms, as modelled."},
    {"variants", &strewi_weighed_pool_type, AT(variants),
     .help = "What `A*` draws from. With nothing else to show, `A` draws too."},
    {"parts", &strewi_list_type, AT(parts),
     .help = "Entities that are placed with this one. They replace its kind's, unless `\"...\"` among them stands for "
             "those.",
     .detail = &part_schema},
    {"cells", &strewi_footprint_type, AT(cells), .help = "The cells that it takes: `.` is one of them and `#` is not.",
     .min = 1, .max = LARGEST_FOOTPRINT},
    {"spawn", &strewi_word_type, AT(level.spawn), .help = "One of many instances, or an object with behaviour.",
     .fallback = "\"instanced\"", .detail = spawn_names},
    {"blocking", &strewi_boolean_type, AT(level.blocking),
     .help = "It overlaps no wall and nothing else that blocks, and cuts no way."},
    {"passable", &strewi_boolean_type, AT(passable), .help = "It claims its space, but the agent walks through it."},
    {"reachable", &strewi_boolean_type, AT(reachable), .help = "The agent must be able to walk up to it."},
    {"keep_clear", &clearing_type, AT(keep_clear),
     .help = "So much in front of it stays free, and within the agent's reach. Things that are lower than a second "
             "number may stand there, and the agent need not reach it.",
     METRES},
    {"start", &strewi_boolean_type, AT(is_start),
     .help = "The player begins here, so where it is placed is the entry."},
    {"layer", &layer_type, AT(layer),
     .help =
         "A site holds one entity of each layer. Floors, ceilings, walls and caps are `structure`; `\"\"` is none."},
    {"materials", &strewi_map_type, AT(materials),
     .help = "Changes to the mesh's materials by name; `*` is all of them.", .detail = &material_schema},
    {"bind", &strewi_free_object_type, AT(level.bind), .help = "Asset paths by engine, passed through."},
    {"properties", &strewi_free_object_type, AT(level.properties), .help = "Free values, passed through."},
    {"data", &strewi_data_type, AT(data), .help = "Named numbers for each instance, unless its rule gives them.",
     .detail = &strewi_datum_schema},
    {"cost", &strewi_number_type, AT(cost), .help = "What it takes from a rule's `budget`.", .fallback = "1",
     .max = 1e6},
    {"sides", &strewi_integer_type, AT(sides),
     .help = "Wall: 2 if it is finished on both sides, 1 for a skin on each open side.", .fallback = "2", .min = 1,
     .max = 2},
    {"gap", &gap_type, AT(gap), .help = "Wall: its clear opening, centred.", METRES},
    {"instead", &strewi_reference_type, AT(instead),
     .help = "Wall: what stands in where it would jut into an inner corner, or its `gap` would lead round a lock."},
    {"trim", &strewi_number_type, AT(trim), .help = "Cap: the length that it takes from each run.", METRES},
    {"treads", &strewi_integer_type, AT(treads), .help = "Stair: the steps of its greybox, which rise from the front.",
     .max = 256},
    {"angles", &strewi_range_type, AT(angles), .help = "Cap: the corners of a shape that it fits.",
     .fallback = "[0, 360]", .max = 360, .unit = "degrees"},
    {"beside", &strewi_pool_type, AT(beside), .help = "Wall: all that it may stand next to; `A*` is A's family."},
    {"spacing", &strewi_number_type, AT(spacing),
     .help = "Its own distance for `\"spacing\": \"size\"`; by default its width.", METRES},
    {"height", &strewi_number_type, AT(height), .help = "Storey: by default that of its tallest piece.", .min = 0.001,
     METRES},
    {"pattern", &strewi_pattern_type, AT(pattern), .help = "Storey: its walls."},
    {"party", &strewi_pattern_type, AT(party), .help = "Storey: its walls against a lower building, up to that roof."},
    {"cap_pattern", &strewi_pattern_type, AT(cap_pattern),
     .help = "Storey: its walls at the free ends of a building, whose faces are `cap`."},
    {"cap", &strewi_choice_type, AT(cap), .help = "Storey: its piece for corners and wall ends."},
    {"ceiling", &strewi_boolean_type, AT(ceiling), .help = "Storey: rules on `ceiling` have sites at its top."},
    {"enabled", &strewi_boolean_type, AT(enabled),
     .help = "False leaves it out of every pattern, stack and list of variants.", .fallback = "true"},
    {"type", &strewi_text_type, AT(type),
     .help = "Room: a word for rules to filter by; by default its name. Light: `point`, `spot` or `directional`."},
    {"sockets", &strewi_map_type, AT(prefab.sockets),
     .help = "Room: its outer sides where others may join, as in `{\"0,0/N\": \"plain\"}`. `/U` is a ceiling and "
             "`/D` a floor. A room of one cell may write `\"N\"`.",
     .detail = &strewi_socket_schema},
    {"markers", &strewi_markers_type, AT(prefab.markers), .help = "Room: spots for rules on `marker`, by type.",
     .detail = &strewi_marker_schema},
    {"stairs", &strewi_sides_type, AT(prefab.stairs),
     .help = "Room: each flight's cell and the side that it climbs towards. By default the first places that fit."},
    {"turns", &strewi_turns_type, AT(prefab.turns),
     .help =
         "Room: the yaws that a layout may give it. On a grid, quarter turns. Among streets any, which there is the "
         "default of a room that shows something.",
     .fallback = "[0, 90, 180, 270]", .unit = "degrees"},
    {"mirror", &strewi_boolean_type, AT(prefab.mirror), .help = "Room: a layout may mirror it."},
    {"hollow", &strewi_number_type, AT(hollow), .help = "Room: makes it a cave, with this share of its cells open.",
     .min = LEAST_HOLLOW, .max = 1},
    {"zone", &strewi_boolean_type, AT(is_zone), .help = "Placing it marks cells and adds no instance."},
    {"steps", &strewi_integer_type, AT(steps), .help = "Zone: its length in a pattern along the route.",
     .fallback = "4", .min = 1, .max = 1e5, .unit = "cells"},
    {"light", &strewi_boolean_type, AT(is_light), .help = "It gives light, along its -Z if that has a direction."},
    {"intensity", &strewi_number_type, AT(level.light.intensity), .help = "Light: lux if it is directional.",
     .fallback = "10", .max = 1e9, .unit = "candela"},
    {"range", &strewi_number_type, AT(level.light.range), .help = "Light: how far it reaches; 0 is no limit.", METRES},
    {"source_size", &strewi_number_type, AT(level.light.source_size), .help = "Light: the radius of its source.",
     METRES},
    {"inner_cone", &strewi_number_type, AT(level.light.inner_cone), .help = "Spot light: where it starts to fade.",
     .max = 90, .unit = "degrees"},
    {"outer_cone", &strewi_number_type, AT(level.light.outer_cone), .help = "Spot light: where it ends.",
     .fallback = "45", .min = 0.1, .max = 90, .unit = "degrees"},
    {"shadows", &strewi_boolean_type, AT(level.light.shadows), .help = "Light: whether it casts shadows."},
};
const Schema strewi_entity_schema = {"entity", sizeof(Entity), FIELDS(entity_fields), .base = NULL};

/* A folder applies to the meshes that its own file names, even in an entity that another file began. */
static const char *mesh_folder(Reader *reader, const Entity *entity) {
    const Json *folder = strewi_written(entity->json, "folder");
    const DocumentFile *file = strewi_document_file(reader->document, entity->mesh->key_location.source);
    if (file && (!folder || folder->key_location.source != file->source))
        folder = strewi_written(file->defaults, "folder");
    if (!folder || folder->type != JSON_STRING)
        return file ? strewi_path_folder(reader->arena, file->source->path) : "";
    return strewi_document_path(reader->arena, reader->diagnostics, reader->document, folder, NULL);
}

static void load_mesh(Reader *reader, Entity *entity) {
    const char *folder = mesh_folder(reader, entity);
    const char *path =
        folder ? strewi_document_path(reader->arena, reader->diagnostics, reader->document, entity->mesh, folder)
               : NULL;
    if (!path)
        return;
    const char *home = strewi_path_folder(reader->arena, reader->document->files.items[0].source->path);
    size_t length = strlen(home);
    entity->level.mesh = length && strncmp(path, home, length) == 0 && path[length] == '/' ? path + length + 1 : path;
    entity->level.model = strewi_kit_load_model(reader->ruleset->kit, reader->diagnostics, entity->mesh->location, path,
                                                entity->level.nodes);
    if (entity->level.model >= 0)
        strewi_lods_load(reader, entity, folder);
}

static void check_material_name(Reader *reader, const Entity *entity, const Json *json) {
    /* Defaults and kinds serve many meshes, so only an entity's own names must match. */
    const Json *own = reader->entities.items[entity - reader->ruleset->entities];
    if (entity->level.model < 0 || !strewi_json_get(strewi_written(own, "materials"), json->key))
        return;
    Names names = {0};
    strewi_kit_material_names(reader->arena, reader->ruleset->kit, entity->level.model, &names);
    for (int i = 0; i < entity->lods.count; i++)
        if (entity->lods.items[i].model >= 0)
            strewi_kit_material_names(reader->arena, reader->ruleset->kit, entity->lods.items[i].model, &names);
    for (int i = 0; i < names.count; i++)
        if (strcmp(names.items[i], json->key) == 0)
            return;
    PUSH(reader->arena, names, "*");
    PUSH(reader->arena, names, NULL);
    strewi_error(reader->diagnostics, json->key_location, "the mesh has no material \"%s\"; use %s", json->key,
                 strewi_list_words(reader->arena, names.items));
}

static MaterialOverride override_of(Reader *reader, const WrittenMaterial *written) {
    const Json *json = written->json;
    MaterialOverride changes = written->changes;
    changes.material = json->key;
    changes.color.alpha = strewi_written(json, "color") ? changes.color.alpha : -1;
    changes.emissive.alpha = strewi_written(json, "emissive") ? changes.emissive.alpha : -1;
    changes.metallic = strewi_written(json, "metallic") ? changes.metallic : -1;
    changes.roughness = strewi_written(json, "roughness") ? changes.roughness : -1;
    changes.emissive_strength = strewi_written(json, "emissive_strength") ? changes.emissive_strength : -1;
    changes.unlit = strewi_written(json, "unlit") ? changes.unlit : -1;
    changes.double_sided = strewi_written(json, "double_sided") ? changes.double_sided : -1;
    const char *path = written->texture ? strewi_document_path(reader->arena, reader->diagnostics, reader->document,
                                                               written->texture, NULL)
                                        : NULL;
    changes.texture =
        path ? strewi_kit_load_image(reader->ruleset->kit, reader->diagnostics, written->texture->location, path) : -1;
    return changes;
}

static void resolve_materials(Reader *reader, Entity *entity) {
    MaterialOverride *overrides = ALLOCATE(reader->arena, MaterialOverride, entity->materials.count + 1);
    int count = 0;
    /* An entity that shows nothing itself lends its colour when it is drawn as a material. */
    if (!entity->greybox && !entity->mesh && !entity->is_light && strewi_written(entity->json, "color"))
        overrides[count++] = (MaterialOverride){"*", entity->level.color, {.alpha = -1}, -1, -1, -1, -1, -1, -1};
    for (int named = 0; named < 2; named++)
        for (int i = 0; i < entity->materials.count; i++) {
            const WrittenMaterial *written = &entity->materials.items[i];
            if ((strcmp(written->json->key, "*") != 0) != named)
                continue;
            overrides[count++] = override_of(reader, written);
            if (named)
                check_material_name(reader, entity, written->json);
        }
    entity->level.materials = overrides;
    entity->level.material_count = count;
}

static void resolve_light(Reader *reader, Entity *entity) {
    static const char *const types[] = {"point", "spot", "directional", NULL};
    Light *light = &entity->level.light;
    light->type = LIGHT_POINT;
    if (entity->type)
        light->type += strewi_read_word(reader, types, entity->type, strewi_location_of(entity->json, "type"), "type");
    if (light->inner_cone >= light->outer_cone)
        strewi_error(reader->diagnostics, strewi_location_of(entity->json, "inner_cone"),
                     "\"inner_cone\" must be less than \"outer_cone\", which is %s", NUMBER_TEXT(light->outer_cone));
}

static void name_parts(Reader *reader, Entity *entity) {
    Table seen = {0};
    for (Part *part = entity->parts.items; part < entity->parts.items + entity->parts.count; part++) {
        uint64_t hash = hash_name(part->name          ? part->name
                                  : part->place.given ? reader->entities.items[part->place.entity]->key
                                                      : "");
        int occurrence = table_get(&seen, hash) + 1;
        strewi_table_set(reader->arena, &seen, hash, occurrence);
        part->slot = hash_join(hash, (uint64_t)occurrence);
    }
}

static void read_entity(Reader *reader, const Json *kinds, const Json *written, Entity *entity) {
    Entity kind = {0};
    strewi_read_object(reader, &strewi_entity_schema, strewi_entity_merge(reader, kinds, written, &kind), entity);
    entity->level.name = written->key;
    entity->level.kind = kind.level.kind;
    entity->has_kind = kind.has_kind;
    entity->fallback_size = kind.fallback_size;
    entity->level.model = entity->zone = -1;
    entity->open = strewi_written(entity->json, "open") ? entity->open : -1;
    if (!*written->key || written->key[strlen(written->key) - 1] == '*')
        strewi_error(reader->diagnostics, written->key_location, "an entity's name must not be empty or end in *");
    if (entity->mesh)
        load_mesh(reader, entity);
    else if (strewi_written(written, "nodes"))
        strewi_error(reader->diagnostics, strewi_written(written, "nodes")->key_location,
                     "\"nodes\" does nothing without a \"mesh\"");
    if (entity->level.bind) {
        Json bind = strewi_document_expand(reader->arena, reader->diagnostics, reader->document, *entity->level.bind);
        entity->level.bind = strewi_copy(reader->arena, &bind, sizeof bind);
    }
    resolve_materials(reader, entity);
    if (entity->is_light)
        resolve_light(reader, entity);
    entity->type = entity->type ? entity->type : written->key;
    name_parts(reader, entity);
    Integers *zones = &reader->ruleset->zones;
    if (entity->is_zone && zones->count == MAX_ZONES) {
        strewi_error(reader->diagnostics, written->key_location, "a ruleset may have at most %d zones", MAX_ZONES);
    } else if (entity->is_zone) {
        entity->zone = zones->count;
        PUSH(reader->arena, *zones, (int)(entity - reader->ruleset->entities));
    }
}

void strewi_entities_read(Reader *reader, const Json *kinds) {
    Ruleset *ruleset = reader->ruleset;
    /* Presets are checked even if no entity uses them. Their messages come again with each use, and fold. */
    Entity unused;
    for (int i = 0; kinds && i < kinds->count; i++) {
        Json kind = strewi_parts_spliced(reader, &kinds->items[i], NULL);
        strewi_read_object(reader, &strewi_entity_schema, strewi_copy(reader->arena, &kind, sizeof kind), &unused);
    }
    for (int i = 0; i < reader->document->files.count; i++)
        strewi_read_object(reader, &strewi_entity_schema, reader->document->files.items[i].defaults, &unused);
    ruleset->entity_count = reader->entities.count;
    ruleset->entities = ALLOCATE(reader->arena, Entity, ruleset->entity_count);
    for (int i = 0; i < ruleset->entity_count; i++)
        read_entity(reader, kinds, reader->entities.items[i], &ruleset->entities[i]);
}

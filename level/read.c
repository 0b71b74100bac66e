#include "level/overlay.h"
#include "level/reader.h"

#include "base/files/file.h"
#include "base/hash.h"

#include <float.h>
#include <stdlib.h>

/* Exactly `count` numbers. Returns NULL after a fault. */
static float *read_floats(LevelReader *reader, const Json *list, int64_t count) {
    const PackedList *packed = strewi_lists_find(&reader->packed, list);
    int found = packed ? packed->count : list->count;
    if (packed && !packed->numbers)
        strewi_level_damaged(reader, list, "expected numbers here");
    if (!reader->failed && found != count)
        strewi_level_damaged(
            reader, list, strewi_format(reader->arena, "expected %lld numbers here, not %d", (long long)count, found));
    if (reader->failed)
        return NULL;
    if (packed)
        return packed->numbers;
    float *values = ALLOCATE(reader->arena, float, count);
    for (int i = 0; i < list->count; i++) {
        double value = strewi_level_typed(reader, &list->items[i], JSON_NUMBER)->number;
        if (fabs(value) > FLT_MAX)
            strewi_level_damaged(reader, &list->items[i], "this number is too large");
        else
            values[i] = (float)value;
    }
    return values;
}

static uint64_t read_key(LevelReader *reader, const Json *json) {
    uint64_t key = 0;
    const char *text = strewi_level_typed(reader, json, JSON_STRING)->text;
    if (!strewi_key_parse(text, &key) || text[16])
        strewi_level_damaged(reader, json, "expected sixteen hexadecimal digits");
    return key;
}

static uint64_t *read_keys(LevelReader *reader, const Json *list, int count) {
    const PackedList *packed = strewi_lists_find(&reader->packed, list);
    if ((packed ? packed->keys ? packed->count : -1 : list->count) != count) {
        strewi_level_damaged(reader, list, strewi_format(reader->arena, "expected %d keys here", count));
        return NULL;
    }
    if (packed)
        return packed->keys;
    uint64_t *keys = ALLOCATE(reader->arena, uint64_t, count);
    for (int i = 0; i < list->count; i++)
        keys[i] = read_key(reader, &list->items[i]);
    return keys;
}

static double read_number(LevelReader *reader, const Json *object, const char *key) {
    return strewi_level_optional(reader, object, key, JSON_NUMBER)->number;
}

static Light read_light(LevelReader *reader, const Json *json) {
    static const char *const types[] = {"point", "spot", "directional", NULL};
    const Json *type = strewi_level_required(reader, json, "type", JSON_STRING);
    Light light = {strewi_find_word(types, type->text) + 1,
                   read_number(reader, json, "intensity"),
                   read_number(reader, json, "range"),
                   read_number(reader, json, "source_size"),
                   read_number(reader, json, "inner_cone"),
                   read_number(reader, json, "outer_cone"),
                   strewi_level_optional(reader, json, "shadows", JSON_BOOLEAN)->number != 0};
    if (light.type == LIGHT_NONE)
        strewi_level_damaged(reader, type, "expected point, spot or directional");
    return light;
}

static LevelEntity read_entity(LevelReader *reader, const Json *json) {
    LevelEntity entity = {.name = json->key, .model = -1, .color = {1, 1, 1, 1}};
    entity.kind = strewi_level_required(reader, json, "kind", JSON_STRING)->text;
    bool is_actor = strcmp(strewi_level_required(reader, json, "spawn", JSON_STRING)->text, "actor") == 0;
    entity.spawn = is_actor ? SPAWN_ACTOR : SPAWN_INSTANCED;
    const float *values = read_floats(reader, strewi_level_required(reader, json, "size", JSON_ARRAY), 3);
    if (values)
        entity.size = vector(values[0], values[1], values[2]);
    const Json *color = strewi_level_optional(reader, json, "color", JSON_ARRAY);
    values = color->type == JSON_ARRAY ? read_floats(reader, color, 4) : NULL;
    if (values)
        entity.color = (Color){values[0], values[1], values[2], values[3]};
    entity.blocking = strewi_level_optional(reader, json, "blocking", JSON_BOOLEAN)->number != 0;
    entity.intangible = strewi_level_optional(reader, json, "intangible", JSON_BOOLEAN)->number != 0;
    const char *mesh = strewi_level_optional(reader, json, "mesh", JSON_STRING)->text;
    entity.mesh = *mesh ? mesh : NULL;
    if (strewi_json_get(json, "light"))
        entity.light = read_light(reader, strewi_json_get(json, "light"));
    entity.nodes = strewi_json_get(json, "nodes");
    entity.bind = strewi_json_get(json, "bind");
    entity.properties = strewi_json_get(json, "properties");
    return entity;
}

static uint64_t surface_hash(const Json *entity) {
    static const char *const fields[] = {"positions", "indices"};
    const Json *surface = strewi_json_get(entity, "surface");
    uint64_t hash = 0;
    for (int i = 0; surface && surface->type == JSON_OBJECT && i < COUNT_OF(fields); i++) {
        const Json *values = strewi_json_get(surface, fields[i]);
        hash = values ? hash_join(hash, strewi_json_hash(values)) : hash;
    }
    return hash;
}

static void read_entities(LevelReader *reader, const Json *json) {
    LevelEntity *entities = ALLOCATE(reader->arena, LevelEntity, json->count);
    uint64_t *surfaces = ALLOCATE(reader->arena, uint64_t, json->count);
    reader->file->surfaces = surfaces;
    for (int i = 0; i < json->count; i++) {
        entities[i] = read_entity(reader, &json->items[i]);
        surfaces[i] = surface_hash(&json->items[i]);
        strewi_table_set(reader->arena, &reader->entities, hash_name(entities[i].name), i);
    }
    for (int i = 0; i < json->count; i++) {
        const int source = table_get(
            &reader->entities, hash_name(strewi_level_optional(reader, &json->items[i], "source", JSON_STRING)->text));
        if (source >= 0)
            entities[i].bent = (Bent){&entities[source], source, NULL, 0};
    }
    reader->file->level.entities = entities;
    reader->file->level.entity_count = json->count;
}

static int find_entity(LevelReader *reader, const Json *name) {
    int index = table_get(&reader->entities, hash_name(name->text));
    if (index < 0 && !reader->failed)
        strewi_level_damaged(reader, name, strewi_format(reader->arena, "\"%s\" is not in \"entities\"", name->text));
    return index;
}

int strewi_level_data_position(const Level *level, const char *name) {
    int position = 0;
    while (position < level->data_count && strcmp(level->data_names[position], name) < 0)
        position++;
    return position;
}

/* From the keys of an object, or from a list of them. */
static void add_data_names(LevelReader *reader, const char **names, const Json *object) {
    Level *level = &reader->file->level;
    for (int i = 0; i < object->count; i++) {
        const Json *item = &object->items[i];
        const char *name = object->type == JSON_ARRAY ? strewi_level_typed(reader, item, JSON_STRING)->text : item->key;
        int position = strewi_level_data_position(level, name);
        if (position < level->data_count && strcmp(names[position], name) == 0)
            continue;
        if (level->data_count == MAX_DATA_NAMES) {
            strewi_level_damaged(reader, &object->items[i], "a level has at most 32 names of data");
            return;
        }
        memmove(names + position + 1, names + position, (size_t)(level->data_count++ - position) * sizeof *names);
        names[position] = name;
    }
}

static void read_listed(LevelReader *reader, const Json *json, Chunk *chunk) {
    int64_t count = chunk->count;
    chunk->keys = read_keys(reader, strewi_level_required(reader, json, "keys", JSON_ARRAY), chunk->count);
    chunk->translations =
        read_floats(reader, strewi_level_required(reader, json, "translations", JSON_ARRAY), count * 3);
    chunk->rotations = read_floats(reader, strewi_level_required(reader, json, "rotations", JSON_ARRAY), count * 4);
    chunk->scales = read_floats(reader, strewi_level_required(reader, json, "scales", JSON_ARRAY), count * 3);
    const Json *data = strewi_level_optional(reader, json, "data", JSON_OBJECT);
    for (int i = 0; i < data->count && !reader->failed; i++)
        chunk->data[strewi_level_data_position(&reader->file->level, data->items[i].key)] =
            read_floats(reader, strewi_level_typed(reader, &data->items[i], JSON_ARRAY), count);
}

static void read_batch(LevelReader *reader, const Json *json) {
    Chunk chunk = {.rule = strewi_level_required(reader, json, "rule", JSON_STRING)->text, .material = -1};
    chunk.entity = find_entity(reader, strewi_level_required(reader, json, "entity", JSON_STRING));
    if (strewi_json_get(json, "material"))
        chunk.material = find_entity(reader, strewi_level_required(reader, json, "material", JSON_STRING));
    chunk.mirrored = strewi_level_optional(reader, json, "mirrored", JSON_BOOLEAN)->number != 0;
    chunk.count = strewi_level_integer(reader, strewi_level_required(reader, json, "count", JSON_NUMBER), 1,
                                       MAX_CHUNK_PLACEMENTS);
    (reader->buffer ? strewi_level_read_buffered : read_listed)(reader, json, &chunk);
    PUSH(reader->arena, reader->file->chunks, chunk);
}

static void read_batches(LevelReader *reader, const Json *batches, const Json *totals) {
    const char **names = ALLOCATE(reader->arena, const char *, MAX_DATA_NAMES);
    reader->file->level.data_names = names;
    add_data_names(reader, names, totals);
    for (int i = 0; i < batches->count; i++)
        add_data_names(
            reader, names,
            strewi_level_optional(reader, &batches->items[i], "data", reader->buffer ? JSON_ARRAY : JSON_OBJECT));
    for (int i = 0; i < batches->count && !reader->failed; i++)
        read_batch(reader, &batches->items[i]);
    for (int i = 0; totals && i < totals->count && !reader->failed; i++)
        reader->file->level.totals[strewi_level_data_position(&reader->file->level, totals->items[i].key)] =
            totals->items[i].number;
}

static const Json *parse(LevelReader *reader, const char *path) {
    Source *source = ALLOCATE(reader->arena, Source, 1);
    const char *problem, *text = strewi_file_read(reader->arena, path, LARGEST_LEVEL_FILE, &source->size, &problem);
    if (!text) {
        strewi_error(reader->diagnostics, NOWHERE, "cannot read \"%s\": %s", path, problem);
        return NULL;
    }
    if (strncmp(text, "glTF", 4) == 0) {
        strewi_error(reader->diagnostics, NOWHERE, "\"%s\" is not a level file; cook one with -o level.json", path);
        return NULL;
    }
    Arena *scratch = strewi_arena_create(reader->arena);
    char *remainder = strewi_copy(scratch, text, (size_t)source->size);
    strewi_lists_pack(reader->arena, &reader->packed, remainder);
    source->path = strewi_copy(reader->arena, path, strlen(path));
    source->text = remainder;
    int errors = reader->diagnostics->error_count;
    const Json *root = strewi_json_parse(reader->arena, reader->diagnostics, source);
    source->text = text;
    strewi_arena_destroy(scratch);
    return reader->diagnostics->error_count == errors ? root : NULL;
}

static bool check_version(LevelReader *reader, const Json *root) {
    const Json *version = strewi_json_get(root, "strew");
    if (version && version->type == JSON_NUMBER && version->number > BUFFERED_FORMAT_VERSION)
        return strewi_error(reader->diagnostics, version->location,
                            "this level is in format %s, and this Strew reads format %d; update Strew",
                            NUMBER_TEXT(version->number), BUFFERED_FORMAT_VERSION);
    if (!version || !strewi_json_get(root, "batches"))
        return strewi_error(reader->diagnostics, root->location,
                            "this is not a level file; cook one with -o level.json");
    strewi_level_integer(reader, version, 1, BUFFERED_FORMAT_VERSION);
    return true;
}

const LevelFile *strewi_level_read(Arena *arena, Diagnostics *diagnostics, const char *path) {
    LevelFile *file = ALLOCATE(arena, LevelFile, 1);
    LevelReader state = {.arena = arena, .diagnostics = diagnostics, .file = file}, *reader = &state;
    const Json *root = parse(reader, path);
    if (!root || !check_version(reader, root))
        return NULL;
    Level *level = &file->level;
    const Json *seed = strewi_level_required(reader, root, "seed", JSON_NUMBER);
    level->seed = (int64_t)max_of(min_of(seed->number, 0x1p62), -0x1p62);
    const Json *hash = strewi_level_required(reader, root, "hash", JSON_STRING);
    uint64_t stated_hash = read_key(reader, hash);
    const Json *space = strewi_level_required(reader, root, "space", JSON_OBJECT);
    level->origin = strewi_level_point(reader, strewi_level_required(reader, space, "origin", JSON_ARRAY));
    read_entities(reader, strewi_level_required(reader, root, "entities", JSON_OBJECT));
    if (strewi_json_get(root, "strew")->number >= BUFFERED_FORMAT_VERSION)
        strewi_level_open_buffer(reader, strewi_level_required(reader, root, "buffer", JSON_STRING));
    read_batches(reader, strewi_level_required(reader, root, "batches", JSON_ARRAY),
                 strewi_level_optional(reader, root, "totals", JSON_OBJECT));
    if (strewi_json_get(root, "layout"))
        strewi_level_read_layout(reader, strewi_json_get(root, "layout"));
    if (reader->failed)
        return NULL;
    strewi_level_hash_layout(level);
    /* An overlay is no part of the level. */
    int kept = 0;
    for (int i = 0; i < file->chunks.count; i++) {
        const Chunk *chunk = &file->chunks.items[i];
        if (strcmp(level->entities[chunk->entity].kind, OVERLAY_RULE_NAME) == 0 &&
            strcmp(chunk->rule, OVERLAY_RULE_NAME) == 0)
            continue;
        strewi_level_tally(level, chunk);
        file->chunks.items[kept++] = *chunk;
    }
    file->chunks.count = kept;
    if (level->hash != stated_hash)
        strewi_warning(diagnostics, hash->location,
                       "this is not the hash of what the file holds; if it was not edited on purpose, cook it again");
    return file;
}

/* The level file. Each chunk becomes one batch on one line as it arrives, so nothing is kept. */
#include "exporters/json/json.h"

#include "base/exact_floats.h"
#include "exporters/bent/join.h"
#include "exporters/gltf/entity_mesh.h"

typedef struct {
    Export export;
    Writer *writer;
    int64_t hash_offset;
    bool has_batches;
    /* Only for a .strew. */
    SideFiles *meshes;
    Writer *buffer, bytes;
    Joiner joiner;
} LevelWriter;

void strewi_json_write_floats_field(Writer *writer, const char *name, const float *values, int64_t count) {
    write_field(writer, name);
    write_text(writer, "[");
    strewi_write_exact_floats(writer, values, count);
    write_text(writer, "]");
}

void strewi_json_write_color_field(Writer *writer, const char *name, Color color) {
    strewi_json_write_floats_field(writer, name, (float[]){color.red, color.green, color.blue, color.alpha}, 4);
}

void strewi_json_write_point(Writer *writer, Point point) {
    const double values[] = {point.x, point.y, point.z};
    for (int i = 0; i < 3; i++) {
        write_text(writer, i ? "," : "[");
        strewi_write_exact(writer, values[i] + 0.0);
    }
    write_text(writer, "]");
}

static LevelWriter *begin(const Export *export, int version) {
    Writer *writer = strewi_outputs_open(export->outputs, export->path);
    if (!writer)
        return NULL;
    LevelWriter *state = ALLOCATE(export->arena, LevelWriter, 1);
    *state = (LevelWriter){.export = *export, .writer = writer};
    strewi_write_format(writer, "{\"strew\":%d,\"seed\":%lld,\"hash\":\"", version, (long long)export->level->seed);
    state->hash_offset = writer_size(writer);
    strewi_write_key(writer, 0);
    write_text(writer, "\",\n\"space\":{\"up\":\"+Y\",\"handed\":\"right\",\"unit\":\"m\",\"origin\":");
    strewi_json_write_point(writer, export->level->origin);
    write_text(writer, "},\n\"entities\":");
    strewi_json_write_entities(writer, export, 0, export->level->entity_count, version == FORMAT_VERSION);
    return state;
}

static void *begin_json(const Export *export) {
    LevelWriter *state = begin(export, FORMAT_VERSION);
    if (state)
        write_text(state->writer, ",\n\"batches\":[");
    return state;
}

static void *begin_strew(const Export *export) {
    LevelWriter *state = begin(export, BUFFERED_FORMAT_VERSION);
    if (!state)
        return NULL;
    const char *path;
    state->meshes = ALLOCATE(export->arena, SideFiles, 1);
    *state->meshes = strewi_side_files(export, "_meshes");
    strewi_side_file_is_new(state->meshes, "placements.bin", &path);
    state->buffer = strewi_side_file_open(state->meshes, path);
    state->bytes.arena = export->arena;
    state->joiner.minds_splines = true;
    write_text(state->writer, ",\n\"buffer\":");
    strewi_write_string(state->writer, path);
    write_text(state->writer, ",\n\"batches\":[");
    return state->buffer ? state : NULL;
}

static void write_keys(Writer *writer, const Chunk *chunk) {
    write_text(writer, ",\"keys\":[\"");
    for (int i = 0; i < chunk->count; i++) {
        strewi_write_key(writer, chunk->keys[i]);
        strewi_write(writer, i + 1 < chunk->count ? "\",\"" : "\"],", 3);
    }
    writer->used--;
}

static void write_data(Writer *writer, const Level *level, const Chunk *chunk) {
    write_text(writer, ",\"data\":{");
    for (int i = 0, written = 0; i < level->data_count; i++) {
        if (!chunk->data[i])
            continue;
        write_text(writer, written++ ? "," : "");
        strewi_write_string(writer, level->data_names[i]);
        write_text(writer, ":[");
        strewi_write_exact_floats(writer, chunk->data[i], chunk->count);
        write_text(writer, "]");
    }
    write_text(writer, "}");
}

static void write_lists(Writer *writer, const Level *level, const Chunk *chunk) {
    write_keys(writer, chunk);
    strewi_json_write_floats_field(writer, "translations", chunk->translations, (int64_t)chunk->count * 3);
    strewi_json_write_floats_field(writer, "rotations", chunk->rotations, (int64_t)chunk->count * 4);
    strewi_json_write_floats_field(writer, "scales", chunk->scales, (int64_t)chunk->count * 3);
    write_data(writer, level, chunk);
}

static bool write_meshes(Writer *writer, SideFiles *meshes, const Chunk *chunk) {
    strewi_side_prototype(meshes, chunk);
    const char *glb = strewi_entity_mesh(meshes, chunk->entity, chunk->material, MESH_BAKED);
    const char *hulls = glb ? strewi_entity_hulls(meshes, chunk->entity) : NULL;
    if (!hulls)
        return false;
    if (*glb)
        write_string_field(writer, "glb", glb);
    for (int level = 1, count = meshes->export.level->entities[chunk->entity].lod_count; level <= count; level++) {
        const char *lod = strewi_entity_lod(meshes, chunk->entity, chunk->material, level);
        if (!lod)
            return false;
        write_text(writer, level > 1 ? "," : ",\"lod_glbs\":[");
        strewi_write_string(writer, lod);
        write_text(writer, level < count ? "" : "]");
    }
    if (*hulls)
        write_string_field(writer, "hulls_glb", hulls);
    return true;
}

/* It leaves the batch open for more fields. */
static bool open_batch(LevelWriter *state, const Chunk *chunk) {
    Writer *writer = state->writer;
    const Level *level = state->export.level;
    write_text(writer, state->has_batches ? ",\n{\"rule\":" : "\n{\"rule\":");
    state->has_batches = true;
    strewi_write_string(writer, chunk->rule);
    write_string_field(writer, "entity", level->entities[chunk->entity].name);
    if (chunk->material >= 0)
        write_string_field(writer, "material", level->entities[chunk->material].name);
    if (state->meshes && !strewi_joiner_add(&state->joiner, &state->export, chunk) &&
        !write_meshes(writer, state->meshes, chunk))
        return false;
    if (chunk->mirrored)
        write_boolean_field(writer, "mirrored", true);
    strewi_write_format(writer, ",\"count\":%d", chunk->count);
    if (state->buffer)
        strewi_json_write_to_buffer(writer, state->buffer, &state->bytes, level, chunk);
    else
        write_lists(writer, level, chunk);
    return true;
}

static bool write_batch(void *context, const Chunk *chunk) {
    LevelWriter *state = context;
    const bool written = open_batch(state, chunk);
    write_text(state->writer, "}");
    return written;
}

static bool write_sliced(const LevelWriter *state, const Joined *joined) {
    Writer *writer = state->writer;
    const LevelEntity *entities = joined->level->entities;
    write_text(writer, ",\"sliced\":[");
    for (int i = 0; i < joined->sliced.count; i++) {
        const SlicedMesh *mesh = &joined->sliced.items[i];
        strewi_write_format(writer, "%s\n{\"axis\":%d", i ? "," : "", mesh->axis);
        write_string_field(writer, "entity", entities[mesh->entity].bent.source->name);
        if (mesh->material >= 0)
            write_string_field(writer, "material", entities[mesh->material].name);
        if (!write_meshes(writer, state->meshes, &(Chunk){.entity = mesh->entity, .material = mesh->material}))
            return false;
        write_text(writer, "}");
    }
    write_text(writer, "]");
    return true;
}

static bool write_joined(LevelWriter *state) {
    Writer *writer = state->writer;
    const int first = state->export.level->entity_count;
    const Joined joined = strewi_joiner_end(&state->joiner, &state->export);
    if (!joined.chunks.count)
        return true;
    state->export.level = joined.level;
    strewi_side_files_extend(state->meshes, joined.level);
    write_text(writer, ",\n\"joined\":{\"entities\":");
    strewi_json_write_entities(writer, &state->export, first, first + joined.chunks.count, false);
    write_text(writer, ",\"batches\":[");
    state->has_batches = false;
    for (const JoinedChunk *each = joined.chunks.items; each < joined.chunks.items + joined.chunks.count; each++) {
        if (!open_batch(state, &each->chunk))
            return false;
        if (each->fit != SPLINE_NONE)
            strewi_write_format(writer, ",\"spline\":{\"close\":%s}", each->fit == SPLINE_CLOSE ? "true" : "false");
        write_text(writer, "}");
    }
    write_text(writer, "]");
    const bool written = write_sliced(state, &joined);
    write_text(writer, "}");
    return written;
}

static bool end(void *context) {
    LevelWriter *state = context;
    Writer *writer = state->writer;
    const Level *level = state->export.level;
    strewi_write_format(writer, "\n],\n\"count\":%lld,\"totals\":{", (long long)level->placement_count);
    for (int i = 0; i < level->data_count; i++) {
        write_text(writer, i ? "," : "");
        strewi_write_string(writer, level->data_names[i]);
        write_text(writer, ":");
        strewi_write_exact(writer, level->totals[i]);
    }
    write_text(writer, "}");
    if (state->meshes && !(write_joined(state) && strewi_json_write_materials(writer, state->meshes)))
        return false;
    if (level->layout.cell_count) {
        write_text(writer, ",\n\"layout\":");
        strewi_json_write_layout(writer, &level->layout);
    }
    write_text(writer, "}\n");
    Writer hash = {.arena = state->export.arena};
    strewi_write_key(&hash, level->hash);
    strewi_writer_patch(writer, state->hash_offset, hash.bytes, hash.used);
    return true;
}

const Format strewi_json_format = {".json", begin_json, write_batch, end};
const Format strewi_strew_format = {".strew", begin_strew, write_batch, end};

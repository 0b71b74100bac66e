/* The .glb and .gltf formats: which stream goes to which file.
 *
 * A GLB holds its JSON and then its buffer, and only one of them can stream. Plain nodes make the JSON the large half,
 * so it streams and the meshes follow. Instances and merged meshes make the buffer large, so it streams from the start
 * of the file, and makes way for the JSON as that grows: see ring.c. */
#include "exporters/gltf/gltf.h"

#include "base/files/file.h"
#include "base/text/characters.h"
#include "exporters/spool.h"

#include <errno.h>

enum {
    JSON_START = GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE,
    SMALLEST_JUDGED = 256 << 20,
    SPACES_AT_ONCE = 1 << 14,
    LONGEST_VIEW_TEXT = 80,
    LONGEST_COMPRESSED_VIEW_TEXT = 260,
    LONGEST_CLOSING_TEXT = 200
};

static Gltf *begin(const Export *export, bool is_glb) {
    if (export->options.instanced && export->options.merge) {
        strewi_error(export->diagnostics, NOWHERE,
                     "placements cannot be both instanced and merged; give --instanced or --merge");
        return NULL;
    }
    if (export->options.lods && export->options.merge) {
        strewi_error(export->diagnostics, NOWHERE, "merged placements have no detail levels; give --lods or --merge");
        return NULL;
    }
    Gltf *gltf = ALLOCATE(export->arena, Gltf, 1);
    gltf->export = *export;
    gltf->arena = gltf->held.arena = gltf->attributes.arena = gltf->baked.arena = gltf->unpacked.arena = export->arena;
    gltf->is_glb = is_glb;
    gltf->json = gltf->file = strewi_outputs_open(export->outputs, export->path);
    if (!gltf->file)
        return NULL;
    gltf->drain_at = INT64_MAX;
    for (int i = 0; i < LIST_COUNT; i++)
        gltf->lists[i].text.arena = gltf->arena;
    if (is_glb) {
        bool buffer_streams = export->options.instanced || export->options.merge;
        gltf->json = buffer_streams ? &gltf->held : gltf->file;
        gltf->binary = buffer_streams ? gltf->file : &gltf->held;
        gltf->drain_at = buffer_streams ? WRITER_BLOCK_SIZE : INT64_MAX;
        gltf->file->reserves = true;
        strewi_write(gltf->json, (char[JSON_START]){0}, JSON_START);
    }
    strewi_gltf_name_attributes(gltf);
    strewi_gltf_write_opening(gltf);
    return gltf;
}

static void *begin_glb(const Export *export) {
    return begin(export, true);
}

static void *begin_gltf(const Export *export) {
    return begin(export, false);
}

static const char *binary_path(const Gltf *gltf) {
    const char *path = gltf->export.path;
    return strewi_format(gltf->arena, "%.*s.bin", (int)(strlen(path) - strlen(strewi_path_extension(path))), path);
}

/* Checks that a GLB can hold what was written and `coming` more bytes. Progress is rough, so a level is refused before
 * it reaches the limit only once it is large and heading for twice the limit. */
static bool check_size(const Gltf *gltf, int64_t coming) {
    if (!gltf->is_glb)
        return true;
    double size = (double)(writer_size(gltf->json) + gltf_buffer_size(gltf) + coming),
           progress = gltf->export.level->progress;
    double expected = progress > 0 ? size / progress : size;
    if (size <= UINT32_MAX && (size < SMALLEST_JUDGED || expected < 2.0 * UINT32_MAX))
        return true;
    return strewi_error(gltf->export.diagnostics, NOWHERE,
                        "cannot write \"%s\": a .glb holds at most 4 GB, and this level is heading for %s GB; %swrite "
                        "a .gltf, or cook the level in tiles with --tile",
                        gltf->export.path, NUMBER_TEXT(ceil(expected / 1e8) / 10),
                        gltf->export.options.instanced ? "" : "use --instanced, ");
}

bool strewi_gltf_flush(Gltf *gltf) {
    if (!check_size(gltf, writer_size(&gltf->lists[LIST_ACCESSORS].text)))
        return false;
    gltf_drain(gltf);
    return gltf->binary != &gltf->held || strewi_spool_spill(&gltf->export, &gltf->held);
}

/* three.js draws instanced points and lines only once, so a model that has any stays as nodes. */
static bool can_instance(const Gltf *gltf, const LevelEntity *entity) {
    entity = entity->bent.source ? entity->bent.source : entity;
    const KitMesh *mesh = entity->model >= 0 ? &strewi_kit_model(gltf->export.kit, entity->model)->baked : NULL;
    for (int i = 0; mesh && i < mesh->primitive_count; i++)
        if (mesh->primitives[i].corners < 3)
            return false;
    return true;
}

static bool add_chunk(void *state, const Chunk *chunk) {
    Gltf *gltf = state;
    const LevelEntity *entity = &gltf->export.level->entities[chunk->entity];
    if (!gltf->binary && entity_is_visible(entity)) {
        gltf->binary = strewi_outputs_open(gltf->export.outputs, binary_path(gltf));
        if (!gltf->binary)
            return false;
    }
    gltf->has_placements = true;
    bool is_scenery = entity_is_visible(entity) && !entity_stands_alone(entity);
    if (is_scenery && gltf->export.options.merge)
        return strewi_joiner_add(&gltf->joiner, &gltf->export, chunk) || strewi_gltf_write_merged(gltf, chunk);
    if (is_scenery && gltf->export.options.instanced && can_instance(gltf, entity))
        strewi_gltf_write_instances(gltf, chunk);
    else
        strewi_gltf_write_nodes(gltf, chunk);
    return strewi_gltf_flush(gltf);
}

static const char *percent_encode(Arena *arena, const char *name) {
    Writer text = {.arena = arena};
    for (; *name; name++) {
        if (is_letter_or_digit(*name) || strchr("-._~", *name))
            strewi_write(&text, name, 1);
        else
            strewi_write_format(&text, "%%%02X", (unsigned)(unsigned char)*name);
    }
    return strewi_copy(arena, text.bytes, text.used);
}

static bool merge_joined(Gltf *gltf) {
    const Joined joined = strewi_joiner_end(&gltf->joiner, &gltf->export);
    gltf->export.level = joined.level;
    gltf->sources = NULL;
    for (int i = 0; i < joined.chunks.count; i++)
        if (!strewi_gltf_write_merged(gltf, &joined.chunks.items[i].chunk))
            return false;
    return true;
}

static bool end_gltf(void *state) {
    Gltf *gltf = state;
    if (!merge_joined(gltf))
        return false;
    strewi_gltf_write_lists(gltf);
    strewi_gltf_write_closing(gltf, percent_encode(gltf->arena, strewi_path_name(binary_path(gltf))));
    return true;
}

/* The most that the JSON can come to once its closing is written. */
static int64_t longest_json(const Gltf *gltf) {
    int64_t view_text = gltf->export.options.compress ? LONGEST_COMPRESSED_VIEW_TEXT : LONGEST_VIEW_TEXT;
    return writer_size(gltf->json) + gltf->views.count * view_text + LONGEST_CLOSING_TEXT;
}

static void pad_with_spaces(Gltf *gltf, int64_t count) {
    for (; count > 0; count -= SPACES_AT_ONCE) {
        size_t size = count < SPACES_AT_ONCE ? (size_t)count : SPACES_AT_ONCE;
        memset(strewi_writer_room(gltf->json, size), ' ', size);
        gltf->json->used += size;
        gltf_drain(gltf);
    }
}

static void write_header(Writer *file, int64_t json_end) {
    uint32_t words[JSON_START / 4] = {0, 2, (uint32_t)writer_size(file), (uint32_t)(json_end - JSON_START)};
    memcpy(&words[0], GLB_MAGIC, sizeof words[0]);
    memcpy(&words[4], GLB_JSON_CHUNK, sizeof words[4]);
    strewi_writer_patch(file, 0, words, sizeof words);
}

static bool end_glb(void *state) {
    Gltf *gltf = state;
    if (!merge_joined(gltf))
        return false;
    Writer *json = gltf->json;
    bool buffer_streams = gltf->binary == gltf->file;
    strewi_gltf_write_lists(gltf);
    if (buffer_streams)
        strewi_gltf_make_way(gltf, longest_json(gltf));
    strewi_gltf_write_closing(gltf, NULL);
    int64_t spare = gltf->front - GLB_CHUNK_HEADER_SIZE - writer_size(json);
    pad_with_spaces(gltf, spare > 0 ? spare : -writer_size(json) & 3);
    if (!check_size(gltf, GLB_CHUNK_HEADER_SIZE))
        return false;
    int64_t json_end = writer_size(json);
    uint32_t buffer_size = (uint32_t)gltf_buffer_size(gltf);
    if (buffer_size) {
        strewi_write(json, &buffer_size, sizeof buffer_size);
        strewi_write(json, GLB_BINARY_CHUNK, 4);
    }
    if (buffer_streams)
        strewi_gltf_drain_all(gltf);
    else
        strewi_spool_append(gltf->file, &gltf->held);
    write_header(gltf->file, json_end);
    return true;
}

const Format strewi_glb_format = {".glb", begin_glb, add_chunk, end_glb};
const Format strewi_gltf_format = {".gltf", begin_gltf, add_chunk, end_gltf};

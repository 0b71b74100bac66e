/* The .glb and .gltf formats: which stream goes to which file.
 *
 * A GLB holds its JSON and then its buffer, and only one of them can stream. Plain nodes make the JSON the large half,
 * so it streams and the meshes follow. Instances and merged meshes make the buffer large, so it streams from the start
 * of the file, and at the end its first few views move to the back to make way for the JSON. */
#include "exporters/gltf/gltf.h"

#include "base/characters.h"
#include "base/file.h"
#include "exporters/spool.h"

#include <errno.h>

enum {
    JSON_START = GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE,
    LARGEST_SHIFTED = 4 << 20, /* a buffer up to this size is moved whole, which leaves no padding */
    PADDING_SHARE = 32,        /* a larger one may grow by one part in this many */
    SMALLEST_JUDGED = 256 << 20,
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
    Gltf *gltf = ALLOCATE(export->arena, Gltf, 1);
    gltf->export = *export;
    gltf->arena = gltf->held.arena = gltf->baked.arena = gltf->unpacked.arena = export->arena;
    gltf->is_glb = is_glb;
    gltf->json = gltf->file = strewi_outputs_open(export->outputs, export->path);
    if (!gltf->file)
        return NULL;
    for (int i = 0; i < LIST_COUNT; i++)
        gltf->lists[i].text.arena = gltf->arena;
    if (is_glb) {
        bool buffer_streams = export->options.instanced || export->options.merge;
        gltf->json = buffer_streams ? &gltf->held : gltf->file;
        gltf->binary = buffer_streams ? gltf->file : &gltf->held;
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
    double size = (double)(writer_size(gltf->json) + writer_size(gltf->binary) + coming),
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

bool strewi_gltf_settle(Gltf *gltf) {
    return check_size(gltf, writer_size(&gltf->lists[LIST_ACCESSORS].text)) &&
           strewi_spool_settle(&gltf->export, &gltf->held);
}

/* three.js draws instanced points and lines only once, so a model that has any stays as nodes. */
static bool can_instance(const Gltf *gltf, const LevelEntity *entity) {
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
        return strewi_gltf_write_merged(gltf, chunk);
    if (is_scenery && gltf->export.options.instanced && can_instance(gltf, entity))
        strewi_gltf_write_instances(gltf, chunk);
    else
        strewi_gltf_write_nodes(gltf, chunk);
    return strewi_gltf_settle(gltf);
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

static bool end_gltf(void *state) {
    Gltf *gltf = state;
    strewi_gltf_write_lists(gltf);
    strewi_gltf_write_closing(gltf, gltf->binary ? writer_size(gltf->binary) : 0,
                              percent_encode(gltf->arena, strewi_path_name(binary_path(gltf))), 0);
    return true;
}

/* How many bytes of whole views must leave the start of a streamed buffer for the JSON to fit there. 0 if it is
 * better to shift the whole buffer. */
static int64_t choose_moved(const Gltf *gltf, int64_t size) {
    int64_t written = writer_size(gltf->json);
    int64_t view_text = gltf->export.options.compress ? LONGEST_COMPRESSED_VIEW_TEXT : LONGEST_VIEW_TEXT;
    int64_t needed = written + gltf->views.count * view_text + LONGEST_CLOSING_TEXT;
    for (int i = 0; gltf->binary == gltf->file && size > LARGEST_SHIFTED && i < gltf->views.count; i++) {
        int64_t offset = gltf->views.items[i].offset;
        if (offset >= needed)
            return offset - needed <= size / PADDING_SHARE ? offset : 0;
    }
    return 0;
}

static void pad_with_spaces(Writer *writer, int64_t count) {
    memset(strewi_writer_room(writer, (size_t)count), ' ', (size_t)count);
    writer->used += (size_t)count;
}

static void patch_word(Writer *writer, int64_t offset, int64_t value) {
    uint32_t word = (uint32_t)value;
    strewi_writer_patch(writer, offset, &word, sizeof word);
}

/* Ends the JSON chunk, starts the binary one, and fills in the header. */
static void write_headers(Writer *json, int64_t binary_size) {
    int64_t json_end = writer_size(json);
    if (binary_size) {
        uint32_t word = (uint32_t)binary_size;
        strewi_write(json, &word, sizeof word);
        strewi_write(json, GLB_BINARY_CHUNK, 4);
    }
    strewi_writer_patch(json, 0, GLB_MAGIC, 4);
    patch_word(json, 4, 2);
    patch_word(json, 8, writer_size(json) + binary_size);
    patch_word(json, 12, json_end - JSON_START);
    strewi_writer_patch(json, 16, GLB_JSON_CHUNK, 4);
}

static bool end_glb(void *state) {
    Gltf *gltf = state;
    strewi_gltf_write_lists(gltf);
    int64_t size = writer_size(gltf->binary), moved = choose_moved(gltf, size);
    strewi_gltf_write_closing(gltf, size, NULL, moved);
    int64_t written = writer_size(gltf->json);
    pad_with_spaces(gltf->json, moved ? moved - GLB_CHUNK_HEADER_SIZE - written : -written & 3);
    if (!check_size(gltf, GLB_CHUNK_HEADER_SIZE))
        return false;
    write_headers(gltf->json, size);
    if (gltf->json == gltf->file) {
        strewi_spool_append(gltf->file, &gltf->held);
        return true;
    }
    if (moved)
        strewi_spool_copy(gltf->file, size, gltf->file, moved);
    else
        strewi_writer_open_gap(gltf->file, 0, writer_size(gltf->json));
    strewi_spool_copy(gltf->file, 0, &gltf->held, writer_size(&gltf->held));
    return true;
}

const Format strewi_glb_format = {".glb", begin_glb, add_chunk, end_glb};
const Format strewi_gltf_format = {".gltf", begin_gltf, add_chunk, end_gltf};

/* Chooses the reader for a heightmap, and turns its rows to run from north to south. */
#include "registry/shapes/heightmap/heightmap.h"

#include "base/files/file.h"
#include "registry/dead_fields.h"
#include "registry/ruleset.h"
#include "registry/shapes/image.h"

#define LARGEST_PNG (INT64_C(256) << 20)
/* Just over the largest image, at two bytes a pixel. */
#define LARGEST_RAW (INT64_C(129) << 20)

static bool is_raw(const char *path) {
    static const char *const extensions[] = {".r16", ".raw", NULL};
    return strewi_find_word(extensions, strewi_path_extension(path)) >= 0;
}

bool strewi_heightmap_refuse(const Heightmap *heightmap, const char *path, const char *problem) {
    return strewi_error(heightmap->reader->diagnostics, heightmap->written->terrain->location, "cannot use \"%s\": %s",
                        path, problem);
}

bool strewi_heightmap_file(Heightmap *heightmap, Arena *arena, const char *path, Image *image) {
    Reader *reader = heightmap->reader;
    Arena *scratch = strewi_arena_create(arena);
    Source source = {.path = path};
    const char *problem = NULL;
    PUSH(reader->arena, reader->ruleset->inputs, strewi_copy(reader->arena, path, strlen(path)));
    source.text = strewi_file_read(scratch, path, is_raw(path) ? LARGEST_RAW : LARGEST_PNG, &source.size, &problem);
    if (!source.text)
        return strewi_error(reader->diagnostics, heightmap->written->terrain->location, "cannot read \"%s\": %s", path,
                            problem);
    if (!is_raw(path))
        problem = strewi_image_decode(arena, &source, (ImageChannel)heightmap->written->channel, USE_HEIGHTS, image);
    bool read = is_raw(path) ? strewi_heightmap_raw(heightmap, arena, &source, image)
                             : !problem || strewi_heightmap_refuse(heightmap, path, problem);
    strewi_arena_destroy(scratch);
    return read;
}

static bool check_effects(Reader *reader, const WrittenShape *written, bool raw, bool tiled) {
    int errors = reader->diagnostics->error_count;
    if (raw) {
        strewi_fields_refuse(reader, written->json, "channel", "on a raw heightmap, which has only one");
    } else {
        strewi_fields_refuse(reader, written->json, "pixels", "on a PNG, which knows its size");
        strewi_fields_refuse(reader, written->json, "byte_order", "on a PNG, which has only one");
    }
    if (!tiled) {
        strewi_fields_refuse(reader, written->json, "first_tile", "without tiles");
        strewi_fields_refuse(reader, written->json, "shared_edges", "without tiles");
    }
    return errors == reader->diagnostics->error_count;
}

static void flip_rows(const Image *image) {
    for (int row = 0; row < image->depth / 2; row++) {
        uint16_t *north = image->values + (ptrdiff_t)row * image->width;
        uint16_t *south = image->values + (ptrdiff_t)(image->depth - 1 - row) * image->width;
        for (int column = 0; column < image->width; column++) {
            uint16_t kept = north[column];
            north[column] = south[column];
            south[column] = kept;
        }
    }
}

static void flip_columns(const Image *image) {
    for (int row = 0; row < image->depth; row++)
        for (uint16_t *west = image->values + (ptrdiff_t)row * image->width, *east = west + image->width - 1;
             west < east; west++, east--) {
            uint16_t kept = *west;
            *west = *east;
            *east = kept;
        }
}

bool strewi_heightmap_read(Reader *reader, Arena *arena, const WrittenShape *written, HeightmapFormat format,
                           Image *image) {
    const char *path = strewi_document_path(arena, reader->diagnostics, reader->document, written->terrain, NULL);
    if (!path)
        return false;
    Heightmap heightmap = {reader, written, format, false};
    bool tiled = strchr(written->terrain->text, '*') != NULL;
    if (!check_effects(reader, written, is_raw(path), tiled) ||
        !(tiled ? strewi_heightmap_tiles : strewi_heightmap_file)(&heightmap, arena, path, image))
        return false;
    if (format.first_row == FIRST_SOUTH)
        flip_rows(image);
    if (format.first_column == FIRST_EAST)
        flip_columns(image);
    /* Nothing in the heights tells a map from its mirror image, and .raw is the extension that programs disagree on. */
    if (strewi_same_word(strewi_path_extension(path), ".raw") && !heightmap.has_sidecar &&
        !shape_has(written, "first_row"))
        strewi_warning(reader->diagnostics, written->terrain->location,
                       "a .raw file does not say which way up it is, and its first row is taken as north; set "
                       "\"first_row\" to \"north\", or to \"south\" if it comes from Unity");
    return true;
}

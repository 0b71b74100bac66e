/* A 16-bit heightmap, and beside it a weight image for each layer and the figures to type in. Rows are written as they
 * are sampled. */
#include "exporters/heightmap/heightmap.h"

#include "base/files/file.h"
#include "base/files/png.h"
#include "exporters/names.h"
#include "exporters/side_files.h"

enum {
    ROWS_AT_ONCE = 32,
    MOST_COMPRESSED = 1 << 22 /* pixels: past that, packing heights takes longer than all else, and saves only half */
};

static const LevelTerrain *find_terrain(const Export *export) {
    const TerrainSource *source = export->level->terrains;
    const LevelTerrains terrains = source ? source->open(source, export->arena) : (LevelTerrains){0};
    const char *name = strewi_path_name(export->path),
               **names = ALLOCATE(export->arena, const char *, terrains.count + 1);
    const LevelTerrain *found = NULL;
    for (int i = 0; i < terrains.count; i++) {
        const size_t length = strlen(names[i] = terrains.items[i].name);
        if (terrains.count == 1 || (strncmp(name, names[i], length) == 0 && (!found || length > strlen(found->name))))
            found = &terrains.items[i];
    }
    if (!terrains.count)
        strewi_error(
            export->diagnostics, NOWHERE,
            "\"%s\" would be a heightmap, and the level has no terrain; for a picture of its plan, write an .svg",
            export->path);
    else if (!found)
        strewi_error(export->diagnostics, NOWHERE,
                     "there are several terrains; start the name of \"%s\" with the one that it is for: %s",
                     export->path, strewi_list_words(export->arena, names));
    return found;
}

static bool choose_grid(Heightmap *heightmap) {
    const LevelTerrain *terrain = heightmap->terrain;
    const Engine *engine = heightmap->engine;
    const Bounds bounds = heightmap->grid.bounds = terrain->bounds;
    const double across = ceil((bounds.max.x - bounds.min.x) / terrain->step.x - 1e-6),
                 down = ceil((bounds.max.z - bounds.min.z) / terrain->step.z - 1e-6);
    if (across == INFINITY)
        return strewi_error(heightmap->export.diagnostics, NOWHERE,
                            "terrain \"%s\" is without end; give it \"bounds\", or write one tile with --tile X,Z",
                            terrain->name);
    if (max_of(across, down) > engine->most_squares)
        return strewi_error(heightmap->export.diagnostics, NOWHERE,
                            "\"%s\" would be %s pixels across, and %s takes %d at most; %s", heightmap->export.path,
                            NUMBER_TEXT(max_of(across, down) + 1), engine->name, engine->most_squares + 1,
                            terrain->is_tile ? "lower the ruleset's \"tile\"" : "write it in tiles with --tile X,Z");
    heightmap->grid.across = max_int((int)across, 1);
    heightmap->grid.down = max_int((int)down, 1);
    /* A raw file does not say how long its rows are. */
    engine->fit(&heightmap->grid.across, &heightmap->grid.down, !heightmap->is_png);
    return terrain->layers.count <= MAX_TERRAIN_LAYERS ||
           strewi_error(heightmap->export.diagnostics, NOWHERE, "terrain \"%s\" has over the limit of %d layers",
                        terrain->name, MAX_TERRAIN_LAYERS);
}

static void *begin(const Export *export, const Engine *engine, bool is_png, const char *suffix) {
    Heightmap *heightmap = ALLOCATE(export->arena, Heightmap, 1);
    *heightmap = (Heightmap){*export, engine, is_png, .terrain = find_terrain(export)};
    if (!heightmap->terrain || !choose_grid(heightmap))
        return NULL;
    const LevelTerrain *terrain = heightmap->terrain;
    /* Whole metres are easy to type, and seldom change when a road does. A float may be a little past one. */
    heightmap->heights.min = floor(terrain->heights.min + 1e-4);
    heightmap->heights.max = max_of(ceil(terrain->heights.max - 1e-4), heightmap->heights.min + 1);
    heightmap->folder = strewi_side_folder(export, suffix);
    const char **names = ALLOCATE(export->arena, const char *, terrain->layers.count);
    for (int i = 0; i < terrain->layers.count; i++)
        names[i] = terrain->layers.items[i].name;
    const int named = terrain->layers.count - (terrain->layers.count && !names[terrain->layers.count - 1]);
    const char **plain = strewi_plain_names(export->arena, names, named);
    heightmap->images = names;
    /* No plain name holds two underscores in a row. */
    for (int i = 0; i < terrain->layers.count; i++)
        names[i] = strewi_format(export->arena, "%s/%s.png", heightmap->folder, i < named ? plain[i] : "no__floor");
    return heightmap;
}

static bool skip_chunk(void *state, const Chunk *chunk) {
    (void)state, (void)chunk;
    return true;
}

static void pack_heights(const Heightmap *heightmap, const double *heights, uint16_t *values) {
    const int last = heightmap->grid.across;
    const double min = heightmap->heights.min, scale = UINT16_MAX / (heightmap->heights.max - min);
    for (int i = 0; i <= last; i++)
        values[heightmap->engine->runs_west ? last - i : i] =
            (uint16_t)min_of(max_of((heights[i] - min) * scale + 0.5, 0), UINT16_MAX);
}

static void write_raw_row(Writer *file, const uint16_t *values, int count) {
    char *bytes = strewi_writer_room(file, 2 * (size_t)count);
    for (int i = 0; i < count; i++) {
        *bytes++ = (char)(values[i] & 0xff);
        *bytes++ = (char)(values[i] >> 8);
    }
    writer_advance(file, bytes);
}

static bool write_heights(const Heightmap *heightmap, Arena *arena, uint8_t *layers) {
    const int width = heightmap->grid.across + 1, depth = heightmap->grid.down + 1;
    Writer *file = strewi_outputs_open(heightmap->export.outputs, heightmap->export.path);
    if (!file)
        return false;
    double *heights = ALLOCATE(arena, double, (int64_t)width *ROWS_AT_ONCE);
    uint16_t *values = ALLOCATE(arena, uint16_t, width);
    struct spng_ctx *png = heightmap->is_png
                               ? strewi_png_begin_grey(arena, file, width, depth, 16, width * depth <= MOST_COMPRESSED)
                               : NULL;
    for (int row = 0; row < depth; row++) {
        if (row % ROWS_AT_ONCE == 0)
            heightmap->terrain->sample(heightmap->terrain, &heightmap->grid, row, min_int(ROWS_AT_ONCE, depth - row),
                                       heights, layers);
        pack_heights(heightmap, heights + (ptrdiff_t)(row % ROWS_AT_ONCE) * width, values);
        if (png)
            strewi_png_add_row(arena, png, values, 2 * (size_t)width);
        else
            write_raw_row(file, values, width);
    }
    strewi_outputs_close(file);
    return true;
}

static Writer *open_beside(const Heightmap *heightmap, const char *path) {
    const Export *export = &heightmap->export;
    return strewi_outputs_open(export->outputs,
                               strewi_path_join(export->arena, strewi_path_folder(export->arena, export->path), path));
}

/* Each of the four squares round a sample gives its layer a quarter of 255. */
static void weigh_row(const uint8_t *restrict north, const uint8_t *restrict south, uint8_t layer, int count,
                      uint8_t *restrict weights) {
    for (int i = 0; i < count; i++)
        weights[i] = (uint8_t)((north[i] == layer ? 63 : 0) + (north[i + 1] == layer ? 64 : 0) +
                               (south[i] == layer ? 64 : 0) + (south[i + 1] == layer ? 64 : 0));
}

static void reverse(uint8_t *bytes, int count) {
    for (int i = 0; i < count / 2; i++) {
        const uint8_t kept = bytes[i];
        bytes[i] = bytes[count - 1 - i];
        bytes[count - 1 - i] = kept;
    }
}

static bool write_weights(const Heightmap *heightmap, Arena *arena, const uint8_t *layers) {
    const LevelTerrain *terrain = heightmap->terrain;
    const int width = heightmap->grid.across + 1, depth = heightmap->grid.down + 1;
    uint8_t *weights = ALLOCATE(arena, uint8_t, width);
    for (int layer = 0; layer < terrain->layers.count; layer++) {
        Writer *file = open_beside(heightmap, heightmap->images[layer]);
        if (!file)
            return false;
        Arena *scratch = strewi_arena_create(arena);
        struct spng_ctx *png = strewi_png_begin_grey(scratch, file, width, depth, 8, true);
        for (int i = 0; i < depth; i++) {
            /* Unity counts the rows of a picture from its foot, so its weights are the ground turned half round. */
            const uint8_t *north = layers + (ptrdiff_t)(heightmap->engine->runs_west ? depth - 1 - i : i) * (width + 1);
            weigh_row(north, north + width + 1, (uint8_t)layer, width, weights);
            if (heightmap->engine->runs_west)
                reverse(weights, width);
            strewi_png_add_row(scratch, png, weights, (size_t)width);
        }
        strewi_arena_destroy(scratch);
        strewi_outputs_close(file);
    }
    return true;
}

static void write_pair(Writer *json, const char *before, double first, double second) {
    strewi_write_format(json, "%s[", before);
    strewi_write_exact(json, first);
    write_text(json, ", ");
    strewi_write_exact(json, second);
    write_text(json, "]");
}

/* As a ruleset would name it to read it back. */
static void write_shape(const Heightmap *heightmap, Writer *json) {
    const Bounds bounds = heightmap->grid.bounds;
    write_text(json, ",\n  \"shape\": {\"terrain\": ");
    strewi_write_string(json, strewi_path_name(heightmap->export.path));
    write_pair(json, ", \"bounds\": [", bounds.min.x, bounds.min.z);
    write_pair(json, ", ", bounds.max.x, bounds.max.z);
    write_pair(json, "], \"height\": ", heightmap->heights.min, heightmap->heights.max);
    write_text(json, heightmap->engine->runs_west ? ", \"first_row\": \"north\", \"first_column\": \"east\"}" : "}");
}

static void write_layers(const Heightmap *heightmap, Writer *json, Writer *notes) {
    const LevelTerrain *terrain = heightmap->terrain;
    write_text(json, ",\n  \"layers\": [");
    for (int i = 0; i < terrain->layers.count; i++) {
        const TerrainLayer *layer = &terrain->layers.items[i];
        write_text(json, i ? ",\n    {\"rule\": " : "\n    {\"rule\": ");
        if (layer->name)
            strewi_write_string(json, layer->name);
        else
            write_text(json, "null");
        strewi_write_format(
            json, ", \"color\": \"#%02x%02x%02x\", \"image\": ", (unsigned)floor(layer->color.red * 255 + 0.5),
            (unsigned)floor(layer->color.green * 255 + 0.5), (unsigned)floor(layer->color.blue * 255 + 0.5));
        strewi_write_string(json, strewi_path_name(heightmap->images[i]));
        write_text(json, "}");
        strewi_write_format(notes, "  %-24s%s\n", i ? "" : "Weights", heightmap->images[i]);
    }
    write_text(json, terrain->layers.count ? "\n  ]" : "]");
}

static bool is_resampled(const Heightmap *heightmap) {
    const SampleGrid *grid = &heightmap->grid;
    return fabs((grid->bounds.max.x - grid->bounds.min.x) / heightmap->terrain->step.x - grid->across) > 1e-3 ||
           fabs((grid->bounds.max.z - grid->bounds.min.z) / heightmap->terrain->step.z - grid->down) > 1e-3;
}

static bool write_settings(const Heightmap *heightmap, Arena *arena) {
    const Export *export = &heightmap->export;
    const int width = heightmap->grid.across + 1, depth = heightmap->grid.down + 1;
    Writer unread = {.arena = arena}, *notes = export->notes ? export->notes : &unread;
    Writer *json = open_beside(heightmap, strewi_format(export->arena, "%s/import.json", heightmap->folder));
    if (!json)
        return false;
    strewi_write_format(json, "{\n  \"engine\": \"%s\",\n  \"pixels\": [%d, %d]", heightmap->engine->name, width,
                        depth);
    strewi_write_format(notes, "%s, for %s:\n  %-24s%d x %d%s\n", export->path, heightmap->engine->name, "Resolution",
                        width, depth, is_resampled(heightmap) ? ", resampled" : "");
    heightmap->engine->describe(heightmap, json, notes);
    write_shape(heightmap, json);
    write_layers(heightmap, json, notes);
    write_text(json, "\n}\n");
    return true;
}

static bool end(void *state) {
    const Heightmap *heightmap = state;
    Arena *scratch = strewi_arena_create(heightmap->export.arena);
    const int64_t squares = (int64_t)(heightmap->grid.across + 2) * (heightmap->grid.down + 2);
    uint8_t *layers = heightmap->terrain->layers.count ? ALLOCATE(scratch, uint8_t, squares) : NULL;
    const bool done = write_heights(heightmap, scratch, layers) && write_weights(heightmap, scratch, layers) &&
                      write_settings(heightmap, scratch);
    strewi_arena_destroy(scratch);
    return done;
}

static void *begin_png(const Export *export) {
    return begin(export, &strewi_unreal_landscape, true, "_png");
}

static void *begin_r16(const Export *export) {
    return begin(export, &strewi_unreal_landscape, false, "_r16");
}

static void *begin_raw(const Export *export) {
    return begin(export, &strewi_unity_terrain, false, "_raw");
}

const Format strewi_png_format = {".png", begin_png, skip_chunk, end};
const Format strewi_r16_format = {".r16", begin_r16, skip_chunk, end};
const Format strewi_raw_format = {".raw", begin_raw, skip_chunk, end};

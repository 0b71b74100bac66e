/* Makes a terrain from a heightmap, a mesh or noise. */
#include "registry/shapes/shapes.h"

#include "base/files/file.h"
#include "base/hash.h"
#include "base/space/origin.h"
#include "kit/model.h"
#include "registry/ruleset.h"
#include "registry/shapes/heightmap/heightmap.h"

enum { DEFAULT_SQUARES = 128, SQUARES_IN_A_HILL = 32, MAX_KEPT_SAMPLES = 2049 * 2049, MAX_NOISE_SQUARES = 32768 };

static void add_facets(Arena *arena, const KitPrimitive *primitive, const WrittenShape *written, Shape *shape) {
    Terrain *terrain = shape->terrain;
    terrain->facets = strewi_resize(arena, terrain->facets, terrain->facet_count + primitive->index_count / 3 + 1,
                                    sizeof *terrain->facets);
    for (int i = 0; primitive->corners == 3 && i < primitive->index_count; i += 3) {
        Vector *facet = terrain->facets[terrain->facet_count];
        Vec2 spots[3];
        for (int j = 0; j < 3; j++) {
            const float *position = primitive->attributes[0].values + (size_t)primitive->indices[i + j] * 3;
            facet[j] = vector((float)(position[0] * written->scale + (written->offset.x - terrain->origin.x)),
                              (float)(position[1] * written->scale + written->level),
                              (float)(position[2] * written->scale + (written->offset.z - terrain->origin.z)));
            spots[j] = (Vec2){facet[j].x, facet[j].z};
        }
        double area = -vec2_side(spots[0], spots[1], spots[2]) / 2;
        terrain->facet_count += area > 0;
        terrain->area += max_of(area, 0);
    }
}

static bool read_mesh(Reader *reader, const WrittenShape *written, Shape *shape) {
    const char *path =
        strewi_document_path(reader->arena, reader->diagnostics, reader->document, written->terrain, NULL);
    Location location = written->terrain->location;
    int model =
        path ? strewi_kit_load_model(reader->ruleset->kit, reader->diagnostics, location, path, written->nodes) : -1;
    if (model < 0)
        return false;
    const KitMesh *mesh = &strewi_kit_model(reader->ruleset->kit, model)->baked;
    Terrain *terrain = shape->terrain;
    Box box = strewi_kit_bounds(reader->ruleset->kit, model);
    terrain->origin =
        origin_of_bounds((Bounds){vec2_plus(written->offset, (Vec2){box.min.x, box.min.z}, written->scale),
                                  vec2_plus(written->offset, (Vec2){box.max.x, box.max.z}, written->scale)});
    for (int i = 0; i < mesh->primitive_count; i++)
        add_facets(reader->arena, &mesh->primitives[i], written, shape);
    if (!terrain->facet_count)
        return strewi_error(
            reader->diagnostics, location,
            "cannot use \"%s\": none of its triangles faces up; flip its normals, and export with +Y up", path);
    Arena *scratch = strewi_arena_create(reader->arena);
    Bounds *boxes = ALLOCATE(scratch, Bounds, terrain->facet_count);
    shape->bounds = bounds_nowhere();
    for (int i = 0; i < terrain->facet_count; i++) {
        boxes[i] = bounds_nowhere();
        Point corners[3];
        strewi_terrain_facet(shape, i, corners);
        for (int j = 0; j < 3; j++)
            boxes[i] = bounds_union(boxes[i], bounds_around(vec2_of(corners[j]), 0));
        shape->bounds = bounds_union(shape->bounds, boxes[i]);
    }
    bool near = bounds_cover(bounds_around((Vec2){0, 0}, FARTHEST_SPOT), shape->bounds);
    if (near)
        terrain->tree = strewi_tree_build(reader->arena, boxes, terrain->facet_count);
    strewi_arena_destroy(scratch);
    terrain->step.x = terrain->step.z = sqrt(terrain->area / terrain->facet_count);
    return near || strewi_error(reader->diagnostics, location,
                                "this terrain reaches over the limit of 1000 km from the origin; check its \"scale\"");
}

static bool read_heightmap(Reader *reader, const WrittenShape *written, Terrain *terrain) {
    Image image;
    Arena *scratch = strewi_arena_create(reader->arena);
    if (!strewi_heightmap_read(reader, scratch, written, written->format, &image))
        return false;
    if (image.width < 2 || image.depth < 2)
        return strewi_error(reader->diagnostics, written->terrain->location,
                            "a heightmap needs at least 2 pixels a side");
    if (image.bits < 16)
        strewi_warning(reader->diagnostics, written->terrain->location,
                       "this heightmap has only %d bits, so its slopes will be terraced; save it with 16", image.bits);
    terrain->width = image.width;
    terrain->depth = image.depth;
    terrain->heights = ALLOCATE(reader->arena, float, (int64_t)image.width *image.depth);
    for (int i = 0; i < image.width * image.depth; i++)
        terrain->heights[i] = (float)image.values[i] / UINT16_MAX;
    strewi_arena_destroy(scratch);
    return true;
}

static int samples_along(double length, double step) {
    return max_int(floor_to_int(length / step + 0.5), 1) + 1;
}

static bool lay_lattice(Reader *reader, const WrittenShape *written, Terrain *terrain) {
    double width = written->bounds.max.x - written->bounds.min.x;
    double depth = written->bounds.max.z - written->bounds.min.z;
    double step = written->resolution > 0 ? written->resolution : max_of(width, depth) / DEFAULT_SQUARES;
    if (max_of(width, depth) / step > MAX_NOISE_SQUARES)
        return strewi_error(reader->diagnostics, strewi_location_of(written->json, "resolution"),
                            "this takes over the limit of %d steps along a side; raise \"resolution\", or leave out "
                            "\"bounds\" and cook in tiles",
                            MAX_NOISE_SQUARES);
    terrain->width = samples_along(width, step);
    terrain->depth = samples_along(depth, step);
    if ((int64_t)terrain->width * terrain->depth <= MAX_KEPT_SAMPLES)
        terrain->heights = ALLOCATE(reader->arena, float, (int64_t)terrain->width * terrain->depth);
    return true;
}

/* A power of two, so that samples lie on the edges of the usual tiles. */
static double endless_step(const WrittenShape *written) {
    double step = 0x1p-6;
    while (2 * step <= written->noise.noise.size / SQUARES_IN_A_HILL)
        step *= 2;
    return written->resolution > 0 ? written->resolution : step;
}

static Landform landform_of(Arena *arena, const WrittenShape *written, const char *name) {
    const Json *height = strewi_written(written->json, "height");
    Landform form = {written->noise.json ? written->noise.noise : (Noise){0, 0, 0},
                     hash_join(hash_name(name), (uint64_t)written->noise.seed),
                     {height && height->type == JSON_NUMBER ? 0 : written->height.min, written->height.max},
                     .level = written->level};
    for (int i = 0; i < written->hills.count; i++)
        PUSH(arena, form.hills, written->hills.items[i].hill);
    return form;
}

/* Replaces a mesh by a lattice, which can be cut and filled. */
static bool sample_mesh(Reader *reader, const WrittenShape *written, Shape *shape) {
    const Vec2 size = vec2_plus(shape->bounds.max, shape->bounds.min, -1);
    if (max_of(size.x, size.z) / written->resolution >= LARGEST_IMAGE)
        return strewi_error(reader->diagnostics, strewi_location_of(written->json, "resolution"),
                            "this takes over the limit of %d samples along a side; raise \"resolution\"",
                            LARGEST_IMAGE);
    Terrain *lattice = ALLOCATE(reader->arena, Terrain, 1);
    lattice->origin = shape->bounds.min;
    lattice->width = samples_along(size.x, written->resolution);
    lattice->depth = samples_along(size.z, written->resolution);
    lattice->step = (Vec2){size.x / (lattice->width - 1), size.z / (lattice->depth - 1)};
    float *height = lattice->heights = ALLOCATE(reader->arena, float, (int64_t)lattice->width * lattice->depth);
    for (int row = 0; row < lattice->depth; row++)
        for (int column = 0; column < lattice->width; column++)
            *height++ = (float)strewi_terrain_height(shape, terrain_sample_spot(lattice, column, row), NULL);
    shape->terrain = lattice;
    return true;
}

bool strewi_terrain_is_mesh(const Json *name) {
    return name->type == JSON_STRING && strewi_is_model_path(name->text);
}

bool strewi_terrain_read(Reader *reader, const WrittenShape *written, Shape *shape) {
    Terrain *terrain = shape->terrain = ALLOCATE(reader->arena, Terrain, 1);
    shape->type = SHAPE_TERRAIN;
    shape->level = 0;
    if (strewi_terrain_is_mesh(written->terrain))
        return read_mesh(reader, written, shape) && (written->resolution <= 0 || sample_mesh(reader, written, shape));
    terrain->landform = landform_of(reader->arena, written, shape->name);
    if (!shape_has(written, "bounds")) {
        shape->bounds = bounds_everywhere();
        terrain->step.x = terrain->step.z = endless_step(written);
        return true;
    }
    if (!(written->noise.json ? lay_lattice(reader, written, terrain) : read_heightmap(reader, written, terrain)))
        return false;
    Bounds bounds = shape->bounds = written->bounds;
    terrain->step = (Vec2){(bounds.max.x - bounds.min.x) / (terrain->width - 1),
                           (bounds.max.z - bounds.min.z) / (terrain->depth - 1)};
    terrain->origin = bounds.min;
    if (terrain->heights)
        strewi_terrain_raise(terrain, terrain->heights);
    return true;
}

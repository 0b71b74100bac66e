#include "exporters/navmesh.h"

#include "base/files/file.h"
#include "level/drawing.h"

enum { PART_COUNT = 2 };

bool strewi_navmesh_format_known(Diagnostics *diagnostics, const char *path) {
    static const char *const extensions[] = {".glb", ".gltf", ".svg", NULL};
    return strewi_find_word(extensions, strewi_path_extension(path)) >= 0 ||
           strewi_error(diagnostics, NOWHERE, "cannot write a navmesh as \"%s\"; end its name with .glb, .gltf or .svg",
                        path);
}

static const Surface *make_surface(Arena *arena, const Navmesh *navmesh, bool reached) {
    Surface *surface = ALLOCATE(arena, Surface, 1);
    surface->positions = ALLOCATE(arena, float, navmesh->corners.count);
    surface->normals = ALLOCATE(arena, float, navmesh->corners.count);
    surface->uvs = ALLOCATE(arena, float, navmesh->corners.count);
    surface->indices = ALLOCATE(arena, uint32_t, navmesh->corners.count / 3);
    for (ptrdiff_t corner = 0; corner < navmesh->corners.count / 3; corner++) {
        if (navmesh->reached.items[corner / 3] != reached)
            continue;
        ptrdiff_t vertex = surface->vertex_count++;
        memcpy(surface->positions + 3 * vertex, navmesh->corners.items + 3 * corner, 3 * sizeof(float));
        surface->normals[3 * vertex + 1] = 1;
        surface->indices[surface->index_count++] = (uint32_t)vertex;
    }
    return surface;
}

static bool write_chunks(const Format *format, const Export *export, const Chunk *chunks, int count) {
    void *state = format->begin(export);
    bool is_going = state != NULL;
    for (int i = 0; is_going && i < count; i++)
        is_going = format->chunk(state, &chunks[i]);
    return is_going && format->end(state);
}

/* A level of its own, with one placement for the ground that is reached and one for the rest. */
static bool write_alone(const Format *format, Export export) {
    LevelEntity entities[PART_COUNT];
    Chunk chunks[PART_COUNT];
    uint64_t keys[PART_COUNT] = {1, 2};
    float translation[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    Level level = {export.level->seed, export.level->origin, entities, .entity_count = PART_COUNT};
    int count = 0;
    for (int i = 0; i < PART_COUNT; i++) {
        entities[i] = (LevelEntity){
            i ? "unreached" : "reached", "navmesh",   .color = color_from_hex(i ? UNREACHED_HEX : REACHED_HEX),
            .intangible = true,          .model = -1, .surface = make_surface(export.arena, export.navmesh, !i)};
        if (!entities[i].surface->index_count)
            continue;
        chunks[count] = (Chunk){"navmesh", i, -1, false, 1, &keys[i], translation, rotation, .scales = scale};
        strewi_level_tally(&level, &chunks[count++]);
    }
    export.level = &level;
    return write_chunks(format, &export, chunks, count);
}

bool strewi_navmesh_write(const Export *export, const Chunk *chunks, int chunk_count) {
    const Format *format = strewi_format_for(export->arena, export->diagnostics, export->path);
    return format == &strewi_svg_format ? write_chunks(format, export, chunks, chunk_count)
                                        : write_alone(format, *export);
}

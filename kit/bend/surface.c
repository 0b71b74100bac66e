/* Between a kit's meshes and the surfaces that a level holds. */
#include "kit/bend/bend.h"

KitPrimitive strewi_surface_primitive(const Surface *surface) {
    return (KitPrimitive){.corners = 3,
                          .vertex_count = surface->vertex_count,
                          .index_count = surface->index_count,
                          .attribute_count = 3,
                          .attributes = {{"POSITION", 3, surface->positions},
                                         {"NORMAL", 3, surface->normals},
                                         {"TEXCOORD_0", 2, surface->uvs}},
                          .indices = surface->indices};
}

static bool any_has(const KitMesh *mesh, const char *name) {
    bool has = false;
    for (int i = 0; i < mesh->primitive_count; i++)
        has |= mesh->primitives[i].corners == 3 && strewi_primitive_attribute(&mesh->primitives[i], name);
    return has;
}

/* What the primitive lacks is taken from `usual`. */
static void copy_values(float *to, int first, int width, const KitPrimitive *primitive, const char *name,
                        const float *usual) {
    const KitAttribute *from = strewi_primitive_attribute(primitive, name);
    const ptrdiff_t own = from ? from->width : 0;
    for (ptrdiff_t vertex = 0; to && vertex < primitive->vertex_count; vertex++)
        for (ptrdiff_t i = 0; i < width; i++)
            to[(first + vertex) * width + i] = i < own ? from->values[vertex * own + i] : usual[i];
}

static void find_normals(float *normals, const KitPrimitive *primitive) {
    for (const uint32_t *at = primitive->indices; at < primitive->indices + primitive->index_count; at += 3) {
        Vector corners[3];
        for (int i = 0; i < 3; i++)
            memcpy(corners[i].raw, primitive->attributes[0].values + (size_t)at[i] * 3, sizeof corners[i].raw);
        const Vector normal =
            glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
        for (size_t i = 0; i < 9; i++)
            normals[(size_t)at[i / 3] * 3 + i % 3] += normal.raw[i % 3];
    }
    for (ptrdiff_t i = 0; i < primitive->vertex_count; i++)
        strewi_normalize(normals + i * 3, 3);
}

static void add_part(Surface *surface, const KitPrimitive *primitive) {
    static const float zeros[3] = {0}, white[4] = {1, 1, 1, 1}, right[4] = {1, 0, 0, 1};
    const int first = surface->vertex_count;
    copy_values(surface->positions, first, 3, primitive, "POSITION", zeros);
    copy_values(surface->normals, first, 3, primitive, "NORMAL", zeros);
    copy_values(surface->uvs, first, 2, primitive, "TEXCOORD_0", zeros);
    copy_values(surface->tangents, first, 4, primitive, "TANGENT", right);
    copy_values(surface->colors, first, 4, primitive, "COLOR_0", white);
    if (!strewi_primitive_attribute(primitive, "NORMAL"))
        find_normals(surface->normals + (ptrdiff_t)first * 3, primitive);
    surface->parts[surface->part_count++] = (SurfacePart){primitive->material ? primitive->material->name : "",
                                                          surface->index_count, primitive->index_count};
    for (int i = 0; i < primitive->index_count; i++)
        surface->indices[surface->index_count++] = (uint32_t)first + primitive->indices[i];
    surface->vertex_count += primitive->vertex_count;
}

const Surface *strewi_mesh_surface(Arena *arena, const KitMesh *mesh) {
    int64_t vertices = 0, indices = 0;
    for (int i = 0; i < mesh->primitive_count; i++) {
        vertices += mesh->primitives[i].corners == 3 ? mesh->primitives[i].vertex_count : 0;
        indices += mesh->primitives[i].corners == 3 ? mesh->primitives[i].index_count : 0;
    }
    Surface *surface = ALLOCATE(arena, Surface, 1);
    *surface = (Surface){.positions = ALLOCATE(arena, float, 3 * vertices),
                         .normals = ALLOCATE(arena, float, 3 * vertices),
                         .uvs = ALLOCATE(arena, float, 2 * vertices),
                         .indices = ALLOCATE(arena, uint32_t, indices),
                         .tangents = any_has(mesh, "TANGENT") ? ALLOCATE(arena, float, 4 * vertices) : NULL,
                         .colors = any_has(mesh, "COLOR_0") ? ALLOCATE(arena, float, 4 * vertices) : NULL,
                         .parts = ALLOCATE(arena, SurfacePart, mesh->primitive_count)};
    for (int i = 0; i < mesh->primitive_count; i++)
        if (mesh->primitives[i].corners == 3)
            add_part(surface, &mesh->primitives[i]);
    return surface;
}

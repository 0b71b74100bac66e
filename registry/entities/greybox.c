#include "registry/entities/entity.h"

enum { BOX_VERTICES = 24, BOX_INDICES = 36 };

static void add_box(Surface *surface, Box box) {
    static const uint32_t triangles[6] = {0, 1, 2, 2, 1, 3};
    for (int face = 0; face < 6; face++) {
        /* The two axes in the face are ordered so that their cross product points out. */
        int axis = face / 2, high = face % 2, across = (axis + 2 - high) % 3, up = (axis + 1 + high) % 3;
        for (int i = 0; i < 6; i++)
            surface->indices[surface->index_count++] = (uint32_t)surface->vertex_count + triangles[i];
        for (int corner = 0; corner < 4; corner++) {
            ptrdiff_t vertex = surface->vertex_count++;
            float *position = surface->positions + vertex * 3;
            position[axis] = (high ? box.max : box.min).raw[axis];
            position[across] = (corner & 1 ? box.max : box.min).raw[across];
            position[up] = (corner & 2 ? box.max : box.min).raw[up];
            surface->normals[vertex * 3 + axis] = high ? 1 : -1;
            surface->uvs[vertex * 2] = position[axis == 0 ? 2 : 0];
            surface->uvs[vertex * 2 + 1] = axis == 1 ? position[2] : -position[1];
        }
    }
}

const Surface *strewi_greybox(Arena *arena, Vector size, const double gap[2], int treads) {
    int64_t boxes = treads > 3 ? treads : 3;
    Surface *surface = ALLOCATE(arena, Surface, 1);
    surface->positions = ALLOCATE(arena, float, boxes *BOX_VERTICES * 3);
    surface->normals = ALLOCATE(arena, float, boxes *BOX_VERTICES * 3);
    surface->uvs = ALLOCATE(arena, float, boxes *BOX_VERTICES * 2);
    surface->indices = ALLOCATE(arena, uint32_t, boxes * BOX_INDICES);
    float x = size.x / 2, z = size.z / 2;
    if (gap[0] <= 0) {
        float count = treads > 0 ? (float)treads : 1;
        for (int i = 0; i < (int)count; i++)
            add_box(surface, (Box){vector(-x, 0, z - size.z * (float)(i + 1) / count),
                                   vector(x, size.y * (float)(i + 1) / count, z - size.z * (float)i / count)});
        return surface;
    }
    float jamb = (float)min_of(gap[0] / 2, x * 0.999), lintel = gap[1] > 0 ? (float)gap[1] : size.y;
    add_box(surface, (Box){vector(-x, 0, -z), vector(-jamb, size.y, z)});
    add_box(surface, (Box){vector(jamb, 0, -z), vector(x, size.y, z)});
    if (lintel < size.y)
        add_box(surface, (Box){vector(-jamb, lintel, -z), vector(jamb, size.y, z)});
    return surface;
}

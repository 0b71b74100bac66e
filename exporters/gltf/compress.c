/* EXT_meshopt_compression. Only rotations lose anything: they become 16-bit integers. */
#include "exporters/gltf/gltf.h"

#include <meshoptimizer.h>

enum { ROTATION_BITS = 16, ROTATION_STRIDE = 8 };

static const unsigned *wide_indices(Gltf *gltf, GltfArray array) {
    if (array.type == COMPONENT_UINT32)
        return array.values;
    const uint16_t *narrow = array.values;
    unsigned *wide = (void *)strewi_writer_room(&gltf->unpacked, (size_t)array.count * sizeof *wide);
    for (int i = 0; i < array.count; i++)
        wide[i] = narrow[i];
    return wide;
}

static void write_indices(Gltf *gltf, GltfArray array) {
    const unsigned *indices = wide_indices(gltf, array);
    size_t count = (size_t)array.count, vertices = array.type == COMPONENT_UINT32 ? UINT32_MAX : UINT16_MAX;
    bool triangles = array.role == ROLE_TRIANGLES;
    size_t bound = (triangles ? meshopt_encodeIndexBufferBound : meshopt_encodeIndexSequenceBound)(count, vertices);
    unsigned char *room = (unsigned char *)strewi_writer_room(gltf->binary, bound);
    gltf->binary->used +=
        (triangles ? meshopt_encodeIndexBuffer : meshopt_encodeIndexSequence)(room, bound, indices, count);
}

static void write_attributes(Gltf *gltf, const void *values, size_t count, size_t stride) {
    size_t bound = meshopt_encodeVertexBufferBound(count, stride);
    unsigned char *room = (unsigned char *)strewi_writer_room(gltf->binary, bound);
    gltf->binary->used += meshopt_encodeVertexBuffer(room, bound, values, count, stride);
}

ComponentType strewi_gltf_compress(Gltf *gltf, GltfArray array) {
    /* The extension allows only these versions. The library's defaults differ by release, and are process-wide. */
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
    strewi_gltf_use(gltf, MESHOPT_EXTENSION, true);
    if (array.role == ROLE_ROTATIONS) {
        char *filtered = strewi_writer_room(&gltf->unpacked, (size_t)array.count * ROTATION_STRIDE);
        meshopt_encodeFilterQuat(filtered, (size_t)array.count, ROTATION_STRIDE, ROTATION_BITS, array.values);
        array.values = filtered;
        array.type = COMPONENT_INT16;
    }
    GltfView *view = &gltf->views.items[gltf->views.count - 1];
    view->role = array.role;
    view->count = array.count;
    view->stride = array.width * component_size(array.type);
    if (array.role == ROLE_TRIANGLES || array.role == ROLE_INDICES)
        write_indices(gltf, array);
    else
        write_attributes(gltf, array.values, (size_t)view->count, (size_t)view->stride);
    return array.type;
}

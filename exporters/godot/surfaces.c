/* One surface of an ArrayMesh. Godot 3 reads plain arrays. Godot 4 reads the bytes of its vertex buffers, here in the
 * layout of 4.2 and later: all positions, then each vertex's normal and tangent; and apart, its colour and UVs. */
#include "exporters/godot/godot.h"

enum { HAS_VERTEX = 1, HAS_NORMAL = 2, HAS_TANGENT = 4, HAS_COLOR = 8, HAS_UV = 16, HAS_UV2 = 32, HAS_INDEX = 4096 };
#define LAYOUT_VERSION_2 (1ULL << 35)

/* A primitive as Godot needs it. Arrays that it lacks are NULL, but triangles have normals and tangents. */
typedef struct {
    int corners, vertex_count, index_count;
    float *positions, *normals, *tangents, *colors, *uvs[2]; /* 3, 3, 4, 4 and 2 for each vertex */
    uint32_t *indices;                                       /* front faces wind clockwise */
} Arrays;

static Vector vector_at(const float *values, size_t index, size_t width) {
    return vector(values[index * width], values[index * width + 1], values[index * width + 2]);
}

/* A copy with `width` values for each vertex, padded with ones. `order` picks the vertices, unless it is NULL. */
static float *gather(Arena *arena, const KitAttribute *attribute, size_t width, const uint32_t *order, int count) {
    if (!attribute)
        return NULL;
    float *result = ALLOCATE(arena, float, count *(int64_t)width);
    size_t given = (size_t)attribute->width;
    for (size_t i = 0; i < (size_t)count; i++)
        for (size_t j = 0; j < width; j++)
            result[i * width + j] = j < given ? attribute->values[(order ? order[i] : i) * given + j] : 1;
    return result;
}

static void edges_of(const Arrays *arrays, const uint32_t *corners, Vector *edges) {
    for (int i = 0; i < 2; i++)
        edges[i] =
            glms_vec3_sub(vector_at(arrays->positions, corners[i + 1], 3), vector_at(arrays->positions, corners[0], 3));
}

static void make_flat_normals(Arena *arena, Arrays *arrays) {
    arrays->normals = ALLOCATE(arena, float, (int64_t)arrays->vertex_count * 3);
    for (const uint32_t *corners = arrays->indices; corners < arrays->indices + arrays->index_count; corners += 3) {
        Vector edges[2];
        edges_of(arrays, corners, edges);
        Vector normal = glms_vec3_cross(edges[1], edges[0]);
        strewi_normalize(normal.raw, 3);
        for (int i = 0; i < 3; i++)
            memcpy(arrays->normals + (size_t)corners[i] * 3, normal.raw, sizeof normal.raw);
    }
}

/* For each vertex, sums the directions in which U grows and V falls over its triangles. */
static void sum_uv_directions(const Arrays *arrays, Vector *across, Vector *up) {
    for (const uint32_t *corners = arrays->indices; corners < arrays->indices + arrays->index_count; corners += 3) {
        Vector edges[2];
        float u[2], v[2];
        edges_of(arrays, corners, edges);
        for (int i = 0; i < 2; i++) {
            u[i] = arrays->uvs[0][(size_t)corners[i + 1] * 2] - arrays->uvs[0][(size_t)corners[0] * 2];
            v[i] = arrays->uvs[0][(size_t)corners[0] * 2 + 1] - arrays->uvs[0][(size_t)corners[i + 1] * 2 + 1];
        }
        float sign = u[0] * v[1] < u[1] * v[0] ? -1.0F : 1.0F;
        for (int i = 0; i < 3; i++)
            for (int axis = 0; axis < 3; axis++) {
                across[corners[i]].raw[axis] += sign * (edges[0].raw[axis] * v[1] - edges[1].raw[axis] * v[0]);
                up[corners[i]].raw[axis] += sign * (edges[1].raw[axis] * u[0] - edges[0].raw[axis] * u[1]);
            }
    }
}

static void make_tangents(Arena *arena, Arrays *arrays) {
    Vector *across = ALLOCATE(arena, Vector, arrays->vertex_count), *up = ALLOCATE(arena, Vector, arrays->vertex_count);
    if (arrays->uvs[0])
        sum_uv_directions(arrays, across, up);
    arrays->tangents = ALLOCATE(arena, float, (int64_t)arrays->vertex_count * 4);
    for (size_t i = 0; i < (size_t)arrays->vertex_count; i++) {
        Vector normal = vector_at(arrays->normals, i, 3), side = glms_vec3_cross(normal, across[i]);
        if (!isnormal(glms_vec3_norm2(side)))
            side = glms_vec3_cross(normal, fabsf(normal.x) < 0.9F ? vector(1, 0, 0) : vector(0, 0, 1));
        Vector tangent = glms_vec3_cross(side, normal);
        strewi_normalize(tangent.raw, 3);
        memcpy(arrays->tangents + i * 4, tangent.raw, sizeof tangent.raw);
        arrays->tangents[i * 4 + 3] = glms_vec3_dot(side, up[i]) < 0 ? -1.0F : 1.0F;
    }
}

static Arrays arrays_of(Arena *arena, const KitPrimitive *primitive, const Preview *preview) {
    const KitAttribute *normals = strewi_primitive_attribute(primitive, "NORMAL");
    /* glTF shades a mesh without normals flat, so each corner becomes a vertex. */
    bool is_mesh = primitive->corners == 3, is_flat = is_mesh && !normals;
    const uint32_t *order = is_flat ? primitive->indices : NULL;
    int count = is_flat ? primitive->index_count : primitive->vertex_count;
    Arrays arrays = {
        .corners = primitive->corners,
        .vertex_count = count,
        .index_count = primitive->index_count,
        .positions = gather(arena, &primitive->attributes[0], 3, order, count),
        .normals = gather(arena, normals, 3, order, count),
        .tangents = normals ? gather(arena, strewi_primitive_attribute(primitive, "TANGENT"), 4, order, count) : NULL,
        .colors = gather(arena, strewi_primitive_attribute(primitive, "COLOR_0"), 4, order, count),
        .indices = ALLOCATE(arena, uint32_t, primitive->index_count)};
    for (int set = 0; set < min_int(preview->uv_set_count, 2); set++)
        arrays.uvs[set] = gather(arena, &(KitAttribute){"", 2, (float *)preview->uv_sets[set]}, 2, order, count);
    for (int i = 0; i < arrays.index_count; i++) {
        int from = is_mesh && i % 3 ? i + 3 - 2 * (i % 3) : i;
        arrays.indices[i] = is_flat ? (uint32_t)from : primitive->indices[from];
    }
    if (is_flat)
        make_flat_normals(arena, &arrays);
    if (!is_mesh)
        arrays.normals = arrays.tangents = NULL;
    else if (!arrays.tangents)
        make_tangents(arena, &arrays);
    return arrays;
}

static void write_plain_array(Writer *writer, const char *type, const float *values, int64_t count) {
    if (values)
        strewi_godot_write_floats(writer, type, values, count, ",\n");
    else
        write_text(writer, "null,\n");
}

static void write_plain(Writer *writer, const Arrays *arrays) {
    int64_t count = arrays->vertex_count;
    write_text(writer, "\"arrays\":[\n");
    write_plain_array(writer, "PoolVector3Array", arrays->positions, count * 3);
    write_plain_array(writer, "PoolVector3Array", arrays->normals, count * 3);
    write_plain_array(writer, "PoolRealArray", arrays->tangents, count * 4);
    write_plain_array(writer, "PoolColorArray", arrays->colors, count * 4);
    write_plain_array(writer, "PoolVector2Array", arrays->uvs[0], count * 2);
    write_plain_array(writer, "PoolVector2Array", arrays->uvs[1], count * 2);
    write_text(writer, "null,null,\nPoolIntArray(");
    strewi_write_indices(writer, arrays->indices, arrays->index_count);
    strewi_write_format(writer, ")],\n\"morph_arrays\":[],\n\"primitive\":%d,\n",
                        arrays->corners == 3 ? 4 : arrays->corners - 1);
}

/* A direction as a point of the unit square, by folding out an octahedron. `sign` is a tangent's fourth value, which
 * picks the square's upper or lower half, or 0 for a normal. */
static void write_direction(Writer *bytes, const float *direction, float sign) {
    double length = max_of(fabs((double)direction[0]) + fabs((double)direction[1]) + fabs((double)direction[2]), 1e-30);
    double x = direction[0] / length, y = direction[1] / length;
    double u = direction[2] >= 0 ? x : (1 - fabs(y)) * (x >= 0 ? 1 : -1);
    double v = direction[2] >= 0 ? y : (1 - fabs(x)) * (y >= 0 ? 1 : -1);
    u = u / 2 + 0.5;
    v = v / 2 + 0.5;
    if (sign != 0) {
        v = max_of(v, 1.0 / INT16_MAX) / 2 + 0.5;
        v = sign > 0 ? v : 1 - v;
    }
    uint16_t words[2] = {(uint16_t)(u * UINT16_MAX), (uint16_t)(v * UINT16_MAX)};
    /* Godot takes this one corner as the mark of a compressed mesh. The next corner means the same direction. */
    if (sign != 0 && words[0] == 0 && words[1] == UINT16_MAX)
        words[0] = UINT16_MAX;
    strewi_write(bytes, words, sizeof words);
}

/* Writes a field unless `bytes` is empty, and empties it. */
static void write_bytes(Writer *writer, const char *name, Writer *bytes) {
    for (size_t i = 0; i < bytes->used; i++) {
        if (i)
            write_text(writer, ",");
        else
            strewi_write_format(writer, "\"%s\":PackedByteArray(", name);
        strewi_write_number(writer, (unsigned char)bytes->bytes[i]);
    }
    write_text(writer, bytes->used ? "),\n" : "");
    bytes->used = 0;
}

static void write_packed(Writer *writer, const Arrays *arrays, Box box) {
    Writer bytes = {.arena = writer->arena};
    size_t count = (size_t)arrays->vertex_count;
    strewi_write(&bytes, arrays->positions, count * 3 * sizeof(float));
    for (size_t i = 0; arrays->normals && i < count; i++) {
        write_direction(&bytes, arrays->normals + i * 3, 0);
        write_direction(&bytes, arrays->tangents + i * 4, arrays->tangents[i * 4 + 3] < 0 ? -1.0F : 1.0F);
    }
    write_bytes(writer, "vertex_data", &bytes);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; arrays->colors && j < 4; j++)
            strewi_write(&bytes, &(uint8_t){(uint8_t)(min_of(max_of(arrays->colors[i * 4 + j], 0), 1) * 255 + 0.5)}, 1);
        for (int set = 0; set < 2 && arrays->uvs[set]; set++)
            strewi_write(&bytes, arrays->uvs[set] + i * 2, 2 * sizeof(float));
    }
    write_bytes(writer, "attribute_data", &bytes);
    for (int i = 0; i < arrays->index_count; i++)
        strewi_write(&bytes, &arrays->indices[i], count <= UINT16_MAX + 1 ? 2 : 4);
    write_bytes(writer, "index_data", &bytes);
    int format = HAS_VERTEX | HAS_INDEX | (arrays->normals ? HAS_NORMAL | HAS_TANGENT : 0) |
                 (arrays->colors ? HAS_COLOR : 0) | (arrays->uvs[0] ? HAS_UV : 0) | (arrays->uvs[1] ? HAS_UV2 : 0);
    Vector size = glms_vec3_maxv(glms_vec3_sub(box.max, box.min), vector(1e-5F, 1e-5F, 1e-5F));
    strewi_godot_write_floats(writer, "\"aabb\":AABB",
                              (float[]){box.min.x, box.min.y, box.min.z, size.x, size.y, size.z}, 6, ",\n");
    strewi_write_format(writer,
                        "\"format\":%llu,\n\"primitive\":%d,\n\"vertex_count\":%d,\n\"index_count\":%d,\n\"uv_scale\":"
                        "Vector4(0,0,0,0),\n",
                        LAYOUT_VERSION_2 | (unsigned)format, arrays->corners == 3 ? 3 : arrays->corners - 1,
                        arrays->vertex_count, arrays->index_count);
}

void strewi_godot_write_surface(Writer *writer, const Dialect *dialect, const KitPrimitive *primitive,
                                const Preview *preview) {
    Arrays arrays = arrays_of(writer->arena, primitive, preview);
    if (dialect->version == 3)
        write_plain(writer, &arrays);
    else
        write_packed(writer, &arrays, strewi_primitive_bounds(primitive));
}

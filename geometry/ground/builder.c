#include "geometry/ground/builder.h"

/* Up to so many vertices, looking through them all is quicker than a table. */
enum { FEW_VERTICES = 16 };

const int8_t strewi_half_corners[2][3][2] = {{{0, 0}, {0, 1}, {1, 0}}, {{1, 1}, {1, 0}, {0, 1}}};

/* Adding zero makes the two zeros one. */
static inline Vec2 rounded_spot(const Builder *builder, Vec2 spot) {
    if (builder->grain > 0)
        return (Vec2){to_grain(spot.x, builder->grain), to_grain(spot.z, builder->grain)};
    return (Vec2){builder->origin.x + ((float)(spot.x - builder->origin.x) + 0.0F),
                  builder->origin.z + ((float)(spot.z - builder->origin.z) + 0.0F)};
}

/* On a lattice a chunk's vertex gets its height last, from where it has come to be. */
static bool finds_heights(const Builder *builder) {
    return builder->grain > 0 && builder->pages;
}

static inline uint64_t vertex_hash(Point vertex) {
    uint64_t bits[3];
    memcpy(bits, &vertex, sizeof bits);
    return hash_join(hash_mix(bits[0]) + bits[1], bits[2]);
}

static uint32_t vertex_at(Builder *builder, Vec2 spot, double height) {
    /* On a mesh too, unless it is under an overhang. */
    if (builder->grain > 0 && builder->terrain && !builder->pages) {
        const double top = strewi_terrain_height(builder->terrain, spot, NULL);
        height = fabs(top - height) < 64 * builder->grain ? top : height;
    }
    const Point vertex = {spot.x, finds_heights(builder) ? 0 : (float)height + 0.0F, spot.z};
    const int count = builder->vertices.count;
    if (count < FEW_VERTICES) {
        for (int i = 0; i < count; i++)
            if (vec2_equals(vec2_of(builder->vertices.items[i]), spot) && builder->vertices.items[i].y == vertex.y)
                return (uint32_t)i;
    } else {
        for (int i = builder->places.count ? count : 0; i < count; i++)
            strewi_table_set(builder->scratch, &builder->places, vertex_hash(builder->vertices.items[i]), i);
        const uint64_t hash = vertex_hash(vertex);
        const int index = table_get(&builder->places, hash);
        if (index >= 0)
            return (uint32_t)index;
        strewi_table_set(builder->scratch, &builder->places, hash, count);
    }
    PUSH(builder->scratch, builder->vertices, vertex);
    return (uint32_t)count;
}

static inline void add_triangle(Builder *builder, const uint32_t corners[3]) {
    RESERVE(builder->scratch, builder->indices, (int64_t)builder->indices.count + 3);
    memcpy(builder->indices.items + builder->indices.count, corners, 3 * sizeof(uint32_t));
    builder->indices.count += 3;
}

void strewi_builder_add(Builder *builder, const Point *corners, int count) {
    if (count < 3)
        return;
    Vec2 spots[3] = {rounded_spot(builder, vec2_of(corners[0])), {0, 0}, rounded_spot(builder, vec2_of(corners[1]))};
    uint32_t vertices[3] = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    for (int i = 2; i < count && !builder_is_done(builder); i++) {
        spots[1] = spots[2];
        vertices[1] = vertices[2];
        spots[2] = rounded_spot(builder, vec2_of(corners[i]));
        vertices[2] = UINT32_MAX;
        if (vec2_side(spots[0], spots[1], spots[2]) >= 0)
            continue;
        for (int j = 0; j < 3; j++)
            if (vertices[j] == UINT32_MAX)
                vertices[j] = vertex_at(builder, spots[j], corners[j ? i - 2 + j : 0].y);
        add_triangle(builder, vertices);
    }
}

void strewi_builder_add_half(Builder *builder, Page *page, int column, int row, int half) {
    uint32_t vertices[3];
    for (int i = 0; i < 3; i++) {
        const int x = column + strewi_half_corners[half][i][0], z = row + strewi_half_corners[half][i][1];
        uint32_t unknown = 0, *known = x - page->column < PAGE_SQUARES && z - page->row < PAGE_SQUARES
                                           ? &page->corners[z - page->row][x - page->column]
                                           : &unknown;
        if (!*known)
            *known = 1 + vertex_at(builder, rounded_spot(builder, terrain_sample_spot(builder->terrain->terrain, x, z)),
                                   *page_sample(page, x, z));
        vertices[i] = *known - 1;
    }
    if (vertices[0] != vertices[1] && vertices[0] != vertices[2])
        add_triangle(builder, vertices);
}

Surface strewi_builder_finish(Arena *arena, Builder *builder, Vec2 pivot) {
    const int64_t count = builder->vertices.count;
    float *floats = ALLOCATE(arena, float, count * 8);
    Surface surface = {
        (int)count,         builder->indices.count, floats,
        floats + count * 3, floats + count * 6,     .indices = ALLOCATE(arena, uint32_t, builder->indices.count)};
    if (builder->indices.count)
        memcpy(surface.indices, builder->indices.items, (size_t)builder->indices.count * sizeof(uint32_t));
    for (int64_t i = 0; i < count; i++) {
        const Point vertex = builder->vertices.items[i];
        const Vec2 spot = vec2_of(vertex);
        const Vector position =
            vector((float)(spot.x - pivot.x),
                   (float)(finds_heights(builder) ? strewi_pages_height(builder->pages, spot) : vertex.y) + 0.0F,
                   (float)(spot.z - pivot.z));
        const Vector normal = builder->pages     ? strewi_pages_shading(builder->pages, spot)
                              : builder->terrain ? strewi_terrain_shading(builder->terrain, spot)
                                                 : vector(0, 1, 0);
        memcpy(surface.positions + i * 3, position.raw, sizeof position.raw);
        memcpy(surface.normals + i * 3, normal.raw, sizeof normal.raw);
        surface.uvs[i * 2] = (float)(spot.x - builder->origin.x);
        surface.uvs[i * 2 + 1] = (float)(spot.z - builder->origin.z);
    }
    return surface;
}

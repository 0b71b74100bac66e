/* Meshes of shapes. Draping cuts a shape along the terrain's own triangles, so the two never part. */
#include "base/table.h"
#include "geometry/forms.h"

#include "base/hash.h"
#include "base/space/origin.h"

typedef struct {
    Arena *arena, *scratch;
    const Shape *terrain;
    Vec2 origin;
    ARRAY(Vector) positions;
    ARRAY(uint32_t) indices;
    Table vertices;
} Builder;

static uint32_t vertex_at(Builder *builder, Point point) {
    /* Adding zero makes the two zeros one. */
    Vector position = vector((float)point.x + 0.0F, (float)point.y + 0.0F, (float)point.z + 0.0F);
    uint64_t hash = strewi_hash_bytes(position.raw, sizeof position.raw);
    int index = table_get(&builder->vertices, hash);
    if (index < 0) {
        index = builder->positions.count;
        strewi_table_set(builder->scratch, &builder->vertices, hash, index);
        PUSH(builder->scratch, builder->positions, position);
    }
    return (uint32_t)index;
}

static void add_fan(Builder *builder, const Point *points, int count) {
    for (int i = 2; i < count; i++) {
        Point corners[3] = {points[0], points[i - 1], points[i]};
        Vec2 rounded[3];
        for (int j = 0; j < 3; j++) {
            corners[j].x -= builder->origin.x;
            corners[j].z -= builder->origin.z;
            rounded[j] = (Vec2){(float)corners[j].x, (float)corners[j].z};
        }
        for (int j = 0; j < 3 && vec2_side(rounded[0], rounded[1], rounded[2]) < 0; j++) {
            uint32_t vertex = vertex_at(builder, corners[j]);
            PUSH(builder->arena, builder->indices, vertex);
        }
    }
}

enum { MAX_CLIPPED = 24 };

/* Keeps the part of a convex polygon that is left of a line. */
static int clip(Point *points, int count, Vec2 from, Vec2 to) {
    Point kept[MAX_CLIPPED];
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        Point a = points[i], b = points[(i + 1) % count];
        double first = vec2_side(from, to, vec2_of(a)), second = vec2_side(from, to, vec2_of(b));
        if (first <= 0)
            kept[kept_count++] = a;
        if (first * second < 0) {
            double t = first / (first - second);
            kept[kept_count++] = (Point){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t};
        }
    }
    memcpy(points, kept, (size_t)kept_count * sizeof(Point));
    return kept_count;
}

static Bounds facet_bounds(const Point corners[3]) {
    return bounds_union(segment_bounds((Segment){vec2_of(corners[0]), vec2_of(corners[1])}),
                        bounds_around(vec2_of(corners[2]), 0));
}

static void drape(Builder *builder, const Shape *polygon, const Vec2List *triangles) {
    Integers facets = {0};
    Table whole = {0}; /* 1 for a facet that lies inside the polygon and has been added uncut, 0 for others seen */
    for (const Vec2 *corners = triangles->items; corners < triangles->items + triangles->count; corners += 3) {
        strewi_terrain_facets(builder->scratch, builder->terrain, corners, &facets);
        for (int i = 0; i < facets.count; i++) {
            uint64_t hash = hash_mix((uint64_t)facets.items[i] + 1);
            int known = table_get(&whole, hash), count = 3;
            if (known == 1)
                continue;
            Point facet[3], points[MAX_CLIPPED];
            strewi_terrain_facet(builder->terrain, facets.items[i], facet);
            memcpy(points, facet, sizeof facet);
            for (int side = 0; side < 3; side++)
                count = clip(points, count, corners[side], corners[(side + 1) % 3]);
            if (count < 3)
                continue;
            bool inside = known < 0 && strewi_shape_cover(polygon, facet_bounds(facet)) == COVER_ALL;
            strewi_table_set(builder->scratch, &whole, hash, inside);
            add_fan(builder, inside ? facet : points, inside ? 3 : count);
        }
    }
}

static void add_terrain(Builder *builder) {
    const Terrain *terrain = builder->terrain->terrain;
    int count = terrain->facets ? terrain->facet_count : 2 * (terrain->width + 1) * (terrain->depth + 1);
    for (int i = 0; i < count; i++) {
        Point facet[3];
        strewi_terrain_facet(builder->terrain, i, facet);
        if (bounds_cover(bounds_grow(builder->terrain->bounds, 1), facet_bounds(facet)))
            add_fan(builder, facet, 3);
    }
}

static void add_outlines(Builder *builder, const Shape *shape, int piece) {
    Shape stroke = {0};
    if (shape->type == SHAPE_PATH) {
        Segments edges = {0};
        strewi_edges_add_stroke(builder->scratch, &edges, shape, shape->width / 2);
        strewi_shape_merge(builder->scratch, &edges, &stroke);
        shape = &stroke;
        piece = -1;
    }
    Vec2List triangles = {0};
    strewi_triangulate(builder->scratch, shape, piece, &triangles);
    if (builder->terrain && triangles.count) {
        drape(builder, shape, &triangles);
        return;
    }
    for (int i = 0; i < triangles.count; i += 3) {
        Point corners[3];
        for (int j = 0; j < 3; j++)
            corners[j] = (Point){triangles.items[i + j].x, 0, triangles.items[i + j].z};
        add_fan(builder, corners, 3);
    }
}

const Surface *strewi_shape_surface(Arena *arena, const Shape *shape, int piece, const Shape *terrain) {
    Builder builder = {.arena = arena,
                       .scratch = strewi_arena_create(arena),
                       .terrain = terrain,
                       .origin = origin_of_bounds(shape->bounds)};
    if (shape->type == SHAPE_TERRAIN) {
        builder.terrain = shape;
        add_terrain(&builder);
    } else {
        add_outlines(&builder, shape, piece);
    }
    int64_t count = builder.positions.count;
    Surface *surface = ALLOCATE(arena, Surface, 1);
    *surface = (Surface){.vertex_count = (int)count,
                         .index_count = builder.indices.count,
                         .positions = ALLOCATE(arena, float, count * 3),
                         .normals = ALLOCATE(arena, float, count * 3),
                         .uvs = ALLOCATE(arena, float, count * 2),
                         .indices = builder.indices.items};
    for (int64_t i = 0; i < count; i++) {
        Vector position = builder.positions.items[i], normal = vector(0, 1, 0);
        if (builder.terrain)
            normal =
                strewi_terrain_shading(builder.terrain, vec2_plus(builder.origin, (Vec2){position.x, position.z}, 1));
        memcpy(surface->positions + i * 3, position.raw, sizeof position.raw);
        memcpy(surface->normals + i * 3, normal.raw, sizeof normal.raw);
        surface->uvs[i * 2] = position.x;
        surface->uvs[i * 2 + 1] = position.z;
    }
    strewi_arena_destroy(builder.scratch);
    return surface;
}

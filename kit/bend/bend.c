#include "kit/bend/bend.h"

#include "base/hash.h"
#include "base/table.h"

#include <limits.h>

/* Metres. An edge is not cut nearer than this to one of its ends. */
#define LEAST_CUT 2e-4F

typedef struct {
    Arena *arena, *scratch;
    KitPrimitive *target;
    int vertex_capacity, index_capacity;
    const Curve *curve;
    Table edges; /* of the copy that is being cut: two vertices, to the first that was put between them */
} Cutter;

/* The vertices that have been put on an edge are consecutive, from the left. */
typedef struct {
    uint32_t next, end;
} Cuts;

static void make_room(Cutter *cutter, int64_t vertices, int64_t indices) {
    KitPrimitive *target = cutter->target;
    vertices += target->vertex_count;
    indices += target->index_count;
    if (vertices > INT_MAX / 8 || indices > INT_MAX / 2)
        strewi_arena_exhausted(cutter->arena);
    if (vertices > cutter->vertex_capacity) {
        cutter->vertex_capacity = (int)(2 * vertices);
        for (KitAttribute *each = target->attributes; each < target->attributes + target->attribute_count; each++)
            each->values = strewi_resize(cutter->arena, each->values, cutter->vertex_capacity,
                                         (size_t)each->width * sizeof(float));
    }
    if (indices > cutter->index_capacity) {
        cutter->index_capacity = (int)(2 * indices);
        target->indices = strewi_resize(cutter->arena, target->indices, cutter->index_capacity, sizeof(uint32_t));
    }
}

static float along_of(const Cutter *cutter, uint32_t vertex) {
    return cutter->target->attributes[0].values[(size_t)vertex * 3];
}

static void add_between(Cutter *cutter, uint32_t left, uint32_t right, float along) {
    KitPrimitive *target = cutter->target;
    const float share = (along - along_of(cutter, left)) / (along_of(cutter, right) - along_of(cutter, left));
    const size_t added = (size_t)target->vertex_count++;
    for (KitAttribute *each = target->attributes; each < target->attributes + target->attribute_count; each++) {
        const size_t width = (size_t)each->width;
        const float *from = each->values + left * width, *to = each->values + right * width;
        for (size_t i = 0; i < width; i++)
            each->values[added * width + i] = from[i] + (to[i] - from[i]) * share;
    }
    target->attributes[0].values[added * 3] = along;
}

/* Only the positions of its ends decide where, so both sides of a seam agree. */
static Cuts cut_edge(Cutter *cutter, uint32_t left, uint32_t right) {
    const CrossSection *first = cutter->curve->sections, *last = first + cutter->curve->count;
    const float from = along_of(cutter, left) + LEAST_CUT, to = along_of(cutter, right) - LEAST_CUT;
    while (first < last && first->along <= from)
        first++;
    const CrossSection *end = first;
    while (end < last && end->along < to)
        end++;
    if (end == first)
        return (Cuts){0, 0};
    const uint64_t id = hash_pair(0, (int32_t)left, (int32_t)right);
    int known = table_get(&cutter->edges, id);
    if (known < 0) {
        strewi_table_set(cutter->scratch, &cutter->edges, id, known = cutter->target->vertex_count);
        make_room(cutter, end - first, 0);
        for (const CrossSection *section = first; section < end; section++)
            add_between(cutter, left, right, section->along);
    }
    return (Cuts){(uint32_t)known, (uint32_t)(known + (end - first))};
}

static void add_element(Cutter *cutter, uint32_t first, uint32_t second, uint32_t third) {
    KitPrimitive *target = cutter->target;
    make_room(cutter, 0, 3);
    memcpy(target->indices + target->index_count, (uint32_t[]){first, second, third}, 3 * sizeof(uint32_t));
    target->index_count += target->corners;
}

static void cut_line(Cutter *cutter, uint32_t first, uint32_t second) {
    const bool is_reversed = along_of(cutter, first) > along_of(cutter, second);
    uint32_t left = is_reversed ? second : first, right = is_reversed ? first : second;
    for (Cuts cuts = cut_edge(cutter, left, right); cuts.next < cuts.end; left = cuts.next++)
        add_element(cutter, left, cuts.next, 0);
    add_element(cutter, left, right, 0);
}

static void order(const Cutter *cutter, uint32_t *left, uint32_t *right, bool *is_flipped) {
    if (along_of(cutter, *left) <= along_of(cutter, *right))
        return;
    const uint32_t held = *left;
    *left = *right;
    *right = held;
    *is_flipped = !*is_flipped;
}

/* From its leftmost corner to its rightmost, the long edge is zipped to the two short ones. */
static void cut_triangle(Cutter *cutter, uint32_t left, uint32_t middle, uint32_t right, bool is_flipped) {
    order(cutter, &left, &middle, &is_flipped);
    order(cutter, &middle, &right, &is_flipped);
    order(cutter, &left, &middle, &is_flipped);
    Cuts whole = cut_edge(cutter, left, right), before = cut_edge(cutter, left, middle),
         after = cut_edge(cutter, middle, right);
    uint32_t on_long = left, on_short = left;
    for (bool has_turned = false; on_short != right;) {
        Cuts *side = has_turned ? &after : &before;
        const uint32_t next = side->next < side->end ? side->next : has_turned ? right : middle;
        const bool takes_long = whole.next < whole.end && along_of(cutter, whole.next) <= along_of(cutter, next);
        const uint32_t tip = takes_long ? whole.next++ : next;
        if (on_long != on_short)
            add_element(cutter, on_long, is_flipped ? tip : on_short, is_flipped ? on_short : tip);
        *(takes_long ? &on_long : &on_short) = tip;
        has_turned |= tip == middle;
        side->next += !takes_long && side->next < side->end;
    }
}

static Vector load(const float *values) {
    return vector(values[0], values[1], values[2]);
}

static void store_direction(float *values, Vector x, Vector y, Vector z) {
    const Vector own = load(values);
    for (int axis = 0; axis < 3; axis++)
        values[axis] = own.x * x.raw[axis] + own.y * y.raw[axis] + own.z * z.raw[axis];
    strewi_normalize(values, 3);
}

static void lay_on_curve(const Cutter *cutter, int first) {
    const KitPrimitive *target = cutter->target;
    const KitAttribute *normals = strewi_primitive_attribute(target, "NORMAL"),
                       *tangents = strewi_primitive_attribute(target, "TANGENT");
    for (size_t i = (size_t)first; i < (size_t)target->vertex_count; i++) {
        float *position = target->attributes[0].values + i * 3;
        const CrossSection section = strewi_curve_at(cutter->curve, position[0]);
        const Vector ahead = section.tangent, across = section.across;
        memcpy(position, section_place(&section, position[1], position[2]).raw, 3 * sizeof(float));
        if (normals)
            store_direction(normals->values + i * 3, vector(across.z, 0, -across.x),
                            vector(-across.z * ahead.y, across.z * ahead.x - across.x * ahead.z, across.x * ahead.y),
                            vector(-ahead.z, 0, ahead.x));
        if (tangents) {
            float *tangent = tangents->values + i * 4;
            store_direction(tangent, ahead, vector(0, 1, 0), across);
            tangent[3] = tangent[3] < 0 ? -1 : 1;
        }
    }
}

static void add_copy(Cutter *cutter, const KitPrimitive *source, const Bend *bend) {
    KitPrimitive *target = cutter->target;
    const uint32_t first = (uint32_t)target->vertex_count;
    Matrix pose;
    for (int i = 0; i < 12; i++)
        pose.columns[i / 3][i % 3] = bend->pose[i / 3][i % 3];
    make_room(cutter, source->vertex_count, source->index_count);
    for (int i = 0; i < source->attribute_count; i++) {
        const size_t width = (size_t)source->attributes[i].width;
        memcpy(target->attributes[i].values + first * width, source->attributes[i].values,
               (size_t)source->vertex_count * width * sizeof(float));
    }
    target->vertex_count += source->vertex_count;
    strewi_primitive_transform(target, (int)first, source->vertex_count, &pose);
    cutter->curve = &bend->curve;
    strewi_table_clear(&cutter->edges);
    const bool mirrors = strewi_matrix_mirrors(&pose);
    for (const uint32_t *at = source->indices; at < source->indices + source->index_count; at += source->corners) {
        if (source->corners == 1)
            add_element(cutter, first + at[0], 0, 0);
        else if (source->corners == 2)
            cut_line(cutter, first + at[0], first + at[1]);
        else if (at[0] == at[1] || at[1] == at[2] || at[2] == at[0])
            add_element(cutter, first + at[0], first + at[1], first + at[2]);
        else
            cut_triangle(cutter, first + at[0], first + at[1], first + at[2], mirrors);
    }
    lay_on_curve(cutter, (int)first);
}

KitMesh strewi_mesh_bend(Arena *arena, const KitMesh *mesh, const Bend *bends, int count) {
    const KitMesh bent = {mesh->name, ALLOCATE(arena, KitPrimitive, mesh->primitive_count), mesh->primitive_count};
    Cutter cutter = {arena, strewi_arena_create(arena), .target = NULL};
    for (int i = 0; i < mesh->primitive_count; i++) {
        KitPrimitive *target = cutter.target = &bent.primitives[i];
        *target = mesh->primitives[i];
        target->vertex_count = target->index_count = cutter.vertex_capacity = cutter.index_capacity = 0;
        target->indices = NULL;
        for (int j = 0; j < target->attribute_count; j++)
            target->attributes[j].values = NULL;
        for (int j = 0; j < count; j++)
            add_copy(&cutter, &mesh->primitives[i], &bends[j]);
    }
    strewi_arena_destroy(cutter.scratch);
    return bent;
}

Hulls strewi_hulls_bend(Arena *arena, Hulls hulls, const Bend *bends, int count) {
    Hulls bent = {0};
    if (!hulls.count)
        return bent;
    Arena *scratch = strewi_arena_create(arena);
    KitPrimitive all = {.corners = 3, .attribute_count = 1, .attributes = {{"POSITION", 3, NULL}}};
    Cutter cutter = {scratch, scratch, .target = &all};
    for (int i = 0; i < count; i++)
        for (const Hull *hull = hulls.items; hull < hulls.items + hulls.count; hull++)
            add_copy(&cutter,
                     &(KitPrimitive){3,
                                     hull->vertex_count,
                                     hull->index_count,
                                     1,
                                     {{"POSITION", 3, hull->positions}},
                                     hull->indices,
                                     NULL},
                     &bends[i]);
    PUSH(arena, bent,
         (Hull){all.vertex_count, all.index_count,
                strewi_copy(arena, all.attributes[0].values, (size_t)all.vertex_count * 3 * sizeof(float)),
                strewi_copy(arena, all.indices, (size_t)all.index_count * sizeof(uint32_t)), false});
    strewi_arena_destroy(scratch);
    return bent;
}

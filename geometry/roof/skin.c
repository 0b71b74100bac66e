/* From triangles in plan to meshes.
 *
 * The underside of an overhang starts at the top of the wall, and the top of the roof lies one thickness above that. A
 * roof that is too high is not made afresh: its triangles are cut at the limit, and what is above is pressed flat. */
#include "geometry/roof/roofer.h"

typedef struct {
    float position[3], normal[3], uv[2];
} SkinVertex;

/* How a flat part of the skin is lit and textured. Its v falls by `rising` for each metre of inset, and by `upright`
 * for each of height. */
typedef struct {
    Vector normal;
    Vec2 across, down;
    double start, rising, upright;
} Plane;

typedef struct Skin {
    Roofer *roofer;
    double sine, cosine, tangent, overhang;
    double thickness; /* upright */
    double limit;     /* the inset at which it turns flat */
    Facets slopes, flats;
    Table cuts; /* an arc, to its node at the limit */
    ARRAY(SkinVertex) vertices;
    ARRAY(uint32_t) indices;
    Integers latest; /* by node, its last vertex */
    Plane plane;
    int plane_start; /* its first vertex */
} Skin;

static const Node *node_at(const Skin *skin, int node) {
    return &skin->roofer->nodes.items[node];
}

/* -1 below the limit, 0 at it and 1 above. */
static int side_of_limit(const Skin *skin, int node) {
    const double over = node_at(skin, node)->inset - skin->limit;
    return (over > skin->roofer->tolerance) - (over < -skin->roofer->tolerance);
}

/* The node at which an arc crosses the limit, or -1. */
static int cut_of(Skin *skin, int a, int b) {
    if (side_of_limit(skin, a) * side_of_limit(skin, b) >= 0)
        return -1;
    const uint64_t arc = hash_pair(0, min_int(a, b), max_int(a, b));
    int cut = table_get(&skin->cuts, arc);
    if (cut < 0) {
        const Node from = *node_at(skin, a), to = *node_at(skin, b);
        cut = roofer_add_node(skin->roofer,
                              vec2_between(from.spot, to.spot, (skin->limit - from.inset) / (to.inset - from.inset)),
                              skin->limit);
        strewi_table_set(skin->roofer->arena, &skin->cuts, arc, cut);
    }
    return cut;
}

/* Adds the part of a facet that is on one side of the limit. */
static void add_part(Skin *skin, Facet facet, int side, Facets *facets) {
    int part[4], count = 0;
    for (int i = 0; i < 3; i++) {
        const int cut = cut_of(skin, facet.nodes[i], facet.nodes[(i + 1) % 3]);
        if (side_of_limit(skin, facet.nodes[i]) != -side)
            part[count++] = facet.nodes[i];
        if (cut >= 0)
            part[count++] = cut;
    }
    for (int i = 2; i < count; i++)
        PUSH(skin->roofer->arena, *facets, (Facet){{part[0], part[i - 1], part[i]}, facet.face});
}

/* Returns the facets that still slope. */
static const Facets *press_flat(Skin *skin) {
    const Facets *facets = &skin->roofer->facets;
    skin->slopes.count = skin->flats.count = 0;
    if (skin->limit == INFINITY || !facets->count)
        return facets;
    if (skin->cuts.count)
        strewi_table_clear(&skin->cuts);
    for (const Facet *facet = facets->items; facet < facets->items + facets->count; facet++) {
        bool is_low = false;
        for (int i = 0; i < 3; i++)
            is_low |= side_of_limit(skin, facet->nodes[i]) < 0;
        if (is_low)
            add_part(skin, *facet, -1, &skin->slopes);
        add_part(skin, *facet, 1, &skin->flats);
    }
    return &skin->slopes;
}

static uint32_t add_vertex(Skin *skin, int index, double lift) {
    const Node *node = node_at(skin, index);
    const Plane *plane = &skin->plane;
    const double inset = node->inset < skin->limit - skin->roofer->tolerance ? node->inset : skin->limit,
                 y = inset * skin->tangent + lift;
    const double v = vec2_dot(plane->down, node->spot) - plane->start - plane->rising * inset - plane->upright * y;
    PUSH(skin->roofer->arena, skin->vertices,
         (SkinVertex){{(float)node->spot.x, (float)y, (float)node->spot.z},
                      {plane->normal.x, plane->normal.y, plane->normal.z},
                      {(float)vec2_dot(plane->across, node->spot), (float)v}});
    return (uint32_t)skin->vertices.count - 1;
}

static void add_triangle(Skin *skin, uint32_t a, uint32_t b, uint32_t c) {
    RESERVE(skin->roofer->arena, skin->indices, (int64_t)skin->indices.count + 3);
    uint32_t *indices = skin->indices.items + skin->indices.count;
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    skin->indices.count += 3;
}

static void begin_plane(Skin *skin, Plane plane) {
    skin->plane = plane;
    skin->plane_start = skin->vertices.count;
}

/* Seen from outside, an eave runs to the left. `facing` is 1 for the top and -1 for the underside. */
static Plane slope_plane(const Skin *skin, Vec2 along, double facing) {
    const Vec2 out = vec2_left(along);
    return (Plane){vector((float)(out.x * skin->sine * facing), (float)(skin->cosine * facing),
                          (float)(out.z * skin->sine * facing)),
                   {-along.x * facing, -along.z * facing},
                   .start = skin->overhang / skin->cosine,
                   1 / skin->cosine};
}

static Plane upright_plane(Vec2 along) {
    const Vec2 out = vec2_left(along);
    return (Plane){vector((float)out.x, 0, (float)out.z), {-along.x, -along.z}, .upright = 1};
}

/* The facets' tops, or the undersides of those that overhang. */
static void add_facets(Skin *skin, const Facets *facets, bool is_top) {
    const Roofer *roofer = skin->roofer;
    const bool are_flat = facets == &skin->flats;
    Vec2 along = {0, 0};
    if (are_flat)
        begin_plane(skin, (Plane){vector(0, is_top ? 1 : -1, 0), {1, 0}, .down = {0, 1}});
    for (int i = 0; i < facets->count; i++) {
        const Facet *facet = &facets->items[i];
        if (!is_top && facet->face < roofer->first_overhang)
            continue;
        if (!are_flat && !vec2_equals(along, roofer->faces.items[facet->face].along)) {
            along = roofer->faces.items[facet->face].along;
            begin_plane(skin, slope_plane(skin, along, is_top ? 1 : -1));
        }
        uint32_t corners[3];
        for (int j = 0; j < 3; j++) {
            int *latest = &skin->latest.items[facet->nodes[j]];
            if (*latest < skin->plane_start)
                *latest = (int)add_vertex(skin, facet->nodes[j], is_top ? skin->thickness : 0);
            corners[j] = (uint32_t)*latest;
        }
        add_triangle(skin, corners[0], corners[1 + is_top], corners[2 - is_top]);
    }
}

static void add_fascia(Skin *skin, Fascia fascia) {
    const int cut = cut_of(skin, fascia.from, fascia.to),
              nodes[3] = {fascia.from, cut < 0 ? fascia.to : cut, fascia.to};
    begin_plane(skin, upright_plane(skin->roofer->faces.items[fascia.face].along));
    for (int i = 0; i < (cut < 0 ? 2 : 3); i++) {
        const uint32_t low = add_vertex(skin, nodes[i], 0), high = add_vertex(skin, nodes[i], skin->thickness);
        if (i) {
            add_triangle(skin, low - 2, high - 2, high);
            add_triangle(skin, low - 2, high, low);
        }
    }
}

/* A fan about the peak. */
static void add_gable(Skin *skin, const Gable *gable) {
    const Eave *eave = &skin->roofer->eaves.items[gable->eave];
    const int nodes[4] = {cut_of(skin, eave->after, gable->peak), eave->after, gable->eave,
                          cut_of(skin, gable->eave, gable->peak)};
    begin_plane(skin, upright_plane(eave->along));
    const uint32_t peak = add_vertex(skin, gable->peak, 0);
    for (int i = 0; i < 4; i++) {
        const uint32_t vertex = nodes[i] < 0 ? peak : add_vertex(skin, nodes[i], 0);
        if (vertex > peak + 1)
            add_triangle(skin, peak, vertex - 1, vertex);
    }
}

static Surface take_surface(const Skin *skin, Arena *arena) {
    const ptrdiff_t count = skin->vertices.count;
    float *numbers = ALLOCATE(arena, float, 8 * (int64_t)count);
    const Surface surface = {
        .vertex_count = (int)count,
        .index_count = skin->indices.count,
        .positions = numbers,
        .normals = numbers + 3 * count,
        .uvs = numbers + 6 * count,
        .indices = strewi_copy(arena, skin->indices.items, (size_t)skin->indices.count * sizeof(uint32_t)),
        .is_roof = true};
    for (ptrdiff_t i = 0; i < count; i++) {
        const SkinVertex *vertex = &skin->vertices.items[i];
        memcpy(surface.positions + 3 * i, vertex->position, sizeof vertex->position);
        memcpy(surface.normals + 3 * i, vertex->normal, sizeof vertex->normal);
        memcpy(surface.uvs + 2 * i, vertex->uv, sizeof vertex->uv);
    }
    return surface;
}

Surface strewi_skin_make(Roofer *roofer, Arena *arena, RoofStyle style) {
    if (!roofer->skin)
        roofer->skin = ALLOCATE(roofer->arena, Skin, 1);
    Skin *skin = roofer->skin;
    skin->roofer = roofer;
    skin->vertices.count = skin->indices.count = 0;
    sine_and_cosine(style.pitch, &skin->sine, &skin->cosine);
    skin->tangent = skin->sine / skin->cosine;
    skin->overhang = style.overhang;
    skin->thickness =
        style.overhang > 0 ? min_of(ROOF_THICKNESS / skin->cosine, style.height > 0 ? style.height / 2 : INFINITY) : 0;
    skin->limit = style.pitch <= 0   ? -style.overhang - 1
                  : style.height > 0 ? max_of((style.height - skin->thickness) / skin->tangent, 4 * roofer->tolerance)
                                     : INFINITY;
    const Facets *slopes = press_flat(skin);
    RESERVE(roofer->arena, skin->latest, roofer->nodes.count);
    memset(skin->latest.items, 0xff, (size_t)roofer->nodes.count * sizeof(int));
    for (int side = 0; side <= (style.overhang > 0); side++) {
        add_facets(skin, slopes, side == 0);
        add_facets(skin, &skin->flats, side == 0);
    }
    for (int i = 0; i < roofer->fascias.count; i++)
        add_fascia(skin, roofer->fascias.items[i]);
    const int cover = skin->indices.count;
    for (int i = 0; i < roofer->gables.count; i++)
        add_gable(skin, &roofer->gables.items[i]);
    Surface surface = take_surface(skin, arena);
    surface.part_count = 1 + (roofer->gables.count > 0);
    surface.parts = ALLOCATE(arena, SurfacePart, surface.part_count);
    surface.parts[0] = (SurfacePart){"", 0, cover};
    if (roofer->gables.count)
        surface.parts[1] = (SurfacePart){GABLE_MATERIAL, cover, surface.index_count - cover};
    return surface;
}

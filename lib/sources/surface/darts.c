/* Random points on one host. Its mesh is cut into patches by its size alone, and points arrive one by one on each
 * patch, as they do on each square of an area. So a higher density only adds, a window throws only at the patches that
 * it touches, and moving or turning the host moves no point on it. */
#include "base/pulse.h"
#include "base/vectors.h"
#include "lib/sources/surface/surface.h"

/* Metres from corner to corner of a patch's box; changing it changes every scatter on a larger host. */
#define PATCH_SIZE 12.0

enum { STEPS_FOR_A_PATCH = 16, DARTS_AT_ONCE = 64 };

/* A place on a triangle, by the weights of its second and third corners. */
typedef struct {
    double u, v;
} Weights;

/* Some consecutive triangles of the tree, or a piece of one. */
typedef struct {
    int first, count;
    Weights corners[3];
    double area; /* in the mesh's file */
    uint64_t id;
} Patch;

typedef struct Thrower {
    const HostMesh *host;
    const TriangleTree *tree;
    Bounds region;
    double density;
    void (*visit)(struct Thrower *thrower, const Patch *patch);
    Arena *arena;       /* to count the work in, or NULL */
    uint64_t channel;   /* for this host */
    uint64_t hash;      /* that its keys start from */
    double stretch[3];  /* what the host's scale does to a normal, whose length then tells what it does to an area */
    double max_stretch; /* of any triangle's area */

    Points *points;
    uint64_t sought;
    double found;
} Thrower;

/* Each step is a loop of its own over some darts, as one dart's steps must all wait for one another. */
typedef struct {
    int count;
    int indices[DARTS_AT_ONCE]; /* in the tree */
    int32_t u[DARTS_AT_ONCE], v[DARTS_AT_ONCE];
    double arrivals[DARTS_AT_ONCE]; /* on the mesh of the file, and on the host once they have landed */

    /* In the world. */
    double positions[3][DARTS_AT_ONCE];
    float normals[3][DARTS_AT_ONCE];
    uint64_t keys[DARTS_AT_ONCE];
} Darts;

static Thrower thrower_of(const Stage *stage, const HostMesh *host, Bounds region, double density) {
    const Vector scale = host->scale, max_normal = host->mesh->tree.max_normal;
    /* A mirror turns the winding inside out, and not the host. */
    const double sign = (scale.x < 0) != ((scale.y < 0) != (scale.z < 0)) ? -1 : 1;
    Thrower thrower = {host,
                       &host->mesh->tree,
                       bounds_intersection(region, host->bounds),
                       density,
                       .channel = hash_join(stage->channels[CHANNEL_SELECT], host->key),
                       .hash = hash_join(stage_key(stage, host->key), site_salt(SITE_SURFACE)),
                       .stretch = {sign * scale.y * scale.z, sign * scale.x * scale.z, sign * scale.x * scale.y}};
    double max = 0, square = 0;
    for (int axis = 0; axis < 3; axis++) {
        double most = thrower.stretch[axis] * max_normal.raw[axis];
        max = max_of(max, fabs(thrower.stretch[axis]));
        square += most * most;
    }
    thrower.max_stretch = min_of(max, sqrt(square)) * (1 + 1e-6);
    return thrower;
}

/* Makes the darts from the one of this turn on. Each picks its triangle by the areas in the file. */
KERNEL void aim(const Thrower *thrower, const Patch *patch, int first, Darts *restrict darts) {
    const Patch own = *patch;
    const uint64_t stream = hash_join(thrower->channel, own.id);
    const double *areas = thrower->tree->areas, before = areas[own.first], inverse = 1 / own.area;
    const int count = darts->count;
    double shares[DARTS_AT_ONCE];
    for (int i = 0; i < count; i++) {
        const uint64_t bits = hash_join(stream, (uint64_t)first + (uint64_t)i), more = hash_mix(bits);
        /* Two draws cut the whole into three weights. */
        const int32_t one = (int32_t)(bits >> 33), other = (int32_t)((uint32_t)bits >> 1);
        const double low = min_int(one, other) * 0x1p-31, high = max_int(one, other) * 0x1p-31;
        const double weights[3] = {low, high - low, 1 - high};
        darts->u[i] =
            (int32_t)((own.corners[0].u * weights[0] + own.corners[1].u * weights[1] + own.corners[2].u * weights[2]) *
                      MESH_PLACE_STEPS);
        darts->v[i] =
            (int32_t)((own.corners[0].v * weights[0] + own.corners[1].v * weights[1] + own.corners[2].v * weights[2]) *
                      MESH_PLACE_STEPS);
        darts->arrivals[i] = (first + i + (int32_t)((uint32_t)more >> 1) * 0x1p-31) * inverse;
        darts->indices[i] = own.first;
        shares[i] = before + own.area * ((int32_t)(more >> 33) * 0x1p-31);
    }
    for (int left = own.count; left > 1; left -= left / 2)
        for (int i = 0; i < count; i++)
            darts->indices[i] += (left / 2) & -(areas[darts->indices[i] + left / 2] <= shares[i]);
}

/* Where the host's scale has made a triangle larger, its darts arrive that much sooner. So the points are even in the
 * world, and all copies of a mesh share one table of areas. */
KERNEL void land(const Thrower *thrower, Darts *restrict darts) {
    const HostMesh host = *thrower->host;
    const Thrower own = *thrower;
    const int count = darts->count;
    float corners[3][3][DARTS_AT_ONCE], normals[3][DARTS_AT_ONCE];
    int numbers[DARTS_AT_ONCE];
    for (int i = 0; i < count; i++) {
        const Triangle *triangle = &own.tree->triangles[darts->indices[i]];
        numbers[i] = triangle->number;
        for (int axis = 0; axis < 3; axis++) {
            normals[axis][i] = triangle->normal.raw[axis];
            for (int corner = 0; corner < 3; corner++)
                corners[axis][corner][i] = triangle->corners[corner].raw[axis];
        }
    }
    for (int i = 0; i < count; i++) {
        const MeshPlace place = {numbers[i], darts->u[i], darts->v[i]};
        const double x = normals[0][i] * own.stretch[0], y = normals[1][i] * own.stretch[1],
                     z = normals[2][i] * own.stretch[2];
        const double inverse = 1 / sqrt(x * x + y * y + z * z);
        const Point normal = host_mesh_turn(&host, x * inverse, y * inverse, z * inverse);
        const Point position =
            host_mesh_to_world(&host, mesh_place_mix(place, corners[0][0][i], corners[0][1][i], corners[0][2][i]),
                               mesh_place_mix(place, corners[1][0][i], corners[1][1][i], corners[1][2][i]),
                               mesh_place_mix(place, corners[2][0][i], corners[2][1][i], corners[2][2][i]));
        darts->arrivals[i] *= inverse;
        darts->normals[0][i] = (float)normal.x;
        darts->normals[1][i] = (float)normal.y;
        darts->normals[2][i] = (float)normal.z;
        darts->positions[0][i] = position.x;
        darts->positions[1][i] = position.y;
        darts->positions[2][i] = position.z;
        darts->keys[i] = hash_pair(hash_join(own.hash, (uint64_t)place.triangle), place.u, place.v);
    }
}

KERNEL void throw_each(const Thrower *thrower, const Patch *patch, int first, Darts *darts) {
    aim(thrower, patch, first, darts);
    land(thrower, darts);
}

WIDEST_BUILD(throw_all, throw_each, (const Thrower *thrower, const Patch *patch, int first, Darts *darts),
             (thrower, patch, first, darts))

/* Adds the darts that have arrived in the region. */
static void add_darts(const Thrower *thrower, Points *points, const Darts *darts) {
    if (points->count + darts->count > points->capacity)
        strewi_points_reserve(points, points->count + darts->count);
    /* Copies, which the compiler need not read again after each store. */
    const Triangle *triangles = thrower->tree->triangles;
    const Bounds region = thrower->region;
    const double density = thrower->density;
    const Host host = thrower->host->host;
    const Mesh *mesh = thrower->host->mesh;
    Host *hosts = points->hosts;
    Contact *contacts = points->contacts;
    Vec2 *anchors = points->anchors;
    uint64_t *keys = points->keys, *ranks = points->ranks;
    int row = points->count;
    for (int i = 0, count = darts->count; i < count; i++) {
        const Vec2 anchor = {darts->positions[0][i], darts->positions[2][i]};
        hosts[row] = host;
        contacts[row] = (Contact){mesh,
                                  darts->positions[1][i],
                                  vector(darts->normals[0][i], darts->normals[1][i], darts->normals[2][i]),
                                  {triangles[darts->indices[i]].number, darts->u[i], darts->v[i]}};
        anchors[row] = anchor;
        keys[row] = darts->keys[i];
        memcpy(&ranks[row], &darts->arrivals[i], sizeof ranks[row]);
        row += (darts->arrivals[i] < density) & bounds_contain(&region, anchor);
    }
    points->count = row;
}

static double darts_on(const Thrower *thrower, const Patch *patch) {
    return thrower->density * patch->area * thrower->max_stretch;
}

static void throw_at(Thrower *thrower, const Patch *patch) {
    Points *points = thrower->points;
    const double count = darts_on(thrower, patch);
    if (points->count + count > MAX_SITES_AT_ONCE) {
        const Rule *rule = points->stage->rule;
        WINDOW_FAIL(points->window, rule_location(rule, "on"),
                    "rule \"%s\" has over the limit of %d points in one neighbourhood; thin it", rule->name,
                    MAX_SITES_AT_ONCE);
        thrower->region = bounds_nowhere();
        points->count = 0;
        return;
    }
    Darts darts;
    for (int first = 0, end = -floor_to_int(-count); first < end; first += DARTS_AT_ONCE) {
        darts.count = min_int(end - first, DARTS_AT_ONCE);
        throw_all(thrower, patch, first, &darts);
        add_darts(thrower, points, &darts);
    }
}

static void search(Thrower *thrower, const Patch *patch) {
    enum { LOOK_AHEAD = 16, FEWEST_DARTS = 1024 };
    const double count = min_of(LOOK_AHEAD * darts_on(thrower, patch) + FEWEST_DARTS, MAX_SITES_AT_ONCE);
    Darts darts;
    darts.count = DARTS_AT_ONCE;
    for (int first = 0; first < count && thrower->found <= 0; first += DARTS_AT_ONCE) {
        throw_all(thrower, patch, first, &darts);
        for (int i = 0; i < DARTS_AT_ONCE; i++)
            thrower->found = darts.keys[i] == thrower->sought ? darts.arrivals[i] : thrower->found;
    }
}

/* The square of a length in the world. */
static inline double square_of(const Thrower *thrower, Vector from, Vector to) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        double length = ((double)to.raw[axis] - from.raw[axis]) * thrower->host->scale.raw[axis];
        square += length * length;
    }
    return square;
}

static inline bool touches(const Thrower *thrower, Box box) {
    return !bounds_are_empty(bounds_intersection(host_mesh_ground(thrower->host, box), thrower->region));
}

static void visit(Thrower *thrower, const Patch *patch) {
    if (thrower->arena)
        strewi_pulse(thrower->arena, STEPS_FOR_A_PATCH);
    if (patch->area > 0)
        thrower->visit(thrower, patch);
}

/* A large triangle is halved across its longest side, again and again. */
static void visit_pieces(Thrower *thrower, Patch patch, int depth) {
    enum { MAX_DEPTH = 48 };
    const Vector *whole = thrower->tree->triangles[patch.first].corners;
    Vector corners[3];
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++)
            corners[i].raw[axis] =
                (float)(whole[0].raw[axis] + patch.corners[i].u * ((double)whole[1].raw[axis] - whole[0].raw[axis]) +
                        patch.corners[i].v * ((double)whole[2].raw[axis] - whole[0].raw[axis]));
    const Box box = box_of_corners(corners);
    if (!touches(thrower, box))
        return;
    if (depth == MAX_DEPTH || square_of(thrower, box.min, box.max) <= PATCH_SIZE * PATCH_SIZE) {
        visit(thrower, &patch);
        return;
    }
    int ends[2] = {0, 1};
    for (int i = 1; i < 3; i++)
        if (square_of(thrower, corners[i], corners[(i + 1) % 3]) >
            square_of(thrower, corners[ends[0]], corners[ends[1]])) {
            ends[0] = i;
            ends[1] = (i + 1) % 3;
        }
    const Weights from = patch.corners[ends[0]], to = patch.corners[ends[1]];
    for (int i = 0; i < 2; i++) {
        Patch half = patch;
        half.corners[ends[i]] = (Weights){(from.u + to.u) / 2, (from.v + to.v) / 2};
        half.area /= 2;
        half.id = hash_join(patch.id, (uint64_t)i);
        visit_pieces(thrower, half, depth + 1);
    }
}

static void visit_node(Thrower *thrower, TriangleNode node) {
    const TriangleTree *tree = thrower->tree;
    if (node.first >= tree->count)
        return;
    const Box box = triangle_node_box(tree, node);
    if (!touches(thrower, box))
        return;
    const bool is_small = square_of(thrower, box.min, box.max) <= PATCH_SIZE * PATCH_SIZE;
    if (!is_small && node.size > 1) {
        visit_node(thrower, triangle_child(node, 0));
        visit_node(thrower, triangle_child(node, 1));
        return;
    }
    const int end = min_int(node.first + node.size, tree->count);
    const Patch patch = {node.first,
                         end - node.first,
                         {{0, 0}, {1, 0}, {0, 1}},
                         tree->areas[end] - tree->areas[node.first],
                         (uint64_t)node.index};
    if (is_small)
        visit(thrower, &patch);
    else
        visit_pieces(thrower, patch, 0);
}

void strewi_darts_throw(Points *points, const HostMesh *host, Bounds region, double density) {
    Thrower thrower = thrower_of(points->stage, host, region, density);
    thrower.visit = throw_at;
    thrower.arena = points->window->arena;
    thrower.points = points;
    visit_node(&thrower, triangle_root(thrower.tree));
}

void strewi_darts_place(Points *points, const HostMesh *host, Bounds region, MeshPlace place) {
    const Thrower thrower = thrower_of(points->stage, host, region, INFINITY);
    const TriangleTree *tree = thrower.tree;
    if (place.triangle >= tree->number_count || tree->indices[place.triangle] < 0)
        return;
    Darts darts = {1, .indices = {tree->indices[place.triangle]}, .u = {place.u}, .v = {place.v}};
    land(&thrower, &darts);
    add_darts(&thrower, points, &darts);
}

double strewi_darts_find(const Stage *stage, const HostMesh *host, uint64_t key, Vec2 anchor, double density) {
    Thrower thrower = thrower_of(stage, host, bounds_around(anchor, 1e-3), density);
    thrower.visit = search;
    thrower.sought = key;
    visit_node(&thrower, triangle_root(thrower.tree));
    return thrower.found;
}

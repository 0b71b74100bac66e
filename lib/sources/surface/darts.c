/* Random points on one host. Its mesh is cut into patches by its size alone, and points arrive one by one on each
 * patch, as they do on each square of an area. So a higher density only adds, a window throws only at the patches that
 * it touches, and moving or turning the host moves no point on it. */
#include "base/pulse.h"
#include "lib/sources/surface/surface.h"

/* Metres from corner to corner of a patch's box; changing it changes every scatter on a larger host. */
#define PATCH_SIZE 12.0

enum { STEPS_FOR_A_PATCH = 16 };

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
    MeshPlace sought;
    double found;
} Thrower;

typedef struct {
    const Triangle *triangle;
    MeshPlace place;
    double normal[3]; /* of unit length, along the host's axes */
    double arrival;
} Dart;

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

/* Sets the dart's normal. Returns one over what the host's scale does to the area of its triangle. */
static inline double face(const Thrower *thrower, Dart *dart) {
    const Vector normal = dart->triangle->normal;
    double x = normal.x * thrower->stretch[0], y = normal.y * thrower->stretch[1], z = normal.z * thrower->stretch[2];
    double inverse = 1 / sqrt(x * x + y * y + z * z);
    dart->normal[0] = x * inverse;
    dart->normal[1] = y * inverse;
    dart->normal[2] = z * inverse;
    return inverse;
}

/* A dart picks its triangle by the areas in the file. Where the host's scale has made one larger, its darts arrive that
 * much sooner, so the points are even in the world and every copy shares one table. */
static inline Dart dart_at(const Thrower *thrower, const Patch *patch, uint64_t stream, int64_t turn) {
    const uint64_t bits = hash_join(stream, (uint64_t)turn), more = hash_mix(bits);
    const double *areas = thrower->tree->areas;
    const double area = areas[patch->first] + patch->area * ((double)(uint32_t)(more >> 32) * 0x1p-32);
    int index = patch->first;
    for (int count = patch->count; count > 1; count -= count / 2)
        index += areas[index + count / 2] <= area ? count / 2 : 0;
    /* Two draws cut the whole into three weights. */
    const double one = (double)(uint32_t)bits * 0x1p-32, other = (double)(uint32_t)(bits >> 32) * 0x1p-32;
    const double first = min_of(one, other), second = max_of(one, other) - first, third = 1 - first - second;
    const Weights *corners = patch->corners;
    Dart dart = {.triangle = &thrower->tree->triangles[index]};
    dart.place = (MeshPlace){
        dart.triangle->number,
        (int32_t)((corners[0].u * first + corners[1].u * second + corners[2].u * third) * MESH_PLACE_STEPS),
        (int32_t)((corners[0].v * first + corners[1].v * second + corners[2].v * third) * MESH_PLACE_STEPS)};
    dart.arrival = ((double)turn + (double)(uint32_t)more * 0x1p-32) * (1 / patch->area) * face(thrower, &dart);
    return dart;
}

/* It may write one row past the count, for which there must be room. */
static inline void add_dart(const Thrower *thrower, Points *points, const Dart *dart, bool has_arrived) {
    const HostMesh *host = thrower->host;
    const Vector *corners = dart->triangle->corners;
    const MeshPlace place = dart->place;
    const Point position = host_mesh_to_world(host, mesh_place_mix(place, corners[0].x, corners[1].x, corners[2].x),
                                              mesh_place_mix(place, corners[0].y, corners[1].y, corners[2].y),
                                              mesh_place_mix(place, corners[0].z, corners[1].z, corners[2].z));
    const Point normal = host_mesh_turn(host, dart->normal[0], dart->normal[1], dart->normal[2]);
    const int row = points->count;
    points->hosts[row] = host->host;
    points->contacts[row] =
        (Contact){host->mesh, position.y, vector((float)normal.x, (float)normal.y, (float)normal.z), place};
    points->anchors[row] = vec2_of(position);
    points->keys[row] = hash_pair(hash_join(thrower->hash, (uint64_t)place.triangle), place.u, place.v);
    memcpy(&points->ranks[row], &dart->arrival, sizeof dart->arrival);
    points->count += has_arrived & bounds_contain(&thrower->region, vec2_of(position));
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
    strewi_points_reserve(points, points->count + (int64_t)count + 1);
    const uint64_t stream = hash_join(thrower->channel, patch->id);
    /* Copies, which the compiler need not read again after each store. */
    const Thrower own = *thrower;
    for (int turn = 0; turn < count; turn++) {
        Dart dart = dart_at(&own, patch, stream, turn);
        add_dart(&own, points, &dart, dart.arrival < own.density);
    }
}

static void search(Thrower *thrower, const Patch *patch) {
    enum { LOOK_AHEAD = 16, FEWEST_DARTS = 1024 };
    const double count = min_of(LOOK_AHEAD * darts_on(thrower, patch) + FEWEST_DARTS, MAX_SITES_AT_ONCE);
    const uint64_t stream = hash_join(thrower->channel, patch->id);
    const MeshPlace sought = thrower->sought;
    for (int turn = 0; turn < count && thrower->found <= 0; turn++) {
        Dart dart = dart_at(thrower, patch, stream, turn);
        if (dart.place.triangle == sought.triangle && dart.place.u == sought.u && dart.place.v == sought.v)
            thrower->found = dart.arrival;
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
    const Thrower thrower = thrower_of(points->stage, host, region, 0);
    const TriangleTree *tree = thrower.tree;
    if (place.triangle >= tree->number_count || tree->indices[place.triangle] < 0)
        return;
    Dart dart = {&tree->triangles[tree->indices[place.triangle]], .place = place};
    strewi_points_reserve(points, (int64_t)points->count + 1);
    bool has_area = face(&thrower, &dart) < INFINITY;
    add_dart(&thrower, points, &dart, has_area);
}

double strewi_darts_find(const Stage *stage, const HostMesh *host, MeshPlace place, Vec2 anchor, double density) {
    Thrower thrower = thrower_of(stage, host, bounds_around(anchor, 1e-3), density);
    thrower.visit = search;
    thrower.sought = place;
    visit_node(&thrower, triangle_root(thrower.tree));
    return thrower.found;
}

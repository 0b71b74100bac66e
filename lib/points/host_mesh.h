/* A placement as the triangles that it shows. */
#ifndef STREW_LIB_POINTS_HOST_MESH_H
#define STREW_LIB_POINTS_HOST_MESH_H

#include "lib/points/points.h"
#include "lib/scope/meshes.h"

/* Metres off its surface that a point is tested for burial. */
#define BURIAL_LIFT 1e-3

typedef struct HostMesh {
    const Mesh *mesh;
    Host host;
    uint64_t key;
    Point position; /* these three bring the mesh from its file into the world */
    Vector axes[3]; /* of unit length */
    Vector scale;
    Bounds bounds; /* its points are on this ground */
} HostMesh;

/* Whether what blocks has the middle of its base, and not its pivot, on its site. */
static inline bool stage_seats(const Stage *stage) {
    return stage->rule->goes_on_top || (stage->rule->blocks && stage_has(stage, SITES_ARE_ON_MESHES));
}

/* Whether its rows are still to be judged by the triangles that they rest on. */
static inline bool stage_rests(const Stage *stage) {
    return stage->rule->blocks && stage_has(stage, SITES_ARE_ON_MESHES) && !stage->proven;
}

/* How far from its points a stage on surfaces looks at its hosts. */
static inline double stage_host_margin(const Stage *stage) {
    return BURIAL_LIFT + (stage_rests(stage) ? stage->reach : 0);
}

/* For a row that shows this mesh. */
HostMesh strewi_host_mesh_of(const Points *hosts, int row, const Mesh *mesh);

/* Puts the window's `host_meshes` in its `host_buckets`. */
void strewi_host_meshes_index(const Points *points);

/* Where the rows of a composite's parts begin, or would. */
int strewi_first_part_row(const Points *points, int whole);

/* The whole placement whose surface a row is on. Its stage is -1 for a row that is on none. */
Host strewi_point_bearer(const Points *points, int row);

/* Whether the placement of a key is a row's host, or one whose surface holds that up. */
bool strewi_point_is_on(const Points *points, int row, uint64_t key);

/* Turns a direction from the axes of the mesh to those of the world. */
static inline Point host_mesh_turn(const HostMesh *host, double x, double y, double z) {
    const Vector *axes = host->axes;
    return (Point){axes[0].x * x + axes[1].x * y + axes[2].x * z, axes[0].y * x + axes[1].y * y + axes[2].y * z,
                   axes[0].z * x + axes[1].z * y + axes[2].z * z};
}

static inline Point host_mesh_to_world(const HostMesh *host, double x, double y, double z) {
    Point offset = host_mesh_turn(host, x * host->scale.x, y * host->scale.y, z * host->scale.z);
    return (Point){host->position.x + offset.x, host->position.y + offset.y, host->position.z + offset.z};
}

/* It is not finite for a host that is scaled flat. */
static inline Vector host_mesh_from_world(const HostMesh *host, Point point) {
    Vector local;
    for (int i = 0; i < 3; i++)
        local.raw[i] =
            (float)(((point.x - host->position.x) * host->axes[i].x + (point.y - host->position.y) * host->axes[i].y +
                     (point.z - host->position.z) * host->axes[i].z) /
                    host->scale.raw[i]);
    return local;
}

/* The ground under a box of the mesh, with a little to spare for rounding. */
static inline Bounds host_mesh_ground(const HostMesh *host, Box box) {
    double middle[3], x = 0, z = 0, slack = 1e-4;
    for (int i = 0; i < 3; i++) {
        double half = ((double)box.max.raw[i] - box.min.raw[i]) / 2 * fabsf(host->scale.raw[i]);
        middle[i] = ((double)box.max.raw[i] + box.min.raw[i]) / 2;
        x += half * fabsf(host->axes[i].x);
        z += half * fabsf(host->axes[i].z);
        slack += (half + fabs(middle[i] * host->scale.raw[i])) * 1e-6;
    }
    return bounds_grow_by(bounds_around(vec2_of(host_mesh_to_world(host, middle[0], middle[1], middle[2])), slack), x,
                          z);
}

#endif

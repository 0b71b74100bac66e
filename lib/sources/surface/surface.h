/* What the files of the source of surfaces share. */
#ifndef STREW_LIB_SOURCES_SURFACE_SURFACE_H
#define STREW_LIB_SOURCES_SURFACE_SURFACE_H

#include "lib/points/host_mesh.h"
#include "lib/sources/hosts.h"

enum { SURFACE_COLUMNS = COLUMN_HOST | COLUMN_CONTACT | COLUMN_ANCHOR | COLUMN_KEY | COLUMN_RANK };

/* The state of a stage. */
typedef struct {
    Integers stages;                /* of its hosts; first, as for every hosted source */
    const Mesh **meshes;            /* by entity; NULL for those that are no host or show nothing */
    const Clause *named, *required; /* a clause on the host's entity, and one that every site must pass; or NULL */
    Table first_pins;               /* a host's key, to an index into the rule's edits */
    int *next_pins;                 /* by that index: the next on the same host, or -1 */
} Hosting;

/* hosts.c */

/* Sets the stage's state, bounds and coverage. */
void strewi_hosting_prepare(Scope *scope, Window *window, Stage *stage);

/* Returns false if a placement has no surface for the stage. */
bool strewi_host_mesh(const Stage *stage, Points *hosts, int row, HostMesh *host);

/* The row that a host counts as in the group `host`: its own, or its composite's unless the rule names the part. */
int strewi_host_group_row(const Stage *stage, const Points *hosts, int row);

/* sizes.c */

/* In square metres. It may be too much for a mesh that is stretched. */
double strewi_mesh_area(const Mesh *mesh, Vector scale);

/* Widens the extent of an earlier stage to all that its entities show. Returns the area of one of its placements,
 * roughly. `meshes` are by entity. */
double strewi_host_stage_measure(const Scope *scope, Arena *arena, const Mesh *const *meshes, Stage *host);

/* darts.c */

/* Adds the points of a host that a region holds, and that arrive below a density. */
void strewi_darts_throw(Points *points, const HostMesh *host, Bounds region, double density);

/* Adds the point at a place, if the mesh has that and the region holds it. Its rank is 0. */
void strewi_darts_place(Points *points, const HostMesh *host, Bounds region, MeshPlace place);

/* The density above which this seed has the point of a key, whose anchor is given. It is 0 if that is never, or far
 * above `density`. */
double strewi_darts_find(const Stage *stage, const HostMesh *host, uint64_t key, Vec2 anchor, double density);

/* A point's rank is the bits of its arrival, which sort as the numbers do. */
static inline double arrival_of_rank(uint64_t rank) {
    double arrival;
    memcpy(&arrival, &rank, sizeof arrival);
    return arrival;
}

#endif

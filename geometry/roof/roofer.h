/* What the steps of making a roof hand to each other. All spots are measured from the roof's pivot. */
#ifndef STREW_GEOMETRY_ROOF_ROOFER_H
#define STREW_GEOMETRY_ROOF_ROOFER_H

#include "base/table.h"
#include "geometry/plane.h"
#include "geometry/roof/roof.h"

/* A side of the footprint, from its `spot` to that of the side `after` it. The inside is on its right. */
typedef struct {
    Vec2 spot, along;
    double length;
    int before, after;
} Eave;

/* The first nodes are the eaves' spots. */
typedef struct {
    Vec2 spot;
    double inset; /* how far the wavefront had come: the height over the slope's tangent, so negative on an overhang */
    int welded;   /* the node that stands for it */
    int uses;     /* by faces */
} Node;

/* A step in the way round a face, clockwise from above. */
typedef struct {
    int node, next;
    int last, face; /* set when it is welded */
} Corner;

/* A plane of the roof. Each eave has the face of its own index, and with an overhang a second, `first_overhang` later.
 * The others bevel sharp corners. */
typedef struct {
    Vec2 along;       /* as an eave's: it rises to the right */
    Vec2 normal;      /* of the nudged line that the wavefront moved, the way that it moved */
    double offset;    /* of that line along its normal */
    int corner;       /* the first */
    int first, count; /* in `loops`, once welded */
    int gables[2];    /* that it runs out to, at the start and the end of its eave; or -1 */
    bool is_gable;    /* its neighbours have taken its place */
} Face;

/* A stretch of the overhang's outer edge, as its face goes round. */
typedef struct {
    int from, to, face;
} Fascia;

typedef struct {
    int eave;
    int apex;        /* of the hip that it replaces */
    int peak, verge; /* the ridge's nodes over the wall, and at the end of the overhang or else -1 */
} Gable;

/* Clockwise from above. */
typedef struct {
    int nodes[3], face;
} Facet;
typedef ARRAY(Facet) Facets;

struct Roofer {
    Arena *arena;

    ARRAY(Eave) eaves;
    double extent;    /* no coordinate of the footprint is larger */
    double lattice;   /* nodes end up on multiples of this, which floats hold exactly */
    double weld;      /* nodes that are nearer together are one */
    double tolerance; /* about the farthest that welding and rounding move a node */

    ARRAY(Node) nodes;
    ARRAY(Corner) corners;
    ARRAY(Face) faces;
    int first_overhang; /* of the faces */
    ARRAY(Fascia) fascias;
    Integers loops;
    ARRAY(Gable) gables;
    Facets facets;

    /* Each step's own. */
    Vec2List spots;
    Integers marks, pending;
    Table arcs;
    struct Wavefront *wavefront;
    struct Skin *skin;
};

static inline double vec2_cross(Vec2 a, Vec2 b) {
    return a.x * b.z - a.z * b.x;
}

static inline Vec2 vec2_right(Vec2 direction) {
    return (Vec2){-direction.z, direction.x};
}

static inline Vec2 vec2_minus(Vec2 a, Vec2 b) {
    return (Vec2){a.x - b.x, a.z - b.z};
}

static inline int roofer_add_node(Roofer *roofer, Vec2 spot, double inset) {
    const int node = roofer->nodes.count;
    PUSH(roofer->arena, roofer->nodes, (Node){spot, inset, node, 0});
    return node;
}

/* Adding and taking away this much leaves no finer bits than the lattice has. */
static inline double roofer_round(const Roofer *roofer, double value) {
    const double shift = roofer->lattice * 0x1.8p52;
    return value + shift - shift;
}

/* eaves.c: sets the eaves and the extent from a piece, without the points that lie within `slack` of a straight side.
 */
void strewi_eaves_trace(Roofer *roofer, const Shape *polygon, int piece, Vec2 pivot, double slack);

/* skeleton.c: adds the faces that the eaves sweep as they move in until nothing is left, or with an `overhang` out by
 * so much. The eaves are first nudged by about `nudge` metres, as `seed` draws. Returns false if the wavefront tore. */
bool strewi_skeleton_sweep(Roofer *roofer, double overhang, double nudge, uint64_t seed);

/* weld.c: joins the nodes that only the nudge has parted, rounds them, and lists each face's loop. Returns false if a
 * face is not flat, or the overhang crosses itself. */
bool strewi_skeleton_weld(Roofer *roofer);

/* gables.c: turns the hips at the ends of ridges into gables. */
void strewi_gables_raise(Roofer *roofer);
/* Writes the nodes round a face, as gables have changed it, and returns how many. There are at most four more. */
int strewi_face_outline(const Roofer *roofer, int index, int *nodes);

/* facets.c: cuts the faces into triangles. Returns false if one is folded over, or they leave a gap. */
bool strewi_facets_cut(Roofer *roofer);

/* skin.c */
Surface strewi_skin_make(Roofer *roofer, Arena *arena, RoofStyle style);

#endif

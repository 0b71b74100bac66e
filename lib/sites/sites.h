/* Where sites come from. A new type of site is a file here and a row in sources.c. */
#ifndef STREW_LIB_SITES_SITES_H
#define STREW_LIB_SITES_SITES_H

#include "lib/cook/worker.h"

typedef struct {
    /* Sets the stage's bounds, its density and whatever `sites` needs. Every earlier stage is settled. */
    void (*prepare)(Cook *cook, Stage *stage);
    /* Adds the sites whose anchors the region holds; for a stage that lays runs, those that touch it. */
    void (*sites)(Worker *worker, const Stage *stage, Region region, Rows *rows);
    /* For a stage that lays: adds the pieces of its selected sites, and at least all that the region holds. */
    void (*lay)(Worker *worker, const Stage *stage, Region region, const Rows *sites, Rows *pieces);
    /* May be NULL. Runs once the stage's demands are settled, for what later stages must know. */
    void (*settle)(Cook *cook, Stage *stage);
    /* May be NULL. Drops sites that have passed `where`, but stand for the same thing as another. */
    void (*thin)(Worker *worker, const Stage *stage, Rows *rows);
    /* May be NULL. As `sites`, for the places of pins that are still in the plan, and that `sites` may leave out. */
    void (*pinned_sites)(Worker *worker, const Stage *stage, Region region, Rows *rows);
} SiteSource;

const SiteSource *strewi_site_source(const Cook *cook, const Stage *stage);

extern const SiteSource strewi_cell_source, strewi_run_source, strewi_corner_source, strewi_face_source,
    strewi_placement_source, strewi_area_source, strewi_path_source, strewi_landmark_source, strewi_fixture_source,
    strewi_surface_source;

/* How many addresses name a site: the sides of a run, the cells of a room, or else one. */
int strewi_site_span(const Cook *cook, const Stage *stage, const Site *site);
Address strewi_site_address(const Cook *cook, const Stage *stage, const Site *site, int index);

/* Lists in `worker->numbers` the rows of its host's that an override on this site stands in for. */
void strewi_faces_covered(Worker *worker, const Stage *stage, const Site *site);
/* Marks the wall pieces that a stage's rows stand in for. */
void strewi_faces_replace(Worker *worker, const Stage *stage, const Rows *rows);

/* Shared by the sources. */

/* The sides that a topology has open in its standard pose, or -1. */
int strewi_topology_sides(int topology);

/* The topology of a mask's four sides, and the turns that bring its standard pose to them. */
static inline void site_set_mask(Site *site, int mask) {
    enum { O = TOPOLOGY_O, U = TOPOLOGY_U, I = TOPOLOGY_I, L = TOPOLOGY_L, T = TOPOLOGY_T, X = TOPOLOGY_X };
    static const uint8_t topologies[16] = {O, U, U, L, U, I, L, T, U, L, I, T, L, T, T, X};
    static const uint8_t turns[16] = {0, 2, 1, 1, 0, 0, 0, 1, 3, 2, 1, 2, 3, 3, 0, 0};
    site->mask = (uint8_t)mask;
    site->topology = topologies[mask & 15];
    site->turns = turns[mask & 15];
}

/* Gives a site the facts of the cell that it is in or faces, which may be -1. */
static inline void site_set_cell(const Plan *plan, Site *site, int cell) {
    site->cell = cell;
    if (!plan_is_open(plan, cell))
        return;
    site_set_mask(site, plan->grid.cells[cell] & OPEN_SIDES);
    if (plan_room(plan, cell) >= 0) {
        site->topology = TOPOLOGY_ROOM;
        site->turns = 0;
    }
}

/* The site at the middle of a cell's floor, turned to its topology. */
Site strewi_cell_site(const Plan *plan, SiteType type, int cell);

/* Stands a site that is off the grid on its stage's shape and terrain, and finds the cell under it if need be. */
void strewi_site_ground(const Cook *cook, const Stage *stage, Site *site);

/* Keeps posed rows on the terrain: under where their offsets moved them, and if they follow it in steps, at the lowest
 * ground under their bounds. */
void strewi_rows_ground(const Cook *cook, const Stage *stage, Rows *rows);

/* An id for a site that holds whatever else the ruleset has. */
static inline uint64_t site_id(const Cook *cook, Address address, SiteType type) {
    if (address.kind != ADDRESS_SHAPE)
        return address_hash(address, type);
    uint64_t name = hash_name(cook->ruleset->shape_names[address.x]);
    const Shape *shape = &cook->plan.shapes[address.x];
    if (address.z >= 0 && address.z < shape->point_count) {
        name = hash_join(name, shape->point_ids[address.z]);
        address.z = -1;
    }
    address.x = 0;
    return hash_join(name, address_hash(address, type));
}

/* Keys the rows by their addresses. A pass of its own is much faster than hashing each site as it is written. */
void strewi_rows_key(const Cook *cook, const Stage *stage, Rows *rows);

/* All of the layout, with a little to spare so that its far edges are inside. */
Region strewi_layout_bounds(const Plan *plan);

/* The cells, or with `margin` 1 the vertices, whose sites a region may hold. Both ends are included. */
typedef struct {
    int first_x, first_z, last_x, last_z;
} CellSpan;
CellSpan strewi_cell_span(const LevelLayout *grid, Region region, int margin);

/* Sites that are few enough to be listed once for the whole level. */
typedef struct {
    Rows rows;
    Buckets buckets;
} Listed;
/* Makes an empty list the stage's source, and returns its rows. */
Rows *strewi_listed_begin(Cook *cook, Stage *stage);
/* Sets the stage's bounds and density from the list. */
void strewi_listed_end(Cook *cook, Stage *stage);
void strewi_listed_sites(Worker *worker, const Stage *stage, Region region, Rows *rows);

#endif

/* Sites, and what is picked to go on them. */
#ifndef STREW_LIB_SCOPE_SITE_H
#define STREW_LIB_SCOPE_SITE_H

#include "lib/plan/plan.h"

/* Bits of Site.flags. */
enum {
    SITE_HAS_BACK = 1,       /* a wall whose back can be seen */
    SITE_SEALED = 2,         /* a way through here would lead round a lock */
    SITE_CRAMPED = 4,        /* a deep piece here would meet another in an inner corner */
    SITE_FOLLOWS = 8,        /* it has a neighbour on its left */
    SITE_HAS_DIAGONALS = 16, /* its mask has all eight neighbours */
    SITE_IS_SLOT = 32,       /* what goes here is scaled to `width`, and by `stretch` */
    SITE_MIRRORED = 64,
    SITE_IS_LEFT = 128,        /* the end of a wall that is on the left as seen from its front */
    SITE_IS_CAP = SITE_IS_LEFT /* of any other site: it is on the free end of a building, whatever its topology */
};

/* All that is known of a place where something can go. A child starts as a copy of its host's. Points hold one only
 * while an operation reads its facts. */
typedef struct {
    Address address;
    Vec2 anchor;    /* decides which window owns it; never moved by a draw */
    Point position; /* its frame */
    Quaternion rotation;
    uint64_t run;        /* an id for the group, which on a surface is `host`; 0 off a run */
    uint64_t host;       /* the key of what it stands on, or of the run, column or corner it was laid in */
    int cell, behind;    /* the cell that it is in or faces, and the one at a wall's back; or -1 */
    int block;           /* its building, or -1 */
    int item;            /* what it is among its source's: a run, a marker, a fixture or a host's row */
    int bays;            /* pieces on its run, where bays count from the end */
    float width, height; /* of its slot; 0 where there is none */
    union {
        float stretch; /* of its storey */
        float along;   /* against a wall, which has no slots: from the wall's left end */
    };
    float length, angle;             /* of its wall from corner to corner, and of its corner */
    int16_t storeys;                 /* in its stack */
    int16_t host_stage, host_entity; /* -1 for none */
    uint8_t type, topology, back;    /* the SiteType that it began as, a Topology and a Behind */
    uint8_t mask;                    /* its open sides or arms */
    uint8_t turns;                   /* that bring the standard pose of its topology to `mask` */
    uint8_t flags;
    int deleted_by; /* the index, plus one, of the edit that deletes its host, and so what goes here; or 0 */
} Site;

/* Not in this header, or GCC would clear a copy of it with a string instruction, which takes long to start. */
extern const Site strewi_blank_site;

/* Makes a site with no facts, in place: a copy of one that was just written in small parts would stall. */
static inline void site_begin(Site *site, SiteType type, Address address, Point position, Quaternion rotation) {
    *site = strewi_blank_site;
    site->address = address;
    site->anchor = vec2_of(position);
    site->position = position;
    site->rotation = rotation;
    site->type = (uint8_t)type;
}

static inline Site site_at(SiteType type, Address address, Point position, Quaternion rotation) {
    Site site;
    site_begin(&site, type, address, position, rotation);
    return site;
}

/* For a site whose type is SITE_SURFACE. */
static inline MeshPlace site_mesh_place(const Site *site) {
    return (MeshPlace){site->address.bay, site->address.x, site->address.z};
}

/* What goes into the keys of a type of site. A new type takes a new number. */
static inline uint64_t site_salt(SiteType type) {
    static const uint8_t salts[SITE_COUNT] = {
        [SITE_FLOOR] = 0,      [SITE_CEILING] = 1,  [SITE_BLOCK] = 2,  [SITE_WALL] = 3,     [SITE_CORNER] = 4,
        [SITE_FACE] = 5,       [SITE_DOORWAY] = 6,  [SITE_ROOM] = 7,   [SITE_STAIR] = 8,    [SITE_MARKER] = 9,
        [SITE_ENTRY] = 10,     [SITE_EXIT] = 11,    [SITE_ROUTE] = 12, [SITE_AREA] = 13,    [SITE_PATH] = 14,
        [SITE_PLACEMENT] = 15, [SITE_FIXTURE] = 16, [SITE_POINT] = 23, [SITE_SURFACE] = 24, [SITE_AGAINST] = 25,
        [SITE_AROUND] = 26};
    return salts[type];
}

/* The same for what the plan places, by the kind of rule that it does so for. */
static inline uint64_t fixture_salt(Origin origin) {
    static const uint8_t salts[] = {
        [ORIGIN_DOORS] = 18, [ORIGIN_KEYS] = 19, [ORIGIN_ROOMS] = 20, [ORIGIN_SOCKET_DOORS] = 21, [ORIGIN_PLUGS] = 22};
    return salts[origin];
}

/* The sides that a topology has open in its standard pose, or -1. */
int strewi_topology_sides(int topology);

/* The quarter turns that bring the standard pose of a mask's topology to its four sides. */
static inline int mask_turns(int mask) {
    static const uint8_t turns[16] = {0, 2, 1, 1, 0, 0, 0, 1, 3, 2, 1, 2, 3, 3, 0, 0};
    return turns[mask & 15];
}

static inline void site_set_mask(Site *site, int mask) {
    enum { O = TOPOLOGY_O, U = TOPOLOGY_U, I = TOPOLOGY_I, L = TOPOLOGY_L, T = TOPOLOGY_T, X = TOPOLOGY_X };
    static const uint8_t topologies[16] = {O, U, U, L, U, I, L, T, U, L, I, T, L, T, T, X};
    site->mask = (uint8_t)mask;
    site->topology = topologies[mask & 15];
    site->turns = (uint8_t)mask_turns(mask);
}

/* The same for a cell. The cells of a room all face one way. */
static inline int cell_turns(const Plan *plan, int cell) {
    return plan_is_open(plan, cell) && plan_room(plan, cell) < 0 ? mask_turns(plan->grid.cells[cell]) : 0;
}

/* Gives a site the facts of the cell that it is in or faces, which may be -1. */
static inline void site_set_cell(const Plan *plan, Site *site, int cell) {
    site->cell = cell;
    if (!plan_is_open(plan, cell))
        return;
    site_set_mask(site, plan->grid.cells[cell] & OPEN_SIDES);
    site->topology = plan_room(plan, cell) >= 0 ? TOPOLOGY_ROOM : site->topology;
    site->turns = (uint8_t)cell_turns(plan, cell);
}

/* The site at the middle of a cell's floor, turned to its topology. */
Site strewi_cell_site(const Plan *plan, SiteType type, int cell);

/* A site's address, or where a scattered point is. */
const char *strewi_site_name(Arena *arena, const Ruleset *ruleset, const Site *site);

/* The cells, or with `margin` 1 the vertices, whose sites some bounds may hold. Both ends are included. */
typedef struct {
    int first_x, first_z, last_x, last_z;
} CellSpan;

CellSpan strewi_cell_span(const LevelLayout *grid, Bounds region, int margin);

/* Exactly those cells whose centres the bounds hold, for an `offset` of 0.5; or for 0, those vertices. */
CellSpan strewi_lattice_span(const LevelLayout *grid, Bounds region, double offset);

static inline bool side_is_open(const Plan *plan, int cell, int direction) {
    return plan_ways(plan, cell) >> direction & 1;
}

/* Whether a side leads out of its cell's room: to another, to a corridor, or through a front door. */
static inline bool side_is_doorway(const Plan *plan, int cell, int direction) {
    return plan_has_front_door(plan, cell, direction) ||
           (side_is_open(plan, cell, direction) &&
            plan_room(plan, plan_beside(plan, cell, direction)) != plan_room(plan, cell));
}

/* Whether an opening between two cells would let the agent from one lock region into another. */
static inline bool parts_regions(const Plan *plan, int cell, int behind) {
    return plan_is_open(plan, cell) && plan_is_open(plan, behind) &&
           (plan->region_of[cell] != plan->region_of[behind] || plan_is_stair(plan, cell) ||
            plan_is_stair(plan, behind));
}

static inline bool site_lacks_corner(const Rule *rule, const Site *site) {
    return rule->on == SITE_AGAINST && rule->against == AGAINST_CORNER && site->topology != TOPOLOGY_CORNER;
}

/* Whether a site against a wall is the one for the middle of that. */
static inline bool site_is_midway(const Site *site) {
    const float off = site->length / 2 - site->along;
    return !(site->flags & SITE_FOLLOWS) && off > -0.25F * site->width && off <= 0.75F * site->width;
}

/* For a site of what stands free: whether it is on the lattice that its room's pieces take first. */
static inline bool site_is_in_row(const Site *site) {
    return site->item > 0;
}

/* The `item` of a piece that lines a wall says how many rigid pieces its run has, and whether it is one. */
static inline int lining_item(int rigid_count, bool is_rigid) {
    return 2 * rigid_count + is_rigid;
}

static inline int site_rigid_count(const Site *site) {
    return site->item / 2;
}

static inline bool site_is_rigid(const Site *site) {
    return site->item % 2;
}

/* Whether the agent walks through a site. */
static inline bool site_is_doorway(const Site *site) {
    return site->type == SITE_DOORWAY && site->address.storey <= 0;
}

/* TOPOLOGY_LEFT or TOPOLOGY_RIGHT for the end of a wall, TOPOLOGY_CAP on that of a building, and otherwise the site's
 * topology. */
static inline int site_hand(const Site *site) {
    if (site->topology == TOPOLOGY_END)
        return site->flags & SITE_IS_LEFT ? TOPOLOGY_LEFT : TOPOLOGY_RIGHT;
    return site->flags & SITE_IS_CAP ? TOPOLOGY_CAP : site->topology;
}

/* Slots are measured to a tenth of a millimetre, and a piece that fills its slot is left exactly as it is. */
#define SLOT_TOLERANCE 6e-5F

/* The scale in width that fits an entity into a slot. */
static inline float slot_scale(float slot_width, const Entity *entity) {
    float width = entity->level.size.x;
    return ((slot_width > 0) & (width > 0) & (fabsf(slot_width - width) > SLOT_TOLERANCE)) ? slot_width / width : 1;
}

/* Bits of Pick.flags. */
enum {
    PICK_VARIES = 1, /* a variant is drawn in its place */
    PICK_PART = 2,
    PICK_REPLACED = 4, /* by an override */
    PICK_PINNED = 8,
    PICK_DELETED = 16,   /* by hand. It keeps its space, so that nothing else moves in */
    PICK_MIRRORED = 32,  /* only set while it goes into a chunk */
    PICK_BY_CHANCE = 64, /* a part that has a `chance` or is a prop drawn from several, or is in such a part */
    PICK_BENT = 128,     /* a part that is bent with its composite */
    PICK_GONE = PICK_REPLACED | PICK_DELETED
};

/* What goes on a site. All that decides its chunk is in the first eight bytes. */
typedef struct {
    int entity;       /* -1 for nothing */
    int16_t material; /* or -1 */
    uint8_t turns, flags;
    int whole;    /* a part's composite: its row */
    int16_t base; /* the entity that it was drawn as a variant of, or -1 */
    int16_t open; /* the sides that a piece with no `open` of its own is taken to have, or -1 */
} Pick;

#define NO_PICK ((Pick){-1, -1, 0, 0, 0, -1, -1})

static inline Pick pick_of(const Ruleset *ruleset, int entity, bool varies) {
    return (Pick){entity, -1, 0, entity_draws(&ruleset->entities[entity], varies) ? PICK_VARIES : 0, 0, -1, -1};
}

/* What a placement has drawn of its rule's ranges. */
typedef struct {
    Vector offset, rotate, scale;
    float yaw;
} Draws;

#endif

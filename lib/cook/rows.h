/* A block of sites on their way to being placements, held as columns. */
#ifndef STREW_LIB_COOK_ROWS_H
#define STREW_LIB_COOK_ROWS_H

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
    SITE_IS_LEFT = 128 /* the end of a wall that is on the left as seen from its front */
};

/* A place where something can go: an address, a frame and facts. A child starts as a copy of its host's. */
typedef struct {
    Address address;
    Spot anchor;    /* decides which window owns it; never moved by a draw */
    Point position; /* its frame */
    Quaternion rotation;
    uint64_t run;                    /* an id for the group; 0 off a run */
    uint64_t host;                   /* the key of what it stands on, or of the run, column or corner it was laid in */
    int cell, behind;                /* the cell that it is in or faces, and the one at a wall's back; or -1 */
    int block;                       /* its building, or -1 */
    int item;                        /* what it is among its source's: a run, a marker, a fixture or a host's row */
    int bays;                        /* pieces on its run, where bays count from the end */
    float width, height;             /* of its slot; 0 where there is none */
    float stretch;                   /* of its storey */
    float length, angle;             /* of its wall from corner to corner, and of its corner */
    int16_t storeys;                 /* in its stack */
    int16_t host_stage, host_entity; /* -1 for none */
    uint8_t type, topology, back;    /* the SiteType that it began as, a Topology and a Behind */
    uint8_t mask;                    /* its open sides or arms */
    uint8_t turns;                   /* that bring the standard pose of its topology to `mask` */
    uint8_t flags;
    int deleted_by; /* the index, plus one, of the edit that deletes its host, and so what goes here; or 0 */
} Site;

extern const Site strewi_blank_site;

/* Makes a site with no facts, in place. One that is put together on the stack and then copied stalls the processor. */
static inline void site_begin(Site *site, SiteType type, Address address, Point position, Quaternion rotation) {
    *site = strewi_blank_site;
    site->address = address;
    site->anchor = spot_of(position);
    site->position = position;
    site->rotation = rotation;
    site->type = (uint8_t)type;
}

static inline Site site_at(SiteType type, Address address, Point position, Quaternion rotation) {
    Site site;
    site_begin(&site, type, address, position, rotation);
    return site;
}

/* Whether the agent walks through a site. */
static inline bool site_is_doorway(const Site *site) {
    return site->type == SITE_DOORWAY && site->address.storey <= 0;
}

/* TOPOLOGY_LEFT or TOPOLOGY_RIGHT for the end of a wall, and otherwise the site's topology. */
static inline int site_hand(const Site *site) {
    return site->topology != TOPOLOGY_END ? site->topology
           : site->flags & SITE_IS_LEFT   ? TOPOLOGY_LEFT
                                          : TOPOLOGY_RIGHT;
}

/* Bits of Pick.flags. */
enum {
    PICK_VARIES = 1,
    PICK_PART = 2,
    PICK_REPLACED = 4, /* by an override */
    PICK_PINNED = 8,
    PICK_DELETED = 16, /* by hand. It keeps its space, so that nothing else moves in */
    PICK_GONE = PICK_REPLACED | PICK_DELETED
};

/* What goes on a site. */
typedef struct {
    int entity;             /* -1 until it is chosen */
    int whole;              /* a part's composite: its row */
    int16_t material, base; /* and the entity that it was drawn as a variant of; or -1 */
    int16_t open;           /* the sides that a piece with no `open` of its own is taken to have, or -1 */
    uint8_t turns, flags;
    uint32_t drawn; /* a bit for each data value that is its own, and not inherited */
} Pick;
#define NO_PICK ((Pick){-1, 0, -1, -1, -1, 0, 0, 0})

static inline Pick pick_of(int entity, bool varies) {
    return (Pick){entity, 0, -1, -1, -1, 0, varies ? PICK_VARIES : 0, 0};
}

/* What a placement has drawn of its rule's ranges. */
typedef struct {
    Vector offset, rotate, scale;
    float yaw;
} Draws;

/* Start with {arena, data_count}. */
typedef struct {
    Arena *arena;
    int data_count;
    int count, capacity;
    bool posed; /* `poses` is filled */
    bool keeps_draws;
    Site *sites;
    uint64_t *keys, *ranks;
    Pick *picks;
    Pose *poses;  /* in the standard pose */
    float *data;  /* `data_count` for each row */
    bool *keep;   /* a step's verdicts */
    Draws *draws; /* only with `keeps_draws` */
    int *rivals;  /* for a row that a step drops, what it lost to, as strewi_step_reason takes it */
} Rows;

void strewi_rows_reserve(Rows *rows, int64_t needed);

static inline float *row_data(const Rows *rows, int row) {
    return rows->data + (ptrdiff_t)row * rows->data_count;
}

/* Adds a row with no data, and returns its site for the caller to fill. Pointers into the rows go stale. */
static inline Site *rows_add(Rows *rows, uint64_t key, Pick pick) {
    if (rows->count == rows->capacity)
        strewi_rows_reserve(rows, (int64_t)rows->count + 1);
    int row = rows->count++;
    rows->keys[row] = key;
    rows->picks[row] = pick;
    for (int i = 0; i < rows->data_count; i++)
        row_data(rows, row)[i] = 0;
    return &rows->sites[row];
}

/* Adds a copy of another block's row. */
void strewi_rows_append(Rows *rows, const Rows *from, int row);
/* Overwrites a row with one of another block. */
void strewi_rows_set(Rows *rows, int to, const Rows *from, int row);
/* Removes the rows that `keep` does not mark. The rest stay in order. */
void strewi_rows_compact(Rows *rows);

static inline void rows_clear(Rows *rows) {
    rows->count = 0;
    rows->posed = false;
}

static inline void rows_swap(Rows *a, Rows *b) {
    Rows held = *a;
    *a = *b;
    *b = held;
}

/* The key of a row, or for a part that of its composite. */
static inline uint64_t row_whole_key(const Rows *rows, int row) {
    return rows->keys[rows->picks[row].flags & PICK_PART ? rows->picks[row].whole : row];
}

#endif

/* A cook's shared state, and its stages. A stage is the manual or the random part of a rule. Once the stages are
 * settled nothing here changes, so windows may be cooked in any order and on any thread. */
#ifndef STREW_LIB_COOK_STAGE_H
#define STREW_LIB_COOK_STAGE_H

#include "lib/cook/rows.h"

/* What can take a row out, in the order in which it comes. The clauses of `where` are the first steps. */
typedef enum {
    STEP_CLAUSES = 24,
    STEP_AVOID = STEP_CLAUSES,
    STEP_NEAR,
    STEP_MASK,
    STEP_CLUMP,
    STEP_CHANCE,
    STEP_DEMAND,    /* `at`, `every`, `count` or `budget` took others */
    STEP_OBJECTION, /* to a pin */
    STEP_MAP,
    STEP_FOOTPRINT,
    STEP_LAYER,
    STEP_OVERLAP,
    STEP_CROWD, /* too near another of its own rule */
    STEP_WAY,
    STEP_FROZEN,
    STEP_PIN, /* it is in the way of one */
    STEP_COUNT
} Step;

/* What became of a stage's sites. */
typedef struct {
    int64_t dropped[STEP_COUNT];
    int64_t placed;    /* sites that got an entity */
    int64_t fell_back; /* runs too short for every pattern */
} Tally;

/* What became of an edit. All zeros if its site was never seen. */
typedef struct {
    int step; /* that dropped its row, or STEP_COUNT */
    int stage, rival;
    bool seen, is_replaced, is_on_deleted;
} Fate;

/* Both stages of a rule see a site, and the one that took it farther counts. */
static inline void fate_join(Fate *fate, Fate other) {
    if (other.seen && (!fate->seen || other.step > fate->step))
        *fate = other;
}

/* What a row that a step drops has lost to, or -1. */
static inline int row_rival(const Rows *rows, int row, int step) {
    bool has_rivals =
        step == STEP_OBJECTION || step == STEP_LAYER || step == STEP_OVERLAP || step == STEP_FROZEN || step == STEP_PIN;
    return has_rivals ? rows->rivals[row] : -1;
}

/* A stage needs another's placements as far as `reach` from its own sites. */
typedef struct {
    int stage;
    double reach;
    bool as_obstacle; /* only as far up as its `highest` */
} Need;

typedef struct Stage {
    const Rule *rule;
    int index;
    bool manual;
    const struct Stage *manual_part; /* of the same rule, whose sites the random part leaves alone */
    uint64_t hash;                   /* of the rule's name */
    uint64_t channels[CHANNEL_COUNT];
    const Shape *shape, *terrain; /* or NULL */

    /* Which steps it has. */
    bool lays;           /* its sites are runs or columns, which become pieces */
    bool needs_cell;     /* sites off the grid must look up the cell under them */
    bool has_trims;      /* its storeys have caps, and some cap shortens its walls */
    bool has_angles;     /* some piece of it fits only some corners */
    bool has_open_sides; /* some piece of it is turned to match them */
    bool has_gaps;       /* some piece of it has an opening */
    bool is_wall;        /* it places upright structure */
    bool blocks, is_obstacle, has_footprints, crowds, minds_neighbours;
    bool yields_layer, claims_layer; /* an earlier stage, or a later one, competes for its sites */
    bool feeds;                      /* another stage reads its placements */

    struct {
        bool apply;           /* it has the edit operation */
        bool rerolled;        /* some of its draws are */
        bool frozen;          /* somewhere */
        bool pinned;          /* it has pins, */
        bool pinned_anywhere; /* and some of them do not say where */
        bool only_pins;       /* for a moment, it places nothing else */
    } edits;

    ARRAY(Need) needs;
    double reach;        /* from an anchor to the farthest point of what goes there */
    double conflict;     /* the farthest apart that two of its own can compete for space, or 0 */
    double pin_conflict; /* the same where one of the two is a pin */
    double halo;         /* how far its own sites can affect one another, apart from by ways */
    double depth;        /* halos and reaches, added along its needs */
    double highest;      /* no claim of its own or of a later stage is above this */
    int family;          /* the first of the stages that are tied to it by needs */

    /* Set by its source. */
    Region bounds;  /* holds every anchor */
    double density; /* sites for each square metre, roughly */
    void *source;
    int first_surface;       /* the level entity made for its first site, or 0 */
    const int *plain;        /* for each entity, a flatter one that stands in at inner corners, or -1; or NULL */
    bool filtered, selected; /* the source has already applied `where`, or the selection too */

    /* Set by settling its demands. */
    bool choosy;          /* only the sites in `chosen` are taken */
    Table chosen;         /* a select key, to 0 or an index into `limits` plus one */
    ARRAY(double) limits; /* the most that a site's entity may cost */
    bool proven;          /* a trial has shown that every chosen site has its space */
    bool unselective;     /* for a moment, every site is taken */
} Stage;

typedef struct Cook {
    Arena *arena;
    Diagnostics *diagnostics;
    const Ruleset *ruleset;
    int64_t seed;
    Plan plan;
    ARRAY(Stage) stages; /* in the order in which they compete */
    int *first_blocks;   /* for each shape */
    struct Walls *walls; /* NULL until a stage needs them */
    struct Lanes *lanes; /* streets only */
    Table trims;         /* a corner's id, to what its cap takes from each run, in tenths of a millimetre */
    ARRAY(LevelEntity) entities;
    bool tiled;            /* only a part of the level will be cooked */
    bool has_failed;       /* in a window */
    struct Watch *watch;   /* follows runs while they are settled; or NULL */
    struct Worker *worker; /* for what is settled before the windows */

    struct EditIndex *edit_index;      /* NULL without edits */
    struct Reservations *reservations; /* NULL if no pin needs any */
    bool is_reserving;                 /* it is only cooked to find them */
    Fate *fates;                       /* for each edit, from the windows cooked so far */
} Cook;

static inline const Entity *cook_entity(const Cook *cook, int entity) {
    return &cook->ruleset->entities[entity];
}

static inline uint64_t stage_key(const Stage *stage, uint64_t site_id) {
    return hash_join(stage->hash, site_id);
}

/* Its sites are the sides of walls or doorways, each of which only one such stage gets. */
static inline bool stage_takes_sides(const Stage *stage) {
    return stage->is_wall && (stage->rule->on == SITE_WALL || stage->rule->on == SITE_DOORWAY);
}

/* Its sites are the grid's cells, or parts of them. */
static inline bool stage_is_on_cells(const Cook *cook, const Stage *stage) {
    return (ON(FLOOR) | ON(CEILING) | ON(BLOCK)) >> stage->rule->on & 1 && !stage->shape && !cook->plan.grid.junctions;
}

/* Makes the stages, in order. It needs no plan. */
void strewi_stages_order(Cook *cook);
/* Whether the sites of a later rule and of an earlier one hold only one of their entities. */
bool strewi_share_layer(const Rule *later, const Rule *earlier);
bool strewi_is_host(const Cook *cook, const Rule *rule, const Rule *other);
/* How far from its own sites a rule looks for another's placements, or -1 if it does not. */
double strewi_looks_for(const Cook *cook, const Rule *rule, const Rule *other);

/* Works out which stages a later one must keep clear of. It needs the plan. */
void strewi_stages_find_obstacles(Cook *cook);
/* Works out what a prepared stage needs of the earlier ones, afresh. */
void strewi_stage_link(Cook *cook, Stage *stage);
/* The ground whose placements, of any stage, are judged together with the stage's in a region. */
Region strewi_stage_neighbourhood(const Cook *cook, const Stage *stage, Region region);
/* Where a stage's sites must be cooked for its placements in a region to be right. It may be empty. */
Region strewi_stage_surroundings(const Cook *cook, const Stage *stage, Region region);

/* The id of a site's group, or 0 if it is in none. */
uint64_t strewi_group_of(const Cook *cook, const Site *site, Group group);

/* A draw key after the re-rolls of hand edits. */
uint64_t strewi_rerolled_draw_key(const Cook *cook, const Stage *stage, const Rows *rows, int row, int channel,
                                  uint64_t key);

/* What a row's draws on a channel are made from: its key, or with `same` its group. */
static inline uint64_t row_draw_key(const Cook *cook, const Stage *stage, const Rows *rows, int row, int channel) {
    uint64_t group =
        stage->rule->same[channel] ? strewi_group_of(cook, &rows->sites[row], (Group)stage->rule->same[channel]) : 0;
    uint64_t key = group ? group : rows->keys[row];
    return stage->edits.rerolled ? strewi_rerolled_draw_key(cook, stage, rows, row, channel, key) : key;
}

/* What a chosen row was selected by: for a piece, the key of the run, corner or column that it was laid in. */
static inline uint64_t row_select_key(const Cook *cook, const Stage *stage, const Rows *rows, int row) {
    return !stage->lays || (stage->rule->same[CHANNEL_SELECT] && stage->rule->on == SITE_CORNER)
               ? row_draw_key(cook, stage, rows, row, CHANNEL_SELECT)
               : rows->sites[row].host;
}

#endif

/* A scope is a plan with the stages that dress it. A stage is the manual or the random part of a rule, compiled to a
 * source and a list of operations. Once the stages are prepared nothing here changes, so windows may be cooked in any
 * order and on any thread. */
#ifndef STREW_LIB_SCOPE_SCOPE_H
#define STREW_LIB_SCOPE_SCOPE_H

#include "geometry/spine/spine.h"
#include "lib/scope/site.h"

#include <float.h>

/* What can take a row out, in the order in which it comes. The clauses of `where` are the first steps. */
typedef enum {
    STEP_CLAUSES = 24,
    STEP_AVOID = STEP_CLAUSES,
    STEP_NEAR,
    STEP_MASK,
    STEP_CLUMP,
    STEP_BARE,    /* the filters of a floor that is cut leave nothing of it */
    STEP_COVERED, /* nor do earlier layers, of one that has no filters */
    STEP_UNDERGROUND,
    STEP_ENCLOSED, /* in another host */
    STEP_DENSITY,
    STEP_CHANCE,
    STEP_DEMAND,    /* `at`, `every`, `count` or `budget` took others */
    STEP_OBJECTION, /* to a pin */
    STEP_SHORT_RUN, /* too little of its wall is free */
    STEP_MAP,
    STEP_FOOTPRINT,
    STEP_LAYER,
    STEP_BERTH, /* no stretch of its wall is free */
    STEP_SEATS, /* it is in a row of tables, and would leave no room for its seats */
    STEP_REST,  /* the surface does not hold it up, or leaves it no room */
    STEP_OVERLAP,
    STEP_CROWD, /* too near another of its own rule */
    STEP_WAY,
    STEP_BROKEN_RUN, /* a rigid piece of its run is left out */
    STEP_FROZEN,
    STEP_PIN, /* it is in the way of one */
    STEP_COUNT
} Step;

/* What a source says of its sites. Operations ask these, and never which source it is. */
enum {
    SITES_TILE = 1 << 0,           /* they cover the ground, so structure must leave none of them out */
    SITES_ARE_CELLS = 1 << 1,      /* of the square grid, or parts of them */
    SITES_ARE_UNDERFOOT = 1 << 2,  /* the agent walks on their structure */
    SITES_ARE_STACKED = 1 << 3,    /* several may be over one another in one cell */
    SITES_HAVE_ARMS = 1 << 4,      /* a piece is turned to match their open sides */
    SITES_ARE_SIDES = 1 << 5,      /* of which only one rule's structure gets each */
    SITES_ARE_OPEN = 1 << 6,       /* the agent must get through them */
    SITES_ARE_JOINTS = 1 << 7,     /* where sides meet */
    SITES_ARE_SQUARE = 1 << 8,     /* their frames turn only by quarters */
    SITES_MAY_TILT = 1 << 9,       /* they have the frames of their hosts */
    SITES_HAVE_SLOTS = 1 << 10,    /* some scale or mirror what goes on them */
    SITES_ARE_LOOSE = 1 << 11,     /* each seed may put them elsewhere, so they share no layer */
    SITES_ARRIVE = 1 << 12,        /* a higher density adds more, and they are ranked by their arrival */
    SITES_ARE_HOSTED = 1 << 13,    /* they come from the placements of earlier stages */
    SITES_ARE_FACES = 1 << 14,     /* of wall pieces */
    SITES_ARE_GATES = 1 << 15,     /* the way starts or ends there, and what stands there may cover that */
    SITES_CLIMB = 1 << 16,         /* the agent goes up what stands there */
    SITES_ARE_PLANNED = 1 << 17,   /* the plan has said what goes there */
    SITES_ARE_ON_FLOORS = 1 << 18, /* none is higher than the floor of the top tier */
    SITES_FURNISH_ROOMS = 1 << 19, /* a prefab offers them beside its own parts */
    SITES_FOLLOW_WALLS = 1 << 20,  /* they depend on which walls there are, or on how high those go */
    SITES_ARE_FILTERED = 1 << 21,  /* the source has applied `where`, which decides where its runs end */
    SITES_ARE_LAID = 1 << 22,      /* each is a run or a column, which becomes pieces */
    SITES_ARE_ON_MESHES = 1 << 23, /* anywhere on their hosts, and at any height over one another */
    SITES_ARE_FURNITURE = 1 << 24, /* a piece is put there by its bounds, and not by its pivot */
    SITES_LINE_WALLS = 1 << 25,    /* their pieces are laid on what is free before the walls of a room */
    SITES_BEND = 1 << 26,          /* some have curves, along which what goes there is bent */
    SITES_ARE_ON_BENDS = 1 << 27,  /* some of their hosts are bent, and carry what goes there along */
    SITES_ARE_CUT = 1 << 28        /* the filters decide which part of each is covered, and not which are taken */
};

/* A stage needs another's placements as far as `reach` from its own sites. */
typedef struct {
    int stage;
    double reach;
    bool as_obstacle; /* only as far up as its `highest` */
} Need;

/* Which sites that pass a stage's filters are taken. */
typedef enum {
    SELECT_IN_WINDOWS, /* by chance, and by its demands */
    SELECT_ALL,        /* while `every` counts them */
    SELECT_IN_SOURCE   /* its source has only those left */
} Selection;

/* The parts of a stage's list of operations. The pins go through the last alone, in the middle of the one before. */
typedef enum { PHASE_FIND_PINS, PHASE_FILTER, PHASE_SELECT, PHASE_PLACE, PHASE_FINISH, PHASE_PLACE_PINS } Phase;

typedef struct {
    Phase phase;
    const struct Operation *operation;
} Instruction;

/* What meeting the demands of a room together has found. It only changes what is tried first. */
typedef struct {
    Table turns;    /* a select key, to its place in the order from 1; or to 0 for none */
    Table sliding;  /* the groups whose pieces may slide along the faces that they are on */
    double density; /* at which all of those sites have arrived */
} Advice;

struct Points;

typedef struct Stage {
    const Rule *rule;
    int index;
    bool manual;
    bool places_start;               /* the player begins on what it places */
    const struct Stage *manual_part; /* of the same rule, whose sites the random part leaves alone */
    uint64_t hash;                   /* of the rule's name */
    uint64_t channels[CHANNEL_COUNT];
    const Shape *shape, *terrain; /* or NULL */

    const struct SiteSource *source;
    SiteType type;   /* of its sites, for keys and messages */
    unsigned traits; /* of its sites */
    ARRAY(const Instruction *) operations;

    /* Set by its source. */
    Bounds bounds;      /* holds every anchor */
    double density;     /* sites for each square metre that they are on, roughly */
    double coverage;    /* such square metres for each of the ground, roughly */
    double site_area;   /* that each stands for, where `density` is a chance for each */
    double area;        /* that sites arrive on, once a demand needs to know */
    double host_area;   /* if not 0, each host gets the points of this area in place of its own */
    double overhang;    /* from an anchor, how far triangles may go past `reach` */
    double longest_run; /* where it lines walls */
    void *state;
    SpineSpans spans; /* of the sites of a path that bends them */
    /* NULL if its placements show their entities. Otherwise, given a final row and a copy of its entity, it gives that
     * copy a name and a mesh in `arena`, or returns false if the row shows the entity as it is. It may run on any
     * thread.
     */
    bool (*make_mesh)(Arena *arena, struct Points *points, int row, LevelEntity *entity);
    /* May be NULL. The same, but with no triangles. Those are then made later, if anybody will read them, from no more
     * of the row than its site, key, pick and transform. */
    bool (*name_mesh)(Arena *arena, struct Points *points, int row, LevelEntity *entity);
    struct Roofs *roofs; /* the form of each, if they are pitched */
    double made_area;    /* of one such mesh, roughly; 0 if it is that of its entity */
    const int *plain;    /* for each entity, a flatter one that stands in at inner corners, or -1; or NULL */

    /* Set by linking it to the others. */
    ARRAY(Need) needs;
    struct {
        bool is_obstacle;                /* a later stage keeps clear of it */
        bool yields_layer, claims_layer; /* an earlier stage, or a later one, competes for its sites */
        bool feeds;                      /* another stage reads its placements */
        bool minds_goals;                /* it or an earlier stage places what the agent must reach */
    } links;
    double reach;        /* from an anchor to the farthest point of what goes there */
    double host_reach;   /* the part of that which lies in its hosts */
    double conflict;     /* the farthest apart that two of its own can compete for space, or 0 */
    double pin_conflict; /* the same where one of the two is a pin */
    double room_reach;   /* across the polygons that it may put furniture in; 0 if there are none */
    double halo;         /* how far its operations reach, added up */
    double depth;        /* halos and reaches, added along its needs */
    double highest;      /* no claim of its own or of a later stage is above this */

    /* Set by its demands. */
    Selection selection;
    bool has_chosen;      /* only the sites in `chosen` are taken */
    Table chosen;         /* a select key, to 0 or an index into `limits` plus one */
    Table chosen_cells;   /* for furniture: holds the cell of each of those, mixed */
    ARRAY(double) limits; /* the most that a site's entity may cost */
    bool proven;          /* a trial has shown that every chosen site has its space */
    Table settled;        /* the keys of those that have found their own places, to an index into `offsets` */
    ARRAY(Vector) offsets;
    Advice advice;
    bool is_confined; /* for a moment it is only cooked in one room, so it needs no halo */
    int mendings;     /* how often rooms have been rearranged for it */

    /* Set by the proof: the keys of the rows that must give way, or for pins their complements, each with its WayFault.
     */
    Table left_out;

    /* Set once all stages are ready, for the ground that the cook delivers: a key, to the entity made for it. */
    Table made;

    struct {
        bool apply;           /* it has the edit operation */
        bool rerolled;        /* some of its draws are */
        bool frozen;          /* somewhere */
        bool pinned;          /* it has pins, */
        bool pinned_anywhere; /* and some of them do not say where */
        bool only_pins;       /* for a moment, it places nothing else */
    } edits;
} Stage;

/* How high the wall rules have raised a building. */
typedef struct {
    double top;  /* above its ground */
    int storeys; /* of its tallest stack */
} Building;

typedef struct Scope {
    Arena *arena; /* only while the stages are prepared */
    const Ruleset *ruleset;
    const Plan *plan;
    int64_t seed;
    ARRAY(Stage) stages;         /* in the order in which they compete */
    Integers overrides;          /* those that replace wall pieces */
    ARRAY(LevelEntity) entities; /* the ruleset's, then the meshes that have been made */
    Table made_names;            /* to those */

    Building *buildings; /* by the plan's blocks; NULL until one is raised */
    struct Walls *walls; /* NULL until a stage needs them */
    Table trims;         /* a corner's id, to what its cap takes from each run, in tenths of a millimetre */
    struct Lanes *lanes; /* NULL on a square grid */
    double floor_height; /* of the usual floor of a grid, above its tier */
    double standing_height, ceiling_height; /* likewise: of what furniture stands on, and hangs from */
    struct Body *bodies;                    /* by entity; NULL until the stages are prepared */
    bool has_wall_rules;                    /* for the sides of the layout; otherwise the plan's own walls stand in */
    Integers polygon_rooms;                 /* the blocks of the polygons that are furnished */
    double widest_polygon_room;
    bool *open_ground; /* by cell; NULL if nothing blocks on any */

    ARRAY(const struct Mesh *) meshes; /* those that points stand on */
    Table mesh_indices;

    struct EditIndex *edit_index;      /* NULL without edits */
    struct Reservations *reservations; /* NULL if no pin needs any */
    bool is_reserving;                 /* it is only cooked to find them */
} Scope;

static inline const Entity *scope_entity(const Scope *scope, int entity) {
    return &scope->ruleset->entities[entity];
}

/* `block` may be -1. */
static inline Building scope_building(const Scope *scope, int block) {
    return block >= 0 && scope->buildings ? scope->buildings[block] : (Building){0, 0};
}

/* Whether its sites have any of these traits. */
static inline bool stage_has(const Stage *stage, unsigned traits) {
    return stage->traits & traits;
}

/* Sites for each square metre of the ground, roughly. */
static inline double stage_ground_density(const Stage *stage) {
    return stage->density * stage->coverage;
}

/* For a source: a piece may end this far from its anchor before the rule scales it. */
static inline void stage_allow_for(Stage *stage, double distance) {
    for (int axis = 0; axis < 3; axis++) {
        Range scale = stage->rule->variation.scale.axes[axis];
        stage->overhang = max_of(stage->overhang, distance * max_of(fabs(scale.min), fabs(scale.max)));
    }
}

/* From an anchor to the farthest triangle of what goes there, along X or Z. */
static inline double stage_extent(const Stage *stage) {
    return stage->reach + stage->overhang + 0.01;
}

/* Whether some ranges have only this one value. */
static inline bool all_are(const Range *ranges, int count, double value) {
    for (int i = 0; i < count; i++)
        if (ranges[i].min != value || ranges[i].max != value)
            return false;
    return true;
}

static inline bool variation_turns(const Variation *variation) {
    return !all_are(&variation->yaw, 1, 0) || !all_are(variation->rotate, 3, 0);
}

static inline bool variation_poses(const Variation *variation) {
    return variation_turns(variation) || !all_are(variation->offset, 3, 0) || !all_are(variation->scale.axes, 3, 1);
}

/* Whether a formula may scale a placement to nothing. */
static inline bool variation_may_vanish(const Variation *variation) {
    bool may = false;
    for (int axis = 0; axis < 3; axis++)
        may |= variation->scale.axes[axis].min < FLT_MIN && variation->scale.axes[axis].max > -FLT_MIN;
    return may;
}

/* Whether its sites are square to the grid, and nothing is turned on them or moved by hand. */
static inline bool stage_stays_square(const Stage *stage) {
    return stage_has(stage, SITES_ARE_SQUARE) && !stage->edits.pinned && !variation_turns(&stage->rule->variation);
}

static inline bool stage_lays(const Stage *stage) {
    return stage_has(stage, SITES_ARE_LAID);
}

static inline bool stage_takes_sides(const Stage *stage) {
    return stage->rule->is_wall && stage_has(stage, SITES_ARE_SIDES);
}

static inline uint64_t stage_key(const Stage *stage, uint64_t site_id) {
    return hash_join(stage->hash, site_id);
}

/* An id for a site that stays whatever else the ruleset has. */
static inline uint64_t site_id(const Scope *scope, Address address, SiteType type) {
    if (address.kind != ADDRESS_SHAPE)
        return address_hash(address, site_salt(type));
    uint64_t name = hash_name(scope->ruleset->shape_names[address.x]);
    const Shape *shape = &scope->plan->shapes[address.x];
    if (address.z >= 0 && address.z < shape->point_count) {
        name = hash_join(name, shape->point_ids[address.z]);
        address.z = -1;
    }
    address.x = 0;
    return hash_join(name, address_hash(address, site_salt(type)));
}

/* The id of a site's group, or 0 if it is in none. */
uint64_t strewi_group_of(const Scope *scope, const Site *site, Group group);

/* Whether a reference may turn out to be an entity. */
bool strewi_in_family(const Scope *scope, Reference reference, const Entity *entity);

/* The id of the group that a site counts in for its stage's demand, or 0 if it is in none. */
static inline uint64_t stage_group_id(const Scope *scope, const Stage *stage, const Site *site) {
    return stage->rule->per ? strewi_group_of(scope, site, (Group)stage->rule->per) : 1;
}

/* How far a piece of this width may slide along a wall from its site. */
static inline double slide_limit(const Scope *scope, double width) {
    return width / 2 + scope->ruleset->agent.radius + scope->ruleset->grid.cell / 4;
}

/* Whether its pieces find their own offsets from their sites. */
static inline bool stage_is_fitted(const Stage *stage) {
    return stage_has(stage, SITES_ARE_FURNITURE) || stage->advice.sliding.count;
}

bool strewi_is_host(const Scope *scope, const Rule *rule, const Rule *other);

/* Whether the sites of a later stage and of an earlier one hold only one of their entities. */
bool strewi_share_layer(const Stage *later, const Stage *earlier);

/* A bit for each tier on which a rule lays walls along the outline of the caves. */
uint64_t strewi_walled_cave_tiers(const Scope *scope);

/* Whether they are layers of one shape, so that the later is cut away where the earlier lies. */
bool strewi_share_ground(const Stage *later, const Stage *earlier);

#endif

/* Rules: filter sites, select among them, choose an entity and vary its transform. */
#ifndef STREW_REGISTRY_RULES_RULE_H
#define STREW_REGISTRY_RULES_RULE_H

#include "registry/rules/choice.h"
#include "registry/rules/filter.h"

typedef enum { MODE_MANUAL, MODE_RANDOM, MODE_BOTH } Mode;

typedef enum {
    GROUP_NONE,
    GROUP_CELL,
    GROUP_ROOM,
    GROUP_RUN,
    GROUP_COLUMN,
    GROUP_STOREY,
    GROUP_BLOCK,
    GROUP_LEVEL,
    GROUP_HOST
} Group;
extern const char *const strewi_group_names[];

/* What a draw decides. Each data name has a channel of its own, from CHANNEL_DATA on. */
typedef enum {
    CHANNEL_SELECT,
    CHANNEL_VARIANT,
    CHANNEL_OFFSET,
    CHANNEL_YAW,
    CHANNEL_ROTATE,
    CHANNEL_SCALE,
    CHANNEL_MATERIAL,
    CHANNEL_HEIGHT,
    CHANNEL_LET,
    CHANNEL_DATA
} Channel;
enum { CHANNEL_COUNT = CHANNEL_DATA + 32 };
extern const char *const strewi_channel_names[];

typedef struct {
    const Json *json;
    double density;
    Range radius;
} Clump;

typedef struct {
    double distance;
    bool by_size;
} Spacing;

typedef enum { JOIN_DEFAULT, JOIN_OPEN, JOIN_WHERE } Join;
typedef enum { FOLLOW_DEFAULT, FOLLOW_LEVEL, FOLLOW_STEPPED, FOLLOW_SLOPED } Follow;
typedef enum {
    ROADSIDE_BOTH,
    ROADSIDE_LEFT,
    ROADSIDE_RIGHT,
    ROADSIDE_ALTERNATE,
    ROADSIDE_CENTER,
    ROADSIDE_FRONT,
    ROADSIDE_BACK
} Roadside;

typedef enum { AGAINST_WALL, AGAINST_CORNER, AGAINST_CEILING, AGAINST_NOTHING } Against;

/* Who made the rule, and so where its sites come from. */
typedef enum {
    ORIGIN_WRITTEN,
    ORIGIN_CAPS,
    ORIGIN_DOORS,
    ORIGIN_KEYS,
    ORIGIN_ROOMS,
    ORIGIN_SOCKET_DOORS,
    ORIGIN_PLUGS
} Origin;

typedef struct Rule {
    Variation variation; /* its `json` is the rule's */
    int on;              /* a SiteType */
    bool enabled;
    int shape, terrain; /* -1 for none */

    Lets lets;
    Filter where;
    Proximities avoid, near;
    Integers masks;
    Clump clump;
    bool exposed;

    Addresses at;
    double chance, budget, density;
    Range count;
    Spacing spacing;
    int every[2]; /* one in so many, and which */
    int mode, per, priority;
    int same[CHANNEL_COUNT]; /* Groups */
    int64_t seed, seeds[CHANNEL_COUNT];

    Choice place;
    Patterns pattern, stack;
    Range height, storeys;
    Range pitch, overhang, gable; /* the last is a chance */
    int fit;
    Reference filler;
    bool symmetric, distinct, true_widths, bend;
    int against;
    Range hang;
    int join, divide[2], spread, follow, side;
    double rise, align, step, setback, clearance;

    /* Derived. */
    const char *name;
    int name_index; /* a lock's doors and keys share one, as do a wall rule and its storeys' caps */
    Origin origin;
    int source; /* the lock or wall rule that it comes from */
    bool has_chance, has_count, has_budget, has_height, has_storeys, has_terrain, has_side, has_clearance;
    bool has_align, has_pitch;
    ARRAY(Reference) bases; /* all that it names */
    bool *places;           /* by entity: what it can turn out to place */
    bool *holds;            /* the same, with their parts */
    uint64_t layer;
    bool blocking, marks_zones, has_parts, replaces;
    bool is_wall;          /* it places upright structure */
    bool blocks;           /* what it places must find free space, and leave the ways open */
    bool goes_on_top;      /* of those of its hosts that are plain blocks, as it would be inside them */
    bool has_footprints;   /* some entity of it takes several cells */
    bool has_gaps;         /* some piece of it has an opening */
    bool may_shear;        /* something is turned within what it places */
    bool minds_neighbours; /* a piece is drawn to suit those beside it */
    bool draws_along_path; /* it does so on a path, in the pipeline; plots are drawn as they are packed */
    double keeps_clear;    /* the deepest `keep_clear` of what it holds */
    double seating;        /* how far from its pieces the blocking things that go round them reach */
    int sides;             /* of its wall pieces */
    RuleFormulas formulas;
    Box bounds;        /* of one piece in the site's frame, under every draw */
    uint32_t own_data; /* a bit for each data name that it or its entities draw */
    uint32_t data;     /* with those that it inherits */
    struct {
        bool *holds, blocking, has_parts;
        RuleFormulas formulas;
    } unedited;          /* before hand edits bring in other entities */
    double edited_reach; /* from a site to the farthest point of what an edit puts there */
    Integers edits;      /* those of its name */
    Integers hosts;      /* the rules whose placements or faces are its sites */
} Rule;

static inline bool rule_lays(const Rule *rule) {
    return rule->pattern.count || rule->stack.count;
}

/* Its pieces are bent up and down with the ground, as well as round their line. */
static inline bool rule_shears(const Rule *rule) {
    return rule->bend && (rule->follow == FOLLOW_SLOPED || (rule->follow == FOLLOW_DEFAULT && !rule->stack.count));
}

static inline bool rule_selects_at_random(const Rule *rule) {
    return rule->chance < 1 || rule->has_count || rule->has_budget || rule->density > 0 ||
           rule->formulas.filters_at_random;
}

static inline bool rule_backs_onto_walls(const Rule *rule) {
    return rule->on == SITE_AGAINST && rule->against <= AGAINST_CORNER;
}

/* Its points are random. */
static inline bool rule_scatters(const Rule *rule) {
    return rule->on == SITE_AREA || rule->on == SITE_SURFACE;
}

/* All that it measures to: `avoid`, then `near`, then what its formulas name. */
static inline int rule_proximity_count(const Rule *rule) {
    return rule->avoid.count + rule->near.count + rule->formulas.measured.count;
}

static inline const Proximity *rule_proximity(const Rule *rule, int index) {
    const int near = index - rule->avoid.count, measured = near - rule->near.count;
    return near < 0       ? &rule->avoid.items[index]
           : measured < 0 ? &rule->near.items[near]
                          : &rule->formulas.measured.items[measured];
}

/* Whether its `where` or a formula reads a fact. */
static inline bool rule_reads(const Rule *rule, Fact fact) {
    return strewi_filter_find(&rule->where, fact) || strewi_filter_find(&rule->formulas.facts, fact);
}

static inline bool rule_moves_sideways(const Rule *rule) {
    const Range *offset = rule->variation.offset;
    return offset[0].min != 0 || offset[0].max != 0 || offset[2].min != 0 || offset[2].max != 0;
}

/* `spacing` alone packs an area as tightly as it can. */
static inline bool rule_packs(const Rule *rule) {
    return rule->on == SITE_AREA && rule->spacing.distance > 0 && rule->density <= 0 && !rule->has_count &&
           !rule->has_budget;
}

/* Its pieces are meshes that are made to the outlines of its shape, or of the grid's buildings. */
static inline bool rule_makes_slabs(const Rule *rule) {
    return rule->has_pitch || (rule->shape >= 0 && (rule->on == SITE_FLOOR || rule->on == SITE_BLOCK));
}

/* Whether it has the filters that cut the floor of a terrain or a path. */
static inline bool rule_has_stencil(const Rule *rule) {
    return rule->where.count || rule->avoid.count || rule->near.count || rule->masks.count;
}

static inline Location rule_location(const Rule *rule, const char *field) {
    return strewi_location_of(rule->variation.json, field);
}

extern const Schema strewi_rule_schema;

struct Entity;
struct Ruleset;
/* Whether an entity that the rule places stops the agent whatever its kind, as a room, a plug or a piece of a wall
 * does. */
bool strewi_rule_makes_solid(const Rule *rule, const struct Entity *entity);

/* Reads a written rule and adds it to the ruleset, with any rule that it implies. */
void strewi_rule_read(Reader *reader, const Json *json);
/* Adds a rule whose sites the plan gives. The caller adds its `bases` before another rule is added. */
Rule *strewi_rule_imply(Reader *reader, const char *name, const Json *json, Origin origin, int source);
/* filter.c: marks, by entity, all that a reference names. */
void strewi_family_mark(Reader *reader, Reference reference, bool *set);
/* Whether one of a rule's proximities measures to placements of another. */
bool strewi_measures_to(const struct Ruleset *ruleset, const Rule *rule, const Proximity *proximity, const Rule *other);
/* Finds the shape, rule or entity of a proximity's name. Returns false after an error. */
bool strewi_proximity_find(Reader *reader, Proximity *proximity);
/* Settles which of the two it is, once every rule has been read. Returns false after an error. */
bool strewi_proximity_link(Reader *reader, Proximity *proximity);
/* Reports fields that do not go together. */
void strewi_rule_check(Reader *reader, const Rule *rule);
/* The same for what only shows once a rule's entities are known. */
void strewi_rule_check_linked(Reader *reader, const Rule *rule);
/* Reports fields of a linked, written rule that nothing would read. */
void strewi_rule_check_effects(Reader *reader, const Rule *rule);
/* Works out what each rule can place and which rules it stands on. Reports cycles. */
void strewi_rules_link(Reader *reader);
/* Works out again what follows from the hand edits, once linked rules have been given others. */
void strewi_rules_link_edits(Reader *reader);

#endif

/* A ruleset, read and validated. A cook trusts it and never changes it. */
#ifndef STREW_REGISTRY_RULESET_H
#define STREW_REGISTRY_RULESET_H

#include "kit/kit.h"
#include "registry/document.h"
#include "registry/edits/edits.h"
#include "registry/entities/entity.h"
#include "registry/layout.h"
#include "registry/lock.h"
#include "registry/rules/rule.h"
#include "registry/shape.h"

enum { MAX_CELLS = 64000000, MAX_TIERS = 64, MAX_ZONES = 64, MAX_RULES = 4096, MAX_ENTITIES = 32000 };

/* The rule in whose name a layout places prefabs, their doors and their plugs. */
#define LAYOUT_RULE_NAME "layout"

typedef struct {
    const Json *json;
    double cell, height;
} Grid;

typedef struct {
    const Json *json;
    double radius, height;
    double step;  /* the highest thing that it walks over */
    double slope; /* the steepest ground that it walks on, in degrees */
} Agent;

/* Whether the agent fits an entity's own gap, once that is scaled in width. */
static inline bool agent_fits_gap(const Agent *agent, const Entity *entity, double scale) {
    return entity->gap[0] * scale >= 2 * agent->radius && (entity->gap[1] <= 0 || entity->gap[1] >= agent->height);
}

/* Entities, shapes, locks and data names are sorted by name. */
typedef struct Ruleset {
    const Json *json;
    Arena *arena;          /* which holds it; NULL for a copy that has changes of its own */
    const char *loaded_in; /* the current folder at that time */
    int version;
    int64_t seed;
    Grid grid;
    Agent agent;
    double tile; /* the width of one, in metres */

    Entity *entities;
    int entity_count;
    Integers zones; /* their entities, by bit */
    bool has_layout;
    const LayoutType *layout_type;
    const Layout *layout;
    Shape *shapes;
    const char **shape_names;
    int shape_count;
    struct DerivedShapes *derived;   /* how those that come from others are made */
    ARRAY(ReadProperty) properties;  /* of the shapes' features, as far as rules read them */
    int terrain_count, last_terrain; /* among the shapes */
    int streets_shape, blocks_shape; /* empty until the layout makes them; -1 if it makes none */
    ARRAY(LockDemand) locks;
    ARRAY(Rule) rules;
    bool furnishes;         /* some piece finds its own place, so the demands of each room are met together */
    const Json *edits_path; /* as written, or NULL */
    Edits edits;
    Names data_names;
    int lock_datum; /* the index of "lock" among them, or -1 */
    Kit *kit;
    Names inputs; /* every file that it was read from */
    Namespace entity_namespace, rule_namespace, shape_namespace;
} Ruleset;

extern const Schema strewi_ruleset_schema;

/* Reports every error that it can find, and then returns NULL. `layouts` ends with NULL. */
Ruleset *strewi_ruleset_load(Arena *arena, Diagnostics *diagnostics, const DocumentRequest *request,
                             const LayoutType *const *layouts);

/* A reader for what names a loaded ruleset's entities, rules and shapes. It has no document, and no ruleset to fill. */
Reader strewi_ruleset_reader(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset);
/* A copy that has these entries of an edit file in place of its own, or none for NULL. It shares all else. Returns NULL
 * after an error. */
Ruleset *strewi_ruleset_with_edits(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const Json *entries);

/* The index of a shape that has one of `types`, a mask of ShapeTypes; or -1 after an error. */
int strewi_shape_require(Reader *reader, const char *name, Location location, unsigned types);

/* The same for a shape that a layout is made from, which must be the same for every seed. */
int strewi_fixed_shape_require(Reader *reader, const char *name, Location location, unsigned types);

/* What its relative paths start at now: "" unless the program has changed its current folder since it was loaded. */
const char *strewi_ruleset_base(Arena *arena, const Ruleset *ruleset);
/* Its `inputs`, from that base. */
Names strewi_ruleset_inputs(Arena *arena, const Ruleset *ruleset);

/* Whether an entity must have its space to itself where a rule places it. All that is against a wall must, so that a
 * picture is hung clear of a wardrobe. */
static inline bool rule_blocks_with(const Rule *rule, const Entity *entity) {
    return entity->level.blocking || rule_backs_onto_walls(rule);
}

/* It is the floor of a terrain or a path, which its filters cut. */
static inline bool rule_is_cut(const Ruleset *ruleset, const Rule *rule) {
    return rule->on == SITE_FLOOR && rule->shape >= 0 &&
           (ruleset->shapes[rule->shape].type == SHAPE_TERRAIN || ruleset->shapes[rule->shape].type == SHAPE_PATH);
}

/* The index of the ruleset's terrain if it has exactly one, else -1. */
static inline int only_terrain(const Ruleset *ruleset) {
    return ruleset->terrain_count == 1 ? ruleset->last_terrain : -1;
}

/* The name of a built-in kind, or NULL past the last. `preset` gets its fields as JSON, without braces. */
const char *strewi_built_in_kind(int index, const char **preset);

/* A `const Json *` string, for strewi_document_path. */
extern const FieldType strewi_path_type;

#endif

/* Entities: everything that a ruleset registers. A kind is only a preset, so nothing outside here looks at it. */
#ifndef STREW_REGISTRY_ENTITIES_ENTITY_H
#define STREW_REGISTRY_ENTITIES_ENTITY_H

#include "level/level.h"
#include "registry/address.h"
#include "registry/entities/prefab.h"
#include "registry/rules/choice.h"

/* Brings a mesh file into the standard pose: scale, then rotation, then translation. */
typedef struct {
    const Json *json;
    const Json *pivot;
    int front;
    Vector rotate;
    Scale scale;
    bool changes;
    Vector translation, factors;
    Quaternion rotation;
} Import;

typedef enum { PART_LEFT, PART_RIGHT, PART_FRONT, PART_BACK, PART_TOP, PART_SIDE_COUNT } PartSide;

typedef struct {
    Variation variation;
    Reference place;
    double chance;
    int side; /* a PartSide, if it is written. Linking adds it to the variation */
    double setback;
    const char *name;
    uint64_t slot; /* tells it from the composite's other parts in keys and draws */
} Part;

enum { LARGEST_FOOTPRINT = 256 };

/* The cells that a room, a trap or a large tile takes. */
typedef struct {
    int width, depth, tiers; /* all 0 if it has none */
    uint8_t *cells;          /* 1 where it is; x runs fastest, then z, then the tier */
} Footprint;
extern const FieldType strewi_footprint_type;

static inline bool footprint_has(const Footprint *footprint, int x, int z, int tier) {
    return x >= 0 && x < footprint->width && z >= 0 && z < footprint->depth && tier >= 0 && tier < footprint->tiers &&
           footprint->cells[(tier * footprint->depth + z) * footprint->width + x];
}

typedef struct {
    const Json *json;
    MaterialOverride changes;
    const Json *texture;
} WrittenMaterial;

typedef struct {
    const Json *json, *mesh, *nodes;
    double share, distance; /* 0 if not given */
    int model;              /* the kit's index for `mesh` */
} WrittenLod;
typedef ARRAY(WrittenLod) WrittenLods;

/* The layer of floors, ceilings, walls and caps; and that of doors. Others are hashes of their names. */
enum { LAYER_NONE = 0, LAYER_STRUCTURE = 1, LAYER_DOOR = 2 };

#define LEAST_HOLLOW 0.05

typedef struct Entity {
    const Json *json;  /* with its kind and its file's defaults merged in */
    LevelEntity level; /* what a cooked level says about it */
    const Json *mesh;
    Import import;
    WrittenLods lods;
    ARRAY(WrittenMaterial) materials;
    int open; /* a mask of sides in the standard pose, or -1 */
    Pool variants;
    ARRAY(Part) parts;
    Footprint cells;
    uint64_t layer;
    bool passable, reachable, greybox, is_start, is_zone, is_light;
    double cost, spacing;
    double keep_clear[2]; /* its depth, and the height from which; the second is 0 if it is not written */
    Data data;

    int sides;     /* wall */
    double gap[2]; /* width and height */
    Reference instead;
    Pool beside;
    int treads;  /* stair */
    double trim; /* cap */
    Range angles;
    double height; /* storey */
    Patterns pattern, party, cap_pattern;
    Choice cap;
    bool ceiling, enabled;
    const char *type; /* room or light */
    int steps;        /* zone */
    WrittenPrefab prefab;
    double hollow; /* room: the share of its cells that a cave leaves open; 0 if it is no cave */

    /* Derived. */
    Vector fallback_size; /* its kind's, for a greybox */
    bool has_kind;
    bool always_draws;  /* it is nothing but its variants */
    bool appears;       /* it is a placement of the level, beside any parts */
    int zone;           /* its bit in a cell's zones, or -1 */
    Patterns alone[2];  /* <A> and <A*>, if a stack has it in place of a storey */
    double widest_trim; /* of a storey's caps */
    double widest_gap;  /* its own, or one that a part may have */
    double family_gap;  /* the same, variants included */
    Box mesh_bounds;    /* in the standard pose, with the hulls of a prop; empty if it has no mesh */
    Box bounds;         /* in the standard pose, parts included */
    Box closing_bounds; /* of what closes an opening: no decor, and nothing above the agent; a pool has its variants' */
    Box family_bounds;  /* the same, variants included */
} Entity;

extern const Schema strewi_entity_schema;
extern const FieldType strewi_nodes_type; /* const Json *, a list */

/* Whether naming it draws one of its variants. `varies` is for a name with a star. */
static inline bool entity_draws(const Entity *entity, bool varies) {
    return (varies || entity->always_draws) && entity->variants.count;
}

static inline bool entity_is_storey(const Entity *entity) {
    return entity->pattern.count || choice_given(&entity->cap);
}

/* A blocking greybox with a flat top. */
static inline bool entity_is_plain_block(const Entity *entity) {
    return entity->level.blocking && !entity->layer && entity->level.surface && !entity->treads &&
           entity->gap[0] <= 0 && !entity->parts.count;
}

/* Whether a shape's floor or roof can be made of it. */
static inline bool entity_can_be_slab(const Entity *entity) {
    return !entity->mesh && !entity->always_draws;
}

/* Fills the ruleset's entities from the reader's names, loading their meshes. `kinds` may be NULL. */
void strewi_entities_read(Reader *reader, const Json *kinds);
/* Works out what follows from other entities: sizes, bounds and greyboxes. Reports cycles. */
void strewi_entities_link(Reader *reader);
/* Reports fields of linked entities that do nothing. */
void strewi_entities_check(Reader *reader);
/* Gives every pattern read so far its widths. */
void strewi_patterns_link(Reader *reader);

/* The entity as written over its user-defined kinds, its file's defaults and its built-in kind. Sets `kind`,
 * `has_kind` and `fallback_size` in `entity`. */
const Json *strewi_entity_merge(Reader *reader, const Json *kinds, const Json *written, Entity *entity);

/* Among an entity's `parts`, this stands for those of its kind. */
#define INHERITED_PARTS "..."
/* An entity's or a kind's fields with the parts of `under` in place of that. With NULL, it is only left out. */
Json strewi_parts_spliced(Reader *reader, const Json *layer, const Json *under);

/* A box of this size with its pivot at bottom centre; with a gap, a frame round it; with treads, a flight of steps. */
const Surface *strewi_greybox(Arena *arena, Vector size, const double gap[2], int treads);

/* The bounds of `box` under every draw of a variation. */
Box strewi_variation_bounds(const Variation *variation, Box box);

#endif

/* What every layout has. Each type of layout hands the registry a table for the rest. */
#ifndef STREW_REGISTRY_LAYOUT_H
#define STREW_REGISTRY_LAYOUT_H

#include "base/hash.h"
#include "registry/address.h"
#include "registry/rules/choice.h"

/* A cell, or a room or a node to be in. */
typedef struct {
    bool given;     /* as one of those */
    bool is_random; /* only the entry may be */
    bool is_node;
    int node;
    WrittenAddress cell;
    Reference room;
} Landmark;

/* One building's own height. */
typedef struct {
    const Json *json; /* its key is a cell of the building, or the building's letter on the map */
    Range height, storeys;
    bool is_cell;
    Address cell;
} WrittenBuilding;

/* Two neighbours in a chain of a flow's "links". */
typedef struct {
    int nodes[2]; /* it leaves the first from its last room, and enters the second at its first */
    Location location;
    bool is_secret;
    bool may_be_absent; /* on some seeds, by the chance of a node */
} WrittenLink;

/* A written link, named from one of its ends: "a-b". */
typedef struct {
    int link;
    bool is_reversed; /* `a` is the link's second node */
} LinkName;

/* The start of every layout's settings. */
typedef struct {
    const Json *json;
    const char *type;
    int64_t seed;
    Landmark entry, exit;
    int lot[2];
    bool outside;
    double flatten, grade;
    ARRAY(WrittenBuilding) buildings;
    /* A layout's `check` lists here what its plan may place by itself, beside rooms. */
    ARRAY(Reference) doors, plugs;
    Names marker_types;      /* of those rooms; a type may come many times */
    ARRAY(Reference) rooms;  /* every room that it may have */
    Integers rooms_by_steps; /* the entities of those that it lays at a distance from the entry */
    Integers turned_rooms;   /* the entities of those that are no prefabs, and that it turns */
    uint64_t map_hash;       /* of what it took from a file; 0 if it read none */
    /* Only a flow has these. */
    Namespace nodes;
    bool *optional_nodes; /* for each node, whether it has no room on some seeds */
    ARRAY(WrittenLink) links;
    Table link_indices; /* by link_hash */
} Layout;

/* The same from either end. */
static inline uint64_t link_hash(int node, int other) {
    return node < other ? hash_pair(0, node, other) : hash_pair(0, other, node);
}

/* Finds the link that "a-b" names, in either order; nodes' names may hold hyphens. Returns false after an error. */
bool strewi_link_require(Reader *reader, const char *text, Location location, LinkName *name);
/* The index of a node, or -1 after an error. */
int strewi_node_require(Reader *reader, const char *name, Location location);

struct Plan;

typedef struct LayoutType {
    const char *name, *help;
    const Schema *schema; /* based on strewi_layout_schema */
    /* Runs once the fields are read without error. Reports what they cannot say alone, and derives what it likes. */
    void (*check)(Reader *reader, Layout *layout);
    /* Fills the plan's cells and rooms. Returns false after an error. */
    bool (*build)(struct Plan *plan, const Layout *layout);
    /* May be NULL. Runs once locks and loops have settled which sides are open. */
    bool (*finish)(struct Plan *plan, const Layout *layout);
    bool has_streets; /* its cells are junctions, with streets and blocks between them */
    /* May be NULL, else ends with it. For each of these fields that is not written, the ruleset gets an empty room of
     * that type, named as by IMPLIED_ROOM_FORMAT. */
    const char *const *implied_rooms;
} LayoutType;

#define IMPLIED_ROOM_FORMAT "%s_module"

extern const Schema strewi_layout_schema;

/* An entry of "rooms". */
typedef struct {
    const Json *json; /* its key is the entity's name */
    Range count, steps;
    Addresses at;
    int entity; /* set by strewi_room_demand_link */
} RoomDemand;
extern const Schema strewi_room_demand_schema;
/* Finds the entity and adds it to the layout's rooms. Returns false after an error. */
bool strewi_room_demand_link(Reader *reader, Layout *layout, RoomDemand *demand);

/* Reports a field if it is written. `reason` follows "does nothing". */
void strewi_refuse_field(Reader *reader, const Json *object, const char *field, const char *reason);
/* The same for the fields of buildings, in a layout that has no solid cell. */
void strewi_refuse_buildings(Reader *reader, const Layout *layout);
/* The same for a field that a room itself has, beside the layout. A kit in another file may serve other layouts too. */
void strewi_refuse_room_field(Reader *reader, const Layout *layout, int room, const char *field, const char *reason);

/* The type that "layout" names, or NULL; it reports nothing. */
const LayoutType *strewi_layout_type(const LayoutType *const *types, const Json *json);
/* Reads "layout" into the ruleset. `types` ends with NULL. */
void strewi_layout_read(Reader *reader, const LayoutType *const *types, const Json *json);

#endif

/* The entries of "locks". */
#ifndef STREW_REGISTRY_LOCK_H
#define STREW_REGISTRY_LOCK_H

#include "registry/layout.h"
#include "registry/rules/filter.h"

/* A side, or a link of a flow. */
typedef struct {
    WrittenAddress side;   /* its location serves both */
    const char *link_text; /* NULL for a side */
    LinkName link;
} WrittenDoor;
typedef ARRAY(WrittenDoor) WrittenDoors;

/* A cell, or a node of a flow. */
typedef struct {
    WrittenAddress cell; /* its location serves both */
    bool is_node;
    int node;
} WrittenKey;

/* A lock placed by hand. What is not written is drawn. */
typedef struct {
    const Json *json;
    WrittenDoors doors;
    WrittenKey key;
} ManualLock;

typedef struct {
    const Json *json; /* its key is the name */
    Reference door, key;
    Range count;
    Filter where, key_where;
    ARRAY(ManualLock) at;
    bool optional; /* also if it is secret */
    bool consumed, shortcut, secret;
    int64_t seed;
    int door_rule, key_rule; /* the rules that place them; -1 for no keys */
} LockDemand;

static inline bool lock_has_key(const LockDemand *lock) {
    return !lock->shortcut && !lock->secret;
}

static inline bool key_is_written(const ManualLock *manual) {
    return manual->key.cell.location.source;
}

/* Of its first door, if it has one. */
static inline Location manual_lock_location(const ManualLock *manual) {
    return manual->doors.count ? manual->doors.items[0].side.location : manual->json->location;
}

extern const Schema strewi_lock_schema;

/* Reads one entry, adding it and the rules that it implies to the ruleset. */
void strewi_lock_read(Reader *reader, const Json *json);
/* Once all are read: gives each secret link that no lock names to the secret lock that has no "at". */
void strewi_locks_take_secret_links(Reader *reader);
/* Whether the place of some door is left to a draw. Shortcuts do not count. */
bool strewi_lock_draws_doors(const LockDemand *lock);

#endif

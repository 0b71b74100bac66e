/* The entries of "locks". */
#ifndef STREW_REGISTRY_LOCK_H
#define STREW_REGISTRY_LOCK_H

#include "registry/rules/choice.h"
#include "registry/rules/filter.h"

/* A lock placed by hand. What is not written is drawn. */
typedef struct {
    const Json *json;
    WrittenAddress door, key;
} ManualLock;

typedef struct {
    const Json *json; /* its key is the name */
    Reference door, key;
    Range count;
    Filter where, key_where;
    ARRAY(ManualLock) at;
    bool optional, consumed, shortcut;
    int64_t seed;
    int door_rule, key_rule; /* the rules that place them; -1 for no keys */
} LockDemand;

extern const Schema strewi_lock_schema;

/* Reads one entry, adding it and the rules that it implies to the ruleset. */
void strewi_lock_read(Reader *reader, const Json *json);

#endif

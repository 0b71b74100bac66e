#include "registry/ruleset.h"

#define AT(member) offsetof(ManualLock, member)
static const Field manual_fields[] = {
    {"door", &strewi_side_type, AT(door), .help = "The side that the door stands on. A bare value means this."},
    {"key", &strewi_cell_type, AT(key), .help = "The cell that the key lies in."},
};
#undef AT
static const Schema manual_schema = {"manual lock", sizeof(ManualLock), FIELDS(manual_fields), .shorthand = "door"};

#define AT(member) offsetof(LockDemand, member)
static const Field lock_fields[] = {
    {"door", &strewi_reference_type, AT(door), .help = "What bars the way: a door, a raised bridge, a cracked wall.",
     .required = true},
    {"key", &strewi_reference_type, AT(key), .help = "What opens it: a key, a lever, a hammer."},
    {"count", &strewi_whole_range_type, AT(count),
     .help = "Random locks, beside any `at`. By default 1 if there is no `at`.", .max = 1e5},
    {"where", &strewi_filter_type, AT(where), .help = "A random door has a cell that passes this on one side.",
     .detail = &strewi_filter_schema},
    {"key_where", &strewi_filter_type, AT(key_where), .help = "A random key's cell passes this.",
     .detail = &strewi_filter_schema},
    {"at", &strewi_list_type, AT(at), .help = "Locks placed by hand.", .detail = &manual_schema},
    {"optional", &strewi_boolean_type, AT(optional),
     .help = "The doors close side branches, which the exit does not need."},
    {"consumed", &strewi_boolean_type, AT(consumed),
     .help = "Any of these keys opens any of these doors, and is used up."},
    {"shortcut", &strewi_boolean_type, AT(shortcut),
     .help = "New ways back through a wall, with no key, that open from the far side only."},
    {"seed", &strewi_seed_type, AT(seed), .help = "Re-rolls these locks."},
};
const Schema strewi_lock_schema = {"lock", sizeof(LockDemand), FIELDS(lock_fields), .base = NULL};

static int imply_rule(Reader *reader, const LockDemand *lock, Origin origin, Reference base) {
    Rule *rule = strewi_rule_imply(reader, lock->json->key, lock->json, origin, reader->ruleset->locks.count);
    PUSH(reader->arena, rule->bases, base);
    rule->seed = lock->seed;
    rule->own_data = 1U << reader->ruleset->lock_datum;
    return reader->ruleset->rules.count - 1;
}

static void check_lock(Reader *reader, const LockDemand *lock) {
    static const char *const keyed[] = {"key", "key_where", "consumed", "optional"};
    if (!reader->ruleset->has_layout)
        strewi_error(reader->diagnostics, lock->json->key_location,
                     "there is nowhere for a lock without a \"layout\"; add one");
    if (!lock->shortcut && !lock->key.given)
        strewi_error(reader->diagnostics, lock->json->key_location, "this lock needs \"key\": an entity's name");
    for (int i = 0; i < COUNT_OF(keyed) && lock->shortcut; i++)
        if (strewi_written(lock->json, keyed[i]))
            strewi_error(reader->diagnostics, strewi_location_of(lock->json, keyed[i]),
                         "\"%s\" does nothing in a shortcut, which has no key and is never needed", keyed[i]);
    for (int i = 0; i < lock->at.count && lock->shortcut; i++)
        if (lock->at.items[i].key.location.source || !lock->at.items[i].door.location.source)
            strewi_error(reader->diagnostics, lock->at.items[i].json->location, "a shortcut has a door and no key");
    bool draws_door = strewi_written(lock->json, "count") || !lock->at.count, draws_key = draws_door || lock->shortcut;
    for (int i = 0; i < lock->at.count; i++) {
        draws_door |= !lock->at.items[i].door.location.source;
        draws_key |= !lock->at.items[i].key.location.source;
    }
    if (!draws_door)
        strewi_refuse_field(reader, lock->json, "where", "when \"at\" places every door");
    if (!draws_key)
        strewi_refuse_field(reader, lock->json, "key_where", "when \"at\" places every key");
    strewi_filter_check(reader, &lock->where, SITE_FLOOR);
    strewi_filter_check(reader, &lock->key_where, SITE_FLOOR);
}

void strewi_lock_read(Reader *reader, const Json *json) {
    int errors = reader->diagnostics->error_count;
    LockDemand lock;
    strewi_read_object(reader, &strewi_lock_schema, json, &lock);
    if (errors == reader->diagnostics->error_count)
        check_lock(reader, &lock);
    if (errors != reader->diagnostics->error_count || reader->ruleset->lock_datum < 0)
        return;
    if (!strewi_written(json, "count") && !strewi_written(json, "at"))
        lock.count = (Range){1, 1};
    lock.door_rule = imply_rule(reader, &lock, ORIGIN_DOORS, lock.door);
    lock.key_rule = lock.shortcut ? -1 : imply_rule(reader, &lock, ORIGIN_KEYS, lock.key);
    PUSH(reader->arena, reader->ruleset->locks, lock);
}

#include "registry/ruleset.h"

/* Only a flow has names for its places, and no address lacks a comma. */
static bool is_name(const Reader *reader, const Json *json) {
    const Layout *layout = reader->ruleset->layout;
    return layout && layout->nodes.count && json->type == JSON_STRING && !strchr(json->text, ',');
}

static bool read_doors(Reader *reader, const Field *field, const Json *json, void *value) {
    if (!item_count(json))
        return strewi_reject(reader, field, json);
    Field side_field = *field;
    side_field.type = &strewi_side_type;
    for (int i = 0; i < item_count(json); i++) {
        const Json *item = item_at(json, i);
        WrittenDoor door = {.side.location = item->location, .link_text = is_name(reader, item) ? item->text : NULL};
        if (door.link_text ? !strewi_link_require(reader, item->text, item->location, &door.link)
                           : !strewi_side_type.read(reader, &side_field, item, &door.side))
            return false;
        PUSH(reader->arena, *(WrittenDoors *)value, door);
    }
    return true;
}
static const FieldType doors_type = {"a side, as in \"3,4/N\"; a link, as in \"gate-boss\"; or a list of them",
                                     SCHEMA_SEVERAL(SCHEMA_TYPE("string")), read_doors};

static bool read_key(Reader *reader, const Field *field, const Json *json, void *value) {
    WrittenKey *key = value;
    Field cell_field = *field;
    cell_field.type = &strewi_cell_type;
    if (!is_name(reader, json))
        return strewi_cell_type.read(reader, &cell_field, json, &key->cell);
    const int node = strewi_node_require(reader, json->text, json->location);
    if (node < 0)
        return false;
    if (reader->ruleset->layout->optional_nodes[node])
        return strewi_error(reader->diagnostics, json->location,
                            "node \"%s\" is left out on some seeds, so it cannot hold a key; name another", json->text);
    *key = (WrittenKey){{.location = json->location}, true, node};
    return true;
}
static const FieldType key_type = {"a cell, as in \"3,4\", or a node", SCHEMA_TYPE("string"), read_key};

#define AT(member) offsetof(ManualLock, member)
static const Field manual_fields[] = {
    {"door", &doors_type, AT(doors),
     .help = "Where the door stands, or all the doors that its key opens. A bare value means this."},
    {"key", &key_type, AT(key), .help = "Where the key lies."},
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
     .help = "Ways back, with no key, that open from the far side only. One at \"a-b\" opens from `b`."},
    {"secret", &strewi_boolean_type, AT(secret),
     .help = "Doors with no key, which the exit does not need. With no `at`, they stand in a flow's secret links."},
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

static void check_links(Reader *reader, const LockDemand *lock, const ManualLock *manual) {
    int absent = 0;
    for (int i = 0; i < manual->doors.count; i++) {
        const WrittenDoor *door = &manual->doors.items[i];
        const WrittenLink *link = door->link_text ? &reader->ruleset->layout->links.items[door->link.link] : NULL;
        if (link && link->is_secret && !lock->secret)
            strewi_error(reader->diagnostics, door->side.location,
                         "link \"%s\" is secret, so only a lock with \"secret\": true may stand in it",
                         door->link_text);
        absent += link && link->may_be_absent;
    }
    if (absent && absent == manual->doors.count && lock_has_key(lock) && !lock->optional)
        strewi_error(
            reader->diagnostics, manual_lock_location(manual),
            "link \"%s\" is left out on some seeds, so the exit cannot need it; name another, or mark the lock "
            "\"optional\"",
            manual->doors.items[0].link_text);
}

static void check_keyless(Reader *reader, const LockDemand *lock) {
    static const char *const keyed[] = {"key", "key_where", "consumed", "optional"};
    const char *noun = lock->shortcut ? "shortcut" : "secret door";
    if (lock->shortcut && lock->secret)
        strewi_error(reader->diagnostics, strewi_location_of(lock->json, "secret"),
                     "a secret door opens from either side, and a shortcut from one; keep one of the two");
    for (int i = 0; i < COUNT_OF(keyed); i++)
        if (strewi_written(lock->json, keyed[i]))
            strewi_error(reader->diagnostics, strewi_location_of(lock->json, keyed[i]),
                         "\"%s\" does nothing in a %s, which has no key and is never needed", keyed[i], noun);
    for (int i = 0; i < lock->at.count; i++)
        if (key_is_written(&lock->at.items[i]) || !lock->at.items[i].doors.count)
            strewi_error(reader->diagnostics, lock->at.items[i].json->location, "a %s has a door and no key", noun);
}

static void check_lock(Reader *reader, const LockDemand *lock) {
    if (!reader->ruleset->has_layout)
        strewi_error(reader->diagnostics, lock->json->key_location,
                     "there is nowhere for a lock without a \"layout\"; add one");
    if (!lock_has_key(lock))
        check_keyless(reader, lock);
    else if (!lock->key.given)
        strewi_error(reader->diagnostics, lock->json->key_location, "this lock needs \"key\": an entity's name");
    bool draws_door = strewi_written(lock->json, "count") || !lock->at.count,
         draws_key = draws_door || !lock_has_key(lock);
    for (int i = 0; i < lock->at.count; i++) {
        draws_door |= !lock->at.items[i].doors.count;
        draws_key |= !key_is_written(&lock->at.items[i]);
        check_links(reader, lock, &lock->at.items[i]);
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
    lock.optional |= lock.secret;
    if (!strewi_written(json, "count") && !strewi_written(json, "at"))
        lock.count = (Range){1, 1};
    lock.door_rule = imply_rule(reader, &lock, ORIGIN_DOORS, lock.door);
    lock.key_rule = !lock_has_key(&lock) ? -1 : imply_rule(reader, &lock, ORIGIN_KEYS, lock.key);
    PUSH(reader->arena, reader->ruleset->locks, lock);
}

static void take_secret_link(Reader *reader, LockDemand *lock, int index) {
    const Layout *layout = reader->ruleset->layout;
    const WrittenLink *link = &layout->links.items[index];
    const char *text = strewi_format(reader->arena, "%s-%s", layout->nodes.items[link->nodes[0]]->key,
                                     layout->nodes.items[link->nodes[1]]->key);
    if (!lock) {
        strewi_error(reader->diagnostics, link->location,
                     "link \"%s\" is secret, and no door hides it; add to \"locks\" an entry such as \"hidden\": "
                     "{\"door\": \"bookcase\", \"secret\": true}",
                     text);
        return;
    }
    if (!lock->at.count && !strewi_written(lock->json, "count")) {
        lock->count = (Range){0, 0};
        strewi_refuse_field(reader, lock->json, "where", "when the secret links place every door");
    }
    ManualLock manual = {.json = lock->json};
    PUSH(reader->arena, manual.doors, (WrittenDoor){{.location = link->location}, text, {index, false}});
    PUSH(reader->arena, lock->at, manual);
}

void strewi_locks_take_secret_links(Reader *reader) {
    Ruleset *ruleset = reader->ruleset;
    if (!ruleset->layout || !ruleset->layout->links.count)
        return;
    bool *is_named = ALLOCATE(reader->arena, bool, ruleset->layout->links.count);
    LockDemand *taker = NULL;
    for (int i = 0; i < ruleset->locks.count; i++) {
        LockDemand *lock = &ruleset->locks.items[i];
        taker = !taker && lock->secret && !strewi_written(lock->json, "at") ? lock : taker;
        for (int j = 0; j < lock->at.count; j++)
            for (int k = 0; k < lock->at.items[j].doors.count; k++) {
                const WrittenDoor *door = &lock->at.items[j].doors.items[k];
                is_named[door->link.link] |= door->link_text != NULL;
            }
    }
    for (int i = 0; i < ruleset->layout->links.count; i++)
        if (ruleset->layout->links.items[i].is_secret && !is_named[i])
            take_secret_link(reader, taker, i);
}

bool strewi_lock_draws_doors(const LockDemand *lock) {
    bool draws = lock->count.max > 0;
    for (int i = 0; i < lock->at.count; i++)
        draws |= !lock->at.items[i].doors.count;
    return draws && !lock->shortcut;
}

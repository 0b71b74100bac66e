/* The bytes, with numbers least significant first:
 *
 *     "SP" and a version    3
 *     the ruleset's hash    4
 *     the geometry's hash   4
 *     the level's hash      8
 *     the seed              8
 *     each move        3 or 4    x, z, 4 times the offer's index plus the side and the MOVE_ bits, and any tier
 *     a hash of all that    4
 *
 * Version 1, which players' saves hold, has 8 bytes of the ruleset's hash and none of the geometry's. */
#include "lib/blob/blob.h"

#include "base/files/file.h"
#include "lib/blob/geometry_hash.h"

enum { FIRST_VERSION = 1, BLOB_VERSION = 2 };
enum { RULESET_AT = 3, GEOMETRY_AT = 7, LEVEL_AT = 11, SEED_AT = 19, MOVES_AT = 27, MOVE_SIZE = 3, CHECK_SIZE = 4 };

/* A move goes up for the side 0 and down for 1; a byte for its tier follows. */
enum { MOVE_IS_VERTICAL = 64, MOVE_HAS_TIER = 128 };

/* Where files lie differs from machine to machine. */
static uint64_t hash_text(const Json *json) {
    const char *key = json->key ? json->key : "";
    return strewi_same_word(key, "folder")
               ? 0
               : hash_name(strewi_same_word(key, "mesh") ? strewi_path_name(json->text) : json->text);
}

static uint64_t hash_json(const Json *json, const char *const *ignored) {
    uint64_t hash = json->type == JSON_STRING ? hash_text(json) : 0;
    if (json->type == JSON_NUMBER || json->type == JSON_BOOLEAN) {
        double number = json->number + 0.0; /* which is never -0 */
        memcpy(&hash, &number, sizeof hash);
    }
    for (int i = 0; i < json->count; i++) {
        const Json *item = &json->items[i];
        if (json->type == JSON_ARRAY)
            hash = hash_join(hash, hash_json(item, NULL));
        else if (!ignored || strewi_find_word(ignored, item->key) < 0)
            hash += hash_join(hash_name(item->key), hash_json(item, NULL));
    }
    return hash_join(hash, json->type);
}

/* Comments, spacing, the order of fields and the seed do not count. Params count where they are used, and hand edits
 * do. */
static uint64_t hash_ruleset(const Ruleset *ruleset) {
    static const char *const ignored[] = {"seed", "params", "include", "$schema", NULL};
    const Json *edits = ruleset->edits.entries;
    return hash_json(ruleset->json, ignored) + (edits && edits->count ? hash_json(edits, NULL) : 0);
}

static void put_whole(uint8_t *bytes, uint64_t value, int size) {
    for (int i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static uint64_t whole_at(const uint8_t *bytes, int size) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

size_t strewi_blob_size(const Blob *blob) {
    size_t size = MOVES_AT + CHECK_SIZE;
    for (int i = 0; i < blob->moves.count; i++)
        size += blob->moves.items[i].door.address.tier ? MOVE_SIZE + 1 : MOVE_SIZE;
    return size;
}

void strewi_blob_write(uint8_t *bytes, const Ruleset *ruleset, const Blob *blob) {
    memcpy(bytes, (const uint8_t[RULESET_AT]){'S', 'P', BLOB_VERSION}, RULESET_AT);
    put_whole(bytes + RULESET_AT, hash_ruleset(ruleset), 4);
    put_whole(bytes + GEOMETRY_AT, strewi_geometry_hash(ruleset), 4);
    put_whole(bytes + LEVEL_AT, blob->level_hash, 8);
    put_whole(bytes + SEED_AT, (uint64_t)blob->seed, 8);
    uint8_t *end = bytes + MOVES_AT;
    for (int i = 0; i < blob->moves.count; i++) {
        Address door = blob->moves.items[i].door.address;
        *end++ = (uint8_t)door.x;
        *end++ = (uint8_t)door.z;
        *end++ = (uint8_t)(blob->moves.items[i].take * 4 + (door.side & 3) + (door.side >= UP ? MOVE_IS_VERTICAL : 0) +
                           (door.tier ? MOVE_HAS_TIER : 0));
        if (door.tier)
            *end++ = door.tier;
    }
    put_whole(end, strewi_hash_bytes(bytes, (size_t)(end - bytes)), CHECK_SIZE);
}

static size_t move_size(const uint8_t *move) {
    return move[2] & MOVE_HAS_TIER ? MOVE_SIZE + 1 : MOVE_SIZE;
}

static bool holds_whole_moves(const uint8_t *bytes, size_t end) {
    size_t at = MOVES_AT;
    while (at + MOVE_SIZE <= end)
        at += move_size(bytes + at);
    return at == end;
}

static Move read_move(const uint8_t *move) {
    Cell place = {move[0], move[1], move[2] & MOVE_HAS_TIER ? move[MOVE_SIZE] : 0};
    int way = move[2] & MOVE_IS_VERTICAL ? UP + (move[2] & 1) : move[2] & 3;
    return (Move){.door = {address_of_side(place, way)}, .take = move[2] / 4 % MAX_OFFERS};
}

bool strewi_blob_read(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const uint8_t *bytes, size_t size,
                      Blob *blob) {
    if (!bytes || size < RULESET_AT || memcmp(bytes, "SP", 2) != 0)
        return strewi_error(diagnostics, NOWHERE, "these bytes are not a plan blob");
    if (bytes[2] < FIRST_VERSION || bytes[2] > BLOB_VERSION)
        return strewi_error(
            diagnostics, NOWHERE,
            "the plan blob has version %d, and this Strew reads up to %d; use the same Strew at both ends", bytes[2],
            BLOB_VERSION);
    size_t end = size - CHECK_SIZE;
    if (size < MOVES_AT + CHECK_SIZE || !holds_whole_moves(bytes, end) ||
        whole_at(bytes + end, CHECK_SIZE) != (uint32_t)strewi_hash_bytes(bytes, end))
        return strewi_error(diagnostics, NOWHERE, "the plan blob is damaged or cut short; send or save it again");
    bool has_geometry = bytes[2] != FIRST_VERSION;
    if (whole_at(bytes + RULESET_AT, has_geometry ? 4 : 8) !=
        (hash_ruleset(ruleset) & (has_geometry ? UINT32_MAX : UINT64_MAX)))
        return strewi_error(diagnostics, NOWHERE,
                            "the plan blob was made from another ruleset; load the same one, with the same overrides");
    *blob = (Blob){(int64_t)whole_at(bytes + SEED_AT, 8), .level_hash = whole_at(bytes + LEVEL_AT, 8)};
    blob->geometry_differs =
        has_geometry && whole_at(bytes + GEOMETRY_AT, 4) != (uint32_t)strewi_geometry_hash(ruleset);
    for (const uint8_t *move = bytes + MOVES_AT; move < bytes + end; move += move_size(move))
        PUSH(arena, blob->moves, read_move(move));
    return true;
}

/* Drafts and plan blobs, through the public interface. */
#include "strew.h"
#include "tests/support/cooking.h"
#include "tests/test.h"

#include <stdio.h>

#define MANOR STREW_SOURCE_FOLDER "/examples/manor.jsonc"
#define CAMP STREW_SOURCE_FOLDER "/examples/camp.jsonc"

enum { MAX_OBJECTS = 1024, LARGEST_BLOB = 256 };

static StrewRuleset *load(const char *path, const char *set) {
    StrewRuleset *ruleset = strew_load_file(path, &(StrewLoadOptions){&set, set != NULL}, NULL);
    assert_non_null(ruleset);
    return ruleset;
}

/* What a game would have spawned. */
typedef struct {
    uint64_t key;
    int entity;
    float transform[7];
} Object;

typedef struct {
    Object objects[MAX_OBJECTS];
    int count;
} World;

static Object object_of(const StrewLevel *level, int batch_index, int index) {
    StrewBatch batch = strew_batch(level, batch_index);
    Object object = {batch.keys[index], batch.entity, {0}};
    memcpy(object.transform, batch.translations + 3 * index, 3 * sizeof(float));
    memcpy(object.transform + 3, batch.rotations + 4 * index, 4 * sizeof(float));
    return object;
}

static Object *find(World *world, uint64_t key) {
    for (int i = 0; i < world->count; i++)
        if (world->objects[i].key == key)
            return &world->objects[i];
    return NULL;
}

/* Applies the draft's changes, after which the world must be its level. */
static void follow(World *world, const StrewDraft *draft) {
    StrewChanges changes = strew_draft_changes(draft);
    const StrewLevel *level = strew_draft_level(draft);
    for (int i = 0; i < changes.removed_count; i++) {
        Object *object = find(world, changes.removed[i]);
        assert_non_null(object);
        *object = world->objects[--world->count];
    }
    for (int i = 0; i < changes.added_count; i++) {
        assert_true(!find(world, changes.added[i].key) && world->count < MAX_OBJECTS);
        world->objects[world->count++] = object_of(level, changes.added[i].batch, changes.added[i].index);
    }
    assert_int_equal(world->count, strew_placement_count(level));
    for (int batch = 0; batch < strew_batch_count(level); batch++)
        for (int i = 0; i < strew_batch(level, batch).count; i++) {
            Object expected = object_of(level, batch, i), *object = find(world, expected.key);
            assert_non_null(object);
            assert_int_equal(object->entity, expected.entity);
            for (int j = 0; j < 7; j++)
                assert_near(object->transform[j], expected.transform[j], 1e-5);
        }
}

/* Makes some move, and writes it as a ruleset would. Returns false if there is none. */
static bool move(StrewDraft *draft, int salt, char *text, size_t size) {
    StrewDraftState state = strew_draft_state(draft);
    StrewOffer offers[STREW_MOST_OFFERS];
    for (int i = 0, doors = state.width * state.depth * 4; i < doors; i++) {
        int door = (i + salt * 37) % doors, x = door / 4 % state.width, z = door / 4 / state.width;
        int count = strew_draft_offers(draft, x, z, 1 << door % 4, offers);
        if (!count)
            continue;
        StrewOffer offer = offers[salt % count];
        assert_true(strew_draft_move(draft, x, z, 1 << door % 4, salt % count, NULL));
        assert_int_equal(strew_draft_door(draft, x, z, 1 << door % 4), STREW_DOOR_OPEN);
        assert_true(
            snprintf(text, size, "{\"door\":\"%d,%d/%c\",\"room\":\"%s\"},", x, z, "NESW"[door % 4], offer.room) > 0);
        x += (door % 4 == 1) - (door % 4 == 3);
        z += (door % 4 == 2) - (door % 4 == 0);
        assert_string_equal(strew_draft_room(draft, x, z), offer.room);
        for (int side = 1; side <= STREW_WEST; side *= 2)
            assert_int_equal(strew_draft_door(draft, x, z, side) != STREW_DOOR_NONE, (offer.doors & side) != 0);
        return true;
    }
    return false;
}

static void changes_blobs_and_written_moves_all_give_the_played_level(void **state) {
    (void)state;
    StrewRuleset *ruleset = load(MANOR, NULL), *elsewhere = load(MANOR, "seed=99");
    for (int seed = 0; seed < 20; seed++) {
        StrewCookOptions options = {.has_seed = true, .seed = seed, .threads = 1};
        StrewDraft *draft = strew_draft_start(ruleset, &options, NULL);
        assert_non_null(draft);
        World world = {0};
        char set[4096] = "layout.moves=[";
        follow(&world, draft);
        for (int salt = seed; move(draft, salt, set + strlen(set), sizeof set - 1 - strlen(set)); salt++) {
            assert_between(strew_draft_changes(draft).added_count, 1, 30);
            follow(&world, draft);
            uint8_t blob[LARGEST_BLOB];
            size_t size = strew_level_blob(strew_draft_level(draft), blob, sizeof blob);
            assert_int_equal(size, 31 + 3 * strew_draft_state(draft).move_count);
            /* A late joiner takes over the game. */
            if (salt % 5 == 0) {
                strew_draft_free(draft);
                draft = strew_draft_resume(elsewhere, blob, size, NULL, NULL);
                assert_non_null(draft);
                assert_int_equal(strew_draft_changes(draft).added_count, world.count);
            }
        }
        assert_int_not_equal(strew_draft_state(draft).outcome, STREW_STILL_OPEN);
        set[strlen(set)] = ']';
        Cooked replayed = cook_file(MANOR, set, &options);
        assert_int_equal(strew_level_hash(replayed.level), strew_level_hash(strew_draft_level(draft)));
        assert_string_equal(replayed.messages, "");
        cooked_free(&replayed);
        strew_draft_free(draft);
    }
    strew_ruleset_free(ruleset);
    strew_ruleset_free(elsewhere);
}

static void assert_said(StrewDiagnostics *diagnostics, const char *part) {
    assert_contains(strew_diagnostic(diagnostics, 0).message, part);
    strew_diagnostics_clear(diagnostics);
}

static void a_wrong_move_changes_nothing(void **state) {
    (void)state;
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    StrewRuleset *ruleset = load(MANOR, "layout.moves=[\"2,8/W\"]"), *camp = load(CAMP, NULL);
    StrewDraft *draft = strew_draft_start(ruleset, NULL, diagnostics);
    assert_non_null(draft);
    uint64_t hash = strew_level_hash(strew_draft_level(draft));
    assert_false(strew_draft_move(draft, 2, 8, STREW_WEST, 0, diagnostics));
    assert_said(diagnostics, "move 2 cannot open door 2,8/W: it is open already");
    assert_false(strew_draft_move(draft, 2, 8, STREW_NORTH, -1, diagnostics));
    assert_said(diagnostics, "it offers only");
    assert_false(strew_draft_move(draft, 2, 8, 3, 0, diagnostics));
    assert_said(diagnostics, "3 is not a side");
    assert_false(strew_draft_move(draft, -7, 1000, STREW_NORTH, 0, diagnostics));
    assert_said(diagnostics, "there is no room");
    assert_int_equal(strew_level_hash(strew_draft_level(draft)), hash);
    assert_int_equal(strew_draft_state(draft).move_count, 1);
    assert_int_equal(strew_level_blob(strew_draft_level(draft), NULL, 0), 31);
    assert_null(strew_draft_start(camp, NULL, diagnostics));
    assert_said(diagnostics, "only a layout of the type \"draft\"");
    strew_draft_free(draft);
    strew_ruleset_free(ruleset);
    strew_ruleset_free(camp);
    strew_diagnostics_free(diagnostics);
}

#define WALK(cell)                                                                                                     \
    "'layout':{'type':'walk'},'rules':{'all':{'on':'floor','place':'slab'}},'entities':{'slab':{}},"                   \
    "'grid':{'cell':" cell "}"

static void a_blob_needs_the_same_ruleset_and_every_byte(void **state) {
    (void)state;
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    Cooked host = cook_text(-12345678901, "{'strew':1," WALK("4") "}"),
           respelt =
               cook_text(0, "// Saved elsewhere.\r\n{'params':{'size':4.0}," WALK("'$size'") ",'strew':1,'seed':3}"),
           other = cook_text(0, "{'strew':1," WALK("5") "}");
    uint8_t blob[LARGEST_BLOB] = {0};
    size_t size = strew_level_blob(host.level, blob, 30);
    assert_true(size == 31 && blob[0] == 0);
    strew_level_blob(host.level, blob, size);
    StrewLevel *joined = strew_cook_blob(respelt.ruleset, blob, size, NULL, diagnostics);
    assert_non_null(joined);
    assert_int_equal(strew_level_hash(joined), strew_level_hash(host.level));
    assert_int_equal(strew_batch_count(joined), strew_batch_count(host.level));
    assert_null(strew_cook_blob(other.ruleset, blob, size, NULL, diagnostics));
    assert_said(diagnostics, "made from another ruleset");
    for (size_t i = 0; i < size; i++) {
        assert_null(strew_cook_blob(host.ruleset, blob, i, NULL, diagnostics));
        blob[i] ^= 16;
        assert_null(strew_cook_blob(host.ruleset, blob, size, NULL, diagnostics));
        blob[i] ^= 16;
        assert_said(diagnostics, "plan blob");
    }
    strew_level_free(joined);
    cooked_free(&host);
    cooked_free(&respelt);
    cooked_free(&other);
    strew_diagnostics_free(diagnostics);
}

static StrewRuleset *load_with_mesh_of_height(int height) {
    FILE *file = fopen(STREW_SCRATCH_FOLDER "/blob.gltf", "w");
    assert_non_null(file);
    assert_true(fprintf(file,
                        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0,\"translation\":[0,%d,0]}],"
                        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
                        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
                        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"byteLength\":36,\"uri\":"
                        "\"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}",
                        height) > 0);
    assert_int_equal(fclose(file), 0);
    return load(CAMP,
                "entities.bed={\"mesh\":\"" STREW_SCRATCH_FOLDER "/blob.gltf\",\"import\":{\"pivot\":\"bottom\"}}");
}

static void a_blob_notices_a_kit_that_moves_things(void **state) {
    (void)state;
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    StrewRuleset *first = load_with_mesh_of_height(0), *second = load_with_mesh_of_height(1);
    StrewLevel *level = strew_cook(first, NULL, NULL);
    assert_non_null(level);
    uint8_t blob[LARGEST_BLOB];
    assert_null(strew_cook_blob(second, blob, strew_level_blob(level, blob, sizeof blob), NULL, diagnostics));
    assert_said(diagnostics, "gives another level here");
    strew_level_free(level);
    strew_ruleset_free(first);
    strew_ruleset_free(second);
    strew_diagnostics_free(diagnostics);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_blobs_and_written_moves_all_give_the_played_level),
        cmocka_unit_test(a_wrong_move_changes_nothing),
        cmocka_unit_test(a_blob_needs_the_same_ruleset_and_every_byte),
        cmocka_unit_test(a_blob_notices_a_kit_that_moves_things),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/hash.h"
#include "exporters/gltf/entity_mesh.h"
#include "exporters/names.h"
#include "tests/kit_fixture.h"

#define AWKWARD "=a \"b\", \xd0\xb6\\\n"

static LevelEntity entity_of(const char *name, const char *fields) {
    return (LevelEntity){.name = name, .kind = "prop", .model = must_load(save_gltf("piece.gltf", fields), NULL)};
}

/* Placement i has the key `first` + i and stands at (1 + i, 2, 3), with the turn and scale of the published vectors. */
static Chunk chunk_of(int entity, int first, int count) {
    Chunk chunk = {.rule = "rule", .entity = entity, .material = -1, .count = count};
    chunk.keys = ALLOCATE(arena, uint64_t, count);
    chunk.translations = ALLOCATE(arena, float, count * 3);
    chunk.rotations = ALLOCATE(arena, float, count * 4);
    chunk.scales = ALLOCATE(arena, float, count * 3);
    for (int i = 0; i < count; i++) {
        chunk.keys[i] = 0x8000000000000000U + (uint64_t)(first + i);
        memcpy(chunk.translations + i * 3, (float[]){(float)(1 + i), 2, 3}, 12);
        memcpy(chunk.rotations + i * 4, (float[]){0.18257419F, 0.36514837F, 0.54772256F, 0.73029674F}, 16);
        memcpy(chunk.scales + i * 3, (float[]){1, 2, 3}, 12);
    }
    return chunk;
}

static const char *read_text(const char *name) {
    return must_read(test_path(name), NULL);
}

static Export export_of(const char *name, ExportOptions options, const Level *level) {
    Outputs *outputs = ALLOCATE(arena, Outputs, 1);
    *outputs = (Outputs){.arena = arena, .diagnostics = &diagnostics, .inputs = inputs};
    return (Export){.arena = arena,
                    .diagnostics = &diagnostics,
                    .outputs = outputs,
                    .path = test_path(name),
                    .level = level,
                    .kit = kit,
                    .options = options};
}

/* The file's text, or NULL if the format refused. */
static const char *write_level(const char *name, ExportOptions options, const Level *level, const Chunk *chunks,
                               int count) {
    const Format *format = strewi_format_for(arena, &diagnostics, name);
    assert_non_null(format);
    Export export = export_of(name, options, level);
    void *state = format->begin(&export);
    for (int i = 0; state && i < count; i++)
        if (!format->chunk(state, &chunks[i]))
            return NULL;
    return state && format->end(state) && strewi_outputs_commit(export.outputs) ? read_text(name) : NULL;
}

static const char *write_one(const char *name, ExportOptions options, LevelEntity entity) {
    Chunk chunk = chunk_of(0, 0, 1);
    return write_level(name, options, &(Level){.entities = &entity, .entity_count = 1}, &chunk, 1);
}

static const char *last_message(void) {
    assert_true(diagnostics.count > 0);
    return diagnostics.items[diagnostics.count - 1].message;
}

static void picks_a_format_in_any_letter_case(void **state) {
    (void)state;
    assert_ptr_equal(strewi_format_for(arena, &diagnostics, "a.b/Level.USDA"), &strewi_usd_format);
    assert_null(strewi_format_for(arena, &diagnostics, "level.glb/fbx"));
    assert_contains(last_message(), ".tscn");
}

static void plain_names_are_safe_distinct_and_stable(void **state) {
    (void)state;
    static const char *const pieces[] = {"a", "A", "_", "-", "1", "/", "..", "con", "COM", " ", "\xd0\xb6"};
    enum { COUNT = 400 };
    const char *names[COUNT];
    for (int i = 0; i < COUNT; i++) {
        names[i] = "";
        for (uint64_t bits = hash_join(1, (uint64_t)i), length = bits % 4; length > 0; length--)
            names[i] =
                strewi_format(arena, "%s%s", names[i], pieces[index_of(bits = hash_mix(bits), COUNT_OF(pieces))]);
    }
    const char **plain = strewi_plain_names(arena, names, COUNT);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(strspn(plain[i], "aAconCOMnmebdf_0123456789"), strlen(plain[i]));
        assert_null(strchr("_0123456789", plain[i][0]));
        assert_null(strstr(plain[i], "__"));
        assert_false(strewi_same_word(plain[i], "con") || strewi_same_word(plain[i], "com1"));
        for (int j = 0; j < i; j++)
            assert_false(strewi_same_word(plain[i], plain[j]));
    }
    const char **few = strewi_plain_names(arena, (const char *[]){"wall_2", "a b"}, 2);
    assert_string_equal(few[0], "wall_2");
    assert_string_equal(few[1], strewi_plain_names(arena, (const char *[]){"a-b", "a b"}, 2)[1]);
}

static void an_entitys_mesh_is_written_once_with_its_hinge(void **state) {
    (void)state;
    LevelEntity entities[] = {entity_of("door", DOOR), {.name = "marker", .model = -1}};
    entities[0].spawn = SPAWN_ACTOR;
    Export export =
        export_of("meshes.json", (ExportOptions){.merge = true}, &(Level){.entities = entities, .entity_count = 2});
    SideFiles files = strewi_side_files(&export, "_side");
    for (int again = 0; again < 2; again++)
        assert_string_equal(strewi_entity_mesh(&files, 0, -1, MESH_TREE), "meshes_side/door.glb");
    assert_string_equal(strewi_entity_mesh(&files, 0, 1, MESH_BAKED), "meshes_side/door__marker.glb");
    assert_string_equal(strewi_entity_mesh(&files, 1, -1, MESH_BAKED), "");
    assert_true(strewi_outputs_commit(export.outputs));
    int leaf = must_load(test_path("meshes_side/door.glb"), "['leaf']");
    Vector hinge = strewi_kit_node_origin(kit, leaf);
    assert_box((Box){hinge, hinge}, vector(10, 5, 0), vector(10, 5, 0));
    const KitModel *baked = strewi_kit_model(kit, must_load(test_path("meshes_side/door__marker.glb"), NULL));
    Box bounds = strewi_kit_bounds(kit, entities[0].model);
    assert_int_equal(baked->node_count, 1);
    assert_box(baked->bounds, bounds.min, bounds.max);
}

static void csv_is_in_unreals_space_and_runs_no_formula(void **state) {
    (void)state;
    const char *text = write_one("one.csv", (ExportOptions){0}, entity_of(AWKWARD, ""));
    assert_contains(text, "\r\nK8000000000000000,\"(Rotation=(X=-0.182574,Y=-0.547723,Z=-0.365148,W=0.730297),"
                          "Translation=(X=100,Y=300,Z=200),Scale3D=(X=1,Y=3,Z=2))\",\"'=a \"\"b\"\", \xd0\xb6\\\n\",");
}

/* The bytes are those that Godot 4 itself saved for a face with the normal +Z and the tangent +X. */
static void godot_4_packs_normals_as_godot_does(void **state) {
    (void)state;
    static const char *const meshes[] = {"", "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"};
    for (int i = 0; i < COUNT_OF(meshes); i++) {
        start_again();
        assert_non_null(write_one("packed.tscn", (ExportOptions){0}, entity_of("face", meshes[i])));
        const char *text = read_text("packed_godot/face.tres");
        assert_contains(text, i ? ",255,127,255,127," : ",255,127,255,127,255,255,255,191)");
        assert_contains(text, i ? "\"format\":34359742471" : "\"format\":34359742487");
        assert_contains(text, "\"index_data\":PackedByteArray(0,0,2,0,1,0)");
    }
}

static void godot_gets_tangents_that_follow_the_uvs(void **state) {
    (void)state;
    LevelEntity entity =
        entity_of("face", "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':3}}]}]");
    assert_non_null(write_one("tangents.tscn", (ExportOptions){.godot_version = 3}, entity));
    /* U grows along +X. V grows along +Y, so the image's up is -Y. */
    assert_contains(read_text("tangents_godot/face.tres"), "PoolRealArray(1,0,0,-1,1,0,0,-1,1,0,0,-1)");
}

static const Json *after_key(const Json *list, const char *key) {
    for (int i = 0; i + 1 < list->count; i += 2)
        if (strcmp(list->items[i].text, key) == 0)
            return &list->items[i + 1];
    return NULL;
}

static void a_large_geo_comes_whole_out_of_its_spools(void **state) {
    (void)state;
    enum { CHUNKS = 4, EACH = MAX_CHUNK_PLACEMENTS };
    const LevelEntity entities[] = {entity_of(AWKWARD, ""), {.name = "marker", .kind = "actor", .model = -1}};
    const Level level = {.entities = entities, .entity_count = 2, .data_names = (const char *[]){"P"}, .data_count = 1};
    Chunk chunks[CHUNKS];
    for (int i = 0; i < CHUNKS; i++)
        chunks[i] = chunk_of(i % 2, i * EACH, EACH);
    chunks[1].data[0] = chunks[1].scales;
    const char *text = write_level("large.geo", (ExportOptions){0}, &level, chunks, CHUNKS);
    const Json *attributes = after_key(after_key(parse_text(text, strlen(text)), "attributes"), "pointattributes");
    assert_int_equal(attributes->count, 9);
    for (const Json *attribute = attributes->items; attribute < attributes->items + attributes->count; attribute++) {
        const char *name = after_key(&attribute->items[0], "name")->text;
        const Json *strings = after_key(&attribute->items[1], "strings");
        const Json *values = after_key(&attribute->items[1], strings ? "indices" : "values");
        values = after_key(values, "tuples") ? after_key(values, "tuples") : after_key(values, "arrays")->items;
        assert_int_equal(values->count, CHUNKS * EACH);
        if (strings && strcmp(name, "key") == 0)
            assert_string_equal(strings->items[(int)values->items[CHUNKS * EACH - 1].number].text, "800000000000ffff");
        if (strings && strcmp(name, "entity") == 0)
            assert_string_equal(strings->items[(int)values->items[2 * EACH].number].text, AWKWARD);
        if (strcmp(name, "data_P") == 0)
            assert_near(values->items[EACH - 1].number + values->items[EACH + 1].number, 2, 0);
    }
}

static void scratch_files_go_with_the_arena(void **state) {
    (void)state;
    LevelEntity entity = entity_of("actor", "");
    entity.spawn = SPAWN_ACTOR;
    const Chunk chunks[] = {chunk_of(0, 0, MAX_CHUNK_PLACEMENTS), chunk_of(0, 20000, MAX_CHUNK_PLACEMENTS)};
    write_level("spooled/actors.geo", (ExportOptions){0}, &(Level){.entities = &entity, .entity_count = 1}, chunks, 2);
    start_again();
    Names names = {0};
    strewi_folder_list(arena, test_path("spooled"), &names);
    for (int i = 0; i < names.count; i++)
        assert_null(strstr(names.items[i], ".part"));
}

static void refuses_a_glb_early_only_if_it_is_far_too_large(void **state) {
    (void)state;
    const LevelEntity entity = entity_of("tile", "");
    Level level = {.entities = &entity, .entity_count = 1, .progress = 0.05};
    const Chunk chunk = chunk_of(0, 0, 1);
    Export export = export_of("early.glb", (ExportOptions){0}, &level);
    void *writer = strewi_glb_format.begin(&export);
    export.outputs->files.items[0]->writer.flushed += 300000000;
    assert_true(strewi_glb_format.chunk(writer, &chunk));
    level.progress = 0.01;
    assert_false(strewi_glb_format.chunk(writer, &chunk));
    assert_contains(last_message(), "heading for 30.1 GB");
    assert_contains(last_message(), "--tile");
}

static void refuses_what_it_cannot_do(void **state) {
    (void)state;
    LevelEntity entity = entity_of("piece", "");
    assert_null(write_one("no.glb", (ExportOptions){.instanced = true, .merge = true}, entity));
    assert_contains(last_message(), "--instanced or --merge");
    entity.spawn = SPAWN_ACTOR;
    entity.bind = parse_quoted("{'godot':'res://door.obj','unreal':7}");
    assert_null(write_one("no.tscn", (ExportOptions){0}, entity));
    assert_contains(last_message(), "bind it to a scene");
    assert_null(write_one("no.csv", (ExportOptions){0}, entity));
    assert_contains(last_message(), "give its path as a string");
}

int main(void) {
    test_folder = "formats";
    const struct CMUnitTest tests[] = {
        KIT_TEST(picks_a_format_in_any_letter_case),
        KIT_TEST(plain_names_are_safe_distinct_and_stable),
        KIT_TEST(an_entitys_mesh_is_written_once_with_its_hinge),
        KIT_TEST(csv_is_in_unreals_space_and_runs_no_formula),
        KIT_TEST(godot_4_packs_normals_as_godot_does),
        KIT_TEST(godot_gets_tangents_that_follow_the_uvs),
        KIT_TEST(a_large_geo_comes_whole_out_of_its_spools),
        KIT_TEST(scratch_files_go_with_the_arena),
        KIT_TEST(refuses_a_glb_early_only_if_it_is_far_too_large),
        KIT_TEST(refuses_what_it_cannot_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

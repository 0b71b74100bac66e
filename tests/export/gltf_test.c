#include "exporters/exporter.h"
#include "tests/kit_fixture.h"

static const MaterialOverride no_change = {"*", {.alpha = -1}, {.alpha = -1}, -1, -1, -1, -1, -1, -1};

typedef struct {
    const char *bytes, *binary;
    int size;
    const Json *root;
} Written;

static LevelEntity entity_of(const char *name, int model) {
    return (LevelEntity){.name = name, .kind = "prop", .model = model, .color = {1, 1, 1, 1}};
}

/* Placement i has the key first + i and stands at (first + i, 1, 2), turned and stretched. */
static Chunk chunk_of(int entity, int first, int count, bool mirrored) {
    Chunk chunk = {.rule = "a \"rule\"", .entity = entity, .material = -1, .mirrored = mirrored, .count = count};
    chunk.keys = ALLOCATE(arena, uint64_t, count);
    chunk.translations = ALLOCATE(arena, float, count * 3);
    chunk.rotations = ALLOCATE(arena, float, count * 4);
    chunk.scales = ALLOCATE(arena, float, count * 3);
    for (int i = 0; i < count; i++) {
        chunk.keys[i] = 0xfedcba9800000000U + (uint64_t)(first + i);
        memcpy(chunk.translations + i * 3, (float[]){(float)(first + i), 1, 2}, 12);
        memcpy(chunk.rotations + i * 4, (float[]){0.5F, 0.5F, 0.5F, 0.5F}, 16);
        memcpy(chunk.scales + i * 3, (float[]){mirrored ? -2.0F : 2.0F, 3, 4}, 12);
    }
    return chunk;
}

static int word_at(const char *bytes) {
    int32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static void assert_no_empty_list(const Json *json) {
    assert_true(json->type != JSON_ARRAY || json->count);
    for (int i = 0; i < json->count; i++)
        assert_no_empty_list(&json->items[i]);
}

static Written read_back(const char *path) {
    Written file = {0};
    file.bytes = must_read(path, &file.size);
    if (file.bytes[0] == '{') {
        file.root = parse_text(file.bytes, (size_t)file.size);
    } else {
        int length = word_at(file.bytes + 12);
        assert_memory_equal(file.bytes, "glTF\2\0\0\0", 8);
        assert_int_equal(word_at(file.bytes + 8), file.size);
        assert_int_equal(length % 4, 0);
        file.root = parse_text(file.bytes + 20, (size_t)length);
        if (20 + length < file.size) {
            assert_int_equal(28 + length + word_at(file.bytes + 20 + length), file.size);
            assert_memory_equal(file.bytes + 24 + length, "BIN", 4);
            file.binary = file.bytes + 28 + length;
        }
    }
    assert_no_empty_list(file.root);
    return file;
}

static Export export_of(const char *name, bool instanced, const Level *level) {
    Outputs *outputs = ALLOCATE(arena, Outputs, 1);
    *outputs = (Outputs){.arena = arena, .diagnostics = &diagnostics, .inputs = inputs};
    return (Export){arena, &diagnostics, outputs, test_path(name), level, kit, .options = {.instanced = instanced}};
}

static Written write_level(const char *name, bool instanced, const Level *level, const Chunk *chunks, int count) {
    const Format *format = strstr(name, ".glb") ? &strewi_glb_format : &strewi_gltf_format;
    Export export = export_of(name, instanced, level);
    void *state = format->begin(&export);
    assert_non_null(state);
    for (int i = 0; i < count; i++)
        assert_true(format->chunk(state, &chunks[i]));
    assert_true(format->end(state));
    assert_true(strewi_outputs_commit(export.outputs));
    return read_back(export.path);
}

/* One placement of each entity. */
static Written write_each(bool instanced, const LevelEntity *entities, int count) {
    Chunk *chunks = ALLOCATE(arena, Chunk, count);
    for (int i = 0; i < count; i++)
        chunks[i] = chunk_of(i, i, 1, false);
    return write_level("each.glb", instanced, &(Level){.entities = entities, .entity_count = count}, chunks, count);
}

/* The value at a path such as "nodes/0/name", or NULL. */
static const Json *find(const Json *json, const char *path) {
    while (json && *path) {
        size_t length = strcspn(path, "/");
        long index = strtol(path, NULL, 10);
        json = json->type != JSON_ARRAY ? strewi_json_get(json, strewi_copy(arena, path, length))
               : index < json->count    ? &json->items[index]
                                        : NULL;
        path += length + (path[length] != '\0');
    }
    return json;
}

static int integer_at(const Json *json, const char *path) {
    json = find(json, path);
    return json ? (int)json->number : 0;
}

static int count_at(const Json *json, const char *path) {
    json = find(json, path);
    return json ? json->count : 0;
}

static const char *text_of(const Json *json) {
    Writer text = {.arena = arena};
    assert_non_null(json);
    strewi_write_json(&text, json);
    return strewi_copy(arena, text.bytes, text.used);
}

#define assert_json(root, path, expected)                                                                              \
    assert_string_equal(text_of(find(root, path)), text_of(parse_quoted(expected)))

static const char *instance_values(Written file, int node, const char *name) {
    const Json *attributes =
        find(&find(file.root, "nodes")->items[node], "extensions/EXT_mesh_gpu_instancing/attributes");
    assert_non_null(find(attributes, name));
    const Json *accessor = &find(file.root, "accessors")->items[integer_at(attributes, name)];
    const Json *view = &find(file.root, "bufferViews")->items[integer_at(accessor, "bufferView")];
    return file.binary + integer_at(view, "byteOffset") + integer_at(accessor, "byteOffset");
}

static void writes_an_empty_level(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        Written file = write_level(i < 2 ? "empty.glb" : "empty.gltf", i % 2, &(Level){0}, NULL, 0);
        assert_json(file.root, "",
                    "{'asset':{'version':'2.0','generator':'Strew'},'scene':0,'scenes':[{'name':'level'}]}");
    }
    assert_null(fopen(test_path("empty.bin"), "rb"));
}

static void writes_plain_nodes(void **state) {
    (void)state;
    const LevelEntity entities[] = {entity_of("door", must_load(save_gltf("door.gltf", DOOR), NULL)),
                                    entity_of("marker", -1)};
    Level level = {.entities = entities, .entity_count = 2, .data_names = (const char *[]){"a", "b"}, .data_count = 2};
    Chunk chunks[] = {chunk_of(0, 5, 2, true), chunk_of(1, 9, 1, false)};
    chunks[0].data[1] = (float[]){0.25F, 7};
    Written file = write_level("plain.glb", false, &level, chunks, 2);
    assert_json(file.root, "nodes/1",
                "{'name':'door','mesh':0,'extras':{'rule':'a \\'rule\\'','key':'fedcba9800000006','data':{'b':7}},"
                "'translation':[6,1,2],'rotation':[0.5,0.5,0.5,0.5],'scale':[-2,3,4]}");
    assert_null(find(file.root, "nodes/2/mesh"));
    assert_json(file.root, "scenes/0/nodes", "[0,1,2]");
    assert_int_equal(count_at(file.root, "meshes"), 1);
    assert_null(find(file.root, "extensionsUsed"));
}

static void every_form_reads_back_alike(void **state) {
    (void)state;
    const LevelEntity door = entity_of("door", must_load(save_gltf("door.gltf", DOOR), NULL));
    LevelEntity actor = door;
    actor.spawn = SPAWN_ACTOR;
    const Chunk chunks[] = {chunk_of(0, 0, 3, false), chunk_of(0, 40, 2, true)};
    for (int i = 0; i < 8; i++) {
        const char *name = strewi_format(arena, "form %d%%.%s", i, i & 1 ? "glb" : "gltf");
        const Level level = {.entities = i & 4 ? &actor : &door, .entity_count = 1};
        Written first = write_level(name, i & 2, &level, chunks, 2),
                second = write_level(name, i & 2, &level, chunks, 2);
        assert_int_equal(first.size, second.size);
        assert_memory_equal(first.bytes, second.bytes, (size_t)first.size);
        const KitModel *model = strewi_kit_model(kit, must_load(test_path(name), NULL));
        assert_int_equal(model->baked.primitives[0].index_count, 5 * 9);
        assert_box(model->bounds, vector(-4, -21, 2), vector(49, 23, 32));
    }
    assert_int_equal(diagnostics.error_count, 0);
}

static void writes_instances(void **state) {
    (void)state;
    const LevelEntity entity = entity_of("tile", must_load(save_gltf("tile.gltf", ""), NULL));
    Level level = {.entities = &entity, .entity_count = 1, .data_count = 4};
    level.data_names = (const char *[]){"Lit", "a.b", "key", "lit"};
    Chunk chunks[] = {chunk_of(0, 0, 3, false), chunk_of(0, 7, 1, true), chunk_of(0, 9, 2, false)};
    float values[] = {1, 2, 3};
    for (int i = 0; i < 4; i++)
        chunks[0].data[i] = values;
    memcpy(chunks[2].rotations, (float[]){0, 0, 0, 1, 0, 0, 0, 1}, 32);
    memcpy(chunks[2].scales, (float[]){1, 1, 1, 1, 1, 2}, 24);
    Written file = write_level("instanced.glb", true, &level, chunks, 3);
    assert_json(file.root, "extensionsRequired", "['EXT_mesh_gpu_instancing']");
    assert_json(file.root, "nodes/0/extras/attributes", "{'Lit':'_LIT','a.b':'_A_B','key':'_KEY_2','lit':'_LIT_2'}");
    assert_memory_equal(instance_values(file, 0, "_KEY"), chunks[0].keys, 24);
    assert_memory_equal(instance_values(file, 0, "_LIT_2"), values, sizeof values);
    assert_json(file.root, "nodes/1/scale", "[-1,1,1]");
    assert_memory_equal(instance_values(file, 1, "TRANSLATION"), ((float[]){-7, 1, 2}), 12);
    assert_memory_equal(instance_values(file, 1, "ROTATION"), ((float[]){0.5F, -0.5F, -0.5F, 0.5F}), 16);
    assert_memory_equal(instance_values(file, 1, "SCALE"), ((float[]){2, 3, 4}), 12);
    assert_null(find(file.root, "nodes/2/extensions/EXT_mesh_gpu_instancing/attributes/ROTATION"));
    assert_memory_equal(instance_values(file, 2, "SCALE"), chunks[2].scales, 24);
    assert_memory_not_equal(file.binary - 12, "    ", 4);
}

static void streams_many_instances_with_little_padding(void **state) {
    (void)state;
    const LevelEntity entity = entity_of("tile", must_load(save_gltf("tile.gltf", ""), NULL));
    const int sizes[] = {500, MAX_CHUNK_PLACEMENTS, 40}, total = 120000;
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        int count = total / sizes[i];
        Chunk *chunks = ALLOCATE(arena, Chunk, count);
        for (int j = 0; j < count; j++)
            chunks[j] = chunk_of(0, j * sizes[i], sizes[i], false);
        Written file = write_level("large.glb", true, &(Level){.entities = &entity, .entity_count = 1}, chunks, count);
        for (int j = 0; j < count; j++) {
            assert_memory_equal(instance_values(file, j, "TRANSLATION"), chunks[j].translations, (size_t)sizes[i] * 12);
            assert_memory_equal(instance_values(file, j, "_KEY"), chunks[j].keys, (size_t)sizes[i] * 8);
        }
        assert_between(file.size, count * sizes[i] * 48, count * (sizes[i] * 50 + 800));
    }
}

/* Chunks of instances and of lights take turns, in `rounds` rounds. */
static void assert_buffer_survives(int rounds, int instances, int lights) {
    LevelEntity entities[] = {entity_of("tile", must_load(save_gltf("tile.gltf", ""), NULL)), entity_of("lamp", -1)};
    entities[1].light = (Light){.type = LIGHT_POINT};
    const Level level = {.entities = entities, .entity_count = 2};
    Chunk *chunks = ALLOCATE(arena, Chunk, rounds * 2);
    int count = 0;
    for (int i = 0; i < rounds; i++) {
        if (instances)
            chunks[count++] = chunk_of(0, i * instances, instances - i % 3, false);
        chunks[count++] = chunk_of(1, i * lights, lights, false);
    }
    Written file = write_level("ring.glb", true, &level, chunks, count);
    Written apart = write_level("ring.gltf", true, &level, chunks, count);
    assert_true(strcmp(text_of(find(file.root, "nodes")), text_of(find(apart.root, "nodes"))) == 0);
    assert_int_equal(count_at(file.root, "scenes/0/nodes"), rounds * (lights + (instances > 0)));
    int size = 0;
    const char *buffer = instances ? must_read(test_path("ring.bin"), &size) : NULL;
    for (int i = 0; i < count_at(apart.root, "bufferViews"); i++) {
        const Json *view = &find(file.root, "bufferViews")->items[i],
                   *twin = &find(apart.root, "bufferViews")->items[i];
        assert_int_equal(integer_at(view, "byteOffset") % 4, 0);
        assert_memory_equal(file.binary + integer_at(view, "byteOffset"), buffer + integer_at(twin, "byteOffset"),
                            (size_t)integer_at(twin, "byteLength"));
    }
    int padding = size / 32 + count * 80;
    assert_between(file.size, size + apart.size - 1000, size + apart.size + padding + 1000);
}

static void the_buffer_makes_way_for_a_growing_json(void **state) {
    (void)state;
    assert_buffer_survives(2, 0, 4000);
    assert_buffer_survives(3, 5, 4000);
    assert_buffer_survives(200, 60, 60);
    assert_buffer_survives(2, MAX_CHUNK_PLACEMENTS, 6000);
    assert_buffer_survives(8, MAX_CHUNK_PLACEMENTS, 1500);
    assert_buffer_survives(6000, 3, 1);
    assert_buffer_survives(6000, 20, 1);
    assert_buffer_survives(70, 2000, 150);
}

static void keeps_an_actors_tree(void **state) {
    (void)state;
    const char *path = save_gltf("door.gltf", DOOR);
    LevelEntity entities[] = {entity_of("key", must_load(save_gltf("key.gltf", ""), NULL)),
                              entity_of("leaf", must_load(path, "['leaf']"))};
    entities[0].spawn = entities[1].spawn = SPAWN_ACTOR;
    const Chunk chunks[] = {chunk_of(0, 0, 1, false), chunk_of(1, 1, 2, false)};
    Written file = write_level("actors.glb", true, &(Level){.entities = entities, .entity_count = 2}, chunks, 2);
    assert_json(file.root, "scenes/0/nodes", "[0,1,5]");
    assert_json(file.root, "nodes/0/mesh", "0");
    assert_json(file.root, "nodes/5/children", "[6]");
    assert_json(file.root, "nodes/6", "{'name':'frame','translation':[10,0,0],'children':[7]}");
    assert_json(file.root, "nodes/8",
                "{'name':'handle','mesh':1,'translation':[0,3,0],'scale':[-2,1,1],'extras':{'turns':true}}");
    assert_null(find(file.root, "extensionsUsed"));
}

static void writes_lights(void **state) {
    (void)state;
    LevelEntity entities[] = {entity_of("lamp", must_load(save_gltf("lamp.gltf", ""), NULL)), entity_of("sun", -1)};
    entities[0].color = (Color){1, 0.5F, 0.02F, 1};
    entities[0].light = (Light){LIGHT_SPOT, 40, 9, 0.1, 100, 100, true};
    entities[1].light = (Light){.type = LIGHT_DIRECTIONAL, .intensity = 3, .range = 5};
    Written file = write_each(true, entities, 2);
    assert_json(file.root, "extensions/KHR_lights_punctual/lights/0",
                "{'name':'lamp','type':'spot','color':[1,0.214041,0.0015479876],'intensity':40,'range':9,"
                "'spot':{'innerConeAngle':1.570622,'outerConeAngle':1.570796},"
                "'extras':{'shadows':true,'source_size':0.1}}");
    assert_null(find(file.root, "extensions/KHR_lights_punctual/lights/1/range"));
    assert_json(file.root, "nodes/0/mesh", "0");
    assert_json(file.root, "nodes/1/extensions", "{'KHR_lights_punctual':{'light':1}}");
    assert_json(file.root, "extensionsUsed", "['KHR_lights_punctual']");
}

static void colours_surfaces(void **state) {
    (void)state;
    Surface surface = {3,
                       3,
                       strewi_copy(arena, triangle.positions, 36),
                       strewi_copy(arena, triangle.normals, 36),
                       strewi_copy(arena, triangle.uvs, 24),
                       .indices = (uint32_t[]){0, 1, 2}};
    MaterialOverride change = no_change;
    change.material = "wall";
    change.roughness = 0.5;
    LevelEntity entities[] = {entity_of("glass", -1), entity_of("wall", -1)};
    for (int i = 0; i < 2; i++) {
        entities[i].surface = &surface;
        entities[i].materials = &change;
        entities[i].material_count = 1;
    }
    entities[0].color = (Color){0.5F, 0, 1, 0.25F};
    Written file = write_each(false, entities, 2);
    assert_json(file.root, "materials",
                "[{'alphaMode':'BLEND','name':'glass','pbrMetallicRoughness':{'baseColorFactor':[0.214041,0,1,0.25],"
                "'metallicFactor':0}},{'name':'wall','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,1],"
                "'metallicFactor':0,'roughnessFactor':0.5}}]");
    assert_int_equal(count_at(file.root, "accessors"), 4);
}

static void merges_by_content_and_copies_only_what_is_used(void **state) {
    (void)state;
    save_png("a/wood.png", 1);
    save_png("b/copy.png", 1);
    save_png("c/wood.png", 2);
    save_png("d/wood.png", 3);
    must_load(save_gltf("d/unused.gltf", TEXTURED ",'images':[{'uri':'wood.png'}]"), NULL);
    const LevelEntity entities[] = {
        entity_of("a",
                  must_load(save_gltf("a/a.gltf", TEXTURED ",'images':[{'uri':'wood.png'},{'uri':'no.png'}]"), NULL)),
        entity_of("b", must_load(save_gltf("b/b.gltf", TEXTURED ",'images':[{'uri':'copy.png'}]"), NULL)),
        entity_of("c", must_load(save_gltf("c/c.gltf", TEXTURED ",'images':[{'uri':'wood.png'}]"), NULL))};
    Written file = write_each(false, entities, 3);
    assert_int_equal(count_at(file.root, "images"), 2);
    assert_int_equal(count_at(file.root, "materials"), 2);
    assert_json(file.root, "textures", "[{'source':0,'sampler':0},{'source':1,'sampler':0}]");
    assert_json(file.root, "samplers", "[{'magFilter':9728}]");
}

#define RICH_MATERIAL                                                                                                  \
    PAINTED ",'extensionsRequired':['KHR_materials_unlit'],'images':[{'uri':'a.png'},{'uri':'b.webp'}],"               \
            "'samplers':[{'wrapT':33071}],'textures':[{'extensions':{'EXT_texture_webp':{'source':1}}},"               \
            "{'source':0,'sampler':0}],'materials':[{'name':'paint','extras':{'myTexture':{'index':9}},"               \
            "'pbrMetallicRoughness':{'baseColorTexture':{'index':1,'extensions':{'KHR_texture_transform':"             \
            "{'scale':[2,2]}}}},'extensions':{'ACME_magic':{'index':3},'KHR_materials_unlit':{},"                      \
            "'KHR_materials_sheen':{'sheenColorTexture':{'index':0}}}}]"

static int load_rich_material(void) {
    save_png("a.png", 0);
    save_copy("b.webp", IMAGE_FIXTURES "lossy.webp");
    return must_load(save_gltf("rich.gltf", RICH_MATERIAL), NULL);
}

static void keeps_known_material_extensions(void **state) {
    (void)state;
    const LevelEntity entity = entity_of("rich", load_rich_material());
    Written file = write_each(false, &entity, 1);
    assert_json(file.root, "materials/0",
                "{'extensions':{'KHR_materials_sheen':{'sheenColorTexture':{'index':0}},'KHR_materials_unlit':{}},"
                "'extras':{'myTexture':{'index':9}},'name':'paint','pbrMetallicRoughness':{'baseColorTexture':"
                "{'index':1,'extensions':{'KHR_texture_transform':{'scale':[2,2]}}}}}");
    assert_json(file.root, "textures/0", "{'extensions':{'EXT_texture_webp':{'source':0}}}");
    assert_json(file.root, "extensionsRequired", "['EXT_texture_webp','KHR_materials_unlit']");
    assert_int_equal(count_at(file.root, "extensionsUsed"), 4);
}

static void applies_overrides_in_order(void **state) {
    (void)state;
    MaterialOverride own[] = {no_change, no_change}, variant = no_change;
    own[0].metallic = own[0].roughness = 0.25;
    own[0].unlit = 0;
    own[1].material = "other";
    own[1].double_sided = 1;
    variant.material = "paint";
    variant.roughness = 0.75;
    variant.emissive = (Color){1, 0, 0, 1};
    variant.emissive_strength = 5;
    variant.texture =
        strewi_kit_load_image(kit, &diagnostics, NOWHERE, save_copy("new.jpg", IMAGE_FIXTURES "progressive.jpg"));
    LevelEntity entities[] = {entity_of("rich", load_rich_material()), entity_of("variant", -1)};
    entities[0].materials = own;
    entities[0].material_count = 2;
    entities[1].materials = &variant;
    entities[1].material_count = 1;
    Chunk chunks[] = {chunk_of(0, 0, 1, false), chunk_of(0, 1, 1, false)};
    chunks[0].material = 1;
    Written file = write_level("changed.glb", false, &(Level){.entities = entities, .entity_count = 2}, chunks, 2);
    assert_json(file.root, "materials/0/pbrMetallicRoughness",
                "{'baseColorTexture':{'index':1,'extensions':{'KHR_texture_transform':{'scale':[2,2]}}},"
                "'metallicFactor':0.25,'roughnessFactor':0.75}");
    assert_json(file.root, "textures/1", "{'source':1,'sampler':0}");
    assert_json(file.root, "images/1/mimeType", "'image/jpeg'");
    assert_json(file.root, "materials/0/emissiveFactor", "[1,0,0]");
    assert_json(file.root, "materials/0/extensions/KHR_materials_emissive_strength", "{'emissiveStrength':5}");
    assert_null(find(file.root, "materials/0/doubleSided"));
    assert_json(file.root, "materials/1/pbrMetallicRoughness/roughnessFactor", "0.25");
    assert_null(find(file.root, "materials/1/emissiveFactor"));
    assert_json(file.root, "extensionsRequired", "['EXT_texture_webp']");
    assert_int_equal(count_at(file.root, "meshes"), 2);
    assert_int_equal(count_at(file.root, "accessors"), 5);
}

static void leaves_out_a_texture_that_has_no_uvs(void **state) {
    (void)state;
    MaterialOverride change = no_change;
    change.texture = strewi_kit_load_image(kit, &diagnostics, NOWHERE, save_png("a.png", 0));
    LevelEntity entity = entity_of(
        "bare", must_load(save_gltf("bare.gltf", "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"), NULL));
    entity.materials = &change;
    entity.material_count = 1;
    assert_null(find(write_each(false, &entity, 1).root, "images"));
    assert_contains(diagnostics.items[0].message, "\"bare\" has no TEXCOORD_0");
}

static void refuses_a_glb_over_4_gb(void **state) {
    (void)state;
    const LevelEntity entity = entity_of("tile", must_load(save_gltf("tile.gltf", ""), NULL));
    const Level level = {.entities = &entity, .entity_count = 1};
    const Chunk chunk = chunk_of(0, 0, 100, false);
    for (int instanced = 0; instanced < 2; instanced++) {
        Export export = export_of(instanced ? "huge1.glb" : "huge0.glb", instanced, &level);
        void *writer = strewi_glb_format.begin(&export);
        assert_true(strewi_glb_format.chunk(writer, &chunk));
        Writer *file = &export.outputs->files.items[0]->writer;
        file->flushed += UINT32_MAX - 4000 - writer_size(file);
        assert_false(strewi_glb_format.chunk(writer, &chunk));
        assert_contains(diagnostics.items[instanced].message, "at most 4 GB");
    }
}

static void never_overwrites_a_kits_buffer(void **state) {
    (void)state;
    const LevelEntity entity = entity_of("tile", must_load(save_gltf("tile.gltf", ""), NULL));
    const Level level = {.entities = &entity, .entity_count = 1};
    const Chunk chunk = chunk_of(0, 0, 1, false);
    Export export = export_of("triangle.gltf", false, &level);
    assert_false(strewi_gltf_format.chunk(strewi_gltf_format.begin(&export), &chunk));
    assert_contains(diagnostics.items[0].message, "the level is made from that file");
}

static int index_total(const KitModel *model) {
    int total = 0;
    for (int i = 0; i < model->baked.primitive_count; i++)
        total += model->baked.primitives[i].index_count;
    return total;
}

static void every_shared_model_reads_back(void **state) {
    (void)state;
    skip_without_shared();
    const Names groups[] = {shared_models("kits"), shared_models("gltf-samples")};
    ARRAY(LevelEntity) entities = {0};
    for (int group = 0; group < COUNT_OF(groups); group++)
        for (int i = 0, model; i < groups[group].count; i++)
            if ((model = try_load(groups[group].items[i], NULL)) >= 0)
                PUSH(arena, entities, entity_of(strewi_format(arena, "model%d", model), model));
    assert_true(entities.count >= 978);
    write_each(true, entities.items, entities.count);
    for (int i = 0; i < entities.count; i++) {
        const KitModel *source = strewi_kit_model(kit, entities.items[i].model);
        const KitModel *copy = strewi_kit_model(kit, must_load(test_path("each.glb"), strewi_format(arena, "[%d]", i)));
        assert_int_equal(index_total(copy), index_total(source));
        Box expected = strewi_box_transform(source->bounds, vector((float)i, 1, 2),
                                            (Quaternion){0.5F, 0.5F, 0.5F, 0.5F}, vector(2, 3, 4));
        assert_box(copy->bounds, expected.min, expected.max);
    }
}

int main(void) {
    test_folder = "gltf";
    const struct CMUnitTest tests[] = {KIT_TEST(writes_an_empty_level),
                                       KIT_TEST(writes_plain_nodes),
                                       KIT_TEST(every_form_reads_back_alike),
                                       KIT_TEST(writes_instances),
                                       KIT_TEST(streams_many_instances_with_little_padding),
                                       KIT_TEST(the_buffer_makes_way_for_a_growing_json),
                                       KIT_TEST(keeps_an_actors_tree),
                                       KIT_TEST(writes_lights),
                                       KIT_TEST(colours_surfaces),
                                       KIT_TEST(merges_by_content_and_copies_only_what_is_used),
                                       KIT_TEST(keeps_known_material_extensions),
                                       KIT_TEST(applies_overrides_in_order),
                                       KIT_TEST(leaves_out_a_texture_that_has_no_uvs),
                                       KIT_TEST(refuses_a_glb_over_4_gb),
                                       KIT_TEST(never_overwrites_a_kits_buffer),
                                       KIT_TEST(every_shared_model_reads_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

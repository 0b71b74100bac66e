/* The level's hash, its file, reading that back, and diffs. */
#include "base/files/file.h"
#include "base/hash.h"
#include "exporters/exporter.h"
#include "level/diff.h"
#include "tests/arena_fixture.h"
#include "tests/support/files.h"

#define FOLDER STREW_SCRATCH_FOLDER "/level_file"
#define AWKWARD "=\"\xd1\x81\xd1\x82\xd0\xb5\xd0\xbd\xd0\xb0\", a\\b\n[1]"

static float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1}, uvs[6];
static uint32_t indices[] = {0, 1, 2};
static const Surface triangle = {3, 3, corners, normals, uvs, .indices = indices};
static const LevelEntity entities[] = {
    {.name = "crate", .kind = "prop", .size = {{1, 2, 3}}, .color = {1, 0.5F, 0, 1}, .model = -1, .surface = &triangle},
    {.name = AWKWARD,
     .kind = "light",
     .spawn = SPAWN_ACTOR,
     .model = -1,
     .light = {LIGHT_SPOT, 30, 8, 0.1, 10, 40, true}},
};
static const char *const data_names[] = {"lit", "worth"};

static float draw(uint64_t key, uint64_t channel) {
    return (float)((unit_of(hash_join(key, channel)) - 0.5) * (double)(1 << key % 20));
}

/* Placements `first` onwards of one endless sequence. */
static Chunk make_chunk(int first, int count) {
    Chunk chunk = {.rule = "things", .material = -1, .count = count, .keys = ALLOCATE(arena, uint64_t, count)};
    float **arrays[] = {&chunk.translations, &chunk.rotations, &chunk.scales, &chunk.data[1]};
    const int widths[] = {3, 4, 3, 1};
    for (int i = 0; i < count; i++)
        chunk.keys[i] = hash_join(7, (uint64_t)first + (uint64_t)i);
    for (int array = 0; array < 4; array++) {
        *arrays[array] = ALLOCATE(arena, float, (int64_t)count *widths[array]);
        for (int i = 0; i < count * widths[array]; i++)
            (*arrays[array])[i] =
                draw(chunk.keys[i / widths[array]], (uint64_t)array * 4 + (uint64_t)(i % widths[array]));
    }
    return chunk;
}

static Level *make_level(void) {
    Level *level = ALLOCATE(arena, Level, 1);
    *level = (Level){.seed = -7, .entities = entities, .entity_count = 2, .data_names = data_names, .data_count = 2};
    return level;
}

static void add_layout(Level *level) {
    static const uint8_t cells[] = {CELL_OPEN | OPEN_EAST, CELL_OPEN | OPEN_WEST | OPEN_UP,   CELL_SOLID, 0,
                                    CELL_OPEN | OPEN_EAST, CELL_OPEN | OPEN_WEST | OPEN_DOWN, 0,          0};
    LevelLayout *layout = &level->layout;
    *layout = (LevelLayout){.cell = 4,
                            .height = 3.5,
                            .first_x = -1,
                            .first_z = 5,
                            .width = 2,
                            .depth = 2,
                            .tiers = 2,
                            .cell_count = 8,
                            .exit = 4,
                            .backtracking = 2,
                            .dead_ends = 1};
    layout->cells = strewi_copy(arena, cells, sizeof cells);
    PUSH(arena, layout->stairs, (Stair){1, 5, 3});
    PUSH(arena, layout->locks,
         (Lock){9, "back", {strewi_copy(arena, &(Door){{0, 1}}, sizeof(Door)), 1, 1}, -1, true, false, false});
    PUSH(arena, layout->locks,
         (Lock){4, "gate", {strewi_copy(arena, &(Door){{5, 4}}, sizeof(Door)), 1, 1}, 1, false, true, false});
    PUSH(arena, layout->walkthrough, (WalkthroughStep){false, 1, 1});
    PUSH(arena, layout->walkthrough, (WalkthroughStep){true, 1, 3});
    const int route[] = {0, 1, 5, 4};
    for (int i = 0; i < 4; i++)
        PUSH(arena, layout->route, route[i]);
    PUSH(arena, layout->rooms, (Area){.entity = "crate", .type = "hall", .cells = layout->route});
    PUSH(arena, layout->zones, (Area){.entity = AWKWARD, .cells = layout->route});
}

static Level *tally(Level *level, const Chunk *chunks, int count) {
    strewi_level_hash_layout(level);
    for (int i = 0; i < count; i++)
        strewi_level_tally(level, &chunks[i]);
    for (int i = 0; i < count * level->data_count; i++)
        if (chunks[i % count].data[i / count]) {
            ExactSum sum = {0};
            strewi_sum_add(&sum, chunks[i % count].data[i / count], chunks[i % count].count);
            strewi_level_total(level, i / count, &sum);
        }
    return level;
}

static const char *write_level(const char *name, Level *level, const Chunk *chunks, int count) {
    const char *path = strewi_path_join(arena, FOLDER, name);
    Outputs *outputs = ALLOCATE(arena, Outputs, 1);
    *outputs = (Outputs){.arena = arena, .diagnostics = &diagnostics};
    const Format *format = strewi_format_for(arena, &diagnostics, path);
    void *state = format->begin(&(Export){.arena = arena,
                                          .diagnostics = &diagnostics,
                                          .outputs = outputs,
                                          .path = path,
                                          .level = level,
                                          .kit = strewi_kit_create(arena, &outputs->inputs)});
    assert_non_null(state);
    for (int i = 0; i < count; i++)
        assert_true(format->chunk(state, &chunks[i]));
    tally(level, chunks, count);
    assert_true(format->end(state) && strewi_outputs_commit(outputs));
    return path;
}

static const LevelFile *read_text(const char *text, size_t size) {
    must_write(FOLDER "/edited.json", text, size);
    strewi_diagnostics_clear(&diagnostics);
    return strewi_level_read(arena, &diagnostics, FOLDER "/edited.json");
}

static const LevelFile *read_edited(const char *text, const char *from, const char *to) {
    const char *found = strstr(text, from);
    assert_non_null(found);
    text = strewi_format(arena, "%.*s%s%s", (int)(found - text), text, to, found + strlen(from));
    return read_text(text, strlen(text));
}

static void order_and_chunking_change_no_hash_or_total(void **state) {
    (void)state;
    Chunk whole = make_chunk(0, 3000), pieces[] = {make_chunk(2000, 1000), make_chunk(1, 1999), make_chunk(0, 1)};
    /* Sums of doubles would lose the small values to these, in some orders. */
    whole.data[1][0] = pieces[2].data[1][0] = 1e30F;
    whole.data[1][2999] = pieces[0].data[1][999] = -1e30F;
    double sum = 0;
    for (int i = 1; i < 2999; i++)
        sum += whole.data[1][i];
    const Level *one = tally(make_level(), &whole, 1), *three = tally(make_level(), pieces, 3);
    assert_true(one->hash == three->hash && one->totals[1] == three->totals[1] && one->totals[0] == 0);
    assert_near(one->totals[1], sum, 1e-4);
    assert_int_equal(three->placement_count, 3000);
}

static void the_hash_covers_all_of_a_placement(void **state) {
    (void)state;
    Chunk chunk = make_chunk(0, 1);
    uint64_t hash = tally(make_level(), &chunk, 1)->hash;
    for (int i = 0; i < 15; i++) {
        Chunk other = make_chunk(0, 1);
        float *value = i < 3    ? &other.translations[i]
                       : i < 7  ? &other.rotations[i - 3]
                       : i < 10 ? &other.scales[i - 7]
                                : other.data[1];
        *value = i <= 10 ? nextafterf(*value, INFINITY) : *value;
        other.keys[0] += i == 11;
        other.entity = i == 12;
        other.material = i == 13 ? 0 : -1;
        other.data[0] = i == 14 ? (float[]){0} : NULL;
        assert_true(tally(make_level(), &other, 1)->hash != hash);
    }
    chunk.translations[1] = chunk.data[1][0] = 0;
    hash = tally(make_level(), &chunk, 1)->hash;
    chunk.translations[1] = chunk.data[1][0] = -0.0F;
    assert_true(tally(make_level(), &chunk, 1)->hash == hash);
}

static void the_file_says_what_the_manual_says(void **state) {
    (void)state;
    Level *level = make_level();
    add_layout(level);
    Chunk chunk = make_chunk(0, 1);
    const char *text = must_read(write_level("manual.strew", level, &chunk, 1), NULL);
    assert_contains(
        text, strewi_format(arena, "{\"strew\":2,\"seed\":-7,\"hash\":\"%016llx\"", (unsigned long long)level->hash));
    assert_contains(text, "\"tiers\":[[\n\"28\",\n\"##\"],[\n\"28\",\n\"##\"]]");
    assert_contains(text,
                    "\"entry\":[-1,5,0],\"exit\":[-1,5,1],\"stairs\":[[[0,5,0],[0,5,1]]],\"stair_directions\":\"W\"");
    assert_contains(text, "\"locks\":[\n{\"id\":4,\"name\":\"gate\",\"between\":[[0,5,1],[-1,5,1]],\"key\":[0,5,0],");
    assert_contains(text, "\"shortcuts\":[\n{\"id\":9,\"name\":\"back\",\"between\":[[-1,5,0],[0,5,0]]}]");
    assert_contains(text, "{\"action\":\"take\",\"lock\":4,\"steps\":1},{\"action\":\"open\",\"lock\":4,\"steps\":3}");
    assert_contains(text, "\"figures\":{\"route_length\":3,\"backtracking\":2,\"dead_ends\":1}");
    assert_contains(text, "\"surface\":{\"indices\":[0,1,2],\"positions\":[0,0,0,1,0,0,0,1,0]");
    assert_contains(text, "\"glb\":\"manual_meshes/crate.glb\"");
    assert_memory_equal(must_read(FOLDER "/manual_meshes/crate.glb", NULL), "glTF", 4);
}

static void a_level_reads_back_exactly(void **state) {
    (void)state;
    Level *level = make_level();
    add_layout(level);
    level->origin = (Point){1e6 + 0.1, 0, -3};
    level->layout.junctions = ALLOCATE(arena, Point, 8);
    level->layout.junctions[3] = (Point){0.1, 2, 1.0 / 3};
    level->layout.links = ALLOCATE(arena, int, 8 * 8);
    level->layout.side_count = 8;
    level->layout.links[2 * 8 + 1] = -1;
    level->layout.links[2 * 8 + 3] = 7;
    level->layout.links[2 * 8 + 6] = 5;
    level->layout.widths = ALLOCATE(arena, double, 8 * 8);
    level->layout.widths[2 * 8 + 6] = 1.0 / 3;
    Chunk chunks[] = {make_chunk(0, MAX_CHUNK_PLACEMENTS), make_chunk(20000, 2)};
    chunks[1].rule = AWKWARD;
    chunks[1].entity = 1;
    chunks[1].material = 0;
    chunks[1].rotations[0] = 1e-30F;
    const LevelFile *file = strewi_level_read(arena, &diagnostics, write_level("exact.json", level, chunks, 2));
    assert_non_null(file);
    assert_int_equal(diagnostics.count, 0);
    assert_true(file->level.hash == level->hash && file->level.totals[1] == level->totals[1]);
    assert_memory_equal(&file->level.origin, &level->origin, sizeof(Point));
    assert_string_equal(file->chunks.items[1].rule, AWKWARD);
    assert_string_equal(file->level.entities[1].name, AWKWARD);
    assert_true(file->level.entities[1].light.outer_cone == 40 && file->level.entities[1].spawn == SPAWN_ACTOR);
    assert_memory_equal(file->chunks.items[0].rotations, chunks[0].rotations, sizeof(float) * 4 * MAX_CHUNK_PLACEMENTS);
    const LevelLayout *layout = &file->level.layout;
    assert_memory_equal(layout->cells, level->layout.cells, 8);
    assert_memory_equal(layout->route.items, level->layout.route.items, 4 * sizeof(int));
    assert_string_equal(layout->locks.items[layout->walkthrough.items[1].lock].name, "gate");
    assert_string_equal(layout->zones.items[0].entity, AWKWARD);
}

/* A case is some text, what replaces it, and part of the one error that follows. */
static void assert_each_is_refused(const char *text, const char *const cases[][3], int count) {
    for (int i = 0; i < count; i++) {
        assert_null(read_edited(text, cases[i][0], cases[i][1]));
        assert_int_equal(diagnostics.count, 1);
        assert_contains(diagnostics.items[0].text, cases[i][2]);
    }
}

static void damage_is_named(void **state) {
    (void)state;
    Level *level = make_level();
    add_layout(level);
    Chunk chunk = make_chunk(0, 2);
    const char *text = must_read(write_level("damage.json", level, &chunk, 1), NULL);
    static const char *const cases[][3] = {
        {"\"strew\":1", "\"strew\":3", "in format 3, and this Strew reads format 2; update Strew"},
        {"\"batches\"", "\"rules\"", "this is not a level file"},
        {"\"count\":2", "\"count\":3", "expected 3 keys here"},
        {"\"count\":2", "\"count\":1e12", "expected a whole number from 1 to 16384"},
        {"\"keys\":[\"", "\"keys\":[\"0", "expected sixteen hexadecimal digits"},
        {"\"scales\":[", "\"scales\":[1,", "expected 6 numbers here, not 7"},
        {"\"scales\":[", "\"scales\":[1,1,1,1,1,null],\"x\":[", "expected a number, not null"},
        {"\"scales\":[", "\"scales\":[1,1,1,1,1,1e99],\"x\":[", "too large"},
        {"\"entity\":\"crate\"", "\"entity\":\"barrel\"", "\"barrel\" is not in \"entities\""},
        {"\"rotations\"", "\"turns\"", "\"rotations\" is missing"},
        {"\"28\"", "\"2\"", "this row has a wrong length or letter"},
        {"\"cells\":[2,2]", "\"cells\":[999999999,999999999]", "the number of rows"},
        {"\"exit\":[-1,5,1]", "\"exit\":[-1,5,2]", "from 0 to 1"},
    };
    assert_each_is_refused(text, cases, COUNT_OF(cases));
    for (size_t size = 0; size < strlen(text) - 1; size += 3)
        assert_true(!read_text(text, size) && diagnostics.error_count);
    assert_non_null(read_edited(text, "\"worth\":[", "\"worth\":[1,2],\"lit\":["));
    assert_contains(diagnostics.items[0].text, "warning: this is not the hash");
    assert_non_null(read_edited(text, "{", "\xef\xbb\xbf{ // \"re-saved\r\n\"later\":[1],"));
    assert_int_equal(diagnostics.count, 0);
}

static void damage_to_a_buffer_is_named(void **state) {
    (void)state;
    Level *level = make_level();
    Chunk chunks[] = {make_chunk(0, 3), make_chunk(3, 200)};
    int size;
    const char *text = must_read(write_level("buffer.strew", level, chunks, 2), NULL);
    const char *path = FOLDER "/buffer_meshes/placements.bin", *bytes = must_read(path, &size);
    assert_true(read_text(text, strlen(text))->level.hash == level->hash);
    assert_int_equal(diagnostics.count, 0);
    static const char *const cases[][3] = {
        {"\"buffer\":", "\"bytes\":", "\"buffer\" is missing"},
        {"placements.bin", "gone.bin", "keep that folder beside the level file"},
        {"\"buffer\":\"", "\"buffer\":\"/", "must start at the level file's folder"},
        {"\"buffer\":\"", "\"buffer\":\"C:", "must start at the level file's folder"},
        {"\"count\":3", "\"count\":4", "cut short, changed or from another cook"},
        {"\"count\":200", "\"count\":16384", "cut short, changed or from another cook"},
        {"\"offset\":0", "\"offset\":2147483647", "cut short, changed or from another cook"},
        {"\"offset\":0", "\"offset\":-8", "expected a whole number"},
        {"\"squares\":", "\"squares\":9999", "expected a whole number"},
        {"[\"worth\"]", "[null]", "not null"},
    };
    assert_each_is_refused(text, cases, COUNT_OF(cases));
    for (int at = 0; at < size - 8; at += 97) {
        char *changed = strewi_copy(arena, bytes, (size_t)size);
        changed[at] ^= 1;
        must_write(path, changed, (size_t)(at % 2 ? at : size));
        assert_null(read_text(text, strlen(text)));
        assert_contains(diagnostics.items[0].text, "cut short, changed or from another cook");
    }
}

static const char *diff_text(const Diff *diff, void (*write)(Writer *writer, const Diff *diff)) {
    Writer writer = {.arena = arena};
    write(&writer, diff);
    return strewi_copy(arena, writer.bytes, writer.used);
}

static void a_diff_finds_each_change_once(void **state) {
    (void)state;
    Chunk before = make_chunk(0, 100), after[] = {make_chunk(50, 55), make_chunk(4, 46), make_chunk(2, 2)};
    after[2].entity = 1;
    after[2].scales[0] += 1;
    after[1].translations[0] += 1;
    after[1].rotations[4] += 1;
    after[1].scales[8] += 1;
    after[1].data[1][9] = 0.5F;
    for (int i = 0; i < 4; i++)
        after[0].rotations[i] *= -1;
    const LevelFile *first = strewi_level_read(arena, &diagnostics, write_level("old.json", make_level(), &before, 1));
    const LevelFile *second = strewi_level_read(arena, &diagnostics, write_level("new.json", make_level(), after, 3));
    Diff diff = strewi_diff_levels(arena, first, second);
    const char *text = diff_text(&diff, strewi_diff_write_text);
    assert_contains(text, "rule          added   removed   swapped     moved   changed unchanged\n"
                          "things            5         2         2         3         1        92\n");
    assert_contains(text, " to worth=0.5\n  and 2 more\n");
    assert_contains(text, "a\\b?[1]");

    text = diff_text(&diff, strewi_diff_write_json);
    const Json *json = strewi_json_parse(arena, &diagnostics, &(Source){"diff", text, (int)strlen(text)});
    const Json *changed = strewi_json_get(strewi_json_get(strewi_json_get(json, "rules"), "things"), "changed");
    assert_true(changed && changed->count == 1);
    assert_true(strtoull(strewi_json_get(changed->items, "key")->text, NULL, 16) == before.keys[13]);

    diff = strewi_diff_levels(arena, second, second);
    assert_string_equal(diff_text(&diff, strewi_diff_write_text), "No placement changed, out of 103.\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(order_and_chunking_change_no_hash_or_total),
                                       TEST(the_hash_covers_all_of_a_placement),
                                       TEST(the_file_says_what_the_manual_says),
                                       TEST(a_level_reads_back_exactly),
                                       TEST(damage_is_named),
                                       TEST(damage_to_a_buffer_is_named),
                                       TEST(a_diff_finds_each_change_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

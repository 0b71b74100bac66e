/* Random rulesets with all of a landscape at once. Tiles, threads and a retained cook must give what a plain cook does,
 * down to the triangles that it makes. */
#include "tests/landscape/land.h"
#include "tests/support/cooking.h"

enum { LAND, ROAD, LOTS, HOUSE, LAYER, ROOF, LAYOUT, SEED, PART_COUNT };

static const char *part_of(int part, uint64_t draws) {
    double at[3];
    for (int i = 0; i < COUNT_OF(at); i++)
        at[i] = draw_between(&draws, 0, 1);
    const int choice = (int)draw_between(&draws, 0, 3);
    static const char *const layers[] = {"'slope': [20, 90]", "'inside': 'wood'", "'if': '=y > 3 + noise(9)'"};
    static const char *const layouts[] = {
        "", "'layout': {'type': 'maze', 'cells': [3, 3], 'flatten': 5},",
        "'grid': {'cell': 22}, 'layout': {'type': 'streets', 'cells': [3, 2], 'flatten': 2, 'grade': 9},"};
    switch (part) {
    case LAND:
        return strewi_format(arena, "'noise': %g, 'height': [-2, %g], 'resolution': %g", 50 + 50 * at[0], 4 + 6 * at[1],
                             1.5 + choice);
    case ROAD:
        return strewi_format(arena, "'%s': [[6, %g], [122, %g]], 'width': %g", choice ? "via" : "path", 60 + 50 * at[0],
                             60 + 50 * at[1], 3 + 3 * at[2]);
    case LOTS:
        return strewi_format(arena, "'width': [12, %d], 'depth': 12, 'inset': %g", 12 + 3 * choice, 1 + at[0]);
    case HOUSE:
        return strewi_format(arena, "'center': [%g, %g]", 80 + 30 * at[0], 10 + 30 * at[1]);
    case LAYER:
        return layers[choice];
    case ROOF:
        return strewi_format(arena, "'pitch': [25, %g], 'overhang': %g, 'gable': %s", 30 + 20 * at[0], at[1],
                             choice ? "true" : "false");
    case LAYOUT:
        return layouts[choice];
    default:
        return strewi_format(arena, "%d", choice);
    }
}

static const char *text_of(const uint64_t *draws) {
    return strewi_format(
        arena,
        "{'strew': 1, 'seed': %s, 'tile': 64, %s 'shapes': {"
        "'land': {'terrain': 'noise', 'bounds': [[0, 0], [128, 128]], %s},"
        "'road': {%s, 'grade': 9, 'flatten': 3}, 'lots': {'lots': 'land', 'front': 'road', %s, 'flatten': 2},"
        "'barn': {'circle': {%s, 'radius': 5}, 'flatten': 4}, 'woods': {'noise': 40}, 'wood': {'contour': 'woods'},"
        "'top': {'contour': 'land', 'value': 2.5}},"
        "'entities': {'grass': {'kind': 'floor'}, 'rock': {'kind': 'floor'}, 'slate': {'kind': 'floor'},"
        "'Wall': {'kind': 'wall', 'size': [2, 3, 0.2]}, 'Fence': {'kind': 'wall', 'size': [3, 1, 0.1]},"
        "'tree': {'kind': 'prop', 'size': [1, 5, 1]}, 'moss': {'size': [0.1, 0.1, 0.1]}},"
        "'rules': {'grass': {'on': 'floor', 'shape': 'land', 'place': 'grass'},"
        "'rock': {'on': 'floor', 'shape': 'land', 'place': 'rock', 'where': {%s}},"
        "'paving': {'on': 'floor', 'shape': 'road', 'place': 'slate'},"
        "'fence': {'on': 'path', 'shape': 'road', 'pattern': '<Fence>', 'bend': true, 'side': 'left'},"
        "'posts': {'on': 'path', 'shape': 'top', 'place': 'moss', 'step': 5},"
        "'walls': {'on': 'wall', 'shape': 'lots', 'stack': '<Wall>', 'storeys': [1, 2]},"
        "'roofs': {'on': 'block', 'shape': 'lots', 'place': 'slate', %s},"
        "'moss': {'on': 'surface', 'place': 'moss', 'density': 0.03, 'where': {'rule': ['roofs', 'rock']}},"
        "'trees': {'on': 'area', 'shape': 'wood', 'place': 'tree', 'spacing': 6, 'avoid': {'road': 2, 'lots': 2}}}}",
        part_of(SEED, draws[SEED]), part_of(LAYOUT, draws[LAYOUT]), part_of(LAND, draws[LAND]),
        part_of(ROAD, draws[ROAD]), part_of(LOTS, draws[LOTS]), part_of(HOUSE, draws[HOUSE]),
        part_of(LAYER, draws[LAYER]), part_of(ROOF, draws[ROOF]));
}

/* A sum over the placements, so that it does not depend on their order or their tiles. */
static uint64_t triangles_of(const StrewLevel *level) {
    uint64_t sum = 0;
    for (int i = 0; i < strew_batch_count(level); i++) {
        const StrewBatch batch = strew_batch(level, i);
        const StrewEntity entity = strew_entity(level, batch.entity);
        const uint64_t mesh = strewi_hash_bytes(entity.positions, (size_t)entity.vertex_count * 3 * sizeof(float)) +
                              strewi_hash_bytes(entity.indices, (size_t)entity.index_count * sizeof(uint32_t));
        for (int j = 0; j < batch.count; j++)
            sum += hash_join(mesh, batch.keys[j]);
    }
    return sum;
}

static void judge_tiles(const Cooked *whole) {
    uint64_t triangles = 0;
    int count = 0;
    for (int i = 0; i < 16; i++) {
        Cooked tile =
            cook_ruleset(whole->ruleset,
                         &(StrewCookOptions){.threads = 1, .has_tile = true, .tile_x = i % 4 - 1, .tile_z = i / 4 - 1});
        assert_part_of(&tile, whole, 1e-4);
        count += tile.count;
        triangles += triangles_of(tile.level);
        cooked_free(&tile);
    }
    assert_int_equal(count, whole->count);
    assert_true(triangles == triangles_of(whole->level));
}

static void every_way_to_cook_gives_one_landscape(void **state) {
    (void)state;
    for (int seed = 0; seed < seed_count(3); seed++) {
        uint64_t draws[PART_COUNT];
        StrewLevel *kept = NULL;
        for (int part = 0; part < PART_COUNT; part++)
            draws[part] = hash_pair(0, seed, part);
        for (int change = 0; change <= PART_COUNT; change++) {
            Cooked fresh = try_cook(&(StrewCookOptions){.threads = 2}, "%s", text_of(draws));
            if (!fresh.level)
                fail_msg("%s", fresh.messages);
            StrewLevel *again = strew_recook(kept, fresh.ruleset, &(StrewCookOptions){.threads = 1}, NULL);
            assert_non_null(again);
            assert_true(strew_level_hash(again) == strew_level_hash(fresh.level));
            assert_true(triangles_of(again) == triangles_of(fresh.level));
            assert_true(cooked_count(&fresh, "roofs", NULL) > 5);
            if (!change)
                judge_tiles(&fresh);
            strew_level_free(kept);
            cooked_free(&fresh);
            kept = again;
            draws[(seed + change) % PART_COUNT]++;
        }
        strew_level_free(kept);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_way_to_cook_gives_one_landscape)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

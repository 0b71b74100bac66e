/* What a formula reads of the world: distances and directions against brute force, noise, and features. */
#include "tests/support/dungeon.h"
#include "tests/support/files.h"

#include <stdio.h>

#define DEGREES (180 / 3.14159265358979323846)

typedef struct {
    double x, z;
} Spot;

typedef struct {
    Spot spot;
    double distance;
} Nearest;

/* Keeps the nearer of what is known and a line of so many corners. */
static Nearest nearer(Nearest known, const Placed *from, const Spot *corners, int count) {
    for (const Spot *a = corners, *b = a + 1; b < corners + count; a++, b++) {
        const double x = from->position[0] - a->x, z = from->position[2] - a->z, across = b->x - a->x,
                     along = b->z - a->z,
                     share = fmin(fmax((x * across + z * along) / (across * across + along * along + 1e-30), 0), 1),
                     distance = hypot(x - share * across, z - share * along);
        if (distance < known.distance)
            known = (Nearest){{a->x + share * across, a->z + share * along}, distance};
    }
    return known;
}

/* Fails unless a turn from the placement's own front faces the spot. */
static void assert_faces(const Placed *placed, double turn, Spot spot) {
    const double yaw = 2 * atan2((double)placed->rotation[1], (double)placed->rotation[3]) * DEGREES + turn;
    assert_near(remainder(yaw - atan2(spot.x - placed->position[0], spot.z - placed->position[2]) * DEGREES, 360), 0,
                0.05);
}

/* The sites of `probes` are turned every way, and span several windows. */
#define LAND                                                                                                           \
    "{'shapes': {'field': {'polygon': [[0, 0], [600, 0], [600, 400], [0, 400]]}, 'road': {'path': [[0, 90], "          \
    "[250, 200], [600, 30]], 'width': 6}, 'pond': {'polygon': [[100, 220], [300, 250], [150, 380]]}, 'well': "         \
    "{'points': [[400, 300]]}}, 'entities': {'dot': {}, 'hut': {'size': [8, 3, 4]}}, 'rules': {"                       \
    "'huts': {'on': 'area', 'shape': 'field', 'place': 'hut', 'count': 25, 'spacing': 30, 'yaw': [0, 360], 'scale': "  \
    "[1, 2]}, 'frames': {'on': 'area', 'shape': 'field', 'place': 'dot', 'density': 0.005, 'yaw': [0, 360]},"          \
    "'probes': {'on': 'placement', 'where': {'rule': 'frames'}, 'place': 'dot', %s}}}"

static void distance_and_toward_find_a_shape(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double half_width;
        int count;
        Spot corners[4];
    } shapes[] = {{"road", 3, 3, {{0, 90}, {250, 200}, {600, 30}}},
                  {"pond", 0, 4, {{100, 220}, {300, 250}, {150, 380}, {100, 220}}},
                  {"well", 0, 2, {{400, 300}, {400, 300}}}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        char fields[300];
        snprintf(fields, sizeof fields,
                 "'let': {'it': '%s'}, 'yaw': '=toward(it)', 'data': {'a': '=distance(it)', 'b': '=min(distance(it), "
                 "40)', 'c': '=toward(it, 40)', 'd': '=inside == `pond`'}",
                 shapes[i].name);
        Cooked cooked = cook_text(1, LAND, fields);
        assert_true(cooked_count(&cooked, "probes", NULL) > 1000);
        EACH_PLACED(probe, cooked, "probes") {
            const Nearest nearest = nearer((Nearest){.distance = INFINITY}, probe, shapes[i].corners, shapes[i].count);
            const double distance =
                i == 1 && probe->data[3] != 0 ? 0 : fmax(nearest.distance - shapes[i].half_width, 0);
            assert_near(probe->data[0], distance, 1e-3);
            assert_near(probe->data[1], fmin(distance, 40), 1e-3);
            assert_true((probe->data[2] == 0) == (distance >= 40));
            if (nearest.distance > 0.2)
                assert_faces(probe, 0, nearest.spot);
        }
        cooked_free(&cooked);
    }
}

/* Its distance is 0 inside a hut. */
static Nearest nearest_hut(const Cooked *cooked, const Placed *probe) {
    Nearest nearest = {.distance = INFINITY};
    EACH_PLACED(hut, *cooked, "huts") {
        Spot corners[5];
        int turns = 0;
        for (int i = 0; i < 5; i++) {
            double corner[3];
            placed_point(hut, (i + 1) & 2 ? 4 : -4, 0, i & 2 ? 2 : -2, corner);
            corners[i] = (Spot){corner[0], corner[2]};
        }
        for (const Spot *a = corners; a < corners + 4; a++)
            turns += (a[1].x - a->x) * (probe->position[2] - a->z) > (a[1].z - a->z) * (probe->position[0] - a->x);
        nearest = turns == 4 ? (Nearest){{hut->position[0], hut->position[2]}, 0} : nearer(nearest, probe, corners, 5);
    }
    return nearest;
}

static void distance_and_toward_find_a_placement(void **state) {
    (void)state;
    Cooked far = cook_text(2, LAND, "'yaw': '=toward(`huts`)'"),
           near = cook_text(2, LAND, "'data': {'a': '=min(distance(`huts`), 30)', 'b': '=toward(`huts`, 20)'}");
    assert_true(cooked_count(&near, "probes", NULL) > 1000);
    EACH_PLACED(probe, near, "probes") {
        const Nearest nearest = nearest_hut(&near, probe);
        assert_near(probe->data[0], fmin(nearest.distance, 30), 1e-3);
        if (nearest.distance >= 20)
            assert_near(probe->data[1], 0, 0);
        else if (nearest.distance > 0.2 || nearest.distance == 0)
            assert_faces(probe, probe->data[1], nearest.spot);
        if (nearest.distance > 0.2)
            assert_faces(cooked_find(&far, probe->key), 0, nearest.spot);
    }
    cooked_free(&far);
    cooked_free(&near);
}

static void a_margin_may_differ_from_site_to_site(void **state) {
    (void)state;
    Cooked all = cook_text(3, LAND, ""), kept = cook_text(3, LAND, "'avoid': {'huts': '=clamp(x / 20 - 5, -9, 20)'}"),
           near = cook_text(3, LAND, "'near': {'huts': '=clamp(z / 10, 1, 30)'}");
    assert_between(kept.count, near.count + 1, all.count - 20);
    EACH_PLACED(probe, all, "probes") {
        const double distance = nearest_hut(&all, probe).distance;
        assert_true(!cooked_find(&kept, probe->key) == (distance < fmin(probe->position[0] / 20 - 5, 20)));
        assert_true(!cooked_find(&near, probe->key) == (distance > fmin(fmax(probe->position[2] / 10, 1), 30)));
    }
    cooked_free(&all);
    cooked_free(&kept);
    cooked_free(&near);
}

static void noise_follows_only_its_numbers_and_the_seed(void **state) {
    (void)state;
    const char *fields = "'data': {'a': '=noise(20)', 'b': '=noise(2 * 10)', 'c': '=noise(20, 2)'}, 'seed': %d";
    char texts[2][100];
    for (int i = 0; i < 2; i++)
        snprintf(texts[i], sizeof texts[i], fields, i);
    Cooked first = cook_text(4, LAND, texts[0]), second = cook_text(4, LAND, texts[1]);
    double sum = 0;
    EACH_PLACED(probe, first, "probes") {
        assert_between(probe->data[0], 0, 1);
        assert_true(probe->data[0] == probe->data[1] && probe->data[0] != probe->data[2]);
        assert_true(placed_same(probe, cooked_find(&second, probe->key), 0));
        sum += probe->data[0];
    }
    assert_near(sum / cooked_count(&first, "probes", NULL), 0.5, 0.05);
    cooked_free(&first);
    cooked_free(&second);
}

#define HOUSE(west, east, properties)                                                                                  \
    "{\"type\": \"Feature\", \"properties\": {" properties                                                             \
    "}, \"geometry\": {\"type\": \"Polygon\", \"coordinates\": "                                                       \
    "[[[" west ", 0], [" east ", 0], [" east ", -10], [" west ", -10], [" west ", 0]]]}}"
#define LEVELS "'data': {'levels': '=feature(`levels`, 1)', 'shop': '=feature(`use`, ``) == `shop`'}"
#define PIECES                                                                                                         \
    "'entities': {'dot': {}, 'Wall': {'kind': 'wall', 'size': [2, 3, 0.2]}, 'post': {'kind': 'cap'}, 'lead': "         \
    "{'kind': 'floor'}},"

/* Three houses of 10 m in a row, of 3, 5 and no levels. The second is a shop. */
static void every_site_of_a_terrace_has_its_own_house(void **state) {
    (void)state;
    must_write_text(STREW_SCRATCH_FOLDER "/formulas-terrace.geojson",
                    "{\"type\": \"FeatureCollection\", \"features\": [" HOUSE("0", "10", "\"levels\": 3") "," HOUSE(
                        "10", "20", "\"levels\": \"5\", \"use\": \"shop\"") "," HOUSE("20", "30", "") "]}");
    Cooked cooked = cook_text(
        0, "{'shapes': {'row': {'file': 'formulas-terrace.geojson', 'units': 'metres'}}," PIECES "'rules': {"
           "'walls': {'on': 'wall', 'shape': 'row', 'stack': '<Wall>', 'storeys': '=feature(`levels`, 1)', " LEVELS "},"
           "'signs': {'on': 'face', 'place': 'dot', 'where': {'behind': {'not': 'floor'}}, " LEVELS "},"
           "'bulbs': {'on': 'placement', 'place': 'dot', 'where': {'rule': 'signs'}, " LEVELS "},"
           "'moss': {'on': 'surface', 'place': 'dot', 'density': 0.1, 'where': {'rule': 'walls', 'if': "
           "'=abs(x %% 10 - 5) < 4'}, " LEVELS "},"
           "'roofs': {'on': 'block', 'shape': 'row', 'place': 'lead', " LEVELS "},"
           "'weeds': {'on': 'area', 'shape': 'row', 'place': 'dot', 'density': 0.2, " LEVELS "}}}");
    static const int levels[] = {3, 5, 1};
    int walls[6] = {0};
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++) {
        double behind[3];
        const bool is_on_wall = strchr("sb", placed->rule[0]) || strcmp(placed->rule, "walls") == 0;
        placed_point(placed, 0, 0, is_on_wall ? -0.5 : 0, behind);
        walls[(int)placed->data[0]] += strcmp(placed->rule, "walls") == 0;
        if (strcmp(placed->rule, "roofs") != 0)
            assert_near(placed->data[0], levels[(int)(behind[0] / 10)], 0);
        else
            assert_near(placed->position[1], 3 * placed->data[0], 0.1);
        assert_near(placed->data[1], placed->data[0] == 5, 0);
    }
    for (int i = 0; i < 3; i++)
        assert_int_equal(walls[levels[i]], 20 * levels[i]);
    assert_int_equal(cooked_count(&cooked, "roofs", NULL), 3);
    assert_true(cooked_count(&cooked, "bulbs", NULL) && cooked_count(&cooked, "moss", NULL) &&
                cooked_count(&cooked, "weeds", NULL));
    cooked_free(&cooked);
}

static void the_houses_of_a_map_stay_apart(void **state) {
    (void)state;
    Cooked cooked = cook_text(0,
                              "{'shapes': {'row': {'file': '%s/tests/fixtures/terrace.geojson'}}," PIECES "'rules': {"
                              "'walls': {'on': 'wall', 'shape': 'row', 'stack': '<Wall>', 'height': "
                              "'=3 + feature(`addr:housenumber`)'}, 'roofs': {'on': 'block', 'shape': 'row', 'place': "
                              "'lead', 'data': {'number': '=feature(`addr:housenumber`)'}}}}",
                              STREW_SOURCE_FOLDER);
    unsigned numbers = 0;
    EACH_PLACED(roof, cooked, "roofs") {
        assert_near(roof->position[1], 3 + roof->data[0], 0.1);
        numbers += 1U << (int)roof->data[0];
    }
    assert_int_equal(numbers, 0xfff);
    cooked_free(&cooked);
}

#define TREES                                                                                                          \
    "{'shapes': {'it': {'file': 'formulas-trees.csv'}}, 'entities': {'oak': {}, 'ash': {}, 'tree': {'variants': "      \
    "{'oak': '=feature(`species`) == `oak`', 'ash': '=feature(`species`) != `oak`'}}}, 'rules': {'trees': {'on': "     \
    "'point', 'shape': 'it', 'place': 'tree', 'scale': '=%s'}}}"

static void a_point_has_its_row(void **state) {
    (void)state;
    must_write_text(STREW_SCRATCH_FOLDER "/formulas-trees.csv",
                    "x,z,species,size\n1,0,oak,1\n2,0,ash,2\n2,0,ash,2\n3,0,oak,\n4,0,,4\n");
    Cooked cooked = cook_text(0, TREES, "feature(`size`, x)");
    assert_int_equal(cooked.count, 5);
    EACH_PLACED(tree, cooked, "trees") {
        assert_near(tree->scale[0], tree->position[0], 0);
        assert_string_equal(tree->entity, (int)tree->position[0] % 2 ? "oak" : "ash");
    }
    cooked_free(&cooked);
    assert_refused("=feature('size') is missing", TREES, "feature(`size`)");
    assert_refused("did you mean \"size\"?", TREES, "feature(`siz`)");
}

/* The storeys have other bays, so the faces that share a column's key are far apart. */
#define SHAFTS                                                                                                         \
    "{'tile': 20, 'shapes': {'it': {'polygon': [[0, 0], [96, 0], [96, 9], [0, 9]]}}, 'entities': {'Wide': {'kind': "   \
    "'wall', 'size': [6, 3, 0.2]}, 'Slim': {'kind': 'wall', 'size': [2, 3, 0.2]}, 'Glass': {'kind': 'wall', 'size': "  \
    "[2, 3, 0.2]}}, 'rules': {'walls': {'on': 'wall', 'shape': 'it', 'stack': '[Wide]<Slim>', 'storeys': 2},"          \
    "'shafts': {'on': 'face', 'stack': '<Glass>', 'chance': 0.3, 'where': {'if': '=random() < 0.8 and x > 9'}}}}"

static void columns_that_an_if_picks_are_alike_in_tiles(void **state) {
    (void)state;
    Cooked whole = cook_text(0, SHAFTS);
    int count = 0;
    for (int i = 0; i < 12; i++) {
        Cooked tile =
            cook_ruleset(whole.ruleset, &(StrewCookOptions){.has_tile = true, .tile_x = i / 2 - 1, .tile_z = -(i % 2)});
        for (const Placed *placed = tile.placed; placed < tile.placed + tile.count; placed++)
            assert_non_null(cooked_find(&whole, placed->key));
        count += tile.count;
        cooked_free(&tile);
    }
    assert_true(count == whole.count && cooked_count(&whole, "shafts", NULL) > 5);
    cooked_free(&whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distance_and_toward_find_a_shape),
        cmocka_unit_test(distance_and_toward_find_a_placement),
        cmocka_unit_test(a_margin_may_differ_from_site_to_site),
        cmocka_unit_test(noise_follows_only_its_numbers_and_the_seed),
        cmocka_unit_test(every_site_of_a_terrace_has_its_own_house),
        cmocka_unit_test(the_houses_of_a_map_stay_apart),
        cmocka_unit_test(a_point_has_its_row),
        cmocka_unit_test(columns_that_an_if_picks_are_alike_in_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

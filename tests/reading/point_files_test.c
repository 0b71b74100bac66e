/* Shapes of points: typed, and from tables, GeoJSON, Tiled and Houdini. */
#include "geometry/forms.h"
#include "tests/shape_file_fixture.h"

#define CASES STREW_SOURCE_FOLDER "/tests/fuzz/cases/points/"

static void check_point(const Shape *shape, int index, Point wanted, double tolerance, int line) {
    assert_true(shape->type == SHAPE_POINTS && index < shape->points->count);
    check_near(shape->points->spots[index].x, wanted.x, tolerance, __FILE__, line);
    check_near(shape->points->spots[index].z, wanted.z, tolerance, __FILE__, line);
    double height = shape->points->heights[index];
    check_near(isnan(height) ? -1e9 : height, isnan(wanted.y) ? -1e9 : wanted.y, tolerance, __FILE__, line);
}
#define assert_point(shape, index, x, y, z) check_point(shape, index, (Point){x, y, z}, 1e-9, __LINE__)

static const Shape *table_of(const char *text, const char *more) {
    save_text("table.csv", text);
    return shape_of(strewi_format(arena, "'file': 'shapes-table.csv'%s", more));
}

static const char *table_error(const char *text) {
    save_text("table.csv", text);
    return error_of("'file': 'shapes-table.csv'");
}

static void typed_points_are_scaled_and_moved(void **state) {
    (void)state;
    const Shape *shape = shape_of("'points': [[1, 2], [3, 4, 5]], 'scale': 2, 'offset': [10, 0]");
    assert_point(shape, 0, 12, NAN, 4);
    assert_point(shape, 1, 16, 8, 10);
    assert_point(shape_of("'points': [7, 8]"), 0, 7, NAN, 8);
    assert_contains(error_of("'points': [[1, 2, 3, 4]]"), "a point must be [x, z]");
    assert_contains(error_of("'points': []"), "has no points");
    assert_contains(error_of("'points': [[0, 0], [0, 1], [2e6, 0]]"), "limit of 1000 km");
    assert_contains(error_of("'points': true"), "must be a list");
    assert_contains(error_of("'points': [[1, 2]], 'width': 2"), "does not go with");
}

static void the_nearest_point_is_that_of_a_plain_search(void **state) {
    (void)state;
    enum { COUNT = 200 };
    uint64_t random = 5;
    Vec2 spots[COUNT];
    const char *text = "x,z";
    for (int i = 0; i < COUNT; i++) {
        spots[i] = draw_spot(&random, bounds_around((Vec2){0, 0}, i % 2 ? 3 : 300));
        text = strewi_format(arena, "%s\n%.17g,%.17g", text, spots[i].x, spots[i].z);
    }
    const Shape *shape = table_of(text, "");
    for (int trial = 0; trial < 2000; trial++) {
        Vec2 spot = draw_spot(&random, bounds_around((Vec2){0, 0}, trial % 2 ? 5 : 500));
        int nearest = 0;
        for (int i = 1; i < COUNT; i++)
            if (hypot(spots[i].x - spot.x, spots[i].z - spot.z) <
                hypot(spots[nearest].x - spot.x, spots[nearest].z - spot.z))
                nearest = i;
        assert_int_equal(strewi_shape_feature_at(shape, spot), nearest);
        assert_near(vec2_distance(strewi_shape_nearest(shape, spot), spots[nearest]), 0, 1e-9);
        assert_near(strewi_shape_distance(shape, spot, 20),
                    fmin(hypot(spots[nearest].x - spot.x, spots[nearest].z - spot.z), 20), 1e-9);
    }
}

static void a_table_is_the_same_however_it_is_saved(void **state) {
    (void)state;
    static const char *const tables[] = {
        "name,x,y,z\nFöhre,1.5,,-2\n'a, ''b''\nc',3,0.25,4000\n",
        "\xef\xbb\xbfX,Y,Z\r\n1.5,,-2\r\n3,.25,4e3\r\n,,\r\n\r\n",
        "sep=;\r\nZ;X (m);Y\r\n-2;1,5;\r\n4000;3;0,250",
        "Trees of the park\n\n x \t y \t z \r+1,5\t\t-2\r'3'\t0,25\t04000\r",
        "'x','y','z',\n'1,5','','-2',\n'3','0,25','4000',\n",
        "sep=:\nx:y:z\n1.5::-2\n3:0.25:4000\n",
    };
    const Shape *first = table_of(tables[0], "");
    for (int i = 0; i < COUNT_OF(tables); i++) {
        const Shape *shape = table_of(tables[i], "");
        assert_int_equal(diagnostics.count, 0);
        assert_int_equal(shape->points->count, 2);
        assert_point(shape, 0, 1.5, NAN, -2);
        assert_point(shape, 1, 3, 0.25, 4000);
        assert_memory_equal(shape->point_ids, first->point_ids, 2 * sizeof(uint64_t));
    }
    /* The name is ö and a tree, which takes a pair of surrogates. */
    static const uint16_t units[] = {0xfeff, 'x',  '\t', 'z',  '\t', 'n',  'a',  'm',    'e',
                                     '\r',   '\n', '1',  '\t', '2',  '\t', 0xf6, 0xd83c, 0xdf32};
    for (int is_big = 0; is_big < 2; is_big++) {
        uint8_t bytes[sizeof units];
        for (int i = 0; i < COUNT_OF(units) * 2; i++)
            bytes[i] = (uint8_t)(units[i / 2] >> 8 * ((i & 1) ^ is_big));
        save("unicode.txt", bytes, sizeof bytes);
        assert_point(shape_of("'file': 'shapes-unicode.txt', 'pick': '\xc3\xb6\xf0\x9f\x8c\xb2'"), 0, 1, NAN, 2);
    }
}

static void a_bad_table_is_refused_at_its_line(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"1,2\n3,4\n", "csv:1:1", "no header"},
        {"", "csv:1:1", "no header"},
        {"x,z,X\n1,2,3", "csv:1:1", "two columns give \"x\""},
        {"x,z\n1,2\n3,four\n", "csv:3:3", "\"z\" must be a number, but is \"four\""},
        {"x,z\r1,2\r3,\r", "csv:3:3", "\"z\" must be a number"},
        {"x,z\n1,5,2,5\n", "csv:2:5", "has no heading"},
        {"x,z,name\n1,2,'oak\n3,4,elm\n", "csv:2:5", "quotes do not close"},
        {"x,z,name\n1,2,F\xf6hre\n", "csv:2:6", "CSV UTF-8"},
        {"x;z\n1.200;2\n3,5;4\n", "csv:3:1", "one on line 2 has a point"},
        {"x,z\n'1,200',2\n", "csv:2:2", "decimals or thousands"},
        {"lon,lat\n52,130\n", "csv:2:1", "off the globe"},
        {"x,z\n", "shapes.jsonc", "has no points"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(table_error(cases[i][0]), cases[i][1]);
        assert_contains(first_message(), cases[i][2]);
    }
    assert_contains(table_error(repeated("x,z\n", "1,2\n", 4000001, "")), "limit of 4000000 points");
    assert_contains(table_error(repeated("x,z", ",a", 5000, "\n1,2")), "limit of 4096 columns");
}

static void rows_without_a_place_are_left_out_with_a_warning(void **state) {
    (void)state;
    assert_int_equal(table_of("name,x,z\na,1,2\nb,,\nc,3,4\nd,9e9,0\nTotal,4,6\n", "")->points->count, 2);
    assert_contains(all_messages(), "2 rows with no place");
    assert_contains(all_messages(), "1 point over the limit of 1000 km");
}

static void rows_are_picked_by_any_column(void **state) {
    (void)state;
    const char *text = "ID;Name;x;z;Size\n07;well;1;1;1,50\n8;;2;2;\n9;oak;3;3;2\n";
    assert_point(table_of(text, ", 'pick': 'oak'"), 0, 3, NAN, 3);
    assert_point(table_of(text, ", 'pick': 8"), 0, 2, NAN, 2);
    assert_int_equal(table_of(text, ", 'pick': 'size=1.5'")->points->count, 1);
    assert_int_equal(table_of(text, ", 'pick': 'size=*'")->points->count, 2);
    assert_contains(error_of("'file': 'shapes-table.csv', 'pick': 'wall'"), "did you mean \"well\"");
    assert_contains(error_of("'file': 'shapes-table.csv', 'pick': 'Sise=2'"), "did you mean \"Size=2\"");
}

static void maps_have_north_up_and_share_an_origin(void **state) {
    (void)state;
    assert_point(table_of("x,y\n10,20\n", ""), 0, 10, NAN, -20);
    assert_point(table_of("east,north,altitude\n0.01,0.02,3\n0.02,0.02,\n", ""), 0, 0.01, 3, -0.02);
    assert_point(table_of("x,y\n391000,5820000\n391010,5820030\n", ""), 1, 10, NAN, -30);
    assert_between(table_of("X,Y\n13.405,52.52\n13.405,52.521\n", "")->points->spots[1].z, -111.4, -111.1);
    assert_contains(all_messages(), "are read as degrees");

    const Ruleset *ruleset = load_ruleset("'shapes': {'a': {'file': '" CASES "degrees.csv'}, 'b': {'file': '" CASES
                                          "places.geojson', 'points': true}}");
    const Shape *table = &ruleset->shapes[0], *map = &ruleset->shapes[1];
    assert_int_equal(map->points->count, 3);
    assert_point(map, 0, 0, 34, 0);
    assert_point(table, 1, map->points->spots[1].x, NAN, map->points->spots[2].z);
    assert_near(map->points->spots[1].x, 67.9, 0.1);
    assert_near(map->points->heights[2], 2, 0);
    assert_int_equal(strewi_shape_feature_of(map, 2), 1);
}

static void a_map_gives_points_if_nothing_else_is_picked(void **state) {
    (void)state;
    assert_true(shape_of("'file': '" CASES "places.geojson'")->type == SHAPE_PATH);
    assert_point(shape_of("'file': '" CASES "places.geojson', 'pick': 'species=oak', 'heights': false"), 0, 0, NAN, 0);
    assert_contains(error_of("'file': '" CASES "places.geojson', 'heights': false"), "only goes with points");
    save_text("metres.geojson", "{'type':'MultiPoint','coordinates':[[10,20],[150,95]]}");
    assert_point(shape_of("'file': 'shapes-metres.geojson'"), 1, 150, NAN, -95);
    save_text(
        "spawns.tmx",
        "<map orientation='orthogonal' width='9' height='9' tilewidth='16' tileheight='16'><objectgroup name='spawns'>"
        "<object id='1' name='camp' x='32' y='8'><point/></object>"
        "<object id='2' x='8' y='0' width='8' height='8'/></objectgroup></map>");
    assert_true(shape_of("'file': 'shapes-spawns.tmx'")->type == SHAPE_POLYGON);
    assert_point(shape_of("'file': 'shapes-spawns.tmx', 'pick': 'camp'"), 0, 8, NAN, 2);
    assert_int_equal(shape_of("'file': 'shapes-spawns.tmx', 'points': true")->points->count, 1);
}

static void houdini_packs_values_in_three_ways(void **state) {
    (void)state;
    const Shape *shape = shape_of("'file': '" CASES "paged.geo'");
    assert_point(shape, 1, 4, 5, 6);
    assert_point(shape, 2, 7, 8, 9);
    assert_point(shape, 3, 7, 8, 9);
    assert_point(shape, 4, 10, 11, 12);
    assert_int_equal(shape_of("'file': '" CASES "paged.geo', 'pick': 'species=*'")->points->count, 4);
    assert_point(shape_of("'file': '" CASES "paged.geo', 'pick': 'species=pine'"), 0, 4, 5, 6);
    assert_point(shape_of("'file': '" CASES "paged.geo', 'pick': 'Cd.g=0.25'"), 0, 7, 8, 9);
    assert_point(shape_of("'file': '" CASES "paged.geo', 'pick': 9"), 0, 10, 11, 12);
    static const char *const bad[][2] = {{"PGEOMETRY V5", "not Houdini's JSON"},
                                         {"['pointcount',5000000]", "limit of 4000000"},
                                         {"['pointcount',1]", "no attribute \"P\""},
                                         {"['pointcount',2,'attributes',['pointattributes',[[['type','numeric','name','"
                                          "P'],['size',3,'values',['tuples',[[1,2,3]]]]]]]]",
                                          "for point 1"}};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        save_text("bad.geo", bad[i][0]);
        assert_contains(error_of("'file': 'shapes-bad.geo'"), bad[i][1]);
    }
}

static void ids_follow_the_id_or_else_the_place(void **state) {
    (void)state;
    const uint64_t *before = table_of("id,x,z\n007,1,1\nb,2,2\n,3,3\n,3,3\n", "")->point_ids;
    const uint64_t *after = table_of("id,x,z\n,9,9\n,3.0000000001,3\nb,2,2\n7,5,5\n", ", 'offset': [4, 4]")->point_ids;
    assert_true(before[0] == after[3] && before[1] == after[2] && before[2] == after[1] && before[2] != before[3]);
    assert_int_equal(diagnostics.count, 0);
    before = table_of("id,x,z\n1,1,1\n1,2,2\n", "")->point_ids;
    assert_contains(first_message(), "csv:3:1: warning: an earlier point also has the id \"1\"");
    after = table_of("id,x,z\n1,2,2\n1,1,1\n", "")->point_ids;
    assert_true(before[0] == after[1] && before[1] == after[0] && before[0] != before[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(typed_points_are_scaled_and_moved),
        TEST(the_nearest_point_is_that_of_a_plain_search),
        TEST(a_table_is_the_same_however_it_is_saved),
        TEST(a_bad_table_is_refused_at_its_line),
        TEST(rows_without_a_place_are_left_out_with_a_warning),
        TEST(rows_are_picked_by_any_column),
        TEST(maps_have_north_up_and_share_an_origin),
        TEST(a_map_gives_points_if_nothing_else_is_picked),
        TEST(houdini_packs_values_in_three_ways),
        TEST(ids_follow_the_id_or_else_the_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

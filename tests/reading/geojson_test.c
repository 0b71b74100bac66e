#include "geometry/plane.h"
#include "registry/shapes/files.h"
#include "strew.h"
#include "tests/shape_file_fixture.h"
#include "tests/support/cooking.h"

static void geojson_is_laid_flat_with_north_up(void **state) {
    (void)state;
    save_text(
        "town.geojson",
        "{'type': 'FeatureCollection', 'features': ["
        "{'type': 'Feature', 'id': 7, 'properties': {'name': 'park'}, 'geometry': {'type': 'Polygon', 'coordinates': "
        "[[[10, 60], [10.002, 60], [10.002, 60.001, 5], [10, 60.001], [10, 60]]]}},"
        "{'type': 'Feature', 'properties': {'highway': 'lane'}, 'geometry': {'type': 'MultiLineString', 'coordinates': "
        "[[[10, 60], [10, 60.001]]]}}, {'type': 'Feature', 'properties': null, 'geometry': null}]}");
    /* At 60 degrees north a degree is 55.80 km east and 111.41 km north. */
    const Shape *park = shape_of("'file': 'shapes-town.geojson', 'pick': 'park', 'origin': [10, 60]");
    assert_near(park->bounds.max.x, 111.60, 0.01);
    assert_near(park->bounds.min.z, -111.41, 0.01);
    assert_near(shape_of("'file': 'shapes-town.geojson', 'pick': 7")->bounds.max.x, 111.6, 0.01);
    assert_near(shape_of("'file': 'shapes-town.geojson', 'pick': 'highway=lane'")->bounds.max.x, 0, 0.01);
    save_text(
        "plots.json",
        "{'type': 'MultiPolygon', 'coordinates': [[[[0, 0], [9, 0], [9, 9], [0, 9]], [[1, 1], [2, 1], [2, 2], [1, 2]]],"
        "[[[9, 0], [12, 0], [12, 9], [9, 9]]]]}");
    const Shape *plots = shape_of("'file': 'shapes-plots.json'");
    assert_contains(all_messages(), "could be degrees or metres, and are read as metres");
    assert_near(strewi_shape_area(plots), 107, 1e-9);
    assert_true(plots->outlines.count == 2 && plots->outlines.items[0].count == 4 && plots->bounds.min.z == -9);
}

#define COLLECTION(features) "{'type': 'FeatureCollection', 'features': [" features "]}"
#define HOUSE(properties, rings)                                                                                       \
    "{'type': 'Feature', 'properties': {" properties "}, 'geometry': {'type': 'Polygon', 'coordinates': [" rings "]}}"
#define PLOT "[[10, 60], [10.001, 60], [10.001, 60.001], [10, 60.001], [10, 60]]"
#define FAR_PLOT "[[11.5, 60], [11.501, 60], [11.501, 60.001], [11.5, 60.001], [11.5, 60]]"
#define SQUARE "[[200, 0], [220, 0], [220, 20], [200, 20], [200, 0]]"

static const Shape *geojson_shape(const char *text, const char *fields) {
    save_text("map.geojson", text);
    return shape_of(strewi_format(arena, "'file': 'shapes-map.geojson', %s", fields));
}

static const char *geojson_error(const char *text, const char *fields) {
    save_text("map.geojson", text);
    error_of(strewi_format(arena, "'file': 'shapes-map.geojson', %s", fields));
    return all_messages();
}

static const char *line_in(const char *crs, const char *positions) {
    return strewi_format(
        arena, "{'type': 'LineString', 'coordinates': [%s], 'crs': {'type': 'name', 'properties': {'name': '%s'}}}",
        positions, crs);
}

static void degrees_are_the_default_and_the_level_stays_put(void **state) {
    (void)state;
    static const char *const files[] = {
        COLLECTION(HOUSE("'name': 'a'", PLOT)),
        COLLECTION(HOUSE("'name': 'a'", PLOT) "," HOUSE("", FAR_PLOT)),
        COLLECTION(HOUSE("'name': 'a'", PLOT) "," HOUSE("", SQUARE)),
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        assert_bounds(geojson_shape(files[i], "'pick': 'a'"), 0, -111.412, 55.8, 0, 0.001);
        assert_int_equal(diagnostics.count, 0);
    }
    assert_near(
        geojson_shape(COLLECTION(HOUSE("", FAR_PLOT) "," HOUSE("'name': 'a'", PLOT)), "'pick': 'a'")->bounds.min.x,
        -83700, 0.01);
    assert_bounds(geojson_shape("{'type': 'LineString', 'coordinates': [[179.9995, 0], [-179.9995, 0]]}", ""), 0, 0,
                  111.319, 0, 0.001);
    assert_bounds(geojson_shape(HOUSE("", SQUARE), ""), 200, -20, 220, 0, 0);
    assert_bounds(geojson_shape("{'type': 'LineString', 'coordinates': [[5e5, 6e6], [500010, 6000020]]}", ""), 0, -20,
                  10, 0, 0);
    geojson_shape(HOUSE("", PLOT), "'origin': [10, 59]");
    assert_contains(first_message(), "widths are 3% out");
    assert_contains(geojson_error(HOUSE("", PLOT), "'origin': [60, 10]"), "check the \"units\", \"origin\"");
}

/* PROJ 9.1 gives these for 13.405 E 52.52 N and for 13.407 E 52.521 N, which is 135.759 m east and 111.277 m north. */
#define BERLIN "[13.405, 52.52], [13.407, 52.521]"
#define BERLIN_3857 "[1492237.7741, 6894699.8013], [1492460.4131, 6894882.7489]"
#define BERLIN_32633 "[391779.2593, 5820072.1592], [391917.4048, 5820180.3843]"
#define BERLIN_25832 "[798812.8026, 5827999.9000], [798941.6050, 5828119.3384]"

static void a_crs_is_honoured_or_refused_by_name(void **state) {
    (void)state;
    static const struct {
        const char *crs, *positions;
        Vec2 size;
    } cases[] = {
        {"urn:ogc:def:crs:OGC:1.3:CRS84", BERLIN, {135.759, 111.277}},
        {"EPSG:4326", BERLIN, {135.759, 111.277}},
        {"urn:ogc:def:crs:EPSG:6.9:4258", BERLIN, {135.759, 111.277}},
        {"http://www.opengis.net/def/crs/EPSG/0/3857", BERLIN_3857, {135.759, 111.277}},
        {"ESRI:102100", BERLIN_3857, {135.759, 111.277}},
        {"urn:ogc:def:crs:EPSG::32633", BERLIN_32633, {138.1455, 108.2251}},
        {"urn:ogc:def:crs,crs:EPSG::25832,crs:EPSG::5783", BERLIN_25832, {128.8024, 119.4384}},
        {"epsg:27700", "[10, 20], [10.5, 21]", {0.5, 1}},
        {"urn:ogc:def:crs:EPSG::2263", "[987000, 210000], [997000, 210100]", {3048.0061, 30.48}},
        {"EPSG:2222", "[987000, 210000], [997000, 210100]", {3048, 30.48}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_bounds(geojson_shape(line_in(cases[i].crs, cases[i].positions), ""), 0, -cases[i].size.z,
                      cases[i].size.x, 0, 0.001);
    assert_near(
        geojson_shape(
            "{'crs': {'type': 'EPSG', 'properties': {'code': 3857}}, 'type': 'LineString', 'coordinates': [" BERLIN_3857
            "]}",
            "")
            ->bounds.max.x,
        135.759, 0.001);
    assert_contains(geojson_error(line_in("EPSG:3395", BERLIN_3857), ""), "the \"crs\" EPSG:3395 is not one");
    assert_contains(geojson_error(line_in("EPSG:4326", BERLIN_3857), ""), "off the globe");
    assert_contains(
        geojson_error(
            "{'crs': {'type': 'link', 'properties': {'href': 'a.prj'}}, 'type': 'LineString', 'coordinates': [" BERLIN
            "]}",
            ""),
        "a.prj");
    assert_contains(geojson_error(strewi_format(arena, COLLECTION("%s, %s"), line_in("EPSG:4326", BERLIN),
                                                line_in("EPSG:3857", BERLIN_3857)),
                                  ""),
                    "an earlier one is EPSG:4326");
    assert_near(geojson_shape(line_in("EPSG:3395", BERLIN_3857), "'units': 'metres'")->bounds.max.x, 222.639, 0.001);
}

static const Shape *two_shapes(const char *first, const char *second, const char *fields) {
    save_text("first.geojson", first);
    save_text("second.geojson", second);
    const Ruleset *ruleset = try_ruleset(strewi_format(
        arena, "'shapes': {'a': {'file': 'shapes-second.geojson'}, 'b': {'file': 'shapes-first.geojson', %s}}",
        fields));
    return ruleset ? ruleset->shapes : NULL;
}

static void assert_lined_up(const Shape *shapes, double tolerance) {
    assert_non_null(shapes);
    assert_bounds(shapes, shapes[1].bounds.min.x, shapes[1].bounds.min.z, shapes[1].bounds.max.x,
                  shapes[1].bounds.max.z, tolerance);
}

static void the_files_of_a_ruleset_line_up(void **state) {
    (void)state;
    const char *lines[] = {line_in("EPSG:4326", BERLIN), line_in("EPSG:3857", BERLIN_3857),
                           line_in("EPSG:32633", BERLIN_32633), line_in("EPSG:25832", BERLIN_25832)};
    for (int i = 0; i < COUNT_OF(lines); i++)
        for (int j = 0; j < COUNT_OF(lines); j++)
            assert_lined_up(two_shapes(lines[i], lines[j], ""), 0.02);
    assert_lined_up(two_shapes(line_in("EPSG:32756", "[334873.1988, 6252266.0918], [335056.3145, 6252380.1987]"),
                               line_in("CRS84", "[151.215, -33.857], [151.217, -33.856]"), ""),
                    0.02);
    const Shape *shapes = two_shapes(HOUSE("", PLOT), HOUSE("", FAR_PLOT), "");
    assert_non_null(shapes);
    assert_near(shapes[0].bounds.min.x, 83700, 0.01);
    assert_near(shapes[1].bounds.min.x, 0, 0);
    shapes = two_shapes(HOUSE("", PLOT), HOUSE("", FAR_PLOT), "'origin': [11.5, 60]");
    assert_non_null(shapes);
    assert_near(shapes[0].bounds.min.x, 0, 0);
    assert_null(two_shapes(lines[0], line_in("EPSG:27700", "[530000, 180000], [530100, 180100]"), ""));
    assert_contains(first_message(), "is in EPSG:27700, and cannot be lined up");
}

static uint64_t level_hash(const char *file, const char *fields) {
    Cooked cooked = cook_text(
        0,
        "{'shapes': {'s': {'file': '%s', %s}}, 'entities': {'p': {'kind': 'cap'}, 'f': {'kind': 'floor'}}, 'rules': {"
        "'a': {'on': 'corner', 'shape': 's', 'place': 'p'}, 'b': {'on': 'area', 'shape': 's', 'place': 'p', 'density': "
        "0.002}, 'c': {'on': 'floor', 'shape': 's', 'place': 'f'}}}",
        file, fields);
    uint64_t hash = strew_level_hash(cooked.level);
    cooked_free(&cooked);
    return hash;
}

/* The hashes here and below are from when the middle of the file was the default. */
static void the_middle_as_origin_keeps_a_released_level(void **state) {
    (void)state;
    const char *path = STREW_SOURCE_FOLDER "/tests/fixtures/terrace.geojson";
    assert_true(level_hash(path, "'origin': 'middle'") == UINT64_C(0x2c9d0da60826bdd8));
    assert_true(level_hash(path, "") != UINT64_C(0x2c9d0da60826bdd8));
}

static void a_real_campus_loads_without_a_word(void **state) {
    (void)state;
    skip_without_shared();
    assert_true(level_hash(SHARED_FOLDER "/maps/campus.geojson", "'pick': 'building=yes', 'origin': 'middle'") ==
                UINT64_C(0xa0b65b5a655aee44));
    assert_true(shape_of("'file': '" SHARED_FOLDER "/maps/campus.geojson', 'pick': 'highway=*'")->type == SHAPE_PATH);
    assert_true(shape_of("'file': '" SHARED_FOLDER "/maps/campus.geojson', 'pick': 'building=*'")->type ==
                SHAPE_POLYGON);
    assert_int_equal(diagnostics.count, 0);
}

static void pick_takes_names_values_and_wildcards(void **state) {
    (void)state;
    const char *town = COLLECTION(HOUSE("'building': 'yes', 'levels': 2.0, 'NAME': 'Caf\\u00e9'", SQUARE) "," HOUSE(
        "'b\\u0075ilding': 'hut', 'levels': '2', 'old': true",
        "[[300, 0], [310, 0], [310, 10], [300, 0]]") "," HOUSE("'building': null, 'more': {'building': 'yes'}",
                                                               "[[400, 0], [402, 0], [402, 1], [400, 0]]"));
    static const struct {
        const char *pick;
        double area;
    } cases[] = {{"'building=*'", 450}, {"'building=hut'", 50}, {"'levels=2'", 450},
                 {"'old=true'", 50},    {"'Caf\xc3\xa9'", 400}, {"['old=*', 'more=*']", 51}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_near(strewi_shape_area(geojson_shape(town, strewi_format(arena, "'pick': %s", cases[i].pick))),
                    cases[i].area, 0);
    assert_contains(geojson_error(town, "'pick': 'bulding=*'"), "did you mean \"building=*\"");
}

static void bare_geometries_load(void **state) {
    (void)state;
    const char *town = COLLECTION(
        "{'type': 'Feature', 'id': 'values', 'roadWidth': 8}, {'type': 'MultiPolygon', 'id': 'buildings', "
        "'coordinates': "
        "[[[[200, 0], [210, 0], [210, 10], [200, 10]]], [[[220, 0], [230, 0], [230, 20], [220, 20]]]]},"
        "{'geometries': [{'coordinates': [" SQUARE
        "], 'type': 'Polygon'}, {'type': 'Point', 'coordinates': []}], 'id': 'green', 'type': 'GeometryCollection'}");
    assert_near(strewi_shape_area(geojson_shape(town, "'pick': 'buildings'")), 300, 0);
    assert_near(strewi_shape_area(geojson_shape(town, "'pick': 'green'")), 400, 0);
    assert_near(strewi_shape_area(geojson_shape("\xef\xbb\xbf[/* a list */" HOUSE("", SQUARE) ",]", "")), 400, 0);
    assert_contains(geojson_error("{'type': 'Topology', 'arcs': []}", ""), "TopoJSON");
}

static void untidy_outlines_are_mended_and_named(void **state) {
    (void)state;
    static const struct {
        const char *rings;
        double area;
        const char *warning;
    } cases[] = {
        {"[[0, 0], [20, 0], [20, 10], [26, 10], [20, 10], [20, 20], [0, 20], [0, 0]]", 400, "1 ring with a spike"},
        {"[[70, 0], [80, 10], [80, 0], [70, 10], [70, 0]]", 50, "bow tie"},
        {"[[0, 0], [9, 0], [9, 9], [0, 9], [0, 0]], [[0, 4], [2, 3], [2, 5], [0, 4]]", 79, "courtyard"},
        {"[[0, 0], [9, 0], [9, 9], [0, 9], [0, 0]], [[-2, 3], [2, 3], [2, 5], [-2, 5], [-2, 3]]", 77, "courtyard"},
        {"[[0, 0], [4, 0], [6, 0], [4, 0], [4, 4], [0, 0]], [[10, 0], [12, 0], [12, 2], [10, 0]]", 10, "spike"},
        {"[[0, 0], [9, 0], [9, 0], [9, 9], [0, 0]]", 40.5, "repeated point"},
        {"[[0, 0], [9, 0], [9, 9]]", 40.5, "left open"},
        {"[[0, 0], [4, 0], [9, 0], [0, 0]]", 0, "no area"},
        {"[[0, 0], [4, 0], [0, 0]], [[1, 1], [2, 1], [2, 2], [1, 1]]", 0, "no area"},
        {"[[0, 0], [4, null], [4, 4], [0, 0]]", 0, "malformed"},
        {"[[0, 0], [4, 2e6], [4, 4], [0, 0]]", 0, "1000 km"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *text = strewi_format(arena, COLLECTION(HOUSE("", SQUARE) "," HOUSE("", "%s")), cases[i].rings);
        assert_near(strewi_shape_area(geojson_shape(text, "")), 400 + cases[i].area, 0.001);
        assert_int_equal(diagnostics.count, 1);
        assert_contains(first_message(), cases[i].warning);
    }
    geojson_shape(repeated("[", HOUSE("", "[[270, 0], [280, 10], [280, 0], [270, 10], [270, 0]]") ",", 3000, "]"), "");
    assert_int_equal(diagnostics.count, 1);
    assert_contains(first_message(), "3000 rings crossed");
}

enum { HOUSES = 4, RINGS = 3, CORNERS = 9 };
typedef struct {
    Vec2 points[RINGS][CORNERS];
    int counts[RINGS], ring_count;
} House;

/* Whole numbers on a small square give every kind of touch, overlap and spike. */
static const char *draw_house(uint64_t *random, bool is_whole, Vec2 corner, House *house) {
    const char *text = "";
    house->ring_count = (int)draw_between(random, 1, RINGS + 1);
    for (int ring = 0; ring < house->ring_count; ring++) {
        Vec2 *points = house->points[ring];
        house->counts[ring] = (int)draw_between(random, 3, CORNERS + 1);
        for (int i = 0; i < house->counts[ring]; i++) {
            Vec2 spot = draw_spot(random, (Bounds){corner, {corner.x + 7, corner.z + 7}});
            double steps = is_whole ? 1 : 1000;
            points[i] = i > 1 && draw_between(random, 0, 1) < 0.1
                            ? points[i - 2]
                            : (Vec2){floor(spot.x * steps) / steps, floor(spot.z * steps) / steps};
            text = strewi_format(arena, "%s%s[%s, %s],", text, i ? "" : "[", NUMBER_TEXT(points[i].x),
                                 NUMBER_TEXT(-points[i].z));
        }
        text = strewi_format(arena, "%s],", text);
    }
    return strewi_format(arena, HOUSE("", "%s"), text);
}

/* 1 within a wall and in none of its courtyards, and 0 elsewhere. It is -1, for either, by an edge, and where a
 * courtyard lies outside its wall or in another: that is an island if it touches nothing. */
static int judge_house(const House *house, Vec2 spot) {
    int courtyards = 0;
    for (int ring = 0; ring < house->ring_count; ring++) {
        for (int i = 0, count = house->counts[ring]; i < count; i++)
            if (distance_to_line(house->points[ring][i], house->points[ring][(i + 1) % count], spot) < 0.002)
                return -1;
        courtyards += ring && winding(house->points[ring], house->counts[ring], spot);
    }
    bool is_within = winding(house->points[0], house->counts[0], spot) != 0;
    return courtyards && (courtyards + is_within) % 2 ? -1 : is_within && !courtyards;
}

static void mended_towns_cover_their_walls_less_their_courtyards(void **state) {
    (void)state;
    const char *seeds = getenv("STREW_SEEDS");
    int inside = 0;
    for (uint64_t seed = 0; seed < (seeds ? strtoull(seeds, NULL, 10) : 400); seed++) {
        Arena *outer = arena;
        arena = strewi_arena_create(outer);
        uint64_t random = hash_mix(seed);
        House houses[HOUSES];
        const char *text = HOUSE("", SQUARE);
        for (int i = 0; i < HOUSES; i++) {
            text = strewi_format(arena, "%s, %s", text,
                                 draw_house(&random, seed % 2, (Vec2){i * (double)(seed % 9), 0}, &houses[i]));
        }
        const Shape *shape = geojson_shape(strewi_format(arena, "[%s]", text), "");
        for (int i = 0; i < 300; i++) {
            Vec2 spot = draw_spot(&random, (Bounds){{0, 0}, {7 + (HOUSES - 1) * (double)(seed % 9), 7}});
            bool must = false, may = false, does = strewi_shape_contains(shape, spot);
            for (int j = 0; j < HOUSES; j++) {
                must |= judge_house(&houses[j], spot) > 0;
                may |= judge_house(&houses[j], spot) != 0;
            }
            if (does ? !may : must)
                fail_msg("seed %d is wrong at %g, %g: %s", (int)seed, spot.x, spot.z, with_quotes(text));
            inside += must;
        }
        strewi_arena_destroy(arena);
        arena = outer;
    }
    assert_true(inside > 0);
}

static void a_stray_first_figure_is_not_the_origin(void **state) {
    (void)state;
#define UNFOUND "{'type': 'Point', 'coordinates': [0, 0]},"
    assert_bounds(geojson_shape(COLLECTION(UNFOUND UNFOUND HOUSE("", PLOT)), ""), 0, -111.412, 55.8, 0, 0.001);
    assert_int_equal(diagnostics.count, 0);
    const char *swapped = COLLECTION(
        HOUSE("", "[[60, 10], [60, 10.001], [60.001, 10], [60, 10]]") "," HOUSE("", PLOT) "," HOUSE("", FAR_PLOT));
    assert_bounds(geojson_shape(swapped, ""), 0, -111.412, 83755.8, 0, 0.01);
    assert_contains(first_message(), "1 figure over the limit of 1000 km");
}

static void small_plots_by_zero_are_in_metres(void **state) {
    (void)state;
    assert_bounds(geojson_shape(HOUSE("", "[[0, 0], [5, 0], [5, 5], [0, 0]]"), ""), 0, -5, 5, 0, 0);
    assert_contains(first_message(), "are read as metres");
    const char *post_first = COLLECTION(
        HOUSE("", "[[0, 0], [0.5, 0], [0, 0.5], [0, 0]]") "," HOUSE("", "[[9, 9], [60, 9], [9, 60], [9, 9]]"));
    assert_bounds(geojson_shape(post_first, ""), 0, -60, 60, 0, 0);
    assert_contains(first_message(), "are read as metres");
}

static void other_exports_are_read_or_named(void **state) {
    (void)state;
    const char *nested =
        COLLECTION(HOUSE("'tags': {'building': 'yes', 'name': 'inn'}", PLOT) "," HOUSE("'tags': {}", FAR_PLOT));
    assert_bounds(geojson_shape(nested, "'pick': 'building=*'"), 0, -111.412, 55.8, 0, 0.001);
    assert_bounds(geojson_shape(nested, "'pick': 'inn'"), 0, -111.412, 55.8, 0, 0.001);
    assert_contains(
        geojson_error("{'geometryType': 'esriGeometryPolygon', 'features': [{'geometry': {'rings': [" PLOT "]}}]}", ""),
        "this is Esri JSON");
    assert_contains(geojson_error("{'version': 0.6, 'elements': []}", ""), "raw JSON of OpenStreetMap");
    assert_contains(geojson_error("{'type': 'Topology', 'objects': {}}", ""), "this is TopoJSON");
}

static void wide_figures_merge_as_one_merge_of_all_would(void **state) {
    (void)state;
    enum { FIGURES = 150, WIDE = 3 };
    for (uint64_t seed = 0; seed < 200; seed++) {
        Arena *scratch = strewi_arena_create(arena);
        uint64_t random = hash_mix(seed);
        Figure figures[FIGURES];
        Segments loops = {0};
        for (int i = 0; i < FIGURES; i++) {
            /* The first two are one triangle, so that there is always a merge. Wide ones have a courtyard. */
            bool is_wide = i % (FIGURES / WIDE) == 7;
            Vec2 middle = draw_spot(&random, (Bounds){{0, 0}, {100, 100}}), *points = ALLOCATE(scratch, Vec2, 6);
            double size = is_wide ? draw_between(&random, 20, 150) : draw_between(&random, 1, 4);
            for (int j = 0; j < 3; j++) {
                double angle = (j + draw_between(&random, 0, 0.4)) * 2 * PI / 3;
                points[j] = vec2_plus(middle, (Vec2){cos(angle), sin(angle)}, size);
                points[j] =
                    seed % 2 && !is_wide && size > 2.5 ? (Vec2){floor(points[j].x), floor(points[j].z)} : points[j];
                points[3 + j] = vec2_between(middle, points[j], 0.4);
            }
            Figure *figure = &figures[i];
            *figure = (Figure){ALLOCATE(scratch, Outline, 2), .count = 1 + is_wide};
            for (int j = 0; j < figure->count; j++) {
                figure->outlines[j] = (Outline){
                    .points = i == 1 ? figures[0].outlines->points : points + 3 * j, .count = 3, .closed = true};
                strewi_edges_add_loop(scratch, &loops, figure->outlines[j].points, 3, j);
            }
            assert_true(strewi_outlines_nest(scratch, figure->outlines, figure->count));
        }
        Shape united = {0}, merged = {0};
        assert_true(strewi_figures_unite(scratch, figures, FIGURES, 1000000, &united));
        strewi_shape_merge(scratch, &loops, &merged);
        assert_int_equal(united.outlines.count, merged.outlines.count);
        for (int i = 0; i < merged.outlines.count; i++) {
            assert_int_equal(united.outlines.items[i].count, merged.outlines.items[i].count);
            assert_memory_equal(united.outlines.items[i].points, merged.outlines.items[i].points,
                                (size_t)merged.outlines.items[i].count * sizeof(Vec2));
        }
        strewi_arena_destroy(scratch);
    }
}

static void houses_within_a_boundary_are_no_holes_of_it(void **state) {
    (void)state;
    const char *text = HOUSE("", "[[200, 0], [400, 0], [400, 9], [200, 9], [200, 0]]");
    for (int x = 205; x < 395; x += 5)
        text = strewi_format(arena, "%s," HOUSE("", "[[%d, 2], [%d, 2], [%d, 4], [%d, 2]]"), text, x, x + 2, x, x);
    assert_near(strewi_shape_area(geojson_shape(strewi_format(arena, "[%s]", text), "")), 1800, 0);
}

static void a_ruleset_has_a_limit_of_files(void **state) {
    (void)state;
    Reader reader = {.arena = arena, .diagnostics = &diagnostics};
    MapFiles *files = strewi_map_files(&reader);
    files->files.count = MAX_MAP_FILES;
    assert_null(strewi_map_file_at(&reader, "one-more.geojson", NOWHERE));
    assert_contains(all_messages(), "limit of 4096 map files");
}

static void a_file_has_limits(void **state) {
    (void)state;
    assert_contains(geojson_error(repeated("[", "{'type':'Feature'},", 4000001, "]"), ""), "limit of 4000000 features");
    assert_contains(geojson_error(repeated("[", "0,", 4000001, "]"), ""), "limit of 4000000 faults");
    assert_contains(
        geojson_error(repeated("{'type': 'LineString', 'coordinates': [", "[200,0],[0,0],", 2000001, "]}"), ""),
        "limit of 4000000 points");
    char *text = ALLOCATE(arena, char, 200 * 1300), *end = put_text(text, "[");
    for (int i = 0; i < 1300; i++) {
        int at = i / 2 * 3;
        end = put_text(end, strewi_format(arena,
                                          i % 2 ? HOUSE("", "[[%d, -9], [%d, -9], [%d, 9000]]") ","
                                                : HOUSE("", "[[-9, %d], [-9, %d], [9000, %d]]") ",",
                                          at, at + 1, at));
    }
    put_text(end, "]");
    assert_contains(geojson_error(text, ""), "limit of 1000000 crossings");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(geojson_is_laid_flat_with_north_up),
        TEST(degrees_are_the_default_and_the_level_stays_put),
        TEST(a_crs_is_honoured_or_refused_by_name),
        TEST(the_files_of_a_ruleset_line_up),
        TEST(the_middle_as_origin_keeps_a_released_level),
        TEST(a_real_campus_loads_without_a_word),
        TEST(pick_takes_names_values_and_wildcards),
        TEST(bare_geometries_load),
        TEST(untidy_outlines_are_mended_and_named),
        TEST(mended_towns_cover_their_walls_less_their_courtyards),
        TEST(a_stray_first_figure_is_not_the_origin),
        TEST(small_plots_by_zero_are_in_metres),
        TEST(other_exports_are_read_or_named),
        TEST(wide_figures_merge_as_one_merge_of_all_would),
        TEST(houses_within_a_boundary_are_no_holes_of_it),
        TEST(a_ruleset_has_a_limit_of_files),
        TEST(a_file_has_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The properties of a file's features, and finding the feature or the nearest spot from a place. */
#include "api/objects.h"
#include "geometry/forms.h"
#include "tests/shape_file_fixture.h"
#include "tests/support/cooking.h"

typedef struct {
    Reader reader;
    Shape *shape;
} Opened;

/* A shape as it is while the rules are linked. */
static Opened open_shape(const char *fields) {
    const char *text = with_quotes(strewi_format(arena, "{'strew': 1, 'shapes': {'it': {%s}}}", fields));
    DocumentRequest request = {.path = STREW_SCRATCH_FOLDER "/shapes.jsonc", .text = text, .size = strlen(text)};
    strewi_diagnostics_clear(&diagnostics);
    Ruleset *ruleset = strewi_ruleset_load(arena, &diagnostics, &request, strewi_layout_types);
    if (!ruleset)
        print_error("%s", first_message());
    assert_non_null(ruleset);
    Opened opened = {strewi_ruleset_reader(arena, &diagnostics, ruleset), ruleset->shapes};
    opened.reader.ruleset = ruleset;
    opened.reader.document = strewi_document_load(arena, &diagnostics, &request, &(Names){0});
    return opened;
}

static Property property_of(Opened *opened, const char *name) {
    Property property;
    assert_true(strewi_shape_property(&opened->reader, 0, name, &property, NULL));
    return property;
}

static double number_at(Opened *opened, const char *name, double x, double z) {
    Property property = property_of(opened, name);
    return property.numbers[strewi_shape_feature_at(opened->shape, (Vec2){x, z})];
}

static const char *text_at(Opened *opened, const char *name, double x, double z) {
    Property property = property_of(opened, name);
    return property.texts[strewi_shape_feature_at(opened->shape, (Vec2){x, z})];
}

static const char *ring(Bounds box) {
    return strewi_format(arena, "[[%g,%g],[%g,%g],[%g,%g],[%g,%g],[%g,%g]]", box.min.x, -box.min.z, box.max.x,
                         -box.min.z, box.max.x, -box.max.z, box.min.x, -box.max.z, box.min.x, -box.min.z);
}

static const char *house(const char *properties, const char *rings) {
    return strewi_format(arena, "{'type':'Feature','properties':{%s},'geometry':{'type':'Polygon','coordinates':[%s]}}",
                         properties, rings);
}

static Opened open_terrace(const char *first_levels) {
    save_text(
        "terrace.geojson",
        strewi_format(arena, "{'type':'FeatureCollection','features':[%s,%s,%s]}",
                      house(strewi_format(arena, "'building:levels':%s,'shop':true", first_levels),
                            ring((Bounds){{0, 0}, {10, 10}})),
                      house("'tags':{'building:levels':'5'},'roof':'flat'", ring((Bounds){{10, 0}, {20, 10}})),
                      house("'building:levels':'','shop':false,'unused':null", ring((Bounds){{20, 0}, {30, 10}}))));
    return open_shape("'file': 'shapes-terrace.geojson', 'units': 'metres'");
}

static void a_terrace_parts_when_a_property_is_read(void **state) {
    (void)state;
    Opened terrace = open_terrace("3");
    Property property;
    Suggestion suggestion = {.misspelt = "building:level"};
    assert_false(strewi_shape_property(&terrace.reader, 0, "building:level", &property, &suggestion));
    assert_string_equal(suggestion.best, "building:levels");
    assert_false(strewi_shape_property(&terrace.reader, 0, "unused", &property, NULL));

    terrace = open_terrace("3");
    assert_int_equal(terrace.shape->outlines.count, 1);
    assert_int_equal(strewi_shape_feature_at(terrace.shape, (Vec2){5, 5}), -1);
    assert_near(number_at(&terrace, "building:levels", 5, 5), 3, 0);
    assert_near(number_at(&terrace, "building:levels", 15, -40), 5, 0);
    assert_true(isnan(number_at(&terrace, "building:levels", 25, 5)));
    assert_null(text_at(&terrace, "building:levels", 25, 5));
    assert_near(number_at(&terrace, "shop", 5, 5) - number_at(&terrace, "shop", 25, 5), 1, 0);
    assert_string_equal(text_at(&terrace, "roof", 15, 5), "flat");
    assert_int_equal(terrace.shape->outlines.count, 3);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(terrace.shape->outlines.items[i].piece, i);
        assert_int_equal(strewi_shape_feature_of(terrace.shape, i), i);
    }
    assert_true(strewi_shape_contains(terrace.shape, (Vec2){10, 5}));
    assert_near(strewi_shape_area(terrace.shape), 300, 1e-6);

    Reader bare = strewi_ruleset_reader(arena, &diagnostics, terrace.reader.ruleset);
    bare.ruleset = terrace.reader.ruleset;
    assert_true(strewi_shape_property(&bare, 0, "roof", &property, NULL));
    assert_false(strewi_shape_property(&bare, 0, "height", &property, NULL));
}

static void each_house_has_its_own_walls_and_roof(void **state) {
    (void)state;
    Opened terrace = open_terrace("3");
    Cooked merged = cook_text(
        0, "{'shapes': {'it': {'file': 'shapes-terrace.geojson', 'units': 'metres'}},"
           "'entities': {'Wall': {'kind': 'wall', 'size': [5, 3, 0.2]}, 'roof': {'kind': 'floor'}, 'post': {}},"
           "'rules': {'walls': {'on': 'wall', 'shape': 'it', 'stack': '<Wall>', 'storeys': 1},"
           "'roofs': {'on': 'block', 'shape': 'it', 'place': 'roof'},"
           "'posts': {'on': 'area', 'shape': 'it', 'place': 'post', 'density': 1}}}");
    assert_int_equal(cooked_count(&merged, "roofs", NULL), 1);
    assert_int_equal(cooked_count(&merged, "walls", NULL), 16);
    property_of(&terrace, "roof");
    merged.ruleset->ruleset->shapes[0] = *terrace.shape;
    Cooked parted = cook_again(&merged, 0);
    assert_int_equal(cooked_count(&parted, "roofs", NULL), 3);
    assert_int_equal(cooked_count(&parted, "walls", NULL), 24);
    assert_int_equal(cooked_count(&parted, "posts", NULL), cooked_count(&merged, "posts", NULL));
    cooked_free(&parted);
    cooked_free(&merged);
}

static void columns_and_attributes_are_properties(void **state) {
    (void)state;
    save_text("columns.csv", "x;z;Größe;Lit;note\n0;0;1,250;TRUE;'a;''b'''\n9;0;;false\n");
    Opened table = open_shape("'file': 'shapes-columns.csv'");
    assert_near(number_at(&table, "größe", 1, 0), 1.25, 0);
    assert_true(isnan(number_at(&table, "Größe", 8, 0)));
    assert_near(number_at(&table, "lit", 1, 0) - number_at(&table, "lit", 8, 0), 1, 0);
    assert_string_equal(text_at(&table, "note", 1, 0), "a;\"b\"");
    Suggestion suggestion = {.misspelt = "notes"};
    assert_false(strewi_shape_property(&table.reader, 0, "notes", &(Property){0}, &suggestion));
    assert_string_equal(suggestion.best, "note");

    Opened cloud = open_shape("'file': '" STREW_SOURCE_FOLDER "/tests/fuzz/cases/points/paged.geo'");
    assert_near(number_at(&cloud, "Cd.y", 4, 6), 0.5, 0);
    assert_string_equal(text_at(&cloud, "species", 10, 12), "oak");
    Opened typed = open_shape("'points': [[1, 2]]");
    assert_false(strewi_shape_property(&typed.reader, 0, "x", &(Property){0}, NULL));
}

static uint64_t hash_after_reading(const char *first_levels, const char *name) {
    Opened terrace = open_terrace(first_levels);
    property_of(&terrace, name);
    return terrace.shape->property_hash;
}

static void only_the_values_that_are_read_are_hashed(void **state) {
    (void)state;
    assert_true(hash_after_reading("3", "building:levels") != hash_after_reading("4", "building:levels"));
    assert_true(hash_after_reading("3", "roof") == hash_after_reading("4", "roof"));
}

static double distance_to_rim(Bounds box, Vec2 spot) {
    const Vec2 corners[] = {box.min, {box.max.x, box.min.z}, box.max, {box.min.x, box.max.z}};
    double least = INFINITY;
    for (int i = 0; i < 4; i++)
        least = fmin(least, distance_to_line(corners[i], corners[(i + 1) % 4], spot));
    return least;
}

/* Houses on a lattice touch and overlap, and every third has a courtyard. */
static void the_smallest_holder_or_the_nearest_is_found(void **state) {
    (void)state;
    enum { HOUSES = 24 };
    for (uint64_t seed = 0; seed < 20; seed++) {
        uint64_t random = seed;
        Bounds boxes[HOUSES];
        const char *text = "";
        for (int i = 0; i < HOUSES; i++) {
            Vec2 corner = draw_spot(&random, (Bounds){{0, 0}, {16, 16}}),
                 size = draw_spot(&random, (Bounds){{1, 1}, {5, 5}});
            boxes[i].min = (Vec2){4 * floor(corner.x), 4 * floor(corner.z)};
            boxes[i].max = (Vec2){boxes[i].min.x + 4 * floor(size.x), boxes[i].min.z + 4 * floor(size.z)};
            text = strewi_format(
                arena, "%s%s%s", text, i ? "," : "",
                house(strewi_format(arena, "'number':%d", i),
                      i % 3 ? ring(boxes[i])
                            : strewi_format(arena, "%s,%s", ring(boxes[i]), ring(bounds_grow(boxes[i], -1)))));
        }
        save_text("lattice.geojson", strewi_format(arena, "[%s]", text));
        Opened town = open_shape("'file': 'shapes-lattice.geojson', 'units': 'metres'");
        for (int trial = 0; trial < 300; trial++) {
            Vec2 spot = draw_spot(&random, (Bounds){{-10, -10}, {90, 90}});
            int holder = -1, found = (int)number_at(&town, "number", spot.x, spot.z);
            double distances[HOUSES], least = INFINITY;
            for (int i = 0; i < HOUSES; i++) {
                Bounds yard = bounds_grow(boxes[i], -1);
                if (bounds_contain(&boxes[i], spot) && (i % 3 || !bounds_contain(&yard, spot)) &&
                    (holder < 0 || bounds_area(boxes[i]) < bounds_area(boxes[holder])))
                    holder = i;
                distances[i] = fmin(distance_to_rim(boxes[i], spot), i % 3 ? INFINITY : distance_to_rim(yard, spot));
                least = fmin(least, distances[i]);
            }
            assert_true(strewi_shape_contains(town.shape, spot) == (holder >= 0));
            if (holder >= 0) {
                assert_int_equal(found, holder);
            } else {
                assert_near(distances[found], least, 1e-9);
                assert_near(vec2_distance(strewi_shape_nearest(town.shape, spot), spot), least, 1e-3);
            }
        }
    }
}

static void lines_of_an_svg_have_their_attributes(void **state) {
    (void)state;
    save_text("lanes.svg", "<svg viewBox='0 0 99 99'><g data-lanes='2' stroke='red'><line id='low' x2='50'/>"
                           "<line data-lanes='+4.' y1='20' x2='50' y2='20'/></g></svg>");
    Opened roads = open_shape("'file': 'shapes-lanes.svg'");
    assert_near(number_at(&roads, "lanes", 9, 9), 2, 0);
    assert_near(number_at(&roads, "lanes", 9, 11), 4, 0);
    assert_string_equal(text_at(&roads, "id", 9, 9), "low");
    Vec2 nearest = strewi_shape_nearest(roads.shape, (Vec2){60, 15});
    assert_true(nearest.x == 50 && nearest.z == 20);
}

static void tiled_objects_have_their_own_properties_and_their_layers(void **state) {
    (void)state;
    save_text("plots.tmx", "<map orientation='orthogonal' width='9' height='9' tilewidth='4' tileheight='4'>"
                           "<objectgroup name='plots'><properties><property name='floors' value='1'/></properties>"
                           "<object id='1' name='inn' x='0' y='0' width='8' height='8'><properties>"
                           "<property name='floors' type='int' value='3'/></properties></object>"
                           "<object id='2' x='8' y='0' width='8' height='8'/></objectgroup></map>");
    save_text("plots.tmj",
              "{'orientation':'orthogonal','width':9,'height':9,'tilewidth':4,'tileheight':4,'layers':[{"
              "'type':'objectgroup','properties':[{'name':'floors','value':1}],'objects':["
              "{'id':1,'name':'inn','x':0,'y':0,'width':8,'height':8,'properties':[{'name':'floors','value':3}]},"
              "{'id':2,'x':8,'y':0,'width':8,'height':8}]}]}");
    for (int i = 0; i < 2; i++) {
        Opened plots = open_shape(i ? "'file': 'shapes-plots.tmj'" : "'file': 'shapes-plots.tmx'");
        assert_near(number_at(&plots, "floors", 4, 4), 3, 0);
        assert_near(number_at(&plots, "floors", 12, 4), 1, 0);
        assert_string_equal(text_at(&plots, "name", 4, 4), "inn");
    }
}

static void the_campus_has_levels(void **state) {
    (void)state;
    skip_without_shared();
    Opened campus = open_shape("'file': '" SHARED_FOLDER "/maps/campus.geojson', 'pick': 'building:levels=*'");
    Property levels = property_of(&campus, "building:levels");
    assert_true(levels.count > 1);
    for (int i = 0; i < levels.count; i++)
        assert_near(levels.numbers[i], strtod(levels.texts[i], NULL), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_terrace_parts_when_a_property_is_read),
        TEST(each_house_has_its_own_walls_and_roof),
        TEST(columns_and_attributes_are_properties),
        TEST(only_the_values_that_are_read_are_hashed),
        TEST(the_smallest_holder_or_the_nearest_is_found),
        TEST(lines_of_an_svg_have_their_attributes),
        TEST(tiled_objects_have_their_own_properties_and_their_layers),
        TEST(the_campus_has_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

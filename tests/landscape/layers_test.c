/* Ground in layers and chunks. Each level is judged by its triangles alone, against the same terrain in one layer. */
#include "tests/landscape/ground.h"
#include "tests/support/editing.h"
#include "tests/support/files.h"

#include <stdio.h>

enum { CORNERS = 7, BENDS = 5, MAX_LAYERS = 4, SPOTS = 1500 };
enum { BY_SLOPE, BY_ALTITUDE, BY_POLYGON, BY_PATH, BY_MARGIN, BY_CIRCLE, BY_WAVES, BY_TWO, BY_AVOIDING, FILTER_COUNT };

typedef struct {
    int kind;
    double low, high;
} Test;

typedef struct {
    double west, north, width, depth, road_width;
    double field[CORNERS + 1][2], road[BENDS][2]; /* the field's last point is its first */
    Test tests[MAX_LAYERS];
    int count;
    const char *head; /* all but its rules */
} World;

static double rounded(double value, bool is_whole) {
    return is_whole ? floor(value) : floor(value * 100) / 100;
}

static void write_mesh_terrain(Dice *dice, const World *world) {
    enum { SIDE = 7 };
    float heights[SIDE + 1][SIDE + 1], corners[SIDE * SIDE * 6][3];
    for (int i = 0; i < (SIDE + 1) * (SIDE + 1); i++)
        heights[i / (SIDE + 1)][i % (SIDE + 1)] = (float)dice_between(dice, 0, 12);
    for (int i = 0; i < SIDE * SIDE * 6; i++) {
        static const int steps[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
        const int x = i / 6 % SIDE + steps[i % 6][0], z = i / 6 / SIDE + steps[i % 6][1];
        corners[i][0] = (float)(world->width * x / SIDE);
        corners[i][1] = heights[z][x];
        corners[i][2] = (float)(world->depth * z / SIDE);
    }
    must_write(STREW_SCRATCH_FOLDER "/layers.bin", corners, sizeof corners);
    const char *text = strewi_format(
        arena,
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}], \"meshes\": "
        "[{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}], \"accessors\": [{\"bufferView\": 0, "
        "\"componentType\": "
        "5126, \"count\": %d, \"type\": \"VEC3\"}], \"bufferViews\": [{\"buffer\": 0, \"byteLength\": %d}], "
        "\"buffers\": "
        "[{\"uri\": \"layers.bin\", \"byteLength\": %d}]}",
        SIDE * SIDE * 6, (int)sizeof corners, (int)sizeof corners);
    must_write(STREW_SCRATCH_FOLDER "/layers.gltf", text, strlen(text));
}

static World random_world(Dice *dice) {
    static const double steps[] = {1, 2, 1.7, 4, 9}, tiles[] = {256, 32, 25, 16};
    /* On whole metres, the edges of shapes fall on those of triangles and chunks. */
    const bool is_whole = dice_roll(dice, 2);
    const double far = dice_roll(dice, 5) ? 0 : 300000;
    World world = {.west = far + rounded(dice_between(dice, -40, 20), is_whole)};
    world.north = rounded(dice_between(dice, -40, 20), is_whole);
    world.width = floor(dice_between(dice, 30, 60));
    world.depth = floor(dice_between(dice, 30, 60));
    world.road_width = dice_roll(dice, 2) ? 4 : rounded(dice_between(dice, 0.2, 3), false);
    for (int i = 0; i < CORNERS; i++) {
        const double radius = dice_between(dice, 5, 22), angle = 6.2831853 * i / CORNERS;
        world.field[i][0] = rounded(world.west + world.width / 2 + radius * cos(angle), is_whole);
        world.field[i][1] = rounded(world.north + world.depth / 2 + radius * sin(angle), is_whole);
    }
    memcpy(world.field[CORNERS], world.field[0], sizeof world.field[0]);
    for (int i = 0; i < BENDS; i++) {
        world.road[i][0] = rounded(world.west + 3 + (world.width - 6) * i / (BENDS - 1), is_whole);
        world.road[i][1] = rounded(world.north + dice_between(dice, 4, world.depth - 4), is_whole);
    }
    world.count = 1 + dice_roll(dice, MAX_LAYERS);
    for (int i = 0; i < world.count; i++) {
        Test *test = &world.tests[i];
        test->kind = dice_roll(dice, FILTER_COUNT);
        test->low = rounded(dice_between(dice, 2, 9), is_whole);
        test->high = test->low + (dice_roll(dice, 2) ? 0.125 : 3);
    }
    const char *land;
    if (dice_roll(dice, 5)) {
        const int size = 15 + dice_roll(dice, 40);
        land = strewi_format(
            arena, "'noise', 'noise': %d, 'bounds': [[%.17g, %.17g], [%.17g, %.17g]], 'height': 12, 'resolution': %g",
            size, world.west, world.north, world.west + world.width, world.north + world.depth,
            steps[dice_roll(dice, COUNT_OF(steps))]);
    } else {
        write_mesh_terrain(dice, &world);
        land = strewi_format(arena, "'layers.gltf', 'offset': [%.17g, %.17g]", world.west, world.north);
    }
    world.head = strewi_format(
        arena,
        "'tile': %g, 'shapes': {'land': {'terrain': %s}, 'field': {'polygon': %s}, 'road': {'path': "
        "%s, 'width': %g}}, " GROUNDS,
        tiles[dice_roll(dice, COUNT_OF(tiles))], land, points_text((const double(*)[2])world.field, CORNERS),
        points_text((const double(*)[2])world.road, BENDS), world.road_width);
    return world;
}

static const char *filter_text(const World *world, Test test) {
    const double x = world->west + 20, z = world->north + 20;
    switch (test.kind) {
    case BY_SLOPE:
        return strewi_format(arena, "'where': {'slope': [%g, 90]}", 3 * test.low);
    case BY_ALTITUDE:
        return strewi_format(arena, "'where': {'altitude': [%g, %g]}", test.low, test.high);
    case BY_POLYGON:
        return "'where': {'inside': 'field'}";
    case BY_PATH:
        return "'where': {'inside': 'road'}";
    case BY_MARGIN:
        return strewi_format(arena, "'near': {'road': %g}", test.low / 2);
    case BY_CIRCLE:
        return strewi_format(arena, "'where': {'if': '=pow(x - %.17g, 2) + pow(z - %.17g, 2) < %.17g'}", x, z,
                             4 * test.low * test.low);
    case BY_WAVES:
        return strewi_format(arena, "'where': {'if': '=y + 2 * sin(20 * (x - %.17g)) > %g'}", x, test.low);
    case BY_TWO:
        return strewi_format(arena, "'where': {'if': '=y > %g and y < %g', 'not': {'inside': 'field'}}", test.low,
                             test.high);
    default:
        return strewi_format(arena, "'avoid': {'field': %g}, 'where': {'slope': [0, 25]}", test.low / 2);
    }
}

/* In metres, and positive inside. */
static double depth_in_field(const World *world, double x, double z) {
    bool inside = false;
    for (int i = 0; i < CORNERS; i++) {
        const double *a = world->field[i], *b = world->field[i + 1];
        inside ^= (a[1] > z) != (b[1] > z) && x < a[0] + (b[0] - a[0]) * (z - a[1]) / (b[1] - a[1]);
    }
    return line_distance(world->field, CORNERS + 1, x, z) * (inside ? 1 : -1);
}

static double depth_in_road(const World *world, double x, double z) {
    return world->road_width / 2 - line_distance(world->road, BENDS, x, z);
}

/* How far within a filter a spot is, in units of what it may be out by: a curve by 8 cm, and the rest by next to
 * nothing. */
static double margin_of(const World *world, Test test, double x, double y, double z, double slope) {
    const double band = fmin(y - test.low, test.high - y) / 2e-3, field = depth_in_field(world, x, z);
    const double east = x - world->west - 20, south = z - world->north - 20;
    switch (test.kind) {
    case BY_SLOPE:
        return (slope - 3 * test.low) / 0.05;
    case BY_ALTITUDE:
        return band;
    case BY_POLYGON:
        return field / 1e-3;
    case BY_PATH:
        return depth_in_road(world, x, z) / 0.08;
    case BY_MARGIN:
        return (depth_in_road(world, x, z) + test.low / 2) / 0.08;
    case BY_CIRCLE:
        return (2 * test.low - hypot(east, south)) / 0.08;
    case BY_WAVES:
        return (y + 2 * sin(east * 3.14159265358979 / 9) - test.low) / 0.15;
    case BY_TWO:
        return fmin(band, -field / 1e-3);
    default:
        return fmin((-field - test.low / 2) / 0.08, (25 - slope) / 0.05);
    }
}

/* The rule with no filter has the first name, and is last all the same. */
static Cooked cook_layers(const World *world, const char *shape, const char *more) {
    const char *rules =
        strewi_format(arena, "'layer': {'on': 'floor', 'shape': '%s', 'place': 'earth'}%s", shape, more);
    for (int i = 0; i < world->count; i++)
        rules = strewi_format(arena, "%s, 'layer%d': {'on': 'floor', 'shape': '%s', 'place': '%s', %s}", rules, i,
                              shape, i % 2 ? "paint" : "earth", filter_text(world, world->tests[i]));
    return cook_text(0, "{%s, 'rules': {%s}}", world->head, rules);
}

static void judge_spot(const World *world, const Face *ground, const Face *face, double x, double z, double lift) {
    const double y = face_height(ground, x, z), slope = face_slope(ground);
    const int layer = face->rule[5] ? face->rule[5] - '0' : world->count;
    if (face_area(face) > 1e-3)
        assert_near(face_height(face, x, z), y + lift, 5e-3);
    for (int i = 0; i <= layer && i < world->count; i++)
        if (margin_of(world, world->tests[i], x, y, z, slope) * (i == layer ? 1 : -1) < -1)
            fail_msg("%.4f, %.4f is in %s, against %s of layer %d\n%s", x, z, face->rule,
                     filter_text(world, world->tests[i]), i, world->head);
}

/* There it could have the slope of either triangle. */
static bool is_on_an_edge(const Face *face, double x, double z) {
    const double ring[4][2] = {{face->corners[0][0], face->corners[0][2]},
                               {face->corners[1][0], face->corners[1][2]},
                               {face->corners[2][0], face->corners[2][2]},
                               {face->corners[0][0], face->corners[0][2]}};
    return line_distance(ring, 4, x, z) < 1e-3 || face_area(face) < 0.05;
}

static int seed_count(int usual) {
    const char *asked = getenv("STREW_SEEDS");
    return asked ? (int)strtol(asked, NULL, 10) : usual;
}

static void layers_cover_each_spot_once_and_pass_their_filters(void **state) {
    (void)state;
    int judged[MAX_LAYERS + 1] = {0}, misses = 0;
    for (int seed = 0; seed < seed_count(60); seed++) {
        Dice dice = {(uint64_t)seed};
        const World world = random_world(&dice);
        const bool is_road = seed % 4 == 3;
        Cooked plain =
            cook_text(0, "{%s, 'rules': {'all': {'on': 'floor', 'shape': 'land', 'place': 'earth'}}}", world.head);
        Cooked cooked = cook_layers(&world, is_road ? "road" : "land", "");
        const Faces grounds = faces_of(&plain, "all"), faces = faces_of(&cooked, "layer");
        assert_near(total_area(&grounds), world.width * world.depth, 0.01);
        if (!is_road)
            assert_near(total_area(&faces), world.width * world.depth, 0.02);
        for (int i = 0; i < faces.faces.count; i++)
            assert_true(face_area(&faces.faces.items[i]) > -1e-6);
        for (int i = 0; i < SPOTS; i++) {
            /* Half are in random triangles, so that the small ones along the edges are judged. */
            const Face *ground, *face = &faces.faces.items[dice_roll(&dice, faces.faces.count)];
            double x = world.west + dice_between(&dice, 0.01, world.width - 0.01);
            double z = world.north + dice_between(&dice, 0.01, world.depth - 0.01);
            if (i % 2 && face_area(face) > 0.01) {
                x = 0.3137 * face->corners[0][0] + 0.3519 * face->corners[1][0] + 0.3344 * face->corners[2][0];
                z = 0.3137 * face->corners[0][2] + 0.3519 * face->corners[1][2] + 0.3344 * face->corners[2][2];
            }
            const double paved = is_road ? depth_in_road(&world, x, z) : 1;
            const int count = faces_at(&faces, x, z, &face);
            if (faces_at(&grounds, x, z, &ground) != 1 || is_on_an_edge(ground, x, z) || fabs(paved) < 0.02)
                continue;
            /* Rounding leaves hairs between triangles that meet in a T. */
            misses += count != (paved > 0);
            if (count == 1 && paved > 0) {
                judge_spot(&world, ground, face, x, z, is_road ? 0.02 : 0);
                judged[face->rule[5] ? face->rule[5] - '0' : MAX_LAYERS]++;
            }
        }
        cooked_free(&plain);
        cooked_free(&cooked);
    }
    assert_between(misses, 0, seed_count(60) / 30.0);
    for (int i = 0; i <= MAX_LAYERS; i++)
        assert_true(judged[i] > 300);
}

static bool same_floats(const float *a, const float *b, int count) {
    return !count || memcmp(a, b, (size_t)count * sizeof(float)) == 0;
}

static void assert_same_mesh(StrewEntity own, const StrewLevel *whole) {
    for (int i = 0; i < strew_entity_count(whole); i++) {
        const StrewEntity other = strew_entity(whole, i);
        if (strcmp(other.name, own.name) != 0)
            continue;
        assert_true(own.vertex_count == other.vertex_count && own.index_count == other.index_count);
        assert_true(same_floats(own.positions, other.positions, 3 * own.vertex_count) &&
                    same_floats(own.normals, other.normals, 3 * own.vertex_count) &&
                    same_floats(own.uvs, other.uvs, 2 * own.vertex_count));
        assert_memory_equal(own.indices, other.indices, (size_t)own.index_count * sizeof(uint32_t));
        return;
    }
    fail_msg("the whole level has no \"%s\"", own.name);
}

static void tiles_make_their_own_chunks_and_no_others(void **state) {
    (void)state;
    enum { WRITTEN_ENTITIES = 3 };
    for (int seed = 0; seed < seed_count(60) / 5; seed++) {
        Dice dice = {(uint64_t)seed + 1000};
        const World world = random_world(&dice);
        const double size = strtod(world.head + strlen("'tile': "), NULL);
        Cooked whole =
            cook_layers(&world, "land",
                        ", 'paving': {'on': 'floor', 'shape': 'road', 'place': 'earth'}, 'tufts': {'on': 'surface', "
                        "'place': 'tuft', 'density': 0.1, 'where': {'rule': ['layer', 'paving']}}");
        int count = 0;
        for (int z = (int)floor((world.north - 3) / size); z * size < world.north + world.depth + 3; z++)
            for (int x = (int)floor((world.west - 3) / size); x * size < world.west + world.width + 3; x++) {
                Cooked tile = cook_ruleset(whole.ruleset, &(StrewCookOptions){.threads = 2, true, x, z});
                for (int i = 0; i < tile.count; i++)
                    assert_true(cooked_find(&whole, tile.placed[i].key) &&
                                placed_same(&tile.placed[i], cooked_find(&whole, tile.placed[i].key), 1e-3));
                assert_int_equal(strew_entity_count(tile.level) - WRITTEN_ENTITIES,
                                 tile.count - cooked_count(&tile, "tufts", NULL));
                for (int i = WRITTEN_ENTITIES; i < strew_entity_count(tile.level); i++)
                    assert_same_mesh(strew_entity(tile.level, i), whole.level);
                count += tile.count;
                cooked_free(&tile);
            }
        assert_int_equal(count, whole.count);
        assert_true(cooked_count(&whole, "tufts", NULL) > 0);
        cooked_free(&whole);
    }
}

static bool has_vertex(const Faces *faces, const Face *own, int corner) {
    const double *at = own->corners[corner];
    for (int i = 0; i < 4; i++) {
        const Integers *bin =
            &faces->bins[bin_of(at[2] + (i / 2 ? 1e-3 : -1e-3))][bin_of(at[0] + (i % 2 ? 1e-3 : -1e-3))];
        for (int j = 0; j < 3 * bin->count; j++) {
            const Face *other = &faces->faces.items[bin->items[j / 3]];
            const double *there = other->corners[j % 3];
            if (other->mesh != own->mesh && at[0] == there[0] && at[1] == there[1] && at[2] == there[2] &&
                same_floats(other->normals[j % 3], own->normals[corner], 3))
                return true;
        }
    }
    return false;
}

static void chunks_share_their_vertices_and_normals_exactly(void **state) {
    (void)state;
    int shared[2] = {0}, strays[2] = {0};
    for (int seed = 0; seed < seed_count(60); seed++) {
        Dice dice = {(uint64_t)seed + 2000};
        const World world = random_world(&dice);
        const double size = strtod(world.head + strlen("'tile': "), NULL);
        const bool is_road = seed % 2;
        Cooked cooked = cook_text(0, "{%s, 'rules': {'all': {'on': 'floor', 'shape': '%s', 'place': 'earth'}}}",
                                  world.head, is_road ? "road" : "land");
        const Faces faces = faces_of(&cooked, "all");
        for (int i = 0; cooked.count > 1 && i < 3 * faces.faces.count; i++) {
            const Face *face = &faces.faces.items[i / 3];
            const double x = face->corners[i % 3][0], z = face->corners[i % 3][2];
            const bool is_on_x = fmod(x, size) == 0, is_on_z = fmod(z, size) == 0;
            /* Ground that only touches the edge has no neighbour there. */
            const Face *beyond;
            int around = 0;
            for (int j = 0; j < 4; j++)
                around += faces_at(&faces, x + (j % 2 ? 1e-3 : -1.1e-3), z + (j / 2 ? 1.3e-3 : -1.7e-3), &beyond) &&
                          beyond->mesh != face->mesh;
            if (!(is_on_x || is_on_z) || !around)
                continue;
            strays[is_road] += !has_vertex(&faces, face, i % 3);
            shared[is_road]++;
        }
        cooked_free(&cooked);
    }
    assert_true(shared[0] > 1000 && shared[1] > 100);
    assert_int_equal(strays[0], 0);
    /* A corner of a road within a quarter of a millimetre of the edge is merged into it on one side only. */
    assert_between(strays[1], 0, shared[1] / 500.0);
}

#define LAND                                                                                                           \
    "'land': {'terrain': 'noise', 'noise': 30, 'bounds': [[-32, -32], [32, 32]], 'height': 14, 'resolution': 2}"
#define ENDLESS "'land': {'terrain': 'noise', 'noise': 30, 'height': 14, 'resolution': 2}"
#define FLOOR "{'on': 'floor', 'shape': 'land', 'place': 'earth'"
#define STEEP "'rock': " FLOOR ", 'where': {'slope': [25, 90]}"

static void endless_ground_cooks_in_tiles_however_far_out(void **state) {
    (void)state;
    static const char ruleset[] =
        "{'tile': 32, 'shapes': {" ENDLESS "}, " GROUNDS ", 'rules': {'grass': " FLOOR "%s}, " STEEP
        "}, 'tufts': {'on': '%s', 'place': 'tuft', 'where': {'rule': 'grass'}%s}}}";
    assert_refused("without end", ruleset, "", "surface", ", 'density': 1");
    assert_refused("with \"chance\", rule \"grass\" makes one mesh", ruleset, ", 'chance': 0.5", "surface",
                   ", 'density': 1");
    assert_refused("takes the floor \"grass\" as one host", ruleset, "", "placement", "");
    for (int x = -1; x < 999999; x += 900000) {
        Cooked tile = try_cook(&(StrewCookOptions){.has_tile = true, x, -x}, ruleset, "", "surface", ", 'density': 1");
        assert_string_equal(tile.messages, "");
        const Faces all = faces_of(&tile, ""), grass = faces_of(&tile, "grass"), rock = faces_of(&tile, "rock");
        assert_true(all.faces.count && rock.faces.count);
        assert_near(total_area(&grass) + total_area(&rock), 32 * 32, 1e-6);
        assert_between(cooked_count(&tile, "tufts", NULL), 0.8 * total_area(&grass), 1.3 * total_area(&grass));
        for (int i = 0; i < tile.count; i++) {
            const double *at = tile.placed[i].position;
            const Face *face;
            if (strcmp(tile.placed[i].rule, "tufts") != 0)
                continue;
            assert_true(faces_at(&grass, at[0], at[2], &face));
            assert_near(at[1], face_height(face, at[0], at[2]), 1e-3);
        }
        cooked_free(&tile);
    }
}

static double area_of(const Cooked *cooked, const char *rule) {
    const Faces faces = faces_of(cooked, rule);
    return total_area(&faces);
}

static void a_rule_that_needs_one_site_keeps_it(void **state) {
    (void)state;
    int outcomes[2] = {0};
    for (int seed = 0; seed < 12; seed++) {
        Cooked cooked = cook_text(seed, "{'shapes': {" LAND "}, " GROUNDS ", 'rules': {'grass': " FLOOR "}, " STEEP
                                        ", 'chance': 0.5}}}");
        const int rocks = cooked_count(&cooked, "rock", NULL);
        assert_between(rocks, 0, 1);
        assert_int_equal(cooked_count(&cooked, "grass", NULL), 4);
        assert_near(area_of(&cooked, "grass") + area_of(&cooked, "rock"), 64 * 64, 1e-3);
        outcomes[rocks]++;
        cooked_free(&cooked);
    }
    assert_true(outcomes[0] && outcomes[1]);
    Cooked hosted = cook_text(0, "{'shapes': {" LAND "}, " GROUNDS ", 'rules': {'grass': " FLOOR
                                 "}, 'flag': {'on': 'placement', 'place': 'tuft', 'where': {'rule': 'grass'}}}}");
    assert_int_equal(hosted.count, 2);
    cooked_free(&hosted);
}

static void offsets_layers_and_priorities_decide_who_competes(void **state) {
    (void)state;
    static const char ruleset[] =
        "{'shapes': {" LAND "}, 'entities': {'earth': {'kind': 'floor'}, 'moss': {'kind': 'floor', "
        "'layer': 'moss'}}, 'rules': {" STEEP "}, 'rest': {'on': 'floor', 'shape': 'land', %s}}}";
    static const char *const copies[] = {"'place': 'earth', 'offset': [0, 0.1, 0]", "'place': 'moss'",
                                         "'place': 'earth', 'priority': 1"};
    for (int i = 0; i < COUNT_OF(copies); i++) {
        Cooked cooked = cook_text(0, ruleset, copies[i]);
        assert_near(area_of(&cooked, "rest"), 64 * 64, 1e-3);
        assert_int_equal(area_of(&cooked, "rock") > 100, i < 2);
        if (i == 2)
            assert_contains(cooked.messages, "left by earlier layers");
        cooked_free(&cooked);
    }
}

static void a_mask_is_cut_where_it_is_a_half(void **state) {
    (void)state;
    static const char ruleset[] =
        "{'shapes': {" LAND ", 'heath': {'noise': 20}}, " GROUNDS ", 'rules': {'a': " FLOOR "}, 'z': " FLOOR ", %s}}}";
    Cooked masked = cook_text(0, ruleset, "'mask': 'heath'"),
           filtered = cook_text(0, ruleset, "'where': {'mask.heath': [0.5, 1]}");
    assert_between(area_of(&masked, "z"), 500, 3600);
    assert_near(area_of(&masked, "z"), area_of(&filtered, "z"), 1e-3);
    assert_near(area_of(&masked, "z") + area_of(&masked, "a"), 64 * 64, 1e-2);
    cooked_free(&masked);
    cooked_free(&filtered);
}

static void what_cannot_cut_ground_is_refused(void **state) {
    (void)state;
    static const char ruleset[] =
        "{'shapes': {" LAND "}, " GROUNDS ", 'rules': {" STEEP "%s}, 'tufts': {'on': 'area', 'shape': "
        "'land', 'place': 'tuft', 'density': 0.1%s}}}";
    assert_refused("is cut along shapes", ruleset, ", 'avoid': {'tufts': 1}", "");
    assert_refused("\"clump\"", ruleset, ", 'clump': {'radius': 3}", "");
    assert_refused("covers only a part of \"land\"", ruleset, "", ", 'avoid': {'rock': 1}");
    assert_refused(
        "is cut along shapes",
        "{'shapes': {" LAND "}, " GROUNDS ", 'rules': {'rock': " FLOOR ", 'where': {'if': "
        "'=distance(`tufts`) < 1'}}, 'tufts': {'on': 'area', 'shape': 'land', 'place': 'tuft', 'density': 0.1}}}");
}

static void one_chunk_is_edited_and_explained(void **state) {
    (void)state;
    static const char ruleset[] =
        "{'edits': 'layers.edits.jsonc', 'shapes': {%s}, " GROUNDS ", 'rules': {'grass': " FLOOR "}, " STEEP "}}}";
    (void)remove(STREW_SCRATCH_FOLDER "/layers.edits.jsonc");
    Cooked before = cook_text(0, ruleset, LAND);
    char *why = strew_why(before.ruleset, NULL, "land/-1/0", false, NULL);
    assert_contains(why, "grass");
    assert_contains(why, "rock");
    strew_text_free(why);
    must_edit(&before, NULL, (StrewEdit){STREW_DELETE, .target = "land/-1/0", .rule = "rock"});
    must_edit(&before, NULL, (StrewEdit){STREW_SWAP, .target = "land/0/-1", .rule = "grass", .entity = "paint"});
    Cooked after = cook_text(0, ruleset, LAND);
    assert_string_equal(after.messages, "");
    assert_int_equal(after.count, before.count - 1);
    assert_int_equal(cooked_count(&after, NULL, "paint grass land/0/-1"), 1);
    assert_int_equal(cooked_count(&after, NULL, "earth rock land/-1/0"), 0);
    assert_near(area_of(&after, "grass"), area_of(&before, "grass"), 1e-6);
    cooked_free(&before);
    cooked_free(&after);

    /* An edit of the whole keeps it whole, once it has outgrown its tile. */
    (void)remove(STREW_SCRATCH_FOLDER "/layers.edits.jsonc");
    before = cook_text(
        0, ruleset,
        "'land': {'terrain': 'noise', 'noise': 30, 'bounds': [[0, 0], [32, 32]], 'height': 14, 'resolution': 2}");
    must_edit(&before, NULL, (StrewEdit){STREW_SWAP, .target = "land/0", .rule = "grass", .entity = "paint"});
    after = cook_text(0, ruleset, LAND);
    assert_string_equal(after.messages, "");
    assert_int_equal(cooked_count(&after, NULL, "paint grass land/0"), 1);
    assert_near(area_of(&after, "grass") + area_of(&after, "rock"), 64 * 64, 1e-3);
    cooked_free(&before);
    cooked_free(&after);
}

static void the_agent_walks_only_where_a_layer_lies(void **state) {
    (void)state;
    static const char ruleset[] =
        "{'tile': 8, 'edits': 'layers-walk.edits.jsonc', 'agent': {}, 'layout': {'type': 'drawn', 'map': ['S....E']}, "
        "'shapes': {'land': {'path': [[0, 2], [24, 2]], "
        "'width': 4}}, " GROUNDS
        ", 'rules': {'ends': {'on': 'floor', 'at': ['0,0', '5,0'], 'place': 'earth'}, 'west': " FLOOR
        ", 'where': {'x': [-9, 10]}}, "
        "'east': " FLOOR ", 'where': {'x': [%d, 99]}}}}";
    (void)remove(STREW_SCRATCH_FOLDER "/layers-walk.edits.jsonc");
    assert_refused("exit", ruleset, 14);
    Cooked cooked = cook_text(0, ruleset, 9);
    must_refuse_edit(&cooked, (StrewEdit){STREW_DELETE, .target = "land/1/0", .rule = "east"});
    cooked_free(&cooked);
}

static void a_second_cook_follows_a_change_to_an_earlier_layer(void **state) {
    (void)state;
    static const char ruleset[] =
        "{'tile': %d, 'shapes': {" LAND "}, " GROUNDS ", 'rules': {'grass': " FLOOR "}, 'rock': " FLOOR ", "
        "'where': {'x': [%d, 99]}}, 'tufts': {'on': 'surface', 'place': 'tuft', 'density': 0.1, 'where': {'rule': "
        "'grass'}}}}";
    static const int changes[][2] = {{16, 10}, {16, -20}, {16, -18}, {32, -18}, {32, 10}};
    Cooked fresh[COUNT_OF(changes)];
    for (int i = 0; i < COUNT_OF(changes); i++) {
        fresh[i] = cook_text(0, ruleset, changes[i][0], changes[i][1]);
        StrewLevel *again = strew_recook(i ? fresh[i - 1].level : NULL, fresh[i].ruleset, NULL, NULL);
        assert_true(again && strew_level_hash(again) == strew_level_hash(fresh[i].level));
        assert_near(area_of(&(Cooked){.level = again}, "grass"), 64 * (32 + changes[i][1]), 1e-3);
        strew_level_free(again);
    }
    for (int i = 0; i < COUNT_OF(changes); i++)
        cooked_free(&fresh[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(layers_cover_each_spot_once_and_pass_their_filters),
                                       TEST(tiles_make_their_own_chunks_and_no_others),
                                       TEST(chunks_share_their_vertices_and_normals_exactly),
                                       TEST(endless_ground_cooks_in_tiles_however_far_out),
                                       TEST(a_rule_that_needs_one_site_keeps_it),
                                       TEST(offsets_layers_and_priorities_decide_who_competes),
                                       TEST(a_mask_is_cut_where_it_is_a_half),
                                       TEST(what_cannot_cut_ground_is_refused),
                                       TEST(one_chunk_is_edited_and_explained),
                                       TEST(the_agent_walks_only_where_a_layer_lies),
                                       TEST(a_second_cook_follows_a_change_to_an_earlier_layer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

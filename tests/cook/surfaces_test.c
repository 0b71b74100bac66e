/* Points on the triangles of placements, judged through the public interface by plain geometry. */
#include "tests/support/editing.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <inttypes.h>
#include <stdio.h>

#define PI 3.14159265358979323846
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH(cooked, name, one)                                                                                        \
    for (const Placed *one = (cooked).placed; one < (cooked).placed + (cooked).count; one++)                           \
        if (strcmp(one->rule, name) == 0)
/* NOLINTEND(bugprone-macro-parentheses) */
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#define EDIT_FILE STREW_SCRATCH_FOLDER "/surfaces_test.edits.jsonc"
#define THINGS                                                                                                         \
    "'entities': {'dot': {'size': [0.05, 0.05, 0.05]}, 'box': {'size': [2, 2, 2]}, 'gem': {'mesh': "                   \
    "'surfaces_test/gem.gltf'}, 'pebble': {'size': [0.2, 0.2, 0.2]}, 'any': {'variants': ['box', 'gem', 'pebble']}, "  \
    "'Long': {'kind': 'wall', 'size': [27, 3, 0.2]}, 'Wall': {'kind': 'wall', 'size': [2, 3, 0.2]}, 'tile': {'kind': " \
    "'floor', 'size': [4, 0.1, 4]}, 'turf': {'kind': "                                                                 \
    "'floor'}, 'board': {'size': [2, 0.1, 1]}, 'crate': {'kind': 'prop', 'size': [0.4, 0.4, 0.4]}, 'shelves': "        \
    "{'parts': [{'place': 'board', 'offset': [0, 1, 0]}, {'place': 'board', 'offset': [0, 2, 0]}, {'place': 'box', "   \
    "'offset': [3, 0, 0]}]}}, "
#define TUMBLED "'rotate': [[-180, 180], [0, 360], [-180, 180]]"
/* It takes the points of a shape, more of the rule `hosts`, and more of the rule `moss`. */
#define LEVEL                                                                                                          \
    "{'tile': 16, " THINGS "'shapes': {'spots': {'points': [%s]}}, 'rules': {'hosts': {'on': 'point', 'shape': "       \
    "'spots', %s}, 'moss': {'on': 'surface', 'place': 'dot', %s}}}"
#define ON_HOSTS "'where': {'rule': 'hosts'}, "
#define HEAP "[0, 0.5, 0], [1, 1, 0.5], [15.5, 0, 16], [16, 1, 15], [-20, 4, 3]"

typedef struct {
    double raw[3];
} Spot;

/* A lopsided octahedron. Its upper half is "cap", which is red towards its tip, and its lower half "root". */
enum { GEM_FACES = 8 };
static struct {
    float positions[6][3], colors[6][3];
    uint16_t faces[GEM_FACES][3];
} gem = {{{2, 0, 0}, {0, 0, 1}, {-0.5F, 0, 0}, {0, 0, -1.5F}, {0, 1, 0}, {0, -2, 0}},
         {{0}, {0}, {0}, {0}, {1, 0, 0}, {0}},
         {{1, 0, 4}, {2, 1, 4}, {3, 2, 4}, {0, 3, 4}, {0, 1, 5}, {1, 2, 5}, {2, 3, 5}, {3, 0, 5}}};

static int save_gem(void **state) {
    (void)state;
    must_write(STREW_SCRATCH_FOLDER "/surfaces_test/gem.bin", &gem, sizeof gem);
    char text[] =
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],'meshes':[{'primitives':["
        "{'attributes':{'POSITION':0,'COLOR_0':1},'indices':2,'material':0},"
        "{'attributes':{'POSITION':0},'indices':3,'material':1}]}],"
        "'materials':[{'name':'cap'},{'name':'root','pbrMetallicRoughness':{'baseColorFactor':[0,0.25,0,1]}}],"
        "'buffers':[{'uri':'gem.bin','byteLength':192}],'bufferViews':[{'buffer':0,'byteLength':192}],'accessors':["
        "{'bufferView':0,'componentType':5126,'count':6,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':72,'componentType':5126,'count':6,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':144,'componentType':5123,'count':12,'type':'SCALAR'},"
        "{'bufferView':0,'byteOffset':168,'componentType':5123,'count':12,'type':'SCALAR'}]}";
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    must_write_text(STREW_SCRATCH_FOLDER "/surfaces_test/gem.gltf", text);
    return 0;
}

static Spot minus(Spot a, Spot b) {
    return (Spot){{a.raw[0] - b.raw[0], a.raw[1] - b.raw[1], a.raw[2] - b.raw[2]}};
}

static double dot(Spot a, Spot b) {
    return a.raw[0] * b.raw[0] + a.raw[1] * b.raw[1] + a.raw[2] * b.raw[2];
}

static double length(Spot a) {
    return sqrt(dot(a, a));
}

static Spot cross(Spot a, Spot b) {
    return (Spot){{a.raw[1] * b.raw[2] - a.raw[2] * b.raw[1], a.raw[2] * b.raw[0] - a.raw[0] * b.raw[2],
                   a.raw[0] * b.raw[1] - a.raw[1] * b.raw[0]}};
}

static Spot spot_in(const Placed *placed, double x, double y, double z) {
    Spot spot;
    placed_point(placed, x, y, z, spot.raw);
    return spot;
}

static Spot spot_of(const Placed *placed) {
    return spot_in(placed, 0, 0, 0);
}

static Spot up_of(const Placed *placed) {
    return minus(spot_in(placed, 0, 1, 0), spot_of(placed));
}

static const Placed *first_of(const Cooked *cooked, const char *rule) {
    EACH(*cooked, rule, placed) {
        return placed;
    }
    fail();
    return NULL;
}

/* A face of a placed gem. Its normal points away from the gem's pivot, however it winds. */
typedef struct {
    Spot corners[3], normal;
    double area;
} Face;

static Face face_of(const Placed *host, int index) {
    Face face;
    for (int i = 0; i < 3; i++) {
        const float *position = gem.positions[gem.faces[index][i]];
        face.corners[i] = spot_in(host, position[0], position[1], position[2]);
    }
    face.normal = cross(minus(face.corners[1], face.corners[0]), minus(face.corners[2], face.corners[0]));
    face.area = length(face.normal) / 2;
    double factor = (dot(face.normal, minus(face.corners[0], spot_of(host))) > 0 ? 0.5 : -0.5) / face.area;
    for (int i = 0; i < 3; i++)
        face.normal.raw[i] *= factor;
    return face;
}

/* How far a spot is outside the plane of a gem's face that it is farthest outside; negative inside the gem. */
static double outside_gem(const Placed *host, Spot spot, int *index) {
    double most = -INFINITY;
    for (int i = 0; i < GEM_FACES; i++) {
        Face face = face_of(host, i);
        double distance = dot(face.normal, minus(spot, face.corners[0]));
        *index = distance > most ? i : *index;
        most = fmax(most, distance);
    }
    return most;
}

/* The same for a greybox. */
static double outside_box(const Placed *host, Spot spot) {
    Spot middle = spot_in(host, 0, host->size[1] / 2, 0);
    double most = -INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        Spot along = minus(spot_in(host, axis == 0, axis == 1, axis == 2), spot_of(host));
        most = fmax(most, fabs(dot(along, minus(spot, middle))) / length(along) - length(along) * host->size[axis] / 2);
    }
    return most;
}

static void assert_about(double count, double expected) {
    assert_near(count, expected, 4.5 * sqrt(expected) + 1);
}

/* Each face is cut in four: a part at each corner, and one in the middle. */
static void assert_even_on_gem(const Cooked *cooked, double density) {
    const Placed *host = first_of(cooked, "hosts");
    int counts[GEM_FACES][4] = {{0}}, index = 0;
    EACH(*cooked, "moss", moss) {
        assert_near(outside_gem(host, spot_of(moss), &index), 0, 2e-4);
        Face face = face_of(host, index);
        double weights[3];
        for (int i = 0; i < 3; i++)
            weights[i] = length(cross(minus(face.corners[(i + 1) % 3], spot_of(moss)),
                                      minus(face.corners[(i + 2) % 3], spot_of(moss)))) /
                         (2 * face.area);
        counts[index][weights[0] > 0.5 ? 0 : weights[1] > 0.5 ? 1 : weights[2] > 0.5 ? 2 : 3]++;
        if (fmin(weights[0], fmin(weights[1], weights[2])) > 1e-3)
            assert_near(length(minus(up_of(moss), face.normal)), 0, 1e-3);
    }
    for (int i = 0; i < GEM_FACES; i++)
        for (int part = 0; part < 4; part++)
            assert_about(counts[i][part], density * face_of(host, i).area / 4);
}

static void points_are_even_and_square_on_stretched_and_mirrored_hosts(void **state) {
    (void)state;
    static const struct {
        const char *scale;
        double density;
    } cases[] = {{"1", 1000},          {"[4, 0.3, 1]", 500},  {"[-3, 1, 0.5]", 800}, {"[1, -2, 1]", 600},
                 {"[-1, -3, 2]", 300}, {"[-2, -1, -1]", 600}, {"[40, -9, 25]", 3}};
    for (int seed = 0; seed < 3 * COUNT(cases); seed++) {
        char host[200], moss[200];
        snprintf(host, sizeof host, "'place': 'gem', " TUMBLED ", 'scale': %s", cases[seed / 3].scale);
        snprintf(moss, sizeof moss, ON_HOSTS "'align': 1, 'density': %g", cases[seed / 3].density);
        Cooked cooked = cook_text(seed, LEVEL, "[3, 5, -7]", host, moss);
        assert_even_on_gem(&cooked, cases[seed / 3].density);
        cooked_free(&cooked);
    }
}

static void points_are_on_a_mesh_as_its_import_poses_it(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        1, "{'shapes': {'spots': {'points': [[0, 0]]}}, 'entities': {'dot': {'size': [0.1, 0.1, 0.1]}, 'gem': {'mesh': "
           "'surfaces_test/gem.gltf', 'import': {'scale': [2, 1, 3], 'rotate': [90, 0, 0], 'pivot': [1, 0, 0]}}}, "
           "'rules': {'hosts': {'on': 'point', 'shape': 'spots', 'place': 'gem', 'yaw': 30}, 'moss': {'on': 'surface', "
           "'place': 'dot', " ON_HOSTS "'density': 200, 'align': 1}}}");
    assert_even_on_gem(&cooked, 200);
    cooked_free(&cooked);
}

static void align_tilts_by_its_share_of_the_angle(void **state) {
    (void)state;
    Cooked square = cook_text(0, LEVEL, "[0, 0]", "'place': 'box', " TUMBLED, ON_HOSTS "'density': 5, 'align': 1");
    for (int quarters = 0; quarters < 4; quarters++) {
        char moss[100];
        snprintf(moss, sizeof moss, ON_HOSTS "'density': 5, 'align': %g", quarters / 4.0);
        Cooked cooked = cook_text(0, LEVEL, "[0, 0]", "'place': 'box', " TUMBLED, moss);
        EACH(cooked, "moss", one) {
            assert_near(up_of(one).raw[1], cos(acos(up_of(cooked_find(&square, one->key)).raw[1]) * quarters / 4),
                        1e-4);
        }
        cooked_free(&cooked);
    }
    cooked_free(&square);
    Cooked under = cook_text(0, LEVEL, "[0, 0]", "'place': 'box'",
                             "'where': {'rule': 'hosts', 'slope': 180}, 'count': 9, 'align': 1");
    EACH(under, "moss", one) {
        assert_near(up_of(one).raw[1], -1, 1e-6);
    }
    cooked_free(&under);
}

static void every_kind_of_host_has_points(void **state) {
    (void)state;
    static const struct {
        const char *start, *hosts, *where;
        double area;
    } cases[] = {
        {"", "'on': 'floor', 'shape': 'plot', 'place': 'turf'", "'rule': 'hosts', 'material': 'turf'", 40 * 30},
        {"", "'on': 'wall', 'shape': 'plot', 'pattern': '<Wall>'", "'rule': 'hosts', 'slope': 0", 140 * 0.2},
        {"", "'on': 'wall', 'shape': 'plot', 'pattern': '[Wall]<Long>'", "'rule': 'hosts', 'slope': 0", 140 * 0.2},
        {"", "'on': 'path', 'shape': 'plot', 'pattern': '<Wall>', 'fit': 'stretch'", "'rule': 'hosts', 'slope': 0",
         140 * 0.2},
        {"", "'on': 'corner', 'shape': 'plot', 'place': 'shelves'", "'entity': 'board', 'slope': 0", 4 * 4},
        {"", "'on': 'corner', 'shape': 'plot', 'place': 'shelves'", "'entity': 'shelves', 'slope': 0", 4 * 8},
        {"", "'on': 'corner', 'shape': 'plot', 'place': 'shelves'", "'rule': 'hosts', 'slope': 0", 4 * 8},
        {"'layout': {'type': 'maze', 'cells': 5},", "'on': 'floor', 'place': 'tile'", "'rule': 'hosts', 'slope': 0",
         25 * 16}};
    for (int i = 0; i < COUNT(cases); i++) {
        Cooked cooked = cook_text(
            i,
            "{%s" THINGS "'shapes': {'plot': {'polygon': [[0, 0], [40, 0], [40, 30], [0, 30]]}}, 'rules': {'hosts': "
            "{%s}, 'moss': {'on': 'surface', 'place': 'dot', 'density': 40, 'where': {%s}}}}",
            cases[i].start, cases[i].hosts, cases[i].where);
        assert_about(cooked_count(&cooked, "moss", NULL), 40 * cases[i].area);
        EACH(cooked, "moss", moss) {
            double nearest = i ? INFINITY : fabs(moss->position[1]);
            for (const Placed *host = cooked.placed; i && nearest > 1e-4 && host < cooked.placed + cooked.count; host++)
                if (host->rule[0] == 'h')
                    nearest = fmin(nearest, fabs(outside_box(host, spot_of(moss))));
            assert_near(nearest, 0, 1e-4);
        }
        cooked_free(&cooked);
    }
}

static void a_host_has_points_beyond_its_footprint(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0,
        "{'shapes': {'spots': {'points': [[0, 0]]}}, 'entities': {'dot': {'size': [0.1, 0.1, 0.1]}, 'crown': {'mesh': "
        "'surfaces_test/gem.gltf', 'size': [0.1, 0.1, 0.1]}, 'tree': {'size': [0.1, 1, 0.1], 'parts': [{'place': "
        "'crown', "
        "'offset': [3, 2, 0], 'scale': 2}]}}, 'rules': {'trees': {'on': 'point', 'shape': 'spots', 'place': 'tree', "
        "'scale': 3}, 'moss': {'on': 'surface', 'place': 'dot', 'where': {'entity': 'crown'}, 'density': 10}}}");
    double area = 0;
    EACH(cooked, "trees", host) {
        for (int i = 0; strcmp(host->entity, "crown") == 0 && i < GEM_FACES; i++)
            area += face_of(host, i).area;
    }
    assert_true(area > 100);
    assert_about(cooked_count(&cooked, "moss", NULL), 10 * area);
    cooked_free(&cooked);
}

static void points_move_and_turn_with_their_host(void **state) {
    (void)state;
    const char *moss = ON_HOSTS "'density': 2, 'align': 1, 'yaw': [0, 360]";
    Cooked before = cook_text(3, LEVEL, "[0, 0]", "'place': 'gem', 'scale': [9, 2, 4]", moss);
    Cooked after =
        cook_text(3, LEVEL, "[0, 0]", "'place': 'gem', 'scale': [9, 2, 4], 'offset': [50, 3, -9], " TUMBLED, moss);
    assert_int_equal(before.count, after.count);
    EACH(before, "moss", one) {
        const Placed *moved = cooked_find(&after, one->key);
        Spot tip = spot_in(one, 1, 1, 0);
        assert_non_null(moved);
        assert_near(length(minus(spot_in(moved, 1, 1, 0),
                                 spot_in(first_of(&after, "hosts"), tip.raw[0] / 9, tip.raw[1] / 2, tip.raw[2] / 4))),
                    0, 1e-3);
    }
    cooked_free(&before);
    cooked_free(&after);
}

static void spacing_holds_in_three_dimensions_and_between_hosts(void **state) {
    (void)state;
    static const char *const rules[] = {"'spacing': 0.4", "'spacing': 0.4, 'density': 9",
                                        "'spacing': 0.4, 'count': 60"};
    for (int seed = 0; seed < 9; seed++) {
        char moss[100];
        snprintf(moss, sizeof moss, ON_HOSTS "%s", rules[seed % 3]);
        Cooked cooked = cook_text(seed, LEVEL, HEAP, "'place': 'box', 'scale': [1, 3, 1], 'yaw': [0, 360]", moss);
        int stacked = 0;
        EACH(cooked, "moss", one) {
            EACH(cooked, "moss", other) {
                Spot between = {{one->position[0] - other->position[0], one->position[1] - other->position[1],
                                 one->position[2] - other->position[2]}};
                assert_true(one == other || length(between) > 0.3999);
                stacked += one != other && hypot(between.raw[0], between.raw[2]) < 0.4;
            }
        }
        assert_true(stacked > 0);
        /* Discs cover about 0.4 of a surface that is packed. */
        if (seed % 3 == 0)
            assert_between(cooked_count(&cooked, "moss", NULL) * PI * 0.04 / (5 * 56), 0.3, 0.55);
        cooked_free(&cooked);
    }
}

static void asking_for_more_only_adds(void **state) {
    (void)state;
    static const char *const rules[] = {"'density': %d",
                                        "'density': %d, 'spacing': 0.3",
                                        "'count': %d0",
                                        "'count': %d, 'spacing': 0.15",
                                        "'count': %d, 'per': 'host'",
                                        "'budget': %d0"};
    for (int seed = 0; seed < 4 * COUNT(rules); seed++) {
        Cooked before = {0};
        for (int amount = 1; amount < 30; amount = 2 * amount + 1) {
            char field[100], moss[200];
            snprintf(field, sizeof field, rules[seed % COUNT(rules)], amount);
            snprintf(moss, sizeof moss, "'where': {'rule': 'hosts', 'slope': [0, 120]}, 'yaw': [0, 360], %s", field);
            Cooked cooked =
                cook_text(seed, LEVEL, HEAP, "'place': 'any', 'scale': [[1, 6], 1, [-2, -1]], " TUMBLED, moss);
            if (before.level) {
                assert_int_equal(differences(&before, &cooked), cooked.count - before.count);
                cooked_free(&before);
            }
            before = cooked;
        }
        cooked_free(&before);
    }
}

static void each_host_gets_its_count_and_its_draw(void **state) {
    (void)state;
    for (int seed = 0; seed < 12; seed++) {
        /* A top is a small part of such a host, and the hosts differ a hundredfold. */
        Cooked cooked = cook_text(seed, LEVEL, "[0, 0], [30, 0], [60, 0], [90, 0], [120, 0]",
                                  seed % 2 ? "'place': 'box', 'scale': [[0.05, 5], 9, 0.5]" : "'place': 'shelves'",
                                  "'where': {'rule': 'hosts', 'slope': 0}, 'count': 2, 'per': 'host', 'scale': [1, 2], "
                                  "'same': {'scale': 'host'}");
        int counts[5] = {0};
        float scales[5] = {0};
        EACH(cooked, "moss", moss) {
            int host = (int)(moss->position[0] / 30 + 0.5);
            assert_true(!counts[host]++ || scales[host] == moss->scale[0]);
            scales[host] = moss->scale[0];
        }
        for (int i = 0; i < 5; i++)
            assert_true(counts[i] == 2 && scales[i] != scales[(i + 1) % 5]);
        cooked_free(&cooked);
    }
    Cooked parts =
        cook_text(0, LEVEL, "[0, 0]", "'place': 'shelves'", "'where': {'entity': 'board'}, 'count': 3, 'per': 'host'");
    assert_int_equal(cooked_count(&parts, "moss", NULL), 6);
    cooked_free(&parts);
    assert_refused("demands 5 on the host at x", LEVEL, "[0, 0]", "'place': 'pebble'",
                   ON_HOSTS "'count': 5, 'per': 'host', 'spacing': 1");
}

static void tiles_equal_the_whole(void **state) {
    (void)state;
    static const char *const hosts[] = {
        "'on': 'area', 'shape': 'plot', 'density': 0.02, 'place': 'any', 'scale': [4, 1, -2], 'rotate': [50, 0, 0]",
        "'on': 'area', 'shape': 'plot', 'count': 2, 'place': 'gem', 'scale': [11, 2, 9], 'yaw': [0, 360]",
        "'on': 'floor', 'shape': 'plot', 'place': 'turf'", "'on': 'wall', 'shape': 'plot', 'pattern': '[Wall]<Long>'",
        "'on': 'area', 'shape': 'plot', 'density': 0.02, 'place': 'shelves', 'yaw': [0, 360]"};
    static const char *const rules[] = {"'place': 'dot', 'density': 2, 'align': 1, 'exposed': true",
                                        "'place': 'dot', 'spacing': 0.9, 'offset': [[-0.3, 0.3], 0, 0]",
                                        "'place': 'crate', 'density': 0.6, 'align': 1",
                                        "'place': 'dot', 'count': 90, 'spacing': 0.3"};
    for (int seed = 0; seed < COUNT(hosts) * COUNT(rules); seed++) {
        Cooked whole = cook_text(
            seed,
            "{'tile': 24, " THINGS "'shapes': {'plot': {'polygon': [[-20, -20], [20, -17], [22, 20], [-18, 21]]}}, "
            "'rules': {'hosts': {%s}, 'moss': {'on': 'surface', " ON_HOSTS "%s}, 'mites': {'on': 'surface', "
            "'where': {'rule': 'moss'}, 'place': 'dot', 'density': 5}}}",
            hosts[seed % COUNT(hosts)], rules[seed / COUNT(hosts)]);
        int count = 0;
        for (int i = 0; i < 16; i++) {
            Cooked tile =
                cook_ruleset(whole.ruleset, &(StrewCookOptions){true, seed, 2, true, i % 4 - 2, .tile_z = i / 4 - 2});
            for (const Placed *placed = tile.placed; placed < tile.placed + tile.count; placed++, count++)
                assert_true(cooked_find(&whole, placed->key) &&
                            placed_same(placed, cooked_find(&whole, placed->key), 1e-4));
            cooked_free(&tile);
        }
        assert_int_equal(count, whole.count);
        assert_true(cooked_count(&whole, "moss", NULL) > 20);
        cooked_free(&whole);
    }
}

static void exposed_leaves_out_exactly_what_is_buried(void **state) {
    (void)state;
    for (int seed = 0; seed < 10; seed++) {
        const char *hosts =
            seed % 2 ? "'place': 'gem', 'scale': [[1, 2], 1, -1], " TUMBLED : "'place': 'box', " TUMBLED;
        Cooked all = cook_text(seed, LEVEL, HEAP, hosts, ON_HOSTS "'density': 20, 'align': 1");
        Cooked exposed = cook_text(seed, LEVEL, HEAP, hosts, ON_HOSTS "'density': 20, 'align': 1, 'exposed': true");
        int enclosed = 0, index;
        assert_int_equal(differences(&all, &exposed), all.count - exposed.count);
        EACH(all, "moss", moss) {
            /* Its own host is left a little behind. */
            Spot spot = spot_in(moss, 0, 1e-3, 0);
            double clearance = spot.raw[1];
            EACH(all, "hosts", host) {
                clearance = fmin(clearance, seed % 2 ? outside_gem(host, spot, &index) : outside_box(host, spot));
            }
            enclosed += clearance < 0 && spot.raw[1] > 0;
            if (fabs(clearance) > 1e-4)
                assert_int_equal(cooked_find(&exposed, moss->key) != NULL, clearance > 0);
        }
        assert_true(enclosed > 0);
        char *why = strew_why(exposed.ruleset, &(StrewCookOptions){true, .seed = seed}, "moss", false, NULL);
        assert_contains(why, "it is not \"exposed\": it is inside \"");
        assert_contains(why, "m deep in the ground");
        strew_text_free(why);
        cooked_free(&all);
        cooked_free(&exposed);
    }
}

static void faces_that_lie_against_something_are_buried(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, LEVEL, "[0, 0], [2, 0], [0, 2, 0]", "'place': 'box'", ON_HOSTS "'density': 100, 'exposed': true");
    assert_about(cooked_count(&cooked, "moss", NULL), 100 * 4 * (18 - 2 - 4));
    cooked_free(&cooked);
    cooked = cook_text(
        0, "{" THINGS "'shapes': {'spots': {'points': [[0, 4, 0]]}, 'land': {'terrain': 'noise', 'noise': 9, "
           "'bounds': [[-9, -9], [9, 9]], 'height': [5, 5.001]}}, 'rules': {'hosts': {'on': 'point', 'shape': 'spots', "
           "'place': 'box'}, 'moss': {'on': 'surface', 'place': 'dot', " ON_HOSTS "'count': 300, 'exposed': true}}}");
    EACH(cooked, "moss", moss) {
        assert_between(moss->position[1], 4.999, 6.001);
    }
    cooked_free(&cooked);
}

static void filters_read_slope_material_and_colour(void **state) {
    (void)state;
    static const char *const filters[] = {"'slope': [0, 70]", "'material': 'root'", "'color.red': [0.5, 1]",
                                          "'color.green': 0.25", "'color.alpha': 1"};
    const char *hosts = "'place': 'gem', 'scale': [-2, 1, 1]";
    Cooked all = cook_text(0, LEVEL, "[0, 0]", hosts, ON_HOSTS "'density': 50, 'align': 1");
    for (int i = 0; i < COUNT(filters); i++) {
        char moss[100];
        snprintf(moss, sizeof moss, "'where': {'rule': 'hosts', %s}, 'density': 50", filters[i]);
        Cooked some = cook_text(0, LEVEL, "[0, 0]", hosts, moss);
        EACH(all, "moss", one) {
            double y = one->position[1];
            const bool passes[] = {up_of(one).raw[1] > cos(70 * PI / 180), y<0, y> 0.5, y < 0, true};
            assert_int_equal(cooked_find(&some, one->key) != NULL, passes[i]);
        }
        cooked_free(&some);
    }
    cooked_free(&all);
    Cooked none = cook_text(0, LEVEL, "[0, 0]", "'place': 'box'",
                            "'where': {'rule': 'hosts', 'material': 'bocks'}, 'density': 1");
    assert_contains(none.messages, "wanted bocks, found box");
    cooked_free(&none);
}

static Cooked cook_edited(int seed, const char *hosts, const char *moss) {
    char level[sizeof LEVEL + 500];
    snprintf(level, sizeof level, LEVEL, HEAP, hosts, moss);
    return cook_text(seed, "{'edits': 'surfaces_test.edits.jsonc', %s", level + 1);
}

static void edit_key(const Cooked *cooked, uint64_t key, StrewEdit edit) {
    char target[17];
    snprintf(target, sizeof target, "%016" PRIx64, key);
    edit.target = target;
    must_edit(cooked, NULL, edit);
}

static void a_pin_outlasts_seeds_and_densities(void **state) {
    (void)state;
    static const char *const hosts[] = {"'place': 'any', 'scale': [1, 9], " TUMBLED,
                                        "'place': 'shelves', 'yaw': [0, 360]"};
    static const char *const rules[] = {ON_HOSTS "'density': 3, 'align': 1, 'yaw': [0, 360]",
                                        ON_HOSTS "'count': 7, 'per': 'host', 'align': 1"};
    for (int i = 0; i < 4; i++) {
        remove(EDIT_FILE);
        Cooked before = cook_edited(0, hosts[i % 2], rules[i / 2]);
        const Placed *pinned = first_of(&before, "moss");
        edit_key(&before, pinned->key, (StrewEdit){.action = STREW_PIN});
        for (int seed = 0; seed < 4; seed++) {
            Cooked after =
                cook_edited(seed, hosts[i % 2], seed < 3 ? rules[i / 2] : ON_HOSTS "'density': 0.001, 'align': 1");
            assert_true(cooked_find(&after, pinned->key) && placed_same(pinned, cooked_find(&after, pinned->key), 0));
            assert_true(seed || !differences(&before, &after));
            assert_true(i < 2 || seed == 3 || cooked_count(&after, "moss", NULL) == 35);
            cooked_free(&after);
        }
        cooked_free(&before);
    }
}

static void edits_go_where_their_host_goes(void **state) {
    (void)state;
    const char *hosts = "'place': 'box'", *moss = ON_HOSTS "'density': 3";
    remove(EDIT_FILE);
    Cooked before = cook_edited(0, hosts, moss);
    const Placed *host = first_of(&before, "hosts"), *own[2] = {0};
    int count = 0;
    EACH(before, "moss", one) {
        if (fabs(outside_box(host, spot_of(one))) < 1e-5)
            own[count++ % 2] = one;
    }
    assert_true(own[0] && own[1]);
    edit_key(&before, own[0]->key, (StrewEdit){.action = STREW_DELETE});
    edit_key(&before, own[1]->key, (StrewEdit){STREW_NUDGE, .nudge = {0, 1, 0}});
    edit_key(&before, host->key, (StrewEdit){STREW_NUDGE, .nudge = {40, 0, 0}});
    Cooked moved = cook_edited(0, hosts, moss);
    assert_string_equal(moved.messages, "");
    assert_int_equal(moved.count, before.count - 1);
    assert_non_null(cooked_find(&moved, own[1]->key));
    assert_near(length(minus(minus(spot_of(cooked_find(&moved, own[1]->key)), spot_of(own[1])), (Spot){{40, 1, 0}})), 0,
                1e-4);
    edit_key(&before, host->key, (StrewEdit){.action = STREW_DELETE});
    Cooked gone = cook_edited(0, hosts, moss);
    assert_int_equal(gone.count, before.count - count - 1);
    cooked_free(&gone);
    cooked_free(&moved);
    cooked_free(&before);
}

static void a_freeze_keeps_points_whose_host_stands_outside(void **state) {
    (void)state;
    const char *hosts = "'place': 'gem', 'scale': [4, 6], 'yaw': [0, 360]", *moss = ON_HOSTS "'density': 2, 'align': 1";
    remove(EDIT_FILE);
    Cooked before = cook_edited(0, hosts, moss);
    must_edit(&before, NULL, (StrewEdit){STREW_FREEZE, .target = "-1,-1 to -1,-1"});
    Cooked same = cook_edited(0, hosts, moss), other = cook_edited(1, hosts, moss);
    assert_int_equal(differences(&before, &same), 0);
    int frozen = 0;
    for (int i = 0; i < 2; i++) {
        const Cooked *own = i ? &other : &before, *twin = i ? &before : &other;
        EACH(*own, "moss", one) {
            if (fabs(one->position[0] + 2) < 2 && fabs(one->position[2] + 2) < 2) {
                assert_true(cooked_find(twin, one->key) && placed_same(one, cooked_find(twin, one->key), 0));
                frozen++;
            }
        }
    }
    assert_true(frozen > 20);
    cooked_free(&other);
    cooked_free(&same);
    cooked_free(&before);
}

static void a_retained_cook_sees_a_triangle_change_within_the_bounds(void **state) {
    Cooked before = cook_text(0, LEVEL, HEAP, "'place': 'gem'", ON_HOSTS "'density': 9");
    gem.positions[4][0] = 0.3F;
    save_gem(state);
    Cooked after = cook_text(0, LEVEL, HEAP, "'place': 'gem'", ON_HOSTS "'density': 9");
    gem.positions[4][0] = 0;
    save_gem(state);
    StrewLevel *first = strew_recook(NULL, before.ruleset, NULL, NULL),
               *again = strew_recook(first, after.ruleset, NULL, NULL);
    assert_true(strew_level_hash(again) == strew_level_hash(after.level) &&
                strew_level_hash(again) != strew_level_hash(first));
    strew_level_free(first);
    strew_level_free(again);
    cooked_free(&before);
    cooked_free(&after);
}

static void a_thing_on_a_tilted_placement_can_stay_upright(void **state) {
    (void)state;
    static const char *const fields[] = {"", ", 'align': 1", ", 'align': 0.5", ", 'align': 0"};
    static const double degrees[] = {40, 40, 20, 0};
    for (int i = 0; i < COUNT(fields); i++) {
        Cooked cooked = cook_text(
            0,
            "{" THINGS "'shapes': {'spots': {'points': [[0, 0]]}}, 'rules': {'hosts': {'on': 'point', 'shape': "
            "'spots', 'place': 'box', 'yaw': 70, 'rotate': [0, 0, 40]}, 'posts': {'on': 'placement', " ON_HOSTS
            "'place': 'dot'%s}}}",
            fields[i]);
        const Placed *post = first_of(&cooked, "posts");
        assert_near(up_of(post).raw[1], cos(degrees[i] * PI / 180), 1e-5);
        assert_near(length(minus(spot_in(post, 0, 0, 1), spot_in(first_of(&cooked, "hosts"), 0, 0, 1))), 0, 1e-5);
        cooked_free(&cooked);
    }
}

static void what_makes_no_sense_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'density': 1", "say whose placements these are"},
        {"'where': {'rule': 'hosts'}", "a surface has no points until"},
        {"'where': {'rule': 'moss'}, 'density': 1", "would depend on its own placements"},
        {"'where': {'rule': 'hosts', 'color.rde': 1}, 'density': 1", "did you mean \"red\""},
        {ON_HOSTS "'density': 1, 'every': 2", "\"every\" does nothing on \"surface\""},
        {ON_HOSTS "'density': 1, 'terrain': null", "without \"exposed\""}};
    for (int i = 0; i < COUNT(cases); i++)
        assert_refused(cases[i][1], LEVEL, "[0, 0]", "'place': 'box'", cases[i][0]);
    assert_refused("\"exposed\" does nothing on \"point\"", LEVEL, "[0, 0]", "'place': 'box', 'exposed': true",
                   ON_HOSTS "'count': 1");
    assert_refused("the group \"host\" does nothing", LEVEL, "[0, 0]", "'place': 'box', 'count': 1, 'per': 'host'",
                   ON_HOSTS "'count': 1");
    assert_refused("but none could be placed", LEVEL, "[0, 0]", "'place': 'box', 'chance': 0", ON_HOSTS "'count': 1");
    must_write_text(EDIT_FILE, "{\"edits\": {\"0123456789abcdef\": {\"rule\": \"moss\", \"at\": \"on mesh "
                               "0123456789abcdef/1/2\", \"delete\": true}}}");
    assert_refused("a place on a mesh is written as", "{'edits': 'surfaces_test.edits.jsonc'}");
}

static void the_target_cooks(void **state) {
    (void)state;
    skip_without_shared();
    for (int seed = 0; seed < 5; seed++) {
        Cooked cooked = cook_file(SHARED_FOLDER "/targets/moss.jsonc", NULL, &(StrewCookOptions){true, .seed = seed});
        assert_true(cooked_count(&cooked, "moss", NULL) > 1000 && cooked_count(&cooked, "limpets", NULL) > 50);
        cooked_free(&cooked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_are_even_and_square_on_stretched_and_mirrored_hosts),
        cmocka_unit_test(points_are_on_a_mesh_as_its_import_poses_it),
        cmocka_unit_test(align_tilts_by_its_share_of_the_angle),
        cmocka_unit_test(every_kind_of_host_has_points),
        cmocka_unit_test(a_host_has_points_beyond_its_footprint),
        cmocka_unit_test(points_move_and_turn_with_their_host),
        cmocka_unit_test(spacing_holds_in_three_dimensions_and_between_hosts),
        cmocka_unit_test(asking_for_more_only_adds),
        cmocka_unit_test(each_host_gets_its_count_and_its_draw),
        cmocka_unit_test(tiles_equal_the_whole),
        cmocka_unit_test(exposed_leaves_out_exactly_what_is_buried),
        cmocka_unit_test(faces_that_lie_against_something_are_buried),
        cmocka_unit_test(filters_read_slope_material_and_colour),
        cmocka_unit_test(a_pin_outlasts_seeds_and_densities),
        cmocka_unit_test(edits_go_where_their_host_goes),
        cmocka_unit_test(a_freeze_keeps_points_whose_host_stands_outside),
        cmocka_unit_test(a_retained_cook_sees_a_triangle_change_within_the_bounds),
        cmocka_unit_test(a_thing_on_a_tilted_placement_can_stay_upright),
        cmocka_unit_test(what_makes_no_sense_is_refused),
        cmocka_unit_test(the_target_cooks),
    };
    return cmocka_run_group_tests(tests, save_gem, NULL);
}

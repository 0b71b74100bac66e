/* Towns with streets of mixed widths and junctions of up to eight, judged from the placements and from the graph that
 * the test itself drew. STREW_SEEDS sets how many towns there are. */
#include "tests/shape_fixture.h"
#include "tests/support/verifier.h"

#define SETBACK 0.5

enum { MAX_SPOTS = 16, MAX_ROADS = 32 };

typedef struct {
    int from, to;
    double width;
} Road;

/* Spokes from junction 0, some of their ends joined, and a tail that only one way leads to. */
typedef struct {
    Vec2 spots[MAX_SPOTS];
    Road roads[MAX_ROADS];
    int spot_count, road_count, spokes;
} Town;

static int town_count(void) {
    const char *text = getenv("STREW_SEEDS");
    return text ? (int)strtol(text, NULL, 10) : 12;
}

static void add_road(Town *town, uint64_t *random, int from, int to) {
    town->roads[town->road_count++] = (Road){from, to, floor(draw_between(random, 6, 19)) / 2};
}

static void add_spot(Town *town, double angle, double distance) {
    town->spots[town->spot_count++] = (Vec2){round(distance * cos(angle)), round(distance * sin(angle))};
}

static Town draw_town(uint64_t seed) {
    uint64_t random = seed * 977;
    Town town = {.spot_count = 1, .spokes = 8 - (int)(seed % 6)};
    double angle = draw_between(&random, 0, 2 * PI);
    for (int i = 1; i <= town.spokes; i++) {
        add_spot(&town, angle + (i + draw_between(&random, -0.15, 0.15)) * 2 * PI / town.spokes,
                 draw_between(&random, 42, 52));
        add_road(&town, &random, 0, i);
        if (i > 1 && i < town.spokes && draw_between(&random, 0, 1) < 0.6)
            add_road(&town, &random, i - 1, i);
    }
    add_spot(&town, angle + draw_between(&random, -0.1, 0.1), 85);
    add_road(&town, &random, town.spokes, town.spokes + 1);
    return town;
}

static const char *layout_text(const Town *town) {
    const char *spots = "", *roads = "";
    for (int i = 0; i < town->spot_count; i++)
        spots =
            strewi_format(arena, "%s[%s, %s],", spots, NUMBER_TEXT(town->spots[i].x), NUMBER_TEXT(town->spots[i].z));
    for (const Road *road = town->roads; road < town->roads + town->road_count; road++)
        roads = strewi_format(arena, "%s{'through': [%d, %d], 'width': %s},", roads, road->from, road->to,
                              NUMBER_TEXT(road->width));
    return strewi_format(arena,
                         "'layout': {'type': 'streets', 'setback': 0.5, 'outer': 9, 'entry': '1,0', 'exit': '%d,0', "
                         "'junctions': [%s], 'streets': [%s]}",
                         town->spot_count - 1, spots, roads);
}

static Cooked cook_town(const Town *town, int seed) {
    return cook_text(
        seed,
        "{%s, 'tile': 70, 'shapes': {'land': {'circle': 100}},"
        "'entities': {'Wall': {'kind': 'wall', 'size': [3, 3, 0.2]}, 'gate': {'kind': 'door', 'size': [1, 3, 0.3]},"
        "'key': {'kind': 'key'}, 'dot': {'kind': 'decor', 'size': [0.1, 0.1, 0.1]},"
        "'cart': {'kind': 'prop', 'size': [2.5, 1.2, 1.5]}},"
        "'locks': {'gates': {'door': 'gate', 'key': 'key', 'count': 2}},"
        "'rules': {'walls': {'on': 'wall', 'pattern': '<Wall>'},"
        "'lamps': {'on': 'path', 'place': 'dot', 'step': 3, 'setback': 0.25},"
        "'dust': {'on': 'area', 'shape': 'streets', 'place': 'dot', 'density': 0.3},"
        "'weeds': {'on': 'area', 'shape': 'land', 'place': 'dot', 'density': 0.1, 'avoid': {'streets': 1}},"
        "'carts': {'on': 'area', 'shape': 'streets', 'place': 'cart', 'yaw': [0, 360], 'density': 0.05},"
        "'hubs': {'on': 'floor', 'place': 'dot', 'where': {'streets': [5, 16], 'topology': 'X'}},"
        "'marks': {'on': 'floor', 'place': 'dot', 'data': {'steps': '=steps'}}}}",
        layout_text(town));
}

static Vec2 spot_of(const Placed *placed) {
    return (Vec2){placed->position[0], placed->position[2]};
}

static double off_road(const Town *town, const Road *road, Vec2 spot) {
    return distance_to_line(town->spots[road->from], town->spots[road->to], spot) - road->width / 2;
}

/* From the nearest edge of any road, and negative on one. */
static double off_roads(const Town *town, Vec2 spot) {
    double least = INFINITY;
    for (int i = 0; i < town->road_count; i++)
        least = fmin(least, off_road(town, &town->roads[i], spot));
    return least;
}

static void check_margins(const Town *town, const Cooked *cooked) {
    double fronted[MAX_ROADS] = {0}, area = 0;
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++) {
        const double off = off_roads(town, spot_of(placed));
        if (strcmp(placed->rule, "lamps") == 0)
            assert_between(off, 0.15, 0.2501);
        if (strcmp(placed->rule, "dust") == 0)
            assert_true(off < 1e-4);
        if (strcmp(placed->rule, "weeds") == 0)
            assert_true(off > 1 - 1e-4);
        for (int end = -1; end <= 1 && strcmp(placed->rule, "walls") == 0; end++) {
            double point[3];
            placed_point(placed, end * 1.5, 0, 0, point);
            assert_true(off_roads(town, (Vec2){point[0], point[2]}) > SETBACK - 1e-3);
        }
        for (int i = 0; i < town->road_count && strcmp(placed->rule, "walls") == 0; i++)
            fronted[i] += fabs(off_road(town, &town->roads[i], spot_of(placed)) - SETBACK) < 1e-3;
    }
    for (int i = 0; i < town->road_count; i++) {
        assert_true(fronted[i] >= 6);
        area += town->roads[i].width * vec2_distance(town->spots[town->roads[i].from], town->spots[town->roads[i].to]);
    }
    assert_between(cooked_count(cooked, "dust", NULL), 0.22 * area, 0.36 * area);
    assert_true(cooked_count(cooked, "lamps", NULL) > 8 * town->road_count);
}

static void check_steps(const Town *town, const Cooked *cooked) {
    int steps[MAX_SPOTS];
    for (int i = 0; i < town->spot_count; i++)
        steps[i] = i == 1 ? 0 : MAX_SPOTS;
    for (int i = 0; i < MAX_SPOTS * town->road_count; i++) {
        const Road *road = &town->roads[i % town->road_count];
        steps[road->from] = min_int(steps[road->from], steps[road->to] + 1);
        steps[road->to] = min_int(steps[road->to], steps[road->from] + 1);
    }
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++)
        for (int i = 0; i < town->spot_count && strcmp(placed->rule, "marks") == 0; i++)
            if (vec2_distance(spot_of(placed), town->spots[i]) < 1e-3)
                assert_near(placed->data[cooked_datum(cooked, "steps")], steps[i], 0);
    assert_int_equal(cooked_count(cooked, "marks", NULL), town->spot_count);
    assert_int_equal(cooked_count(cooked, "hubs", NULL), town->spokes >= 5);
}

static void check_gates(const Town *town, const Cooked *cooked) {
    int count = 0;
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++)
        for (int i = 0; i < town->road_count && strcmp(placed->entity, "gate") == 0; i++)
            if (off_road(town, &town->roads[i], spot_of(placed)) < 1e-3 - town->roads[i].width / 2) {
                assert_near(placed->scale[0], town->roads[i].width + 2 * SETBACK, 1e-4);
                count++;
            }
    assert_int_equal(count, 2);
    Shapes *shapes = shapes_measure(cooked, STREW_SCRATCH_FOLDER, 1.8);
    Subject subject = subject_of(cooked, shapes, 0.4);
    const char *fault = verify_ways(&subject);
    if (fault)
        fail_msg("%s in %s", fault, layout_text(town));
    subject_free(&subject);
    shapes_free(shapes);
}

static void check_tiles(const Cooked *whole, int seed) {
    int count = 0;
    for (int i = 0; i < 16; i++) {
        Cooked tile = cook_ruleset(
            whole->ruleset,
            &(StrewCookOptions){.has_seed = true, .seed = seed, .has_tile = true, .tile_x = i % 4 - 2, i / 4 - 2});
        for (int j = 0; j < tile.count; j++) {
            const Placed *same = cooked_find(whole, tile.placed[j].key);
            assert_true(same && placed_same(same, &tile.placed[j], 1e-3));
        }
        count += tile.count;
        cooked_free(&tile);
    }
    assert_int_equal(count, whole->count);
}

static void each_street_keeps_its_own_width_and_locks_hold(void **state) {
    (void)state;
    for (int seed = 0; seed < town_count(); seed++) {
        const Town town = draw_town((uint64_t)seed);
        Cooked cooked = cook_town(&town, seed);
        assert_null(strstr(cooked.messages, "overlap"));
        check_margins(&town, &cooked);
        check_steps(&town, &cooked);
        check_gates(&town, &cooked);
        if (seed % 6 == 0)
            check_tiles(&cooked, seed);
        cooked_free(&cooked);
    }
}

#define STAR                                                                                                           \
    "{'layout': {'type': 'streets', 'width': 4, 'outer': 8, 'entry': '1,0', 'exit': '5,0', 'junctions': [{'at': [0, "  \
    "0], 'room': 'ring'}, [40, 0], [0, 40], [-40, 0], [0, -40], [%s]], 'streets': [[1, 0, 3], [2, 0, 4], [0, 5]]},"    \
    "'entities': {'gate': {'kind': 'door', 'size': [1, 3, 0.3]}, 'key': {'kind': 'key'}, 'ring': {'kind': 'room'},"    \
    "'sign': {'kind': 'decor'}}, 'locks': {'gates': {'door': 'gate', 'key': 'key', %s}},"                              \
    "'rules': {'signs': {'on': 'doorway', 'place': 'sign'}, 'shut': {'on': 'doorway', 'place': 'sign', 'where': "      \
    "{'locked': true}}}}"

static void a_fifth_street_has_an_address(void **state) {
    (void)state;
    Cooked cooked = cook_text(0, STAR, "30, -25", "'at': ['0,0/E2']");
    assert_true(cooked_count(&cooked, "signs", NULL) >= 4 && cooked_count(&cooked, "shut", NULL) == 1);
    for (const Placed *placed = cooked.placed; placed < cooked.placed + cooked.count; placed++)
        if (strcmp(placed->entity, "gate") == 0 || strcmp(placed->rule, "shut") == 0)
            assert_near(vec2_distance(spot_of(placed), (Vec2){15, -12.5}), 0, 1e-4);
    char *answer = strew_why(cooked.ruleset, NULL, "0,0/E2", false, NULL);
    assert_contains(answer, "gate at 0,0/E2");
    strew_text_free(answer);
    cooked_free(&cooked);
    assert_refused("side 0,0/N2 is a wall", STAR, "30, -25", "'at': ['0,0/N2']");
    assert_refused("another street overlaps", STAR, "30, -4", "'at': ['0,0/E2']");
    assert_refused("another street overlaps", STAR, "30, -4", "'count': 1");
    assert_refused("is not an address", "{'layout': {'type': 'maze', 'cells': 4, 'closed': ['1,1/N2']}}");
    const char *spots = "[0, 0]", *streets = "";
    for (int i = 1; i <= 17; i++) {
        spots = strewi_format(arena, "%s, [%d, %d]", spots, (int)(99 * cos(i / 3.0)), (int)(99 * sin(i / 3.0)));
        streets = strewi_format(arena, "%s[0, %d],", streets, i);
        if (i < 16)
            continue;
        cooked = try_cook(NULL, "{'layout': {'type': 'streets', 'junctions': [%s], 'streets': [%s]}}", spots, streets);
        if (i == 16)
            assert_true(strew_layout(cooked.level).side_count == 16 && strew_layout(cooked.level).dead_ends == 16);
        else
            assert_contains(cooked.messages, "over 16 streets meet at junction 0");
        cooked_free(&cooked);
    }
}

static void generated_streets_draw_a_width_for_each_row_and_column(void **state) {
    (void)state;
    for (int seed = 0; seed < 4; seed++) {
        Cooked cooked = cook_text(
            seed, "{'grid': {'cell': 26}, 'layout': {'type': 'streets', 'cells': 4, 'width': [3, 9], 'loops': 0.3, "
                  "'outer': 8, 'lot': 1}, 'entities': {'Wall': {'kind': 'wall', 'size': [3, 3, 0.2]}, 'gate': {'kind': "
                  "'door'}, 'key': {'kind': 'key'}}, 'locks': {'gates': {'door': 'gate', 'key': 'key', 'count': 2}}, "
                  "'rules': {'walls': {'on': 'wall', 'pattern': '<Wall>'}}}");
        const StrewLayout layout = strew_layout(cooked.level);
        assert_true(layout.widths && layout.widths[EAST] != layout.widths[4 * 4 + EAST]);
        for (int cell = 0; cell < 16; cell++) {
            if (cell % 4 < 3)
                assert_near(layout.widths[4 * cell + EAST], layout.widths[16 * (cell / 4) + EAST], 0);
            if (cell < 12)
                assert_between(layout.widths[4 * cell + SOUTH], 3, 9);
        }
        assert_finishable(&cooked);
        cooked_free(&cooked);
    }
}

static Vec2 point_of(const Placed *placed, double x, double z) {
    double point[3];
    placed_point(placed, x, 0, z, point);
    return (Vec2){point[0], point[2]};
}

/* How well the arms of a piece would point along the roads of its junction, were it turned a little more. */
static double agreement(const Town *town, const Placed *piece, int junction, double radians) {
    double sum = 0;
    for (const Road *road = town->roads; road < town->roads + town->road_count; road++) {
        if (road->from != junction && road->to != junction)
            continue;
        const Vec2 from = town->spots[junction], to = town->spots[road->from + road->to - junction];
        double best = -1;
        for (const char *arm = piece->entity; *arm; arm++) {
            const Vec2 end = point_of(piece, (*arm == 'E') - (*arm == 'W'), (*arm == 'S') - (*arm == 'N'));
            best =
                fmax(best, cos(atan2(end.z - from.z, end.x - from.x) + radians - atan2(to.z - from.z, to.x - from.x)));
        }
        sum += best;
    }
    return sum;
}

static void junction_pieces_fit_their_streets_and_tiles_meet_their_arms(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        uint64_t random = seed;
        Town town = {.spot_count = 9};
        const double turn = draw_between(&random, 0, 2 * PI);
        for (int i = 0; i < 9; i++) {
            const int row = i / 3;
            const Vec2 at = draw_spot(&random, bounds_around((Vec2){40 * (i % 3), 40 * row}, 5));
            town.spots[i] =
                (Vec2){round(at.x * cos(turn) - at.z * sin(turn)), round(at.x * sin(turn) + at.z * cos(turn))};
            if (i % 3 && i != 8)
                town.roads[town.road_count++] = (Road){i - 1, i, 8};
            if (i > 2 && i != 3)
                town.roads[town.road_count++] = (Road){i - 3, i, 8};
        }
        Cooked cooked =
            cook_text(0,
                      "{%s, 'kinds': {'tile': {'kind': 'floor', 'size': [8, 0.1, 8]}}, 'entities': {'W': {'kind': "
                      "'tile', 'open': "
                      "'W'}, 'EW': {'kind': 'tile', 'open': 'EW'}, 'NE': {'kind': 'tile', 'open': 'NE'}, 'ESW': "
                      "{'kind': 'tile'}, "
                      "'NESW': {'kind': 'tile'}, 'Road': {'kind': 'tile'}}, 'rules': {'junctions': {'on': 'floor', "
                      "'place': {'U': "
                      "'W', 'I': 'EW', 'L': 'NE', 'T': 'ESW', 'X': 'NESW'}}, 'roads': {'on': 'path', 'side': 'center', "
                      "'pattern': '<Road>', 'fit': 'stretch', 'clearance': 4}}}",
                      layout_text(&town));
        int arms = 0;
        for (const Placed *piece = cooked.placed; piece < cooked.placed + cooked.count; piece++)
            for (int i = 0; i < 9 && strcmp(piece->rule, "junctions") == 0; i++) {
                if (vec2_distance(spot_of(piece), town.spots[i]) > 1e-3)
                    continue;
                assert_true(agreement(&town, piece, i, 0) > 0.93 * (double)strlen(piece->entity));
                assert_true(agreement(&town, piece, i, 0) >
                            fmax(agreement(&town, piece, i, 0.002), agreement(&town, piece, i, -0.002)));
                for (const char *arm = piece->entity; *arm; arm++) {
                    const Vec2 end =
                        point_of(piece, 4 * ((*arm == 'E') - (*arm == 'W')), 4 * ((*arm == 'S') - (*arm == 'N')));
                    for (const Placed *tile = cooked.placed; tile < cooked.placed + cooked.count; tile++)
                        arms +=
                            strcmp(tile->rule, "roads") == 0 && fmin(vec2_distance(point_of(tile, 4, 0), end),
                                                                     vec2_distance(point_of(tile, -4, 0), end)) < 1e-3;
                }
            }
        assert_int_equal(arms, 2 * town.road_count);
        cooked_free(&cooked);
    }
}

static void a_room_turns_to_its_street(void **state) {
    (void)state;
    static const struct {
        const char *fields;
        double yaw;
    } cases[] = {{"", -120},
                 {", 'turns': 'any'", -120},
                 {", 'open': 'E'", 150},
                 {", 'turns': [0, 45, 225]", 225},
                 {", 'turns': 0", 0}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Cooked cooked = cook_text(0,
                                  "{'layout': {'type': 'streets', 'junctions': [[0, 0], {'at': [86.6025, 50], 'room': "
                                  "'yard'}], 'streets': [0, 1]}, 'entities': {'well': {'kind': 'decor'}, 'yard': "
                                  "{'kind': 'room', 'parts': [{'place': 'well', 'offset': [0, 0, 10]}]%s}}}",
                                  cases[i].fields);
        const Vec2 wanted = {86.6025 + 10 * sin(cases[i].yaw * PI / 180), 50 + 10 * cos(cases[i].yaw * PI / 180)};
        assert_int_equal(cooked.count, 1);
        assert_near(vec2_distance(spot_of(cooked.placed), wanted), 0, 1e-3);
        cooked_free(&cooked);
    }
    for (int i = 0; i < 2; i++)
        assert_refused("only turns by 0, 90, 180 or 270",
                       "{'layout': {'type': 'rooms', 'start': 'hall', 'rooms': {'hall': 2}}, 'entities': {'hall': "
                       "{'kind': 'room', "
                       "'cells': [2, 2], 'sockets': {'0,0/N': 'a', '0,1/S': 'a'}, 'turns': %s}}}",
                       i ? "'any'" : "[0, 30]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_street_keeps_its_own_width_and_locks_hold),
        TEST(a_fifth_street_has_an_address),
        TEST(generated_streets_draw_a_width_for_each_row_and_column),
        TEST(junction_pieces_fit_their_streets_and_tiles_meet_their_arms),
        TEST(a_room_turns_to_its_street),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Bent pieces on random curves and terrains, judged from their triangles alone. */
#include "tests/bending/pieces.h"
#include "tests/kit_fixture.h"

enum { SEEDS = 24 };

#define ENTITIES                                                                                                       \
    "'entities': {'turf': {'kind': 'floor'}, 'Fence': {'kind': 'wall', 'size': [2, 1.25, 0.1]}, "                      \
    "'Wall': {'kind': 'wall', 'size': [3, 1.25, 0.8]}, 'Road': {'kind': 'floor', 'size': [6, 0.125, 4]}}"
#define TURF "'turf': {'on': 'floor', 'shape': 'land', 'place': 'turf'}"

static double drawn(int seed, int index, double min, double max) {
    return min + (max - min) * unit_of(hash_pair(77, seed, index));
}

static const char *random_land(int seed) {
    return strewi_format(
        arena,
        "'land': {'terrain': 'noise', 'noise': {'size': %d, 'seed': %d}, 'bounds': [[0, 0], [80, 80]], "
        "'height': [0, %d], 'resolution': 2}",
        (int)drawn(seed, 0, 40, 90), seed, (int)drawn(seed, 1, 4, 16));
}

/* Round the middle of the land, in either direction, with corners that point in and out. */
static const char *random_points(int seed) {
    const int count = (int)drawn(seed, 2, 4, 8);
    const char *text = "";
    for (int i = 0; i < count; i++) {
        const double angle = (seed & 4 ? 6.283 : -6.283) * (i + drawn(seed, 10 + i, 0, 0.3)) / count,
                     radius = drawn(seed, 20 + i, 14, 32);
        text = strewi_format(arena, "%s%s[%.2f, %.2f]", text, i ? ", " : "", 40 + radius * cos(angle),
                             40 + radius * sin(angle));
    }
    return text;
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

/* Each edge has its reverse, from the very same positions. */
static void assert_watertight(const Shown *piece) {
    const StrewEntity *entity = &piece->entity;
    uint64_t balance = 0;
    for (int i = 0; i < entity->index_count; i++) {
        uint64_t ends[2] = {0, 0};
        for (size_t axis = 0; axis < 6; axis++)
            ends[axis / 3] = hash_number(
                ends[axis / 3],
                entity->positions[3 * (size_t)entity->indices[i - i % 3 + (i + (int)axis / 3) % 3] + axis % 3]);
        balance += hash_join(ends[0], ends[1]) - hash_join(ends[1], ends[0]);
    }
    assert_true(balance == 0);
}

/* The top of each side is straight above its foot. */
static void assert_upright(const Shown *piece, double height) {
    for (ptrdiff_t i = 0; i < piece->entity.vertex_count; i++) {
        Corner foot = piece->corners[i];
        foot.at[1] -= height * piece->placed->scale[1];
        assert_true(piece->entity.uvs[2 * i + 1] != -height || has_corner(piece, foot, 1e-4));
    }
}

/* Returns the share of the area whose normals are over 25 degrees from its faces. */
static double share_misshaded(Pieces pieces) {
    double all = 0, wrong = 0;
    EACH_PIECE(pieces, piece) {
        const StrewEntity *entity = &piece->entity;
        for (const uint32_t *at = entity->indices; at < entity->indices + entity->index_count; at += 3) {
            Vector corners[3], normal;
            for (int i = 0; i < 3; i++)
                memcpy(corners[i].raw, entity->positions + 3 * (size_t)at[i], sizeof corners[i].raw);
            memcpy(normal.raw, entity->normals + 3 * (size_t)at[0], sizeof normal.raw);
            const Vector face =
                glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
            assert_near(glms_vec3_norm(normal), 1, 1e-5);
            all += glms_vec3_norm(face);
            wrong += glms_vec3_dot(face, normal) < 0.9 * glms_vec3_norm(face) ? glms_vec3_norm(face) : 0;
        }
    }
    return wrong / all;
}

/* As the manual says to read a curve. */
static void assert_curve_gives_the_triangles(const Cooked *cooked, const Shown *piece) {
    const StrewEntity *bent = &piece->entity, source = strew_entity(cooked->level, bent->source);
    for (ptrdiff_t i = 0; i < source.vertex_count; i++) {
        const float *own = source.positions + 3 * i, *pose = bent->pose, *from = bent->sections;
        double straight[3], mixed[10];
        for (int axis = 0; axis < 3; axis++)
            straight[axis] = own[0] * pose[axis] + own[1] * pose[3 + axis] + own[2] * pose[6 + axis] + pose[9 + axis];
        while (from < bent->sections + (ptrdiff_t)10 * (bent->section_count - 2) && from[10] < straight[0])
            from += 10;
        for (int j = 0; j < 10; j++)
            mixed[j] = from[j] + (from[10 + j] - from[j]) * (straight[0] - from[0]) / (from[10] - from[0]);
        assert_true(has_corner(piece,
                               corner_of(piece->placed, mixed[1] + straight[2] * mixed[4], mixed[2] + straight[1],
                                         mixed[3] + straight[2] * mixed[6]),
                               1e-3));
    }
}

static void assert_sound(const Cooked *cooked, Pieces pieces, double height, int ends) {
    assert_near(loose_ends(pieces), ends, 0);
    assert_between(share_misshaded(pieces), 0, 0.03);
    EACH_PIECE(pieces, piece) {
        assert_watertight(piece);
        assert_upright(piece, height);
        if (piece->entity.source >= 0)
            assert_curve_gives_the_triangles(cooked, piece);
    }
}

static Corner middle_of(const Shown *piece, int first_index) {
    Corner middle = {{0, 0, 0}};
    for (int i = 0; i < 9; i++)
        middle.at[i % 3] += piece->corners[piece->entity.indices[first_index + i / 3]].at[i % 3] / 3;
    return middle;
}

/* How far the middles of some of the triangles that face down are above the ground. */
static Range gaps_under(Pieces pieces, Pieces ground) {
    Range gaps = {INFINITY, -INFINITY};
    int seen = 0;
    EACH_PIECE(pieces, piece) {
        for (int i = 0; i < piece->entity.index_count; i += 3) {
            if (piece->entity.normals[3 * (size_t)piece->entity.indices[i] + 1] > -0.3 || seen++ % 7)
                continue;
            const double gap = middle_of(piece, i).at[1] - height_on(ground, middle_of(piece, i));
            gaps = (Range){fmin(gaps.min, gap), fmax(gaps.max, gap)};
        }
    }
    return gaps;
}

static void fences_meet_and_stand_upright_on_the_ground(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked =
            cook_text(0,
                      "{'shapes': {%s, 'line': {'path': [%s], 'smooth': %s, 'closed': %s, 'width': 3}}, " ENTITIES
                      ", 'rules': {" TURF ", 'f': {'on': 'path', 'shape': 'line', 'pattern': '<Fence>', 'bend': true, "
                      "'side': %s}}}",
                      random_land(seed), random_points(seed), truth(seed & 1), truth(seed & 2),
                      seed < 8    ? "'left', 'setback': 0.5"
                      : seed < 16 ? "'right', 'setback': 0.5"
                                  : "'center'");
        const Pieces fence = pieces_of(&cooked, "f");
        assert_sound(&cooked, fence, 1.25, seed & 2 ? 0 : 2);
        const Range gaps = gaps_under(fence, pieces_of(&cooked, "turf"));
        assert_between(gaps.min, -0.04, 0.04);
        assert_between(gaps.max, -0.04, 0.04);
        cooked_free(&cooked);
    }
}

static void roads_are_level_across_and_just_above_the_ground(void **state) {
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        const bool is_flattened = seed < 16, is_smooth = seed & 1;
        Cooked cooked =
            cook_text(0,
                      "{'shapes': {%s, 'line': {'path': [%s], 'smooth': %s, 'closed': %s, 'width': 4%s}}, " ENTITIES
                      ", 'rules': {" TURF
                      ", 'r': {'on': 'path', 'shape': 'line', 'pattern': '<Road>', 'bend': true, 'side': 'center'}}}",
                      random_land(seed), random_points(seed), truth(is_smooth), truth(seed & 2),
                      is_flattened ? ", 'flatten': 4, 'grade': 8" : "");
        const Pieces road = pieces_of(&cooked, "r");
        assert_sound(&cooked, road, 0.125, seed & 2 ? 0 : 2);
        EACH_PIECE(road, piece) {
            /* Its top and its underside have its Z as their V. */
            for (ptrdiff_t i = 0; i < piece->entity.vertex_count; i++)
                for (ptrdiff_t j = 0; j < piece->entity.vertex_count; j++)
                    if (piece->entity.uvs[2 * i + 1] == 2 && piece->entity.uvs[2 * j + 1] == -2 &&
                        fabsf(piece->entity.uvs[2 * i] - piece->entity.uvs[2 * j]) < 1e-6)
                        assert_near(fmod(fabs(piece->corners[i].at[1] - piece->corners[j].at[1]) + 0.0625, 0.125),
                                    0.0625, 1e-4);
        }
        const Range gaps = gaps_under(road, pieces_of(&cooked, "turf"));
        assert_between(gaps.min, 0.005, INFINITY);
        assert_between(gaps.max, 0, is_flattened && is_smooth ? 0.15 : INFINITY);
        cooked_free(&cooked);
    }
}

static void walls_and_stacks_meet_round_their_outlines(void **state) {
    (void)state;
    static const char *const lays[] = {"'pattern': '<Wall>'", "'stack': '<Wall>', 'storeys': 2",
                                       "'stack': '<Wall>', 'storeys': 2, 'follow': 'sloped'"};
    for (int seed = 0; seed < SEEDS; seed++) {
        Cooked cooked = cook_text(0,
                                  "{'shapes': {%s, 'yard': {'polygon': [%s], 'smooth': %s}}, " ENTITIES
                                  ", 'rules': {'w': {'on': 'wall', 'shape': 'yard', %s, 'bend': true}}}",
                                  random_land(seed), random_points(seed), truth(seed & 1), lays[seed / 8]);
        const Pieces walls = pieces_of(&cooked, "w");
        assert_sound(&cooked, walls, 1.25, 0);
        Range heights = {INFINITY, -INFINITY};
        EACH_PIECE(walls, piece) {
            heights =
                (Range){fmin(heights.min, piece->placed->position[1]), fmax(heights.max, piece->placed->position[1])};
        }
        assert_true((fabs(heights.max - heights.min - 1.25) < 1e-4) == (seed / 8 == 1));
        /* The storeys share their meshes. */
        assert_true(seed < 8 || strew_entity_count(cooked.level) - 4 < bent_count(walls));
        cooked_free(&cooked);
    }
}

static Cooked cook_flat(const char *line, const char *rule) {
    return cook_text(0,
                     "{'shapes': {'line': {%s}}, " ENTITIES
                     ", 'rules': {'f': {'on': 'path', 'shape': 'line', 'bend': true, %s}}}",
                     line, rule);
}

static void only_what_must_be_bent_is(void **state) {
    (void)state;
    Cooked straight = cook_flat("'path': [[1, 2], [38, 23]], 'width': 3", "'pattern': '<Fence>'"),
           corner = cook_flat("'path': [[0, 0], [20, 0], [30, 17]]", "'pattern': '<Fence>', 'side': 'center'"),
           tight = cook_flat("'circle': {'center': [0, 0], 'radius': 3}", "'pattern': '<Wall>'"),
           wide = cook_flat("'circle': {'center': [0, 0], 'radius': 60}", "'pattern': '<Wall>'");
    assert_int_equal(bent_count(pieces_of(&straight, "f")), 0);
    assert_near(loose_ends(pieces_of(&straight, "f")), 4, 0);
    assert_int_equal(bent_count(pieces_of(&corner, "f")), 2);
    assert_near(loose_ends(pieces_of(&corner, "f")), 2, 0);
    const Pieces tight_pieces = pieces_of(&tight, "f"), wide_pieces = pieces_of(&wide, "f");
    EACH_PIECE(tight_pieces, piece) {
        assert_between(piece->entity.section_count, 6, 12);
        for (int i = 0; i < piece->entity.index_count; i += 3)
            assert_between(hypot(middle_of(piece, i).at[0], middle_of(piece, i).at[2]), 2.57, 3.41);
    }
    EACH_PIECE(wide_pieces, piece) {
        assert_between(piece->entity.section_count, 2, 4);
    }
    cooked_free(&straight), cooked_free(&corner), cooked_free(&tight), cooked_free(&wide);
}

static void a_fence_opens_where_a_line_joins_and_has_no_loops(void **state) {
    (void)state;
    const struct {
        const char *line;
        int ends;
    } cases[] = {{"'path': [[[0, 0], [20, 3], [40, 0]], [[20, 3], [24, 20], [20, 30]]], 'smooth': true", 8},
                 {"'path': [[0, 0], [30, 0], [32, 1], [31, 3], [10, 25]], 'smooth': true", 4},
                 {"'path': [[0, 0], [40, 0], [0, 12]]", 4},
                 {"'path': [[0, 0], [20, 0], [20.5, 0.5], [20.5, 20]]", 4}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Cooked cooked = cook_text(0,
                                  "{'shapes': {'line': {%s, 'width': 4}}, " ENTITIES
                                  ", 'rules': {'f': {'on': 'path', 'shape': 'line', "
                                  "'bend': true, 'pattern': '<Fence>', 'setback': 0.5}, 'turf': {'on': 'floor', "
                                  "'shape': 'line', 'place': 'turf'}}}",
                                  cases[i].line);
        const Pieces fence = pieces_of(&cooked, "f"), road = pieces_of(&cooked, "turf");
        assert_near(loose_ends(fence), cases[i].ends, i ? 0 : 2);
        EACH_PIECE(fence, piece) {
            for (int j = 0; j < piece->entity.index_count; j += 3)
                assert_true(height_on(road, middle_of(piece, j)) == -INFINITY);
        }
        cooked_free(&cooked);
    }
}

/* The triangle's U is its X, and its V half its Y. Its colours are its positions. */
static void attributes_and_materials_are_kept(void **state) {
    (void)state;
    test_folder = "bend_test";
    save_gltf("panel.gltf",
              "'meshes':[{'primitives':[{" TRIANGLE ",'material':0},{'attributes':{'POSITION':0,'TEXCOORD_0':3,"
              "'COLOR_0':0},'indices':4,'material':1}]}],'materials':[{'name':'paint'},{'name':'rust'}]");
    for (int mirror = -1; mirror <= 1; mirror += 2) {
        Cooked cooked = cook_text(0,
                                  "{'shapes': {%s, 'line': {'circle': {'center': [40, 40], 'radius': 4}}}, 'entities': "
                                  "{'Panel': {'kind': 'wall', "
                                  "'mesh': 'bend_test/panel.gltf', 'import': {'pivot': 'bottom', 'scale': [3, 1, "
                                  "1]}}}, 'rules': {'f': {'on': 'path', 'shape': 'line', "
                                  "'pattern': '<Panel>', 'bend': true, 'scale': [%d, 1, 1]}}}",
                                  random_land(1), mirror);
        const Pieces panels = pieces_of(&cooked, "f");
        assert_between(share_misshaded(panels), 0, 0);
        EACH_PIECE(panels, piece) {
            const StrewEntity *entity = &piece->entity;
            assert_int_equal(entity->part_count, 2);
            assert_string_equal(entity->parts[0].material, "paint");
            assert_string_equal(entity->parts[1].material, "rust");
            assert_true(entity->index_count > 12 && entity->parts[1].first_index == entity->index_count / 2);
            double area = 0;
            for (int i = 0; i < entity->index_count; i++) {
                const size_t vertex = entity->indices[i], next = entity->indices[i - i % 3 + (i + 1) % 3];
                const float *uv = entity->uvs + 2 * vertex, *normal = entity->normals + 3 * vertex,
                            *tangent = entity->tangents + 4 * vertex;
                const bool is_rust = i >= entity->parts[1].first_index;
                Corner foot = piece->corners[vertex];
                foot.at[1] -= 2 * uv[1];
                area += (uv[0] * entity->uvs[2 * next + 1] - uv[1] * entity->uvs[2 * next]) / 2;
                assert_true(has_corner(piece, foot, 1e-4));
                assert_near(entity->colors[4 * vertex], is_rust ? uv[0] : 1, 1e-5);
                assert_true(is_rust || (fabsf(normal[0] * tangent[0] + normal[2] * tangent[2]) < 1e-4 &&
                                        tangent[3] == (float)mirror && tangent[0] * (float)mirror > 0));
            }
            assert_near(area, mirror, 1e-5);
        }
        cooked_free(&cooked);
    }
}

static void bend_is_refused_where_it_would_do_nothing(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"'on': 'path', 'shape': 'line', 'place': 'Fence', 'step': 2", "without \"pattern\""},
        {"'on': 'wall', 'pattern': '<Fence>'", "on the grid"},
        {"'on': 'floor', 'place': 'turf'", "does nothing on \"floor\""},
        {"'on': 'path', 'shape': 'line', 'pattern': '<Fence>', 'align': 1", "keeps pieces upright"}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_refused(
            cases[i][1],
            "{'layout': {'type': 'maze', 'cells': 3}, 'shapes': {%s, 'line': {'path': [[0, 0], [9, 9]]}}, " ENTITIES
            ", 'rules': {'f': {%s, 'bend': true}}}",
            random_land(0), cases[i][0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {KIT_TEST(fences_meet_and_stand_upright_on_the_ground),
                                       KIT_TEST(roads_are_level_across_and_just_above_the_ground),
                                       KIT_TEST(walls_and_stacks_meet_round_their_outlines),
                                       KIT_TEST(only_what_must_be_bent_is),
                                       KIT_TEST(a_fence_opens_where_a_line_joins_and_has_no_loops),
                                       KIT_TEST(attributes_and_materials_are_kept),
                                       KIT_TEST(bend_is_refused_where_it_would_do_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

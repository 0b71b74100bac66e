/* strew_walk sees what boxes cannot. Each fault is tried beside a level that differs only in not having it. */
#include "base/text/text.h"
#include "tests/support/cooking.h"
#include "tests/support/files.h"
#include "tests/test.h"

#include <stdio.h>

#define FOLDER STREW_SCRATCH_FOLDER "/navmesh"

typedef struct {
    float corners[4096][3];
    int count;
} Model;

/* A box whose top may slope: `top` is its height at the back, -Z, and `front` at the other end. */
static void add_wedge(Model *model, const float min[3], const float max[3], float front) {
    static const int faces[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                  2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    assert_true(model->count + 36 <= COUNT_OF(model->corners));
    for (int i = 0; i < 36; i++) {
        float *corner = model->corners[model->count++];
        for (int axis = 0; axis < 3; axis++)
            corner[axis] = (faces[i] >> axis & 1 ? max : min)[axis];
        corner[1] = (faces[i] & 6) == 6 ? front : corner[1];
    }
}

static void add_box(Model *model, double x0, double y0, double z0, double x1, double y1, double z1) {
    add_wedge(model, (float[]){(float)x0, (float)y0, (float)z0}, (float[]){(float)x1, (float)y1, (float)z1}, (float)y1);
}

/* Writes navmesh/piece.gltf, and empties the model. */
static void save(Model *model) {
    char text[1024];
    size_t size = (size_t)model->count * sizeof model->corners[0];
    assert_between(
        snprintf(text, sizeof text,
                 "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
                 "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],\"accessors\":[{"
                 "\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%d}],\"bufferViews\":[{"
                 "\"buffer\":0,\"byteLength\":%d}],\"buffers\":[{\"uri\":\"piece.bin\",\"byteLength\":%d}]}",
                 model->count, (int)size, (int)size),
        1, sizeof text - 1);
    must_write_text(FOLDER "/piece.gltf", text);
    must_write(FOLDER "/piece.bin", model->corners, size);
    model->count = 0;
}
#define PIECE "'mesh':'navmesh/piece.gltf'"

static Model model;

static int set_up(void **state) {
    (void)state;
    model.count = 0;
    return 0;
}

/* Walks a level and frees it. */
static StrewWalk *walk_with(Cooked cooked, const StrewWalkOptions *options) {
    StrewDiagnostics *said = strew_diagnostics_create();
    StrewWalk *walk = strew_walk(cooked.level, options, said);
    if (!walk)
        fail_msg("%s", strew_diagnostic(said, 0).text);
    strew_diagnostics_free(said);
    cooked_free(&cooked);
    return walk;
}

static int count_faults(Cooked cooked) {
    StrewWalk *walk = walk_with(cooked, NULL);
    int count = walk->fault_count;
    strew_walk_free(walk);
    return count;
}

static void assert_passes(Cooked cooked) {
    StrewWalk *walk = walk_with(cooked, NULL);
    if (walk->fault_count)
        fail_msg("%s", walk->faults[0].text);
    assert_true(walk->goal_count > 0);
    strew_walk_free(walk);
}

static void assert_fault(Cooked cooked, const char *part) {
    StrewWalk *walk = walk_with(cooked, NULL);
    assert_int_equal(walk->fault_count, 1);
    assert_contains(walk->faults[0].message, part);
    strew_walk_free(walk);
}

/* A corridor that turns back on itself. Its door is at the bend, and the piece lies between the entry and the exit. */
static Cooked cook_hairpin(const char *more) {
    return cook_text(0,
                     "{'layout':{'type':'drawn','map':['S..','E..'],'closed':['0,0/S','1,0/S']},"
                     "'locks':{'iron':{'door':'gate','key':'key','at':[{'door':'2,0/S','key':'1,0'}]}},"
                     "'entities':{'Wall':{'kind':'wall'},'Broken':{'kind':'wall'," PIECE "},'gate':{'kind':'door'},"
                     "'key':{'kind':'key'},'slab':{'kind':'floor'}},'rules':{'floors':{'on':'floor','place':'slab'},"
                     "'walls':{'on':'wall','place':'Wall'},'ruin':{'on':'face','place':'Broken','at':['0,0/S']}}%s}",
                     more);
}

static void save_wall(double middle, double width, double sill, double lintel) {
    add_box(&model, -2, 0, -0.1, middle - width / 2, 4, 0.1);
    add_box(&model, middle + width / 2, 0, -0.1, 2, 4, 0.1);
    add_box(&model, -2, lintel, -0.1, 2, 4, 0.1);
    if (sill > 0)
        add_box(&model, -2, 0, -0.1, 2, sill, 0.1);
    save(&model);
}

static void a_hole_in_a_wall_leads_round_a_lock(void **state) {
    (void)state;
    save_wall(0, 1.2, 0, 2.2);
    Cooked cooked = cook_hairpin("");
    const Placed *gate = cooked.placed;
    while (strcmp(gate->entity, "gate") != 0)
        gate++;
    uint64_t key = gate->key;
    StrewWalk *walk = walk_with(cooked, NULL);
    assert_int_equal(walk->fault_count, 1);
    const StrewFault *fault = walk->faults;
    assert_true(fault->is_bypass && fault->lock == 1 && fault->key == key && fault->way_count > 4);
    assert_string_equal(fault->entity, "gate");
    assert_string_equal(fault->goal, "door");
    assert_near(fault->position[0], 10, 0.01);
    assert_near(fault->cause[0], 2, 0.5);
    assert_near(fault->cause[2], 4, 0.5);
    assert_contains(fault->message, "walk round the door of lock \"iron\" 1 at 2,0/S");
    assert_contains(fault->message, "near 0,0/S");
    assert_contains(fault->message, "\"Broken\"");
    strew_walk_free(walk);

    save_wall(0, 1.2, 0.3, 2.4);
    assert_int_equal(count_faults(cook_hairpin("")), 1);
    save_wall(0, 1.2, 0.6, 3);
    assert_passes(cook_hairpin(""));
    save_wall(0, 1.2, 0, 1.6);
    assert_passes(cook_hairpin(""));
}

/* Between blocks, the walls close each corridor up to its door, and only the strips behind them run round that. */
static void a_way_round_counts_only_if_the_agent_can_get_to_it(void **state) {
    (void)state;
    assert_passes(cook_text(
        0, "{'agent':{'radius':0.3},'layout':{'type':'drawn','map':['######','#S...#','###..#','###.E#','######']},'"
           "locks':{'iron':{"
           "'door':'gate','key':'key','at':[{'door':'2,1/"
           "E','key':'2,1'}]}},'entities':{'Wall':{'kind':'wall'},'gate':{'kind':'door'},"
           "'key':{'kind':'key'},'slab':{'kind':'floor'}},'rules':{'floors':{'on':'floor','place':'slab','scale':1.5},"
           "'walls':{'on':'wall','pattern':'<Wall>','offset':[0,0,0.8]}}}"));
}

static void a_hole_is_judged_within_the_tolerance(void **state) {
    (void)state;
    for (int i = 0; i < 5; i++) {
        save_wall(0.011 * i, 0.79, 0, 3);
        assert_passes(cook_hairpin(""));
        save_wall(0.011 * i, 0.98, 0, 3);
        assert_int_equal(count_faults(cook_hairpin("")), 1);
    }
    /* Between the corners of two walls that are not in line. */
    for (int i = 0; i < 28; i++) {
        double gap = i & 1 ? 1.15 : 0.79, angle = 0.1 * (i >> 1), x = gap * cos(angle) / 2, z = gap * sin(angle) / 2;
        add_box(&model, -2, 0, -z - 0.01, 0.007 * i - x, 4, -z);
        add_box(&model, 0.007 * i + x, 0, z, 2, 4, z + 0.01);
        add_box(&model, 1.99, 0, -z, 2, 4, z);
        save(&model);
        assert_int_equal(count_faults(cook_hairpin("")), i & 1);
    }
    save_wall(0, 0.94, 0, 3);
    StrewWalk *walk = walk_with(cook_hairpin(""), &(StrewWalkOptions){.voxel = 0.02});
    assert_int_equal(walk->fault_count, 1);
    assert_near(walk->voxel, 0.02, 1e-6);
    strew_walk_free(walk);
}

/* The piece is a wall's part, so that it stands across the corridor whatever the cook would think of it. */
static Cooked cook_corridor(double yaw) {
    return cook_text(0,
                     "{'layout':{'type':'drawn','map':['S','.','E']},'entities':{'piece':{'kind':'ceiling'," PIECE "}},"
                     "'rules':{'piece':{'on':'ceiling','place':'piece','at':['0,1'],'offset':[0,-4,0],'yaw':%g}}}",
                     yaw);
}

static void a_low_beam_closes_a_corridor(void **state) {
    (void)state;
    add_box(&model, -2, 1.65, -0.1, 2, 1.9, 0.1);
    save(&model);
    StrewWalk *walk = walk_with(cook_corridor(0), NULL);
    assert_int_equal(walk->fault_count, 1);
    assert_string_equal(walk->faults[0].goal, "exit");
    assert_false(walk->faults[0].is_bypass);
    assert_near(walk->faults[0].cause[2], 5.4, 0.5);
    assert_contains(walk->faults[0].message, "cannot reach the exit at 0,2: its way ends before 0,1/S");
    strew_walk_free(walk);

    add_box(&model, -2, 1.8, -0.1, 2, 1.9, 0.1);
    save(&model);
    assert_passes(cook_corridor(0));
    add_box(&model, -2, 0, -0.1, 2, 0.4, 0.1);
    save(&model);
    assert_passes(cook_corridor(0));
    add_box(&model, -2, 0, -0.1, 2, 0.46, 0.1);
    save(&model);
    assert_int_equal(count_faults(cook_corridor(0)), 1);
}

static void a_passage_is_judged_within_the_tolerance_at_any_angle(void **state) {
    (void)state;
    for (int i = 0; i < 32; i++) {
        bool is_open = i & 1;
        double half = is_open ? 0.4 : 0.25, shift = 0.013 * i, depth = i & 2 ? 0.01 : 0.5;
        add_box(&model, -4, 0, -depth, shift - half, 3, depth);
        add_box(&model, shift + half, 0, -depth, 4, 3, depth);
        save(&model);
        assert_int_equal(count_faults(cook_corridor(6.4 * (i >> 2))), !is_open);
    }
}

static Cooked cook_tiers(const char *more) {
    return cook_text(0,
                     "{'layout':{'type':'drawn','map':[['S>  '],['  .E']]},'entities':{'slab':{'kind':'floor'},"
                     "'flight':{'kind':'stair'," PIECE "}},'rules':{'floors':{'on':'floor','place':'slab'},"
                     "'stairs':{'on':'stair','place':'flight'}}%s}",
                     more);
}

static void save_stair(int treads, double length) {
    for (int i = 0; i < treads; i++)
        add_box(&model, -2, 0, -2, 2, 4.0 * (i + 1) / treads, length * (treads - i) / treads - 2);
    save(&model);
}

static void a_stair_that_is_too_steep_is_not_climbed(void **state) {
    (void)state;
    save_stair(16, 4);
    assert_passes(cook_tiers(""));
    save_stair(8, 4);
    assert_fault(cook_tiers(""), "cannot reach the exit at 3,0,1: its way ends on the stair at 1,0");
    assert_passes(cook_tiers(",'agent':{'step':0.5}"));
    save_stair(20, 1.5);
    assert_fault(cook_tiers(""), "on the stair at 1,0");

    add_wedge(&model, (float[]){-2, 0, -2}, (float[]){2, 4, 2}, 0);
    save(&model);
    assert_passes(cook_tiers(""));
    assert_fault(cook_tiers(",'agent':{'slope':43}"), "on the stair at 1,0");
    add_wedge(&model, (float[]){-2, 0, -2}, (float[]){2, 4, 1}, 0);
    save(&model);
    assert_fault(cook_tiers(""), "on the stair at 1,0");
}

static void the_plan_stands_in_for_what_no_rule_places(void **state) {
    (void)state;
    for (int seed = 0; seed < 3; seed++) {
        assert_passes(cook_text(seed,
                                "{'layout':{'type':'maze','cells':[4,4],'tiers':2},'locks':{'iron':{'door':'gate',"
                                "'key':'key','count':2},'back':{'door':'bridge','key':'key'}},'entities':{'gate':{"
                                "'kind':'door'},'bridge':{'kind':'floor'},'key':{'kind':'key'}}}"));
        assert_passes(cook_text(seed,
                                "{'grid':{'cell':12},'layout':{'type':'streets','cells':[3,2],'outer':3},'locks':{"
                                "'iron':{'door':'gate','key':'key'}},'entities':{'gate':{'kind':'door'},'key':{"
                                "'kind':'key'}}}"));
    }
}

static void raised_floors_and_unseen_walls_are_walked(void **state) {
    (void)state;
    assert_passes(cook_text(
        0,
        "{'layout':{'type':'maze','cells':[3,3]},'entities':{'Wall':{'kind':'wall'},'slab':{'kind':'floor'}},'rules':{"
        "'walls':{'on':'wall','place':'Wall','offset':[0,1,0]},'floors':{'on':'floor','place':'slab','offset':[0,1,0]}}"
        "}"));
    for (int is_actor = 0; is_actor < 2; is_actor++)
        assert_passes(cook_text(
            0,
            "{'layout':{'type':'drawn','map':['S..','E..'],'closed':['0,0/S','1,0/S']},'locks':{'iron':{'door':'gate',"
            "'key':'key','at':['2,0/"
            "S']}},'entities':{'Wall':{'kind':'wall','greybox':false,'spawn':'%s'},'gate':{'kind':'door'},"
            "'key':{'kind':'key'}},'rules':{'walls':{'on':'wall','place':'Wall'}}}",
            is_actor ? "actor" : "instanced"));
}

static Cooked cook_floor(void) {
    return cook_text(0, "{'layout':{'type':'drawn','map':['S','.','E']},'entities':{'slab':{'kind':'floor'},'piece':{"
                        "'kind':'floor'," PIECE "}},'rules':{'floors':{'on':'floor','place':'slab'},'piece':{'on':"
                        "'floor','place':'piece','at':['0,1']}}}");
}

static void a_grate_is_a_floor_and_a_pit_is_not(void **state) {
    (void)state;
    for (int x = 0; x < 10; x++)
        for (int z = 0; z < 10; z++)
            add_box(&model, 0.4 * x - 2, -0.1, 0.4 * z - 2, 0.4 * x - 1.8, 0, 0.4 * z - 1.8);
    save(&model);
    assert_passes(cook_floor());
    add_box(&model, -2, -0.1, -2, 2, 0, -0.4);
    add_box(&model, -2, -0.1, 0.4, 2, 0, 2);
    save(&model);
    assert_fault(cook_floor(), "the exit");
}

static Cooked cook_prefabs(void) {
    return cook_text(0, "{'layout':{'type':'rooms','start':'a','rooms':{'hall':1,'end':{'steps':[2,2]}}},'entities':{"
                        "'a':{'kind':'room','cells':[1,1],'sockets':{'0,0/S':'d'}},'end':{'kind':'room','cells':[1,1],"
                        "'sockets':{'0,0/N':'d'}},'hall':{'kind':'room','cells':[1,1]," PIECE
                        ",'sockets':{'0,0/N':'d','0,0/S':'d'}}}}");
}

static void a_room_has_the_plans_floor_unless_its_mesh_gives_one(void **state) {
    (void)state;
    for (int has_floor = 0; has_floor < 2; has_floor++) {
        add_box(&model, -2, 0, -2, -1.8, 3, 2);
        add_box(&model, 1.8, 0, -2, 2, 3, 2);
        if (has_floor)
            add_box(&model, -2, -0.1, -2, 2, 0, 1);
        save(&model);
        assert_int_equal(count_faults(cook_prefabs()), has_floor);
    }
}

/* The piece is a ceiling at floor level, with a thing of this kind in its middle. */
static Cooked cook_thing(const char *rules) {
    return cook_text(0,
                     "{'layout':{'type':'drawn','map':['S..','...','..E']},'entities':{'piece':{'kind':'ceiling'," PIECE
                     "},'coin':{'kind':'decor','reachable':true,'size':[0.2,0.2,0.2]},'table':{'kind':'prop','size':[2,"
                     "1,2]}},'rules':{%s}}",
                     rules);
}
#define FENCE "'fence':{'on':'ceiling','place':'piece','at':['1,1'],'offset':[0,-4,0]},"

static void a_thing_is_reached_from_beside_it_or_its_table_and_not_through_a_wall(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        add_box(&model, 0.2 * side - 0.02, 0, -0.2, 0.2 * side + 0.02, 3, 0.2);
        add_box(&model, -0.2, 0, 0.2 * side - 0.02, 0.2, 3, 0.2 * side + 0.02);
    }
    save(&model);
    assert_passes(cook_thing("'coins':{'on':'floor','place':'coin','at':['1,1']}"));
    assert_fault(cook_thing(FENCE "'coins':{'on':'floor','place':'coin','at':['1,1']}"),
                 "cannot reach \"coin\" of rule \"coins\" at 1,1");
    assert_passes(cook_thing("'table':{'on':'floor','place':'table','at':['1,1'],'offset':[0,0,0]},"
                             "'coins':{'on':'placement','place':'coin','where':{'rule':'table'},'offset':[0,1,0]}"));
}

static Cooked cook_hill_town(int slope) {
    return cook_text(2,
                     "{'grid':{'cell':14},'agent':{'slope':%d},'shapes':{'hill':{'terrain':'noise','noise':60,'bounds':"
                     "[[-20,-20],[60,60]],'height':[100,112]}},'layout':{'type':'streets','cells':[3,2],'outer':3},"
                     "'locks':{'iron':{'door':'gate','key':'key'}},'entities':{'gate':{'kind':'door'},'key':{'kind':"
                     "'key'}}}",
                     slope);
}

static void a_town_is_walked_on_its_terrain(void **state) {
    (void)state;
    StrewWalk *walk = walk_with(cook_hill_town(50), &(StrewWalkOptions){.navmesh = true});
    assert_int_equal(walk->fault_count, 0);
    float low = INFINITY, high = -INFINITY;
    for (ptrdiff_t i = 0; i < 3 * (ptrdiff_t)walk->triangle_count; i++) {
        low = fminf(low, walk->corners[3 * i + 1]);
        high = fmaxf(high, walk->corners[3 * i + 1]);
    }
    assert_true(low > 99.5 && high < 112.5 && high > low + 1);
    strew_walk_free(walk);
}

static double area_of(const StrewWalk *walk, bool reached) {
    double area = 0;
    for (ptrdiff_t i = 0; i < walk->triangle_count; i++) {
        const float *at = walk->corners + 9 * i;
        if (walk->reached[i] == reached)
            area += fabsf((at[3] - at[0]) * (at[8] - at[2]) - (at[6] - at[0]) * (at[5] - at[2])) / 2;
    }
    return area;
}

static void the_navmesh_is_handed_out_and_written(void **state) {
    (void)state;
    add_box(&model, -2, 1, -0.1, 2, 1.9, 0.1);
    save(&model);
    const char *paths[] = {FOLDER "/plan.svg", FOLDER "/navmesh.gltf"};
    for (int threads = 1; threads <= 3; threads += 2) {
        StrewWalk *walk = walk_with(cook_corridor(0), &(StrewWalkOptions){.paths = paths, 2, threads});
        /* Each half of the corridor, less the slim agent's radius all round. */
        assert_near(area_of(walk, true), 3.4 * 5.3, 1);
        assert_near(area_of(walk, false), 3.4 * 5.3, 1);
        strew_walk_free(walk);
    }
    assert_contains(must_read(paths[0], NULL), "<path class='unreached' fill='#e5484d' fill-opacity='0.55' d='M");
    assert_contains(must_read(paths[0], NULL), "goal out of reach");
    Cooked shown = cook_text(0, "{'layout':{'type':'drawn','map':['SE']},'entities':{'mesh':{'mesh':"
                                "'navmesh/navmesh.gltf'}},'rules':{'mesh':{'on':'entry','place':'mesh'}}}");
    assert_near(shown.placed[0].size[2], 11.4, 0.2);
    cooked_free(&shown);
}

static void assert_not_walked(Cooked cooked, const StrewWalkOptions *options, const char *part) {
    StrewDiagnostics *said = strew_diagnostics_create();
    assert_non_null(cooked.level);
    assert_null(strew_walk(cooked.level, options, said));
    assert_contains(strew_diagnostic(said, 0).message, part);
    strew_diagnostics_free(said);
    cooked_free(&cooked);
}

#define MAZE(size) "{'layout':{'type':'maze','cells':[" #size "," #size "]}}"

static bool count_down(void *calls_left, double share) {
    assert_between(share, 0, 1);
    return --*(int *)calls_left != 0;
}

static void what_cannot_be_walked_is_refused(void **state) {
    (void)state;
    assert_null(strew_walk(NULL, NULL, NULL));
    assert_not_walked(cook_text(0, "{'seed':1}"), NULL, "no \"layout\"");
    assert_not_walked(try_cook(&(StrewCookOptions){.has_tile = true}, MAZE(3)), NULL, "whole level");
    assert_not_walked(cook_text(0, MAZE(400)), NULL, "too large to walk");
    assert_not_walked(cook_text(0, MAZE(3)), &(StrewWalkOptions){.voxel = 0.3}, "from 0.01 to 0.1 m");
    assert_not_walked(cook_text(0, MAZE(3)), &(StrewWalkOptions){.paths = (const char *[]){"a.csv"}, 1}, ".glb");
    for (int calls = 1; calls <= 9; calls += 4)
        assert_not_walked(cook_text(0, MAZE(200)),
                          &(StrewWalkOptions){.threads = 2, .progress = count_down, .context = &(int){calls}},
                          "cancelled");
}

static void seeds_fail_on_a_fault(void **state) {
    (void)state;
    add_box(&model, -2, 1, -0.1, 2, 1.9, 0.1);
    save(&model);
    Cooked cooked =
        cook_text(0, "{'layout':{'type':'drawn','map':['S','.','E']},'entities':{'beam':{'kind':'ceiling'," PIECE
                     "}},'rules':{'beams':{'on':'ceiling','place':'beam','where':{'topology':'I'},"
                     "'chance':0.5,'offset':[0,-4,0]}}}");
    int blocked = 0;
    for (int seed = 0; seed < 12; seed++) {
        Cooked other = cook_again(&cooked, seed);
        blocked += other.count;
        cooked_free(&other);
    }
    StrewSeedCounts counts;
    char *report = strew_seeds(cooked.ruleset, &(StrewSeedsOptions){.count = 12, .walk = true}, &counts, NULL);
    assert_between(blocked, 1, 11);
    assert_int_equal(counts.failed, blocked);
    assert_contains(report, "the agent cannot reach the exit");
    strew_text_free(report);
    assert_null(strew_seeds(cooked.ruleset, &(StrewSeedsOptions){.walk = true, .plan_only = true}, NULL, NULL));
    cooked_free(&cooked);
}

static void the_examples_can_be_played(void **state) {
    (void)state;
    skip_without_shared();
    static const char *const paths[] = {"examples/camp.jsonc",    "examples/crypt.jsonc",   "examples/district.jsonc",
                                        "examples/dungeon.jsonc", "examples/keep.jsonc",    "examples/old-town.jsonc",
                                        "examples/salvage.jsonc", "examples/station.jsonc", "examples/village.jsonc"};
    for (int i = 0; i < COUNT_OF(paths); i++)
        assert_passes(cook_file(paths[i], NULL, NULL));
    assert_passes(cook_file("examples/crypt.jsonc", "rules.junk.density=0.6", NULL));
}

static void a_build_without_recast_says_so(void **state) {
    (void)state;
    assert_not_walked(cook_text(0, MAZE(3)), NULL, "without Recast");
}

#define TEST(name) cmocka_unit_test_setup(name, set_up)

int main(void) {
    const struct CMUnitTest without[] = {TEST(a_build_without_recast_says_so)};
    const struct CMUnitTest tests[] = {
        TEST(a_hole_in_a_wall_leads_round_a_lock),
        TEST(a_way_round_counts_only_if_the_agent_can_get_to_it),
        TEST(a_hole_is_judged_within_the_tolerance),
        TEST(a_low_beam_closes_a_corridor),
        TEST(a_passage_is_judged_within_the_tolerance_at_any_angle),
        TEST(a_stair_that_is_too_steep_is_not_climbed),
        TEST(the_plan_stands_in_for_what_no_rule_places),
        TEST(raised_floors_and_unseen_walls_are_walked),
        TEST(a_grate_is_a_floor_and_a_pit_is_not),
        TEST(a_room_has_the_plans_floor_unless_its_mesh_gives_one),
        TEST(a_thing_is_reached_from_beside_it_or_its_table_and_not_through_a_wall),
        TEST(a_town_is_walked_on_its_terrain),
        TEST(the_navmesh_is_handed_out_and_written),
        TEST(what_cannot_be_walked_is_refused),
        TEST(seeds_fail_on_a_fault),
        TEST(the_examples_can_be_played),
    };
    return strew_can_walk() ? cmocka_run_group_tests(tests, NULL, NULL) : cmocka_run_group_tests(without, NULL, NULL);
}

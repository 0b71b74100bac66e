/* The layout `walk`. */
#include "tests/arena_fixture.h"
#include "tests/support/prefab_judge.h"

#define MODULES                                                                                                        \
    "'entities':{'dock':{'kind':'room','cells':[3,3],'sockets':{'1,0/N':'door'}},"                                     \
    "'hub':{'kind':'room','cells':[3,3],'sockets':{'1,0/N':'door','2,1/E':'door','1,2/S':'door','0,1/W':'door'}},"     \
    "'aisle':{'kind':'room','cells':[3,3],'sockets':{'2,1/E':'door','0,1/W':'door'}},"                                 \
    "'nook':{'kind':'room','cells':[3,3],'sockets':{'1,2/S':'door'}},'bricks':{'kind':'wall'}}"

typedef struct {
    int width, depth, size, modules, dead_ends;
    const char *names[4]; /* of the start, and of normal, passage and dead-end modules */
} Expected;

static int module_at(const Plan *plan, const Expected *expected, int x, int z) {
    bool inside = x >= 0 && x < expected->width && z >= 0 && z < expected->depth;
    return inside ? plan->room_of[layout_index(&plan->grid, x * expected->size, z * expected->size, 0)] - 1 : -1;
}

static void check_walk(Arena *scratch, const Plan *plan, const Expected *expected) {
    Verdict verdict = judge_plan(scratch, plan);
    assert_all_reachable(scratch, plan);
    assert_int_equal(verdict.room_count, expected->modules + 1);
    int farthest = 0;
    for (int z = 0; z < expected->depth; z++)
        for (int x = 0; x < expected->width; x++) {
            int room = module_at(plan, expected, x, z);
            if (z == expected->depth - 1)
                assert_int_equal(room, x == expected->width / 2 ? 0 : -1);
            if (room < 0)
                continue;
            int across = (module_at(plan, expected, x - 1, z) >= 0) + (module_at(plan, expected, x + 1, z) >= 0);
            int along = (module_at(plan, expected, x, z - 1) >= 0) + (module_at(plan, expected, x, z + 1) >= 0);
            assert_int_equal(verdict.rooms[room].links, across + along);
            int role = !room ? 0 : across + along == 1 ? 3 : across + along == 2 && across != 1 ? 2 : 1;
            assert_string_equal(verdict.rooms[room].name, expected->names[role]);
            assert_true(room <= expected->modules - expected->dead_ends || role == 3);
            farthest = max_int(farthest, verdict.rooms[room].steps);
        }
    assert_int_equal(plan->room_of[plan->grid.entry], 1);
    assert_int_equal(verdict.rooms[plan->room_of[plan->grid.exit] - 1].steps, farthest);
}

static void check_seeds(const char *text, int count, Expected expected) {
    const Ruleset *ruleset = load_ruleset(arena, text);
    for (int seed = 0; seed < count; seed++) {
        Arena *scratch = strewi_arena_create(arena);
        check_walk(scratch, make_plan(scratch, ruleset, seed), &expected);
        strewi_arena_destroy(scratch);
    }
}

#define IMPLIED                                                                                                        \
    { "start_module", "normal_module", "passage_module", "dead_end_module" }

static void a_bare_walk_has_eight_modules_on_five_by_five(void **state) {
    (void)state;
    check_seeds("{'layout':{'type':'walk'}}", seed_count(), (Expected){5, 5, 1, 8, 2, IMPLIED});
}

static void modules_are_picked_by_neighbours_and_turned_to_them(void **state) {
    (void)state;
    check_seeds("{'layout':{'type':'walk','cells':[6,7],'modules':16,'dead_ends':4,'start':'dock','normal':'hub',"
                "'passage':'aisle','dead_end':'nook'}," MODULES "}",
                seed_count(), (Expected){6, 7, 3, 16, 4, {"dock", "hub", "aisle", "nook"}});
}

static void normal_modules_stand_in_and_their_unused_exits_are_plugged(void **state) {
    (void)state;
    const char *text = "{'layout':{'type':'walk','normal':'hub','sockets':{'door':{'plug':'bricks'}}}," MODULES "}";
    check_seeds(text, seed_count(), (Expected){5, 5, 3, 8, 2, {"start_module", "hub", "hub", "hub"}});
    const Plan *plan = make_plan(arena, load_ruleset(arena, text), 1);
    Verdict verdict = judge_plan(arena, plan);
    int unused = 0;
    for (int i = 1; i < verdict.room_count; i++)
        unused += 4 - verdict.rooms[i].links;
    assert_int_equal(plan->fixtures.count, unused);
}

static void full_narrow_and_large_grids_are_filled(void **state) {
    (void)state;
    check_seeds("{'layout':{'type':'walk','modules':20,'dead_ends':0}}", 20, (Expected){5, 5, 1, 20, 0, IMPLIED});
    check_seeds("{'layout':{'type':'walk','modules':18}}", 20, (Expected){5, 5, 1, 18, 2, IMPLIED});
    check_seeds("{'layout':{'type':'walk','modules':1}}", 2, (Expected){5, 5, 1, 1, 0, IMPLIED});
    check_seeds("{'layout':{'type':'walk','cells':[1,8000],'modules':7999,'dead_ends':1}}", 1,
                (Expected){1, 8000, 1, 7999, 1, IMPLIED});
    check_seeds("{'layout':{'type':'walk','cells':200,'modules':10000,'dead_ends':300}}", 1,
                (Expected){200, 200, 1, 10000, 300, IMPLIED});
}

static void what_cannot_be_met_is_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'modules':21", "5 by 5 cells hold 20"},
        {"'modules':3,'dead_ends':3", "make this less than 3"},
        {"'modules':20,'dead_ends':2", "left places for 2 dead ends"},
        {"'normal':'aisle'", "none of these has four exits"},
        {"'normal':'hubb'", "did you mean \"hub\""},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(
            plan_error(arena, strewi_format(arena, "{'layout':{'type':'walk',%s}," MODULES "}", cases[i][0])),
            cases[i][1]);
    static const char *const modules[][2] = {
        {"'cells':[3,2]", "must be square"},
        {"'cells':[5,5]", "all of one size"},
        {"'sockets':{'0,0/N':'door'}", "move this one of \"b\" to 1,0/N"},
    };
    for (int i = 0; i < COUNT_OF(modules); i++)
        assert_contains(
            plan_error(arena, strewi_format(arena,
                                            "{'layout':{'type':'walk','normal':'a','dead_end':'b'},'entities':{"
                                            "'a':{'kind':'room','cells':[3,3]},'b':{'kind':'room',%s}}}",
                                            modules[i][0])),
            modules[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_bare_walk_has_eight_modules_on_five_by_five),
        TEST(modules_are_picked_by_neighbours_and_turned_to_them),
        TEST(normal_modules_stand_in_and_their_unused_exits_are_plugged),
        TEST(full_narrow_and_large_grids_are_filled),
        TEST(what_cannot_be_met_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The layout `rooms`. */
#include "tests/arena_fixture.h"
#include "tests/support/prefab_judge.h"

#define ROOM(name, cells, sockets) "'" name "':{'kind':'room','cells':" cells ",'sockets':{" sockets "}},"
#define KIT                                                                                                            \
    ROOM("lobby", "[3,3]", "'1,0/N':'plain','2,1/E':'plain','0,1/W':'plain'")                                          \
    ROOM("hall", "[1,4]", "'0,0/N':'plain','0,3/S':'plain','0,2/E':'plain'")                                           \
    ROOM("turn", "['..','.#']", "'1,0/E':'plain','0,1/S':'plain'")                                                     \
    ROOM("cross", "[1,1]", "'0,0/N':'plain','0,0/E':'plain','0,0/S':'plain','0,0/W':'plain'")                          \
    ROOM("airlock", "[1,2]", "'0,1/S':'plain','0,0/N':'sealed'")                                                       \
    ROOM("lab", "[3,3]", "'1,2/S':'sealed','1,0/N':'sealed','2,1/E':'sealed'")                                         \
    ROOM("closet", "[1,1]", "'0,0/S':['plain','sealed']")                                                              \
    ROOM("throne", "[5,5]", "'2,4/S':'plain'")                                                                         \
    ROOM("boss", "[4,4]", "'1,3/S':'gate'")                                                                            \
    ROOM("stairwell", "[2,3,2]", "'0,2/S':'plain','1,0,1/N':'plain'")                                                  \
    ROOM("shaft", "[1,1,3]", "'0,0/S':'plain','0,0,2/S':'plain'")                                                      \
    ROOM("atrium", "[3,3,2]", "'1,0/N':'plain','1,2/S':'plain'")                                                       \
    "'iron':{'kind':'door'},'oak':{'kind':'door'},'bricks':{'kind':'wall'},'key':{'kind':'key'},'cold':{'kind':'zone'" \
    "}"

static const char *rooms_text(const char *layout, const char *entities, const char *rest) {
    return strewi_format(arena, "{'layout':{'type':'rooms','start':'lobby',%s},'entities':{%s" KIT "},%s}", layout,
                         entities, rest);
}

typedef void Check(const Plan *plan, const Verdict *verdict);

static void check_seeds(const Ruleset *ruleset, int count, Check *check) {
    for (int seed = 0; seed < count; seed++) {
        Arena *scratch = strewi_arena_create(arena);
        const Plan *plan = make_plan(scratch, ruleset, seed);
        Verdict verdict = judge_plan(scratch, plan);
        assert_all_reachable(scratch, plan);
        check(plan, &verdict);
        strewi_arena_destroy(scratch);
    }
}

static void check_layout(const char *layout, int count, Check *check) {
    check_seeds(load_ruleset(arena, rooms_text(layout, "", "")), count, check);
}

static void assert_steps(const Verdict *verdict, const char *name, int min, int max) {
    assert_true(count_rooms(verdict, name) > 0);
    for (int i = 0; i < verdict->room_count; i++)
        if (strcmp(verdict->rooms[i].name, name) == 0)
            assert_between(verdict->rooms[i].steps, min, max);
}

/* Sums over the seeds of one test. */
static int seen[16];

static void check_bunker(const Plan *plan, const Verdict *verdict) {
    (void)plan;
    assert_int_equal(count_rooms(verdict, "lobby"), 1);
    assert_between(count_rooms(verdict, "hall"), 5, 8);
    assert_between(count_rooms(verdict, "turn"), 2, 4);
    assert_int_equal(count_rooms(verdict, "airlock"), 1);
    assert_between(count_rooms(verdict, "lab"), 2, 3);
    assert_int_equal(count_rooms(verdict, "medbay"), 1);
    assert_steps(verdict, "medbay", 4, 99);
    seen[count_rooms(verdict, "hall")]++;
}

static void the_bunker_meets_its_counts_and_draws_them_evenly(void **state) {
    (void)state;
    skip_without_shared();
    memset(seen, 0, sizeof seen);
    check_seeds(load_ruleset_file(arena, SHARED_FOLDER "/rulesets/bunker.jsonc", NULL), seed_count(), check_bunker);
    for (int halls = 5; halls <= 8; halls++)
        assert_between(seen[halls], seed_count() * 0.15, seed_count() * 0.35);
}

static void check_fillers(const Plan *plan, const Verdict *verdict) {
    (void)plan;
    assert_between(verdict->room_count, 40, 44);
    assert_int_equal(count_rooms(verdict, "throne"), 1);
    assert_between(count_rooms(verdict, "closet"), 2, 3);
    assert_steps(verdict, "throne", 7, 9);
    for (int i = 0; i < verdict->room_count; i++)
        assert_true(strcmp(verdict->rooms[i].name, "atrium") != 0 || verdict->rooms[i].links == 1);
    seen[0] += count_rooms(verdict, "hall");
    seen[1] += count_rooms(verdict, "cross");
    seen[2] += verdict->loops;
}

static void fillers_reach_the_total_by_weight_and_loops_keep_steps(void **state) {
    (void)state;
    memset(seen, 0, sizeof seen);
    check_layout(
        "'total':[40,44],'rooms':{'hall':{'weight':1},'cross':{'weight':3},'closet':{'weight':5,'count':[2,3]},"
        "'throne':{'steps':[7,9]},'atrium':{'count':2,'dead_end':true}}",
        seed_count(), check_fillers);
    assert_between((double)seen[1] / seen[0], 2.6, 3.4);
    assert_true(seen[2] > seed_count());
}

static void check_tree(const Plan *plan, const Verdict *verdict) {
    (void)plan;
    assert_int_equal(verdict->loops, 0);
    assert_int_equal(verdict->room_count, 20);
    assert_between(count_rooms(verdict, "cross"), 1, 15);
    assert_between(count_rooms(verdict, "hall"), 1, 15);
}

static void ranges_alone_meet_a_total_and_no_loops_makes_a_tree(void **state) {
    (void)state;
    check_layout("'loops':0,'total':20,'rooms':{'cross':[1,15],'hall':[1,15]}", seed_count(), check_tree);
}

static void check_line(const Plan *plan, const Verdict *verdict) {
    (void)plan;
    assert_steps(verdict, "throne", 31, 31);
}

static void a_room_can_demand_that_all_others_lie_before_it(void **state) {
    (void)state;
    check_layout("'rooms':{'hall':[5,15],'turn':[5,15],'throne':{'steps':31}}", seed_count() / 10, check_line);
}

static void check_large(const Plan *plan, const Verdict *verdict) {
    (void)plan;
    assert_int_equal(verdict->room_count, 5002);
    assert_int_equal(count_rooms(verdict, "lab"), 600);
    assert_int_equal(count_rooms(verdict, "closet"), 1000);
    assert_steps(verdict, "throne", 300, 5000);
}

static void check_chain(const Plan *plan, const Verdict *verdict) {
    (void)plan;
    assert_int_equal(count_rooms(verdict, "turn"), 2000);
}

static void check_comb(const Plan *plan, const Verdict *verdict) {
    (void)plan;
    assert_int_equal(count_rooms(verdict, "closet"), 150);
    assert_int_equal(count_rooms(verdict, "throne"), 30);
}

static void thousands_of_rooms_meet_hard_demands(void **state) {
    (void)state;
    check_layout(
        "'rooms':{'hall':2300,'turn':1000,'airlock':100,'lab':600,'closet':1000,'throne':{'steps':[300,5000]}}",
        seed_count() / 100, check_large);
    check_layout("'rooms':{'hall':300,'closet':150,'throne':30}", seed_count() / 100, check_comb);
    check_layout("'rooms':{'turn':2000}", seed_count() / 100, check_chain);
}

static void check_tiers(const Plan *plan, const Verdict *verdict) {
    assert_int_equal(plan->grid.stairs.count, count_rooms(verdict, "stairwell") + 2 * count_rooms(verdict, "shaft"));
    assert_between(plan->grid.tiers, 3, 5);
    seen[0] += layout_cell(&plan->grid, plan->grid.entry).tier > 0;
}

static void rooms_of_several_tiers_lead_up_and_down(void **state) {
    (void)state;
    seen[0] = 0;
    check_layout("'tiers':5,'rooms':{'hall':8,'stairwell':4,'shaft':1,'atrium':2}", seed_count(), check_tiers);
    assert_between(seen[0], 1, seed_count() - 1);
}

static void check_wings(const Plan *plan, const Verdict *verdict) {
    int airlocks = count_rooms(verdict, "airlock"), entrances = 0;
    assert_between(airlocks, 2, 3);
    assert_int_equal(count_rooms(verdict, "lab"), 3 * airlocks);
    assert_int_equal(count_rooms(verdict, "closet"), airlocks);
    assert_int_equal(count_rooms(verdict, "atrium"), 1);
    assert_int_equal(count_rooms(verdict, "cross"), 5);
    assert_int_equal(verdict->room_count, 36);
    assert_steps(verdict, "airlock", 2, 99);
    for (int cell = 0; cell < plan->grid.cell_count; cell++) {
        const char *name = plan->room_of[cell] ? verdict->rooms[plan->room_of[cell] - 1].name : "";
        assert_int_equal(plan->zones[cell], strcmp(name, "lab") == 0 || strcmp(name, "airlock") == 0);
        for (int way = 0; way < 4 && strcmp(name, "cross") == 0; way++)
            if (plan->grid.cells[cell] >> way & 1) {
                const char *next = verdict->rooms[plan->room_of[plan_through(plan, cell, way)] - 1].name;
                assert_true(strcmp(next, "cross") == 0 || strcmp(next, "atrium") == 0);
                entrances += strcmp(next, "atrium") == 0;
            }
    }
    assert_int_equal(entrances, 1);
}

static void wings_keep_their_own_rooms_behind_one_entrance(void **state) {
    (void)state;
    check_layout("'total':36,'rooms':{'hall':{'weight':1}},'wings':{"
                 "'labs':{'entrance':'airlock','count':[2,3],'steps':[2,99],'zone':'cold','rooms':{'lab':3}},"
                 "'store':{'entrance':'closet','from':'labs'},"
                 "'maze':{'entrance':'atrium','total':6,'rooms':{'cross':{'weight':1}}}}",
                 seed_count(), check_wings);
}

static void check_bounded(const Plan *plan, const Verdict *verdict) {
    assert_true(plan->grid.first_x == 0 && plan->grid.first_z == 0 && plan->grid.width == 14 && plan->grid.depth == 16);
    assert_between(count_rooms(verdict, "hall"), 6, 200);
    assert_string_equal(verdict->rooms[plan->room_of[0] - 1].name, "throne");
    assert_int_equal(plan->grid.entry, layout_index(&plan->grid, 11, 14, 0));
}

static void bounds_and_rooms_placed_by_hand_hold(void **state) {
    (void)state;
    check_layout("'cells':[14,16],'at':'10,13','rooms':{'hall':[6,200],'cross':8,'throne':{'at':'0,0'}}",
                 seed_count() / 10, check_bounded);
}

static void check_orientations(const Plan *plan, const Verdict *verdict) {
    for (int i = 0; i < verdict->room_count; i++) {
        Transform transform = plan->rooms.items[i].transform;
        if (strcmp(verdict->rooms[i].name, "bend") != 0) {
            assert_true(transform.scale.x == 1);
            continue;
        }
        assert_near(transform.rotation.y * transform.rotation.w, 0, 1e-6);
        seen[transform.scale.x < 0]++;
        /* The marker looks at the socket of its own cell, which is the end of the bend's arm. */
        const Marker *marker = plan->markers.items;
        while (plan->room_of[marker->cell] != i + 1)
            marker++;
        Point centre = layout_position(&plan->grid, marker->cell);
        Vector front = quaternion_rotate(marker->transform.rotation, vector(0, 0, 1));
        assert_near(marker->transform.position.x, centre.x, 1e-5);
        assert_near(marker->transform.position.z, centre.z, 1e-5);
        assert_near(front.x, (centre.x - transform.position.x) / 4, 1e-5);
    }
}

static void turns_are_limited_and_markers_follow_a_mirrored_room(void **state) {
    (void)state;
    memset(seen, 0, sizeof seen);
    check_seeds(
        load_ruleset(arena, rooms_text("'rooms':{'cross':6,'bend':4}",
                                       "'bend':{'kind':'room','cells':['...','.##'],'turns':[0,180],'mirror':true,"
                                       "'sockets':{'2,0/E':'plain','0,1/S':'plain'},"
                                       "'markers':{'loot':{'at':'2,0','yaw':90}}},",
                                       "")),
        seed_count(), check_orientations);
    assert_between((double)seen[0] / seen[1], 0.8, 1.25);
}

static void check_fittings(const Plan *plan, const Verdict *verdict) {
    int sockets = 0;
    for (int cell = 0; cell < plan->grid.cell_count; cell++)
        for (int side = 0; side < 4 && plan->room_of[cell]; side++) {
            const char *name = verdict->rooms[plan->room_of[cell] - 1].name, *found = fixture_on(plan, cell, side);
            bool open = plan->grid.cells[cell] >> side & 1, locked = plan->doors[cell] >> side & 1;
            assert_int_equal(plan->plugged[cell] >> side & 1, found && !open);
            if (strcmp(name, "cross") == 0 && !open)
                assert_string_equal(found, "bricks");
            if (strcmp(name, "vault") == 0 && open)
                assert_string_equal(found, "iron");
            if (strcmp(name, "cross") == 0 && open && !locked)
                seen[found != NULL]++;
            sockets += strcmp(name, "vault") == 0 &&
                       table_get(&plan->socket_sides, side_hash(layout_cell(&plan->grid, cell), side)) >= 0 && open;
        }
    assert_int_equal(sockets, 1);
    assert_int_equal(plan->grid.locks.count, 1);
}

static void each_socket_gets_one_door_or_one_plug(void **state) {
    (void)state;
    memset(seen, 0, sizeof seen);
    check_seeds(load_ruleset(arena, rooms_text("'rooms':{'cross':14,'vault':1},"
                                               "'sockets':{'plain':{'door':'oak','chance':0.5},'*':{'plug':'bricks'}}",
                                               ROOM("vault", "[1,1]", "'0,0/S':{'name':'plain','door':'iron'}"),
                                               "'locks':{'gate':{'door':'iron','key':'key'}}")),
                seed_count(), check_fittings);
    assert_between((double)seen[1] / (seen[0] + seen[1]), 0.45, 0.6);
}

static void the_margin_is_every_free_cell_within_its_width(void **state) {
    (void)state;
    const Ruleset *ruleset =
        load_ruleset(arena, rooms_text("'rooms':{'hall':8,'turn':4},'margin':{'cells':2,'zone':'cold'}", "", ""));
    for (int seed = 0; seed < 20; seed++) {
        const Plan *plan = make_plan(arena, ruleset, seed);
        const LevelLayout *grid = &plan->grid;
        judge_plan(arena, plan);
        for (int z = grid->first_z - 1; z <= grid->first_z + grid->depth; z++)
            for (int x = grid->first_x - 1; x <= grid->first_x + grid->width; x++) {
                bool near = false;
                for (int i = 0; i < 25; i++)
                    near |= plan_room(plan, layout_index(grid, x + i % 5 - 2, z + i / 5 - 2, 0)) >= 0;
                int cell = layout_index(grid, x, z, 0), east = layout_index(grid, x + 1, z, 0);
                assert_int_equal(plan_is_open(plan, cell), near);
                if (near && plan_room(plan, cell) < 0)
                    assert_int_equal(plan->zones[cell] && grid->cells[cell] & OPEN_EAST,
                                     plan_is_open(plan, east) && plan_room(plan, east) < 0);
            }
    }
}

static void written_order_changes_nothing(void **state) {
    (void)state;
    const Ruleset *first = load_ruleset(
                      arena, rooms_text("'rooms':{'tee':9,'hall':4}",
                                        ROOM("tee", "[1,2]", "'0,0/N':['a','plain'],'0,1/S':'plain','0,1/E':'a'"), "")),
                  *second = load_ruleset(
                      arena, rooms_text("'rooms':{'hall':4,'tee':9}",
                                        ROOM("tee", "[1,2]", "'0,1/E':'a','0,1/S':'plain','0,0/N':['plain','a']"), ""));
    for (int seed = 0; seed < 20; seed++) {
        const LevelLayout *a = &make_plan(arena, first, seed)->grid, *b = &make_plan(arena, second, seed)->grid;
        assert_int_equal(a->cell_count, b->cell_count);
        assert_memory_equal(a->cells, b->cells, (size_t)a->cell_count);
    }
}

static void what_cannot_be_met_is_explained(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"'rooms':{'hall':3,'boss':1}", "", "\"boss\" needs a \"gate\" socket, and no other room has one"},
        {"'rooms':{'hall':3,'lab':1,'closet':{'dead_end':true}}", "", "none can come free: \"closet\" has one"},
        {"'rooms':{'turn':9,'closet':4}", "",
         "4 dead ends and wings each need a socket, and the other rooms leave at most 3"},
        {"'rooms':{'hall':3,'throne':{'steps':5}}", "", "can only be from 1 to 4 steps in"},
        {"'rooms':{'hall':30},'cells':[8,8]", "", "take at least 129 cells, and there are 64"},
        {"'rooms':{'hall':3},'total':9", "", "at most 4 rooms"},
        {"'rooms':{'hall':30},'total':9", "", "at least 31 rooms"},
        {"'rooms':{'hall':{'weight':1}}", "", "add \"total\""},
        {"'rooms':{'hall':1000000,'turn':1000000}", "", "over the limit of 1000000"},
        {"'rooms':{'throne':2},'cells':[8,8]", "", "there was no space for it"},
        {"'rooms':{'cross':9,'closet':{'count':9,'steps':1}}", "", "were within its \"steps\""},
        {"'rooms':{'odd':1}", "'odd':{'kind':'room','cells':[1,1],'turns':0,'sockets':{'0,0/N':'plain'}},",
         "its \"turns\""},
        {"'rooms':{'hall':2,'throne':{'at':'40,40'}}", "", "came to meet one of its own"},
        {"'rooms':{'throne':{'at':'1,1'}}", "", "overlaps room \"lobby\""},
        {"'rooms':{'odd':1}", "'odd':{'kind':'room','cells':[1,1]},", "has no socket to be joined by"},
        {"'rooms':{'odd':1}", "'odd':{'kind':'room'},", "needs \"cells\""},
        {"'rooms':{'odd':1}", ROOM("odd", "[2,2]", "'0,0/E':'plain'"), "is inside it"},
        {"'rooms':{'odd':1}", ROOM("odd", "[2,2]", "'2,0/E':'plain'"), "is not on one of its cells"},
        {"'rooms':{'odd':1}", ROOM("odd", "[2,2]", "'0,0':'plain'"), "must be a side"},
        {"'rooms':{'odd':1}", ROOM("odd", "['.#.']", "'0,0/N':'plain'"), "fall into pieces"},
        {"'rooms':{'odd':1}", "'odd':{'kind':'room','cells':[1,1],'turns':45},", "only turns by 0, 90"},
        {"'rooms':{'odd':1}", "'odd':{'kind':'room','cells':[1,1],'markers':{'loot':[9,0,0]}},", "is outside room"},
        {"'rooms':{'odd':1}", "'odd':{'kind':'room','cells':[2,2,2],'stairs':'0,0/N'},", "a stair cannot climb here"},
        {"'rooms':{'odd':1}", "'odd':{'variants':'odder'},'odder':{'variants':'odd'},", "leads back"},
        {"'sockets':{'plane':{'plug':'bricks'}}", "", "has a socket \"plane\"; use \"plain\""},
        {"'wings':{'a':{'entrance':'hall','from':'a'}}", "", "not a wing that leads back to the core"},
        {"'wings':{'a':{'entrance':'hall','rooms':{'lab':1}}}", "", "no other room of wing \"a\" has one"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(plan_error(arena, rooms_text(cases[i][0], cases[i][1], "")), cases[i][2]);
}

static void a_partial_plan_comes_with_warnings(void **state) {
    (void)state;
    const Ruleset *ruleset =
        try_ruleset(arena, &diagnostics, rooms_text("'partial':true,'rooms':{'hall':6,'boss':1}", "", ""));
    assert_non_null(ruleset);
    const Plan *plan = try_plan(arena, &diagnostics, ruleset, 0);
    assert_non_null(plan);
    assert_int_equal(diagnostics.error_count, 0);
    assert_contains(diagnostics.items[diagnostics.count - 1].message, "placed 7 of 8 rooms, with 0 of 1 \"boss\"");
    assert_int_equal(judge_plan(arena, plan).room_count, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_bunker_meets_its_counts_and_draws_them_evenly),
        TEST(fillers_reach_the_total_by_weight_and_loops_keep_steps),
        TEST(ranges_alone_meet_a_total_and_no_loops_makes_a_tree),
        TEST(a_room_can_demand_that_all_others_lie_before_it),
        TEST(thousands_of_rooms_meet_hard_demands),
        TEST(rooms_of_several_tiers_lead_up_and_down),
        TEST(wings_keep_their_own_rooms_behind_one_entrance),
        TEST(bounds_and_rooms_placed_by_hand_hold),
        TEST(turns_are_limited_and_markers_follow_a_mirrored_room),
        TEST(each_socket_gets_one_door_or_one_plug),
        TEST(the_margin_is_every_free_cell_within_its_width),
        TEST(written_order_changes_nothing),
        TEST(what_cannot_be_met_is_explained),
        TEST(a_partial_plan_comes_with_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

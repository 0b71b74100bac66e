/* The layout `flow`. */
#include "tests/arena_fixture.h"
#include "tests/support/cooking.h"
#include "tests/support/flow/flows.h"

#define PLAIN "['den','cell','ell']"
#define SOCKETED "['cross','passage','hall']"

typedef TestFlow Maker(Arena *scratch, int seed);

static FlowTally judge_seeds(Maker *make, int count) {
    FlowTally sum = {0};
    for (int seed = 0; seed < count; seed++) {
        Arena *scratch = strewi_arena_create(arena);
        const TestFlow flow = make(scratch, seed);
        const char *text = flow_text(scratch, &flow, "");
        const Plan *plan = try_plan(scratch, &diagnostics, load_ruleset(scratch, text), seed);
        if (!plan)
            fail_msg("seed %d has no plan: %s", seed, diagnostics.items[0].message);
        const FlowTally tally = judge_flow(scratch, &flow, plan);
        sum = (FlowTally){
            sum.links + tally.links, sum.corridors + tally.corridors, sum.corridor_cells + tally.corridor_cells,
            sum.bends + tally.bends, sum.stairs + tally.stairs,       sum.wide_doorways + tally.wide_doorways};
        strewi_arena_destroy(scratch);
    }
    return sum;
}

static TestFlow small_flow(Arena *scratch, int seed, const char *rooms) {
    const int nodes = 6 + seed * 7 % 30;
    return random_flow(scratch, (GraphKind)(seed % GRAPH_PLANAR_KINDS), nodes, 1 + nodes / 7, rooms, (uint64_t)seed);
}

static TestFlow make_plain(Arena *scratch, int seed) {
    static const int corridors[][2] = {{0, 0}, {0, 8}, {2, 6}, {3, 3}, {0, 30}};
    TestFlow flow = small_flow(scratch, seed, PLAIN);
    flow.shortest = corridors[seed % 5][0];
    flow.longest = corridors[seed % 5][1];
    return flow;
}

static void planar_graphs_get_exactly_their_links_by_direct_corridors(void **state) {
    (void)state;
    const FlowTally tally = judge_seeds(make_plain, seed_count());
    assert_between(tally.corridors, 0.5 * tally.links, 0.8 * tally.links);
    assert_true(tally.bends < 0.2 * tally.corridors && tally.corridor_cells < 3.5 * tally.corridors);
    assert_int_equal(tally.stairs, 0);
}

static TestFlow make_socketed(Arena *scratch, int seed) {
    static const char *const rooms[] = {SOCKETED, "['valve']", "['nave','cell']", "['cross','valve','nave','ell']",
                                        "['nave']"};
    TestFlow flow = small_flow(scratch, seed, rooms[seed % 5]);
    flow.shortest = seed % 3 == 1;
    flow.longest = 14;
    return flow;
}

static void plain_directed_and_wide_sockets_join_only_their_mates(void **state) {
    (void)state;
    const FlowTally tally = judge_seeds(make_socketed, seed_count());
    assert_true(tally.wide_doorways > tally.links / 5 && tally.corridors < tally.links);
}

static TestFlow make_lattice(Arena *scratch, int seed) {
    TestFlow flow = random_flow(scratch, GRAPH_GRID, 12 + seed % 20, 3, "['cross']", (uint64_t)seed);
    flow.longest = 0;
    return flow;
}

static void rooms_with_fixed_sockets_close_cycles_door_to_door(void **state) {
    (void)state;
    assert_int_equal(judge_seeds(make_lattice, seed_count() / 4).corridors, 0);
}

static int count_links(const TestFlow *flow, int node) {
    int count = 0;
    for (int i = 0; i < flow->links.count; i++)
        count += flow->links.items[i] == node;
    return count;
}

/* One empty row leaves a cycle of a grid three rooms. */
static TestFlow make_rows(Arena *scratch, int seed) {
    TestFlow flow = random_flow(scratch, GRAPH_GRID, 16, 3, seed % 2 ? PLAIN : "['hall']", (uint64_t)seed);
    bool has_empty = false;
    for (int node = 0; node < flow.nodes.count; node++) {
        TestNode *own = &flow.nodes.items[node];
        const int kind = index_of(hash_pair(1, seed, node), 6);
        own->max_count = kind < 2 && count_links(&flow, node) < 4 ? 4 : 1;
        own->min_count = kind == 0 && own->max_count > 1 ? 2 : 1;
        own->chance = kind == 2 && node ? 0.6 : 0;
        if (kind == 1 && node && !has_empty && count_links(&flow, node) == 2)
            own->min_count = !(has_empty = true);
    }
    return flow;
}

static void rows_and_chances_change_the_graph_as_written(void **state) {
    (void)state;
    judge_seeds(make_rows, seed_count());
    const Ruleset *ruleset = load_ruleset(
        arena, "{'layout':{'type':'flow','nodes':{'a':'den','row':{'room':{'den':3,'cell':1},'count':[0,3]},'b':'den',"
               "'side':{'room':'den','chance':0.25},'deep':'den'},'links':[['a','row','b'],['a','side','deep']]},"
               "'defaults':{'kind':'room'},'entities':{'den':{'cells':[2,2]},'cell':{'cells':[3,3]}}}");
    int rows[4] = {0}, sides = 0, cells = 0;
    for (int seed = 0; seed < 400; seed++) {
        const LevelLayout *grid = &make_plan(arena, ruleset, seed)->grid;
        int row = 0, side = 0;
        for (int i = 0; i < grid->rooms.count; i++) {
            row += strcmp(grid->rooms.items[i].node, "row") == 0;
            side += strcmp(grid->rooms.items[i].node, "side") == 0 || strcmp(grid->rooms.items[i].node, "deep") == 0;
            cells += strcmp(grid->rooms.items[i].entity, "cell") == 0;
        }
        assert_true(side != 1);
        rows[row]++;
        sides += side / 2;
    }
    for (int i = 0; i < 4; i++)
        assert_between(rows[i], 70, 130);
    assert_between(sides, 70, 130);
    assert_between(cells, 115, 185);
}

static TestFlow complete_flow(Arena *scratch, bool is_bipartite) {
    TestFlow flow = {.longest = 16};
    for (int a = 0; a < 5 + is_bipartite; a++) {
        PUSH(scratch, flow.nodes, (TestNode){PLAIN, 1, 1, -1, 0});
        for (int b = 0; b < a; b++)
            for (int end = 0; end < 2 && (!is_bipartite || (a + b) % 2); end++)
                PUSH(scratch, flow.links, end ? a : b);
    }
    return flow;
}

static TestFlow make_crossed(Arena *scratch, int seed) {
    TestFlow flow = seed % 4 < 2
                        ? complete_flow(scratch, seed % 2)
                        : random_flow(scratch, GRAPH_CROSSED, 25, 18, seed % 2 ? PLAIN : "['hall']", (uint64_t)seed);
    flow.longest = 16;
    flow.tiers = 2;
    for (int node = 0; node < flow.nodes.count && seed % 8 < 2; node++)
        flow.nodes.items[node].tier = 0;
    return flow;
}

static void links_cross_on_two_tiers(void **state) {
    (void)state;
    assert_true(judge_seeds(make_crossed, seed_count() / 4).stairs >= seed_count() / 4);
}

static TestFlow make_tiered(Arena *scratch, int seed) {
    TestFlow flow = small_flow(scratch, seed, seed % 3 ? "['den','cell','tall']" : SOCKETED);
    flow.longest = 14;
    for (int node = 0; node < flow.nodes.count; node += 1 + seed % 5)
        flow.nodes.items[node].tier = index_of(hash_pair(2, seed, node), 3);
    flow.nodes.items[0].tier = 1;
    return flow;
}

static void stairs_join_nodes_on_their_tiers(void **state) {
    (void)state;
    assert_true(judge_seeds(make_tiered, seed_count() / 2).stairs > seed_count());
}

/* A ring with a tower on it: up by hatches, and down again by stairwells. */
static TestFlow make_tower(Arena *scratch, int seed) {
    static const char *const rooms[] = {"['loft']",      "['turret']",    "['loft']", "['cross']",
                                        "['stairwell']", "['stairwell']", "['hall']"};
    TestFlow flow = {.longest = seed % 2 ? 3 : 10};
    for (int node = 0; node < COUNT_OF(rooms); node++) {
        PUSH(scratch, flow.nodes, (TestNode){rooms[node], 1, 1, node || seed % 3 ? -1 : 2, 0});
        PUSH(scratch, flow.links, node);
        PUSH(scratch, flow.links, (node + 1) % COUNT_OF(rooms));
    }
    return flow;
}

static void rooms_climb_by_their_own_sockets(void **state) {
    (void)state;
    assert_int_equal(judge_seeds(make_tower, seed_count() / 8).links, seed_count() / 8 * 7);
}

static TestFlow make_large(Arena *scratch, int seed) {
    TestFlow flow = random_flow(scratch, (GraphKind)(seed % GRAPH_PLANAR_KINDS), 500, 50,
                                seed / 2 % 3 ? PLAIN : SOCKETED, (uint64_t)seed);
    flow.longest = 12;
    return flow;
}

static void five_hundred_rooms_with_fifty_cycles_are_laid_out(void **state) {
    (void)state;
    const int count = max_int(seed_count() / 50, GRAPH_PLANAR_KINDS);
    assert_true(judge_seeds(make_large, count).links >= count * 540);
}

static void the_targets_cook_and_vary_with_the_seed(void **state) {
    (void)state;
    skip_without_shared();
    static const char *const names[] = {"flow", "graph-17", "graph-41"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const Ruleset *ruleset =
            load_ruleset_file(arena, strewi_format(arena, SHARED_FOLDER "/targets/%s.jsonc", names[i]), NULL);
        Table seen = {0};
        for (int seed = 0; seed < seed_count() / 2; seed++) {
            Arena *scratch = strewi_arena_create(arena);
            const LevelLayout *grid = &make_plan(scratch, ruleset, seed)->grid;
            strewi_table_set(arena, &seen, strewi_hash_bytes(grid->cells, (size_t)grid->cell_count), 0);
            strewi_arena_destroy(scratch);
        }
        assert_int_equal(seen.count, seed_count() / 2);
    }
}

/* Paths between five or six of a planar graph's nodes make it one that is not, wherever they are. */
static void a_graph_that_is_not_planar_is_refused_by_its_nodes(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        const TestFlow knot = complete_flow(arena, seed % 2);
        TestFlow flow = random_flow(arena, (GraphKind)(seed / 2 % GRAPH_PLANAR_KINDS), 30, 5, PLAIN, (uint64_t)seed);
        for (int i = 0; i < knot.nodes.count; i++)
            PUSH(arena, flow.nodes, knot.nodes.items[i]);
        for (int i = 0; i < knot.links.count; i++) {
            if (i % 2 == 0)
                PUSH(arena, flow.nodes, knot.nodes.items[0]);
            PUSH(arena, flow.links, 30 + knot.links.items[i]);
            PUSH(arena, flow.links, flow.nodes.count - 1);
        }
        PUSH(arena, flow.links, seed % 30);
        PUSH(arena, flow.links, flow.nodes.count - 1);
        const char *error = plan_error(arena, flow_text(arena, &flow, ""));
        assert_contains(error, "must cross, which they cannot on one tier");
        for (int node = 0; node < flow.nodes.count; node++)
            assert_int_equal(strstr(error, strewi_format(arena, "\"n%d\"", node)) != NULL,
                             node >= 30 && node < 30 + knot.nodes.count);
    }
}

#define FLOW                                                                                                           \
    "{'layout':{'type':'flow',%s},'entities':{'den':{'kind':'room','cells':[2,2]},"                                    \
    "'end':{'kind':'room','cells':[1,1],'sockets':{'N':'d'}},'vault':{'kind':'room','cells':[1,1],'sockets':{'N':'"    \
    "bars'}},"                                                                                                         \
    "'pipe':{'kind':'room','cells':[1,1],'sockets':{'N':'d','S':'d'}},'slab':{'kind':'floor'},'oak':{'kind':'door'},"  \
    "'coin':{'kind':'prop','blocking':false,'size':[0.2,0.2,0.2]}},'rules':{%s}}"

static void what_cannot_be_laid_out_is_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'nodes':{'a':'den','b':'den','c':'den','d':'den'},'links':[['a','b'],['c','d']]",
         "no links lead from \"a\" to \"c\" and \"d\""},
        {"'nodes':{'a':'den','b':'end','c':'den'},'links':['a','b','c']",
         "node \"b\" needs a room with 2 doorways, for \"a\" and \"c\", and \"end\" has 1 socket"},
        {"'nodes':{'a':'den','b':{'room':'end','count':2}},'links':['a','b']", "for \"a\" and for its own row"},
        {"'nodes':{'a':'vault','b':'end'},'links':['a','b']",
         "no socket can join \"a\", which has \"bars\", to \"b\", which has \"d\""},
        {"'nodes':{'hub':'den','b':'den'},'links':['hob','b']", "there is no node \"hob\"; did you mean \"hub\""},
        {"'nodes':{'a':'den','b':'den'},'links':['a','b','a']", "are linked already"},
        {"'nodes':{'a':'den'},'links':['a','a']", "cannot be linked to itself"},
        {"'nodes':{'a':'den'},'links':[['a']]", "two or more nodes"},
        {"'nodes':{}", "a flow needs a node"},
        {"'nodes':{'a':'den','b':{'room':'den','count':[0,2]}},'links':['a','b']", "an empty row joins its two links"},
        {"'nodes':{'a':'den','b':{'room':'den','count':[0,2]},'c':'den'},'links':['a','b','c','a']", "joined already"},
        {"'exit':'c','nodes':{'a':'den','b':{'room':'den','chance':0.5},'c':'den'},'links':['a','b','c']",
         "node \"c\" holds the exit, so it must always be there"},
        {"'corridors':3,'nodes':{'a':{'room':'den','tier':0},'b':{'room':'den','tier':1}},'links':['a','b']",
         "take 4 cells"},
        {"'tiers':1,'nodes':{'a':{'room':'den','tier':1}}", "needs \"tiers\" to be at least 2"},
        {"'tiers':2,'corridors':0,'nodes':{'a':'den'}", "\"tiers\" does nothing"},
        {"'nodes':{'a':{'room':'den','count':2000},'b':'den'},'links':['a','b']", "2001 rooms"},
        {"'corridors':0,'nodes':{'a':'den','b':'den','c':'pipe','d':'pipe','e':'pipe'},'links':[['a','b','c','d','e','"
         "b']]",
         "could not close the cycle through"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_contains(plan_error(arena, strewi_format(arena, FLOW, cases[i][0], "")), cases[i][1]);
}

#define RING                                                                                                           \
    "'corridors':[1,4],'nodes':{'a':'den','b-1':{'room':'den','count':2},'c':'den','d':'den'},'links':['a','b-1','c'," \
    "'d','a']"

static void rules_filter_by_node_and_doors_stand_at_both_ends(void **state) {
    (void)state;
    Cooked cooked = cook_text(3, FLOW, RING ",'exit':'b-1','sockets':{'*':{'door':'oak'}}",
                              "'row':{'on':'floor','place':'coin','where':{'node':'b-1'}},"
                              "'near':{'on':'room','place':'slab','where':{'steps':1}},"
                              "'ways':{'on':'floor','place':'slab','where':{'node':{'not':'*'}}}");
    const StrewLayout layout = strew_layout(cooked.level);
    int open = 0;
    for (int cell = 0; cell < layout.width * layout.depth; cell++)
        open += layout.cells[cell] != 0;
    assert_int_equal(cooked_count(&cooked, "row", NULL), 8);
    assert_int_equal(cooked_count(&cooked, "near", NULL), 2);
    assert_int_equal(cooked_count(&cooked, "ways", NULL), open - 20);
    assert_int_equal(cooked_count(&cooked, NULL, "oak"), 10);
    const StrewArea last = strew_room(cooked.level, 2);
    assert_string_equal(last.node, "b-1");
    assert_between(layout.exit, last.cells[0], last.cells[0] + layout.width + 1);
    cooked_free(&cooked);
    assert_refused("there is no node \"e\"", FLOW, RING, "'r':{'on':'floor','place':'coin','where':{'node':'e'}}");
}

static void a_margin_is_closed_to_the_corridors(void **state) {
    (void)state;
    const Plan *plan = make_plan(arena, load_ruleset(arena, strewi_format(arena, FLOW, RING ",'margin':2", "")), 1);
    for (int i = 0; i < plan->grid.room_links.count; i++)
        for (int j = 0; j < plan->grid.room_links.items[i].corridor.count; j++)
            assert_int_equal(count_sides(plan->grid.cells[plan->grid.room_links.items[i].corridor.items[j]]), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(planar_graphs_get_exactly_their_links_by_direct_corridors),
        TEST(plain_directed_and_wide_sockets_join_only_their_mates),
        TEST(rooms_with_fixed_sockets_close_cycles_door_to_door),
        TEST(rows_and_chances_change_the_graph_as_written),
        TEST(links_cross_on_two_tiers),
        TEST(stairs_join_nodes_on_their_tiers),
        TEST(rooms_climb_by_their_own_sockets),
        TEST(five_hundred_rooms_with_fifty_cycles_are_laid_out),
        TEST(the_targets_cook_and_vary_with_the_seed),
        TEST(a_graph_that_is_not_planar_is_refused_by_its_nodes),
        TEST(what_cannot_be_laid_out_is_explained),
        TEST(rules_filter_by_node_and_doors_stand_at_both_ends),
        TEST(a_margin_is_closed_to_the_corridors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

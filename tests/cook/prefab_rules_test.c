/* Rules on layouts of prefabs: fences, objectives and the examples. */
#include "tests/support/cooking.h"
#include "tests/test.h"

#define HALLS                                                                                                          \
    "'hall':{'kind':'room','cells':[1,3],'mirror':true,'sockets':{'0,0/N':'a','0,2/S':'a','0,1/E':'a'}},"              \
    "'bend':{'kind':'room','cells':['..','.#'],'sockets':{'1,0/E':'a','0,1/S':'a'}},"

static bool is_open(const StrewLayout *layout, double x, double z) {
    int column = (int)floor(x / layout->cell) - layout->first_x, row = (int)floor(z / layout->cell) - layout->first_z;
    return column >= 0 && column < layout->width && row >= 0 && row < layout->depth &&
           layout->cells[row * layout->width + column] & STREW_OPEN;
}

/* The only placement of a rule at a spot, or NULL. */
static const Placed *placed_at(const Cooked *cooked, const char *rule, double x, double z) {
    const Placed *found = NULL;
    for (const Placed *placed = cooked->placed; placed < cooked->placed + cooked->count; placed++)
        if (strcmp(placed->rule, rule) == 0 && fabs(placed->position[0] - x) + fabs(placed->position[2] - z) < 0.01) {
            assert_null(found);
            found = placed;
        }
    return found;
}

static void a_fence_closes_every_exposed_edge_at_any_margin(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        Cooked cooked =
            cook_text(seed,
                      "{'strew':1,'layout':{'type':'rooms','start':'hall','rooms':{'hall':8,'bend':5},'margin':%d},"
                      "'entities':{" HALLS "'Fence':{'kind':'wall'},'in':{'kind':'cap'},'out':{'kind':'cap'},"
                      "'cross':{'kind':'cap'}},'rules':{"
                      "'fence':{'on':'wall','pattern':'<Fence>','where':{'behind':'nothing'}},"
                      "'posts':{'on':'corner','place':{'inner':'in','outer':'out','X':'cross'}}}}",
                      seed % 3);
        StrewLayout layout = strew_layout(cooked.level);
        int edges = 0, corners = 0;
        for (int row = 0; row <= layout.depth; row++)
            for (int column = 0; column <= layout.width; column++) {
                double x = 4.0 * (layout.first_x + column), z = 4.0 * (layout.first_z + row);
                bool here = is_open(&layout, x + 2, z + 2), west = is_open(&layout, x - 2, z + 2);
                bool north = is_open(&layout, x + 2, z - 2), across = is_open(&layout, x - 2, z - 2);
                assert_int_equal(placed_at(&cooked, "fence", x + 2, z) != NULL, here != north);
                assert_int_equal(placed_at(&cooked, "fence", x, z + 2) != NULL, here != west);
                int open = here + west + north + across;
                const Placed *post = placed_at(&cooked, "posts", x, z);
                assert_string_equal(post ? post->entity : "", open == 1                     ? "in"
                                                              : open == 3                   ? "out"
                                                              : open == 2 && here == across ? "cross"
                                                                                            : "");
                edges += (here != north) + (here != west);
                corners += post != NULL;
            }
        assert_int_equal(cooked.count, edges + corners);
        cooked_free(&cooked);
    }
}

static void a_fence_ends_in_a_left_and_a_right_piece_at_each_gap(void **state) {
    (void)state;
    Cooked cooked =
        cook_text(0, "{'strew':1,'layout':{'type':'rooms','start':'yard'},'entities':{"
                     "'yard':{'kind':'room','cells':[3,3],'sockets':{'1,0/N':'a','2,1/E':'a','1,2/S':'a','0,1/W':'a'}},"
                     "'Fence':{'kind':'wall'},'left':{'kind':'cap'},'right':{'kind':'cap'},'flag':{}},'rules':{"
                     "'fence':{'on':'wall','pattern':'<Fence>','where':{'socket':{'not':'*'}}},"
                     "'ends':{'on':'corner','place':{'left':'left','end':'right'}},"
                     "'flags':{'on':'corner','place':'flag','where':{'topology':'right'}}}}");
    assert_int_equal(cooked_count(&cooked, "ends", NULL), 8);
    assert_int_equal(cooked_count(&cooked, "flags", NULL), 4);
    int found = 0;
    for (const Placed *fence = cooked.placed; fence < cooked.placed + cooked.count; fence++)
        for (int end = -1; end <= 1 && strcmp(fence->rule, "fence") == 0; end += 2) {
            /* A piece faces +Z, so from its front its own -X is on the left. */
            double at[3];
            placed_point(fence, 2 * end, 0, 0, at);
            const Placed *piece = placed_at(&cooked, "ends", at[0], at[2]);
            found += piece && strcmp(piece->entity, end < 0 ? "left" : "right") == 0 &&
                     (placed_at(&cooked, "flags", at[0], at[2]) != NULL) == (end > 0);
        }
    assert_int_equal(found, 8);
    cooked_free(&cooked);
}

static void a_plug_replaces_the_wall_only_if_it_fills_the_side(void **state) {
    (void)state;
    for (int width = 1; width <= 4; width += 3) {
        Cooked cooked = cook_text(0,
                                  "{'strew':1,'layout':{'type':'rooms','start':'bend','sockets':{'a':{'plug':'sign'}}},"
                                  "'entities':{" HALLS "'Wall':{'kind':'wall'},'sign':{'size':[%d,2,0.4]}},"
                                  "'rules':{'walls':{'on':'wall','pattern':'<Wall>'}}}",
                                  width);
        assert_int_equal(cooked_count(&cooked, "layout", "sign"), 2);
        assert_int_equal(cooked_count(&cooked, "walls", NULL), width == 4 ? 6 : 8);
        cooked_free(&cooked);
    }
}

static void objectives_built_into_rooms_are_charged_first(void **state) {
    (void)state;
    int shrines[3] = {0};
    for (int seed = 0; seed < 60; seed++) {
        Cooked cooked = cook_text(
            seed,
            "{'strew':1,'layout':{'type':'rooms','start':'hall','rooms':{'hall':6,'shrine':2,'den':5}},'entities':"
            "{" HALLS
            "'shrine':{'kind':'room','cells':[2,2],'sockets':{'0,0/N':'a'},'parts':{'place':'relic','chance':0.5}},"
            "'den':{'kind':'room','cells':[2,2],'sockets':{'0,0/N':'a'},'markers':{'goal':['1,0','1,1'],'loot':'0,1'}},"
            "'task':{'variants':['relic','switch']},'relic':{'cost':3},'switch':{'cost':1}},"
            "'rules':{'tasks':{'on':'marker','place':'task','where':{'marker':'goal'},'budget':8}}}");
        assert_int_equal(3 * cooked_count(&cooked, NULL, "relic") + cooked_count(&cooked, NULL, "switch"), 8);
        shrines[cooked_count(&cooked, "layout", "relic")]++;
        cooked_free(&cooked);
    }
    assert_true(shrines[0] && shrines[1] && shrines[2]);
}

static void cook_seeds(const char *path) {
    const char *wanted = getenv("STREW_SEEDS");
    StrewRuleset *ruleset = strew_load_file(path, NULL, NULL);
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    assert_non_null(ruleset);
    for (int seed = 0; seed < (wanted ? strtol(wanted, NULL, 10) : 50); seed++) {
        StrewLevel *level =
            strew_cook(ruleset, &(StrewCookOptions){.has_seed = true, .seed = seed, .threads = 1}, diagnostics);
        if (!level)
            print_error("seed %d: %s", seed, strew_diagnostic(diagnostics, 0).text);
        assert_non_null(level);
        strew_level_free(level);
        strew_diagnostics_clear(diagnostics);
    }
    strew_diagnostics_free(diagnostics);
    strew_ruleset_free(ruleset);
}

static void the_examples_cook_on_every_seed(void **state) {
    (void)state;
    cook_seeds(STREW_SOURCE_FOLDER "/examples/camp.jsonc");
    cook_seeds(STREW_SOURCE_FOLDER "/examples/salvage.jsonc");
    cook_seeds(STREW_SOURCE_FOLDER "/examples/manor.jsonc");
}

static void the_rulesets_with_shared_files_cook_on_every_seed(void **state) {
    (void)state;
    skip_without_shared();
    cook_seeds(SHARED_FOLDER "/rulesets/bunker.jsonc");
    cook_seeds(STREW_SOURCE_FOLDER "/examples/keep.jsonc");
}

static bool count_planning_calls(void *calls, double share) {
    *(int *)calls += share == 0;
    return true;
}

/* Planning calls `progress` after each fixed amount of work, worth a few milliseconds, so the calls measure the search.
 */
static void twenty_rooms_are_planned_in_little_work(void **state) {
    (void)state;
    StrewRuleset *ruleset = strew_load_file(STREW_SOURCE_FOLDER "/tests/fixtures/twenty-rooms.jsonc", NULL, NULL);
    for (int seed = 0; seed < 200; seed++) {
        int calls = 0;
        StrewCookOptions options = {
            .has_seed = true, .seed = seed, .threads = 1, .progress = count_planning_calls, .context = &calls};
        StrewLevel *level = strew_cook(ruleset, &options, NULL);
        assert_non_null(level);
        assert_int_equal(strew_layout(level).room_count, 20);
        assert_between(calls, 0, 1);
        strew_level_free(level);
    }
    strew_ruleset_free(ruleset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fence_closes_every_exposed_edge_at_any_margin),
        cmocka_unit_test(a_fence_ends_in_a_left_and_a_right_piece_at_each_gap),
        cmocka_unit_test(a_plug_replaces_the_wall_only_if_it_fills_the_side),
        cmocka_unit_test(objectives_built_into_rooms_are_charged_first),
        cmocka_unit_test(the_examples_cook_on_every_seed),
        cmocka_unit_test(the_rulesets_with_shared_files_cook_on_every_seed),
        cmocka_unit_test(twenty_rooms_are_planned_in_little_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

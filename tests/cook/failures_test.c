/* A message gives the one cause that applied, with its figures, and `why` answers for a cook that failed. */
#include "tests/support/dungeon.h"
#include "tests/support/editing.h"
#include "tests/support/random_levels.h"

#include <stdio.h>

#define CORRIDOR DRAWN("'S...E'")
#define YARD DRAWN("'S....','.....','.....','.....','....E'")
#define TWO_ROOMS "'type':'drawn','map':['Saaa.b','.aaa..','.aaa.E'],'legend':{'a':'hall','b':'nook'},"
#define THINGS                                                                                                         \
    "'pot':{'kind':'decor'},'hall':{'kind':'room'},'nook':{'kind':'room'},'wet':{'kind':'zone'},"                      \
    "'dry':{'kind':'zone'},'block':{'kind':'prop','size':[1,1,1]},"
#define LEVEL(layout, rules) DUNGEON_WITH(layout, "", rules, THINGS)
#define IT(fields) "'it':{'on':'floor','place':'pot'," fields "}"
#define LAWN(fields)                                                                                                   \
    "{'strew':1,'shapes':{'lawn':{'polygon':[[0,0],[8,0],[8,8],[0,8]]},'glades':{'noise':40}},'layout':{" YARD         \
    "},'entities':{" THINGS "},'rules':{" IT(fields) "}}"

typedef struct {
    char *text;  /* NULL if there is no answer */
    bool failed; /* there was an error too */
} Answer;

static Answer ask(const Cooked *cooked, const char *target, bool as_json) {
    StrewDiagnostics *diagnostics = strew_diagnostics_create();
    Answer answer = {strew_why(cooked->ruleset, NULL, target, as_json, diagnostics), false};
    for (int i = 0; i < strew_diagnostic_count(diagnostics); i++)
        answer.failed |= strew_diagnostic(diagnostics, i).is_error;
    strew_diagnostics_free(diagnostics);
    return answer;
}

static void assert_answers(const Cooked *cooked, const char *target, const char *part) {
    Answer answer = ask(cooked, target, false);
    assert_contains(answer.text, part);
    assert_true(answer.failed == !cooked->level);
    strew_text_free(answer.text);
}

static void assert_why(const char *ruleset, const char *target, const char *part) {
    Cooked cooked = try_cook(NULL, "%s", ruleset);
    assert_answers(&cooked, target, part);
    cooked_free(&cooked);
}

static void an_overlap_names_its_obstacle_and_its_depth(void **state) {
    (void)state;
    /* The wall's face is 1.8 m from the middle of the cell. */
    assert_refused("at 2,0: it would overlap \"Wall\" of rule \"walls\" at 2,0/N/0 by 0.25 m",
                   LEVEL(YARD, "'it':{'on':'floor','place':'block','at':['2,0'],'offset':[0,0,-1.55]}"));
    /* Turned by 45 degrees, a corner reaches 0.707 m. */
    assert_refused("at 2,0/N/0 by 0.207 m",
                   LEVEL(YARD, "'it':{'on':'floor','place':'block','at':['2,0'],'offset':[0,0,-1.3],'yaw':45}"));
    assert_refused("it would overlap \"block\" of rule \"a\" at 2,2 by 0.1 m in height",
                   LEVEL(YARD, "'a':{'on':'floor','place':'block','at':['2,2'],'offset':[0,0.9,0]},"
                               "'it':{'on':'floor','place':'block','at':['2,2']}"));
}

static void an_overlap_within_a_rule_is_no_matter_of_spacing(void **state) {
    (void)state;
    const char *ruleset = LEVEL(YARD, "'it':{'on':'floor','place':'block','at':['2,1','2,2'],%s}");
    Cooked cooked = try_cook(NULL, ruleset, "'scale':[4.5,1,4.5]");
    assert_contains(cooked.messages, "it would overlap \"block\" of the same rule at 2,");
    assert_contains(cooked.messages, "by 0.5 m");
    assert_null(strstr(cooked.messages, "too near"));
    cooked_free(&cooked);
    assert_refused("within the \"spacing\" of \"block\" of the same rule at 2,", ruleset, "'spacing':5");
    assert_refused("(wanted 5 m, found 4 m)", ruleset, "'spacing':5");
}

static void a_filter_gives_what_it_wanted_and_what_it_found(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'steps':[3,4]", "\"steps\" in \"where\" (wanted 3 to 4, found 1)"},
        {"'steps':[0,2,[5,6]]", "(wanted 0 or 2 or 5 to 6, found 1)"},
        {"'steps':{'not':1}", "(wanted anything but 1, found 1)"},
        {"'topology':['U','X']", "(wanted U or X, found room)"},
        {"'room':'nook'", "(wanted nook, found hall)"},
        {"'zone':'dry'", "(wanted dry, found wet)"},
        {"'tier':1", "(wanted 1, found 0)"},
        {"'altitude':[2,3]", "(wanted 2 to 3 m, found 0 m)"},
        {"'any':[{'room':'nook'},{'steps':9,'tier':0}]",
         "\"any\" in \"where\" (\"room\": wanted nook, found hall; \"steps\": wanted 9, found 1)"},
        {"'not':{'any':[{'room':'hall'},{'steps':9}]}",
         "\"not\" in \"where\" (\"room\": wanted anything but hall, found hall)"},
        {"'not':{'steps':{'not':4}}", "(\"steps\": wanted 4, found 1)"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(cases[i][1],
                       LEVEL(TWO_ROOMS, "'z':{'on':'floor','place':'wet'}," IT("'at':['1,0'],'where':{%s}")),
                       cases[i][0]);
    assert_refused(
        "cannot use 0,0 in the room at 2,0: it does not pass \"steps\" in \"where\" (wanted 2 to 9, found 1)",
        LEVEL(TWO_ROOMS, IT("'at':['0,0'],'per':'room','where':{'steps':[2,9]}")));
    assert_refused("(wanted hall, found none)", LEVEL(TWO_ROOMS, IT("'at':['0,1'],'where':{'room':'hall'}")));
    assert_refused("(wanted lawn, found none)", LAWN("'at':['3,3'],'where':{'inside':'lawn'}"));
    assert_refused("(wanted anything but lawn, found lawn)", LAWN("'at':['1,1'],'where':{'inside':{'not':'lawn'}}"));
    assert_refused("(wanted N, found S)",
                   LEVEL(YARD, "'it':{'on':'face','place':'pot','at':['2,0/N'],'where':{'facing':'N'}}"));
}

static void a_filter_on_walls_has_its_figures_too(void **state) {
    (void)state;
    const char *ruleset =
        LEVEL(CORRIDOR, "'it':{'on':'wall','pattern':'<Wall>','where':{'length':[5,6]},'priority':1,%s}");
    Cooked cooked = cook_text(0, ruleset, "");
    assert_contains(cooked.messages, "placed nothing");
    assert_contains(cooked.messages, "\"length\" in \"where\" (wanted 5 to 6 m, found ");
    assert_answers(&cooked, "it", "(wanted 5 to 6 m, found 20 m)");
    cooked_free(&cooked);
    assert_refused("cannot use 0,0/W: it does not pass \"length\" in \"where\" (wanted 5 to 6 m, found 4 m)", ruleset,
                   "'at':['0,0/W']");
    assert_refused("it does not pass \"length\" in \"where\" (wanted 5 to 6 m", ruleset, "'count':1");
}

static void distances_are_measured(void **state) {
    (void)state;
    assert_refused("too near \"lawn\", in \"avoid\" (wanted at least 3 m, found 2 m)",
                   LAWN("'at':['2,1'],'avoid':{'lawn':3}"));
    assert_refused("too far from \"lawn\", in \"near\" (wanted at most 3 m, found 10 m)",
                   LAWN("'at':['4,1'],'near':{'lawn':3}"));
    const char *ruleset =
        LEVEL(YARD, "'a':{'on':'floor','place':'block','at':['1,2']}," IT("'at':['3,2'],'%s':{'a':%d}"));
    assert_refused("too near \"block\" of rule \"a\" at 1,2, in \"avoid\" (wanted at least 9 m, found 7.5 m)", ruleset,
                   "avoid", 9);
    assert_refused("too far from \"block\" of rule \"a\" at 1,2, in \"near\" (wanted at most 2 m, found 7.5 m)",
                   ruleset, "near", 2);
}

/* Returns how many draws a rule's answer gives, each of which must be above its limit. */
static int count_high_draws(const char *ruleset) {
    Cooked cooked = cook_text(0, "%s", ruleset);
    Answer answer = ask(&cooked, "it", false);
    int count = 0;
    for (char *next = answer.text; (next = strstr(next, "(wanted under ")); count++) {
        double limit = strtod(next + strlen("(wanted under "), &next);
        assert_between(strtod(next + strlen(", drew "), NULL), limit, 1);
    }
    assert_int_equal(count, 25 - cooked.count);
    strew_text_free(answer.text);
    cooked_free(&cooked);
    return count;
}

static void a_draw_is_given_with_its_limit(void **state) {
    (void)state;
    assert_true(count_high_draws(LAWN("'chance':0.3")) > 0);
    assert_true(count_high_draws(LAWN("'mask':'glades'")) > 0);
    assert_why(LAWN("'chance':0.001"), "2,2", "above the \"chance\" (wanted under 0.001, drew 0.");
}

static void a_replacement_is_refused_for_one_reason(void **state) {
    (void)state;
    const char *ruleset = DUNGEON_WITH(
        "'type':'drawn','map':['+-+-+-+','|S    |','+-+-+ +','|E    |','+-+-+-+'],", "%s",
        "'it':{'on':'face','place':'%s','at':['0,0/S']}",
        "'Skin':{'kind':'wall','size':[4,4,0.4],'sides':1},'Hole':{'kind':'wall','size':[4,4,0.4],'gap':[2,2.6]}");
    assert_refused("at 0,0/S/0: \"Skin\" has one side, and the wall that it would replace is seen from both; ", ruleset,
                   "", "Skin");
    assert_refused("at 0,0/S/0: the gap in \"Hole\" would lead round a lock; ", ruleset,
                   LOCK("iron", "'at':[{'door':'2,0/S','key':'1,0'}]"), "Hole");
    assert_refused(
        "it would close a doorway, as \"Wall\" has no \"gap\" that the agent fits through; ",
        LEVEL(TWO_ROOMS, "'frames':{'on':'doorway','place':'Arch'},'it':{'on':'face','place':'Wall','at':['0,0/E']}"));
}

static void an_unmet_count_says_how_its_sites_went(void **state) {
    (void)state;
    Cooked cooked = try_cook(
        NULL, LEVEL(YARD, "'it':{'on':'floor','place':'block','count':1,'scale':4,'where':{'topology':{'not':'X'}}}"));
    assert_contains(cooked.messages,
                    "demands 1, but none could be placed: at 9 sites it does not pass \"topology\" in \"where\", and "
                    "at 16 sites it would overlap something that blocks; for example, at ");
    assert_contains(cooked.messages, "strew why RULESET \"it\"");
    assert_null(strstr(cooked.messages, "ask for"));
    cooked_free(&cooked);
    assert_refused("only 25 could be placed: it has only 25 sites; ask for at most 25", LEVEL(YARD, IT("'count':30")));
    assert_refused("none could be placed: the level has no stair sites",
                   LEVEL(YARD, "'it':{'on':'stair','place':'pot','count':1}"));
    /* Only the sites of the group that fell short count. */
    assert_refused("in the room at 5,0, but only 1 could be placed: it has only 1 site;",
                   LEVEL(TWO_ROOMS, IT("'count':2,'per':'room'")));
}

static void stats_count_each_cause_apart(void **state) {
    (void)state;
    Cooked cooked = cook_text(
        0,
        LEVEL(YARD, "'it':{'on':'area','place':'block','density':2},'far':{'on':'floor','place':'pot','spacing':5}"));
    char *stats = strew_level_stats(cooked.level);
    assert_contains(stats, "left out: it would overlap another of the same rule\n");
    assert_contains(stats, "left out: it would be within the \"spacing\" of another of the same rule\n");
    strew_text_free(stats);
    cooked_free(&cooked);
}

static void why_answers_for_an_unmet_demand(void **state) {
    (void)state;
    Cooked cooked = try_cook(
        NULL, LEVEL(CORRIDOR,
                    "'it':{'on':'floor','place':'block','count':1,'scale':4},'later':{'on':'floor','place':'pot'}"));
    assert_null(cooked.level);
    assert_answers(&cooked, "2,0", "rule it has nothing at 2,0: it would overlap ");
    assert_answers(&cooked, "2,0", "pot at 2,0, key ");
    assert_answers(&cooked, "it", "5 sites, 0 placed\n\n5 left out: it would overlap something that blocks\n  0,0 ");
    Answer answer = ask(&cooked, "it", true);
    assert_contains(
        answer.text,
        "{\"placed\":false,\"tried\":true,\"cause\":\"it would overlap something that blocks\",\"count\":5,");
    assert_contains(answer.text, "\"position\":[10,0,2],\"box\":[[");
    char key[17];
    (void)snprintf(key, sizeof key, "%.16s", strstr(answer.text, "\"key\":\"") + strlen("\"key\":\""));
    assert_answers(&cooked, key, "rule it has nothing at 0,0: it would overlap ");
    strew_text_free(answer.text);
    assert_null(ask(&cooked, "ot", false).text);
    cooked_free(&cooked);
}

static void the_groups_that_are_met_keep_only_their_count(void **state) {
    (void)state;
    Cooked cooked = try_cook(NULL, LEVEL(TWO_ROOMS, "'it':{'on':'floor','place':'block','count':2,'per':'room'}"));
    assert_answers(&cooked, "it", "18 sites, 3 placed");
    assert_answers(&cooked, "0,1", "it is in no room");
    cooked_free(&cooked);
}

static void why_answers_for_other_failures(void **state) {
    (void)state;
    const char *hole = LEVEL(CORRIDOR, "'it':{'on':'floor','place':{'U':'tile'}}");
    assert_refused("strew why RULESET \"it\"", "%s", hole);
    assert_why(hole, "2,0", "\"place\" has no piece for its topology, I");
    assert_why(hole, "it", "5 sites, 2 placed");
    assert_why(LEVEL(CORRIDOR, IT("'at':['1,0','9,9']")), "1,0", "pot at 1,0");
    const char *zone = LEVEL(CORRIDOR, "'it':{'on':'floor','place':'wet','count':3,'where':{'topology':'U'}}");
    assert_refused("strew why RULESET \"it\"", "%s", zone);
    assert_why(zone, "it", "3 left out: it does not pass \"topology\"");
}

static void why_answers_for_a_level_that_is_not_walkable(void **state) {
    (void)state;
    Cooked cooked = try_cook(
        NULL,
        DUNGEON_WITH("'type':'drawn','map':['SaE'],'legend':{'a':'ruin'}", "", "",
                     "'rubble':{'kind':'prop','size':[1,2,3.6]},'ruin':{'kind':'room','parts':[{'place':'rubble'}]}"));
    assert_null(cooked.level);
    assert_contains(cooked.messages, "run strew view, or strew why RULESET");
    assert_answers(&cooked, "1,0", "rubble at 1,0");
    StrewPreview *preview = strew_preview(NULL, false, cooked.ruleset, NULL, NULL);
    assert_non_null(preview);
    assert_contains(preview->bytes + 8, "\"failure\":{\"spot\":[");
    strew_preview_free(preview);
    cooked_free(&cooked);
}

static void each_site_of_a_rule_counts_once(void **state) {
    (void)state;
    assert_why(LEVEL(YARD, IT("'at':['2,2'],'chance':0.001,'where':{'topology':'X'}")), "it", "25 sites, 1 placed");
    Cooked cooked = cook_text(0, LEVEL("'type':'maze','cells':[150,150]", IT("'chance':0.5")));
    char expected[64];
    (void)snprintf(expected, sizeof expected, "22500 sites, %d placed", cooked_count(&cooked, "it", NULL));
    Answer answer = ask(&cooked, "it", false);
    assert_contains(answer.text, expected);
    assert_true(strlen(answer.text) < 2000);
    strew_text_free(answer.text);
    cooked_free(&cooked);
}

static void a_refused_edit_has_its_figures(void **state) {
    (void)state;
    Cooked cooked = cook_text(0,
                              "{'edits':'failures.edits.jsonc',"
                              "%s",
                              &LEVEL(YARD, "'it':{'on':'floor','place':'block','at':['2,0']}")[1]);
    assert_contains(must_refuse_edit(&cooked, (StrewEdit){STREW_NUDGE, "2,0", .nudge = {0, 0, -1.5}}),
                    "it would overlap structure, \"Wall\" of rule \"walls\" at 2,0/N/0, by 0.2 m");
    cooked_free(&cooked);
}

/* Puts text after the first `mark` that a level's text has. */
static void insert_after(RandomLevel *level, const char *mark, const char *text) {
    char *place = strstr(level->text, mark);
    assert_non_null(place);
    place = strchr(place, '{') + 1;
    assert_true(strlen(level->text) + strlen(text) < sizeof level->text);
    memmove(place + strlen(text), place, strlen(place) + 1);
    memcpy(place, text, strlen(text)); /* NOLINT(bugprone-not-null-terminated-result) */
}

static void assert_has_figures(const Cooked *cooked, const char *rule) {
    static const char *const bare[] = {"\"reason\":\"it would overlap something",
                                       "\"reason\":\"it would overlap another of",
                                       "\"reason\":\"it is too near something",
                                       "\"reason\":\"it is too far from something",
                                       "\\\"where\\\"\",\"position\"",
                                       "\\\"mask\\\"\",\"position\"",
                                       " by 0 m",
                                       " by -"};
    Answer answer = ask(cooked, rule, true);
    assert_non_null(answer.text);
    for (size_t i = 0; i < sizeof bare / sizeof *bare; i++)
        if (strstr(answer.text, bare[i]))
            fail_msg("rule %s has a reason without figures: %.200s", rule, strstr(answer.text, bare[i]));
    strew_text_free(answer.text);
}

static void random_rulesets_are_explained_whether_or_not_they_cook(void **state) {
    (void)state;
    const char *seeds = getenv("STREW_SEEDS");
    int count = seeds ? (int)strtol(seeds, NULL, 10) : 12;
    for (int i = 0; i < count; i++) {
        static RandomLevel level;
        (i % 2 ? random_town : random_level)(&(Dice){(uint64_t)i}, "no-such.edits.jsonc", &level);
        Cooked cooked = try_cook(NULL, "%s", level.text);
        insert_after(&level, "'entities'", "'boulder':{'kind':'prop','size':[3.7,1,3.7]},");
        insert_after(&level, "'rules'", "'doomed':{'on':'floor','place':'boulder','count':99999},");
        Cooked failed = try_cook(NULL, "%s", level.text);
        assert_null(failed.level);
        for (int batch = 0; cooked.level && batch < strew_batch_count(cooked.level); batch++) {
            const char *rule = strew_batch(cooked.level, batch).rule;
            if (!batch || strcmp(rule, strew_batch(cooked.level, batch - 1).rule) != 0)
                assert_has_figures(&cooked, rule);
        }
        if (cooked.level && failed.ruleset) {
            assert_has_figures(&failed, "doomed");
            StrewPreview *preview = strew_preview(cooked.level, true, failed.ruleset, NULL, NULL);
            assert_non_null(preview);
            assert_null(preview->level);
            assert_contains(preview->bytes + 8, "\"candidates\":{\"rule\":\"doomed\"");
            strew_preview_free(preview);
        }
        cooked_free(&failed);
        cooked_free(&cooked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overlap_names_its_obstacle_and_its_depth),
        cmocka_unit_test(an_overlap_within_a_rule_is_no_matter_of_spacing),
        cmocka_unit_test(a_filter_gives_what_it_wanted_and_what_it_found),
        cmocka_unit_test(a_filter_on_walls_has_its_figures_too),
        cmocka_unit_test(distances_are_measured),
        cmocka_unit_test(a_draw_is_given_with_its_limit),
        cmocka_unit_test(a_replacement_is_refused_for_one_reason),
        cmocka_unit_test(an_unmet_count_says_how_its_sites_went),
        cmocka_unit_test(stats_count_each_cause_apart),
        cmocka_unit_test(why_answers_for_an_unmet_demand),
        cmocka_unit_test(the_groups_that_are_met_keep_only_their_count),
        cmocka_unit_test(why_answers_for_other_failures),
        cmocka_unit_test(why_answers_for_a_level_that_is_not_walkable),
        cmocka_unit_test(each_site_of_a_rule_counts_once),
        cmocka_unit_test(a_refused_edit_has_its_figures),
        cmocka_unit_test(random_rulesets_are_explained_whether_or_not_they_cook),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

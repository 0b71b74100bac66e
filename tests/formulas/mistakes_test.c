/* What a mistake in a formula is told, and where its caret points. */
#include "tests/support/cooking.h"
#include "tests/test.h"

#include <stdio.h>

/* It takes more entities, and fields of a rule, which are the second line. */
#define LEVEL                                                                                                          \
    "{'params': {'size': 2, 'list': [1, 2]}, 'shapes': {'yard': {'circle': 9}, 'road': {'path': [[0, 0], [9, 9]]},"    \
    "'wood': {'noise': 9}, 'spot': {'points': [[-4, 2]]}}, 'entities': {'dot': {}, 'oak': {'kind': 'prop'}, %s},"      \
    "'rules': {'wells': {'on': 'area', 'shape': 'yard', 'count': 2, 'place': 'dot'}, 'things': {\n%s\n}}}"
#define ON_AREA "'on': 'area', 'shape': 'yard', 'count': 3, "
#define ON_POINT "'on': 'point', 'shape': 'spot', 'place': 'dot', "

/* A ~ is where the caret must be. */
typedef struct {
    const char *text, *message;
} Case;

static void check_cases(const char *format, const Case *cases, size_t count) {
    for (const Case *one = cases; one < cases + count; one++) {
        char fields[400], place[40];
        snprintf(fields, sizeof fields, format, one->text);
        char *caret = strchr(fields, '~');
        assert_non_null(caret);
        memmove(caret, caret + 1, strlen(caret));
        snprintf(place, sizeof place, ":2:%d: error: ", (int)(caret - fields) + 1);
        Cooked cooked = try_cook(NULL, LEVEL, "", fields);
        const char *found = strstr(cooked.messages, place), *message = found ? strstr(found, one->message) : NULL;
        if (cooked.level || !message || message > strchr(found, '\n'))
            fail_msg("%s should give %s, and gives:\n%s", one->text, one->message, cooked.messages);
        cooked_free(&cooked);
    }
}

#define CHECK_CASES(format, cases) check_cases(format, cases, sizeof(cases) / sizeof *(cases))
#define CHECK_FORMULAS(cases) CHECK_CASES(ON_POINT "'yaw': '=%s'", cases)

static void bad_syntax_is_explained(void **state) {
    (void)state;
    static const Case cases[] = {
        {"~", "this formula is empty"},
        {"1 +~", "a value is missing at the end"},
        {"1 + ~* 2", "a value is missing before this \"*\""},
        {"min(1,~)", "a value is missing before this \")\""},
        {"~and x", "a value is missing before this \"and\""},
        {"2 * ~(1 + (x)", "this bracket is never closed"},
        {"1~)", "this bracket closes nothing"},
        {"2~x", "a sign is missing before this"},
        {"2 ~(3)", "a sign is missing before this"},
        {"1~,5", "write decimals with a point"},
        {"x ~? 1", "this ? has no : after it"},
        {"x ~: 1", "this : has no ? before it"},
        {"(x ? 1~) : 2", "a : is missing before this"},
        {"x ~= 1", "write == to compare"},
        {"x ~&& y", "write \"and\""},
        {"~!x", "write \"not\""},
        {"x ~^ 2", "write pow(a, b)"},
        {"45~\xc2\xb0", "angles are in degrees already"},
        {"x ~# 1", "\"#\" cannot be part of a formula; remove it"},
        {"1 < x ~< 3", "join two, as in 1 < x and x < 5"},
        {"inside == ~`yard", "this text is never closed"},
        {"inside == \\'yard\\' ~x", "a sign is missing"},
        {"~$ size", "a param's name must follow"},
        {"1 + ~1e999", "this number is too large"},
    };
    CHECK_FORMULAS(cases);
}

static void an_unknown_name_gets_advice(void **state) {
    (void)state;
    static const Case cases[] = {
        {"1 + ~slop", "there is no fact or name \"slop\"; did you mean \"slope\"?"},
        {"~size", "the param is $size"},
        {"~$siz", "there is no param \"siz\"; did you mean \"size\"?"},
        {"~$list", "param \"list\" is a list"},
        {"~sin", "it is a function, as in sin(degrees)"},
        {"~wood", "the mask is mask.wood"},
        {"~mask", "say which, as in mask.NAME"},
        {"~mask.wod", "did you mean \"wood\"?"},
        {"~road < 3", "to measure to it, write distance('road')"},
        {"~wells < 3", "to measure to it, write distance('wells')"},
        {"~pi", "add it to \"let\""},
        {"~lerp(1, 2, x)", "did you mean \"mix\"?"},
        {"~sqr(2)", "did you mean \"sqrt\"?"},
        {"~ceil(x)", "there is no function \"ceil\"; use abs, min"},
        {"~if(x, 1, 2)", "a choice is written as a ? b : c"},
        {"~x(z + 1)", "\"x\" is no function"},
        {"~slope()", "\"slope\" is no function"},
        {"distance(~`raod`)", "did you mean \"road\"?"},
        {"inside == ~`yrd`", "did you mean \"yard\"?"},
        {"feature(~`height`)", "no feature or row that these sites come from has \"height\""},
        {"~length", "a point site has no \"length\"; it is for rules on wall"},
        {"~data.age", "name it in \"let\""},
    };
    CHECK_FORMULAS(cases);
}

static void a_wrong_value_is_pointed_at(void **state) {
    (void)state;
    static const Case cases[] = {
        {"~min(1)", "min has too few values here; write it as in min(a, b)"},
        {"abs(1, ~2)", "abs has too many values"},
        {"~random(1)", "random takes both ends or neither"},
        {"clamp(x, ~2, 1)", "write clamp(value, 1, 2)"},
        {"ramp(x, 1, 2, ~3)", "this input has no output"},
        {"ramp(x, 3, 0, ~1, 1)", "the inputs of a ramp must rise"},
        {"1 + ~`a`", "'a' is a text, and this needs a number"},
        {"~inside", "compare it, as in inside == 'name'"},
        {"inside == ~yard", "a text has single quotes; write 'yard'"},
        {"x == ~`a`", "\"x\" cannot be compared with a text"},
        {"distance(~road)", "as in distance('road')"},
        {"distance(~`wood`)", "\"wood\" is a mask"},
        {"min(distance(~`things`), 3)", "would depend on its own placements"},
        {"noise(~x)", "this must be the same on every site"},
        {"toward(`wells`, ~0)", "this must be from 0.001 to 10000"},
    };
    CHECK_FORMULAS(cases);
}

static void a_field_says_what_it_takes(void **state) {
    (void)state;
    static const Case cases[] = {
        {"'yaw': ~'x * 2'", "a formula starts with ="},
        {"'where': {'if': ~'x > 2'}", "write \"=x > 2\""},
        {"'spacing': '=2 * ~x'", "\"spacing\" is one number for all sites"},
        {"'count': '=~x'", "without \"per\" this is one demand for the level"},
        {"'let': {'a': '=b', 'b': '=1 + ~a'}", "\"a\" leads back to itself"},
        {"'let': {~'x': 1}", "has a meaning in formulas already"},
        {"'let': {~'a-b': 1}", "a formula could not spell \"a-b\""},
        {"'let': {'edge': 1}, 'yaw': '=~egde'", "did you mean \"edge\"?"},
    };
    CHECK_CASES(ON_POINT "%s", cases);
}

static void a_result_that_is_not_finite_names_its_formula_and_site(void **state) {
    (void)state;
    static const Case cases[] = {
        {"'yaw': ~'=1 / 0'", "this formula gives no finite number"},
        {"'yaw': ~'=sqrt(x)'", "\"yaw\" of rule \"things\" is not a finite number at spot/0: =sqrt(x) is no number, "
                               "where x is -4"},
        {"'where': {'if': ~'=1 / (z - 2)'}", "=1 / (z - 2) is infinite, where z is 2"},
        {"'let': {'a': '=sqrt(x)'}, 'chance': ~'=min(a, 1)'", "where x is -4, a is no number"},
        {"'data': {'a': {'whole': ~'=z * 1e7'}}", "is over the limit of 16777216"},
    };
    CHECK_CASES(ON_POINT "%s", cases);
    Cooked guarded = cook_text(0, LEVEL, "", ON_POINT "'yaw': '=(x > 0 ? sqrt(x) : 1) + (x > 0 and sqrt(x))'");
    assert_int_equal(cooked_count(&guarded, "things", NULL), 1);
    cooked_free(&guarded);
}

static void a_missing_clamp_is_asked_for(void **state) {
    (void)state;
    static const Case cases[] = {
        {"'place': 'dot', 'density': ~'=x'", "this \"density\" has no bounds"},
        {"'place': 'dot', 'density': ~'=noise(9) * 1e5'", "may come to 100000"},
        {"'place': 'oak', 'scale': ~'=x'", "its placements must keep clear of others; give it limits with a clamp"},
        {"'place': 'oak', 'offset': [0, 0, ~'=x']", "this \"offset\" has no bounds"},
        {"'place': 'oak', 'offset': [0, 0, ~'=max(1 / min(x, 0), -2)']", "this \"offset\" has no bounds"},
        {"'place': 'dot', 'avoid': {'wells': ~'=x'}", "it says how far to look"},
        {"'place': 'dot', 'yaw': '=distance(~`wells`)'", "as in clamp(distance('wells'), 0, 50)"},
        {"'place': 'dot', 'yaw': '=sqrt(9 - distance(~`wells`))'", "would look for \"wells\" without end"},
    };
    CHECK_CASES(ON_AREA "%s", cases);
    assert_refused("a composite's size must hold all of its parts", LEVEL,
                   "'pile': {'parts': [{'place': 'dot', 'scale': '=x'}]}", ON_AREA "'place': 'pile'");
}

static void an_entity_names_the_rule_that_lacks_what_it_reads(void **state) {
    (void)state;
    assert_refused("add it to the \"let\" of rule \"things\"", LEVEL, "'pile': {'data': {'a': '=age'}}",
                   ON_AREA "'place': 'pile'");
    assert_refused(", and rule \"things\" uses this", LEVEL, "'any': {'variants': {'dot': '=length'}}",
                   ON_AREA "'place': 'any'");
}

/* A formula of so many repeats round a 1. */
static Cooked cook_repeated(const char *before, const char *after, int count) {
    char fields[5000];
    int used = snprintf(fields, sizeof fields, ON_POINT "'yaw': '=");
    for (int i = 0; i <= 2 * count; i++)
        used += snprintf(fields + used, sizeof fields - (size_t)used, "%s",
                         i < count    ? before
                         : i == count ? "1"
                                      : after);
    snprintf(fields + used, sizeof fields - (size_t)used, "'");
    return try_cook(NULL, LEVEL, "", fields);
}

static void length_and_nesting_have_limits(void **state) {
    (void)state;
    static const struct {
        const char *before, *after;
        int most;
        const char *message;
    } limits[] = {{"x+", "", 2047, "over the limit of 4096 bytes"},
                  {"(", ")", 32, "nested over the limit of 32 deep"},
                  {"-", "", 32, "nested over the limit of 32 deep"},
                  {"x or x<1+2*abs(", ")", 32, "nested over the limit of 32 deep"}};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        Cooked within = cook_repeated(limits[i].before, limits[i].after, limits[i].most),
               beyond = cook_repeated(limits[i].before, limits[i].after, limits[i].most + 1);
        assert_string_equal(within.messages, "");
        assert_contains(beyond.messages, limits[i].message);
        cooked_free(&within);
        cooked_free(&beyond);
    }
    assert_refused("leads back to itself", "{'params': {'a': '=$b', 'b': '=$a'}, 'tile': '=$a'}");
    assert_refused("over the limit of 8192 terms",
                   "{'params': {'a': '=1+1+1+1+1+1+1+1+1+1', 'b': '=$a+$a+$a+$a+$a+$a+$a+$a+$a+$a',"
                   "'c': '=$b+$b+$b+$b+$b+$b+$b+$b+$b+$b'}, 'tile': '=$c+$c+$c+$c+$c+$c+$c+$c+$c+$c'}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_syntax_is_explained),
        cmocka_unit_test(an_unknown_name_gets_advice),
        cmocka_unit_test(a_wrong_value_is_pointed_at),
        cmocka_unit_test(a_field_says_what_it_takes),
        cmocka_unit_test(a_result_that_is_not_finite_names_its_formula_and_site),
        cmocka_unit_test(a_missing_clamp_is_asked_for),
        cmocka_unit_test(an_entity_names_the_rule_that_lacks_what_it_reads),
        cmocka_unit_test(length_and_nesting_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Random formulas against a plain evaluator, which walks their trees and calls libm. STREW_SEEDS is their number. */
#include "api/objects.h"
#include "tests/support/cooking.h"
#include "tests/support/random_levels.h"
#include "tests/test.h"

#include <stdio.h>

#define RADIANS (3.14159265358979323846 / 180)

enum { QUICK_SHARE = 1500, MAX_TREES = 4000, MAX_OPERANDS = 4, TEXT_SIZE = 1 << 15, NAMED = 3, SHAKES = 24 };

/* As docs/formulas.md lists them, from the loosest. */
enum { CHOICE, EITHER, BOTH, DENIAL, COMPARISON, SUM, PRODUCT, SIGN, ATOM };

/* Each # is a number, and each @ an operand that binds at least as tightly as its digit. `code` is for plain_value. */
typedef struct {
    char code;
    int level;
    const char *text;
} Form;

/* Leaves come first, and the last of those are the names that stand for other trees. */
static const Form forms[] = {
    {'#', ATOM, "#"},
    {'#', ATOM, "#"},
    {'x', ATOM, "x"},
    {'y', ATOM, "y"},
    {'z', ATOM, "z"},
    {'d', ATOM, "distance(`well`)"},
    {'t', ATOM, "true"},
    {'A', ATOM, "$first"},
    {'B', ATOM, "second"},
    {'C', ATOM, "earlier"},
    {'?', CHOICE, "@1 ? @0 : @0"},
    {'|', EITHER, "@1 or @2"},
    {'&', BOTH, "@2 and @3"},
    {'!', DENIAL, "not @3"},
    {'<', COMPARISON, "@5 < @5"},
    {'l', COMPARISON, "@5<=@5"},
    {'>', COMPARISON, "@5 > @5"},
    {'g', COMPARISON, "@5 >= @5"},
    {'=', COMPARISON, "@5 == @5"},
    {'n', COMPARISON, "@5 != @5"},
    {'+', SUM, "@5 + @6"},
    {'-', SUM, "@5-@6"},
    {'*', PRODUCT, "@6 * @7"},
    {'/', PRODUCT, "@6/@7"},
    {'%', PRODUCT, "@6 % @7"},
    {'~', SIGN, "-@7"},
    {'u', SIGN, "+@7"},
    {'a', ATOM, "abs(@0)"},
    {'f', ATOM, "floor(@0)"},
    {'r', ATOM, "round(@0)"},
    {'q', ATOM, "sqrt(@0)"},
    {'s', ATOM, "sin(@0)"},
    {'c', ATOM, "cos(@0)"},
    {'p', ATOM, "pow(@0, @0)"},
    {'T', ATOM, "atan2(@0, @0)"},
    {'m', ATOM, "min(@0, @0)"},
    {'M', ATOM, "max(@0, @0, @0)"},
    {'k', ATOM, "clamp(@0, -2, 7.5)"},
    {'i', ATOM, "mix(@0, @0, @0)"},
    {'R', ATOM, "ramp(@0, -1, @0, 2, @0, 6, @0)"},
};
enum { PLAIN_LEAVES = 7, LEAVES = PLAIN_LEAVES + NAMED };

static const char *const numbers[] = {"0", "1", "2", "3", ".5", "0.1", "2.5", "7.", "45", "1e2", "25E-2"};
static const double sites[][3] = {{0, 0, 0}, {1, -2, 0.5}, {-3, 1, 4}, {2.5, 0.25, -7}, {-0.75, 3, -1}, {60, 9, 11}};

typedef struct Tree {
    const Form *form;
    const char *number;
    const struct Tree *operands[MAX_OPERANDS];
} Tree;

typedef struct {
    Dice dice;
    Tree trees[MAX_TREES];
    int tree_count;
    const Tree *roots[NAMED + 1]; /* each may name those before it, and the last is the formula */
    char texts[NAMED + 1][TEXT_SIZE];
    const double *site;
    double shake;   /* how far what is not exact is moved, to find results that hang on its last digits */
    bool is_unsure; /* two values that were compared are all but equal */
} Sample;

static const Tree *grow(Sample *sample, int depth, int names) {
    Dice *dice = &sample->dice;
    Tree *tree = &sample->trees[sample->tree_count++];
    const bool is_leaf = !depth || !dice_roll(dice, 5);
    tree->form =
        &forms[is_leaf ? dice_roll(dice, PLAIN_LEAVES + names) : LEAVES + dice_roll(dice, COUNT_OF(forms) - LEAVES)];
    tree->number = numbers[dice_roll(dice, COUNT_OF(numbers))];
    int count = 0;
    for (const char *letter = tree->form->text; *letter; letter++)
        if (*letter == '@')
            tree->operands[count++] = grow(sample, depth - 1, names);
    return tree;
}

/* With no more brackets than it needs. Returns the end of the text. */
static char *spell(const Tree *tree, int level, char *text) {
    const Tree *const *operand = tree->operands;
    if (tree->form->level < level)
        *text++ = '(';
    for (const char *letter = tree->form->text; *letter; letter++)
        if (*letter == '@')
            text = spell(*operand++, *++letter - '0', text);
        else if (*letter == '#')
            text += snprintf(text, 8, "%s", tree->number);
        else
            *text++ = *letter;
    if (tree->form->level < level)
        *text++ = ')';
    *text = 0;
    return text;
}

static double inexact(Sample *sample, double value) {
    return isfinite(value) ? value + (1 + fabs(value)) * sample->shake * dice_between(&sample->dice, -1, 1) : value;
}

static double truth(Sample *sample, bool holds, double a, double b) {
    sample->is_unsure |= a != b && fabs(a - b) < 1e-7;
    return isnan(a) || isnan(b) ? NAN : (double)holds;
}

static double plain_ramp(double value, const double *outputs) {
    const double share = value < 2 ? (value + 1) / 3 : (value - 2) / 4, *from = outputs + (value >= 2);
    return value < -1 ? outputs[0] : value >= 6 ? outputs[2] : from[0] + (from[1] - from[0]) * share;
}

static double plain_function(Sample *sample, char code, const double *operands) {
    const double a = operands[0], b = operands[1], c = operands[2];
    if (code != 'R' && (isnan(a) || isnan(b) || isnan(c)))
        return NAN;
    sample->is_unsure |= strchr("scT", code) && fabs(a) > 1e6;
    switch (code) {
    case 'a':
        return fabs(a);
    case 'f':
        return floor(a);
    case 'r':
        return round(a);
    case 'q':
        return sqrt(a);
    case 's':
        return inexact(sample, sin(fmod(a, 360) * RADIANS));
    case 'c':
        return inexact(sample, cos(fmod(a, 360) * RADIANS));
    case 'p':
        return inexact(sample, pow(a + 0.0, b));
    case 'T':
        return inexact(sample, atan2(a + 0.0, b + 0.0) / RADIANS);
    case 'm':
        return fmin(a, b);
    case 'M':
        return fmax(a, fmax(b, c));
    case 'k':
        return fmin(fmax(a, -2), 7.5);
    case 'i':
        return c == 1 && isfinite(a) ? b : a + (b - a) * c;
    default:
        return inexact(sample, plain_ramp(a, operands + 1));
    }
}

static double plain_sign(Sample *sample, char code, double a, double b) {
    switch (code) {
    case '|':
        return truth(sample, a != 0, a, 0) == 1 ? 1 : a + truth(sample, b != 0, b, 0);
    case '&':
        return truth(sample, a != 0, a, 0) == 0 ? 0 : isnan(a) ? a : truth(sample, b != 0, b, 0);
    case '!':
        return truth(sample, a == 0, a, 0);
    case '<':
    case '>':
        return truth(sample, code == '<' ? a < b : a > b, a, b);
    case 'l':
    case 'g':
        return truth(sample, code == 'l' ? a <= b : a >= b, a, b);
    case '=':
    case 'n':
        return truth(sample, (a == b) == (code == '='), a, b);
    case '+':
    case 'u':
        return a + b;
    case '-':
        return a - b;
    case '~':
        return -a;
    case '*':
        return a * b;
    case '/':
        return a / (b + 0.0);
    default:
        sample->is_unsure |= fabs(a / b) > 1e6;
        return inexact(sample, a - b * floor(a / b));
    }
}

static double plain_value(Sample *sample, const Tree *tree) {
    const char code = tree->form->code;
    double operands[MAX_OPERANDS] = {0};
    for (int i = 0; i < MAX_OPERANDS && tree->operands[i]; i++)
        operands[i] = plain_value(sample, tree->operands[i]);
    if (code == '#' || code == 't')
        return code == 't' ? 1 : strtod(tree->number, NULL);
    if (code >= 'x' && code <= 'z')
        return sample->site[code - 'x'];
    if (code >= 'A' && code <= 'C')
        return plain_value(sample, sample->roots[code - 'A']);
    if (code == 'd')
        return inexact(sample, hypot(sample->site[0], sample->site[2]));
    if (code == '?')
        return isnan(truth(sample, false, operands[0], 0)) ? NAN : operands[operands[0] != 0 ? 1 : 2];
    return tree->form->level == ATOM ? plain_function(sample, code, operands)
                                     : plain_sign(sample, code, operands[0], operands[1]);
}

static bool is_allowed(double value) {
    return fabs(value) <= 1e9;
}

static bool agree(double a, double b) {
    return fabs(a - b) <= 1e-6 * (1 + fabs(a)) || (!is_allowed(a) && !is_allowed(b));
}

/* Returns whether rounding leaves no doubt of it. */
static bool expect_at(Sample *sample, const double *site, double *value) {
    sample->site = site;
    sample->shake = 0;
    sample->is_unsure = false;
    *value = plain_value(sample, sample->roots[NAMED]);
    sample->shake = 1e-9;
    for (int i = 0; i < SHAKES && !sample->is_unsure; i++)
        if (!agree(*value, plain_value(sample, sample->roots[NAMED])))
            return false;
    return !sample->is_unsure;
}

static Cooked cook_sample(Sample *sample, int seed) {
    char points[256] = "";
    memset(sample->trees, 0, (size_t)sample->tree_count * sizeof(Tree));
    sample->dice = (Dice){(uint64_t)seed};
    sample->tree_count = 0;
    for (int i = 0; i <= NAMED; i++) {
        sample->roots[i] = grow(sample, i < NAMED ? 1 : 1 + seed % 4, i);
        spell(sample->roots[i], CHOICE, sample->texts[i]);
    }
    for (int i = 0; i < COUNT_OF(sites); i++)
        snprintf(points + strlen(points), sizeof points - strlen(points), "[%g, %g, %g],", sites[i][0], sites[i][1],
                 sites[i][2]);
    return try_cook(&(StrewCookOptions){.threads = 1},
                    "{'params': {'first': '=%s'}, 'shapes': {'spots': {'points': [%s]}, 'well': {'points': [[0, 0]]}},"
                    "'entities': {'dot': {}}, 'rules': {'dots': {'on': 'point', 'shape': 'spots', 'place': 'dot',"
                    "'let': {'earlier': '=%s', 'second': '=%s'}, 'data': {'value': '=%s'}}}}",
                    sample->texts[0], points, sample->texts[2], sample->texts[1], sample->texts[NAMED]);
}

static void fail_sample(const Sample *sample, int seed, const char *what, double found, double expected) {
    fail_msg("seed %d: %s, %.17g for %.17g, in =%s\nfirst =%s\nsecond =%s\nearlier =%s", seed, what, found, expected,
             sample->texts[NAMED], sample->texts[0], sample->texts[1], sample->texts[2]);
}

static int sample_count(void) {
    const char *written = getenv("STREW_SEEDS");
    return written ? (int)strtol(written, NULL, 10) : QUICK_SHARE;
}

static void formulas_give_what_a_plain_evaluator_gives(void **state) {
    (void)state;
    static Sample sample;
    int compared = 0, refused = 0;
    for (int seed = 0; seed < sample_count(); seed++) {
        Cooked cooked = cook_sample(&sample, seed);
        bool may_fail = false;
        for (int i = 0; i < COUNT_OF(sites); i++) {
            double expected;
            const bool is_sure = expect_at(&sample, sites[i], &expected);
            may_fail |= !is_sure || !is_allowed(expected);
            for (const Placed *dot = cooked.placed; is_sure && dot < cooked.placed + cooked.count; dot++) {
                compared += dot->position[0] == sites[i][0];
                if (dot->position[0] == sites[i][0] && !agree(expected, dot->data[0]))
                    fail_sample(&sample, seed, "another value", dot->data[0], expected);
            }
        }
        if (!cooked.level && !may_fail)
            fail_sample(&sample, seed, cooked.messages, 0, 0);
        refused += !cooked.level;
        cooked_free(&cooked);
    }
    print_message("%d values were compared, and %d formulas refused\n", compared, refused);
    assert_true(compared > 3 * sample_count() && refused > sample_count() / 50);
}

enum { ROWS = 300 };

/* Inputs that often meet the numbers in formulas. */
typedef struct {
    const CompiledFormula *compiled;
    bool cuts; /* a distance where it saturates */
} Probe;

static void read_probe(void *context, int index, int first, int count, double *values) {
    const Probe *probe = context;
    const Input *input = &probe->compiled->inputs.items[index];
    for (int i = 0; i < count; i++) {
        Dice dice = {(uint64_t)(first + i) * 8 + (uint64_t)index};
        const double size = (double[]){1, 1, 4, 10, 100, 3e4}[dice_roll(&dice, 6)];
        values[i] = dice_roll(&dice, 2) ? size * (dice_roll(&dice, 9) - 4) / 2 : dice_between(&dice, -size, size);
        if (input->type == INPUT_DISTANCE)
            values[i] = fmin(fabs(values[i]), probe->cuts ? input->target.distance.max : INFINITY);
    }
}

static void values_keep_their_bounds_and_a_distance_may_be_cut(void **state) {
    (void)state;
    static Sample sample;
    int bounded = 0, cut = 0;
    for (int seed = 0; seed < sample_count(); seed++) {
        Cooked cooked = cook_sample(&sample, seed);
        const RuleFormulas *formulas = cooked.ruleset ? &cooked.ruleset->ruleset->rules.items[0].formulas : NULL;
        const CompiledFormula *compiled = formulas && formulas->compiled.count ? formulas->compiled.items[0] : NULL;
        double values[2][ROWS];
        for (int cuts = 0; compiled && cuts < 2; cuts++)
            strewi_program_run(&compiled->program, read_probe, &(Probe){compiled, cuts}, ROWS, values[cuts]);
        for (int i = 0; compiled && i < ROWS; i++) {
            const double value = values[0][i], within = fmin(fmax(value, compiled->bounds.min), compiled->bounds.max);
            if (isfinite(value) && fabs(value - within) > 1e-12 * (1 + fabs(value)))
                fail_sample(&sample, seed, "a value is out of bounds", value, within);
            if (isfinite(value) ? values[1][i] != value : isfinite(values[1][i]))
                fail_sample(&sample, seed, "cutting a distance changes a value", values[1][i], value);
        }
        bounded += compiled && isfinite(compiled->bounds.max - compiled->bounds.min);
        for (int i = 0; compiled && i < compiled->inputs.count; i++)
            cut += compiled->inputs.items[i].type == INPUT_DISTANCE &&
                   isfinite(compiled->inputs.items[i].target.distance.max);
        cooked_free(&cooked);
    }
    print_message("%d formulas have bounds, and %d cut a distance\n", bounded, cut);
    assert_true(bounded > sample_count() / 5 && cut > sample_count() / 50);
}

static void results_at_an_edge_are_exact(void **state) {
    (void)state;
    static const char *const truths[] = {"(x + 1.7) % 0.1 >= 0",        "(x - 1e-20) % 1 < 1",
                                         "(x + 1.7) % -0.1 <= 0",       "mix(x + 1e30, 5, 1) == 5",
                                         "mix(x + 0.2, 0.9, 1) == 0.9", "pow(x * -1, -1) > 0"};
    for (int i = 0; i < COUNT_OF(truths); i++) {
        Cooked cooked = cook_text(0,
                                  "{'shapes': {'spot': {'points': [[0, 0]]}}, 'entities': {'dot': {}}, 'rules': {"
                                  "'dots': {'on': 'point', 'shape': 'spot', 'place': 'dot', 'where': {'if': '=%s'}}}}",
                                  truths[i]);
        if (cooked.count != 1)
            fail_msg("%s is false", truths[i]);
        cooked_free(&cooked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(results_at_an_edge_are_exact),
                                       cmocka_unit_test(formulas_give_what_a_plain_evaluator_gives),
                                       cmocka_unit_test(values_keep_their_bounds_and_a_distance_may_be_cut)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

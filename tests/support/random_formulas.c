/* Puts formulas in place of the numbers of a random ruleset, and adds rules on points and surfaces. */
#include "tests/support/random_levels.h"

#include "tests/test.h"

#include <stdio.h>

/* Each is from 0 to 1. */
#define ANYWHERE                                                                                                       \
    "random()|noise($patch)|noise(5, 2)|clamp(x / 30, 0, 1)|(sin(x * $wave + z * 17) + 1) / 2|abs(z) % 3 / 3|"         \
    "pow(random(), 1.5)|ramp(distance(`spots`), 1, 0, $reach, 1)|abs(toward(`spots`)) / 180|"                          \
    "(x > z ? random(0.5, 1) : 0.4)|abs(atan2(x - 9, z - 9)) / 180"
#define IN_RULE ANYWHERE "|luck|luck|lie"
#define AMONG_PLACEMENTS                                                                                               \
    IN_RULE "|min(distance(`beacons`) / $reach, 1)|ramp(distance(`beacons`), 2, 1, 7, 0.3)|"                           \
            "abs(toward(`beacons`, $reach)) / 180|abs(toward(`beacons`)) / 180"

static const char added_rules[] =
    "'beacons': {'on': 'point', 'shape': 'spots', 'place': 'beacon', 'yaw': '=toward(`spots`) + x * $wave', "
    "'scale': '=mix(0.6, 1, random())'<<|, 'chance': '=0.5 + noise($patch)'|, 'where': {'if': '=z < 20'}>>},"
    "<<|'lichen': {'on': 'surface', 'place': 'on_speck', 'where': {'rule': 'beacons', 'if': '=slope < 100'}, "
    "'density': '=ramp(slope, 0, 3, 90, 1)', 'scale': '=0.5 + noise(2)'},"
    "|'lichen': {'on': 'surface', 'place': 'on_speck', 'where': {'rule': 'beacons'}, 'per': 'host', "
    "'count': '=random(1, 3)', 'data': {'tilt': '=slope'}},"
    "|'lichen': {'on': 'surface', 'place': 'on_speck', 'where': {'entity': 'beacon'}, 'spacing': 0.6, "
    "'yaw': '=toward(`spots`)', 'chance': '=1 - slope / 200'},>>";

static const char added_entities[] =
    "'beacon': {'size': [1, 1, 1], 'color': '#d0d040', 'data': {'glow': '=noise($patch)'}<<|, 'parts': [{'place': "
    "'on_speck', 'chance': '=data.glow', 'offset': [0, '=1 + random() / 4', 0]}]>>},"
    "'on_speck': {'size': [0.1, 0.1, 0.1]},";

static const char added_shape[] =
    "'spots': {'points': [[2, 3], [11.5, 12], [13, 5], [21, 18], [6, 22]<<|, [23, 1], [17, 11]>>]}";

typedef struct {
    Dice *dice;
    RandomLevel *level;
    const char *rest; /* of the text that is being rewritten */
    bool is_in_rules, is_early;
} Rewrite;

static void put(const Rewrite *rewrite, const char *format, ...) {
    char text[1000];
    va_list values;
    va_start(values, format);
    assert_between(vsnprintf(text, sizeof text, format, values), 0, sizeof text - 1);
    va_end(values);
    random_text_add(rewrite->dice, rewrite->level, text);
}

static bool is_at(const Rewrite *rewrite, const char *text) {
    return strncmp(rewrite->rest, text, strlen(text)) == 0;
}

/* Copies the text if it comes next. */
static bool pass(Rewrite *rewrite, const char *text) {
    if (!is_at(rewrite, text))
        return false;
    put(rewrite, "%s", text);
    rewrite->rest += strlen(text);
    return true;
}

static const char *share(const Rewrite *rewrite, bool may_measure) {
    return !rewrite->is_in_rules ? "<<" ANYWHERE ">>" : may_measure ? "<<" AMONG_PLACEMENTS ">>" : "<<" IN_RULE ">>";
}

/* A number becomes one from `least` to `most` times as large. */
static void vary_number(Rewrite *rewrite, double least, double most, bool may_measure) {
    char *end;
    const double value = strtod(rewrite->rest, &end);
    if (end == rewrite->rest || dice_roll(rewrite->dice, 2))
        return;
    put(rewrite, "'=mix(%g, %g, %s)'", least * value, most * value, share(rewrite, may_measure));
    rewrite->rest = end;
}

/* A range keeps its ends. Of three axes, each range does. */
static void vary_ranges(Rewrite *rewrite, bool may_measure) {
    for (int depth = 0; depth || *rewrite->rest == '[';) {
        char *end = NULL;
        const double min = strtod(rewrite->rest + 1, &end), max = *end == ',' ? strtod(end + 1, &end) : 0;
        if (*rewrite->rest == '[' && *end == ']' && dice_roll(rewrite->dice, 3)) {
            put(rewrite, "'=mix(%g, %g, %s)'", min, max, share(rewrite, may_measure));
            rewrite->rest = end + 1;
        } else {
            depth += (*rewrite->rest == '[') - (*rewrite->rest == ']');
            put(rewrite, "%c", *rewrite->rest++);
        }
    }
}

/* A list of names becomes weights, of which none is 0. */
static void weigh_names(Rewrite *rewrite) {
    if (!is_at(rewrite, "['") || dice_roll(rewrite->dice, 2))
        return;
    put(rewrite, "{");
    while (*rewrite->rest != ']') {
        const char *name = strchr(rewrite->rest, '\'');
        rewrite->rest = strchr(name + 1, '\'') + 1;
        put(rewrite, "%.*s: '=0.1 + %s',", (int)(rewrite->rest - name), name, share(rewrite, true));
    }
    put(rewrite, "}");
    rewrite->rest++;
}

/* Whether the rule that starts here has a field. */
static bool rule_has(const Rewrite *rewrite, const char *field) {
    const char *found = strstr(rewrite->rest, field), *next = strstr(rewrite->rest + 1, "'on': ");
    return found && (!next || found < next);
}

static bool vary_in_rule(Rewrite *rewrite) {
    if (is_at(rewrite, "'on': ")) {
        rewrite->is_early = is_at(rewrite, "'on': 'wall'") || is_at(rewrite, "'on': 'doorway'");
        put(rewrite, "'let': {'luck': [0, 1], 'lie': '=luck * noise(9)'}, ");
        if (!rule_has(rewrite, "'where'") && rule_has(rewrite, "'chance'") && !dice_roll(rewrite->dice, 3))
            put(rewrite, "'where': {'if': '=%s > 0.2'}, ", share(rewrite, !rewrite->is_early));
        return pass(rewrite, "'on': ");
    }
    if (pass(rewrite, "'where': {")) {
        if (dice_roll(rewrite->dice, 2))
            put(rewrite, "'if': '=%s > 0.1', ", share(rewrite, !rewrite->is_early));
    } else if (pass(rewrite, "'density': ")) {
        vary_number(rewrite, 0, 1.5, true);
    } else if (pass(rewrite, "'storeys': ") || pass(rewrite, "'height': ")) {
        vary_ranges(rewrite, false);
    } else if (pass(rewrite, "{'tables': ") || pass(rewrite, "{'crates': ") || pass(rewrite, "'keep': ")) {
        vary_number(rewrite, 0.5, 1, true);
    } else if (strncmp(rewrite->rest + strcspn(rewrite->rest, ","), ", 'per'", 7) == 0 &&
               (pass(rewrite, "'count': ") || pass(rewrite, "'budget': "))) {
        vary_number(rewrite, 0.4, 1, false);
    } else {
        return false;
    }
    return true;
}

static bool vary_field(Rewrite *rewrite) {
    static const char *const ranged[] = {
        "'yaw': ", "'offset': ", "'rotate': ", "'scale': ", "'heat': ", "'wear': ", "'age': ", "'whole': "};
    for (size_t i = 0; i < sizeof ranged / sizeof *ranged; i++)
        if (pass(rewrite, ranged[i])) {
            vary_ranges(rewrite, true);
            return true;
        }
    if (pass(rewrite, "'chance': "))
        vary_number(rewrite, 0.3, 1.5, !rewrite->is_early);
    else if (pass(rewrite, "'variants': ") || pass(rewrite, "'material': "))
        weigh_names(rewrite);
    else
        return rewrite->is_in_rules && vary_in_rule(rewrite);
    return true;
}

void random_formulas_add(Dice *dice, RandomLevel *level) {
    const RandomLevel plain = *level;
    Rewrite rewrite = {dice, level, .rest = plain.text + 1};
    level->text[0] = 0;
    put(&rewrite, "{'params': {'patch': <<6|14>>, 'wave': <<23|41>>, 'reach': <<5|9>>},");
    if (!strstr(plain.text, "'shapes'"))
        put(&rewrite, "'shapes': {%s},", added_shape);
    while (*rewrite.rest)
        if (pass(&rewrite, "'shapes': {")) {
            put(&rewrite, "%s,", added_shape);
        } else if (pass(&rewrite, "'entities': {")) {
            put(&rewrite, "%s", added_entities);
        } else if (pass(&rewrite, "'rules': {")) {
            put(&rewrite, "%s", added_rules);
            rewrite.is_in_rules = true;
        } else if (!vary_field(&rewrite)) {
            put(&rewrite, "%c", *rewrite.rest++);
        }
}

/* Rulesets from text, and plain geometry to judge shapes by. It shares no code with the library's. */
#ifndef STREW_TESTS_SHAPE_FIXTURE_H
#define STREW_TESTS_SHAPE_FIXTURE_H

#include "lib/plan/plan.h"
#include "tests/arena_fixture.h"

#define PI 3.14159265358979323846

/* Text is written with ' for ". */
static inline char *with_quotes(const char *text) {
    char *copy = strewi_copy(arena, text, strlen(text));
    for (char *at = copy; (at = strchr(at, '\'')) != NULL;)
        *at = '"';
    return copy;
}

/* Its paths start at the scratch folder. NULL after an error. */
static inline const Ruleset *try_ruleset(const char *fields) {
    const char *text = with_quotes(strewi_format(arena, "{'strew': 1, %s}", fields));
    strewi_diagnostics_clear(&diagnostics);
    DocumentRequest request = {.path = STREW_SCRATCH_FOLDER "/shapes.jsonc", .text = text, .size = strlen(text)};
    return strewi_ruleset_load(arena, &diagnostics, &request, strewi_layout_types);
}

static inline const char *first_message(void) {
    return diagnostics.count ? diagnostics.items[0].text : "(no message)";
}

static inline const Ruleset *load_ruleset(const char *fields) {
    const Ruleset *ruleset = try_ruleset(fields);
    if (!ruleset)
        print_error("%s", first_message());
    assert_non_null(ruleset);
    return ruleset;
}

static inline double draw_between(uint64_t *state, double min, double max) {
    return min + (max - min) * unit_of(hash_mix(*state += 0x9e3779b97f4a7c15U));
}

static inline Vec2 draw_spot(uint64_t *state, Bounds region) {
    double x = draw_between(state, region.min.x, region.max.x);
    return (Vec2){x, draw_between(state, region.min.z, region.max.z)};
}

/* How often an outline goes round a spot. */
static inline int winding(const Vec2 *points, int count, Vec2 spot) {
    double angle = 0;
    for (int i = 0; i < count; i++) {
        Vec2 a = {points[i].x - spot.x, points[i].z - spot.z};
        Vec2 b = {points[(i + 1) % count].x - spot.x, points[(i + 1) % count].z - spot.z};
        angle += atan2(a.x * b.z - a.z * b.x, a.x * b.x + a.z * b.z);
    }
    return (int)lround(angle / (2 * PI));
}

static inline double distance_to_line(Vec2 a, Vec2 b, Vec2 spot) {
    double x = b.x - a.x, z = b.z - a.z;
    double t = fmin(fmax(((spot.x - a.x) * x + (spot.z - a.z) * z) / (x * x + z * z), 0), 1);
    return hypot(a.x + t * x - spot.x, a.z + t * z - spot.z);
}

static inline double distance_to_outlines(const Shape *shape, Vec2 spot) {
    double min = INFINITY;
    for (const Outline *line = shape->outlines.items; line < shape->outlines.items + shape->outlines.count; line++)
        for (int i = 0; i < line->count - !line->closed; i++)
            min = fmin(min, distance_to_line(line->points[i], line->points[(i + 1) % line->count], spot));
    return min;
}

#endif

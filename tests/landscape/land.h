/* Random terrains and lines as text, and plain ways to measure the ground along a path. */
#ifndef STREW_TESTS_LANDSCAPE_LAND_H
#define STREW_TESTS_LANDSCAPE_LAND_H

#include "tests/shape_fixture.h"

static inline int seed_count(int usual) {
    const char *asked = getenv("STREW_SEEDS");
    return asked ? (int)strtol(asked, NULL, 10) : usual;
}

static inline const Shape *shape_named(const Ruleset *ruleset, const char *name) {
    const int index = strewi_namespace_find(&ruleset->shape_namespace, name);
    assert_true(index >= 0);
    return &ruleset->shapes[index];
}

/* It covers 0 to 300 both ways, and a third of them go on without end. */
static inline const char *random_land(uint64_t *state, double *step) {
    const double size = draw_between(state, 60, 200), height = size * draw_between(state, 0.05, 0.25);
    const int seed = (int)draw_between(state, 0, 1e6);
    *step = 0.5 * (int)draw_between(state, 2, 6);
    return strewi_format(
        arena, "'land': {'terrain': 'noise', 'noise': {'size': %g, 'seed': %d}, 'height': %g, 'resolution': %g%s}",
        size, seed, height, *step, seed % 3 ? ", 'bounds': [[0, 0], [300, 300]]" : "");
}

static inline double height_at(const Shape *terrain, Vec2 spot) {
    return strewi_terrain_height(terrain, spot, NULL);
}

typedef struct {
    Vec2 spot, heading;
} Pace;
typedef ARRAY(Pace) Paces;

/* Spots that are so far apart along a line. */
static inline Paces pace_out(const Outline *line, double stride) {
    Paces paces = {0};
    double ahead = 0;
    for (int i = 0; i < line->count - !line->closed; i++) {
        const Vec2 a = line->points[i], b = line->points[(i + 1) % line->count];
        const double length = hypot(b.x - a.x, b.z - a.z);
        const Vec2 heading = {(b.x - a.x) / length, (b.z - a.z) / length};
        while (ahead < length) {
            PUSH(arena, paces, (Pace){{a.x + heading.x * ahead, a.z + heading.z * ahead}, heading});
            ahead += stride;
        }
        ahead -= length;
    }
    return paces;
}

static inline Vec2 pace_aside(Pace pace, double right) {
    return (Vec2){pace.spot.x - pace.heading.z * right, pace.spot.z + pace.heading.x * right};
}

/* In degrees, over every two metres of the middle. */
static inline double steepest_grade(const Shape *terrain, const Shape *path) {
    double steepest = 0;
    for (int line = 0; line < path->outlines.count; line++) {
        const Paces paces = pace_out(&path->outlines.items[line], 0.5);
        for (int i = 4; i < paces.count; i++)
            steepest = fmax(
                steepest, fabs(height_at(terrain, paces.items[i].spot) - height_at(terrain, paces.items[i - 4].spot)));
    }
    return atan(steepest / 2) * 180 / PI;
}

/* The most that either edge is above or below the middle. */
static inline double greatest_tilt(const Shape *terrain, const Shape *path) {
    double greatest = 0;
    for (int line = 0; line < path->outlines.count; line++) {
        const Paces paces = pace_out(&path->outlines.items[line], 0.7);
        for (int i = 0; i < 2 * paces.count; i++)
            greatest =
                fmax(greatest, fabs(height_at(terrain, pace_aside(paces.items[i / 2], (i % 2 - 0.5) * path->width)) -
                                    height_at(terrain, paces.items[i / 2].spot)));
    }
    return greatest;
}

static inline bool is_within(const Shape *polygon, Vec2 spot) {
    int turns = 0;
    for (int i = 0; i < polygon->outlines.count; i++)
        turns += winding(polygon->outlines.items[i].points, polygon->outlines.items[i].count, spot);
    return turns % 2;
}

static inline const char *error_in(const char *shapes) {
    assert_null(try_ruleset(strewi_format(arena, "'shapes': {%s}", shapes)));
    return first_message();
}

static inline const Ruleset *load_shapes(const char *first, const char *second) {
    return load_ruleset(strewi_format(arena, "'shapes': {%s, %s}", first, second));
}

#endif

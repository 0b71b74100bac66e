/* The heights that earthworks are to have, before any ground is moved. */
#ifndef STREW_GEOMETRY_LANDSCAPE_GRADING_H
#define STREW_GEOMETRY_LANDSCAPE_GRADING_H

#include "geometry/landscape/earthworks.h"

/* A spot on the middle of a path. The profile is straight from each to the next. */
typedef struct {
    Vec2 spot;
    double along; /* from the start of its line */
    double height;
    int line;
} Station;

typedef struct {
    const Earthwork *work;
    int first, count; /* its stations. Those of a closed line end where they began */
    bool closed;
    double half;  /* of its width */
    double reach; /* from its middle to the farthest sample that may have to be level */
} GradedLine;

/* A piece of a polygon. */
typedef struct {
    double height, area;
    int depth; /* how many other pads it lies within */
    bool is_known;
} Pad;

/* Start with the first four. */
typedef struct {
    Arena *arena;
    const Shape *terrain;
    const Earthwork *works;
    int work_count;
    ARRAY(GradedLine) lines;
    ARRAY(Station) stations;
    BoxTree tree; /* of the stations */
    Pad **pads;   /* by earthwork and outer outline */
} Grading;

static inline double terrain_diagonal(const Terrain *terrain) {
    return vec2_distance((Vec2){0, 0}, terrain->step);
}

/* The most that a profile rises in a metre. The terrain's triangles only come near it, so it keeps a little in hand. */
static inline double slope_of_grade(double degrees) {
    double sine, cosine;
    sine_and_cosine(degrees, &sine, &cosine);
    return 0.95 * sine / cosine;
}

/* Inside a turn the edge of a path is shorter than its middle, by so much on either side of the corner. */
static inline double landing_length(double reach, Vec2 in, Vec2 out) {
    const double cosine = vec2_dot(in, out);
    return reach * min_of(sqrt(max_of(1 - cosine, 0) / max_of(1 + cosine, 1e-9)), 2);
}

/* Finds the lines and their stations. Returns an earthwork that is too long, or -1. */
int strewi_profiles_find(Grading *grading);
/* Then the pads. */
void strewi_pads_find(Grading *grading);

#endif

/* An elevation is all the pieces of one run, in every storey, as measured along it. Runs of the same length, stack and
 * corners share one, so laying a run is only stamping that. */
#ifndef STREW_LIB_SOURCES_WALLS_ELEVATION_H
#define STREW_LIB_SOURCES_WALLS_ELEVATION_H

#include "geometry/plane.h"
#include "lib/sources/walls/runs.h"

typedef struct {
    double middle, bottom; /* from the run's left end, and from its foot */
    Pick pick;
    Slot slot;
    uint64_t detail; /* its bay and storey, as in a PackedAddress */
    int side;        /* of a run of the grid */
    uint8_t flags;   /* as Site.flags, if the run's left end is in an inner corner */
    uint8_t ends;    /* 1 if it is at the left end, and 2 if at the right */
    int16_t band;
    int bays;
    double from, width;
} Station;

/* The pieces of one storey. */
typedef struct {
    int storey; /* or ANY_INDEX without a stack */
    int first, count;
    double bottom, height;
    double offset; /* where its fit starts on the run */
    const Fit *fit;
    bool is_aloft; /* it is too high up to step into */
} Band;

typedef struct {
    Station *stations;
    Band *bands;
    int count, band_count, storeys;
    int fell_back;        /* as in a Tally */
    bool fills_its_slots; /* whichever variants are drawn */
    bool has_holes;       /* whole pieces leave part of it open, which fails the cook */
} Elevation;

/* One end of a run. */
typedef struct {
    uint8_t topology;
    bool has_corner; /* only known for a stack whose caps trim it */
    double trim;     /* by the cap of another rule */
    Site corner;
} RunEnd;

/* All that decides an elevation, beside the stage. */
typedef struct {
    int sides; /* 0 off the grid */
    double length;
    const Stack *stack; /* or NULL */
    double hidden;      /* how high the building in front of it is, or -1 if there is none */
    const RunEnd *ends; /* or NULL if nothing trims it */
    bool is_free_end;   /* of a building; only known for a stack */
    const Site *run;    /* with its `run`, if its variants take their own widths; otherwise NULL */
} RunShape;

const Elevation *strewi_elevation_make(Window *window, const Stage *stage, const RunShape *shape, uint64_t id);

static inline const Elevation *elevation_of(Window *window, const Stage *stage, const RunShape *shape) {
    uint64_t id = (uint64_t)(stage->index + 1) * 0x9e3779b97f4a7c15U +
                  (shape->sides ? (uint64_t)shape->sides : hash_number(0, shape->length));
    if (shape->stack)
        id = hash_number(id + shape->stack->id, shape->hidden) + shape->is_free_end;
    if (shape->run)
        id = hash_join(id, shape->run->run);
    for (int i = 0; shape->ends && i < 2; i++) {
        const Site *corner = &shape->ends[i].corner;
        id = hash_number(id, shape->ends[i].trim);
        if (shape->ends[i].has_corner)
            id = hash_pair(hash_number(hash_number(id, corner->height), corner->angle), corner->topology,
                           corner->mask << 8 | corner->flags);
    }
    const Elevation *known = pattern_recall(window, id = hash_mix(id));
    return known ? known : strewi_elevation_make(window, stage, shape, id);
}

/* Sets the two ends of a station on a line, and returns its anchor. */
static inline Vec2 station_anchor(const WallLine *line, const Station *station, Vec2 *left, Vec2 *right) {
    *left = strewi_polyline_at(&line->path, station->from);
    *right = strewi_polyline_at(&line->path, station->from + station->width);
    return (Vec2){(left->x + right->x) / 2, (left->z + right->z) / 2};
}

static inline SpineSpan station_span(const WallLine *line, const Station *station) {
    return (SpineSpan){line->spine, station->from,
                       min_of(station->from + station->width, polyline_length(&line->path))};
}

/* lines.c */

/* The foot of the wall under a station. */
typedef struct {
    Point left, right;
    double ground, fall; /* its height in the middle, and how much lower it is on the right than on the left */
} Chord;

Chord strewi_station_chord(const Stage *stage, const WallLine *line, const Station *station);

/* Gives a site, which has the height and the stretch of its storey, one station's frame, slot and address. */
void strewi_station_stand(const Scope *scope, const Stage *stage, const WallLine *line, const Elevation *elevation,
                          int index, Site *site);

/* footings.c: whether the agent, on the stage's terrain, could step into a station of this height. */
bool strewi_station_meets_ground(const Scope *scope, const Stage *stage, const WallLine *line, const Station *station,
                                 double height);

#endif

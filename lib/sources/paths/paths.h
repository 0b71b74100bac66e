/* What the files of the source of paths share. A `hand` is 1 on the right, -1 on the left and 0 in the middle. */
#ifndef STREW_LIB_SOURCES_PATHS_PATHS_H
#define STREW_LIB_SOURCES_PATHS_PATHS_H

#include "geometry/plane.h"
#include "geometry/polyline.h"
#include "lib/sources/patterns.h"
#include "lib/sources/sources.h"

/* Metres either way from a spot that its heading is taken over. */
#define HEADING_REACH 0.05

typedef struct {
    Scope *scope;
    const Stage *stage;
    Points *points;
    bool needs_cell;
    Polyline middle;
    bool is_closed;
    Address address;
    double width;      /* of this line */
    double offset;     /* from the middle to the sites */
    SpineSpans *spans; /* the stage's */
} Roadway;

static inline uint64_t path_run(const Roadway *roadway, int hand) {
    return hash_join(site_id(roadway->scope, roadway->address, SITE_PATH), (uint64_t)(hand > 0));
}

/* From a spot to the nearest middle of a line, were that moved to make the line as wide as this one. */
static inline double roadway_distance(const Roadway *roadway, Vec2 spot, double limit) {
    return strewi_shape_line_distance(roadway->stage->shape, roadway->width, spot, limit);
}

/* A part of a frontage that has no pieces, by its distances along the middle. */
typedef struct {
    double from, to;
    Vec2 joint;
    bool is_joined; /* it is no opening: the pieces before and after it meet at `joint` */
} Break;
typedef ARRAY(Break) Breaks;

/* The point `right` metres to the side of a line, and the line's heading there. */
Vec2 strewi_path_beside(const Polyline *line, double distance, double right, Vec2 *heading);

Site *strewi_path_add_site(const Roadway *roadway, int bay, int hand, Vec2 spot, Vec2 heading, Pick pick);

/* The middle of a layout's street between the pieces at its junctions, whose arms are `arm` metres long. It leaves each
 * arm head on. It has no points if the pieces leave no room. */
Polyline strewi_street_between_arms(const Scope *scope, const Outline *street, double width, double arm);

/* Packs a stretch of the frontage with pieces at their true widths, and counts them in `bay`. */
void strewi_path_add_plots(const Roadway *roadway, int hand, double from, double to, int *bay);

/* The same between two breaks, with pieces that meet. */
void strewi_path_add_slots(const Roadway *roadway, int hand, Break before, Break after, int *bay);

/* The pattern of a stretch that starts with a bay, along a length in micrometres. Sets `variants` as
 * strewi_pattern_fit_variants does, or to NULL. */
Fit strewi_path_fit(const Roadway *roadway, int hand, int64_t length, int bay, const int **variants);

/* Lays a whole frontage with bent pieces. */
void strewi_path_add_bent(const Roadway *roadway, int hand, const Breaks *breaks, int *bay);

/* As SiteSource.span. */
SpineSpan strewi_path_span(Window *window, const Stage *stage, const Site *site);

/* The breaks of a frontage whose pieces meet, in order: its `openings`, but with joints in place of those that are only
 * there because the line bends. */
Breaks strewi_path_close_bends(const Roadway *roadway, int hand, Arena *arena, Breaks openings);

#endif

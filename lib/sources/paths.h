/* What the files of the source of paths share. A `hand` is 1 on the right, -1 on the left and 0 in the middle. */
#ifndef STREW_LIB_SOURCES_PATHS_H
#define STREW_LIB_SOURCES_PATHS_H

#include "geometry/plane.h"
#include "geometry/polyline.h"
#include "lib/sources/patterns.h"
#include "lib/sources/sources.h"

typedef struct {
    Scope *scope;
    const Stage *stage;
    Points *points;
    bool needs_cell;
    Polyline middle;
    Address address;
    double offset; /* from the middle to the sites */
} Roadway;

/* The point `right` metres to the side of a line, and the line's heading there. */
Vec2 strewi_path_beside(const Polyline *line, double distance, double right, Vec2 *heading);

Site *strewi_path_add_site(const Roadway *roadway, int bay, int hand, Vec2 spot, Vec2 heading, Pick pick);

/* Packs a stretch of the frontage with pieces at their true widths, and counts them in `bay`. */
void strewi_path_add_plots(const Roadway *roadway, int hand, double from, double to, int *bay);

#endif

/* Where along a wall a piece can stand. */
#ifndef STREW_LIB_CLEARANCE_FURNITURE_BERTHS_H
#define STREW_LIB_CLEARANCE_FURNITURE_BERTHS_H

#include "lib/clearance/furniture/frontage.h"

typedef enum {
    SLIDE_LEAST,  /* to the nearest place where it fits, and across a gap that is too narrow to be of use */
    SLIDE_FLUSH,  /* up to the nearer thing beside it */
    SLIDE_IN_ROW, /* to a whole number of its widths from that */
    SLIDE_CORNER  /* up to the wall at the nearer end, or nowhere */
} Slide;

/* A piece that looks for its place, in the axes of a site on the line of a wall. */
typedef struct {
    Frontage frontage;
    Extent piece;     /* where it would be; `out` counts from the wall's face if it `touches`, and else from its line */
    Extent clearing;  /* likewise; `out` is empty if it has none */
    Range wall;       /* the ends of the wall */
    double max_slide; /* either way */
    Slide slide;
    bool touches;
    bool hangs;      /* it keeps off windows, and whatever else has been set into the wall */
    bool needs_wall; /* otherwise the line stands in where there is none */
    bool minds_structure_only;
    int landing_cell; /* it leaves room before the doorways of the room of this cell; or -1 */
} Berth;

/* Sets how far the piece must move along the wall and out from it. Returns false if it fits nowhere. */
bool strewi_berth_find(Window *window, const Stage *stage, const Berth *berth, Vec2 *move);

/* The longest stretch of the whole wall that is free for the piece's depth and height. */
double strewi_berth_longest(Window *window, const Stage *stage, const Berth *berth);

/* The stretches of the whole wall that are free for a piece of no width, and at least `shortest`; they last until the
 * next search. Sets `face` to how far out the wall's face is. */
const Range *strewi_berth_stretches(Window *window, const Stage *stage, const Berth *berth, double shortest, int *count,
                                    double *face);

#endif

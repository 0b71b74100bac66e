/* Running stages on windows: the one pipeline that every placement goes through. */
#ifndef STREW_LIB_COOK_WINDOWS_H
#define STREW_LIB_COOK_WINDOWS_H

#include "lib/cook/cook.h"

/* A window has at least so many sites, and is so many of its halos across. Its size is a power of two. */
enum { MIN_SITES = 4096, MIN_HALOS = 4 };

/* Which stages are wanted from a window, and who gets their points. Those may lie outside the window. */
typedef struct {
    const int *stages; /* in order */
    int count;
    bool as_obstacles;                            /* only as far up as they can be in the way */
    bool sites_only;                              /* stop once the sites are selected */
    void (*visit)(void *context, Points *points); /* may be NULL */
    void *context;
    /* May be NULL. Gets the winners of each wanted stage before the edit operation, with those of the halo. */
    void (*visit_unedited)(void *context, Points *points);
    bool is_one_window; /* for a sweep: each region is cooked whole */
    Tally *tally;       /* for a sweep: gets what the last stage dropped; may be NULL */
    Fate *fates;        /* for a sweep: learns what became of the edits; may be NULL */
} Wanted;

/* Makes the wanted stages, and all that they need, the window's. */
void strewi_window_involve(Window *window, const Wanted *wanted);

/* Each of these takes a window that has those stages. */

/* Holds the anchor of every site that cooking these bounds would look at. */
Bounds strewi_window_reach(Window *window, Bounds bounds, const Wanted *wanted);

void strewi_window_cook(Window *window, Bounds bounds, const Wanted *wanted);

/* The size of window that suits them. */
double strewi_window_size(const Window *window, const Wanted *wanted);

/* About how many sites of a linked stage one window may have to hold, for how far they affect one another. */
double strewi_sites_at_once(const Stage *stage);

/* Squares of one size, with a corner at the origin. */
typedef struct {
    double size;
    int64_t first_x, first_z, width, depth;
} Lattice;

/* Those that touch `bounds`, which must be finite. */
Lattice strewi_lattice_over(Bounds bounds, double size);

static inline Bounds lattice_square(const Lattice *lattice, int64_t index) {
    int64_t row = index / lattice->width;
    double x = (double)(lattice->first_x + index % lattice->width), z = (double)(lattice->first_z + row);
    return (Bounds){{x * lattice->size, z * lattice->size}, {(x + 1) * lattice->size, (z + 1) * lattice->size}};
}

/* sweep.c: each cooks on the cook's own window, and returns false after an error. */

/* The wanted stages, over finite regions that may be many and far apart. A row may come more than once. */
bool strewi_sweep(Cook *cook, const Bounds *regions, int count, Wanted wanted);

/* One stage alone over `bounds`, as it is now. */
bool strewi_stage_sweep(Cook *cook, Stage *stage, Bounds bounds, Wanted wanted);

/* The wanted stages wherever they have pins. */
bool strewi_pins_sweep(Cook *cook, Wanted wanted);

#endif

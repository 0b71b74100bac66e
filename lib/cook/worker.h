/* One thread's state while it cooks windows. A window's placements are a pure function of the cook and the region. */
#ifndef STREW_LIB_COOK_WORKER_H
#define STREW_LIB_COOK_WORKER_H

#include "grammar/fit.h"
#include "lib/cook/claim.h"
#include "lib/cook/stage.h"
#include "lib/scatter/spaced.h"

/* What happened to a watched row. */
typedef struct {
    int stage;
    int step; /* that dropped it, or STEP_COUNT if it was placed */
    int rival;
    uint64_t key;
    Site site;
    Pick pick;
    Pose pose;
    Draws draws;
    uint64_t rank, variant_bits;
    float data[MOST_DATA_NAMES];
} Sighting;

/* Follows one key, the sites at one address, or the placements of a region through the real steps. */
typedef struct Watch {
    bool by_key;
    uint64_t key;
    Address address;
    const RegionName *region; /* or NULL */
    ARRAY(Sighting) sightings;
} Watch;

typedef struct Worker {
    Arena *arena;
    const Cook *cook;
    Region window;
    Rows rows, spare;
    Rows *kept;            /* for each stage that feeds another: its placements in this window and its halo */
    Region *regions;       /* for each stage: where this window needs it */
    Region *whole_regions; /* where more of it is needed than its obstacles */
    Region *surroundings;  /* and where it is cooked for that */
    Tally *tallies;        /* for each stage; only sites in the window count */
    int *fates;            /* for each edit: 0, or one more than the last step that its row reached */
    Watch *watch;          /* or NULL */
    const char *failure;   /* the first error, or NULL */
    Place failure_place;

    /* Scratch that the steps reuse. */
    Table layers, fit_indices, seen;
    ARRAY(Fit) fits;
    Claims obstacles, nearby;
    int obstacle_stages; /* those before this one are among the obstacles */
    ARRAY(struct Contender) contenders;
    Integers numbers;
    SpacedField spaced;
    struct Ways *ways;
} Worker;

Worker *strewi_worker_create(Arena *arena, const Cook *cook);

/* Notes an error that a window has found. The steps go on, and whoever asked for the window reports it. */
#define WORKER_FAIL(worker, place, ...)                                                                                \
    ((worker)->failure                                                                                                 \
         ? (void)0                                                                                                     \
         : (void)((worker)->failure_place = (place), (worker)->failure = strewi_format((worker)->arena, __VA_ARGS__)))

/* A site's address, or where a scattered point is. */
const char *strewi_site_name(Arena *arena, const Ruleset *ruleset, const Site *site);

static inline const char *site_name(const Worker *worker, const Site *site) {
    return strewi_site_name(worker->arena, worker->cook->ruleset, site);
}

/* Which stages are wanted from a window, and who gets their rows. Rows may lie outside the window. */
typedef struct {
    const int *stages; /* in order */
    int count;
    bool sites_only;                                                    /* stop once the sites are selected */
    void (*visit)(void *context, const Stage *stage, const Rows *rows); /* may be NULL for one stage */
    void *context;
    Tally *tally; /* for a sweep: gets what the stage dropped; may be NULL */
} Wanted;

void strewi_window_cook(Worker *worker, Region window, const Wanted *wanted);

/* Squares on a lattice through the origin. */
typedef struct {
    double size;
    int64_t first_x, first_z, width, depth;
} Windows;

/* The size of window that suits these stages and all that they need. */
double strewi_window_size(const Cook *cook, const int *stages, int count);
/* Those that touch `bounds`, which must be finite. */
Windows strewi_windows(Region bounds, double size);

static inline Region windows_at(const Windows *windows, int64_t index) {
    int64_t row = index / windows->width;
    double x = (double)(windows->first_x + index % windows->width), z = (double)(windows->first_z + row);
    return (Region){{x * windows->size, z * windows->size}, {(x + 1) * windows->size, (z + 1) * windows->size}};
}

/* Cooks one stage alone, window by window over `bounds`, on the cook's own worker. Returns false after an error. */
bool strewi_stage_sweep(Cook *cook, const Stage *stage, Region bounds, Wanted wanted);

/* Cooks every stage over `bounds` on the cook's own worker, with `cook->watch` on. Returns false after an error. */
bool strewi_watch_sweep(Cook *cook, Region bounds);

/* Removes the rows that `keep` does not mark, and counts them against the step. */
void strewi_rows_narrow(Worker *worker, const Stage *stage, Rows *rows, int step);
/* Whether a written address means a site's. What is not written matches anything. */
bool strewi_address_names(Address written, Address address, int bays);
/* Notes a row if the worker's watch, which must be set, is on it. */
void strewi_watch_row(Worker *worker, const Stage *stage, const Rows *rows, int row, int step);
/* Why a step took a site out, as in `it does not pass "zone" in "where"`. */
const char *strewi_step_reason(Arena *arena, const Cook *cook, const Stage *stage, int step, int rival);

#endif

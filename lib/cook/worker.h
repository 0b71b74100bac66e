/* One thread's state while it cooks windows. A window's placements are a pure function of the cook and the region. */
#ifndef STREW_LIB_COOK_WORKER_H
#define STREW_LIB_COOK_WORKER_H

#include "geometry/poisson.h"
#include "grammar/fit.h"
#include "lib/cook/claim.h"
#include "lib/cook/stage.h"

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
    uint64_t whole; /* the key of a part's composite, or else its own */
    uint64_t wall;  /* the key of the piece whose face it is on, or 0 */
    float data[MOST_DATA_NAMES];
} Sighting;

/* Follows one key, the sites at one address, or all sites through the real steps. */
typedef struct Watch {
    enum { WATCH_ADDRESS, WATCH_KEY, WATCH_ALL } kind;
    uint64_t key;
    Address address;
    bool only_placed; /* it sees no zones, and of the rows that are dropped only pins */
    bool stops;       /* the cook, at its first sighting */
    ARRAY(Sighting) sightings;
} Watch;

typedef struct Worker {
    Arena *arena;
    const Cook *cook;
    Region window;
    Rows rows, spare;
    Rows pins;             /* of the stage that is being cooked, until they join its rows */
    Rows *kept;            /* for each stage that feeds another: its placements in this window and its halo */
    Region *regions;       /* for each stage: where this window needs it */
    Region *whole_regions; /* where more of it is needed than its obstacles */
    Region *surroundings;  /* and where it is cooked for that */
    Tally *tallies;        /* for each stage; only sites in the window count */
    Fate *fates;           /* for each edit */
    Watch *watch;          /* or NULL */
    const char *failure;   /* the first error, or NULL */
    Place failure_place;

    /* Scratch that the steps reuse. */
    Table layers, fit_indices, seen, pin_rows;
    Rows pinned_sites;
    ARRAY(Fit) fits;
    Claims obstacles, nearby;
    int obstacle_stages; /* those before this one are among the obstacles */
    ARRAY(struct Contender) contenders;
    Integers numbers;
    SpacedField spaced;
    struct Ways *ways;
} Worker;

/* `watch` may be NULL. */
Worker *strewi_worker_create(Arena *arena, const Cook *cook, Watch *watch);

/* Notes an error that a window has found. The steps go on, and whoever asked for the window reports it. */
#define WORKER_FAIL(worker, place, ...)                                                                                \
    ((worker)->failure                                                                                                 \
         ? (void)0                                                                                                     \
         : (void)((worker)->failure_place = (place), (worker)->failure = strewi_format((worker)->arena, __VA_ARGS__)))

/* A site's address, or where a scattered point is. */
const char *strewi_site_name(Arena *arena, const Ruleset *ruleset, const Site *site);

/* As in "level.jsonc:12", or "". */
const char *strewi_place_text(Arena *arena, Place place);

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
    /* May be NULL. Gets the winners of each wanted stage before the edit operation, with those of the halo. */
    void (*visit_unedited)(void *context, const Stage *stage, const Rows *rows);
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

/* The same for the wanted stages, which are of one family, over finite regions that may be many and far apart. A row
 * may come more than once. */
bool strewi_sweep(Cook *cook, const Region *regions, int count, Wanted wanted);

/* Removes the rows that `keep` does not mark, and counts them against the step. */
void strewi_rows_narrow(Worker *worker, const Stage *stage, Rows *rows, int step);
/* Whether a written address means a site's. What is not written matches anything. */
bool strewi_address_names(Address written, Address address, int bays);
/* Whether the worker's watch, which must be set, is on a row that has got to this step. */
bool strewi_watch_sees(const Worker *worker, const Stage *stage, const Rows *rows, int row, int step);
/* Notes a row if the worker's watch, which must be set, is on it. */
void strewi_watch_row(Worker *worker, const Stage *stage, const Rows *rows, int row, int step);
/* Why a step took a site out, as in `it does not pass "zone" in "where"`. `rival` is -1, or else the stage that has its
 * layer or its space, the region that is frozen, the edit whose pin it gave way to, or the Objection. */
const char *strewi_step_reason(Arena *arena, const Cook *cook, const Stage *stage, int step, int rival);

#endif

/* Following rows through the real operations. */
#ifndef STREW_LIB_COOK_WATCH_H
#define STREW_LIB_COOK_WATCH_H

#include "lib/cook/cook.h"
#include "lib/cook/reasons/reasons.h"

/* What happened to a watched row. */
typedef struct {
    int stage;
    int step; /* that dropped it, or STEP_COUNT if it was placed */
    int rival;
    uint64_t key;
    Site site;
    Pick pick;
    Transform transform;
    Draws draws;
    uint64_t rank, variant_bits;
    uint64_t whole;   /* the key of a part's composite, or else its own */
    uint64_t wall;    /* the key of the piece whose face or mesh it is on, or 0 */
    Vec2 host_anchor; /* of that piece */
    uint32_t drawn;   /* as that column */
    float data[MAX_DATA_NAMES];
    const char *reason; /* that it was dropped, with its figures; or NULL */
} Sighting;

/* A formula that was worked out for a watched row. */
typedef struct {
    int stage;
    uint64_t key;
    const Formula *formula;
    double value;
    const char *text;
} Trace;

/* Follows one key, the sites at one address, or all sites. */
typedef struct Watch {
    enum { WATCH_ADDRESS, WATCH_KEY, WATCH_ALL } kind;
    uint64_t key;
    Address address;
    bool only_placed; /* it sees no zones, and of the rows that are dropped only pins */
    bool stops;       /* the cook, at its first sighting */
    Arena *arena;     /* of the sightings; NULL for that of the window */
    ARRAY(Sighting) sightings;
    ARRAY(Trace) traces; /* none for all sites */
} Watch;

/* Notes the watched ones among the rows that a step drops, or with STEP_COUNT among all. `context` is the Watch. */
void strewi_watch_points(void *context, Points *points, int step);

void strewi_watch_formula(void *context, const Rows *rows, const CompiledFormula *compiled);

/* Adds copies of what another watch has seen. */
void strewi_watch_join(Arena *arena, Watch *watch, const Watch *other);

/* `watch` may be NULL. */
static inline Observer watch_observer(Watch *watch) {
    return (Observer){watch ? strewi_watch_points : NULL, watch,
                      watch && watch->kind != WATCH_ALL ? strewi_watch_formula : NULL};
}

/* Whether a written address means a site's. What is not written matches anything. */
bool strewi_address_names(Address written, Address address, int bays);

/* Cooks the stage again with a watch on, and returns the last row that it saw dropped, or says why; NULL if none was.
 */
const Sighting *strewi_watch_drop(Cook *cook, Stage *stage, Bounds region, Watch watch);
const char *strewi_watch_reason(Cook *cook, Stage *stage, Bounds region, Watch watch);

/* The step that took out the last of the sites in a tally, or -1. */
int strewi_last_step(const Tally *tally);

#endif

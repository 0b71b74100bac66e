/* A square of ground while one thread cooks it: all that a source or an operation sees, beside the scope. Its
 * placements are a pure function of the scope and the bounds. */
#ifndef STREW_LIB_POINTS_WINDOW_H
#define STREW_LIB_POINTS_WINDOW_H

#include "lib/points/rows.h"

/* Why two rows of one stage cannot both stay. */
typedef enum { CONFLICT_OVERLAP, CONFLICT_CELLS, CONFLICT_SPACING, CONFLICT_CLEARING } Conflict;

/* Why a piece does not rest on a surface. */
typedef enum { REST_SOUND, REST_STEEP, REST_CRAMPED, REST_UNSUPPORTED } RestFault;

/* A few steps have several kinds of cause, which a dropped row has as its rival: a Refusal, a Conflict, a WayFault or a
 * RestFault. */
enum { STEPS_WITH_KINDS = 4, MAX_KINDS = 16 };

/* Its index among those steps, or -1. */
static inline int step_kinds(int step) {
    return step == STEP_MAP ? 0 : step == STEP_CROWD ? 1 : step == STEP_WAY ? 2 : step == STEP_REST ? 3 : -1;
}

static inline bool step_has_kinds(int step) {
    return step_kinds(step) >= 0;
}

/* What became of a stage's sites. */
typedef struct {
    int64_t dropped[STEP_COUNT];
    int64_t kinds[STEPS_WITH_KINDS][MAX_KINDS];
    int last_step;      /* plus one: the last that has dropped a site in a window, */
    Bounds last_window; /* and the first such window */
    int64_t placed;     /* sites that got an entity */
    int64_t fell_back;  /* runs too short for every pattern */
    int64_t rigid_lost; /* rigid pieces that had no space along a wall, */
    int rigid_entity;   /* and the last of the ruleset's entities among them */
} Tally;

static inline int64_t tally_count(const Tally *tally, int step, int kind) {
    return step_has_kinds(step) ? tally->kinds[step_kinds(step)][kind] : kind ? 0 : tally->dropped[step];
}

/* What became of an edit. All zeros if its site was never seen. */
typedef struct {
    int step; /* that dropped its row, or STEP_COUNT */
    int stage, rival;
    bool seen, is_replaced, is_on_deleted;
    bool is_astray;     /* its row is not where its address says */
    const char *reason; /* for that step, with its figures; or NULL */
} Fate;

/* Copies the reason, which is first in the arena of the window that found it. */
static inline Fate fate_kept(Arena *arena, Fate fate) {
    fate.reason = fate.reason ? strewi_format(arena, "%s", fate.reason) : NULL;
    return fate;
}

/* Both stages of a rule see a site, and the one that took it farther counts. */
static inline void fate_join(Fate *fate, Fate other) {
    if (other.seen && (!fate->seen || other.step > fate->step))
        *fate = other;
}

typedef struct {
    int edit;
    Fate fate;
} EditFate;

/* A stage's share of a window. */
typedef struct {
    Bounds needed;    /* where the window needs its placements */
    Bounds whole;     /* where it needs more of them than the obstacles */
    Bounds cooked;    /* where its sites are cooked for that */
    Points kept;      /* those placements, if it feeds another stage */
    bool is_dense;    /* `kept` has columns that are large enough to cook it in */
    bool is_deferred; /* it is only needed as an obstacle, and has not been cooked yet */
    bool is_involved; /* only while the involved stages are listed */
    Tally tally;      /* only sites in the window count */
} StageWindow;

/* Is told of the rows that a step is about to drop, which `keep` does not mark; and of those that a formula has been
 * worked out for. Either function may be NULL. */
typedef struct {
    void (*dropped)(void *context, Points *points, int step);
    void *context;
    void (*evaluated)(void *context, const Rows *rows, const CompiledFormula *compiled);
} Observer;

typedef struct Window {
    Arena *arena;
    const Scope *scope;
    Bounds bounds;                      /* it owns the sites whose anchors these hold */
    Integers involved;                  /* the stages that are cooked, in order */
    StageWindow *stages;                /* by the scope's */
    Points points;                      /* of the stage that is being cooked */
    Points pins;                        /* its pins, until they join those */
    Table layers;                       /* a layer of a site, to the stage that holds it */
    ARRAY(struct HostMesh) host_meshes; /* that touch the ground of a stage on surfaces, while that is cooked */
    ARRAY(EditFate) fates;
    void (*cook_deferred)(struct Window *window, int stage);
    void (*measure)(const Rows *rows, const Input *input, double *values);   /* to the placements of a rule */
    const char *(*explain)(Arena *arena, Points *points, int row, int step); /* for a Fate; may be NULL */
    Observer observer;                                                       /* all zeros for none */
    bool keeps_draws;                                                        /* for the observer */
    const char *failure;                                                     /* the first error, or NULL */
    Location failure_location;
    const Stage *failed_stage; /* that it was in, or NULL */
    bool goes_on;              /* only that is noted, and all is cooked as if there were no error */

    /* Scratch that is reused. */
    struct Window *helper; /* for deferred stages */
    Points spare, pinned_sites;
    Table seen, pin_rows;
    Integers numbers;
    Buckets host_buckets;
    CurveScratch curves;
    struct Obstacles *obstacles;
    struct Ways *ways;
    struct Claims *neighbours;
    struct PlacementTrees *placement_trees;
    struct Stretches *stretches;
    struct Crowd *crowd;
    struct PatternCache *patterns;
    struct SpacedField *spaced;
    struct WindowMeshes *meshes;
    struct Roofer *roofer;
} Window;

Window *strewi_window_create(Arena *arena, const Scope *scope);

/* Notes an error that a window has found. The operations go on, and whoever asked for the window reports it. */
#define WINDOW_FAIL(window, location, ...)                                                                             \
    (window_minds_failure(window) ? (void)((window)->failure_location = (location),                                    \
                                           (window)->failure = strewi_format((window)->arena, __VA_ARGS__))            \
                                  : (void)0)

static inline bool window_minds_failure(Window *window) {
    window->failed_stage = window->failed_stage ? window->failed_stage : window->points.stage;
    return !window->failure && !window->goes_on;
}

static inline const char *site_name(const Window *window, const Site *site) {
    return strewi_site_name(window->arena, window->scope->ruleset, site);
}

static inline StageWindow *points_share(const Points *points) {
    return &points->window->stages[points->stage->index];
}

/* Whether a pick may be a part, or be gone. */
static inline bool picks_may_be_flagged(const Points *points) {
    return points->scope->edit_index || points->scope->overrides.count || points->stage->rule->has_parts;
}

/* The placements that a row's host is among. */
static inline Points *window_hosts(const Window *window, int stage) {
    return &window->stages[stage].kept;
}

/* What a row that a step drops has lost to: the stage that has its layer or its space, the region that is frozen, the
 * edit whose pin it gave way to, the Objection, or the kind of cause. Otherwise -1. */
static inline int point_rival(const Points *points, int row, int step) {
    bool has_rivals =
        step == STEP_OBJECTION || step == STEP_LAYER || step == STEP_OVERLAP || step == STEP_FROZEN || step == STEP_PIN;
    return has_rivals || step_has_kinds(step) ? points->rivals[row] : -1;
}

/* Which of the step's kinds of cause it was; 0 if there is only one. */
static inline int point_cause(const Points *points, int row, int step) {
    return step_has_kinds(step) ? points->rivals[row] : 0;
}

/* The yaw within a frame that faces a spot. */
static inline double frame_yaw_towards(const Transform *frame, Vec2 spot) {
    const Vector way = vector((float)(spot.x - frame->position.x), 0, (float)(spot.z - frame->position.z));
    const Vector within = quaternion_rotate(quaternion_inverse(frame->rotation), way);
    return yaw_towards(within.x, within.z);
}

/* A measure in a message, to three decimals. */
#define FIGURE_TEXT(value) NUMBER_TEXT(floor((value)*1e3 + 0.5) / 1e3)

/* Removes the rows that `keep` does not mark, and counts them against the step. */
void strewi_points_narrow(Points *points, int step);

/* Notes what became of a row's edit, if the window owns the row. */
void strewi_fate_note(Points *points, int row, Fate fate);

/* The same for the edits among a stage's final rows. */
void strewi_fates_note_placed(Points *points);

/* Sets the rows of the pieces, in every storey, of the run that a piece is on. It reads their sites. */
void strewi_run_rows(const Points *pieces, int row, int *first, int *end);

void strewi_tally_add(Tally *sum, const Tally *tally);

#endif

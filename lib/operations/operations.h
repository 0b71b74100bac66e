/* What turns a stage's sites into placements. A new operation is a file here and a row in operations.c. */
#ifndef STREW_LIB_OPERATIONS_OPERATIONS_H
#define STREW_LIB_OPERATIONS_OPERATIONS_H

#include "lib/points/draws.h"
#include "lib/points/source.h"

typedef struct Operation {
    /* Whether a stage needs it. */
    bool (*applies)(const Scope *scope, const Stage *stage);
    /* It may narrow the points, and ask for further columns that only some rules need. */
    void (*run)(Points *points);
    unsigned reads;  /* these columns are made first */
    unsigned writes; /* likewise, and it changes them */
    /* May be NULL. How far from a row others of its stage can change what becomes of it. */
    double (*reach)(const Stage *stage);
} Operation;

/* Lists the operations that a stage needs as it is now, and sets its halo. */
void strewi_stage_compile(const Scope *scope, Stage *stage);

/* Runs the stage's operations of these phases, both included. */
void strewi_operations_run(Points *points, Phase first, Phase last);

extern const Operation strewi_find_pins, strewi_only_pins, strewi_filter, strewi_one_face_each, strewi_thin_sites,
    strewi_drop_bare, strewi_drop_buried, strewi_thin_pieces, strewi_thin_to_density, strewi_chance, strewi_demand,
    strewi_lay, strewi_pick, strewi_draw_constrained, strewi_draw_variants, strewi_suit_pins, strewi_drop_empty,
    strewi_turn_to_arms, strewi_inherit_deletion, strewi_favour_rerolled, strewi_match_pins, strewi_find_footprint,
    strewi_yield_layer, strewi_pose, strewi_furnish, strewi_prefer, strewi_favour, strewi_thin_furniture,
    strewi_fit_arms, strewi_fit_slot, strewi_material, strewi_data, strewi_keep_on_terrain, strewi_seal,
    strewi_check_ladders, strewi_keep_clear, strewi_thin_crowd, strewi_keep_ways, strewi_keep_room_ways,
    strewi_give_way, strewi_apply_edits, strewi_replace_faces, strewi_clip, strewi_clip_runs, strewi_thin_runs,
    strewi_hold_layer, strewi_add_parts, strewi_choose_pins, strewi_pose_pins, strewi_part_pins, strewi_seat,
    strewi_rest, strewi_line, strewi_back_up, strewi_try_runs_alone, strewi_drop_broken_runs, strewi_ride_hosts,
    strewi_ride_composites;

/* What operations share. */

static inline bool operation_always(const Scope *scope, const Stage *stage) {
    (void)scope;
    (void)stage;
    return true;
}

/* Defines the `applies` of an operation as a test of `scope`, `stage` and `rule`. */
#define APPLIES(name, ...)                                                                                             \
    static bool name(const Scope *scope, const Stage *stage) {                                                         \
        const Rule *rule = stage->rule;                                                                                \
        (void)scope;                                                                                                   \
        (void)rule;                                                                                                    \
        return (__VA_ARGS__);                                                                                          \
    }

/* Runs an operation outside a list. */
static inline void operation_run(const Operation *operation, Points *points) {
    points_need(points, operation->reads | operation->writes);
    operation->run(points);
}

/* choose.c: the quarter turns after which a pick's open sides agree best with its site's. */
uint8_t strewi_turns_to_fit(const Scope *scope, const Stage *stage, const Site *site, const Pick *pick);

/* choose.c: drops the rows that `keep` does not mark, which have nothing to show. Where the level cannot do without
 * one, it fails the window. */
void strewi_drop_unfilled(Points *points);

/* The data that the plan gives: it numbers its own doors and keys. */
static inline uint32_t planned_data(const Points *points) {
    int lock = points->scope->ruleset->lock_datum;
    return stage_has(points->stage, SITES_ARE_PLANNED) && lock >= 0 ? 1U << lock : 0;
}

static inline bool scale_vanishes(Vector scale) {
    return (scale.x == 0) | (scale.y == 0) | (scale.z == 0);
}

/* dress.c: draws the material and the data of one row, or takes what a pin has kept. `given` are the data names that
 * its entity's own must not replace. `pin` may be NULL. */
void strewi_row_dress(const Rows *row, const Variation *variation, uint32_t given, const Pin *pin);

/* line.c: as SiteSource.lay, where the sites are cooked. It marks in their `keep` the runs that had room. */
void strewi_runs_line(Points *sites, Points *pieces);

/* pose.c */

/* What a row that still has its site's frame draws of a rule's or a part's ranges. */
Draws strewi_row_draws(const Rows *row, const Variation *variation);

/* Both of those, for a pin or a part. */
Draws strewi_row_vary(const Rows *row, const Variation *variation, uint32_t given, const Pin *pin);

/* `edit` may be NULL. */
Quaternion strewi_draws_rotation(const Draws *draws, const Edit *edit);

/* vacancy.c */

/* Sets a value for each slot that a row holds: its layer of its site, or of each of its cells. */
void strewi_slots_hold(Arena *arena, Table *layers, int value, Points *points, int row);

/* A slot that the row needs and that a table of slots to stages has, or 0. */
uint64_t strewi_held_slot(const Table *layers, Points *points, int row);

/* clearance.c: takes back the last row, which is a part, if the proof has found it in the way. Returns whether it has.
 */
bool strewi_part_gives_way(Points *points, int row);

/* faces.c: lists in `window->numbers` the rows of its host's that an override on this site stands in for. */
void strewi_faces_covered(Window *window, const Stage *stage, const Site *site);

/* competition.c: drops rows that come too near a pinned one among them. */
void strewi_crowd_round_pins(Points *points);

#endif

/* Hand edits, as the last operation of a stage.
 *
 * A stage draws, selects and competes as if nothing were pinned, moved, swapped, deleted or frozen; only a re-roll
 * reaches its draws. Then the operation puts the pins in, and takes out each winner that is in a frozen region or in
 * the way of a pin. Nothing in a level is in the way of anything else in it, so pinning what is there changes nothing.
 * And since a winner only goes once it has won, no loser comes back in its place.
 *
 * A stage must know the pins of later stages too, so the space that they take is reserved before any is settled. */
#ifndef STREW_LIB_EDITS_EDITS_H
#define STREW_LIB_EDITS_EDITS_H

#include "lib/cook/worker.h"

/* lookup.c */

/* Indexes the edits of a planned cook, and notes in each stage which of them it has. */
void strewi_edits_index(Cook *cook);

static inline const Edit *cook_edit(const Cook *cook, int index) {
    return &cook->ruleset->edits.edits.items[index];
}

/* The index of the edit of a placement, or -1. */
static inline int edit_index(const Cook *cook, uint64_t key, Spot anchor) {
    int index = table_get(&cook->ruleset->edits.indices, key);
    return index >= 0 && edit_is_at(cook_edit(cook, index), anchor) ? index : -1;
}

/* The edit of a row, or NULL. */
static inline const Edit *row_edit(const Cook *cook, const Rows *rows, int row) {
    int index = edit_index(cook, rows->keys[row], rows->sites[row].anchor);
    return index >= 0 ? cook_edit(cook, index) : NULL;
}

/* What Site.deleted_by is for all that stands on a row. */
static inline int row_deleted_by(const Cook *cook, const Rows *rows, int row) {
    return !(rows->picks[row].flags & PICK_DELETED) ? 0
           : rows->sites[row].deleted_by            ? rows->sites[row].deleted_by
                                                    : table_get(&cook->ruleset->edits.indices, rows->keys[row]) + 1;
}

/* Holds the anchor of whatever an edit is for. It is everywhere if the edit's address does not tell. */
Region strewi_edit_bounds(const Cook *cook, const Edit *edit);
/* Lists in `worker->numbers` the stage's pinned points in a region, as indices of edits. */
void strewi_pinned_points(Worker *worker, const Stage *stage, Region region);
/* Whether one of the stage's pins may be anchored in a region. */
bool strewi_pins_near(const Cook *cook, const Stage *stage, Region region);
/* The stage with a pin on a side that this one has a run on, or -1. Walls compete for sides, and nothing else does. */
int strewi_side_pinned_by(const Cook *cook, const Stage *stage, Address side);
/* Whether a pin can keep this side for the stage. */
bool strewi_side_can_be_pinned(const Cook *cook, const Stage *stage, Address side);

/* Holds the anchors of all that a freeze of the region keeps. It is empty if there is no such room or shape. */
Region strewi_region_bounds(const Cook *cook, const RegionName *region);
bool strewi_region_holds(const Cook *cook, const RegionName *region, const Site *site);
/* The index of a region that has frozen a site for the stage, or -1. */
int strewi_frozen_by(const Cook *cook, const Stage *stage, const Site *site);
/* What the re-rolled regions that hold a site add to its draws; 0 if there is none. */
uint64_t strewi_reroll_salt(const Cook *cook, const Stage *stage, const Site *site);

/* Structure, and what the plan itself places. A pin gives way to it. */
static inline bool stage_is_structure(const Stage *stage) {
    const Rule *rule = stage->rule;
    return rule->layer == LAYER_STRUCTURE || rule->layer == LAYER_DOOR || rule->origin != ORIGIN_WRITTEN ||
           (ON(ENTRY) | ON(EXIT) | ON(STAIR)) >> rule->on & 1;
}

/* What is not left to chance. A freeze lets it in, so that the region stays closed if the plan changes under it. */
static inline bool stage_is_certain(const Stage *stage) {
    const Rule *rule = stage->rule;
    return stage->manual || rule->origin != ORIGIN_WRITTEN || (ON(ENTRY) | ON(EXIT) | ON(STAIR)) >> rule->on & 1 ||
           (rule->layer == LAYER_STRUCTURE && !rule->replaces &&
            (!rule_selects_at_random(rule) || stage_takes_sides(stage)));
}

/* Whether it leaves a site's layer to a later stage's pin. */
static inline bool stage_yields_slots(const Stage *stage) {
    return stage->rule->layer != LAYER_NONE && stage->rule->origin == ORIGIN_WRITTEN &&
           !(stage->manual && stage_is_structure(stage));
}

/* pins.c: the rows of a stage's pins, in `worker->pins`. */

/* Sets aside the pinned ones among a source's sites, before anything can filter them. */
void strewi_pins_find(Worker *worker, const Stage *stage, Region region, const Rows *sites);
/* Lets each pin start from what its site has really drawn, if that has got as far as its entity. */
void strewi_pins_match(Worker *worker, const Rows *rows);
/* Gives the pins their entities and poses, and leaves out those that cannot stand. */
void strewi_pins_place(Worker *worker, const Stage *stage);
/* Cooks stages of one family wherever they have pins. Returns false after an error. */
bool strewi_pins_sweep(Cook *cook, Wanted wanted);

/* apply.c */

/* The operation itself, on a stage's winners. */
void strewi_edits_apply(Worker *worker, const Stage *stage, Rows *rows);
/* Applies a part's edit to its row, which has drawn its entity. `pin` may be NULL. */
void strewi_part_edit(Worker *worker, const Stage *stage, Rows *rows, int row, const Pin *pin);

/* reserve.c */

/* The space of a pin that blocks. */
typedef struct {
    Claim claim;
    int edit;
    uint64_t host;   /* which it may overlap */
    bool is_on_gate; /* it covers the entry or the exit by right */
} Reservation;

/* What pins take from the stages before theirs. */
typedef struct Reservations {
    ARRAY(Reservation) items;
    Buckets buckets;
    Fate *fates;                   /* for each edit, with nothing random in its way */
    Table slot_stages, slot_edits; /* keyed as Worker.layers is */
} Reservations;

/* Sets `cook->reservations` if a stage could take what a later one has pinned. No stage may be settled yet. */
void strewi_pins_reserve(Cook *cook);
/* Whether a later stage has reserved space in a region. */
bool strewi_reserved_near(const Cook *cook, const Stage *stage, Region region);

/* objections.c */

typedef enum {
    NO_OBJECTION,
    OBJECTION_NO_FIT,
    OBJECTION_KEY,
    OBJECTION_LOCK,
    OBJECTION_DOORWAY,
    OBJECTION_WALL,
    OBJECTION_HOLE,
    OBJECTION_OVERRIDE,
    OBJECTION_SURFACE
} Objection;

/* Why an edit of a placement would break the promise that the level can be finished. `pick` is what it would be
 * without the edit. */
Objection strewi_edit_objection(const Cook *cook, const Stage *stage, const Site *site, Pick pick, const Edit *edit);
/* Why an entity that was pinned cannot stand in for `pick`, which is what the site has drawn. */
Objection strewi_pin_objection(const Cook *cook, const Stage *stage, const Site *site, Pick pick, int pinned);
const char *strewi_objection_text(Objection objection);

/* report.c */

/* Notes what became of a row's edit, if the window owns the row. */
void strewi_edit_note(Worker *worker, const Rows *rows, int row, Fate fate);
/* Notes the fates of the edits among the rows that a step is about to drop, and among a stage's final rows. */
void strewi_edits_note_dropped(Worker *worker, const Stage *stage, const Rows *rows, int step);
void strewi_edits_note_placed(Worker *worker, const Stage *stage, const Rows *rows);
/* Why an edit is not used, or NULL if it is. */
const char *strewi_fate_reason(const Cook *cook, const Edit *edit, Fate fate);
/* Warns of each edit that the whole level did not use. With `is_known`, only of the placements that it does not mark.
 */
void strewi_edits_report(Cook *cook, const bool *is_known);
/* The line of the edit that made a step take a site out, or NOWHERE. */
Place strewi_edit_in_way(const Cook *cook, int step, int rival);

#endif

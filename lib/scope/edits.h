/* Finding the hand edits that apply to a place. */
#ifndef STREW_LIB_SCOPE_EDITS_H
#define STREW_LIB_SCOPE_EDITS_H

#include "lib/scope/scope.h"

/* Indexes the edits of a planned scope, and notes in each stage which of them it has. */
void strewi_edits_index(Scope *scope);

static inline const Edit *scope_edit(const Scope *scope, int index) {
    return &scope->ruleset->edits.edits.items[index];
}

/* The index of the edit of a placement, or -1. */
static inline int edit_index(const Scope *scope, uint64_t key, Vec2 anchor) {
    int index = table_get(&scope->ruleset->edits.indices, key);
    return index >= 0 && edit_is_at(scope_edit(scope, index), anchor) ? index : -1;
}

/* Holds the anchor of whatever an edit is for. It is everywhere if the edit's address does not tell. */
Bounds strewi_edit_bounds(const Scope *scope, const Edit *edit);
/* Lists the stage's pinned points in a region, as indices of edits. */
void strewi_pinned_points(const Scope *scope, const Stage *stage, Bounds region, Arena *arena, Integers *edits);

/* Whether one of the stage's pins may be anchored in a region. */
bool strewi_pins_near(const Scope *scope, const Stage *stage, Bounds region);
/* The stage with a pin on a side that this one has a run on, or -1. Walls compete for sides, and nothing else does. */
int strewi_side_pinned_by(const Scope *scope, const Stage *stage, Address side);
/* Whether a pin can keep this side for the stage. */
bool strewi_side_can_be_pinned(const Scope *scope, const Stage *stage, Address side);

/* Holds the anchors of all that a freeze of the region keeps. It is empty if there is no such room or shape. */
Bounds strewi_region_bounds(const Scope *scope, const RegionName *region);
bool strewi_region_holds(const Scope *scope, const RegionName *region, const Site *site);
/* Whether the entry of a region may hold a site that is anchored in these bounds. */
bool strewi_regions_near(const Scope *scope, Bounds bounds);

/* The index of a region that has frozen a site for the stage, or -1. */
int strewi_frozen_by(const Scope *scope, const Stage *stage, const Site *site);
/* What the re-rolled regions that hold a site add to its draws; 0 if there is none. */
uint64_t strewi_reroll_salt(const Scope *scope, const Stage *stage, const Site *site);

static inline bool stage_has_fixed_start(const Stage *stage) {
    return stage->places_start && !rule_selects_at_random(stage->rule) && !stage_has(stage, SITES_ARRIVE);
}

/* Structure, and what the plan itself places. A pin gives way to it. */
static inline bool stage_is_structure(const Stage *stage) {
    const Rule *rule = stage->rule;
    return rule->layer == LAYER_STRUCTURE || rule->layer == LAYER_DOOR || rule->origin != ORIGIN_WRITTEN ||
           stage_has(stage, SITES_ARE_GATES | SITES_CLIMB) || stage_has_fixed_start(stage);
}

/* What is not left to chance. A freeze lets it in, so that the region stays closed if the plan changes under it. */
static inline bool stage_is_certain(const Stage *stage) {
    const Rule *rule = stage->rule;
    return stage->manual || rule->origin != ORIGIN_WRITTEN || stage_has(stage, SITES_ARE_GATES | SITES_CLIMB) ||
           stage_has_fixed_start(stage) ||
           (rule->layer == LAYER_STRUCTURE && !rule->replaces &&
            (!rule_selects_at_random(rule) || stage_takes_sides(stage)));
}

/* Whether it leaves a site's layer to a later stage's pin. */
static inline bool stage_yields_slots(const Stage *stage) {
    return stage->rule->layer != LAYER_NONE && stage->rule->origin == ORIGIN_WRITTEN &&
           !(stage->manual && stage_is_structure(stage));
}

#endif

/* Turning rules into stages that are ready to cook. */
#ifndef STREW_LIB_COOK_STAGES_H
#define STREW_LIB_COOK_STAGES_H

#include "lib/cook/cook.h"

/* stages.c */

/* A cook of a plan, whose stages are in order and have their sources. The plan must outlive it. */
Cook *strewi_cook_create(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const Plan *plan,
                         int64_t seed);

/* Whether a rule looks for any placements. */
static inline bool rule_looks(const Rule *rule) {
    return rule->hosts.count || rule_proximity_count(rule);
}

/* How far from its own sites a rule looks for another's placements, or -1 if it does not. It is INFINITY for all of
 * them. */
double strewi_looks_for(const Scope *scope, const Rule *rule, const Rule *other);

/* A stage, and then the later ones that may replace its pieces. */
Integers strewi_stage_with_overrides(Arena *arena, const Scope *scope, const Stage *stage);

/* needs.c */

/* Works out which stages a later one must keep clear of. */
void strewi_stages_find_obstacles(Scope *scope);

/* Works out what a prepared stage needs of the earlier ones, and compiles it, afresh. */
void strewi_stage_link(Scope *scope, Stage *stage);

/* The ground whose placements, of any stage, are judged together with the stage's in a region. */
Bounds strewi_stage_neighbourhood(const Scope *scope, const Stage *stage, Bounds region);

/* prepare.c: each returns false after an error. */

/* Finds a stage's sites and meets its demands. */
bool strewi_stage_prepare(Cook *cook, Stage *stage);

/* The same for the first `count` stages, but for zones. */
bool strewi_stages_prepare(Cook *cook, int count);

/* proof.c: indexes the edits, prepares every stage and proves the guarantee. The cook may get another scope and arena.
 * Returns false after an error. */
bool strewi_stages_settle(Cook *cook);

/* made/meshes.c: adds to the scope's entities the meshes that settled stages make for the placements that a request
 * delivers. Returns false after an error, or if its `progress` said to stop. */
bool strewi_meshes_make(Cook *cook, const CookRequest *request);

/* reserve.c: sets the scope's reservations if a stage could take what a later one has pinned. No stage may be prepared
 * yet. */
void strewi_pins_reserve(Cook *cook);

/* zones.c, while the plan is made */

/* Marks the cells of a prepared stage's zones. Returns false after an error. */
bool strewi_zones_mark(Cook *cook, Stage *stage, Plan *plan);

/* Lists the zones in the plan's grid. */
void strewi_zones_list(Plan *plan);

#endif

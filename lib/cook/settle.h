/* All that a cook works out once, before any window. */
#ifndef STREW_LIB_COOK_SETTLE_H
#define STREW_LIB_COOK_SETTLE_H

#include "lib/cook/worker.h"

/* Makes the plan: the layout with its rooms, locks and zones. `watch` may be NULL. Returns NULL after an error. */
Cook *strewi_cook_plan(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, Watch *watch, int64_t seed);
/* Then finds each stage's sites and settles its demands. Returns false after an error. */
bool strewi_cook_settle(Cook *cook);

/* Sets MARK_COVERED under the solid parts of the plan's rooms. */
void strewi_furniture_mark(Plan *plan);

/* Marks the cells of a settled stage's zones. Returns false after an error. */
bool strewi_zones_mark(Cook *cook, const Stage *stage);
/* Lists the zones in the plan's grid. */
void strewi_zones_list(Cook *cook);

#endif

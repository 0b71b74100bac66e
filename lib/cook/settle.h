/* All that a cook works out once, before any window. */
#ifndef STREW_LIB_COOK_SETTLE_H
#define STREW_LIB_COOK_SETTLE_H

#include "lib/cook/worker.h"

/* Makes the plan: the layout with its rooms, locks and zones. Returns NULL after an error. */
Cook *strewi_cook_plan(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, int64_t seed);
/* Another cook of the same plan, for the same ruleset or one with other edits and the same planned_seed. `planned` must
 * not be settled yet, and must outlive it. */
Cook *strewi_cook_copy(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const Cook *planned);
/* Then finds each stage's sites and settles its demands. Returns false after an error. */
bool strewi_cook_settle(Cook *cook);
/* The part of that which follows the edits' own preparation, for the first `count` stages. */
bool strewi_stages_settle(Cook *cook, int count);

/* Sets MARK_COVERED under the solid parts of the plan's rooms. */
void strewi_furniture_mark(Plan *plan);

/* Marks the cells of a settled stage's zones. Returns false after an error. */
bool strewi_zones_mark(Cook *cook, const Stage *stage);
/* Lists the zones in the plan's grid. */
void strewi_zones_list(Cook *cook);

#endif

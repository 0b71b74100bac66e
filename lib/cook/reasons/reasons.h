/* Saying why a step took a site out. A cause is the same for many sites, and a reason has the figures of one. */
#ifndef STREW_LIB_COOK_REASONS_REASONS_H
#define STREW_LIB_COOK_REASONS_REASONS_H

#include "lib/points/window.h"

/* As in `it does not pass "zone" in "where"`. `kind` is as point_cause gives it. */
const char *strewi_cause_text(Arena *arena, const Stage *stage, int step, int kind);

/* The cause with what the site has lost to. `rival` is as point_rival gives it. */
const char *strewi_step_reason(Arena *arena, const Scope *scope, const Stage *stage, int step, int rival);

/* The same with its figures, for a row that the step is about to drop. */
const char *strewi_drop_reason(Arena *arena, Points *points, int row, int step);

/* The line of the edit that made a step take a site out, or NOWHERE. */
Location strewi_edit_location(const Scope *scope, int step, int rival);

/* As in "level.jsonc:12", or "". */
const char *strewi_location_text(Arena *arena, Location location);

#endif

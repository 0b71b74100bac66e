/* Why a placement is there, or why not. Nothing is stored: the level is cooked again with a watch on. */
#ifndef STREW_LIB_EXPLAIN_WHY_H
#define STREW_LIB_EXPLAIN_WHY_H

#include "base/text/writer.h"
#include "lib/cook/watch.h"

/* Points a watch at a key or an address. Returns false after an error. */
bool strewi_watch_aim(Arena *arena, Diagnostics *diagnostics, const Ruleset *ruleset, const char *target, Watch *watch);
/* Cooks the windows of a prepared cook that could hold what a watch is aimed at. Returns false as strewi_cook_windows
 * does. */
bool strewi_watch_cook(Cook *cook, const CookRequest *request, Watch *watch);

/* Writes the answer for a key, an address or the name of a rule, as text or as JSON. If the level does not cook, it
 * gives that error, and answers from as much as does. Returns false if there is no answer. */
bool strewi_why(Writer *writer, Diagnostics *diagnostics, const Ruleset *ruleset, const CookRequest *request,
                const char *text, bool as_json);

#endif

/* Running work in a root arena of its own, so that running out of memory ends only that work. */
#ifndef STREW_BASE_CALL_H
#define STREW_BASE_CALL_H

#include "base/diagnostics.h"

/* Gets a new root arena, and returns false after an error. */
typedef bool (*CallBody)(Arena *arena, Diagnostics *diagnostics, void *context);

/* Runs a body, and turns running out of memory into a diagnostic. Returns the arena, which the caller then owns, or
 * NULL if the body failed. `diagnostics` may be NULL. */
Arena *strewi_call_in_arena(Diagnostics *diagnostics, CallBody body, void *context);

#endif

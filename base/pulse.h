/* Cancelling long work. It leaves as it does when memory runs out, so no loop needs a way out of its own. */
#ifndef STREW_BASE_PULSE_H
#define STREW_BASE_PULSE_H

#include "base/arena.h"

/* Calls `work`, and asks `goes_on` every few milliseconds of it. Returns false if that cut it short. */
bool strewi_with_pulse(Arena *arena, void (*work)(void *context), bool (*goes_on)(void *context), void *context);

/* Counts work that is done in the tree of `arena`, in steps that each cost about as much as a visit to a cell. Like an
 * allocation, it may not return. */
void strewi_pulse(Arena *arena, int64_t steps);

#endif

/* Keeping Ctrl+C out of a short write, in a call that cannot be cancelled. */
#ifndef STREW_BASE_SIGNALS_H
#define STREW_BASE_SIGNALS_H

#include "base/arena.h"

/* Makes the signals that end a program wait on this thread until the arena is destroyed, which must be soon and on the
 * same thread. It does nothing on Windows and in WebAssembly. */
void strewi_signals_postpone(Arena *arena);

#endif

/* Taking turns at a file that is read, changed and replaced. */
#ifndef STREW_BASE_FILES_LOCK_H
#define STREW_BASE_FILES_LOCK_H

#include "base/diagnostics.h"

/* Waits until no other thread or process holds the lock for the file at `path`, and holds it until the arena is
 * destroyed or the process ends. The holder may replace the file once. Returns false after an error.
 *
 * Neither the file nor its folder need exist, and nothing is left on the disk. All spellings of a path and all symbolic
 * links to it share one lock. Other files may share it too, so a thread must hold only one at a time. The wait counts
 * as work for base/pulse.h, which can cancel it. WebAssembly has no locks, and there this does nothing. */
bool strewi_file_lock(Arena *arena, Diagnostics *diagnostics, const char *path);

#endif

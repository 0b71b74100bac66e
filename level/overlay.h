/* The plan as geometry: zones, rooms, stairs, the route, doors and keys, and rulers of cell numbers, added to a level
 * on its way to any format. */
#ifndef STREW_LEVEL_OVERLAY_H
#define STREW_LEVEL_OVERLAY_H

#include "level/level.h"

/* Of every chunk that it adds. Its entities are of this kind, and named as in "overlay.route". */
#define OVERLAY_RULE_NAME "overlay"

/* A sink that hands `inner` a copy of the level with more entities, then their chunks, then all that it is given. The
 * cook's own level is not touched, so its hash, count and totals stay as they are. */
Sink strewi_overlay_sink(Arena *arena, Sink inner);
/* Brings the copy's hash, count and totals up to date. Call it after the cook and before the inner format ends. */
void strewi_overlay_finish(Sink overlay);

#endif

/* The terrains of a settled scope, with the floors that lie on them. */
#ifndef STREW_LIB_COOK_MADE_TERRAINS_H
#define STREW_LIB_COOK_MADE_TERRAINS_H

#include "level/terrain.h"
#include "lib/scope/scope.h"

/* `tile` may be NULL. The scope must outlast the source. */
const TerrainSource *strewi_terrain_source(Arena *arena, const Scope *scope, const Bounds *tile);

#endif

/* A building as one site, for the formulas that give its height and its storeys. */
#ifndef STREW_LIB_SOURCES_BUILDINGS_H
#define STREW_LIB_SOURCES_BUILDINGS_H

#include "lib/scope/scope.h"

/* Of a block, at the middle of its bounds, on the ground. All the walls that belong to no building, which is -1, count
 * as one. */
Site strewi_building_site(const Scope *scope, const Stage *stage, int index);

#endif

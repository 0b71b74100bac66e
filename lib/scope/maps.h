/* The entry of a map by topology or by marker that a site gets. */
#ifndef STREW_LIB_SCOPE_MAPS_H
#define STREW_LIB_SCOPE_MAPS_H

#include "lib/scope/scope.h"

/* What a choice has for a site, which may be NULL if it has no map. The entity is -1 if that is nothing, and
 * `is_missing` is then set if the map does not say so. */
Pick strewi_choice_pick(const Scope *scope, const Choice *choice, const Site *site, bool *is_missing);

#endif

/* An instance is scaled, turned and moved, so it cannot show what is turned within an uneven scale. */
#ifndef STREW_LIB_COOK_SHEAR_H
#define STREW_LIB_COOK_SHEAR_H

#include "lib/points/window.h"

/* Whether an entity has a part or an `import` that is turned by other than right angles. */
bool strewi_entity_may_shear(const Entity *entity);

/* Fails the window if a row that is marked in `keep` is visibly not what its ruleset describes. The rows must still be
 * in the standard pose. */
void strewi_shear_check(Points *points);

#endif

/* An instance is scaled, turned and moved, so it cannot show what is turned within an uneven scale. */
#ifndef STREW_LIB_COOK_SHEAR_H
#define STREW_LIB_COOK_SHEAR_H

#include "lib/points/window.h"

/* Fails the window if one of a stage's finished rows is visibly not what its ruleset describes. The rows must still be
 * in the standard pose. It uses their `keep`. */
void strewi_shear_check(Points *points);

#endif

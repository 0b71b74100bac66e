/* How many points arrive for a `count` or a `budget` that has no `density`. More only add to those that were there. */
#ifndef STREW_LIB_COOK_DEMANDS_SUPPLY_H
#define STREW_LIB_COOK_DEMANDS_SUPPLY_H

#include "lib/cook/demands/demands.h"

/* Sets the stage's density so that all of its area, or with `per` each host or cell, has about this many points.
 * Returns false after an error. */
bool strewi_supply_expect(Census *census, double count);

/* Doubles the density, unless there would then be over `max` points, or a host is already thick with them. */
bool strewi_supply_double(Stage *stage, double max);

/* Halves it until there are no more than so many. */
void strewi_supply_thin(Stage *stage, double max);

/* A host is only a group once one of its points has passed the filters. This doubles the density while some host is
 * not, and either the last doubling found one or there are under `min` points. Returns whether it has. */
bool strewi_supply_seek_hosts(Census *census, double min);

#endif

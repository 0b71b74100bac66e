/* Random points over an area. They arrive one by one on a fixed lattice of the world, so a higher density only adds. */
#ifndef STREW_LIB_SOURCES_AREA_H
#define STREW_LIB_SOURCES_AREA_H

#include "lib/scope/scope.h"

/* Sets a prepared stage's density so that the whole area, or with `per` each cell, has about this many points. */
void strewi_area_expect(const Scope *scope, Stage *stage, double count);
/* Doubles the density, unless the area would then have over `max` points. */
bool strewi_area_double(Stage *stage, double max);
/* Halves it until the area has no more than so many. They are those that came first. */
void strewi_area_thin(Stage *stage, double max);
/* The density above which this seed has the point of a key on this very site, or 0 if it never does. */
double strewi_area_density_for(const Scope *scope, const Stage *stage, uint64_t key, const Site *site);

#endif

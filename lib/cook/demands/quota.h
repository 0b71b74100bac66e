/* The demands that ask for an amount: `count` and `budget`. */
#ifndef STREW_LIB_COOK_DEMANDS_QUOTA_H
#define STREW_LIB_COOK_DEMANDS_QUOTA_H

#include "lib/cook/demands/demands.h"

/* Takes the census, and leaves the stage's chosen sites as the quota has them. Pins count towards it. Returns false
 * after an error. */
bool strewi_quota_meet(Census *census);

#endif

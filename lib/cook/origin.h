/* What a level's translations are relative to. */
#ifndef STREW_LIB_COOK_ORIGIN_H
#define STREW_LIB_COOK_ORIGIN_H

#include "lib/cook/cook.h"

/* A tile's north-west corner, or a round number amid a level that lies far away, or else 0. The cook must have its
 * plan. */
Point strewi_cook_origin(const Cook *cook, const CookRequest *request);

#endif

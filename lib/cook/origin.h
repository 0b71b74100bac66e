/* What a level's translations are relative to. */
#ifndef STREW_LIB_COOK_ORIGIN_H
#define STREW_LIB_COOK_ORIGIN_H

#include "lib/cook/cook.h"

/* The cook must be prepared. */
Point strewi_cook_origin(const Cook *cook, const CookRequest *request);

#endif

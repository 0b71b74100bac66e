/* Takes the place of recast.cpp in a build without Recast. */
#include "tools/walk/recast.h"

#include <stddef.h>

#ifndef STREW_HAS_RECAST
const Recast *strewi_recast(void) {
    return NULL;
}
#endif

/* Parts that find their own place in a composite, by `side`. */
#ifndef STREW_REGISTRY_ENTITIES_SIDES_H
#define STREW_REGISTRY_ENTITIES_SIDES_H

#include "registry/entities/entity.h"

static inline bool part_has_side(const Part *part) {
    return strewi_written(part->variation.json, "side") != NULL;
}

/* Adds to the offsets and yaws of the parts that have a `side`. They go round `own`, or if that is empty round the
 * first part. `bounds` has those of each part's entity, and is empty for one that cannot be used. */
void strewi_parts_arrange(Reader *reader, Entity *entity, Box own, const Box *bounds);

#endif

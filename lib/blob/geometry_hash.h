/* What a cook takes from files other than rulesets, as one number. */
#ifndef STREW_LIB_BLOB_GEOMETRY_HASH_H
#define STREW_LIB_BLOB_GEOMETRY_HASH_H

#include "kit/model.h"
#include "registry/ruleset.h"

/* A hash of each mesh's bounds, pivot, sockets and markers, and of each shape's outlines, heights and pixels. Paths,
 * materials, textures and how a file is encoded do not count. It is the same on every platform. Saved blobs hold it, so
 * a change to it needs a new version of those. */
uint64_t strewi_geometry_hash(const Ruleset *ruleset);

/* Each folds one part of that into a hash. */
uint64_t strewi_join_model(uint64_t hash, const Entity *entity, const KitModel *model);
uint64_t strewi_join_shape(uint64_t hash, const Shape *shape);

#endif

/* The shapes that a layout makes. A ruleset has their names and types, and each plan gives them their outlines. */
#ifndef STREW_REGISTRY_SHAPES_OF_LAYOUT_H
#define STREW_REGISTRY_SHAPES_OF_LAYOUT_H

#include "registry/ruleset.h"

/* Adds an entry with no location to `shapes` for each that this ruleset gets. */
void strewi_layout_shapes_imply(Reader *reader, Json *shapes);
/* Fills in the ruleset's shape for such an entry. */
void strewi_layout_shape_read(Ruleset *ruleset, int index);

#endif

/* The values that a ruleset passes through to engines. */
#ifndef STREW_EXPORTERS_BINDINGS_H
#define STREW_EXPORTERS_BINDINGS_H

#include "exporters/exporter.h"

/* The asset that an entity's `bind` names for an engine, as a path or as an object's "asset". "" if it names none, and
 * NULL after an error. */
const char *strewi_binding_of(const Export *export, const LevelEntity *entity, const char *engine);
/* The same for the entity that is a chunk's `material`; "" if it has none. */
const char *strewi_material_binding_of(const Export *export, const Chunk *chunk, const char *engine);
/* A tree as JSON on one line; "" for NULL. */
const char *strewi_json_text(Arena *arena, const Json *json);

#endif

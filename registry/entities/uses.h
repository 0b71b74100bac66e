/* What the rules do with each entity. */
#ifndef STREW_REGISTRY_ENTITIES_USES_H
#define STREW_REGISTRY_ENTITIES_USES_H

#include "registry/fields.h"

/* Reports fields of entities that nothing reads where they are placed. The rules must be linked. */
void strewi_entities_check_uses(Reader *reader);

#endif

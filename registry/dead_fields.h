/* Pointing at a field that has no effect where it is written. */
#ifndef STREW_REGISTRY_DEAD_FIELDS_H
#define STREW_REGISTRY_DEAD_FIELDS_H

#include "registry/fields.h"

/* Whether a field is of this ruleset alone. One in an included file serves others too. */
bool strewi_is_own_field(const Reader *reader, Location key);

/* Whether a member of an object, which may be NULL, is such a field and asks for something, as null, false, 0,
 * "default" and "none" do not. */
bool strewi_field_asks(const Reader *reader, const Json *field);

/* Reports those that ask among the named fields of an object. `names` has spaces between them, and `reason` follows
 * "does nothing". */
void strewi_fields_refuse(Reader *reader, const Json *object, const char *names, const char *reason);

#endif

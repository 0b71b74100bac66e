/* What the JSON Schema and the reference page share: finding every field table. */
#ifndef STREW_TOOLS_SCHEMA_TABLES_H
#define STREW_TOOLS_SCHEMA_TABLES_H

#include "base/text/writer.h"
#include "registry/fields.h"

typedef ARRAY(const Schema *) Schemas;

/* The table of the objects that a field holds, or NULL. */
static inline const Schema *schema_within(const Field *field) {
    return strstr(field->type->json_schema, SCHEMA_OBJECT) ? field->detail : NULL;
}

static inline bool field_has_limits(const Field *field) {
    return (field->min != 0 || field->max != 0) && strpbrk(field->type->json_schema, SCHEMA_NUMBER SCHEMA_WHOLE);
}

/* Adds a table and every table that it refers to, each once. The layout table refers to those of all layout types. */
void strewi_schemas_collect(Arena *arena, const Schema *schema, Schemas *schemas);
/* A table's name with dashes for spaces. */
const char *strewi_schema_anchor(Arena *arena, const Schema *schema);

/* reference.c */
void strewi_write_reference(Writer *writer);

#endif

/* The field tables as a JSON Schema, in draft 7, which editors support best.
 *
 * No field is required, because an included file may supply it. */
#include "tools/schema/schema.h"

#include "base/files/file.h"
#include "base/files/outputs.h"
#include "lib/plan/plan.h"
#include "tools/schema/tables.h"

#define PARAM "{\"$ref\":\"#/definitions/param\"}"

void strewi_schemas_collect(Arena *arena, const Schema *schema, Schemas *schemas) {
    for (int i = 0; schema && i < schemas->count; i++)
        if (schemas->items[i] == schema)
            return;
    if (!schema)
        return;
    PUSH(arena, *schemas, schema);
    strewi_schemas_collect(arena, schema->base, schemas);
    for (int i = 0; i < schema->field_count; i++)
        strewi_schemas_collect(arena, schema_within(&schema->fields[i]), schemas);
    for (int i = 0; schema == &strewi_layout_schema && strewi_layout_types[i]; i++)
        strewi_schemas_collect(arena, strewi_layout_types[i]->schema, schemas);
}

const char *strewi_schema_anchor(Arena *arena, const Schema *schema) {
    char *anchor = strewi_format(arena, "%s", schema->name);
    for (char *space; (space = strchr(anchor, ' ')) != NULL;)
        *space = '-';
    return anchor;
}

static void write_reference_to(Writer *writer, const Schema *schema) {
    strewi_write_format(writer, "{\"$ref\":\"#/definitions/%s\"}", strewi_schema_anchor(writer->arena, schema));
}

static void write_placeholder(Writer *writer, const Field *field, char placeholder) {
    if (placeholder == *SCHEMA_OBJECT && field->detail) {
        write_reference_to(writer, field->detail);
    } else if (placeholder == *SCHEMA_OBJECT) {
        write_text(writer, "{\"type\":\"object\"}");
    } else if (placeholder == *SCHEMA_WORD) {
        const char *const *words = field->detail;
        for (int i = 0; words[i]; i++)
            strewi_write_format(writer, "%s\"%s\"", i ? "," : "{\"enum\":[", words[i]);
        write_text(writer, "]}");
    } else {
        strewi_write_format(writer, "{\"type\":\"%s\"", placeholder == *SCHEMA_WHOLE ? "integer" : "number");
        if (field_has_limits(field)) {
            write_text(writer, ",\"minimum\":");
            strewi_write_exact(writer, field->min);
            write_text(writer, ",\"maximum\":");
            strewi_write_exact(writer, field->max);
        }
        write_text(writer, "}");
    }
}

/* Writes the members of a field's schema. A param may replace the whole value, or any placeholder (SCHEMA_NUMBER and
 * the like) in its type's template. */
static void write_value(Writer *writer, const Field *field) {
    const char *text = field->type->json_schema;
    bool is_one_placeholder = !text[1];
    write_text(writer, is_one_placeholder ? "" : "\"anyOf\":[{");
    while (*text) {
        size_t length = strcspn(text, SCHEMA_NUMBER SCHEMA_WHOLE SCHEMA_WORD SCHEMA_OBJECT);
        strewi_write(writer, text, length);
        text += length;
        if (*text) {
            write_text(writer, "\"anyOf\":[");
            write_placeholder(writer, field, *text++);
            write_text(writer, "," PARAM "]");
        }
    }
    write_text(writer, is_one_placeholder ? "" : "}," PARAM "]");
}

static void write_field_schema(Writer *writer, const Schema *schema, const Field *field) {
    const char *help =
        strewi_format(writer->arena, "%s%s%s%s%s", field->help, field->unit ? " Unit: " : "",
                      field->unit ? field->unit : "", field->unit ? "." : "", field->required ? " Required." : "");
    write_text(writer, "{\"description\":");
    strewi_write_string(writer, help);
    if (field->fallback)
        strewi_write_format(writer, ",\"default\":%s", field->fallback);
    /* Examples rather than an enum, as a ruleset may define its own kinds. */
    if (schema == &strewi_entity_schema && strcmp(field->name, "kind") == 0) {
        const char *name, *preset;
        for (int i = 0; (name = strewi_built_in_kind(i, &preset)) != NULL; i++)
            strewi_write_format(writer, "%s\"%s\"", i ? "," : ",\"examples\":[", name);
        write_text(writer, "]");
    }
    write_text(writer, ",");
    write_value(writer, field);
    write_text(writer, "}");
}

/* The fields with plain names, or those with names such as "data.NAME". */
static void write_properties(Writer *writer, const Schema *schema, bool patterns) {
    int count = 0;
    for (const Schema *layer = schema; layer; layer = layer->base)
        for (const Field *field = layer->fields; field < layer->fields + layer->field_count; field++) {
            const char *dot = strstr(field->name, ".NAME");
            if ((dot != NULL) != patterns || strewi_find_field(schema, field->name) != field)
                continue;
            write_text(writer, count++ ? "," : patterns ? ",\"patternProperties\":{" : ",\"properties\":{");
            if (dot)
                strewi_write_format(writer, "\n    \"^%.*s[.]\":", (int)(dot - field->name), field->name);
            else
                strewi_write_format(writer, "\n    \"%s\":", field->name);
            write_field_schema(writer, schema, field);
        }
    write_text(writer, count ? "}" : "");
}

static void write_object(Writer *writer, const Schema *schema) {
    write_text(writer, schema->shorthand ? "{\"if\":{\"type\":\"object\"},\"then\":" : "");
    write_text(writer, "{\"type\":\"object\",\"additionalProperties\":false");
    write_properties(writer, schema, false);
    write_properties(writer, schema, true);
    write_text(writer, "}");
    if (schema->shorthand) {
        write_text(writer, ",\"else\":{");
        write_value(writer, strewi_find_field(schema, schema->shorthand));
        write_text(writer, "}}");
    }
}

/* A layout's fields depend on its type. If the type is a param or is set in another file, those of any one type pass.
 */
static void write_layout(Writer *writer) {
    const LayoutType *const *types = strewi_layout_types;
    write_text(writer, "{\"type\":\"object\",\"properties\":{\"type\":{\"anyOf\":[");
    for (int i = 0; types[i]; i++) {
        strewi_write_format(writer, "\n    {\"const\":\"%s\",\"description\":", types[i]->name);
        strewi_write_string(writer, types[i]->help);
        write_text(writer, "},");
    }
    write_text(writer, PARAM "]}},\"allOf\":[");
    for (int i = 0; types[i]; i++) {
        strewi_write_format(
            writer, "\n    {\"if\":{\"required\":[\"type\"],\"properties\":{\"type\":{\"const\":\"%s\"}}},\"then\":",
            types[i]->name);
        write_reference_to(writer, types[i]->schema);
        write_text(writer, "},");
    }
    write_text(writer, "\n    {\"if\":{\"properties\":{\"type\":" PARAM "}},\"then\":{\"anyOf\":[");
    for (int i = 0; types[i]; i++) {
        write_text(writer, i ? "," : "");
        write_reference_to(writer, types[i]->schema);
    }
    write_text(writer, "]}}]}");
}

static void write_json_schema(Writer *writer, bool of_edits) {
    Schemas schemas = {0};
    strewi_write_format(writer,
                        "{\"$schema\":\"http://json-schema.org/draft-07/schema#\",\n\"title\":\"Strew %s\",\n"
                        "\"allowComments\":true,\"allowTrailingCommas\":true,\n",
                        of_edits ? "edit file" : "ruleset");
    strewi_schemas_collect(writer->arena, of_edits ? &strewi_edit_schema : &strewi_ruleset_schema, &schemas);
    if (of_edits) {
        strewi_schemas_collect(writer->arena, &strewi_region_edit_schema, &schemas);
        strewi_schemas_collect(writer->arena, &strewi_layout_edit_schema, &schemas);
        write_text(writer, "\"type\":\"object\",\"additionalProperties\":false,\"required\":[\"edits\"],\n"
                           "\"properties\":{\"strew\":{\"type\":\"integer\"},\"edits\":{\"type\":\"object\","
                           "\"properties\":{\"" LAYOUT_EDIT_NAME "\":");
        write_reference_to(writer, &strewi_layout_edit_schema);
        write_text(writer, "},\"patternProperties\":{\"^[0-9a-fA-F]{16}$\":");
        write_reference_to(writer, &strewi_edit_schema);
        write_text(writer, "},\"additionalProperties\":");
        write_reference_to(writer, &strewi_region_edit_schema);
        write_text(writer, "}},\n\"definitions\":{\n  \"param\":false");
    } else {
        write_text(writer, "\"allOf\":[");
        write_reference_to(writer, &strewi_ruleset_schema);
        write_text(writer, "],\n\"definitions\":{\n  \"param\":{\"type\":\"string\",\"pattern\":\"^([$][^$]|=)\"}");
    }
    for (int i = 0; i < schemas.count; i++) {
        strewi_write_format(writer, ",\n  \"%s\":", strewi_schema_anchor(writer->arena, schemas.items[i]));
        schemas.items[i] == &strewi_layout_schema ? write_layout(writer) : write_object(writer, schemas.items[i]);
    }
    write_text(writer, "\n}}\n");
}

/* Guards against overwriting a ruleset, which may be a .json file too: only a file with the same first line is
 * replaced. */
static bool holds_other_text(const Writer *text, const char *path) {
    int size;
    const char *problem, *old = strewi_file_read(text->arena, path, INT32_MAX / 2, &size, &problem);
    return old && size && strncmp(old, text->bytes, strcspn(text->bytes, "\n")) != 0;
}

bool strewi_write_schema(Writer *writer, Diagnostics *diagnostics, StrewSchemaForm form, const char *path) {
    if (form == STREW_REFERENCE)
        strewi_write_reference(writer);
    else
        write_json_schema(writer, form == STREW_EDITS_SCHEMA);
    if (path && holds_other_text(writer, path))
        return strewi_error(diagnostics, NOWHERE,
                            "\"%s\" holds something else, and is left as it is; name another file", path);
    return !path || strewi_save(writer, diagnostics, (Names){0}, path);
}

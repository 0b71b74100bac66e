/* The field tables as a page of Markdown. */
#include "lib/plan/plan.h"
#include "tools/schema/tables.h"

/* Escapes |, which ends a table cell even inside code, and < and * outside code, where they are markup. */
static void write_cell(Writer *writer, const char *text) {
    for (bool in_code = false; *text; text++) {
        in_code ^= *text == '`';
        if (*text == '|' || (!in_code && strchr("<*", *text)))
            write_text(writer, "\\");
        strewi_write(writer, text, 1);
    }
}

static void write_link(Writer *writer, const Schema *schema) {
    strewi_write_format(writer, "[%s](#%s)", schema->name, strewi_schema_anchor(writer->arena, schema));
}

static void write_value(Writer *writer, const Field *field) {
    if (field->type != &strewi_word_type)
        write_cell(writer, field->type->description);
    if (strstr(field->type->json_schema, SCHEMA_WORD)) {
        const char *const *words = field->detail;
        write_text(writer, field->type != &strewi_word_type ? ": " : "");
        for (int i = 0; words[i]; i++)
            strewi_write_format(writer, "%s`%s`", i ? ", " : "", words[i]);
    }
    if (schema_within(field)) {
        write_text(writer, ": ");
        write_link(writer, field->detail);
    }
    if (field_has_limits(field))
        strewi_write_format(writer, "; %s to %s%s", NUMBER_TEXT(field->min), NUMBER_TEXT(field->max),
                            field->unit ? " " : "");
    if (field->unit)
        strewi_write_format(writer, "%s%s", field_has_limits(field) ? "" : "; ", field->unit);
}

static void write_row(Writer *writer, const Schema *schema, const Field *field) {
    strewi_write_format(writer, "| `%s` | ", field->name);
    write_value(writer, field);
    write_text(writer, " | ");
    if (schema == &strewi_filter_schema)
        write_text(writer, strewi_fact_sites((Fact)(field - strewi_filter_schema.fields)) == EVERY_SITE
                               ? "all"
                               : strewi_list_sites(writer->arena,
                                                   strewi_fact_sites((Fact)(field - strewi_filter_schema.fields))));
    else if (field->fallback && strcmp(field->fallback, "null") != 0)
        strewi_write_format(writer, "`%s`", field->fallback);
    write_text(writer, field->required ? "required | " : " | ");
    write_cell(writer, field->help);
    write_text(writer, " |\n");
}

static void write_layout_types(Writer *writer) {
    write_text(writer, "\n| `type` | Further fields | Meaning |\n|---|---|---|\n");
    for (const LayoutType *const *type = strewi_layout_types; *type; type++) {
        strewi_write_format(writer, "| `%s` | ", (*type)->name);
        write_link(writer, (*type)->schema);
        write_text(writer, " | ");
        write_cell(writer, (*type)->help);
        write_text(writer, " |\n");
    }
}

static void write_kinds(Writer *writer) {
    write_text(writer, "\n| `kind` | Presets |\n|---|---|\n");
    const char *name, *preset;
    for (int i = 0; (name = strewi_built_in_kind(i, &preset)) != NULL; i++) {
        int length = (int)strlen(preset);
        strewi_write_format(writer, "| `%s` | `{%.*s}` |\n", name, length - (length && preset[length - 1] == ','),
                            preset);
    }
}

static void write_table(Writer *writer, const Schema *schema) {
    strewi_write_format(writer, "\n### %c%s\n\n", schema->name[0] - 'a' + 'A', schema->name + 1);
    if (schema->base) {
        write_text(writer, "It also has the fields of ");
        write_link(writer, schema->base);
        write_text(writer, ".\n");
    }
    if (schema->shorthand)
        strewi_write_format(writer, "A value that is not an object stands for `%s`.\n", schema->shorthand);
    strewi_write_format(writer, "%s| Field | Value | %s | Meaning |\n|---|---|---|---|\n",
                        schema->base || schema->shorthand ? "\n" : "",
                        schema == &strewi_filter_schema ? "Sites" : "Default");
    for (int i = 0; i < schema->field_count; i++)
        write_row(writer, schema, &schema->fields[i]);
    if (schema == &strewi_layout_schema)
        write_layout_types(writer);
    if (schema == &strewi_entity_schema)
        write_kinds(writer);
}

static void write_part(Writer *writer, const char *heading, const Schemas *schemas) {
    write_text(writer, heading);
    for (int i = 0; i < schemas->count; i++) {
        write_link(writer, schemas->items[i]);
        write_text(writer, i + 1 < schemas->count ? ",\n" : "\n");
    }
    for (int i = 0; i < schemas->count; i++)
        write_table(writer, schemas->items[i]);
}

void strewi_write_reference(Writer *writer) {
    Schemas rulesets = {0}, edits = {0};
    strewi_schemas_collect(writer->arena, &strewi_ruleset_schema, &rulesets);
    strewi_schemas_collect(writer->arena, &strewi_edit_schema, &edits);
    strewi_schemas_collect(writer->arena, &strewi_region_edit_schema, &edits);
    strewi_schemas_collect(writer->arena, &strewi_layout_edit_schema, &edits);
    write_text(
        writer,
        "# Reference\n\n"
        "Every field of a ruleset and of an edit file. `strew schema --markdown` writes this page from the tables\n"
        "that Strew reads them by, so change those and not the page.\n");
    write_part(
        writer,
        "\n## Rulesets\n\n"
        "A ruleset is JSON with comments and trailing commas. Paths are relative to the file that holds them. An\n"
        "unknown field is an error. `\"$name\"` may stand for any value, and takes it from `params`. Any number may be "
        "a [formula](formulas.md) of numbers and params, such as `\"=$size * 2\"`. Where a table says formula, it may "
        "also differ from site to site.\n\n",
        &rulesets);
    write_part(
        writer,
        "\n## Edit files\n\n"
        "An edit file is `{\"strew\": 1, \"edits\": {...}}`. The name of an edit is a placement's key, in 16\n"
        "hexadecimal digits. That of a region edit is `room 3,4`, `3,4 to 6,8` or `shape NAME`, and that of the\n"
        "layout edit is `layout`.\n\n",
        &edits);
}

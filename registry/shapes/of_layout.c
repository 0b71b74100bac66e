#include "registry/shapes/of_layout.h"

#include <stdlib.h>
#include <string.h>

static bool is_text(const Json *json, const char *word) {
    return json && json->type == JSON_STRING && strewi_same_word(json->text, word);
}

static bool has_blocks(const Ruleset *ruleset) {
    return ruleset->layout_type->has_streets;
}

/* On a grid they are only traced if a rule follows them, as a large maze has very many. */
static bool has_streets(const Ruleset *ruleset) {
    const Json *rules = strewi_written(ruleset->json, "rules");
    for (int i = 0; rules && rules->type == JSON_OBJECT && i < rules->count; i++)
        if (is_text(strewi_written(&rules->items[i], "on"), strewi_site_names[SITE_PATH]) &&
            !strewi_written(&rules->items[i], "shape"))
            return true;
    return has_blocks(ruleset);
}

static bool is_container(const Json *json) {
    return json && (json->type == JSON_OBJECT || json->type == JSON_ARRAY);
}

static bool has_hollow_entry(const Json *entries) {
    for (int i = 0; is_container(entries) && i < entries->count; i++)
        if (strewi_written(&entries->items[i], "hollow"))
            return true;
    return false;
}

static bool has_caves(const Ruleset *ruleset) {
    const Json *layout = strewi_written(ruleset->json, "layout");
    return is_text(strewi_written(layout, "type"), "cave") || has_hollow_entry(strewi_written(layout, "legend")) ||
           has_hollow_entry(strewi_written(ruleset->json, "entities")) ||
           has_hollow_entry(strewi_written(ruleset->json, "kinds"));
}

typedef struct {
    Shape shape;
    bool (*is_made)(const Ruleset *ruleset);
    bool has_tiers;      /* NAME_2 is the same on tier 2, and is made if the ruleset names it */
    size_t index_offset; /* of the Ruleset's member that keeps its index, or 0 */
} LayoutShape;

static const LayoutShape layout_shapes[] = {
    {{.name = "streets", .type = SHAPE_PATH}, has_streets, false, offsetof(Ruleset, streets_shape)},
    {{.name = "blocks", .type = SHAPE_POLYGON}, has_blocks, false, offsetof(Ruleset, blocks_shape)},
    {{.name = "cave", .type = SHAPE_POLYGON, .is_cave = true, .tier = -1}, has_caves, true, 0},
};

/* It may be a value, a key, or part of a formula or an address. */
static bool mentions(const Json *json, const char *name) {
    bool found = (json->key && strstr(json->key, name)) || (json->type == JSON_STRING && strstr(json->text, name));
    for (int i = 0; !found && is_container(json) && i < json->count; i++)
        found = mentions(&json->items[i], name);
    return found;
}

void strewi_layout_shapes_imply(Reader *reader, Json *shapes) {
    Ruleset *ruleset = reader->ruleset;
    const Json *rules = strewi_written(ruleset->json, "rules");
    ruleset->streets_shape = ruleset->blocks_shape = -1;
    for (const LayoutShape *row = layout_shapes; row < layout_shapes + COUNT_OF(layout_shapes); row++) {
        if (!ruleset->layout_type || !row->is_made(ruleset))
            continue;
        for (int tier = -1; tier < (row->has_tiers && rules ? MAX_TIERS : 0); tier++) {
            const char *name =
                tier < 0 ? row->shape.name : strewi_format(reader->arena, "%s_%d", row->shape.name, tier);
            const Json *written = strewi_json_get(shapes, name);
            if (written && tier < 0)
                strewi_error(reader->diagnostics, written->key_location,
                             "the layout makes a shape \"%s\" itself; rename this one", name);
            else if (!written && (tier < 0 || mentions(rules, name)))
                strewi_json_append(reader->arena, shapes, name, (Json){.type = JSON_NULL});
        }
    }
}

void strewi_layout_shape_read(Ruleset *ruleset, int index) {
    const char *name = ruleset->shape_names[index];
    Shape *shape = &ruleset->shapes[index];
    for (const LayoutShape *row = layout_shapes; row < layout_shapes + COUNT_OF(layout_shapes); row++) {
        const size_t length = strlen(row->shape.name);
        if (strncmp(name, row->shape.name, length) != 0)
            continue;
        *shape = row->shape;
        shape->name = name;
        shape->is_of_layout = true;
        shape->tier = name[length] ? (int)strtol(name + length + 1, NULL, 10) : shape->tier;
        if (row->index_offset)
            memcpy((char *)ruleset + row->index_offset, &index, sizeof index);
    }
}

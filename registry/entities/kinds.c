/* Kinds are presets of entity fields, and this file is all that they mean. */
#include "registry/document.h"
#include "registry/ruleset.h"

#include <string.h>

enum { DEEPEST_KIND = 16, CELL_WIDE = -1, TIER_HIGH = -2 };

typedef struct {
    const char *name, *preset;
    float size[3]; /* of a greybox that states none */
} Kind;

#define STRUCTURE "\"layer\":\"structure\","
#define GAMEPLAY "\"spawn\":\"actor\",\"blocking\":true,"
#define SOUGHT GAMEPLAY "\"reachable\":true,"
#define UNSEEN "\"greybox\":false,"

static const Kind built_in_kinds[] = {
    {"decor", "", {1, 1, 1}},
    {"floor", STRUCTURE "\"color\":\"#77746e\"", {CELL_WIDE, 0.05F, CELL_WIDE}},
    {"ceiling", STRUCTURE "\"color\":\"#a9a69f\"", {CELL_WIDE, 0.05F, CELL_WIDE}},
    {"wall", STRUCTURE "\"color\":\"#bdb8ad\"", {CELL_WIDE, TIER_HIGH, 0.2F}},
    {"cap", STRUCTURE "\"color\":\"#948f85\"", {0.3F, TIER_HIGH, 0.3F}},
    {"stair", STRUCTURE "\"treads\":16,\"color\":\"#948f85\"", {CELL_WIDE, TIER_HIGH, CELL_WIDE}},
    {"storey", STRUCTURE UNSEEN, {CELL_WIDE, TIER_HIGH, 0.2F}},
    {"prop", "\"blocking\":true,\"color\":\"#a2825c\"", {1, 1, 1}},
    {"room", UNSEEN "\"blocking\":false", {0}},
    {"zone", UNSEEN "\"zone\":true", {0}},
    {"material", UNSEEN "\"spawn\":\"instanced\"", {0}},
    {"start", GAMEPLAY "\"start\":true,\"passable\":true,\"color\":\"#3fae5a\"", {0.6F, 1.8F, 0.6F}},
    {"door", "\"spawn\":\"actor\",\"layer\":\"door\",\"color\":\"#9c5a2c\"", {CELL_WIDE, TIER_HIGH, 0.1F}},
    {"key", SOUGHT "\"passable\":true,\"color\":\"#f0c419\"", {0.3F, 0.3F, 0.3F}},
    {"lever", SOUGHT "\"passable\":true,\"color\":\"#8e6b3b\"", {0.3F, 1, 0.3F}},
    {"chest", SOUGHT "\"color\":\"#b9802f\"", {1, 0.7F, 0.6F}},
    {"trap", "\"spawn\":\"actor\",\"layer\":\"trap\",\"color\":\"#8e3b8e\"", {1, 0.1F, 1}},
    {"enemy", GAMEPLAY "\"color\":\"#c43c35\"", {0.8F, 1.8F, 0.8F}},
    {"loot", SOUGHT "\"color\":\"#e3b23c\"", {0.4F, 0.4F, 0.4F}},
    {"light", UNSEEN "\"spawn\":\"actor\",\"light\":true,\"color\":\"#ffffff\"", {0}},
    {"decal", UNSEEN "\"spawn\":\"actor\"", {1, 1, 1}},
    {"particles", UNSEEN "\"spawn\":\"actor\"", {1, 1, 1}},
    {"actor", "\"spawn\":\"actor\"", {1, 1, 1}},
};

const char *strewi_built_in_kind(int index, const char **preset) {
    if (index >= COUNT_OF(built_in_kinds))
        return NULL;
    *preset = built_in_kinds[index].preset;
    return built_in_kinds[index].name;
}

static const Kind *find_built_in(Reader *reader, const Json *kinds, const Json *name) {
    Names names = {0};
    for (int i = 0; i < COUNT_OF(built_in_kinds); i++) {
        if (strewi_same_word(built_in_kinds[i].name, name->text))
            return &built_in_kinds[i];
        PUSH(reader->arena, names, built_in_kinds[i].name);
    }
    for (int i = 0; kinds && i < kinds->count; i++)
        PUSH(reader->arena, names, kinds->items[i].key);
    PUSH(reader->arena, names, NULL);
    int index = strewi_find_word(names.items, name->text);
    if (index < 0)
        strewi_read_word(reader, names.items, name->text, name->location, "kind");
    else
        strewi_error(reader->diagnostics, name->location, "there is no kind \"%s\"; did you mean \"%s\"?", name->text,
                     names.items[index]);
    return &built_in_kinds[0];
}

static const Json *preset_of(Reader *reader, const Kind *kind) {
    Source *source = ALLOCATE(reader->arena, Source, 1);
    source->path = "built-in kind";
    source->text = strewi_format(reader->arena, "{%s}", kind->preset);
    source->size = (int)strlen(source->text);
    return strewi_json_parse(reader->arena, reader->diagnostics, source);
}

Json strewi_parts_spliced(Reader *reader, const Json *layer, const Json *under) {
    const Json *parts = strewi_written(layer, "parts"), *inherited = strewi_written(under, "parts");
    Json result = *layer;
    ARRAY(Json) items = {0};
    int marks = 0;
    for (int i = 0; parts && i < item_count(parts); i++) {
        const Json *part = item_at(parts, i);
        if (part->type != JSON_STRING || strcmp(part->text, INHERITED_PARTS) != 0) {
            PUSH(reader->arena, items, *part);
            continue;
        }
        if (marks++)
            strewi_error(reader->diagnostics, part->location, "the kind's parts are here twice; remove one \"%s\"",
                         INHERITED_PARTS);
        else if (under && !inherited)
            strewi_error(reader->diagnostics, part->location,
                         "\"%s\" stands for the kind's parts, and it has none; remove it", INHERITED_PARTS);
        for (int j = 0; inherited && marks == 1 && j < item_count(inherited); j++) {
            PUSH(reader->arena, items, *item_at(inherited, j));
            items.items[items.count - 1].key = NULL;
        }
    }
    if (!marks)
        return result;
    Json list = *parts;
    list.type = JSON_ARRAY;
    list.items = items.items;
    list.count = items.count;
    result.items = strewi_copy(reader->arena, layer->items, (size_t)layer->count * sizeof(Json));
    result.items[parts - layer->items] = list;
    return result;
}

const Json *strewi_entity_merge(Reader *reader, const Json *kinds, const Json *written, Entity *entity) {
    const DocumentFile *file = strewi_document_file(reader->document, written->key_location.source);
    const Json *defaults = (file ? file : reader->document->files.items)->defaults;
    const Json *layers[DEEPEST_KIND + 3] = {written}, *name = strewi_written(written, "kind");
    int count = 1;
    name = name ? name : strewi_written(defaults, "kind");
    entity->has_kind = name && name->type == JSON_STRING;
    entity->level.kind = NULL;
    /* A ruleset's kind may take a built-in one's name, and then adds to it. */
    for (const Json *own; name && name->type == JSON_STRING && (own = strewi_json_get(kinds, name->text));) {
        entity->level.kind = entity->level.kind ? entity->level.kind : own->key;
        if (own == layers[count - 1])
            break;
        if (count > DEEPEST_KIND) {
            strewi_error(reader->diagnostics, name->location, "these kinds lead back to themselves");
            name = NULL;
            break;
        }
        layers[count++] = own;
        const Json *base = strewi_written(own, "kind");
        bool extends_built_in = false;
        for (int i = 0; i < COUNT_OF(built_in_kinds); i++)
            extends_built_in |= strewi_same_word(built_in_kinds[i].name, own->key);
        name = base || !extends_built_in ? base : name;
    }
    const Kind *kind = name && name->type == JSON_STRING ? find_built_in(reader, kinds, name) : &built_in_kinds[0];
    entity->level.kind = entity->level.kind ? entity->level.kind : kind->name;
    for (int axis = 0; axis < 3; axis++) {
        const Grid *grid = &reader->ruleset->grid;
        float size = kind->size[axis];
        entity->fallback_size.raw[axis] = size == CELL_WIDE   ? (float)grid->cell
                                          : size == TIER_HIGH ? (float)grid->height
                                                              : size;
    }
    if (defaults && defaults->type == JSON_OBJECT)
        layers[count++] = defaults;
    Json merged = *preset_of(reader, kind);
    while (count--) {
        Json layer = strewi_parts_spliced(reader, layers[count], &merged);
        layer.key = NULL;
        merged = strewi_overlay(reader->arena, &merged, &layer);
    }
    merged.key = written->key;
    merged.key_location = written->key_location;
    merged.location = written->location;
    return strewi_copy(reader->arena, &merged, sizeof merged);
}

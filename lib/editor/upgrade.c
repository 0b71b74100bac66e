/* Strew 0.1 wrote a frozen region's pins into the placements' own entries, each with the name of one region. There they
 * could not outlast an edit of the placement, nor the clearing of that region where a second one overlaps it. */
#include "lib/editor/editor.h"

static Json listed_pin(const Editor *editor, const Json *entry, const Edit *edit) {
    Arena *arena = editor->arena;
    Json pin = {JSON_OBJECT, .key = entry->key};
    const Json *old = strewi_written(entry, "pin"), *place = strewi_written(old, "place");
    strewi_field_set(arena, &pin, "rule", json_text(edit->rule));
    strewi_field_set(arena, &pin, "at", edit->at ? json_text(edit->at) : JSON_NONE);
    for (int i = 0; i < old->count; i++)
        if (!strewi_same_word(old->items[i].key, "by"))
            strewi_field_set(arena, &pin, old->items[i].key, old->items[i]);
    int entity = place ? strewi_namespace_find(&editor->loaded->entity_namespace, place->text) : -1;
    if (!strewi_written(old, "part") && !strewi_written(old, "parts") &&
        (entity < 0 || editor->loaded->entities[entity].parts.count))
        strewi_field_set(arena, &pin, "parts", (Json){.type = JSON_OBJECT});
    return pin;
}

/* A second freeze found the placement pinned, and so wrote nothing. */
static bool shares(const Editor *editor, const RegionEdit *region, const Edit *edit) {
    return editor->planned && region->freeze && !region->order &&
           (!region->rule || region->name_index == edit->name_index) &&
           strewi_region_holds_address(editor->planned, &region->region, edit);
}

void strewi_edits_upgrade(Editor *editor) {
    Arena *arena = editor->arena;
    const Edits *edits = &editor->before.ruleset->edits;
    const Json *entries = editor->file.entries;
    Items *pins = ALLOCATE(arena, Items, edits->regions.count);
    for (const Json *entry = entries->items; entry < entries->items + entries->count; entry++) {
        const Json *by = strewi_written(strewi_written(entry, "pin"), "by");
        uint64_t key;
        if (!by || !target_is_key(entry->key, &key) || !strewi_edit_file_get(&editor->file, by->text))
            continue;
        int index = table_get(&edits->indices, key);
        if (index < 0)
            continue;
        const Edit *edit = &edits->edits.items[index];
        Json pin = listed_pin(editor, entry, edit), rest = *entry;
        for (int i = 0; i < edits->regions.count; i++)
            if (strcmp(edits->regions.items[i].json->key, by->text) == 0 ||
                shares(editor, &edits->regions.items[i], edit))
                PUSH(arena, pins[i], pin);
        strewi_field_set(arena, &rest, "pin", JSON_NONE);
        strewi_edit_file_set(&editor->file, entry->key, rest.count > 1 + (edit->at != NULL) ? rest : JSON_NONE);
    }
    for (int i = 0; i < edits->regions.count; i++) {
        const RegionEdit *region = &edits->regions.items[i];
        Items all = {0};
        Json entry = *region->json;
        for (int j = 0; pins[i].count && j < region->pins.count + pins[i].count; j++)
            PUSH(arena, all,
                 j < region->pins.count ? *region->pins.items[j].json : pins[i].items[j - region->pins.count]);
        strewi_field_set(arena, &entry, "pins", strewi_items_object(arena, all));
        if (all.count)
            strewi_edit_file_set(&editor->file, entry.key, entry);
    }
}

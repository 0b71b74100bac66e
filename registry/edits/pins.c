/* Which pin counts for each placement. */
#include "registry/ruleset.h"

#include "base/hash.h"

#include <stdlib.h>

typedef struct {
    Reader *reader;
    Edits *edits;
    Table unpinned;
} Resolver;

/* Pins come best first, so one that finds its placement pinned can only add the parts. */
static void offer_pin(Resolver *resolver, const Pin *pin, const Json *json, const Json *entry) {
    Edits *edits = resolver->edits;
    Edit offered = {.rule = pin->rule, .at = pin->at, .pin = *pin, .entity = -1};
    strewi_edit_locate(resolver->reader, &offered, json);
    if (table_get(&resolver->unpinned, offered.key) >= 0)
        return;
    int index = table_get(&edits->indices, offered.key);
    if (index >= 0 && offered.is_point && !edit_is_at(&edits->edits.items[index], offered.spot)) {
        if (edits->edits.items[index].is_pinned)
            return;
        index = -1;
    }
    if (index < 0) {
        strewi_table_set(resolver->reader->arena, &edits->indices, offered.key, index = edits->edits.count);
        PUSH(resolver->reader->arena, edits->edits, offered);
    }
    Edit *edit = &edits->edits.items[index];
    if (!edit->keeps_draws) {
        edit->pin = *pin;
        edit->entry = edit->is_pinned ? edit->json : entry;
        edit->is_pinned = edit->keeps_draws = true;
        edit->is_point |= offered.is_point;
        edit->spot = offered.is_point ? offered.spot : edit->spot;
        edit->tier = offered.is_point ? offered.tier : edit->tier;
        if (offered.is_on_mesh) {
            edit->is_on_mesh = true;
            edit->host = offered.host;
            edit->place = offered.place;
        }
    }
    if (!edit->parts && pin->lists_parts && edit->pin.entity == pin->entity &&
        (edit->entity < 0 || edit->entity == pin->entity))
        edit->parts = pin;
}

static void offer_pins(Resolver *resolver, Pins pins, const Json *entry) {
    for (int i = 0; i < pins.count; i++)
        offer_pin(resolver, &pins.items[i], pins.items[i].json, entry);
}

static int compare_orders(const void *a, const void *b) {
    const RegionEdit *first = *(const RegionEdit *const *)a, *second = *(const RegionEdit *const *)b;
    return first->order != second->order ? first->order > second->order ? -1 : 1 : (first > second) - (first < second);
}

/* Strew 0.1 wrote a region's pins into the placements' own entries. */
typedef struct {
    const Pin *pin;
    const Json *json, *region;
} LentPin;
typedef ARRAY(LentPin) LentPins;

static LentPins take_lent_pins(Arena *arena, Edits *edits) {
    Table regions = {0};
    for (int i = 0; i < edits->regions.count; i++)
        strewi_table_set(arena, &regions, hash_name(edits->regions.items[i].json->key), i);
    LentPins lent = {0};
    for (int i = 0; i < edits->edits.count; i++) {
        Edit *edit = &edits->edits.items[i];
        int region = edit->pin.by ? table_get(&regions, hash_name(edit->pin.by)) : -1;
        if (region < 0)
            continue;
        Pin *pin = strewi_copy(arena, &edit->pin, sizeof *pin);
        pin->rule = edit->rule;
        pin->at = edit->at;
        pin->lists_parts = !pin->is_part;
        PUSH(arena, lent, (LentPin){pin, edit->json, edits->regions.items[region].json});
        edit->pin.json = NULL;
    }
    return lent;
}

/* An entry that only lent its pin says nothing more. */
static void index_own_edits(Arena *arena, Edits *edits) {
    int count = 0;
    strewi_table_clear(&edits->indices);
    for (int i = 0; i < edits->edits.count; i++) {
        Edit edit = edits->edits.items[i];
        edit.entry = edit.json;
        edit.keeps_draws = edit.pin.json != NULL;
        edit.is_pinned = edit.keeps_draws || edit.entity >= 0 || edit_moves(&edit);
        edit.parts = edit.keeps_draws && edit.pin.lists_parts ? strewi_copy(arena, &edit.pin, sizeof(Pin)) : NULL;
        if (edit.pin.by && !edit.is_pinned && !edit.deletes && !edit.reroll)
            continue;
        strewi_table_set(arena, &edits->indices, edit.key, count);
        edits->edits.items[count++] = edit;
    }
    edits->edits.count = count;
}

void strewi_pins_resolve(Reader *reader) {
    Edits *edits = &reader->ruleset->edits;
    Resolver resolver = {reader, edits, {0}};
    LentPins lent = take_lent_pins(reader->arena, edits);
    index_own_edits(reader->arena, edits);
    for (int i = 0, count = edits->edits.count; i < count; i++)
        offer_pins(&resolver, edits->edits.items[i].pins, edits->edits.items[i].json);
    const RegionEdit **regions = ALLOCATE(reader->arena, const RegionEdit *, edits->regions.count);
    for (int i = 0; i < edits->regions.count; i++)
        regions[i] = &edits->regions.items[i];
    qsort((void *)regions, (size_t)edits->regions.count, sizeof(const RegionEdit *), compare_orders);
    for (int i = 0; i < edits->regions.count; i++) {
        offer_pins(&resolver, regions[i]->pins, regions[i]->json);
        uint64_t key;
        for (int j = 0; j < regions[i]->unpins.count; j++)
            if (target_is_key(regions[i]->unpins.items[j], &key))
                strewi_table_set(reader->arena, &resolver.unpinned, key, 0);
    }
    for (int i = 0; i < lent.count; i++)
        offer_pin(&resolver, lent.items[i].pin, lent.items[i].json, lent.items[i].region);
    strewi_table_spread(reader->arena, &edits->indices);
}

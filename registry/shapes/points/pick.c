/* `pick` among the rows of a table, spelt as for GeoJSON: a name or an id, `column=value` or `column=*`. */
#include "registry/shapes/points/points.h"

enum { MAX_OFFERED = 20000 };

typedef struct {
    Arena *scratch;
    const MapFile *file;
    int count;
    bool *picked;
    Names offered;
} Picking;

/* A number is the same however it is written. `prefix` goes before the values that are offered. */
static bool pick_by(Picking *picking, const char *column, const char *value, const char *prefix) {
    Lookup lookup = {picking->scratch, picking->file, .name = column};
    double wanted;
    bool is_any = *prefix && strcmp(value, "*") == 0, is_matched = false;
    bool is_number = strewi_number_spelt(picking->scratch, value, strlen(value), false, &wanted);
    for (int row = 0; row < picking->count; row++) {
        const char *text = strewi_lookup_text(&lookup, row);
        if (text &&
            (is_any || strcmp(text, value) == 0 || (is_number && strewi_lookup_number(&lookup, text) == wanted)))
            is_matched = picking->picked[row] = true;
        else if (text && row < MAX_OFFERED && !is_matched)
            PUSH(picking->scratch, picking->offered, strewi_format(picking->scratch, "%s%s", prefix, text));
    }
    return is_matched;
}

static bool pick_item(Reader *reader, Picking *picking, const Json *item) {
    Arena *scratch = picking->scratch;
    const char *text = strewi_pick_text(scratch, item), *equals = strchr(text, '=');
    if (!equals) {
        bool is_named = pick_by(picking, "name", text, "");
        return pick_by(picking, "id", text, "") || is_named ||
               strewi_pick_missed(reader, item, &picking->file->source, &picking->offered);
    }
    Suggestion column = {.misspelt = strewi_copy(scratch, text, (size_t)(equals - text))};
    if (pick_by(picking, column.misspelt, equals + 1, strewi_format(scratch, "%s=", column.misspelt)))
        return true;
    strewi_lookup_text(&(Lookup){scratch, picking->file, column.misspelt, .suggestion = &column}, 0);
    if (column.best && !picking->offered.count)
        PUSH(scratch, picking->offered, strewi_format(scratch, "%s%s", column.best, equals));
    return strewi_pick_missed(reader, item, &picking->file->source, &picking->offered);
}

const bool *strewi_rows_pick(Reader *reader, const WrittenShape *written, const MapFile *file, int count,
                             Arena *arena) {
    bool *picked = memset(ALLOCATE(arena, bool, count), !written->pick, (size_t)count), is_sound = true;
    for (int i = 0; written->pick && i < written->pick->count && is_sound; i++) {
        Picking picking = {strewi_arena_create(arena), file, count, .picked = picked};
        is_sound = pick_item(reader, &picking, &written->pick->items[i]);
        strewi_arena_destroy(picking.scratch);
    }
    return is_sound ? picked : NULL;
}

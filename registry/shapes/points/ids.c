/* Ids that outlast edits to a file: neither the order of its points nor any other point plays a part, but for twins. */
#include "registry/shapes/points/points.h"

typedef struct {
    Reader *reader;
    const Drawing *drawing;
    Lookup lookup;
    uint64_t *ids;
} Naming;

static const char *written_id(Naming *naming, int point) {
    const Drawing *drawing = naming->drawing;
    return naming->lookup.file
               ? strewi_lookup_text(&naming->lookup, drawing->features.items[drawing->marks.items[point].feature])
               : NULL;
}

/* A spreadsheet saves 007 as 7. It leaves longer numbers alone only as text. */
static uint64_t id_hash(const Lookup *lookup, const char *text) {
    enum { EXACT_DIGITS = 15 };
    double number = strlen(text) <= EXACT_DIGITS ? strewi_lookup_number(lookup, text) : NAN;
    return isnan(number) ? hash_name(text) : hash_number(1, number);
}

static void read_ids(Naming *naming) {
    const Mark *marks = naming->drawing->marks.items;
    const char *text = NULL;
    for (int i = 0; i < naming->drawing->marks.count; i++) {
        if (!i || marks[i].feature != marks[i - 1].feature)
            text = written_id(naming, i);
        naming->ids[i] = text ? id_hash(&naming->lookup, text) : marks[i].place;
    }
}

/* Marks the points whose ids are not theirs alone. The points of one feature share its id by right. */
static bool *find_shared(Naming *naming) {
    const Mark *marks = naming->drawing->marks.items;
    const int count = naming->drawing->marks.count;
    bool *is_shared = ALLOCATE(naming->lookup.scratch, bool, count), has_warned = false;
    Table firsts = strewi_table_for(naming->lookup.scratch, count);
    for (int i = 0; i < count; i++) {
        TableSlot *slot = table_slot(&firsts, naming->ids[i]);
        if (!slot->value) {
            *slot = (TableSlot){naming->ids[i], i + 1};
            continue;
        }
        is_shared[i] = is_shared[slot->value - 1] = true;
        if (!has_warned && naming->ids[i] != marks[i].place && marks[i].feature != marks[slot->value - 1].feature) {
            has_warned = true;
            strewi_warning(naming->reader->diagnostics, (Location){&naming->lookup.file->source, marks[i].offset},
                           "an earlier point also has the id \"%s\", so both lose their hand edits if they move; give "
                           "each its own",
                           written_id(naming, i));
        }
    }
    return is_shared;
}

uint64_t *strewi_point_ids(Reader *reader, const MapFile *file, const Drawing *drawing) {
    Arena *scratch = strewi_arena_create(drawing->arena);
    uint64_t *ids = ALLOCATE(reader->arena, uint64_t, drawing->marks.count);
    Naming naming = {reader, drawing, {scratch, file, .name = drawing->id_name ? drawing->id_name : "id"}, ids};
    read_ids(&naming);
    const bool *is_shared = find_shared(&naming);
    /* All that share an id go by their places too. Of twins at one place, the first is as it would be alone. */
    Table twins = {0};
    for (int i = 0; i < drawing->marks.count; i++) {
        if (!is_shared[i])
            continue;
        uint64_t place = drawing->marks.items[i].place, id = ids[i] == place ? place : hash_join(ids[i], place);
        int earlier = table_get(&twins, id) + 1;
        strewi_table_set(scratch, &twins, id, earlier);
        ids[i] = earlier ? hash_join(id, (uint64_t)earlier) : id;
    }
    strewi_arena_destroy(scratch);
    return ids;
}

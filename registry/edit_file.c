#include "registry/edit_file.h"

#include "base/hash.h"
#include "base/outputs.h"
#include "registry/edits.h"

static const char empty_file[] = "// Hand edits, one on each line.\n{\n  \"strew\": 1,\n  \"edits\": {\n  }\n}\n";

static uint64_t target_hash(const char *target) {
    uint64_t key;
    return target_is_key(target, &key) ? key : hash_name(target);
}

bool strewi_edit_file_open(EditFile *file) {
    const Json *root = strewi_edits_parse(file->arena, file->diagnostics, &file->source);
    if (root && !file->source.text) {
        file->source = (Source){file->source.path, empty_file, (int)sizeof empty_file - 1};
        root = strewi_json_parse(file->arena, file->diagnostics, &file->source);
    }
    file->entries = strewi_written(root, "edits");
    file->changes = (Json){.type = JSON_OBJECT};
    for (int i = 0; file->entries && i < file->entries->count; i++)
        strewi_table_set(file->arena, &file->indices, target_hash(file->entries->items[i].key), i);
    return file->entries != NULL;
}

const Json *strewi_edit_file_get(const EditFile *file, const char *target) {
    int index = table_get(&file->indices, target_hash(target));
    return index >= 0 ? &file->entries->items[index] : NULL;
}

void strewi_edit_file_set(EditFile *file, const char *target, Json value) {
    if (file->changes.count == file->capacity)
        file->changes.items = strewi_array_grow(file->arena, file->changes.items, &file->capacity,
                                                (int64_t)file->capacity + 1, sizeof(Json));
    value.key = target;
    file->changes.items[file->changes.count++] = value;
}

/* Past white space and comments. The text has parsed, so each of those ends. */
static const char *skip_blank(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n");
        if (text[0] != '/')
            return text;
        text = text[1] == '*' ? strstr(text + 2, "*/") + 2 : text + strcspn(text, "\n");
    }
}

/* Past the value that starts here. */
static const char *skip_value(const char *text) {
    int depth = 0;
    do {
        text = skip_blank(text);
        if (*text == '"') {
            while (*++text != '"')
                text += *text == '\\';
            text++;
        } else if (strchr("{[]},:", *text)) {
            depth += (*text == '{' || *text == '[') - (*text == '}' || *text == ']');
            text++;
        } else {
            text += strcspn(text, "]}, \t\r\n/");
        }
    } while (depth);
    return text;
}

/* The start of the line, if only blanks come before `text` on it; otherwise `text`. */
static const char *line_start(const char *text, const char *limit) {
    const char *start = text;
    while (start > limit && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    return start[-1] == '\n' ? start : text;
}

typedef struct {
    const EditFile *file;
    Writer *writer;
    Namespace changes;
    int next; /* the first change that may still have to be added */
    const char *copied, *newline;
} Splice;

static void copy_up_to(Splice *splice, const char *end) {
    strewi_write(splice->writer, splice->copied, (size_t)(end - splice->copied));
    splice->copied = end;
}

/* Adds the new entries that sort before `key`, or with NULL all that are left, on lines before `before`. */
static void add_entries(Splice *splice, const char *key, const char *before) {
    for (; splice->next < splice->changes.count && (!key || strcmp(splice->changes.items[splice->next]->key, key) < 0);
         splice->next++) {
        const Json *change = splice->changes.items[splice->next];
        if (change->type == JSON_NULL || strewi_edit_file_get(splice->file, change->key))
            continue;
        copy_up_to(splice, line_start(before, splice->copied));
        write_text(splice->writer, "    ");
        strewi_write_string(splice->writer, change->key);
        write_text(splice->writer, ": ");
        strewi_write_json(splice->writer, change);
        strewi_write_format(splice->writer, ",%s", splice->newline);
    }
}

static void splice_entry(Splice *splice, const Json *entry, const Json *change) {
    const char *text = splice->file->source.text, *start = text + entry->key_place.offset,
               *end = skip_value(text + entry->place.offset);
    const char *comma = *skip_blank(end) == ',' ? skip_blank(end) : NULL;
    add_entries(splice, entry->key, start);
    if (change && change->type == JSON_NULL) {
        const char *rest = comma ? comma + 1 : end, *after = rest + strspn(rest, " \t\r");
        const char *line = line_start(start, splice->copied);
        bool alone = line[-1] == '\n' && *after == '\n';
        copy_up_to(splice, alone ? line : start);
        splice->copied = alone ? after + 1 : rest;
        return;
    }
    copy_up_to(splice, change ? text + entry->place.offset : end);
    if (change)
        strewi_write_json(splice->writer, change);
    splice->copied = end;
    write_text(splice->writer, comma || splice->next == splice->changes.count ? "" : ",");
}

bool strewi_edit_file_commit(EditFile *file, Writer *undo) {
    Outputs outputs = {file->arena, .diagnostics = file->diagnostics};
    const char *text = file->source.text;
    Splice splice = {file,
                     strewi_outputs_open(&outputs, file->source.path),
                     strewi_namespace(file->arena, "", &file->changes),
                     0,
                     text,
                     strstr(text, "\r\n") ? "\r\n" : "\n"};
    if (!splice.writer)
        return false;
    const Json entries = *file->entries;
    Table changed = {0};
    Json before = {
        .type = JSON_OBJECT, .count = file->changes.count, .items = ALLOCATE(file->arena, Json, file->changes.count)};
    for (int i = 0; i < file->changes.count; i++) {
        const char *target = file->changes.items[i].key;
        const Json *entry = strewi_edit_file_get(file, target);
        const Json pair[2] = {entry ? *entry : (Json){.type = JSON_NULL}, file->changes.items[i]};
        before.items[i] = (Json){JSON_ARRAY, 2, strewi_copy(file->arena, pair, sizeof pair), .key = target};
        strewi_table_set(file->arena, &changed, target_hash(target), i);
    }
    for (int i = 0; i < entries.count; i++) {
        int index = table_get(&changed, target_hash(entries.items[i].key));
        splice_entry(&splice, &entries.items[i], index >= 0 ? &file->changes.items[index] : NULL);
    }
    add_entries(&splice, NULL, skip_value(text + entries.place.offset) - 1);
    copy_up_to(&splice, text + file->source.size);
    strewi_write_json(undo, &before);
    return strewi_outputs_commit(&outputs);
}

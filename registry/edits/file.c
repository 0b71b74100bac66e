#include "registry/edits/file.h"

#include "base/files/outputs.h"
#include "base/hash.h"
#include "registry/edits/edits.h"

static const Json none = {.type = JSON_NULL};

static uint64_t target_hash(const char *target) {
    uint64_t key;
    return target_is_key(target, &key)
               ? key
               : hash_name(strewi_same_word(target, LAYOUT_EDIT_NAME) ? LAYOUT_EDIT_NAME : target);
}

bool strewi_edit_file_open(EditFile *file) {
    if (!strewi_edits_fetch(file->arena, file->diagnostics, &file->source))
        return false;
    if (!(file->exists = file->source.text != NULL))
        file->source = (Source){file->source.path, EMPTY_EDIT_FILE, (int)sizeof EMPTY_EDIT_FILE - 1};
    file->entries = strewi_edits_parse(file->arena, file->diagnostics, &file->source);
    for (int i = file->entries ? file->entries->count - 1 : -1; i >= 0; i--)
        strewi_table_set(file->arena, &file->indices, target_hash(file->entries->items[i].key), i);
    return file->entries != NULL;
}

static const Json *saved_entry(const EditFile *file, const char *target) {
    int index = table_get(&file->indices, target_hash(target));
    return index >= 0 ? &file->entries->items[index] : &none;
}

const Json *strewi_edit_file_get(const EditFile *file, const char *target) {
    int change = table_get(&file->change_indices, target_hash(target));
    const Json *entry = change >= 0 ? &file->changes.items[change] : saved_entry(file, target);
    return entry->type == JSON_NULL ? NULL : entry;
}

bool strewi_edit_file_set(EditFile *file, const char *target, Json value) {
    const Json *old = strewi_edit_file_get(file, target);
    if (strewi_json_equal(old ? old : &none, &value))
        return false;
    int change = table_get(&file->change_indices, target_hash(target));
    if (change < 0) {
        strewi_table_set(file->arena, &file->change_indices, target_hash(target), change = file->changes.count);
        PUSH(file->arena, file->changes, none);
    }
    value.key = target;
    file->changes.items[change] = value;
    return true;
}

/* The text has parsed, so each comment ends. */
static const char *skip_comment(const char *text) {
    return text[1] == '*' ? strstr(text + 2, "*/") + 2 : text + strcspn(text, "\r\n");
}

static const char *skip_blank(const char *text) {
    while (*(text += strspn(text, " \t\r\n")) == '/')
        text = skip_comment(text);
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
    Writer writer;
    Namespace changes;
    int next; /* the first change that may still have to be added */
    const char *copied, *newline;
} Splice;

static void copy_up_to(Splice *splice, const char *end) {
    strewi_write(&splice->writer, splice->copied, (size_t)(end - splice->copied));
    splice->copied = end;
}

static void write_name(Writer *writer, const char *before, const char *name, const char *after) {
    write_text(writer, before);
    strewi_write_string(writer, name);
    write_text(writer, after);
}

/* A region has a line for each of its pins. */
static void write_entry(Splice *splice, const Json *entry) {
    Writer *writer = &splice->writer;
    uint64_t key;
    const Json *pins = target_is_key(entry->key, &key) ? NULL : strewi_written(entry, "pins");
    write_name(writer, "", entry->key, ": ");
    if (!pins || pins->type != JSON_OBJECT || !pins->count) {
        strewi_write_json(writer, entry);
        return;
    }
    write_text(writer, "{");
    for (const Json *field = entry->items; field < entry->items + entry->count; field++)
        if (field != pins) {
            write_name(writer, "", field->key, ":");
            strewi_write_json(writer, field);
            write_text(writer, ",");
        }
    strewi_write_format(writer, "\"pins\":{%s", splice->newline);
    for (int i = 0; i < pins->count; i++) {
        write_name(writer, "      ", pins->items[i].key, ": ");
        strewi_write_json(writer, &pins->items[i]);
        write_text(writer, ",");
        write_text(writer, splice->newline);
    }
    write_text(writer, "    }}");
}

/* Adds the new entries that sort before `key`, or with NULL all that are left, on lines before `before`. */
static void add_entries(Splice *splice, const char *key, const char *before) {
    for (; splice->next < splice->changes.count && (!key || strcmp(splice->changes.items[splice->next]->key, key) < 0);
         splice->next++) {
        const Json *change = splice->changes.items[splice->next];
        if (change->type == JSON_NULL || saved_entry(splice->file, change->key) != &none)
            continue;
        copy_up_to(splice, line_start(before, splice->copied));
        write_text(&splice->writer, "    ");
        write_entry(splice, change);
        strewi_write_format(&splice->writer, ",%s", splice->newline);
    }
}

/* The comments inside an entry that is rewritten or removed go on lines before it. */
static void rescue_comments(Splice *splice, const char *start, const char *end) {
    for (const char *text = start; text < end;) {
        if (*text == '/') {
            copy_up_to(splice, line_start(start, splice->copied));
            write_text(&splice->writer, "    ");
            strewi_write(&splice->writer, text, (size_t)(skip_comment(text) - text));
            write_text(&splice->writer, splice->newline);
            text = skip_comment(text);
        } else if (*text++ == '"') {
            while (*text != '"')
                text += 1 + (*text == '\\');
            text++;
        }
    }
}

static void splice_entry(Splice *splice, const Json *entry, const Json *change) {
    const char *text = splice->file->source.text, *start = text + entry->key_location.offset, *end = text + entry->end;
    const char *comma = *skip_blank(end) == ',' ? skip_blank(end) : NULL;
    add_entries(splice, entry->key, start);
    if (change && change->type == JSON_NULL) {
        const char *rest = comma ? comma + 1 : end, *after = rest + strspn(rest, " \t\r");
        rescue_comments(splice, start, rest);
        const char *line = line_start(start, splice->copied);
        bool alone = line[-1] == '\n' && *after == '\n';
        copy_up_to(splice, alone ? line : start);
        splice->copied = alone ? after + 1 : after[-1] == '\r' ? rest : after;
        return;
    }
    if (change) {
        rescue_comments(splice, start, end);
        copy_up_to(splice, start);
        Json renamed = *change;
        renamed.key = entry->key;
        write_entry(splice, &renamed);
        splice->copied = end;
    }
    copy_up_to(splice, end);
    write_text(&splice->writer, comma || splice->next == splice->changes.count ? "" : ",");
}

const Source *strewi_edit_file_text(const EditFile *file) {
    const char *text = file->source.text;
    const Json changes = {JSON_OBJECT, file->changes.count, .items = file->changes.items}, *entries = file->entries;
    Splice splice = {file,
                     {.arena = file->arena},
                     strewi_namespace(file->arena, "", &changes),
                     0,
                     text,
                     strstr(text, "\r\n") ? "\r\n" : "\n"};
    for (const Json *entry = entries->items; entry < entries->items + entries->count; entry++) {
        int change = table_get(&file->change_indices, target_hash(entry->key));
        const Json *first = saved_entry(file, entry->key);
        bool is_repeat = first != entry && strewi_json_equal(first, entry);
        splice_entry(&splice, entry, is_repeat ? &none : change >= 0 ? &file->changes.items[change] : NULL);
    }
    add_entries(&splice, NULL, text + entries->end - 1);
    copy_up_to(&splice, text + file->source.size);
    if (splice.writer.used > LARGEST_EDIT_FILE) {
        strewi_error(file->diagnostics, NOWHERE,
                     "this would take \"%s\" over the limit of %d MB; freeze less, or only one rule", file->source.path,
                     LARGEST_EDIT_FILE >> 20);
        return NULL;
    }
    strewi_write(&splice.writer, "", 1);
    const Source source = {file->source.path, splice.writer.bytes, (int)splice.writer.used - 1};
    return strewi_copy(file->arena, &source, sizeof source);
}

bool strewi_edit_file_is_stale(const EditFile *file) {
    Source now = {.path = file->source.path};
    if (!strewi_edits_fetch(file->arena, &(Diagnostics){.muted = true}, &now))
        return true;
    return !now.text ? file->exists
                     : !file->exists || now.size != file->source.size ||
                           memcmp(now.text, file->source.text, (size_t)now.size) != 0;
}

bool strewi_edit_file_commit(const EditFile *file, Writer *undo) {
    Outputs outputs = {file->arena, .diagnostics = file->diagnostics};
    const Source *text = strewi_edit_file_text(file);
    Writer *writer = text ? strewi_outputs_open(&outputs, file->source.path) : NULL;
    if (!writer)
        return false;
    strewi_write(writer, text->text, (size_t)text->size);
    Json pairs = {JSON_OBJECT, file->changes.count, .items = ALLOCATE(file->arena, Json, file->changes.count)};
    for (int i = 0; i < file->changes.count; i++) {
        const char *target = file->changes.items[i].key;
        const Json pair[2] = {*saved_entry(file, target), file->changes.items[i]};
        pairs.items[i] = (Json){JSON_ARRAY, 2, strewi_copy(file->arena, pair, sizeof pair), .key = target};
    }
    strewi_write_json(undo, &pairs);
    return strewi_outputs_commit(&outputs);
}

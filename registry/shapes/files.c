#include "registry/shapes/files.h"

#include "base/files/file.h"
#include "registry/ruleset.h"

MapFiles *strewi_map_files(Reader *reader) {
    if (!reader->map_files) {
        Arena *arena = strewi_arena_create(reader->arena);
        reader->map_files = ALLOCATE(arena, MapFiles, 1);
        reader->map_files->arena = arena;
    }
    return reader->map_files;
}

void strewi_map_files_release(Reader *reader) {
    strewi_arena_destroy(reader->map_files ? reader->map_files->arena : NULL);
    reader->map_files = NULL;
}

static MapFormat format_of(const char *path) {
    static const char *const tiled[] = {".tmx", ".tmj", NULL}, *const geojson[] = {".geojson", ".json", NULL};
    static const char *const tables[] = {".csv", ".tsv", ".txt", NULL};
    const char *extension = strewi_path_extension(path);
    return strewi_same_word(extension, ".svg")         ? MAP_SVG
           : strewi_same_word(extension, ".geo")       ? MAP_HOUDINI
           : strewi_find_word(tables, extension) >= 0  ? MAP_CSV
           : strewi_find_word(tiled, extension) >= 0   ? MAP_TILED
           : strewi_find_word(geojson, extension) >= 0 ? MAP_GEOJSON
                                                       : MAP_OTHER;
}

MapFile *strewi_map_file_at(Reader *reader, const char *path, Location location) {
    MapFiles *files = strewi_map_files(reader);
    int index = table_get(&files->indices, hash_name(path));
    if (index >= 0)
        return files->files.items[index]->source.text ? files->files.items[index] : NULL;
    if (files->files.count == MAX_MAP_FILES) {
        strewi_error(reader->diagnostics, location, "this file is past the limit of %d map files in a ruleset",
                     MAX_MAP_FILES);
        return NULL;
    }
    MapFile *file = ALLOCATE(files->arena, MapFile, 1);
    strewi_table_set(files->arena, &files->indices, hash_name(path), files->files.count);
    PUSH(files->arena, files->files, file);
    const char *problem = NULL;
    file->source.path = strewi_copy(reader->arena, path, strlen(path));
    PUSH(reader->arena, reader->ruleset->inputs, file->source.path);
    file->source.text = strewi_file_read(files->arena, path, LARGEST_MAP_FILE, &file->source.size, &problem);
    if (!file->source.text) {
        strewi_error(reader->diagnostics, location, "cannot read \"%s\": %s", path, problem);
        return NULL;
    }
    file->format = format_of(path);
    /* Tiled also saves maps as .json. */
    if (file->format == MAP_GEOJSON && !strstr(file->source.text, "\"coordinates\"") &&
        strstr(file->source.text, "\"tilewidth\""))
        file->format = MAP_TILED;
    return file;
}

MapFile *strewi_map_file(Reader *reader, const Json *name) {
    const char *path = strewi_document_path(reader->arena, reader->diagnostics, reader->document, name, NULL);
    return path ? strewi_map_file_at(reader, path, name->location) : NULL;
}

const char *strewi_pick_text(Arena *arena, const Json *item) {
    return item->type == JSON_STRING ? item->text : strewi_format(arena, "%s", NUMBER_TEXT(item->number));
}

bool strewi_pick_missed(Reader *reader, const Json *item, const Source *source, const Names *names) {
    enum { MAX_LISTED = 8 };
    Suggestion suggestion = {.misspelt = strewi_pick_text(reader->arena, item)};
    const char *listed[MAX_LISTED + 1] = {0};
    for (int i = 0, count = 0; i < names->count; i++) {
        strewi_suggestion_offer(&suggestion, names->items[i]);
        if (count < MAX_LISTED && strewi_find_word(listed, names->items[i]) < 0)
            listed[count++] = names->items[i];
    }
    return strewi_error(reader->diagnostics, item->location, "nothing in \"%s\" is named \"%s\"%s", source->path,
                        suggestion.misspelt,
                        suggestion.best ? strewi_suggestion_text(reader->arena, &suggestion)
                        : names->count  ? strewi_format(reader->arena, "; pick a name such as %s",
                                                        strewi_list_words(reader->arena, listed))
                                        : "; name it there, or remove \"pick\"");
}

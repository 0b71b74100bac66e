#include "exporters/side_files.h"

#include "base/files/file.h"
#include "base/hash.h"
#include "exporters/names.h"
#include "kit/model.h"

const char *strewi_side_folder(const Export *export, const char *suffix) {
    const char *name = strewi_path_name(export->path);
    int stem_length = (int)(strlen(name) - strlen(strewi_path_extension(name)));
    char *folder = strewi_format(export->arena, "%.*s%s", stem_length, name, suffix);
    /* A path with a colon could name a drive, so it would not start at the level's folder. */
    for (char *colon = folder; (colon = strchr(colon, ':'));)
        *colon = '_';
    return folder;
}

SideFiles strewi_side_files(const Export *export, const char *suffix) {
    return (SideFiles){.export = *export,
                       .folder = strewi_side_folder(export, suffix),
                       .entity_names = strewi_plain_entity_names(export->arena, export->level)};
}

void strewi_side_files_extend(SideFiles *files, const Level *level) {
    files->export.level = level;
    files->entity_names = strewi_plain_entity_names(files->export.arena, level);
}

/* No plain name holds two underscores in a row, so no two pairs give one name. */
const char *strewi_side_name(const SideFiles *files, int entity, int material) {
    if (material < 0)
        return files->entity_names[entity];
    return strewi_format(files->export.arena, "%s__%s", files->entity_names[entity], files->entity_names[material]);
}

const Prototype *strewi_side_prototype(SideFiles *files, const Chunk *chunk) {
    Arena *arena = files->export.arena;
    uint64_t hash = hash_pair(0, chunk->entity, chunk->material);
    if (table_get(&files->known_prototypes, hash) < 0) {
        Prototype *added = ALLOCATE(arena, Prototype, 1);
        *added = (Prototype){&files->export.level->entities[chunk->entity], chunk->entity, chunk->material,
                             strewi_side_name(files, chunk->entity, chunk->material), 0};
        strewi_table_set(arena, &files->known_prototypes, hash, files->prototypes.count);
        PUSH(arena, files->prototypes, added);
    }
    Prototype *prototype = files->prototypes.items[table_get(&files->known_prototypes, hash)];
    prototype->chunk_count++;
    return prototype;
}

bool strewi_side_file_is_new(SideFiles *files, const char *name, const char **path) {
    bool is_new = table_get(&files->written, hash_name(name)) < 0;
    strewi_table_set(files->export.arena, &files->written, hash_name(name), 0);
    *path = strewi_format(files->export.arena, "%s/%s", files->folder, name);
    return is_new;
}

const char *strewi_side_file_on_disk(const SideFiles *files, const char *path) {
    Arena *arena = files->export.arena;
    return strewi_path_join(arena, strewi_path_folder(arena, files->export.path), path);
}

Writer *strewi_side_file_open(const SideFiles *files, const char *path) {
    return strewi_outputs_open(files->export.outputs, strewi_side_file_on_disk(files, path));
}

const char *strewi_side_image(SideFiles *files, int image) {
    const KitImage *source = strewi_kit_image(files->export.kit, image);
    const char *type = strchr(source->mime_type, '/') + 1, *path;
    const char *name = strewi_format(files->export.arena, "image-%016llx.%s", (unsigned long long)source->hash,
                                     strcmp(type, "jpeg") == 0 ? "jpg" : type);
    if (!strewi_side_file_is_new(files, name, &path))
        return path;
    Writer *file = strewi_side_file_open(files, path);
    if (!file)
        return NULL;
    strewi_write(file, source->bytes, (size_t)source->size);
    strewi_outputs_close(file);
    return path;
}

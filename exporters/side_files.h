/* The folder of meshes and images beside a level file. */
#ifndef STREW_EXPORTERS_SIDE_FILES_H
#define STREW_EXPORTERS_SIDE_FILES_H

#include "base/table.h"
#include "exporters/exporter.h"

/* An entity under a chunk's `material`: what placements are copies of. */
typedef struct {
    const LevelEntity *entity;
    int index, material; /* among the level's entities */
    const char *name;    /* plain */
    int chunk_count;     /* so far */
} Prototype;

typedef struct {
    Export export;
    const char *folder;            /* its name alone */
    const char **entity_names;     /* plain, by the level's entities */
    ARRAY(Prototype *) prototypes; /* in the order of first use */
    Table written, known_prototypes;
} SideFiles;

/* For the export "out/level.tscn" and the suffix "_godot", the folder is "out/level_godot". It is made when a file
 * needs it. Each format takes a suffix of its own, so that one cook can write several. */
SideFiles strewi_side_files(const Export *export, const char *suffix);
/* That folder's name alone. */
const char *strewi_side_folder(const Export *export, const char *suffix);

/* Goes on with a copy of its level that has more entities. */
void strewi_side_files_extend(SideFiles *files, const Level *level);

/* A plain name for an entity under a chunk's `material`: "wall", or "wall__mossy". */
const char *strewi_side_name(const SideFiles *files, int entity, int material);

/* Counts a chunk and returns its prototype. */
const Prototype *strewi_side_prototype(SideFiles *files, const Chunk *chunk);

/* Sets `path` to that of the file `name` as seen from the level file's folder, with forward slashes. Returns true the
 * first time that it is asked about a name, which is when the caller writes the file. */
bool strewi_side_file_is_new(SideFiles *files, const char *name, const char **path);
/* Where such a path is on disk. */
const char *strewi_side_file_on_disk(const SideFiles *files, const char *path);
/* Starts the file at such a path. End it with strewi_outputs_close. NULL after an error. */
Writer *strewi_side_file_open(const SideFiles *files, const char *path);

/* The path of one of the kit's images, which is named after its content and written once. NULL after an error. */
const char *strewi_side_image(SideFiles *files, int image);

#endif

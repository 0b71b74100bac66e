/* Paths and files. Paths are UTF-8 on every platform, and either slash separates folders. */
#ifndef STREW_BASE_FILES_FILE_H
#define STREW_BASE_FILES_FILE_H

#include "base/text/text.h"

#include <stdio.h>

/* `path` as seen from `folder`, with forward slashes. An absolute path or an empty folder leaves it as it is. */
const char *strewi_path_join(Arena *arena, const char *folder, const char *path);
/* All before the last slash; "" for a bare name. */
const char *strewi_path_folder(Arena *arena, const char *path);
/* All after the last slash. */
const char *strewi_path_name(const char *path);
/* The last dot of the name and what follows; "" if there is none. */
const char *strewi_path_extension(const char *path);

#ifdef _WIN32
/* A path as Windows takes it. */
wchar_t *strewi_path_wide(Arena *arena, const char *path);
#endif

/* A whole regular file with a NUL after it. On failure returns NULL and sets `problem` to the cause, such as "there
 * is no such file", with a suggestion where a file of a near name exists. */
char *strewi_file_read(Arena *arena, const char *path, int64_t size_limit, int *size, const char **problem);
/* Whether the path leads to anything. */
bool strewi_file_exists(Arena *arena, const char *path);
/* Whether two paths lead to one existing file, by whatever links or spelling. */
bool strewi_file_same(Arena *arena, const char *a, const char *b);
/* Whether the path exists and is a folder, a device or anything else but a regular file. */
bool strewi_file_is_special(Arena *arena, const char *path);
/* The nearest folder above `path` that exists; "." for the current one. */
const char *strewi_nearest_folder(Arena *arena, const char *path);
/* Adds the names in a folder to `names`, in no set order. */
void strewi_folder_list(Arena *arena, const char *folder, Names *names);
/* Makes a folder and any that lead to it. Failure shows when a file is created there. */
void strewi_folder_create(Arena *arena, const char *folder);

/* Creates a file for reading and writing. Returns NULL, with errno set, if it exists or cannot be made. */
FILE *strewi_file_create(Arena *arena, const char *path);
/* These two take all `size` bytes or return false. The stream must have no buffer. */
bool strewi_file_read_at(FILE *file, int64_t offset, void *bytes, size_t size);
bool strewi_file_write_at(FILE *file, int64_t offset, const void *bytes, size_t size);
/* Moves `from` over `to` in one step. */
bool strewi_file_replace(Arena *arena, const char *from, const char *to);
/* Deletes the file when the arena is destroyed, unless `*is_disowned` by then: the name may be another writer's. */
void strewi_file_remove_later(Arena *arena, const char *path, const bool *is_disowned);
/* The cause of a failed file call, from its errno. */
const char *strewi_file_problem(int error);

#endif

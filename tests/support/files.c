#include "tests/support/files.h"

#include "base/files/file.h"
#include "tests/test.h"

char *must_read(const char *path, int *size) {
    static Arena *kept;
    if (!kept)
        kept = strewi_arena_create(NULL);
    assert_non_null(kept);
    int unwanted;
    const char *problem;
    char *bytes = strewi_file_read(kept, path, INT32_MAX, size ? size : &unwanted, &problem);
    if (!bytes)
        print_error("%s: %s\n", path, problem);
    assert_non_null(bytes);
    return bytes;
}

void must_write(const char *path, const void *bytes, size_t size) {
    Arena *arena = strewi_arena_create(NULL);
    assert_non_null(arena);
    strewi_folder_create(arena, strewi_path_folder(arena, path));
    (void)remove(path);
    FILE *file = strewi_file_create(arena, path);
    strewi_arena_destroy(arena);
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void must_write_text(const char *path, const char *text) {
    must_write(path, text, strlen(text));
}

#include "tests/support/folders.h"

#include "base/files/file.h"
#include "tests/test.h"

#ifdef _WIN32
#include <direct.h>
#include <io.h>
#endif

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Names names_in(Arena *arena, const char *folder) {
    Names all = {0}, names = {0};
    strewi_folder_list(arena, folder, &all);
    for (int i = 0; i < all.count; i++)
        if (strcmp(all.items[i], ".") != 0 && strcmp(all.items[i], "..") != 0)
            PUSH(arena, names, all.items[i]);
    if (names.count)
        qsort((void *)names.items, (size_t)names.count, sizeof *names.items, compare_names);
    return names;
}

static bool remove_one(const char *path) {
#ifdef _WIN32
    (void)_chmod(path, _S_IREAD | _S_IWRITE);
    return remove(path) == 0 || _rmdir(path) == 0;
#else
    return remove(path) == 0;
#endif
}

void must_empty(Arena *arena, const char *folder) {
    strewi_folder_create(arena, folder);
    Names names = names_in(arena, folder);
    for (int i = 0; i < names.count; i++) {
        const char *path = strewi_path_join(arena, folder, names.items[i]);
        if (remove_one(path))
            continue;
        must_empty(arena, path);
        assert_true(remove_one(path));
    }
}

const char *listing_of(Arena *arena, const char *folder) {
    const char *listing = "";
    Names names = names_in(arena, folder);
    for (int i = 0; i < names.count; i++)
        listing = strewi_format(arena, "%s%s ", listing, names.items[i]);
    return listing;
}

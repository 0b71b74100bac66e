#ifdef __linux__
#define _GNU_SOURCE          /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _FILE_OFFSET_BITS 64 /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "base/files/reserve.h"

#ifdef __linux__
#include <fcntl.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { EXT4_TYPE = 0xef53 };

/* Only where it is known to pay. Btrfs, for one, does not compress what was reserved. */
void strewi_reserve_space(FILE *file, int64_t offset, int64_t size) {
    struct statfs system;
    if (fstatfs(fileno(file), &system) == 0 && system.f_type == EXT4_TYPE)
        (void)fallocate(fileno(file), FALLOC_FL_KEEP_SIZE, offset, size);
}

void strewi_release_space(FILE *file, int64_t size) {
    (void)!ftruncate(fileno(file), size);
}
#else
void strewi_reserve_space(FILE *file, int64_t offset, int64_t size) {
    (void)file, (void)offset, (void)size;
}

void strewi_release_space(FILE *file, int64_t size) {
    (void)file, (void)size;
}
#endif

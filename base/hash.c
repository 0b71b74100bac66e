#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t strewi_hash_bytes(const void *bytes, size_t size) {
    return bytes && size ? XXH64(bytes, size, 0) : 0;
}

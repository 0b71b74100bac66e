#include "base/hash.h"

#include "base/vectors.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t strewi_hash_bytes(const void *bytes, size_t size) {
    return bytes && size ? XXH64(bytes, size, 0) : 0;
}

KERNEL void draw_each(uint64_t channel, const uint64_t *restrict keys, int count, uint64_t *restrict bits) {
    for (int i = 0; i < count; i++)
        bits[i] = draw_bits(channel, keys[i]);
}
WIDEST_BUILD(draw_all, draw_each, (uint64_t channel, const uint64_t *keys, int count, uint64_t *bits),
             (channel, keys, count, bits))

void strewi_draw_all_bits(uint64_t channel, const uint64_t *keys, int count, uint64_t *bits) {
    draw_all(channel, keys, count, bits);
}

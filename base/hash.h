/* Keys and draws. Every random choice in Strew is a hash of a seed, a key and a channel, never a stream.
 * Changing anything here changes every level. */
#ifndef STREW_BASE_HASH_H
#define STREW_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

uint64_t strewi_hash_bytes(const void *bytes, size_t size);

static inline uint64_t hash_name(const char *name) {
    return strewi_hash_bytes(name, strlen(name));
}

/* The splitmix64 finaliser (Steele, Lea and Flood, 2014): a bijection that spreads every bit. */
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

/* Folds `value` into `hash`. The order of the arguments matters. */
static inline uint64_t hash_join(uint64_t hash, uint64_t value) {
    return hash_mix(hash + (value + 1) * 0x9e3779b97f4a7c15U);
}

static inline uint64_t hash_pair(uint64_t hash, int32_t first, int32_t second) {
    return hash_join(hash, (uint64_t)(uint32_t)first << 32 | (uint32_t)second);
}

/* The same for a number. Adding zero turns -0 into 0. */
static inline uint64_t hash_number(uint64_t hash, double number) {
    uint64_t bits;
    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    return hash_join(hash, bits);
}

/* 64 random bits for a key. A channel is a hash of the seed and of what the draw decides. */
static inline uint64_t draw_bits(uint64_t channel, uint64_t key) {
    return hash_mix(channel ^ key);
}

/* draw_bits of each key. */
void strewi_draw_all_bits(uint64_t channel, const uint64_t *keys, int count, uint64_t *bits);

/* From 0 up to but not including 1. */
static inline double unit_of(uint64_t bits) {
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* From 0 to `count` - 1. */
static inline int index_of(uint64_t bits, int count) {
    return (int)((bits >> 32) * (uint64_t)count >> 32);
}

/* -log2 of a uniform draw, by a fixed polynomial so that every platform agrees. Divided by a weight, the
 * smallest among several wins in proportion to that weight, and a changed weight disturbs no other pair. */
static inline float exponential_of(uint32_t bits) {
    float uniform = (float)(int32_t)(bits >> 9) + 0.5F, mantissa;
    uint32_t pattern;
    memcpy(&pattern, &uniform, sizeof pattern);
    int32_t exponent = (int32_t)(pattern >> 23) - 127;
    pattern = (pattern & 0x7fffffU) | 0x3f800000U;
    memcpy(&mantissa, &pattern, sizeof mantissa);
    /* Expanded about a mantissa of 2, where the result nears zero and relative error decides rare picks. */
    float below = 2 - mantissa;
    return (float)(22 - exponent) + below * (0.721348F + below * (0.184717F + below * (0.032935F + below * 0.061F)));
}

#endif

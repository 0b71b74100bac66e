/* Loops that are written once and built three times: for every processor, for AVX2 and for AVX-512. All give the same
 * bits, as long as no multiply and add are fused, which .ci/check-symbols checks. */
#ifndef STREW_BASE_VECTORS_H
#define STREW_BASE_VECTORS_H

#include <stdint.h>

/* For a kernel and all that it calls, so that each build takes its own copy. */
#if defined(__GNUC__)
#define KERNEL static inline __attribute__((always_inline))
#elif defined(_MSC_VER)
#define KERNEL static __forceinline
#else
#define KERNEL static inline
#endif

/* The index of the lowest bit that is set. There must be one. */
#ifdef _MSC_VER
#include <intrin.h>
KERNEL int lowest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
}
#else
KERNEL int lowest_bit(uint64_t bits) {
    return __builtin_ctzll(bits);
}
#endif

/* Compilers know this form, and use the processor's instruction where there is one. */
KERNEL int count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56);
}

/* Defines `static void name parameters`, which calls `kernel arguments` in the widest build that the processor runs.
 * GCC for Windows does not align its stack for AVX2. */
#if defined(__GNUC__) && defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32)) &&                            \
    !defined(STREW_BASELINE_ONLY)
#ifdef STREW_WITHOUT_AVX512
#define HAS_AVX512 0
#else
/* Every processor with these two has the others. */
#define HAS_AVX512 (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
#endif
#define WIDEST_BUILD(name, kernel, parameters, arguments)                                                              \
    __attribute__((target("avx2,bmi,bmi2"))) static void name##_avx2 parameters {                                      \
        kernel arguments;                                                                                              \
    }                                                                                                                  \
    __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,bmi,bmi2"))) static void name##_avx512 parameters {      \
        kernel arguments;                                                                                              \
    }                                                                                                                  \
    static void name parameters {                                                                                      \
        if (HAS_AVX512)                                                                                                \
            name##_avx512 arguments;                                                                                   \
        else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))                                     \
            name##_avx2 arguments;                                                                                     \
        else                                                                                                           \
            kernel arguments;                                                                                          \
    }
#else
#define WIDEST_BUILD(name, kernel, parameters, arguments)                                                              \
    static void name parameters {                                                                                      \
        kernel arguments;                                                                                              \
    }
#endif

#endif

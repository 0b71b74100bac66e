/* Loops that are written once and built three times: for every processor, for AVX2 and for AVX-512. All give the same
 * bits, as long as no multiply and add are fused, which .ci/check-symbols checks. */
#ifndef STREW_BASE_VECTORS_H
#define STREW_BASE_VECTORS_H

/* For a kernel and all that it calls, so that each build takes its own copy. */
#if defined(__GNUC__)
#define KERNEL static inline __attribute__((always_inline))
#elif defined(_MSC_VER)
#define KERNEL static __forceinline
#else
#define KERNEL static inline
#endif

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
    __attribute__((target("avx2"))) static void name##_avx2 parameters {                                               \
        kernel arguments;                                                                                              \
    }                                                                                                                  \
    __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl"))) static void name##_avx512 parameters {               \
        kernel arguments;                                                                                              \
    }                                                                                                                  \
    static void name parameters {                                                                                      \
        if (HAS_AVX512)                                                                                                \
            name##_avx512 arguments;                                                                                   \
        else if (__builtin_cpu_supports("avx2"))                                                                       \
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

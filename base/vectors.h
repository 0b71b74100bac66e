/* Loops that are written once and built twice: for every processor, and for those with AVX2. Both give the same bits,
 * since AVX2 alone brings no fused multiply and add. */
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
#define WIDEST_BUILD(name, kernel, parameters, arguments)                                                              \
    __attribute__((target("avx2"))) static void name##_avx2 parameters {                                               \
        kernel arguments;                                                                                              \
    }                                                                                                                  \
    static void name parameters {                                                                                      \
        if (__builtin_cpu_supports("avx2"))                                                                            \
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

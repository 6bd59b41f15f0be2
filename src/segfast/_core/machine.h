/* What Cython cannot say: CPU features, the floating-point mode, fused multiply-add. */
#ifndef SEGFAST_MACHINE_H
#define SEGFAST_MACHINE_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if UINTPTR_MAX <= 0xFFFFFFFFu
#error "segfast needs a 64-bit target: build it with a 64-bit Python"
#endif
#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "segfast needs IEEE double arithmetic: no -ffast-math, no /fp:fast and no x87"
#endif
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "segfast needs a little-endian CPU"
#endif

/* clang-cl defines _MSC_VER and not __GNUC__, yet has GCC's built-ins and inline assembly. */
#if defined(_MSC_VER) && !defined(__clang__)
#define SF_MSVC 1
#else
#define SF_MSVC 0
#endif

#define SF_TEXT_(x) #x
#define SF_TEXT(x) SF_TEXT_(x)
#if defined(__clang__) && defined(_MSC_VER)
#define SF_COMPILER "clang-cl " __clang_version__
#elif defined(__clang__)
#define SF_COMPILER "Clang " __clang_version__
#elif defined(__GNUC__)
#define SF_COMPILER "GCC " __VERSION__
#else
#define SF_COMPILER "MSVC " SF_TEXT(_MSC_FULL_VER)
#endif

/* The other compilers ignore this pragma, and get -ffp-contract=off from the build. */
#if SF_MSVC
#pragma fp_contract(off)
#include <intrin.h>
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define SF_X86 1
#include <emmintrin.h>
#else
#define SF_X86 0
#endif

#if defined(__FMA__) || defined(__aarch64__) || defined(_M_ARM64) || (SF_MSVC && defined(__AVX2__))
#define SF_HAS_FMA 1
#define sf_madd(x, y, z) fma(x, y, z)
#else
#define SF_HAS_FMA 0
#define sf_madd(x, y, z) ((x) * (y) + (z))
#endif

#if defined(__clang__) || !defined(__GNUC__)
#define SF_LANES 16 /* Clang 14 leaves a shorter loop scalar */
#elif defined(__AVX512F__)
#define SF_LANES 8
#else
#define SF_LANES 4
#endif

#if !SF_MSVC
#define sf_prefetch(p) __builtin_prefetch(p)
#define sf_rarely(x) __builtin_expect(!!(x), 0)
#elif SF_X86
#define sf_prefetch(p) _mm_prefetch((const char *)(p), _MM_HINT_T0)
#define sf_rarely(x) (x)
#else
#define sf_prefetch(p) __prefetch(p)
#define sf_rarely(x) (x)
#endif

#if SF_MSVC
#define sf_start_afresh() ((void)0)
#else
#define sf_start_afresh() __asm__ volatile("" ::: "memory")
#endif

typedef double *__restrict sf_unshared;

static CYTHON_INLINE uint64_t sf_bits(double x) { uint64_t b; memcpy(&b, &x, 8); return b; }
static CYTHON_INLINE double sf_double(uint64_t b) { double x; memcpy(&x, &b, 8); return x; }

/* The control register. SF_MODE_BITS are its rounding, flush-to-zero and trap settings. */
#if SF_X86
#define SF_MODE_BITS 0xFFC0u
#define SF_DEFAULT_MODE 0x1F80u
#define sf_get_mode() ((uint64_t)_mm_getcsr())
#define sf_set_mode(mode) _mm_setcsr((unsigned)(mode))
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SF_MODE_BITS 0x1C09F07u
#define SF_DEFAULT_MODE 0u
#if SF_MSVC
#define sf_get_mode() ((uint64_t)_ReadStatusReg(0x5A20)) /* FPCR */
#define sf_set_mode(mode) _WriteStatusReg(0x5A20, (__int64)(mode))
#else
static CYTHON_INLINE uint64_t sf_get_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static CYTHON_INLINE void sf_set_mode(uint64_t mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#endif
#else /* Other CPUs: the default mode is assumed. */
#define SF_MODE_BITS 0u
#define SF_DEFAULT_MODE 0u
#define sf_get_mode() ((uint64_t)0)
#define sf_set_mode(mode) ((void)(mode))
#endif

/* How many levels above the baseline were built and can run: 0, 1 (AVX2) or 2 (AVX-512). */
#if SF_X86 && defined(SF_BUILT_AVX)
#if SF_MSVC
#define sf_cpuid(leaf, r) __cpuidex((int *)(r), leaf, 0)
#define sf_xgetbv(low) ((low) = (unsigned)_xgetbv(0))
#else
/* Not <cpuid.h>: on Windows its names clash with those of <intrin.h>. */
#define sf_cpuid(leaf, r) \
    __asm__ volatile("cpuid" : "=a"(r[0]), "=b"(r[1]), "=c"(r[2]), "=d"(r[3]) : "a"(leaf), "c"(0))
#define sf_xgetbv(low) __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx")
#endif
static CYTHON_INLINE int sf_simd_levels(void) {
    const unsigned avx = 1u << 12 | 1u << 27 | 1u << 28;                 /* FMA, OSXSAVE, AVX */
    const unsigned avx2 = 1u << 3 | 1u << 5 | 1u << 8;                   /* BMI1, AVX2, BMI2 */
    const unsigned avx512 = 1u << 16 | 1u << 17 | 1u << 28 | 1u << 30 | 1u << 31; /* F DQ CD BW VL */
    unsigned r[4], saved; /* the register files that the system saves on a task switch */
    sf_cpuid(0, r);
    if (r[0] < 7) return 0;
    sf_cpuid(1, r);
    if ((r[2] & avx) != avx) return 0;
    sf_xgetbv(saved);
    sf_cpuid(7, r);
    if ((saved & 0x06) != 0x06 || (r[1] & avx2) != avx2) return 0;
#ifdef __APPLE__
    /* macOS reports AVX-512 only to a thread that has used it, so the level would depend on what
       else the host has run. The build leaves it out there. */
    return 1;
#endif
    return (saved & 0xE0) == 0xE0 && (r[1] & avx512) == avx512 ? 2 : 1;
}
#else
#define sf_simd_levels() 0
#endif

#endif

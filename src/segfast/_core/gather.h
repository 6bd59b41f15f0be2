/* Moving 2D points between rows of memory and two vectors, one of x and one of y. A compiler does
   this with several times the shuffles, or one number at a time. */
#ifndef SEGFAST_GATHER_H
#define SEGFAST_GATHER_H

#include "machine.h"

#if SF_X86
#include <immintrin.h>
#endif

/* Hide where a value came from. GCC would otherwise load a vector again for each of its uses, and
   keep a pointer on the stack for each row of each column. */
#if SF_MSVC
#define SF_HIDE(kind, value) ((void)0)
#define SF_HIDE_ANEW(pointer) ((void)0)
#else
#define SF_HIDE(kind, value) __asm__("" : kind(value))
#define SF_HIDE_ANEW(pointer) __asm__ volatile("" : "+r"(pointer)) /* never shared or hoisted */
#endif

static CYTHON_INLINE Py_ssize_t sf_hidden(Py_ssize_t place) {
    SF_HIDE("+r", place);
    return place;
}

/* Call a function for each lane. A compiler would unroll so short a loop, and then fail to
   vectorise it. */
#if defined(__clang__)
#define SF_ROLLED _Pragma("clang loop unroll(disable)")
#elif defined(__GNUC__)
#define SF_ROLLED _Pragma("GCC unroll 1")
#else
#define SF_ROLLED
#endif
#define SF_EACH_LANE(step, a, b, c) \
    SF_ROLLED for (Py_ssize_t lane = 0; lane < SF_LANES; lane++) step(a, b, c, lane)

#define SF_POINT(i) ((const double *)(points + (is_listed ? rows[i] : (i)) * stride))
#define SF_TWO_POINTS(i, j) \
    _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(SF_POINT(i))), \
                         _mm_loadu_pd(SF_POINT(j)), 1)
#define SF_FOUR_POINTS(i) _mm512_insertf64x4(_mm512_castpd256_pd512(SF_TWO_POINTS(i, i + 2)), \
                                             SF_TWO_POINTS(i + 4, i + 6), 1)

/* Load the SF_LANES rows that are listed, or for NULL the first. `stride` is in bytes. Even rows go
   into one register and odd ones into another, so that no shuffle has to cross a 128-bit lane. */
static CYTHON_INLINE void sf_gather_points(const char *points, Py_ssize_t stride,
                                           const uint8_t *rows, double *x, double *y) {
    int i, is_listed = rows != NULL;
    SF_HIDE("+r", points);
#if defined(__AVX512F__)
    if (is_listed) SF_HIDE_ANEW(rows); /* eight offsets are too many to keep for the next column */
    for (i = 0; i < SF_LANES; i += 8) {
        __m512d even = SF_FOUR_POINTS(i), odd = SF_FOUR_POINTS(i + 1);
        _mm512_storeu_pd(x + i, _mm512_unpacklo_pd(even, odd));
        _mm512_storeu_pd(y + i, _mm512_unpackhi_pd(even, odd));
    }
#elif defined(__AVX2__)
    for (i = 0; i < SF_LANES; i += 4) {
        __m256d even = SF_TWO_POINTS(i, i + 2), odd = SF_TWO_POINTS(i + 1, i + 3);
        _mm256_storeu_pd(x + i, _mm256_unpacklo_pd(even, odd));
        _mm256_storeu_pd(y + i, _mm256_unpackhi_pd(even, odd));
    }
#elif SF_X86
    for (i = 0; i < SF_LANES; i += 2) {
        __m128d even = _mm_loadu_pd(SF_POINT(i)), odd = _mm_loadu_pd(SF_POINT(i + 1));
        _mm_storeu_pd(x + i, _mm_unpacklo_pd(even, odd));
        _mm_storeu_pd(y + i, _mm_unpackhi_pd(even, odd));
    }
#else
    for (i = 0; i < SF_LANES; i++) x[i] = SF_POINT(i)[0], y[i] = SF_POINT(i)[1];
#endif
}

/* Compilers load packed points well by themselves, but for AVX2 GCC spends a shuffle on each vector
   to put its lanes in order. Here they stay in the order 0 2 1 3, and only results are shuffled. */
#if defined(__AVX2__) && SF_LANES == 4
#define SF_LOADS_PACKED 1
static CYTHON_INLINE void sf_load_points(const char *points, double *x, double *y) {
    __m256d low = _mm256_loadu_pd((const double *)points);
    __m256d high = _mm256_loadu_pd((const double *)points + 4);
    SF_HIDE("+x", low);
    SF_HIDE("+x", high);
    _mm256_storeu_pd(x, _mm256_unpacklo_pd(low, high));
    _mm256_storeu_pd(y, _mm256_unpackhi_pd(low, high));
}
static CYTHON_INLINE void sf_put_in_order(double *x) {
    _mm256_storeu_pd(x, _mm256_permute4x64_pd(_mm256_loadu_pd(x), 0xD8));
}
static CYTHON_INLINE uint64_t sf_bits_in_order(uint64_t bits) {
    uint64_t differ = (bits ^ bits >> 1) & 0x2222222222222222u; /* the middle two of each four */
    return bits ^ (differ | differ << 1);
}
#else
#define SF_LOADS_PACKED 0
#define sf_load_points(points, x, y) ((void)0)
#define sf_put_in_order(x) ((void)0)
#define sf_bits_in_order(bits) (bits)
#endif

/* Store SF_LANES points in the listed rows of a packed array. */
static CYTHON_INLINE void sf_scatter_points(const double *x, const double *y, const uint8_t *rows,
                                            double *points) {
    rows += sf_hidden(0); /* so that they are read again, and not kept on the stack */
#if defined(__AVX2__)
    for (int i = 0; i < SF_LANES; i += 4) {
        double *p0 = points + 2 * (size_t)rows[i], *p1 = points + 2 * (size_t)rows[i + 1];
        double *p2 = points + 2 * (size_t)rows[i + 2], *p3 = points + 2 * (size_t)rows[i + 3];
        __m256d even = _mm256_unpacklo_pd(_mm256_loadu_pd(x + i), _mm256_loadu_pd(y + i));
        __m256d odd = _mm256_unpackhi_pd(_mm256_loadu_pd(x + i), _mm256_loadu_pd(y + i));
        _mm_storeu_pd(p0, _mm256_castpd256_pd128(even));
        _mm_storeu_pd(p1, _mm256_castpd256_pd128(odd));
        _mm_storeu_pd(p2, _mm256_extractf128_pd(even, 1));
        _mm_storeu_pd(p3, _mm256_extractf128_pd(odd, 1));
    }
#else
    for (int i = 0; i < SF_LANES; i++) points[2 * rows[i]] = x[i], points[2 * rows[i] + 1] = y[i];
#endif
}

#endif

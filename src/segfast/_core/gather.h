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
#else
#define SF_HIDE(kind, value) __asm__("" : kind(value))
#endif

static CYTHON_INLINE const uint8_t *sf_hidden(const uint8_t *rows) {
    SF_HIDE("+r", rows);
    return rows;
}

#define SF_POINT(i) ((const double *)(points + (rows ? rows[i] : (i)) * stride))
#define SF_TWO_POINTS(i, j) \
    _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(SF_POINT(i))), \
                         _mm_loadu_pd(SF_POINT(j)), 1)
#define SF_FOUR_POINTS(i) _mm512_insertf64x4(_mm512_castpd256_pd512(SF_TWO_POINTS(i, i + 2)), \
                                             SF_TWO_POINTS(i + 4, i + 6), 1)

/* Load the SF_LANES rows that are listed, or for NULL the first. `stride` is in bytes. Even rows go
   into one register and odd ones into another, so that no shuffle has to cross a 128-bit lane. */
static CYTHON_INLINE void sf_gather_points(const char *points, Py_ssize_t stride,
                                           const uint8_t *rows, double *x, double *y) {
    int i;
    SF_HIDE("+r", points);
#if defined(__AVX512F__)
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

/* The same for packed rows, in fewer steps. The lanes may come in another order, which
   sf_put_in_order undoes for each result. */
static CYTHON_INLINE void sf_load_points(const char *points, double *x, double *y) {
#if defined(__AVX512F__)
    const __m512i xs = _mm512_set_epi64(14, 12, 10, 8, 6, 4, 2, 0);
    const __m512i ys = _mm512_set_epi64(15, 13, 11, 9, 7, 5, 3, 1);
    for (int i = 0; i < SF_LANES; i += 8, points += 128) {
        __m512d low = _mm512_loadu_pd(points), high = _mm512_loadu_pd(points + 64);
        _mm512_storeu_pd(x + i, _mm512_permutex2var_pd(low, xs, high));
        _mm512_storeu_pd(y + i, _mm512_permutex2var_pd(low, ys, high));
    }
#elif defined(__AVX2__)
    for (int i = 0; i < SF_LANES; i += 4, points += 64) {
        __m256d low = _mm256_loadu_pd((const double *)points);
        __m256d high = _mm256_loadu_pd((const double *)points + 4);
        SF_HIDE("+x", low);
        SF_HIDE("+x", high);
        _mm256_storeu_pd(x + i, _mm256_unpacklo_pd(low, high));
        _mm256_storeu_pd(y + i, _mm256_unpackhi_pd(low, high));
    }
#else
    sf_gather_points(points, 16, NULL, x, y);
#endif
}

static CYTHON_INLINE void sf_put_in_order(double *x) {
#if defined(__AVX2__) && !defined(__AVX512F__)
    for (int i = 0; i < SF_LANES; i += 4)
        _mm256_storeu_pd(x + i, _mm256_permute4x64_pd(_mm256_loadu_pd(x + i), 0xD8));
#else
    (void)x;
#endif
}

/* The same for a bit a row. */
static CYTHON_INLINE uint64_t sf_bits_in_order(uint64_t bits) {
#if defined(__AVX2__) && !defined(__AVX512F__)
    uint64_t differ = (bits ^ bits >> 1) & 0x2222222222222222u; /* the middle two of each four */
    bits ^= differ | differ << 1;
#endif
    return bits;
}

/* Store SF_LANES points in the listed rows of a packed array. */
static CYTHON_INLINE void sf_scatter_points(const double *x, const double *y, const uint8_t *rows,
                                            double *points) {
    rows = sf_hidden(rows + SF_LANES) - SF_LANES; /* read again, rather than spilled */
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

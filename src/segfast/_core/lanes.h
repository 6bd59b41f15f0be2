/* Vector operations that no compiler finds by itself. Each has a plain C form, as for Arm. */
#ifndef SEGFAST_LANES_H
#define SEGFAST_LANES_H

#include "machine.h"

#if SF_X86
#include <immintrin.h>
#endif

#if SF_MSVC
static CYTHON_INLINE int sf_lowest_bit(uint64_t bits) {
    unsigned long place;
    _BitScanForward64(&place, bits);
    return (int)place;
}
#else
#define sf_lowest_bit(bits) __builtin_ctzll(bits)
#endif

/* The sign bits of n doubles, for n of 4, 8 or 16. */
static CYTHON_INLINE uint64_t sf_sign_bits(const double *x, int n) {
    uint64_t bits = 0;
    int i;
#if defined(__AVX512F__)
    if (n == 4) return (uint64_t)_mm256_movemask_pd(_mm256_loadu_pd(x));
    for (i = 0; i < n; i += 8)
        bits |= (uint64_t)_mm512_movepi64_mask(_mm512_loadu_si512(x + i)) << i;
#elif defined(__AVX2__)
    for (i = 0; i < n; i += 4) bits |= (uint64_t)_mm256_movemask_pd(_mm256_loadu_pd(x + i)) << i;
#elif SF_X86
    for (i = 0; i < n; i += 2) bits |= (uint64_t)_mm_movemask_pd(_mm_loadu_pd(x + i)) << i;
#else
    for (i = 0; i < n; i++) bits |= sf_bits(x[i]) >> 63 << i;
#endif
    return bits;
}

/* As many small whole numbers, or NaNs, as bytes. What a NaN becomes is not defined. */
#if SF_X86
static CYTHON_INLINE __m128i sf_four_ints(const double *x) {
#if defined(__AVX2__)
    return _mm256_cvttpd_epi32(_mm256_loadu_pd(x));
#else
    return _mm_unpacklo_epi64(_mm_cvttpd_epi32(_mm_loadu_pd(x)),
                              _mm_cvttpd_epi32(_mm_loadu_pd(x + 2)));
#endif
}
static CYTHON_INLINE void sf_to_bytes(const double *x, int n, char *bytes) {
    __m128i low = _mm_packs_epi32(sf_four_ints(x), sf_four_ints(x + (n > 4 ? 4 : 0)));
    __m128i high = n > 8 ? _mm_packs_epi32(sf_four_ints(x + 8), sf_four_ints(x + 12)) : low;
    __m128i all = _mm_packs_epi16(low, high);
    memcpy(bytes, &all, (size_t)n);
}
#else
static CYTHON_INLINE void sf_to_bytes(const double *x, int n, char *bytes) {
    int i;
    for (i = 0; i < n; i++) ((int8_t *)bytes)[i] = (int8_t)(int)(x[i] == x[i] ? x[i] : 0.0);
}
#endif

/* Write eight 64-bit integers that count up from the first. */
static CYTHON_INLINE void sf_count_up(void *target, uint64_t first) {
#if defined(__AVX2__)
    __m256i low = _mm256_add_epi64(_mm256_set1_epi64x((long long)first),
                                   _mm256_set_epi64x(3, 2, 1, 0));
    _mm256_storeu_si256((__m256i *)target, low);
    _mm256_storeu_si256((__m256i *)target + 1, _mm256_add_epi64(low, _mm256_set1_epi64x(4)));
#else
    int i;
    for (i = 0; i < 8; i++, first++) memcpy((char *)target + 8 * i, &first, 8);
#endif
}

/* Eight floats. `least` and `most` give their second argument if either is NaN, and `at_most`
   gives a bit for each lane, which is clear for NaN. `if_at_most` gives `no` for NaN. */
#if defined(__AVX2__)
typedef __m256 sf_floats;
#define sf_load(p) _mm256_loadu_ps(p)
#define sf_splat(x) _mm256_set1_ps(x)
#define sf_store(p, x) _mm256_storeu_ps(p, x)
#define sf_plus(x, y) _mm256_add_ps(x, y)
#define sf_minus(x, y) _mm256_sub_ps(x, y)
#define sf_times(x, y) _mm256_mul_ps(x, y)
#define sf_over(x, y) _mm256_div_ps(x, y)
#define sf_least8(x, y) _mm256_min_ps(x, y)
#define sf_most8(x, y) _mm256_max_ps(x, y)
#define sf_magnitude(x) _mm256_andnot_ps(_mm256_set1_ps(-0.0f), x)
#define sf_root(x) _mm256_sqrt_ps(x)
#define sf_times_plus(x, y, z) _mm256_fmadd_ps(x, y, z)
#define sf_times_minus(x, y, z) _mm256_fmsub_ps(x, y, z)
static CYTHON_INLINE __m256 sf_swap_halves(__m256 x) { return _mm256_permute2f128_ps(x, x, 1); }
#define sf_at_most(x, y) ((unsigned)_mm256_movemask_ps(_mm256_cmp_ps(x, y, _CMP_LE_OQ)))
#define sf_if_at_most(x, y, yes, no) _mm256_blendv_ps(no, yes, _mm256_cmp_ps(x, y, _CMP_LE_OQ))
#else
#if SF_X86
typedef struct { __m128 low, high; } sf_floats;
#define SF_LANEWISE(name, sse, plain) \
static CYTHON_INLINE sf_floats name(sf_floats x, sf_floats y) { \
    x.low = sse(x.low, y.low), x.high = sse(x.high, y.high); \
    return x; \
}
static CYTHON_INLINE sf_floats sf_splat(float x) {
    sf_floats all;
    all.low = all.high = _mm_set1_ps(x);
    return all;
}
static CYTHON_INLINE sf_floats sf_load(const float *p) {
    sf_floats x;
    x.low = _mm_loadu_ps(p), x.high = _mm_loadu_ps(p + 4);
    return x;
}
static CYTHON_INLINE unsigned sf_at_most(sf_floats x, sf_floats y) {
    return (unsigned)(_mm_movemask_ps(_mm_cmple_ps(x.low, y.low))
                      | _mm_movemask_ps(_mm_cmple_ps(x.high, y.high)) << 4);
}
static CYTHON_INLINE sf_floats sf_if_at_most(
    sf_floats x, sf_floats y, sf_floats yes, sf_floats no
) {
    __m128 low = _mm_cmple_ps(x.low, y.low), high = _mm_cmple_ps(x.high, y.high);
    x.low = _mm_or_ps(_mm_and_ps(low, yes.low), _mm_andnot_ps(low, no.low));
    x.high = _mm_or_ps(_mm_and_ps(high, yes.high), _mm_andnot_ps(high, no.high));
    return x;
}
static CYTHON_INLINE sf_floats sf_root(sf_floats x) {
    x.low = _mm_sqrt_ps(x.low), x.high = _mm_sqrt_ps(x.high);
    return x;
}
#else
typedef struct { float lane[8]; } sf_floats;
#define SF_LANEWISE(name, sse, plain) \
static CYTHON_INLINE sf_floats name(sf_floats x, sf_floats y) { \
    int i; \
    for (i = 0; i < 8; i++) { float a = x.lane[i], b = y.lane[i]; x.lane[i] = plain; } \
    return x; \
}
static CYTHON_INLINE sf_floats sf_splat(float x) {
    sf_floats all = {{x, x, x, x, x, x, x, x}};
    return all;
}
static CYTHON_INLINE sf_floats sf_load(const float *p) {
    sf_floats x;
    memcpy(&x, p, sizeof x);
    return x;
}
static CYTHON_INLINE unsigned sf_at_most(sf_floats x, sf_floats y) {
    static const unsigned bit[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    unsigned bits = 0, i;
    for (i = 0; i < 8; i++) bits |= x.lane[i] <= y.lane[i] ? bit[i] : 0;
    return bits;
}
static CYTHON_INLINE sf_floats sf_if_at_most(
    sf_floats x, sf_floats y, sf_floats yes, sf_floats no
) {
    int i;
    for (i = 0; i < 8; i++) x.lane[i] = x.lane[i] <= y.lane[i] ? yes.lane[i] : no.lane[i];
    return x;
}
static CYTHON_INLINE sf_floats sf_root(sf_floats x) {
    int i;
    for (i = 0; i < 8; i++) x.lane[i] = sqrtf(x.lane[i]);
    return x;
}
#endif
SF_LANEWISE(sf_plus, _mm_add_ps, a + b)
SF_LANEWISE(sf_minus, _mm_sub_ps, a - b)
SF_LANEWISE(sf_times, _mm_mul_ps, a * b)
SF_LANEWISE(sf_over, _mm_div_ps, a / b)
SF_LANEWISE(sf_least8, _mm_min_ps, a < b ? a : b)
SF_LANEWISE(sf_most8, _mm_max_ps, a > b ? a : b)
SF_LANEWISE(sf_without_sign, _mm_andnot_ps, ((void)a, fabsf(b)))
static CYTHON_INLINE void sf_store(float *p, sf_floats x) { memcpy(p, &x, sizeof x); }
static CYTHON_INLINE sf_floats sf_swap_halves(sf_floats x) {
    sf_floats swapped;
    memcpy(&swapped, (char *)&x + 16, 16);
    memcpy((char *)&swapped + 16, &x, 16);
    return swapped;
}
#define sf_magnitude(x) sf_without_sign(sf_splat(-0.0f), x)
#define sf_times_plus(x, y, z) sf_plus(sf_times(x, y), z)
#define sf_times_minus(x, y, z) sf_minus(sf_times(x, y), z)
#endif

/* The least of eight that are not NaN. */
static CYTHON_INLINE float sf_lowest_of(sf_floats x) {
#if SF_X86
#if defined(__AVX2__)
    __m128 four = _mm_min_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1));
#else
    __m128 four = _mm_min_ps(x.low, x.high);
#endif
    __m128 two = _mm_min_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_min_ss(two, _mm_shuffle_ps(two, two, 1)));
#else
    for (int i = 1; i < 8; i++) x.lane[0] = x.lane[i] < x.lane[0] ? x.lane[i] : x.lane[0];
    return x.lane[0];
#endif
}

/* The first lane that holds the least of eight that are not NaN. */
static CYTHON_INLINE int sf_lowest_lane(sf_floats x) {
#if defined(__AVX2__)
    __m256 least = _mm256_min_ps(x, sf_swap_halves(x));
    least = _mm256_min_ps(least, _mm256_permute_ps(least, 0x4E));
    return sf_lowest_bit(sf_at_most(x, _mm256_min_ps(least, _mm256_permute_ps(least, 0xB1))));
#else
    return sf_lowest_bit(sf_at_most(x, sf_splat(sf_lowest_of(x))));
#endif
}

/* Zero in the first n lanes, and infinity in the others. */
static CYTHON_INLINE sf_floats sf_infinite_from(size_t n) {
    static const uint32_t bits[16] = {
        0, 0, 0, 0, 0, 0, 0, 0, 0x7F800000, 0x7F800000, 0x7F800000, 0x7F800000, 0x7F800000,
        0x7F800000, 0x7F800000, 0x7F800000};
    return sf_load((const float *)bits + 8 - n);
}

/* Stream compaction: write the chosen lanes of eight keys and eight values side by side, and return
   how many they are. It may write all eight places of each target, and may work in place. */
#if defined(__AVX2__)
/* For each choice, the numbers of its lanes as hexadecimal digits, from the lowest digit up. */
#define SF_LANE(m, k, later) ((later) << 4 * ((m) >> k & 1) | k * ((m) >> k & 1))
#define SF_ORDER(m) SF_LANE(m, 0, SF_LANE(m, 1, SF_LANE(m, 2, SF_LANE(m, 3, \
                    SF_LANE(m, 4, SF_LANE(m, 5, SF_LANE(m, 6, SF_LANE(m, 7, 0u))))))))
#define SF_ORDERS_4(m) SF_ORDER(m), SF_ORDER(m + 1), SF_ORDER(m + 2), SF_ORDER(m + 3)
#define SF_ORDERS_16(m) SF_ORDERS_4(m), SF_ORDERS_4(m + 4), SF_ORDERS_4(m + 8), SF_ORDERS_4(m + 12)
#define SF_ORDERS_64(m) \
    SF_ORDERS_16(m), SF_ORDERS_16(m + 16), SF_ORDERS_16(m + 32), SF_ORDERS_16(m + 48)
static CYTHON_INLINE size_t sf_compact(
    unsigned lanes, sf_floats keys, const int *values, float *to_keys, int *to_values
) {
    static const uint32_t orders[256] = {
        SF_ORDERS_64(0), SF_ORDERS_64(64), SF_ORDERS_64(128), SF_ORDERS_64(192)};
    __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32((int)orders[lanes]),
                                      _mm256_set_epi32(28, 24, 20, 16, 12, 8, 4, 0));
    __m256i eight = _mm256_loadu_si256((const __m256i *)values);
    _mm256_storeu_ps(to_keys, _mm256_permutevar8x32_ps(keys, order));
    _mm256_storeu_si256((__m256i *)to_values, _mm256_permutevar8x32_epi32(eight, order));
#if SF_MSVC
    return __popcnt(lanes);
#else
    return (size_t)__builtin_popcount(lanes);
#endif
}
#else
static CYTHON_INLINE size_t sf_compact(
    unsigned lanes, sf_floats keys, const int *values, float *to_keys, int *to_values
) {
    float eight[8];
    size_t i, n = 0;
    sf_store(eight, keys);
    for (i = 0; i < 8; i++) to_keys[n] = eight[i], to_values[n] = values[i], n += lanes >> i & 1;
    return n;
}
#endif

#endif

/* `clear_crossing` of crossings.pxd for a single call, with x and y in one register.

   In plain doubles it has more steps than a CPU can keep waiting, so the interpreter stalls behind
   it. No compiler pairs them up by itself. The steps are the same, and so is the bound on their
   error, which allows for products that are not fused. Change the two together. */
#ifndef SEGFAST_PAIRED_H
#define SEGFAST_PAIRED_H

#include "machine.h"

enum { SF_UNCLEAR, SF_APART, SF_CROSSING };

#if SF_X86 && defined(__FMA__) && !SF_MSVC
#include <immintrin.h>

typedef __m128d sf_xy;
#define sf_both(number) _mm_set1_pd(number)
#define sf_swap(v) _mm_permute_pd(v, 1)
#define sf_abs(v) _mm_andnot_pd(sf_both(-0.0), v)

/* x + y, in both lanes. */
static CYTHON_INLINE sf_xy sf_total(sf_xy v) { return v + sf_swap(v); }
/* x - y, and in the other lane y - x. The sign cancels in a quotient of two of these. */
static CYTHON_INLINE sf_xy sf_excess(sf_xy v) { return v - sf_swap(v); }

/* What rounding lost from `rounded`, which is u - v: the low part of `two_difference`. */
static CYTHON_INLINE sf_xy sf_lost(sf_xy u, sf_xy v, sf_xy rounded) {
    sf_xy part = rounded - u;
    return (u - (rounded - part)) - (v + part);
}

/* `q` is a TwoSegments. `point` means something only for SF_CROSSING. */
static CYTHON_INLINE int sf_paired_crossing(const double *q, double *point) {
    const double u = DBL_EPSILON / 2, tiny = 1e-240; /* U, and at least FLOOR */
    sf_xy a = _mm_set_pd(q[1], q[0]), b = _mm_set_pd(q[4], q[3]);
    sf_xy c = _mm_set_pd(q[7], q[6]), d = _mm_set_pd(q[10], q[9]);
    sf_xy r = b - a, s = d - c, w = c - a, across = sf_swap(s);
    sf_xy bottom = sf_excess(r * across), t_top = sf_excess(w * across);
    sf_xy offset = _mm_max_pd(sf_abs(_mm_fmsub_pd(sf_both(2), t_top, bottom)),
                              sf_abs(_mm_fmsub_pd(sf_both(2), sf_excess(w * sf_swap(r)), bottom)));
    sf_xy extent = sf_abs(r) + sf_abs(s);
    sf_xy size = sf_total(_mm_fmadd_pd(sf_abs(w) + extent, sf_swap(extent), sf_both(tiny)));
    double margin = (sf_abs(bottom) - offset)[0], error = (4 * size[0]) * (4 * u);
    if (!(margin > error)) return -margin > error ? SF_APART : SF_UNCLEAR;

    sf_xy inverse = sf_both(1) / bottom, back = -t_top * inverse; /* -t */
    sf_xy way = r * back, p = a - way;
    sf_xy way_low = _mm_fmadd_pd(sf_lost(b, a, r), back, _mm_fmsub_pd(r, back, way));
    sf_xy p_low = sf_lost(a, way, p) - way_low;
    sf_xy e = p - c, e_low = sf_lost(p, c, e) + p_low;
    sf_xy high = e * across;
    sf_xy low = _mm_fmadd_pd(e, sf_swap(sf_lost(d, c, s)), _mm_fmsub_pd(e, across, high));
    sf_xy step = (sf_excess(high) + sf_excess(_mm_fmadd_pd(e_low, across, low))) * inverse;
    sf_xy rest = _mm_fnmadd_pd(step, r, p_low);

    sf_xy reach = sf_abs(p) + sf_both(1e-250), k = size * inverse;
    sf_xy lever = sf_total(reach * sf_abs(across)) * sf_abs(inverse);
    sf_xy doubt = _mm_fmadd_pd(sf_abs(r), _mm_fmadd_pd(k, k, lever) * sf_both(256 * u * u),
                               reach * sf_both(4 * u * u));
    sf_xy value = p + (rest - doubt);
    _mm_storeu_pd(point, value);
    value = _mm_cmpeq_pd(value - (p + (rest + doubt)), sf_both(0));
    return _mm_movemask_pd(value) == 3 ? SF_CROSSING : SF_UNCLEAR;
}
#else
#define sf_paired_crossing(q, point) SF_UNCLEAR
#endif

#endif

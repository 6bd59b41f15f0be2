/* What the index needs that Cython cannot say. */
#ifndef SEGFAST_SHIMS_H
#define SEGFAST_SHIMS_H

/* The smaller and the larger of two doubles, and y if either is NaN, as one instruction. Given
   the same in C with a constant, GCC makes a branch, which the index would often mispredict. */
#if defined(__GNUC__) && defined(__x86_64__)
#if defined(__AVX__)
#define SF_EXTREME(name) "v" name " %1, %0, %0"
#else
#define SF_EXTREME(name) name " %1, %0"
#endif
static CYTHON_INLINE double sf_least(double x, double y) {
    __asm__(SF_EXTREME("minsd") : "+x"(x) : "x"(y));
    return x;
}
static CYTHON_INLINE double sf_most(double x, double y) {
    __asm__(SF_EXTREME("maxsd") : "+x"(x) : "x"(y));
    return x;
}
#else
static CYTHON_INLINE double sf_least(double x, double y) { return x < y ? x : y; }
static CYTHON_INLINE double sf_most(double x, double y) { return x > y ? x : y; }
#endif

#endif

# Double-double arithmetic with an error bound. It decides nearly every sign that the filter
# leaves, and rounds nearly every result, saying when the rounding is certain.
# formulas/all.pxi says what each of its operations means.
#
# Invariant, to first order: |hi| <= size, |lo| <= spread * U * size, and hi + lo is within
# slack * U * U * size of the truth. `spread` and `slack` depend only on the formula, so the
# compiler folds them. Tracking them saves renormalising after each step. `size` is explained in
# bound.pxd. A spread of 1 promises more, which `square` relies on: |lo| <= U * |hi|.

from libc.math cimport fabs, sqrt

from segfast._core.machine cimport HAS_FMA, INFINITY, Flag, bits_of, double_of, madd, select
from segfast._exact.arithmetic cimport bound
from segfast._exact.arithmetic.bound cimport FLOOR, U, Bound, is_exact
from segfast._exact.arithmetic.errorfree cimport (
    Pair, compensated_sum, two_difference, two_product, two_sum,
)
from segfast._exact.arithmetic.signs cimport Context, Quotient, Rounded, Sign, sign_within

cdef struct Num:
    double hi
    double lo
    Bound bound
    int spread
    int slack


cdef inline Num num(Context cx, double x) noexcept nogil:
    return Num(x, 0.0, bound.of_input(cx.prove, x), 0, 0)


cdef inline Num diff(Context cx, double x, double y) noexcept nogil:
    cdef Pair d = two_difference(x, y)
    return Num(d.hi, d.lo, bound.of_difference(cx.prove, x, y), 1, 0)


cdef inline Num add(Num x, Num y) noexcept nogil:
    # Summing the low parts rounds twice, at magnitudes `spread` and `spread + 1`.
    cdef Pair s = compensated_sum(Pair(x.hi, x.lo), Pair(y.hi, y.lo))
    cdef int spread = max(x.spread, y.spread)
    return Num(s.hi, s.lo, bound.of_sum(x.bound, y.bound), spread + 1,
               max(x.slack, y.slack) + 2 * spread + 1)


cdef inline Num neg(Num x) noexcept nogil:
    return Num(-x.hi, -x.lo, x.bound, x.spread, x.slack)


cdef inline Num mul(Num x, Num y) noexcept nogil:
    # lo * lo is dropped. The two mixed products round once each, together at most `spread`, and
    # so do the two sums, each at most `spread + 1`.
    cdef Pair p = two_product(x.hi, y.hi)
    cdef int spread = x.spread + y.spread
    if y.spread:
        p.lo = madd(x.hi, y.lo, p.lo)
    if x.spread:
        p.lo = madd(x.lo, y.hi, p.lo)
    return Num(p.hi, p.lo, bound.of_product(x.bound, y.bound), spread + 1,
               x.slack + y.slack + x.spread * y.spread + 3 * spread + 2)


cdef inline Num square(Num x) noexcept nogil:
    # A product of two numbers of spread 1, measured against the tighter size of a square.
    cdef Pair v = two_sum(x.hi, x.lo) if x.spread > 1 else Pair(x.hi, x.lo)
    cdef Pair p = two_product(v.hi, v.hi)
    return Num(p.hi, madd(2 * v.hi, v.lo, p.lo), bound.of_square(x.bound, fabs(v.hi) + error(x)),
               3, 2 * x.slack + 9)


cdef inline Num determinant(Num a, Num b, Num c, Num d) noexcept nogil:
    """With the proof, and where products are cheap, it keeps a third double until the end.

    Let S be the plain determinant's size. The six terms of the middle order add up to 3 U S in
    magnitude. Those of the lowest order, with the errors of summing the six, add up to 18 U U S,
    and 13 roundings lose less than 200 U U U S of them. Then |lo| <= 2 U |hi| + 21 U U S, and its
    two sums bring the error to 3 U U |hi| + 242 U U U S. Hence the new size, spread and slack.

    The proof still holds, though the size may have shrunk. Every step gives a multiple of the
    grain. Below 2**53 grains of size, lo and the error are less than one grain, and so are zero.
    """
    cdef Num plain = add(mul(a, d), neg(mul(b, c)))
    if not (HAS_FMA and plain.bound.prove):
        return plain
    cdef Pair left = two_product(a.hi, d.hi), right = two_product(-b.hi, c.hi)
    cdef Pair middle = compensated_sum(
        compensated_sum(compensated_sum(two_product(a.hi, d.lo), two_product(a.lo, d.hi)),
                        compensated_sum(two_product(-b.hi, c.lo), two_product(-b.lo, c.hi))),
        two_sum(left.lo, right.lo))
    cdef Pair top = two_sum(left.hi, right.hi), total = two_sum(top.hi, middle.hi)
    cdef double lowest = madd(a.lo, d.lo, madd(-b.lo, c.lo, middle.lo))
    cdef double size = madd(2.0, fabs(total.hi), madd(plain.bound.size, 32 * U, FLOOR))
    total = two_sum(total.hi, total.lo + (top.lo + lowest))  # lo may have outgrown hi
    return Num(total.hi, total.lo, Bound(size, plain.bound.grain, True), 1, 8)


cdef inline Num pick(Flag condition, Num yes, Num no) noexcept nogil:
    return Num(select(condition, yes.hi, no.hi), select(condition, yes.lo, no.lo),
               bound.of_choice(condition, yes.bound, no.bound),
               max(yes.spread, no.spread), max(yes.slack, no.slack))


cdef inline Num unproved(Num x) noexcept nogil:
    """The same number without its proof, so that what uses it need not compute its grain."""
    x.bound.prove = False
    return x


cdef inline double error(Num x) noexcept nogil:
    # The extra unit covers the higher-order terms and the rounding of the size itself.
    return x.bound.size * ((x.slack + 1) * U * U)


cdef inline Sign sign(Num x) noexcept nogil:
    cdef double value = x.hi + x.lo
    if not HAS_FMA:  # the halves of a product can overflow while its size does not
        value += value * 0.0
    return sign_within(value, error(x), is_exact(x.bound))


cdef inline Flag is_zero(Num x) noexcept nogil:
    """Whether it is surely zero, even if a step rounded.

    The true value is a multiple of the grain, so if it is nearer to zero than one grain, it is
    zero. The factor 2 covers the rounding of this test.
    """
    return x.bound.prove & (2 * (fabs(x.hi + x.lo) + error(x)) < x.bound.grain)


cdef inline Flag vanishes(Num x) noexcept nogil:
    """Whether an input, or a difference of two, is zero."""
    return x.hi == 0


cdef inline Flag always_sure() noexcept nogil:
    return False


cdef inline Flag builds(Context cx, Flag needed) noexcept nogil:
    """A lone question constructs only what it needs. A vector loop constructs everything."""
    return needed | (not cx.lazy)


cdef inline Flag has_no_mantissa(double x) noexcept nogil:
    """Whether x is a power of two, zero or infinite.

    It compares doubles, since SSE2 has no vector comparison of 64-bit integers.
    """
    return double_of(bits_of(x) & bits_of(INFINITY)) == fabs(x)


cdef inline Quotient divide(Num top, Num bottom) noexcept nogil:
    """top / bottom, from a first quotient q and the correction `rest` that its remainder gives.

    It is surely the nearest double if both ends of its error interval round to that one.
    """
    cdef double n = top.hi + top.lo, d = bottom.hi + bottom.lo, inverse = 1 / d
    cdef double q = n / d if top.bound.prove else n * inverse
    cdef Pair back = two_product(q, bottom.hi)
    cdef double rest = ((top.hi - back.hi) + (madd(-q, bottom.lo, top.lo) - back.lo)) * inverse

    # Errors en and ed move the quotient by (en + |q| ed) / (|d| - ed), which is less than
    # 2 (en + |q| ed) / |d| while ed < |d| / 4. The remainder, top - q * bottom, takes five
    # roundings of terms within (spread + 4) U of the two sizes, and dividing it and forming the
    # interval takes four more of at most 4 U |q|: the units added here cover them. FLOOR covers
    # underflow in the remainder, and 1e-300 in the quotient. Past 1e300 the inverse loses bits.
    cdef double en = madd(top.bound.size, (top.slack + 5 * top.spread + 1) * U * U, FLOOR * U * U)
    cdef double ed = bottom.bound.size * ((bottom.slack + 5 * bottom.spread + 40) * U * U)
    cdef double doubt = madd(madd(fabs(q), ed, en), 2 * fabs(inverse), 1e-300)
    cdef double value = q + (rest - doubt)
    cdef Flag bounded = (4 * ed < fabs(d)) & (fabs(d) < 1e300)
    cdef Flag sure = (value - (q + (rest + doubt)) == 0) & bounded
    # The truth is within twice the doubt of what was rounded, and doubles are >= U |value| apart.
    cdef Flag faithful = (doubt * (8 / U) < fabs(value)) & (fabs(value) < INFINITY) & bounded

    # Division rounds exact operands correctly by itself, ties and true zeros included.
    cdef Flag exact = is_exact(top.bound) & (q == q) & (
        is_exact(bottom.bound) | ((n == 0) & (4 * ed < fabs(d))))
    # If hi + lo is the top exactly, n is correctly rounded too. Dividing it by an input that is a
    # power of two only scales it.
    if top.slack == 0 and bottom.spread == 0:
        exact = exact | (has_no_mantissa(d) & (fabs(q) > 1e-300) & (fabs(q) < 1e300))
    value = select(exact, q, value)
    return Quotient(value + 0.0, exact | sure, exact | faithful,
                    sign_within((q - value) + rest, select(bounded, doubt, INFINITY), False).value)


cdef inline Rounded quotient(Num top, Num bottom) noexcept nogil:
    cdef Quotient q = divide(top, bottom)
    return Rounded(q.value, q.nearest)


cdef inline Num root(Num x) noexcept nogil:
    """The square root."""
    # One Newton step, which leaves less than 8 U U s. An error e in x moves the root by at
    # most e / s, so the size is divided by s as well.
    cdef Pair v = two_sum(x.hi, x.lo)
    cdef double s = sqrt(v.hi), inverse = 1 / s
    cdef Pair back = two_product(s, s)
    cdef Flag zero = is_exact(x.bound) & (v.hi == 0)
    return Num(s, select(zero, 0.0, (((v.hi - back.hi) - back.lo) + v.lo) * 0.5 * inverse),
               Bound(select(zero, 0.0, x.bound.size * inverse), select(zero, INFINITY, 0.0),
                     x.bound.prove), 2, x.slack + 8)


cdef inline Rounded surd(Num base, int side, Num radicand, Num bottom) noexcept nogil:
    """(base + side * sqrt(radicand)) / bottom."""
    cdef Num r = root(radicand)
    return quotient(add(base, r if side > 0 else neg(r)), bottom)

include "../formulas/all.pxi"

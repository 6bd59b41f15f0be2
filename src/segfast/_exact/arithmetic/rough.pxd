# The filter: plain doubles with an error bound. It decides signs and constructs nothing.
# formulas/all.pxi says what each of its operations means.
#
# Invariant: |value| <= size, and value is within steps * U * size of the truth, to first order.
# `size` is explained in bound.pxd. `steps` counts roundings and depends only on the formula, so the
# compiler folds it into one constant.

from libc.math cimport fabs

from segfast._core.machine cimport NAN, Flag, select
from segfast._exact.arithmetic cimport bound
from segfast._exact.arithmetic.bound cimport U, Bound, is_exact
from segfast._exact.arithmetic.signs cimport Context, Quotient, Rounded, Sign, sign_within

cdef struct Num:
    double value
    Bound bound
    int steps


cdef inline Num num(Context cx, double x) noexcept nogil:
    return Num(x, bound.of_input(cx.prove, x), 0)


cdef inline Num diff(Context cx, double x, double y) noexcept nogil:
    return Num(x - y, bound.of_difference(cx.prove, x, y), 1)


cdef inline Num add(Num x, Num y) noexcept nogil:
    # The errors add, and so do the sizes that they are measured in; then one more rounding.
    return Num(x.value + y.value, bound.of_sum(x.bound, y.bound), max(x.steps, y.steps) + 1)


cdef inline Num neg(Num x) noexcept nogil:
    return Num(-x.value, x.bound, x.steps)


cdef inline Num mul(Num x, Num y) noexcept nogil:
    # Each factor's error is scaled by at most the other's size; then one more rounding.
    return Num(x.value * y.value, bound.of_product(x.bound, y.bound), x.steps + y.steps + 1)


cdef inline Num square(Num x) noexcept nogil:
    return Num(x.value * x.value, bound.of_square(x.bound, fabs(x.value) + error(x)),
               2 * x.steps + 1)


cdef inline Num determinant(Num a, Num b, Num c, Num d) noexcept nogil:
    return add(mul(a, d), neg(mul(b, c)))


cdef inline Num pick(Flag condition, Num yes, Num no) noexcept nogil:
    return Num(select(condition, yes.value, no.value),
               bound.of_choice(condition, yes.bound, no.bound), max(yes.steps, no.steps))


cdef inline Num unproved(Num x) noexcept nogil:
    return x


cdef inline double error(Num x) noexcept nogil:
    # The extra step covers the second-order terms and the rounding of the size itself.
    return x.bound.size * ((x.steps + 1) * U)


cdef inline Sign sign(Num x) noexcept nogil:
    return sign_within(x.value, error(x), is_exact(x.bound))


cdef inline Flag is_zero(Num x) noexcept nogil:
    return sign(x).zero


cdef inline Flag vanishes(Num x) noexcept nogil:
    """Whether an input, or a difference of two, is zero."""
    return x.value == 0


cdef inline Flag always_sure() noexcept nogil:
    return False


cdef inline Flag builds(Context cx, Flag needed) noexcept nogil:
    """Never, since a plain double is too inexact to prove that a result is correctly rounded."""
    return False


cdef inline Quotient divide(Num top, Num bottom) noexcept nogil:
    return Quotient(NAN, False, False, NAN)


cdef inline Rounded quotient(Num top, Num bottom) noexcept nogil:
    return Rounded(NAN, False)


cdef inline Rounded surd(Num base, int side, Num radicand, Num bottom) noexcept nogil:
    return Rounded(NAN, False)

include "../formulas/all.pxi"

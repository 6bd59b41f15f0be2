# What the two floating-point arithmetics track beside a number, to bound its error.
#
# `size` is the formula evaluated with every difference of inputs replaced by its magnitude and
# every later subtraction by an addition. Each rounding error is a small multiple of U * size.
# Overflow makes it infinite or NaN, and then every test against it fails.
#
# `grain` serves *the proof* that nothing was rounded, which lets a result of zero be trusted. It is
# a lower bound on a power of two that divides the true value: for 12.5 that power is 0.5. A
# multiple of it that is below 2**53 grains is a double. So if some step had to round, its size had
# reached 2**53 grains. No later step can lower that ratio, except a product with a true zero, which
# is exact anyway. Hence size < 2**53 * grain at the end proves that no step rounded. This settles
# ties cheaply where the coordinates are round numbers, as on a tile map.

from libc.math cimport fabs

from segfast._core.machine cimport INFINITY, Flag, bits_of, double_of, least, madd, select

cdef extern from *:
    const double U "1.1102230246251565e-16"  # 2**-53, the most that one rounding changes a number
    # 2**-800, added to the size of each product. An underflow loses less than 2**-1074, which is
    # far below U * U * FLOOR, so the bounds cover it, and they stay clear of slow subnormals.
    const double FLOOR "1.499696813895631e-241"
    # 2**-1000, added to the grain of each product. A grain of zero times a true zero's infinite one
    # would be NaN, which hides the other grains of a sum. Beside FLOOR, so little proves nothing.
    const double DUST "9.332636185032189e-302"

cdef struct Bound:
    double size
    double grain
    Flag prove  # a compile-time constant; when false, the compiler drops all work on the grain


cdef inline double grain_of(double x) noexcept nogil:
    """At most the value of the lowest set bit of x. Every power of two divides zero."""
    # Clearing the lowest set bit subtracts that bit's value. For a power of two the bit is in
    # the exponent, and the difference is between half the number and all of it: still a bound.
    x = fabs(x)
    return select(x == 0, INFINITY, x - double_of(bits_of(x) & (bits_of(x) - 1)))


cdef inline Bound of_input(Flag prove, double x) noexcept nogil:
    return Bound(fabs(x), grain_of(x) if prove else 0.0, prove)


cdef inline Bound of_difference(Flag prove, double x, double y) noexcept nogil:
    cdef double grain = select(x == y, INFINITY, least(grain_of(x), grain_of(y))) if prove else 0.0
    return Bound(fabs(x - y), grain, prove)


cdef inline Bound of_sum(Bound x, Bound y) noexcept nogil:
    return Bound(x.size + y.size, least(x.grain, y.grain), x.prove)


cdef inline Bound of_product(Bound x, Bound y) noexcept nogil:
    return Bound(madd(x.size, y.size, FLOOR), madd(x.grain, y.grain, DUST), x.prove)


cdef inline Bound of_square(Bound x, double magnitude) noexcept nogil:
    """Tighter than a product when x cancelled. `magnitude` is |x| plus its error e.

    The square is off by at most 2 * e * magnitude, and e is a multiple of x.size.
    """
    return Bound(madd(x.size, magnitude, FLOOR),
                 select(is_exact(x), madd(x.grain, x.grain, DUST), DUST), x.prove)


cdef inline Bound of_choice(Flag condition, Bound yes, Bound no) noexcept nogil:
    return Bound(select(condition, yes.size, no.size), select(condition, yes.grain, no.grain),
                 yes.prove)


cdef inline Flag is_exact(Bound x) noexcept nogil:
    """Whether the proof was sought, and shows that nothing was rounded."""
    return x.prove & (x.size < x.grain * (1 / U))

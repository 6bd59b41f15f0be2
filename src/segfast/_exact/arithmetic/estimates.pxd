# Double-doubles whose exponent cannot overflow. They find the double nearest to a quotient or a
# surd of long integers, except near the midpoint between two doubles.
#
# Each estimate is positive, with hi near 1 and |lo| < 16 U hi. A step loses less than 2**-98 of its
# result, and no rounding takes more than seven. DOUBT covers them all, 30 times over.

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint64_t

from segfast._core.machine cimport bits_of, double_of
from segfast._exact.arithmetic.errorfree cimport Pair, two_product, two_sum
from segfast._exact.arithmetic.limbs cimport bit_length

cdef extern from *:
    const double DOUBT "8.077935669463161e-28"  # 2**-90

cdef struct Estimate:  # (hi + lo) * 2**exponent
    double hi
    double lo
    int exponent

cdef struct Bracket:  # the bits of two equal or adjacent doubles, of which one is the nearest
    uint64_t low
    uint64_t high


cdef inline double power_of_two(int exponent) noexcept nogil:
    return double_of(<uint64_t>(exponent + 1023) << 52)


cdef inline Estimate estimate_of(
    uint64_t first, uint64_t second, uint64_t third, uint64_t minus, int exponent
) noexcept nogil:
    """The magnitude of an integer, from its top three limbs. The first counts 2**exponent.

    If `minus` is all ones, they are in two's complement. The limbs above them equal `minus`.
    """
    cdef int length = bit_length((first ^ minus) | 1)
    cdef uint64_t high = first << (64 - length) | second >> 1 >> (length - 1)
    cdef uint64_t low = second << (64 - length) | third >> 1 >> (length - 1)
    cdef uint64_t hi = high >> 11 | minus << 53, lo = (high & 2047) << 42 | low >> 22
    return Estimate(<int64_t>((hi ^ minus) - minus) * power_of_two(-52),
                    <int64_t>((lo ^ minus) - minus) * power_of_two(-105), exponent + length - 1)


cdef inline Estimate estimate_quotient(Estimate top, Estimate bottom) noexcept nogil:
    cdef double q = top.hi / bottom.hi, inverse = 1 / bottom.hi
    cdef Pair back = two_product(q, bottom.hi)
    return Estimate(q, (((top.hi - back.hi) - back.lo) + (top.lo - q * bottom.lo)) * inverse,
                    top.exponent - bottom.exponent)


cdef inline Estimate estimate_root(Estimate x) noexcept nogil:
    """One Newton step from the root in doubles."""
    cdef int odd = x.exponent & 1
    cdef double hi = x.hi * (1 + odd), root = sqrt(hi)
    cdef Pair back = two_product(root, root)
    return Estimate(root, (((hi - back.hi) - back.lo) + x.lo * (1 + odd)) / (2 * root),
                    (x.exponent - odd) // 2)


cdef inline Estimate estimate_sum(Estimate x, Estimate y) noexcept nogil:
    if x.exponent < y.exponent:
        x, y = y, x
    cdef double scale = power_of_two(max(y.exponent - x.exponent, -200))
    cdef Pair total = two_sum(x.hi, y.hi * scale)
    return Estimate(total.hi, total.lo + (x.lo + y.lo * scale), x.exponent)


cdef inline bint is_in_range(Estimate x) noexcept nogil:
    """Whether it is far from overflow and underflow."""
    return -1000 < x.exponent < 1000


cdef inline Bracket bracket_of(Estimate x) noexcept nogil:
    """Round both ends of the interval that holds the truth. It must be in range."""
    cdef double scale = power_of_two(x.exponent), doubt = x.hi * DOUBT
    return Bracket(bits_of((x.hi + (x.lo - doubt)) * scale),
                   bits_of((x.hi + (x.lo + doubt)) * scale))

# Exact arithmetic on integers whose widths follow from the formula, so that the compiler unrolls
# every loop. It is several times quicker than the big numbers. formulas/all.pxi says what each of
# its operations means.
#
# An input must be an integer of less than 2**61, so a question is first scaled (scaling.pxd). For
# any other input, or a term past MOST_LIMBS, the arithmetic *declines*: it sets a flag and goes on
# with nonsense, and its answer must be thrown away.
#
# Invariant: the limbs are in two's complement, and hold less than 2**bits in magnitude. `bits` and
# `negated` are constants, unless a branch has chosen between two numbers. That is slow, so this
# arithmetic is never `lazy`.

from libc.math cimport fabs
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from segfast._core.machine cimport Flag, double_of, least, most
from segfast._exact.arithmetic.estimates cimport (
    DOUBT, Bracket, Estimate, bracket_of, estimate_of, estimate_quotient, estimate_root,
    estimate_sum, is_in_range, power_of_two,
)
from segfast._exact.arithmetic.limbs cimport (
    add_limbs, fill_of, limb_from, multiply_limbs, negate_limbs, signed_product,
)
from segfast._exact.arithmetic.signs cimport Context, Quotient, Rounded, Sign

cdef enum:
    INPUT_BITS = 62  # of a difference; a term of degree k then takes k limbs
    MOST_LIMBS = 12  # and so no quotient can overflow or underflow

cdef struct Limbs:
    uint64_t[MOST_LIMBS] at

cdef struct Num:
    Limbs limbs
    int bits
    Flag negated  # the number is minus the limbs, so that `neg` costs nothing
    Flag *declined

ctypedef int (*Compare)(Limbs *, int, Limbs *, int, uint64_t, int) noexcept nogil


cdef inline Context in_integers(Flag through, Flag *declined) noexcept nogil:
    declined[0] = False
    return Context(prove=True, lazy=False, through=through, arena=declined)


cdef inline int width(Num x) noexcept nogil:
    return (x.bits >> 6) + 1


cdef inline Limbs zeros() noexcept nogil:
    cdef Limbs limbs
    memset(&limbs, 0, sizeof(limbs))
    return limbs


cdef inline int64_t integer(Context cx, double x) noexcept nogil:
    cdef double largest = power_of_two(<int>INPUT_BITS - 1) - 256
    cdef int64_t whole = <int64_t>least(most(x, -largest), largest)
    (<Flag *>cx.arena)[0] |= <double>whole != x
    return whole


cdef inline Num diff(Context cx, double x, double y) noexcept nogil:
    cdef Num z = Num(zeros(), INPUT_BITS, False, <Flag *>cx.arena)
    z.limbs.at[0] = <uint64_t>(integer(cx, x) - integer(cx, y))
    return z


cdef inline Num num(Context cx, double x) noexcept nogil:
    return diff(cx, x, 0.0)


cdef inline Num neg(Num x) noexcept nogil:
    x.negated = not x.negated
    return x


cdef inline Num blank(Num like, int bits) noexcept nogil:
    """A number whose limbs are still to be set. If they could not hold it, this declines."""
    like.declined[0] |= bits >= 64 * <int>MOST_LIMBS
    like.bits = min(bits, 64 * <int>MOST_LIMBS - 1)
    return like


cdef inline Limbs widened(Num x, Num like) noexcept nogil:
    """The limbs of x, extended to the width of another number."""
    cdef Limbs own = x.limbs
    cdef int i
    for i in range(width(x), width(like)):
        own.at[i] = fill_of(own.at[i - 1])
    return own


cdef inline Num add(Num x, Num y) noexcept nogil:
    cdef Num z = blank(x, max(x.bits, y.bits) + 1)
    cdef Limbs first = widened(x, z), second = widened(y, z)
    add_limbs(first.at, first.at, second.at, -<uint64_t>(x.negated != y.negated), width(z))
    z.limbs = first
    return z


cdef inline Num mul(Num x, Num y) noexcept nogil:
    """Read without its sign, a negative x is 2**(64 n) too large. That many y are taken back."""
    cdef Num z = blank(x, x.bits + y.bits)
    cdef Limbs first = x.limbs, second = y.limbs, kept = zeros()
    cdef uint64_t[2 * MOST_LIMBS] product
    cdef int n = width(x), m = width(y), i
    if n == m == 1:
        product[0] = signed_product(<int64_t>first.at[0], <int64_t>second.at[0], product + 1)
    else:
        multiply_limbs(product, first.at, n, second.at, m)
        for i in range(m):
            kept.at[i] = second.at[i] & fill_of(first.at[n - 1])
        add_limbs(product + n, product + n, kept.at, -1, m)
        for i in range(n):
            kept.at[i] = first.at[i] & fill_of(second.at[m - 1])
        add_limbs(product + m, product + m, kept.at, -1, n)
    for i in range(width(z)):
        kept.at[i] = product[i]
    z.limbs, z.negated = kept, x.negated != y.negated
    return z


cdef inline Num square(Num x) noexcept nogil:
    return mul(x, x)


cdef inline Num determinant(Num a, Num b, Num c, Num d) noexcept nogil:
    return add(mul(a, d), neg(mul(b, c)))


cdef inline Num pick(Flag condition, Num yes, Num no) noexcept nogil:
    cdef Num z = blank(yes, max(yes.bits, no.bits))
    cdef Limbs first = widened(yes, z), second = widened(no, z)
    cdef int i
    for i in range(width(z)):
        first.at[i] = first.at[i] if condition else second.at[i]
    negate_limbs(first.at, -<uint64_t>(yes.negated if condition else no.negated), width(z))
    z.limbs, z.negated = first, False
    return z


cdef inline Num unproved(Num x) noexcept nogil:
    return x


cdef inline Flag is_zero(Num x) noexcept nogil:
    cdef Limbs own = x.limbs
    cdef uint64_t any_bit = 0
    cdef int i
    for i in range(width(x)):
        any_bit |= own.at[i]
    return any_bit == 0


cdef inline Flag vanishes(Num x) noexcept nogil:
    return is_zero(x)


cdef inline Sign sign(Num x) noexcept nogil:
    cdef Limbs own = x.limbs
    cdef Flag zero = is_zero(x), below = own.at[width(x) - 1] >> 63, above = not (zero | below)
    if x.negated:
        above, below = below, above
    return Sign(above, below, zero, <int>above - <int>below)


cdef inline Flag always_sure() noexcept nogil:
    return True


cdef inline Flag builds(Context cx, Flag needed) noexcept nogil:
    return needed


cdef inline Estimate estimate(Num x) noexcept nogil:
    """The magnitude of a number other than zero."""
    cdef Limbs own = x.limbs
    cdef uint64_t minus = fill_of(own.at[width(x) - 1]), first = own.at[0], second = 0, third = 0
    cdef int top = 0, i
    for i in range(1, width(x)):
        if own.at[i] != minus:
            top, first, second, third = i, own.at[i], own.at[i - 1], own.at[i - 2] if i > 1 else 0
    return estimate_of(first, second, third, minus, 64 * top)


cdef inline int compare_scaled(
    Limbs *top, int n, Limbs *bottom, int m, uint64_t factor, int shift
) noexcept nogil:
    """The sign of |top| - |bottom| * factor * 2**shift. It overwrites both."""
    cdef uint64_t[MOST_LIMBS + 1] product
    cdef uint64_t first, second
    cdef int i
    negate_limbs(top.at, fill_of(top.at[n - 1]), n)
    negate_limbs(bottom.at, fill_of(bottom.at[m - 1]), m)
    multiply_limbs(product, bottom.at, m, &factor, 1)
    for i in range(n - 1, min(shift >> 6, 0) - 1, -1):  # the two are too close to differ higher up
        first, second = top.at[i] if i >= 0 else 0, limb_from(product, m + 1, 64 * i - shift)
        if first != second:
            return 1 if first > second else -1
    return 0


cdef inline int exceeds(Num top, Num bottom, uint64_t bits, bint half) noexcept nogil:
    """The sign of |top / bottom| less the double with these bits, or the midpoint above that."""
    cdef Limbs first = top.limbs, second = bottom.limbs
    cdef uint64_t hidden = <uint64_t>1 << 52
    cdef volatile Compare called = compare_scaled  # so that it is not inlined
    return called(&first, width(top), &second, width(bottom), 2 * (bits % hidden + hidden) + half,
                  <int>(bits >> 52) - 1076)


cdef inline Quotient rounded_quotient(Num top, Num bottom, bint wants_rest) noexcept nogil:
    cdef double way = sign(top).value * sign(bottom).value
    if way == 0:  # a bottom of zero is from a branch that the formula discards
        return Quotient(0.0, True, True, 0.0)
    cdef Estimate q = estimate_quotient(estimate(top), estimate(bottom))
    cdef Bracket bits = bracket_of(q)
    cdef double rest = (q.hi - double_of(bits.low) * power_of_two(-q.exponent)) + q.lo
    cdef Flag is_midway = bits.low != bits.high
    if is_midway | (wants_rest & (fabs(rest) <= q.hi * DOUBT)):
        rest = exceeds(top, bottom, bits.low, is_midway)
        if is_midway:  # a tie goes to the even neighbour
            bits.low, rest = (bits.high, -1.0) if rest + (bits.low & 1) > 0 else (bits.low, 1.0)
    return Quotient(way * double_of(bits.low), True, True, way * ((rest > 0) - (rest < 0)))


cdef inline Quotient divide(Num top, Num bottom) noexcept nogil:
    return rounded_quotient(top, bottom, True)


cdef inline Rounded quotient(Num top, Num bottom) noexcept nogil:
    return Rounded(rounded_quotient(top, bottom, False).value, True)


cdef inline Rounded surd(Num base, int side, Num radicand, Num bottom) noexcept nogil:
    """It is not sure near the midpoint between two doubles, where a root is rarely found."""
    cdef Sign start = sign(base)
    cdef double way = side * sign(bottom).value
    if not sign(radicand).above or way == 0:
        return quotient(base, bottom)
    cdef Estimate top = estimate_root(estimate(radicand))
    cdef Num product
    if not start.zero:
        top = estimate_sum(top, estimate(base))
    if start.value == -side:  # the terms cancel, so divide their squares by their conjugate
        product = add(radicand, neg(square(base)))
        if is_zero(product):
            return Rounded(0.0, True)
        top, way = estimate_quotient(estimate(product), top), way * sign(product).value
    top = estimate_quotient(top, estimate(bottom))
    if not is_in_range(top):
        return Rounded(0.0, False)
    cdef Bracket bits = bracket_of(top)
    return Rounded(way * double_of(bits.low), bits.low == bits.high)

include "../formulas/all.pxi"

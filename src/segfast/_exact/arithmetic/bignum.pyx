"""Exact arithmetic: binary floating point with as many 64-bit limbs as a number needs.

Numbers live in an arena and are never freed one by one, so a Num is a cheap handle. Doubles span
2098 bits, or 34 limbs, so a formula's term of degree k takes at most 34 k limbs.

A number's length is a bound that follows from its operands' lengths, and is not trimmed to its
value. All ordinary inputs get one length and one shift. So a formula takes the same short loops for
every question, and the CPU predicts them.
"""

from libc.math cimport fabs, ldexp
from libc.stdint cimport uint64_t

from segfast._core cimport probes
from segfast._core.machine cimport INFINITY, bits_of, double_of
from segfast._core.memory cimport allocate, free
from segfast._exact.arithmetic.estimates cimport (
    Bracket, Estimate, bracket_of, estimate_of, estimate_quotient, estimate_root, estimate_sum,
    is_in_range,
)
from segfast._exact.arithmetic.limbs cimport (
    add_carry, add_limbs, bit_length, multiply_limbs, negate_limbs,
)

cdef enum:
    # The first arena is on the stack. It holds any of the formulas on numbers of like size, and is
    # a small part of the 128 KB that musl gives a thread.
    STACK_WORDS = 2048  # of 8 bytes
    LEAST_WORK = 128    # of a formula that needs no big number, as if it took this many bytes
    HEADER_BYTES = 16   # of Digits, before its limbs
    INPUT_BITS = 79     # the least length of an input: 64 bits after the point, and 15 before it

cdef struct Arena:  # a bump allocator
    char *next
    char *end
    bint overflowed  # a number did not fit, so whatever was computed since means nothing
    Digits zero      # only its arena is ever read

cdef struct Unpacked:  # the magnitude of a double: limbs * 2**(64 * shift), with 10 bits to spare
    uint64_t[2] limbs
    int shift


cdef Py_ssize_t exactly(
    Formula formula, bint through, int dim, const void *question, void *answer
) except -1 nogil:
    cdef uint64_t[STACK_WORDS] stack
    cdef size_t size = sizeof(stack)
    cdef Py_ssize_t used = run_in(stack, size, formula, through, dim, question, answer)
    cdef void *heap
    if probes.is_counting:
        probes.count_evaluation(used != 0)
    while used < 0:
        size *= 4
        heap = allocate(size)
        used = run_in(heap, size, formula, through, dim, question, answer)
        free(heap)
    return used + <int>LEAST_WORK


cdef Py_ssize_t run_in(
    void *memory, size_t size, Formula formula, bint through, int dim, const void *question,
    void *answer,
) noexcept nogil:
    """The bytes that the formula took, or -1 if these were too few."""
    cdef Arena arena
    arena.next, arena.end, arena.overflowed = <char *>memory, <char *>memory + size, False
    arena.zero.arena = &arena
    formula(Context(prove=True, lazy=True, through=through, arena=&arena), dim, question, answer)
    return -1 if arena.overflowed else arena.next - <char *>memory


cdef inline Num zero(void *arena) noexcept nogil:
    return Num(&(<Arena *>arena).zero, 0)


cdef inline int limbs_for(int bits) noexcept nogil:
    return (bits + 63) >> 6


cdef inline uint64_t *limbs_of(Num x) noexcept nogil:
    return <uint64_t *>(<char *>x.digits + <int>HEADER_BYTES)


cdef inline Num fresh(void *where, int room, int bits, int shift) noexcept nogil:
    """A positive number with room for this many limbs, which are not set. Zero if there is none."""
    cdef Arena *arena = <Arena *>where
    cdef Digits *digits = <Digits *>arena.next
    cdef Py_ssize_t size = <int>HEADER_BYTES + 8 * <Py_ssize_t>room
    if size > arena.end - arena.next:
        arena.overflowed = True
        return zero(arena)
    arena.next += size
    digits.arena, digits.bits, digits.shift = arena, bits, shift
    return Num(digits, 1)


cdef inline Unpacked unpacked(uint64_t bits, bint half) noexcept nogil:
    """The magnitude with these bits, or with `half` the midpoint from it to the next double."""
    cdef int biased = <int>(bits >> 52)
    cdef uint64_t integer = (bits & ((<uint64_t>1 << 52) - 1)) | <uint64_t>(biased != 0) << 52
    cdef int place = max(biased, 1) + 13 - half  # of its lowest bit, counted from 2**-1088
    cdef Unpacked x
    integer = integer << half | <uint64_t>half
    x.limbs[0], x.limbs[1] = integer << (place & 63), integer >> 1 >> (63 - (place & 63))
    x.shift = (place >> 6) - 17 if integer else -1  # zero is like the ordinary numbers
    return x


cdef inline Num from_unpacked(void *arena, Unpacked x, int sign) noexcept nogil:
    if x.limbs[0] | x.limbs[1] == 0:
        return zero(arena)
    cdef int bits = 64 + bit_length(x.limbs[1] | <uint64_t>1 << (<int>INPUT_BITS - 65))
    cdef Num result = fresh(arena, 2, bits, x.shift)
    if result.sign:
        limbs_of(result)[0], limbs_of(result)[1], result.sign = x.limbs[0], x.limbs[1], sign
    return result


cdef Num number(void *arena, double x) noexcept nogil:
    return from_unpacked(arena, unpacked(bits_of(fabs(x)), False), 1 - 2 * (x < 0))


cdef Num difference(void *arena, double x, double y) noexcept nogil:
    cdef Unpacked first = unpacked(bits_of(fabs(x)), False)
    cdef Unpacked second = unpacked(bits_of(fabs(y)), False)
    if first.shift != second.shift:
        return add(number(arena, x), number(arena, -y))
    combine(first.limbs, first.limbs, second.limbs, -<uint64_t>((x < 0) == (y < 0)), 2)
    return from_unpacked(arena, first, 1 - 2 * (x < y))


cdef inline int combine(
    uint64_t *total, const uint64_t *x, const uint64_t *y, uint64_t minus, int n
) noexcept nogil:
    """The magnitude of x + y, or of x - y if `minus` is all ones. Returns the sign."""
    cdef uint64_t is_below = -<uint64_t>add_limbs(total, x, y, minus, n)  # a sum has no carry
    return negate_limbs(total, is_below, n) * (1 - 2 * <int>(is_below & 1))


cdef Num add(Num first, Num second) noexcept nogil:
    if first.sign == 0 or second.sign == 0:
        return second if first.sign == 0 else first
    cdef const Digits *x = first.digits
    cdef const Digits *y = second.digits
    cdef int bits = max(x.bits, y.bits) + 1, n = limbs_for(bits)
    if x.shift != y.shift or limbs_for(min(x.bits, y.bits)) != n:
        return add_unlike(first, second)
    cdef Num total = fresh(x.arena, n, bits, x.shift)
    if total.sign == 0:
        return total
    cdef uint64_t minus = -<uint64_t>(first.sign != second.sign)
    cdef int sign
    if n == 3:  # the terms of degree 2, and then 3
        sign = combine(limbs_of(total), limbs_of(first), limbs_of(second), minus, 3)
    elif n == 4:
        sign = combine(limbs_of(total), limbs_of(first), limbs_of(second), minus, 4)
    else:
        sign = combine(limbs_of(total), limbs_of(first), limbs_of(second), minus, n)
    return Num(total.digits, sign * first.sign)


cdef inline uint64_t limb_at(Num x, int shift) noexcept nogil:
    """The limb that counts 2**(64 * shift)."""
    cdef unsigned i = <unsigned>(shift - x.digits.shift)
    return limbs_of(x)[i] if i < <unsigned>limbs_for(x.digits.bits) else 0


cdef Num add_unlike(Num first, Num second) noexcept nogil:
    """For numbers other than zero, of any lengths and shifts."""
    cdef Digits x = first.digits[0], y = second.digits[0]
    cdef int low = min(x.shift, y.shift), i
    cdef int bits = max(x.bits + 64 * (x.shift - low), y.bits + 64 * (y.shift - low)) + 1
    cdef Num total = fresh(x.arena, limbs_for(bits), bits, low)
    if total.sign == 0:
        return total
    cdef uint64_t minus = -<uint64_t>(first.sign != second.sign)
    cdef uint64_t carry = 0
    for i in range(limbs_for(bits)):
        limbs_of(total)[i] = minus ^ add_carry(limb_at(first, low + i) ^ minus,
                                               limb_at(second, low + i), &carry)
    minus = -carry
    return Num(total.digits, negate_limbs(limbs_of(total), minus, limbs_for(bits))
               * (-first.sign if minus else first.sign))


cdef Num mul(Num first, Num second) noexcept nogil:
    if first.sign == 0 or second.sign == 0:
        return first if first.sign == 0 else second
    cdef int n = limbs_for(first.digits.bits), m = limbs_for(second.digits.bits)
    cdef Num product = fresh(first.digits.arena, n + m, first.digits.bits + second.digits.bits,
                             first.digits.shift + second.digits.shift)
    if product.sign == 0:
        return product
    cdef const uint64_t *x = limbs_of(first)
    cdef const uint64_t *y = limbs_of(second)
    if n < m:
        x, n, y, m = y, m, x, n
    if n == 2:  # no number is shorter
        multiply_limbs(limbs_of(product), x, 2, y, 2)
    elif n == 3 and m == 2:
        multiply_limbs(limbs_of(product), x, 3, y, 2)
    else:
        multiply_long(limbs_of(product), x, n, y, m)
    return Num(product.digits, first.sign * second.sign)


cdef void multiply_long(
    uint64_t *product, const uint64_t *x, int n, const uint64_t *y, int m
) noexcept nogil:
    if m == 2:
        multiply_limbs(product, y, 2, x, n)
    elif m == 3:
        multiply_limbs(product, y, 3, x, n)
    elif m == 4:
        multiply_limbs(product, y, 4, x, n)
    else:
        multiply_limbs(product, x, n, y, m)


cdef inline Num less_square(Num x, Num y) noexcept nogil:
    """x - y**2."""
    return add(x, mul(Num(y.digits, -y.sign), y))


cdef int surd_sign(Num base, int side, Num radicand) noexcept nogil:
    """The sign of base + side * sqrt(radicand)."""
    if radicand.sign == 0:
        return base.sign
    if base.sign != -side:
        return side
    return side * less_square(radicand, base).sign


cdef bint rounds_past(uint64_t bits, Num base, int side, Num radicand, Num bottom) noexcept nogil:
    """Whether a positive surd rounds to a larger double than the one with these bits.

    It does if it is above the midpoint to the next double. The scratch numbers are given back.
    """
    cdef Arena *arena = <Arena *>base.digits.arena
    cdef char *mark = arena.next
    cdef Num midpoint = from_unpacked(arena, unpacked(bits, True), -1)
    cdef int beyond = surd_sign(add(base, mul(midpoint, bottom)), side, radicand)
    arena.next = mark
    return beyond > 0 or (beyond == 0 and bits & 1)  # a tie goes to the even neighbour


cdef inline Estimate estimate(Num x) noexcept nogil:
    """The magnitude of a number other than zero."""
    cdef const uint64_t *limbs = limbs_of(x)
    cdef int top = limbs_for(x.digits.bits) - 1
    while limbs[top] == 0:
        top -= 1
    return estimate_of(limbs[top], limbs[top - 1] if top else 0, limbs[top - 2] if top > 1 else 0,
                       0, 64 * (x.digits.shift + top))


cdef inline Rounded nearest(
    Estimate top, int top_sign, Num base, int side, Num radicand, Num bottom
) noexcept nogil:
    """Round a surd, given the magnitude and the sign of its top, which is not zero."""
    cdef Estimate value = estimate_quotient(top, estimate(bottom))
    cdef Arena *arena = <Arena *>base.digits.arena
    cdef int sign = top_sign * bottom.sign
    cdef Bracket bits
    base.sign, side, bottom.sign = base.sign * top_sign, side * top_sign, 1
    if is_in_range(value):
        bits = bracket_of(value)
    else:  # ldexp and the estimate are each within a step of the truth
        bits.high = bits_of(ldexp(value.hi + value.lo, value.exponent))
        bits = Bracket(max(bits.high, <uint64_t>2) - 2, min(bits.high + 2, bits_of(INFINITY)))
    while (bits.low < bits.high and not arena.overflowed
           and rounds_past(bits.low, base, side, radicand, bottom)):
        bits.low += 1
    return Rounded(sign * double_of(bits.low) + 0.0, True)


cdef Rounded quotient(Num top, Num bottom) noexcept nogil:
    if top.sign == 0 or bottom.sign == 0:  # the latter is from a branch that the formula discards
        return Rounded(0.0, True)
    return nearest(estimate(top), top.sign, top, 1, zero(top.digits.arena), bottom)


cdef Rounded surd(Num base, int side, Num radicand, Num bottom) noexcept nogil:
    if radicand.sign <= 0 or bottom.sign == 0:  # a negative one is discarded too
        return quotient(base, bottom)
    cdef Estimate top = estimate_root(estimate(radicand))
    cdef int top_sign = side
    cdef Num product
    if base.sign:
        top = estimate_sum(top, estimate(base))
    if base.sign == -side:  # the terms cancel, so divide their squares by their conjugate
        product = less_square(radicand, base)
        if product.sign == 0:
            return Rounded(0.0, True)
        top, top_sign = estimate_quotient(estimate(product), top), side * product.sign
    return nearest(top, top_sign, base, side, radicand, bottom)

"""Exact arithmetic: binary floating point with as many 32-bit words as a number needs.

Numbers live in an arena and are never freed one by one, so a Num is a cheap handle. Doubles span
2098 bits, or 67 words, so a formula's term of degree k takes at most 67 k words.
"""

from libc.math cimport fabs, ldexp, sqrt
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from segfast._core cimport probes
from segfast._core.machine cimport INFINITY, bits_of, double_of
from segfast._core.memory cimport allocate, free

# The first arena is on the stack. It holds any of the formulas on numbers of like size, and is a
# small part of the 128 KB that musl gives a thread.
cdef enum:
    STACK_WORDS = 1536  # of 8 bytes

cdef struct Arena:  # a bump allocator
    char *next
    char *end
    bint overflowed  # a number did not fit, so whatever was computed since means nothing
    Digits zero

# A rough value whose exponent cannot overflow: fraction * 2**(32 * shift).
cdef struct Estimate:
    double fraction
    int shift


cdef Py_ssize_t exactly(
    Formula formula, bint through, int dim, const void *question, void *answer
) except -1 nogil:
    cdef uint64_t[STACK_WORDS] stack
    cdef size_t size = sizeof(stack)
    cdef Py_ssize_t used = run_in(stack, size, formula, through, dim, question, answer)
    cdef void *heap
    if probes.is_counting:
        probes.count_evaluation()
    while used < 0:
        size *= 4
        heap = allocate(size)
        used = run_in(heap, size, formula, through, dim, question, answer)
        free(heap)
    return used


cdef Py_ssize_t run_in(
    void *memory, size_t size, Formula formula, bint through, int dim, const void *question,
    void *answer,
) noexcept nogil:
    """The bytes that the formula took, or -1 if these were too few."""
    cdef Arena arena
    arena.next, arena.end, arena.overflowed = <char *>memory, <char *>memory + size, False
    arena.zero = Digits(&arena, NULL, 0, 0)
    formula(Context(prove=True, lazy=True, through=through, arena=&arena), dim, question, answer)
    return -1 if arena.overflowed else arena.next - <char *>memory


cdef inline Num zero(void *arena) noexcept nogil:
    return Num(&(<Arena *>arena).zero, 0)


cdef inline Digits *blank(void *where, int count, int shift) noexcept nogil:
    """A magnitude of `count` words that are all zero, or NULL if there is no room."""
    cdef Arena *arena = <Arena *>where
    cdef Digits *digits = <Digits *>arena.next
    cdef Py_ssize_t size = sizeof(Digits) + (count + 1) // 2 * 8  # which keeps the next aligned
    if size > arena.end - arena.next:
        arena.overflowed = True
        return NULL
    arena.next += size
    digits[0] = Digits(arena, <uint32_t *>(digits + 1), count, shift)
    memset(digits.words, 0, count * sizeof(uint32_t))
    return digits


cdef inline Num trimmed(Digits *x, int sign) noexcept nogil:
    """Drop the zero words at both ends."""
    while x.count and x.words[x.count - 1] == 0:
        x.count -= 1
    while x.count and x.words[0] == 0:
        x.words += 1
        x.count -= 1
        x.shift += 1
    return Num(x, sign if x.count else 0)


cdef Num from_bits(void *arena, uint64_t bits, int half, int sign) noexcept nogil:
    """The double with these bits as a number, or with `half` the midpoint from it to the next.

    The bits are those of a magnitude, and `sign` is given to the result.
    """
    cdef uint64_t hidden = <uint64_t>1 << 52
    cdef int biased = <int>(bits >> 52), exponent = max(biased, 1) - 1076
    cdef uint64_t integer = 2 * ((bits & (hidden - 1)) | (hidden if biased else 0)) + half
    cdef int offset = (exponent + 1088) % 32  # 1088 is the multiple of 32 that makes it positive
    cdef Digits *x = blank(arena, 3, (exponent - offset) // 32)
    if x == NULL:
        return zero(arena)
    x.words[0] = <uint32_t>(integer << offset)
    x.words[1] = <uint32_t>(integer >> (32 - offset))
    x.words[2] = <uint32_t>((integer >> 32) >> (32 - offset))
    return trimmed(x, sign)


cdef Num number(void *arena, double x) noexcept nogil:
    return from_bits(arena, bits_of(fabs(x)), 0, -1 if x < 0 else 1)


cdef Num difference(void *arena, double x, double y) noexcept nogil:
    return add(number(arena, x), number(arena, -y))


cdef bint outweighs(const Digits *x, const Digits *y) noexcept nogil:
    """Whether x > y, for magnitudes other than zero."""
    cdef int i
    if x.shift + x.count != y.shift + y.count:
        return x.shift + x.count > y.shift + y.count
    for i in range(1, min(x.count, y.count) + 1):
        if x.words[x.count - i] != y.words[y.count - i]:
            return x.words[x.count - i] > y.words[y.count - i]
    return x.count > y.count


cdef Num add(Num first, Num second) noexcept nogil:
    if first.sign == 0 or second.sign == 0:
        return second if first.sign == 0 else first
    if outweighs(second.digits, first.digits):
        first, second = second, first
    cdef Digits x = first.digits[0], y = second.digits[0]
    cdef int low = min(x.shift, y.shift), i = 0
    cdef Digits *total = blank(x.arena, x.shift + x.count - low + 1, low)
    if total == NULL:
        return zero(x.arena)
    cdef uint32_t *words = total.words + (y.shift - low)
    cdef int64_t carry = 0
    memcpy(total.words + (x.shift - low), x.words, x.count * sizeof(uint32_t))
    while i < y.count or carry:  # x >= y, so a borrow ends inside the number
        carry += words[i]
        if i < y.count:
            carry += <int64_t>y.words[i] * (first.sign * second.sign)
        words[i] = <uint32_t>carry
        carry = (carry - words[i]) // (<int64_t>1 << 32)
        i += 1
    return trimmed(total, first.sign)


cdef Num mul(Num first, Num second) noexcept nogil:
    if first.sign == 0 or second.sign == 0:
        return first if first.sign == 0 else second
    cdef Digits x = first.digits[0], y = second.digits[0]
    cdef Digits *product = blank(x.arena, x.count + y.count, x.shift + y.shift)
    if product == NULL:
        return zero(x.arena)
    cdef uint32_t *words = product.words
    cdef uint64_t carry
    cdef int i, j
    for i in range(x.count):
        carry = 0
        for j in range(y.count):
            carry += <uint64_t>x.words[i] * y.words[j] + words[i + j]
            words[i + j] = <uint32_t>carry
            carry >>= 32
        words[i + y.count] = <uint32_t>carry
    return trimmed(product, first.sign * second.sign)


cdef inline Num less_square(Num x, Num y) noexcept nogil:
    """x - y**2."""
    return add(x, mul(Num(y.digits, -y.sign), y))


cdef Estimate estimate(Num number) noexcept nogil:
    """The magnitude from its top three words, good to two roundings."""
    cdef const Digits *x = number.digits
    cdef int used = min(x.count, 3), i
    cdef double fraction = 0
    for i in range(used):
        fraction = fraction * 4294967296.0 + x.words[x.count - 1 - i]
    return Estimate(fraction, x.shift + x.count - used)


cdef Estimate estimate_with_root(Num base, Num radicand) noexcept nogil:
    """|base| + sqrt(radicand)."""
    cdef Estimate b = estimate(base), r = estimate(radicand)
    cdef int odd = r.shift & 1
    r = Estimate(sqrt(ldexp(r.fraction, 32 * odd)), (r.shift - odd) // 2)
    if base.sign == 0 or radicand.sign == 0:
        return r if base.sign == 0 else b
    if b.shift < r.shift:
        b, r = r, b
    return Estimate(b.fraction + ldexp(r.fraction, 32 * (r.shift - b.shift)), b.shift)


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
    cdef Num midpoint = from_bits(arena, bits, 1, -1)
    cdef int beyond = surd_sign(add(base, mul(midpoint, bottom)), side, radicand)
    arena.next = mark
    return beyond > 0 or (beyond == 0 and bits & 1)  # a tie goes to the even neighbour


cdef Rounded surd(Num base, int side, Num radicand, Num bottom) noexcept nogil:
    """(base + side * sqrt(radicand)) / bottom: estimate it, then step to the nearest double."""
    if bottom.sign == 0 or radicand.sign < 0:  # from a branch that the formula then discards
        return Rounded(0.0, True)
    cdef Arena *arena = <Arena *>base.digits.arena
    cdef char *mark = arena.next
    cdef int top_sign = surd_sign(base, side, radicand), result_sign = top_sign * bottom.sign
    arena.next = mark
    if top_sign == 0:
        return Rounded(0.0, True)
    base.sign *= top_sign
    side *= top_sign
    bottom.sign = 1

    cdef Estimate top = estimate_with_root(base, radicand), under = estimate(bottom), product
    if radicand.sign and base.sign == -side:  # the terms cancel, so divide by their conjugate
        product = estimate(less_square(radicand, base))
        top = Estimate(product.fraction / top.fraction, product.shift - top.shift)
        arena.next = mark
    cdef uint64_t bits = bits_of(ldexp(top.fraction / under.fraction,
                                       32 * (top.shift - under.shift)))
    while (not arena.overflowed and bits < bits_of(INFINITY)
           and rounds_past(bits, base, side, radicand, bottom)):
        bits += 1
    while (not arena.overflowed and bits > 0
           and not rounds_past(bits - 1, base, side, radicand, bottom)):
        bits -= 1
    return Rounded(result_sign * double_of(bits) + 0.0, True)


cdef Rounded quotient(Num top, Num bottom) noexcept nogil:
    return surd(top, 1, zero(top.digits.arena), bottom)

# Exact arithmetic on big binary floating-point numbers. Sums and products are never rounded.
#
# Nothing here fails. When an arena is full the results are zeros, and `exactly` starts again.

from libc.stdint cimport uint64_t

from segfast._exact.arithmetic.signs cimport Context, Formula, Rounded

cdef struct Digits:    # a magnitude: limbs * 2**(64 * shift)
    void *arena        # where it lives; whatever is computed from it goes there too
    int bits           # the limbs hold less than 2**bits, and there are as many as that needs
    int shift
    uint64_t[1] limbs  # lowest first; the others follow

cdef struct Num:
    Digits *digits
    int sign  # 1, -1 or 0

# Run a formula of exact.pxd, in an arena that grows until it fits. Returns the bytes that it took.
cdef Py_ssize_t exactly(
    Formula formula, bint through, int dim, const void *question, void *answer
) except -1 nogil

cdef Num number(void *arena, double x) noexcept nogil
cdef Num difference(void *arena, double x, double y) noexcept nogil
cdef Num add(Num first, Num second) noexcept nogil
cdef Num mul(Num first, Num second) noexcept nogil
# (base + side * sqrt(radicand)) / bottom, where `side` is 1 or -1, and top / bottom. Both are
# correctly rounded.
cdef Rounded surd(Num base, int side, Num radicand, Num bottom) noexcept nogil
cdef Rounded quotient(Num top, Num bottom) noexcept nogil

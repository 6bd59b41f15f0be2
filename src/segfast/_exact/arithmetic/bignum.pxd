from libc.stdint cimport uint32_t

from segfast._exact.arithmetic.signs cimport Context, Formula, Rounded

cdef struct Digits:   # a magnitude: words * 2**(32 * shift)
    void *arena       # where it lives, and so will what is computed from it
    uint32_t *words   # lowest first; neither end is zero
    int count
    int shift

cdef struct Num:
    Digits *digits
    int sign

# Run a formula of exact.pxd, in an arena that grows until it fits. Returns the bytes that it took.
cdef Py_ssize_t exactly(
    Formula formula, bint through, int dim, const void *question, void *answer
) except -1 nogil

cdef Num number(void *arena, double x) noexcept nogil
cdef Num difference(void *arena, double x, double y) noexcept nogil
cdef Num add(Num first, Num second) noexcept nogil
cdef Num mul(Num first, Num second) noexcept nogil
cdef Rounded surd(Num base, int side, Num radicand, Num bottom) noexcept nogil
cdef Rounded quotient(Num top, Num bottom) noexcept nogil

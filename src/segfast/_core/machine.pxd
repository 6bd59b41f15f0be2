# The C shims, and branch-free helpers on plain doubles.

from libc.stdint cimport uint64_t

cdef extern from "machine.h" nogil:
    # A one-bit truth value. Combined with & and |, these become vector masks.
    ctypedef bint Flag "bool"

    ctypedef double *Unshared "sf_unshared"  # no other pointer reaches the same memory

    const bint HAS_FMA "SF_HAS_FMA"
    const int LANES "SF_LANES"  # a number of doubles that fills whole vector registers
    const double INFINITY "((double)INFINITY)"
    const double NAN "sf_double(0x7FF8000000000000ull)"  # the same bits on every compiler

    double madd "sf_madd"(double x, double y, double z)  # x * y + z, fused where that is free
    uint64_t bits_of "sf_bits"(double x)
    double double_of "sf_double"(uint64_t bits)
    void prefetch "sf_prefetch"(const void *address)
    bint rarely "sf_rarely"(bint condition)
    void start_afresh "sf_start_afresh"()  # the compiler forgets what it has read from memory


cdef inline double select(Flag condition, double yes, double no) noexcept nogil:
    return yes if condition else no


cdef inline double least(double x, double y) noexcept nogil:
    """The smaller of the two, and y if either is NaN."""
    return x if x < y else y


cdef inline double most(double x, double y) noexcept nogil:
    """The larger of the two, and y if either is NaN."""
    return x if x > y else y

# The C shims, and branch-free helpers on plain doubles.

from libc.stdint cimport uint64_t

cdef extern from "machine.h" nogil:
    # A one-bit truth value. Combined with & and |, these become vector masks.
    ctypedef bint Flag "bool"

    ctypedef double *Unshared "sf_unshared"  # no other pointer reaches the same memory

    const char *COMPILER "SF_COMPILER"
    const bint HAS_FMA "SF_HAS_FMA"
    const bint HAS_AVX512 "SF_HAS_AVX512"
    const int LANES "SF_LANES"  # a number of doubles that fills whole vector registers
    const uint64_t MODE_BITS "SF_MODE_BITS"
    const uint64_t DEFAULT_MODE "SF_DEFAULT_MODE"
    const double INFINITY "((double)INFINITY)"
    const double NAN "sf_double(0x7FF8000000000000ull)"  # the same bits on every compiler

    double madd "sf_madd"(double x, double y, double z)  # x * y + z, fused where that is free
    uint64_t bits_of "sf_bits"(double x)
    double double_of "sf_double"(uint64_t bits)
    void prefetch "sf_prefetch"(const void *address)
    bint rarely "sf_rarely"(bint condition)
    void start_afresh "sf_start_afresh"()  # the compiler forgets what it has read from memory
    uint64_t get_mode "sf_get_mode"()
    void set_mode "sf_set_mode"(uint64_t mode)
    int simd_levels "sf_simd_levels"()


cdef inline double select(Flag condition, double yes, double no) noexcept nogil:
    return yes if condition else no


cdef inline double least(double x, double y) noexcept nogil:
    """The smaller of the two, and y if either is NaN."""
    return x if x < y else y


cdef inline double most(double x, double y) noexcept nogil:
    """The larger of the two, and y if either is NaN."""
    return x if x > y else y


cdef inline bint odd_mode() noexcept nogil:
    """Whether the host has switched on flush-to-zero, traps or another rounding direction."""
    return rarely((get_mode() & MODE_BITS) != DEFAULT_MODE)


cdef inline object in_default_mode(function, tuple arguments, dict keywords):
    """Make a call in the mode that the error bounds assume, then put the host's mode back.

    Going through a Python call keeps the compiler from moving arithmetic across the switch.
    """
    cdef uint64_t mode = get_mode()
    set_mode((mode & ~MODE_BITS) | DEFAULT_MODE)
    try:
        return function(*arguments, **keywords)
    finally:
        set_mode(mode)

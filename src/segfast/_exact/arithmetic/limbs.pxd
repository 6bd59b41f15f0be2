# Long integers as arrays of 64-bit limbs, lowest first. With a constant count, each loop unrolls
# into one chain of carries.

from libc.stdint cimport int64_t, uint64_t

cdef extern from "machine.h":
    pass

cdef extern from * nogil:
    """
    static CYTHON_INLINE uint64_t sf_long_product(uint64_t a, uint64_t b, uint64_t *high) {
    #if SF_MSVC
        *high = __umulh(a, b);
        return a * b;
    #else
        unsigned __int128 product = (unsigned __int128)a * b;
        *high = (uint64_t)(product >> 64);
        return (uint64_t)product;
    #endif
    }

    static CYTHON_INLINE uint64_t sf_signed_product(int64_t a, int64_t b, uint64_t *high) {
    #if SF_MSVC
        *high = (uint64_t)__mulh(a, b);
        return (uint64_t)a * (uint64_t)b;
    #else
        unsigned __int128 product = (unsigned __int128)((__int128)a * b);
        *high = (uint64_t)(product >> 64);
        return (uint64_t)product;
    #endif
    }

    static CYTHON_INLINE int sf_bit_length(uint64_t x) {
    #if SF_MSVC
        unsigned long place;
        _BitScanReverse64(&place, x);
        return (int)place + 1;
    #else
        return 64 - __builtin_clzll(x);
    #endif
    }
    """
    # Each gives the low limb of a * b, and sets the high one.
    uint64_t long_product "sf_long_product"(uint64_t a, uint64_t b, uint64_t *high)
    uint64_t signed_product "sf_signed_product"(int64_t a, int64_t b, uint64_t *high)
    int bit_length "sf_bit_length"(uint64_t x)  # x must not be zero


cdef inline uint64_t add_carry(uint64_t x, uint64_t y, uint64_t *carry) noexcept nogil:
    """x + y + carry, where the carry is 0 or 1 both in and out."""
    cdef uint64_t part = x + y, total = part + carry[0]
    carry[0] = <uint64_t>(part < x) + (total < part)
    return total


cdef inline bint add_limbs(
    uint64_t *total, const uint64_t *x, const uint64_t *y, uint64_t minus, int n
) noexcept nogil:
    """x + y, or x - y if `minus` is all ones. Returns the carry, or the borrow."""
    cdef uint64_t carry = 0
    cdef int i
    for i in range(n):  # x - y is ~(~x + y)
        total[i] = add_carry(x[i] ^ minus, y[i], &carry) ^ minus
    return <bint>carry


cdef inline bint negate_limbs(uint64_t *x, uint64_t minus, int n) noexcept nogil:
    """Negate x if `minus` is all ones. Returns whether x is other than zero."""
    cdef uint64_t any_bit = 0
    cdef int i
    for i in range(n):
        x[i], any_bit = (x[i] ^ minus) + (minus & (any_bit == 0)), any_bit | x[i]
    return any_bit != 0


cdef inline void multiply_limbs(
    uint64_t *product, const uint64_t *x, int n, const uint64_t *y, int m
) noexcept nogil:
    """The n + m limbs of a product without signs, by the schoolbook method."""
    cdef uint64_t low, high, carry
    cdef int i, j
    for i in range(m):
        carry = 0
        for j in range(n):
            low = long_product(x[j], y[i], &high) + carry
            carry = high + (low < carry)
            if i:
                low += product[i + j]
                carry += low < product[i + j]
            product[i + j] = low
        product[i + n] = carry


cdef inline uint64_t fill_of(uint64_t top) noexcept nogil:
    """What the limbs above this one would be in two's complement: all ones if it is negative."""
    return -(top >> 63)


cdef inline uint64_t limb_from(const uint64_t *limbs, int n, int bit) noexcept nogil:
    """The 64 bits of a magnitude from this one up. It may lie outside the limbs."""
    cdef unsigned i = bit >> 6
    cdef uint64_t low = limbs[i] if i < <unsigned>n else 0
    cdef uint64_t high = limbs[i + 1] if i + 1 < <unsigned>n else 0
    return low >> (bit & 63) | high << 1 << (63 - (bit & 63))

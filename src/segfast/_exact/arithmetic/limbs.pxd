# Long integers as arrays of 64-bit limbs, lowest first. With a constant count, each loop unrolls
# into one chain of carries.

from libc.stdint cimport uint64_t

cdef extern from "machine.h":
    pass

cdef extern from * nogil:
    """
    #if SF_X86 && !SF_MSVC
    #include <immintrin.h>
    #endif

    static CYTHON_INLINE uint64_t sf_add_carry(uint64_t a, uint64_t b, unsigned char *carry) {
    #if SF_X86
        unsigned long long sum;
        *carry = _addcarry_u64(*carry, a, b, &sum);
    #else
        uint64_t part = a + b, sum = part + *carry;
        *carry = (part < a) | (sum < part);
    #endif
        return sum;
    }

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
    # a + b + carry, where the carry is 0 or 1 both in and out
    uint64_t add_carry "sf_add_carry"(uint64_t a, uint64_t b, unsigned char *carry)
    # The low limb of a * b
    uint64_t long_product "sf_long_product"(uint64_t a, uint64_t b, uint64_t *high)
    int bit_length "sf_bit_length"(uint64_t x)  # x must not be zero


cdef inline bint add_limbs(
    uint64_t *total, const uint64_t *x, const uint64_t *y, uint64_t minus, int n
) noexcept nogil:
    """x + y, or x - y if `minus` is all ones. Returns the carry, which a borrow clears."""
    cdef unsigned char carry = minus & 1
    cdef int i
    for i in range(n):
        total[i] = add_carry(x[i], y[i] ^ minus, &carry)
    return carry


cdef inline bint negate_limbs(uint64_t *x, uint64_t minus, int n) noexcept nogil:
    """Negate x if `minus` is all ones. Returns whether x is other than zero."""
    cdef unsigned char carry = minus & 1
    cdef uint64_t any_bit = 0
    cdef int i
    for i in range(n):
        any_bit |= x[i]
        x[i] = add_carry(x[i] ^ minus, 0, &carry)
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

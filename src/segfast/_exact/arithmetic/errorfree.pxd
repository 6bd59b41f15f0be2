# Error-free transformations: a sum or a product as its rounded value and what the rounding lost.

from segfast._core.machine cimport HAS_FMA, madd

cdef struct Pair:
    double hi
    double lo


cdef inline Pair two_sum(double x, double y) noexcept nogil:
    """The rounded sum and its exact error (Knuth)."""
    cdef double total = x + y
    cdef double part = total - x
    return Pair(total, (x - (total - part)) + (y - part))


cdef inline Pair two_difference(double x, double y) noexcept nogil:
    """`two_sum` of x and -y, without the step that negates y."""
    cdef double total = x - y
    cdef double part = total - x
    return Pair(total, (x - (total - part)) - (y + part))


cdef inline Pair compensated_sum(Pair x, Pair y) noexcept nogil:
    """The high parts are added without error, and only the low parts round (Ogita, Rump, Oishi)."""
    cdef Pair total = two_sum(x.hi, y.hi)
    return Pair(total.hi, total.lo + (x.lo + y.lo))


cdef inline Pair halves(double x) noexcept nogil:
    """x as two numbers of 26 bits (Veltkamp). The factor is 2**27 + 1."""
    cdef double scaled = x * 134217729.0
    cdef double hi = scaled - (scaled - x)
    return Pair(hi, x - hi)


cdef inline Pair two_product(double x, double y) noexcept nogil:
    """The rounded product and its error (Dekker): exact, underflow and overflow aside."""
    cdef double product = x * y
    if HAS_FMA:
        return Pair(product, madd(x, y, -product))
    cdef Pair s = halves(x), t = halves(y)
    return Pair(product, ((s.hi * t.hi - product) + s.hi * t.lo + s.lo * t.hi) + s.lo * t.lo)


cdef inline double product_less(double x, double y, double z) noexcept nogil:
    """x * y - z, with at most two roundings of the result's size, however much cancels."""
    if HAS_FMA:
        return madd(x, y, -z)
    cdef Pair product = two_product(x, y)
    return (product.hi - z) + product.lo

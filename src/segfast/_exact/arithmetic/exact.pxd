# The formulas on the numbers of bignum.pyx, which are always sure. Run them with `exactly`.
#
# formulas/all.pxi says what each of these operations means.

from libc.math cimport copysign, fabs

from segfast._core.machine cimport INFINITY, Flag
from segfast._exact.arithmetic.bignum cimport Num, add, difference, mul, number, quotient, surd
from segfast._exact.arithmetic.signs cimport Context, Quotient, Sign


cdef inline Num num(Context cx, double x) noexcept nogil:
    return number(cx.arena, x)


cdef inline Num diff(Context cx, double x, double y) noexcept nogil:
    return difference(cx.arena, x, y)


cdef inline Num neg(Num x) noexcept nogil:
    return Num(x.digits, -x.sign)


cdef inline Num square(Num x) noexcept nogil:
    return mul(x, x)


cdef inline Num determinant(Num a, Num b, Num c, Num d) noexcept nogil:
    return add(mul(a, d), neg(mul(b, c)))


cdef inline Num pick(Flag condition, Num yes, Num no) noexcept nogil:
    return yes if condition else no


cdef inline Num unproved(Num x) noexcept nogil:
    return x


cdef inline Sign sign(Num x) noexcept nogil:
    return Sign(x.sign > 0, x.sign < 0, x.sign == 0, x.sign)


cdef inline Flag is_zero(Num x) noexcept nogil:
    return x.sign == 0


cdef inline Flag vanishes(Num x) noexcept nogil:
    return x.sign == 0


cdef inline Quotient divide(Num top, Num bottom) noexcept nogil:
    cdef double value = quotient(top, bottom).value
    if fabs(value) == INFINITY:
        return Quotient(value, True, True, -copysign(1.0, value))
    return Quotient(value, True, True, bottom.sign * add(
        top, mul(number(top.digits.arena, -value), bottom)).sign)


cdef inline Flag always_sure() noexcept nogil:
    return True


cdef inline Flag builds(Context cx, Flag needed) noexcept nogil:
    return needed

include "../formulas/all.pxi"

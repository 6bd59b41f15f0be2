# A first look, in doubles, at whether a point is inside the circle through three others.

from libc.math cimport fabs

from segfast._core.machine cimport Flag
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.shapes cimport Point

cdef extern from *:
    # Added to squared lengths. U times its square is still far above what an underflow loses.
    const double LEAST_SQUARE "1e-140"


cdef inline Flag incircle_screen(Point a, Point b, Point c, Point d, double *side) noexcept nogil:
    """The static filter of Shewchuk's incircle, with a bound that is cheaper to compute.

    His is just over 10 U of the sum of the terms' magnitudes. The two products in a cross product
    add up to at most the mean of the squared lengths, so that sum is at most aa bb + bb cc + cc aa.
    Nothing beats the bound if that overflows.
    """
    cdef double ax = a.x - d.x, bx = b.x - d.x, cx = c.x - d.x
    cdef double ay = a.y - d.y, by = b.y - d.y, cy = c.y - d.y
    cdef double aa = ax * ax + ay * ay, bb = bx * bx + by * by, cc = cx * cx + cy * cy
    side[0] = aa * (bx * cy - by * cx) + bb * (cx * ay - cy * ax) + cc * (ax * by - ay * bx)
    return fabs(side[0]) > ((aa + LEAST_SQUARE) * (bb + cc + LEAST_SQUARE) + bb * cc) * (12 * U)


cdef inline Flag is_upright_rectangle(Point a, Point b, Point c, Point d) noexcept nogil:
    """Whether the points have only two values of x and two of y, each taken twice.

    They are then on one circle, which is the commonest tie, however the numbers were rounded.
    """
    return is_two_pairs(a.x, b.x, c.x, d.x) & is_two_pairs(a.y, b.y, c.y, d.y)


cdef inline Flag is_two_pairs(double a, double b, double c, double d) noexcept nogil:
    return ((a == b) & (c == d)) | ((a == c) & (b == d)) | ((a == d) & (b == c))

# Lengths and angles in plain doubles, with the same bits on every platform.

from libc.math cimport fabs, sqrt

from segfast._core.machine cimport rarely, select
from segfast._exact.shapes cimport Point
from segfast._exact.vectors cimport largest, power_below

cdef extern from * nogil:
    """
    static const double sf_cosines[16] = {
        1, 0.9238795325112867, 0.7071067811865476, 0.3826834323650898,
        0, -0.3826834323650898, -0.7071067811865476, -0.9238795325112867,
        -1, -0.9238795325112867, -0.7071067811865476, -0.3826834323650898,
        0, 0.3826834323650898, 0.7071067811865476, 0.9238795325112867};
    """
    const double *COSINES "sf_cosines"
    const double FULL_TURN "6.283185307179586"
    const double SIXTEENTH "0.39269908169872414"  # of a turn


cdef inline Point compass_point(int sixteenths) noexcept nogil:
    """The unit vector at that angle. It is exact along an axis."""
    return Point(COSINES[sixteenths & 15], COSINES[(sixteenths - 4) & 15], 0.0)


cdef inline double along(Point u, Point v) noexcept nogil:
    """The dot product in the plane."""
    return u.x * v.x + u.y * v.y


cdef inline double across(Point u, Point v) noexcept nogil:
    """The cross product in the plane: positive if v is to the left of u."""
    return u.x * v.y - u.y * v.x


cdef inline double length_of(Point v) noexcept nogil:
    cdef double square = along(v, v), size
    if rarely(not 1e-280 < square < 1e280):
        size = power_below(largest(v))
        v = Point(v.x / size, v.y / size, 0.0)
        return size * sqrt(along(v, v))
    return sqrt(square)


cdef inline double distance_between(Point p, Point q) noexcept nogil:
    return length_of(Point(q.x - p.x, q.y - p.y, 0.0))


cdef inline Point direction_to(Point p, Point q) noexcept nogil:
    """The unit vector from a point towards a different one."""
    cdef double length = distance_between(p, q)
    return Point((q.x - p.x) / length, (q.y - p.y) / length, 0.0)


cdef inline double angle_of(Point unit) noexcept nogil:
    """The angle of a unit vector, from 0 to a full turn, within 1e-13.

    In the first octant it is within 11.25 degrees of a compass point. The arcsine of what is left
    is its Taylor series, whose first missing term is below 1e-14.
    """
    cdef double x = fabs(unit.x), y = fabs(unit.y)
    cdef bint is_steep = y > x
    x, y = select(is_steep, y, x), select(is_steep, x, y)
    cdef int nearest = (y > 0.195) + (y > 0.5556)
    cdef double sine = across(compass_point(nearest), Point(x, y, 0.0))
    cdef double s = sine * sine, s2 = s * s
    cdef double head = (1 + s * (1.0 / 6)) + s2 * (3.0 / 40 + s * (5.0 / 112))
    cdef double tail = 35.0 / 1152 + s * (63.0 / 2816) + s2 * (231.0 / 13312 + s * (143.0 / 10240))
    cdef double angle = nearest * SIXTEENTH + sine * (head + s2 * s2 * tail)
    angle = select(is_steep, FULL_TURN / 4 - angle, angle)
    angle = select(unit.x < 0, FULL_TURN / 2 - angle, angle)
    return select(unit.y < 0, FULL_TURN - angle, angle)


cdef inline double turn_from(double first, double second, int sense, double slack) noexcept nogil:
    """From one angle to another in a sense of 1 or -1: at least -slack, and under a turn more."""
    cdef double turn = sense * (second - first)
    turn += select(turn < -slack, FULL_TURN, 0.0)
    return turn - select(turn >= FULL_TURN - slack, FULL_TURN, 0.0)

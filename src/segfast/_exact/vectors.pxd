# Plain vector arithmetic, for proposing a place or a motion. In the plane, every z is zero.
#
# Nothing here is exact. It uses no fused operation, so that every CPU proposes the same.

from libc.math cimport fabs

from segfast._core.machine cimport bits_of, double_of, least, most
from segfast._exact.shapes cimport Point


cdef inline Point moved_by(Point p, double factor, Point v) noexcept nogil:
    return Point(p.x + factor * v.x, p.y + factor * v.y, p.z + factor * v.z)


cdef inline Point scaled(double factor, Point v) noexcept nogil:
    return Point(factor * v.x, factor * v.y, factor * v.z)


cdef inline Point from_to(Point p, Point q) noexcept nogil:
    return Point(q.x - p.x, q.y - p.y, q.z - p.z)


cdef inline double dot(Point u, Point v) noexcept nogil:
    return u.x * v.x + u.y * v.y + u.z * v.z


cdef inline Point cross(Point u, Point v) noexcept nogil:
    return Point(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x)


cdef inline double largest(Point v) noexcept nogil:
    """The maximum norm, which cannot overflow."""
    return most(fabs(v.z), most(fabs(v.x), fabs(v.y)))


cdef inline double within_unit(double x) noexcept nogil:
    """The nearest number from 0 to 1, or 0 for NaN."""
    return least(most(x, 0.0), 1.0)


cdef inline Point flattened(Point motion, Point normal) noexcept nogil:
    """A motion's projection onto a wall with this unit normal.

    A motion that is head-on but for a few roundings leaves nothing.
    """
    cdef Point axis = cross(normal, motion)
    return cross(axis, normal) if largest(axis) > 2.0 ** -48 * largest(motion) else Point(0, 0, 0)


cdef inline Point clipped(Point motion, Point normal) noexcept nogil:
    """What such a wall leaves of a motion."""
    return motion if dot(motion, normal) >= 0 else flattened(motion, normal)


cdef inline double power_below(double x) noexcept nogil:
    """The greatest power of two that is at most x, but no less than the least normal double."""
    return most(double_of(bits_of(x) >> 52 << 52), 2.0 ** -1022)

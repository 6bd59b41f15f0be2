# Turning a question's doubles into the integers that fixed.pxd takes.
#
# Every factor is a power of two from 1 to 2**320, so scaling rounds nothing. Nor does scaling an
# answer back, since a quotient of those integers is far from overflow and underflow. The largest
# number goes just below 2**61. Any within 2**8 of it is then whole, as are smaller round ones.

from libc.math cimport fabs

from segfast._core.machine cimport INFINITY, bits_of, double_of, least, most
from segfast._exact.shapes cimport Point

cdef struct Stretch:  # the factors for a ray and a flat shape, which need not be alike on each axis
    Point axes        # for the points
    Point direction   # for the direction, or the point that the ray passes through
    double t          # turns a scaled t back into the ray's own


cdef inline double inverse_of(double factor) noexcept nogil:
    """One over a power of two, without waiting for a division."""
    return double_of(2 * bits_of(1.0) - bits_of(factor))


cdef inline double factor_for(double largest) noexcept nogil:
    largest = least(most(largest, 2.0 ** -100), 2.0 ** 60)
    return double_of(bits_of(2.0 ** 60) + bits_of(1.0) - (bits_of(largest) & bits_of(INFINITY)))


cdef inline Point larger(Point sizes, Point p) noexcept nogil:
    """The larger magnitude on each axis."""
    return Point(most(sizes.x, fabs(p.x)), most(sizes.y, fabs(p.y)), most(sizes.z, fabs(p.z)))


cdef inline Point sizes_of(const Point *points, int n) noexcept nogil:
    """The largest magnitude on each axis, among points that lie side by side."""
    cdef Point sizes = Point(0.0, 0.0, 0.0)
    cdef int i
    for i in range(n):
        sizes = larger(sizes, points[i])
    return sizes


cdef inline double largest_of(int dim, Point sizes) noexcept nogil:
    return most(most(sizes.x, sizes.y), sizes.z if dim == 3 else 0.0)


cdef inline Point times(Point p, double factor) noexcept nogil:
    return Point(p.x * factor, p.y * factor, p.z * factor)


cdef inline Point stretched(Point p, Point factors) noexcept nogil:
    return Point(p.x * factors.x, p.y * factors.y, p.z * factors.z)


cdef inline Point shrunk(Point p, Point factors) noexcept nogil:
    return stretched(p, Point(inverse_of(factors.x), inverse_of(factors.y), inverse_of(factors.z)))


cdef inline void scale(Point *points, int n, double factor) noexcept nogil:
    cdef int i
    for i in range(n):
        points[i] = times(points[i], factor)


cdef inline Stretch no_stretch() noexcept nogil:
    return Stretch(Point(1.0, 1.0, 1.0), Point(1.0, 1.0, 1.0), 1.0)


cdef inline Stretch stretch_for(Point sizes, Point direction, bint through) noexcept nogil:
    """For a ray among points of these sizes, its origin included."""
    if through:
        sizes = larger(sizes, direction)
    # An axis that holds only zeros is scaled as the others are, or it would swamp the direction.
    cdef double overall = largest_of(3, sizes)
    cdef Point axes = Point(factor_for(sizes.x if sizes.x else overall),
                            factor_for(sizes.y if sizes.y else overall),
                            factor_for(sizes.z if sizes.z else overall))
    if through:
        return Stretch(axes, axes, 1.0)
    cdef double back = inverse_of(least(least(axes.x, axes.y), axes.z))
    cdef Point step = stretched(direction, times(axes, back))
    cdef double t = factor_for(largest_of(3, sizes_of(&step, 1))) * back
    return Stretch(axes, times(axes, t), t)


cdef inline Stretch stretch_cast(Point *ray, Point *corners, bint through) noexcept nogil:
    """Scale an origin and a direction, and a triangle's corners, where they lie."""
    cdef Stretch s = stretch_for(larger(sizes_of(corners, 3), ray[0]), ray[1], through)
    cdef int i
    ray[0], ray[1] = stretched(ray[0], s.axes), stretched(ray[1], s.direction)
    for i in range(3):
        corners[i] = stretched(corners[i], s.axes)
    return s

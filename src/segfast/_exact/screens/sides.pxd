# Which side of a plane, or of a line, the three corners of a triangle are surely on. These are the
# static filters of Shewchuk's orient3d and orient2d, without a branch. A corner that is on the
# plane or the line gets neither bit, nor does one that overflow or rounding leaves in doubt.

from libc.math cimport fabs

from segfast._exact.arithmetic.bound cimport FLOOR, U
from segfast._exact.arithmetic.signs cimport filtering
from segfast._exact.questions cimport Corner
from segfast._exact.screens.filters cimport orient
from segfast._exact.screens.triangles cimport cross, dot, minus
from segfast._exact.shapes cimport Point, Triangle

cdef struct Sides:  # a bit for each corner
    unsigned above
    unsigned below

cdef struct Plane:
    Point origin
    Point normal
    Point doubt  # the error of a height, for each unit of a point's offset on each axis


cdef inline Plane plane_through(Point a, Point b, Point c) noexcept nogil:
    # A part of the normal holds four roundings, an offset one, and their dot product three more.
    # The ninth U covers the second-order terms and the rounding of the bound, and FLOOR underflow.
    cdef Point e = minus(b, a), f = minus(c, a)
    return Plane(a, cross(e, f), Point((fabs(e.y * f.z) + fabs(e.z * f.y) + FLOOR) * (9 * U),
                                       (fabs(e.z * f.x) + fabs(e.x * f.z) + FLOOR) * (9 * U),
                                       (fabs(e.x * f.y) + fabs(e.y * f.x) + FLOOR) * (9 * U)))


cdef inline Sides side_of_point(const Plane *plane, Point p) noexcept nogil:
    """In the lowest bit. Above is the side from which abc runs counter-clockwise."""
    cdef Point w = minus(p, plane.origin)
    cdef double height = dot(plane.normal, w)
    cdef double doubt = dot(plane.doubt, Point(fabs(w.x), fabs(w.y), fabs(w.z))) + FLOOR
    height += 0 * height  # NaN on overflow, which the far smaller doubt may have escaped
    return Sides(height > doubt, height < -doubt)


cdef inline Sides sides_of_plane(const Triangle *t, const Triangle *corners) noexcept nogil:
    cdef Plane plane = plane_through(t.a, t.b, t.c)
    return gathered(side_of_point(&plane, corners.a), side_of_point(&plane, corners.b),
                    side_of_point(&plane, corners.c))


cdef inline Sides gathered(Sides a, Sides b, Sides c) noexcept nogil:
    return Sides(a.above | b.above << 1 | c.above << 2, a.below | b.below << 1 | c.below << 2)


cdef inline Sides side_in_2d(Point a, Point b, Point p) noexcept nogil:
    cdef double turn
    cdef Corner q = Corner(a, b, p)
    cdef unsigned sure = orient(filtering(), 2, &q, &turn)
    return Sides(sure & (turn > 0), sure & (turn < 0))


cdef inline Sides sides_of_line(Point a, Point b, const Triangle *corners) noexcept nogil:
    """In 2D. Above is to the left of ab."""
    return gathered(side_in_2d(a, b, corners.a), side_in_2d(a, b, corners.b),
                    side_in_2d(a, b, corners.c))


cdef inline int steepest_axis(const Triangle *t) noexcept nogil:
    """Roughly, the axis along which a triangle is seen to have the most area."""
    cdef Point normal = cross(minus(t.b, t.a), minus(t.c, t.a))
    cdef int axis = fabs(normal.y) > fabs(normal.x)
    return 2 if fabs(normal.z) > fabs((&normal.x)[axis]) else axis


cdef inline Point seen_along(int axis, const Point *p) noexcept nogil:
    """The other two coordinates, as a 2D point."""
    return Point((&p.x)[0 if axis == 2 else axis + 1], (&p.x)[2 if axis == 0 else axis - 1], 0.0)


cdef inline Triangle triangle_along(int axis, const Triangle *t) noexcept nogil:
    return Triangle(seen_along(axis, &t.a), seen_along(axis, &t.b), seen_along(axis, &t.c))


cdef inline bint is_seen_beside(
    const Triangle *t, unsigned common, const Triangle *other, unsigned its_common
) noexcept nogil:
    """Whether, seen along some axis, a side of t surely has the other triangle beyond it.

    The corners that both have are excepted, and must be ends of that side. Each has a bit.
    """
    cdef int axis = steepest_axis(t), k
    cdef Triangle own = triangle_along(axis, t), its = triangle_along(axis, other)
    cdef Sides inward = side_in_2d(own.a, own.b, own.c), sides
    for k in range(3 if inward.above | inward.below else 0):  # the corner opposite the side
        if not common >> k & 1:
            sides = sides_of_line((&own.a)[(k + 1) % 3], (&own.a)[(k + 2) % 3], &its)
            if (sides.below if inward.above else sides.above) | its_common == 7:
                return True
    return False

# Where to look at two triangles that clash: about the middle of what they have in common.
#
# Nothing is decided here, so it is in plain doubles, whose bits are the same everywhere. The other
# triangle is taken into the coordinates of the one, where that is u >= 0, v >= 0 and u + v <= 1,
# and is clipped to it by the method of Sutherland and Hodgman.

from segfast._core.machine cimport least, most
from segfast._exact.shapes cimport Point, Triangle, tidy
from segfast._exact.vectors cimport cross, dot, largest, within_unit

cdef enum:
    # A clip adds at most one corner to a convex polygon. One that rounding has dented can gain half
    # as many again as it had, so three clips make 4, 6 and 9 of 3.
    MOST_CORNERS = 9

cdef struct Polygon:
    Point[MOST_CORNERS] corners  # u, v, and a multiple of the height above the plane
    int count


cdef inline Polygon seen_from(const Triangle *one, const Triangle *other) noexcept nogil:
    cdef Point[5] steps = [one.b, one.c, other.a, other.b, other.c]
    cdef Point p, normal, a = one.a
    cdef double size = 0.0
    cdef Polygon seen
    cdef int k
    # Halving and scaling keep the differences and their products in range.
    for k in range(5):
        p = steps[k]
        p = steps[k] = Point(0.5 * p.x - 0.5 * a.x, 0.5 * p.y - 0.5 * a.y, 0.5 * p.z - 0.5 * a.z)
        size = most(size, largest(p))
    for k in range(5):
        steps[k] = Point(steps[k].x / size, steps[k].y / size, steps[k].z / size)
    normal, seen.count = cross(steps[0], steps[1]), 3
    size = dot(normal, normal)
    for k in range(3):
        p = steps[2 + k]
        seen.corners[k] = Point(dot(cross(p, steps[1]), normal) / size,
                                dot(cross(steps[0], p), normal) / size, dot(p, normal))
    return seen


cdef inline void clip(Polygon *polygon, Point w, double offset, bint is_cut) noexcept nogil:
    """Keep the part where w . p + offset is at least zero, or for a cut just zero, if any is."""
    cdef Polygon kept
    cdef Point p, q
    cdef double at_p, at_q, t
    cdef int k
    kept.count = 0
    for k in range(polygon.count):
        p, q = polygon.corners[k], polygon.corners[(k + 1) % polygon.count]
        at_p, at_q = dot(w, p) + offset, dot(w, q) + offset
        if at_p == 0 or (at_p > 0 and not is_cut):
            kept.corners[kept.count] = p
            kept.count += 1
        if at_p < 0 < at_q or at_q < 0 < at_p:
            t = at_p / (at_p - at_q)
            kept.corners[kept.count] = Point(p.x + t * (q.x - p.x), p.y + t * (q.y - p.y), 0.0)
            kept.count += 1
    if kept.count:
        polygon[0] = kept


cdef inline double mixed(double a, double b, double c, double u, double v) noexcept nogil:
    """One coordinate of the point (u, v), kept between those of the corners."""
    cdef double x = (1 - u - v) * a + u * b + v * c
    return least(most(x, least(least(a, b), c)), most(most(a, b), c))


cdef inline Point middle_within(const Triangle *t, Polygon *polygon) noexcept nogil:
    """A point of the triangle: the mean of the corners of the part of the polygon that is in it."""
    cdef double u = 0.0, v = 0.0
    cdef int k
    for k in range(3):
        clip(polygon, Point((k == 0) - (k == 2), (k == 1) - (k == 2), 0.0), k == 2, False)
    for k in range(polygon.count):
        u, v = u + polygon.corners[k].x, v + polygon.corners[k].y
    u, v = u / polygon.count, v / polygon.count
    # A triangle too thin for doubles gives NaN, which these turn into 0.
    u = within_unit(u)
    v = least(v, 1 - u) if v > 0 else 0.0
    return tidy(Point(mixed(t.a.x, t.b.x, t.c.x, u, v), mixed(t.a.y, t.b.y, t.c.y, u, v),
                      mixed(t.a.z, t.b.z, t.c.z, u, v)))

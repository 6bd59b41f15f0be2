# The screens, in doubles and without a branch, of a triangle that a search has been offered.

from libc.math cimport fabs, sqrt

from segfast._core.machine cimport INFINITY, NAN, Flag, least, madd, most, select
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.screens.walls cimport Crossing, Span
from segfast._exact.shapes cimport Cuboid, Point, Triangle, choose


cdef inline Point minus(Point p, Point q) noexcept nogil:
    return Point(p.x - q.x, p.y - q.y, p.z - q.z)


cdef inline Point moved(Point p, double t, Point step) noexcept nogil:
    return Point(madd(t, step.x, p.x), madd(t, step.y, p.y), madd(t, step.z, p.z))


cdef inline double dot(Point p, Point q) noexcept nogil:
    return madd(p.x, q.x, madd(p.y, q.y, p.z * q.z))


cdef inline Point cross(Point p, Point q) noexcept nogil:
    return Point(madd(p.y, q.z, -(p.z * q.y)), madd(p.z, q.x, -(p.x * q.z)),
                 madd(p.x, q.y, -(p.y * q.x)))


cdef inline double size_of(Point p) noexcept nogil:
    return fabs(p.x) + fabs(p.y) + fabs(p.z)


cdef inline double largest_of(Point p) noexcept nogil:
    return most(most(fabs(p.x), fabs(p.y)), fabs(p.z))


cdef inline Crossing piercing_of(
    Point origin, Point step, Triangle t, Flag cull_back
) noexcept nogil:
    """Whether and where a line crosses a triangle. `step` may have been rounded once.

    Even if it does not, t bounds where it crosses the plane, or is NaN if it may be parallel.
    `bottom`, and the numerators u, v and w, are those of formulas/triangles.pxi.
    """
    cdef Point s = minus(origin, t.a), e = minus(t.b, t.a), f = minus(t.c, t.a)
    cdef Point normal = cross(e, f), twist = cross(s, step)
    cdef double bottom = -dot(step, normal)
    cdef double u = dot(f, twist), v = -dot(e, twist), w = bottom - u - v
    cdef double lowest = least(least(u, v), w), highest = most(most(u, v), w)

    # A triple product is within 8 U of the product of its vectors' sizes, and w takes two more
    # roundings: 10 U d edges (start + edges). Below 1e90 nothing overflows, and an underflow grows
    # to less than 1e-220. The 1e-300 keeps the bound itself from underflowing.
    cdef double d = size_of(step), start = size_of(s), edges = size_of(e) + size_of(f)
    cdef double error = select(
        d + start + edges < 1e90, madd(madd(d, 16 * U, 1e-300) * edges, start + edges, 1e-220),
        INFINITY)
    cdef Flag front = lowest > error, back = highest < -error

    # Above the error, as it is if the line crosses, `bottom` is within an eighth of itself. Then t
    # is off by less than 8/7 of 2 U edges**2 (start + |t| d) / |bottom|. The rest of 8 U covers the
    # roundings here.
    cdef double inverse = select(fabs(bottom) > error, 1 / bottom, NAN)
    cdef double at = dot(s, normal) * inverse
    cdef double doubt = madd(madd(madd(fabs(at), d, start), edges * edges, 1e-200),
                             fabs(inverse) * (8 * U), 1e-300)
    return Crossing(front | (back & (not cull_back)),
                    ((lowest < -error) & (highest > error)) | (back & cull_back),
                    Span(at - doubt, at + doubt))


cdef inline Cuboid box_of(Triangle t) noexcept nogil:
    return Cuboid(
        Point(least(least(t.a.x, t.b.x), t.c.x), least(least(t.a.y, t.b.y), t.c.y),
              least(least(t.a.z, t.b.z), t.c.z)),
        Point(most(most(t.a.x, t.b.x), t.c.x), most(most(t.a.y, t.b.y), t.c.y),
              most(most(t.a.z, t.b.z), t.c.z)))


cdef inline bint may_be_within(Cuboid one, Cuboid other, double tol) noexcept nogil:
    # Rounding keeps order, so a rounded gap exceeds tol only if the true one does.
    cdef double x = most(one.lo.x - other.hi.x, other.lo.x - one.hi.x)
    cdef double y = most(one.lo.y - other.hi.y, other.lo.y - one.hi.y)
    cdef double z = most(one.lo.z - other.hi.z, other.lo.z - one.hi.z)
    return most(most(x, y), z) <= tol


cdef inline Flag passes_by(Point origin, Point step, Triangle t) noexcept nogil:
    """Whether a line surely misses a triangle, where `piercing_of` cannot tell.

    If they lie in one plane, then seen along some axis it has all three corners on one side. If one
    corner is far off, it passes two edges in opposite senses, and measuring from the origin keeps
    that corner's error from the others. `step` may have been rounded once.
    """
    cdef Point a = minus(t.a, origin), b = minus(t.b, origin), c = minus(t.c, origin)
    cdef Triangle sides = Triangle(cross(a, step), cross(b, step), cross(c, step))
    cdef double ab = dot(b, sides.a), bc = dot(c, sides.b), ca = dot(a, sides.c)
    cdef Cuboid span = box_of(sides)

    # A cross product is within 4 U of the product of its vectors' sizes, and a triple one within
    # 8 U. Overflow and underflow are as in `piercing_of`.
    cdef double to_a = size_of(a), to_b = size_of(b), to_c = size_of(c), d = size_of(step)
    cdef double unit = select(d + to_a + to_b + to_c < 1e90, d, INFINITY) * (16 * U) + 1e-300
    cdef double error = madd(to_a + to_b + to_c, unit, 1e-220)
    cdef Point errors = Point(madd(to_a * unit, to_b, 1e-220), madd(to_b * unit, to_c, 1e-220),
                              madd(to_c * unit, to_a, 1e-220))
    return ((most(most(span.lo.x, span.lo.y), span.lo.z) > error)
            | (least(least(span.hi.x, span.hi.y), span.hi.z) < -error)
            | (((ab > errors.x) | (bc > errors.y) | (ca > errors.z))
               & ((ab < -errors.x) | (bc < -errors.y) | (ca < -errors.z))))


cdef inline Point nearest_on_edge(Point start, Point end) noexcept nogil:
    """The point of an edge that is nearest to (0, 0, 0)."""
    cdef Point edge = minus(end, start)
    return moved(start, least(most(-dot(start, edge) / dot(edge, edge), 0.0), 1.0), edge)


cdef inline Point nearer(Point p, Point q) noexcept nogil:
    """Whichever is nearer to (0, 0, 0)."""
    return choose(dot(p, p) < dot(q, q), p, q)


cdef inline Span triangle_distance(Point p, Triangle t, bint is_edge) noexcept nogil:
    """Bounds on the distance of a triangle, or of its edge ab. They are 0 and infinity on overflow.

    They hold for any point g of the triangle, however badly a thin one has misled the search for g:
    the distance is at most |g|, and at least the smallest projection of a corner onto the
    direction of g, which is called `reach`. All points are taken relative to p.
    """
    cdef Point a = minus(t.a, p), b = minus(t.b, p), c = b if is_edge else minus(t.c, p)
    cdef Point g = nearest_on_edge(a, b), e = minus(b, a), f = minus(c, a), normal = cross(e, f)
    cdef double inverse = 1 / dot(normal, normal)
    cdef double u = dot(cross(f, a), normal) * inverse, v = dot(cross(a, e), normal) * inverse
    if not is_edge:
        g = nearer(nearer(nearest_on_edge(a, c), nearest_on_edge(b, c)), g)
        g = choose((u > 0) & (v > 0) & (u + v < 1), nearer(moved(moved(a, u, e), v, f), g), g)

    # Each of the dozen roundings in g or in a reach is within U of the size. A g so short that its
    # square underflows is within 1e-150 of none.
    cdef double length = sqrt(dot(g, g)), size = size_of(a) + size_of(b) + size_of(c)
    cdef double reach = least(least(least(dot(g, a), dot(g, b)), dot(g, c)) / length, length)
    cdef double error = madd(size, 32 * U, 1e-145)
    return Span(select(size < 1e150, reach - error, 0.0),
                select(size < 1e150, length + error, INFINITY))

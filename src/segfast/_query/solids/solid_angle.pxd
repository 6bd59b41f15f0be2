# The share of a winding number that comes from a mesh's open edges.
#
# The generalised winding number (Jacobson, Kavan and Sorkine-Hornung, 2013) is the signed solid
# angle of all the triangles, over 4 pi. It is the signed count of the triangles straight above the
# point, less a term for each open edge ab: the solid angle of the spherical triangle that has a, b
# and straight down for its corners. Edges that two triangles share cancel.
#
# Take a vertex at (x, y, z) from the point and r away, and let A = x + iy and h = r - z. Half of
# that solid angle is the argument of the complex number h_a h_b + conj(A) B. The number is negative
# where the edge passes straight above the point, which is just where the count jumps, so the same
# exact test must say which side of the edge the point is on.
#
# The C library's atan2 differs between systems, and is not needed. An angle is kept as whole
# quarter turns and the tangent of the rest, which add with the four operations alone.

from libc.math cimport fabs, sqrt

from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport least, most, rarely
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.screens.triangles cimport minus
from segfast._exact.shapes cimport Point, Triangle, is_finite
from segfast._tree.offers cimport half_step

cdef enum:
    EDGE_WORK = 16  # in the rough nanoseconds that `tick` counts

cdef extern from *:
    # A vertex this many times higher than it is aside is straight above, to all of a double's bits.
    const double STEEPEST "1e60"
    const double QUARTER "1.5707963267948966"  # of a turn, in radians

cdef struct Angle:  # this many quarter turns, plus the angle that has this tangent
    Py_ssize_t quarters
    double tangent  # from -1 to 1


cdef inline int perturbed(int side, Point a, Point b) noexcept nogil:
    """A point's side of ab from above, once it has moved aside by (e, e**2) for a vanishing e.

    `side` is its side before the move. The result is 0 only if a is straight above or below b.
    """
    if side:
        return side
    return (a.y > b.y) - (a.y < b.y) if a.y != b.y else (b.x > a.x) - (b.x < a.x)


cdef inline Point seen_from(Point p, Point vertex) noexcept nogil:
    """A and h as x, y and z, scaled so that the larger part of A is 1."""
    cdef Point d = minus(vertex, p)
    if rarely(not is_finite(3, d)):
        d = half_step(p, vertex)
    cdef double size = most(fabs(d.x), fabs(d.y))
    if rarely(size == 0):  # p has moved aside, towards +x
        return Point(-1.0, 0.0, 0.0 if d.z > 0 else STEEPEST)
    cdef double x = d.x / size, y = d.y / size, z = least(fabs(d.z) / size, STEEPEST)
    cdef double flat = x * x + y * y, far = sqrt(flat + z * z) + z
    return Point(x, y, flat / far if d.z > 0 else far)  # r - z, without cancelling


cdef inline void add_tangent(Angle *total, double tangent) noexcept nogil:
    """Add an angle of at most an eighth of a turn, by the sum formula for tangents."""
    cdef double real = 1 - total.tangent * tangent, imaginary = total.tangent + tangent
    if rarely(fabs(imaginary) > real):
        total.quarters += 1 if imaginary > 0 else -1
        real, imaginary = imaginary, -real
    total.tangent = imaginary / real


cdef inline Angle plus_radians(Angle total, double radians) noexcept nogil:
    """The sum, within 1e-8 radians: the error of this Pade approximant at an eighth of a turn."""
    cdef Py_ssize_t quarters = <Py_ssize_t>(radians / QUARTER + (0.5 if radians > 0 else -0.5))
    cdef double x = radians - quarters * QUARTER, s = x * x
    total.quarters += quarters
    add_tangent(&total, x * (945 - s * (105 - s)) / (945 - s * (420 - 15 * s)))
    return total


cdef inline double in_turns(Angle angle) noexcept nogil:
    """The tangent stands in for its angle. That is true at each eighth of a turn and keeps the
    order between them, which is all that a comparison with a half needs."""
    return 0.25 * angle.quarters + 0.125 * angle.tangent


cdef inline int add_edge(
    Angle *total, Point p, const Point *start, const Point *end, Point a, Point b, Watch *watch
) except -1 nogil:
    """Add the argument of one edge's complex number. Its ends are a and b, as `seen_from` p."""
    cdef double real = a.z * b.z + (a.x * b.x + a.y * b.y), imaginary = a.x * b.y - a.y * b.x
    cdef int side
    if rarely(not real > fabs(imaginary)):  # turn it to within an eighth of a turn of the real axis
        side = perturbed(side_of(start[0], end[0], p), start[0], end[0])
        if -real > fabs(imaginary):
            total.quarters += 2 * side
        else:
            total.quarters += side
            # Both parts vanish only within rounding of the edge, where any angle is as good.
            real, imaginary = fabs(imaginary) if imaginary else 1.0, -side * real
    add_tangent(total, imaginary / real)
    return tick(watch, EDGE_WORK)


cdef inline int add_triangle(
    Angle *total, Point p, const Triangle *t, Watch *watch
) except -1 nogil:
    cdef Point a = seen_from(p, t.a), b = seen_from(p, t.b), c = seen_from(p, t.c)
    add_edge(total, p, &t.a, &t.b, a, b, watch)
    add_edge(total, p, &t.b, &t.c, b, c, watch)
    return add_edge(total, p, &t.c, &t.a, c, a, watch)


cdef inline double rim_turns(
    const Point *rim, Py_ssize_t edges, Point p, Watch *watch
) except? -1 nogil:
    """The sum of the open edges' terms, in whole turns."""
    cdef Angle total = Angle(0, 0.0)
    cdef const Point *ends
    cdef Py_ssize_t k
    for k in range(edges):
        ends = rim + 2 * k
        add_edge(&total, p, ends, ends + 1, seen_from(p, ends[0]), seen_from(p, ends[1]), watch)
    return in_turns(total)

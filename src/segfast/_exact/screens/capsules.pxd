# The screen, in doubles, of a segment against a capsule that a search has been offered.

from libc.math cimport sqrt

from segfast._core.machine cimport INFINITY, least, madd
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.screens.triangles cimport dot, minus, moved, size_of
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport Capsule, Point
from segfast._exact.vectors cimport within_unit


cdef inline Span gap_to_edge(Point a, Point b, const Capsule *c) noexcept nogil:
    """Bounds on the distance between a segment and a capsule's edge.

    The differences of their points fill the parallelogram p + s u + t v. As in `triangle_distance`,
    any point g of it gives an upper bound, and its corners' projections onto g a lower one.
    """
    cdef Point p = minus(a, c.a), q = minus(b, c.a), r = minus(a, c.b), last = minus(b, c.b)
    cdef Point u = minus(q, p), v = minus(r, p)
    cdef double uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), pu = dot(p, u), pv = dot(p, v)
    cdef double s = within_unit((uv * pv - vv * pu) / (uu * vv - uv * uv))
    cdef double t = within_unit(-(pv + s * uv) / vv)
    cdef Point g = moved(moved(p, t, v), within_unit(-(pu + t * uv) / uu), u)
    cdef double length = sqrt(dot(g, g)), size = size_of(p) + size_of(q) + size_of(r)
    cdef double reach = least(least(dot(g, p), dot(g, q)), least(dot(g, r), dot(g, last)))
    # The last corner is q + r - p, so no larger than the size. Each of the dozen roundings in g or
    # in a projection is within U of that. A g shorter than 1e-140 shows no direction.
    cdef double error = madd(size, 32 * U, 1e-145)
    if not size < 1e150:
        return Span(0.0, INFINITY)
    return Span(reach / length - error if length > 1e-140 else 0.0, length + error)

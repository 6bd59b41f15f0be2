# Screening a leaf's boxes or edges at once, in doubles. Each loop is one pass of vector code.
#
# A screen gives a bit for each item that it cannot dismiss, and bounds on each item's t or
# distance. Bounds that are NaN mean that it could not tell, and fail every comparison.

from libc.string cimport memset

from segfast._core.lanes cimport sign_bits
from segfast._core.machine cimport least, most, select
from segfast._exact.screens.slabs cimport entering_of
from segfast._exact.screens.triangles cimport triangle_distance
from segfast._exact.screens.walls cimport Span, span_of_crossing
from segfast._exact.shapes cimport Point, Triangle
from segfast._tree.nodes cimport LEAF, Leaf, point_of

cdef struct EdgeFields:  # room for a leaf of edges without their radii
    double[6 * LEAF] fields

cdef struct Spans:  # for each lane
    double[LEAF] low
    double[LEAF] high


cdef inline unsigned negative_lanes(const Leaf *leaf, const double *kept) noexcept nogil:
    """A bit for each item whose number is negative. A loop of doubles cannot set bits itself."""
    return <unsigned>sign_bits(kept, LEAF) & ((1u << leaf.count) - 1)


cdef inline unsigned screen_boxes(
    const Leaf *leaf, Point origin, Point step, double latest, Spans *t
) noexcept nogil:
    """The boxes that origin + t * step may meet between 0 and a latest t."""
    cdef Leaf own = leaf[0]  # a copy, which the compiler can see that the loop does not change
    cdef double[LEAF] kept
    cdef Py_ssize_t lane
    cdef Span span
    for lane in range(LEAF):
        span = span_of_crossing(entering_of(origin, step, point_of(&own, lane, 0),
                                            point_of(&own, lane, 3)))
        t.low[lane], t.high[lane] = span.low, span.high
        kept[lane] = select((span.high < 0) | (span.low > latest), 0.0, -1.0)
    return negative_lanes(leaf, kept)


cdef inline Triangle as_triangle(const Leaf *leaf, Py_ssize_t lane) noexcept nogil:
    """An edge is taken as a triangle that has its end for two corners."""
    return Triangle(point_of(leaf, lane, 0), point_of(leaf, lane, 3), point_of(leaf, lane, 3))


cdef inline Leaf as_edges(const Leaf *boxes, Point p, EdgeFields *room) noexcept nogil:
    """In place of each box, its point that is nearest to p, as an edge without length."""
    cdef Py_ssize_t n = boxes.count, axis, place
    memset(room, 0, sizeof(EdgeFields))  # a screen reads the spare lanes too
    for axis in range(3):
        for place in range(axis * n, axis * n + n):
            room.fields[place] = room.fields[3 * n + place] = least(
                most((&p.x)[axis], boxes.fields[place]), boxes.fields[3 * n + place])
    return Leaf(&room.fields[0], boxes.ids, n, NULL)


cdef inline unsigned screen_edges(
    const Leaf *leaf, Point p, double reach, Spans *distances
) noexcept nogil:
    """The edges that may be within a reach of p."""
    cdef Leaf own = leaf[0]
    cdef double[LEAF] kept
    cdef Py_ssize_t lane
    cdef Span span
    for lane in range(LEAF):
        span = triangle_distance(p, as_triangle(&own, lane), True)
        distances.low[lane], distances.high[lane] = span.low, span.high
        kept[lane] = select(span.low > reach, 0.0, -1.0)
    return negative_lanes(leaf, kept)

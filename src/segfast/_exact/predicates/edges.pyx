"""The exact questions of edges.pxd, each by the first arithmetic that is sure."""

from segfast._exact.arithmetic cimport exact, fine, rough
from segfast._exact.arithmetic.rough cimport TwoEdges
from segfast._exact.arithmetic.signs cimport filtering
from segfast._exact.predicates.decide cimport Formulas, decide, order_of


cdef int locate_exactly(const PointAndSegment *q) except -1 nogil:
    cdef double location
    if not rough.classify_near(filtering(), 3, q, &location):
        decide(Formulas(<void *>rough.classify_near, <void *>fine.classify_near,
                        <void *>exact.classify_near),
               False, q, &location)
    return max(<int>location, <int>OFF_LINE)


cdef int cut_shortens(Point p, Point a, Point b) except -1 nogil:
    cdef PointAndSegment q = PointAndSegment(p, a, b, 0.0)
    return order_of(
        Formulas(<void *>rough.shortens, <void *>fine.shortens, <void *>exact.shortens),
        False, &q)


cdef int cross_exactly(const TwoSegments *q, double tol) except -1 nogil:
    """Edges that cross are nearest inside both, and so where their lines are nearest."""
    cdef TwoEdges edges = TwoEdges(q.a, q.b, q.c, q.d, tol)
    cdef double passes
    cdef bint sure = rough.pass_within(filtering(), 3, &edges, &passes)
    if sure and not passes:
        return False
    # Most doubt is about edges that touch or overlap, and their ends settle that for less.
    if (locate(q.a, q.c, q.d, tol) or locate(q.b, q.c, q.d, tol)
            or locate(q.c, q.a, q.b, tol) or locate(q.d, q.a, q.b, tol)):
        return False
    return sure or order_of(
        Formulas(<void *>rough.pass_within, <void *>fine.pass_within, <void *>exact.pass_within),
        False, &edges)

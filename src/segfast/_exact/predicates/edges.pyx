# tuning: predicates
"""The exact questions of edges.pxd, each by the first arithmetic that is sure."""

from segfast._exact.arithmetic cimport exact, fine, rough
from segfast._exact.arithmetic.rough cimport TwoEdges
from segfast._exact.arithmetic.signs cimport filtering
from segfast._exact.predicates.decide cimport Formulas, decide, order_of
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.screens.circumcircles cimport is_upright_rectangle
from segfast._exact.shapes cimport precedes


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


cdef int in_circle_exactly(const TwoSegments *q) except -1 nogil:
    cdef int side = 0
    if not is_upright_rectangle(q.a, q.b, q.c, q.d):
        side = order_of(
            Formulas(<void *>rough.incircle, <void *>fine.incircle, <void *>exact.incircle),
            False, q)
    if side:
        return side > 0
    # Turn the triangle until `a` is its last corner. Moving that outward swells the circle on its
    # own side of bc, and shrinks it on the other.
    cdef Point a = q.a, b = q.b, c = q.c
    while precedes(2, a, b) or precedes(2, a, c):
        a, b, c = b, c, a
    return precedes(2, q.d, a) and side_of(b, c, q.d) > 0

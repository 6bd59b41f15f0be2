"""The exact predicates on a point's distance from triangles, and the rounding of its foot."""

from segfast._core.machine cimport INFINITY
from segfast._exact.arithmetic cimport exact, fine, rough
from segfast._exact.arithmetic.rough cimport PointAndTriangles
from segfast._exact.predicates.decide cimport Formulas, decide, order_of
from segfast._exact.questions cimport MORE


cdef int triangle_is_within(Point p, const Triangle *t, double distance) except -1 nogil:
    cdef PointAndTriangles q = PointAndTriangles(p, t, NULL, distance)
    return distance == INFINITY or MORE != order_of(
        Formulas(<void *>rough.triangle_within, <void *>fine.triangle_within,
                 <void *>exact.triangle_within),
        False, &q)


cdef Order triangle_distance_order(
    Point p, const Triangle *t, const Triangle *rival
) except FAILED nogil:
    cdef PointAndTriangles q = PointAndTriangles(p, t, rival, 0.0)
    return order_of(
        Formulas(<void *>rough.triangle_nearer, <void *>fine.triangle_nearer,
                 <void *>exact.triangle_nearer),
        False, &q)


cdef int round_foot(Point p, const Triangle *t, Foot *foot) except -1 nogil:
    cdef PointAndTriangles q = PointAndTriangles(p, t, NULL, 0.0)
    return decide(
        Formulas(NULL, <void *>fine.triangle_foot, <void *>exact.triangle_foot),
        False, &q, foot)

# tuning: loops
"""The exact predicates on a point's distance from triangles, and the rounding of its foot."""

from segfast._core.machine cimport INFINITY
from segfast._exact.arithmetic cimport exact, fine, fixed, rough
from segfast._exact.arithmetic.rough cimport PointAndFace, PointAndFeatures
from segfast._exact.arithmetic.scaling cimport factor_for, largest_of, scale, sizes_of
from segfast._exact.arithmetic.signs cimport filtering
from segfast._exact.features cimport (
    ON_BC, ON_FACE, end_of_feature, foot_from, same_corner_or_edge, start_of_feature,
)
from segfast._exact.predicates cimport scaled
from segfast._exact.predicates.decide cimport Formulas, decide, order_of
from segfast._exact.questions cimport EQUAL, MORE, Closest, PointAndSegment


cdef bint feature_in_integers(const PointAndFace *given, double *feature) noexcept nogil:
    """False if fixed-width integers do not take the question."""
    cdef fixed.PointAndFace q = fixed.PointAndFace(given.p, given.triangle)
    cdef Flag declined
    scale(&q.p, 4, factor_for(largest_of(3, sizes_of(&q.p, 4))))
    fixed.triangle_feature(fixed.in_integers(False, &declined), 3, &q, feature)
    return not declined


cdef int feature_of(Point p, const Triangle *t) except -1 nogil:
    """Its terms are so short that integers are quicker than double-double, and so come first."""
    cdef PointAndFace q = PointAndFace(p, t[0])
    cdef double feature
    if not (rough.triangle_feature(filtering(), 3, &q, &feature)
            or feature_in_integers(&q, &feature)):
        decide(Formulas(NULL, <void *>fine.triangle_feature, <void *>exact.triangle_feature), False,
               &q, &feature)
    return <int>feature


cdef int triangle_is_within(Point p, const Triangle *t, double distance) except -1 nogil:
    cdef PointAndFeatures q
    if distance == INFINITY:
        return True
    q.p, q.triangles[0], q.features[0], q.limit = p, t, <Feature>feature_of(p, t), distance
    return MORE != order_of(
        Formulas(<void *>rough.feature_within, <void *>fine.feature_within,
                 <void *>exact.feature_within),
        False, &q)


cdef Order distance_order(
    Point p, const Triangle *t, Feature f, const Triangle *rival, Feature g
) except FAILED nogil:
    cdef PointAndFeatures q
    if same_corner_or_edge(t, f, rival, g):
        return EQUAL
    q.p, q.triangles[0], q.triangles[1], q.features[0], q.features[1] = p, t, rival, f, g
    return order_of(
        Formulas(<void *>rough.feature_nearer, <void *>fine.feature_nearer,
                 <void *>exact.feature_nearer),
        False, &q)


cdef int round_on_segment(Point p, Point a, Point b, Closest *foot) except -1 nogil:
    cdef PointAndSegment q = PointAndSegment(p, a, b, 0.0)
    return decide(
        Formulas(NULL, <void *>fine.closest_on_segment, <void *>scaled.closest_on_segment),
        False, &q, foot)


cdef int round_foot(Point p, const Triangle *t, Feature f, Foot *foot) except -1 nogil:
    cdef PointAndFace q = PointAndFace(p, t[0])
    cdef Closest on
    if f == ON_FACE:
        return decide(Formulas(NULL, <void *>fine.foot_on_face, <void *>exact.foot_on_face), False,
                      &q, foot)
    round_on_segment(p, start_of_feature(t, f), end_of_feature(t, f), &on)
    foot[0] = foot_from(f, on)
    if f == ON_BC:
        round_on_segment(p, t.c, t.b, &on)
        foot.u = on.t
    return 0


cdef Flag exact_foot_on_face(
    Context cx, int dim, const void *question, void *answer
) noexcept nogil:
    return exact.foot_on_face(cx, dim, <const exact.PointAndFace *>question, <Foot *>answer)

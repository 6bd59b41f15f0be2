# tuning: size
"""The exact predicates on solids. Each takes its answer from the first arithmetic that is sure."""

from segfast._exact.arithmetic cimport exact, fine, rough
from segfast._exact.arithmetic.rough cimport PointAndTriangles, RayAndItems
from segfast._exact.arithmetic.signs cimport proving
from segfast._exact.predicates.decide cimport Formulas, order_of, span_of_entry
from segfast._exact.predicates.solid_hits cimport capsule_order, round_capsule_time
from segfast._exact.shapes cimport CAPSULE


cdef int solid_span(const Ray *ray, Solid solid, const Item *item, Span *t) except -1 nogil:
    cdef RayAndItems q = RayAndItems(ray, solid, item, NULL, 0.0)
    if solid == CAPSULE:
        round_capsule_time(ray, item, &t.low)
        t.high = t.low
        return 0
    cdef Formulas time = Formulas(NULL, <void *>fine.solid_time, <void *>exact.solid_time)
    return span_of_entry(rough.solid_entry(proving(ray.through), &q, item), time, ray.through, &q,
                         t)


cdef Order solid_order(
    const Ray *ray, Solid solid, const Item *item, double limit
) except FAILED nogil:
    cdef RayAndItems q = RayAndItems(ray, solid, item, NULL, limit)
    if solid == CAPSULE:
        return capsule_order(ray, item, limit)
    return order_of(
        Formulas(<void *>rough.solid_enters, <void *>fine.solid_enters,
                 <void *>exact.solid_enters),
        ray.through, &q)


cdef Order solid_rival_order(
    const Ray *ray, Solid solid, const Item *item, const Item *rival
) except FAILED nogil:
    cdef RayAndItems q = RayAndItems(ray, solid, item, rival, 0.0)
    return order_of(
        Formulas(<void *>rough.solid_sooner, <void *>fine.solid_sooner,
                 <void *>exact.solid_sooner),
        ray.through, &q)


cdef int side_of_plane(Point p, const Triangle *t) except -2 nogil:
    cdef PointAndTriangles q = PointAndTriangles(p, t, NULL, 0.0)
    return order_of(
        Formulas(<void *>rough.side_of_plane, <void *>fine.side_of_plane,
                 <void *>exact.side_of_plane),
        False, &q)

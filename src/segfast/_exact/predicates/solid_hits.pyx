# tuning: predicates
"""The correctly rounded numbers of what a search among solids has found."""

from segfast._exact.arithmetic cimport exact, fine, rough
from segfast._exact.arithmetic.bignum cimport exactly
from segfast._exact.arithmetic.rough cimport RayAndEdge, RayAndItems
from segfast._exact.arithmetic.signs cimport Formula, filtering
from segfast._exact.predicates.decide cimport Formulas, decide
from segfast._exact.questions cimport EQUAL, MORE, CapsuleCast
from segfast._exact.shapes cimport CAPSULE


cdef int round_capsule_time(const Ray *ray, const Item *item, double *t) except -1 nogil:
    cdef RayAndItems q = RayAndItems(ray, CAPSULE, item, NULL, 0.0)
    return decide(
        Formulas(<void *>rough.capsule_time, <void *>fine.capsule_time, <void *>exact.capsule_time),
        ray.through, &q, t)


cdef Order capsule_order(const Ray *ray, const Item *item, double limit) except FAILED nogil:
    cdef RayAndItems q = RayAndItems(ray, CAPSULE, item, NULL, limit)
    cdef Ray start = ray[0]
    cdef double answer
    if limit == 0:  # this tie is routine, and only asks whether the ray starts in the capsule
        start.max_t = 0.0
        round_capsule_time(&start, item, &answer)
        return EQUAL if answer == 0 else MORE
    exactly(<Formula>exact.capsule_enters, ray.through, 3, &q, &answer)
    return <Order><int>answer


cdef int round_edge_hit(const Ray *ray, const Capsule *c, Hit *hit) except -1 nogil:
    cdef RayAndEdge q = RayAndEdge(
        CapsuleCast(ray.origin, ray.direction, c.a, c.b, c.radius, ray.max_t), ray.radius)
    return decide(
        Formulas(NULL, <void *>fine.edge_hit, <void *>exact.edge_hit),
        ray.through, &q, hit)


cdef int round_normal(const Triangle *t, Point *normal) except -1 nogil:
    if not rough.winding_normal(filtering(), 3, t, normal):
        exactly(<Formula>exact.winding_normal, False, 3, t, normal)
    return 0


cdef int box_hit_by_last_tiers(const BoxCast *q, bint through, BoxHit *hit) except -1 nogil:
    return decide(Formulas(NULL, <void *>fine.box_hit, <void *>exact.box_hit), through, q, hit)

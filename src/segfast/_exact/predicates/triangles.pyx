# tuning: loops
"""The exact tier for triangles. Each formula runs in fixed-width integers if they take it."""

from segfast._exact.arithmetic cimport exact, fixed, rough
from segfast._exact.arithmetic.bignum cimport exactly
from segfast._exact.arithmetic.fixed cimport (
    RayAndCandidates, SegmentAndTriangle, TriangleCast, in_integers,
)
from segfast._exact.arithmetic.scaling cimport (
    Stretch, larger, no_stretch, shrunk, sizes_of, stretch_for, stretched,
)
from segfast._exact.arithmetic.signs cimport filtering
from segfast._exact.questions cimport MeshHit
from segfast._exact.shapes cimport Triangle, has_corner


cdef Flag exact_first(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    cdef RayAndCandidates q = (<const RayAndCandidates *>question)[0]
    cdef Point sizes = sizes_of(&q.ray.origin, 1)
    cdef Flag declined
    cdef int place
    for place in range(q.n):
        sizes = larger(sizes, sizes_of(&q.candidates[place].triangle.a, 3))
    q.stretch = stretch_for(sizes, q.ray.direction, cx.through)
    if fixed.first_candidate(in_integers(cx.through, &declined), 3, &q, <Winner *>answer):
        if not declined:
            return True
    return exact.first_candidate(cx, 3, <const exact.RayAndCandidates *>question, <Winner *>answer)


cdef int first_triangle(
    const Ray *ray, double min_t, const Candidate *candidates, int n, Winner *winner
) except -1 nogil:
    cdef RayAndCandidates q = RayAndCandidates(ray, min_t, candidates, n, no_stretch())
    exactly(exact_first, ray.through, 3, &q, winner)
    return winner.place >= 0


cdef Flag exact_blocks(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    cdef const SegmentAndTriangle *q = <const SegmentAndTriangle *>question
    cdef Point axes = stretch_for(larger(sizes_of(&q.triangle.a, 3), q.a), q.b, True).axes
    cdef Triangle t = Triangle(stretched(q.triangle.a, axes), stretched(q.triangle.b, axes),
                               stretched(q.triangle.c, axes))
    cdef SegmentAndTriangle scaled = SegmentAndTriangle(stretched(q.a, axes), stretched(q.b, axes),
                                                        &t)
    cdef Flag declined
    if fixed.triangle_blocks(in_integers(True, &declined), 3, &scaled, <double *>answer):
        if not declined:
            return True
    return exact.triangle_blocks(cx, 3, <const exact.SegmentAndTriangle *>q, <double *>answer)


cdef int any_blocks(Point a, Point b, const Candidate *candidates, int n) except -1 nogil:
    cdef rough.SegmentAndTriangle q = rough.SegmentAndTriangle(a, b, NULL)
    cdef Context plainly = filtering()
    cdef double truth
    cdef int place
    plainly.through = True
    for place in range(n):
        q.triangle = candidates[place].triangle
        if has_corner(q.triangle[0], a) and has_corner(q.triangle[0], b):
            return True
    for place in range(n):
        q.triangle = candidates[place].triangle
        if not rough.triangle_blocks(plainly, 3, &q, &truth):
            exactly(exact_blocks, True, 3, &q, &truth)
        if truth:
            return True
    return False


cdef Flag exact_mesh_hit(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    cdef const TriangleCast *q = <const TriangleCast *>question
    cdef MeshHit *out = <MeshHit *>answer
    cdef Stretch s = stretch_for(larger(sizes_of(&q.a, 3), q.origin), q.direction, cx.through)
    cdef TriangleCast scaled = TriangleCast(
        stretched(q.origin, s.axes), stretched(q.direction, s.direction), stretched(q.a, s.axes),
        stretched(q.b, s.axes), stretched(q.c, s.axes), 0.0)
    cdef Flag declined
    if fixed.stretched_hit(in_integers(cx.through, &declined), &scaled, q, out) and not declined:
        out.hit.t, out.hit.point = out.hit.t * s.t, shrunk(out.hit.point, s.axes)
        return True
    return exact.mesh_hit(cx, 3, <const exact.TriangleCast *>q, out)

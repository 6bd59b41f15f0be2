# tuning: loops
"""The exact tier for triangles. Each formula runs in fixed-width integers if they take it.

A ray that is aimed at a vertex needs no arithmetic at all. Its *tip*, the point at t = 1, is then a
corner of the triangles there, and it meets them nowhere else unless it is edge-on.
"""

from libc.limits cimport INT_MAX
from libc.string cimport memset

from segfast._core.machine cimport NAN
from segfast._exact.arithmetic cimport exact, fixed, rough
from segfast._exact.arithmetic.bignum cimport exactly
from segfast._exact.arithmetic.errorfree cimport Pair, two_sum
from segfast._exact.arithmetic.fixed cimport (
    RayAndCandidates, SegmentAndTriangle, TriangleCast, in_integers,
)
from segfast._exact.arithmetic.scaling cimport (
    Stretch, larger, no_stretch, shrunk, sizes_of, stretch_cast, stretch_for,
)
from segfast._exact.arithmetic.signs cimport filtering
from segfast._exact.min_t cimport threshold
from segfast._exact.questions cimport MeshHit, TriangleHit
from segfast._exact.screens.facing cimport face_met
from segfast._exact.screens.triangles cimport minus
from segfast._exact.shapes cimport Triangle, has_corner, same, tidy


cdef inline Point tip_of(Point origin, Point direction, bint through) noexcept nogil:
    """Its x is NaN if doubles do not hold it."""
    if through:
        return direction
    cdef Pair x = two_sum(origin.x, direction.x), y = two_sum(origin.y, direction.y)
    cdef Pair z = two_sum(origin.z, direction.z)
    return Point(x.hi if x.lo == y.lo == z.lo == 0 else NAN, y.hi, z.hi)


cdef inline int face_at_tip(
    Point origin, Point direction, bint through, const Triangle *t
) noexcept nogil:
    """`face_met` if the tip is a corner, and otherwise 0."""
    if not has_corner(t[0], tip_of(origin, direction, through)):
        return 0
    return face_met(minus(direction, origin) if through else direction, t)


cdef inline bint first_at_tip(const RayAndCandidates *q, Winner *winner) noexcept nogil:
    """Whether all the candidates are met at the tip, and if so which of them wins."""
    cdef const Candidate *each
    cdef int place, face, best = INT_MAX
    winner[0] = Winner(-1, 1.0)
    for place in range(q.n):
        each = q.candidates + place
        face = face_at_tip(q.ray.origin, q.ray.direction, q.ray.through, each.triangle)
        if face == 0:
            return False
        if each.id < best and (face > 0 or not q.ray.cull_back):
            winner.place, best = place, each.id
    return threshold(q.min_t) < 1 <= q.ray.max_t


cdef inline bint hit_at_tip(const TriangleCast *q, bint through, MeshHit *out) noexcept nogil:
    cdef int face = face_at_tip(q.origin, q.direction, through, <const Triangle *>&q.a)
    if face == 0:
        return False
    cdef Point tip = tip_of(q.origin, q.direction, through)
    cdef rough.Piercing p  # of which the normal needs only the face
    memset(&p, 0, sizeof(p))
    p.front, p.back = face > 0, face < 0
    cdef rough.RoundedPoint normal = rough.triangle_normal(filtering(),
                                                           <const rough.TriangleCast *>q, p)
    out[0] = MeshHit(TriangleHit(1.0, same(3, tip, q.b), same(3, tip, q.c), tidy(tip)),
                     normal.point)
    return normal.sure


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
    if not first_at_tip(&q, winner):
        exactly(exact_first, ray.through, 3, &q, winner)
    return winner.place >= 0


cdef Flag exact_blocks(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    cdef const SegmentAndTriangle *q = <const SegmentAndTriangle *>question
    cdef Triangle t = q.triangle[0]
    cdef SegmentAndTriangle scaled = SegmentAndTriangle(q.a, q.b, &t)
    cdef Flag declined
    stretch_cast(&scaled.a, &t.a, True)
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
    if hit_at_tip(q, cx.through, out):
        return True
    cdef TriangleCast scaled = TriangleCast(q.origin, q.direction, q.a, q.b, q.c, 0.0)
    cdef Stretch s = stretch_cast(&scaled.origin, &scaled.a, cx.through)
    cdef Flag declined
    if fixed.stretched_hit(in_integers(cx.through, &declined), &scaled, q, out) and not declined:
        out.hit.t, out.hit.point = out.hit.t * s.t, shrunk(out.hit.point, s.axes)
        return True
    return exact.mesh_hit(cx, 3, <const exact.TriangleCast *>q, out)

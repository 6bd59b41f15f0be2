# levels: avx2 avx512
# tuning: loops
"""Rounding the hits of rays. Of the 3D queries' modules, only this one compiles any formula."""

from segfast._calls.batch.block cimport Description, described
from segfast._calls.batch.tiers cimport answer_block
from segfast._calls.batch.vector_loop cimport run_tier
from segfast._core.machine cimport HAS_FMA
from segfast._exact.arithmetic cimport fine
from segfast._exact.arithmetic.signs cimport filtering
from segfast._exact.columns cimport DIRECTION, FOUND_POINT, NUMBER, POINT, Columns, gives, takes
from segfast._exact.kernel cimport CONSTRUCTS, Kernel, Tier, aimed_through, answer_one, kernel
from segfast._exact.predicates.solid_hits cimport box_hit_by_last_tiers
from segfast._exact.predicates.triangles cimport exact_mesh_hit
from segfast._exact.questions cimport BoxCast


cdef inline Kernel mesh_hit() noexcept nogil:
    """It only constructs numbers, and so has no use for plain doubles."""
    return kernel(
        Columns("origin direction a b c", takes(POINT, DIRECTION, POINT, POINT, POINT),
                gives(NUMBER, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 3),
        CONSTRUCTS, NULL, <void *>fine.mesh_hit, <void *>exact_mesh_hit)


cdef int round_mesh_hit(const Ray *ray, const Triangle *t, MeshHit *hit) except -1 nogil:
    cdef fine.TriangleCast q = fine.TriangleCast(ray.origin, ray.direction, t.a, t.b, t.c, 0.0)
    if ray.through:
        return answer_one(aimed_through(mesh_hit()), 3, &q, hit)
    return answer_one(mesh_hit(), 3, &q, hit)


cdef int mesh_hit_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(mesh_hit(), b, tier, n)


cdef int through_hit_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(aimed_through(mesh_hit()), b, tier, n)


cdef int round_mesh_hits(Block *b, bint through, int n) except -1 nogil:
    cdef Description rounding = described(mesh_hit(), mesh_hit_rows)
    if through:
        rounding = described(aimed_through(mesh_hit()), through_hit_rows)
    return answer_block(&rounding, b, n)


cdef int round_box_hit(const Ray *ray, const Cuboid *box, BoxHit *hit) except -1 nogil:
    """The usual case is tried here first, where fused multiply-add makes that quicker."""
    cdef BoxCast q = BoxCast(ray.origin, ray.direction, box.lo, box.hi, ray.max_t)
    if HAS_FMA and not ray.through and fine.box_hit(filtering(), 3, &q, hit):
        return 0
    return box_hit_by_last_tiers(&q, ray.through, hit)

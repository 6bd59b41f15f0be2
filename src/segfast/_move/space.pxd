# What the parts of a ball's or a capsule's Collider share: its state, and the planes that hold it.

from segfast._exact.bodies cimport BodyCast
from segfast._exact.shapes cimport Point, Triangle
from segfast._exact.vectors cimport dot, from_to, largest, moved_by
from segfast._move.body cimport Body
from segfast._move.planes cimport PLANES, Planes, nearest_above
from segfast._query.solids.scene cimport Solids
from segfast._tree.nodes cimport triangle_of

cdef struct Space:  # what a Body's `scene` points to
    const Solids *solids
    Point axis     # `step_off` may make it zero for the rest of the move
    Point motion
    Planes held    # that the body has slid into, and may still touch
    Planes pushed  # that it has been pushed out of


cdef inline Space *space_of(const Body *b) noexcept nogil:
    return <Space *>b.scene


cdef inline Triangle triangle_at(const Body *b, int wall) noexcept nogil:
    return triangle_of(&space_of(b).solids.bvh.mesh, wall)


cdef inline BodyCast standing_at(const Body *b, Point center, double radius) noexcept nogil:
    return BodyCast(center, Point(0.0, 0.0, 0.0), radius, space_of(b).axis, False)


cdef inline bint lift(
    const Body *b, const Planes *p, double spare, double farthest, Point *center
) noexcept nogil:
    """Move a centre by the least that leaves it flush with each plane, or `spare` clear of it."""
    cdef double[PLANES] depths
    cdef Point rise
    cdef int k
    for k in range(p.count):
        depths[k] = ((0.0 if p.are_flush[k] else spare)
                     - (dot(from_to(p.points[k], center[0]), p.normals[k]) - b.radius))
    if not nearest_above(p, depths, 0.0, Point(0.0, 0.0, 0.0), &rise) or largest(rise) > farthest:
        return False
    center[0] = moved_by(center[0], 1.0, rise)
    return True

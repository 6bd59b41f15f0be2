# tuning: size
"""A ball or a capsule among triangles: its Collider, and `slide` for the index."""

from libc.stdint cimport uint32_t

from segfast._calls.batch.block cimport Runner, search_by_row
from segfast._calls.batch.driver cimport operation
from segfast._calls.records cimport new_record
from segfast._core.machine cimport most
from segfast._exact.bodies cimport NORMAL, WHEN, BodyCast, Pairing, corner_of, point_among
from segfast._exact.columns cimport (
    BOUNDED_POINT, FOUND_POINT, INDEX, MASK, RADIUS, Columns, gives, takes,
)
from segfast._exact.questions cimport FAILED, Order
from segfast._exact.shapes cimport Point, Triangle
from segfast._exact.vectors cimport from_to, moved_by
from segfast._move.body cimport (
    BLOCKED, CLEAR, OVERLAPPING, SKIN, Body, Collider, ContactPoint, place_body,
)
from segfast._move.mover cimport Move, slide
from segfast._move.space cimport Space, space_of, standing_at, triangle_at
from segfast._query.running cimport Queries, run_row
from segfast._query.solids.scene cimport NO_ITEM, Solids
from segfast._query.solids.standing cimport Filter, distance_order, nearest_obstacle
from segfast._query.solids.sweep cimport (
    BodyQuestion, Obstacle, first_obstacle, has_passage, read_step,
)

from segfast._core.machine import guarded

include "creases.pxi"
include "freeing.pxi"


cdef ContactPoint contact_of(
    const Body *b, int wall, const Obstacle *found, Point center, double distance
) noexcept nogil:
    """The mover sees a capsule as a ball, and each triangle as drawn out along the axis.

    So the point is on that prism. Where its feature is level on an axis, that coordinate is taken
    from the corner, so that a body can rest flush.
    """
    cdef Triangle t = triangle_at(b, wall)
    cdef Point n = point_among(&found.touch, NORMAL), point = moved_by(center, -distance, n)
    cdef Pairing p = found.pairing
    cdef Point axis = space_of(b).axis, corner = corner_of(&t, p.corner)
    cdef Point next = corner_of(&t, p.corner + (p.sides > 0))
    cdef Point last = corner_of(&t, p.corner + max(p.sides, 0))
    cdef int k
    for k in range(3):
        if (&corner.x)[k] == (&next.x)[k] == (&last.x)[k] and (p.end or not (&axis.x)[k]):
            (&point.x)[k] = (&corner.x)[k] - p.end * (&axis.x)[k]
    return ContactPoint(wall, point, n, p.sides == 2, 0.0, distance)


cdef inline BodyCast going_to(const Body *b, Point target, double radius) noexcept nogil:
    return BodyCast(b.position, target, radius, space_of(b).axis, True)


cdef int cast(const Body *b, Point target, ContactPoint *contact) except -1 nogil:
    cdef BodyCast body = going_to(b, target, b.radius)
    cdef Obstacle found
    cdef int wall = first_obstacle(space_of(b).solids, &body, b.mask, b.checks_start,
                                   1u << WHEN | 7u << NORMAL, b.watch, &found)
    if wall < 0:
        return CLEAR if wall == NO_ITEM else OVERLAPPING
    cdef double t = found.touch.numbers[<int>WHEN]
    contact[0] = contact_of(b, wall, &found, moved_by(b.position, t, from_to(b.position, target)),
                            b.radius)
    contact.t = t
    return BLOCKED


cdef int cast_core(const Body *b, Point target, double *t) except -1 nogil:
    """The core is cast as a body far thinner than a position's rounding."""
    cdef BodyCast core = going_to(b, target, most(SKIN * b.skin, 5e-324))
    cdef Obstacle found
    cdef int wall = first_obstacle(space_of(b).solids, &core, b.mask, False,
                                   <unsigned>(t != NULL) << WHEN, b.watch, &found)
    if wall != NO_ITEM and t != NULL:
        t[0] = found.touch.numbers[<int>WHEN]
    return wall != NO_ITEM


cdef int is_clear(const Body *b, Point target) except -1 nogil:
    cdef BodyCast body = going_to(b, target, b.radius)
    return has_passage(space_of(b).solids, &body, b.mask, b.watch)


cdef int nearest(const Body *b, Point center, double limit, ContactPoint *contact) except -2 nogil:
    cdef BodyCast body = standing_at(b, center, limit)
    cdef Obstacle found
    cdef int wall = nearest_obstacle(space_of(b).solids, &body, Filter(b.mask, NULL, 0), b.watch,
                                     NULL if contact == NULL else &found)
    if wall != NO_ITEM and contact != NULL:
        contact[0] = contact_of(b, wall, &found, center, found.touch.numbers[<int>WHEN])
    return wall


cdef Order compare_distance(
    const Body *b, Point center, int wall, double distance
) except FAILED nogil:
    cdef BodyCast body = standing_at(b, center, distance)
    return distance_order(space_of(b).solids, &body, wall)


cdef Collider CAPSULE = Collider(
    cast=cast, cast_core=cast_core, is_clear=is_clear, nearest=nearest,
    compare_distance=compare_distance, turn=turn_along, turns_back=turns_back,
    leave_wedge=leave_wedge, back_away=back_away, step_off=step_off, step_round=step_round,
    has_pits=True)


cdef int slide_row(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const BodyQuestion *q = <const BodyQuestion *>question
    cdef Space space
    cdef Body b
    space.solids, space.axis, space.motion = <const Solids *>runner.subject, q.axis, q.motion
    space.held.count = space.pushed.count = 0
    b.collider, b.scene, b.mask, b.watch = &CAPSULE, &space, <uint32_t>q.mask, &runner.watch
    b.radius, b.checks_start = q.radius, True
    place_body(&b, q.center)
    slide(&b, q.motion, <Move *>answer)
    return True


cdef inline Columns slide_columns() noexcept nogil:
    return Columns("center motion radius axis mask",
                   takes(BOUNDED_POINT, BOUNDED_POINT, RADIUS, BOUNDED_POINT, MASK),
                   gives(FOUND_POINT, FOUND_POINT, INDEX, FOUND_POINT), 3)


cdef class Slides(Queries):
    @guarded
    def slide(self, center, motion, radius, *, axis=None, mask=None):
        """Move a ball or capsule, sliding along the triangles in its way.

        The body passes no triangle, at any speed. If it starts clear of them, it ends clear.

        Args:
            center, motion, radius, axis: The body and its step, as for `sweep`.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `Move`, with the new position and the motion as the triangles have clipped it.

        Example:
            >>> from segfast import MeshIndex
            >>> floor = MeshIndex([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> floor.slide((1, 1, 3), (1, 0, -4), radius=1).position
            (2.0, 1.0, 1.0)

        Notes:
            The promises of `SegmentIndex.slide` hold here too. A body slides along the crease of
            two faces, and comes to rest in a corner of three or more. The mesh may be open, and its
            triangles may cross. A body can enter a slot of exactly its own width if the slot is
            axis-aligned, with round coordinates. It needs a little slack to enter a slanted slot,
            but once inside it can follow one whose middle doubles can hold.

            A body that starts overlapping triangles is first pushed out, a ball by at most 5
            radii. Its centre crosses no triangle. With no room, it moves as the largest body that
            fits. There are two special cases:

            - A centre exactly on a triangle leaves by the triangle's front. A falling body still
              stays on top of a two-sided floor or, if z is up, of a flipped one. Such a floor
              cannot be told from a ceiling, so start a fall a little below a ceiling.
            - A capsule whose core meets a triangle is drawn out to the side that its centre is
              on. If the core has no room, as under a low ceiling, the body moves for that step as
              the ball about its centre.
        """
        cdef BodyQuestion q
        cdef Move move
        read_step(center, motion, radius, axis, mask, &q)
        run_row(self, slide_columns(), slide_row, &q, &move)
        return new_record("Move", 3, &move)


SLIDE = operation("slide_many", search_by_row(slide_columns(), slide_row))

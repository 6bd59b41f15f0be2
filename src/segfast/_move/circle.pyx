"""A circle, or a point, among 2D walls: its Collider, and `slide` and `bounce` for the index."""

from cpython.number cimport PyNumber_Index
from libc.stdint cimport uint32_t

from segfast._calls.batch.block cimport Runner, search_by_row
from segfast._calls.batch.driver cimport operation
from segfast._calls.records cimport new_record
from segfast._core.machine cimport NAN
from segfast._exact.columns cimport (
    BOUNDED_LENGTH, BOUNDED_POINT, FOUND_POINT, INDEX, LENGTH, MASK, RADIUS, Columns, gives, takes,
)
from segfast._exact.predicates.walls cimport compare_distance, is_within, side_of
from segfast._exact.questions cimport FAILED, Closest, Hit, Order
from segfast._exact.shapes cimport Point, Wall, end_of, start_of, tidy
from segfast._exact.vectors cimport scaled
from segfast._grid.cells cimport NO_WALL
from segfast._input.points cimport brief
from segfast._move.body cimport (
    BLOCKED, CLEAR, OVERLAPPING, Body, Collider, ContactPoint, place_body,
)
from segfast._move.mover cimport Move, bounce, slide
from segfast._move.recovery cimport push_out
from segfast._query.running cimport Queries, run_row
from segfast._query.walls.nearest cimport nearest_wall
from segfast._query.walls.rounding cimport round_foot, round_ray_hit, unit_along
from segfast._query.walls.sight cimport has_passage
from segfast._query.walls.sweep cimport OVERLAPS, SweepQuestion, first_obstacle, read_sweep

from segfast._core.machine import guarded

include "plane.pxi"

cdef enum:
    MOST_BOUNCES = 1000000

cdef struct MoveQuestion:
    SweepQuestion sweep
    double max_bounces  # only `bounce` has this


cdef inline int first_for_point(const Body *b, Point target, Hit *hit) except -3 nogil:
    """As `first_obstacle`. A point overlaps a wall that it is on."""
    cdef int wall = wall_before(b, target, False)
    if wall == NO_WALL:
        return wall
    round_ray_hit(b.position, target, True, wall_of(b, wall), hit)
    if b.checks_start and hit.t == 0 and is_within(b.position, wall_of(b, wall), 0.0):
        return OVERLAPS
    if hit.u == 0 or hit.u == 1:
        wall = wall_in_front(b, target, wall, hit.point)
        round_ray_hit(b.position, target, True, wall_of(b, wall), hit)
    return wall


cdef int cast(const Body *b, Point target, ContactPoint *contact) except -1 nogil:
    cdef SweepQuestion q = SweepQuestion(b.position, target, b.radius, b.mask)
    cdef Hit hit
    cdef int wall
    if b.radius > 0:
        wall = first_obstacle(walls_of(b), &q, True, b.checks_start, b.watch, &hit)
    else:
        wall = first_for_point(b, target, &hit)
    if wall < 0:
        return CLEAR if wall == NO_WALL else OVERLAPPING
    contact[0] = ContactPoint(wall, hit.point, hit.normal, 0 < hit.u < 1, hit.t, NAN)
    return BLOCKED


cdef int cast_core(const Body *b, Point target, double *t) except -1 nogil:
    cdef int wall = wall_before(b, target, False)
    cdef Hit hit
    if wall != NO_WALL and t != NULL:
        round_ray_hit(b.position, target, True, wall_of(b, wall), &hit)
        t[0] = hit.t
    return wall != NO_WALL


cdef int is_clear(const Body *b, Point target) except -1 nogil:
    return has_passage(walls_of(b), b.position, target, b.radius, b.mask, b.watch)


cdef int nearest(const Body *b, Point center, double limit, ContactPoint *contact) except -2 nogil:
    cdef int wall = nearest_wall(walls_of(b), center, limit, b.mask, b.watch)
    if wall == NO_WALL or contact == NULL:
        return wall
    cdef const Wall *w = wall_of(b, wall)
    cdef Closest foot
    round_foot(center, w, &foot)
    cdef int side = side_of(start_of(w), end_of(w), center) if 0 < foot.t < 1 else 0
    cdef Point normal = unit_along(foot.point, center)
    if side:  # the rounded foot may be too near to give a direction, so use the wall's own
        normal = tidy(scaled(side, left_of(unit_along(start_of(w), end_of(w)))))
    contact[0] = ContactPoint(wall, foot.point, normal, side != 0, NAN, foot.distance)
    return wall


cdef Order compare_to_wall(
    const Body *b, Point center, int wall, double distance
) except FAILED nogil:
    return compare_distance(center, wall_of(b, wall), distance)


cdef Collider CIRCLE = Collider(
    cast=cast, cast_core=cast_core, is_clear=is_clear, nearest=nearest,
    compare_distance=compare_to_wall, turn=turn_along, turns_back=turns_back,
    leave_wedge=leave_wedge, back_away=back_away, step_off=step_off, step_round=step_round,
    has_pits=False)


cdef inline void start_body(Body *b, Runner *runner, const SweepQuestion *q) noexcept nogil:
    b.collider, b.scene, b.mask, b.watch = &CIRCLE, runner.subject, <uint32_t>q.mask, &runner.watch
    b.radius, b.checks_start = q.radius, True
    place_body(b, q.center)


cdef int slide_row(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const SweepQuestion *q = <const SweepQuestion *>question
    cdef Body b
    start_body(&b, runner, q)
    slide(&b, q.motion, <Move *>answer)
    return True


cdef int move_clear(
    const Walls *scene, Point *center, Point heading, double radius, uint32_t mask, Watch *watch
) except -1 nogil:
    cdef Body b
    b.collider, b.scene, b.mask, b.watch, b.radius = &CIRCLE, scene, mask, watch, radius
    b.checks_start = False
    place_body(&b, center[0])
    push_out(&b, heading)
    center[0] = tidy(b.position)
    return has_passage(scene, b.position, b.position, radius, mask, watch)


cdef int bounce_row(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const MoveQuestion *q = <const MoveQuestion *>question
    cdef Body b
    start_body(&b, runner, &q.sweep)
    bounce(&b, q.sweep.motion, <int>q.max_bounces, <Move *>answer)
    return True


cdef inline Columns slide_columns() noexcept nogil:
    return Columns("center motion radius mask", takes(BOUNDED_POINT, BOUNDED_POINT, RADIUS, MASK),
                   gives(FOUND_POINT, FOUND_POINT, INDEX, FOUND_POINT), 2)


cdef inline Columns bounce_columns() noexcept nogil:
    return Columns("center motion radius mask max_bounces",
                   takes(BOUNDED_POINT, BOUNDED_POINT, BOUNDED_LENGTH, MASK, LENGTH),
                   slide_columns().found, 2)


cpdef int checked_bounces(max_bounces) except -1:
    try:
        count = PyNumber_Index(max_bounces)
    except TypeError:
        raise TypeError(f"max_bounces must be an integer, not {brief(max_bounces)}") from None
    if not 0 <= count <= MOST_BOUNCES:
        raise ValueError(f"max_bounces must be from 0 to {MOST_BOUNCES}, not {brief(count)}")
    return count


cdef class Moves(Queries):
    @guarded
    def slide(self, center, motion, radius, *, mask=None):
        """Move a circle, and let it slide along the walls that it meets.

        Args:
            center: Where the circle's centre starts.
            motion: The whole step, such as a velocity times the length of a frame.
            radius: The circle's radius, which must be positive.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `Move`, whose `motion` is the given one without the part that went into the walls. If
            the circle comes to rest in a wedge, that is zero.

        Example:
            >>> from segfast import SegmentIndex
            >>> floor = SegmentIndex([(0, 0, 9, 0)])
            >>> floor.slide((1, 2), (3, -2), radius=1)
            Move(position=(4.0, 1.0), motion=(3.0, 0.0), index=0, normal=(0.0, 1.0))

        Notes:
            Walls block as in `sweep`. A move that starts clear of the walls has these guarantees:

            - It passes no wall. The end of each straight leg is rounded first, and the way there is
              then proved clear.
            - It ends at least `radius` from every wall, exactly.
            - It stops short of a wall by under 2**-30 times the largest coordinate, step or radius.
              With round numbers, it touches a horizontal or vertical wall exactly.
            - Along a straight floor of many pieces it keeps its speed to one part in a million,
              unless the step is so short that rounding the position loses more.

            The rest concerns bodies with no room to spare. A circle goes down a corridor exactly as
            wide as itself if doubles can hold the middle line, as they can in round numbers. If the
            corridor is slanted, each step is shortened by up to 2**-32 of the coordinates.

            A circle that starts overlapping walls is first pushed out, by at most 4 radii in all,
            and its centre crosses no wall. That clears a corner, a doorway, or the tip of a wedge
            of 39 degrees or more. If the push finds no room, the circle goes to the middle of its
            gap. For that step it moves as the largest circle that fits there, to one part in
            65,536. So it can walk out of a narrow place, and it comes to rest if it stands still or
            presses into a corner.

            A centre exactly on a wall leaves by the side that it is heading for. Any other stays on
            its own side, however near it is, which keeps a shot in the room when its step ends very
            close to a wall.
        """
        cdef SweepQuestion q
        cdef Move move
        read_sweep(center, motion, radius, mask, &q)
        run_row(self, slide_columns(), slide_row, &q, &move)
        return new_record("Move", 2, &move)

    @guarded
    def bounce(self, center, motion, radius=0.0, *, max_bounces=8, mask=None):
        """Move a point or a circle, and reflect it off the walls that it meets.

        Args:
            center, motion, mask: As for `slide`.
            radius: The circle's radius, or 0 for a point.
            max_bounces: The most bounces in this step, an integer from 0 to 1,000,000. After that
                many, the body stops at the next wall with its `motion` already reflected.

        Returns:
            A `Move`, whose `motion` is your motion, reflected at each bounce.

        Example:
            >>> from segfast import SegmentIndex
            >>> floor = SegmentIndex([(0, 0, 9, 0)])
            >>> floor.bounce((1, 2), (3, -4))
            Move(position=(4.0, 2.0), motion=(3.0, 4.0), index=0, normal=(0.0, 1.0))

        Notes:
            The guarantees of `slide` hold, as do its rules for a body that starts on a wall. A
            bounce keeps the speed to one part in a million, unless rounding the position loses
            more. A point that starts clear never ends on a wall.

            A shot can take pi / angle bounces to come out of a sharp wedge.
        """
        cdef MoveQuestion q
        cdef Move move
        read_sweep(center, motion, radius, mask, &q.sweep)
        q.max_bounces = checked_bounces(max_bounces)
        run_row(self, bounce_columns(), bounce_row, &q, &move)
        return new_record("Move", 2, &move)


SLIDE = operation("slide_many", search_by_row(slide_columns(), slide_row))
BOUNCE = operation("bounce_many", search_by_row(bounce_columns(), bounce_row))

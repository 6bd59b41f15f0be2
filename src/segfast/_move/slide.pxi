# Sliding. After each wall the body follows what that wall leaves of the *given* motion. So it only
# ever gains ground in that direction, and cannot go to and fro.

from libc.math cimport copysign, floor

cdef enum:
    STALLS = 32      # legs in a row that may get nowhere
    SQUEEZES = 8     # tries at a gap with no room to spare
    LEGS = 1000000   # each meets a new wall, so no level needs as many


cdef inline Point clipped(Point motion, Point normal) noexcept nogil:
    cdef double along = cross(normal, motion)
    if dot(motion, normal) >= 0:
        return motion
    return scaled(along if fabs(along) > 2.0 ** -48 * largest(motion) else 0.0, left_of(normal))


cdef inline bint is_wedged(Point motion, Point old, Point new) noexcept nogil:
    """Whether each of two walls, given by their normals, turns a motion into the other."""
    return dot(clipped(motion, new), old) < 0 and (
        dot(old, new) <= 0 or (cross(old, motion) < 0) != (cross(new, motion) < 0))


cdef inline int rests_on(const Body *b, int wall) except -1 nogil:
    return is_within(b.position, wall_of(b, wall), radius_of(b) + 8 * b.skin)


cdef int has_overshot(Body *b, Point motion, Point going) except -1 nogil:
    """In a nearly flat wedge, its skin can lift a short leg over the lowest point."""
    cdef rough.Hit hit
    if dot(going, going) > 16 * b.skin * largest(motion):
        return False
    cdef int wall = obstacle_before(b, moved_by(b.position, 1.0, motion), &hit)
    return wall != NO_WALL and rests_on(b, wall) and is_wedged(motion, b.normal, hit.normal)


cdef inline bint face_each_other(Point normal, Point other) noexcept nogil:
    return dot(normal, other) < 0 and fabs(cross(normal, other)) < 2.0 ** -8


cdef inline Point anchor_of(const Body *b) noexcept nogil:
    """A point of the input on the last contact's tangent."""
    return start_of(wall_of(b, b.wall)) if b.on_side else b.contact


cdef int squeeze(
    Body *b, const Body *before, Point motion, double time, int attempt, Point *target, Point *going
) except -1 nogil:
    """Aim between two walls that face each other with less than a skin to spare.

    The step is a short binary multiple of a wall's own vector, so that among round numbers it
    stays exactly on the middle line. Elsewhere each attempt rounds differently.
    """
    cdef const Wall *w = wall_of(b, b.wall if b.on_side else before.wall)
    cdef Point way = from_to(scaled(0.5, start_of(w)), scaled(0.5, end_of(w))), across, middle
    if not (b.on_side or before.on_side):  # a doorway: line up with it first
        across = unit_along(before.contact, b.contact)
        middle = moved_by(before.contact, 0.5, from_to(before.contact, b.contact))
        middle = moved_by(b.position, dot(from_to(b.position, middle), across), across)
        way = left_of(from_to(before.contact, b.contact))
        if can_reach(b, middle):
            b.position = middle
    way = scaled(1 / power_below(largest(way)), way)
    cdef double speed = dot(motion, way) / dot(way, way)
    cdef double grain = power_below(16 * skin_at(b, scaled(time, motion)))
    cdef double length = time * speed
    middle = b.position
    if attempt == 0 and fabs(cross(before.normal, b.normal)) < 2.0 ** -48:
        middle = moved_by(scaled(0.5, anchor_of(before)), 0.5, anchor_of(b))  # it has fewer bits
        length += dot(from_to(middle, b.position), way) / dot(way, way)
    length = copysign(most(floor(fabs(length) / grain) - attempt // 2, 0.0) * grain, length)
    going[0], target[0] = scaled(speed, way), moved_by(middle, length, way)
    if attempt % 2:
        target[0] = moved_by(target[0], 0.5 * (height_of(before, b.position)
                                               - height_of(b, b.position)), b.normal)
    return 0


cdef int glide(Body *b, Point motion, Point *going) except -1 nogil:
    """Slide a circle that is clear, and give what is left of its motion."""
    cdef Point start = b.position, target = moved_by(start, 1.0, motion)
    cdef double time = 1.0, share
    cdef int leg, stalls = 0, squeezes = 0
    cdef bint touches_both
    cdef Body before = b[0]
    going[0] = motion
    for leg in range(LEGS):
        if not advance(b, target, &share):
            if leg == 0 or not has_overshot(b, motion, going[0]):
                return 0
            b.position, going[0] = before.position, Point(0.0, 0.0, 0.0)
            break
        time *= 1 - share
        stalls = stalls + 1 if largest(from_to(before.position, b.position)) <= 16 * b.skin else 0
        touches_both = leg > 0 and rests_on(b, before.wall)
        if touches_both and face_each_other(before.normal, b.normal):
            going[0] = Point(0.0, 0.0, 0.0)
            if squeezes < SQUEEZES:
                squeeze(b, &before, motion, time, squeezes, &target, going)
            squeezes += 1
        elif touches_both and is_wedged(motion, before.normal, b.normal):
            going[0] = Point(0.0, 0.0, 0.0)
        else:
            going[0] = clipped(motion, b.normal)
            target = moved_by(b.position, time, going[0])
            if not b.is_flush:
                target = moved_by(target, most(skin_at(b, target) - height_of(b, b.position), 0.0),
                                  b.normal)
        if stalls == STALLS:  # three walls or more hand it round, so no two of them show a wedge
            going[0] = Point(0.0, 0.0, 0.0)
        if is_origin(2, going[0]):
            break
        before = b[0]
    if largest(from_to(start, b.position)) <= 512 * b.skin:
        b.position = start  # at rest, to the bit
    return 0


cdef inline Columns slide_columns() noexcept nogil:
    return Columns("center motion radius mask", takes(BOUNDED_POINT, BOUNDED_POINT, RADIUS, MASK),
                   gives(FOUND_POINT, FOUND_POINT, INDEX, FOUND_POINT), 2)


cdef int slide_row(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const MoveQuestion *q = <const MoveQuestion *>question
    cdef Point going
    cdef Body b
    start_body(&b, runner, q)
    glide(&b, q.motion, &going)
    if b.sweep.overlaps and push_out(&b, q.motion):
        glide(&b, q.motion, &going)
    return put_move(&b, going, answer)


SLIDE = operation("slide_many", search_by_row(slide_columns(), slide_row))

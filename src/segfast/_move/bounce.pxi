# Bouncing. Each wall mirrors the goal, so stopping short of it costs the path nothing.

from operator import index as as_integer

cdef enum:
    MOST_BOUNCES = 1000000


cdef inline int spans_gap(const Body *b, int wall) except -1 nogil:
    """Whether a circle at one wall all but touches the wall opposite, and so cannot bounce.

    One that has shrunk to fit has up to a rung to spare on each side, which this allows twice over.
    """
    cdef double spare = radius_of(b) * 4 / (1 << (52 - RUNG_BITS)) + 8 * b.skin
    return is_within(b.position, wall_of(b, wall), radius_of(b) + spare)


cdef int rebound(Body *b, Point goal, Point *going, int max_bounces) except -1 nogil:
    """At the wall after the last bounce the body stops, already turned for its next step."""
    cdef double share, depth
    cdef Point normal, spent
    cdef int leg, wall
    for leg in range(max_bounces + 1):
        wall, normal = b.wall, b.normal
        if not advance(b, goal, &share):
            break
        going[0] = moved_by(going[0], -2 * least(dot(going[0], b.normal), 0.0), b.normal)
        if leg and radius_of(b) > 0 and face_each_other(normal, b.normal) and spans_gap(b, wall):
            return glide(b, from_to(b.position, goal), &spent)
        depth = -height_of(b, goal)
        goal = moved_by(goal, most(2 * depth, depth + (0.0 if b.is_flush else skin_at(b, goal))),
                        b.normal)
    return 0


cdef inline Columns bounce_columns() noexcept nogil:
    return Columns("center motion radius mask max_bounces",
                   takes(BOUNDED_POINT, BOUNDED_POINT, BOUNDED_LENGTH, MASK, LENGTH),
                   slide_columns().found, 2)


cdef int bounce_row(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const MoveQuestion *q = <const MoveQuestion *>question
    cdef Point going = q.motion, goal = moved_by(q.center, 1.0, q.motion)
    cdef Body b
    start_body(&b, runner, q)
    rebound(&b, goal, &going, <int>q.max_bounces)
    if b.sweep.overlaps and push_out(&b, q.motion):
        goal = moved_by(b.position, 1.0, q.motion) if q.radius else goal
        rebound(&b, goal, &going, <int>q.max_bounces)
    return put_move(&b, going, answer)


cpdef int checked_bounces(max_bounces) except -1:
    try:
        count = as_integer(max_bounces)
    except TypeError:
        raise TypeError(f"max_bounces must be an integer, not {brief(max_bounces)}") from None
    if not 0 <= count <= MOST_BOUNCES:
        raise ValueError(f"max_bounces must be from 0 to {MOST_BOUNCES}, not {brief(count)}")
    return count


BOUNCE = operation("bounce_many", search_by_row(bounce_columns(), bounce_row))

"""Sliding and bouncing, for a body of any shape: propose, then prove.

A body goes in straight legs. The end of each is proposed in plain doubles, and an exact cast then
proves that no wall blocks the way there. So rounding cannot take a body through a wall.
"""

from libc.math cimport fabs

from segfast._core.machine cimport least, most
from segfast._exact.shapes cimport Point, is_origin, tidy
from segfast._exact.vectors cimport dot, from_to, largest, moved_by, scaled
from segfast._move.body cimport (
    BLOCKED, CLEAR, OVERLAPPING, RUNG_BITS, TOUCHING, Body, ContactPoint, can_be_flush,
    face_each_other, height_of, is_near, skin_at,
)
from segfast._move.recovery cimport push_out

cdef enum:
    GRAZES = 8      # walls that the shortened leg may meet in turn, before the body stays put
    STALLS = 32     # legs in a row that may get nowhere
    LEGS = 1000000  # each meets a new wall, so no level needs as many
    NOWHERE = 16    # skins; a leg no longer than this is only stopping short of a wall and lifting
    AT_REST = STALLS * NOWHERE  # and so is a whole move no longer than this


cdef int advance(Body *b, Point target, double *share) except -1 nogil:
    """Go towards a target, and give the share of the way that it got. True if a wall stopped it.

    A body that turns out to overlap a wall stays where it is, with `overlaps` set.
    """
    cdef ContactPoint contact
    cdef Point flush, leg
    cdef double t
    cdef int attempt, found
    share[0] = 1.0
    for attempt in range(GRAZES):
        found = b.collider.cast(b, target, &contact)
        b.checks_start, b.overlaps = False, found == OVERLAPPING
        if b.overlaps:
            return False
        if found == CLEAR:
            b.position = target
            return attempt > 0
        b.contact, b.skin = contact, skin_at(b, contact.point)
        b.is_flush = can_be_flush(b, &flush) and b.collider.is_clear(b, flush)
        if b.is_flush:
            b.position, share[0] = flush, share[0] * contact.t
            return True
        leg = from_to(b.position, target)
        t = contact.t - b.skin / fabs(dot(leg, contact.normal))  # a skin short of the wall
        if not t > 0:
            break
        target, share[0] = moved_by(b.position, t, leg), share[0] * t
    share[0] = 0.0
    return True


cdef int has_overshot(Body *b, Point motion, Point going) except -1 nogil:
    """Whether a leg that met no wall has gone past the place where the body should rest.

                motion |
                       v     o . . . . > o       a short leg, a skin above the first wall
                ``--..__     |     __..--``
                        ``--.v.--``              the lowest point of a nearly flat wedge

    The leg clears the second wall, since that rises by less than the skin. In the next step the
    body would slide back in the same way, for ever.
    """
    cdef ContactPoint contact
    if dot(going, going) > <int>NOWHERE * b.skin * largest(motion):  # too long a leg for that
        return False
    return (b.collider.cast(b, moved_by(b.position, 1.0, motion), &contact) == BLOCKED
            and is_near(b, contact.wall, <int>TOUCHING * b.skin)
            and b.collider.turns_back(b, motion, going, contact.normal))


cdef bint was_at_rest(const Body *b, Point start, Point motion) noexcept nogil:
    """Whether a body that walls have stopped is no better off than where it started.

    In a nearly flat pit it may have gone far to the side, and yet have gained no ground.
    """
    cdef Point way = from_to(start, b.position)
    cdef double gain = dot(way, scaled(1 / largest(motion), motion))
    return largest(way) <= <int>AT_REST * b.skin or (
        b.collider.has_pits and most(height_of(b, start), gain) <= <int>TOUCHING * b.skin)


cdef int slide_legs(Body *b, Point motion, Point *going) except -1 nogil:
    """Slide a body that has a radius, and give what the walls leave of its motion.

    After each wall it follows what that wall leaves of the *given* motion. So it only ever gains
    ground in that direction, and cannot go to and fro.
    """
    cdef Point start = b.position, target = moved_by(start, 1.0, motion)
    cdef double time = 1.0, share, length
    cdef int leg, stalls = 0
    cdef Body before = b[0]
    going[0], b.attempts = motion, 0
    for leg in range(LEGS):
        if not advance(b, target, &share):
            if leg == 0 or not has_overshot(b, motion, going[0]):
                return 0
            b.position, going[0] = before.position, Point(0.0, 0.0, 0.0)
            break
        time *= 1 - share
        length = largest(from_to(before.position, b.position))
        stalls = stalls + 1 if length <= <int>NOWHERE * b.skin else 0
        b.collider.turn(b, &before if leg else NULL, motion, time, &target, going)
        if stalls == STALLS:  # three walls or more turn it in a circle, and no two make a wedge
            going[0] = Point(0.0, 0.0, 0.0)
        if is_origin(3, going[0]):
            break
        before = b[0]
    if was_at_rest(b, start, motion):
        b.position = start  # it must not jitter even in the last bit
    return 0


cdef int bounce_legs(Body *b, Point goal, Point *going, int max_bounces) except -1 nogil:
    """Each wall mirrors the goal, so stopping a skin short of a wall does not shorten the path.

    At the wall after the last bounce the body stops, already turned for its next step.
    """
    cdef double share, depth, spare
    cdef ContactPoint last
    cdef Point normal, spent
    cdef int leg
    for leg in range(max_bounces + 1):
        last = b.contact
        if not advance(b, goal, &share):
            break
        normal = b.contact.normal
        going[0] = moved_by(going[0], -2 * least(dot(going[0], normal), 0.0), normal)
        if leg and b.radius > 0 and face_each_other(last.normal, normal):
            # A body that all but touches both walls of a corridor cannot bounce, and so slides.
            # If `push_out` has rounded its radius down to fit, a gap of up to one such rounding is
            # left on each side. The factor 4 allows for both gaps twice over.
            spare = b.radius * 4 / (1 << (52 - RUNG_BITS)) + <int>TOUCHING * b.skin
            if is_near(b, last.wall, spare):
                return slide_legs(b, from_to(b.position, goal), &spent)
        depth = -height_of(b, goal)
        goal = moved_by(goal, most(2 * depth, depth + (0.0 if b.is_flush else skin_at(b, goal))),
                        normal)
    return 0


cdef int slide(Body *b, Point motion, Move *move) except -1 nogil:
    cdef Point going
    slide_legs(b, motion, &going)
    if b.overlaps and push_out(b, motion):
        slide_legs(b, motion, &going)
    move[0] = Move(tidy(b.position), tidy(going), b.contact.wall, b.contact.normal)
    return 0


cdef int bounce(Body *b, Point motion, int max_bounces, Move *move) except -1 nogil:
    cdef Point going = motion, goal = moved_by(b.position, 1.0, motion)
    bounce_legs(b, goal, &going, max_bounces)
    if b.overlaps and push_out(b, motion):
        if b.radius:  # a point has moved by only a hair, and keeps its goal
            goal = moved_by(b.position, 1.0, motion)
        bounce_legs(b, goal, &going, max_bounces)
    move[0] = Move(tidy(b.position), tidy(going), b.contact.wall, b.contact.normal)
    return 0

"""Depenetration: freeing a body that starts over a wall. Its core crosses none.

A body is pushed to a place that has room for it, if one is near. Otherwise it goes to the middle of
its gap, and moves for this step with a smaller radius that fits there. A call remembers nothing, so
two facts have to keep such a body from creeping or going to and fro:

- The search for room depends only on where it starts, and moves nothing when it fails. So it fails
  again in the next call.
- The smaller radius is rounded down to one of a fixed set of values, the rungs. A move ends that
  far from every wall, so the next call finds the same rung or a higher one. It pushes only to gain
  a higher one.

A push to the middle gains as much clearance as it covers ground, or in space half as much. So with
the one push to a place with room, they come to at most 4 radii, or in space 5.
"""

from libc.stdint cimport uint64_t

from segfast._core.machine cimport bits_of, double_of, most
from segfast._exact.predicates.feet cimport triangle_is_within
from segfast._exact.questions cimport LESS
from segfast._exact.shapes cimport Point, Triangle, same
from segfast._exact.vectors cimport dot, from_to, largest, moved_by, power_below
from segfast._move.body cimport (
    NO_CONTACT, RUNG_BITS, VEER, Body, ContactPoint, can_be_flush, height_of, place_body, skin_at,
    wall_under,
)

cdef extern from *:
    # A rung is a double whose low RUNG_BITS are these, from the golden ratio. No level is drawn in
    # such numbers, so a corridor has some slack over the rung below its half-width.
    const uint64_t RUNG_TAIL "0x9E3779B97ULL"

cdef enum:
    PUSHES = 32        # in one search for room; a corner takes two, and a wedge a few more
    HALVINGS = 10      # which find the end of a gap to a thousandth of the push
    FARTHEST_PUSH = 3  # radii, which clears the tip of a wedge of 39 degrees
    MIDDLE_BITS = 24   # of a push to the middle: finer than a rung, in a gap of 1/128 of the body


cdef int push(Body *b, Point target) except -1 nogil:
    """Take the core to a target, or half way to a wall that is before it."""
    cdef double t
    if b.collider.cast_core(b, target, &t):
        target = moved_by(b.position, 0.5 * t, from_to(b.position, target))
        if b.collider.cast_core(b, target, NULL):
            return 0
    b.position, b.skin = target, skin_at(b, target)
    return 0


cdef int push_until_clear(Body *b, Point target) except -1 nogil:
    """Walls may end, and so leave room before the target. Bisection finds where it begins."""
    cdef Point blocked = b.position, middle
    cdef int _
    for _ in range(HALVINGS if wall_under(b, target, NULL) == NO_CONTACT else 0):
        middle = moved_by(blocked, 0.5, from_to(blocked, target))
        if wall_under(b, middle, NULL) == NO_CONTACT:
            target = middle
        else:
            blocked = middle
    return push(b, target)


cdef inline int push_from_wall(Body *b, const Body *before, double farthest) except -1 nogil:
    """Push it out of its contact. `before` has the wall that it was last pushed from, if any."""
    cdef double depth = b.radius - b.contact.distance + b.skin
    cdef double other_depth = most(b.skin - height_of(before, b.position), 0.0)
    cdef Point normal = b.contact.normal, target
    if not dot(before.contact.normal, normal) < 0:  # this push does not undo the last
        if can_be_flush(b, &target) and not same(3, target, b.position):  # or else that was rounded
            return push(b, target)
        return push(b, moved_by(b.position, depth, normal))
    b.attempts += 1
    if b.collider.leave_wedge(b, before, depth, other_depth, farthest, &target):
        return push_until_clear(b, target)
    return push(b, moved_by(b.position, 0.5 * (depth - other_depth), normal))  # to the middle


cdef int push_to_room(Body *b) except -1 nogil:
    """Push a body from each wall under it in turn. If that finds no room nearby, it stays.

    Each push follows from the last two places and the skin. So once those repeat, the search can
    only go round again. Brent's method finds that, by noting them after 1, 2, 4, ... pushes.
    """
    cdef Body trial = b[0], before, noted = b[0]
    cdef Point noted_before = b.position
    cdef Triangle start = Triangle(b.position, b.position, b.position)  # for an exact distance
    cdef ContactPoint contact
    cdef int count
    place_body(&trial, b.position)
    # Each push adds a skin, which matters to a radius that is not much larger than that.
    cdef double farthest = FARTHEST_PUSH * b.radius + 4 * trial.skin
    for count in range(1, PUSHES + 1):
        if wall_under(&trial, trial.position, &contact) == NO_CONTACT:
            b[0] = trial
            return True
        if contact.distance == 0:  # it has underflowed, and gives no direction
            break
        before, trial.contact = trial, contact
        push_from_wall(&trial, &before,
                       most(largest(from_to(b.position, trial.position)), b.radius))
        if same(3, trial.position, before.position) and contact.distance < trial.skin:
            b.collider.step_round(&trial, contact.normal, trial.skin)  # another wall is in the way
        if not triangle_is_within(trial.position, &start, farthest):
            break
        if (count > 1 and same(3, trial.position, noted.position) and trial.skin == noted.skin
                and same(3, before.position, noted_before)):
            break
        if count & (count - 1) == 0:
            noted, noted_before = trial, before.position
    return False


cdef double radius_that_fits(const Body *b, Point center) except -1 nogil:
    """The highest rung that no wall is nearer than, or the body's own radius if that fits."""
    cdef ContactPoint contact
    if wall_under(b, center, &contact) == NO_CONTACT:
        return b.radius
    # Positive doubles are in the order of their bits. This rounds the distance down.
    cdef uint64_t bits = bits_of(contact.distance)
    bits -= b.collider.compare_distance(b, center, contact.wall, contact.distance) == LESS
    if bits >= RUNG_TAIL:
        bits = ((bits - RUNG_TAIL) >> RUNG_BITS << RUNG_BITS) + RUNG_TAIL
    return double_of(bits)


cdef int push_to_middle(Body *b) except -1 nogil:
    """Back away from the contact until another wall is as near. True if that gains a rung.

    This is the retraction onto the medial axis. The push is found by bisection, a binary digit at
    a time, so that round numbers give a round answer.
    """
    cdef double length = 0.0, digit = power_below(b.radius), wanted, limit
    cdef Point middle, heading
    cdef int _
    b.collider.back_away(b, &heading)
    cdef bint is_slanted = not same(3, heading, b.contact.normal)  # so it might pass a wall
    for _ in range(MIDDLE_BITS):
        middle = moved_by(b.position, length + digit, heading)
        wanted = b.contact.distance + (length + digit)
        limit = most(wanted - VEER * b.skin, 0.0)
        if (wanted <= b.radius and b.collider.nearest(b, middle, limit, NULL) == NO_CONTACT
                and not (is_slanted and b.collider.cast_core(b, middle, NULL))):
            length += digit
        digit *= 0.5
    middle = moved_by(b.position, length, heading)
    # Rounding can take a push just past the middle. Shorter ones than a skin would zigzag on that.
    if (length < b.skin or b.collider.cast_core(b, middle, NULL)
            or radius_that_fits(b, middle) <= radius_that_fits(b, b.position)):
        return False
    b.position = middle
    return True


cdef int push_out(Body *b, Point motion) except -1 nogil:
    cdef ContactPoint contact
    cdef int _
    for _ in range(PUSHES):
        if wall_under(b, b.position, &contact) == NO_CONTACT:
            return True
        if contact.distance == 0:
            b.collider.step_off(b, contact.wall, motion)
            continue
        if push_to_room(b):
            return True
        place_body(b, b.position)  # as the next call will find it
        b.contact = contact
        if not push_to_middle(b):
            break
    b.radius = radius_that_fits(b, b.position)
    return b.radius > 0

# Freeing a body that starts over a wall, or a point that starts on one. Its centre crosses none.
#
# A circle is pushed to a place that has room for it, if one is near. Otherwise it goes to the
# middle of its gap, and moves for this step as a smaller circle that fits there. A call remembers
# nothing, so two facts have to keep such a circle from creeping or going to and fro:
#
# - The search for room depends only on where it starts, and moves nothing when it fails. So it
#   fails again in the next call.
# - The smaller radius is a rung of a fixed ladder. A move ends that far from every wall, so the
#   next call finds the same rung or a higher one, and it pushes only to gain a higher one.
#
# A push to the middle gains as much clearance as it covers ground, so together those pushes are
# shorter than the radius. With the one push to a place with room, that makes at most 4 radii.

from libc.stdint cimport uint64_t

cdef extern from *:
    # An angle that rounding cannot undo: over one skin, it leads 16 ulps or more to the side.
    const double VEER "0.00390625"  # 2**-8
    # A rung is a double whose low RUNG_BITS are these, from the golden ratio. No level is drawn in
    # such numbers, so a corridor has some slack over the rung below its half-width.
    const uint64_t RUNG_TAIL "0x9E3779B97ULL"

cdef enum:
    PUSHES = 32         # in one search for room; a corner takes two, and a wedge a few more
    TURNS = 32          # walls of one joint that a step may have to turn past
    HALVINGS = 10       # which find the end of a gap to a thousandth of the push
    FARTHEST_PUSH = 3   # radii, which clears the tip of a wedge of 39 degrees
    LONGEST_WEDGE = 128  # radii; walls that part more slowly than this count as parallel
    RUNG_BITS = 36      # of a double's 52, so that rungs are at most 2**-16 of their size apart
    MIDDLE_BITS = 24    # of a push to the middle: finer than a rung, in a gap of 1/128 of the body


cdef double room_beside(const Flanks *f, int side, Point heading) noexcept nogil:
    """The angle to a flank, up to one that rounding cannot cross."""
    if f.wall[side] == NO_WALL:
        return VEER
    cdef Point spoke = unit_along(start_of(&f.spoke[side]), end_of(&f.spoke[side]))
    return least(fabs(cross(heading, spoke)), VEER) if dot(heading, spoke) > 0 else VEER


cdef int step_round(Body *b, Point heading, double step) except -1 nogil:
    """Take a short step along a heading, or along the first free one that it can turn to.

    Turning a level rounds its joints apart, so a wall may pass a hair from the centre and block
    half of all headings. The heading turns just past the nearer end of that wall, and then on in
    the same sense past any other.
    """
    cdef Point target, first, last
    cdef const Wall *w
    cdef int _, wall, sense = 0
    for _ in range(TURNS):
        target = moved_by(b.position, step, heading)
        wall = wall_before(b, target, True)
        if wall == NO_WALL:
            b.position = target
            break
        w = wall_of(b, wall)
        first, last = unit_along(b.position, start_of(w)), unit_along(b.position, end_of(w))
        if side_of(start_of(w), end_of(w), b.position) < 0:
            first, last = last, first  # so that they are in counter-clockwise order
        if sense == 0:
            sense = 1 if dot(heading, last) > dot(heading, first) else -1
        heading = last if sense > 0 else first
        heading = moved_by(heading, sense * VEER, left_of(heading))
    return 0


cdef int step_off(Body *b, const Wall *w, Point motion) except -1 nogil:
    """Move a centre that is on a wall a hair to the side that it is heading for, or else left."""
    cdef Point zero = Point(0.0, 0.0, 0.0), way = motion
    cdef Flanks f
    if is_origin(2, way):
        way = (Point(0.0, 1.0, 0.0) if same(2, start_of(w), end_of(w))
               else left_of(unit_along(start_of(w), end_of(w))))
    find_flanks(&b.sweep, b.position, wall_between(zero, way), &f)
    if (f.wall[LEFT] != NO_WALL and f.wall[RIGHT] != NO_WALL  # doubled walls may disagree on left
            and turn_from(f.way, f.spoke[LEFT]) == turn_from(f.way, f.spoke[RIGHT])):
        f.wall[LEFT if f.wall[LEFT] > f.wall[RIGHT] else RIGHT] = NO_WALL
    cdef Point heading = unit_along(zero, way)
    cdef double veer = 0.5 * (room_beside(&f, LEFT, heading) - room_beside(&f, RIGHT, heading))
    # At the origin, a skin has too few bits to hold a direction.
    cdef double step = most(b.skin, least(SKIN * largest(motion), 2.0 ** -1022))
    return step_round(b, moved_by(heading, veer, left_of(heading)), step)


cdef int shove(Body *b, Point target) except -1 nogil:
    """Take the centre to a target, or half way to a wall that is before it."""
    cdef int wall = wall_before(b, target, False)
    cdef rough.Hit hit
    if wall != NO_WALL:
        round_through(b.position, target, wall_of(b, wall), &hit)
        target = moved_by(b.position, 0.5 * hit.t, from_to(b.position, target))
    if wall == NO_WALL or wall_before(b, target, False) == NO_WALL:
        b.position, b.skin = target, skin_at(b, target)
    return 0


cdef inline int touch_nearest(Body *b, int wall, const rough.Closest *foot) except -1 nogil:
    cdef const Wall *w = wall_of(b, wall)
    cdef int side = side_of(start_of(w), end_of(w), b.position) if 0 < foot.t < 1 else 0
    b.wall, b.contact = wall, foot.point
    if side:  # the rounded foot may be too near to give a direction
        b.normal = tidy(scaled(side, left_of(unit_along(start_of(w), end_of(w)))))
    else:
        b.normal = unit_along(foot.point, b.position)
    return 0


cdef int wall_under(const Body *b, Point center) except -2 nogil:
    """The nearest wall, if the body would overlap it there."""
    cdef double radius = radius_of(b)
    cdef int wall = nearest_wall(b.sweep.scene, NearestQuestion(center, radius, b.sweep.mask),
                                 b.sweep.band.watch)
    if wall == NO_WALL or radius == 0 or is_nearer(center, wall_of(b, wall), radius):
        return wall
    return NO_WALL


cdef int shove_until_clear(Body *b, Point target) except -1 nogil:
    """Walls may end, and so leave room before the target."""
    cdef Point blocked = b.position, middle
    cdef int _
    for _ in range(HALVINGS if wall_under(b, target) == NO_WALL else 0):
        middle = moved_by(blocked, 0.5, from_to(blocked, target))
        if wall_under(b, middle) == NO_WALL:
            target = middle
        else:
            blocked = middle
    return shove(b, target)


cdef inline int push_from_wall(
    Body *b, double distance, const Body *before, double farthest
) except -1 nogil:
    """`before` has the wall that it was last pushed from, if any."""
    cdef double depth = radius_of(b) - distance + b.skin, slope = cross(before.normal, b.normal)
    cdef double other_depth = most(b.skin - height_of(before, b.position), 0.0)
    cdef Point flush, out
    cdef int side
    if not dot(before.normal, b.normal) < 0:
        return shove(b, flush if can_be_flush(b, &flush) else moved_by(b.position, depth, b.normal))
    if depth + other_depth < fabs(slope) * LONGEST_WEDGE * radius_of(b):  # out of a wedge
        out = moved_by(scaled(depth / slope, left_of(before.normal)), -other_depth / slope,
                       left_of(b.normal))
        return shove_until_clear(b, moved_by(b.position, least(farthest / largest(out), 1.0), out))
    for side in range(2):  # out of a doorway
        out = moved_by(b.position, radius_of(b) * (1 if side != (slope > 0) else -1),
                       left_of(before.normal))
        if wall_under(b, out) == NO_WALL and wall_before(b, out, False) == NO_WALL:
            return shove_until_clear(b, out)
    return shove(b, moved_by(b.position, 0.5 * (depth - other_depth), b.normal))  # to the middle


cdef int push_to_room(Body *b) except -1 nogil:
    """Push a circle from each wall under it in turn. If that finds no room nearby, it stays."""
    cdef Body trial = b[0], before
    cdef Wall start = wall_between(b.position, b.position)
    cdef rough.Closest foot
    cdef int _, wall
    place_body(&trial, b.position)
    # Each push adds a skin, which matters to a radius that is not much larger than that.
    cdef double farthest = FARTHEST_PUSH * radius_of(b) + 4 * trial.skin
    for _ in range(PUSHES):
        wall = wall_under(&trial, trial.position)
        if wall == NO_WALL:
            b[0] = trial
            return True
        round_foot(trial.position, wall_of(b, wall), &foot)
        if foot.distance == 0:  # it has underflowed, and gives no direction
            break
        before = trial
        touch_nearest(&trial, wall, &foot)
        push_from_wall(&trial, foot.distance, &before,
                       most(largest(from_to(b.position, trial.position)), radius_of(b)))
        if same(2, trial.position, before.position) and foot.distance < trial.skin:
            step_round(&trial, trial.normal, trial.skin)  # another wall is as near as this one
        if not is_within(trial.position, &start, farthest):
            break
    return False


cdef double radius_that_fits(const Body *b, Point center) except -1 nogil:
    """The highest rung that no wall is nearer than, or the body's own radius if that fits."""
    cdef int wall = wall_under(b, center)
    cdef rough.Closest foot
    if wall == NO_WALL:
        return radius_of(b)
    round_foot(center, wall_of(b, wall), &foot)
    # Positive doubles are in the order of their bits. This rounds the distance down.
    cdef uint64_t bits = bits_of(foot.distance) - is_nearer(center, wall_of(b, wall), foot.distance)
    if bits >= RUNG_TAIL:
        bits = ((bits - RUNG_TAIL) >> RUNG_BITS << RUNG_BITS) + RUNG_TAIL
    return double_of(bits)


cdef int push_to_middle(Body *b, double distance) except -1 nogil:
    """Back away from the nearest wall until another is as near. True if that gains a rung.

    This is the retraction onto the medial axis. The push is found by bisection, a binary digit at
    a time, so that round numbers give a round answer.
    """
    cdef double push = 0.0, digit = power_below(radius_of(b)), wanted
    cdef NearestQuestion q
    cdef int _
    for _ in range(MIDDLE_BITS):
        wanted = distance + (push + digit)
        q = NearestQuestion(moved_by(b.position, push + digit, b.normal),
                            most(wanted - VEER * b.skin, 0.0), b.sweep.mask)
        if wanted <= radius_of(b) and nearest_wall(b.sweep.scene, q, b.sweep.band.watch) == NO_WALL:
            push += digit
        digit *= 0.5
    cdef Point middle = moved_by(b.position, push, b.normal)
    # Rounding can take a push just past the middle. Shorter ones than a skin would zigzag on that.
    if (push < b.skin or wall_before(b, middle, False) != NO_WALL
            or radius_that_fits(b, middle) <= radius_that_fits(b, b.position)):
        return False
    b.position = middle
    return True


cdef int push_out(Body *b, Point motion) except -1 nogil:
    """True if the body can now move. Without room, a circle shrinks to one that fits."""
    cdef rough.Closest foot
    cdef int _, wall
    for _ in range(PUSHES):
        wall = wall_under(b, b.position)
        if wall == NO_WALL:
            return True
        round_foot(b.position, wall_of(b, wall), &foot)
        if foot.distance == 0:
            step_off(b, wall_of(b, wall), motion)
            continue
        if push_to_room(b):
            return True
        place_body(b, b.position)  # as the next call will find it
        touch_nearest(b, wall, &foot)
        if not push_to_middle(b, foot.distance):
            break
    b.sweep.band.radius = radius_that_fits(b, b.position)
    return radius_of(b) > 0

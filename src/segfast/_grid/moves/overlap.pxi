# Freeing a body that starts over a wall, or a point that starts on one. Its centre crosses none.

cdef enum:
    PUSHES = 32
    HALVINGS = 10
    FARTHEST_PUSH = 128  # radii, which is enough for the tip of a wedge of one degree


cdef double room_beside(const Flanks *f, int side, Point heading) noexcept nogil:
    """The angle to a flank, up to one that rounding cannot cross."""
    if f.wall[side] == NO_WALL:
        return 2.0 ** -8
    cdef Point spoke = unit_along(start_of(&f.spoke[side]), end_of(&f.spoke[side]))
    return least(fabs(cross(heading, spoke)), 2.0 ** -8) if dot(heading, spoke) > 0 else 2.0 ** -8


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
    cdef Point target = moved_by(b.position, step, moved_by(heading, veer, left_of(heading)))
    if wall_before(b, target, True) == NO_WALL:
        b.position = target
    return 0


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
    if depth + other_depth < fabs(slope) * FARTHEST_PUSH * radius_of(b):  # out of a wedge
        out = moved_by(scaled(depth / slope, left_of(before.normal)), -other_depth / slope,
                       left_of(b.normal))
        return shove_until_clear(b, moved_by(b.position, least(farthest / largest(out), 1.0), out))
    for side in range(2):  # out of a doorway
        out = moved_by(b.position, radius_of(b) * (1 if side != (slope > 0) else -1),
                       left_of(before.normal))
        if wall_under(b, out) == NO_WALL and wall_before(b, out, False) == NO_WALL:
            return shove_until_clear(b, out)
    return shove(b, moved_by(b.position, 0.5 * (depth - other_depth), b.normal))  # to the middle


cdef int push_out(Body *b, Point motion) except -1 nogil:
    """True if the body can now move. Without room, a circle shrinks to the largest that fits."""
    cdef Point start = b.position, roomiest = start
    cdef Body before
    cdef double radius = radius_of(b), room = 0.0, pushed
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
        pushed = largest(from_to(start, b.position))
        if pushed <= radius and (room == 0 or foot.distance > room + 8 * b.skin):
            roomiest, room = b.position, foot.distance
        before = b[0]
        touch_nearest(b, wall, &foot)
        push_from_wall(b, foot.distance, &before, most(pushed, radius))
    b.position, b.sweep.band.radius = roomiest, most(room - 4 * b.skin, 0.5 * room)
    return radius_of(b) > 0

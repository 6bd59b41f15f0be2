# Freeing a body that starts over a wall, or a point that starts on one. Its centre crosses none.

cdef enum:
    PUSHES = 32
    FARTHEST_PUSH = 128  # radii, which is enough for the tip of a wedge of one degree


cdef int step_off(Body *b, const Wall *w, Point motion) except -1 nogil:
    """Move a centre that is on a wall a hair to the side that it is heading for, or else left."""
    cdef Point zero = Point(0.0, 0.0, 0.0), aside = Point(0.0, 1.0, 0.0)
    cdef Point heading = zero if is_origin(2, motion) else unit_along(zero, motion)
    cdef Wall arrow = wall_between(zero, motion)
    cdef Bearing wall = Bearing(STRAIGHT, w[0], w[0]), way = Bearing(STRAIGHT, arrow, arrow)
    if not same(2, start_of(w), end_of(w)):
        aside = left_of(unit_along(start_of(w), end_of(w)))
    if bearing_turn(zero, &wall, &way) < 0:
        aside = scaled(-1.0, aside)
    if fabs(dot(heading, aside)) < 2.0 ** -9:  # or rounding would choose the side
        heading = moved_by(heading, 2.0 ** -9, aside)
    cdef Point target = moved_by(b.position, b.skin, heading)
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


cdef inline int push_from_wall(Body *b, double distance, const Body *before) except -1 nogil:
    """`before` has the wall that it was last pushed from, if any."""
    cdef double depth = radius_of(b) - distance + b.skin, slope = cross(before.normal, b.normal)
    cdef double other_depth = most(b.skin - height_of(before, b.position), 0.0)
    cdef Point flush, out
    if not dot(before.normal, b.normal) < 0:
        return shove(b, flush if can_be_flush(b, &flush) else moved_by(b.position, depth, b.normal))
    if depth + other_depth < fabs(slope) * FARTHEST_PUSH * radius_of(b):  # out of a wedge
        out = moved_by(b.position, depth / slope, left_of(before.normal))
        return shove(b, moved_by(out, -other_depth / slope, left_of(b.normal)))
    return shove(b, moved_by(b.position, 0.5 * (depth - other_depth), b.normal))  # to the middle


cdef int push_out(Body *b, Point motion) except -1 nogil:
    """True if the body can now move. Without room, a circle shrinks to the largest that fits."""
    cdef Point start = b.position, roomiest = start
    cdef Body before
    cdef double radius = radius_of(b), room = 0.0
    cdef rough.Closest foot
    cdef int _, wall
    for _ in range(PUSHES):
        wall = nearest_wall(b.sweep.scene, NearestQuestion(b.position, radius, b.sweep.mask),
                            b.sweep.band.watch)
        if wall == NO_WALL or (radius > 0 and not is_nearer(b.position, wall_of(b, wall), radius)):
            return True
        round_foot(b.position, wall_of(b, wall), &foot)
        if foot.distance == 0:
            step_off(b, wall_of(b, wall), motion)
            continue
        if (largest(from_to(start, b.position)) <= radius
                and (room == 0 or foot.distance > room + 8 * b.skin)):
            roomiest, room = b.position, foot.distance
        before = b[0]
        touch_nearest(b, wall, &foot)
        push_from_wall(b, foot.distance, &before)
    b.position, b.sweep.band.radius = roomiest, most(room - 4 * b.skin, 0.5 * room)
    return radius_of(b) > 0

# A ball or a capsule where triangles meet or face each other: the second half of its Collider.
#
# In space a body may be held by one plane, by the crease of two, or in the corner of three or more.
# Each case is the same question of planes.pxd, so none is told from the others.

from libc.math cimport fabs, fmod, trunc

from segfast._exact.bodies cimport NORMAL, BodyCast, Pairing, Touch, corner_of, point_among
from segfast._exact.predicates.bodies cimport round_touch
from segfast._exact.shapes cimport Point, Triangle, is_origin, same
from segfast._exact.vectors cimport cross, dot, from_to, largest, moved_by, power_below, scaled
from segfast._move.body cimport (
    NO_CONTACT, TOUCHING, VEER, Body, ContactPoint, face_each_other, is_near, skin_at, wall_under,
)
from segfast._move.planes cimport (
    NOISE, PLANES, Planes, add_plane, crease_of, drop_plane, nearest_above, unit_of,
)
from segfast._move.recovery cimport push_out
from segfast._query.solids.scene cimport Solids
from segfast._query.solids.standing cimport Filter, nearest_obstacle
from segfast._query.solids.sweep cimport Obstacle
from segfast._tree.nodes cimport triangle_of

cdef enum:
    LIFTS = 3            # tries at keeping clear of the planes, each by a sixteenth of the last
    RISES = 8            # triangles that a capsule's core may be drawn out of in turn
    LONGEST_WEDGE = 128  # radii; walls that diverge more slowly than this count as parallel

cdef struct Space:  # what a Body's `scene` points to
    const Solids *solids
    Point axis     # `step_off` may make it zero for the rest of the move
    Planes held    # that the body has slid into, and may still touch
    Planes pushed  # that it has been pushed out of


cdef inline Space *space_of(const Body *b) noexcept nogil:
    return <Space *>b.scene


cdef inline Triangle triangle_at(const Body *b, int wall) noexcept nogil:
    return triangle_of(&space_of(b).solids.bvh.mesh, wall)


cdef inline BodyCast standing_at(const Body *b, Point center, double radius) noexcept nogil:
    return BodyCast(center, Point(0.0, 0.0, 0.0), radius, space_of(b).axis, False)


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


cdef bint solve(const Planes *p, const double *heights, Point wanted, Point *x) noexcept nogil:
    return nearest_above(p, heights, wanted, x)


cdef Point left_by(const Planes *p, Point motion) noexcept nogil:
    """What the planes leave of a motion: its projection onto their cone."""
    cdef double[PLANES] level = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
    cdef Point going
    return going if solve(p, level, motion, &going) else Point(0.0, 0.0, 0.0)


cdef bint lift(
    const Body *b, const Planes *p, double spare, double farthest, Point *center
) noexcept nogil:
    """Move a centre by the least that has the body flush with each plane, or `spare` clear of it."""
    cdef double[PLANES] depths
    cdef Point rise
    cdef int k
    for k in range(p.count):
        depths[k] = ((0.0 if p.are_flush[k] else spare)
                     - (dot(from_to(p.points[k], center[0]), p.normals[k]) - b.radius))
    if not (solve(p, depths, Point(0.0, 0.0, 0.0), &rise) and largest(rise) <= farthest):
        return False
    center[0] = moved_by(center[0], 1.0, rise)
    return True


cdef inline double common_factor(double x, double y) noexcept nogil:
    """Euclid's algorithm. A remainder is exact, and so the same on every platform."""
    while y > 0:
        x, y = y, fmod(x, y)
    return x


cdef Point step_in_plane(const Body *b, Point step, bint only_level) noexcept nogil:
    """Shorten a step along the last contact's face, so that in round numbers it is exactly parallel.

    It is a sum of vectors of the plane, each times a number of few bits. An axis that lies in the
    plane needs no such care, and with `only_level` the step is along those alone.
    """
    cdef Triangle t = triangle_at(b, b.contact.wall)
    cdef Point n = cross(from_to(t.a, t.b), from_to(t.a, t.c))
    cdef double unit = common_factor(common_factor(fabs(n.x), fabs(n.y)), fabs(n.z)), length
    cdef double grain = power_below(16 * skin_at(b, step))
    cdef int k, steepest = 0 if fabs(n.x) == largest(n) else 1 if fabs(n.y) == largest(n) else 2
    if not (unit * 65536 > largest(n) and largest(cross(n, b.contact.normal)) < NOISE * largest(n)):
        return step
    n = Point(n.x / unit, n.y / unit, n.z / unit)
    n = scaled(1 / power_below(largest(n)), n)
    (&step.x)[steepest] = 0.0
    for k in range(3):
        if k != steepest and (&n.x)[k]:
            length = 0.0 if only_level else trunc((&step.x)[k] / (&n.x)[steepest] / grain) * grain
            (&step.x)[k] = length * (&n.x)[steepest]
            (&step.x)[steepest] -= length * (&n.x)[k]
    return step


cdef int line_up(Body *b, Planes *held, int old) except -1 nogil:
    """Put a body in the middle of a doorway that it only just fits, and make its planes parallel.

    A skin from each rim, it would be wedged between their tangents.
    """
    cdef int new = held.count - 1
    cdef Point gap = from_to(held.points[new], held.points[old]), across, middle
    if held.are_faces[new] and held.are_faces[old]:
        return False
    if held.are_faces[new] or held.are_faces[old]:
        across = held.normals[new] if held.are_faces[new] else scaled(-1.0, held.normals[old])
    else:
        across = crease_of(held.normals[new], held.normals[old])
        across = unit_of(moved_by(gap, -dot(gap, unit_of(across)), unit_of(across)))
    middle = from_to(b.position, moved_by(held.points[new], 0.5, gap))
    middle = moved_by(b.position, dot(middle, across), across)
    if not (dot(gap, across) >= 2 * b.radius and b.collider.is_clear(b, middle)):
        return False
    b.position, held.normals[new], held.normals[old] = middle, across, scaled(-1.0, across)
    held.are_faces[new] = held.are_faces[old] = True
    return True


cdef int turn_along(
    Body *b, const Body *_before, Point motion, double time, Point *target, Point *going
) except -1 nogil:
    cdef Planes *held = &space_of(b).held
    cdef Point step
    cdef int k
    for k in range(held.count - 1, -1, -1):
        if (same(3, held.normals[k], b.contact.normal)
                or not is_near(b, held.walls[k], <int>TOUCHING * b.skin)):
            drop_plane(held, k)
    add_plane(held, &b.contact, b.is_flush)
    for k in range(held.count - 1):
        if face_each_other(held.normals[k], b.contact.normal) and line_up(b, held, k):
            break
    going[0] = left_by(held, motion)
    if held.count > 1 and largest(going[0]) <= b.skin:  # rounding has tilted a level crease
        going[0] = Point(0.0, 0.0, 0.0)
    target[0] = moved_by(b.position, time, going[0])
    cdef double skin = skin_at(b, target[0])
    for k in range(LIFTS):
        if lift(b, held, skin / (1 << 4 * k), 4 * skin / VEER, target):
            return 0
    step = step_in_plane(b, scaled(time, going[0]), b.attempts % 4 == 3)  # with no room to spare
    target[0] = target[0] if is_origin(3, step) else moved_by(b.position, 1.0, step)
    b.attempts += 1
    return 0


cdef bint turns_back(const Body *b, Point motion, Point going, Point normal) noexcept nogil:
    cdef Planes planes = space_of(b).held
    cdef ContactPoint contact = b.contact
    contact.wall, contact.normal = NO_CONTACT, normal
    add_plane(&planes, &contact, False)
    going = scaled(1 / largest(going), going)
    return dot(left_by(&planes, motion), going) <= 0.5 * dot(motion, going)


cdef int leave_wedge(
    const Body *b, const Body *before, double _depth, double _other_depth, double farthest,
    Point *target,
) except -1 nogil:
    """Aim for where all the tangents so far leave room. If there is no such place, try a radius
    each way along them, which gets out of a doorway or a window."""
    cdef Planes *pushed = &space_of(b).pushed
    cdef Point n = b.contact.normal, out
    cdef int _
    if b.attempts == 1:  # each search for room starts afresh
        pushed.count = 0
    add_plane(pushed, &before.contact, False)
    add_plane(pushed, &b.contact, False)
    target[0] = b.position
    if lift(b, pushed, b.skin, <int>LONGEST_WEDGE * b.radius, target):
        out = from_to(b.position, target[0])
        if largest(out) > farthest:
            target[0] = moved_by(b.position, farthest / largest(out), out)
        return True
    out = unit_of(Point(-n.y, n.x, 0.0) if fabs(n.z) < 0.75 else Point(n.z, 0.0, -n.x))
    for _ in range(4):
        target[0], out = moved_by(b.position, b.radius, out), cross(n, out)
        if (wall_under(b, target[0], NULL) == NO_CONTACT
                and not b.collider.cast_core(b, target[0], NULL)):
            return True
    return False


cdef int face_towards(const Body *b, int wall, Point *normal) except -1 nogil:
    """A triangle's unit normal on the side of the centre, or its front if the centre is on it.

    One without area gets a direction in which no level has a line.
    """
    cdef Triangle t = triangle_at(b, wall)
    cdef BodyCast center = standing_at(b, b.position, 0.0)
    cdef Touch touch
    center.axis = Point(0.0, 0.0, 0.0)
    round_touch(&center, &t, Pairing(0, 2, 1), False, 7u << NORMAL, &touch)
    normal[0] = point_among(&touch, NORMAL)
    if is_origin(3, normal[0]):
        normal[0] = Point(0.3015113445777636, 0.4264014327112209, 0.8528028654224417)
    return 0


cdef int away_from_all(const Body *b, double limit, Point *heading) except -1 nogil:
    """The shortest vector along which each triangle within a limit recedes by one. False if none."""
    cdef BodyCast body = standing_at(b, b.position, limit)
    cdef double[PLANES] rates
    cdef Planes near
    cdef Obstacle found
    cdef int k, wall
    near.count = 0
    for k in range(PLANES):
        wall = nearest_obstacle(space_of(b).solids, &body, Filter(b.mask, &near.walls[0], k),
                                b.watch, &found)
        if wall < 0:
            break
        near.walls[k], near.normals[k], rates[k] = wall, point_among(&found.touch, NORMAL), 1.0
        near.count += 1
        if is_origin(3, near.normals[k]):
            face_towards(b, wall, &near.normals[k])
    return solve(&near, rates, Point(0.0, 0.0, 0.0), heading)


cdef int back_away(const Body *b, Point *heading) except -1 nogil:
    """This goes on along the bisector of a corner, unless that is a sharp one."""
    if not (away_from_all(b, b.contact.distance + b.radius * 2.0 ** -20, heading)
            and dot(heading[0], heading[0]) <= 4):
        heading[0] = b.contact.normal
    return 0


cdef int step_round(Body *b, Point heading, double step) except -1 nogil:
    """Step away from all the triangles that are within a step, or else along the heading."""
    cdef Point away
    if (not (away_from_all(b, step, &away) and largest(away) * VEER <= 1)
            or b.collider.cast_core(b, moved_by(b.position, step, away), NULL)):
        away = heading
    if not b.collider.cast_core(b, moved_by(b.position, step, away), NULL):
        b.position = moved_by(b.position, step, away)
    return 0


cdef int draw_out(Body *b, int wall) except -1 nogil:
    """Move a capsule to its centre's side of each triangle that its core meets, until none does.

    False if that takes more than the core's length, or would take the centre through a triangle.
    """
    cdef Space *space = space_of(b)
    cdef Point axis = space.axis, start = b.position, normal, target
    cdef double depth
    cdef bint is_blocked
    cdef int _
    for _ in range(RISES):
        face_towards(b, wall, &normal)
        depth = fabs(dot(axis, normal)) - dot(from_to(triangle_at(b, wall).a, b.position), normal)
        target = moved_by(b.position, max(depth, 0.0) + skin_at(b, axis), normal)
        space.axis = Point(0.0, 0.0, 0.0)
        is_blocked = b.collider.cast_core(b, target, NULL)
        space.axis = axis
        if is_blocked or largest(from_to(start, target)) > 2 * largest(axis) + b.skin / VEER:
            break
        b.position, wall = target, b.collider.nearest(b, target, 0.0, NULL)
        if wall == NO_CONTACT:
            return True
    b.position = start
    return False


cdef int step_off(Body *b, int wall, Point motion) except -1 nogil:
    """A centre that is on a triangle leaves by its front, so that gravity keeps it on a floor.

    A capsule that cannot be drawn out is freed as the ball about its centre, and tries again from
    there. If that moves nothing, it stays a ball for this step.
    """
    cdef Space *space = space_of(b)
    cdef Point axis = space.axis, front
    cdef Body ball = b[0]
    if is_origin(3, axis):
        face_towards(b, wall, &front)
        return step_round(b, front, b.skin)
    if not draw_out(b, wall):
        space.axis = Point(0.0, 0.0, 0.0)
        push_out(&ball, motion)
        if not same(3, ball.position, b.position):
            b.position, space.axis = ball.position, axis
    return 0

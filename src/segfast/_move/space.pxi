# A ball or a capsule where triangles meet or face each other: the second half of its Collider.
#
# In space a body may be held by one plane, by the crease of two, or in the corner of three or more.
# Each case is the same question of planes.pxd, so none is told from the others.

from libc.math cimport fabs, fmod, sqrt, trunc

from segfast._exact.bodies cimport NORMAL, BodyCast, Pairing, Touch, corner_of, point_among
from segfast._exact.predicates.bodies cimport round_touch
from segfast._exact.shapes cimport Point, Triangle, is_origin, same
from segfast._exact.vectors cimport cross, dot, from_to, largest, moved_by, power_below, scaled
from segfast._move.body cimport (
    NO_CONTACT, TOUCHING, VEER, Body, ContactPoint, is_near, skin_at, wall_under,
)
from segfast._move.planes cimport PLANES, Planes, add_plane, drop_plane, nearest_above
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

    So the point is on that prism. Along an axis it is taken from the corner, to let it rest flush.
    """
    cdef Triangle t = triangle_at(b, wall)
    cdef Point n = point_among(&found.touch, NORMAL), point = moved_by(center, -distance, n)
    cdef Point corner = moved_by(corner_of(&t, found.pairing.corner), -found.pairing.end,
                                 space_of(b).axis)
    cdef int k
    for k in range(3 if (n.x == 0) + (n.y == 0) + (n.z == 0) == 2 else 0):
        (&point.x)[k] = (&(corner if (&n.x)[k] else point).x)[k]
    return ContactPoint(wall, point, n, found.pairing.sides == 2, 0.0, distance)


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
    if not unit * 65536 > largest(n):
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
    going[0] = left_by(held, motion)
    target[0] = moved_by(b.position, time, going[0])
    cdef double skin = skin_at(b, target[0])
    for k in range(LIFTS):
        if lift(b, held, skin / (1 << 4 * k), 4 * skin / VEER, target):
            return 0
    if b.contact.on_side:  # there is no room to spare
        step = step_in_plane(b, scaled(time, going[0]), b.squeezes % 4 == 3)
        target[0] = target[0] if is_origin(3, step) else moved_by(b.position, 1.0, step)
    b.squeezes += 1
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
    add_plane(pushed, &before.contact, False)
    add_plane(pushed, &b.contact, False)
    target[0] = b.position
    if lift(b, pushed, b.skin, <int>LONGEST_WEDGE * b.radius, target):
        out = from_to(b.position, target[0])
        if largest(out) > farthest:
            target[0] = moved_by(b.position, farthest / largest(out), out)
        return True
    out = Point(-n.y, n.x, 0.0) if fabs(n.z) < 0.75 else Point(n.z, 0.0, -n.x)
    out = scaled(1 / sqrt(dot(out, out)), out)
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


cdef int step_round(Body *b, Point heading, double step) except -1 nogil:
    """Step away from all the triangles that are within a step, or else along the heading."""
    cdef BodyCast body = standing_at(b, b.position, step)
    cdef double[PLANES] heights
    cdef Planes near
    cdef Obstacle found
    cdef Point away
    cdef int wall
    near.count = 0
    while near.count < PLANES:
        wall = nearest_obstacle(space_of(b).solids, &body,
                                Filter(b.mask, &near.walls[0], near.count), b.watch, &found)
        if wall < 0:
            break
        away = point_among(&found.touch, NORMAL)
        if is_origin(3, away):
            face_towards(b, wall, &away)
        near.walls[near.count], near.normals[near.count], heights[near.count] = wall, away, step
        near.count += 1
    if (not (solve(&near, heights, Point(0.0, 0.0, 0.0), &away) and largest(away) <= step / VEER)
            or b.collider.cast_core(b, moved_by(b.position, 1.0, away), NULL)):
        away = scaled(step, heading)
    if not b.collider.cast_core(b, moved_by(b.position, 1.0, away), NULL):
        b.position = moved_by(b.position, 1.0, away)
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


cdef int step_off(Body *b, int wall, Point _motion) except -1 nogil:
    """A centre that is on a triangle leaves by its front, so that gravity cannot take it through a
    floor. A capsule that cannot be drawn out moves as the ball about its centre."""
    cdef Point front
    if is_origin(3, space_of(b).axis):
        face_towards(b, wall, &front)
        return step_round(b, front, b.skin)
    if not draw_out(b, wall):
        space_of(b).axis = Point(0.0, 0.0, 0.0)
    return 0

# The ways out for a ball or a capsule that starts over triangles: part of its Collider.

from libc.math cimport fabs, sqrt

from segfast._exact.bodies cimport NORMAL, WHEN, BodyCast, Pairing, Touch, point_among
from segfast._exact.predicates.bodies cimport round_touch
from segfast._exact.shapes cimport Point, Triangle, is_origin, same
from segfast._exact.vectors cimport cross, dot, from_to, largest, moved_by, scaled
from segfast._move.body cimport LONGEST_WEDGE, NO_CONTACT, VEER, Body, skin_at, wall_under
from segfast._move.planes cimport PLANES, Planes, add_plane, nearest_above
from segfast._move.recovery cimport push_out
from segfast._move.space cimport Space, lift, space_of, standing_at, triangle_at
from segfast._query.solids.standing cimport Filter, nearest_obstacle
from segfast._query.solids.sweep cimport Obstacle

cdef enum:
    RISES = 8  # triangles that a capsule's core may be drawn out of in turn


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
    out = Point(-n.y, n.x, 0.0) if fabs(n.z) < 0.75 else Point(n.z, 0.0, -n.x)
    out = scaled(1 / sqrt(dot(out, out)), out)
    for _ in range(4):
        target[0], out = moved_by(b.position, b.radius, out), cross(n, out)
        if (wall_under(b, target[0], NULL) == NO_CONTACT
                and not b.collider.cast_core(b, target[0], NULL)):
            return True
    return False


cdef inline Point against(Point motion, Point normal) noexcept nogil:
    return scaled(-1.0, normal) if dot(motion, normal) > 0 else normal


cdef int face_towards(const Body *b, int wall, Point *normal) except -1 nogil:
    """A triangle's unit normal on the side of the centre.

    If the centre is on it, that is the front, unless a falling body would leave a floor downward.
    One without area gets a direction in which no level has a line.
    """
    cdef Triangle t = triangle_at(b, wall)
    cdef BodyCast center = standing_at(b, b.position, 0.0)
    cdef Touch touch
    center.axis = Point(0.0, 0.0, 0.0)
    round_touch(&center, &t, Pairing(0, 2, 1), False, 1u << WHEN | 7u << NORMAL, &touch)
    normal[0] = point_among(&touch, NORMAL)
    if is_origin(3, normal[0]):
        normal[0] = Point(0.3015113445777636, 0.4264014327112209, 0.8528028654224417)
    elif touch.numbers[<int>WHEN] == 0 and normal.z < -0.5:
        normal[0] = against(space_of(b).motion, normal[0])
    return 0


cdef int away_from_all(const Body *b, double limit, Point *heading) except -1 nogil:
    """The least vector along which each triangle within a limit recedes by one, if any."""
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
        near.are_flush[k], near.count = False, k + 1
        if found.touch.numbers[<int>WHEN] == 0:
            face_towards(b, wall, &near.normals[k])
    return nearest_above(&near, rates, 0.0, Point(0.0, 0.0, 0.0), heading)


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
    """A centre that is on a triangle leaves as `face_towards` says. Where the triangles disagree,
    as on a two-sided floor, they are taken to have stopped it.

    A capsule that cannot be drawn out is freed as the ball about its centre, and tries again from
    there. If that moves nothing, it stays a ball for this step.
    """
    cdef Space *space = space_of(b)
    cdef Point axis = space.axis, front
    cdef Body ball = b[0]
    if is_origin(3, axis):
        face_towards(b, wall, &front)
        return step_round(b, against(motion, front), b.skin)
    if not draw_out(b, wall):
        space.axis = Point(0.0, 0.0, 0.0)
        push_out(&ball, motion)
        if not same(3, ball.position, b.position):
            b.position, space.axis = ball.position, axis
    return 0

# A circle where 2D walls meet or face each other: the second half of its Collider.
#
# At a joint, where walls meet at a point, a direction (the way) lies between two of them. These
# are its flanks, and they hide all the others from it:
#
#                 left flank \        / right flank
#                             \  way /
#                    - - - - - \  ^ /
#                     (hidden)  \ |/
#                                joint

from libc.math cimport copysign, fabs, floor

from segfast._core.interrupts cimport tick
from segfast._core.layers cimport sees
from segfast._exact.predicates.walls cimport is_within, side_of, turn_between
from segfast._exact.shapes cimport Point, Wall, end_of, is_origin, same, start_of, wall_between
from segfast._exact.vectors cimport (
    clipped, cross, dot, from_to, largest, moved_by, power_below, scaled,
)
from segfast._grid.cells cimport NO_WALL, least, most
from segfast._grid.offers.around cimport Around, offer_around
from segfast._grid.scene cimport JUDGING, Walls
from segfast._move.body cimport (
    LONGEST_WEDGE, NO_CONTACT, SKIN, TOUCHING, VEER, Body, ContactPoint, face_each_other, height_of,
    is_near, skin_at, wall_under,
)
from segfast._query.walls.raycast cimport RayQuestion, first_wall
from segfast._query.walls.rounding cimport unit_along

cdef enum:
    LEFT
    RIGHT

cdef enum:
    TURNS = 32    # walls of one joint that a step may have to turn past
    SQUEEZES = 8  # tries at a gap with no room to spare

cdef struct Flanks:
    Around around  # about the joint
    const Body *body
    Wall way
    int[2] wall    # on the way's left and right, less than half a turn from it; or NO_WALL
    Wall[2] spoke  # from the joint along each


cdef inline const Walls *walls_of(const Body *b) noexcept nogil:
    return <const Walls *>b.scene


cdef inline const Wall *wall_of(const Body *b, int wall) noexcept nogil:
    return walls_of(b).walls + wall


cdef inline Point left_of(Point v) noexcept nogil:
    return Point(-v.y, v.x, 0.0)


cdef inline double turn_of(Point u, Point v) noexcept nogil:
    """For unit vectors, the sine of the angle from u to v."""
    return cross(u, v).z


cdef int wall_before(const Body *b, Point target, bint leaves) except -2 nogil:
    """The first wall on its centre's way. If it `leaves` those that it is on, they do not count."""
    cdef RayQuestion q = RayQuestion(b.position, target, 1.0, b.mask, 0.0)
    if same(2, b.position, target):
        return NO_WALL
    return first_wall(walls_of(b), &q, leaves, True, b.watch)


cdef inline int turn_from(Wall first, Wall second) except -2 nogil:
    """Positive if the second's direction is counter-clockwise from the first's. Exact."""
    return turn_between(start_of(&first), end_of(&first), start_of(&second), end_of(&second))


cdef inline bint runs_with(const Wall *w, const Wall *parallel) noexcept nogil:
    cdef Point u = from_to(start_of(w), end_of(w))
    cdef Point v = from_to(start_of(parallel), end_of(parallel))
    return (u.x > 0) == (v.x > 0) and (u.y > 0) == (v.y > 0)


cdef int add_flank(Flanks *f, int wall, Point end) except -1 nogil:
    """Keep the spoke from the joint to a wall's end, if it is the nearest to the way on its side.

    A spoke exactly along the way is a tie. The way is then taken to be on the wall's left, as the
    wall runs from its start to its end, so that a body keeps to one side of it in both directions.
    """
    cdef Wall spoke = wall_between(f.around.p, end)
    cdef int turn = turn_from(f.way, spoke)
    if same(2, f.around.p, end) or (turn == 0 and not runs_with(&spoke, &f.way)):
        return 0
    if turn == 0:
        turn = -1 if runs_with(wall_of(f.body, wall), &f.way) else 1
    cdef int side = LEFT if turn > 0 else RIGHT
    cdef int lead = 1 if f.wall[side] == NO_WALL else turn * turn_from(spoke, f.spoke[side])
    if lead > 0 or (lead == 0 and wall < f.wall[side]):
        f.wall[side], f.spoke[side] = wall, spoke
    return 0


cdef int judge_flank(Around *around, int wall) except -1 nogil:
    cdef Flanks *f = <Flanks *>around
    cdef const Wall *w = wall_of(f.body, wall)
    if sees(walls_of(f.body).layers, f.body.mask, wall) and is_within(around.p, w, 0.0):
        add_flank(f, wall, start_of(w))
        add_flank(f, wall, end_of(w))
    return tick(around.watch, 16 * JUDGING)


cdef int find_flanks(const Body *b, Point joint, Wall way, Flanks *f) except -1 nogil:
    f.around, f.body, f.way = Around(joint, 0.0, judge_flank, b.watch), b, way
    f.wall[LEFT] = f.wall[RIGHT] = NO_WALL
    return offer_around(walls_of(b).grids, &f.around)


cdef int wall_in_front(const Body *b, Point target, int wall, Point tip) except -2 nogil:
    """For a point that meets a wall at its tip: another wall of that joint may hide this one."""
    cdef Flanks f
    cdef Wall path = wall_between(b.position, target)
    if same(2, b.position, tip) or not is_within(tip, &path, 0.0):
        return wall
    find_flanks(b, tip, wall_between(tip, b.position), &f)
    cdef int low = min(f.wall[LEFT], f.wall[RIGHT]), high = max(f.wall[LEFT], f.wall[RIGHT])
    return low if low != NO_WALL else high if high != NO_WALL else wall


cdef double room_beside(const Flanks *f, int side, Point heading) noexcept nogil:
    """The angle from a heading to one of its flanks, or VEER if that is less."""
    if f.wall[side] == NO_WALL:
        return VEER
    cdef Point spoke = unit_along(start_of(&f.spoke[side]), end_of(&f.spoke[side]))
    return least(fabs(turn_of(heading, spoke)), VEER) if dot(heading, spoke) > 0 else VEER


cdef int step_round(Body *b, Point heading, double step) except -1 nogil:
    """Rotating a level rounds its coordinates, so walls that met may now pass a hair from their
    joint. One such wall blocks half of all headings from there. The heading turns just past the
    nearer end of that wall, and then on in the same sense past any other.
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


cdef int step_off(Body *b, int wall, Point motion) except -1 nogil:
    """Without a motion it goes to the wall's left. It veers away from a flank that is too near."""
    cdef const Wall *w = wall_of(b, wall)
    cdef Point zero = Point(0.0, 0.0, 0.0), way = motion
    cdef Flanks f
    if is_origin(2, way):
        way = (Point(0.0, 1.0, 0.0) if same(2, start_of(w), end_of(w))
               else left_of(unit_along(start_of(w), end_of(w))))
    find_flanks(b, b.position, wall_between(zero, way), &f)
    if (f.wall[LEFT] != NO_WALL and f.wall[RIGHT] != NO_WALL  # doubled walls may disagree on left
            and turn_from(f.way, f.spoke[LEFT]) == turn_from(f.way, f.spoke[RIGHT])):
        f.wall[LEFT if f.wall[LEFT] > f.wall[RIGHT] else RIGHT] = NO_WALL
    cdef Point heading = unit_along(zero, way)
    cdef double veer = 0.5 * (room_beside(&f, LEFT, heading) - room_beside(&f, RIGHT, heading))
    # At the origin, a skin has too few bits to hold a direction.
    cdef double step = most(b.skin, least(SKIN * largest(motion), 2.0 ** -1022))
    return step_round(b, moved_by(heading, veer, left_of(heading)), step)


cdef bint is_wedged(Point motion, Point old, Point new) noexcept nogil:
    """Whether each of the two walls turns the motion into the other."""
    return dot(clipped(motion, new), old) < 0 and (
        dot(old, new) <= 0 or (turn_of(old, motion) < 0) != (turn_of(new, motion) < 0))


cdef bint turns_back(const Body *b, Point motion, Point _going, Point normal) noexcept nogil:
    return is_wedged(motion, b.contact.normal, normal)


cdef int back_away(const Body *b, Point *heading) except -1 nogil:
    heading[0] = b.contact.normal
    return 0


cdef int leave_wedge(
    const Body *b, const Body *before, double depth, double other_depth, double farthest,
    Point *target,
) except -1 nogil:
    """Aim for where the two tangents leave room. If they are parallel, try a radius each way
    along them, which gets out of a doorway."""
    cdef Point along = left_of(before.contact.normal), out
    cdef double slope = turn_of(before.contact.normal, b.contact.normal)
    cdef int side
    if depth + other_depth < fabs(slope) * LONGEST_WEDGE * b.radius:
        out = moved_by(scaled(depth / slope, along), -other_depth / slope,
                       left_of(b.contact.normal))
        target[0] = moved_by(b.position, least(farthest / largest(out), 1.0), out)
        return True
    for side in range(2):
        target[0] = moved_by(b.position, b.radius * (1 if side != (slope > 0) else -1), along)
        if (wall_under(b, target[0], NULL) == NO_CONTACT
                and wall_before(b, target[0], False) == NO_WALL):
            return True
    return False


cdef inline Point anchor_of(const Body *b) noexcept nogil:
    """A point of the input on the last contact's tangent."""
    return start_of(wall_of(b, b.contact.wall)) if b.contact.on_side else b.contact.point


cdef int squeeze(
    Body *b, const Body *before, Point motion, double time, int attempt, Point *target, Point *going
) except -1 nogil:
    """Aim along the middle line between the two walls.

    The step is a wall's own vector times a number of few bits. In round numbers its end is then
    exactly on the middle line. Elsewhere each attempt shortens or shifts it a little.
    """
    cdef ContactPoint new = b.contact, old = before.contact
    cdef const Wall *w = wall_of(b, new.wall if new.on_side else old.wall)
    cdef Point way = from_to(scaled(0.5, start_of(w)), scaled(0.5, end_of(w))), across, middle
    if not (new.on_side or old.on_side):  # a doorway: line up with it first
        across = unit_along(old.point, new.point)
        middle = moved_by(old.point, 0.5, from_to(old.point, new.point))
        middle = moved_by(b.position, dot(from_to(b.position, middle), across), across)
        way = left_of(from_to(old.point, new.point))
        if b.collider.is_clear(b, middle):
            b.position = middle
    way = scaled(1 / power_below(largest(way)), way)
    cdef double speed = dot(motion, way) / dot(way, way)
    cdef double grain = power_below(16 * skin_at(b, scaled(time, motion)))
    cdef double length = time * speed
    middle = b.position
    if attempt == 0 and fabs(turn_of(old.normal, new.normal)) < 2.0 ** -48:
        # The walls are parallel. A point midway between their own has fewer bits than the body's.
        middle = moved_by(scaled(0.5, anchor_of(before)), 0.5, anchor_of(b))
        length += dot(from_to(middle, b.position), way) / dot(way, way)
    length = copysign(most(floor(fabs(length) / grain) - attempt // 2, 0.0) * grain, length)
    going[0], target[0] = scaled(speed, way), moved_by(middle, length, way)
    if attempt % 2:
        target[0] = moved_by(target[0], 0.5 * (height_of(before, b.position)
                                               - height_of(b, b.position)), new.normal)
    return 0


cdef int turn_along(
    Body *b, const Body *before, Point motion, double time, Point *target, Point *going
) except -1 nogil:
    cdef bint touches_both = (
        before != NULL and is_near(b, before.contact.wall, <int>TOUCHING * b.skin))
    cdef double lift
    going[0] = Point(0.0, 0.0, 0.0)
    if touches_both and face_each_other(before.contact.normal, b.contact.normal):
        if b.attempts < SQUEEZES:
            squeeze(b, before, motion, time, b.attempts, target, going)
        b.attempts += 1
    elif not (touches_both and is_wedged(motion, before.contact.normal, b.contact.normal)):
        going[0] = clipped(motion, b.contact.normal)
        target[0] = moved_by(b.position, time, going[0])
        if not b.is_flush:  # keep a skin away at the leg's end too, where it may be thicker
            lift = most(skin_at(b, target[0]) - height_of(b, b.position), 0.0)
            target[0] = moved_by(target[0], lift, b.contact.normal)
    return 0

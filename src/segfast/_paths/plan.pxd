# A plan: the corners that a body of one radius can go round, and the tangents between them.
#
# A shortest path is made of tangents, called *legs*, and of arcs of the circles about corners. A
# point's circles have no radius, but it still passes each in a *sense*: 1 is counter-clockwise, with
# the corner on its left, and -1 is clockwise. A place on a circle is given by its outward normal.
#
# A body's circles are larger than the body by a *margin*, so that rounding cannot bring a leg too
# near. A corridor along an axis may have no such room. So wherever a double holds the line that is
# exactly one radius from the corner, the circle is cut off flat at that line:
#
#                  _.-----._  <- a flat, at the body's radius
#               .-'         '-.
#              /               \  <- the circle, at that radius plus the margin
#             |        o        |
#
# The walls that have a bit of `fixed` are *fixed*, and a plan serves every mask that has all those
# bits. Other walls are *doors*. Whatever a door blocks carries its layers.

cimport cython
from libc.math cimport copysign, fabs, sqrt
from libc.stdint cimport uint32_t
from libc.string cimport memset

from segfast._core.interrupts cimport Watch
from segfast._core.machine cimport least, most, rarely
from segfast._exact.arithmetic.errorfree cimport two_sum
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport Point
from segfast._grid.scene cimport Scene, Walls
from segfast._move.vectors cimport moved_by, scaled
from segfast._paths.angles cimport FULL_TURN, across, along, length_of, turn_from
from segfast._paths.mesh cimport NO_VERTEX, Mesh, NavigationMesh, place_of
from segfast._paths.views cimport Blinkers, View, view_from
from segfast._query.walls.sight cimport layers_near

cdef enum:
    NO_CORNER = -1
    LANDMARKS = 8

cdef struct Corner:  # an end of a path is one too, with no radius, walls or cuts
    Point center
    double radius
    double flat      # half the length of a flat, or 0 if it has none
    Point[2] walls   # unit vectors along the fixed walls that bound the open side, or zeros
    int first_edge   # that side runs counter-clockwise from this half-edge of the mesh
    int last_edge    # to this one
    int vertex
    bint may_wrap    # a shortest path might go more than half way round it
    int cuts         # the first of its own; the next corner's ends them
    int ports        # likewise

cdef struct Cut:  # a wall that bars the way round a circle
    double angle
    uint32_t layers
    int vertex  # at its other end, if it starts at the corner; or else NO_VERTEX

cdef struct Port:  # one end of a leg of the roadmap. A corner's are in the order of their angles.
    double angle
    double length       # of the leg
    int corner
    int mate            # the port at its other end
    uint32_t blockers   # the layers of the doors in its way
    int sense           # of a body that leaves by it

cdef struct Plan:
    const Mesh *mesh
    const Walls *walls
    double radius     # of the body
    double margin
    double slack      # an angle that covers the margin's effect on a normal, and rounding
    double unit       # a power of two that brings the level's lengths near to 1
    uint32_t fixed
    bint is_bent      # noding has moved some wall, by a rounding
    int *corner_at    # for each vertex of the mesh, or NO_CORNER
    Corner *corners   # with a spare one at the end
    int corner_count
    Cut *cuts
    # The roadmap, if it is small enough to keep
    bint has_roadmap
    Port *ports
    int *components   # for each port, the lowest that it is connected to
    float *distances  # for each port, from each landmark of its component, times the unit
    # Without one, perhaps a plan for a point among the large walls alone, which does have a roadmap
    const Plan *guide

cdef struct Leg:
    Point leaves   # the normal on the first circle
    Point arrives  # and on the second
    double length

cdef struct Room:  # how far a body can go round a circle from some place, as angles
    double ahead
    double behind


@cython.final
cdef class Planner:
    cdef Plan plan
    cdef Scene scene
    cdef NavigationMesh navigation_mesh
    cdef Planner guide


cdef inline Corner end_at(Point p) noexcept nogil:
    cdef Corner end
    memset(&end, 0, sizeof(end))
    end.center, end.vertex = p, NO_VERTEX
    return end


cdef inline bint has_flat(
    const Plan *plan, const Corner *c, double coordinate, double sign
) noexcept nogil:
    """On the side of that sign, along the axis on which its centre has that coordinate."""
    return c.flat > 0 and two_sum(coordinate, copysign(plan.radius, sign)).lo == 0


cdef inline bint snap_to_flat(const Plan *plan, const Corner *c, Point *normal) noexcept nogil:
    """If a normal is on a flat, or so near that rounding might put it there, make it the axis."""
    cdef double reach = 1.125 * c.flat
    if fabs(normal.y) * c.radius < reach and has_flat(plan, c, c.center.x, normal.x):
        normal[0] = Point(copysign(1.0, normal.x), 0.0, 0.0)
    elif fabs(normal.x) * c.radius < reach and has_flat(plan, c, c.center.y, normal.y):
        normal[0] = Point(0.0, copysign(1.0, normal.y), 0.0)
    else:
        return False
    return True


cdef inline Point contact(const Plan *plan, const Corner *c, Point normal) noexcept nogil:
    """Where a leg with this normal touches. On a flat, that is an end unless the leg is level."""
    cdef Point axis = normal
    if not snap_to_flat(plan, c, &axis):
        return moved_by(c.center, c.radius, normal)
    cdef double aside = normal.y if axis.x else normal.x
    aside = copysign(c.flat, aside) if aside else 0.0
    return Point(c.center.x + (plan.radius * axis.x if axis.x else aside),
                 c.center.y + (plan.radius * axis.y if axis.y else aside), 0.0)


cdef inline bint fits_between_flats(
    const Plan *plan, const Corner *a, const Corner *b, double first, double second
) noexcept nogil:
    """Given their coordinates on an axis: whether a line across it passes between two corners."""
    cdef double sign = second - first
    if ((a.radius and not has_flat(plan, a, first, sign))
            or (b.radius and not has_flat(plan, b, second, -sign))):
        return False
    first += copysign(plan.radius, sign) if a.radius else 0.0
    second -= copysign(plan.radius, sign) if b.radius else 0.0
    return first <= second if sign > 0 else first >= second


cdef inline bint faces(const Plan *plan, const Corner *c, Point normal) noexcept nogil:
    """False if the normal is surely not on the corner's open side."""
    return (along(normal, c.walls[0]) <= plan.slack) & (along(normal, c.walls[1]) <= plan.slack)


cdef inline int senses_for(const Plan *plan, const Corner *c, Point way, double offset) noexcept nogil:
    """A screen for `faces`, for a leg that runs `way` between centres, with at most this offset.

    Bit 0 is set if it may pass the corner in sense -1, and bit 1 for sense 1. Let a wall be x to the
    wrong side for each `way` of its length. `faces` needs x cos(a) <= offset + slack |way|, where
    sin(a) <= offset / x. That fails once x is 1.5 times the right-hand side.
    """
    cdef double first = across(way, c.walls[0]), second = across(way, c.walls[1])
    cdef double limit = 1.5 * (offset + plan.slack * (fabs(way.x) + fabs(way.y)))
    return (most(first, second) <= limit) | (least(first, second) >= -limit) << 1


cdef inline Blinkers blinkers_of(const Plan *plan, const Corner *c, Point normal) noexcept nogil:
    """They hide what `senses_for` would dismiss, and what is a body's width beyond the normal."""
    cdef Blinkers blinkers
    blinkers.normal, blinkers.walls[0], blinkers.walls[1] = normal, c.walls[0], c.walls[1]
    blinkers.width, blinkers.tilt = 3 * c.radius, 2 * plan.slack
    return blinkers


cdef inline View view_for(
    const Plan *plan, Point eye, uint32_t mask, const Blinkers *blinkers
) noexcept nogil:
    return view_from(plan.mesh, eye, mask, plan.radius, plan.margin, blinkers)


cdef inline bint has_sense(int senses, int sense) noexcept nogil:
    return senses >> (sense > 0) & 1


cdef inline bint find_leg(
    const Plan *plan, const Corner *a, int a_sense, const Corner *b, int b_sense, Leg *leg
) noexcept nogil:
    """The tangent that leaves one circle and reaches another in the given senses, if there is one.

    Its left normal n has n . (b - a) = offset. A path's end may be inside a circle's margin. It then
    counts as on the circle, and the leg has no length.
    """
    cdef Point d = Point(b.center.x - a.center.x, b.center.y - a.center.y, 0.0), n
    cdef double offset = b_sense * b.radius - a_sense * a.radius, apart = length_of(d)
    cdef double spare_x = fabs(offset) - fabs(d.x), spare_y = fabs(offset) - fabs(d.y), sine, cosine
    cdef bint is_tight = a_sense != b_sense and plan.radius > 0
    n = Point(copysign(1.0, d.x) * copysign(1.0, offset), 0.0, 0.0)
    if rarely(is_tight and 0 <= spare_x <= 4 * plan.margin and d.y * n.x <= 0
              and fits_between_flats(plan, a, b, a.center.x, b.center.x)):
        leg.length = fabs(d.y)
    else:
        n = Point(0.0, copysign(1.0, d.y) * copysign(1.0, offset), 0.0)
        if rarely(is_tight and 0 <= spare_y <= 4 * plan.margin and d.x * n.y >= 0
                  and fits_between_flats(plan, a, b, a.center.y, b.center.y)):
            leg.length = fabs(d.x)
        else:
            if apart <= fabs(offset):
                if apart == 0 or (a.radius and b.radius):
                    leg[0] = Leg(n, n, 0.0)
                    return False
                offset = copysign(apart, offset)
            d, sine = Point(d.x / apart, d.y / apart, 0.0), offset / apart
            cosine = sqrt((1 - sine) * (1 + sine)) if offset else 1.0
            n = Point(sine * d.x - cosine * d.y, sine * d.y + cosine * d.x, 0.0)
            leg.length = cosine * apart
    leg.leaves, leg.arrives = scaled(-a_sense, n), scaled(-b_sense, n)
    return True


cdef inline bint find_open_leg(
    const Plan *plan, const Corner *a, int a_sense, const Corner *b, int b_sense, Leg *leg
) noexcept nogil:
    return (find_leg(plan, a, a_sense, b, b_sense, leg)
            and faces(plan, a, leg.leaves) & faces(plan, b, leg.arrives))


cdef inline Room room_at(
    const Plan *plan, const Corner *c, double angle, int sense, uint32_t mask
) noexcept nogil:
    cdef Room room = Room(FULL_TURN, FULL_TURN)
    cdef double turn
    cdef Cut cut
    for cut in plan.cuts[c.cuts:c[1].cuts]:
        if cut.layers & mask:
            turn = turn_from(angle, cut.angle, sense, plan.slack)
            room = Room(least(room.ahead, turn), least(room.behind, FULL_TURN - turn))
    return room


cdef inline uint32_t walls_outside(
    const Plan *plan, const Corner *c, int side, const Corner *other, bint changes_side
) except? 0xFFFFFFFF nogil:
    """For a point's leg from a corner to another: the layers of the corner's walls that are not on
    the given side of it. A wall along the leg counts if the leg would have to cross it."""
    cdef uint32_t layers = 0
    cdef Cut cut
    if c.vertex == NO_VERTEX:
        return 0
    for cut in plan.cuts[c.cuts:c[1].cuts]:
        if (changes_side if cut.vertex == other.vertex
                else side_of(c.center, other.center, place_of(plan.mesh, cut.vertex)) == -side):
            layers |= cut.layers
    return layers


cdef inline uint32_t blockers_of(
    const Plan *plan, const Corner *a, int a_sense, const Corner *b, int b_sense, const Leg *leg,
    uint32_t mask, uint32_t enough, Watch *watch,
) except? 0xFFFFFFFF nogil:
    """The layers, within the mask, that block a leg. It may stop at any that are `enough`. Exact.

    For a point, only the walls at the two ends are tried. The mesh tells of those between.
    """
    if plan.radius == 0:
        return mask & (walls_outside(plan, a, a_sense, b, a_sense != b_sense)
                       | walls_outside(plan, b, -b_sense, a, a_sense != b_sense))
    cdef Point start = contact(plan, a, leg.leaves), end = contact(plan, b, leg.arrives)
    if leg.length == 0 and not (a.radius and b.radius):  # it is the path's end alone
        return 0
    return layers_near(plan.walls, start, end, plan.radius, mask, enough, watch)

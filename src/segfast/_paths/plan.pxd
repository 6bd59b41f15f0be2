# A plan: the corners that a body of one radius can go round, and the tangents between them.
#
# A shortest path is made of tangents, called *legs*, and of arcs of the circles about corners. A
# point's circles have no radius, but it still passes each in a *sense*: 1 is counter-clockwise,
# with the corner on its left, and -1 is clockwise. A place on a circle is given by its outward
# normal.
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
# The walls that have a bit of `fixed` are *fixed*, and a plan serves every mask that sees them all.
# Other walls are *doors*. Whatever a door blocks carries its layers.

cimport cython
from libc.math cimport copysign, fabs
from libc.stdint cimport uint32_t
from libc.string cimport memset

from segfast._core.machine cimport least
from segfast._exact.arithmetic.errorfree cimport two_sum
from segfast._exact.shapes cimport Point
from segfast._exact.vectors cimport moved_by
from segfast._grid.scene cimport Scene, Walls
from segfast._paths.angles cimport FULL_TURN, turn_from
from segfast._paths.mesh cimport NO_VERTEX, Mesh, NavigationMesh

cdef enum:
    NO_CORNER = -1
    STRAIGHT = -2  # a vertex on a straight run of fixed walls, which a body never turns at
    LANDMARKS = 8

cdef struct Corner:  # an end of a path is one too, with no radius, walls or cuts
    Point center
    double radius
    double flat      # half the length of a flat, or 0 if it has none
    Point[2] walls   # unit vectors along the fixed walls that bound the open side, or zeros
    int first_edge   # that side runs counter-clockwise from this half-edge of the mesh
    int last_edge    # to this one
    int[2] runs      # where straight runs along those walls end, or NO_VERTEX if there is none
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
    int *corner_at    # for each vertex of the mesh; or NO_CORNER, or STRAIGHT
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
    end.center = p
    end.vertex = end.runs[0] = end.runs[1] = NO_VERTEX
    return end


cdef inline bint has_flat(
    const Plan *plan, const Corner *c, double coordinate, double sign
) noexcept nogil:
    """On the side of that sign, along the axis on which its centre has that coordinate."""
    return c.flat > 0 and two_sum(coordinate, copysign(plan.radius, sign)).lo == 0


cdef inline bint snap_to_flat(const Plan *plan, const Corner *c, Point *normal) noexcept nogil:
    """If a normal is on a flat, make it the axis. So too within an eighth more, which is far more
    than rounding, and yet brings a leg nearer by only a 64th of the margin."""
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


cdef inline Room room_at(
    const Plan *plan, const Corner *c, double angle, int sense, uint32_t mask
) noexcept nogil:
    cdef Room room = Room(FULL_TURN, FULL_TURN)
    cdef double turn
    cdef Cut cut
    for cut in plan.cuts[c.cuts:c[1].cuts]:
        if cut.layers & mask:
            turn = turn_from(angle, cut.angle, sense, 0.0)
            room = Room(least(room.ahead, turn), least(room.behind, FULL_TURN - turn))
    return room

# The tree of shortest paths that a search grows from the goal.
#
# Its nodes are arrivals at circles, and following their parents leads to the goal. So its senses
# are those of a body that comes from the goal, and are the opposite of the path's own.

from libc.math cimport fabs
from libc.stdint cimport uint32_t

from segfast._core.buffer cimport Buffer, empty, release
from segfast._core.machine cimport INFINITY, least
from segfast._core.memory cimport free
from segfast._exact.shapes cimport Point
from segfast._paths.angles cimport FULL_TURN, distance_between, turn_from
from segfast._paths.mesh cimport FRAME
from segfast._paths.plan cimport Corner, Plan, Room, room_at

cdef enum:
    NONE = -1       # in place of an arrival
    MOST_ENDS = 9   # a point, and every other one of the 16 compass points about it

cdef struct Ends:  # where a path may begin, or else finish
    Point point
    int count
    Corner[MOST_ENDS] places  # usually just that point; ends.pxd has the other cases
    double spread  # how far from it they are, at most
    # A point's stand-in costs this many times its distance, so as to lose a tie with the point
    # itself. A body's path simply begins at its place.
    double toll

cdef struct Arrival:  # at a circle, by a leg
    double cost    # the length so far
    double arcs    # how much of that is on circles; only a lazy search keeps this
    double angle
    Room room      # zeros until it is listed, when that behind is positive
    int corner     # or -1 - k, for place k of an end
    int sense
    int parent
    int next       # in its corner's list
    bint is_proved

cdef struct Lists:  # of one corner's arrivals, each by its first item
    int from_goal   # in the tree
    int from_start  # in a search's `approaches`

cdef struct Tree:
    const Plan *plan
    uint32_t mask
    Ends goal
    Buffer arrivals  # the first are the goal's places
    Lists *lists
    double *lowest   # in a whole tree, for each vertex, the least cost there less its radius

cdef struct Route:  # a path, as the tree holds it
    int place       # of the start
    int arrival     # the first that it comes to, or NONE if there is no path
    double length   # with true arcs


cdef inline void new_tree(Tree *tree, const Plan *plan, uint32_t mask) noexcept nogil:
    """Its goal is still to be given."""
    tree.plan, tree.mask = plan, mask | plan.fixed
    tree.arrivals, tree.lists, tree.lowest = empty(), NULL, NULL


cdef inline void release_tree(Tree *tree) noexcept nogil:
    release(&tree.arrivals)
    free(tree.lists)
    free(tree.lowest)


cdef inline Arrival new_arrival(
    double cost, double angle, int corner, int sense, int parent, bint is_proved
) noexcept nogil:
    return Arrival(cost, 0.0, angle, Room(0.0, 0.0), corner, sense, parent, NONE, is_proved)


cdef inline Arrival *arrival_in(const Buffer *arrivals, Py_ssize_t index) noexcept nogil:
    return <Arrival *>arrivals.data + index


cdef inline const Corner *corner_of(const Tree *tree, const Arrival *a) noexcept nogil:
    if a.corner < 0:
        return &tree.goal.places[-1 - a.corner]
    return tree.plan.corners + a.corner


cdef inline int past_frame(const Tree *tree, int index) noexcept nogil:
    """A point's way can lead through a corner of the mesh's frame, but never turns there."""
    while 0 <= corner_of(tree, arrival_in(&tree.arrivals, index)).vertex < FRAME:
        index = arrival_in(&tree.arrivals, index).parent
    return index


cdef inline double cost_of(const Ends *ends, int place) noexcept nogil:
    return ends.toll * distance_between(ends.point, ends.places[place].center)


cdef inline void add_to_list(const Tree *tree, Arrival *a, int index, int *first) noexcept nogil:
    a.room = room_at(tree.plan, tree.plan.corners + a.corner, a.angle, a.sense, tree.mask)
    a.next, first[0] = first[0], index


cdef inline double cost_at(const Plan *plan, const Arrival *a, double angle) noexcept nogil:
    """The length so far when a listed arrival has gone on round to an angle, if it can.

    Margins and rounding can put a leg slightly behind one that it follows, so that is allowed too.
    """
    cdef double turn = turn_from(a.angle, angle, a.sense, plan.slack)
    cdef bint has_room = (turn < a.room.ahead) & (-turn < a.room.behind)
    return a.cost + fabs(turn) * plan.corners[a.corner].radius if has_room else INFINITY


cdef inline bint is_beaten(const Tree *tree, const Arrival *a) noexcept nogil:
    """Whether another arrival gets to its place as soon and going the same way, or much sooner.

    The first test allows for rounding, so that paths of equal length do not multiply. The second
    allows for more, since flats make lengths differ from those on true circles by a few margins.
    """
    cdef double radius = tree.plan.corners[a.corner].radius, turn, cost
    cdef int index = tree.lists[a.corner].from_goal
    cdef const Arrival *other
    while index != NONE:
        other = arrival_in(&tree.arrivals, index)
        index = other.next
        turn = turn_from(other.angle, a.angle, other.sense, 0.0)
        cost = other.cost + turn * radius if turn < other.room.ahead else INFINITY
        if other.sense == a.sense and cost <= a.cost * (1 + 2.0 ** -46):
            return True
        if FULL_TURN - turn < other.room.behind:
            cost = least(cost, other.cost + (FULL_TURN - turn) * radius)
        if cost + 64 * (radius - tree.plan.radius) < a.cost * (1 - 2.0 ** -40):
            return True
    return False

# A search for shortest paths. It grows a tree of arrivals outwards from the goal, so that following
# an arrival's parents leads there. Senses in the tree are those of a body that comes from the goal.

from libc.stdint cimport uint32_t, uint64_t

from segfast._core.buffer cimport Buffer
from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Point
from segfast._paths.plan cimport LANDMARKS, Corner, Plan, Room

cdef enum:
    NONE = -1       # in place of an arrival or a port
    MOST_ENDS = 9   # a point, and every other one of the 16 compass points about it

cdef struct Ends:  # where a path may begin, or else finish
    Point point    # as the path will show it
    int count
    Corner[MOST_ENDS] places  # that point, or a point's stand-ins, which are a hair away from it

cdef struct Arrival:  # at a circle, by a leg
    double cost    # the length so far
    double angle
    Room room      # known once it is listed
    int corner     # or -1 - k, for place k of an end
    int sense
    int parent
    int port       # by which it came, or NONE
    int next       # in its corner's list
    bint is_proved

cdef struct Lists:  # of one corner, each by its first item
    int from_goal   # in `arrivals`
    int from_start  # in `approaches`

cdef struct Tree:
    const Plan *plan
    uint32_t mask
    Ends goal
    Buffer arrivals  # the first are the goal's places
    Lists *lists

cdef struct Route:  # a path, as the tree holds it
    int place       # of the start
    int arrival     # the first that it comes to, or NONE if there is no path
    double length   # with true arcs

# Find the route from one start. The tree must have its plan, mask and goal, and zeros elsewhere.
cdef int find_route(Tree *tree, const Ends *start, Route *route, Watch *watch) except -1 nogil
# Grow the whole of such a tree, on a plan that has a roadmap.
cdef int grow_tree(Tree *tree, Watch *watch) except -1 nogil
# Find a route in a whole tree, which this only reads.
cdef int join_tree(const Tree *tree, const Ends *start, Route *route, Watch *watch) except -1 nogil
cdef void release_tree(Tree *tree) noexcept nogil
# Whether a body, or a point, can go straight from one place to another.
cdef int is_straight(const Plan *plan, Point a, Point b, uint32_t mask, Watch *watch) except -1 nogil


cdef inline Arrival *arrival_in(const Buffer *arrivals, int index) noexcept nogil:
    return <Arrival *>arrivals.data + index


cdef inline const Corner *corner_of(const Tree *tree, const Arrival *a) noexcept nogil:
    if a.corner < 0:
        return &tree.goal.places[-1 - a.corner]
    return tree.plan.corners + a.corner

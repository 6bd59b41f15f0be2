# A search in progress: the queue of what may yet join the tree, and its scratch memory.

from libc.string cimport memset

from segfast._core.buffer cimport Buffer, push, release
from segfast._core.heap cimport enqueue
from segfast._core.interrupts cimport Watch
from segfast._core.machine cimport INFINITY
from segfast._core.memory cimport free
from segfast._paths.landmarks cimport Beacon
from segfast._paths.plan cimport Plan
from segfast._paths.tree cimport (
    NONE, Arrival, Ends, Tree, add_to_list, is_beaten, release_tree,
)

cdef struct Search:
    Tree *tree
    const Plan *plan
    const Ends *start  # NULL for a whole tree
    Watch *watch
    Buffer heap        # item 2 k is arrival k, and 2 k + 1 is slot k of `waiting`
    Buffer cones       # of the view that is being followed
    Buffer seen
    # With a roadmap
    Buffer approaches  # the arrivals that come straight from the start; a parent is its place
    Beacon beacon
    # Without one
    Buffer waiting     # the cones in the queue
    int free_slot
    double hurry       # see `key_of`
    Tree guide         # the whole tree from the start, on the plan's guide, if `guided` is not NULL
    double *guided     # for each vertex, its distance in that tree, or 0 until it is needed


cdef inline void open_search(Search *s, const Tree *tree, const Ends *start, Watch *watch) noexcept nogil:
    memset(s, 0, sizeof(Search))
    s.tree, s.plan, s.start, s.watch, s.free_slot = <Tree *>tree, tree.plan, start, watch, NONE


cdef inline void release_search(Search *s) noexcept nogil:
    release(&s.heap)
    release(&s.cones)
    release(&s.seen)
    release(&s.approaches)
    release(&s.waiting)
    if s.guide.plan != NULL:
        release_tree(&s.guide)
        free(s.guided)


cdef inline double key_of(const Search *s, const Arrival *a, double rest) noexcept nogil:
    """With a hurry h this is weighted A*, but for legs that are already known.

    On the shortest path every key is at most 1 + h times its length. So the first route to end has
    such a key too, and that key covers the polygons round its arcs.
    """
    return a.cost + rest + s.hurry * (a.arcs + rest)


cdef inline int offer(Search *s, Arrival a, double rest) except -1 nogil:
    """Queue an arrival, given a lower bound on the rest of its way."""
    cdef int index = <int>s.tree.arrivals.count
    if not a.cost + rest < INFINITY or (a.corner >= 0 and is_beaten(s.tree, &a)):
        return 0
    if a.is_proved:
        add_to_list(s.tree, &a, index, &s.tree.lists[a.corner].from_goal)
    (<Arrival *>push(&s.tree.arrivals, sizeof(Arrival)))[0] = a
    return enqueue(&s.heap, key_of(s, &a, rest), 2 * index)

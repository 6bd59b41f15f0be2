# Searching for shortest paths. A new tree has its plan, mask and goal, and zeros elsewhere.

from segfast._core.interrupts cimport Watch
from segfast._paths.tree cimport Ends, Route, Tree

cdef enum:
    UNFINISHED = -2  # beside NONE, for a search that was stopped

# Grow as much of it as the route from one start needs. With `may_hurry`, a body's long search may
# settle for a route whose polygon is within the promised 1.014 of the shortest.
cdef int find_route(
    Tree *tree, const Ends *start, bint may_hurry, Route *route, Watch *watch
) except -1 nogil
# Search lazily for a way round some corner, for so many cones. An arrival, NONE or UNFINISHED.
cdef int try_route(Tree *tree, const Ends *start, Py_ssize_t cones, Watch *watch) except -3 nogil
# Grow the whole of it, on a plan that has a roadmap.
cdef int grow_tree(Tree *tree, Watch *watch) except -1 nogil

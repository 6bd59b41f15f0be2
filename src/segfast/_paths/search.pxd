# Searching for shortest paths. A new tree has its plan, mask and goal, and zeros elsewhere.

from segfast._core.interrupts cimport Watch
from segfast._paths.tree cimport Ends, Route, Tree

# Grow as much of it as the route from one start needs. With `may_hurry`, a body's long search may
# settle for a route whose polygon is within the promised 1.014 of the shortest.
cdef int find_route(
    Tree *tree, const Ends *start, bint may_hurry, Route *route, Watch *watch
) except -1 nogil
# Grow the whole of it, on a plan that has a roadmap.
cdef int grow_tree(Tree *tree, Watch *watch) except -1 nogil

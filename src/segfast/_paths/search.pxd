# Searching for shortest paths. A new tree has its plan, mask and goal, and zeros elsewhere.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Point
from segfast._paths.plan cimport Plan
from segfast._paths.tree cimport Ends, Route, Tree

# Grow as much of it as the route from one start needs.
cdef int find_route(Tree *tree, const Ends *start, Route *route, Watch *watch) except -1 nogil
# Grow the whole of it, on a plan that has a roadmap.
cdef int grow_tree(Tree *tree, Watch *watch) except -1 nogil
# Find a route in a whole tree, which this only reads.
cdef int join_tree(const Tree *tree, const Ends *start, Route *route, Watch *watch) except -1 nogil
# Whether a body can go straight from one place to another, or a point can and passes no vertex.
cdef int is_straight(const Plan *plan, Point a, Point b, uint32_t mask, Watch *watch) except -1 nogil

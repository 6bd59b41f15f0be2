# The legs that leave an end of a path.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Point
from segfast._paths.frontier cimport Search
from segfast._paths.plan cimport Corner, Plan
from segfast._paths.tree cimport Ends, Route, Tree

# Whether a body can go straight from one place to another, or a point can and passes no vertex.
cdef int is_straight(
    const Plan *plan, Point a, Point b, uint32_t mask, Watch *watch
) except -1 nogil
# Give a route with no corner, or else none. True if it is surely the shortest, as it is if it joins
# the ends' own points.
cdef int go_straight(const Search *s, Route *route) except -1 nogil
# The proof of a leg whose corners see each other.
cdef int is_clear(
    const Search *s, const Corner *a, int a_sense, const Corner *b, int b_sense
) except -1 nogil
# Append an end's unproved legs to the search's `approaches`.
cdef int list_approaches(Search *s, const Ends *ends) except -1 nogil
# Find a route in a whole tree, which this only reads.
cdef int join_tree(const Tree *tree, const Ends *start, Route *route, Watch *watch) except -1 nogil

# Turning a route's legs and arcs into the points of a path.

from segfast._core.buffer cimport Buffer
from segfast._core.interrupts cimport Watch
from segfast._paths.tree cimport Ends, Route, Tree

# Fill an empty Buffer with the Points of a path, or with `first_only` at least its first two. A
# body's are proved clear, leg by leg. False if they cannot be, which takes a gap with no margin.
cdef int trace(
    const Tree *tree, const Ends *start, Route route, bint first_only, Buffer *points, Watch *watch
) except -1 nogil

# A subdivision of the plane whose edges come and go, as a triangulation is made.
#
#              apex
#              /  ^           Half-edges h and h ^ 1 are twins, and make up edge h >> 1. Each has
#        prev /    \ next     its face on its left. So they go counter-clockwise round a triangle,
#            v      \         and clockwise round the hull, in the outer face.
#       origin --h--> target
#
# The vertices are numbered in dictionary order, so comparing numbers compares points.

from segfast._core.interrupts cimport Watch
from segfast._exact.predicates.edges cimport in_circle
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport Point

cdef enum:
    NONE = -1
    STEP_WORK = 40  # for `tick`: a predicate or two, and a change of links

cdef struct Vertex:
    double x
    double y

cdef struct HalfEdge:
    int origin
    int next
    int prev
    int label  # the row of the constraint that it lies along, or a negative number

cdef struct Subdivision:
    Vertex *vertices
    int *leaving     # for each vertex, a half-edge that starts there
    HalfEdge *half   # with room for six to a vertex, which no planar graph exceeds
    int used         # how many half-edges have been handed out
    int spare        # the head of a list of removed edges, linked by `next`, or NONE
    Watch watch


cdef inline int target(const Subdivision *s, int h) noexcept nogil:
    return s.half[h ^ 1].origin


cdef inline int apex(const Subdivision *s, int h) noexcept nogil:
    return s.half[s.half[h].prev].origin


cdef inline int turned(const Subdivision *s, int h) noexcept nogil:
    """The next half-edge counter-clockwise about its origin."""
    return s.half[h].prev ^ 1


cdef inline Point point_at(const Subdivision *s, int v) noexcept nogil:
    return Point(s.vertices[v].x, s.vertices[v].y, 0.0)


cdef inline int side(const Subdivision *s, int a, int b, int v) except -2 nogil:
    """1 if v is left of ab, -1 if it is right, and 0 if it is on the line."""
    return side_of(point_at(s, a), point_at(s, b), point_at(s, v))


cdef inline int encircles(const Subdivision *s, int a, int b, int c, int v) except -1 nogil:
    """Whether v is inside the circle of the counter-clockwise triangle abc."""
    return in_circle(point_at(s, a), point_at(s, b), point_at(s, c), point_at(s, v))


cdef inline void link(Subdivision *s, int first, int second) noexcept nogil:
    s.half[first].next, s.half[second].prev = second, first


cdef inline int new_edge(Subdivision *s, int a, int b) noexcept nogil:
    """The half-edge from a to b of an edge that is joined to nothing. It is the last removed."""
    cdef int h = s.spare
    if h == NONE:
        h = s.used
        s.used += 2
    else:
        s.spare = s.half[h].next
    s.half[h], s.half[h ^ 1] = HalfEdge(a, h ^ 1, h ^ 1, NONE), HalfEdge(b, h, h, NONE)
    s.leaving[a], s.leaving[b] = h, h ^ 1
    return h


cdef inline int connect(Subdivision *s, int before, int after) noexcept nogil:
    """Add a half-edge that follows one and leads to another, and its twin."""
    cdef int h = new_edge(s, target(s, before), s.half[after].origin)
    cdef int onward = s.half[before].next, back = s.half[after].prev
    link(s, back, h ^ 1)
    link(s, h ^ 1, onward)
    link(s, before, h)
    link(s, h, after)
    return h


cdef inline void remove_edge(Subdivision *s, int h) noexcept nogil:
    """Each of its ends must have another edge."""
    cdef HalfEdge one = s.half[h], other = s.half[h ^ 1]
    link(s, one.prev, other.next)
    link(s, other.prev, one.next)
    s.leaving[one.origin], s.leaving[other.origin] = other.next, one.next
    s.half[h].next, s.spare = s.spare, h

# Surfaces that pass through each other along an edge, where no two triangles do more than touch.
#
# A *hinge* is an edge that just two triangles have, and its *wings* are their other corners. Seen
# along the edge, a hinge with the wings r and s passes through
#
#                     r                                 r
#     a triangle   ---+---     or another hinge     c --+-- d
#                     s                                 s
#
# Half-edge 3 i + k runs from corner k of triangle i to the next.

from segfast._exact.predicates.edges cimport locate
from segfast._exact.predicates.faults cimport edge_enters, sides_of_plane
from segfast._exact.shapes cimport END, INSIDE, START, Point, Triangle
from segfast._query.pair_search cimport key_of_pair
from segfast._tree.nodes cimport Mesh, triangle_of

cdef enum:  # in place of a twin
    OPEN = -1     # no other triangle has the edge
    CROWDED = -2  # several others have it

cdef struct Hinges:
    Mesh mesh         # welded, and without the triangles that have no area
    const int *twins  # for each half-edge, the other one on its edge
    double tol


cdef inline Point corner_of(const Hinges *h, int half, int steps) noexcept nogil:
    """A half-edge's start, end or wing, for 0, 1 or 2 steps."""
    return h.mesh.vertices[h.mesh.corners[half - half % 3 + (half + steps) % 3]]


cdef inline bint is_on_both_sides(const double *sides) noexcept nogil:
    return max(sides[0], sides[1], sides[2]) > 0 > min(sides[0], sides[1], sides[2])


cdef inline int side_in_plane(const double *sides) noexcept nogil:
    """From a triangle's `sides_of_plane`: which of its sides alone lies in that plane, or -1."""
    if (sides[0] != 0) + (sides[1] != 0) + (sides[2] != 0) != 1:
        return -1
    return 1 if sides[0] else 2 if sides[1] else 0


cdef inline int is_astride(const Hinges *h, int face, int half, int own) except -1 nogil:
    """Whether a hinge lies in a triangle's plane, with a wing more than tol to each side.

    `own` is -1, or a hinge of that triangle, whose far wing must not lean to the other's far wing.
    """
    cdef Triangle plane = triangle_of(&h.mesh, face), points
    cdef double[3] ends, wings
    points = Triangle(corner_of(h, half, 0), corner_of(h, half, 1), corner_of(h, half, 2))
    sides_of_plane(&plane, &points, h.tol, ends)
    points.a = corner_of(h, h.twins[half], 2)
    points.b = plane.a if own < 0 else corner_of(h, h.twins[own], 2)
    sides_of_plane(&plane, &points, h.tol, wings)
    return ends[0] == 0 and ends[1] == 0 and wings[0] * wings[2] < 0 and wings[1] != wings[0]


cdef inline int passes_face(const Hinges *h, int face, int half) except -1 nogil:
    """Whether a hinge passes through a triangle. Of its two half-edges, only the lower does.

    A small triangle that lies on a flat hinge may tilt enough to have its far wings astride. So the
    triangle must also reach to both sides of the hinge's own.
    """
    if h.twins[half] < half or not is_astride(h, face, half, -1):
        return False
    cdef Triangle t = triangle_of(&h.mesh, face), plane
    cdef double[3] sides
    cdef int k
    for k in range(2):
        plane = triangle_of(&h.mesh, (h.twins[half] if k else half) // 3)
        sides_of_plane(&plane, &t, h.tol, sides)
        if not is_on_both_sides(sides):
            return False
    return edge_enters(&t, corner_of(h, half, 0), corner_of(h, half, 1), h.tol)


cdef inline int reaches_along(const Hinges *h, int half, int other) except -1 nogil:
    """Of two edges on one line: whether the other has an end inside this, or both at its ends."""
    cdef Point a = corner_of(h, half, 0), b = corner_of(h, half, 1)
    cdef int start = locate(corner_of(h, other, 0), a, b, h.tol)
    cdef int end = locate(corner_of(h, other, 1), a, b, h.tol)
    return start == INSIDE or end == INSIDE or start + end == <int>START + <int>END


cdef inline int hinges_cross(const Hinges *h, int half, int other) except -1 nogil:
    """Whether two hinges pass through each other, and these are the lowest half-edges to show it.

    They do if their wings alternate round the line. Then each has a wing inside the other's angle,
    and the triangles of those two show it: each has the other hinge astride.
    """
    cdef int k, one, two
    if h.twins[half] < 0 or h.twins[other] < 0:
        return False
    for k in range(4):
        one, two = h.twins[half] if k & 1 else half, h.twins[other] if k & 2 else other
        if key_of_pair(min(one, two), max(one, two)) > key_of_pair(half, other):
            continue
        if (is_astride(h, one // 3, two, one) and is_astride(h, two // 3, one, two)) != (k == 0):
            return False
    return reaches_along(h, half, other) or reaches_along(h, other, half)

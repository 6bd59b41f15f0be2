# The navigation mesh: a constrained Delaunay triangulation of the noded walls, inside a frame.
#
#                     apex
#               left  /  \  right          `left` and `right` are the twins of those two sides
#                    /    \
#             origin ------> end

cimport cython
from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport Point

cdef enum:
    NO_EDGE = -1       # beyond the frame
    NO_VERTEX = -1
    FRAME = 4          # the first vertices are its corners, counter-clockwise from the lowest
    TRIANGLE_WORK = 8  # to cross one, in the rough nanoseconds that `tick` counts

cdef struct HalfEdge:  # its triangle is on its left
    int origin
    int end
    int apex
    int next  # in its triangle
    int twin
    int right
    int left  # this is also the next half-edge counter-clockwise about the origin
    uint32_t layers  # of the walls along it

cdef struct Vertex:
    double x
    double y
    uint32_t layers  # of the walls that reach it
    int edge         # one that leaves it; on the frame, the most clockwise

cdef struct Mesh:
    Vertex *vertices
    HalfEdge *edges  # three for each triangle; there is a blank one at NO_EDGE
    int vertex_count
    int edge_count
    int[4] hull      # the half-edges of the frame
    # A square grid, each of whose cells has a half-edge nearby from which to start a walk
    int *hints
    int side
    Point low
    Point scale


@cython.final
cdef class NavigationMesh:
    cdef Mesh mesh


# A half-edge of a triangle that holds the point, or NO_EDGE if the point is outside the frame.
cdef int locate(const Mesh *mesh, Point p, Watch *watch) except -2 nogil


cdef inline Point place_of(const Mesh *mesh, int vertex) noexcept nogil:
    return Point(mesh.vertices[vertex].x, mesh.vertices[vertex].y, 0.0)


cdef inline int side_of_edge(const Mesh *mesh, int edge, Point p) except -2 nogil:
    cdef const HalfEdge *e = mesh.edges + edge
    return side_of(place_of(mesh, e.origin), place_of(mesh, e.end), p)

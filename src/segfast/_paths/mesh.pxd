# The navigation mesh: a constrained Delaunay triangulation of the noded walls, inside a frame.
#
# It serves to find the vertices that a point sees, by triangular expansion (Bungiu and others,
# 2014). A cone of view enters a triangle by a half-edge, and leaves by one or both of the others:
#
#                     apex
#               left  /  \  right          `left` and `right` are the twins of those two sides
#                    /    \
#             origin ------> end
#                    \    /
#                     \  /   the cone
#                      eye
#
# Every test is exact. A vertex hides what is straight behind it, unless it is a *ghost*: one that a
# body need not mind, since the mask sees none of its walls.

cimport cython
from libc.stdint cimport uint32_t

from segfast._core.buffer cimport Buffer
from segfast._core.interrupts cimport Watch
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport Point

cdef enum:
    NO_EDGE = -1   # beyond the frame
    NO_VERTEX = -1
    FRAME = 4      # the first vertices are its corners
    CONE_WORK = 8  # for one triangle, in the rough nanoseconds that `tick` counts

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
    HalfEdge *edges  # three for each triangle, in turn
    int vertex_count
    int edge_count
    int[4] hull      # the half-edges of the frame
    # A square grid, each of whose cells has a half-edge nearby from which to start a walk
    int *hints
    int side
    Point low
    Point scale

cdef struct Cone:  # what lies strictly between the rays from an eye through two vertices
    int edge       # by which it is about to enter a triangle
    int right
    int left
    bint is_closed     # it holds its right ray too, which has met only ghosts
    uint32_t crossed   # the layers of the walls that it has passed

cdef struct Seen:
    int vertex
    uint32_t crossed   # the layers of the walls on the way to it

cdef struct View:
    const Mesh *mesh
    Point eye
    uint32_t mask      # of the walls that stop a cone
    bint has_ghosts


@cython.final
cdef class NavigationMesh:
    cdef Mesh mesh


# A half-edge of a triangle that holds the point, or NO_EDGE if the point is outside the frame.
cdef int locate(const Mesh *mesh, Point p, Watch *watch) except -2 nogil
# Append the first cones of a view, whose rays pass through the vertices next to the eye.
cdef int open_view(const View *view, Buffer *cones, Watch *watch) except -1 nogil
# The same for an eye at a vertex, counter-clockwise from one of its half-edges to another.
cdef int open_fan(const View *view, int first, int last, Buffer *cones) except -1 nogil
# Append a Seen for each vertex on the rays of a view's first cones.
cdef int list_nearest(const Buffer *cones, Buffer *seen) except -1 nogil
# Use up the first cones, and append a Seen for each vertex in view. With `skips_west`, those west of
# the eye may be left out. Returns how many triangles were entered.
cdef Py_ssize_t list_visible(
    const View *view, Buffer *cones, bint skips_west, Buffer *seen, Watch *watch
) except -1 nogil
# Whether the way to a point crosses no wall and passes no vertex, given the view's first cones.
cdef int is_in_view(const View *view, const Buffer *cones, Point p, Watch *watch) except -1 nogil


cdef inline Point place_of(const Mesh *mesh, int vertex) noexcept nogil:
    return Point(mesh.vertices[vertex].x, mesh.vertices[vertex].y, 0.0)


cdef inline bint is_ghost(const View *view, int vertex) noexcept nogil:
    return view.has_ghosts and not view.mesh.vertices[vertex].layers & view.mask


cdef inline bint is_open(const View *view, int edge) noexcept nogil:
    return edge != NO_EDGE and not view.mesh.edges[edge].layers & view.mask


cdef inline int advance(const View *view, Cone *cone, Cone *branch) except -2 nogil:
    """Take a cone through its triangle. Returns the apex if that is seen, or else NO_VERTEX.

    If the apex splits the cone, `branch` is the left part. Otherwise its edge is NO_EDGE.
    """
    cdef const HalfEdge *edge = view.mesh.edges + cone.edge
    cdef Point apex = place_of(view.mesh, edge.apex)
    cdef int side = side_of(view.eye, place_of(view.mesh, cone.right), apex)
    cone.crossed |= edge.layers
    branch.edge = NO_EDGE
    if side <= 0:
        cone.edge = edge.left
        if side < 0 or not cone.is_closed:
            return NO_VERTEX
        cone.is_closed = is_ghost(view, edge.apex)
        return edge.apex
    cone.edge = edge.right
    if side_of(view.eye, place_of(view.mesh, cone.left), apex) >= 0:
        return NO_VERTEX
    branch[0] = Cone(edge.left, edge.apex, cone.left, is_ghost(view, edge.apex), cone.crossed)
    cone.left = edge.apex
    return edge.apex

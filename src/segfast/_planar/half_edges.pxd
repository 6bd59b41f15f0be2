# The half-edge graph (a doubly connected edge list) of pieces that meet only at their ends.
#
# Piece i is two *half-edges*: 2 i runs along it, and its *twin*, 2 i + 1, runs back. So half-edge
# h leaves from row h of the pieces' ends. Each has its *face* on its left, and the *next* leads on
# round that face: counter-clockwise round its outline, and clockwise round an island in it.
#
#                          o
#                         ^ \
#          face[h]       /   \
#               next[h] /     \
#           h          /       v
#      o -----------> o <------ o        The *star* of a vertex is the half-edges that leave it.
#        <-----------                    In the star at the head of h, next[h] is the neighbour
#          twin(h)                       of twin(h) in clockwise order.
#       face[twin(h)]
#
# Vertices are numbered by x and then by y, as if the plane were sheared very slightly. No piece is
# then vertical. Its *forward* half-edge runs from its lower vertex to its higher one, and "above
# the piece" means on the left of that half-edge.

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Point, Wall, point_in, wall_between
from segfast._planar.locate.crossing cimport side_of_edge

cdef enum:
    UNBOUNDED = -1  # the face round everything
    STEP_WORK = 16  # for one turn of a loop over the graph
    AHEAD = 24      # half-edges between prefetching one and reading it

cdef struct HalfEdges:
    int count           # of half-edges, so twice that of pieces
    int vertices
    int faces           # not counting UNBOUNDED
    const double *ends  # the x and y that each half-edge leaves from
    int *origin         # the vertex that it leaves from
    int *face
    int *entry          # for each face, one of its half-edges whose twin has a lower face
    # The star of vertex v is stars[star_starts[v]:star_starts[v + 1]]. It runs counter-clockwise
    # from straight down, so the forward half-edges come first, from the lowest to the highest.
    int *stars
    int *star_starts


cdef inline int twin(int edge) noexcept nogil:
    return edge ^ 1


cdef inline int piece_of(int edge) noexcept nogil:
    return edge >> 1


cdef inline Point tail(const HalfEdges *g, int edge) noexcept nogil:
    return point_in(g.ends, 2, edge)


cdef inline Point head(const HalfEdges *g, int edge) noexcept nogil:
    return tail(g, twin(edge))


cdef inline Point position(const HalfEdges *g, int vertex) noexcept nogil:
    return tail(g, g.stars[g.star_starts[vertex]])


cdef inline int side_of_half_edge(
    const HalfEdges *g, int edge, Point p, Watch *watch
) except -2 nogil:
    """1 if p is left of the half-edge, -1 if it is right, and 0 if it is on its line. Exact."""
    cdef Wall wall = wall_between(tail(g, edge), head(g, edge))
    return side_of_edge(&wall, p, watch)

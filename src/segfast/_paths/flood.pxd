# A flood fill of the mesh from a search's start, to prove that there is no way to its goal.
#
# A body cannot cross a side that is shorter than its width. And if it crosses a triangle whose
# third side is a wall, it passes between that wall and the opposite vertex. The flood minds those
# two gaps. It may get through others, and then proves nothing.

from libc.stdint cimport uint8_t

from segfast._core.buffer cimport Buffer, empty, push, release
from segfast._core.interrupts cimport tick
from segfast._core.memory cimport allocate_zeros, free
from segfast._exact.predicates.walls cimport compare_distance
from segfast._exact.questions cimport LESS
from segfast._exact.shapes cimport Point, Wall, wall_between
from segfast._paths.frontier cimport Search
from segfast._paths.mesh cimport NO_EDGE, TRIANGLE_WORK, HalfEdge, Mesh, locate, place_of


cdef inline int is_narrow(const Search *s, int vertex, int first, int second) except -1 nogil:
    """Whether a vertex with a wall is nearer than the body's width to the segment between two."""
    cdef const Mesh *mesh = s.plan.mesh
    cdef Wall wall = wall_between(place_of(mesh, first), place_of(mesh, second))
    return (s.plan.radius > s.plan.margin and mesh.vertices[vertex].layers & s.tree.mask != 0
            and mesh.vertices[first].layers & s.tree.mask != 0
            and compare_distance(place_of(mesh, vertex), &wall,
                                 2 * (s.plan.radius - s.plan.margin)) == LESS)


cdef inline int enter(const Search *s, int edge, uint8_t *entered, Buffer *stack) except -1 nogil:
    """Cross into a triangle by a half-edge, unless that is a wall or too short for the body."""
    cdef const HalfEdge *e = s.plan.mesh.edges + edge
    if not (edge == NO_EDGE or entered[edge] or e.layers & s.tree.mask
            or is_narrow(s, e.origin, e.end, e.end)):
        entered[edge] = True
        (<int *>push(stack, sizeof(int)))[0] = edge
    return 0


cdef inline int triangle_at(const Search *s, Point p) except -1 nogil:
    """The first half-edge of one that holds it. Outside the frame, one at the frame will serve."""
    cdef int edge = locate(s.plan.mesh, p, s.watch)
    return (s.plan.mesh.hull[0] if edge == NO_EDGE else edge) // 3 * 3


cdef inline int is_cut_off(const Search *s, Py_ssize_t steps) except -1 nogil:
    """True if it proves that in so many steps."""
    cdef const HalfEdge *edges = s.plan.mesh.edges
    cdef const HalfEdge *e
    cdef uint8_t *entered = <uint8_t *>allocate_zeros(s.plan.mesh.edge_count)
    cdef Buffer stack = empty()
    cdef int place, edge, first
    try:
        for place in range(s.start.count):
            first = triangle_at(s, s.start.places[place].center)
            for edge in range(first, first + 3):
                enter(s, edges[edge].twin, entered, &stack)
                entered[edge] = True
        while stack.count:
            if steps == 0:
                return False
            stack.count, steps = stack.count - 1, steps - 1
            e = edges + (<int *>stack.data)[stack.count]
            if not (edges[e.left].layers & s.tree.mask and is_narrow(s, e.end, e.apex, e.origin)):
                enter(s, e.right, entered, &stack)
            if not (edges[e.right].layers & s.tree.mask and is_narrow(s, e.origin, e.end, e.apex)):
                enter(s, e.left, entered, &stack)
            tick(s.watch, 4 * TRIANGLE_WORK)
        for place in range(s.tree.goal.count):
            first = triangle_at(s, s.tree.goal.places[place].center)
            if entered[first] | entered[first + 1] | entered[first + 2]:
                return False
        return True
    finally:
        free(entered)
        release(&stack)

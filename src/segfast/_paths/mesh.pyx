"""Making the navigation mesh from a triangulation, and finding a point in it."""

cimport cython
from libc.math cimport sqrt

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport tick
from segfast._core.machine cimport least, most
from segfast._core.memory cimport allocate, allocate_zeros, free

from segfast._core.machine import guarded


@cython.final
cdef class NavigationMesh:
    """`mesh_of` makes one."""

    def __dealloc__(self):
        free(self.mesh.vertices)
        if self.mesh.edges != NULL:
            free(self.mesh.edges - 1)
        free(self.mesh.hints)

    def __sizeof__(self):
        return (self.mesh.vertex_count * sizeof(Vertex) + self.mesh.edge_count * sizeof(HalfEdge)
                + self.mesh.side * self.mesh.side * sizeof(int))


@guarded
def mesh_of(points, point_layers, origins, twins, edge_layers, low, high):
    """The arrays are by vertex and by half-edge. Most vertices lie between `low` and `high`."""
    cdef NavigationMesh made = NavigationMesh()
    cdef Mesh *mesh = &made.mesh
    mesh.vertex_count, mesh.edge_count = len(points), len(origins)
    mesh.vertices = <Vertex *>allocate(mesh.vertex_count * sizeof(Vertex))
    mesh.edges = <HalfEdge *>allocate((mesh.edge_count + 1) * sizeof(HalfEdge)) + 1
    mesh.edges[NO_EDGE].layers = 0
    cdef const double *places = <double *>items_of(points, sizeof(double))
    cdef const uint32_t *layers = <uint32_t *>items_of(point_layers, sizeof(uint32_t))
    cdef int vertex
    for vertex in range(mesh.vertex_count):
        mesh.vertices[vertex] = Vertex(places[2 * vertex], places[2 * vertex + 1], layers[vertex], 0)
    link_edges(mesh, <int *>items_of(origins, sizeof(int)), <int *>items_of(twins, sizeof(int)),
               <uint32_t *>items_of(edge_layers, sizeof(uint32_t)))
    place_hints(mesh, Point(low[0], low[1], 0.0), Point(high[0], high[1], 0.0))
    return made


cdef void link_edges(
    Mesh *mesh, const int *origins, const int *twins, const uint32_t *layers
) noexcept nogil:
    cdef int edge, after, before
    for edge in range(mesh.edge_count):
        after, before = edge + (1 if edge % 3 < 2 else -2), edge + (-1 if edge % 3 else 2)
        mesh.edges[edge] = HalfEdge(origins[edge], origins[after], origins[before], after,
                                    twins[edge], twins[after], twins[before], layers[edge])
        mesh.vertices[origins[edge]].layers |= layers[edge]
        mesh.vertices[origins[edge]].edge = edge
        if twins[edge] == NO_EDGE:
            mesh.hull[origins[edge]] = edge
    for edge in mesh.hull:
        mesh.vertices[origins[edge]].edge = edge


cdef inline Py_ssize_t cell_of(const Mesh *mesh, Point p) noexcept nogil:
    cdef double x = least(most((p.x - mesh.low.x) * mesh.scale.x, 0.0), mesh.side - 1)
    cdef double y = least(most((p.y - mesh.low.y) * mesh.scale.y, 0.0), mesh.side - 1)
    return <Py_ssize_t>y * mesh.side + <Py_ssize_t>x


cdef int place_hints(Mesh *mesh, Point low, Point high) except -1 nogil:
    """A cell with no vertex takes the hint of the cell before it, and then of the one after it."""
    mesh.side, mesh.low = <int>sqrt(mesh.vertex_count), low
    mesh.scale = Point(mesh.side / (high.x - low.x), mesh.side / (high.y - low.y), 0.0)
    cdef Py_ssize_t cell, cells = <Py_ssize_t>mesh.side * mesh.side
    mesh.hints = <int *>allocate_zeros(cells * sizeof(int))
    cdef int vertex
    for vertex in range(FRAME, mesh.vertex_count):
        mesh.hints[cell_of(mesh, place_of(mesh, vertex))] = mesh.vertices[vertex].edge
    for cell in range(cells):
        if cell % mesh.side and not mesh.hints[cell]:
            mesh.hints[cell] = mesh.hints[cell - 1]
    for cell in range(cells - 2, -1, -1):
        if not mesh.hints[cell]:
            mesh.hints[cell] = mesh.hints[cell + 1]
    return 0


cdef int locate(const Mesh *mesh, Point p, Watch *watch) except -2 nogil:
    """A stochastic walk (Devillers, Pion and Teillaud), since a fixed order could go in circles."""
    cdef int edge = mesh.hints[cell_of(mesh, p)], first, second
    cdef uint32_t chance = 1
    if side_of_edge(mesh, edge, p) < 0:
        edge = mesh.edges[edge].twin
    while edge != NO_EDGE:
        first = mesh.edges[edge].next
        second = mesh.edges[first].next
        chance = chance * 1664525U + 1013904223U
        if chance >> 31:
            first, second = second, first
        if side_of_edge(mesh, first, p) < 0:
            edge = mesh.edges[first].twin
        elif side_of_edge(mesh, second, p) < 0:
            edge = mesh.edges[second].twin
        else:
            break
        tick(watch, TRIANGLE_WORK)
    return edge

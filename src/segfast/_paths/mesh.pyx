"""Making the navigation mesh from a triangulation, finding a point in it, and looking from one."""

cimport cython
from libc.math cimport sqrt

from segfast._core.arrays cimport items_of
from segfast._core.buffer cimport push
from segfast._core.interrupts cimport tick
from segfast._core.machine cimport least, most
from segfast._core.memory cimport allocate, allocate_zeros, free
from segfast._exact.shapes cimport point_in, precedes, same

from segfast._core.machine import guarded


@cython.final
cdef class NavigationMesh:
    """`mesh_of` makes one."""

    def __dealloc__(self):
        free(self.mesh.vertices)
        free(self.mesh.edges)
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
    mesh.edges = <HalfEdge *>allocate(mesh.edge_count * sizeof(HalfEdge))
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


cdef inline int side_of_edge(const Mesh *mesh, int edge, Point p) except -2 nogil:
    cdef const HalfEdge *e = mesh.edges + edge
    return side_of(place_of(mesh, e.origin), place_of(mesh, e.end), p)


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
        tick(watch, CONE_WORK)
    return edge


cdef inline int add_cone(const View *view, int edge, int right, int left, Buffer *cones) except -1 nogil:
    (<Cone *>push(cones, sizeof(Cone)))[0] = Cone(edge, right, left, is_ghost(view, right), 0)
    return 0


cdef inline int look_through(const View *view, int edge, Buffer *cones) except -1 nogil:
    """Add the cone that leaves the eye's own triangle by this side."""
    cdef const HalfEdge *e = view.mesh.edges + edge
    return add_cone(view, e.twin, e.origin, e.end, cones)


cdef int open_fan(const View *view, int first, int last, Buffer *cones) except -1 nogil:
    cdef int edge = first
    while True:
        look_through(view, view.mesh.edges[edge].next, cones)
        edge = view.mesh.edges[edge].left
        if edge == last or edge == NO_EDGE:
            return 0


cdef int open_view(const View *view, Buffer *cones, Watch *watch) except -1 nogil:
    cdef const Mesh *mesh = view.mesh
    cdef int edge = locate(mesh, view.eye, watch), twin, k
    if edge == NO_EDGE:
        for k in range(FRAME):
            edge = mesh.hull[k]
            if side_of_edge(mesh, edge, view.eye) < 0:
                add_cone(view, edge, mesh.edges[edge].end, mesh.edges[edge].origin, cones)
        return 0
    for k in range(3):
        edge = mesh.edges[edge].next
        if same(2, view.eye, place_of(mesh, mesh.edges[edge].origin)):
            edge = mesh.vertices[mesh.edges[edge].origin].edge
            return open_fan(view, edge, edge, cones)
    for k in range(3):
        edge = mesh.edges[edge].next
        twin = mesh.edges[edge].twin
        if side_of_edge(mesh, edge, view.eye):
            look_through(view, edge, cones)
        elif twin != NO_EDGE:  # the eye is on this side, and so in the next triangle too
            look_through(view, mesh.edges[twin].next, cones)
            look_through(view, mesh.edges[mesh.edges[twin].next].next, cones)
    return 0


cdef inline int add_seen(Buffer *seen, int vertex, uint32_t crossed) except -1 nogil:
    (<Seen *>push(seen, sizeof(Seen)))[0] = Seen(vertex, crossed)
    return 0


cdef int list_nearest(const Buffer *cones, Buffer *seen) except -1 nogil:
    cdef const Cone *first = <const Cone *>cones.data
    cdef Py_ssize_t i
    for i in range(cones.count):
        add_seen(seen, first[i].right, 0)
        if first[i].left != first[i + 1 if i + 1 < cones.count else 0].right:
            add_seen(seen, first[i].left, 0)
    return 0


cdef Py_ssize_t list_visible(
    const View *shared, Buffer *cones, bint skips_west, Buffer *seen, Watch *watch
) except -1 nogil:
    cdef View view = shared[0]  # a copy can stay in registers
    cdef const Vertex *vertices = view.mesh.vertices
    cdef Py_ssize_t steps = 0
    cdef Cone cone, branch
    cdef int vertex
    list_nearest(cones, seen)
    while cones.count:
        cones.count -= 1
        cone = (<Cone *>cones.data)[cones.count]
        while is_open(&view, cone.edge):
            if skips_west and most(vertices[cone.right].x, vertices[cone.left].x) < view.eye.x:
                break
            vertex = advance(&view, &cone, &branch)
            steps += 1
            if vertex != NO_VERTEX:
                add_seen(seen, vertex, cone.crossed)
                if is_open(&view, branch.edge):
                    (<Cone *>push(cones, sizeof(Cone)))[0] = branch
    tick(watch, CONE_WORK * steps)
    return steps


cdef inline bint stops_by(Point eye, Point p, Point vertex) noexcept nogil:
    """For a point on the ray from the eye through a vertex, whether it is no further."""
    return same(2, p, vertex) or precedes(2, eye, vertex) != precedes(2, vertex, p)


cdef int is_in_view(const View *view, const Buffer *cones, Point p, Watch *watch) except -1 nogil:
    cdef const Mesh *mesh = view.mesh
    cdef int edge = NO_EDGE, right, left, side
    cdef Cone cone
    cdef Point apex
    if same(2, view.eye, p):
        return True
    for cone in (<Cone *>cones.data)[:cones.count]:
        right = side_of(view.eye, place_of(mesh, cone.right), p)
        left = side_of(view.eye, place_of(mesh, cone.left), p)
        if right >= 0 and left <= 0:
            if right == 0 or left == 0:
                return stops_by(view.eye, p, place_of(mesh, cone.left if right else cone.right))
            edge = cone.edge
            break
    while edge != NO_EDGE and side_of_edge(mesh, edge, p) > 0:
        if not is_open(view, edge):
            return False
        apex = place_of(mesh, mesh.edges[edge].apex)
        side = side_of(view.eye, p, apex)
        if side == 0:
            return stops_by(view.eye, p, apex)
        edge = mesh.edges[edge].right if side > 0 else mesh.edges[edge].left
        tick(watch, CONE_WORK)
    return True

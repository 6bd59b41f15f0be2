"""Opening a view of the mesh, and following its cones."""

from libc.string cimport memmove

from segfast._core.buffer cimport push, reserve
from segfast._core.interrupts cimport tick
from segfast._exact.shapes cimport precedes, same
from segfast._paths.mesh cimport FRAME, TRIANGLE_WORK, locate, side_of_edge

cdef enum:
    USUAL_CONES = 48  # room for these is made at once, rather than a few at a time
    SQUEEZE_PERIOD = 4  # in waves: the test costs as much as a step


cdef inline int add_cone(const View *view, int edge, int right, int left, Buffer *cones) except -1 nogil:
    (<Cone *>push(cones, sizeof(Cone)))[0] = Cone(
        edge, right, left, 0, is_ghost(view, right), outcode(view, right), outcode(view, left))
    return 0


cdef inline int look_through(const View *view, int edge, Buffer *cones) except -1 nogil:
    """Add the cone that leaves the eye's own triangle by this side."""
    cdef const HalfEdge *e = view.mesh.edges + edge
    return add_cone(view, e.twin, e.origin, e.end, cones)


cdef int open_fan(const View *view, int first, int last, Buffer *cones) except -1 nogil:
    cdef int edge = first
    cones.count = 0
    while True:
        look_through(view, view.mesh.edges[edge].next, cones)
        edge = view.mesh.edges[edge].left
        if edge == last or edge == NO_EDGE:
            return 0


cdef int open_view(const View *view, Buffer *cones, Watch *watch) except -1 nogil:
    cdef const Mesh *mesh = view.mesh
    cdef int edge = locate(mesh, view.eye, watch), twin, k
    cones.count = 0
    reserve(cones, USUAL_CONES, sizeof(Cone))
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


cdef int list_nearest(const View *view, Buffer *cones, Buffer *seen) except -1 nogil:
    cdef Cone *first = <Cone *>cones.data
    cdef Py_ssize_t index, count = cones.count
    seen.count = cones.count = 0
    reserve(seen, 2 * count + 2 * USUAL_CONES, sizeof(Seen))
    cdef Seen *found = <Seen *>seen.data
    for index in range(count):
        found[seen.count], found[seen.count + 1] = Seen(first[index].right, 0), Seen(first[index].left, 0)
        seen.count += 1 + (first[index].left != first[index + 1 if index + 1 < count else 0].right)
    for index in range(count):
        first[cones.count] = first[index]
        cones.count += goes_on(view, first + index)
    return 0


cdef inline Py_ssize_t expand(
    const View *shared, const Blinkers *blinkers, Buffer *cones, Buffer *seen, Watch *watch
) except -1 nogil:
    """Breadth first: a wave of cones all take one step, and so do not wait for each other."""
    cdef Mesh mesh = shared.mesh[0]  # copies can stay in registers
    cdef View view = View(&mesh, shared.eye, shared.mask, shared.width, shared.has_ghosts, blinkers,
                          shared.error)
    cdef Py_ssize_t steps = 0, waves = 0, count, index
    cdef Cone *wave
    cdef Cone *made
    cdef Seen *found
    cdef Parts parts
    while cones.count:
        count = cones.count
        reserve(cones, 2 * count, sizeof(Cone))
        reserve(seen, count, sizeof(Seen))
        wave, found = <Cone *>cones.data, <Seen *>seen.data + seen.count
        made = wave + count
        for index in range(count):
            advance(&view, wave[index], &parts)
            found[0] = parts.seen
            found += parts.is_seen
            made[0] = parts.right
            made += parts.has_right
            made[0] = parts.left
            made += parts.has_left
        steps += count
        seen.count, cones.count = found - <Seen *>seen.data, made - (wave + count)
        waves += 1
        if view.width and waves % SQUEEZE_PERIOD == 0:
            made = wave
            for index in range(count, count + cones.count):
                made[0] = wave[index]
                made += not is_squeezed(&view, made)
            cones.count = made - wave
        else:
            memmove(wave, wave + count, cones.count * sizeof(Cone))
        tick(watch, TRIANGLE_WORK * count)
    return steps


cdef Py_ssize_t list_visible(
    const View *view, Buffer *cones, Buffer *seen, Watch *watch
) except -1 nogil:
    cdef Blinkers blinkers
    list_nearest(view, cones, seen)
    if view.blinkers == NULL:  # the loop is compiled for each case
        return expand(view, NULL, cones, seen, watch)
    blinkers = view.blinkers[0]
    return expand(view, &blinkers, cones, seen, watch)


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
        tick(watch, TRIANGLE_WORK)
    return True

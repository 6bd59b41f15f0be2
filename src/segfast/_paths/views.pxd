# What a point sees of the mesh, by triangular expansion (Bungiu and others, 2014).
#
# A cone of view enters a triangle by a half-edge, and leaves by one or both of the other sides.
# Every test is exact. A vertex hides what is straight behind it, unless it is a *ghost*: one that a
# body need not mind, since the mask sees none of its walls.

from libc.math cimport fabs
from libc.stdint cimport uint32_t, uint8_t

from segfast._core.buffer cimport Buffer
from segfast._core.interrupts cimport Watch
from segfast._core.machine cimport least, most, rarely
from segfast._exact.arithmetic.bound cimport FLOOR, U
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport Point
from segfast._exact.vectors cimport from_to
from segfast._paths.angles cimport across, along
from segfast._paths.mesh cimport NO_EDGE, HalfEdge, Mesh, place_of

cdef struct Cone:  # what lies strictly between the rays from an eye through two vertices
    int edge       # by which it is about to enter a triangle
    int right
    int left
    uint32_t crossed    # the layers of the walls that it has passed, in a view with blinkers
    uint8_t is_closed   # it holds its right ray too, which has met only ghosts
    uint8_t right_code  # the outcodes of that edge's ends
    uint8_t left_code

cdef struct Seen:
    int vertex
    uint32_t crossed  # the layers of the walls on the way to it

cdef struct Parts:  # of a cone that has gone through a triangle
    Cone right
    Cone left
    Seen seen  # the apex
    bint has_right
    bint has_left
    bint is_seen

# Convex parts of the plane in which nothing matters to an eye, and which reach to infinity away
# from it. A vertex's *outcode* has a bit for each that holds it, as in Cohen and Sutherland's
# clipping. A cone is dropped when both ends of its edge are in the same part.
cdef struct Blinkers:
    Point normal    # one is the half-plane beyond a line with this normal
    Point[2] walls  # and two are wedges, to the left of one of these and the right of the other
    double width    # each begins this far from its lines through the eye
    double tilt     # and by this much more for each unit of distance

cdef struct View:
    const Mesh *mesh
    Point eye
    uint32_t mask  # of the walls that stop a cone
    double width   # a little under that of the body, or 0 for a point
    bint has_ghosts
    const Blinkers *blinkers  # or NULL
    double error   # a bound on that of a cross product of the ways to two vertices

# Make these the first cones of a view, whose rays pass through the vertices next to the eye.
cdef int open_view(const View *view, Buffer *cones, Watch *watch) except -1 nogil
# The same for an eye at a vertex, counter-clockwise from one of its half-edges to another.
cdef int open_fan(const View *view, int first, int last, Buffer *cones) except -1 nogil
# Make `seen` the vertices on the rays of the first cones, and drop those cones that cannot go on.
cdef int list_nearest(const View *view, Buffer *cones, Buffer *seen) except -1 nogil
# Use up the first cones, and make `seen` all the vertices in view. Returns the triangles entered.
cdef Py_ssize_t list_visible(
    const View *view, Buffer *cones, Buffer *seen, Watch *watch
) except -1 nogil
# Whether the way to a point crosses no wall and passes no vertex, given the first cones.
cdef int is_in_view(const View *view, const Buffer *cones, Point p, Watch *watch) except -1 nogil


cdef inline View view_from(
    const Mesh *mesh, Point eye, uint32_t mask, double radius, double margin,
    const Blinkers *blinkers,
) noexcept nogil:
    """The bound is that of the screen `orient`, for products as large as the frame allows."""
    cdef Point low = from_to(eye, place_of(mesh, 0)), high = from_to(eye, place_of(mesh, 2))
    cdef double product = most(fabs(low.x), fabs(high.x)) * most(fabs(low.y), fabs(high.y))
    return View(mesh, eye, mask, 2 * most(radius - margin, 0.0), radius > 0, blinkers,
                (2 * product + FLOOR) * (5 * U))


cdef inline int either(bint condition, int yes, int no) noexcept nogil:
    return no ^ ((yes ^ no) & -<int>condition)


cdef inline bint is_ghost(const View *view, int vertex) noexcept nogil:
    return view.has_ghosts & (view.mesh.vertices[vertex].layers & view.mask == 0)


cdef inline bint is_open(const View *view, int edge) noexcept nogil:
    return (edge != NO_EDGE) & (view.mesh.edges[edge].layers & view.mask == 0)


cdef inline Point way_to(const View *view, int vertex) noexcept nogil:
    return from_to(view.eye, place_of(view.mesh, vertex))


cdef inline uint8_t outcode(const View *view, int vertex) noexcept nogil:
    cdef const Blinkers *b = view.blinkers
    if b == NULL:
        return 0
    cdef Point way = way_to(view, vertex)
    cdef double limit = b.width + b.tilt * (fabs(way.x) + fabs(way.y))
    cdef double first = across(way, b.walls[0]), second = across(way, b.walls[1])
    return ((along(b.normal, way) > limit) | ((first > limit) & (second < -limit)) << 1
            | ((first < -limit) & (second > limit)) << 2)


cdef inline bint goes_on(const View *view, const Cone *cone) noexcept nogil:
    cdef bint is_hidden = view.blinkers != NULL and cone.right_code & cone.left_code != 0
    return is_open(view, cone.edge) & (not is_hidden)


cdef inline bint is_squeezed(const View *view, const Cone *cone) noexcept nogil:
    """Whether no leg to a corner beyond the cone's edge can pass between the vertices A and B of
    its two rays.

    A body's leg starts within a radius of the eye and keeps a radius from A and B. If it goes past
    both, its heading is in the cone, and one of them is a width or more from the other's ray. A leg
    to a corner at a distance L is at least sqrt(L**2 - width**2) long, and twice the width is
    ample.
    """
    cdef Point a = way_to(view, cone.right), b = way_to(view, cone.left)
    cdef double a2 = along(a, a), b2 = along(b, b), area = across(a, b) + view.error
    cdef double width2 = view.width * view.width
    cdef const HalfEdge *edge = view.mesh.edges + cone.edge
    cdef double depth = least(along(a, way_to(view, edge.origin)), along(a, way_to(view, edge.end)))
    return ((area * area < width2 * least(a2, b2)) & (along(a, b) > 0)
            & (depth * fabs(depth) > a2 * (most(a2, b2) + 4 * width2))
            & (not is_ghost(view, cone.right) | is_ghost(view, cone.left)))


cdef inline int advance(const View *view, Cone cone, Parts *parts) except -1 nogil:
    """Take a cone through its triangle. Which way it goes is unpredictable, and so is no branch."""
    cdef const HalfEdge *edge = view.mesh.edges + cone.edge
    cdef Point apex = way_to(view, edge.apex)
    cdef double right = across(way_to(view, cone.right), apex)
    cdef double left = across(way_to(view, cone.left), apex)
    cdef bint past_right = right > 0, before_left = left < 0, is_seen = past_right & before_left
    if rarely(not (fabs(right) > view.error and fabs(left) > view.error)):
        apex = place_of(view.mesh, edge.apex)
        right = side_of(view.eye, place_of(view.mesh, cone.right), apex)
        left = side_of(view.eye, place_of(view.mesh, cone.left), apex)
        past_right, before_left = right > 0, left < 0
        is_seen = before_left & (right + cone.is_closed > 0)
    cdef uint32_t crossed = 0 if view.blinkers == NULL else cone.crossed | edge.layers
    cdef uint8_t code = outcode(view, edge.apex)
    parts.seen, parts.is_seen = Seen(edge.apex, crossed), is_seen
    parts.right = Cone(edge.right, cone.right, either(before_left, edge.apex, cone.left), crossed,
                       cone.is_closed, cone.right_code, code)
    parts.left = Cone(edge.left, either(past_right, edge.apex, cone.right), cone.left, crossed,
                      either(is_seen, is_ghost(view, edge.apex), cone.is_closed), code,
                      cone.left_code)
    parts.has_right = past_right & goes_on(view, &parts.right)
    parts.has_left = before_left & goes_on(view, &parts.left)
    return 0

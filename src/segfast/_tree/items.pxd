# The items of a BVH that is being built: reading them, bounding them, and copying them to leaves.

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy

from segfast._core.machine cimport INFINITY, least, most, prefetch
from segfast._exact.screens.boxes cimport float_below, fused_margin
from segfast._exact.screens.facets cimport Facets, set_facet
from segfast._exact.screens.triangles cimport largest_of
from segfast._exact.shapes cimport BOX, CAPSULE, TRIANGLE, Item, Point, Solid, Triangle, point_in
from segfast._tree.nodes cimport (
    HORIZON, WIDTH, Bvh, Leaf, Node, count_of, in_frame, leaf_of, place_of, step_in_frame,
    triangle_of,
)
from segfast._tree.split cimport Bounds

cdef enum:
    # An item's index rides in a float of its bounds. Adding this makes its bits those of a normal
    # float, since arithmetic on a subnormal one is slow.
    INDEX_BITS = 0x30000000

cdef struct Source:  # the arrays that the items come from
    Solid solid
    int count
    const double *first     # vertices, or low corners
    const double *second    # NULL, radii or high corners
    const int32_t *corners  # the vertex numbers of each triangle or edge
    int dim                 # of boxes


cdef inline Item item_from(const Source *s, Py_ssize_t i) noexcept nogil:
    cdef Item item
    item.triangle.c = Point(0.0, 0.0, 0.0)  # so that every field is set
    if s.solid == TRIANGLE:
        item.triangle.a = point_in(s.first, 3, s.corners[3 * i])
        item.triangle.b = point_in(s.first, 3, s.corners[3 * i + 1])
        item.triangle.c = point_in(s.first, 3, s.corners[3 * i + 2])
    elif s.solid == CAPSULE:
        item.capsule.a = point_in(s.first, 3, s.corners[2 * i])
        item.capsule.b = point_in(s.first, 3, s.corners[2 * i + 1])
        item.capsule.radius = s.second[i] if s.second else 0.0
    else:
        item.box.lo, item.box.hi = point_in(s.first, s.dim, i), point_in(s.second, s.dim, i)
    return item


cdef inline void bound(const Bvh *bvh, const Item *item, int index, Bounds *b) noexcept nogil:
    """An item's box in the frame, rounded outward. Every kind of item starts with two points."""
    cdef Point p = in_frame(bvh, item.triangle.a), q = in_frame(bvh, item.triangle.b)
    cdef Point r = in_frame(bvh, item.triangle.c) if bvh.solid == TRIANGLE else q
    cdef double radius = 0.5 * item.capsule.radius * bvh.scale if bvh.solid == CAPSULE else 0.0
    cdef double[6] corner = [
        least(least(p.x, q.x), r.x), least(least(p.y, q.y), r.y), least(least(p.z, q.z), r.z),
        -most(most(p.x, q.x), r.x), -most(most(p.y, q.y), r.y), -most(most(p.z, q.z), r.z)]
    cdef uint32_t bits = INDEX_BITS + index
    cdef double largest = most(most(largest_of(p), largest_of(q)), largest_of(r))
    cdef int axis
    for axis in range(6 if bvh.solid == TRIANGLE else 0):  # a wave's fused test needs more margin
        corner[axis] -= fused_margin(corner[axis], largest)
        corner[axis] = corner[axis] if largest < 0.5 * HORIZON else -INFINITY
    for axis in range(3):
        b.low[axis] = max(float_below(corner[axis], radius), <float>-HORIZON)
        b.minus_high[axis] = max(float_below(corner[3 + axis], radius), <float>-HORIZON)
    memcpy(&b.index, &bits, sizeof(float))
    b.unused = 0


cdef inline int index_in(const Bounds *b) noexcept nogil:
    cdef uint32_t bits
    memcpy(&bits, &b.index, sizeof(float))
    return <int>(bits - INDEX_BITS)


cdef inline void fill_fields(
    const Source *s, const Bounds *items, Bvh *bvh, int code
) noexcept nogil:
    """Copy a leaf's capsules or boxes to it. Its slots are its items' places among the bounds."""
    cdef Leaf leaf = leaf_of(bvh, code)
    cdef Py_ssize_t lane, field
    cdef Item item
    for lane in range(leaf.count):
        (<int *>leaf.ids)[lane] = index_in(items + place_of(code) + lane)
        item = item_from(s, leaf.ids[lane])
        for field in range(<int>s.solid):
            (<double *>leaf.fields)[field * leaf.count + lane] = item.fields[field]


cdef inline void fill_facets(
    const Bounds *items, int count, const Bvh *bvh, Facets *facets
) noexcept nogil:
    """Copy some triangles to a leaf. The lanes that are left over repeat the last of them."""
    cdef Triangle t
    cdef int lane
    for lane in range(WIDTH):
        facets.ids[lane] = index_in(items + min(lane, count - 1))
        t = triangle_of(&bvh.mesh, facets.ids[lane])
        set_facet(facets, lane, in_frame(bvh, t.a), step_in_frame(bvh, t.a, t.b),
                  step_in_frame(bvh, t.a, t.c))


cdef inline void prefetch_items(
    const Source *s, const Bounds *items, const Node *node
) noexcept nogil:
    """Prefetch the input of a node's leaves, since it lies in another order."""
    cdef int[WIDTH * WIDTH] indexes
    cdef Py_ssize_t count = 0, k, corner, corners = 3 if s.solid == TRIANGLE else 2
    cdef int lane, code
    for lane in range(WIDTH):
        code = node.children[lane]
        for k in range(<Py_ssize_t>count_of(code) if code < 0 else 0):
            indexes[count], count = index_in(items + place_of(code) + k), count + 1
    for k in range(count):
        if s.solid == BOX:
            prefetch(s.first + <Py_ssize_t>s.dim * indexes[k])
            prefetch(s.second + <Py_ssize_t>s.dim * indexes[k])
        else:
            for corner in range(corners):
                prefetch(<const Point *>s.first + s.corners[corners * indexes[k] + corner])

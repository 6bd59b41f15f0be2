# The items of a BVH as the descent holds them, whatever their kind: their corners and their boxes.

from libc.stdint cimport uint8_t

from segfast._core.buffer cimport Buffer
from segfast._core.lanes cimport (
    Floats, least8, load, magnitude, minus, most8, plus, splat, store, times_plus,
)
from segfast._core.machine cimport least, most
from segfast._exact.screens.boxes cimport float_above
from segfast._exact.screens.triangles cimport largest_of
from segfast._exact.shapes cimport TRIANGLE, Cuboid, Item, Point
from segfast._exact.vectors cimport from_to
from segfast._tree.nodes cimport (
    HORIZON, Bvh, Leaf, Node, count_of, in_frame, leaf_of, place_of, point_of, step_in_frame,
    triangle_of,
)

cdef struct Member:  # an item, with its index in the input
    Item item
    int index
    uint8_t[2] ends  # the corners of its longest side, once `find_ends` has run
    uint8_t hub      # then also the corner that is likeliest to be the centre of a fan

cdef struct Hierarchy:  # a BVH with its own nodes, or else with those of regrouping.pxd
    const Bvh *bvh
    const Node *nodes   # in the BVH's frame either way
    Py_ssize_t node_count
    Member *members     # NULL, or the regrouped items, among which a leaf's code gives its place
    Buffer groups       # the nodes of those
    Buffer hulls        # WIDTH for each such node


cdef inline void copy_leaf(const Bvh *bvh, int code, Member *room) noexcept nogil:
    """Copy the items of a leaf, without any radius."""
    cdef Leaf leaf
    cdef size_t lane
    if bvh.solid == TRIANGLE:
        for lane in range(count_of(code)):
            room[lane].index = bvh.facets[place_of(code)].ids[lane]
            room[lane].item.triangle = triangle_of(&bvh.mesh, room[lane].index)
        return
    leaf = leaf_of(bvh, code)
    for lane in range(count_of(code)):
        room[lane].index = leaf.ids[lane]
        room[lane].item.box = Cuboid(point_of(&leaf, lane, 0), point_of(&leaf, lane, 3))


cdef inline int corner_count(const Bvh *bvh) noexcept nogil:
    """A box counts as its low and high corners, which is right for upright axes."""
    return 3 if bvh.solid == TRIANGLE else 2


cdef inline const Point *corners_of(const Member *member) noexcept nogil:
    return &member.item.triangle.a


cdef inline Point end_of(const Member *member, int which) noexcept nogil:
    return corners_of(member)[member.ends[which]]


cdef inline double length_of(const Bvh *bvh, const Member *member) noexcept nogil:
    """Roughly that of its longest side, in the frame."""
    return largest_of(step_in_frame(bvh, end_of(member, 0), end_of(member, 1)))


cdef inline int corner_near(const Member *member, int corners, Point p, double blur) noexcept nogil:
    """The first corner that is within `blur` of a point on each axis, or -1."""
    cdef int k
    for k in range(corners):
        if largest_of(from_to(p, corners_of(member)[k])) <= blur:
            return k
    return -1


cdef inline void find_ends(Member *member, int corners) noexcept nogil:
    """The ends are in rising order on the side's longest axis, so that neighbours agree."""
    cdef const Point *own = corners_of(member)
    cdef double longest = -1, length
    cdef Point step
    cdef int k, after
    for k in range(3 if corners == 3 else 1):
        after = (k + 1) % corners
        step = from_to(own[k], own[after])
        length = largest_of(step)
        if length > longest:
            longest = length
            member.ends[0] = k if most(most(step.x, step.y), step.z) == length else after
            member.ends[1] = k + after - member.ends[0]
    member.hub = member.ends[0]


cdef inline Cuboid box_with(Cuboid box, Point p) noexcept nogil:
    return Cuboid(Point(least(box.lo.x, p.x), least(box.lo.y, p.y), least(box.lo.z, p.z)),
                  Point(most(box.hi.x, p.x), most(box.hi.y, p.y), most(box.hi.z, p.z)))


cdef inline Cuboid box_of(const Member *member, int corners) noexcept nogil:
    cdef const Point *own = corners_of(member)
    return box_with(box_with(Cuboid(own[0], own[0]), own[1]), own[corners - 1])


cdef inline void set_bounds(Node *node, int lane, const Bvh *bvh, Cuboid box) noexcept nogil:
    """Write a box in the BVH's frame. `widen_bounds` must follow, to cover its rounding."""
    cdef Point lo = in_frame(bvh, box.lo), hi = in_frame(bvh, box.hi)
    cdef int axis
    for axis in range(3):
        node.bounds[axis][lane] = <float>(&lo.x)[axis]
        node.bounds[3 + axis][lane] = <float>(&hi.x)[axis]


cdef inline void widen_bounds(Node *node, double radius) noexcept nogil:
    """Widen the eight boxes by a radius of the frame, and by 8 u for their roundings and these."""
    cdef Floats margin = splat(float_above(radius + 1e-30)), share = splat(2.0 ** -21), low, high
    cdef int axis
    for axis in range(3):
        low = least8(load(node.bounds[axis]), splat(<float>HORIZON))
        high = most8(load(node.bounds[3 + axis]), splat(<float>-HORIZON))
        store(node.bounds[axis], minus(low, times_plus(magnitude(low), share, margin)))
        store(node.bounds[3 + axis], plus(high, times_plus(magnitude(high), share, margin)))

# A BVH as the descent sees it, and grouping its items afresh where its boxes cannot part them.
#
# The boxes of long slanted items overlap though the items are far apart, and the centres of those
# boxes say little about which items lie side by side. So each item is taken as the two ends of its
# longest side, a point in six dimensions, and those points are split as in a k-d tree. The groups
# are then thin bundles, which oriented boxes fit well (hulls.pxd). This affects only speed.

from libc.string cimport memset

from segfast._core.buffer cimport Buffer, empty, push, release
from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport INFINITY, least, most
from segfast._core.memory cimport allocate, free
from segfast._exact.screens.boxes cimport float_below
from segfast._exact.shapes cimport TRIANGLE, Cuboid, Point
from segfast._tree.hulls cimport (
    Hull, Member, corner_count, corners_of, end_of, find_ends, fit_hull, has_corner_at,
)
from segfast._tree.nodes cimport (
    WIDTH, Bvh, Leaf, Node, count_of, in_frame, leaf_code, leaf_of, place_of, point_of, triangle_of,
)

cdef enum:
    MEMBER_WORK = 16  # of one pass over an item, in the rough nanoseconds that `tick` counts
    MOST_CUTS = 100   # after this many nested cuts a bundle is simply halved, which bounds the time
    BUNDLE_SAMPLE = 16  # about this many of a bundle's items choose its cut

cdef struct Hierarchy:  # its owner calls `release_groups`
    const Bvh *bvh
    const Node *nodes   # the BVH's own, or else those of `groups`, which are in the same frame
    Py_ssize_t node_count
    Member *members     # NULL, or the regrouped items, among which a leaf's code gives its place
    Buffer groups       # of Node
    Buffer hulls        # WIDTH for each of those nodes

cdef struct Bundle:  # a range of the members
    int start
    int count
    int cuts         # the number of nested cuts that led to it
    bint has_hub     # its items are known to have a common corner


cdef inline void release_groups(Hierarchy *h) noexcept nogil:
    free(h.members)
    release(&h.groups)
    release(&h.hulls)


cdef inline const Member *members_of(const Hierarchy *h, int code, Member *room) noexcept nogil:
    """The items of a leaf. Those of the BVH itself are copied to `room`, without any radius."""
    cdef Leaf leaf
    cdef size_t lane
    if h.members != NULL:
        return h.members + place_of(code)
    if h.bvh.solid == TRIANGLE:
        for lane in range(count_of(code)):
            room[lane].index = h.bvh.facets[place_of(code)].ids[lane]
            room[lane].item.triangle = triangle_of(&h.bvh.mesh, room[lane].index)
        return room
    leaf = leaf_of(h.bvh, code)
    for lane in range(count_of(code)):
        room[lane].index = leaf.ids[lane]
        room[lane].item.box = Cuboid(point_of(&leaf, lane, 0), point_of(&leaf, lane, 3))
    return room


cdef inline Cuboid box_with(Cuboid box, Point p) noexcept nogil:
    return Cuboid(Point(least(box.lo.x, p.x), least(box.lo.y, p.y), least(box.lo.z, p.z)),
                  Point(most(box.hi.x, p.x), most(box.hi.y, p.y), most(box.hi.z, p.z)))


cdef inline Cuboid box_of(const Member *member, int corners) noexcept nogil:
    cdef const Point *own = corners_of(member)
    return box_with(box_with(Cuboid(own[0], own[0]), own[1]), own[corners - 1])


cdef inline void set_bounds(
    Node *node, int lane, const Bvh *bvh, Cuboid box, double radius
) noexcept nogil:
    """Write a box in the BVH's frame, widened by a radius of that frame and rounded outward."""
    cdef Point lo = in_frame(bvh, box.lo), hi = in_frame(bvh, box.hi)
    cdef int axis
    for axis in range(3):
        node.bounds[axis][lane] = float_below((&lo.x)[axis], radius)
        node.bounds[3 + axis][lane] = -float_below(-(&hi.x)[axis], radius)


cdef inline double key_of(const Member *member, int key) noexcept nogil:
    """One of its six coordinates."""
    return (&corners_of(member)[member.ends[key // 3]].x)[key % 3]


cdef inline bint is_spoked(const Member *members, int count, int corners, Point hub) noexcept nogil:
    """Whether a quarter of a sample have a corner at the hub."""
    cdef int i = 0, balance = 0
    while i < count:
        balance += 3 if has_corner_at(members + i, corners, hub) else -1
        i += 1 + count // BUNDLE_SAMPLE
    return balance >= 0


cdef inline int move_to_front(
    Member *members, int count, int corners, const Point *hub, int key, double limit
) noexcept nogil:
    """Count those with a corner at the hub, or for NULL those whose key is below the limit."""
    cdef int i, front = 0
    for i in range(count):
        if (has_corner_at(members + i, corners, hub[0]) if hub != NULL
                else key_of(members + i, key) < limit):
            if i != front:
                members[i], members[front] = members[front], members[i]
            front += 1
    return front


cdef inline int cut(Member *members, int count, int corners, bint *has_hub) noexcept nogil:
    """Reorder a bundle into two parts, and return the size of the first, which may be all or none.

    A fan is first parted from all else, since one stranger would cost a group its hub. Otherwise
    the cut halves the range of the key that varies most.
    """
    cdef double[6] low, high
    cdef int i = 0, key, widest = 0, front
    cdef Point hub
    for key in range(2 if count > 2 * WIDTH and not has_hub[0] else 0):
        hub = end_of(members + count // 2, key)
        if is_spoked(members, count, corners, hub):
            front = move_to_front(members, count, corners, &hub, 0, 0.0)
            has_hub[0] = True
            if front < count:
                return front
    for key in range(6):
        low[key] = high[key] = key_of(members + count - 1, key)
    while i < count:
        for key in range(6):
            low[key] = least(low[key], key_of(members + i, key))
            high[key] = most(high[key], key_of(members + i, key))
        i += 1 + count // BUNDLE_SAMPLE
    for key in range(6):
        widest = key if high[key] - low[key] > high[widest] - low[widest] else widest
    return move_to_front(members, count, corners, NULL, widest,
                         0.5 * low[widest] + 0.5 * high[widest])


cdef inline int divide(Hierarchy *h, Bundle *parts, Watch *watch) except -1 nogil:
    """Cut the first part, and then always the largest, to fill a node. Returns their number."""
    cdef int count = 1, k, front
    cdef Bundle *b
    while count < WIDTH:
        b = parts
        for k in range(count):
            b = parts + k if parts[k].count > b.count else b
        if b.count <= WIDTH:
            break
        tick(watch, MEMBER_WORK * <Py_ssize_t>b.count)
        parts[count], front = b[0], 0
        if b.cuts < MOST_CUTS:
            front = cut(h.members + b.start, b.count, corner_count(h.bvh), &b.has_hub)
        if front == 0 or front == b.count:
            front = b.count // 2
        b.cuts += 1
        parts[count] = Bundle(b.start + front, b.count - front, b.cuts, parts[count].has_hub)
        b.count, count = front, count + 1
    return count


cdef inline int add_group(Hierarchy *h, Buffer *bundles, Watch *watch) except -1 nogil:
    """Make the node of the next bundle, and list each of its parts that is too large for a leaf."""
    cdef Bundle[WIDTH] parts
    parts[0] = (<Bundle *>bundles.data)[h.groups.count]
    cdef int count = divide(h, parts, watch), corners = corner_count(h.bvh), k, i
    cdef Node *node = <Node *>memset(push(&h.groups, sizeof(Node)), 0, sizeof(Node))
    cdef Hull *hulls = <Hull *>push(&h.hulls, WIDTH * sizeof(Hull))
    cdef const Member *members
    cdef Cuboid box, own
    for k in range(count, WIDTH):
        node.floors[k] = <float>INFINITY
    for k in range(count):
        members = h.members + parts[k].start
        box = box_of(members, corners)
        for i in range(1, parts[k].count):
            own = box_of(members + i, corners)
            box = box_with(box_with(box, own.lo), own.hi)
        set_bounds(node, k, h.bvh, box, 0.0)
        fit_hull(h.bvh, members, parts[k].count, hulls + k)
        tick(watch, 2 * MEMBER_WORK * <Py_ssize_t>parts[k].count)
        if parts[k].count <= WIDTH:
            node.children[k] = leaf_code(parts[k].start, parts[k].count)
        else:
            node.children[k] = <int>bundles.count
            (<Bundle *>push(bundles, sizeof(Bundle)))[0] = parts[k]
    return 0


cdef inline int regroup(Hierarchy *h, Watch *watch) except -1 nogil:
    """Replace the nodes of a BVH that has some items."""
    cdef Member *members = <Member *>allocate(h.bvh.count * sizeof(Member))
    cdef Buffer bundles = empty()  # one for each node, made or to be made
    cdef Py_ssize_t node, count = 0, i
    cdef int code
    try:
        for node in range(h.node_count):
            for code in h.nodes[node].children:
                if code < 0:
                    members_of(h, code, members + count)
                    for i in range(count, count + <Py_ssize_t>count_of(code)):
                        find_ends(members + i, corner_count(h.bvh))
                    count += count_of(code)
            tick(watch, WIDTH * WIDTH * MEMBER_WORK)
        h.members, members = members, NULL
        (<Bundle *>push(&bundles, sizeof(Bundle)))[0] = Bundle(0, h.bvh.count, 0, False)
        while h.groups.count < bundles.count:
            add_group(h, &bundles, watch)
    finally:
        free(members)
        release(&bundles)
    h.nodes, h.node_count = <Node *>h.groups.data, h.groups.count
    return 0

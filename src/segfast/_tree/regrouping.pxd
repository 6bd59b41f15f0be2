# Grouping the items of a BVH afresh, where its boxes cannot part them.
#
# The boxes of long slanted items overlap though the items are far apart, and the centres of those
# boxes say little about which items lie side by side. So each item is taken as the two ends of its
# longest side, and those are split as in a k-d tree, along axes that turn with the items. The
# groups are then thin bundles, which oriented boxes fit well (hulls.pxd). This affects only speed.

from libc.string cimport memset

from segfast._core.buffer cimport Buffer, empty, push, release
from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport INFINITY, least, most
from segfast._core.memory cimport allocate
from segfast._exact.screens.triangles cimport dot, moved, size_of
from segfast._exact.shapes cimport Cuboid, Point
from segfast._tree.hulls cimport Hull, choose_axes, fit_hull, widen
from segfast._tree.members cimport (
    Hierarchy, Member, box_of, box_with, copy_leaf, corner_count, corner_near, corners_of, end_of,
    find_ends, length_of, set_bounds, widen_bounds,
)
from segfast._tree.nodes cimport WIDTH, Bvh, Node, count_of, in_frame, leaf_code, step_in_frame

cdef enum:
    MEMBER_WORK = 16  # of one pass over an item, in the rough nanoseconds that `tick` counts
    MOST_CUTS = 100   # after this many nested cuts a bundle is simply halved, which bounds the time
    BUNDLE_SAMPLE = 16  # about this many of a bundle's items choose its cut

cdef struct Bundle:  # a range of the members
    int start
    int count
    int cuts         # the number of nested cuts that led to it
    bint has_hub     # its items are known to have a common corner
    Point hub
    double blur      # how far from the hub that corner may be

cdef enum:  # the keys of a rule, after 0 and 1 for the two ends along its axis
    BY_LENGTH = 2
    BY_HUB = 3

cdef struct Rule:    # for a cut: the items whose key is below the limit go first
    Point axis
    int key
    double limit


cdef inline Point place_of_end(
    const Bvh *bvh, const Bundle *b, const Member *member, int end
) noexcept nogil:
    """An end in the frame; or in a fan, the direction from the hub to the item's middle."""
    if not b.has_hub:
        return in_frame(bvh, end_of(member, end))
    cdef Point way = Point(0.0, 0.0, 0.0)
    cdef int k
    for k in range(corner_count(bvh)):
        way = moved(way, 1.0, step_in_frame(bvh, b.hub, corners_of(member)[k]))
    return moved(Point(0.0, 0.0, 0.0), 1 / (size_of(way) + 1e-300), way)


cdef inline Rule choose_rule(const Bvh *bvh, const Bundle *b, const Member *members) noexcept nogil:
    """Halve the range of the end that varies most along one of the bundle's own axes.

    A cut across the items parts them only if they are staggered by more than their length. So it
    comes last otherwise, and short items, which it would part, are first taken from the long ones.
    """
    cdef double[6] low, high
    cdef double length, shortest = INFINITY, longest = 0, spread, widest = -1
    cdef Point[3] axes
    cdef Point start, end
    cdef int i = 0, k
    choose_axes(bvh, members, b.count, axes)
    for k in range(6):
        low[k], high[k] = INFINITY, -INFINITY
    while i < b.count:
        start = place_of_end(bvh, b, members + i, 0)
        end = start if b.has_hub else place_of_end(bvh, b, members + i, 1)
        widen(low, high, axes, start)
        widen(low + 3, high + 3, axes, end)
        length = length_of(bvh, members + i) if not b.has_hub else 0.0
        shortest, longest = least(shortest, length), most(longest, length)
        i += 1 + b.count // BUNDLE_SAMPLE
    cdef Rule rule = Rule(axes[0], BY_LENGTH, 0.25 * longest)
    if shortest < rule.limit and most(high[0] - low[0], high[3] - low[3]) < 4 * longest:
        return rule
    for k in range(6):
        spread = high[k] - low[k]
        if k % 3 == 0 and spread < 2 * longest:
            spread *= 2.0 ** -30
        if spread > widest:
            widest, rule = spread, Rule(axes[k % 3], k // 3, 0.5 * (low[k] + high[k]))
    return rule


cdef inline bint goes_first(
    const Bvh *bvh, const Bundle *b, const Member *member, Rule rule
) noexcept nogil:
    if rule.key == BY_HUB:
        return corner_near(member, corner_count(bvh), b.hub, b.blur) >= 0
    if rule.key == BY_LENGTH:
        return length_of(bvh, member) < rule.limit
    return dot(rule.axis, place_of_end(bvh, b, member, rule.key)) < rule.limit


cdef inline int move_to_front(
    const Bvh *bvh, const Bundle *b, Member *members, Rule rule
) noexcept nogil:
    """Returns how many go first."""
    cdef int i, front = 0
    for i in range(b.count):
        if goes_first(bvh, b, members + i, rule):
            if i != front:
                members[i], members[front] = members[front], members[i]
            front += 1
    return front


cdef inline bint spot_fan(const Bvh *bvh, Bundle *b, const Member *members) noexcept nogil:
    """Whether a quarter of a sample have a corner at one end of the middle item, the hub."""
    cdef int end, i, balance
    for end in range(2):
        b.hub, i, balance = end_of(members + b.count // 2, end), 0, 0
        while i < b.count:
            balance += 3 if corner_near(members + i, corner_count(bvh), b.hub, b.blur) >= 0 else -1
            i += 1 + b.count // BUNDLE_SAMPLE
        if balance >= 0:
            return True
    return False


cdef inline Bundle cut(const Bvh *bvh, Bundle *b, Member *members) noexcept nogil:
    """Keep one part of a bundle, and return the other. Neither is empty.

    A fan is first parted from all else, since one stranger would cost a group its hub.
    """
    cdef Bundle rest = b[0]
    cdef int front = b.count, i
    cdef Rule rule
    if b.cuts < MOST_CUTS:
        if not b.has_hub and b.count > 2 * WIDTH and spot_fan(bvh, b, members):
            b.has_hub, front = True, move_to_front(bvh, b, members, Rule(b.hub, BY_HUB, 0.0))
            for i in range(front):  # a few copies have other common corners too
                members[i].hub = corner_near(members + i, corner_count(bvh), b.hub, b.blur)
        if front == b.count:
            rest, rule = b[0], choose_rule(bvh, b, members)
            front = move_to_front(bvh, b, members, rule)
    if front == 0 or front == b.count:
        front = b.count // 2
    rest.start, rest.count, rest.cuts = b.start + front, b.count - front, b.cuts + 1
    b.count, b.cuts = front, b.cuts + 1
    return rest


cdef inline int divide(Hierarchy *h, Bundle *parts, Watch *watch) except -1 nogil:
    """Cut the first part, and then always the largest, to fill a node. Returns their number."""
    cdef int count = 1, k
    cdef Bundle *b
    while count < WIDTH:
        b = parts
        for k in range(count):
            b = parts + k if parts[k].count > b.count else b
        if b.count <= WIDTH:
            break
        tick(watch, MEMBER_WORK * <Py_ssize_t>b.count)
        parts[count] = cut(h.bvh, b, h.members + b.start)
        count += 1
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
        set_bounds(node, k, h.bvh, box)
        fit_hull(h.bvh, members, parts[k].count, 2 * parts[k].blur, hulls + k)
        tick(watch, 2 * MEMBER_WORK * <Py_ssize_t>parts[k].count)
        if parts[k].count <= WIDTH:
            node.children[k] = leaf_code(parts[k].start, parts[k].count)
        else:
            node.children[k] = <int>bundles.count
            (<Bundle *>push(bundles, sizeof(Bundle)))[0] = parts[k]
    widen_bounds(node, 0.0)
    return 0


cdef inline int regroup(Hierarchy *h, double tol, Watch *watch) except -1 nogil:
    """Replace the nodes of a BVH that has some items."""
    cdef Buffer bundles = empty()  # one for each node, made or to be made
    cdef Py_ssize_t node, count = 0, i
    cdef Bundle whole = Bundle(0, h.bvh.count, 0, False, h.bvh.middle, 0.5 * tol)
    cdef int code
    h.members = <Member *>allocate(h.bvh.count * sizeof(Member))
    try:
        for node in range(h.node_count):
            for code in (<Node *>h.nodes)[node].children:
                if code < 0:
                    copy_leaf(h.bvh, code, h.members + count)
                    for i in range(count, count + <Py_ssize_t>count_of(code)):
                        find_ends(h.members + i, corner_count(h.bvh))
                    count += count_of(code)
            tick(watch, WIDTH * WIDTH * MEMBER_WORK)
        (<Bundle *>push(&bundles, sizeof(Bundle)))[0] = whole
        while h.groups.count < bundles.count:
            add_group(h, &bundles, watch)
    finally:
        release(&bundles)
    h.nodes, h.node_count = <Node *>h.groups.data, h.groups.count
    return 0

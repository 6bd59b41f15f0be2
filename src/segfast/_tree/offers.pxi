# Offering the leaves along a ray, about a point or in a box, the nearer ones first.

from libc.math cimport fabs

from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport Floats, lowest_bit, store
from segfast._core.machine cimport most, prefetch
from segfast._exact.screens.boxes cimport (
    Beam, Blur, beam_of, blur_of, float_above, may_be_near, may_enter,
)
from segfast._exact.screens.triangles cimport minus
from segfast._exact.shapes cimport Point, is_finite, same
from segfast._tree.nodes cimport LEAF, MOST_DEPTH, WIDTH, Leaf, Node, Nodes, Search, in_frame

cdef enum:
    LEAF_WORK = 64

cdef struct Probe:  # what the boxes are screened against
    bint is_ray     # a constant
    Beam[3] beams
    Blur blur
    double units    # of the frame, in a unit of the search's reach

cdef struct Pending:  # a child that has passed, and is still to be visited
    int child
    float distance    # along the ray, or squared from the point


cdef inline float limit_of(const Probe *probe, double reach) noexcept nogil:
    cdef double limit = reach * probe.units if reach else 0.0
    return -1 if reach < 0 else float_above(limit if probe.is_ray else limit * limit)


cdef inline int descend(const Nodes *tree, Search *search, const Probe *probe) except -1 nogil:
    cdef Pending[WIDTH * MOST_DEPTH] stack
    cdef Pending *top = stack
    cdef Pending *place
    cdef Pending *first
    cdef float[WIDTH] distances
    cdef float limit = limit_of(probe, search.reach)
    cdef const Node *node
    cdef Floats eight
    cdef Pending one
    cdef Leaf leaf
    cdef unsigned lanes
    cdef int child = 0, lane
    while True:
        if child >= 0:
            node = tree.nodes + child
            if probe.is_ray:
                lanes = may_enter(node.bounds[0], probe.beams, limit, &eight) & node.used
            else:
                lanes = may_be_near(node.bounds[0], &probe.blur, limit, &eight) & node.used
            if lanes:
                child = node.children[lowest_bit(lanes)]
                if lanes & (lanes - 1) == 0:
                    continue
                store(distances, eight)
                first = top
                while lanes:  # push them in order, with the nearest on top
                    lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
                    one, place = Pending(node.children[lane], distances[lane]), top
                    ask_for(tree, one.child)
                    while place > first and (place - 1).distance < one.distance:
                        place[0] = (place - 1)[0]
                        place -= 1
                    place[0] = one
                    top += 1
                top -= 1
                child = top.child
                continue
        else:
            leaf = leaf_of(tree, child)
            search.judge(search, &leaf)
            limit = limit_of(probe, search.reach)
            tick(search.watch, LEAF_WORK)
        while True:
            if top == stack:
                return 0
            top -= 1
            if top.distance <= limit:
                break
        child = top.child


cdef inline Leaf leaf_of(const Nodes *tree, int child) noexcept nogil:
    cdef size_t code = <unsigned>~child, slot = code // LEAF
    return Leaf(tree.fields + slot * <int>tree.solid, tree.ids + slot, code % LEAF + 1)


cdef inline void ask_for(const Nodes *tree, int child) noexcept nogil:
    """Prefetch a node or a leaf, choosing without a branch."""
    cdef size_t node = <size_t>tree.nodes + <unsigned>child * sizeof(Node), is_leaf = -(child < 0)
    cdef Leaf leaf = leaf_of(tree, child)
    cdef size_t start = node ^ ((node ^ <size_t>leaf.fields) & is_leaf)
    cdef int line
    for line in range(4):
        prefetch(<const char *>(start + 64 * line))
    prefetch(<const char *>(node ^ ((node ^ <size_t>leaf.ids) & is_leaf)))


cdef inline void aim(
    const Nodes *tree, Point origin, Point step, double radius, Probe *probe
) noexcept nogil:
    cdef double size = most(most(fabs(step.x), fabs(step.y)), fabs(step.z))
    cdef Point start = in_frame(tree, origin)
    radius *= 0.5 * tree.scale
    probe.is_ray, probe.units = True, most(size * (0.5 * tree.scale), 1e-300)
    probe.beams[0] = beam_of(0, start.x, size / step.x, radius)
    probe.beams[1] = beam_of(1, start.y, size / step.y, radius)
    probe.beams[2] = beam_of(2, start.z, size / step.z, radius)


cdef int offer_along(
    const Nodes *tree, Search *search, Point origin, Point step, double radius
) except -1 nogil:
    """Offer the leaves within a radius of origin + t * step, for t up to the reach.

    The step is finite and not zero, and may have been rounded once.
    """
    cdef Probe probe
    aim(tree, origin, step, radius, &probe)
    return descend(tree, search, &probe)


cdef int offer_in_box(const Nodes *tree, Search *search, Point lo, Point hi) except -1 nogil:
    """Offer the leaves within the reach of a box, which may be a point."""
    cdef Probe probe
    probe.is_ray, probe.units = False, 0.5 * tree.scale
    probe.blur = blur_of(in_frame(tree, lo), in_frame(tree, hi))
    return descend(tree, search, &probe)


cdef inline Point half_step(Point a, Point b) noexcept nogil:
    """For the tree, in place of a b - a that overflows."""
    return Point(0.5 * b.x - 0.5 * a.x, 0.5 * b.y - 0.5 * a.y, 0.5 * b.z - 0.5 * a.z)


cdef inline int offer_between(const Nodes *tree, Search *search, Point a, Point b) except -1 nogil:
    """Offer the leaves on a segment."""
    cdef Point step = minus(b, a)
    if same(3, a, b):
        search.reach = 0.0
        return offer_in_box(tree, search, a, a)
    search.reach = 1.0
    if not is_finite(3, step):
        step, search.reach = half_step(a, b), 2.0
    return offer_along(tree, search, a, step, 0.0)

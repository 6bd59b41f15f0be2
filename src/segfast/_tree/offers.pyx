# levels: avx2
"""Walking the BVH, for one search or for a wave of rays. offers.pxd says what is promised."""

from libc.math cimport fabs
from libc.string cimport memcpy, memset

from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport (
    NO_KEY, Floats, at_most, keys_of, lowest_bit, splat, store, take_least,
)
from segfast._core.machine cimport most, prefetch
from segfast._exact.screens.boxes cimport (
    beam_of, blur_of, cut_by_all, float_above, is_sharp, may_be_near, may_enter,
)
from segfast._exact.screens.triangles cimport minus
from segfast._exact.shapes cimport is_finite, same
from segfast._tree.nodes cimport MOST_DEPTH, Leaf, Node, in_frame, leaf_of

cdef enum:
    VISIT_WORK = 64  # of one node or leaf, in the rough nanoseconds that `tick` counts

cdef struct Pending:  # a child that has passed the screen, and is still to be visited
    int child
    float distance    # along the ray, or squared from the box


cdef inline void set_ray(Screen *screen, const Bvh *bvh, Cast cast, double radius) noexcept nogil:
    """The ray is rescaled so that its step is 1 on its fastest axis."""
    cdef double size = most(most(fabs(cast.step.x), fabs(cast.step.y)), fabs(cast.step.z))
    cdef Point start = in_frame(bvh, cast.origin)
    radius *= 0.5 * bvh.scale
    screen.is_ray, screen.units = True, most(size * (0.5 * bvh.scale), 1e-300)
    screen.beams[0] = beam_of(0, start.x, size / cast.step.x, radius)
    screen.beams[1] = beam_of(1, start.y, size / cast.step.y, radius)
    screen.beams[2] = beam_of(2, start.z, size / cast.step.z, radius)


cdef inline float limit_of(const Screen *screen, double reach) noexcept nogil:
    """A search's reach in the terms of `Pending.distance`, rounded up."""
    cdef double limit = reach * screen.units if reach else 0.0  # the units may be infinite
    return -1 if reach < 0 else float_above(limit if screen.is_ray else limit * limit)


cdef inline void prefetch_child(const Bvh *bvh, int child) noexcept nogil:
    """Prefetch a node, or a leaf's ids and first four cache lines, choosing without a branch."""
    cdef size_t node = <size_t>bvh.nodes + <unsigned>child * sizeof(Node), is_leaf = -(child < 0)
    cdef Leaf leaf = leaf_of(bvh, child)
    cdef size_t start = node ^ ((node ^ <size_t>leaf.fields) & is_leaf)
    cdef int line
    for line in range(4):
        prefetch(<const char *>(start + 64 * line))
    prefetch(<const char *>(node ^ ((node ^ <size_t>leaf.ids) & is_leaf)))


cdef inline int descend(const Bvh *bvh, Search *search, const Screen *screen) except -1 nogil:
    """Walk depth first, taking the nearest child of each node first."""
    cdef Pending[WIDTH * MOST_DEPTH] stack
    cdef Pending *top = stack
    cdef Pending *place
    cdef Pending *first
    cdef float[WIDTH] distances
    cdef float limit = limit_of(screen, search.reach)
    cdef const Node *node
    cdef Floats eight
    cdef Pending one
    cdef Leaf leaf
    cdef unsigned lanes
    cdef int child = 0, lane
    while True:
        if child >= 0:
            node = bvh.nodes + child
            if screen.is_ray:
                lanes = may_enter(node.bounds[0], screen.beams, limit, &eight) & node.used
            else:
                lanes = may_be_near(node.bounds[0], &screen.blur, limit, &eight) & node.used
            if lanes:
                child = node.children[lowest_bit(lanes)]
                if lanes & (lanes - 1) == 0:  # only one child has passed, so it needs no stack
                    continue
                store(distances, eight)
                first = top
                while lanes:  # push each into its place among its siblings, with the nearest on top
                    lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
                    one, place = Pending(node.children[lane], distances[lane]), top
                    prefetch_child(bvh, one.child)
                    while place > first and (place - 1).distance < one.distance:
                        place[0] = (place - 1)[0]
                        place -= 1
                    place[0] = one
                    top += 1
                top -= 1
                child = top.child
                continue
        else:
            leaf = leaf_of(bvh, child)
            search.judge(search, &leaf)
            limit = limit_of(screen, search.reach)
            tick(search.watch, VISIT_WORK)
        while True:  # pop until a child is still within the limit, which may have fallen
            if top == stack:
                return 0
            top -= 1
            if top.distance <= limit:
                break
        child = top.child


cdef int offer_along(const Bvh *bvh, Cast cast, double radius) except -1 nogil:
    cdef Screen screen
    set_ray(&screen, bvh, cast, radius)
    return descend(bvh, cast.search, &screen)


cdef int offer_in_box(const Bvh *bvh, Search *search, Point lo, Point hi) except -1 nogil:
    cdef Screen screen
    screen.is_ray, screen.units = False, 0.5 * bvh.scale
    screen.blur = blur_of(in_frame(bvh, lo), in_frame(bvh, hi))
    return descend(bvh, search, &screen)


cdef int offer_between(
    const Bvh *bvh, Search *search, Point a, Point b, double radius
) except -1 nogil:
    cdef Point step = minus(b, a)
    if same(3, a, b):
        search.reach = radius
        return offer_in_box(bvh, search, a, a)
    search.reach = 1.0
    if not is_finite(3, step):
        step, search.reach = half_step(a, b), 2.0
    return offer_along(bvh, Cast(search, a, step), radius)


cdef inline void set_limit(Descent *d) noexcept nogil:
    """It stays below NO_KEY, so that a child that was missed or visited is never within it."""
    d.limit = min(limit_of(&d.screen, d.search.reach), <float>(0.75 * NO_KEY))


cdef inline void screen_node(const Node *nodes, Descent *d) noexcept nogil:
    """Write the node's children above the ray's stack, and push them if it may meet any."""
    cdef const Node *node = nodes + <unsigned>d.child
    cdef Siblings *row = d.top + WAVE
    cdef Floats enter, leave = splat(d.limit)
    cut_by_all(node.bounds[0], d.screen.beams, &enter, &leave)
    cdef size_t passes = at_most(enter, leave) != 0
    store(row.keys, keys_of(enter, leave))
    memcpy(row.children, node.children, sizeof(row.children))
    d.top += WAVE * passes


cdef int offer_along_all(const Bvh *bvh, Wave *wave, int n) except -1 nogil:
    cdef const Node *all_nodes = bvh.nodes
    cdef const Siblings *above_bottom = wave.stacks[1]
    cdef size_t nodes = 0, leaves = 0, choosing  # the lengths of the three lists
    cdef size_t idle = 0  # the rays that stay in `choosing` for another round
    cdef size_t i, is_leaf, has_rows
    cdef int child, found, more
    cdef Siblings *top
    cdef Descent *d
    cdef Leaf leaf
    for i in range(<size_t>n):
        d = &wave.descents[i]
        set_ray(&d.screen, bvh, wave.casts[i], 0.0)
        # `screen_node` does not read `used`, so it needs a ray that surely misses an empty box.
        if bvh.depth > WAVE_DEPTH or not is_sharp(d.screen.beams):
            offer_along(bvh, wave.casts[i], 0.0)
            continue
        d.search, d.top, d.child = wave.casts[i].search, &wave.stacks[0][i], 0
        store(d.top.keys, splat(NO_KEY))
        memset(d.top.children, 0, sizeof(d.top.children))
        set_limit(d)
        wave.at_node[nodes], nodes = d, nodes + 1

    while nodes + leaves + idle:
        for i in range(leaves):  # these load while the nodes are screened
            prefetch_child(bvh, wave.at_leaf[i].child)
        for i in range(nodes):
            d = wave.choosing[idle + i] = wave.at_node[i]
            screen_node(all_nodes, d)
        choosing = idle + nodes
        for i in range(leaves):
            d = wave.choosing[choosing] = wave.at_leaf[i]
            leaf = leaf_of(bvh, d.child)
            d.search.judge(d.search, &leaf)
            set_limit(d)
            choosing += d.search.reach >= 0
        tick(wave.casts[0].search.watch, VISIT_WORK * (nodes + leaves))

        # Each ray is written to the end of all three lists, and at most one of them grows. A row
        # with no more children within the limit is popped. If it had none at all, the ray is idle,
        # and chooses from the row below in the next round.
        nodes = leaves = idle = 0
        for i in range(choosing):
            d = wave.choosing[i]
            top = d.top
            child = top.children[take_least(top.keys, d.limit, &found, &more)]
            is_leaf, has_rows = <unsigned>child >> 31, top >= above_bottom
            d.child, d.top = child, top - WAVE * (has_rows & ~more)
            wave.at_node[nodes] = wave.at_leaf[leaves] = wave.choosing[idle] = d
            nodes += found & ~is_leaf
            leaves += found & is_leaf
            idle += ~found & (top >= above_bottom + WAVE)
    return 0

# levels: avx2
"""Walking a BVH of triangles for a wave of searches. waves.pxd says what is promised."""

from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport (
    Floats, at_most, compact, infinite_from, load, lowest_bit, lowest_lane, lowest_of, most8, splat,
    store,
)
from segfast._core.layers cimport sees
from segfast._core.machine cimport INFINITY, least, most, prefetch, rarely, select
from segfast._exact.min_t cimport threshold
from segfast._exact.screens.boxes cimport (
    blur_of, float_above, may_be_near, may_enter_fused, set_slope,
)
from segfast._exact.screens.facets cimport (
    Facets, Spans8, distances_to, may_cross, set_line, set_origin,
)
from segfast._exact.screens.triangles cimport largest_of, minus
from segfast._exact.shapes cimport is_finite
from segfast._tree.nodes cimport HORIZON, Node, in_frame, lanes_of, place_of
from segfast._tree.offers cimport half_step

cdef enum:
    VISIT_WORK = 32  # of one node or leaf, in the rough nanoseconds that `tick` counts

cdef struct Lists:  # of a wave's walkers, by what each does next
    Walker **at_node
    Walker **at_leaf
    Walker **popping
    size_t nodes     # the length of each
    size_t leaves
    size_t pops


cdef inline float frame_above(const Walker *w, double x) noexcept nogil:
    return float_above(x * w.units if x else 0.0)


cdef inline float frame_below(const Walker *w, double x) noexcept nogil:
    """Strictly below x in the frame. Units that were clamped or have overflowed tell nothing."""
    x = select((w.units > 1e-300) & (w.units < INFINITY), least(x * w.units, 1e38), 0.0)
    return <float>(x * (1 - 2.0 ** -20) - 2e-37)


cdef inline void set_limit(Walker *w, double units, double limit, uint32_t mask) noexcept nogil:
    w.units, w.mask, w.count = most(units, 1e-300), mask, 0
    w.reach, w.end = frame_above(w, limit), frame_below(w, limit)


cdef void aim(Walker *w, const Bvh *bvh, const Ray *ray, double min_t, uint32_t mask) noexcept nogil:
    """The ray is rescaled so that its step is 1 on its fastest axis."""
    cdef Point start = in_frame(bvh, ray.origin), step = ray.direction
    cdef double scale = 0.5 * bvh.scale
    if ray.through:
        step = minus(ray.direction, ray.origin)
        if rarely(not is_finite(3, step)):
            step, scale = half_step(ray.origin, ray.direction), bvh.scale
    cdef double size = largest_of(step), largest = largest_of(start)
    cdef Point inverse = Point(size / step.x, size / step.y, size / step.z)
    set_slope(&w.probe.slopes, 0, start.x, largest, inverse.x)
    set_slope(&w.probe.slopes, 1, start.y, largest, inverse.y)
    set_slope(&w.probe.slopes, 2, start.z, largest, inverse.z)
    set_line(&w.line, start, inverse)
    set_limit(w, size * scale, ray.max_t, mask)
    w.culling = <float>INFINITY if ray.cull_back else 0
    w.not_before, w.surely_after = frame_below(w, 0.0), frame_above(w, 0.0)
    if min_t > 0:
        w.not_before, w.surely_after = frame_below(w, min_t), frame_above(w, threshold(min_t))


cdef void centre(Walker *w, const Bvh *bvh, Point p, double distance, uint32_t mask) noexcept nogil:
    """No box that has an end reaches the horizon, so a point moved in to there is no farther."""
    cdef int axis
    p = in_frame(bvh, p)
    for axis in range(3):
        (&p.x)[axis] = least(most((&p.x)[axis], -HORIZON), HORIZON)
    w.probe.blur = blur_of(p, p)
    set_origin(&w.line, p)
    set_limit(w, 0.5 * bvh.scale, distance, mask)


cdef void settle(Walker *w, double at_most) noexcept nogil:
    w.reach, w.end = min(w.reach, frame_above(w, at_most)), <float>INFINITY


cdef inline float key_limit(const Walker *w, Goal goal) noexcept nogil:
    """The reach in the terms of the keys, with 16 u to spare for the roundings of a square."""
    if goal == NEAREST:
        return w.reach * w.reach * <float>(1 + 2.0 ** -20) + <float>2e-37
    return w.reach


cdef inline void send_on(Lists *lists, Walker *w, int child, size_t found, size_t has_stack) noexcept nogil:
    """Write a walker to the end of all three lists, and let at most one of them grow."""
    cdef size_t is_leaf = <unsigned>child >> 31
    w.child = child
    lists.at_node[lists.nodes] = lists.at_leaf[lists.leaves] = lists.popping[lists.pops] = w
    lists.nodes += found & ~is_leaf
    lists.leaves += found & is_leaf
    lists.pops += has_stack & ~found


cdef inline void visit_node(const Wave *wave, Goal goal, const Node *node, Walker *w, Lists *lists) noexcept nogil:
    cdef Floats keys
    cdef unsigned lanes = node.used
    cdef size_t top = w.top
    if goal == NEAREST:
        lanes &= may_be_near(node.bounds[0], &w.probe.blur, key_limit(w, goal), &keys)
    else:
        lanes &= may_enter_fused(node.bounds[0], &w.probe.slopes, w.reach, &keys)
    cdef unsigned lane = lowest_lane(keys)
    w.top = top + compact(lanes & ~(1u << lane), keys, node.children, wave.keys + top,
                          wave.children + top)
    send_on(lists, w, node.children[lane], lanes != 0, top != w.bottom)


cdef inline void pop(const Wave *wave, Goal goal, Walker *w, Lists *lists) noexcept nogil:
    """Of the top eight entries, drop those beyond the reach, and take the nearest of the rest."""
    cdef size_t bottom = w.bottom, n = min(w.top - bottom, <size_t>WIDTH), first = w.top - n
    cdef Floats keys = most8(load(wave.keys + first), infinite_from(n))
    cdef unsigned lanes = at_most(keys, splat(key_limit(w, goal))) & ((1u << n) - 1)
    cdef unsigned lane = lowest_lane(keys)
    cdef int child = wave.children[first + lane]
    w.top = first + compact(lanes & ~(1u << lane), keys, wave.children + first, wave.keys + first,
                            wave.children + first)
    send_on(lists, w, child, lanes != 0, first != bottom)


cdef inline void trim(Walker *w) noexcept nogil:
    """Drop the listed triangles that are beyond the reach."""
    cdef size_t first = 0, kept = 0, count = w.count
    cdef Floats lows
    while True:
        lows = load(w.lows + first)
        kept += compact(at_most(lows, splat(w.reach)) & ((1u << min(count - first, <size_t>WIDTH)) - 1),
                        lows, w.ids + first, w.lows + kept, w.ids + kept)
        first += WIDTH
        if first >= count:
            break
    w.count = kept


cdef int make_room(const Wave *wave, Walker *w) except -1 nogil:
    trim(w)
    return wave.shorten(w, wave) if w.count > SHORTLIST // 2 else 0


cdef inline unsigned seen_among(
    const Wave *wave, const Walker *w, const Facets *facets, unsigned lanes, Floats *high
) noexcept nogil:
    """Those of the lanes that the walker's mask sees. Each other's `high` becomes infinite."""
    cdef float[WIDTH] given, kept
    cdef unsigned seen = 0, lane
    store(given, high[0])
    store(kept, splat(<float>INFINITY))
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        if sees(wave.layers, w.mask, facets.ids[lane]):
            seen, kept[lane] = seen | 1u << lane, given[lane]
    high[0] = load(kept)
    return seen


cdef inline int visit_leaf(const Wave *wave, Goal goal, const Facets *facets, Walker *w) except -1 nogil:
    cdef unsigned lanes = lanes_of(w.child)
    cdef size_t count = w.count
    cdef Spans8 spans
    if goal == NEAREST:
        spans = distances_to(facets, &w.line)
    else:
        lanes &= may_cross(facets, &w.line, w.culling, w.not_before, w.surely_after, &spans)
    if wave.layers.index:
        lanes = seen_among(wave, w, facets, lanes & at_most(spans.low, splat(w.reach)), &spans.high)
    w.reach = min(w.reach, lowest_of(spans.high))
    w.count = count + compact(lanes & at_most(spans.low, splat(w.reach)), spans.low, facets.ids,
                              w.lows + count, w.ids + count)
    return make_room(wave, w) if rarely(w.count > SHORTLIST - WIDTH) else 0


cdef inline int run(const Wave *given, Goal goal, Walker **at_node, size_t n) except -1 nogil:
    """Walk from the root, until no walker has anything left to visit."""
    cdef Wave wave = given[0]  # a copy, which the compiler can see that nothing changes
    cdef const Node *nodes = wave.bvh.nodes
    cdef const Facets *facets = wave.bvh.facets
    cdef Walker *at_leaf[WAVE + 1]
    cdef Walker *popping[WAVE + 1]
    cdef Lists lists = Lists(at_node, &at_leaf[0], &popping[0], n, 0, 0)
    cdef size_t i, line
    cdef Walker *w
    while lists.nodes + lists.leaves + lists.pops:
        tick(wave.watch, VISIT_WORK * (lists.nodes + lists.leaves))
        n, lists.leaves = lists.leaves, 0
        for i in range(n):
            w = popping[lists.pops] = at_leaf[i]
            visit_leaf(&wave, goal, facets + place_of(w.child), w)
            lists.pops += (w.top != w.bottom) & ((goal != ANY) | (not has_answer(w)))
        n, lists.nodes = lists.nodes, 0
        for i in range(n):
            w = at_node[i]
            visit_node(&wave, goal, nodes + <unsigned>w.child, w, &lists)
        n, lists.pops = lists.pops, 0
        for i in range(n):
            pop(&wave, goal, popping[i], &lists)
        for i in range(lists.leaves):
            for line in range(sizeof(Facets) // 64):
                prefetch(<const char *>(facets + place_of(at_leaf[i].child)) + 64 * line)
    return 0


cdef int walk(const Wave *wave, Goal goal, Walker **walkers, int n) except -1 nogil:
    cdef unsigned room = STACK_GROWTH * wave.bvh.depth + WIDTH, free
    cdef Walker *at_node[WAVE + 1]
    cdef int i = 0, started
    cdef Walker *w
    while i < n and wave.bvh.count:
        started = free = 0
        while i < n and free + room <= <unsigned>wave.entries:
            w = at_node[started] = walkers[i]
            w.child, w.bottom, w.top = 0, free, free
            # Where all triangles have the same layers, a mask sees all of them or none.
            started += (wave.layers.index != 0) | sees(wave.layers, w.mask, 0)
            i, free = i + 1, free + room
        if goal == FIRST:
            run(wave, FIRST, at_node, started)
        elif goal == ANY:
            run(wave, ANY, at_node, started)
        else:
            run(wave, NEAREST, at_node, started)
    for i in range(n):
        trim(walkers[i])
    return 0

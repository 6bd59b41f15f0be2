# levels: avx2
"""Walking a BVH of triangles for a wave of searches. waves.pxd says what is promised."""

from libc.string cimport memcpy

from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport (
    Floats, at_most, compact, if_at_most, infinite_from, least8, load, lowest_bit, lowest_lane,
    lowest_of, most8, splat, store,
)
from segfast._core.layers cimport sees
from segfast._core.machine cimport INFINITY, prefetch, rarely
from segfast._exact.screens.boxes cimport cut_by_slopes, squared_gaps
from segfast._exact.screens.facets cimport Facets, Spans8, distances_to, may_cross
from segfast._tree.nodes cimport Node, lanes_of, place_of, prefetch_child
from segfast._tree.walkers cimport LAST_KEY, SHORTLIST, aim, centre, has_answer

cdef enum:
    VISIT_WORK = 32  # of one node or leaf, in the rough nanoseconds that `tick` counts

cdef struct List:  # of the walkers that take the same stage next
    Walker **walkers
    size_t count

cdef struct Stages:  # as waves.pxd draws them
    List at_node
    List at_leaf
    List choosing


cdef inline float key_limit(const Walker *w, Goal goal) noexcept nogil:
    """The reach in the terms of the keys, with 16 u to spare for the roundings of a square."""
    if goal == NEAREST:
        return min(w.reach * w.reach * <float>(1 + 2.0 ** -20) + <float>2e-37, LAST_KEY)
    return w.reach


cdef inline void add_if(List *to, Walker *w, size_t condition) noexcept nogil:
    """Without a branch. `condition` is 0 or 1."""
    to.walkers[to.count] = w
    to.count += condition


cdef inline unsigned screen_node(
    Goal goal, const Node *node, const Walker *w, Floats *keys
) noexcept nogil:
    """A bit for each child within the reach. Another's key is beyond the reach too."""
    cdef Floats leave = splat(key_limit(w, goal)), enter = load(node.floors)
    if goal == NEAREST:
        enter = most8(least8(squared_gaps(node.bounds[0], &w.probe.blur), splat(LAST_KEY)), enter)
        keys[0] = enter
    else:
        cut_by_slopes(node.bounds[0], &w.probe.slopes, &enter, &leave)
        keys[0] = if_at_most(enter, leave, enter, splat(<float>INFINITY))
    return at_most(enter, leave)


cdef inline void visit_node(
    const Wave *wave, Goal goal, const Node *node, Walker *w
) noexcept nogil:
    """Push a node's children. Those that do not pass are left for `choose` to drop, if it does."""
    cdef Floats keys
    cdef unsigned lanes = screen_node(goal, node, w, &keys)
    cdef size_t top = w.top
    if goal == ANY:
        w.top = top + compact(lanes, keys, node.children, wave.keys, wave.children + top)
    else:
        store(wave.keys + top, keys)
        memcpy(wave.children + top, node.children, sizeof(node.children))
        w.top = top + WIDTH


cdef inline size_t choose(const Wave *wave, Goal goal, Walker *w, size_t n) noexcept nogil:
    """Take a walker's next child from the top n entries of its stack, if any is within reach."""
    if goal == ANY:
        w.top -= 1
        w.child = wave.children[w.top]
        return 1
    cdef size_t first = w.top - n
    cdef Floats keys = most8(load(wave.keys + first), infinite_from(n))
    cdef unsigned lanes = at_most(keys, splat(key_limit(w, goal))), lane = lowest_lane(keys)
    w.child = wave.children[first + lane]
    w.top = first + compact(lanes & ~(1u << lane), keys, wave.children + first, wave.keys + first,
                            wave.children + first)
    return lanes != 0


cdef inline void choose_all(
    const Wave *wave, Goal goal, List walkers, bint just_pushed, Stages *next
) noexcept nogil:
    """Send each walker on to its next child. One that has none yet chooses again in its turn.

    These are two loops because a CPU overlaps more rounds of a short one.
    """
    cdef unsigned char[WAVE] has_child
    cdef size_t i, is_leaf, found
    cdef Walker *w
    for i in range(walkers.count):
        w = walkers.walkers[i]
        has_child[i] = choose(wave, goal, w,
                              WIDTH if just_pushed else min(w.top - w.bottom, <unsigned>WIDTH))
    for i in range(walkers.count):
        w, found = walkers.walkers[i], has_child[i]
        is_leaf = <unsigned>w.child >> 31
        add_if(&next.choosing, w, (w.top != w.bottom) & ~found)
        add_if(&next.at_node, w, found & ~is_leaf)
        add_if(&next.at_leaf, w, found & is_leaf)


cdef inline List taken(List *waiting) noexcept nogil:
    """Empty a list, and return what it held. It may be filled again no faster than that is read."""
    cdef List held = waiting[0]
    waiting.count = 0
    return held


cdef inline void trim(Walker *w) noexcept nogil:
    """Drop the listed triangles that are beyond the reach."""
    cdef size_t first = 0, kept = 0, count = w.count
    cdef unsigned lanes
    cdef Floats lows
    while True:
        lows = load(w.lows + first)
        lanes = at_most(lows, splat(w.reach)) & ((1u << min(count - first, <size_t>WIDTH)) - 1)
        kept += compact(lanes, lows, w.ids + first, w.lows + kept, w.ids + kept)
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


cdef inline unsigned screen_leaf(
    Goal goal, const Facets *facets, const Walker *w, Spans8 *spans
) noexcept nogil:
    if goal == NEAREST:
        spans[0] = distances_to(facets, &w.line)
        return lanes_of(w.child)
    return lanes_of(w.child) & may_cross(facets, &w.line, w.culling, w.not_before, w.surely_after,
                                         spans)


cdef inline int list_lanes(
    const Wave *wave, Goal goal, const Facets *facets, Walker *w, unsigned lanes, Spans8 spans
) except -1 nogil:
    """Add the lanes that passed a leaf's screen to the shortlist, and lower the reach."""
    cdef size_t count = w.count
    if wave.layers.index:
        lanes = seen_among(wave, w, facets, lanes & at_most(spans.low, splat(w.reach)), &spans.high)
    cdef float before = w.reach
    w.reach = min(before, lowest_of(spans.high))
    # Few triangles are on a ray, so it need not wait for the new reach to thin them out.
    lanes &= at_most(spans.low, splat(w.reach if goal == NEAREST else before))
    w.count = count + compact(lanes, spans.low, facets.ids, w.lows + count, w.ids + count)
    return make_room(wave, w) if rarely(w.count > SHORTLIST - WIDTH) else 0


cdef inline int visit_leaves(
    const Wave *wave, Goal goal, List walkers, List *choosing
) except -1 nogil:
    """In two loops, like `choose_all`."""
    cdef const Facets *facets = wave.bvh.facets
    cdef Spans8[WAVE] spans
    cdef unsigned[WAVE] lanes
    cdef size_t i
    cdef Walker *w
    for i in range(walkers.count):
        w = walkers.walkers[i]
        lanes[i] = screen_leaf(goal, facets + place_of(w.child), w, spans + i)
    for i in range(walkers.count):
        w = walkers.walkers[i]
        list_lanes(wave, goal, facets + place_of(w.child), w, lanes[i], spans[i])
        add_if(choosing, w, (w.top != w.bottom) & ((goal != ANY) | (not has_answer(w))))
    return 0


cdef inline int run(const Wave *given, Goal goal, List at_root) except -1 nogil:
    """Walk from the root, until no walker has anything left to visit."""
    cdef Wave wave = given[0]  # a copy, which the compiler can see that nothing changes
    cdef Bvh bvh = wave.bvh[0]
    cdef Walker *room[3][WAVE + 1]
    cdef Stages next = Stages(at_root, List(&room[0][0], 0), List(&room[1][0], 0))
    cdef Walker **spare = &room[2][0]  # since the leaves of two rounds are listed at once
    cdef List nodes, leaves
    cdef size_t i, line
    cdef Walker *w
    while next.at_node.count + next.at_leaf.count + next.choosing.count:
        nodes, leaves = taken(&next.at_node), taken(&next.at_leaf)
        next.at_leaf.walkers, spare = spare, leaves.walkers
        tick(wave.watch, VISIT_WORK * (nodes.count + leaves.count))
        for i in range(leaves.count):  # these load while the nodes are screened
            for line in range(sizeof(Facets) // 64):
                prefetch(<const char *>(bvh.facets + place_of(leaves.walkers[i].child)) + 64 * line)
        for i in range(nodes.count):
            w = nodes.walkers[i]
            visit_node(&wave, goal, bvh.nodes + <unsigned>w.child, w)
        if goal == ANY:
            for i in range(nodes.count):
                w = nodes.walkers[i]
                add_if(&next.choosing, w, w.top != w.bottom)
        else:
            choose_all(&wave, goal, nodes, True, &next)
        visit_leaves(&wave, goal, leaves, &next.choosing)
        choose_all(&wave, goal, taken(&next.choosing), False, &next)
    return 0


cdef inline int run_alone(const Wave *wave, Goal goal, Walker *w) except -1 nogil:
    """The same for one walker. It has no other to wait behind, so it branches and prefetches."""
    cdef const Bvh *bvh = wave.bvh
    cdef const Facets *facets
    cdef const Node *node
    cdef unsigned lanes, lane
    cdef int child = 0
    cdef Spans8 spans
    cdef Floats keys
    while True:
        if child >= 0:
            node = bvh.nodes + child
            lanes = screen_node(goal, node, w, &keys)
            if lanes & (lanes - 1):
                lane = lowest_lane(keys)
                w.top += compact(lanes & ~(1u << lane), keys, node.children, wave.keys + w.top,
                                 wave.children + w.top)
                child = node.children[lane]
                while lanes:
                    prefetch_child(bvh, node.children[lowest_bit(lanes)])
                    lanes &= lanes - 1
                continue
            if lanes:
                child = node.children[lowest_bit(lanes)]
                continue
        else:
            w.child, facets = child, bvh.facets + place_of(child)
            lanes = screen_leaf(goal, facets, w, &spans)
            if lanes:
                prefetch(bvh.mesh.corners + 3 * <size_t>facets.ids[lowest_bit(lanes)])
                list_lanes(wave, goal, facets, w, lanes, spans)
            tick(wave.watch, 2 * VISIT_WORK)
            if goal == ANY and has_answer(w):
                return 0
        while True:
            if w.top == 0:
                return 0
            if choose(wave, goal, w, min(w.top, <unsigned>WIDTH)):
                break
        child = w.child


cdef int walk(const Wave *wave, Goal goal, Walker *walkers, int n) except -1 nogil:
    cdef unsigned room = STACK_GROWTH * wave.bvh.depth + WIDTH, free
    cdef Walker *starters[WAVE + 1]
    cdef List at_root
    cdef int i = 0
    cdef Walker *w
    while i < n:
        at_root, free = List(&starters[0], 0), 0
        while i < n and free + room <= <unsigned>wave.entries:
            w = walkers + i
            if goal == NEAREST:
                centre(w, wave.bvh)
            else:
                aim(w, wave.bvh)
            w.child, w.bottom, w.top, w.count = 0, free, free, 0
            # Where all triangles have the same layers, a mask sees all of them or none.
            add_if(&at_root, w, wave.bvh.count != 0
                   and (wave.layers.index != 0 or sees(wave.layers, w.mask, 0)))
            i, free = i + 1, free + room
        if n == 1 and at_root.count:
            run_alone(wave, goal, walkers)
        elif goal == FIRST:  # a wave's loops are compiled for each goal
            run(wave, FIRST, at_root)
        elif goal == ANY:
            run(wave, ANY, at_root)
        else:
            run(wave, NEAREST, at_root)
    for i in range(0 if goal == ANY else n):
        trim(walkers + i)
    return 0

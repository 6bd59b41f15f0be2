# Offering the leaves along many rays at once.
#
# One descent spends its time on mispredicted branches and on waiting for the next node. So a wave
# takes each stage for all its rays before the next, and keeps lists instead of branching: screen a
# node, judge a leaf, and choose the nearest child that is left.

from libc.string cimport memcpy, memset

from segfast._core.lanes cimport NO_KEY, at_most, keys_of, splat, take_least
from segfast._exact.screens.boxes cimport cut_by_all, is_sharp

cdef enum:
    WAVE = 64        # rays
    WAVE_DEPTH = 24  # a tree that is deeper is descended one ray at a time

cdef struct Line:
    Search *search
    Point origin
    Point step  # as for `offer_along`

cdef struct Frame:  # the children of a node that are still to be visited
    float[WIDTH] keys  # a bound below each one's distance, which `take_least` can choose by
    int[WIDTH] children

cdef struct Descent:  # of one ray
    Probe probe
    Search *search
    Frame *top    # of its stack, whose frames lie WAVE apart; the bottom one is empty
    float limit
    int child     # that it is to visit next

cdef struct Wave:
    Frame[WAVE_DEPTH + 2][WAVE] frames
    Line[WAVE] lines
    Descent[WAVE] descents
    Descent *at_node[WAVE + 1]
    Descent *at_leaf[WAVE + 1]
    Descent *choosing[WAVE + 1]


cdef inline void set_limit(Descent *d) noexcept nogil:
    d.limit = min(limit_of(&d.probe, d.search.reach), <float>(0.75 * NO_KEY))


cdef inline void screen_node(const Node *nodes, Descent *d) noexcept nogil:
    cdef const Node *node = nodes + <unsigned>d.child
    cdef Frame *frame = d.top + WAVE
    cdef Floats enter, leave = splat(d.limit)
    cut_by_all(node.bounds[0], d.probe.beams, &enter, &leave)
    cdef size_t passes = at_most(enter, leave) != 0
    store(frame.keys, keys_of(enter, leave))
    memcpy(frame.children, node.children, sizeof(frame.children))
    d.top += WAVE * passes


cdef int offer_along_all(const Nodes *tree, Wave *v, int n) except -1 nogil:
    """`offer_along` for the first n of the wave's lines."""
    cdef const Node *all_nodes = tree.nodes
    cdef const Frame *above_bottom = v.frames[1]
    cdef size_t i, nodes = 0, leaves = 0, idle = 0, choosing, is_leaf, has_frames
    cdef int child, found, more
    cdef Frame *top
    cdef Descent *d
    cdef Line *line
    cdef Leaf leaf
    for i in range(<size_t>n):
        line, d = &v.lines[i], &v.descents[i]
        aim(tree, line.origin, line.step, 0.0, &d.probe)
        if tree.depth > WAVE_DEPTH or not is_sharp(d.probe.beams):
            offer_along(tree, line.search, line.origin, line.step, 0.0)
            continue
        d.search, d.top, d.child = line.search, &v.frames[0][i], 0
        store(d.top.keys, splat(NO_KEY))
        memset(d.top.children, 0, sizeof(d.top.children))
        set_limit(d)
        v.at_node[nodes], nodes = d, nodes + 1

    while nodes + leaves + idle:
        for i in range(leaves):  # these arrive while the nodes are screened
            ask_for(tree, v.at_leaf[i].child)
        for i in range(nodes):
            d = v.choosing[idle + i] = v.at_node[i]
            screen_node(all_nodes, d)
        choosing = idle + nodes
        for i in range(leaves):
            d = v.choosing[choosing] = v.at_leaf[i]
            leaf = leaf_of(tree, d.child)
            d.search.judge(d.search, &leaf)
            set_limit(d)
            choosing += d.search.reach >= 0
        tick(v.lines[0].search.watch, LEAF_WORK * (nodes + leaves))

        # A ray whose frame has nothing left within its limit drops it, and chooses next round.
        nodes = leaves = idle = 0
        for i in range(choosing):
            d = v.choosing[i]
            top = d.top
            child = top.children[take_least(top.keys, d.limit, &found, &more)]
            is_leaf, has_frames = <unsigned>child >> 31, top >= above_bottom
            d.child, d.top = child, top - WAVE * (has_frames & ~more)
            v.at_node[nodes] = v.at_leaf[leaves] = v.choosing[idle] = d
            nodes += found & ~is_leaf
            leaves += found & is_leaf
            idle += ~found & (top >= above_bottom + WAVE)
    return 0

# Offering the leaves along many rays at once.
#
# One descent spends its time on mispredicted branches and on waiting for the next node. So a wave
# takes each stage for all its rays before the next, and keeps lists instead of branching: screen a
# node, judge a leaf, choose the nearest child that is left and ask for its memory.

from libc.string cimport memcpy

from segfast._kernels.lanes cimport NO_KEY, at_most, keys_of, splat, take_least
from segfast._kernels.screens.boxes cimport cut_by_all, is_sharp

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

cdef struct Wave:
    Frame[WAVE_DEPTH + 2][WAVE] frames  # a stack for each ray, whose bottom frame is empty
    Line[WAVE] lines
    Probe[WAVE] probes
    float[WAVE] limit
    int[WAVE] top, child
    int[WAVE + 1] at_node, at_leaf, choosing  # lists of rays


cdef inline float key_limit(const Probe *probe, double reach) noexcept nogil:
    return min(limit_of(probe, reach), <float>(0.75 * NO_KEY))


cdef inline void screen_node(const Nodes *tree, Wave *v, Py_ssize_t ray) noexcept nogil:
    cdef const Node *node = tree.nodes + v.child[ray]
    cdef Frame *frame = &v.frames[v.top[ray] + 1][ray]
    cdef Floats enter, leave = splat(<float>INFINITY)
    cut_by_all(node.bounds[0], v.probes[ray].beams, &enter, &leave)
    cdef Floats keys = keys_of(enter, leave)
    store(frame.keys, keys)
    memcpy(frame.children, node.children, sizeof(frame.children))
    v.top[ray] += at_most(keys, splat(v.limit[ray])) != 0


cdef int offer_along_all(const Nodes *tree, Wave *v, int n) except -1 nogil:
    """`offer_along` for the first n of the wave's lines."""
    cdef Py_ssize_t i, ray, nodes = 0, leaves = 0, idle = 0, choosing
    cdef int child, top, found, more, lane
    cdef Frame *frame
    cdef Search *search
    cdef Line *line
    cdef Leaf leaf
    for ray in range(n):
        line = &v.lines[ray]
        aim(tree, line.origin, line.step, 0.0, &v.probes[ray])
        if tree.depth > WAVE_DEPTH or not is_sharp(v.probes[ray].beams):
            offer_along(tree, line.search, line.origin, line.step, 0.0)
            continue
        store(v.frames[0][ray].keys, splat(NO_KEY))
        v.frames[0][ray].children[0] = v.top[ray] = v.child[ray] = 0
        v.limit[ray] = key_limit(&v.probes[ray], line.search.reach)
        v.at_node[nodes], nodes = <int>ray, nodes + 1

    while nodes + leaves + idle:
        choosing = idle
        for i in range(nodes):
            v.choosing[choosing + i] = v.at_node[i]
            screen_node(tree, v, v.at_node[i])
        choosing += nodes
        for i in range(leaves):
            ray = v.choosing[choosing] = v.at_leaf[i]
            search, leaf = v.lines[ray].search, leaf_of(tree, v.child[ray])
            search.judge(search, &leaf)
            v.limit[ray] = key_limit(&v.probes[ray], search.reach)
            choosing += search.reach >= 0
        tick(v.lines[0].search.watch, LEAF_WORK * (nodes + leaves))

        nodes = leaves = idle = 0
        for i in range(choosing):
            ray = v.choosing[i]
            top = v.top[ray]
            frame = &v.frames[top][ray]
            lane = take_least(frame.keys, v.limit[ray], &found, &more)
            child = v.child[ray] = frame.children[lane & -found]
            ask_for(tree, child)
            v.top[ray] = top - ((not more) & (top > 0))
            v.at_node[nodes] = v.at_leaf[leaves] = v.choosing[idle] = <int>ray
            nodes += found & (child >= 0)
            leaves += found & (child < 0)
            idle += (not found) & (top > 1)
    return 0

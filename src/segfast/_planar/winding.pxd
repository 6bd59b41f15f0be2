# The signed winding numbers of a half-edge graph's faces, for any number of polygons at once.
#
# A piece's labels say which polygons run along it, and how often: the *count* is the runs in the
# piece's direction less those against it. The unbounded face has winding number 0, and
#
#       winding on the left = winding on the right + count.
#
# Each face has an `entry` from a face with a lower number, so the faces form a tree, along which
# that rule is applied. It reads no coordinate, so a piece that rounding has bent cannot mislead it.

from segfast._core.buckets cimport count_item, lay_out_buckets, new_buckets, next_place
from segfast._core.interrupts cimport Watch, tick
from segfast._core.memory cimport allocate, allocate_zeros, free
from segfast._planar.half_edges cimport STEP_WORK, UNBOUNDED, HalfEdges, piece_of, twin
from segfast._planar.labels cimport Label

cdef struct Labelling:
    const Label *labels  # piece i has labels[starts[i]:starts[i + 1]]
    const int *starts
    Py_ssize_t polygons

cdef struct Event:
    int label
    int sign  # with which its count is added to its polygon's number, or 0 to read that number

cdef struct Walk:
    int *enter     # the times of each face
    int *leave
    int *starts    # a bucket of events for each time
    Event *events  # NULL while they are counted


cdef inline void wind_faces(const HalfEdges *g, const int *count, int *winding) noexcept nogil:
    """For one count on each piece. `winding` has a place for each face, and one at UNBOUNDED."""
    cdef int face, edge, step
    winding[<int>UNBOUNDED] = 0
    for face in range(g.faces):
        edge = g.entry[face]
        step = count[piece_of(edge)]
        winding[face] = winding[g.face[twin(edge)]] + (-step if edge & 1 else step)


cdef inline void time_faces(const HalfEdges *g, int *enter, int *leave) noexcept nogil:
    """When a depth-first walk of the tree enters each face, and when it has left its subtree.

    Both start as zeros, and have a place at UNBOUNDED. `enter` first counts a face's descendants.
    """
    cdef int face, parent, size
    for face in range(g.faces - 1, -1, -1):
        enter[g.face[twin(g.entry[face])]] += enter[face] + 1
    enter[<int>UNBOUNDED], leave[<int>UNBOUNDED] = 0, 1
    for face in range(g.faces):
        parent, size = g.face[twin(g.entry[face])], enter[face] + 1
        enter[face], leave[face] = leave[parent], leave[parent] + 1
        leave[parent] += size


cdef inline void add_event(Walk *walk, int time, int label, int sign) noexcept nogil:
    if walk.events == NULL:
        count_item(walk.starts, time)
    else:
        walk.events[next_place(walk.starts, time)] = Event(label, sign)


cdef inline int add_events(
    const HalfEdges *g, Labelling l, Walk *walk, Watch *watch
) except -1 nogil:
    """One pass of the counting sort. It is stable, so at each time the readings come last."""
    cdef int face, piece, k, sign
    for face in range(g.faces):
        piece, sign = piece_of(g.entry[face]), 1 - 2 * (g.entry[face] & 1)
        for k in range(l.starts[piece], l.starts[piece + 1]):
            add_event(walk, walk.enter[face], k, sign)
            add_event(walk, walk.leave[face], k, -sign)
    for piece in range(g.count // 2):
        for k in range(l.starts[piece], l.starts[piece + 1]):
            add_event(walk, walk.enter[g.face[2 * piece]], k, 0)
            tick(watch, STEP_WORK)
    return 0


cdef inline int count_fills(
    const HalfEdges *g, Labelling l, int rule, int *count, Watch *watch
) except -1 nogil:
    """For each piece, how many more polygons fill its left than its right. `count` starts as zeros.

    A table of every polygon's number for every face would be quadratic. So one walk of the tree
    carries a number for each polygon, and each label reads its own in the face on its left. The
    walk is laid out beforehand as a list of events, which the CPU can run without waiting.
    """
    cdef Py_ssize_t i, total, times = g.faces + 2, labels = l.starts[g.count // 2]
    cdef int *winding = <int *>allocate_zeros((l.polygons + labels + 2 * times) * sizeof(int))
    cdef int *left = winding + l.polygons  # for each label
    cdef Walk walk = Walk(left + labels + 1, left + labels + times + 1, NULL, NULL)
    cdef Event event
    cdef Label label
    cdef int piece
    time_faces(g, walk.enter, walk.leave)
    try:
        walk.starts = new_buckets(times)
        add_events(g, l, &walk, watch)
        total = lay_out_buckets(walk.starts, times)
        walk.events = <Event *>allocate((total + 1) * sizeof(Event))
        add_events(g, l, &walk, watch)
        for event in walk.events[:total]:
            label = l.labels[event.label]
            winding[label.polygon] += event.sign * label.count
            left[event.label] += (event.sign == 0) * winding[label.polygon]
        for piece in range(g.count // 2):
            for i in range(l.starts[piece], l.starts[piece + 1]):
                count[piece] += (left[i] & rule != 0) - ((left[i] - l.labels[i].count) & rule != 0)
    finally:
        free(walk.events)
        free(walk.starts)
        free(winding)
    return 0

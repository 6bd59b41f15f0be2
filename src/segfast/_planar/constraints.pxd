# Forcing segments into a Delaunay triangulation, which stays constrained Delaunay.
#
# A segment removes the edges that it crosses, which leaves a *cavity* on each side to be filled.
# That takes linear time on average, by the method of Shewchuk and Brown ("Fast segment insertion
# and incremental construction of constrained Delaunay triangulations").
#
# Segments and corners are both taken in a biased randomized order (Amenta, Choi and Rote): in
# random rounds, so that few edges are made only to be removed, but in sequence within a round,
# which suits the cache. No random choice changes the result, which is unique.

from libc.stdint cimport uint32_t, uint64_t

from segfast._core.buffer cimport Buffer, push
from segfast._core.interrupts cimport tick
from segfast._exact.predicates.walls cimport turn_between
from segfast._exact.shapes cimport Point
from segfast._planar.subdivision cimport (
    NONE, STEP_WORK, HalfEdge, Subdivision, apex, connect, encircles, point_at, remove_edge, side,
    target, turned,
)
from segfast._planar.treap cimport priority

cdef enum:
    LOOSE = -2  # the label of an edge that may be flipped

cdef struct Scratch:  # lists of ints, which their owner releases
    Buffer missing    # the constraints that are not yet edges
    Buffer waiting    # half-edges to look at
    Buffer diagonals  # those of a cavity, each with the corner that it cut off on its left
    Buffer spokes     # the new edges of the corner that was last restored
    uint64_t random


cdef inline int put(Buffer *items, int item) except -1 nogil:
    (<int *>push(items, sizeof(int)))[0] = item
    return 0


cdef inline int take_last(Buffer *items) noexcept nogil:
    items.count -= 1
    return (<int *>items.data)[items.count]


cdef inline uint32_t draw(Scratch *scratch) noexcept nogil:
    """A random number, by Knuth's linear congruential generator."""
    scratch.random = scratch.random * 6364136223846793005ULL + 1442695040888963407ULL
    return <uint32_t>(scratch.random >> 32)


cdef inline void set_label(Subdivision *s, int h, int label) noexcept nogil:
    s.half[h].label = s.half[h ^ 1].label = label


cdef inline int cut_corners(Subdivision *s, int base, Scratch *scratch) except -1 nogil:
    """Cut off the corners of the cavity left of `base`, until three are left.

    Each lap cuts about half of them, at random. A corner that is nearer to the base than both its
    neighbours must wait. Any other will do, even a reflex one: `restore_corners` mends the
    triangles that are inside out.
    """
    cdef Point a = point_at(s, s.half[base].origin), b = point_at(s, target(s, base)), corner
    cdef int h = s.half[base].next, onward
    while s.half[s.half[base].next].next != s.half[base].prev:
        tick(&s.watch, STEP_WORK)
        onward, corner = s.half[h].next, point_at(s, target(s, h))
        if h == base or onward == base or draw(scratch) >> 31 or (
                turn_between(a, b, corner, point_at(s, s.half[h].origin)) > 0
                and turn_between(a, b, corner, point_at(s, target(s, onward))) > 0):
            h = onward
        else:
            h = connect(s, onward, h) ^ 1
            put(&scratch.diagonals, h ^ 1)
    return 0


cdef inline int flip_all(Subdivision *s, Buffer *waiting, Buffer *spokes) except -1 nogil:
    """Lawson's flips, of the loose edges that are waiting and of those that they disturb.

    With `spokes`, the half-edges all have one new vertex for their apex, and their triangles may be
    inside out. The edges that are flipped to end at that vertex are listed there.
    """
    cdef int h, a, b
    cdef HalfEdge near, far
    while waiting.count:
        tick(&s.watch, STEP_WORK)
        h = take_last(waiting)
        near, far = s.half[h], s.half[h ^ 1]
        a, b = near.origin, far.origin
        if near.label == LOOSE and (side(s, a, b, apex(s, h)) <= 0
                                    or encircles(s, a, b, apex(s, h), apex(s, h ^ 1))):
            remove_edge(s, h)
            set_label(s, connect(s, far.next, near.prev), LOOSE)  # it keeps its number
            put(waiting, far.next)
            put(waiting, far.prev)
            if spokes != NULL:
                put(spokes, h)
            else:
                put(waiting, near.next)
                put(waiting, near.prev)
    return 0


cdef inline int restore_corners(Subdivision *s, Scratch *scratch) except -1 nogil:
    """Add the corners back from the last to the first, so that each step is constrained Delaunay.

    Flips that were forced by a triangle inside out can leave spokes that need flipping in turn.
    """
    cdef const int *diagonals = <int *>scratch.diagonals.data
    cdef Py_ssize_t i
    for i in range(scratch.diagonals.count - 1, -1, -1):
        set_label(s, diagonals[i], LOOSE)
        put(&scratch.waiting, diagonals[i])
        flip_all(s, &scratch.waiting, &scratch.spokes)
        flip_all(s, &scratch.spokes, NULL)
    while scratch.diagonals.count:
        set_label(s, take_last(&scratch.diagonals), NONE)
    return 0


cdef inline int cut_through(Subdivision *s, int h, int b, Scratch *scratch) except -1 nogil:
    """Make an edge from the origin of h towards b, through the triangle of h, as far as the first
    vertex in the way. Returns its half-edge from that origin."""
    cdef int a = s.half[h].origin, crossed = s.half[h].next, right, left, where, base
    while True:
        tick(&s.watch, STEP_WORK)
        if s.half[crossed].label != NONE:
            with gil:
                raise ValueError("edges must not cross")
        right, left = s.half[crossed ^ 1].next, s.half[crossed ^ 1].prev
        remove_edge(s, crossed)
        where = side(s, a, b, target(s, right))
        if where == 0:
            break
        crossed = right if where > 0 else left
    base = connect(s, right, h)
    for where in range(2):
        cut_corners(s, base ^ where, scratch)
        restore_corners(s, scratch)
    return base ^ 1


cdef inline int insert_segment(
    Subdivision *s, int a, int b, int row, Scratch *scratch
) except -1 nogil:
    """It turns about both ends by turns, so that a vertex with many edges costs little."""
    cdef int h = s.leaving[a], other = s.leaving[b], where
    while a != b:
        tick(&s.watch, STEP_WORK)
        where = side(s, a, b, target(s, h))
        if where < 0 and side(s, a, b, apex(s, h)) > 0:
            h = cut_through(s, h, b, scratch)
        elif where != 0 or (a < b) != (a < target(s, h)):
            a, b, h, other = b, a, other, turned(s, h)
            continue
        set_label(s, h, row)
        a = target(s, h)
        h, other = s.leaving[a], s.leaving[b]
    return 0


cdef inline int edge_between(Subdivision *s, int a, int b) except -2 nogil:
    """One of its half-edges, or NONE. This too turns about both ends."""
    cdef int h = s.leaving[a], other = s.leaving[b]
    while target(s, h) != b:
        if target(s, other) == a:
            return other
        tick(&s.watch, STEP_WORK)
        h, other = turned(s, h), turned(s, other)
        if h == s.leaving[a] or other == s.leaving[b]:
            return NONE
    return h


cdef inline int constrain(
    Subdivision *s, const int *ends, int count, Scratch *scratch
) except -1 nogil:
    """`ends` holds two vertices for each constraint."""
    cdef int row, h
    for row in range(count):
        tick(&s.watch, STEP_WORK)
        h = edge_between(s, ends[2 * row], ends[2 * row + 1])
        if h == NONE:
            put(&scratch.missing, row)
        else:
            set_label(s, h, row)
    # Each round about doubles the sample that is in, by a hash of the rows.
    cdef const int *missing = <int *>scratch.missing.data
    cdef uint64_t low = 0, high = (1ULL << 32) // (scratch.missing.count + 1)
    cdef Py_ssize_t i
    while low < 1ULL << 32:
        for i in range(scratch.missing.count):
            row = missing[i]
            if low <= priority(row) < high:
                insert_segment(s, ends[2 * row], ends[2 * row + 1], row, scratch)
            tick(&s.watch, 1)
        low, high = high, 2 * high
    return 0

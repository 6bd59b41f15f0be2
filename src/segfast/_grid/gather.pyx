"""Queries with many answers: the walls in a box or along a segment."""

from libc.stdint cimport uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from segfast._batch.watch cimport Watch, lone_watch, tick
from segfast._grid.buffers cimport Buffer, allocate, contents, empty, release, reserve
from segfast._grid.cells cimport Box, box_of, overlap
from segfast._grid.scene cimport JUDGING, Scene, Walls, sees
from segfast._input.points cimport read_mask, read_point, refuse
from segfast._kernels.arithmetic.rough cimport TwoShapes
from segfast._kernels.columns cimport HIGH_CORNER, POINT, Columns, takes, valid
from segfast._kernels.compare cimport against, entry_span, meets, rival_order, side_of
from segfast._kernels.machine cimport in_default_mode, odd_mode
from segfast._kernels.screens.walls cimport Span
from segfast._kernels.shapes cimport (
    SEGMENT, Point, Wall, end_of, same, same_wall, start_of, wall_between,
)

include "offers/neighbours.pxi"

cdef struct Crossed:  # a wall on a query segment
    Span t
    int wall

cdef struct Crossings:
    const Walls *scene
    Point a
    Point b
    Watch *watch

# Whether the first may stay before the second.
ctypedef bint (*InOrder)(
    const Crossings *c, const Crossed *first, const Crossed *second
) except -1 nogil


cdef bint roughly_in_order(
    const Crossings *c, const Crossed *first, const Crossed *second
) except -1 nogil:
    if first.t.high == second.t.high:
        return first.wall <= second.wall
    return first.t.high < second.t.high


cdef bint in_order(const Crossings *c, const Crossed *first, const Crossed *second) except -1 nogil:
    cdef const Wall *mine = &c.scene.walls[first.wall]
    cdef const Wall *other = &c.scene.walls[second.wall]
    if first.t.high < second.t.low or second.t.high < first.t.low:
        return first.t.high < second.t.low
    cdef TwoShapes q = against(c.a, c.b, SEGMENT, mine)
    cdef bint both_exact = first.t.low == first.t.high and second.t.low == second.t.high
    cdef int order = 0 if both_exact or same_wall(mine, other) else rival_order(&q, other)
    tick(c.watch, 16 * JUDGING)
    return order < 0 or (order == 0 and first.wall <= second.wall)


cdef int merge_sort(
    const Crossings *c, InOrder ordered, Crossed *items, Crossed *spare, Py_ssize_t n
) except -1 nogil:
    """Unlike qsort it can be interrupted, and it makes only n comparisons of sorted items."""
    cdef Py_ssize_t half = n // 2, left = 0, right = half
    if n < 2:
        return 0
    merge_sort(c, ordered, items, spare, half)
    merge_sort(c, ordered, items + half, spare, n - half)
    if ordered(c, items + half - 1, items + half):
        return 0
    memcpy(spare, items, half * sizeof(Crossed))
    while left < half:
        if right == n or ordered(c, spare + left, items + right):
            items[left + right - half], left = spare[left], left + 1
        else:
            items[left + right - half], right = items[right], right + 1
    return tick(c.watch, 8 * n)


cdef int keep_crossed(const Crossings *c, uint32_t mask, Buffer *found) except -1 nogil:
    """Keep the distinct walls that the segment meets, in order."""
    cdef int *walls = <int *>found.data
    cdef Crossed *crossed = <Crossed *>allocate((2 * found.count + 1) * sizeof(Crossed))
    cdef Py_ssize_t i, count = 0
    cdef TwoShapes q
    try:
        for i in range(found.count):
            if not sees(c.scene, mask, walls[i]):
                continue
            q = against(c.a, c.b, SEGMENT, &c.scene.walls[walls[i]])
            crossed[count] = Crossed(Span(0.0, 0.0), walls[i])
            if same(2, c.a, c.b):
                count += meets(&q)
            else:
                entry_span(&q, &crossed[count].t)
                count += crossed[count].t.high >= 0
            tick(c.watch, 4 * JUDGING)
        # The first sort leaves little for the second, whose ties need exact arithmetic.
        merge_sort(c, roughly_in_order, crossed, crossed + count, count)
        merge_sort(c, in_order, crossed, crossed + count, count)
        found.count = 0
        for i in range(count):
            walls[found.count] = crossed[i].wall
            found.count += i == 0 or crossed[i].wall != crossed[i - 1].wall
    finally:
        free(crossed)
    return 0


cdef bint meets_box(const Wall *w, const Box *box) except -1 nogil:
    """Whether the wall's bounds meet the box, and its line has a corner on each side or on it."""
    cdef Box bounds = box_of(w)
    if not overlap(&bounds, box):
        return False
    cdef int rising = (w.bx > w.ax) == (w.by > w.ay)
    cdef Point left = Point(box.lo[0], box.hi[1] if rising else box.lo[1], 0.0)
    cdef Point right = Point(box.hi[0], box.lo[1] if rising else box.hi[1], 0.0)
    return side_of(start_of(w), end_of(w), left) * side_of(start_of(w), end_of(w), right) <= 0


cdef int read_ends(Columns columns, a, b, Point *ends) except -1:
    first, second = columns.names.split()
    read_point(a, first, 2, &ends[0])
    read_point(b, second, 2, &ends[1])
    return 0 if valid(columns, 2, ends) else refuse(columns, 2, ends)


def walls_along(Scene scene not None, a, b, mask):
    """The walls that a segment meets, in order, as the bytes of C ints."""
    if odd_mode():
        return in_default_mode(walls_along, (scene, a, b, mask), {})
    cdef Point[2] ends
    read_ends(Columns("a b", takes(POINT, POINT), 0, 2), a, b, ends)
    cdef uint32_t bits = read_mask(mask)
    cdef Watch watch = lone_watch()
    cdef Wall segment = wall_between(ends[0], ends[1])
    cdef Buffer found = empty()
    cdef Crossings crossings = Crossings(&scene.walls, ends[0], ends[1], &watch)
    try:
        with nogil:
            offer_on_segment(scene.walls.grids, &segment, &found, &watch)
            keep_crossed(&crossings, bits, &found)
        return contents(&found, sizeof(int))
    finally:
        release(&found)


def walls_in_box(Scene scene not None, lo, hi, mask):
    """The walls that meet a box, in no order and some more than once, as the bytes of C ints."""
    if odd_mode():
        return in_default_mode(walls_in_box, (scene, lo, hi, mask), {})
    cdef Point[2] ends
    read_ends(Columns("lo hi", takes(POINT, HIGH_CORNER), 0, 2), lo, hi, ends)
    cdef uint32_t bits = read_mask(mask)
    cdef Box box = Box([ends[0].x, ends[0].y], [ends[1].x, ends[1].y])
    cdef Watch watch = lone_watch()
    cdef Buffer found = empty()
    cdef Py_ssize_t i, count = 0
    cdef int wall
    try:
        with nogil:
            offer_in_box(scene.walls.grids, &box, &found, &watch)
            for i in range(found.count):
                wall = (<int *>found.data)[count] = (<int *>found.data)[i]
                if sees(&scene.walls, bits, wall):
                    count += meets_box(&scene.walls.walls[wall], &box)
                tick(&watch, JUDGING)
        found.count = count
        return contents(&found, sizeof(int))
    finally:
        release(&found)

"""Queries with many answers: the walls in a box or along a segment."""

from libc.stdint cimport uint32_t

from segfast._core.buffer cimport Buffer, contents, empty, release, reserve
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.layers cimport sees
from segfast._core.memory cimport allocate, free
from segfast._exact.columns cimport HIGH_CORNER, POINT, Columns, takes
from segfast._exact.predicates.walls cimport against, entry_span, meets, rival_order, side_of
from segfast._exact.questions cimport EQUAL, FAILED, Order, TwoShapes
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport (
    SEGMENT, Point, Wall, end_of, same, same_wall, start_of, wall_between,
)
from segfast._grid.cells cimport Box, box_of, overlap
from segfast._grid.offers.boxes cimport offer_in_box, offer_on_segment
from segfast._grid.scene cimport JUDGING, Scene, Walls
from segfast._input.points cimport check, read_mask, read_point

from segfast._core.machine import guarded

include "segfast/_query/ordering.pxi"

cdef struct Crossings:
    Ordering ordering
    const Walls *scene
    Point a
    Point b


cdef Order wall_order(
    const Ordering *o, const Crossed *first, const Crossed *second
) except FAILED nogil:
    cdef const Crossings *c = <const Crossings *>o
    cdef const Wall *mine = &c.scene.walls[first.index]
    cdef const Wall *other = &c.scene.walls[second.index]
    cdef TwoShapes q = against(c.a, c.b, SEGMENT, mine)
    return EQUAL if same_wall(mine, other) else rival_order(&q, other)


cdef int keep_crossed(const Crossings *c, uint32_t mask, Buffer *found) except -1 nogil:
    """Keep the distinct walls that the segment meets, in order."""
    cdef int *walls = <int *>found.data
    cdef Crossed *crossed = <Crossed *>allocate((2 * found.count + 1) * sizeof(Crossed))
    cdef Py_ssize_t i, count = 0
    cdef TwoShapes q
    try:
        for i in range(found.count):
            if not sees(c.scene.layers, mask, walls[i]):
                continue
            q = against(c.a, c.b, SEGMENT, &c.scene.walls[walls[i]])
            crossed[count] = Crossed(Span(0.0, 0.0), walls[i], NULL)
            if same(2, c.a, c.b):
                count += meets(&q)
            else:
                entry_span(&q, &crossed[count].t)
                count += crossed[count].t.high >= 0
            tick(c.ordering.watch, 4 * JUDGING)
        sort_crossed(&c.ordering, crossed, count)
        found.count = 0
        for i in range(count):
            walls[found.count] = crossed[i].index
            found.count += i == 0 or crossed[i].index != crossed[i - 1].index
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
    return check(columns, 2, ends)


@guarded
def walls_along(Scene scene not None, a, b, mask):
    """The walls that a segment meets, in order, as the bytes of C ints."""
    cdef Point[2] ends
    read_ends(Columns("a b", takes(POINT, POINT), 0, 2), a, b, ends)
    cdef uint32_t bits = read_mask(mask)
    cdef Watch watch = lone_watch()
    cdef Wall segment = wall_between(ends[0], ends[1])
    cdef Buffer found = empty()
    cdef Crossings crossings = Crossings(Ordering(wall_order, &watch), &scene.walls, ends[0],
                                         ends[1])
    try:
        with nogil:
            offer_on_segment(scene.walls.grids, &segment, &found, &watch)
            keep_crossed(&crossings, bits, &found)
        return contents(&found, sizeof(int))
    finally:
        release(&found)


@guarded
def walls_in_box(Scene scene not None, lo, hi, mask):
    """The walls that meet a box, in no order and some more than once, as the bytes of C ints."""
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
                if sees(scene.walls.layers, bits, wall):
                    count += meets_box(&scene.walls.walls[wall], &box)
                tick(&watch, JUDGING)
        found.count = count
        return contents(&found, sizeof(int))
    finally:
        release(&found)

"""Range queries on the grid. The cells of a box that are in one row are one run of packets."""

from libc.math cimport fabs
from libc.stdint cimport uint64_t

from segfast._core.buffer cimport Buffer, extend, reserve
from segfast._core.interrupts cimport Watch, tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.machine cimport rarely
from segfast._exact.screens.packets cimport PACKET, may_overlap
from segfast._exact.shapes cimport SEGMENT, Wall
from segfast._grid.cells cimport Box, Grid, box_of, finer_grid, least, most, overlap, place, refs_of
from segfast._grid.offers.lines cimport Lines, Offer, offer_along

cdef enum:
    SHORT = 3  # cells; for a segment no longer than this, its box is quicker to scan than to walk

cdef struct Collector:
    Lines line
    Buffer *found


cdef int offer_in_box(
    const Grid *grids, const Box *box, Buffer *found, Watch *watch
) except -1 nogil:
    return scan_box(grids, grids, box, found, watch)


cdef inline double place_inside(const Grid *g, int axis, double coordinate) noexcept nogil:
    return place(g, axis, least(most(coordinate, g.box.lo[axis]), g.box.hi[axis]))


cdef inline int scan_run(
    const Grid *g, Py_ssize_t first, Py_ssize_t count, Wall corners, Buffer *found
) except -1 nogil:
    """Screen up to eight packets at once, so that few branches hang on their lanes."""
    cdef const int *refs = refs_of(g, first)
    cdef uint64_t lanes = 0
    cdef Py_ssize_t k
    reserve(found, 8 * PACKET, sizeof(int))
    for k in range(count):
        lanes |= <uint64_t>may_overlap(g.packets + first + k, corners, g.margin) << PACKET * k
    k = found.count
    while lanes:
        (<int *>found.data)[k] = refs[lowest_bit(lanes)]
        k, lanes = k + 1, lanes & (lanes - 1)
    found.count = k
    return 0


cdef int scan_box(
    const Grid *grids, const Grid *g, const Box *box, Buffer *found, Watch *watch
) except -1 nogil:
    cdef Wall corners = Wall(place_inside(g, 0, box.lo[0]), place_inside(g, 1, box.lo[1]),
                             place_inside(g, 0, box.hi[0]), place_inside(g, 1, box.hi[1]))
    cdef Py_ssize_t row, packet, first, stop
    extend(found, g.strays, g.stray_count, sizeof(int))
    if not overlap(&g.box, box):
        return 0
    for row in range(<Py_ssize_t>corners.ay, <Py_ssize_t>corners.by + 1):
        first = g.starts[row * g.size[0] + <Py_ssize_t>corners.ax]
        stop = g.starts[row * g.size[0] + <Py_ssize_t>corners.bx + 1]
        for packet in range(first, stop, 8):  # as many packets as a word has bytes
            scan_run(g, packet, min(stop - packet, 8), corners, found)
        for packet in range(first, stop if rarely(g.nests) else first):
            if finer_grid(g, packet):
                scan_box(grids, grids + finer_grid(g, packet), box, found, watch)
        tick(watch, 16 * (1 + stop - first))
    return 0


cdef int collect(Lines *line, const Offer *offers, int n) except -1 nogil:
    cdef Buffer *found = (<Collector *>line).found
    cdef int i
    reserve(found, n, sizeof(int))
    for i in range(n):
        (<int *>found.data)[found.count + i] = offers[i].wall
    found.count += n
    return 0


cdef int offer_on_segment(
    const Grid *grids, const Wall *w, Buffer *found, Watch *watch
) except -1 nogil:
    cdef double cells = 0.5 * most(fabs(w.bx - w.ax) * grids.scale[0],
                                   fabs(w.by - w.ay) * grids.scale[1])
    cdef Box box = box_of(w)
    if (w.ax == w.bx) | (w.ay == w.by) | ((cells < <int>SHORT) & (not grids.nests)):
        return offer_in_box(grids, &box, found, watch)
    cdef double whole = 1.0
    cdef Collector collector = Collector(Lines(&w.ax, &w.bx, SEGMENT, &whole, collect, watch),
                                         found)
    return offer_along(grids, &collector.line, 0)

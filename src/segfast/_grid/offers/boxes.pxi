# Offering the walls in a box.

from segfast._core.buffer cimport Buffer, reserve
from segfast._core.interrupts cimport Watch, tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.machine cimport rarely
from segfast._exact.screens.packets cimport PACKET, may_overlap
from segfast._exact.shapes cimport Wall
from segfast._grid.cells cimport Box, Grid, finer_grid, least, most, overlap, place, refs_of


cdef inline int offer_in_box(
    const Grid *grids, const Box *box, Buffer *found, Watch *watch
) except -1 nogil:
    """Add the walls that may meet a box to a buffer of ints, some more than once."""
    return gather(grids, grids, box, found, watch)


cdef inline double place_inside(const Grid *g, int axis, double coordinate) noexcept nogil:
    return place(g, axis, least(most(coordinate, g.box.lo[axis]), g.box.hi[axis]))


cdef int gather(
    const Grid *grids, const Grid *g, const Box *box, Buffer *found, Watch *watch
) except -1 nogil:
    cdef Wall corners = Wall(place_inside(g, 0, box.lo[0]), place_inside(g, 1, box.lo[1]),
                             place_inside(g, 0, box.hi[0]), place_inside(g, 1, box.hi[1]))
    cdef Py_ssize_t row, packet, first, stop
    cdef unsigned lanes
    cdef int k
    for k in range(g.stray_count):
        reserve(found, 1, sizeof(int))
        (<int *>found.data)[found.count] = g.strays[k]
        found.count += 1
    if not overlap(&g.box, box):
        return 0
    for row in range(<Py_ssize_t>corners.ay, <Py_ssize_t>corners.by + 1):
        first = g.starts[row * g.size[0] + <Py_ssize_t>corners.ax]
        stop = g.starts[row * g.size[0] + <Py_ssize_t>corners.bx + 1]
        for packet in range(first, stop):
            if rarely(finer_grid(g, packet)):
                gather(grids, grids + finer_grid(g, packet), box, found, watch)
            reserve(found, PACKET, sizeof(int))
            lanes = may_overlap(g.packets + packet, corners, g.margin)
            while lanes:
                (<int *>found.data)[found.count] = refs_of(g, packet)[lowest_bit(lanes)]
                found.count, lanes = found.count + 1, lanes & (lanes - 1)
        tick(watch, 16 * (1 + stop - first))
    return 0

# Offering the walls along one line, roughly in order.

from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.machine cimport rarely
from segfast._exact.screens.packets cimport PACKET, Piece, may_meet
from segfast._exact.shapes cimport point_in
from segfast._grid.cells cimport Grid, finer_grid, least, refs_of
from segfast._grid.offers.lines cimport Lines, Offer
from segfast._grid.track cimport Track, cell_of, lay_any_track, leaving, piece_of, stop_of

cdef enum:
    STEP_WORK = 16  # of a step, or of screening a packet


cdef inline int offer_along(const Grid *grids, Lines *lines, int row) except -1 nogil:
    """Offer every wall that meets one of the lines at a t from 0 to its reach."""
    return walk(grids, grids, lines, row)


cdef int walk(const Grid *grids, const Grid *g, Lines *lines, int row) except -1 nogil:
    cdef Offer stray
    cdef Track t
    cdef int k
    for k in range(g.stray_count):
        stray = Offer(row, g.strays[k])
        lines.judge(lines, &stray, 1)
    lay_any_track(g, point_in(lines.first, 2, row), point_in(lines.second, 2, row), lines.shape, &t)
    return follow(grids, g, lines, row, &t)


cdef inline int follow(
    const Grid *grids, const Grid *g, Lines *lines, int row, Track *t
) except -1 nogil:
    cdef double leave
    cdef int cell
    while t.at <= stop_of(t, lines.reach[row]):
        cell = cell_of(g, t)
        leave = leaving(t, g.clearance[cell])
        if g.clearance[cell] == 0:
            visit(grids, g, lines, row, t, cell, leave)
        t.at = leave
        tick(lines.watch, STEP_WORK)
    return 0


cdef inline int visit(
    const Grid *grids, const Grid *g, Lines *lines, int row, const Track *t, int cell, double leave
) except -1 nogil:
    """Offer those of a cell's walls that may meet the piece of the line that is in it."""
    cdef Py_ssize_t packet, first = g.starts[cell]
    if rarely(finer_grid(g, first)):
        return walk(grids, grids + finer_grid(g, first), lines, row)
    cdef Piece piece = piece_of(t, least(leave, stop_of(t, lines.reach[row])))
    cdef Offer[PACKET] offers
    cdef unsigned lanes
    cdef double stop
    cdef int count
    for packet in range(first, g.starts[cell + 1]):
        lanes, count = may_meet(g.packets + packet, &piece, g.margin), 0
        if not lanes:
            continue
        while lanes:
            offers[count] = Offer(row, refs_of(g, packet)[lowest_bit(lanes)])
            lanes, count = lanes & (lanes - 1), count + 1
        lines.judge(lines, offers, count)
        tick(lines.watch, STEP_WORK * count)
        stop = stop_of(t, lines.reach[row])
        if stop < t.at:
            break
        piece = piece_of(t, least(leave, stop))
    return tick(lines.watch, STEP_WORK * (g.starts[cell + 1] - first))

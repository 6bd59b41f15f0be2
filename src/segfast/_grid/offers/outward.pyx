"""The walk from near to far, by halving ranges of cells. outward.pxd has its contract."""

from segfast._exact.screens.packets cimport PACKET
from segfast._grid.cells cimport NO_WALL, cell_at, cell_count, packet_count, place, refs_of, region


cdef int offer_outward(const Grid *grids, Quadrant *q) except -1 nogil:
    return offer_grid(grids, grids, q)


cdef int offer_grid(const Grid *grids, const Grid *g, Quadrant *q) except -1 nogil:
    cdef const Box *b = &q.box
    offer_refs(grids, g.strays, g.stray_count, q)
    return offer_cells(
        grids, g, q,
        cell_at(place(g, 0, b.lo[0]), g.size[0]), cell_at(place(g, 0, b.hi[0]), g.size[0]),
        cell_at(place(g, 1, b.lo[1]), g.size[1]), cell_at(place(g, 1, b.hi[1]), g.size[1]))


cdef int offer_refs(const Grid *grids, const int *refs, int count, Quadrant *q) except -1 nogil:
    cdef int k
    for k in range(count):
        if refs[k] >= 0:
            q.judge(q, refs[k])
        elif refs[k] != NO_WALL:
            offer_grid(grids, grids + ~refs[k], q)
    return 0


cdef int offer_cells(
    const Grid *grids, const Grid *g, Quadrant *q, int x0, int x1, int y0, int y1
) except -1 nogil:
    """Halve a range of cells across its longer side, and take the nearer half first."""
    cdef int x = (x0 + x1) // 2, y = (y0 + y1) // 2, half
    cdef const int *starts = g.starts + <Py_ssize_t>y * g.size[0]
    if g.clearance[starts - g.starts + x] > max(x1 - x, y1 - y):
        return 0  # all these cells are empty
    cdef double share = <double>(x1 - x0 + 1) * (y1 - y0 + 1) / cell_count(g)
    cdef double walls = share * (PACKET * packet_count(g))
    if q.is_hidden and q.is_hidden(q, region(g, x0, x1, y0, y1), walls):
        return 0
    if x0 == x1 and y0 == y1:
        return offer_refs(grids, refs_of(g, starts[x]), PACKET * (starts[x + 1] - starts[x]), q)
    cdef bint by_x = x0 < x1 and (y0 == y1 or (x1 - x0) * g.scale[1] > (y1 - y0) * g.scale[0])
    for half in range(2):
        if by_x and half == q.falling[0]:
            offer_cells(grids, g, q, x0, x, y0, y1)
        elif by_x:
            offer_cells(grids, g, q, x + 1, x1, y0, y1)
        elif half == q.falling[1]:
            offer_cells(grids, g, q, x0, x1, y0, y)
        else:
            offer_cells(grids, g, q, x0, x1, y + 1, y1)
    return 0

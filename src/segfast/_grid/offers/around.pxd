# Offering the walls about a point, roughly nearest first.

from segfast._core.interrupts cimport Watch
from segfast._core.machine cimport prefetch
from segfast._exact.shapes cimport Point, point_in
from segfast._grid.cells cimport Grid, cell_at, place, refs_of

cdef extern from *:
    const double FIRST_RADIUS "0.45"  # in cells; among walls, the nearest is usually within it

cdef enum:
    LEAD = 3  # how many searches ahead to prefetch; together they outlast a fetch from memory

cdef struct Around:  # a query's own struct starts with this one
    Point p
    double reach  # the distance past which nothing matters; the judge may lower it
    int (*judge)(Around *around, int wall) except -1 nogil
    Watch *watch

# Offer every wall that is within reach of the point. `grids` is the root.
cdef int offer_around(const Grid *grids, Around *around) except -1 nogil


cdef inline void prefetch_around(
    const Grid *g, const double *points, int i, int n
) noexcept nogil:
    """While point i of n is searched, prefetch for later ones.

    A cell must arrive before its packets can be found. So this fetches the cells about the point
    2 * LEAD places on, and the packets about the one LEAD places on.
    """
    cdef Point soon = point_in(points, 2, min(i + LEAD, n - 1))
    cdef Point later = point_in(points, 2, min(i + 2 * LEAD, n - 1))
    cdef int x, y, row
    cdef Py_ssize_t packet
    cdef const int *starts
    x, y = cell_at(place(g, 0, later.x), g.size[0]), cell_at(place(g, 1, later.y), g.size[1])
    prefetch(g.clearance + <Py_ssize_t>y * g.size[0] + x)
    for row in range(max(y - 1, 0), min(y + 2, g.size[1])):
        prefetch(g.starts + <Py_ssize_t>row * g.size[0] + x)
    # A search starts with the cells within FIRST_RADIUS: two rows, with about three packets each.
    x = cell_at(place(g, 0, soon.x) - FIRST_RADIUS, g.size[0])
    y = cell_at(place(g, 1, soon.y) - FIRST_RADIUS, g.size[1])
    for row in range(y, min(y + 2, g.size[1])):
        starts = g.starts + <Py_ssize_t>row * g.size[0] + x
        for packet in range(starts[0], starts[0] + 3):
            prefetch(g.packets[packet].x)  # a packet fills two cache lines
            prefetch(g.packets[packet].half_x)
        prefetch(refs_of(g, starts[0]))
        prefetch(refs_of(g, starts[0] + 2))

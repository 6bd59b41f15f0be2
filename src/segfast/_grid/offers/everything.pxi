# Offering every wall once, neighbours together.

from libc.stdint cimport uint8_t
from libc.string cimport memset

from segfast._core.memory cimport allocate, free
from segfast._exact.screens.packets cimport PACKET
from segfast._grid.cells cimport Grid, packet_count

cdef struct Roll:
    int *next
    uint8_t *listed  # for each wall; and before the first, always true, for NO_WALL


cdef int list_by_place(const Grid *grids, int count, int *order) except -1 nogil:
    """`order` has one place to spare."""
    cdef uint8_t *listed = <uint8_t *>allocate(count + 1)
    memset(listed, 0, count + 1)
    listed[0] = True
    cdef Roll roll = Roll(order, listed + 1)
    list_grid(grids, grids, &roll)
    free(listed)
    return 0


cdef inline void list_refs(
    const Grid *grids, const int *refs, Py_ssize_t count, Roll *roll
) noexcept nogil:
    cdef Py_ssize_t i
    cdef int wall
    for i in range(count):
        wall = refs[i]
        if wall < -1:
            list_grid(grids, grids + ~wall, roll)
            continue
        roll.next[0] = wall
        roll.next += not roll.listed[wall]
        roll.listed[wall] = True


cdef void list_grid(const Grid *grids, const Grid *g, Roll *roll) noexcept nogil:
    list_refs(grids, g.strays, g.stray_count, roll)
    list_refs(grids, g.refs, PACKET * packet_count(g), roll)

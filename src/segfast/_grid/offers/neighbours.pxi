# Offering the walls that may meet one segment, all at once and in no order.

from libc.math cimport fabs

from segfast._exact.shapes cimport SEGMENT
from segfast._grid.cells cimport box_of

include "walk.pxi"
include "boxes.pxi"

cdef enum:
    SHORT = 3  # cells; the box about a segment no longer than this is quicker to scan than a track

cdef struct Collector:
    Lines line
    Buffer *found


cdef int collect(Lines *line, const Offer *offers, int n) except -1 nogil:
    cdef Buffer *found = (<Collector *>line).found
    cdef int i
    reserve(found, n, sizeof(int))
    for i in range(n):
        (<int *>found.data)[found.count + i] = offers[i].wall
    found.count += n
    return 0


cdef inline int offer_on_segment(
    const Grid *grids, const Wall *w, Buffer *found, Watch *watch
) except -1 nogil:
    """Add them to a buffer of ints, some more than once."""
    cdef double cells = 0.5 * most(fabs(w.bx - w.ax) * grids.scale[0],
                                   fabs(w.by - w.ay) * grids.scale[1])
    cdef Box box = box_of(w)
    if (w.ax == w.bx) | (w.ay == w.by) | ((cells < <int>SHORT) & (not grids.nests)):
        return offer_in_box(grids, &box, found, watch)
    cdef double whole = 1.0
    cdef Collector collector = Collector(Lines(&w.ax, &w.bx, SEGMENT, &whole, collect, watch),
                                         found)
    return offer_along(grids, &collector.line, 0)

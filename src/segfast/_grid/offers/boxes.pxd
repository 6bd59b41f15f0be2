# Offering walls all at once and in no order, for the queries that have many answers.
#
# Each function adds the walls' numbers to a buffer of ints, some of them more than once.

from segfast._core.buffer cimport Buffer
from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Wall
from segfast._grid.cells cimport Box, Grid

# The walls that may meet a box, and those that may meet a segment. `grids` is the root.
cdef int offer_in_box(
    const Grid *grids, const Box *box, Buffer *found, Watch *watch
) except -1 nogil
cdef int offer_on_segment(
    const Grid *grids, const Wall *w, Buffer *found, Watch *watch
) except -1 nogil

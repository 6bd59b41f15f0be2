# The broad phase of a search for pairs: offering walls to each of many segments or discs.
#
# The offers come from the grid, or from a BSP tree where the grid is crowded. That choice changes
# only the time that a search takes.

from segfast._core.buffer cimport Buffer
from segfast._core.interrupts cimport Watch
from segfast._grid.offers.bsp cimport Bsp
from segfast._grid.scene cimport Walls

cdef enum:
    NO_RADIUS = -1

cdef struct BroadPhase:  # starts as zeros, and its owner calls `release_bsp`
    const Walls *scene   # whose walls are offered
    const double *rows   # the segments, or the centres of the discs
    int stride           # doubles from each row to the next
    double radius        # of the discs, or NO_RADIUS for segments
    bint joints          # whether a wall that only shares an end with a segment must be offered
    Bsp bsp

# Build the BSP tree if the grid would take long over so many rows, and keep it if it is quicker.
cdef int choose_structure(BroadPhase *b, Py_ssize_t count) except -1 nogil
# Make a buffer of ints the walls that may meet one row, some more than once.
cdef int offer_to_row(
    const BroadPhase *b, Py_ssize_t row, Buffer *found, Watch *watch
) except -1 nogil
# List each wall of a scene once, cell by cell, so that neighbours are close together in the list.
# `order` needs one place to spare.
cdef int list_by_place(const Walls *scene, int *order) except -1 nogil

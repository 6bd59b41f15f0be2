# Offering the walls in a box from near to far, as seen from one of its corners, so that a query can
# skip the regions that the nearer walls hide (occlusion culling).

from segfast._grid.cells cimport Box, Grid

cdef struct Quadrant:  # a query's own struct starts with this one
    Box box
    int[2] falling  # whether the box lies towards lower x, and lower y, from the viewer's corner
    # NULL, or whether to skip a region. `walls` estimates how many offers that would save.
    bint (*is_hidden)(Quadrant *quadrant, Box region, double walls) except -1 nogil
    int (*judge)(Quadrant *quadrant, int wall) except -1 nogil

# Offer each wall that may meet the box outside the skipped regions, once for each of its cells.
cdef int offer_outward(const Grid *grids, Quadrant *q) except -1 nogil

# A cell's clearance is its distance in cells, along the longer axis, to the nearest cell that holds
# a wall. Queries use it to skip empty space.
#
# This is the two-pass distance transform of Rosenfeld and Pfaltz. The first pass runs upward and
# to the right, the second back, and each lowers a cell to one more than a neighbour already passed.

from libc.stdint cimport uint8_t

from segfast._grid.cells cimport Grid

cdef enum:
    MOST_CLEARANCE = 254  # so that one more still fits a byte


cdef inline void relax_row(uint8_t *row, const uint8_t *last, int n, int step) noexcept nogil:
    """Lower each cell by its three neighbours in the `last` row, if there is one, and then by the
    cell before it in this row. `step` is 1 to go right and -1 to go left."""
    cdef int i, run = MOST_CLEARANCE
    cdef uint8_t near
    if last:
        for i in range(1, n - 1):
            near = min(min(last[i - 1], last[i]), last[i + 1])
            row[i] = min(row[i], <uint8_t>(near + 1))
        row[0] = min(row[0], min(last[0], last[n > 1]) + 1)
        row[n - 1] = min(row[n - 1], min(last[n - 1], last[n - 1 - (n > 1)]) + 1)
    if step < 0:
        row += n - 1
    for i in range(n):
        run = min(run + 1, row[i * step])
        row[i * step] = <uint8_t>run


cdef inline void measure_clearance(Grid *g) noexcept nogil:
    """Fill `clearance` from `starts`."""
    cdef Py_ssize_t i, width = g.size[0], rows = g.size[1]
    cdef uint8_t *cells = g.clearance
    cdef const int *starts = g.starts
    for i in range(width * rows):
        cells[i] = MOST_CLEARANCE if starts[i] == starts[i + 1] else 0
    for i in range(rows):
        relax_row(cells + i * width, cells + (i - 1) * width if i else NULL, <int>width, 1)
    for i in range(rows - 1, -1, -1):
        relax_row(cells + i * width, cells + (i + 1) * width if i + 1 < rows else NULL,
                  <int>width, -1)

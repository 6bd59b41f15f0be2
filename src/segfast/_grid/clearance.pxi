# How far each cell is from the nearest that holds a wall, so that queries can skip empty space.

cdef inline void spread_clearance(uint8_t *row, const uint8_t *last, int n, int way) noexcept nogil:
    """Take each cell's neighbours in the last row into account, and then the one before it."""
    cdef int i, run = 254
    cdef uint8_t near
    if last:
        for i in range(1, n - 1):
            near = min(min(last[i - 1], last[i]), last[i + 1])
            row[i] = min(row[i], <uint8_t>(near + 1))
        row[0] = min(row[0], min(last[0], last[n > 1]) + 1)
        row[n - 1] = min(row[n - 1], min(last[n - 1], last[n - 1 - (n > 1)]) + 1)
    if way < 0:
        row += n - 1
    for i in range(n):
        run = min(run + 1, row[i * way])
        row[i * way] = <uint8_t>run


cdef void measure_clearance(Grid *g) noexcept nogil:
    """The two-pass distance transform (Rosenfeld and Pfaltz), capped at 254."""
    cdef Py_ssize_t i, width = g.size[0], rows = g.size[1]
    cdef uint8_t *cells = g.clearance
    cdef const int *starts = g.starts
    for i in range(width * rows):
        cells[i] = 254 if starts[i] == starts[i + 1] else 0
    for i in range(rows):
        spread_clearance(cells + i * width, cells + (i - 1) * width if i else NULL, <int>width, 1)
    for i in range(rows - 1, -1, -1):
        spread_clearance(cells + i * width, cells + (i + 1) * width if i + 1 < rows else NULL,
                         <int>width, -1)

# A grid over the polygon, in which a cell that no edge touches holds the answer for all its points.
#
# A cell is what lies from one line up to but not including the next. Arithmetic only guesses a
# point's cell, and comparing with the lines confirms it, so nothing here needs an error bound.

cdef enum:
    UNKNOWN = 3  # no Containment: the slabs must be asked

cdef struct Axis:
    const double *lines  # count + 1 of them, rising, from the least coordinate to the greatest
    Py_ssize_t count
    double scale         # cells to a unit

cdef struct Cells:
    Axis x
    Axis y
    int8_t *codes  # row by row


cdef Axis axis_of(lines) except *:
    cdef const double *first = <const double *>items_of(lines, sizeof(double))
    cdef Py_ssize_t count = len(lines) - 1
    return Axis(first, count, count / (first[count] - first[0]))


cdef inline Py_ssize_t guess_cell(const Axis *axis, double x) noexcept nogil:
    """Some cell, even for NaN."""
    return <Py_ssize_t>least(most((x - axis.lines[0]) * axis.scale, 0.0), axis.count - 1)


cdef inline Flag holds(const Axis *axis, Py_ssize_t cell, double x) noexcept nogil:
    return (axis.lines[cell] <= x) & (x < axis.lines[cell + 1])


cdef inline Flag is_beyond(const Axis *axis, double x) noexcept nogil:
    return (x < axis.lines[0]) | (x > axis.lines[axis.count])


cdef inline int code_at(const Cells *c, Point p) noexcept nogil:
    """UNKNOWN for a point that is not finite, too."""
    cdef Py_ssize_t column = guess_cell(&c.x, p.x), row = guess_cell(&c.y, p.y)
    cdef int code = c.codes[row * c.x.count + column]
    code = code if holds(&c.x, column, p.x) & holds(&c.y, row, p.y) else UNKNOWN
    return OUTSIDE if (is_beyond(&c.x, p.x) | is_beyond(&c.y, p.y)) & is_finite(2, p) else code


cdef Py_ssize_t cell_of(const Axis *axis, double x) noexcept nogil:
    """For a vertex. One on the last line is given to the last cell."""
    cdef Py_ssize_t cell = guess_cell(axis, x)
    return cell if holds(axis, cell, x) else last_up_to(axis.lines, axis.count, x)


cdef int mark_edge(Cells *c, const Wall *edge, Watch *watch) except -1 nogil:
    cdef Py_ssize_t column = cell_of(&c.x, edge.ax), last_column = cell_of(&c.x, edge.bx)
    cdef Py_ssize_t row = cell_of(&c.y, edge.ay), last_row = cell_of(&c.y, edge.by)
    cdef int lead, step = 1 if column < last_column else -1
    cdef Point corner
    while True:
        c.codes[row * c.x.count + column] = UNKNOWN
        tick(watch, 4 * EDGE_WORK)
        # A positive `lead` means that the next column comes first, and a negative the next row.
        if column == last_column or row == last_row:
            lead = (column != last_column) - (row != last_row)
            if lead == 0:
                return 0
        else:
            corner = Point(c.x.lines[column + (step > 0)], c.y.lines[row + 1], 0.0)
            lead = step * side_of_edge(edge, corner, watch)
        if lead == 0:  # through the corner, which may belong to either neighbour
            c.codes[row * c.x.count + column + step] = UNKNOWN
        if lead > 0:
            column += step
        else:
            row += 1


cdef int fill_cells(Cells *c, const Slabs *s, Py_ssize_t count, Watch *watch) except -1 nogil:
    """Find the codes, which the caller frees. Untouched neighbours have the same one."""
    cdef Py_ssize_t i, row, column, width = c.x.count
    cdef int8_t *codes = <int8_t *>allocate(width * c.y.count)
    c.codes = codes
    memset(codes, OUTSIDE, width * c.y.count)
    for i in range(count):
        mark_edge(c, &s.edges[i], watch)
    for row in range(c.y.count):
        for column in range(width):
            i = row * width + column
            if codes[i] == UNKNOWN:
                continue
            if row and codes[i - width] != UNKNOWN:
                codes[i] = codes[i - width]
            elif column and codes[i - 1] != UNKNOWN:
                codes[i] = codes[i - 1]
            else:
                codes[i] = locate_in_slabs(s, Point(c.x.lines[column], c.y.lines[row], 0.0), watch)
    return 0

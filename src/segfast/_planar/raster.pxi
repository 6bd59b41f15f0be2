# A raster in front of the slabs: a cell that no piece comes near knows its room.
#
# A position in cells takes two roundings, and is below 2**12, so it is within 2**-40. A piece
# claims all cells within CLAIM of it, which is far more. So a cell that none claims lies in one
# face, along with every point that is computed to be in it.

cdef extern from *:
    const double CLAIM "0.0009765625"  # 2**-10 cells

cdef enum:
    CELLS_A_PIECE = 64
    LONGEST_SIDE = 2048
    CLAIMS_A_PIECE = 32  # on average; longer pieces get a coarser raster
    CLEAR = -3           # a cell whose room has not been looked up yet

cdef struct Raster:
    Point origin
    Point scale
    int side    # cells along each axis; 0 where the pieces' box is too thin or too large to divide
    int *cells  # each has its room, or UNKNOWN if it is claimed


cdef inline Point in_cells(const Raster *r, Point p) noexcept nogil:
    return Point((p.x - r.origin.x) * r.scale.x, (p.y - r.origin.y) * r.scale.y, 0.0)


cdef inline Py_ssize_t cell_of(const Raster *r, Point p) noexcept nogil:
    """-1 beyond the raster, and for NaN."""
    cdef Point q = in_cells(r, p)
    if (q.x >= 0) & (q.x < r.side) & (q.y >= 0) & (q.y < r.side):
        return <int>q.x * r.side + <int>q.y
    return -1


cdef void fit_raster(const Slabs *s, int pieces, Raster *r) noexcept nogil:
    cdef double bottom = INFINITY, top = -INFINITY, across = 0.0, up = 0.0
    cdef const Wall *w
    cdef int i
    for i in range(pieces):
        w = &s.pieces[i].wall
        bottom, top = least(bottom, least(w.ay, w.by)), most(top, most(w.ay, w.by))
        across, up = across + (w.bx - w.ax), up + fabs(w.by - w.ay)
    r.origin = Point(s.corners[0], bottom, 0.0)
    cdef double width = s.corners[2 * s.count - 2] - r.origin.x, height = top - bottom
    # Within these limits nothing overflows, and what underflows is far below CLAIM.
    if 1e-290 < width < 1e290 and 1e-290 < height < 1e290:
        r.side = <int>least(least(sqrt(<double>pieces * <int>CELLS_A_PIECE), <int>LONGEST_SIDE),
                            <double>pieces * <int>CLAIMS_A_PIECE / (across / width + up / height))
        r.scale = Point(r.side / width, r.side / height, 0.0)


cdef inline int clamped(const Raster *r, double position) noexcept nogil:
    return <int>least(most(position, 0.0), r.side - 1)


cdef int claim_cells(Raster *r, const Wall *w, Watch *watch) except -1 nogil:
    """Column by column. A steep piece takes its whole height, so a slope is below 2**12."""
    cdef Point a = in_cells(r, start_of(w)), b = in_cells(r, end_of(w))
    cdef bint is_steep = b.x - a.x < 1
    cdef double enter = a.y, leave = b.y, slope = 0.0 if is_steep else (b.y - a.y) / (b.x - a.x)
    cdef int x, y, first, last
    for x in range(clamped(r, a.x - CLAIM), clamped(r, b.x + CLAIM) + 1):
        if not is_steep:
            enter = a.y + slope * (most(x - CLAIM, a.x) - a.x)
            leave = a.y + slope * (least(x + 1 + CLAIM, b.x) - a.x)
        first = clamped(r, least(enter, leave) - CLAIM)
        last = clamped(r, most(enter, leave) + CLAIM)
        for y in range(first, last + 1):
            r.cells[x * r.side + y] = UNKNOWN
        tick(watch, STEP + last - first)
    return 0


cdef int room_of_cell(
    const Slabs *s, const Raster *r, int x, int y, Watch *watch
) except CLEAR nogil:
    """For a clear cell, once those before it are done. Clear neighbours share a room."""
    cdef int cell = x * r.side + y
    if y and r.cells[cell - 1] != UNKNOWN:
        return r.cells[cell - 1]
    if x and r.cells[cell - r.side] != UNKNOWN:
        return r.cells[cell - r.side]
    cdef Point middle = Point(r.origin.x + (x + 0.5) / r.scale.x,
                              r.origin.y + (y + 0.5) / r.scale.y, 0.0)
    if cell_of(r, middle) != cell:  # the cells are finer than the doubles here
        return UNKNOWN
    return search_slabs(s, middle, watch)


cdef int build_raster(const Slabs *s, int pieces, Raster *r, list held) except -1:
    cdef Watch watch = lone_watch()
    cdef int i, x, y
    if pieces:
        fit_raster(s, pieces, r)
    if r.side == 0:
        return 0
    r.cells = new_ints(held, r.side * r.side)
    with nogil:
        for i in range(r.side * r.side):
            r.cells[i] = CLEAR
        for i in range(pieces):
            claim_cells(r, &s.pieces[i].wall, &watch)
        for x in range(r.side):
            for y in range(r.side):
                if r.cells[x * r.side + y] == CLEAR:
                    r.cells[x * r.side + y] = room_of_cell(s, r, x, y, &watch)
            tick(&watch, STEP * r.side)
    return 0

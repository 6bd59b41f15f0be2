# The one rasteriser, which finds the cells of a grid that a segment may touch.
#
# Positions are in units of cells, so cell (column, row) covers [column, column + 1) along x. The
# result is conservative: it has every cell that comes within `pad` of the segment along both axes,
# but for the roundings here. Those are a few ulps of the largest position. So a caller whose `pad`
# is far above them, and above the error of its own positions, gets every cell that the true segment
# touches.
#
#       +---+---+---+---+
#       |   |   | # | #b|    Each row gets one span of cells, which covers the part
#       +---+---+---+---+    of the segment that lies within `pad` of that row.
#       |a# | # | # |   |
#       +---+---+---+---+

from segfast._core.machine cimport least, most

# Takes the cells of one row from `first` to `last`, inclusive. `context` is the caller's own.
ctypedef int (*VisitSpan)(int row, int first, int last, void *context) except -1 nogil


cdef inline int rasterise(
    double ax, double ay, double bx, double by, double pad, VisitSpan visit, void *context
) except -1 nogil:
    """Visit the rows from the bottom up. Both ends must lie more than `pad` inside the grid."""
    if ay > by:
        ax, ay, bx, by = bx, by, ax, ay
    cdef double inverse = 1 / (by - ay), enter, leave
    cdef int row
    for row in range(<int>(ay - pad), <int>(by + pad) + 1):
        # For a horizontal segment these fractions are infinite or NaN, and are clamped to 0 and 1.
        enter = ax + (bx - ax) * least(most((row - pad - ay) * inverse, 0.0), 1.0)
        leave = ax + (bx - ax) * most(least((row + 1 + pad - ay) * inverse, 1.0), 0.0)
        visit(row, <int>(least(enter, leave) - pad), <int>(most(enter, leave) + pad), context)
    return 0

# Choosing a grid's box and the number of its cells. These choices change only the speed of queries.
#
# A grid is made for the walls that `members` numbers, within the box `limit`: the whole plane for
# the root, and one crowded cell for a finer grid.

from libc.math cimport sqrt

from segfast._core.machine cimport INFINITY, rarely
from segfast._exact.shapes cimport Wall
from segfast._grid.cells cimport MARGIN, MAX_CELLS, Box, Grid, box_of, cell_at, common, least, most

cdef enum:
    STRAYS = 8      # how many walls on each side may be left out of a grid's box
    CELL_WALLS = 4  # on average; with those that reach in from next door they fill a packet


cdef inline void keep_lowest(double *lowest, double value) noexcept nogil:
    """Keep the STRAYS + 1 lowest values in order."""
    cdef int i = STRAYS
    if rarely(value < lowest[i]):
        while i and value < lowest[i - 1]:
            lowest[i] = lowest[i - 1]
            i -= 1
        lowest[i] = value


cdef inline Box core_of(
    const Wall *walls, const int *members, int n, const Box *limit
) noexcept nogil:
    """A box three times the size of the one that holds all but a few of the walls."""
    cdef double[4][STRAYS + 1] lowest  # of the low x, the low y, and the negated high x and high y
    cdef int i, axis
    cdef Box b
    for i in range(STRAYS + 1):
        lowest[0][i] = lowest[1][i] = lowest[2][i] = lowest[3][i] = INFINITY
    for i in range(n):
        b = common(box_of(&walls[members[i]]), limit)
        for axis in range(2):
            keep_lowest(lowest[axis], b.lo[axis])
            keep_lowest(lowest[2 + axis], -b.hi[axis])
    cdef double size = most(-lowest[2][STRAYS] - lowest[0][STRAYS],
                            -lowest[3][STRAYS] - lowest[1][STRAYS])
    for axis in range(2):
        b.lo[axis], b.hi[axis] = lowest[axis][STRAYS] - size, size - lowest[2 + axis][STRAYS]
    return b


cdef inline void fit_box(
    Grid *g, const Wall *walls, int *members, int n, const Box *limit
) noexcept nogil:
    """Set `box` and `stray_count`. A stray is a wall that reaches out of the core, and would
    stretch the box until the others crowd a few cells. Strays move to the front of `members`."""
    cdef Box core = core_of(walls, members, n, limit) if n > 8 * STRAYS else limit[0]
    cdef Box whole, part, extent = Box([INFINITY, INFINITY], [-INFINITY, -INFINITY])
    cdef int i, axis
    for i in range(n):
        whole = box_of(&walls[members[i]])
        part = common(whole, limit)
        if rarely((part.lo[0] < core.lo[0]) | (part.lo[1] < core.lo[1])
                  | (part.hi[0] > core.hi[0]) | (part.hi[1] > core.hi[1])):
            members[i], members[g.stray_count] = members[g.stray_count], members[i]
            g.stray_count += 1
            continue
        for axis in range(2):
            extent.lo[axis] = least(extent.lo[axis], whole.lo[axis])
            extent.hi[axis] = most(extent.hi[axis], whole.hi[axis])
    g.box = common(extent, limit)
    for axis in range(2):
        g.box.hi[axis] = most(g.box.hi[axis], g.box.lo[axis])
        if n == 0:
            g.box.lo[axis] = g.box.hi[axis] = 0


cdef inline void fit_cells(
    Grid *g, const Wall *walls, const int *members, int n, int spread
) noexcept nogil:
    """Set `size`, `scale` and `aspect`. The cells are square for short walls, and drawn out along
    long ones. They are few enough that a wall is in at most `spread` extra cells on average."""
    cdef double[2] half, crossed = [0.0, 0.0]
    cdef double[2] cells
    cdef int i, axis
    cdef Box b
    for axis in range(2):  # half the box's size, which cannot overflow
        half[axis] = most(0.5 * g.box.hi[axis] - 0.5 * g.box.lo[axis], 1e-270)
    for axis in range(2):  # keep the ratio of the scales far from overflow
        half[axis] = most(half[axis], half[1 - axis] * 1e-30)
    for i in range(n):  # how many box widths the walls span together
        b = common(box_of(&walls[members[i]]), &g.box)
        for axis in range(2):
            crossed[axis] += most(0.5 * b.hi[axis] - 0.5 * b.lo[axis], 0.0) / half[axis]

    # An extra column costs a listing for each wall that crosses it, and a step for each ray
    # that does. `ratio` is the number of columns over that of rows which makes the sum least.
    cdef double total = <double>n / <int>CELL_WALLS + 1, shape = sqrt(half[0] / half[1])
    cdef double rays = 0.25 * sqrt(n + 1)
    cdef double ratio = (crossed[1] + rays * shape) / (crossed[0] + rays / shape)
    cells[0] = least(most(sqrt(total * ratio), 1.0), total)
    cells[1] = total / cells[0]
    cdef double shrink = least(spread * n / (crossed[0] * cells[0] + crossed[1] * cells[1]), 1.0)
    for axis in range(2):
        g.size[axis] = 1 + cell_at(cells[axis] * shrink - 1, MAX_CELLS)
        g.scale[axis] = (g.size[axis] - 2 * MARGIN) / half[axis]
    g.aspect = g.scale[1] / g.scale[0]

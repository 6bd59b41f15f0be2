# The search structure: a uniform grid, whose crowded cells hold finer grids of their own.
#
# A cell holds packets of the walls that come within PAD of it. Positions in a grid, in units of
# cells, are computed to within 2**-17 whatever the coordinates. So a query that visits the cells
# its own computed position falls in is offered every wall that it truly meets, and the exact
# predicates decide the rest.
#
#     cell        0: ten walls             1: empty    2: crowded
#     starts      0                        2           2             3
#     packets     [8 walls] [2 walls]                  [no walls]
#     refs        [their numbers, then NO_WALL]        [~k]  ->  grid k, over that cell's walls

from libc.math cimport fabs
from libc.stdint cimport uint8_t

from segfast._core.machine cimport Flag
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.screens.packets cimport PACKET, Packet
from segfast._exact.shapes cimport Wall

cdef extern from "shims.h" nogil:
    # The same as in machine.pxd, but never a branch. A loop with these cannot be vectorised.
    double least "sf_least"(double x, double y)
    double most "sf_most"(double x, double y)

    const double PAD "0.0009765625"  # 2**-10 cells
    # Cells between a grid's edge and its contents. An odd value keeps round coordinates off the
    # cell boundaries, where each wall would be listed twice.
    const double MARGIN "0.137"

cdef enum:
    MAX_CELLS = 1 << 21  # along an axis, so that a position's roundings stay far below 2**-17
    LARGE = 1 << 12      # with more packets than this, a grid outgrows the L2 cache
    NO_WALL = -1
    RUN = 8              # packets of a Run to list at a time, so as not to branch on its length

cdef struct Box:
    double[2] lo
    double[2] hi

cdef struct Run:  # the numbers from `start` to before `stop`: of packets, or of rows
    int start
    int stop

cdef struct Grid:
    Box box              # the region that it answers for; its walls may reach further
    double[2] scale      # cells for each two units; coordinates are halved so as not to overflow
    double aspect        # scale[1] / scale[0]
    int[2] size          # cells along x and y
    float margin         # of the packets' screens
    bint nests           # some cell holds a finer grid
    int stray_count
    int *strays          # walls that stick far out of the rest; they are in no cell
    int *starts          # cell c has packets[starts[c]:starts[c + 1]]; rows follow each other
    uint8_t *clearance   # for each cell, the chessboard distance to the nearest that is not empty
    Packet *packets      # on a boundary of their size
    # The wall in each lane of each packet, or NO_WALL. A cell with the finer grid k has one packet
    # without walls, whose first ref is ~k. The root is grid 0.
    int *refs
    void *memory         # what was allocated for the packets


cdef inline Py_ssize_t cell_count(const Grid *g) noexcept nogil:
    return <Py_ssize_t>g.size[0] * g.size[1]


cdef inline Py_ssize_t packet_count(const Grid *g) noexcept nogil:
    return g.starts[cell_count(g)]


cdef inline const int *refs_of(const Grid *g, Py_ssize_t packet) noexcept nogil:
    return g.refs + PACKET * packet


cdef inline int finer_grid(const Grid *g, Py_ssize_t packet) noexcept nogil:
    """The number of the grid that a packet stands for, or 0 if it holds walls."""
    return max(~refs_of(g, packet)[0], 0) if g.nests else 0


cdef inline Box box_of(const Wall *w) noexcept nogil:
    cdef Box b
    b.lo[0], b.lo[1] = least(w.ax, w.bx), least(w.ay, w.by)
    b.hi[0], b.hi[1] = most(w.ax, w.bx), most(w.ay, w.by)
    return b


cdef inline Flag overlap(const Box *a, const Box *b) noexcept nogil:
    return (a.lo[0] <= b.hi[0]) & (b.lo[0] <= a.hi[0]) & (a.lo[1] <= b.hi[1]) & (b.lo[1] <= a.hi[1])


cdef inline Box common(Box a, const Box *b) noexcept nogil:
    a.lo[0], a.lo[1] = most(a.lo[0], b.lo[0]), most(a.lo[1], b.lo[1])
    a.hi[0], a.hi[1] = least(a.hi[0], b.hi[0]), least(a.hi[1], b.hi[1])
    return a


cdef inline double place(const Grid *g, int axis, double coordinate) noexcept nogil:
    """A coordinate in cells. It never decreases as the coordinate grows."""
    return (0.5 * coordinate - 0.5 * g.box.lo[axis]) * g.scale[axis] + MARGIN


cdef inline int cell_at(double position, int size) noexcept nogil:
    """The nearest cell; the first for NaN."""
    return <int>least(most(position, 0.0), size - 1)


cdef inline double edge(const Grid *g, int axis, int position, double outward) noexcept nogil:
    """The coordinate of a cell boundary, moved outward by more than every error."""
    cdef double half = 0.5 * g.box.lo[axis]
    cdef double step = (position - MARGIN + 2 * PAD * outward) / g.scale[axis]
    cdef double value = 2 * (half + step + outward * (4 * U * fabs(half) + 1e-300))
    return least(most(value, g.box.lo[axis]), g.box.hi[axis])


cdef inline Box region(const Grid *g, int x0, int x1, int y0, int y1) noexcept nogil:
    """A box round the cells from (x0, y0) to (x1, y1), inclusive."""
    cdef Box b
    b.lo[0], b.lo[1] = edge(g, 0, x0, -1), edge(g, 1, y0, -1)
    b.hi[0], b.hi[1] = edge(g, 0, x1 + 1, 1), edge(g, 1, y1 + 1, 1)
    return b

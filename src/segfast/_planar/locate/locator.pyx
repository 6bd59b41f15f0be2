"""The point locator behind `batch.point_in_polygon`, `Rooms.locate` and `Region.contains`.

A uniform grid answers most points, and the segment tree of slabs.pxd answers the rest. A cell that
no edge comes near lies within one face, and holds its label. Every answer is exact.

A position in cells is below 2**23 and takes four roundings, so it is within 2**-28. An edge claims
each cell within PAD of it, which is far more. So every point that is computed to be in an unclaimed
cell is in that cell's face. A border of unclaimed cells stands for everything beyond the grid.
"""

cimport cython
from libc.math cimport fabs, sqrt
from libc.stdint cimport int64_t, int8_t

from segfast._calls.batch.block cimport ROWS, Block, first_rows, mark, search_by_block
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.job cimport Subject
from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport INFINITY, least, most, prefetch
from segfast._core.memory cimport allocate, free
from segfast._core.raster cimport rasterise
from segfast._exact.columns cimport CODE, INDEX, POINT, Columns, gives, takes
from segfast._exact.kernel cimport Tier
from segfast._exact.shapes cimport Point, Wall, is_finite, point_in
from segfast._input.points cimport check, read_point
from segfast._planar.locate.crossing cimport EDGE_WORK, containment_of
from segfast._planar.locate.slabs cimport Query, Slabs, build_slabs, free_slabs, search_slabs

from segfast._core.machine import guarded
from segfast._input.arrays import np
from segfast._planar.locate.single import edges_of

cdef extern from *:
    const double PAD "0.0009765625"  # 2**-10 cells
    const double INSET "1.03125"     # cells from the grid's rim to the edges: the border, and more

cdef enum:
    CLAIMED = -2  # in place of a cell's label, and below every label
    # Indexing an edge costs as much as trying about FEWEST_POINTS points on it, and starting to
    # index as much as FEWEST_TRIES tries.
    FEWEST_POINTS = 100
    FEWEST_TRIES = 50_000
    MOST_EDGES = (1 << 30) - 1    # so that an int can number their ends
    POINTS_TO_CELL = 4            # for a polygon, whose grid serves one call
    MOST_POLYGON_CELLS = 1 << 20
    CELLS_TO_EDGE = 64            # for faces and regions, whose grid is kept
    MOST_FACE_CELLS = 1 << 22

cdef struct Axis:
    double origin
    double scale  # cells to a unit
    int size      # in cells, with the border

cdef struct Cells:
    Axis x
    Axis y
    int *labels  # row by row

cdef struct Index:
    Cells cells  # its labels are NULL for a polygon that does not repay an index
    Slabs slabs
    const Wall *edges  # such a polygon's
    Py_ssize_t count


# The grid

cdef inline double position(const Axis *axis, double x) noexcept nogil:
    return (x - axis.origin) * axis.scale + INSET


cdef inline int cell_along(const Axis *axis, double x) noexcept nogil:
    """The nearest cell; the first for NaN."""
    return <int>least(most(position(axis, x), 0.0), axis.size - 1)


cdef inline int cell_of(const Cells *c, Point p) noexcept nogil:
    return cell_along(&c.y, p.y) * c.x.size + cell_along(&c.x, p.x)


cdef Axis axis_over(double low, double high, double cells) noexcept nogil:
    """Within these limits nothing overflows. Beyond them, all points get the same position."""
    cdef int size = max(<int>cells, 1) + 2
    if 1e-290 < high - low < 1e290:
        return Axis(low, (size - 2 * INSET) / (high - low), size)
    return Axis(0.0, 0.0, 3)


cdef void fit_cells(Cells *c, const Wall *edges, Py_ssize_t count, double cells) noexcept nogil:
    """Choose the grid of about so many cells in which the edges claim the fewest.

    They claim about `across` cells for each column and `up` for each row. If that would be all of
    the cells, one serves as well.
    """
    cdef double left = INFINITY, right = -INFINITY, bottom = INFINITY, top = -INFINITY
    cdef double across = 0.0, up = 0.0
    cdef const Wall *w
    for w in edges[:count]:
        left, right = least(left, least(w.ax, w.bx)), most(right, most(w.ax, w.bx))
        bottom, top = least(bottom, least(w.ay, w.by)), most(top, most(w.ay, w.by))
        across, up = across + fabs(w.bx - w.ax), up + fabs(w.by - w.ay)
    across, up = most(across / (right - left), 1.0), most(up / (top - bottom), 1.0)
    if not 4 * across * up < cells:
        cells = across = up = 1.0
    c.x = axis_over(left, right, sqrt(cells * up / across))
    c.y = axis_over(bottom, top, sqrt(cells * across / up))


cdef inline void fill(int *labels, int start, int stop, int label) noexcept nogil:
    cdef int cell
    for cell in range(start, stop):
        labels[cell] = label


cdef inline int claim_span(int row, int first, int last, void *cells) except -1 nogil:
    cdef Cells *c = <Cells *>cells
    fill(c.labels + row * c.x.size, first, last + 1, CLAIMED)
    return 0


cdef int label_of_cell(const Index *index, int cell, Watch *watch) except? CLAIMED nogil:
    """Search for an unclaimed cell's middle. Where doubles are sparser than cells, it has none."""
    cdef const Cells *c = &index.cells
    cdef Query query
    query.p = Point(c.x.origin + (cell % c.x.size + 0.5 - INSET) / c.x.scale,
                    c.y.origin + (cell // c.x.size + 0.5 - INSET) / c.y.scale, 0.0)
    if not is_finite(2, query.p) or cell_of(c, query.p) != cell:
        return CLAIMED
    search_slabs(&index.slabs, &query, 1, watch)
    return query.label


cdef int label_row(Index *index, int row, Watch *watch) except -1 nogil:
    """Unclaimed neighbours share a face. So a span of unclaimed cells takes the label of any such
    cell in the row below, and needs a search only if there is none."""
    cdef int *labels = index.cells.labels
    cdef int start, label, width = index.cells.x.size, cell = row * width, stop = cell + width
    while cell < stop:
        start, label = cell, CLAIMED
        while cell < stop and labels[cell] != CLAIMED:
            cell, label = cell + 1, max(label, labels[cell - width])
        if label == CLAIMED and cell > start:
            label = label_of_cell(index, start, watch)
        fill(labels, start, cell, label)
        cell += 1
    return tick(watch, EDGE_WORK * width)


cdef int build_index(Index *index, segments, const int *faces, double cells) except -1:
    cdef const Wall *edges = <const Wall *>items_of(segments, sizeof(double))
    cdef Py_ssize_t count = len(segments)
    cdef Cells *c = &index.cells
    cdef Watch watch = lone_watch()
    cdef const Wall *w
    cdef int row
    build_slabs(&index.slabs, segments, faces)
    with nogil:
        fit_cells(c, edges, count, cells)
        c.labels = <int *>allocate(c.x.size * c.y.size * sizeof(int))
        fill(c.labels, 0, c.x.size * c.y.size, index.slabs.outside)
        for w in edges[:count]:
            rasterise(position(&c.x, w.ax), position(&c.y, w.ay),
                      position(&c.x, w.bx), position(&c.y, w.by), PAD, claim_span, c)
            tick(&watch, 4 * EDGE_WORK)
        for row in range(1, c.y.size):
            label_row(index, row, &watch)
    return 0


# The calls

@cython.final
cdef class Locator(Subject):
    """What the operations below run on. The three functions after it make one."""

    cdef Index index
    cdef object edges  # keeps those of an index without cells alive

    def __cinit__(self):
        self.data = &self.index

    def __dealloc__(self):
        free_slabs(&self.index.slabs)
        free(self.index.cells.labels)

    @guarded
    def locate(self, point):
        """The label of one point, for the result of `face_locator` or `boundary_locator`."""
        cdef Watch watch = lone_watch()
        cdef Query query
        read_point(point, "p", 2, &query.p)
        check(Columns("p", takes(POINT), gives(INDEX), 2), 2, &query.p)
        query.label = self.index.cells.labels[cell_of(&self.index.cells, query.p)]
        if query.label == CLAIMED:
            search_slabs(&self.index.slabs, &query, 1, &watch)
        return query.label


@guarded
def face_locator(segments, faces):
    """For LOCATE_FACE. The (n, 2, 2) segments meet only at their ends, and the (n, 2) `faces` are
    those on their two sides, with -1 for the outside."""
    cdef Locator locator = Locator()
    faces = np.ascontiguousarray(faces, np.intc)
    build_index(&locator.index, segments, <const int *>items_of(faces, sizeof(int)),
                min(CELLS_TO_EDGE * len(segments), MOST_FACE_CELLS))
    return locator


@guarded
def boundary_locator(segments):
    """For LOCATE_IN_REGION, of the (n, 2, 2) boundary of a region."""
    cdef Locator locator = Locator()
    build_index(&locator.index, segments, NULL, min(CELLS_TO_EDGE * len(segments), MOST_FACE_CELLS))
    return locator


@guarded
def polygon_locator(polygon, Py_ssize_t points):
    """For LOCATE_IN_POLYGON. The polygon is indexed only if so many points repay that."""
    cdef Locator locator = Locator()
    edges = edges_of(polygon)
    cdef Py_ssize_t count = len(edges) // sizeof(Wall)
    if points < FEWEST_POINTS or <double>points * count < <int>FEWEST_TRIES or count > MOST_EDGES:
        locator.edges, locator.index.count = edges, count
        locator.index.edges = <const Wall *>items_of(edges, 1)
    else:
        build_index(&locator.index, np.frombuffer(edges).reshape(-1, 2, 2), NULL,
                    min(points // POINTS_TO_CELL, MOST_POLYGON_CELLS))
    return locator


cdef int locate_rows(Block *b, Tier tier, int n) except -1 nogil:
    """Find each row's label. A point that is not finite gets -1, and is marked as invalid."""
    cdef const Index *index = <const Index *>b.runner.subject
    cdef Cells cells = index.cells
    cdef const double *points = b.given[0]
    cdef Query[ROWS] queries
    cdef int[ROWS] cell, labels, rows
    cdef int i, row, left = 0, searches = 0
    cdef Point p
    for row in range(n if cells.labels != NULL else 0):  # first, so that the reads overlap
        cell[row] = cell_of(&cells, point_in(points, 2, row))
        prefetch(&cells.labels[cell[row]])
    for row in range(n):  # list the rows that their cells do not answer, without a branch
        labels[row] = cells.labels[cell[row]] if cells.labels != NULL else CLAIMED
        rows[left] = row
        left += (labels[row] == CLAIMED) | (not is_finite(2, point_in(points, 2, row)))
    b.marks = first_rows(0)
    for row in rows[:left]:
        p = point_in(points, 2, row)
        if not is_finite(2, p):
            labels[row] = -1
            mark(&b.marks, row, 1)
        elif cells.labels == NULL:
            labels[row] = containment_of(index.edges, index.count, p, &b.runner.watch)
        else:
            queries[searches].p, rows[searches] = p, row
            searches += 1
    search_slabs(&index.slabs, queries, searches, &b.runner.watch)
    for i in range(searches):
        labels[rows[i]] = queries[i].label
    if b.runner.columns.found == gives(CODE):
        for row in range(n):
            (<int8_t *>b.found[0])[row] = <int8_t>labels[row]
    else:
        for row in range(n):
            (<int64_t *>b.found[0])[row] = labels[row]
    return 0


LOCATE_IN_POLYGON = operation(
    "point_in_polygon", search_by_block(Columns("p", takes(POINT), gives(CODE), 2), locate_rows, 0))
LOCATE_IN_REGION = operation(
    "contains_many", search_by_block(Columns("p", takes(POINT), gives(CODE), 2), locate_rows, 0))
LOCATE_FACE = operation(
    "locate_many", search_by_block(Columns("p", takes(POINT), gives(INDEX), 2), locate_rows, 0))

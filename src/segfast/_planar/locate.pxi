# Which room a point is in, singly and as an operation of the batch driver.

from segfast._core.machine import guarded

cdef struct Atlas:
    Raster raster
    Slabs slabs


cdef inline Columns locate_columns() noexcept nogil:
    return Columns("p", takes(POINT), gives(INDEX), 2)


cdef inline int glance(const Raster *r, Point p) noexcept nogil:
    cdef Py_ssize_t cell = cell_of(r, p)
    return UNKNOWN if cell < 0 else r.cells[cell]


cdef int locate_rows(Block *b, Tier tier, int n) except -1 nogil:
    cdef const Atlas *atlas = <const Atlas *>b.runner.subject
    cdef int64_t *rooms = <int64_t *>b.found[0]
    cdef Point p
    cdef int row
    for row in range(n):  # on its own, so that the reads of the raster overlap
        rooms[row] = glance(&atlas.raster, point_in(b.given[0], 2, row))
    b.marks = first_rows(0)
    for row in range(n):
        if rooms[row] != UNKNOWN:
            continue
        p = point_in(b.given[0], 2, row)
        if is_finite(2, p):
            rooms[row] = search_slabs(&atlas.slabs, p, &b.runner.watch)
        else:
            rooms[row] = OUTSIDE
            mark(&b.marks, row, 1)
    return 0


LOCATE = operation("locate_many", search(locate_columns(), locate_rows, 0))


@cython.final
cdef class Locator(Subject):
    """What LOCATE runs on."""

    cdef Atlas atlas
    cdef list held

    def __cinit__(self, Graph graph not None):
        self.held, self.data = [], &self.atlas
        build_slabs(&graph.plane, &self.atlas.slabs, self.held)
        build_raster(&self.atlas.slabs, graph.plane.pieces, &self.atlas.raster, self.held)

    @guarded
    def locate(self, point):
        cdef Point p
        read_point(point, "p", 2, &p)
        check(locate_columns(), 2, &p)
        cdef int room = glance(&self.atlas.raster, p)
        cdef Watch watch = lone_watch()
        return search_slabs(&self.atlas.slabs, p, &watch) if room == UNKNOWN else room

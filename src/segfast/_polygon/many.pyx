"""The batch: a polygon, its index if planning.py has asked for one, and the operation on both."""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from libc.stdint cimport int32_t, int8_t
from libc.string cimport memset

from segfast._calls.batch.block cimport ROWS, Block, first_rows, mark, search
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.job cimport Subject
from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport Flag, least, most, prefetch
from segfast._core.memory cimport allocate, free
from segfast._exact.columns cimport CODE, POINT, Columns, gives, takes
from segfast._exact.kernel cimport Tier
from segfast._exact.shapes cimport Point, Wall, end_of, is_finite, point_in, start_of
from segfast._polygon.crossing cimport (
    BOUNDARY, EDGE_WORK, INSIDE, OUTSIDE, cross_all, cross_edge, side_of_edge,
)

cdef enum:
    TREE_WORK = 128  # to go down the tree

include "slabs.pxi"
include "searches.pxi"
include "cells.pxi"

cdef struct Region:
    Py_ssize_t count  # of edges
    Slabs slabs       # without an index, it has only the edges
    Cells cells       # and this has no codes


@cython.final
cdef class Polygon(Subject):
    """`edges` is from `edges_of`, and `plan` is None or from planning.py. Neither may change."""

    cdef Region region
    cdef object kept

    def __cinit__(self, bytearray edges not None, plan):
        cdef Slabs *slabs = &self.region.slabs
        cdef Watch watch = lone_watch()
        self.kept, self.data = (edges, plan), &self.region
        self.region.count = len(edges) // sizeof(Wall)
        slabs.edges = <const Wall *>PyByteArray_AS_STRING(edges)
        if plan is None:
            return
        slabs.floors = <const double *>items_of(plan.floors, sizeof(double))
        slabs.ledge_lefts = <const double *>items_of(plan.ledge_lefts, 2 * sizeof(double))
        slabs.ledge_rights = <const double *>items_of(plan.ledge_rights, 2 * sizeof(double))
        slabs.count, slabs.ledges = len(plan.floors) - 1, len(plan.ledge_lefts)
        self.region.cells.x, self.region.cells.y = axis_of(plan.xs), axis_of(plan.ys)
        with nogil:
            fill_slabs(slabs, self.region.count, &watch)
            fill_cells(&self.region.cells, slabs, self.region.count, &watch)

    def __dealloc__(self):
        free(self.region.slabs.starts)
        free(self.region.slabs.entries)
        free(self.region.cells.codes)


cdef int locate_rows(Block *b, Tier tier, int n) except -1 nogil:
    """The cells answer what they can in a loop without branches, and list the other rows."""
    cdef const Region *region = <const Region *>b.runner.subject
    cdef Cells cells = region.cells
    cdef const double *points = b.given[0]
    cdef int8_t *codes = <int8_t *>b.found[0]
    cdef int[ROWS] rows
    cdef int i, row, code, left = 0
    cdef Searches searches
    cdef Point p
    for row in range(n):
        code = code_at(&cells, point_in(points, 2, row)) if cells.codes != NULL else UNKNOWN
        codes[row], rows[left] = code, row
        left += code == UNKNOWN
    b.marks = first_rows(0)
    aim_searches(&searches, &region.slabs, points, codes, &b.runner.watch)
    for i in range(left):
        row = rows[i]
        p = point_in(points, 2, row)
        if not is_finite(2, p):
            mark(&b.marks, row, 1)
        elif cells.codes != NULL:
            start_searches(&searches, row)
        else:
            codes[row] = cross_all(region.slabs.edges, region.count, p, &b.runner.watch)
    return finish_searches(&searches)


LOCATE = operation("point_in_polygon",
                   search(Columns("p", takes(POINT), gives(CODE), 2), locate_rows, 0))

"""Pieces that meet only at their ends, as a graph in the plane, and the faces between them.

Piece i is two *sides*: side 2 i runs along it, and side 2 i + 1 runs back. So side s starts at row
s of the pieces' ends and stops at row s ^ 1, and the face on its left is its own.

Vertices are ordered by x and then by y, as if the plane were sheared a hair. No piece is then
upright: it runs *forward* from its lower vertex, and *above* it is on the left of that side.
"""

cimport cython
from libc.math cimport fabs, sqrt
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport INFINITY, NAN, least, most, rarely
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.arithmetic.errorfree cimport Pair, two_sum
from segfast._exact.shapes cimport (
    Point, Wall, end_of, is_finite, point_in, precedes, same, start_of, wall_between,
)
from segfast._planar.locate.crossing cimport side_of_edge

from segfast._input.arrays import np

cdef enum:
    OUTSIDE = -1  # the face that is no room
    UNKNOWN = -2
    STEP = 16     # the work of one turn of a loop here

cdef struct Plane:
    const double *ends
    int pieces
    int vertices
    int rooms
    int *around  # the sides by the vertex that they leave, counter-clockwise, forward ones first
    int *starts  # vertex v has around[starts[v]:starts[v + 1]]
    int *vertex  # that each side leaves
    int *next    # the side that follows each round its face
    int *face    # of each side
    int *higher  # links all pieces, from higher[pieces] to -1, each before any that lies above it
    double reach   # of the screen in misses.pxi
    bint may_miss  # what it found

include "stars.pxi"
include "sweep.pxi"
include "rings.pxi"
include "cover.pxi"
include "cuts.pxi"
include "misses.pxi"


cdef void *new_array(list held, Py_ssize_t count, Py_ssize_t size) except NULL:
    """Zeroed memory that lasts as long as the list."""
    held.append(np.zeros((count + 1) * size, "u1"))
    return items_of(held[len(held) - 1], 1)


cdef int *new_ints(list held, Py_ssize_t count) except NULL:
    return <int *>new_array(held, count, sizeof(int))


cdef int *ints_of(array) except? NULL:
    return <int *>items_of(array, sizeof(int))


cdef int64_t *indices_of(array) except? NULL:
    return <int64_t *>items_of(array, sizeof(int64_t))


cdef double *doubles_of(array) except? NULL:
    return <double *>items_of(array, sizeof(double))


cdef inline Point tail(const Plane *g, int side) noexcept nogil:
    return point_in(g.ends, 2, side)


cdef inline Point head(const Plane *g, int side) noexcept nogil:
    return point_in(g.ends, 2, side ^ 1)


cdef inline int beside(const Plane *g, int side, Point p, Watch *watch) except -2 nogil:
    """1 if p is left of a side, -1 if it is right, and 0 if it is on its line."""
    cdef Wall wall = wall_between(tail(g, side), head(g, side))
    return side_of_edge(&wall, p, watch)


cdef inline bint runs_forward(const Plane *g, int side) noexcept nogil:
    return precedes(2, tail(g, side), head(g, side))


@cython.final
cdef class Graph:
    """`pieces` is a contiguous result of splitting, which must never change.

    `faces` has the room on the left and on the right of each. Rooms are numbered in the order of
    their lowest vertices, and from the bottom up where they share one. Unless `may_miss` is true,
    no vertex is within `reach` of a piece that does not end there.
    """

    cdef Plane plane
    cdef list held
    cdef readonly object faces
    cdef readonly int rooms
    cdef readonly bint may_miss

    def __cinit__(self, pieces, double reach=0.0):
        cdef Plane *g = &self.plane
        cdef Py_ssize_t sides = 2 * len(pieces)
        cdef Watch watch = lone_watch()
        cdef list scratch = []
        around = nearly_sorted(pieces)
        self.held, self.faces = [pieces, around], np.full((len(pieces), 2), <int>UNKNOWN, "i")
        g.ends, g.pieces, g.reach = doubles_of(pieces), len(pieces), reach
        g.around, g.face = ints_of(around), ints_of(self.faces)
        g.starts, g.vertex = new_ints(self.held, sides + 1), new_ints(self.held, sides)
        g.next, g.higher = new_ints(self.held, sides), new_ints(self.held, g.pieces + 1)
        cdef Node *nodes = <Node *>new_array(scratch, g.pieces + 1, sizeof(Node))
        cdef int *spare = new_ints(scratch, sides)
        with nogil:
            order_stars(g, spare, &watch)
            link_stars(g)
            sweep(g, nodes, spare, &watch)
        cdef Stop *column = <Stop *>new_array(scratch, g.vertices, sizeof(Stop))
        with nogil:
            g.may_miss = g.may_miss or columns_may_miss(g, column, &watch)
        self.rooms, self.may_miss = g.rooms, g.may_miss

    def rings(self):
        """The rooms' rings: the sides in them all, where each starts among those and the last
        stops, and for each twice its room, plus 1 for a hole."""
        return trace_rings(&self.plane)

    def areas(self):
        """The rooms' areas, with NaN where doubles cannot promise 36 bits."""
        return sum_areas(&self.plane)

    def covered(self, starts, polygons, Py_ssize_t count):
        """Whether each room, and last the outside, is in any of `count` polygons.

        Piece i bounds polygons[starts[i]:starts[i + 1]]. Both are int64 arrays.
        """
        return find_cover(&self.plane, indices_of(starts), indices_of(polygons), count)

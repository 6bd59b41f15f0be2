"""Building the half-edge graph of noded pieces. half_edges.pxd draws it and defines its words.

There are two steps: number the vertices, and pass them in a plane sweep. Only exact signs decide,
and the time is O(n log n) however the pieces lie.
"""

cimport cython
from libc.stdint cimport int64_t

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch
from segfast._exact.shapes cimport Wall
from segfast._planar.half_edges cimport HalfEdges
from segfast._planar.labels cimport Label
from segfast._planar.plane_sweep cimport sweep
from segfast._planar.rings cimport Rings, merge_runs, sum_areas, trace_rings
from segfast._planar.vertex_order cimport number_vertices, pack_ends
from segfast._planar.winding cimport Labelling, count_fills, wind_faces

from segfast._input.arrays import np


cdef int *ints_of(array) except? NULL:
    return <int *>items_of(array, sizeof(int))


cdef tuple number(HalfEdges *g, segments):
    """Fill in the vertices, and return the arrays of `origin`, `stars` and `star_starts`."""
    g.count, g.ends = segments.size // 2, <double *>items_of(segments, sizeof(double))
    packed = np.empty(g.count, np.int64)
    origin, stars = np.empty(g.count, np.intc), np.empty(g.count, np.intc)
    starts = np.empty(g.count + 1, np.intc)
    g.origin, g.stars, g.star_starts = ints_of(origin), ints_of(stars), ints_of(starts)
    cdef int64_t *words = <int64_t *>items_of(packed, sizeof(int64_t))
    cdef Watch watch = lone_watch()
    pack_ends(g, words)
    packed.sort()
    with nogil:
        number_vertices(g, words, &watch)
    return origin, stars, starts


def number_ends(segments):
    """Number the vertices of some (n, 2, 2) segments by x and then by y.

    Gives the first of the 2 n ends that is at each vertex, and the vertex of each end, as C ints.
    """
    cdef HalfEdges g
    origin, stars, starts = number(&g, np.ascontiguousarray(segments))
    return stars.take(starts[:g.vertices]), origin


def straightened(boundary):
    """A boundary with its exactly straight runs merged. A vertex where rings touch stays."""
    cdef HalfEdges g
    boundary = np.ascontiguousarray(boundary)
    _held, result = number(&g, boundary), np.empty_like(boundary)
    cdef Wall *runs = <Wall *>items_of(result, sizeof(double))
    cdef Watch watch = lone_watch()
    cdef int count
    with nogil:
        count = merge_runs(&g, runs, &watch)
    return result[:count].copy() if 2 * count < len(result) else result[:count]


@cython.final
cdef class Graph:
    """The graph of a contiguous array of pieces, which must never change.

    `is_noded` says exactly whether they are distinct, have length and meet only at their ends. If
    not, nothing else may be used.

    `faces` has the face on the left and on the right of each piece, or -1 for the unbounded one.
    The other `face_count` are numbered in the order of their lowest vertices, and from the bottom
    up where they share one. Unless `may_miss` is true, no vertex is within a positive `reach` of a
    piece that does not end there.
    """

    cdef HalfEdges graph
    cdef object held  # the arrays that `graph` points into
    cdef readonly object faces
    cdef readonly int face_count
    cdef readonly bint is_noded, may_miss

    def __cinit__(self, pieces, double reach=0.0):
        cdef HalfEdges *g = &self.graph
        self.faces, entry = np.empty((len(pieces), 2), np.intc), np.empty(len(pieces) + 2, np.intc)
        self.held = pieces, entry, number(g, pieces)
        g.face, g.entry = ints_of(self.faces), ints_of(entry)
        cdef Watch watch = lone_watch()
        with nogil:
            self.is_noded = sweep(g, reach, &self.may_miss, &watch)
        self.face_count = g.faces

    cdef const HalfEdges *checked(self) except NULL:
        if not self.is_noded:
            raise RuntimeError("the pieces do not meet only at their ends")
        return &self.graph

    def rings(self):
        """The `edges`, `starts` and `keys` of the bounded faces' Rings; see rings.pxd."""
        cdef const HalfEdges *g = self.checked()
        cdef Py_ssize_t most_rings = g.count // 3
        edges = np.empty(g.count, np.intc)
        starts, keys = np.zeros(most_rings + 1, np.intc), np.empty(most_rings, np.intc)
        cdef Rings rings = Rings(0, ints_of(edges), ints_of(starts), ints_of(keys))
        cdef Watch watch = lone_watch()
        with nogil:
            trace_rings(g, &rings, &watch)
        return edges[:rings.starts[rings.count]], starts[:rings.count + 1], keys[:rings.count]

    def areas(self):
        """The bounded faces' areas, with NaN where doubles cannot promise 36 bits."""
        cdef const HalfEdges *g = self.checked()
        result = np.empty(self.face_count)
        cdef double *areas = <double *>items_of(result, sizeof(double))
        with nogil:
            sum_areas(g, areas)
        return result

    def windings(self, count):
        """The winding numbers on the left and the right of each piece, given its count."""
        count, result = np.ascontiguousarray(count), np.empty_like(self.faces)
        of_faces = np.empty(self.face_count + 1, np.intc)
        cdef const HalfEdges *g = self.checked()
        cdef int *winding = ints_of(of_faces) + 1
        cdef int *beside = ints_of(result)
        cdef int edge
        wind_faces(g, ints_of(count), winding)
        for edge in range(g.count):
            beside[edge] = winding[g.face[edge]]
        return result

    def fills(self, labels, starts, int rule):
        """How many more polygons fill the left of each piece than its right. See pieces.py."""
        cdef const HalfEdges *g = self.checked()
        result = np.zeros(len(self.faces), np.intc)
        cdef Labelling labelling = Labelling(<Label *>items_of(labels, sizeof(Label)),
                                             ints_of(starts), labels["polygon"].max(initial=0) + 1)
        cdef int *count = ints_of(result)
        cdef Watch watch = lone_watch()
        with nogil:
            count_fills(g, labelling, rule, count, &watch)
        return result

"""The searches for a mesh's faults.

The descent of trees of vertices or of edges offers pairs, and the questions of edges.pxd decide.
"""

cimport cython

from segfast._exact.predicates.edges cimport cut_shortens, edges_cross, locate
from segfast._exact.shapes cimport INSIDE, Item, Point, same
from segfast._query.pair_search cimport Slice, add_pair
from segfast._query.tree_pairs cimport TreePairs
from segfast._tree.build cimport Tree

cdef enum Fault:
    DOUBLE
    JUNCTION
    CUT
    CROSSING


cdef inline int is_junction(Point p, Point a, Point b, double tol) except -1 nogil:
    return not (same(3, p, a) | same(3, p, b) | same(3, a, b)) and locate(p, a, b, tol) == INSIDE


@cython.final
cdef class FaultSearch(TreePairs):
    """The search for one `kind` of fault. A tree of vertices holds each as a box.

    - "double": two vertices of one tree that are within tol.
    - "junction": a vertex of the first tree that is inside an edge of the second.
    - "cut": those of the junctions where a cut would leave two shorter edges.
    - "crossing": two edges of one tree that cross.
    """

    cdef Fault fault

    def __cinit__(self, str kind, Tree first not None, Tree second, double tol):
        self.fault = <Fault><int>("double", "junction", "cut", "crossing").index(kind)
        self.prepare(first, second, tol, False)

    cdef int judge(self, Slice *s, const Item *a, int i, const Item *b, int j) except -1 nogil:
        cdef Point p = a.capsule.a, start = b.capsule.a, end = b.capsule.b
        cdef double tol = self.descent.tol
        cdef bint is_found
        if self.fault == CROSSING:
            is_found = edges_cross(p, a.capsule.b, start, end, tol)
        elif self.fault == DOUBLE:
            is_found = same(3, p, start) or locate(p, start, start, tol) != 0
        else:
            is_found = is_junction(p, start, end, tol) != 0 and (
                self.fault == JUNCTION or cut_shortens(p, start, end) != 0)
        return add_pair(s, i, j) if is_found else 0

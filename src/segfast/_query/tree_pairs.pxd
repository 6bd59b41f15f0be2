# The base of every search for pairs among the items of two BVHs, or of one. A subclass calls
# `prepare` as it is made, and has a `judge`. _tree/descent.pxd finds what that is offered.

from segfast._exact.shapes cimport Item
from segfast._query.pair_search cimport PairSearch, Slice
from segfast._tree.build cimport Tree
from segfast._tree.descent cimport Descent


cdef class TreePairs(PairSearch):
    cdef Descent descent
    cdef tuple trees  # held, since the descent points into them

    # The judge will be offered each pair of items that are within `tol` of each other, once, and
    # some other pairs. A capsule counts as its bare edge. With None for `second`, the pairs are
    # those of `first` with itself, and i < j.
    #
    # Without `joints`, an edge may be left out with any edge or point that has an end within `tol`
    # of one of its own. So may two triangles with such corners, if the opposite side of each is
    # farther than `tol` from the other triangle: a shift of `tol` leaves them only that corner in
    # common. Boxes that are searched against edges must be points.
    cdef int prepare(self, Tree first, Tree second, double tol, bint joints) except -1

    # Call `add_pair` if item i of the first tree and item j of the second are wanted. Several
    # threads may be here at once. The descent counts the work of a few exact questions for it.
    cdef int judge(self, Slice *s, const Item *a, int i, const Item *b, int j) except -1 nogil

"""The descent of a BVH against a BVH, as a `PairSearch`. tree_pairs.pxd has the contract."""

from segfast._core.buffer cimport empty
from segfast._core.interrupts cimport Watch, lone_watch
from segfast._tree.descent cimport Judge, descend, plan_descent, release_descent
from segfast._tree.regrouping cimport Hierarchy

cdef struct Forwarding:  # a judge that calls the method of a search
    Judge judge
    void *search
    Slice *slice


cdef int forward(Judge *judge, const Item *a, int i, const Item *b, int j) except -1 nogil:
    cdef Forwarding *f = <Forwarding *>judge
    return (<TreePairs>f.search).judge(f.slice, a, i, b, j)


cdef Hierarchy hierarchy_of(Tree tree) noexcept:
    if tree is None:
        return Hierarchy(NULL, NULL, 0, NULL, empty(), empty())
    return Hierarchy(&tree.bvh, tree.bvh.nodes, tree.nodes.count, NULL, empty(), empty())


cdef class TreePairs(PairSearch):
    """It must be made in the default floating-point mode."""

    cdef int prepare(self, Tree first, Tree second, double tol, bint joints) except -1:
        cdef Watch watch = lone_watch()
        self.trees, self.descent.tol, self.descent.joints = (first, second), tol, joints
        cdef Hierarchy one = hierarchy_of(first), other = hierarchy_of(second)
        with nogil:
            plan_descent(&self.descent, one, other, &watch)
        self.rows = self.descent.leaves.count
        return 0

    def __dealloc__(self):
        release_descent(&self.descent)

    cdef int judge(self, Slice *s, const Item *a, int i, const Item *b, int j) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int advance(self, Slice *s) except -1 nogil:
        cdef Forwarding f = Forwarding(Judge(forward, &s.watch, &s.offered), <void *>self, s)
        s.row += 1
        return descend(&self.descent, s.row - 1, &f.judge)

"""The descent of a BVH against a BVH, as a `PairSearch`. tree_pairs.pxd has the contract."""

from segfast._tree.descent cimport Judge, descend, plan_descent, release_descent

cdef struct Forwarding:  # a judge that calls the method of a search
    Judge judge
    void *search
    Slice *slice


cdef int forward(Judge *judge, const Item *a, int i, const Item *b, int j) except -1 nogil:
    cdef Forwarding *f = <Forwarding *>judge
    return (<TreePairs>f.search).judge(f.slice, a, i, b, j)


cdef class TreePairs(PairSearch):
    """It must be made in the default floating-point mode."""

    cdef int prepare(self, Tree first, Tree second, double tol, bint joints) except -1:
        self.trees, self.descent.tol, self.descent.joints = (first, second), tol, joints
        plan_descent(&self.descent, first, second)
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
        descend(&self.descent, s.row - 1, &f.judge)
        return 0

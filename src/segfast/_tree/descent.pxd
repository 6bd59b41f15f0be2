# The descent of one BVH against another, or against itself, for the pairs of items that may be
# within a tolerance. It knows nothing of what is asked. _query/tree_pairs.pxd has its promises.

from segfast._core.buffer cimport Buffer
from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Item
from segfast._tree.build cimport Tree
from segfast._tree.members cimport Hierarchy

cdef struct Judge:  # one thread's. Its owner's struct starts with it, to cast the pointer back.
    int (*offer)(Judge *judge, const Item *a, int i, const Item *b, int j) except -1 nogil
    Watch *watch
    Buffer *stack   # scratch

# A child's *slot* is WIDTH times its parent's number, plus its lane.
cdef struct Descent:  # starts as zeros, but for the first two
    double tol
    bint joints
    bint is_alone     # one tree against itself, which is `searched`
    bint is_swapped   # the rows come from the second tree
    Hierarchy searched
    Hierarchy other
    Buffer leaves     # the slot of each row
    Buffer parents    # the slot of each node of the rows' tree, and -1 for the root

# List the rows of two trees, or for None of the first against itself. The caller must hold them.
cdef int plan_descent(Descent *d, Tree first, Tree second) except -1
# Offer the pairs of one row, and return the number of nodes and leaves that it visited.
cdef int descend(const Descent *d, Py_ssize_t number, Judge *judge) except -1 nogil
cdef void release_descent(Descent *d) noexcept nogil

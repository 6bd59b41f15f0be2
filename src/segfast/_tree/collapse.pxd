# Collapsing a binary BVH into one of eight children to a node, at the least cost by the surface area
# heuristic. That is a dynamic programme from the leaves up (Ylitie, Karras and Laine, "Efficient
# incoherent ray traversal on GPUs through compressed wide BVHs", 2017, section 3.1).

from libc.stdint cimport uint8_t

from segfast._core.machine cimport INFINITY
from segfast._tree.nodes cimport WIDTH
from segfast._tree.split cimport Range, half_area, vector_of

cdef extern from *:
    const double LEAF_COST "1.5"  # of a visit, where one to a node costs 1

cdef struct Branch:  # a node of the binary BVH
    Range range
    int first      # the number of its first half, which the second follows; 0 if it has none
    bint is_leaf   # where it is a child, it is a leaf and not a node
    # Each of these is for when its items may take up to k + 1 of a node's children.
    uint8_t[WIDTH] shares  # the children that its first half then gets, or 0 if it stays whole
    double[WIDTH - 1] costs


cdef inline void weigh(Branch *branches, Py_ssize_t number) noexcept nogil:
    """Find a branch's cheapest forms, from its halves'."""
    cdef Branch *b = branches + number
    cdef const Branch *first = branches + b.first
    cdef double area = half_area(vector_of(&b.range.bounds)), whole = area * LEAF_COST, cost
    cdef double[WIDTH] apart  # the least cost of its halves, in k + 1 children
    cdef int k, share
    for k in range(1, WIDTH):
        apart[k], b.shares[k] = INFINITY, 0
        for share in range(1, k + 1 if b.first else 0):
            cost = first.costs[share - 1] + (first + 1).costs[k - share]
            b.shares[k] = share if cost < apart[k] else b.shares[k]
            apart[k] = min(apart[k], cost)
    b.is_leaf = (b.range.stop - b.range.start <= 1 << b.range.shift
                 and whole <= area + apart[WIDTH - 1])
    b.shares[0], b.costs[0] = 0, whole if b.is_leaf else area + apart[WIDTH - 1]
    for k in range(1, WIDTH - 1):
        b.shares[k] = 0 if b.costs[0] < apart[k] else b.shares[k]
        b.costs[k] = min(b.costs[0], apart[k])


cdef inline double work_in(const Branch *b) noexcept nogil:
    """What it costs a ray that enters its box."""
    return b.costs[0] / half_area(vector_of(&b.range.bounds))


cdef inline int children_of(const Branch *branches, int number, int *children) noexcept nogil:
    """List the branches that are the children of a branch that is a node, and return how many.

    The cheapest to search comes last, since a search for any blocker starts with that.
    """
    cdef int[WIDTH] places  # that each listed branch may still take
    cdef int k = 0, count = 1, share, child, place
    children[0], places[0] = number, WIDTH
    while k < count:
        share = branches[children[k]].shares[places[k] - 1]
        if share:
            children[count], places[count] = branches[children[k]].first + 1, places[k] - share
            children[k], places[k], count = children[count] - 1, share, count + 1
        else:
            k += 1
    for k in range(1, count):  # an insertion sort
        child, place = children[k], k
        while place and work_in(branches + children[place - 1]) < work_in(branches + child):
            children[place], place = children[place - 1], place - 1
        children[place] = child
    return count

# Collapsing a binary BVH into one of eight children to a node, at the least cost by the surface
# area heuristic. That is dynamic programming from the leaves up (Ylitie, Karras and Laine,
# "Efficient incoherent ray traversal on GPUs through compressed wide BVHs", 2017).

from libc.stdint cimport uint8_t

from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport INFINITY
from segfast._tree.nodes cimport MOST_DEPTH, WIDTH
from segfast._tree.split cimport Bounds, half_area, vector_of

cdef extern from *:
    const double LEAF_COST "1.5"  # of a visit, where one to a node costs 1

cdef enum:
    BRANCH_WORK = 32  # in the rough nanoseconds that `tick` counts

# A node of the binary BVH. They are stored in preorder, so its first half, if any, is the next.
cdef struct Branch:
    Bounds bounds
    int start       # of its items
    int count
    int second      # the number of its second half, or 0 if it has no halves
    bint is_leaf    # as a child, it is a leaf and not a node
    float work      # what it costs a ray that enters its box, as a child
    # When it may take up to k + 1 of a node's children: those of its first half, or 0 to stay whole
    uint8_t[WIDTH] shares

cdef struct Costs:  # of a branch, when it may take up to k + 1 children
    double[WIDTH] within
    int number


cdef inline Costs weigh(
    Branch *b, const Costs *first, const Costs *second, int capacity
) noexcept nogil:
    """Choose a branch's cheapest forms, given its halves' costs. A leaf holds `capacity` items."""
    cdef double area = half_area(vector_of(&b.bounds)), cost
    cdef Costs own
    cdef int k, share
    for k in range(1, WIDTH):
        own.within[k], b.shares[k] = INFINITY, 0
        for share in range(1, k + 1 if b.second else 0):
            cost = first.within[share - 1] + second.within[k - share]
            b.shares[k] = share if cost < own.within[k] else b.shares[k]
            own.within[k] = min(own.within[k], cost)
    b.is_leaf = b.count <= capacity and area * LEAF_COST <= area + own.within[WIDTH - 1]
    cost = area * LEAF_COST if b.is_leaf else area + own.within[WIDTH - 1]
    own.within[0], b.shares[0], b.work = cost, 0, <float>(cost / area)
    for k in range(1, WIDTH - 1):  # with all eight places it is the node itself, and must be split
        b.shares[k] = 0 if cost < own.within[k] else b.shares[k]
        own.within[k] = min(cost, own.within[k])
    return own


cdef inline int collapse(Branch *branches, int count, int capacity, Watch *watch) except -1 nogil:
    """Weigh every branch. From the last back, each finds its halves on top of a stack."""
    cdef Costs[MOST_DEPTH + 2] stack
    cdef int number, height = 0
    cdef Branch *b
    for number in range(count - 1, -1, -1):
        b = branches + number
        if b.second:
            height -= 2
            b.second = stack[height].number
        stack[height] = weigh(b, &stack[height + 1], &stack[height], capacity)
        stack[height].number, height = number, height + 1
        tick(watch, BRANCH_WORK)
    return 0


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
            children[count], places[count] = branches[children[k]].second, places[k] - share
            children[k], places[k], count = children[k] + 1, share, count + 1
        else:
            k += 1
    for k in range(1, count):  # an insertion sort
        child, place = children[k], k
        while place and branches[children[place - 1]].work < branches[child].work:
            children[place], place = children[place - 1], place - 1
        children[place] = child
    return count

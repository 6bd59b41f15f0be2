# The pieces that cross a sweep line, from the lowest to the highest, in a treap (Seidel and
# Aragon, "Randomized search trees"). That is a binary search tree which is also a heap on hashed
# priorities, so its expected depth is O(log n) however the pieces lie.
#
# Node 0 is a sentinel. It stands for no node, and for a floor below all pieces whose upper child
# is the root. The nodes are also linked in order, in a ring through node 0, so that finding a
# piece's neighbours takes no search. Removed nodes are used again, so that few are in the cache.

from libc.stdint cimport uint32_t

from segfast._exact.shapes cimport Wall

cdef struct Node:  # 64 bytes
    Wall wall     # its piece, running forward
    int edge      # that half-edge
    int gap       # the one above it; see plane_sweep.pxd
    int parent
    int[2] child  # the lower and the upper
    int lower     # its neighbours on the sweep line
    int upper
    uint32_t priority

cdef struct Supply:  # of nodes; it starts as zeros
    int used   # the highest so far
    int spare  # the last that was removed, or 0; its `parent` is the one before
    uint32_t issued


cdef inline uint32_t priority(uint32_t number) noexcept nogil:
    """A hash with two large odd factors."""
    number *= 0x9E3779B1u
    return (number ^ number >> 15) * 0x85EBCA6Bu


cdef inline int new_node(Node *nodes, Supply *supply) noexcept nogil:
    cdef int node = supply.spare
    if node:
        supply.spare = nodes[node].parent
    else:
        supply.used = node = supply.used + 1
    supply.issued += 1
    nodes[node].priority = priority(supply.issued)
    return node


cdef inline void adopt(Node *nodes, int parent, int which, int child) noexcept nogil:
    nodes[parent].child[which], nodes[child].parent = child, parent


cdef inline void replace(Node *nodes, int node, int successor) noexcept nogil:
    cdef int parent = nodes[node].parent
    adopt(nodes, parent, nodes[parent].child[1] == node, successor)


cdef inline void rotate_up(Node *nodes, int node) noexcept nogil:
    cdef int parent = nodes[node].parent, which = nodes[parent].child[1] == node
    replace(nodes, parent, node)
    adopt(nodes, parent, which, nodes[node].child[1 - which])
    adopt(nodes, node, 1 - which, parent)


cdef inline void insert_above(Node *nodes, int below, int node) noexcept nogil:
    """Put an unused node directly above another: as a leaf first, and then up to its priority."""
    cdef int above = nodes[below].upper
    nodes[node].child[0] = nodes[node].child[1] = 0
    nodes[node].lower, nodes[node].upper = below, above
    nodes[below].upper = nodes[above].lower = node
    # If `below` has an upper child, then `above` is the lowest under that, and has no lower child.
    cdef int which = nodes[below].child[1] == 0
    adopt(nodes, below if which else above, which, node)
    while nodes[node].parent and nodes[node].priority > nodes[nodes[node].parent].priority:
        rotate_up(nodes, node)


cdef inline void remove(Node *nodes, int node, Supply *supply) noexcept nogil:
    """Rotate it down until it has at most one child, which takes its place."""
    cdef int *child = nodes[node].child
    cdef int below = nodes[node].lower, above = nodes[node].upper
    nodes[below].upper, nodes[above].lower = above, below
    while child[0] and child[1]:
        rotate_up(nodes, child[nodes[child[1]].priority > nodes[child[0]].priority])
    replace(nodes, node, child[0] | child[1])
    nodes[node].parent, supply.spare = supply.spare, node

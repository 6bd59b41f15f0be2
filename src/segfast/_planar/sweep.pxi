# Giving each side its face, by sweeping a line over the vertices in order.
#
# Following `next` closes a cycle, which is first met at its lowest vertex. If it passes round the
# back of that vertex, it is the shore of an island, and belongs to the face just above the nearest
# piece below. Any other cycle opens a new room.
#
# The pieces on the line are kept in a treap (Seidel and Aragon), so the time is O(n log n) however
# they lie. Node 0 stands for no node, and also for a floor below all pieces: the root is its upper
# child. The nodes are also linked in a ring, through node 0, so that a piece's neighbours on the
# line are at hand for `misses.pxi`.

cdef struct Node:
    int side      # the forward side of its piece
    int parent
    int[2] child  # the lower and the upper
    int lower     # its neighbours on the line
    int upper


cdef inline uint32_t priority(uint32_t node) noexcept nogil:
    """A hash with two large odd factors."""
    node *= 0x9E3779B1u
    return (node ^ node >> 15) * 0x85EBCA6Bu


cdef inline void adopt(Node *nodes, int parent, int which, int child) noexcept nogil:
    nodes[parent].child[which], nodes[child].parent = child, parent


cdef inline void replace(Node *nodes, int node, int successor) noexcept nogil:
    cdef int parent = nodes[node].parent
    adopt(nodes, parent, nodes[parent].child[1] == node, successor)


cdef void rotate_up(Node *nodes, int node) noexcept nogil:
    cdef int parent = nodes[node].parent, which = nodes[parent].child[1] == node
    replace(nodes, parent, node)
    adopt(nodes, parent, which, nodes[node].child[1 - which])
    adopt(nodes, node, 1 - which, parent)


cdef void insert_above(Node *nodes, int below, int node) noexcept nogil:
    cdef int which = 1, above = nodes[below].upper
    nodes[node].lower, nodes[node].upper = below, above
    nodes[below].upper = nodes[above].lower = node
    while nodes[below].child[which]:
        below, which = nodes[below].child[which], 0
    adopt(nodes, below, which, node)
    while nodes[node].parent and priority(node) > priority(nodes[node].parent):
        rotate_up(nodes, node)


cdef void remove(Node *nodes, int node) noexcept nogil:
    cdef int *child = nodes[node].child
    cdef int below = nodes[node].lower, above = nodes[node].upper
    nodes[below].upper, nodes[above].lower = above, below
    while child[0] and child[1]:
        rotate_up(nodes, child[priority(child[1]) > priority(child[0])])
    replace(nodes, node, child[0] | child[1])


cdef int nearest_below(const Plane *g, const Node *nodes, Point p, Watch *watch) except -1 nogil:
    cdef int is_below, found = 0, node = nodes[0].child[1]
    while node:
        is_below = beside(g, nodes[node].side, p, watch) > 0
        found = node if is_below else found
        node = nodes[node].child[is_below]
    return found


cdef int label_cycle(Plane *g, int side, int face, Watch *watch) except -1 nogil:
    while g.face[side] == UNKNOWN:
        g.face[side], side = face, g.next[side]
        tick(watch, STEP)
    return 0


cdef int sweep(Plane *g, Node *nodes, int *node_of, Watch *watch) except -1 nogil:
    """Fill `face`, `higher` and `may_miss`. `node_of` has room for the node of each piece."""
    cdef int v, i, start, back, stop, side, node, below, under, over, used = 0
    cdef Point p
    nodes[0].side, g.higher[g.pieces] = 2 * g.pieces, -1
    for v in range(g.vertices):
        start, stop = g.starts[v], g.starts[v + 1]
        back = start  # the sides from here on run back, along the pieces that end at v
        while back < stop and g.vertex[g.around[back] ^ 1] > v:
            back += 1
        p = place_of(g, v)
        if back == stop:
            node = nearest_below(g, nodes, p, watch)
            label_cycle(g, g.around[stop - 1], g.face[nodes[node].side] if node else OUTSIDE, watch)
            under, over = node, nodes[node].upper
        else:
            node = node_of[g.around[stop - 1] >> 1]
            under, over = nodes[node].lower, nodes[node_of[g.around[back] >> 1]].upper
        if ((under and may_be_near(g, nodes[under].side, p, g.reach))
                or (over and may_be_near(g, nodes[over].side, p, g.reach))):
            g.may_miss = True
        below = nodes[node].side >> 1

        # The lowest piece that starts here takes over the node of the lowest that ends here.
        for i in range(back, stop - (back > start)):
            remove(nodes, node_of[g.around[i] >> 1])
        for i in range(start, back):
            side = g.around[i]
            if i > start or back == stop:
                used += 1
                insert_above(nodes, node, used)
                node = used
            nodes[node].side, node_of[side >> 1] = side, node
            g.higher[side >> 1], g.higher[below] = g.higher[below], side >> 1
            below = side >> 1
            if g.face[side] == UNKNOWN:
                label_cycle(g, side, g.rooms, watch)
                g.rooms += 1
        tick(watch, STEP * (stop - start))
    return 0

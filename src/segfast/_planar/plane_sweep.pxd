# The plane sweep that sorts a graph's stars, finds its faces, and proves that it is noded.
#
# A line moves from left to right, and stops at each vertex. The pieces that it crosses part it into
# *gaps*, each within one face.
#
#       ------------- over       A new gap opens between two pieces that start at the vertex. Where
#        \       /               none starts, the gaps above and below it join. A face is a set of
#         \     /  new gap       joined gaps, in a union-find. Its lowest gap opened at its lowest
#           -o-----              vertex, so the faces are numbered in that order.
#         /
#       ------------- under
#
# The proof is Shamos and Hoey's. Each vertex must lie strictly between `under` and `over`, and the
# pieces that end there must be neighbours. Two pieces are then in order, or share an end, both when
# they become neighbours and when they cease to be. They are straight, so they do not meet between.

from libc.math cimport fabs
from libc.string cimport memset

from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport INFINITY, NAN, Flag, prefetch, rarely
from segfast._core.memory cimport allocate, free
from segfast._core.sorting cimport sort
from segfast._core.union_find cimport unite
from segfast._exact.arithmetic.bound cimport FLOOR, U
from segfast._exact.shapes cimport Point, Wall, end_of, precedes, same, wall_between
from segfast._planar.half_edges cimport (
    AHEAD, STEP_WORK, UNBOUNDED, HalfEdges, head, piece_of, side_of_half_edge, tail, twin,
)
from segfast._planar.locate.crossing cimport side_of_edge
from segfast._planar.near_miss_screen cimport columns_may_miss, may_be_near
from segfast._planar.treap cimport Node, Supply, insert_above, new_node, remove

cdef struct Sweep:
    HalfEdges *graph
    double reach
    bint may_miss  # some vertex may be within the reach of `under` or `over`
    Node *nodes    # the treap of the pieces on the line
    Supply supply
    int *node_of   # each piece
    int gaps       # so far; gap 0 is round everything
    int *parent    # of each gap, in the union-find
    Watch *watch


cdef inline int is_lower(const void *first, const void *second, void *context) except -1 nogil:
    """Two forward half-edges are within half a turn, so an orientation compares them."""
    cdef Sweep *s = <Sweep *>context
    cdef Point p = head(s.graph, (<const int *>second)[0])
    return side_of_half_edge(s.graph, (<const int *>first)[0], p, s.watch) > 0


cdef inline int sort_forward(Sweep *s, int *star, int size, Point p) except -1 nogil:
    """Bring the forward half-edges to the front of a star, in order, and return their number."""
    cdef int i, edge, is_swapped, count = 0
    for i in range(size):
        edge = star[i]
        star[i], star[count] = star[count], edge
        count += precedes(2, p, head(s.graph, edge))
    if count == 2:  # as at a crossing; this needs no branch
        is_swapped = is_lower(star + 1, star, s)
        star[0], star[1] = star[is_swapped], star[1 - is_swapped]
    elif count > 2:
        sort(star, count, sizeof(int), is_lower, s, s.watch)
    return count


cdef inline double error_of(double left, double right) noexcept nogil:
    """The bound of `orient` on the difference of its two products."""
    return (fabs(left) + fabs(right) + FLOOR) * (5 * U)


cdef inline int node_below(Sweep *s, Point p) except -1 nogil:
    """The node of the highest piece on the line that is below p, or 0."""
    cdef int is_below, found = 0, node = s.nodes[0].child[1]
    cdef const Node *each
    cdef double left, right
    while node:
        each = s.nodes + node
        left = (each.wall.bx - each.wall.ax) * (p.y - each.wall.ay)
        right = (each.wall.by - each.wall.ay) * (p.x - each.wall.ax)
        is_below = left > right  # a bare comparison, since each step waits for the last
        if rarely(not fabs(left - right) > error_of(left, right)):
            is_below = side_of_edge(&each.wall, p, s.watch) > 0
        found = node if is_below else found
        node = each.child[is_below]
    return found


cdef inline int is_on_side(Sweep *s, int node, Point p, int side) except -1 nogil:
    """Whether p is strictly above a node's piece, for a side of 1, or below it, for -1.

    The bound is widened, so that passing it also puts p out of the piece's reach.
    """
    cdef const Wall *w = &s.nodes[node].wall
    cdef double x = w.bx - w.ax, y = w.by - w.ay, left = x * (p.y - w.ay), right = y * (p.x - w.ax)
    cdef double bound = error_of(left, right) + (x + fabs(y)) * (1.01 * s.reach)
    if rarely(not side * (left - right) > bound) and node:
        s.may_miss = s.may_miss or may_be_near(w, p, s.reach)
        return side_of_edge(w, p, s.watch) == side
    return True


cdef inline Flag ends_at(const Sweep *s, int node, Point p) noexcept nogil:
    return same(2, end_of(&s.nodes[node].wall), p)


cdef inline int pass_vertex(Sweep *s, int *star, int size) except -1 nogil:
    """False if the pieces prove not to be noded."""
    cdef HalfEdges *g = s.graph
    cdef Node *nodes = s.nodes
    cdef Point p = tail(g, star[0])
    cdef int i, _, edge, node, under, gap, top_gap, forward = sort_forward(s, star, size, p)
    if forward == size:
        under = node_below(s, p)
    elif rarely(same(2, p, head(g, star[forward]))):  # a piece of no length
        return False
    else:
        under = nodes[s.node_of[piece_of(star[forward])]].lower
        while ends_at(s, under, p):
            under = nodes[under].lower

    # The line already has the pieces that end here in order.
    node = under
    for i in range(size - 1, forward - 1, -1):
        node = nodes[node].upper
        if not ends_at(s, node, p):
            return False
        star[i] = twin(nodes[node].edge)
    if not (is_on_side(s, under, p, 1) and is_on_side(s, nodes[node].upper, p, -1)):
        return False

    # The pieces that start here take over their nodes, as far as those go.
    gap, top_gap, node = nodes[under].gap, nodes[node].gap, under
    if not forward:
        unite(s.parent, gap, top_gap)
    for i in range(forward):
        if i >= size - forward:
            insert_above(nodes, node, new_node(nodes, &s.supply))
        if rarely((i > 0) & ends_at(s, node, head(g, star[i]))):  # two equal pieces
            return False
        edge, node = star[i], nodes[node].upper
        g.face[twin(edge)] = gap
        s.parent[s.gaps], g.entry[s.gaps] = s.gaps, edge  # kept only if it opens a gap
        gap = s.gaps if i < forward - 1 else top_gap
        s.gaps += i < forward - 1
        g.face[edge] = nodes[node].gap = gap
        nodes[node].edge, nodes[node].wall = edge, wall_between(p, head(g, edge))
        s.node_of[piece_of(edge)] = node
    for _ in range(forward, size - forward):
        remove(nodes, nodes[node].upper, &s.supply)
    return True


cdef inline void number_faces(HalfEdges *g, int *parent, int gaps) noexcept nogil:
    """Turn gaps into faces, in `face` and in `entry`. A parent is lower, so it is done first."""
    cdef int gap, edge
    parent[0] = UNBOUNDED
    for gap in range(1, gaps):
        if parent[gap] == gap:
            parent[gap], g.entry[g.faces] = g.faces, g.entry[gap]
            g.faces += 1
        else:
            parent[gap] = parent[parent[gap]]
    for edge in range(g.count):
        g.face[edge] = parent[g.face[edge]]


cdef inline int sweep(HalfEdges *g, double reach, bint *may_miss, Watch *watch) except -1 nogil:
    """Sort `stars`, and fill `face` and `entry`. False, part way, if the pieces are not noded."""
    cdef Py_ssize_t room = g.count // 2 + 2
    cdef Node *nodes = <Node *>allocate(room * (sizeof(Node) + 2 * sizeof(int)))
    cdef int *node_of = <int *>(nodes + room)
    cdef Sweep s = Sweep(g, reach, False, nodes, Supply(0, 0, 0), node_of, 1, node_of + room, watch)
    cdef int v, i, start, size, later
    cdef double x, last_x = -INFINITY
    cdef bint has_columns = False
    memset(nodes, 0, sizeof(Node))
    nodes[0].wall, s.parent[0] = Wall(NAN, NAN, NAN, NAN), 0
    try:
        for v in range(g.vertices):
            start, size = g.star_starts[v], g.star_starts[v + 1] - g.star_starts[v]
            for i in range(4):
                later = g.stars[min(start + AHEAD + i, g.count - 1)]
                prefetch(g.ends + 2 * <Py_ssize_t>twin(later))
            if not pass_vertex(&s, g.stars + start, size):
                return False
            x = tail(g, g.stars[start]).x
            has_columns, last_x = has_columns | (x - last_x <= reach), x
            tick(watch, 2 * STEP_WORK * <Py_ssize_t>size)
        number_faces(g, s.parent, s.gaps)
        may_miss[0] = reach and (s.may_miss or has_columns and columns_may_miss(g, reach, watch))
    finally:
        free(nodes)
    return True

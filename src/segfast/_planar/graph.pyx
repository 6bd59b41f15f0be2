"""Building the half-edge graph of noded pieces. half_edges.pxd draws it and defines its words.

There are three steps: number the vertices, sort each one's star, which gives `next`, and find the
faces by a plane sweep. Only exact signs decide, and the time is O(n log n) however the pieces lie.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from segfast._core.arrays cimport items_of
from segfast._core.buckets cimport count_item, lay_out_buckets, new_buckets, next_place
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.memory cimport allocate, free
from segfast._core.sorting cimport sort
from segfast._exact.shapes cimport Point
from segfast._planar.half_edges cimport (
    NO_FACE, STEP_WORK, UNBOUNDED, HalfEdges, head, is_forward, piece_of, position,
    side_of_half_edge, twin,
)
from segfast._planar.keys cimport Key, sort_keys
from segfast._planar.near_miss_screen cimport columns_may_miss, may_be_near
from segfast._planar.rings cimport Rings, sum_areas, trace_rings
from segfast._planar.treap cimport Node, insert_above, remove
from segfast._planar.winding cimport Windings, wind_faces

from segfast._core.numbering import lowest_equal
from segfast._input.arrays import np

cdef struct StarOrder:  # what comparing two half-edges of a star needs
    const HalfEdges *graph
    Watch *watch


cdef int *ints_of(array) except? NULL:
    return <int *>items_of(array, sizeof(int))


def number_ends(segments):
    """Number the vertices of some segments by x and then by y.

    Gives the first of the 2 n ends that is at each vertex, and the vertex of each end as a C int.
    """
    ends = np.ascontiguousarray(segments).reshape(-1, 2)
    lowest = lowest_equal(ends)
    firsts, vertex = np.flatnonzero(lowest == np.arange(len(ends))), np.empty(len(ends), np.intc)
    # NumPy's sort by one key is much the quicker, so it goes first, on a plane that is sheared by
    # a small but real amount. The exact sort then has little to move.
    with np.errstate(all="ignore"):
        sheared = ends[:, 0] + ends[:, 1] * 2.0**-30
    firsts = firsts.take(np.argsort(sheared.take(firsts))).astype(np.int64, copy=False)
    cdef const double *xy = <double *>items_of(ends, sizeof(double))
    cdef int64_t *first = <int64_t *>items_of(firsts, sizeof(int64_t))
    cdef int *number = ints_of(vertex)
    cdef Py_ssize_t v, count = len(firsts)
    cdef Watch watch = lone_watch()
    cdef Key *keys = <Key *>allocate((count + 1) * sizeof(Key))
    try:
        with nogil:
            for v in range(count):
                keys[v] = Key(xy[2 * first[v]], xy[2 * first[v] + 1], first[v])
            sort_keys(keys, count, &watch)
            for v in range(count):
                first[v], number[keys[v].item] = keys[v].item, <int>v
    finally:
        free(keys)
    return firsts, vertex.take(lowest)


cdef int comes_first(const void *first, const void *second, void *context) except -1 nogil:
    """The order of a star. Two half-edges that both run forward, or both back, are within half a
    turn of each other, so an orientation compares them."""
    cdef StarOrder s = (<StarOrder *>context)[0]
    cdef int edge = (<const int *>first)[0], other = (<const int *>second)[0]
    if is_forward(s.graph, edge) != is_forward(s.graph, other):
        return is_forward(s.graph, edge)
    return side_of_half_edge(s.graph, edge, head(s.graph, other), s.watch) > 0


cdef int link_stars(HalfEdges *g, Watch *watch) except -1 nogil:
    """Fill `stars` and `next`. `star_starts` holds new buckets, one for each vertex."""
    cdef StarOrder order = StarOrder(g, watch)
    cdef int edge, v, i, start, stop, clockwise
    for edge in range(g.count):
        count_item(g.star_starts, g.origin[edge])
    lay_out_buckets(g.star_starts, g.vertices)
    for edge in range(g.count):
        g.stars[next_place(g.star_starts, g.origin[edge])] = edge
    for v in range(g.vertices):
        start, stop = g.star_starts[v], g.star_starts[v + 1]
        sort(g.stars + start, stop - start, sizeof(int), comes_first, &order, watch)
        clockwise = g.stars[stop - 1]
        for i in range(start, stop):
            g.next[twin(g.stars[i])], clockwise = clockwise, g.stars[i]
    return 0


cdef int node_below(const HalfEdges *g, const Node *nodes, Point p, Watch *watch) except -1 nogil:
    """The node of the highest piece on the sweep line that is below p, or 0."""
    cdef int is_below, found = 0, node = nodes[0].child[1]
    while node:
        is_below = side_of_half_edge(g, nodes[node].edge, p, watch) > 0
        found = node if is_below else found
        node = nodes[node].child[is_below]
    return found


cdef int set_face(HalfEdges *g, int edge, int face, Watch *watch) except -1 nogil:
    """Give a face to a whole cycle of `next`, unless that has one."""
    while g.face[edge] == NO_FACE:
        g.face[edge], edge = face, g.next[edge]
        tick(watch, STEP_WORK)
    return 0


cdef int find_faces(
    HalfEdges *g, double reach, Node *nodes, int *node_of, Watch *watch
) except -1 nogil:
    r"""Fill `face` by a plane sweep from left to right. True if it passed a possible near miss.

    The sweep line meets each cycle of `next` first at that cycle's lowest vertex:

                  /        A cycle that passes between two forward half-edges is the outline of a
        island   o  new    new face. One that passes round the back of the vertex is the shore of
                  \        an island, and belongs to the face just above the nearest piece below.
        ------------->

    `nodes` is scratch for a treap of the pieces on the line, and `node_of` for each piece's node.
    """
    cdef int v, i, start, back, stop, edge, node, under, over, used = 0
    cdef bint may_miss = False
    cdef Point p
    memset(nodes, 0, sizeof(Node))
    for v in range(g.vertices):
        # The pieces of stars[start:back] start here, and those of stars[back:stop] end here.
        p, start, stop = position(g, v), g.star_starts[v], g.star_starts[v + 1]
        back = start
        while back < stop and is_forward(g, g.stars[back]):
            back += 1
        if back == stop:
            node = node_below(g, nodes, p, watch)
            set_face(g, g.stars[stop - 1], g.face[nodes[node].edge] if node else UNBOUNDED, watch)
            under, over = node, nodes[node].upper
        else:
            node = node_of[piece_of(g.stars[stop - 1])]
            under, over = nodes[node].lower, nodes[node_of[piece_of(g.stars[back])]].upper
        if ((under and may_be_near(g, nodes[under].edge, p, reach))
                or (over and may_be_near(g, nodes[over].edge, p, reach))):
            may_miss = True

        # The lowest piece that starts here takes over the node of the lowest that ends here.
        for i in range(back, stop - (back > start)):
            remove(nodes, node_of[piece_of(g.stars[i])])
        for i in range(start, back):
            edge = g.stars[i]
            if i > start or back == stop:
                used += 1
                insert_above(nodes, node, used)
                node = used
            nodes[node].edge, node_of[piece_of(edge)] = edge, node
            if g.face[edge] == NO_FACE:
                set_face(g, edge, g.faces, watch)
                g.faces += 1
        tick(watch, STEP_WORK * (stop - start))
    return may_miss


@cython.final
cdef class Graph:
    """The graph of a contiguous array of noded pieces, which must never change.

    `faces` has the face on the left and on the right of each piece, or -1 for the unbounded one.
    The other `face_count` are numbered in the order of their lowest vertices, and from the bottom
    up where they share one. Unless `may_miss` is true, no vertex is within `reach` of a piece that
    does not end there.
    """

    cdef HalfEdges graph
    cdef object pieces, origins  # which `graph` points into
    cdef readonly object faces
    cdef readonly int face_count
    cdef readonly bint may_miss

    def __cinit__(self, pieces, double reach=0.0):
        cdef HalfEdges *g = &self.graph
        firsts, self.origins = number_ends(pieces)
        self.pieces, self.faces = pieces, np.full((len(pieces), 2), <int>NO_FACE, np.intc)
        g.count, g.vertices, g.star_starts = 2 * len(pieces), len(firsts), new_buckets(len(firsts))
        g.ends = <double *>items_of(pieces, sizeof(double))
        g.origin, g.face = ints_of(self.origins), ints_of(self.faces)
        g.stars = <int *>allocate(2 * sizeof(int) * (g.count + 1))
        g.next = g.stars + g.count
        cdef Watch watch = lone_watch()
        cdef Py_ssize_t node_count = len(pieces) + 1
        # The sweep's scratch serves the columns afterwards.
        cdef Node *nodes = <Node *>allocate(
            max(node_count * (sizeof(Node) + sizeof(int)), g.vertices * sizeof(Key)))
        try:
            with nogil:
                link_stars(g, &watch)
                self.may_miss = (find_faces(g, reach, nodes, <int *>(nodes + node_count), &watch)
                                 or columns_may_miss(g, reach, <Key *>nodes, &watch))
        finally:
            free(nodes)
        self.face_count = g.faces

    def __dealloc__(self):
        free(self.graph.stars)
        free(self.graph.star_starts)

    def rings(self):
        """The `edges`, `starts` and `keys` of the bounded faces' Rings; see rings.pxd."""
        cdef Py_ssize_t most_rings = self.graph.count // 3
        edges = np.empty(self.graph.count, np.intc)
        starts, keys = np.zeros(most_rings + 1, np.intc), np.empty(most_rings, np.intc)
        cdef Rings rings = Rings(0, ints_of(edges), ints_of(starts), ints_of(keys))
        cdef Watch watch = lone_watch()
        with nogil:
            trace_rings(&self.graph, &rings, &watch)
        return edges[:rings.starts[rings.count]], starts[:rings.count + 1], keys[:rings.count]

    def areas(self):
        """The bounded faces' areas, with NaN where doubles cannot promise 36 bits."""
        result = np.empty(self.face_count)
        cdef double *areas = <double *>items_of(result, sizeof(double))
        with nogil:
            sum_areas(&self.graph, areas)
        return result

    def windings(self, starts, polygon, count):
        """For each label, its polygon's winding numbers on the left and the right of its piece.

        The arguments are arrays of C ints, as in the Windings of winding.pxd.
        """
        polygon, count = np.ascontiguousarray(polygon), np.ascontiguousarray(count)
        result = np.empty((len(count), 2), np.intc)
        cdef Windings w = Windings(
            ints_of(starts), ints_of(polygon), ints_of(count), ints_of(result))
        cdef Py_ssize_t polygons = polygon.max(initial=0) + 1
        cdef Watch watch = lone_watch()
        with nogil:
            wind_faces(&self.graph, w, polygons, &watch)
        return result

"""The searches for a mesh's faults: doubles, T-junctions and crossings. Each is a `PairSearch`.

A BVH of vertices or of edges offers its leaves, and the exact questions of edges.pxd decide.
"""

cimport cython

from segfast._core.arrays cimport items_of
from segfast._core.buffer cimport Buffer, push, release
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.machine cimport INFINITY
from segfast._exact.predicates.edges cimport (
    box_between, cut_shortens, edges_cross, locate, may_be_within,
)
from segfast._exact.shapes cimport INSIDE, Cuboid, Point, point_in, same
from segfast._query.pair_search cimport PairSearch, Slice, add_pair
from segfast._tree.build cimport Tree
from segfast._tree.nodes cimport LEAF, Bvh, Leaf, Search, point_of
from segfast._tree.offers cimport offer_between, offer_in_box

cdef enum:
    # In rough nanoseconds. Work is counted as if each question went to the exact arithmetic.
    QUESTION_WORK = 1000
    # Long slanting edges have a box that is mostly empty. Once a leaf's box has been offered this
    # many leaves, it is quicker for each of its edges to search along itself.
    MOST_OFFERS = 96

cdef struct RowQuery:  # the search about one vertex, or along one edge
    Search search
    Slice *found
    double tol
    bint shortening   # a junction counts only if a cut there leaves two shorter edges
    const int *after  # NULL, or the edge's own slot in the BVH: only later slots count
    int row           # the number of the vertex or edge
    Point a           # the vertex, or the edge's start
    Point b           # the edge's end

cdef struct LeafQuery:  # the search by all the edges of one leaf together, with the box of them all
    Search search
    Slice *found
    double tol
    const Leaf *leaf
    Cuboid whole
    Cuboid[LEAF] boxes  # of each edge
    int offers          # so far

cdef struct LeafList:  # a search that only lists what it is offered
    Search search
    Buffer *leaves


cdef inline Cuboid edge_box(const Leaf *leaf, Py_ssize_t lane) noexcept nogil:
    return box_between(point_of(leaf, lane, 0), point_of(leaf, lane, 3))


cdef int judge_doubles(Search *search, const Leaf *leaf) except -1 nogil:
    cdef RowQuery *q = <RowQuery *>search
    cdef Py_ssize_t lane
    cdef Point p
    for lane in range(leaf.count):
        p = point_of(leaf, lane, 0)
        if leaf.ids[lane] > q.row and (same(3, p, q.a) or locate(q.a, p, p, q.tol)):
            add_pair(q.found, q.row, leaf.ids[lane])
    return tick(search.watch, QUESTION_WORK)


cdef int judge_junctions(Search *search, const Leaf *leaf) except -1 nogil:
    cdef RowQuery *q = <RowQuery *>search
    cdef Py_ssize_t lane
    cdef Point p, a = q.a, b = q.b
    for lane in range(leaf.count):
        p = point_of(leaf, lane, 0)
        if same(3, p, a) | same(3, p, b) or locate(p, a, b, q.tol) != INSIDE:
            continue
        if not q.shortening or cut_shortens(p, a, b):
            add_pair(q.found, leaf.ids[lane], q.row)
    return tick(search.watch, QUESTION_WORK)


cdef int judge_crossings(Search *search, const Leaf *leaf) except -1 nogil:
    cdef RowQuery *q = <RowQuery *>search
    cdef Cuboid box = box_between(q.a, q.b)
    cdef Py_ssize_t lane
    for lane in range(leaf.count):
        if q.after != NULL and leaf.ids + lane <= q.after:
            continue
        if (may_be_within(box, edge_box(leaf, lane), q.tol)
                and edges_cross(q.a, q.b, point_of(leaf, lane, 0), point_of(leaf, lane, 3), q.tol)):
            add_pair(q.found, q.row, leaf.ids[lane])
    return tick(search.watch, QUESTION_WORK)


cdef inline int search_along(const Bvh *bvh, RowQuery *q, Point a, Point b) except -1 nogil:
    """An edge without length has no inside, and so neither junctions nor crossings."""
    q.a, q.b = a, b
    return 0 if same(3, a, b) else offer_between(bvh, &q.search, a, b, q.tol)


@cython.final
cdef class FaultSearch(PairSearch):
    """The search for one `kind` of fault between what a tree holds, and some vertices or edges.

    - "double": each vertex, with each later one of the tree that is within tol. It takes no edges.
    - "junction": each vertex of the tree that is inside one of the edges, with that edge.
    - "cut": those of the junctions where a cut would leave two shorter edges.
    - "crossing": each of the edges, with each edge of the tree that crosses it.
    """

    cdef Tree tree
    cdef tuple arrays  # held, since the next two point into them
    cdef const double *vertices
    cdef const int *edges  # or NULL
    cdef RowQuery query    # what all the rows have in common

    def __cinit__(self, Tree tree not None, str kind, double tol, vertices, edges=None):
        self.tree, self.arrays = tree, (vertices, edges)
        self.query.tol, self.query.shortening = tol, kind == "cut"
        self.vertices = <double *>items_of(vertices, sizeof(double))
        if kind == "double":
            self.rows, self.query.search.judge = len(vertices), judge_doubles
        else:
            self.rows, self.edges = len(edges), <int *>items_of(edges, sizeof(int))
            self.query.search.judge = judge_crossings if kind == "crossing" else judge_junctions

    cdef int advance(self, Slice *s) except -1 nogil:
        cdef RowQuery q = self.query
        q.search.watch, q.found, q.row = &s.watch, s, <int>s.row
        if self.edges == NULL:
            q.a, q.search.reach = point_in(self.vertices, 3, s.row), q.tol
            offer_in_box(&self.tree.bvh, &q.search, q.a, q.a)
        else:
            search_along(&self.tree.bvh, &q, point_in(self.vertices, 3, self.edges[2 * s.row]),
                         point_in(self.vertices, 3, self.edges[2 * s.row + 1]))
        s.row += 1
        return tick(&s.watch, QUESTION_WORK)


cdef int judge_leaf_pair(Search *search, const Leaf *leaf) except -1 nogil:
    """Find the crossings between the query's edges and those in later slots of the BVH."""
    cdef LeafQuery *q = <LeafQuery *>search
    cdef const Leaf *own = q.leaf
    cdef Py_ssize_t lane, mine
    cdef unsigned near  # a bit for each of its own edges
    cdef Cuboid box
    q.offers += 1
    if q.offers > MOST_OFFERS:
        search.reach = -1
    if search.reach < 0 or leaf.ids < own.ids:
        return 0
    for lane in range(leaf.count):
        box, near = edge_box(leaf, lane), 0
        if not may_be_within(box, q.whole, q.tol):
            continue
        for mine in range(lane if leaf.ids == own.ids else own.count):
            near |= <unsigned>may_be_within(box, q.boxes[mine], q.tol) << mine
        while near:
            mine, near = lowest_bit(near), near & (near - 1)
            if edges_cross(point_of(own, mine, 0), point_of(own, mine, 3),
                           point_of(leaf, lane, 0), point_of(leaf, lane, 3), q.tol):
                add_pair(q.found, own.ids[mine], leaf.ids[lane])
    return tick(search.watch, LEAF * QUESTION_WORK)


cdef int list_leaf(Search *search, const Leaf *leaf) except -1 nogil:
    (<Leaf *>push((<LeafList *>search).leaves, sizeof(Leaf)))[0] = leaf[0]
    return 0


@cython.final
cdef class CrossingsWithin(PairSearch):
    """The search for each pair of a tree's own edges that cross, once.

    Its rows are the tree's leaves. A leaf's edges are neighbours, so one walk serves them all.
    """

    cdef Tree tree
    cdef double tol
    cdef Buffer leaves

    def __cinit__(self, Tree tree not None, double tol):
        cdef Watch watch = lone_watch()
        cdef LeafList everything = LeafList(Search(INFINITY, list_leaf, &watch), &self.leaves)
        with nogil:
            offer_in_box(&tree.bvh, &everything.search, tree.bvh.middle, tree.bvh.middle)
        self.tree, self.tol, self.rows = tree, tol, self.leaves.count

    def __dealloc__(self):
        release(&self.leaves)

    cdef int advance(self, Slice *s) except -1 nogil:
        cdef const Leaf *leaf = <Leaf *>self.leaves.data + s.row
        cdef Py_ssize_t lane, before = s.pairs.count
        cdef LeafQuery q
        q.search = Search(self.tol, judge_leaf_pair, &s.watch)
        q.found, q.tol, q.leaf, q.offers, q.whole = s, self.tol, leaf, 0, edge_box(leaf, 0)
        for lane in range(leaf.count):
            q.boxes[lane] = edge_box(leaf, lane)
            q.whole = Cuboid(box_between(q.whole.lo, q.boxes[lane].lo).lo,
                             box_between(q.whole.hi, q.boxes[lane].hi).hi)
        offer_in_box(&self.tree.bvh, &q.search, q.whole.lo, q.whole.hi)
        s.row += 1
        if q.offers <= MOST_OFFERS:
            return 0

        s.pairs.count = before  # that walk was given up, so each edge starts again by itself
        cdef RowQuery one
        one.search, one.found, one.tol = Search(0.0, judge_crossings, &s.watch), s, self.tol
        for lane in range(leaf.count):
            one.row, one.after = leaf.ids[lane], leaf.ids + lane
            search_along(&self.tree.bvh, &one, point_of(leaf, lane, 0), point_of(leaf, lane, 3))
        return 0

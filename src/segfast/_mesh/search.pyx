"""The searches for a mesh's faults. The tree offers, and the questions of near.pxd decide.

Each gives an int64 for each pair, with the first index in its upper half, in no order. It stops
soon after it has found more than `room`.
"""

from libc.stdint cimport int64_t

from segfast._core.arrays cimport items_of
from segfast._core.buffer cimport Buffer, contents, empty, release, reserve
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.machine cimport INFINITY, least, most
from segfast._exact.shapes cimport Point, point_in, same
from segfast._mesh.near cimport boxes_apart, cut_shortens, edges_cross, is_inside, is_near
from segfast._tree.build cimport Tree
from segfast._tree.nodes cimport LEAF, Bvh, Leaf, Search, point_of
from segfast._tree.offers cimport offer_between, offer_in_box

cdef enum:
    # In rough nanoseconds. Work is counted as if each question went to the exact arithmetic.
    QUESTION_WORK = 1000

ctypedef int (*Judge)(Search *search, const Leaf *leaf) except -1 nogil

cdef struct Hunt:
    Search search
    double tol
    int row           # of the vertex or edge that asks
    Point a           # the vertex, or the edge's start
    Point b           # the edge's end
    const int *after  # NULL, or the asking edge's own slot: earlier ones have asked already
    bint shortening   # a junction counts only if a cut there leaves two shorter edges
    Buffer pairs
    Py_ssize_t room


cdef inline bint is_full(const Hunt *hunt) noexcept nogil:
    return hunt.pairs.count > hunt.room


cdef int keep(Hunt *hunt, int64_t first, int64_t second) except -1 nogil:
    reserve(&hunt.pairs, 1, sizeof(int64_t))
    (<int64_t *>hunt.pairs.data)[hunt.pairs.count] = first << 32 | second
    hunt.pairs.count += 1
    if is_full(hunt):
        hunt.search.reach = -1
    return 0


cdef int judge_doubles(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Hunt *hunt = <Hunt *>search
    cdef Py_ssize_t lane
    cdef Point p
    for lane in range(leaf.count):
        p = point_of(leaf, lane, 0)
        if leaf.ids[lane] > hunt.row and (same(3, p, hunt.a) or is_near(hunt.a, p, p, hunt.tol)):
            keep(hunt, hunt.row, leaf.ids[lane])
    return tick(search.watch, QUESTION_WORK)


cdef int judge_junctions(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Hunt *hunt = <Hunt *>search
    cdef Py_ssize_t lane
    cdef Point p, a = hunt.a, b = hunt.b
    for lane in range(leaf.count):
        p = point_of(leaf, lane, 0)
        if same(3, p, a) | same(3, p, b) or not is_inside(p, a, b, hunt.tol):
            continue
        if not hunt.shortening or cut_shortens(p, a, b):
            keep(hunt, leaf.ids[lane], hunt.row)
    return tick(search.watch, QUESTION_WORK)


cdef int judge_crossings(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Hunt *hunt = <Hunt *>search
    cdef Py_ssize_t lane
    cdef Point c, d, a = hunt.a, b = hunt.b
    for lane in range(leaf.count):
        if hunt.after != NULL and leaf.ids + lane <= hunt.after:
            continue
        c, d = point_of(leaf, lane, 0), point_of(leaf, lane, 3)
        if not boxes_apart(a, b, c, d, hunt.tol) and edges_cross(a, b, c, d, hunt.tol):
            keep(hunt, hunt.row, leaf.ids[lane])
    return tick(search.watch, QUESTION_WORK)


cdef int along_edge(const Bvh *tree, Hunt *hunt) except -1 nogil:
    if same(3, hunt.a, hunt.b):  # it has no inside
        return 0
    return offer_between(tree, &hunt.search, hunt.a, hunt.b, hunt.tol)


cdef inline Hunt hunt_for(Judge judge, double tol, Py_ssize_t room) noexcept:
    cdef Point unset = Point(0.0, 0.0, 0.0)
    return Hunt(search=Search(0.0, judge, NULL), tol=tol, row=0, a=unset, b=unset,
                after=NULL, shortening=False, pairs=empty(), room=room)


cdef bytearray run(Hunt hunt, Tree tree, vertex_array, edge_array):
    """Ask along each edge, or about each vertex if there is no array of edges."""
    cdef bint has_edges = edge_array is not None
    cdef const double *vertices = <double *>items_of(vertex_array, sizeof(double))
    cdef const int *edges = <int *>items_of(edge_array, sizeof(int)) if has_edges else NULL
    cdef Py_ssize_t row, rows = len(edge_array if has_edges else vertex_array)
    cdef Watch watch = lone_watch()
    hunt.search.watch = &watch
    try:
        with nogil:
            for row in range(rows):
                hunt.row = <int>row
                if has_edges:
                    hunt.a = point_in(vertices, 3, edges[2 * row])
                    hunt.b = point_in(vertices, 3, edges[2 * row + 1])
                    along_edge(&tree.bvh, &hunt)
                else:
                    hunt.a, hunt.search.reach = point_in(vertices, 3, row), hunt.tol
                    offer_in_box(&tree.bvh, &hunt.search, hunt.a, hunt.a)
                if is_full(&hunt):
                    break
                tick(&watch, QUESTION_WORK)
        return contents(&hunt.pairs, sizeof(int64_t))
    finally:
        release(&hunt.pairs)


def find_doubles(Tree tree not None, vertices, double tol, Py_ssize_t room):
    """Each vertex with each later one within tol, from a tree of the vertices."""
    return run(hunt_for(judge_doubles, tol, room), tree, vertices, None)


def find_junctions(
    Tree tree not None, vertices, edges, bint shortening, double tol, Py_ssize_t room
):
    """Each vertex of the tree that is inside an edge, with that edge."""
    cdef Hunt hunt = hunt_for(judge_junctions, tol, room)
    hunt.shortening = shortening
    return run(hunt, tree, vertices, edges)


def find_crossings(Tree tree not None, vertices, edges, double tol, Py_ssize_t room):
    """Each of the edges with each edge of the tree that crosses it."""
    return run(hunt_for(judge_crossings, tol, room), tree, vertices, edges)

include "within.pxi"

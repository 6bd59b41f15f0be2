# tuning: size
"""The search for triangles that clash: that pierce each other, or that fight for one surface."""

cimport cython
from libc.stdint cimport int64_t

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._exact.predicates.faults cimport interlock, lie_together, sides_of_plane
from segfast._exact.shapes cimport Point, Triangle
from segfast._mesh.hinges cimport CROWDED, Hinges, hinges_cross, passes_face, side_in_plane
from segfast._mesh.spots cimport Polygon, clip, middle_within, seen_from
from segfast._query.pair_search cimport PairSearch, Slice, add_pair
from segfast._tree.build cimport Tree
from segfast._tree.nodes cimport Leaf, Mesh, Search, triangle_of
from segfast._tree.offers cimport offer_in_box
from segfast._exact.predicates.edges cimport box_between, may_be_within
from segfast._exact.shapes cimport Cuboid

from segfast._input.arrays import np

cdef enum:
    PAIR_WORK = 500  # in rough nanoseconds

cdef struct Judge:
    Hinges hinges
    # For each half-edge, whether another triangle with that edge lies on its own:
    char *is_copy    # a lower one, facing the same way
    char *is_backed  # any, back to back; this is asked only where the edge is CROWDED


cdef inline bint is_on_both_sides(const double *sides) noexcept nogil:
    return max(sides[0], sides[1], sides[2]) > 0 > min(sides[0], sides[1], sides[2])


cdef int judge_apart(
    const Hinges *h, Slice *s, int i, int j, const Triangle *one, const Triangle *other
) except -1 nogil:
    """For triangles without a side in common."""
    cdef double[3] of_one, of_other
    sides_of_plane(one, other, h.tol, of_other)
    sides_of_plane(other, one, h.tol, of_one)
    if is_on_both_sides(of_other) and is_on_both_sides(of_one) and interlock(one, other, h.tol):
        return add_pair(s, i, j)
    if lie_together(one, other, h.tol):
        return add_pair(s, j, i)
    cdef int k = side_in_plane(of_one), n = side_in_plane(of_other)
    if ((n >= 0 and passes_face(h, i, 3 * j + n)) or (k >= 0 and passes_face(h, j, 3 * i + k))
            or (k >= 0 and n >= 0 and hinges_cross(h, 3 * i + k, 3 * j + n))):
        add_pair(s, i, j)
    return 0


cdef int judge_pair(Judge *judge, Slice *s, int i, int j) except -1 nogil:
    """Add triangles i < j in that order if they pierce, and in the other if they fight."""
    cdef const Hinges *h = &judge.hinges
    cdef const int *own = h.mesh.corners + 3 * i
    cdef const int *others = h.mesh.corners + 3 * j
    cdef Triangle one = triangle_of(&h.mesh, i), other = triangle_of(&h.mesh, j)
    cdef int[3] places  # where each corner of the one is in the other, or -1
    cdef int k, shared = 0
    for k in range(3):
        places[k] = (0 if own[k] == others[0] else 1 if own[k] == others[1]
                     else 2 if own[k] == others[2] else -1)
        shared += places[k] >= 0
    if shared < 2:
        return judge_apart(h, s, i, j, &one, &other)

    # Triangles with a side in common cannot pierce, and fight only if they run the same way on it.
    cdef int here, there
    cdef bint fight = False
    for k in range(3):
        here, there = places[k], places[(k + 1) % 3]
        if here < 0 or there < 0:
            continue
        if there == (here + 1) % 3:
            if shared == 3 or lie_together(&one, &other, h.tol):
                fight = judge.is_copy[3 * j + here] = True
        elif h.twins[3 * i + k] == CROWDED:
            other.b, other.c = other.c, other.b
            if shared == 3 or lie_together(&one, &other, h.tol):
                judge.is_backed[3 * i + k] = judge.is_backed[3 * j + there] = True
    return fight and add_pair(s, j, i)


cdef struct Query:
    Search search
    Judge *judge
    Slice *s
    Cuboid box

cdef inline Cuboid box_of(Triangle t) noexcept nogil:
    cdef Cuboid b = box_between(t.a, t.b)
    return Cuboid(box_between(b.lo, t.c).lo, box_between(b.hi, t.c).hi)

cdef int judge_leaf(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Query *q = <Query *>search
    cdef int lane
    for lane in range(leaf.count):
        if leaf.ids[lane] > q.s.row and may_be_within(q.box, box_of(triangle_of(leaf.mesh, leaf.ids[lane])), search.reach):
            judge_pair(q.judge, q.s, q.s.row, leaf.ids[lane])
    return tick(search.watch, PAIR_WORK)


@cython.final
cdef class ClashSearch(PairSearch):
    """The search among a tree's triangles, which are welded and have area. It takes one thread.

    Those that pierce are given with the lower first, and those that fight with the higher first.
    On the way it fills in `is_copy` and `is_backed`. `twins` is as in hinges.pxd.
    """

    cdef readonly object is_copy, is_backed
    cdef tuple held
    cdef Judge judge
    cdef Tree tree

    def __cinit__(self, Tree tree not None, twins, double tol):
        self.is_copy, self.is_backed = np.zeros((2, len(twins)), bool)
        self.held = tree, twins
        self.tree, self.rows = tree, len(tree)
        self.judge = Judge(Hinges(tree.bvh.mesh, <int *>items_of(twins, sizeof(int)), tol),
                           <char *>items_of(self.is_copy, 1), <char *>items_of(self.is_backed, 1))

    cdef int advance(self, Slice *s) except -1 nogil:
        cdef Query q = Query(Search(self.judge.hinges.tol, judge_leaf, &s.watch), &self.judge, s, box_of(triangle_of(&self.tree.bvh.mesh, s.row)))
        offer_in_box(&self.tree.bvh, &q.search, q.box.lo, q.box.hi)
        s.row += 1
        return 0

    def spots(self, first, second):
        """The (n, 3) points to look at, for the pairs that were found."""
        result = np.empty((len(first), 3))
        cdef Point *points = <Point *>items_of(result, sizeof(double))
        cdef const int64_t *i = <int64_t *>items_of(first, sizeof(int64_t))
        cdef const int64_t *j = <int64_t *>items_of(second, sizeof(int64_t))
        cdef Py_ssize_t row, count = len(result)
        cdef Watch watch = lone_watch()
        with nogil:
            for row in range(count):
                find_spot(&self.judge.hinges, i[row], j[row], points + row)
                tick(&watch, PAIR_WORK)
        return result


cdef int find_spot(const Hinges *h, Py_ssize_t i, Py_ssize_t j, Point *spot) except -1 nogil:
    cdef Triangle[2] both = [triangle_of(&h.mesh, i), triangle_of(&h.mesh, j)]
    cdef double[3] sides
    cdef int which = 0, side = -1  # the other triangle's side that lies in the plane of this one
    if i < j:
        for which in range(1, -1, -1):
            sides_of_plane(&both[which], &both[1 - which], h.tol, sides)
            side = side_in_plane(sides)
            if side >= 0:
                break
    cdef Polygon common = seen_from(&both[which], &both[1 - which])
    if side >= 0:
        common.corners[(side + 2) % 3], common.count = common.corners[2], 2
    elif i < j:
        clip(&common, Point(0.0, 0.0, 1.0), 0.0, True)
    spot[0] = middle_within(&both[which], &common)
    return 0

# tuning: size
"""The search for triangles that clash: that pierce each other, or that fight for one surface."""

cimport cython
from libc.stdint cimport int64_t

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._exact.predicates.faults cimport interlock, lie_together, sides_of_plane
from segfast._exact.predicates.meetings cimport contact_between
from segfast._exact.shapes cimport CROSS, OVERLAP, TOUCH, Item, Point, Triangle
from segfast._mesh.hinges cimport (
    CROWDED, Hinges, hinges_cross, is_on_both_sides, passes_face, side_in_plane,
)
from segfast._mesh.spots cimport Polygon, clip, middle_within, seen_from
from segfast._query.pair_search cimport Slice, add_pair
from segfast._query.tree_pairs cimport TreePairs
from segfast._tree.build cimport Tree
from segfast._tree.nodes cimport triangle_of

cdef enum:
    SPOT_WORK = 500  # in rough nanoseconds

cdef enum Clash:
    NO_CLASH
    PIERCING
    FIGHT

cdef struct Covers:  # for each half-edge, whether another triangle with that edge lies on its own:
    char *is_copy    # a lower one, facing the same way
    char *is_backed  # any, back to back; this is asked only where the edge is CROWDED


cdef inline bint is_clear(const double *sides) noexcept nogil:
    """Whether a triangle is wholly to one side of a plane, and so more than tol from all of it."""
    return abs(sides[0] + sides[1] + sides[2]) == 3


cdef int clash_of_strangers(
    const Hinges *h, const Triangle *one, int i, const Triangle *other, int j
) except -1 nogil:
    """For triangles i < j that have no side in common."""
    cdef int contact
    if h.tol == 0:
        contact = contact_between(one, other)
        if contact == <int>OVERLAP:
            return FIGHT if lie_together(one, other, 0) else NO_CLASH
        if contact != <int>TOUCH:
            return PIERCING if contact == <int>CROSS else NO_CLASH

    cdef double[3] of_one, of_other
    sides_of_plane(one, other, h.tol, of_other)
    if is_clear(of_other):
        return NO_CLASH
    if not (of_other[0] or of_other[1] or of_other[2]):  # it is too flat to pass through
        return FIGHT if lie_together(one, other, h.tol) else NO_CLASH
    sides_of_plane(other, one, h.tol, of_one)
    if is_clear(of_one):
        return NO_CLASH
    if h.tol:
        if is_on_both_sides(of_other) and is_on_both_sides(of_one) and interlock(one, other, h.tol):
            return PIERCING
        if lie_together(one, other, h.tol):
            return FIGHT
    cdef int k = side_in_plane(of_one), n = side_in_plane(of_other)
    if ((n >= 0 and passes_face(h, i, 3 * j + n)) or (k >= 0 and passes_face(h, j, 3 * i + k))
            or (k >= 0 and n >= 0 and hinges_cross(h, 3 * i + k, 3 * j + n))):
        return PIERCING
    return NO_CLASH


cdef int are_back_to_back(const Triangle *one, const Triangle *other, double tol) except -1 nogil:
    """One that is thinner than tol lies on nothing, so smaller tolerances are tried too."""
    cdef Triangle back = Triangle(other.c, other.b, other.a)
    return (lie_together(one, &back, tol) or lie_together(one, &back, tol / 32)
            or lie_together(one, &back, tol / 1024))


cdef int clash_of(
    const Hinges *h, Covers covers, const Triangle *one, int i, const Triangle *other, int j
) except -1 nogil:
    """For any triangles i < j. It also marks what it learns of their common sides."""
    cdef const int *own = h.mesh.corners + 3 * i
    cdef const int *others = h.mesh.corners + 3 * j
    cdef int[3] places  # where each corner of the one is in the other, or -1
    cdef int k, here, there, shared = 0, clash = NO_CLASH
    for k in range(3):
        places[k] = (0 if own[k] == others[0] else 1 if own[k] == others[1]
                     else 2 if own[k] == others[2] else -1)
        shared += places[k] >= 0
    if shared < 2:
        return clash_of_strangers(h, one, i, other, j)

    # Triangles with a side in common cannot pierce, and fight only if they run the same way on it.
    for k in range(3):
        here, there = places[k], places[(k + 1) % 3]
        if here < 0 or there < 0:
            continue
        if there == (here + 1) % 3:
            if shared == 3 or lie_together(one, other, h.tol):
                clash, covers.is_copy[3 * j + here] = FIGHT, True
        elif h.twins[3 * i + k] == CROWDED and (shared == 3 or are_back_to_back(one, other, h.tol)):
            covers.is_backed[3 * i + k] = covers.is_backed[3 * j + there] = True
    return clash


cdef int find_spot(const Hinges *h, Py_ssize_t i, Py_ssize_t j, Point *spot) except -1 nogil:
    """Where to look at triangles that pierce, if i < j, or else that fight."""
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


@cython.final
cdef class ClashSearch(TreePairs):
    """The search among a tree's triangles, which are welded and have area. It takes one thread.

    Those that pierce are given with the lower first, and those that fight with the higher first.
    On the way it sets the flags of `Covers` in two arrays. `twins` is as in hinges.pxd.
    """

    cdef tuple arrays  # held, since the next two point into them
    cdef Hinges hinges
    cdef Covers covers

    def __cinit__(self, Tree tree not None, double tol, twins, is_copy, is_backed):
        self.arrays = twins, is_copy, is_backed
        self.hinges = Hinges(tree.bvh.mesh, <int *>items_of(twins, sizeof(int)), tol)
        self.covers = Covers(<char *>items_of(is_copy, 1), <char *>items_of(is_backed, 1))
        # No shift of tol ends a clash, so one that starts at a corner of both reaches a far side.
        self.prepare(tree, None, tol, False)

    cdef int judge(self, Slice *s, const Item *a, int i, const Item *b, int j) except -1 nogil:
        cdef int clash = clash_of(&self.hinges, self.covers, &a.triangle, i, &b.triangle, j)
        if clash == PIERCING:
            return add_pair(s, i, j)
        return add_pair(s, j, i) if clash == FIGHT else 0

    def find_spots(self, first, second, spots):
        """Fill an (n, 3) array with the points to look at, for the pairs that were found."""
        cdef Point *points = <Point *>items_of(spots, sizeof(double))
        cdef const int64_t *i = <int64_t *>items_of(first, sizeof(int64_t))
        cdef const int64_t *j = <int64_t *>items_of(second, sizeof(int64_t))
        cdef Py_ssize_t row, count = len(spots)
        cdef Watch watch = lone_watch()
        with nogil:
            for row in range(count):
                find_spot(&self.hinges, i[row], j[row], points + row)
                tick(&watch, SPOT_WORK)

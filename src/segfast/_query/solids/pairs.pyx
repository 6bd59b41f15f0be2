"""The search for the triangles, or the boxes, that meet; and how each pair does. Both are exact."""

cimport cython
from libc.stdint cimport int32_t, int64_t, int8_t
from libc.string cimport memcpy

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport least, most
from segfast._exact.predicates.meetings cimport JOINT, contact_between, shared_point
from segfast._exact.shapes cimport BOX, CROSS, MISS, OVERLAP, TOUCH, TRIANGLE, Cuboid, Item, Point
from segfast._query.pair_search cimport Slice, add_pair
from segfast._query.tree_pairs cimport TreePairs
from segfast._tree.build cimport Tree
from segfast._tree.items cimport Source, item_from

from segfast._core.machine import guarded

cdef enum:
    PAIR_WORK = 1000  # of describing one, in the rough nanoseconds that `tick` counts


cdef int box_contact(const Cuboid *a, const Cuboid *b, Point *point) noexcept nogil:
    """As `shared_point`, but that boxes OVERLAP wherever their insides meet and do not CROSS.

    The inside of a flat box is taken within its own plane or line. Two such boxes cross if each is
    flat on an axis on which the other is not. A joint shares a corner, edge or face of both.
    """
    cdef bint insides_meet = True, is_joint = True, a_is_flatter = False, b_is_flatter = False
    cdef double a_lo, a_hi, b_lo, b_hi, lo, hi
    cdef int axis
    for axis in range(3):
        a_lo, a_hi = (&a.lo.x)[axis], (&a.hi.x)[axis]
        b_lo, b_hi = (&b.lo.x)[axis], (&b.hi.x)[axis]
        lo, hi = most(a_lo, b_lo), least(a_hi, b_hi)
        (&point.x)[axis] = lo + 0.0
        if lo > hi:
            return MISS
        if a_lo == b_lo and a_hi == b_hi:
            continue
        insides_meet &= a_lo < b_hi and b_lo < a_hi
        is_joint &= a_hi == b_lo or b_hi == a_lo
        a_is_flatter, b_is_flatter = a_is_flatter or a_lo == a_hi, b_is_flatter or b_lo == b_hi
    if insides_meet:
        return CROSS if a_is_flatter and b_is_flatter else OVERLAP
    return <int>TOUCH | JOINT if is_joint else TOUCH


@cython.final
cdef class Meetings(TreePairs):
    """The search for the items of a tree that meet those of another, or of itself for None."""

    def __cinit__(self, Tree first not None, Tree second, bint joints):
        self.prepare(first, second, 0.0, joints)

    cdef int judge(self, Slice *s, const Item *a, int i, const Item *b, int j) except -1 nogil:
        cdef Point point
        cdef int contact
        if self.descent.searched.bvh.solid == TRIANGLE:
            contact = contact_between(&a.triangle, &b.triangle)
        else:
            contact = box_contact(&a.box, &b.box, &point)
        if contact and (self.descent.joints or not contact & JOINT):
            add_pair(s, i, j)
        return 0


cdef Source source_of(tuple arrays) except *:
    """The items of an index's first two arrays: vertices and triangles, or low and high corners."""
    cdef Source s = Source(BOX, 0, NULL, NULL, NULL, arrays[0].shape[1])
    s.first = <const double *>items_of(arrays[0], sizeof(double))
    if arrays[1].dtype.kind == "i":
        s.solid, s.corners = TRIANGLE, <const int32_t *>items_of(arrays[1], sizeof(int32_t))
    else:
        s.second = <const double *>items_of(arrays[1], sizeof(double))
    return s


@guarded
def describe(
    first, second, tuple mine, tuple others, kind, point, Py_ssize_t start, Py_ssize_t stop,
    bytearray halted,
):
    """Fill in the `kind` and `point` of a share of the pairs of indices, as `spread` asks."""
    cdef const int64_t *firsts = <int64_t *>items_of(first, sizeof(int64_t))
    cdef const int64_t *seconds = <int64_t *>items_of(second, sizeof(int64_t))
    cdef int8_t *kinds = <int8_t *>items_of(kind, sizeof(int8_t))
    cdef double *points = <double *>items_of(point, sizeof(double))
    cdef Source one = source_of(mine), other = source_of(others)
    cdef Watch watch = lone_watch()
    cdef Py_ssize_t row
    cdef int contact
    cdef Item a, b
    cdef Point p
    watch.halted = <char *>halted
    with nogil:
        for row in range(start, stop):
            a, b = item_from(&one, firsts[row]), item_from(&other, seconds[row])
            if one.solid == TRIANGLE:
                contact = shared_point(&a.triangle, &b.triangle, &p)
            else:
                contact = box_contact(&a.box, &b.box, &p)
            kinds[row] = <int8_t>(contact & ~JOINT)
            memcpy(points + one.dim * row, &p, one.dim * sizeof(double))
            tick(&watch, PAIR_WORK)

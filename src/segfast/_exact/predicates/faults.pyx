"""The exact questions of faults.pxd, each by the first arithmetic that is sure.

With a tolerance nothing ties but by chance, so plain doubles settle nearly all. What is left is
round numbers, which their proof settles, or a mesh that was turned and is inspected with tol = 0.
"""

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._exact.arithmetic cimport exact, fine, rough
from segfast._exact.arithmetic.bignum cimport exactly
from segfast._exact.arithmetic.rough cimport FacePair, next_side
from segfast._exact.arithmetic.signs cimport Formula, filtering, proving
from segfast._exact.predicates.decide cimport Formulas, decide

from segfast._input.arrays import np

cdef enum:
    FACING_WORK = 200


cdef int holds(void *in_doubles, void *in_big_numbers, const FacePair *q) except -1 nogil:
    """The truth of a formula that is too rarely close to be worth its code in `fine`."""
    cdef double truth
    if not (<Formula>in_doubles)(proving(False), 3, q, &truth):
        exactly(<Formula>in_big_numbers, False, 3, q, &truth)
    return truth > 0


cdef int overlap(const FacePair *q) except -1 nogil:
    cdef double truth
    if rough.overlap_in_view(filtering(), 3, q, &truth):
        return truth > 0
    return holds(<void *>rough.overlap_in_view, <void *>exact.overlap_in_view, q)


cdef int sides_of_plane(
    const Triangle *one, const Triangle *other, double tol, double *sides
) except -1 nogil:
    cdef FacePair q = FacePair(one[0], other[0], tol)
    if rough.plane_sides(filtering(), 3, &q, sides):
        return 0
    return decide(Formulas(NULL, <void *>fine.plane_sides, <void *>exact.plane_sides),
                  False, &q, sides)


cdef int interlock(const Triangle *one, const Triangle *other, double tol) except -1 nogil:
    """By the separating axis theorem. Of its eleven axes, the caller has tried the two normals."""
    cdef FacePair q = FacePair(one[0], other[0], tol)
    cdef int _i, _j
    for _i in range(3):
        for _j in range(3):
            if not holds(<void *>rough.interlock_along, <void *>exact.interlock_along, &q):
                return False
            q.other = next_side(q.other)
        q.one = next_side(q.one)
    return True


cdef int lie_together(const Triangle *one, const Triangle *other, double tol) except -1 nogil:
    cdef FacePair q = FacePair(one[0], other[0], tol)
    cdef double side
    cdef bint sure = rough.facing_sign(filtering(), 3, &q, &side)
    # Right angles are common, and once turned are close calls, so a doubt about them comes last.
    return ((not sure or side > 0) and overlap(&q)
            and holds(<void *>rough.stay_close, <void *>exact.stay_close, &q)
            and (sure or holds(<void *>rough.facing_sign, <void *>exact.facing_sign, &q)))


cdef int edge_enters(const Triangle *t, Point a, Point b, double tol) except -1 nogil:
    cdef FacePair q = FacePair(t[0], Triangle(a, b, b), tol)
    return overlap(&q)


def face_alike(ones, others):
    """For two (n, 3, 3) arrays of corners: whether the normals are less than a right angle apart.

    A triangle without area faces no way, not even as it does itself.
    """
    result = np.empty(len(ones), bool)
    cdef const Triangle *one = <Triangle *>items_of(ones, sizeof(double))
    cdef const Triangle *other = <Triangle *>items_of(others, sizeof(double))
    cdef char *alike = <char *>items_of(result, 1)
    cdef Py_ssize_t row, count = len(result)
    cdef Watch watch = lone_watch()
    cdef FacePair q
    with nogil:
        for row in range(count):
            q = FacePair(one[row], other[row], 0.0)
            alike[row] = holds(<void *>rough.facing_sign, <void *>exact.facing_sign, &q)
            tick(&watch, FACING_WORK)
    return result

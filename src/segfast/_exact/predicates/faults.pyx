"""The exact questions of faults.pxd, each by the first arithmetic that is sure.

With a tolerance little ties but by chance, so these formulas go from plain doubles straight to big
numbers, and save the room that `fine` would take. Without one ties are routine, and meetings.pxd is
quicker.
"""

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._exact.arithmetic cimport exact, rough
from segfast._exact.arithmetic.bignum cimport exactly
from segfast._exact.arithmetic.rough cimport FacePair, next_side
from segfast._exact.arithmetic.signs cimport Formula, filtering, proving
from segfast._exact.predicates.meetings cimport contact_between
from segfast._exact.shapes cimport OVERLAP

from segfast._input.arrays import np

cdef enum:
    FACING_WORK = 200


cdef int holds_exactly(void *formula, const FacePair *q) except -1 nogil:
    cdef double truth
    exactly(<Formula>formula, False, 3, q, &truth)
    return truth > 0


cdef int faces_alike(const FacePair *q) except -1 nogil:
    cdef double side
    if rough.facing_sign(proving(False), 3, q, &side):
        return side > 0
    return holds_exactly(<void *>exact.facing_sign, q)


cdef int overlap(const FacePair *q) except -1 nogil:
    cdef double truth
    if rough.overlap_in_view(filtering(), 3, q, &truth):
        return truth > 0
    return holds_exactly(<void *>exact.overlap_in_view, q)


cdef int are_close(const FacePair *q) except -1 nogil:
    cdef double truth
    if rough.stay_close(filtering(), 3, q, &truth):
        return truth > 0
    return holds_exactly(<void *>exact.stay_close, q)


cdef int sides_of_plane(
    const Triangle *one, const Triangle *other, double tol, double *sides
) except -1 nogil:
    cdef FacePair q = FacePair(one[0], other[0], tol)
    if not (rough.plane_sides(filtering(), 3, &q, sides)
            or rough.plane_sides(proving(False), 3, &q, sides)):
        exactly(<Formula>exact.plane_sides, False, 3, &q, sides)
    return 0


cdef int interlock(const Triangle *one, const Triangle *other, double tol) except -1 nogil:
    """By the separating axis theorem. Of its eleven axes, the caller has tried the two normals."""
    cdef FacePair q = FacePair(one[0], other[0], tol)
    cdef double truth
    cdef int axis
    for axis in range(9):
        if not rough.interlock_along(filtering(), 3, &q, &truth):
            truth = holds_exactly(<void *>exact.interlock_along, &q)
        if not truth:
            return False
        q.other = next_side(q.other)
        if axis % 3 == 2:
            q.one = next_side(q.one)
    return True


cdef int lie_together(const Triangle *one, const Triangle *other, double tol) except -1 nogil:
    cdef FacePair q = FacePair(one[0], other[0], tol)
    if tol == 0:
        return contact_between(one, other) == <int>OVERLAP and faces_alike(&q)
    cdef double side
    cdef bint sure = rough.facing_sign(filtering(), 3, &q, &side)
    # Right angles are common, and are close calls, so a doubt about the angle is settled last.
    return (not sure or side > 0) and overlap(&q) and are_close(&q) and (sure or faces_alike(&q))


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
            alike[row] = faces_alike(&q)
            tick(&watch, FACING_WORK)
    return result

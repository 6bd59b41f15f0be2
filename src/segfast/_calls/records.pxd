cimport cython

from segfast._exact.shapes cimport Point


cdef class Record:
    cdef int dim  # of its points; 0 until it is filled

    cdef _fill(self, tuple values)


# The fields hold only numbers, tuples of floats and enum members, so no cycle can form.
@cython.final
@cython.no_gc
cdef class Intersection(Record):
    cdef readonly object kind, point, end, t, u


# The rest make a Python object only of a field that is read: all would cost more than the geometry.
@cython.final
cdef class Closest(Record):
    cdef readonly double t, distance
    cdef Point p


@cython.final
cdef class Approach(Record):
    cdef readonly double t, u, distance
    cdef Point p, q


@cython.final
cdef class PlaneHit(Record):
    cdef readonly double t
    cdef Point p


@cython.final
cdef class Hit(Record):
    cdef readonly Py_ssize_t index
    cdef readonly double t, u
    cdef Point p, facing


@cython.final
cdef class Nearest(Record):
    cdef readonly Py_ssize_t index
    cdef readonly double t, distance
    cdef Point p


@cython.final
cdef class Move(Record):
    cdef readonly Py_ssize_t index
    cdef Point p, going, facing


@cython.final
cdef class TriangleHit(Record):
    cdef readonly double t, u, v
    cdef Point p


@cython.final
cdef class MeshHit(Record):
    cdef readonly Py_ssize_t index
    cdef readonly double t, u, v
    cdef Point p, facing


@cython.final
cdef class MeshNearest(Record):
    cdef readonly Py_ssize_t index
    cdef readonly double u, v, distance
    cdef Point p


@cython.final
cdef class BoxHit(Record):
    cdef readonly Py_ssize_t index
    cdef readonly double t, t_exit
    cdef Point p, facing


# The member of an enumeration of codes.py, which is loaded on first use.
cdef object member(str name, double code)

# The screen, in doubles, of which face of a triangle a ray comes at.

from libc.math cimport fabs

from segfast._exact.arithmetic.bound cimport U
from segfast._exact.shapes cimport Point, Triangle


cdef inline int face_met(Point step, const Triangle *t) noexcept nogil:
    """1 for the front, -1 for the back, and 0 if it may be edge-on. `step` may be rounded once.

    Each of the triple product's six terms takes at most eight roundings, and their sizes add up to
    less than the product of the vectors' sizes. Below 1e90 nothing overflows, and an underflow
    grows to less than 1e-220.
    """
    cdef Point e = Point(t.b.x - t.a.x, t.b.y - t.a.y, t.b.z - t.a.z)
    cdef Point f = Point(t.c.x - t.a.x, t.c.y - t.a.y, t.c.z - t.a.z)
    cdef double volume = (step.x * (e.y * f.z - e.z * f.y) + step.y * (e.z * f.x - e.x * f.z)
                          + step.z * (e.x * f.y - e.y * f.x))
    cdef double d = fabs(step.x) + fabs(step.y) + fabs(step.z)
    cdef double edges = fabs(e.x) + fabs(e.y) + fabs(e.z) + fabs(f.x) + fabs(f.y) + fabs(f.z)
    cdef double error = d * edges * edges * (4 * U) + 1e-220  # |e| |f| is at most a quarter of it
    return (volume < -error) - (volume > error) if d + edges < 1e90 else 0

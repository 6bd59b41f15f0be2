# The tangent planes that a body in space is held by, and the nearest way to satisfy them all.

from libc.math cimport fabs, sqrt

from segfast._exact.shapes cimport Point, is_finite
from segfast._exact.vectors cimport cross, dot, flattened, largest, moved_by, scaled
from segfast._move.body cimport ContactPoint

cdef extern from *:
    const double NOISE "3.552713678800501e-15"  # 2**-48: a few roundings of a unit vector

cdef enum:
    PLANES = 8  # three are enough to hold a body, and the others spare it from finding them again

cdef struct Planes:  # the newest is last
    int count
    int[PLANES] walls
    Point[PLANES] points
    Point[PLANES] normals
    bint[PLANES] are_flush


cdef inline void drop_plane(Planes *p, int place) noexcept nogil:
    cdef int k
    p.count -= 1
    for k in range(place, p.count):
        p.walls[k], p.points[k] = p.walls[k + 1], p.points[k + 1]
        p.normals[k], p.are_flush[k] = p.normals[k + 1], p.are_flush[k + 1]


cdef inline void add_plane(Planes *p, const ContactPoint *contact, bint is_flush) noexcept nogil:
    """It replaces one of the same wall, or else the oldest if there is no room."""
    cdef int k
    for k in range(p.count):
        if p.walls[k] == contact.wall or (k == PLANES - 1):
            drop_plane(p, k if p.walls[k] == contact.wall else 0)
            break
    k, p.count = p.count, p.count + 1
    p.walls[k], p.points[k], p.normals[k] = contact.wall, contact.point, contact.normal
    p.are_flush[k] = is_flush


cdef inline bint falls_short(
    Point x, const Planes *p, const double *heights, double slack, int k
) noexcept nogil:
    slack = (0.0 if p.are_flush[k] else slack) + NOISE * (largest(x) + fabs(heights[k]))
    return dot(x, p.normals[k]) < heights[k] - slack


cdef inline Point nearest_on_crease(
    const Planes *p, const double *heights, double slack, int i, int j, Point wanted
) noexcept nogil:
    """The same as `nearest_above`, on the line where two planes meet, for the planes before j."""
    cdef Point n = p.normals[i], m = p.normals[j]
    # Taking one normal from the other first keeps this precise if they are all but parallel.
    cdef Point crease = cross(n, moved_by(m, -1.0 if dot(n, m) > 0 else 1.0, n))
    cdef double sine = sqrt(dot(crease, crease))
    crease = scaled(1 / sine, crease)
    cdef Point base = moved_by(scaled(heights[i] / sine, cross(m, crease)), heights[j] / sine,
                               cross(crease, n))
    cdef double along = dot(wanted, crease)
    cdef Point x = moved_by(base, along if fabs(along) > NOISE * largest(wanted) else 0.0, crease)
    cdef int k
    for k in range(j):
        if falls_short(x, p, heights, slack, k):
            x = moved_by(base, (heights[k] - dot(base, p.normals[k])) / dot(crease, p.normals[k]),
                         crease)
    return x


cdef inline bint nearest_above(
    const Planes *p, const double *heights, double slack, Point wanted, Point *x
) noexcept nogil:
    """The vector nearest to the wanted one that rises by at least these heights along the normals.

    False if there is none. This is Seidel's incremental method: if the answer so far falls short
    of the next plane, by more than the slack unless that is flush, the new answer lies on it.
    """
    cdef int i, j
    x[0] = wanted
    for i in range(p.count):
        if falls_short(x[0], p, heights, slack, i):
            x[0] = moved_by(flattened(wanted, p.normals[i]), heights[i], p.normals[i])
            for j in range(i):
                if falls_short(x[0], p, heights, slack, j):
                    x[0] = nearest_on_crease(p, heights, slack, i, j, wanted)
    for i in range(p.count):
        if dot(x[0], p.normals[i]) < heights[i] - slack - 16 * NOISE * largest(x[0]):
            return False
    return is_finite(3, x[0])

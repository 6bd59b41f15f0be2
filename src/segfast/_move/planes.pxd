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
    bint[PLANES] are_faces  # rather than the tangents of rims
    bint[PLANES] are_flush


cdef inline void drop_plane(Planes *p, int place) noexcept nogil:
    cdef int k
    p.count -= 1
    for k in range(place, p.count):
        p.walls[k], p.points[k] = p.walls[k + 1], p.points[k + 1]
        p.normals[k], p.are_flush[k] = p.normals[k + 1], p.are_flush[k + 1]
        p.are_faces[k] = p.are_faces[k + 1]


cdef inline void add_plane(Planes *p, const ContactPoint *contact, bint is_flush) noexcept nogil:
    """It replaces one of the same wall, or else the oldest if there is no room."""
    cdef int k
    for k in range(p.count):
        if p.walls[k] == contact.wall or (k == PLANES - 1):
            drop_plane(p, k if p.walls[k] == contact.wall else 0)
            break
    k, p.count = p.count, p.count + 1
    p.walls[k], p.points[k], p.normals[k] = contact.wall, contact.point, contact.normal
    p.are_faces[k], p.are_flush[k] = contact.on_side, is_flush


cdef inline Point unit_of(Point v) noexcept nogil:
    """Of a vector along an axis it is exact, and of zero it is zero."""
    cdef double size = largest(v)
    if not size:
        return v
    v = Point(v.x / size, v.y / size, v.z / size)
    return scaled(1 / sqrt(dot(v, v)), v)


cdef inline Point crease_of(Point n, Point m) noexcept nogil:
    """The cross product of two unit vectors, which stays precise if they are all but parallel."""
    return cross(n, moved_by(m, -1.0 if dot(n, m) > 0 else 1.0, n))


cdef inline bint falls_short(Point x, Point normal, double height) noexcept nogil:
    return dot(x, normal) < height - NOISE * (largest(x) + fabs(height))


cdef inline Point nearest_on_crease(
    const Planes *p, const double *heights, int i, int j, Point wanted
) noexcept nogil:
    """The same as `nearest_above`, on the line where two planes meet, for the planes before j."""
    cdef Point n = p.normals[i], m = p.normals[j]
    cdef Point crease = crease_of(n, m)
    cdef double sine = sqrt(dot(crease, crease))
    crease = scaled(1 / sine, crease)
    cdef Point base = moved_by(scaled(heights[i] / sine, cross(m, crease)), heights[j] / sine,
                               cross(crease, n))
    cdef double along = dot(wanted, crease)
    cdef Point x = moved_by(base, along if fabs(along) > NOISE * largest(wanted) else 0.0, crease)
    cdef int k
    for k in range(j):
        if falls_short(x, p.normals[k], heights[k]):
            x = moved_by(base, (heights[k] - dot(base, p.normals[k])) / dot(crease, p.normals[k]),
                         crease)
    return x


cdef inline bint nearest_above(
    const Planes *p, const double *heights, Point wanted, Point *x
) noexcept nogil:
    """The vector nearest to the wanted one that rises by at least these heights along the normals.

    False if there is none. This is Seidel's incremental method: if the answer so far falls short
    of the next plane, the new answer lies on that.
    """
    cdef int i, j
    x[0] = wanted
    for i in range(p.count):
        if falls_short(x[0], p.normals[i], heights[i]):
            x[0] = moved_by(flattened(wanted, p.normals[i]), heights[i], p.normals[i])
            for j in range(i):
                if falls_short(x[0], p.normals[j], heights[j]):
                    x[0] = nearest_on_crease(p, heights, i, j, wanted)
    for i in range(p.count):
        if falls_short(x[0], p.normals[i], heights[i] - 16 * NOISE * largest(x[0])):
            return False
    return is_finite(3, x[0])

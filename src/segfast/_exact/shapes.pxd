# The plain structs of geometry: points, walls and solids, and the codes that describe them.
#
# The helpers here only compare and copy coordinates, so they are exact. `dim` is 2 or 3.

from segfast._core.machine cimport Flag, madd, select

cdef enum Shape:  # what two points a and b stand for
    SEGMENT
    RAY
    LINE
    AIMED  # a ray whose second point is a direction

cdef enum Location:  # of a point against a segment; it is on the segment if this is positive
    AFTER = -2
    BEFORE = -1
    OFF_LINE = 0
    START = 1
    INSIDE = 2
    END = 3

cdef enum Contact:  # how two shapes of the plane meet; they share a point if this is positive
    COLLINEAR = -2
    PARALLEL = -1
    MISS = 0
    CROSS = 1
    TOUCH = 2
    OVERLAP = 3

cdef struct Point:
    double x
    double y
    double z  # ignored in 2D

cdef struct Wall:  # a 2D segment, as one row of an (n, 2, 2) array
    double ax
    double ay
    double bx
    double by

cdef struct Triangle:
    Point a
    Point b
    Point c

cdef struct Capsule:  # all points within the radius of the segment ab
    Point a
    Point b
    double radius

cdef struct Cuboid:  # an axis-aligned box
    Point lo
    Point hi

cdef enum Solid:  # the kind of an Item; each value is the number of doubles in that struct
    BOX = 6
    CAPSULE = 7
    TRIANGLE = 9

cdef union Item:  # one thing that a 3D index holds; the index knows which Solid they all are
    Cuboid box
    Capsule capsule
    Triangle triangle
    double[9] fields

cdef struct Ray:  # a ray that is cast at a 3D index, with its options
    Point origin
    Point direction
    bint through    # `direction` is not a vector, but the point that the ray reaches at t = 1
    double max_t
    double radius   # added to the radius of each capsule
    bint cull_back  # it meets only the triangles that face it

cdef enum Aim:  # where a Bearing points
    STRAIGHT  # along a bearing's first wall
    CROSSING  # at the crossing of its walls; counter-clockwise of that, the first is the nearer

cdef struct Bearing:  # a direction from a viewpoint, kept unrounded as the walls that define it
    Aim aim
    Wall first
    Wall second


cdef inline Flag is_a(double shape, Shape wanted) noexcept nogil:
    """In a formula a Shape or a code is a double, so that it fills a vector lane like the rest."""
    return shape == <int>wanted


cdef inline Point choose(Flag condition, Point yes, Point no) noexcept nogil:
    """`yes if condition else no`, without a branch."""
    return Point(select(condition, yes.x, no.x), select(condition, yes.y, no.y),
                 select(condition, yes.z, no.z))


cdef inline Point tidy(Point p) noexcept nogil:
    """Turn -0.0 into 0.0."""
    return Point(p.x + 0.0, p.y + 0.0, p.z + 0.0)


cdef inline Flag same(int dim, Point p, Point q) noexcept nogil:
    return (p.x == q.x) & (p.y == q.y) & ((dim == 2) | (p.z == q.z))


cdef inline Flag is_origin(int dim, Point p) noexcept nogil:
    return same(dim, p, Point(0.0, 0.0, 0.0))


cdef inline Flag has_corner(Triangle t, Point p) noexcept nogil:
    return same(3, p, t.a) | same(3, p, t.b) | same(3, p, t.c)


cdef inline Flag precedes(int dim, Point p, Point q) noexcept nogil:
    """Dictionary order. Along any one line it is the order of travel, or its reverse."""
    cdef Flag by_z = (dim == 3) & (p.y == q.y) & (p.z < q.z)
    return (p.x < q.x) | ((p.x == q.x) & ((p.y < q.y) | by_z))


cdef inline double poison(int dim, Point p, double total) noexcept nogil:
    """Add zero to `total` for a finite point, and NaN for any other.

    Infinity or NaN times zero is NaN. So one test of the total checks many points, with no branch.
    """
    total = madd(p.y, 0.0, madd(p.x, 0.0, total))
    return madd(p.z, 0.0, total) if dim == 3 else total


cdef inline Flag is_finite(int dim, Point p) noexcept nogil:
    return poison(dim, p, 0.0) == 0


cdef inline Point point_in(const double *points, int dim, Py_ssize_t row) noexcept nogil:
    """One row of a packed array of points."""
    cdef double z = points[3 * row + 2] if dim == 3 else 0.0
    return Point(points[dim * row], points[dim * row + 1], z)


cdef inline Point start_of(const Wall *w) noexcept nogil:
    return Point(w.ax, w.ay, 0.0)


cdef inline Point end_of(const Wall *w) noexcept nogil:
    return Point(w.bx, w.by, 0.0)


cdef inline Wall wall_between(Point a, Point b) noexcept nogil:
    return Wall(a.x, a.y, b.x, b.y)


cdef inline bint same_wall(const Wall *v, const Wall *w) noexcept nogil:
    """Whether two walls have the same ends, in either order."""
    return ((same(2, start_of(v), start_of(w)) & same(2, end_of(v), end_of(w)))
            | (same(2, start_of(v), end_of(w)) & same(2, end_of(v), start_of(w))))

# levels: avx2
"""The single calls. Each reads its arguments into a formula's question, has the kernel answer it,
and returns the answer as Python objects. Their types are in single.pyi.

`segfast` exports them as they are, since a Python wrapper would cost as much as the geometry. They
gain from fused multiply-add, which comes with AVX2, but not from wider vectors.

Infinity is spelled 1e999, since `inspect` can read only literals in a compiled signature.
"""

from cpython.object cimport PyObject
from libc.math cimport isnan

from segfast._calls cimport operations
from segfast._calls.entry cimport IN_DEFAULT_MODE, Entry, new_reference, put_first, read_pair
from segfast._calls.records cimport member, new_record
from segfast._core.machine cimport rarely
from segfast._exact.arithmetic cimport rough
from segfast._exact.kernel cimport Kernel, answer_one, cast_through
from segfast._exact.screens.crossings cimport APART, CROSSING, UNCLEAR, paired_crossing
from segfast._exact.shapes cimport SEGMENT, Point
from segfast._input.points cimport as_tuple, read_number, read_point, read_shape, refuse

from segfast._core.machine import guarded

include "segfast/_core/contraction.pxi"

ctypedef int (*ForSegments)(const rough.TwoSegments *q, void *out) except -1


cdef inline int answer(Kernel k, int dim, const void *question, void *out) except -1:
    """Answer a question or raise its error. A call that takes 2D and 3D is compiled for each."""
    cdef bint is_valid
    if k.columns.dim == 2 or (k.columns.dim != 3 and dim == 2):
        is_valid = answer_one(k, 2, question, out)
    else:
        is_valid = answer_one(k, 3, question, out)
    return 0 if is_valid else refuse(k.columns, dim, question)


cdef inline int read_segments(a, b, c, d, int dim, rough.TwoSegments *q) except -1:
    dim = read_point(a, "a", dim, &q.a)
    read_point(b, "b", dim, &q.b)
    read_point(c, "c", dim, &q.c)
    return read_point(d, "d", dim, &q.d)


cdef inline rough.TwoShapes with_shapes(const rough.TwoSegments *q, first, second) except *:
    return rough.TwoShapes(q.a, q.b, read_shape(first, "first"),
                           q.c, q.d, read_shape(second, "second"))


cdef inline int answer_pair(
    ForSegments for_segments, Kernel for_shapes, a, b, c, d, first, second, void *out
) except -1:
    """Two segments, the usual case, have a quicker kernel of their own."""
    cdef rough.TwoSegments segments
    read_segments(a, b, c, d, 2, &segments)
    if read_shape(first, "first") == SEGMENT and read_shape(second, "second") == SEGMENT:
        return for_segments(&segments, out)
    cdef rough.TwoShapes shapes = with_shapes(&segments, first, second)
    return answer(for_shapes, 2, &shapes, out)


cdef inline int segments_intersect(const rough.TwoSegments *q, void *truth) except -1:
    return answer(operations.segments_intersect(), 2, q, truth)


cdef int segments_point(const rough.TwoSegments *q, void *point) except -1:
    return answer(operations.segments_point(), 2, q, point)


cdef inline int locate(p, a, b, tol, double *location) except -1:
    cdef rough.PointAndSegment q
    cdef int dim = read_point(p, "p", 0, &q.p)
    read_point(a, "a", dim, &q.a)
    read_point(b, "b", dim, &q.b)
    q.tol = read_number(tol, "tol")
    if q.tol == 0:
        return answer(operations.classify(), dim, &q, location)
    return locate_near(dim, &q, location)


cdef int locate_near(int dim, const rough.PointAndSegment *q, double *location) except -1:
    """Not inline, so that this longer formula stays out of the usual path."""
    return answer(operations.classify_near(), dim, q, location)


cdef inline int read_ray(origin, direction, int dim, Point *start, Point *step) except -1:
    return read_point(direction, "direction", read_point(origin, "origin", dim, start), step)


cdef inline int cast(Kernel k, bint through, int dim, const void *question, void *out) except -1:
    if rarely(through):
        return answer(cast_through(k), dim, question, out)
    return answer(k, dim, question, out)


cdef inline tuple as_pair(rough.Interval inside):
    return None if isnan(inside.enter) else (inside.enter, inside.leave)


@guarded
def orient(a, b, c):
    """Tell which way three 2D points turn.

    This is also the test for which side of a line a point is on. The answer is exact.

    Args:
        a, b: Two points of the line, which runs from `a` to `b`.
        c: The point to test.

    Returns:
        1 if `c` is on the left, so that the points turn counter-clockwise; -1 if it is on the
        right; 0 if all three are on one line. That is with y up. Where y points down, as on a
        screen, left and right change places.

    Example:
        >>> from segfast import orient
        >>> orient((0, 0), (4, 2), (2, 3)), orient((0, 0), (4, 2), (2, 1))
        (1, 0)
    """
    cdef rough.Corner q
    cdef double turn
    read_point(a, "a", 2, &q.a)
    read_point(b, "b", 2, &q.b)
    read_point(c, "c", 2, &q.c)
    answer(operations.orient(), 2, &q, &turn)
    return <int>turn


@guarded
def classify_point(p, a, b, *, tol=0.0):
    """Tell where a point lies in relation to a segment, in 2D or 3D.

    Args:
        p: The point.
        a, b: The ends of the segment.
        tol: How far from an end, the segment or its line `p` may be and still count as on it, in
            world units.

    Returns:
        A `Location`, which is truthy if `p` is on the segment. It is exact for any `tol`.

    Example:
        >>> from segfast import classify_point
        >>> classify_point((6, 3), (0, 0), (4, 2))
        <Location.AFTER: -2>
        >>> classify_point((4, 2.25), (0, 0), (4, 2), tol=0.25)
        <Location.END: 3>

    Notes:
        The ends are tried first. If both are within `tol`, the nearer one wins, and `START` wins
        a tie. The segment is tried next, which gives `INSIDE`, and then its line, which gives
        `BEFORE` or `AFTER`. If `a == b`, the answer is `START` or `OFF_LINE`.
    """
    cdef double location
    locate(p, a, b, tol, &location)
    return member("Location", location)


@guarded
def on_segment(p, a, b, *, tol=0.0):
    """Tell whether a point is on a segment, in 2D or 3D.

    The answer is exact. A computed point has been rounded and is seldom exactly on its segment,
    so give such a point a `tol`.

    Args:
        p: The point.
        a, b: The ends of the segment, which count as part of it.
        tol: The greatest distance that counts as on the segment, in world units.

    Returns:
        True if the distance from `p` to the segment is at most `tol`.

    Example:
        >>> from segfast import on_segment
        >>> on_segment((1, 1, 1), (0, 0, 0), (3, 3, 3))
        True
        >>> on_segment((2, 0.25), (0, 0), (4, 0), tol=0.5)
        True

    Notes:
        Where you can, ask about the original points instead. `intersects` needs no tolerance to
        say that a crossing is on both segments.
    """
    cdef double location
    locate(p, a, b, tol, &location)
    return location > 0


@guarded
def factors(a, b, c, d):
    """Compute the three cross products of the usual formula for where two 2D lines cross.

    Args:
        a, b: Two points of the first line.
        c, d: Two points of the second line.

    Returns:
        `(numerator_a, numerator_b, denominator)`, each correctly rounded. With `r = b - a`,
        `s = d - c` and `w = c - a`, they are `cross(w, s)`, `cross(w, r)` and `cross(r, s)`.

    Example:
        >>> from segfast import factors
        >>> factors((0, 0), (4, 0), (1, -1), (1, 1))
        (2.0, 4.0, 8.0)

    Notes:
        Before rounding, the `t` and `u` of an `Intersection` are the two numerators divided by
        the denominator. A factor can underflow to zero or overflow to infinity, so use
        `intersection` to decide whether shapes meet.
    """
    cdef rough.TwoSegments q
    cdef double[3] three
    answer(operations.factors(), read_segments(a, b, c, d, 2, &q), &q, three)
    return three[0], three[1], three[2]


@guarded
def intersects(a, b, c, d, *, first="segment", second="segment"):
    """Tell whether two 2D segments, rays or lines share a point.

    Args:
        a, b: The two points of the first shape.
        c, d: The two points of the second shape.
        first, second: What each shape is: a "segment", a "ray" from its first point through its
            second, or a "line".

    Returns:
        True if they cross, touch or overlap. The answer is exact.

    Raises:
        ValueError: If the two points of a ray or a line are equal.

    Example:
        >>> from segfast import intersects
        >>> intersects((0, 0), (1, 0), (5, -1), (5, 1))
        False
        >>> intersects((0, 0), (1, 0), (5, -1), (5, 1), first="ray")
        True

    Notes:
        A shape includes its ends. A segment of zero length is a point.
    """
    cdef double truth
    answer_pair(segments_intersect, operations.intersects(), a, b, c, d, first, second, &truth)
    return truth > 0


@guarded
def intersection_point(a, b, c, d, *, first="segment", second="segment"):
    """Find the point where two 2D segments, rays or lines meet.

    Args:
        a, b: The two points of the first shape.
        c, d: The two points of the second shape.
        first, second: "segment", "ray" or "line", as for `intersects`.

    Returns:
        The correctly rounded `(x, y)`, or None if the shapes do not meet.

    Example:
        >>> from segfast import intersection_point
        >>> intersection_point((0, 0), (4, 2), (0, 2), (4, 0))
        (2.0, 1.0)

    Notes:
        For an overlap this is the `point` of the `Intersection`: where the shared part starts,
        going from `a` to `b`.
    """
    cdef Point point
    answer_pair(segments_point, operations.intersection_point(), a, b, c, d, first, second, &point)
    return None if isnan(point.x) else as_tuple(2, point)


cdef PyObject *quick_intersection_point(
    PyObject *module, PyObject **values, Py_ssize_t count, PyObject *names
) except NULL:
    cdef rough.TwoSegments q
    cdef Point point
    if not (count == 4 and names == NULL and read_pair(values[0], &q.a)
            and read_pair(values[1], &q.b) and read_pair(values[2], &q.c)
            and read_pair(values[3], &q.d) and IN_DEFAULT_MODE):
        return usual_intersection_point(module, values, count, names)
    cdef int outcome = paired_crossing(<double *>&q, <double *>&point)
    if rarely(outcome == UNCLEAR):
        segments_point(&q, &point)
        outcome = APART if isnan(point.x) else CROSSING
    return new_reference(None if outcome == APART else as_tuple(2, point))


cdef Entry usual_intersection_point
put_first(intersection_point, <void *>quick_intersection_point, &usual_intersection_point)


@guarded
def intersection(a, b, c, d, *, first="segment", second="segment"):
    """Find whether, where and how two 2D segments, rays or lines meet.

    Args:
        a, b: The two points of the first shape.
        c, d: The two points of the second shape.
        first, second: "segment", "ray" or "line", as for `intersects`.

    Returns:
        An `Intersection`, which is falsy if the shapes do not meet. Its `kind` is exact and its
        numbers are correctly rounded.

    Example:
        >>> from segfast import intersection
        >>> intersection((0, 0), (4, 0), (1, -1), (1, 1))
        Intersection(kind=<Contact.CROSS: 1>, point=(1.0, 0.0), end=(1.0, 0.0), t=0.25, u=0.5)

    Notes:
        The kind is decided before anything is rounded, so a `CROSS` very near an end can have
        `t == 1.0`. A segment of zero length gives `TOUCH` or `MISS`, and its parameter is 0.
    """
    cdef rough.TwoSegments ends
    cdef rough.Intersection out
    read_segments(a, b, c, d, 2, &ends)
    cdef rough.TwoShapes q = with_shapes(&ends, first, second)
    answer(operations.intersection(), 2, &q, &out)
    return new_record("Intersection", 2, &out)


@guarded
def closest_point(p, a, b, *, kind="segment"):
    """Find the point of a segment, ray or line that is nearest to a point, in 2D or 3D.

    Args:
        p: The point to measure from.
        a, b: The two points of the shape.
        kind: "segment", "ray" or "line", as for `intersects`.

    Returns:
        A `Closest`, whose numbers are all correctly rounded.

    Example:
        >>> from segfast import closest_point
        >>> closest_point((7, 4), (0, 0), (4, 0))
        Closest(point=(4.0, 0.0), t=1.0, distance=5.0)

    Notes:
        A segment of zero length gives `a`, with `t == 0`.
    """
    cdef rough.PointAndShape q
    cdef rough.Closest out
    cdef int dim = read_point(p, "p", 0, &q.p)
    read_point(a, "a", dim, &q.a)
    read_point(b, "b", dim, &q.b)
    q.kind = read_shape(kind, "kind")
    answer(operations.closest_point(), dim, &q, &out)
    return new_record("Closest", dim, &out)


@guarded
def closest_approach(a, b, c, d, *, first="segment", second="segment"):
    """Find where two segments, rays or lines come closest to each other, in 2D or 3D.

    Args:
        a, b: The two points of the first shape.
        c, d: The two points of the second shape.
        first, second: "segment", "ray" or "line", as for `intersects`.

    Returns:
        An `Approach`. Its numbers are correctly rounded, so the distance is 0 if the shapes meet.

    Example:
        >>> from segfast import closest_approach
        >>> closest_approach((0, 0, 0), (4, 0, 0), (1, -1, 2), (1, 1, 2))
        Approach(point_a=(1.0, 0.0, 0.0), point_b=(1.0, 0.0, 2.0), t=0.25, u=0.5, distance=2.0)

    Notes:
        On parallel shapes, many pairs of points can be equally close. The pair whose `point_a` is
        nearest to `a` is returned.
    """
    cdef rough.TwoSegments ends
    cdef rough.Approach out
    cdef int dim = read_segments(a, b, c, d, 0, &ends)
    cdef rough.TwoShapes q = with_shapes(&ends, first, second)
    answer(operations.closest_approach(), dim, &q, &out)
    return new_record("Approach", dim, &out)


@guarded
def raycast_box(origin, direction, lo, hi, *, max_t=1e999, through=False):
    """Find where a ray enters and leaves an axis-aligned box, in 2D or 3D.

    Args:
        origin: Where the ray starts.
        direction: Which way it goes. `t` counts lengths of this vector.
        lo, hi: The corners with the least and the greatest coordinates. The box may be flat.
        max_t: The greatest `t` that counts as a hit.
        through: If true, `direction` is instead a point that the ray reaches at `t = 1`. With
            `max_t=1`, that tests exactly the segment between the two points.

    Returns:
        `(t_enter, t_exit)`, the part of the range from 0 to `max_t` that the ray spends in the
        box, or None for a miss. Hit or miss is exact, and both numbers are correctly rounded.

    Raises:
        ValueError: If `lo` is above `hi` on any axis. In every cast, also if `max_t` is negative,
            if `direction` is zero, or if with `through` it equals `origin`.

    Example:
        >>> from segfast import raycast_box
        >>> raycast_box((0, 1), (2, 0), (4, 0), (6, 1))  # along its top
        (2.0, 3.0)

    Notes:
        The box is solid and includes its surface. So a graze is a hit, and `t_enter` is 0 for a
        ray that starts inside.
    """
    cdef rough.BoxCast q
    cdef rough.Interval inside
    cdef int dim = read_ray(origin, direction, 0, &q.origin, &q.direction)
    read_point(lo, "lo", dim, &q.lo)
    read_point(hi, "hi", dim, &q.hi)
    q.max_t = read_number(max_t, "max_t")
    cast(operations.raycast_box(), through, dim, &q, &inside)
    return as_pair(inside)


@guarded
def raycast_sphere(origin, direction, center, radius, *, max_t=1e999, through=False):
    """Find where a ray enters and leaves a sphere, or in 2D a circle.

    Args:
        origin, direction, max_t, through: The ray, as for `raycast_box`.
        center, radius: The sphere. The radius may be 0.

    Returns:
        `(t_enter, t_exit)` or None, as for `raycast_box`.

    Example:
        >>> from segfast import raycast_sphere
        >>> raycast_sphere((0, 0, 0), (1, 0, 0), (5, 0, 0), 2)
        (3.0, 7.0)

    Notes:
        The sphere is solid. A tangent ray hits it, and `t_enter` is 0 for a ray that starts inside.
    """
    cdef rough.SphereCast q
    cdef rough.Interval inside
    cdef int dim = read_ray(origin, direction, 0, &q.origin, &q.direction)
    read_point(center, "center", dim, &q.center)
    q.radius, q.max_t = read_number(radius, "radius"), read_number(max_t, "max_t")
    cast(operations.raycast_sphere(), through, dim, &q, &inside)
    return as_pair(inside)


@guarded
def raycast_plane(origin, direction, point, normal, *, max_t=1e999, through=False):
    """Find where a 3D ray meets a plane, from either side.

    Args:
        origin, direction, max_t, through: The ray, as for `raycast_box`.
        point: Any point of the plane.
        normal: A vector at right angles to the plane, of any length but zero.

    Returns:
        A `PlaneHit`, or None for a miss. Hit or miss is exact, and the numbers are correctly
        rounded.

    Example:
        >>> from segfast import raycast_plane
        >>> floor = (0, 0, 0.1), (0, 0, 1)
        >>> raycast_plane((0, 0, 2), (0, 0, 0.1), *floor, max_t=1, through=True)
        PlaneHit(t=1.0, point=(0.0, 0.0, 0.1))

        Subtracting the two points yourself rounds the direction, and this segment then stops short:

        >>> raycast_plane((0, 0, 2), (0, 0, 0.1 - 2), *floor, max_t=1) is None
        True

    Notes:
        A ray that lies in the plane hits it at `t = 0`.
    """
    cdef rough.PlaneCast q
    cdef rough.PlaneHit out
    read_ray(origin, direction, 3, &q.origin, &q.direction)
    read_point(point, "point", 3, &q.point)
    read_point(normal, "normal", 3, &q.normal)
    q.max_t = read_number(max_t, "max_t")
    cast(operations.raycast_plane(), through, 3, &q, &out)
    return None if isnan(out.t) else new_record("PlaneHit", 3, &out)


@guarded
def raycast_triangle(origin, direction, a, b, c, *, max_t=1e999, through=False):
    """Find where a 3D ray first meets a triangle, from either side.

    Args:
        origin, direction, max_t, through: The ray, as for `raycast_box`.
        a, b, c: The corners of the triangle. Its edges count as part of it.

    Returns:
        A `TriangleHit`, or None for a miss. Hit or miss is exact, and the numbers are correctly
        rounded.

    Example:
        >>> from segfast import raycast_triangle
        >>> raycast_triangle((1, 2, 6), (0, 0, -2), (0, 0, 0), (4, 0, 0), (0, 4, 0))
        TriangleHit(t=3.0, u=0.25, v=0.5, point=(1.0, 2.0, 0.0))

    Notes:
        A ray in the triangle's plane hits at the first point that they share.

        A triangle without area is treated as the segment or point that it covers. Its `u` and `v`
        come from whichever edge is hit at the least `t`, with ties in the order `ab`, `ac`, `bc`.
    """
    cdef rough.TriangleCast q
    cdef rough.TriangleHit out
    read_ray(origin, direction, 3, &q.origin, &q.direction)
    read_point(a, "a", 3, &q.a)
    read_point(b, "b", 3, &q.b)
    read_point(c, "c", 3, &q.c)
    q.max_t = read_number(max_t, "max_t")
    cast(operations.raycast_triangle(), through, 3, &q, &out)
    return None if isnan(out.t) else new_record("TriangleHit", 3, &out)


@guarded
def raycast_capsule(origin, direction, a, b, radius, *, max_t=1e999, through=False):
    """Find where a ray enters and leaves a capsule, in 2D or 3D.

    A capsule is all the points within a radius of a segment.

    Args:
        origin, direction, max_t, through: The ray, as for `raycast_box`.
        a, b: The ends of the segment. If they are equal, the capsule is a sphere.
        radius: Its radius. If that is 0, the capsule is the segment itself.

    Returns:
        `(t_enter, t_exit)` or None, as for `raycast_box`.

    Example:
        >>> from segfast import raycast_capsule
        >>> raycast_capsule((0, 0), (1, 0), (4, 0), (6, 0), 1)
        (3.0, 7.0)

    Notes:
        The capsule is solid. A tangent ray hits it, and `t_enter` is 0 for a ray that starts
        inside.
    """
    cdef rough.CapsuleCast q
    cdef rough.Interval inside
    cdef int dim = read_ray(origin, direction, 0, &q.origin, &q.direction)
    read_point(a, "a", dim, &q.a)
    read_point(b, "b", dim, &q.b)
    q.radius, q.max_t = read_number(radius, "radius"), read_number(max_t, "max_t")
    cast(operations.raycast_capsule(), through, dim, &q, &inside)
    return as_pair(inside)


# `segfast` exports every public function of this module. A pickle of one must name the package,
# since this build of the module may be for a CPU that the reader does not have.
__all__ = [name for name, value in globals().items()
           if getattr(value, "__module__", None) == __name__ and not name.startswith("_")]
for name in __all__:
    globals()[name].__module__ = "segfast"

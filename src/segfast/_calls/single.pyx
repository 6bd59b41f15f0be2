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
    """1 if the 2D points a, b, c turn counter-clockwise (y up), -1 if clockwise, 0 if collinear.

    Exact. NaN or infinity is a ValueError, here and in every other single call.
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
    """The Location of p against the segment ab, in 2D or 3D. Exact, with or without `tol`.

    Within the distance `tol` of an end gives that end (the nearer, START on a tie); of the
    segment, INSIDE; of its line, BEFORE or AFTER. If a == b, p is START or OFF_LINE.
    """
    cdef double location
    locate(p, a, b, tol, &location)
    return member("Location", location)


@guarded
def on_segment(p, a, b, *, tol=0.0):
    """Whether p is within the distance `tol` of the segment ab, ends included, in 2D or 3D.

    Exact. A computed point is rarely exactly on its segment, so give it a `tol`.
    """
    cdef double location
    locate(p, a, b, tol, &location)
    return location > 0


@guarded
def factors(a, b, c, d):
    """(w x s, w x r, r x s) for r = b - a, s = d - c and w = c - a, each correctly rounded.

    Before rounding, t and u are the first two over the third. Factors can underflow or overflow,
    so leave decisions to `intersection`.
    """
    cdef rough.TwoSegments q
    cdef double[3] three
    answer(operations.factors(), read_segments(a, b, c, d, 2, &q), &q, three)
    return three[0], three[1], three[2]


@guarded
def intersects(a, b, c, d, *, first="segment", second="segment"):
    """Whether the 2D shapes ab and cd share a point. Exact.

    Each is a "segment", a "ray" or a "line". Ends count, and a zero-length segment is a point.
    """
    cdef double truth
    answer_pair(segments_intersect, operations.intersects(), a, b, c, d, first, second, &truth)
    return truth > 0


@guarded
def intersection_point(a, b, c, d, *, first="segment", second="segment"):
    """Where the 2D shapes ab and cd meet, correctly rounded, or None if they do not.

    For an overlap it is the first shared point on the way from a to b.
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
    """How the 2D shapes ab and cd meet: an Intersection(kind, point, end, t, u).

    The kind is exact and the numbers are correctly rounded, so a CROSS can have t == 1.0. A
    zero-length segment gives TOUCH or MISS.
    """
    cdef rough.TwoSegments ends
    cdef rough.Intersection out
    read_segments(a, b, c, d, 2, &ends)
    cdef rough.TwoShapes q = with_shapes(&ends, first, second)
    answer(operations.intersection(), 2, &q, &out)
    return new_record("Intersection", 2, &out)


@guarded
def closest_point(p, a, b, *, kind="segment"):
    """The point of the shape ab nearest to p, in 2D or 3D: a Closest(point, t, distance).

    All three are correctly rounded. A zero-length segment gives a, with t == 0.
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
    """The closest points of ab and cd, in 2D or 3D: an Approach(point_a, point_b, t, u, distance).

    All are correctly rounded, so the distance is 0 if the shapes meet. Of equally close pairs,
    the one whose `point_a` is nearest to a is returned.
    """
    cdef rough.TwoSegments ends
    cdef rough.Approach out
    cdef int dim = read_segments(a, b, c, d, 0, &ends)
    cdef rough.TwoShapes q = with_shapes(&ends, first, second)
    answer(operations.closest_approach(), dim, &q, &out)
    return new_record("Approach", dim, &out)


@guarded
def raycast_box(origin, direction, lo, hi, *, max_t=1e999, through=False):
    """(t_enter, t_exit), the part of [0, max_t] that a ray spends in a closed box, or None.

    In 2D or 3D; t counts lengths of `direction`. Hit or miss is exact, grazes and flat boxes
    included, and both numbers are correctly rounded. In every cast, `through` makes `direction` a
    point that the ray reaches at t = 1.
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
    """(t_enter, t_exit), the part of [0, max_t] that a ray spends in a closed ball, or None.

    In 2D or 3D; t counts lengths of `direction`. Hit or miss is exact, a tangent ray hits, and
    both numbers are correctly rounded.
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
    """Where a 3D ray meets a plane, from either side: a PlaneHit(t, point), or None.

    Hit or miss is exact and the numbers are correctly rounded. A ray in the plane hits at 0.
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
    """Where a 3D ray first meets a closed triangle, from either side: a TriangleHit, or None.

    Hit or miss is exact and the numbers are correctly rounded. A ray in the triangle's plane hits
    at the first shared point, and a triangle without area is the segment or point that it covers.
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
    """(t_enter, t_exit), the part of [0, max_t] that a ray spends within `radius` of ab, or None.

    In 2D or 3D. Hit or miss is exact, a tangent ray hits, and both numbers are correctly rounded.
    If a == b it is a ball, and with a radius of 0 a segment.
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

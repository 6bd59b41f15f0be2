# tuning: loops
"""The kernels' exact tier. Those that ties reach most scale their question, and their answer."""

from segfast._core.machine cimport INFINITY, NAN, least, most
from segfast._exact.arithmetic cimport exact, fixed
from segfast._exact.arithmetic.fixed cimport (
    Approach, PlaneCast, PlaneHit, PointAndShape, SphereCast, TriangleCast, in_integers, nowhere,
)
from segfast._exact.arithmetic.scaling cimport (
    Stretch, factor_for, inverse_of, larger, largest_of, scale, shrunk, sizes_of, stretch_cast,
    times,
)
from segfast._exact.arithmetic.signs cimport Formula
from segfast._exact.kernel cimport out_of_line
from segfast._exact.questions cimport (
    CapsuleCast, Closest, Intersection, Interval, PointAndSegment, TriangleHit, TwoSegments,
    TwoShapes,
)
from segfast._exact.shapes cimport SEGMENT, Point

cdef struct Units:  # the factors that scale a cast's answer back
    double length
    double t


cdef inline Flag runs(
    void *formula, Flag through, int dim, const void *question, void *answer
) noexcept nogil:
    """Whether a formula of fixed.pxd answers a scaled question. `dim` should be a constant."""
    cdef Flag declined
    cdef Flag sure = (<Formula>formula)(in_integers(through, &declined), dim, question, answer)
    return sure & (not declined)


cdef inline Flag runs_in_either(
    void *formula, Flag through, int dim, const void *question, void *answer
) noexcept nogil:
    return (runs(formula, through, 3, question, answer) if dim == 3
            else runs(formula, through, 2, question, answer))


cdef inline Flag in_big_numbers(
    void *formula, Context cx, int dim, const void *question, void *answer
) noexcept nogil:
    return out_of_line(<Formula>formula)(cx, dim, question, answer)


cdef inline double scale_points(int dim, Point *points, int n) noexcept nogil:
    """Scale points that lie side by side. Returns the factor that scales a length back."""
    cdef double factor = factor_for(largest_of(dim, sizes_of(points, n)))
    scale(points, n, factor)
    return inverse_of(factor)


cdef inline double scale_shapes(int dim, TwoShapes *q) noexcept nogil:
    cdef TwoSegments ends = TwoSegments(q.a, q.b, q.c, q.d)
    cdef double back = scale_points(dim, &ends.a, 4)
    q.a, q.b, q.c, q.d = ends.a, ends.b, ends.c, ends.d
    return back


cdef Flag factors(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    cdef TwoSegments q = (<const TwoSegments *>question)[0]
    cdef double back = scale_points(2, &q.a, 4)
    if not runs(<void *>fixed.factors, False, 2, &q, answer):
        return in_big_numbers(<void *>exact.factors, cx, dim, question, answer)
    scale(<Point *>answer, 1, back * back)
    return True


cdef Flag intersection(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    cdef TwoShapes q = (<const TwoShapes *>question)[0]
    cdef double back = scale_shapes(2, &q)
    if not runs(<void *>fixed.intersection, False, 2, &q, answer):
        return in_big_numbers(<void *>exact.intersection, cx, dim, question, answer)
    scale(&(<Intersection *>answer).point, 2, back)
    return True


cdef Flag closest_point(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    cdef PointAndShape q = (<const PointAndShape *>question)[0]
    cdef Closest *out = <Closest *>answer
    cdef double back = scale_points(dim, &q.p, 3)
    if not runs_in_either(<void *>fixed.closest_point, False, dim, &q, out):
        return in_big_numbers(<void *>exact.closest_point, cx, dim, question, answer)
    out.point, out.distance = times(out.point, back), out.distance * back
    return True


cdef Flag closest_on_segment(
    Context cx, int dim, const void *question, void *answer
) noexcept nogil:
    cdef const PointAndSegment *q = <const PointAndSegment *>question
    cdef PointAndShape shape = PointAndShape(q.p, q.a, q.b, <int>SEGMENT)
    return out_of_line(closest_point)(cx, dim, &shape, answer)


cdef Flag closest_approach(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    cdef TwoShapes q = (<const TwoShapes *>question)[0]
    cdef Approach *out = <Approach *>answer
    cdef double back = scale_shapes(dim, &q)
    if not runs_in_either(<void *>fixed.closest_approach, False, dim, &q, out):
        return in_big_numbers(<void *>exact.closest_approach, cx, dim, question, answer)
    scale(&out.point_a, 2, back)
    out.distance *= back
    return True


# A scaled max_t would not be whole. So each cast runs without one, and its rounded t is compared
# with max_t afterwards. Rounding keeps their order, unless it makes them equal.


cdef Flag raycast_triangle(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    cdef const TriangleCast *q = <const TriangleCast *>question
    cdef TriangleHit *out = <TriangleHit *>answer
    cdef TriangleCast scaled = TriangleCast(q.origin, q.direction, q.a, q.b, q.c, INFINITY)
    cdef Stretch s = stretch_cast(&scaled.origin, &scaled.a, cx.through)
    if (not runs(<void *>fixed.raycast_triangle, cx.through, 3, &scaled, out)
            or out.t * s.t == q.max_t):
        return in_big_numbers(<void *>exact.raycast_triangle, cx, dim, question, answer)
    out.t, out.point = out.t * s.t, shrunk(out.point, s.axes)
    if out.t > q.max_t:
        out[0] = TriangleHit(NAN, NAN, NAN, nowhere())
    return True


cdef inline Units scale_ray(
    int dim, Flag through, Point *ray, Point *shape, int n, double *radius
) noexcept nogil:
    """Scale an origin and a direction, and a shape's n points and radius."""
    cdef double reach = largest_of(dim, sizes_of(ray + 1, 1))
    cdef double size = most(largest_of(dim, larger(sizes_of(shape, n), ray[0])), radius[0])
    cdef double factor = factor_for(most(size, reach) if through else size)
    cdef double aim = factor if through else factor_for(reach)
    ray[0], ray[1], radius[0] = times(ray[0], factor), times(ray[1], aim), radius[0] * factor
    scale(shape, n, factor)
    return Units(inverse_of(factor), aim * inverse_of(factor))


cdef inline Flag cut_off(Interval *inside, double unit, double max_t) noexcept nogil:
    """Scale an interval back and end it at max_t. Returns whether that is sure."""
    cdef double enter = inside.enter * unit
    inside[0] = (Interval(enter, least(inside.leave * unit, max_t + 0.0)) if enter < max_t
                 else Interval(NAN, NAN))
    return enter != max_t


cdef Flag raycast_sphere(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    cdef SphereCast q = (<const SphereCast *>question)[0]
    cdef double unit = scale_ray(dim, cx.through, &q.origin, &q.center, 1, &q.radius).t
    cdef double max_t = q.max_t
    q.max_t = INFINITY
    return ((runs_in_either(<void *>fixed.raycast_sphere, cx.through, dim, &q, answer)
             and cut_off(<Interval *>answer, unit, max_t))
            or in_big_numbers(<void *>exact.raycast_sphere, cx, dim, question, answer))


cdef Flag raycast_capsule(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    cdef CapsuleCast q = (<const CapsuleCast *>question)[0]
    cdef double unit = scale_ray(dim, cx.through, &q.origin, &q.a, 2, &q.radius).t, max_t = q.max_t
    q.max_t = INFINITY
    return ((runs_in_either(<void *>fixed.raycast_capsule, cx.through, dim, &q, answer)
             and cut_off(<Interval *>answer, unit, max_t))
            or in_big_numbers(<void *>exact.raycast_capsule, cx, dim, question, answer))


cdef Flag raycast_plane(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    cdef PlaneCast q = (<const PlaneCast *>question)[0]
    cdef PlaneHit *out = <PlaneHit *>answer
    cdef double no_radius = 0.0, max_t = q.max_t
    cdef Units unit = scale_ray(3, cx.through, &q.origin, &q.point, 1, &no_radius)
    scale_points(3, &q.normal, 1)
    q.max_t = INFINITY
    if not runs(<void *>fixed.raycast_plane, cx.through, 3, &q, out) or out.t * unit.t == max_t:
        return in_big_numbers(<void *>exact.raycast_plane, cx, dim, question, answer)
    out[0] = (PlaneHit(out.t * unit.t, times(out.point, unit.length)) if out.t * unit.t < max_t
              else PlaneHit(NAN, nowhere()))
    return True


cdef Flag orient(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    return in_big_numbers(<void *>exact.orient, cx, dim, question, answer)


cdef Flag classify(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    return in_big_numbers(<void *>exact.classify, cx, dim, question, answer)


cdef Flag classify_near(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    return in_big_numbers(<void *>exact.classify_near, cx, dim, question, answer)


cdef Flag intersects(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    return in_big_numbers(<void *>exact.intersects, cx, dim, question, answer)


cdef Flag segments_intersect(
    Context cx, int dim, const void *question, void *answer
) noexcept nogil:
    return in_big_numbers(<void *>exact.segments_intersect, cx, dim, question, answer)


cdef Flag intersection_point(
    Context cx, int dim, const void *question, void *answer
) noexcept nogil:
    return in_big_numbers(<void *>exact.intersection_point, cx, dim, question, answer)


cdef Flag segments_point(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    return in_big_numbers(<void *>exact.segments_point, cx, dim, question, answer)


cdef Flag raycast_box(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    return in_big_numbers(<void *>exact.raycast_box, cx, dim, question, answer)


cdef Flag ray_hit(Context cx, int dim, const void *question, void *answer) noexcept nogil:
    return in_big_numbers(<void *>exact.ray_hit, cx, dim, question, answer)
